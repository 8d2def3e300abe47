//! Wrapping instructions in a condition.

use super::edges::edge;
use super::localise::localise_block;
use super::split::{add_selection_merge, check_splittable, split_only};
use super::ssa::check_available;
use super::values::copy_value_decorations;
use super::widen::{wide_type, widening};
use super::zero::{zero_parts, zero_value};
use crate::error::{ErrorKind, Result};
use crate::ir::{Block, Inst, Module, Place, Type, View, operands};
use crate::spv::{DebugOp, Op};
use rustc_hash::FxHashSet;

#[derive(Clone, Copy)]
struct Diamond {
    header: Block,
    guarded: Block,
    merge: Block,
}

/// What stands for a value that was not computed.
enum Otherwise {
    Value(Inst),
    Zero,
    Undefined,
}

pub(crate) fn guard(
    module: &mut Module,
    first: Inst,
    last: Inst,
    condition: Inst,
    fallback: Option<Inst>,
) -> Result<Block> {
    let (first, last, condition) = (first, last, condition);
    let (escaping, after) = check_guard(module, first, last, condition, fallback)?;
    let header = check_splittable(module, first)?.handle();
    let header = match module.view(header).merge_inst().map(View::op) {
        Some(Op::LoopMerge) => split_only(module, first)?,
        _ => header,
    };
    let guarded = split_only(module, first)?;
    // Splitting a loop header takes its merge instruction away from behind `last`.
    let after = module.view(last).next().map_or(after, View::inst);
    let merge = split_only(module, after)?;
    let branch = edge(module, header, guarded)?.1;
    module.redefine(branch, Op::BranchConditional, None, operands![condition, guarded, merge])?;
    if module.is_structured() {
        add_selection_merge(module, header, merge)?;
    }
    let diamond = Diamond { header, guarded, merge };
    for value in escaping {
        let otherwise = match fallback {
            _ if value != last => Otherwise::Undefined,
            Some(fallback) => Otherwise::Value(fallback),
            None => Otherwise::Zero,
        };
        carry_out(module, value, otherwise, diamond)?;
    }
    localise_block(module, guarded)?;
    localise_block(module, merge)?;
    Ok(guarded)
}

/// Gives the uses of `value` after the guarded block a phi.
fn carry_out(
    module: &mut Module,
    value: Inst,
    otherwise: Otherwise,
    diamond: Diamond,
) -> Result<()> {
    let Diamond { header, guarded, merge } = diamond;
    let Some(ty) = module.view(value).ty() else { return Ok(()) };
    let (own, conversion) = (ty.handle(), widening(ty));
    let wide = wide_type(module, own)?;
    let convert = |module: &mut Module, place: Place, ty: Type, value: Inst| match conversion {
        Some(op) => module.insert(place, op, Some(ty), operands![value]),
        None => Ok(value),
    };
    let otherwise = match otherwise {
        Otherwise::Value(value) => convert(module, Place::BeforeExit(header), wide, value)?,
        Otherwise::Zero => zero_value(module, wide, Place::BeforeExit(header))?,
        Otherwise::Undefined => module.undef(wide)?,
    };
    let computed = convert(module, Place::BeforeExit(guarded), wide, value)?;
    let entries = operands![computed, guarded, otherwise, header];
    let phi = module.insert(Place::StartOf(merge), Op::Phi, Some(wide), entries)?;
    let joined = convert(module, Place::BodyOf(merge), own, phi)?;
    module.replace_uses_where(value, joined, |found| {
        let user = found.user();
        user.inst() != phi && user.block().is_some_and(|block| block.handle() != guarded)
    })?;
    copy_value_decorations(module, value, joined)
}

/// The values that are used after the range, and the instruction that follows it.
fn check_guard(
    module: &Module,
    first: Inst,
    last: Inst,
    condition: Inst,
    fallback: Option<Inst>,
) -> Result<(Vec<Inst>, Inst)> {
    check_splittable(module, first)?;
    let (last, condition) = (module.try_view(last)?, module.try_view(condition)?);
    let rest = std::iter::successors(Some(module.view(first)), |view| {
        view.next().filter(|_| *view != last)
    });
    let range: Vec<View> = rest.collect();
    let after = last.next().filter(|_| range.last() == Some(&last) && !last.op().is_merge());
    let Some(after) = after else {
        return last.refuse(
            ErrorKind::Edit,
            "a guarded range must end in the body of the block where it starts",
        );
    };
    if condition.ty().is_none_or(|ty| ty.op() != Op::TypeBool) {
        return condition.refuse(ErrorKind::Type, "it is not a boolean");
    }
    check_available(module, condition, range[0])?;
    if let Some(fallback) = fallback.map(|value| module.try_view(value)).transpose()? {
        if fallback.ty() != last.ty() {
            return fallback.refuse(ErrorKind::Type, format!("it cannot stand in for `{last}`"));
        }
        check_available(module, fallback, range[0])?;
    }
    if range.iter().any(|view| view.debug_op() == Some(DebugOp::DebugFunctionDefinition)) {
        return last.refuse(ErrorKind::Edit, "DebugFunctionDefinition cannot be guarded");
    }
    let inside: FxHashSet<Inst> = range.iter().map(|view| view.inst()).collect();
    let escapes = |view: &View| {
        view.uses()
            .any(|found| found.user().block().is_some() && !inside.contains(&found.user().inst()))
    };
    let escaping: Vec<View> = range.into_iter().filter(escapes).collect();
    if let Some(stuck) = escaping
        .iter()
        .find(|view| !view.ty().is_some_and(|ty| ty.allows_phi() || widening(ty).is_some()))
    {
        return stuck.refuse(
            ErrorKind::Edit,
            "it is used after the guarded range, and cannot pass through a phi",
        );
    }
    let needs_zero = fallback.is_none() && escaping.last() == Some(&last);
    if let Some(ty) = last.ty().filter(|ty| needs_zero && ty.allows_phi()) {
        zero_parts(ty)?;
    }
    Ok((escaping.into_iter().map(View::inst).collect(), after.inst()))
}
