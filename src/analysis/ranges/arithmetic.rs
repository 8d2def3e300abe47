//! The range of a result, from those of its operands. A result that may be undefined has any value.

use super::range::{ValueRange, mask};
use crate::spv::{GlslOp, Op};

/// `None` if nothing is known. The result has `width` bits.
pub(super) fn of_op(op: Op, args: &[ValueRange], width: u32) -> Option<ValueRange> {
    let within = |bounds| ValueRange::wrapping(width, bounds);
    Some(match (op, args) {
        (Op::UConvert, [a]) => {
            let above = mask(width) & !mask(a.width());
            within(a.bounds(false)).and(ValueRange::with_bits(width, a.zeros() | above, a.ones()))
        }
        (Op::SConvert, [a]) => {
            within(a.bounds(true)).and(ValueRange::with_bits(width, a.zeros(), a.ones()))
        }
        (Op::BitCount, [a]) => {
            within([a.ones().count_ones(), a.width() - a.zeros().count_ones()].map(i128::from))
        }
        (_, [a, ..]) if a.width() != width => return None,
        (Op::Bitcast, [a]) => *a,
        (Op::SNegate, [a]) => of_op(Op::ISub, &[ValueRange::exactly(width, 0), *a], width)?,
        (Op::Not, [a]) => of_op(Op::ISub, &[ValueRange::exactly(width, u64::MAX), *a], width)?
            .and(ValueRange::with_bits(width, a.ones(), a.zeros())),
        (Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic, [a, by]) => {
            shift(op, *a, *by)?
        }
        (Op::BitFieldUExtract, [a, offset, count]) => {
            let most = *count.unsigned().end();
            let fits = offset.unsigned().end().checked_add(most)? <= width.into();
            let shifted = shift(Op::ShiftRightLogical, *a, *offset).filter(|_| fits)?;
            within([0, mask(most as u32).min(*shifted.unsigned().end()).into()])
        }
        (_, [a, b]) if b.width() == width => binary(op, *a, *b)?,
        _ => return None,
    })
}

/// The bounds of an operation that is monotonic in each operand.
fn corners(
    a: [i128; 2],
    b: [i128; 2],
    op: impl Fn(i128, i128) -> Option<i128>,
) -> Option<[i128; 2]> {
    let all = [op(a[0], b[0])?, op(a[0], b[1])?, op(a[1], b[0])?, op(a[1], b[1])?];
    Some([all.into_iter().min()?, all.into_iter().max()?])
}

fn binary(op: Op, a: ValueRange, b: ValueRange) -> Option<ValueRange> {
    let width = a.width();
    let within = |bounds| ValueRange::wrapping(width, bounds);
    let modular = |exact: fn(i128, i128) -> Option<i128>, low: fn(u64, u64) -> u64| {
        let known = mask(a.known_low_bits().min(b.known_low_bits()));
        let bits = low(a.ones(), b.ones());
        let readings = [[false; 2], [false, true], [true, false], [true; 2]].into_iter();
        let bounds = readings.filter_map(|[x, y]| corners(a.bounds(x), b.bounds(y), exact));
        bounds
            .map(within)
            .fold(ValueRange::with_bits(width, !bits & known, bits & known), ValueRange::and)
    };
    let ([a_least, a_most], [b_least, b_most]) = (a.bounds(false), b.bounds(false));
    // Vulkan leaves the remainder of a negative number undefined.
    let are_natural = *a.signed().start() >= 0 && *b.signed().start() >= 0;
    Some(match op {
        Op::IAdd => modular(i128::checked_add, u64::wrapping_add),
        Op::ISub => modular(i128::checked_sub, u64::wrapping_sub),
        Op::IMul => {
            let zeros = (a.zeros().trailing_ones() + b.zeros().trailing_ones()).min(width);
            modular(i128::checked_mul, u64::wrapping_mul).and(ValueRange::with_bits(
                width,
                mask(zeros),
                0,
            ))
        }
        Op::UDiv => within(corners(a.bounds(false), b.bounds(false), i128::checked_div)?),
        Op::SDiv if *b.signed().start() > 0 => {
            within(corners(a.bounds(true), b.bounds(true), i128::checked_div)?)
        }
        Op::UMod | Op::SRem | Op::SMod if b_least > 0 && (op == Op::UMod || are_natural) => {
            if a_most < b_least {
                a
            } else {
                within([0, a_most.min(b_most - 1)])
            }
        }
        Op::BitwiseAnd => ValueRange::with_bits(width, a.zeros() | b.zeros(), a.ones() & b.ones())
            .and(within([0, a_most.min(b_most)])),
        Op::BitwiseOr => ValueRange::with_bits(width, a.zeros() & b.zeros(), a.ones() | b.ones())
            .and(within([a_least.max(b_least), (a_most + b_most).min(mask(width).into())])),
        Op::BitwiseXor => {
            let same = a.zeros() & b.zeros() | a.ones() & b.ones();
            ValueRange::with_bits(width, same, a.zeros() & b.ones() | a.ones() & b.zeros())
        }
        _ => return None,
    })
}

