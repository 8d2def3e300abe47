//! Rules for `OpenCL.std`.

use super::arithmetic::uniform;
use super::outcome::Outcome::{Fits, Is, Settled, Void};
use super::site::{Checked, Ruling, Site, require};
use super::want::*;
use crate::spv::{AddressingModel, OpenClOp as Cl, StorageClass};

pub(super) fn rule(site: &mut Site, op: Cl) -> Ruling {
    match op {
        Cl::fract | Cl::modf | Cl::sincos | Cl::frexp | Cl::lgamma_r | Cl::remquo => {
            let last = site.len().saturating_sub(1);
            let ty = site.same(0..last, FLOATS)?;
            let is_float = matches!(op, Cl::fract | Cl::modf | Cl::sincos);
            let written = if is_float { ty.components() } else { INT32 };
            site.points_at(last, written.lanes(ty.lanes)).map(|()| Is(ty.ty))
        }
        Cl::ilogb => Ok(Fits(INT32.lanes(site.numeric(0, FLOATS)?.lanes))),
        Cl::ldexp | Cl::pown | Cl::rootn => {
            let ty = site.same(0..1, FLOATS)?;
            site.fits(1, INT32.lanes(ty.lanes)).map(|()| Is(ty.ty))
        }
        Cl::nan => site.numeric(0, INTS).map(|ty| Fits(FLOATS.bits(ty.width).lanes(ty.lanes))),
        Cl::cross => uniform(site, FLOATS.at_least(3).at_most(4)),
        Cl::normalize | Cl::fast_normalize => uniform(site, FLOATS.at_most(4)),
        Cl::distance | Cl::length | Cl::fast_distance | Cl::fast_length => {
            Ok(Is(site.same(0..site.len(), FLOATS.at_most(4))?.scalar))
        }
        Cl::u_upsample | Cl::s_upsample => {
            let half = site.same(0..2, INTS)?;
            require(half.width <= 32, "the halves can have 32 bits at most")?;
            Ok(Fits(INTS.bits(2 * half.width).lanes(half.lanes)))
        }
        Cl::s_mad24 | Cl::u_mad24 | Cl::s_mul24 | Cl::u_mul24 => uniform(site, INTS.bits(32)),
        Cl::bitselect => uniform(site, NUMBERS),
        Cl::select => {
            let ty = site.same(0..2, NUMBERS)?;
            site.fits(2, INTS.bits(ty.width).lanes(ty.lanes)).map(|()| Is(ty.ty))
        }
        Cl::shuffle | Cl::shuffle2 => {
            let last = site.len().saturating_sub(1);
            let ty = site.same(0..last, NUMBERS.vector())?;
            let mask = site.numeric(last, INTS.bits(ty.width).vector())?;
            require(ty.lanes != 3 && mask.lanes != 3, "it cannot shuffle three components")?;
            Ok(Fits(ty.components().lanes(mask.lanes)))
        }
        Cl::printf => match site.pointer(0)? {
            (StorageClass::UniformConstant, _) => Ok(Fits(INT32)),
            _ if site.module.declares_extension("SPV_EXT_relaxed_printf_string_address_space") => {
                Ok(Fits(INT32))
            }
            _ => site.mismatch(0, "a pointer into UniformConstant"),
        },
        Cl::prefetch if site.pointer(0)?.0 != StorageClass::CrossWorkgroup => {
            site.mismatch(0, "a pointer into CrossWorkgroup")
        }
        Cl::prefetch => site.points_at(0, NUMBERS).and_then(|()| size(site, 1)).map(|()| Void),
        _ if (Cl::vloadn..=Cl::vstorea_halfn_r).contains(&op) => transfer(site, op),
        _ if op <= Cl::fast_normalize => uniform(site, FLOATS),
        _ if op <= Cl::u_mad_hi => uniform(site, INTS),
        _ => Ok(Settled),
    }
}

/// Checks that an operand is a `size_t`.
fn size(site: &mut Site, index: usize) -> Checked {
    let width = match site.module.memory_model() {
        Some((AddressingModel::Physical32, _)) => 32,
        Some((AddressingModel::Physical64, _)) => 64,
        _ => 0,
    };
    site.fits(index, INT.bits(width).usually_bits(64))
}

/// The `vload` and `vstore` families.
fn transfer(site: &mut Site, op: Cl) -> Ruling {
    let is_load = matches!(op, Cl::vloadn | Cl::vload_half | Cl::vload_halfn | Cl::vloada_halfn);
    let offset = usize::from(!is_load);
    size(site, offset)?;
    let values = if matches!(op, Cl::vloadn | Cl::vstoren) {
        site.points_at(offset + 1, NUMBERS.scalar())?;
        site.pointer(offset + 1)?.1.map_or(NUMBERS, |ty| Numeric::of(ty).components())
    } else {
        site.points_at(offset + 1, FLOAT.bits(16))?;
        FLOATS
    };
    if !is_load && op != Cl::vstoren && site.numeric(0, FLOATS)?.width < 32 {
        return site.mismatch(0, "made of 32-bit or 64-bit floats");
    }
    match op {
        Cl::vload_half => Ok(Fits(FLOAT)),
        _ if is_load => Ok(Fits(values.lanes(site.literal(2)?.max(2)))),
        Cl::vstore_half | Cl::vstore_half_r => site.fits(0, FLOAT).map(|()| Void),
        _ => site.fits(0, values.vector()).map(|()| Void),
    }
}
