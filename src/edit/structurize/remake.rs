//! Making again, beside their uses, the values that no phi may carry there: pointers and images
//! from their operands, and narrow numbers from wide ones.

use super::graph::Graph;
use crate::analysis::Cfg;
use crate::edit::localise::localise_block;
use crate::edit::ssa::needed_in;
use crate::edit::values::copy_value_decorations;
use crate::edit::widen::{wide_type, widening};
use crate::error::{ErrorKind, Result};
use crate::ir::{Block, FunctionView, Inst, Module, Place, Type, TypeView, View, operands};
use crate::semantics::is_repeatable;
use crate::spv::{Capability, Op, StorageClass};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::collections::hash_map::Entry;

/// What one block needs.
#[derive(Default)]
pub(super) struct Copies {
    /// Each after its operands.
    values: IndexSet<Inst, FxBuildHasher>,
    /// An instruction, which of its operands, and the value that this is.
    uses: Vec<(Inst, usize, Inst)>,
}

pub(super) type Plan = IndexMap<Block, Copies, FxBuildHasher>;

/// Whether the module has variable pointers of this type.
pub(super) fn is_variable_pointer(ty: TypeView<'_>) -> bool {
    let has = |capability| ty.module().has_capability(capability);
    match ty.storage_class() {
        Some(StorageClass::Workgroup) => has(Capability::VariablePointers),
        Some(StorageClass::StorageBuffer) => {
            has(Capability::VariablePointers) || has(Capability::VariablePointersStorageBuffer)
        }
        _ => false,
    }
}

fn passes_phis(value: View<'_>) -> bool {
    let is_allowed =
        |ty: TypeView| ty.allows_phi() || (is_variable_pointer(ty) && !is_repeatable(value));
    value.op() == Op::Phi || (value.ty().is_some_and(is_allowed) && !value.is_only_for_storing())
}

/// The conversion with which a narrow value can travel in a wide one, and its own type.
fn conversion(value: View<'_>) -> Option<(Op, Type)> {
    let ty = value.ty().filter(|_| !value.is_only_for_storing())?;
    Some((widening(ty)?, ty.handle()))
}

/// Refuses if a value that `graph` parts from a use can reach it in neither way.
pub(super) fn plan(function: FunctionView<'_>, graph: &Graph) -> Result<Plan> {
    let (cfg, tree) =
        (function.module().analysis::<Cfg>(function.handle()), graph.real_dominators());
    let is_missed = |value: View, block: Block| {
        let home = value.block().and_then(|home| cfg.number(home.handle()));
        home.zip(cfg.number(block))
            .is_some_and(|(home, block)| tree.contains(block) && !tree.dominates(home, block))
            && !value.op().is_variable()
            && !passes_phis(value)
    };
    let mut plan = Plan::default();
    for value in function.insts().filter(|value| value.ty().is_some()) {
        for found in value.uses() {
            let place = found.operand().zip(needed_in(found));
            let Some((operand, block)) = place.filter(|(_, block)| is_missed(value, *block)) else {
                continue;
            };
            let copies = plan.entry(block).or_default();
            copies.uses.push((found.user().inst(), operand, value.inst()));
            let (mut work, mut begun) = (vec![(value, false)], FxHashSet::default());
            while let Some((own, is_ready)) = work.pop() {
                if is_ready || conversion(own).is_some() {
                    copies.values.insert(own.inst());
                } else if !is_repeatable(own) {
                    let cause = "it can neither pass through a phi nor be computed again";
                    return own.refuse(ErrorKind::Unsupported, cause);
                } else if !copies.values.contains(&own.inst()) && begun.insert(own.inst()) {
                    work.push((own, true));
                    work.extend(
                        own.args().filter(|arg| is_missed(*arg, block)).map(|a| (a, false)),
                    );
                }
            }
        }
    }
    Ok(plan)
}

pub(super) fn apply(module: &mut Module, plan: Plan) -> Result<()> {
    let (mut made, mut widened) = (FxHashMap::default(), FxHashMap::default());
    for (block, copies) in &plan {
        let mut place = Place::BodyOf(*block);
        for &value in &copies.values {
            let own = |old| made.get(&(*block, old)).copied().unwrap_or(old);
            let copy = if let Some((op, ty)) = conversion(module.view(value)) {
                let wide = match widened.entry(value) {
                    Entry::Occupied(known) => *known.get(),
                    Entry::Vacant(entry) => {
                        let (place, ty) = (Place::After(value), wide_type(module, ty)?);
                        *entry.insert(module.insert(place, op, Some(ty), operands![value])?)
                    }
                };
                let copy = module.insert(place, op, Some(ty), operands![wide])?;
                copy_value_decorations(module, value, copy).map(|()| copy)?
            } else {
                let copy = module.copy(value, place, own)?;
                module.copy_decorations(value, copy).map(|()| copy)?
            };
            made.insert((*block, value), copy);
            place = Place::After(copy);
        }
    }
    // Only now, so that each copy was made of a value with its first operands.
    for (block, copies) in &plan {
        for &(user, operand, value) in &copies.uses {
            module.set_operand(user, operand, made[&(*block, value)])?;
        }
    }
    plan.into_keys().try_for_each(|block| localise_block(module, block))
}
