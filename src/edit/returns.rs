//! Giving a function a single return, outside every construct.
//!
//! In structured code the body goes into a switch with only a default, and a return becomes a
//! break. A break leaves only one loop or switch, so each of those on the way out gets a block in
//! front of its merge block, where a phi tells a return from an ordinary exit.

use super::prune::remove_unreachable_blocks;
use super::split::{add_selection_merge, append_branch, phi_operands, split_only};
use super::ssa::{needed_in, repair_dominance};
use super::values::copy_value_decorations;
use crate::analysis::{Construct, Constructs};
use crate::error::{ErrorKind, Result};
use crate::ir::{
    Block, BlockPlace, BlockView, Function, FunctionView, Inst, Module, Operand, Place, Type, View,
    operands,
};
use crate::semantics::is_repeatable;
use crate::spv::Op;
use rustc_hash::FxHashMap;

/// A block that has no terminator yet, or one that is about to be pointed at the way out.
#[derive(Clone, Copy)]
struct Leaving {
    block: Block,
    value: Option<Inst>,
    /// Where to go on if `flag` says that the function is not returning after all.
    otherwise: Option<(Inst, Block)>,
}

fn returns<'m>(function: FunctionView<'m>) -> impl Iterator<Item = View<'m>> {
    function.blocks().filter_map(BlockView::terminator).filter(|last| last.op().is_return())
}

/// Whether the phis that merging makes fit in instructions, and in a small multiple of the function.
///
/// Each value that leaves a loop or switch needs an entry for each return that leaves it too.
fn has_room_for_phis(function: FunctionView<'_>, constructs: &Constructs) -> bool {
    const ENTRIES_PER_INSTRUCTION: usize = 16;
    let around = |block: Block| constructs.enclosing_breakable(block);
    // How many ways out each construct gains, by its header; `None` is the function.
    let mut exits = FxHashMap::<Option<Block>, usize>::default();
    for block in returns(function).filter_map(View::block) {
        let mut inner = Some(block.handle());
        while let Some(block) = inner {
            let header = around(block).map(|own| own.header);
            let count = exits.entry(header).or_default();
            *count += 1;
            inner = header.filter(|_| *count == 1);
        }
    }
    let mut left_by = FxHashMap::<Block, Construct>::default();
    let (mut room, module) = (BlockView::MOST_PHI_ENTRIES, function.module());
    let mut needed = 0;
    for block in constructs.order() {
        let own = constructs.headed_by(block).filter(|own| exits.contains_key(&Some(own.header)));
        let inherited = around(block).and_then(|outer| left_by.get(&outer.header).copied());
        left_by.extend(own.or(inherited).map(|left| (block, left)));
        room += ENTRIES_PER_INSTRUCTION * module.view(block).insts().count();
        if let Some(own) = own {
            let entries = exits[&Some(block)] + constructs.cfg().predecessors(own.merge).len();
            if entries > BlockView::MOST_PHI_ENTRIES {
                return false;
            }
            needed += entries * module.view(own.merge).phis().count();
        }
    }
    for value in function.insts().filter(|value| value.ty().is_some() && !left_by.is_empty()) {
        let mut left = value.block().and_then(|home| left_by.get(&home.handle()));
        while let Some(own) = left.filter(|_| needed <= room) {
            let is_outside = |block| !constructs.contains(*own, block);
            if !value.uses().filter_map(needed_in).any(is_outside) {
                break;
            }
            needed += exits[&Some(own.header)];
            left = around(own.header).and_then(|outer| left_by.get(&outer.header));
        }
    }
    needed <= room && exits.get(&None).is_none_or(|count| *count <= BlockView::MOST_PHI_ENTRIES)
}

/// Whether the function has at most one return, and that outside every construct.
pub(super) fn has_single_exit(module: &Module, function: Function) -> bool {
    let view = module.view(function);
    let mut blocks = returns(view).filter_map(View::block);
    match (blocks.next(), blocks.next()) {
        (Some(only), None) if Some(only) != view.entry_block() => {
            let constructs = module.analysis::<Constructs>(function);
            constructs.is_reachable(only.handle()) && constructs.innermost(only.handle()).is_none()
        }
        (_, second) => second.is_none(),
    }
}

