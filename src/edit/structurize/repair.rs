//! Mending the uses that their definitions no longer dominate, by phis or else by variables.

use super::remake::is_variable_pointer;
use crate::analysis::{Dominators, Placement};
use crate::edit::ssa::{PlacedValues, needed_in};
use crate::edit::values::copy_value_decorations;
use crate::error::Result;
use crate::ir::{Block, Function, Inst, Module, Place, Type, TypeView, View, operands};
use crate::spv::{Op, StorageClass};
use rustc_hash::{FxHashMap, FxHashSet};

/// The value for a path on which nothing reads it.
pub(super) fn filler(module: &mut Module, ty: Type) -> Result<Inst> {
    if is_variable_pointer(module.view(ty)) { module.constant_null(ty) } else { module.undef(ty) }
}

/// Whether a local variable may hold it. An aggregate may have a layout, which forbids that.
pub(super) fn fits_local(ty: TypeView<'_>) -> bool {
    matches!(ty.op(), Op::TypeBool | Op::TypeInt | Op::TypeFloat | Op::TypeVector | Op::TypeMatrix)
}

pub(super) fn add_local(module: &mut Module, function: Function, ty: Type) -> Result<Inst> {
    let pointer = module.pointer_type(StorageClass::Function, ty)?;
    let entry = module.view(function).entry_block().expect("it has a body").handle();
    let class = operands![StorageClass::Function];
    module.insert(Place::StartOf(entry), Op::Variable, Some(pointer), class)
}

/// A value, and the operands that it no longer reaches.
struct Broken {
    value: Inst,
    ty: Type,
    home: Block,
    operands: Vec<(Inst, usize)>,
    /// Where each operand is needed.
    readers: Vec<Block>,
}

/// `original` has the blocks that were there before.
pub(super) fn repair(
    module: &mut Module,
    function: Function,
    original: &FxHashSet<Block>,
    steps: &mut usize,
) -> Result<()> {
    let dominators = module.analysis::<Dominators>(function);
    let all = module.view(function).insts().filter_map(|value| find_broken(value, &dominators));
    for broken in all.collect::<Vec<_>>() {
        let mut unlimited = usize::MAX;
        let steps = if fits_local(module.view(broken.ty)) { &mut *steps } else { &mut unlimited };
        let placement = find_writers(&broken, &dominators, original, steps)
            .and_then(|writers| Placement::of(module, function, &writers, &broken.readers, steps));
        let values = match placement {
            Some(placement) => through_phis(module, &broken, &placement)?,
            None => {
                *steps = 0;
                through_memory(module, function, &broken)?
            }
        };
        for ((user, operand), value) in broken.operands.into_iter().zip(values) {
            module.set_operand(user, operand, value)?;
        }
    }
    Ok(())
}

fn find_broken(value: View<'_>, dominators: &Dominators) -> Option<Broken> {
    let (cfg, ty, home) = (dominators.cfg(), value.type_handle()?, value.block()?.handle());
    // An unreachable block may use whatever comes before it.
    let is_missed = |block: Block| match cfg.is_reachable(block) {
        true => !dominators.dominates(home, block),
        false => cfg.index(block).is_some_and(|own| Some(own) < cfg.index(home)),
    };
    let (operands, readers): (Vec<_>, Vec<_>) = value
        .uses()
        .filter_map(|found| Some(((found.user().inst(), found.operand()?), needed_in(found)?)))
        .filter(|(_, block)| *block != home && is_missed(*block))
        .unzip();
    (!readers.is_empty()).then_some(Broken { value: value.inst(), ty, home, operands, readers })
}

/// The value's block, and then the nearest original one above it and all its uses.
///
/// No path that is ever taken leads from the second to a use without passing the first. So the
/// value can be forgotten there, and needs no phi in the loops further out.
fn find_writers(
    broken: &Broken,
    dominators: &Dominators,
    original: &FxHashSet<Block>,
    steps: &mut usize,
) -> Option<Vec<Block>> {
    let mut above = dominators.immediate(broken.home);
    for &reader in broken.readers.iter().filter(|own| dominators.cfg().is_reachable(**own)) {
        let is_high_enough =
            |own: &Block| original.contains(own) && dominators.dominates(*own, reader);
        while let Some(block) = above.filter(|own| !is_high_enough(own)) {
            *steps = steps.checked_sub(1)?;
            above = dominators.immediate(block);
        }
    }
    Some([broken.home].into_iter().chain(above).collect())
}

fn through_phis(module: &mut Module, broken: &Broken, placement: &Placement) -> Result<Vec<Inst>> {
    let (ty, mut phis) = (broken.ty, Vec::new());
    for placed in &placement.phis {
        let phi = module.insert(Place::StartOf(placed.block), Op::Phi, Some(ty), &[])?;
        copy_value_decorations(module, broken.value, phi)?;
        phis.push(phi);
    }
    let values = PlacedValues { ty, written: &[broken.value, filler(module, ty)?], phis: &phis };
    values.fill_phis(module, placement)?;
    placement.reads.iter().map(|read| values.get(module, *read)).collect()
}

fn through_memory(module: &mut Module, function: Function, broken: &Broken) -> Result<Vec<Inst>> {
    let (local, mut loads) = (add_local(module, function, broken.ty)?, FxHashMap::default());
    module.insert(
        Place::BeforeExit(broken.home),
        Op::Store,
        None,
        operands![local, broken.value],
    )?;
    for &reader in &broken.readers {
        if let std::collections::hash_map::Entry::Vacant(entry) = loads.entry(reader) {
            let place = Place::BodyOf(reader);
            let load = module.insert(place, Op::Load, Some(broken.ty), operands![local])?;
            copy_value_decorations(module, broken.value, *entry.insert(load))?;
        }
    }
    Ok(broken.readers.iter().map(|reader| loads[reader]).collect())
}
