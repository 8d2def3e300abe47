//! Floating-point operations on one component.
//!
//! All widths compute in `f64` and round once more. For the basic operations that gives the
//! correctly rounded result, because `f64` has more than twice the digits of the narrower types.

use crate::spv::Op;
use half::f16;

pub(super) fn decode_any(bits: u64, width: u32) -> Option<f64> {
    match width {
        16 => Some(f16::from_bits(bits as u16).to_f64()),
        32 => Some(f32::from_bits(bits as u32).into()),
        64 => Some(f64::from_bits(bits)),
        _ => None,
    }
}

fn is_denormal(value: f64, width: u32) -> bool {
    let least = match width {
        16 => f16::MIN_POSITIVE.to_f64(),
        32 => f32::MIN_POSITIVE.into(),
        _ => f64::MIN_POSITIVE,
    };
    value != 0.0 && value.abs() < least
}

/// The value, unless devices differ in how they treat it.
pub(super) fn decode(bits: u64, width: u32) -> Option<f64> {
    decode_any(bits, width).filter(|value| !value.is_nan() && !is_denormal(*value, width))
}

/// The nearest value of this width, unless devices differ in what they produce.
pub(super) fn encode(value: f64, width: u32) -> Option<u64> {
    if value.is_nan() || is_denormal(value, width) {
        return None;
    }
    match width {
        16 => {
            // Rounding to odd on the way keeps the second rounding from meeting a false tie.
            let near = value as f32;
            let towards_zero = near.to_bits() - u32::from(f64::from(near).abs() > value.abs());
            let odd = f32::from_bits(towards_zero | u32::from(f64::from(near) != value));
            Some(f16::from_f32(odd).to_bits().into())
        }
        32 => Some((value as f32).to_bits().into()),
        64 => Some(value.to_bits()),
        _ => None,
    }
}

/// An intermediate result as the device would hold it.
pub(super) fn round(value: f64, width: u32) -> Option<f64> {
    decode(encode(value, width)?, width)
}

/// `from` is the width of the first argument, and `to` that of the result.
pub(super) fn evaluate(op: Op, args: &[u64], from: u32, to: u32) -> Option<u64> {
    match *args {
        [a] => unary(op, a, from, to),
        [a, b] if to == 1 => {
            compare(op, decode_any(a, from)?, decode_any(b, from)?, from).map(u64::from)
        }
        [a, b] => encode(arithmetic(op, decode(a, from)?, decode(b, from)?, to)?, to),
        _ => None,
    }
}

fn unary(op: Op, a: u64, from: u32, to: u32) -> Option<u64> {
    match op {
        Op::FNegate => encode(-decode(a, from)?, to),
        Op::IsNan => Some(decode_any(a, from)?.is_nan().into()),
        Op::IsInf => Some(decode_any(a, from)?.is_infinite().into()),
        Op::QuantizeToF16 => round(decode(a, from)?, 16).and_then(|value| encode(value, to)),
        _ => None,
    }
}

fn arithmetic(op: Op, a: f64, b: f64, width: u32) -> Option<f64> {
    match op {
        Op::FAdd => Some(a + b),
        Op::FSub => Some(a - b),
        Op::FMul | Op::VectorTimesScalar | Op::MatrixTimesScalar => product(a, b),
        Op::FDiv => Some(a / b).filter(|quotient| *quotient != 0.0 || a == 0.0 || b.is_infinite()),
        // Devices use this formula, so only where it is also exact is the result beyond doubt.
        Op::FRem | Op::FMod if a > 0.0 && b > 0.0 => {
            let by_formula = a - round(b * round(a / b, width)?.floor(), width)?;
            (by_formula == a % b).then_some(by_formula)
        }
        _ => None,
    }
}

/// `None` where it underflows to zero.
pub(super) fn product(a: f64, b: f64) -> Option<f64> {
    Some(a * b).filter(|product| *product != 0.0 || a == 0.0 || b == 0.0)
}

fn compare(op: Op, a: f64, b: f64, width: u32) -> Option<bool> {
    if is_denormal(a, width) || is_denormal(b, width) {
        return None;
    }
    let unordered = a.is_nan() || b.is_nan();
    Some(match op {
        Op::FOrdEqual => a == b,
        Op::FOrdNotEqual => !unordered && a != b,
        Op::FOrdLessThan => a < b,
        Op::FOrdLessThanEqual => a <= b,
        Op::FOrdGreaterThan => a > b,
        Op::FOrdGreaterThanEqual => a >= b,
        Op::FUnordEqual => unordered || a == b,
        Op::FUnordNotEqual => a != b,
        Op::FUnordLessThan => unordered || a < b,
        Op::FUnordLessThanEqual => unordered || a <= b,
        Op::FUnordGreaterThan => unordered || a > b,
        Op::FUnordGreaterThanEqual => unordered || a >= b,
        Op::Ordered => !unordered,
        Op::Unordered => unordered,
        _ => return None,
    })
}
