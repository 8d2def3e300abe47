//! The walk over types, constants and global variables, and their order.

use super::variables::GLOBALS;
use super::{AHEAD, GLOBAL, Verifier};
use crate::grammar::{SetFamily, Tag};
use crate::ir::{Flags, TypeView, View};
use crate::spv::{Op, Section};
use rustc_hash::FxHashSet;

rules! {
    Core ORDER "global-order": "a global must come after what it uses";
    Core UNIQUE "unique-type": "a type that is not an aggregate or a pointer must be declared only once";
}

impl<'m> Verifier<'m> {
    pub(super) fn check_globals(&mut self) {
        let mut forwarded = FxHashSet::default();
        let mut declared = FxHashSet::with_capacity_and_hasher(28, <_>::default());
        let mut variables = 0;
        for view in self.module.section(Section::Globals) {
            self.check_global_order(view, &forwarded);
            self.pass(view, GLOBAL);
            let is_type = view.op().is_type();
            if is_type {
                self.note_type(TypeView(view));
            }
            if !self.check_operands(view) {
                continue;
            }
            match view.op() {
                op if is_type => {
                    if !op.is_repeatable_type() {
                        let may_repeat = || {
                            self.module.declares_extension("SPV_VALIDATOR_ignore_type_decl_unique")
                        };
                        self.require(
                            declared.insert((op, view.raw_operands().0)) || may_repeat(),
                            view,
                            UNIQUE,
                        );
                    }
                    self.check_type(TypeView(view));
                }
                Op::TypeForwardPointer => {
                    self.check_forward_pointer(view);
                    forwarded.extend(view.arg(0).map(View::index));
                }
                Op::Variable | Op::UntypedVariableKHR => {
                    self.check_variable(view, true);
                    variables += 1;
                    if variables - 1 == self.options.max_global_variables as usize {
                        self.limit(view, GLOBALS, variables, self.options.max_global_variables);
                    }
                }
                Op::ExtInst | Op::ExtInstWithForwardRefsKHR => self.check_extended(view),
                _ => self.check_constant(view),
            }
        }
    }

    #[inline]
    pub(super) fn check_global_order(&mut self, view: View<'m>, forwarded: &FxHashSet<usize>) {
        let (words, tags) = view.raw();
        let is_ahead =
            |(slot, tag): (&u32, &Tag)| tag.is_use() && self.notes[*slot as usize].home == AHEAD;
        if words.iter().zip(tags).any(is_ahead) {
            self.check_look_ahead(view, forwarded);
        }
    }

    #[cold]
    fn check_look_ahead(&mut self, view: View<'m>, forwarded: &FxHashSet<usize>) {
        let may_look_ahead = |value: View| match view.op() {
            Op::TypeForwardPointer | Op::ExtInstWithForwardRefsKHR => true,
            Op::ExtInst => {
                view.import().is_some_and(|set| set.family == SetFamily::KernelDebugInfo)
            }
            Op::ConstantFunctionPointerINTEL => value.op() == Op::Function,
            op => op.is_type() && forwarded.contains(&value.index()),
        };
        let is_early = |value: &View| {
            !self.is_passed(*value)
                && value.is_defined()
                && !value.node.flags.intersects(Flags::UNLISTED)
                && !may_look_ahead(*value)
        };
        if let Some(value) = view.ty().map(|ty| ty.0).into_iter().chain(view.args()).find(is_early)
        {
            self.fault_with(
                view,
                ORDER,
                format_args!("it uses {} before its definition", value.mention()),
            );
        }
    }
}
