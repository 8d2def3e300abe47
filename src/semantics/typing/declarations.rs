//! Rules for types and constants.

use super::composites::{members, replicate};
use super::outcome::Outcome::{Fits, Open, Settled};
use super::site::{Checked, Ruling, Site, require};
use super::want::*;
use crate::ir::{Constant, TypeView};
use crate::spv::{Capability, Op};

pub(super) fn rule(site: &mut Site) -> Option<Ruling> {
    Some(match site.op {
        Op::ConstantTrue | Op::ConstantFalse => Ok(Fits(BOOL)),
        Op::SpecConstantTrue | Op::SpecConstantFalse => Ok(Fits(BOOL)),
        Op::Constant | Op::SpecConstant => number(site),
        Op::ConstantComposite | Op::SpecConstantComposite => {
            all_constant(site).and_then(|()| members(site))
        }
        Op::ConstantCompositeReplicateEXT | Op::SpecConstantCompositeReplicateEXT => {
            all_constant(site).and_then(|()| replicate(site))
        }
        Op::ConstantNull | Op::Undef | Op::PoisonKHR => without_value(site),
        op if op.is_type() => declare_type(site).map(|()| Settled),
        _ => return None,
    })
}

fn number(site: &mut Site) -> Ruling {
    let ty = site.result_of(NUMBERS.scalar())?;
    let is_whole = site.len() == ty.width.div_ceil(32) as usize;
    require(is_whole, "the number of words does not suit the width of the type")?;
    Ok(Open(NUMBERS))
}

/// Checks that every operand is known before the program runs.
pub(super) fn all_constant(site: &Site) -> Checked {
    for index in 0..site.len() {
        let op = site.arg(index).map(|view| view.op());
        let is_type = index == 0 && site.op.has_type_operand();
        if !is_type
            && !matches!(
                op,
                Some(Op::Undef | Op::PoisonKHR | Op::Variable | Op::UntypedVariableKHR)
            )
        {
            site.must_be_constant(index)?;
        }
    }
    Ok(())
}

fn without_value(site: &Site) -> Ruling {
    match site.result()?.op() {
        Op::TypeVoid | Op::TypeFunction => site.wrong_result("a type that has values"),
        Op::TypeImage | Op::TypeSampler | Op::TypeSampledImage | Op::TypeRuntimeArray
            if site.op == Op::ConstantNull =>
        {
            site.wrong_result("a type that has a null value")
        }
        _ => Ok(Settled),
    }
}

fn part(site: &Site, index: usize, is_allowed: impl Fn(TypeView) -> bool, be: &str) -> Checked {
    if is_allowed(site.type_arg(index)?) { Ok(()) } else { site.mismatch(index, be) }
}

#[inline]
fn data(site: &Site, index: usize) -> Checked {
    let has_values = |ty: TypeView| !matches!(ty.op(), Op::TypeVoid | Op::TypeFunction);
    part(site, index, has_values, "a type that has values")
}

fn declare_type(site: &mut Site) -> Checked {
    let fitting = |want: Want| move |ty: TypeView| want.admits(Numeric::of(ty));
    match site.op {
        Op::TypeVector => {
            let is_scalar =
                |ty: TypeView| fitting(ANY.scalar())(ty) || ty.storage_class().is_some();
            part(site, 0, is_scalar, "a scalar type")?;
            let lanes = site.literal(1)?;
            let is_long = || site.module.has_capability(Capability::LongVectorEXT);
            require(lanes >= 2 || (lanes == 1 && is_long()), "a vector has at least two components")
        }
        Op::TypeMatrix => {
            part(site, 0, fitting(FLOATS.vector()), "a vector type of floats")?;
            require((2..=4).contains(&site.literal(1)?), "a matrix has two to four columns")
        }
        Op::TypeArray => {
            data(site, 0)?;
            site.fits(1, INT.usually_signed(false))?;
            site.must_be_constant(1)?;
            let length = site.arg(1).and_then(|length| length.constant());
            let is_negative = matches!(length, Some(Constant::Int(..0)));
            require(site.constant(1) != Some(0) && !is_negative, "an array needs an element")
        }
        Op::TypeRuntimeArray => data(site, 0),
        Op::TypeStruct => (0..site.len()).try_for_each(|index| data(site, index)),
        Op::TypePointer => site.type_arg(1).map(drop),
        Op::TypeFunction => {
            site.type_arg(0)?;
            (1..site.len()).try_for_each(|index| data(site, index))
        }
        Op::TypeImage => {
            let is_texel = |ty: TypeView| ty.op() == Op::TypeVoid || fitting(NUMBERS.scalar())(ty);
            part(site, 0, is_texel, "void or a numeric scalar type")
        }
        Op::TypeSampledImage => {
            let can_sample = |ty: TypeView| {
                ty.op() == Op::TypeImage
                    && ty.image().is_some_and(|image| image.sampled != Some(false))
            };
            part(site, 0, can_sample, "the type of an image to sample")
        }
        op @ (Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV | Op::TypeVectorIdEXT) => {
            part(site, 0, fitting(ANY.scalar()), "a scalar type")?;
            (1..site.len()).try_for_each(|index| site.fits(index, INT.usually_signed(false)))?;
            (1..site.len()).try_for_each(|index| site.must_be_constant(index))?;
            let is_empty = op == Op::TypeVectorIdEXT && site.constant(1) == Some(0);
            require(!is_empty, "a vector needs a component")
        }
        _ => Ok(()),
    }
}
