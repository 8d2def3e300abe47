//! What the edits share when one value takes the place of another.

use super::localise::{StandIns, localise_operands};
use crate::error::Result;
use crate::ir::{Inst, Module, Place, Use, UseKind, View, operands};
use crate::spv::{Decoration, DecorationRole, Op};

/// Whether a use of a copy would be invalid as a use of the original, and could not be mended.
fn needs_copy(found: Use<'_>, original: View<'_>) -> bool {
    let is_parted = || {
        original.op() == Op::Load
            && !original.loads_uniform_constant()
            && found.kind() == UseKind::Real
            && found.user().block() != original.block()
    };
    !found.accepts_constant(original) || (original.is_bound_to_block() && is_parted())
}

pub(crate) fn forward_value(module: &mut Module, old: Inst, value: Inst) -> Result<Inst> {
    let (old, mut value) = (old, value);
    let (view, source) = (module.try_view(old)?, module.try_view(value)?);
    if view.views_of(Op::CopyObject) == Some([source])
        && view.uses().any(|found| needs_copy(found, source))
    {
        let source = source.inst();
        module.replace_uses_where(old, value, |found| {
            !needs_copy(found, found.user().module().view(source))
        })?;
        return Ok(old);
    }
    let is_bound = source.is_bound_to_block();
    let is_marked_alone = view.has(Decoration::NonUniform)
        && !source.has(Decoration::NonUniform)
        && !source.op().is_constant();
    let mut parted = Vec::new();
    if is_marked_alone {
        let place = match (view.op(), view.block()) {
            (Op::Phi, Some(block)) => Place::BodyOf(block.handle()),
            _ => Place::Before(old),
        };
        value = non_uniform_copy(module, value, place)?;
        parted.extend(is_bound.then_some(value));
    }
    if is_bound {
        let home = module.view(value).block();
        parted.extend(module.view(old).users().filter(|user| user.block() != home).map(View::inst));
    }
    module.replace_uses(old, value)?;
    module.erase(old)?;
    for user in parted {
        localise_operands(module, user, &mut StandIns::default())?;
    }
    Ok(value)
}

pub(super) fn non_uniform_copy(module: &mut Module, value: Inst, place: Place) -> Result<Inst> {
    let ty = module.view(value).type_handle();
    let copy = module.insert(place, Op::CopyObject, ty, operands![value])?;
    module.decorate(copy, Decoration::NonUniform, &[])?;
    Ok(copy)
}

/// Gives a phi that stands for `value` the decorations that describe both.
pub(super) fn copy_value_decorations(module: &mut Module, value: Inst, phi: Inst) -> Result<()> {
    let kinds = module.view(value).decorations().map(|found| found.kind());
    let kinds: Vec<Decoration> =
        kinds.filter(|kind| kind.role() == DecorationRole::Value).collect();
    kinds.into_iter().try_for_each(|kind| module.decorate(phi, kind, &[]))
}
