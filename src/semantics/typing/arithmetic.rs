//! Rules for arithmetic, bits, comparisons and conversions.

use super::outcome::Outcome::{self, Fits, Is, Like, Matrix, Open, Pair, Settled};
use super::site::{Checked, Ruling, Site, require};
use super::want::*;
use crate::ir::TypeKind;
use crate::spv::{FPEncoding, Op, StorageClass, Version};

/// An operation whose operands and result all have one type.
#[inline]
pub(super) fn uniform(site: &mut Site, want: Want) -> Ruling {
    Ok(Is(site.same(0..site.len(), want)?.ty))
}

/// An operation on integers of one size, whatever their signedness.
#[inline]
pub(super) fn integer(site: &mut Site, want: Want) -> Ruling {
    let ty = site.alike(0..site.len(), want)?;
    Ok(Like(ty.ty, ty.any_sign()))
}

fn booleans(ty: Numeric) -> Outcome {
    Fits(BOOLS.lanes(ty.lanes))
}

/// The column type and the number of columns of a matrix operand.
pub(super) fn matrix(site: &Site, index: usize) -> Checked<(Numeric, u32)> {
    let ty = site.ty_of(index, Op::TypeMatrix, "a matrix")?;
    match (ty.member(0), ty.member_count()) {
        (Some(column), Some(count)) => Ok((Numeric::of(column), count)),
        _ => site.mismatch(index, "a well-formed matrix"),
    }
}

#[inline]
pub(super) fn rule(site: &mut Site) -> Option<Ruling> {
    Some(match site.op {
        Op::FAdd | Op::FSub | Op::FMul | Op::FDiv | Op::FRem | Op::FMod | Op::FNegate => {
            uniform(site, FLOATS)
        }
        Op::FmaKHR | Op::ArithmeticFenceEXT => uniform(site, FLOATS),
        op if op.is_derivative() => uniform(site, FLOATS),
        Op::QuantizeToF16 => uniform(site, FLOATS.bits(32)),
        Op::UDiv | Op::UMod => uniform(site, UINTS),
        Op::BitReverse => uniform(site, INTS),
        Op::ExpectKHR => uniform(site, INTS_OR_BOOLS),
        Op::LogicalEqual | Op::LogicalNotEqual => uniform(site, BOOLS),
        Op::LogicalOr | Op::LogicalAnd | Op::LogicalNot => uniform(site, BOOLS),
        Op::IAdd | Op::ISub | Op::IMul | Op::SDiv | Op::SRem | Op::SMod | Op::SNegate => {
            integer(site, INTS)
        }
        Op::BitwiseOr | Op::BitwiseXor | Op::BitwiseAnd | Op::Not => integer(site, INTS),
        op if op.is_integer_comparison() => site.alike(0..2, INTS).map(booleans),
        op if op.is_float_test() => site.same(0..site.len(), FLOATS).map(booleans),
        Op::Any | Op::All => site.fits(0, BOOLS.vector()).map(|()| Fits(BOOL)),
        Op::Select => select(site),
        Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic => shift(site),
        Op::BitFieldInsert => bit_field(site, 2),
        Op::BitFieldSExtract | Op::BitFieldUExtract => bit_field(site, 1),
        Op::BitCount => site.numeric(0, INTS).map(|ty| Like(ty.ty, INTS.lanes(ty.lanes))),
        Op::IAddCarry | Op::ISubBorrow | Op::UMulExtended => extended(site, UINTS),
        Op::SMulExtended => extended(site, INTS),
        Op::Dot => site.same(0..2, FLOATS.vector()).map(|ty| Is(ty.scalar)),
        Op::VectorTimesScalar | Op::MatrixTimesScalar => product(site),
        op if op.is_linear_product() => product(site),
        Op::Transpose => matrix(site, 0)
            .map(|(column, count)| Matrix(column.lanes, column.components().lanes(count))),
        op if op.is_integer_dot() => integer_dot(site),
        Op::ConvertFToU => convert(site, FLOATS, UINTS),
        Op::ConvertFToS => convert(site, FLOATS, INTS.usually_signed(true)),
        Op::ConvertSToF | Op::ConvertUToF => convert(site, INTS, FLOATS),
        Op::SatConvertSToU => convert(site, INTS, INTS),
        Op::SatConvertUToS => convert(site, INTS, INTS.usually_signed(true)),
        Op::UConvert => resize(site, INTS, UINTS),
        Op::SConvert => resize(site, INTS, INTS),
        Op::FConvert => resize(site, FLOATS, FLOATS),
        Op::Bitcast => bitcast(site),
        Op::BitcastExtractEXT => bitcast_extract(site),
        Op::BFloat16MulAddQCOM => brain_multiply_add(site),
        op if op.is_pointer_conversion() => pointer_cast(site),
        _ => return None,
    })
}