pub(crate) fn merge_returns(module: &mut Module, function: Function) -> Result<bool> {
    module.try_view(function)?;
    if has_single_exit(module, function) {
        return Ok(false);
    }
    check_returns(module, function, false)?;
    remove_unreachable_blocks(module, function)?;
    if has_single_exit(module, function) {
        return Ok(true);
    }
    let exit = module.add_block(BlockPlace::EndOf(function))?;
    if module.is_structured() {
        wrap_in_switch(module, function, exit)?;
    }
    let constructs = module.analysis::<Constructs>(function);
    let view = module.view(function);
    let result =
        Some(view.return_type()).filter(|ty| ty.op() != Op::TypeVoid).map(|ty| ty.handle());

    // What leaves through each loop or switch, by its header; `None` is straight to the exit.
    let around =
        |block: Block| constructs.enclosing_breakable(block).filter(|around| around.merge != exit);
    let mut leaving: FxHashMap<Option<Block>, Vec<Leaving>> = FxHashMap::default();
    for last in returns(view) {
        let Some(block) = last.block().map(BlockView::handle) else { continue };
        let entry = Leaving { block, value: last.arg(0).map(View::inst), otherwise: None };
        leaving.entry(around(block).map(|around| around.header)).or_default().push(entry);
    }
    let mut adds_edges = false;
    for header in constructs.order().rev() {
        if let Some((construct, exits)) =
            constructs.headed_by(header).zip(leaving.remove(&Some(header)))
        {
            let onward = leave_construct(module, &constructs, construct, &exits, result)?;
            leaving.entry(around(header).map(|around| around.header)).or_default().push(onward);
            adds_edges = true;
        }
    }
    let value = gather(module, exit, &leaving.remove(&None).unwrap_or_default(), &[], result)?;
    let (op, operands) =
        value.map_or((Op::Return, None), |value| (Op::ReturnValue, Some(Operand::Id(value))));
    module.insert(Place::EndOf(exit), op, None, operands.as_slice())?;
    remove_unreachable_blocks(module, function)?;
    if adds_edges {
        repair_dominance(module, function)?;
    }
    Ok(true)
}

/// Refuses what [`Module::merge_returns`] could not finish, also if more returns are to be added.
pub(super) fn check_returns(
    module: &Module,
    function: Function,
    gains_returns: bool,
) -> Result<()> {
    let (view, constructs) = (module.view(function), module.analysis::<Constructs>(function));
    let refuse = |at: View, cause: &str| at.refuse(ErrorKind::Unsupported, cause);
    if view.return_type().op() != Op::TypeVoid && !view.return_type().allows_phi() {
        return refuse(*view, "it has several returns, and its result cannot pass through a phi");
    }
    if let Some(open) = view.blocks().find(|block| block.terminator().is_none()) {
        return refuse(*open, "the block has no terminator");
    }
    let blocks = returns(view).filter_map(View::block).map(BlockView::handle);
    let breaks_out = gains_returns
        || blocks.into_iter().any(|block| constructs.enclosing_breakable(block).is_some());
    if !has_room_for_phis(view, &constructs) {
        return refuse(*view, "its returns would need too many phi entries");
    }
    let is_stuck = |value: &View| {
        let Some((ty, home)) = value.ty().zip(value.block()) else { return false };
        let is_used_elsewhere = || value.users().any(|user| user.block() != Some(home));
        !value.op().is_variable()
            && ty.op() != Op::TypeVoid
            && !ty.allows_phi()
            && !is_repeatable(*value)
            && (value.op() == Op::Phi || ty.storage_class().is_some() || is_used_elsewhere())
    };
    match view.insts().filter(|_| breaks_out).find(is_stuck) {
        Some(stuck) => {
            refuse(stuck, "it could not be carried past the merge block of an early return")
        }
        None => Ok(()),
    }
}

fn wrap_in_switch(module: &mut Module, function: Function, exit: Block) -> Result<()> {
    let Some(entry) = module.view(function).entry_block() else { return Ok(()) };
    let first = module.view(function).variables().last().map_or(entry.insts().next(), View::next);
    let entry = entry.handle();
    let Some(first) = first.map(View::inst) else { return Ok(()) };
    let body = split_only(module, first)?;
    let uint = module.int_type(32, false)?;
    let zero = module.constant_from_bits(uint, 0)?;
    add_selection_merge(module, entry, exit)?;
    let branch = module.view(entry).terminator().map(View::inst);
    branch.map_or(Ok(()), |branch| module.redefine(branch, Op::Switch, None, operands![zero, body]))
}

