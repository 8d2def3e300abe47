//! Turning the reads of SSA variables into phis, and into copies that their users bypass.

use super::emit::leads_to_resource;
use super::misuse;
use crate::analysis::{Cfg, Reaching};
use crate::edit::{PlacedValues, place_fully};
use crate::error::Result;
use crate::ir::{
    Block, Function, Inst, Module, Operand, Place, SideTable, VariableAccess, View, operands,
};
use crate::spv::{Decoration, Op};
use rustc_hash::FxHashSet;
use std::collections::VecDeque;
use std::ops::Range;

/// What a declared value is to become.
struct Definition {
    value: Inst,
    block: Block,
    is_phi: bool,
    /// Its part of [`Plan::operands`].
    operands: Range<u32>,
}

#[derive(Default)]
struct Plan {
    definitions: Vec<Definition>,
    operands: Vec<Inst>,
    /// For each definition, its id above its index, for sorting.
    order: Vec<u64>,
    /// The values that were assigned and are `NonUniform`.
    marked: Vec<Inst>,
}

/// Defines the reads in one function or in all.
pub(super) fn resolve(module: &mut Module, only: Option<Function>) -> Result<()> {
    let (bound, mut plan) = (module.bound(), Plan::default());
    for (variable, accesses) in std::mem::take(&mut module.drafts.accesses) {
        let mut due = Vec::with_capacity(accesses.len());
        for (block, access) in accesses {
            let Some(view) = module.get(block) else { continue };
            match view.function().map(Function::from).filter(|own| only.is_none_or(|o| o == *own)) {
                Some(function) => due.push((function, block, access)),
                None => {
                    _ = module.drafts.accesses.entry(variable).or_default().insert(block, access)
                }
            }
        }
        if due.iter().any(|(function, ..)| *function != due[0].0) {
            due.sort_by_key(|(function, ..)| module.view(*function).id());
        }
        due.chunk_by(|a, b| a.0 == b.0).try_for_each(|own| plan.add(module, own[0].0, own))?;
    }
    let (phis, mut particular) = plan.apply(module, bound)?;
    forward_trivial(module, &phis, bound)?;
    if !plan.marked.is_empty() {
        let own = plan.definitions.iter().filter_map(|own| module.get(own.value));
        let own = own.filter(|own| own.is_used()).map(View::inst).collect();
        spread_non_uniform(module, plan.marked, &own)?;
    }
    particular.retain(|user| module.contains(*user));
    let mut views = particular.iter().map(|user| module.view(*user));
    views.try_for_each(|user| user.check_types().and_then(|()| misuse::check(user)))?;
    particular.retain(|user| module.view(*user).args().any(View::is_bound_to_block));
    module.drafts.doubtful.extend(particular);
    Ok(())
}

impl Plan {
    /// Plans the reads of one variable in one function.
    fn add(
        &mut self,
        module: &mut Module,
        function: Function,
        accesses: &[(Function, Block, VariableAccess)],
    ) -> Result<()> {
        let (readers, reads): (Vec<Block>, Vec<Inst>) = accesses
            .iter()
            .filter_map(|(_, block, own)| {
                Some((*block, own.read.filter(|own| module.contains(*own))?))
            })
            .unzip();
        let (writers, written): (Vec<Block>, Vec<Inst>) = accesses
            .iter()
            .filter_map(|(_, block, own)| {
                Some((*block, own.written.filter(|_| own.written != own.read)?))
            })
            .unzip();
        let Some(ty) = reads.first().and_then(|read| module.view(*read).type_handle()) else {
            return Ok(());
        };
        let is_marked =
            |value: &&Inst| module.get(**value).is_some_and(|own| own.has(Decoration::NonUniform));
        self.marked.extend(written.iter().filter(is_marked));
        let mut placement = place_fully(module, function, &writers, &readers);
        if placement.reads.contains(&Reaching::Nothing) {
            fill_unreachable(
                module,
                function,
                (&writers, &written),
                &readers,
                &mut placement.reads,
            );
        }
        // A read in the block of the phi that it sees becomes that phi.
        let mut phis = vec![None; placement.phis.len()];
        for ((block, read), reaching) in readers.iter().zip(&reads).zip(&placement.reads) {
            if let Reaching::Phi(at) = *reaching
                && placement.phis[at].block == *block
            {
                phis[at] = Some(*read);
            }
        }
        let phis = phis.into_iter().map(|read| read.map_or_else(|| module.declare_value(ty), Ok));
        let phis = phis.collect::<Result<Vec<Inst>>>()?;
        let values = PlacedValues { ty, written: &written, phis: &phis };
        for (placed, phi) in placement.phis.iter().zip(&phis) {
            for (reaching, from) in &placed.incoming {
                self.operands.extend([values.get(module, *reaching)?, from.inst()]);
            }
            self.close(module.view(*phi), placed.block, true);
        }
        for ((block, read), reaching) in readers.into_iter().zip(reads).zip(placement.reads) {
            let value = values.get(module, reaching)?;
            if value != read {
                self.operands.push(value);
                self.close(module.view(read), block, false);
            }
        }
        Ok(())
    }