fn select(site: &mut Site) -> Ruling {
    if site.first_typed(1..3).is_none() && site.given.is_none() {
        let lanes = site.numeric(0, BOOLS)?.lanes;
        site.numeric(1, ANY.lanes(lanes))?;
    }
    let ty = site.identical(1..3)?;
    let target = site.module.target();
    let is_early = target.version_is_fixed() && site.module.version() < Version::V1_4;
    let lanes = Numeric::of(ty).lanes;
    let is_whole = site.arg(0).and_then(|view| view.ty()).is_some_and(|ty| ty.op() == Op::TypeBool);
    site.fits(0, if is_whole && !is_early { BOOL } else { BOOLS.lanes(lanes) })?;
    let is_aggregate = matches!(ty.op(), Op::TypeMatrix | Op::TypeArray | Op::TypeStruct);
    require(!(is_aggregate && is_early), "before SPIR-V 1.4 it selects only scalars and vectors")?;
    Ok(Is(ty.slot()))
}

fn shift(site: &mut Site) -> Ruling {
    let base = match (site.first_typed(0..2), site.given) {
        (Some(1), None) => {
            let amount = site.numeric(1, INTS)?;
            site.numeric(0, INTS.lanes(amount.lanes).usually_signed(amount.signed))?
        }
        _ => site.alike(0..1, INTS)?,
    };
    site.fits(1, INTS.lanes(base.lanes).prefer(base))?;
    Ok(Like(base.ty, base.any_sign()))
}

fn bit_field(site: &mut Site, bases: usize) -> Ruling {
    let base = site.same(0..bases, INTS)?;
    site.each_fits(bases, &[INT, INT])?;
    Ok(Is(base.ty))
}

fn extended(site: &mut Site, want: Want) -> Ruling {
    let ty = site.same(0..2, want)?;
    let half = ty.components().lanes(ty.lanes);
    Ok(Pair(half, half))
}

fn product(site: &mut Site) -> Ruling {
    match site.op {
        Op::VectorTimesScalar => {
            let vector = site.numeric(0, FLOATS.vector())?;
            site.is(1, vector.scalar)?;
            Ok(Is(vector.ty))
        }
        Op::MatrixTimesScalar => {
            let ty = site.ty(0)?;
            let whole = Numeric::of(ty);
            let scalar = if whole.lanes == UNCOUNTED { whole } else { matrix(site, 0)?.0 }.scalar;
            site.is(1, scalar)?;
            Ok(Is(ty.slot()))
        }
        Op::VectorTimesMatrix => {
            let (column, count) = matrix(site, 1)?;
            site.is(0, column.ty)?;
            Ok(Fits(column.components().lanes(count)))
        }
        Op::MatrixTimesVector => {
            let (column, count) = matrix(site, 0)?;
            site.fits(1, column.components().lanes(count))?;
            Ok(Is(column.ty))
        }
        Op::MatrixTimesMatrix => {
            let ((left, inner), (right, count)) = (matrix(site, 0)?, matrix(site, 1)?);
            let column = left.components().lanes(inner);
            if !column.admits(right) {
                let column = column.describe(site.module);
                return site.mismatch(1, format_args!("a matrix with columns that are {column}"));
            }
            Ok(Matrix(count, left.components().lanes(left.lanes)))
        }
        _ => {
            let column = site.numeric(0, FLOATS.vector())?;
            let row = site.numeric(1, column.components().vector())?;
            Ok(Matrix(row.lanes, column.components().lanes(column.lanes)))
        }
    }
}

