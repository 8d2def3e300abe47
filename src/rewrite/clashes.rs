//! Refusing a remapping that brings together what cannot share a number.

use crate::analysis::{Locations, Overlap};
use crate::error::{ErrorKind, Result};
use crate::ir::{Module, View};
use crate::reflect::{DescriptorType, binds_kinds_apart};
use crate::semantics::{Classes, Defaults};
use crate::spv::ExecutionModel;
use rustc_hash::FxHashMap;

/// A descriptor set, and a binding in it.
pub(super) type Address = (u32, u32);

/// What becomes of one descriptor.
#[derive(Clone, Copy)]
pub(super) struct Move<'m> {
    pub(super) variable: View<'m>,
    pub(super) from: Address,
    pub(super) to: Address,
}

/// Descriptors of two kinds may end on one binding only if they began on one.
pub(super) fn check_bindings(module: &Module, moves: &[Move<'_>]) -> Result<()> {
    if binds_kinds_apart(module) {
        return Ok(());
    }
    // For each binding, the first descriptor, and one that differs from it in kind or in origin.
    let mut met: FxHashMap<Address, Vec<(Move, DescriptorType)>> = FxHashMap::default();
    for own in moves {
        let (kind, earlier) = (DescriptorType::of(own.variable), met.entry(own.to).or_default());
        let clash = earlier.iter().find(|(other, of)| other.from != own.from && *of != kind);
        if let Some((other, other_kind)) = clash {
            let ((set, binding), other) = (own.to, other.variable);
            let cause = format!(
                "set {set}, binding {binding} would hold both this {kind} and the {other_kind} `{other}`"
            );
            return own.variable.refuse(ErrorKind::Edit, cause);
        }
        // Short of a clash they differ in only one of the two, so two stand for them all.
        let is_like = |(other, of): &(Move, DescriptorType)| other.from == own.from && *of == kind;
        if earlier.len() < 2 && !earlier.iter().any(is_like) {
            earlier.push((*own, kind));
        }
    }
    Ok(())
}

/// The overlaps in each entry point's interface, or among all variables of a library.
fn overlaps(module: &Module) -> Vec<Vec<Overlap>> {
    let counts = Locations::of(module, &Defaults::of(module));
    if module.entry_points().next().is_none() {
        return vec![counts.overlaps(module.global_variables(), ExecutionModel::Vertex)];
    }
    module.entry_points().map(|entry| counts.overlaps(entry.interface(), entry.model())).collect()
}

/// Two inputs or outputs may overlap in `edited` only if they did so in `original`.
pub(super) fn check_locations(original: &Module, edited: &Module) -> Result<()> {
    let after = overlaps(edited);
    if after.iter().all(Vec::is_empty) {
        return Ok(());
    }
    for (before, after) in overlaps(original).into_iter().zip(after) {
        let mut together = Classes::new();
        before.into_iter().for_each(|Overlap { parts: [a, b], .. }| _ = together.join(a, b));
        let new = after.into_iter().find(|Overlap { parts: [a, b], .. }| together.join(*a, *b));
        let Some(Overlap { parts: [(first, _), (second, _)], location }) = new else { continue };
        let what = match first == second {
            true => "two of its members".into(),
            false => format!("both it and `{}`", original.view(first)),
        };
        let cause = format!("location {location} would hold {what}");
        return original.view(second).refuse(ErrorKind::Edit, cause);
    }
    Ok(())
}
