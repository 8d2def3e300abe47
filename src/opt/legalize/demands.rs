//! The calls and loops that stand between a value and the constants that it comes from.

use super::holders::is_local;
use spvgen::analysis::{CallGraph, Dominators, PointerUseKind};
use spvgen::ir::{BlockView, FunctionView, SideTable};
use spvgen::{Inst, Module, Op, View};

#[derive(Default)]
pub struct Demands {
    /// The functions to inline.
    pub functions: SideTable<()>,
    /// The headers of the loops to unroll.
    pub loops: SideTable<()>,
}

impl Demands {
    pub fn of(module: &Module, values: &[Inst]) -> Demands {
        let (mut demands, mut seen) = (Demands::default(), SideTable::new());
        let mut work: Vec<View> = values.iter().map(|own| module.view(*own)).collect();
        while let Some(value) = work.pop() {
            if seen.insert(value, ()).is_none() {
                demands.step(value, &mut work);
            }
        }
        demands
    }

    fn step<'m>(&mut self, value: View<'m>, work: &mut Vec<View<'m>>) -> Option<()> {
        let module = value.module();
        let exits =
            |function: FunctionView<'m>| function.blocks().filter_map(BlockView::terminator);
        match value.op() {
            Op::FunctionParameter => {
                let function = value.function()?;
                let at = 1 + function.parameters().position(|own| own == value)?;
                self.functions.insert(function, ());
                work.extend(function.calls().filter_map(|call| call.arg(at)));
            }
            Op::FunctionCall => {
                self.functions.insert(value.callee()?, ());
                work.extend(exits(value.callee()?).filter(|own| own.op() == Op::ReturnValue));
            }
            Op::Phi => {
                let block = value.block()?;
                work.extend(value.incoming().map(|(own, _)| own));
                if block.continue_target().is_some() {
                    self.loops.insert(block, ());
                }
                let dominators = module.analysis::<Dominators>(value.function()?.handle());
                let choosers = block
                    .predecessors()
                    .chain(dominators.immediate(block.handle()).map(|own| module.view(own)));
                work.extend(choosers.filter_map(BlockView::terminator));
            }
            Op::Variable if is_local(value.ty()?) => {
                for found in value.pointer_uses() {
                    if matches!(found.kind, PointerUseKind::Store | PointerUseKind::Escape) {
                        work.push(found.user);
                    }
                }
                if value.is_global() {
                    self.inline_up_to_entries(module, value.users().filter_map(View::function));
                }
            }
            _ => work.extend(
                value.args().filter(|own| own.op() != Op::Label && own.op() != Op::Function),
            ),
        }
        Some(())
    }

    /// A private variable becomes local once only entry points use it.
    fn inline_up_to_entries<'m>(
        &mut self,
        module: &Module,
        users: impl Iterator<Item = FunctionView<'m>>,
    ) {
        let calls = module.module_analysis::<CallGraph>();
        let (mut work, mut seen) =
            (Vec::from_iter(users.map(FunctionView::handle)), SideTable::new());
        while let Some(function) = work.pop() {
            if seen.insert(function, ()).is_none() {
                self.functions.insert(function, ());
                work.extend(calls.callers(function));
            }
        }
    }
}
