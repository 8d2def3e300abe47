//! Splitting and redirecting edges.

use super::fold_branch::fold_branch;
use super::prune::{remove_unreachable_blocks, sort_blocks};
use super::split::{add_selection_merge, append_branch, phi_operands, split_only};
use super::ssa::{needed_in, passes_through_phi, repair_dominance};
use crate::analysis::{Cfg, Constructs, Dominators, Redirection, structure_faults};
use crate::error::{ErrorKind, Result};
use crate::ir::{Block, BlockPlace, BlockView, Function, Inst, Module, Place, View, operands};
use crate::spv::Op;
use std::sync::Arc;

/// How an edge gets its block.
enum Split {
    /// The block simply goes between the two.
    Plain,
    /// The edge is the way out that let its branch do without a merge instruction. The other target
    /// is now reached through a new merge block.
    WithMerge { other: Block },
    /// The structure has no room on the edge, so a copy of the branch runs the block beforehand.
    Ahead,
}

/// The header that it is the merge block or continue target of, unless that is itself.
fn naming_header(block: BlockView<'_>) -> Option<BlockView<'_>> {
    let merges = block.users().filter(|user| user.op().is_merge());
    merges.filter_map(View::block).find(|header| *header != block)
}

/// Whether it has two ways on, with no merge instruction and no way that is an exit.
///
/// The specification forbids this. The validator allows it while an earlier branch also leads
/// to one of the two, so that earlier edge must stay.
pub(super) fn is_loose_choice(block: BlockView<'_>) -> bool {
    let first = block.successors().next();
    block.merge_inst().is_none()
        && block.successors().any(|next| Some(next) != first)
        && block.successors().all(|next| next.users().all(|user| !user.op().is_merge()))
}

/// The function that holds `from`, and its terminator, if that branches to `to`.
pub(super) fn edge(module: &Module, from: Block, to: Block) -> Result<(Function, Inst)> {
    let (from, to) = (module.try_view(from)?, module.try_view(to)?);
    let terminator = from.terminator().filter(|_| from.successors().any(|next| next == to));
    match from.function().zip(terminator) {
        Some((function, terminator)) => Ok((function.handle(), terminator.inst())),
        None => from.refuse(ErrorKind::Edit, format!("it does not branch to `{}`", *to)),
    }
}

pub(crate) fn split_edge(module: &mut Module, mut from: Block, to: Block) -> Result<Block> {
    let (function, terminator) = edge(module, from, to)?;
    let how = plan_split(module, function, from, to);
    let is_own_latch = module.view(from).continue_target() == Some(module.view(from));
    let is_loop_header = module.view(from).continue_target().is_some();
    if is_own_latch || (is_loop_header && !matches!(how, Split::Plain)) {
        from = split_only(module, terminator)?;
    }
    match how {
        Split::Plain => {}
        Split::WithMerge { other } => {
            let merge = divert(module, terminator, from, other)?;
            add_selection_merge(module, from, merge)?;
        }
        Split::Ahead => return branch_ahead(module, terminator, from, to),
    }
    divert(module, terminator, from, to)
}

fn plan_split(module: &Module, function: Function, from: Block, to: Block) -> Split {
    let (source, target) = (module.view(from), module.view(to));
    let other = source.successors().find(|other| *other != target);
    let Some(other) = other.filter(|_| module.is_structured()) else { return Split::Plain };
    // Only these can be left from a nested selection.
    let is_breakable = |header: BlockView| {
        header.continue_target().is_some()
            || header.terminator().is_some_and(|last| last.op() == Op::Switch)
    };
    // Only a loop header can be the target of a back edge, which spares most the analysis.
    let is_back_edge = |next: BlockView| {
        next.continue_target().is_some() && {
            let around = module.analysis::<Constructs>(function).continuing_loop(from);
            around.is_some_and(|around| around.header == next.handle())
        }
    };
    let last = source.terminator().map(View::op);
    match source.merge_inst().map(View::op) {
        _ if source.successors().any(is_back_edge) => Split::Ahead,
        Some(Op::SelectionMerge) => {
            let is_joined = target.predecessors().any(|other| other != source);
            let is_case = last == Some(Op::Switch) && source.merge_block() != Some(target);
            let is_relied_on = || target.predecessors().any(is_loose_choice);
            if is_joined && (is_case || is_relied_on()) { Split::Ahead } else { Split::Plain }
        }
        _ if naming_header(other).is_some() => Split::Plain,
        _ if naming_header(target).is_some_and(is_breakable) => {
            Split::WithMerge { other: other.handle() }
        }
        _ => Split::Ahead,
    }
}

/// Sends the edge from `from` to `to` through a new block.
fn divert(module: &mut Module, terminator: Inst, from: Block, to: Block) -> Result<Block> {
    let via = module.add_block(BlockPlace::After(from))?;
    append_branch(module, via, to)?;
    module.remap_operands(terminator, |old| if old == to { via.inst() } else { old })?;
    module.replace_uses_where(from, via, |found| {
        let user = found.user();
        user.op() == Op::Phi && user.block().is_some_and(|block| block.handle() == to)
    })?;
    Ok(via)
}

/// Puts a selection before `terminator`, whose one arm runs if that is about to choose `to`.
fn branch_ahead(module: &mut Module, terminator: Inst, from: Block, to: Block) -> Result<Block> {
    let targets = module.view(from).successors().map(|target| target.inst());
    let targets: rustc_hash::FxHashSet<Inst> = targets.collect();
    let rest = split_only(module, terminator)?;
    module.erase(edge(module, from, rest)?.1)?;
    let arm = module.add_block(BlockPlace::After(from))?;
    append_branch(module, arm, rest)?;
    module.copy(terminator, Place::EndOf(from), |old| match old {
        _ if old == to => arm.inst(),
        _ if targets.contains(&old) => rest.inst(),
        _ => old,
    })?;
    add_selection_merge(module, from, rest).map(|()| arm)
}

pub(crate) fn redirect_edge(
    module: &mut Module,
    from: Block,
    old: Block,
    new: Block,
    values: &[Inst],
) -> Result<()> {
    let (function, _) = edge(module, from, old)?;
    let (source, target) = (module.view(from), module.try_view(new)?);
    if target.function() != source.function() || module.view(function).entry_block() == Some(target)
    {
        let cause = "only a later block of the same function can be branched to";
        return target.refuse(ErrorKind::Edit, cause);
    }
    check_incoming(module, target, values)?;
    let edge = Redirection { from, old, new };
    let differs = |(phi, value): (View, &Inst)| {
        phi.incoming().any(|(known, block)| block == source && known.inst() != *value)
    };
    let must_join = old != new && target.phis().zip(values).any(differs);
    if !must_join && !may_strand(module, function, edge, values) {
        return move_edge(module, edge, values);
    }
    // These steps can fail half-way.
    let mut edited = module.clone();
    let (from, values) = match must_join {
        true => join_ahead(&mut edited, edge, values)?,
        false => (from, values.to_vec()),
    };
    move_edge(&mut edited, Redirection { from, ..edge }, &values).map(|()| *module = edited)
}

/// Refuses unless the phis of `target` can take `values`.
fn check_incoming(module: &Module, target: BlockView<'_>, values: &[Inst]) -> Result<()> {
    let count = target.phis().count();
    if count != values.len() {
        let cause = format!("it has {count} phis, but {} values were given", values.len());
        return target.refuse(ErrorKind::Edit, cause);
    }
    for (phi, value) in target.phis().zip(values) {
        let value = module.try_view(*value)?;
        if value.ty() != phi.ty() {
            return value.refuse(ErrorKind::Type, format!("it is not of the type of `{phi}`"));
        }
        if value.function().is_some_and(|own| Some(own) != target.function()) {
            return value.refuse(ErrorKind::Edit, "it belongs to another function");
        }
    }
    Ok(())
}

/// Whether the moved edge would lead round a value that no phi can carry, to a use of it.
fn may_strand(module: &Module, function: Function, edge: Redirection, values: &[Inst]) -> bool {
    let dominators = Dominators::new(Arc::new(Cfg::new(module, function, Some(edge))));
    let is_stranded = |value: View| {
        let given = values.contains(&value.inst()).then_some(edge.from);
        let mut needs = value.uses().filter_map(needed_in).chain(given);
        value.block().is_some_and(|home| {
            needs.any(|block| {
                dominators.cfg().is_reachable(block) && !dominators.dominates(home.handle(), block)
            })
        }) && !passes_through_phi(value)
    };
    module.view(function).insts().filter(|value| value.ty().is_some()).any(is_stranded)
}

/// A phi has one value for each block, so where `from` already gives `new` others, the two are
/// joined before its branch. Gives the block that then holds the branch, and the joined values.
fn join_ahead(
    module: &mut Module,
    moved: Redirection,
    values: &[Inst],
) -> Result<(Block, Vec<Inst>)> {
    let Redirection { mut from, old, new } = moved;
    let (_, terminator) = edge(module, from, old)?;
    if module.view(from).continue_target().is_some() {
        from = split_only(module, terminator)?;
    }
    let arm = branch_ahead(module, terminator, from, old)?;
    let rest = module.view(terminator).block().map_or(from, BlockView::handle);
    let phis: Vec<Inst> = module.view(new).phis().map(View::inst).collect();
    let mut joined = values.to_vec();
    for (phi, value) in phis.into_iter().zip(&mut joined) {
        let view = module.view(phi);
        let Some((at, known)) = entry_for(view, rest).filter(|(_, known)| known != value) else {
            continue;
        };
        let (ty, operands) = (view.type_handle(), phi_operands([(*value, arm), (known, from)]));
        *value = module.insert(Place::StartOf(rest), Op::Phi, ty, &operands)?;
        module.set_operand(phi, at, *value)?;
    }
    Ok((rest, joined))
}

/// The value that a phi takes from `source`, after the index of its operand.
fn entry_for(phi: View<'_>, source: Block) -> Option<(usize, Inst)> {
    let mut entries = phi.incoming().enumerate();
    entries
        .find_map(|(at, (value, from))| (from.handle() == source).then(|| (2 * at, value.inst())))
}

fn move_edge(module: &mut Module, moved: Redirection, values: &[Inst]) -> Result<()> {
    let Redirection { from, old, new } = moved;
    let (function, terminator) = edge(module, from, old)?;
    let phis: Vec<Inst> = module.view(new).phis().map(View::inst).collect();
    if old == new {
        for (phi, value) in phis.into_iter().zip(values) {
            let Some((at, _)) = entry_for(module.view(phi), from) else { continue };
            module.set_operand(phi, at, *value)?;
        }
        return repair_dominance(module, function);
    }
    let is_new_edge = module.view(from).successors().all(|next| next.handle() != new);
    if !is_new_edge && module.view(terminator).op() == Op::BranchConditional {
        fold_branch(module, from, new)?;
        return repair_dominance(module, function);
    }
    check_structure(module, function, moved)?;
    for (phi, value) in phis.into_iter().zip(values).filter(|_| is_new_edge) {
        module.push_operands(phi, operands![*value, from])?;
    }
    module.remap_operands(terminator, |target| if target == old { new.inst() } else { target })?;
    retain_incoming(module, old, |source| source != from)?;
    sort_blocks(module, function)?;
    // First, since what is no longer reached may still have users that are.
    repair_dominance(module, function)?;
    remove_unreachable_blocks(module, function).map(drop)
}

/// Refuses unless the function will be structured with the edge moved.
fn check_structure(module: &Module, function: Function, edge: Redirection) -> Result<()> {
    let cfg = Arc::new(Cfg::new(module, function, Some(edge)));
    let constructs =
        || module.is_structured().then(|| Arc::new(Constructs::new(module, cfg.clone())));
    structure_faults(module, &cfg, constructs).first().map_or(Ok(()), |fault| {
        let cause = format!("the new edge would break the structure: {fault}");
        module.view(edge.from).refuse(ErrorKind::Edit, cause)
    })
}

/// Drops the entries of `block`'s phis whose block `keep` refuses.
pub(super) fn retain_incoming(
    module: &mut Module,
    block: Block,
    keep: impl Fn(Block) -> bool,
) -> Result<()> {
    let is_stale = |phi: &View| phi.incoming().any(|(_, source)| !keep(source.handle()));
    let stale: Vec<Inst> = module.view(block).phis().filter(is_stale).map(View::inst).collect();
    for phi in stale {
        let kept = module.view(phi).incoming().filter(|(_, source)| keep(source.handle()));
        let operands = phi_operands(kept.map(|(value, source)| (value.inst(), source.handle())));
        module.set_operands(phi, &operands)?;
    }
    Ok(())
}
