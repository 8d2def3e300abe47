//! Rules for branches, phis, calls and returns.

use super::outcome::Outcome::{Is, Settled};
use super::site::{Checked, Ruling, Site, require, wrong};
use super::want::*;
use crate::ir::{TypeKind, TypeView, View};
use crate::spv::Op;

#[inline]
pub(super) fn rule(site: &mut Site) -> Option<Ruling> {
    let checked = match site.op {
        Op::Phi => return Some(phi(site)),
        Op::FunctionCall => return Some(call(site)),
        Op::Branch | Op::SelectionMerge | Op::LoopMerge => labels(site, 0),
        Op::BranchConditional => site.fits(0, BOOL).and_then(|()| labels(site, 1)),
        Op::Switch => site.fits(0, INT).and_then(|()| labels(site, 1)),
        Op::Return | Op::ReturnValue => leave(site),
        Op::AbortKHR => abort(site),
        _ => return None,
    };
    Some(checked.map(|()| Settled))
}

fn labels(site: &Site, first: usize) -> Checked {
    let mut ids = (first..site.len()).filter(|index| site.is_id(*index));
    ids.try_for_each(|index| site.arg_of(index, Op::Label, "a block").map(drop))
}

fn phi(site: &mut Site) -> Ruling {
    let values = (0..site.len()).step_by(2);
    let ty = match site.given {
        Some(ty) => ty,
        None if site.len() == 0 => site.result()?,
        None => site.ty(values.clone().find(|index| !site.is_hole(*index)).unwrap_or(0))?,
    };
    require(ty.op() != Op::TypeVoid, "a phi cannot be void")?;
    for index in values {
        site.is(index, ty.slot())?;
        site.arg_of(index + 1, Op::Label, "a block")?;
    }
    Ok(Is(ty.slot()))
}

fn call(site: &mut Site) -> Ruling {
    let callee = site.arg_of(0, Op::Function, "a function")?;
    let Some(TypeKind::Function { result, parameters }) =
        callee.arg(1).map(|ty| TypeView(ty).kind())
    else {
        return wrong("the function has no function type");
    };
    let (taken, given) = (parameters.len(), site.len() - 1);
    if taken != given {
        let noun = if taken == 1 { "argument" } else { "arguments" };
        return wrong(format_args!("the function takes {taken} {noun}, but is given {given}"));
    }
    (1..).zip(parameters.iter()).try_for_each(|(index, ty)| site.is(index, ty.slot()))?;
    Ok(Is(result.slot()))
}

fn abort(site: &mut Site) -> Checked {
    let wanted = site.type_arg(0)?;
    if site.ty(1)?.is_equivalent(wanted) { Ok(()) } else { site.mismatch(1, wanted.describe()) }
}

fn leave(site: &mut Site) -> Checked {
    // A block that is not placed yet is in no function.
    let Some(function) = site.module.at(site.parent).function() else { return Ok(()) };
    let ty = function.return_type();
    match (site.op, ty.op()) {
        (Op::Return, Op::TypeVoid) => Ok(()),
        (Op::Return, _) => wrong(format_args!("the function must return {}", ty.describe())),
        (_, Op::TypeVoid) => wrong("the function returns nothing"),
        _ => site.is(0, ty.slot()),
    }
}

/// Checks an `OpFunction` and its parameters against its function type.
pub(super) fn signature(site: &Site, function: View<'_>) -> Ruling {
    let ty = site.arg_of(1, Op::TypeFunction, "a function type")?;
    let TypeKind::Function { result, parameters } = TypeView(ty).kind() else {
        return site.mismatch(1, "a well-formed function type");
    };
    let own = || function.as_function().into_iter().flat_map(|function| function.parameters());
    let (declared, count) = (parameters.len(), own().count());
    if declared != count && !(site.is_lenient && count < declared) {
        return wrong(format_args!("it has {count} parameters, but its type has {declared}"));
    }
    for (index, (parameter, wanted)) in own().zip(parameters.iter()).enumerate() {
        if let Some(ty) = parameter.ty().filter(|ty| *ty != wanted) {
            let (found, wanted) = (ty.describe(), wanted.describe());
            return wrong(format_args!("parameter {} is {found}, but must be {wanted}", index + 1));
        }
    }
    Ok(Is(result.slot()))
}
