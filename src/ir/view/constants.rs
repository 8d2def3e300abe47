//! The values of constants.

use super::handles::{TypeView, View};
use super::types::TypeKind;
use crate::ir::storage::Operand;
use crate::spv::Op;

/// The value of a constant that specialisation cannot change. A null scalar reads as its zero.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Constant {
    /// A boolean.
    Bool(bool),
    /// An integer of a signed type.
    Int(i64),
    /// An integer of an unsigned type.
    Uint(u64),
    /// An IEEE 754 float. [`View::constant_bits`] gives its exact bits.
    Float(f64),
    /// A composite, whose members are its operands.
    Composite,
    /// The null value of a type that is not a scalar.
    Null,
}

impl View<'_> {
    /// Its value, if it is a constant of one of the kinds that [`Constant`] lists.
    pub fn constant(self) -> Option<Constant> {
        let Some(bits) = self.constant_bits() else {
            return match self.op() {
                Op::ConstantComposite => Some(Constant::Composite),
                Op::ConstantNull => Some(Constant::Null),
                _ => None,
            };
        };
        self.ty()?.scalar_from_bits(bits)
    }

    /// The bits of a scalar constant of up to 64 bits, zero-extended. A boolean is 0 or 1.
    #[inline]
    pub fn constant_bits(self) -> Option<u64> {
        match self.op() {
            Op::Constant => Some(self.literal64(0)? & mask(self.ty()?.width()?)?),
            Op::ConstantTrue => Some(1),
            Op::ConstantFalse => Some(0),
            Op::ConstantNull => {
                matches!(self.ty()?.op(), Op::TypeBool | Op::TypeInt | Op::TypeFloat).then_some(0)
            }
            _ => None,
        }
    }
}

#[inline]
fn mask(width: u32) -> Option<u64> {
    u64::MAX.checked_shr(64u32.checked_sub(width)?)
}

pub(crate) fn sign_extend(bits: u64, width: u32) -> i64 {
    let unused = 64 - width.clamp(1, 64);
    (bits << unused) as i64 >> unused
}

impl TypeView<'_> {
    /// What these bits mean in this scalar type.
    pub(crate) fn scalar_from_bits(self, bits: u64) -> Option<Constant> {
        Some(match self.kind() {
            TypeKind::Bool => Constant::Bool(bits != 0),
            TypeKind::Int { width, signed: true } => Constant::Int(sign_extend(bits, width)),
            TypeKind::Int { .. } => Constant::Uint(bits),
            TypeKind::Float { width: 16, encoding: None } => {
                Constant::Float(half::f16::from_bits(bits as u16).into())
            }
            TypeKind::Float { width: 32, encoding: None } => {
                Constant::Float(f32::from_bits(bits as u32).into())
            }
            TypeKind::Float { width: 64, encoding: None } => Constant::Float(f64::from_bits(bits)),
            _ => return None,
        })
    }

    /// These bits as a literal of this numeric type, for a constant or a switch's case.
    #[inline(always)]
    pub fn literal_for(self, bits: u64) -> Option<Operand> {
        let (width, bits) = match self.scalar_kind() {
            TypeKind::Int { width, signed: true } => {
                (width, sign_extend(bits & mask(width)?, width) as u64)
            }
            TypeKind::Int { width, .. } | TypeKind::Float { width, .. } => {
                (width, bits & mask(width)?)
            }
            _ => return None,
        };
        Some(if width > 32 { Operand::Literal64(bits) } else { Operand::Literal(bits as u32) })
    }
}
