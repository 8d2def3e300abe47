//! Which members of each block each function uses.

use crate::ir::{Function, Inst, Module, SideTable, UseKind, View};
use crate::spv::Op;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// For each function, the variables and the members of their blocks. `None` is every member.
pub(super) struct MemberUses(SideTable<Vec<(Inst, Option<u32>)>>);

impl MemberUses {
    pub(super) fn of(module: &Module, blocks: impl Iterator<Item = Inst>) -> MemberUses {
        let mut all = SideTable::<Vec<_>>::new();
        for variable in blocks {
            let levels =
                module.view(variable).data_type().map_or(0, |ty| ty.through_arrays().count() - 1);
            // Pointers to, and values of, the block or an array of it, with the arrays still around it.
            let (mut work, mut seen) = (vec![(module.view(variable), levels)], SideTable::new());
            while let Some((whole, levels)) = work.pop() {
                for found in whole.uses().filter(|own| own.kind() == UseKind::Real) {
                    let user = found.user();
                    match step(user, found.operand(), levels) {
                        Step::Goes(next, levels) => {
                            work.extend(seen.insert(next, ()).is_none().then_some((next, levels)))
                        }
                        Step::Uses(member) => {
                            let Some(function) = user.function() else { continue };
                            all.get_or_insert_with(function, Vec::new).push((variable, member));
                        }
                    }
                }
            }
        }
        MemberUses(all)
    }

    /// What these functions use of each variable.
    pub(super) fn by(&self, functions: &[Function]) -> FxHashMap<Inst, BTreeSet<Option<u32>>> {
        let mut all = FxHashMap::<_, BTreeSet<_>>::default();
        for (variable, member) in functions.iter().filter_map(|own| self.0.get(*own)).flatten() {
            all.entry(*variable).or_default().insert(*member);
        }
        all
    }
}

enum Step<'m> {
    Goes(View<'m>, usize),
    Uses(Option<u32>),
}

fn step(user: View<'_>, operand: Option<usize>, levels: usize) -> Step<'_> {
    let depth = user.operand_count().saturating_sub(1);
    match user.op() {
        Op::Load | Op::CopyObject | Op::CopyLogical => Step::Goes(user, levels),
        Op::AccessChain | Op::InBoundsAccessChain | Op::CompositeExtract if depth <= levels => {
            Step::Goes(user, levels - depth)
        }
        Op::AccessChain | Op::InBoundsAccessChain => {
            Step::Uses(user.arg(1 + levels).and_then(|own| own.constant_bits()?.try_into().ok()))
        }
        Op::CompositeExtract | Op::ArrayLength => Step::Uses(user.literal(1 + levels)),
        Op::FunctionCall => {
            let parameter =
                user.callee().and_then(|own| own.parameters().nth(operand?.checked_sub(1)?));
            let has_body = user.callee().is_some_and(|own| own.entry_block().is_some());
            parameter.filter(|_| has_body).map_or(Step::Uses(None), |own| Step::Goes(own, levels))
        }
        _ => Step::Uses(None),
    }
}
