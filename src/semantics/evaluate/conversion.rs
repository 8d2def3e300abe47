//! Conversions of one component between integer and float types.

use super::float::{decode, decode_any, encode};
use crate::ir::{View, sign_extend};
use crate::spv::{Decoration, FPRoundingMode, Op};
use std::cmp::Ordering;

/// What an instruction's decorations ask of a conversion.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Conversion {
    saturates: bool,
    rounding: Option<FPRoundingMode>,
}

impl Conversion {
    pub(super) fn of(inst: View<'_>) -> Conversion {
        Conversion {
            saturates: inst.has(Decoration::SaturatedConversion),
            rounding: inst.decoration(Decoration::FPRoundingMode).and_then(|mode| mode.enumerant()),
        }
    }

    /// `from` is the width of the argument, and `to` that of the result.
    pub(super) fn evaluate(self, op: Op, bits: u64, from: u32, to: u32) -> Option<u64> {
        let is_signed = matches!(op, Op::SConvert | Op::ConvertFToS | Op::ConvertSToF);
        let number: i128 = if is_signed { sign_extend(bits, from).into() } else { bits.into() };
        let least = if is_signed { -(1i128 << (to - 1)) } else { 0 };
        let saturated = |number: i128| number.clamp(least, least + (1 << to) - 1);
        match op {
            Op::UConvert | Op::SConvert if self.saturates => Some(saturated(number) as u64),
            Op::UConvert | Op::SConvert => Some(number as u64),
            Op::ConvertFToU | Op::ConvertFToS => {
                if decode_any(bits, from)?.is_nan() {
                    return self.saturates.then_some(0);
                }
                let whole = self.whole(decode(bits, from)?)? as i128;
                (self.saturates || saturated(whole) == whole).then_some(saturated(whole) as u64)
            }
            Op::FConvert => {
                let exact = decode(bits, from)?;
                self.directed(encode(exact, to)?, to, |near| near.abs().total_cmp(&exact.abs()))
            }
            _ => {
                // Straight to `f32`: by way of `f64` a 64-bit integer would be rounded twice.
                let near = if to == 32 { (number as f32).into() } else { number as f64 };
                self.directed(encode(near, to)?, to, |near| {
                    (near.abs() as u128).cmp(&number.unsigned_abs())
                })
            }
        }
    }

    fn whole(self, value: f64) -> Option<f64> {
        match self.rounding.unwrap_or(FPRoundingMode::RTZ) {
            FPRoundingMode::RTE => Some(value.round_ties_even()),
            FPRoundingMode::RTZ => Some(value.trunc()),
            FPRoundingMode::RTP => Some(value.ceil()),
            FPRoundingMode::RTN => Some(value.floor()),
            _ => None,
        }
    }

    /// The nearest float, or its neighbour if it lies on the wrong side of the exact value.
    /// `compare` says how the magnitude of a float compares with the exact one.
    fn directed(self, nearest: u64, width: u32, compare: impl Fn(f64) -> Ordering) -> Option<u64> {
        let value = decode_any(nearest, width)?;
        let is_away_from_zero = match self.rounding.unwrap_or(FPRoundingMode::RTE) {
            FPRoundingMode::RTE => return Some(nearest),
            FPRoundingMode::RTZ => false,
            FPRoundingMode::RTP => value.is_sign_positive(),
            FPRoundingMode::RTN => value.is_sign_negative(),
            _ => return None,
        };
        Some(match (compare(value), is_away_from_zero) {
            (Ordering::Less, true) => nearest + 1,
            (Ordering::Greater, false) => nearest - 1,
            _ => nearest,
        })
    }
}