    /// Adds the definition that has the operands since the last one.
    fn close(&mut self, value: View<'_>, block: Block, is_phi: bool) {
        let start = self.definitions.last().map_or(0, |last| last.operands.end);
        let operands = start..self.operands.len() as u32;
        self.order.push(u64::from(value.id().unwrap_or(0)) << 32 | self.definitions.len() as u64);
        self.definitions.push(Definition { value: value.inst(), block, is_phi, operands });
    }

    /// Gives the phis, and the instructions to check again now that their operands are known.
    /// The ids of reads are below `bound`.
    fn apply(&mut self, module: &mut Module, bound: u32) -> Result<(Vec<Inst>, Vec<Inst>)> {
        let (mut phis, mut particular, mut far) = (Vec::new(), Vec::new(), Vec::new());
        let (mut bypassed, mut operands) = (SideTable::<Inst>::new(), Vec::<Operand>::new());
        // In the order of building, a value is usually bypassed before it has gathered more uses.
        self.order.sort_unstable();
        for &key in &self.order {
            let Definition { value, block, is_phi, operands: ref own } =
                self.definitions[key as u32 as usize];
            let view = module.view(value);
            // Such users take any number, whether it is a constant or not.
            let is_number =
                view.ty().is_some_and(|ty| ty.scalar().width().is_some() || ty.is_bool());
            let is_easy = |op: Op| {
                is_number
                    && (op.is_computation()
                        || op.is_terminator()
                        || matches!(op, Op::Store | Op::Phi))
            };
            let is_plain = view.decorations().next().is_none();
            let mut note = |user: View<'_>| {
                if !is_easy(user.op()) {
                    particular.push(user.inst());
                }
                // A phi is in doubt from the start, unless it is one of these.
                if user.op() != Op::Phi && user.block().is_some_and(|own| own.handle() != block) {
                    far.push(user.inst());
                }
            };
            // A phi that is no read has only the users of reads, which were noted there.
            if (is_phi || !is_plain) && view.id() < Some(bound) {
                view.users().for_each(&mut note);
            }
            let latest = |first: &Inst| {
                let all = std::iter::successors(Some(*first), |own| {
                    bypassed.get(module.get(*own)?).copied()
                });
                all.last().unwrap_or(*first)
            };
            let mut own = self.operands[own.start as usize..own.end as usize].iter().map(latest);
            if is_phi {
                operands.clear();
                operands.extend(own.map(Operand::Id));
                module.define(value, Place::StartOf(block), Op::Phi, &operands)?;
                particular.extend((!is_number).then_some(value));
                phis.push(value);
                continue;
            }
            // Reads that never run may see only each other.
            let source = match (own.find(|source| *source != value), view.type_handle()) {
                (Some(source), _) => source,
                (None, ty) => module.intern(Op::Undef, ty, &[], &[])?,
            };
            module.define(value, Place::BodyOf(block), Op::CopyObject, operands![source])?;
            if is_plain {
                module.replace_uses_where(value, source, |found| {
                    note(found.user());
                    true
                })?;
                bypassed.insert(module.view(value), source);
            }
            module.drafts.spare_copies.push(value);
        }
        module.drafts.doubtful.extend(far);
        Ok((phis, particular))
    }
}

