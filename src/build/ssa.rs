//! Variables that become SSA values and phis.
//!
//! A read that no assignment in its block precedes gets a declared value. When the function is
//! finished, each of those becomes a phi, or a copy of the value that reaches it.

use super::arg::Arg;
use super::builder::Builder;
use super::emit::leads_to_resource;
use super::misuse;
use crate::analysis::{Cfg, Reaching};
use crate::edit::{PlacedValues, place_fully};
use crate::error::Result;
use crate::ir::{Block, Function, Inst, Module, Place, Type, View, operands};
use crate::spv::{Decoration, Op};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::collections::VecDeque;

/// A variable of one function that takes no memory: its reads become values and phis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variable {
    number: u32,
    ty: Type,
}

impl Builder<'_> {
    /// A new variable, which is undefined until it is set. It works with any control flow.
    pub fn declare(&self, ty: Type) -> Result<Variable> {
        let mut module = self.module()?;
        module.try_view(ty)?;
        module.drafts.variables += 1;
        Ok(Variable { number: module.drafts.variables, ty })
    }

    /// Assigns to a variable. Within a block, what was built last counts as last.
    pub fn set(&self, variable: Variable, value: impl Into<Arg>) -> Result<()> {
        let (block, mut module) = (self.block()?, self.module()?);
        let value =
            module.value_from(value.into(), Some(variable.ty), "the variable's new value")?;
        if module.view(value).block().is_some_and(|home| home.handle() != block) {
            module.drafts.doubtful_sets.push((value, block));
        }
        module.drafts.assigned.insert((variable.number, block), value);
        Ok(())
    }

    /// The value of a variable.
    ///
    /// A read that needs no phi becomes a copy, which [`Module::finalize`] removes unless it has
    /// been named, decorated or given a new use.
    pub fn get(&self, variable: Variable) -> Result<Inst> {
        let (block, mut module) = (self.block()?, self.module()?);
        if let Some(value) = module.drafts.assigned.get(&(variable.number, block)) {
            return Ok(*value);
        }
        let value = module.declare_value(variable.ty)?;
        module.drafts.assigned.insert((variable.number, block), value);
        module.drafts.reads.push((variable.number, block, value));
        Ok(value)
    }
}

/// The blocks of one function that read and write one variable, each with its value.
#[derive(Default)]
struct Accesses {
    readers: (Vec<Block>, Vec<Inst>),
    writers: (Vec<Block>, Vec<Inst>),
}

/// Gives each of `reads` its definition.
pub(super) fn resolve(
    module: &mut Module,
    reads: Vec<(u32, Block, Inst)>,
    mut assigned: FxHashMap<(u32, Block), Inst>,
) -> Result<()> {
    let home = |block: Block| Some(module.get(block)?.function()?.handle());
    let mut variables = IndexMap::<_, Accesses, FxBuildHasher>::default();
    for &(variable, block, value) in &reads {
        if assigned.get(&(variable, block)) == Some(&value) {
            assigned.remove(&(variable, block));
        }
        if let Some(function) = home(block).filter(|_| module.contains(value)) {
            variables.entry((variable, function)).or_default().readers.extend([(block, value)]);
        }
    }
    for ((variable, block), value) in assigned {
        let own = home(block).and_then(|function| variables.get_mut(&(variable, function)));
        own.into_iter().for_each(|own| own.writers.extend([(block, value)]));
    }
    let mut made = Vec::new();
    for ((_, function), accesses) in variables {
        define(module, function, accesses, &mut made)?;
    }
    // In the order of building, a value is usually forwarded before it has gathered more uses.
    made.sort_by_key(|inst| module.view(*inst).id());
    let held: FxHashSet<Inst> = reads.into_iter().map(|(.., value)| value).collect();
    let users = made.iter().flat_map(|inst| module.view(*inst).users());
    let users: IndexSet<Inst, FxBuildHasher> = users.map(View::inst).collect();
    let sources = made.iter().flat_map(|inst| module.view(*inst).args()).map(View::inst).collect();
    forward_trivial(module, &made, &held)?;

    let own = made.iter().filter_map(|inst| module.get(*inst)).filter(|own| own.is_used());
    spread_non_uniform(module, sources, &own.map(View::inst).collect())?;
    // Whether a read is a constant was not known when these were built.
    let users = || users.iter().filter_map(|user| module.get(*user));
    users().try_for_each(|user| user.check_types().and_then(|()| misuse::check(user)))?;
    made.iter().filter_map(|inst| module.get(*inst)).try_for_each(misuse::check)?;
    let with_images = users().filter(|user| user.args().any(View::is_bound_to_block));
    let with_images: Vec<Inst> = with_images.map(View::inst).collect();
    module.drafts.doubtful.extend(with_images);
    Ok(())
}

/// Makes one variable's phis, and its other reads copies. Appends both to `made`.
fn define(
    module: &mut Module,
    function: Function,
    accesses: Accesses,
    made: &mut Vec<Inst>,
) -> Result<()> {
    let Accesses { readers: (readers, reads), writers: (writers, written) } = accesses;
    let Some(ty) = module.view(reads[0]).type_handle() else { return Ok(()) };
    let mut placement = place_fully(module, function, &writers, &readers);
    if placement.reads.contains(&Reaching::Nothing) {
        fill_unreachable(module, function, (&writers, &written), &readers, &mut placement.reads);
    }
    let read_in: FxHashMap<Block, Inst> =
        readers.iter().copied().zip(reads.iter().copied()).collect();
    let mut phis = Vec::new();
    for placed in &placement.phis {
        let phi =
            read_in.get(&placed.block).map_or_else(|| module.declare_value(ty), |own| Ok(*own))?;
        module.define(phi, Place::StartOf(placed.block), Op::Phi, &[])?;
        phis.push(phi);
    }
    let values = PlacedValues { ty, written: &written, phis: &phis };
    values.fill_phis(module, &placement)?;
    for ((block, read), reaching) in readers.into_iter().zip(reads).zip(placement.reads) {
        let value = values.get(module, reaching)?;
        if value != read {
            module.define(read, Place::BodyOf(block), Op::CopyObject, operands![value])?;
            made.push(read);
        }
    }
    made.extend(phis);
    Ok(())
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

/// Bypasses the copies, and the phis of only one value. What the user `held` stays as a copy.
fn forward_trivial(module: &mut Module, made: &[Inst], held: &FxHashSet<Inst>) -> Result<()> {
    // A phi waits for its turn again, so a wide one is not searched once for each of its entries.
    let mut work: VecDeque<Inst> = made.iter().copied().collect();
    let mut kept = FxHashSet::default();
    while let Some(inst) = work.pop_front() {
        let view = module.view(inst);
        let values = || view.args().filter(|arg| arg.op() != Op::Label && *arg != view);
        let only = values().next().filter(|first| values().all(|other| other == *first));
        let Some((value, block)) = only.map(View::inst).zip(view.block()) else {
            kept.insert(inst);
            continue;
        };
        let (block, ty, is_plain) =
            (block.handle(), view.type_handle(), view.decorations().next().is_none());
        let phis = view.users().filter(|user| is_plain && user.op() == Op::Phi);
        work.extend(phis.map(View::inst).filter(|phi| kept.remove(phi)));
        if view.op() == Op::Phi {
            // A copy among the phis would itself be taken for the start of the body.
            module.move_to(inst, Place::BodyOf(block))?;
            module.redefine(inst, Op::CopyObject, ty, operands![value])?;
        }
        if is_plain {
            module.replace_uses(inst, value)?;
        }
        match held.contains(&inst) {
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
