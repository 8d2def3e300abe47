//! Following a variable pointer back through choices, memory and calls.

use crate::ir::{FunctionView, View};
use crate::spv::Op;

impl<'m> View<'m> {
    /// Adds what a pointer directly comes from. False if it may also come from elsewhere.
    pub(crate) fn push_pointer_sources(self, work: &mut Vec<View<'m>>) -> bool {
        match self.op() {
            Op::Phi => work.extend(self.args()),
            Op::Select => work.extend(self.args().skip(1)),
            Op::AccessChain
            | Op::InBoundsAccessChain
            | Op::PtrAccessChain
            | Op::CopyObject
            | Op::FunctionCall => work.extend(self.arg(0)),
            Op::UntypedAccessChainKHR
            | Op::UntypedInBoundsAccessChainKHR
            | Op::UntypedPtrAccessChainKHR => work.extend(self.arg(1)),
            // What is loaded is among what was stored, unless it came by another way too.
            Op::Load => {
                work.extend(self.arg(0).filter(|source| source.op() == Op::Variable));
                return false;
            }
            Op::Variable => {
                let stores = self.users().filter_map(|user| user.views_of(Op::Store));
                work.extend(stores.filter(|[to, _]| *to == self).map(|[_, value]| value));
            }
            Op::Function => {
                let returns =
                    FunctionView(self).insts().filter(|view| view.op() == Op::ReturnValue);
                work.extend(returns.filter_map(|view| view.arg(0)));
            }
            Op::FunctionParameter => {
                let Some(function) = self.function() else { return true };
                let at = 1 + function.parameters().take_while(|other| *other != self).count();
                work.extend(function.calls().filter_map(|call| call.arg(at)));
            }
            _ => return false,
        }
        true
    }
}
