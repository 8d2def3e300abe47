//! Rules for `GLSL.std.450`.

use super::arithmetic::{integer, matrix, uniform};
use super::outcome::Outcome::{Fits, Is, Pair, Settled};
use super::site::{Ruling, Site, wrong};
use super::want::*;
use crate::spv::{GlslOp as Glsl, StorageClass};

pub(super) fn rule(site: &mut Site, op: Glsl) -> Ruling {
    let mut convert = |from: Want, to: Want| site.fits(0, from).map(|()| Fits(to));
    match op {
        Glsl::PackSnorm4x8 | Glsl::PackUnorm4x8 => convert(FLOAT32.lanes(4), INT32),
        Glsl::PackSnorm2x16 | Glsl::PackUnorm2x16 | Glsl::PackHalf2x16 => {
            convert(FLOAT32.lanes(2), INT32)
        }
        Glsl::UnpackSnorm4x8 | Glsl::UnpackUnorm4x8 => convert(INT32, FLOAT32.lanes(4)),
        Glsl::UnpackSnorm2x16 | Glsl::UnpackUnorm2x16 | Glsl::UnpackHalf2x16 => {
            convert(INT32, FLOAT32.lanes(2))
        }
        Glsl::PackDouble2x32 => convert(INT32.lanes(2), FLOAT.bits(64)),
        Glsl::UnpackDouble2x32 => convert(FLOAT.bits(64), INT32.lanes(2)),
        Glsl::SAbs | Glsl::SSign | Glsl::FindILsb => integer(site, INTS),
        Glsl::IMix => wrong("the instruction is reserved, and no implementation has it"),
        Glsl::UMin | Glsl::SMin | Glsl::UMax | Glsl::SMax => integer(site, INTS),
        Glsl::UClamp | Glsl::SClamp => integer(site, INTS),
        Glsl::FindSMsb | Glsl::FindUMsb => integer(site, INTS.bits(32)),
        Glsl::Determinant | Glsl::MatrixInverse => match matrix(site, 0)? {
            (column, count) if column.lanes != count => site.mismatch(0, "a square matrix"),
            (column, _) if op == Glsl::Determinant => Ok(Is(column.scalar)),
            _ => Ok(Is(site.ty(0)?.slot())),
        },
        Glsl::Modf | Glsl::ModfStruct | Glsl::Frexp | Glsl::FrexpStruct => split(site, op),
        Glsl::Ldexp => {
            let ty = site.same(0..1, FLOATS)?;
            site.fits(1, INTS.lanes(ty.lanes)).map(|()| Is(ty.ty))
        }
        Glsl::Length | Glsl::Distance => Ok(Is(site.same(0..site.len(), FLOATS)?.scalar)),
        Glsl::Cross => uniform(site, FLOATS.lanes(3)),
        Glsl::Refract => {
            let ty = site.same(0..2, FLOATS)?;
            site.fits(2, FLOAT.prefer(ty)).map(|()| Is(ty.ty))
        }
        Glsl::InterpolateAtCentroid | Glsl::InterpolateAtSample | Glsl::InterpolateAtOffset => {
            interpolate(site, op)
        }
        _ if (Glsl::Radians..=Glsl::Log2).contains(&op) => {
            match site.same(0..site.len(), FLOATS)? {
                ty if ty.width > 32 => site.mismatch(0, "made of 16-bit or 32-bit floats"),
                ty => Ok(Is(ty.ty)),
            }
        }
        _ if op.0 <= Glsl::NClamp.0 => uniform(site, FLOATS),
        _ => Ok(Settled),
    }
}

/// The instructions that give two parts of a float, through a pointer or as a struct.
fn split(site: &mut Site, op: Glsl) -> Ruling {
    let ty = site.same(0..1, FLOATS)?;
    let own = ty.components().lanes(ty.lanes);
    let is_exponent = matches!(op, Glsl::Frexp | Glsl::FrexpStruct);
    let width = if site.module.declares_extension("SPV_AMD_gpu_shader_int16") { 0 } else { 32 };
    let other =
        if is_exponent { INTS.bits(width).lanes(ty.lanes).usually_signed(true) } else { own };
    match op {
        Glsl::Modf | Glsl::Frexp => site.points_at(1, other).map(|()| Is(ty.ty)),
        _ => Ok(Pair(own, other)),
    }
}

fn interpolate(site: &mut Site, op: Glsl) -> Ruling {
    let (StorageClass::Input, Some(pointee)) = site.pointer(0)? else {
        return site.mismatch(0, "a pointer into Input");
    };
    site.points_at(0, FLOATS)?;
    match op {
        Glsl::InterpolateAtSample => site.fits(1, INT32)?,
        Glsl::InterpolateAtOffset => site.fits(1, FLOATS.lanes(2))?,
        _ => {}
    }
    Ok(Is(pointee.slot()))
}