/// Gives each read that never runs the write before it in the function's order, if that is a global
/// or never runs either. Any value is right there, but an undefined one is no constant or pointer.
fn fill_unreachable(
    module: &Module,
    function: Function,
    (writers, written): (&[Block], &[Inst]),
    readers: &[Block],
    reads: &mut [Reaching],
) {
    let cfg = module.analysis::<Cfg>(function);
    let mut order: Vec<_> = writers.iter().map(|block| cfg.index(*block)).zip(0..).collect();
    order.sort_unstable();
    let is_usable = |at: &usize| {
        !cfg.is_reachable(writers[*at]) || module.get(written[*at]).is_some_and(View::is_global)
    };
    for (block, read) in readers.iter().zip(reads).filter(|(own, _)| !cfg.is_reachable(**own)) {
        let earlier = &order[..order.partition_point(|(place, _)| *place < cfg.index(*block))];
        let last = earlier.last().map(|(_, at)| *at).filter(is_usable);
        *read = last.map_or(Reaching::Nothing, Reaching::Write);
    }
}

/// Bypasses the phis of only one value. One whose id is below `bound` is a read, which the user may
/// hold, and stays as a copy.
fn forward_trivial(module: &mut Module, phis: &[Inst], bound: u32) -> Result<()> {
    // A phi waits for its turn again, so a wide one is not searched once for each of its entries.
    let mut work: VecDeque<Inst> = phis.iter().copied().collect();
    let mut is_kept = SideTable::<bool>::new();
    while let Some(inst) = work.pop_front() {
        let view = module.view(inst);
        let values = || view.args().step_by(2).filter(|arg| *arg != view);
        let only = values().next().filter(|first| values().all(|other| other == *first));
        let Some((value, block)) = only.map(View::inst).zip(view.block()) else {
            is_kept.insert(view, true);
            continue;
        };
        let (block, ty, is_plain) =
            (block.handle(), view.type_handle(), view.decorations().next().is_none());
        let is_held = view.id() < Some(bound);
        for phi in view.users().filter(|user| is_plain && user.op() == Op::Phi) {
            if is_kept.get(phi) == Some(&true) {
                is_kept.insert(phi, false);
                work.push_back(phi.inst());
            }
        }
        // A copy among the phis would itself be taken for the start of the body.
        module.move_to(inst, Place::BodyOf(block))?;
        module.redefine(inst, Op::CopyObject, ty, operands![value])?;
        if is_plain {
            module.replace_uses(inst, value)?;
        }
        match is_held {
            true => module.drafts.spare_copies.push(inst),
            false => module.erase(inst)?,
        }
    }
    Ok(())
}

/// Takes `NonUniform` from the `values` that have it through the variables' `own` phis and copies,
/// and on to the resources that they select.
fn spread_non_uniform(
    module: &mut Module,
    mut values: Vec<Inst>,
    own: &FxHashSet<Inst>,
) -> Result<()> {
    let mut seen = FxHashSet::default();
    let is_marked = |value: View| value.has(Decoration::NonUniform);
    values.retain(|value| module.get(*value).is_some_and(is_marked) && seen.insert(*value));
    while let Some(value) = values.pop() {
        let users = module.view(value).users();
        let heirs = users.filter(|user| own.contains(&user.inst()) || leads_to_resource(*user));
        for heir in heirs.map(View::inst).filter(|heir| seen.insert(*heir)).collect::<Vec<_>>() {
            module.decorate(heir, Decoration::NonUniform, &[])?;
            values.push(heir);
        }
    }
    Ok(())
}