/// Points the leaving blocks at `target`, and joins their values with undefined ones from `others`.
fn gather(
    module: &mut Module,
    target: Block,
    exits: &[Leaving],
    others: &[Block],
    result: Option<Type>,
) -> Result<Option<Inst>> {
    for exit in exits {
        match (exit.otherwise, module.view(exit.block).terminator().map(View::inst)) {
            (Some((flag, next)), _) => {
                let operands = operands![flag, target, next];
                module.insert(Place::EndOf(exit.block), Op::BranchConditional, None, operands)?;
            }
            (None, Some(last)) => module.redefine(last, Op::Branch, None, operands![target])?,
            (None, None) => drop(append_branch(module, exit.block, target)?),
        }
    }
    let Some(ty) = result else { return Ok(None) };
    let mut operands: Vec<Operand> = Vec::new();
    for (value, block) in exits
        .iter()
        .map(|exit| (exit.value, exit.block))
        .chain(others.iter().map(|block| (None, *block)))
    {
        operands.extend([value.map_or_else(|| module.undef(ty), Ok)?.into(), block.into()]);
    }
    let phi = module.insert(Place::StartOf(target), Op::Phi, Some(ty), &operands)?;
    // A function's decorations describe its result.
    if let Some(function) = module.view(target).function().map(|function| function.inst()) {
        copy_value_decorations(module, function, phi)?;
    }
    Ok(Some(phi))
}

/// Gives a loop or switch a new merge block, which both returns and ordinary exits pass.
fn leave_construct(
    module: &mut Module,
    constructs: &Constructs,
    construct: Construct,
    exits: &[Leaving],
    result: Option<Type>,
) -> Result<Leaving> {
    let old = construct.merge;
    // The merge block may head the next loop, whose back edge is no exit of this one.
    let is_back_edge =
        |source: Block| constructs.continuing_loop(source).is_some_and(|own| own.header == old);
    let mut ordinary: Vec<Block> = module.view(old).predecessors().map(BlockView::handle).collect();
    let mut seen = rustc_hash::FxHashSet::default();
    ordinary.retain(|source| !is_back_edge(*source) && seen.insert(*source));

    let new = module.add_block(BlockPlace::Before(old))?;
    module.replace_uses_where(old, new, |found| {
        match found.user().block().map(BlockView::handle) {
            Some(source) if found.user().op().is_merge() => source == construct.header,
            source => {
                found.user().op().is_terminator()
                    && source.is_some_and(|source| seen.contains(&source))
            }
        }
    })?;
    let value = gather(module, new, exits, &ordinary, result)?;
    if ordinary.is_empty() {
        return Ok(Leaving { block: new, value, otherwise: None });
    }
    for phi in module.view(old).phis().map(View::inst).collect::<Vec<_>>() {
        let Some(ty) = module.view(phi).type_handle() else { continue };
        let entries =
            module.view(phi).incoming().map(|(value, source)| (value.inst(), source.handle()));
        let (mut moved, mut kept): (Vec<_>, Vec<_>) =
            entries.partition(|(_, source)| seen.contains(source));
        let undefined = module.undef(ty)?;
        moved.extend(exits.iter().map(|exit| (undefined, exit.block)));
        let inner = module.insert(Place::StartOf(new), Op::Phi, Some(ty), &phi_operands(moved))?;
        copy_value_decorations(module, phi, inner)?;
        kept.push((inner, new));
        module.set_operands(phi, &phi_operands(kept))?;
    }
    let bool = module.bool_type()?;
    let [no, yes] = [module.constant_from_bits(bool, 0)?, module.constant_from_bits(bool, 1)?];
    let flags =
        exits.iter().map(|exit| (yes, exit.block)).chain(ordinary.iter().map(|block| (no, *block)));
    let flag = module.insert(Place::StartOf(new), Op::Phi, Some(bool), &phi_operands(flags))?;
    Ok(Leaving { block: new, value, otherwise: Some((flag, old)) })
}