fn shift(op: Op, a: ValueRange, by: ValueRange) -> Option<ValueRange> {
    let (width, amounts) = (a.width(), by.bounds(false));
    (amounts[1] < width.into()).then_some(())?;
    if op == Op::ShiftLeftLogical {
        let factor = ValueRange::wrapping(width, amounts.map(|by| 1 << by));
        let (zeros, ones) = by.only().map_or((0, 0), |by| (a.zeros() << by, a.ones() << by));
        let bits = ValueRange::with_bits(width, zeros | mask(amounts[0] as u32), ones);
        return Some(binary(Op::IMul, a, factor)?.and(bits));
    }
    let bounds = corners(a.bounds(op == Op::ShiftRightArithmetic), amounts, |a, by| Some(a >> by))?;
    let (zeros, ones) = by.only().map_or((0, 0), |by| (a.zeros() >> by, a.ones() >> by));
    Some(ValueRange::wrapping(width, bounds).and(ValueRange::with_bits(width, zeros, ones)))
}

pub(super) fn of_glsl(op: GlslOp, args: &[ValueRange], width: u32) -> Option<ValueRange> {
    use GlslOp as G;
    args.iter().all(|arg| arg.width() == width).then_some(())?;
    let is_signed = matches!(op, G::SMin | G::SMax | G::SClamp | G::SAbs);
    let pick = |a: ValueRange, b: ValueRange, pick: fn(i128, i128) -> i128| {
        let bounds = corners(a.bounds(is_signed), b.bounds(is_signed), |a, b| Some(pick(a, b)))?;
        Some(ValueRange::wrapping(width, bounds).and(a.join(b)))
    };
    match (op, args) {
        (G::UMin | G::SMin, [a, b]) => pick(*a, *b, i128::min),
        (G::UMax | G::SMax, [a, b]) => pick(*a, *b, i128::max),
        (G::UClamp | G::SClamp, [a, low, high])
            if low.bounds(is_signed)[1] <= high.bounds(is_signed)[0] =>
        {
            pick(pick(*a, *low, i128::max)?, *high, i128::min)
        }
        (G::SAbs, [a]) => {
            let [least, most] = a.bounds(true);
            Some(ValueRange::wrapping(width, [least.max(-most).max(0), most.max(-least)]))
        }
        (G::SSign, [_]) => Some(ValueRange::wrapping(width, [-1, 1])),
        (G::FindILsb | G::FindSMsb | G::FindUMsb, [a]) => {
            let may_find_none = a.contains(0) || (op == G::FindSMsb && a.contains(mask(width)));
            Some(ValueRange::wrapping(width, [-i128::from(may_find_none), i128::from(width) - 1]))
        }
        _ => None,
    }
}
