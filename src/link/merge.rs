//! Making one of two types, or of two variables, that different modules declare.

use super::forward_pointers::{declare_forward, is_declared_forward};
use crate::analysis::PointerUseKind;
use crate::error::{Error, ErrorKind, Result};
use crate::ir::{
    Annotation, DecorationView, Inst, Module, Place, Type, TypeView, UseKind, View, operands,
};
use crate::semantics::{Classes, Strictness, match_types};
use crate::spv::{Decoration, ExecutionModel, Op};

/// Makes each class of types one: the member that came first.
pub(super) fn merge_types(module: &mut Module, classes: Classes<Inst>) -> Result<()> {
    let mut types: Vec<(usize, Inst)> =
        classes.numbers.into_iter().map(|(ty, at)| (at, ty)).collect();
    if types.is_empty() {
        return Ok(());
    }
    types.sort_unstable_by_key(|(at, _)| *at);
    for class in classes.sets.sets() {
        let kept = types[class[0]].1;
        for lost in class[1..].iter().map(|at| types[*at].1) {
            if is_declared_forward(module.view(lost)) {
                declare_forward(module, kept)?;
            }
            module.merge_type(Type(lost), Type(kept))?;
        }
    }
    module.merge_equal_function_types()
}

fn refuse<T>(why: impl ToString) -> Result<T> {
    Err(Error::new(ErrorKind::Invalid, why.to_string()))
}

/// Lets `kept` do for `lost`, both of them variables of `stage`. The error says how they differ.
pub(super) fn merge_variables(
    module: &mut Module,
    lost: Inst,
    kept: Inst,
    stage: ExecutionModel,
) -> Result<()> {
    let (old, new) = (module.view(lost), module.view(kept));
    if old.op() != Op::Variable || !old.operands().eq(new.operands()) || new.op() != old.op() {
        return refuse("they are not declared alike");
    }
    let (Some(old_type), Some(new_type)) = (old.ty(), new.ty()) else { return Ok(()) };
    let is_built_in = old.built_in().is_some();
    let inherited = inherited_decorations(old, new, stage)?;
    let is_precise = !old.has(Decoration::RelaxedPrecision);
    match match_types(*old_type, *new_type, Strictness::Decorations, |_| None) {
        Ok(pairs) => {
            let mut classes = Classes::new();
            // The lengths of arrays are among the pairs, and are no types.
            let types = pairs.into_iter().filter(|(lost, _)| module.view(*lost).op().is_type());
            types.for_each(|(lost, kept)| _ = classes.join(kept, lost));
            merge_types(module, classes)?;
        }
        Err(_) if is_built_in && differ_only_in_sign(old, new) => change_sign(module, lost, kept)?,
        Err(mismatch) => return refuse(mismatch),
    }
    inherited.iter().try_for_each(|each| module.annotate(kept, each))?;
    if is_precise {
        module.remove_decoration(kept, Decoration::RelaxedPrecision)?;
    }
    module.replace(lost, kept)
}

/// The decorations that `kept` must take over. Only those of a built-in may differ.
fn inherited_decorations(
    lost: View<'_>,
    kept: View<'_>,
    stage: ExecutionModel,
) -> Result<Vec<Annotation>> {
    let binding = |variable: View| -> Vec<Annotation> {
        let is_binding = |found: &DecorationView| {
            use Decoration as D;
            !matches!(found.kind(), D::RelaxedPrecision | D::UserSemantic | D::UserTypeGOOGLE)
        };
        variable.decorations().filter(is_binding).map(|found| found.to_annotation()).collect()
    };
    let (of_lost, of_kept) = (binding(lost), binding(kept));
    let (shared, inherited): (Vec<_>, Vec<_>) =
        of_lost.into_iter().partition(|each| of_kept.contains(each));
    let mut differing = inherited.iter().chain(of_kept.iter().filter(|own| !shared.contains(own)));
    // What one stage needs, such as `Flat`, another may forbid.
    let serves_another_stage = |variable: View| {
        let listings = variable.uses().filter(|found| found.kind() == UseKind::Interface);
        listings.filter_map(|found| found.user().as_entry_point()).any(|own| own.model() != stage)
    };
    let may_differ = |each: &Annotation| match each.kind {
        Decoration::LinkageAttributes => false,
        Decoration::Invariant | Decoration::Volatile => true,
        // Both have it, with different operands, and one variable can have only one.
        kind if lost.has(kind) && kept.has(kind) => false,
        _ => lost.built_in().is_some() && ![lost, kept].into_iter().any(serves_another_stage),
    };
    match differing.find(|each| !may_differ(each)) {
        Some(each) => refuse(format_args!("they differ in the decoration {}", each.kind)),
        None => Ok(inherited),
    }
}

fn differ_only_in_sign(first: View<'_>, second: View<'_>) -> bool {
    let shape = |variable: View| {
        let inner = variable.element_type().filter(|ty| ty.scalar().is_int())?;
        let layers = variable.data_type()?.through_arrays().map(TypeView::member_count);
        Some((inner.scalar().width(), Vec::from_iter(layers)))
    };
    shape(first).is_some_and(|own| Some(own) == shape(second))
}

/// Gives `lost` the integers of `kept`, and casts what is loaded from it or stored to it.
fn change_sign(module: &mut Module, lost: Inst, kept: Inst) -> Result<()> {
    let (variable, model) = (module.view(lost), module.view(kept));
    let scalar = model.element_type().map(|ty| ty.scalar().handle());
    let (Some(scalar), Some(ty), Some(class)) =
        (scalar, model.type_handle(), model.storage_class())
    else {
        return Ok(());
    };
    let mut users = Vec::new();
    for found in variable.pointer_uses().filter(|found| found.kind != PointerUseKind::Mention) {
        let data = match found.user.op() {
            _ if found.kind == PointerUseKind::Derive => found.user.pointee(),
            Op::Load | Op::Store if found.kind != PointerUseKind::Escape => found.pointer.pointee(),
            _ => None,
        };
        let Some(data) = data.filter(|ty| ty.scalar().is_int()) else {
            return refuse(format_args!("they differ in sign, which `{}` depends on", found.user));
        };
        users.push((found.user.inst(), data.lanes()));
    }
    module.set_type(lost, ty)?;
    for (user, lanes) in users {
        let data = if lanes == 1 { scalar } else { module.vector_type(scalar, lanes)? };
        let view = module.view(user);
        match (view.op(), view.type_handle(), view.operand(1)) {
            (Op::Load, result, _) => {
                let load = module.copy(user, Place::Before(user), |same| same)?;
                module.set_type(load, data)?;
                module.redefine(user, Op::Bitcast, result, operands![load])?;
            }
            (Op::Store, _, value) => {
                let place = Place::Before(user);
                let cast = module.insert(place, Op::Bitcast, Some(data), value.as_slice())?;
                module.set_operand(user, 1, cast)?;
            }
            _ => {
                let pointer = module.pointer_type(class, data)?;
                module.set_type(user, pointer)?;
            }
        }
    }
    Ok(())
}