fn integer_dot(site: &mut Site) -> Ruling {
    let vector = site.alike(0..2, INTS)?;
    let is_unsigned = matches!(site.op, Op::UDot | Op::UDotAccSat);
    let result = if is_unsigned { UINTS.scalar() } else { INT.usually_signed(true) };
    match site.op {
        Op::SDot | Op::UDot | Op::SUDot => Ok(Fits(result.usually_bits(vector.width.max(32)))),
        _ => Ok(Is(site.same(2..3, result)?.ty)),
    }
}

fn convert(site: &mut Site, from: Want, to: Want) -> Ruling {
    let source = site.numeric(0, from)?;
    let width = if to == FLOATS { source.width.max(16) } else { source.width };
    Ok(Fits(to.lanes(source.lanes).usually_bits(width)))
}

fn resize(site: &mut Site, from: Want, to: Want) -> Ruling {
    let source = site.numeric(0, from)?;
    let result = site.result_of(to.lanes(source.lanes))?;
    let is_changed =
        result.width != source.width || (source.is_float() && result.scalar != source.scalar);
    match is_changed || source.lanes == UNCOUNTED {
        true => Ok(Settled),
        false => site.wrong_result(format_args!("of another width than its operand")),
    }
}

fn bitcast(site: &mut Site) -> Ruling {
    let (from, to) = (site.ty(0)?, site.result()?);
    let (source, result) = (Numeric::of(from), Numeric::of(to));
    let is_pointer = |ty: crate::ir::TypeView| ty.scalar().storage_class().is_some();
    let holds_address = |ty: Numeric| INT.admits(ty) || INTS.bits(32).admits(ty);
    let bits = |ty: Numeric| u64::from(ty.width) * u64::from(ty.lanes);
    let fits = match (is_pointer(from), is_pointer(to)) {
        (true, true) => true,
        (true, false) => holds_address(result),
        (false, true) => holds_address(source),
        (false, false) => {
            NUMBERS.admits(source) && NUMBERS.admits(result) && bits(source) == bits(result)
        }
    };
    match fits {
        true => Ok(Settled),
        false => site.mismatch(0, format_args!("of the size of the result, {}", to.describe())),
    }
}

fn bitcast_extract(site: &mut Site) -> Ruling {
    let base = site.numeric(0, NUMBERS)?;
    site.fits(1, INT)?;
    match site.result_of(NUMBERS.lanes(base.lanes))?.width < base.width {
        true => Ok(Settled),
        false => site.wrong_result("narrower than its base"),
    }
}

fn brain_multiply_add(site: &mut Site) -> Ruling {
    let brain = TypeKind::Float { width: 16, encoding: Some(FPEncoding::BFloat16KHR) };
    if site.identical(0..2)?.kind() != brain {
        return site.mismatch(0, "a bfloat16");
    }
    Ok(Is(site.numeric(2, FLOAT32)?.ty))
}

fn pointer_cast(site: &mut Site) -> Ruling {
    // Vectors of pointers convert lane by lane.
    if site.op == Op::ConvertUToPtr {
        let result = site.result()?;
        site.fits(0, INTS.lanes(result.lanes()).usually_bits(64).usually_signed(false))?;
        let is_pointer = result.scalar().storage_class().is_some();
        return if is_pointer { Ok(Settled) } else { site.wrong_result("a pointer") };
    }
    let source = site.ty(0)?;
    let Some(class) = source.scalar().storage_class() else { return site.mismatch(0, "a pointer") };
    if site.op == Op::ConvertPtrToU {
        return Ok(Open(UINTS.lanes(source.lanes())));
    }
    let is_generic = class == StorageClass::Generic;
    require(is_generic != (site.op == Op::PtrCastToGeneric), "it casts to or from Generic")?;
    let class = match site.op {
        Op::PtrCastToGeneric => StorageClass::Generic,
        Op::GenericCastToPtrExplicit => site.enumerant(1)?,
        _ => site.result()?.storage_class().unwrap_or(class),
    };
    Ok(source.pointee().map_or(Settled, |pointee| Outcome::Pointer(class, pointee.slot())))
}
