//! Integer and boolean instructions on one component. `None` is an undefined result.

use super::{Device, Kind, Scalar};
use spvgen::Op;

fn bit(of: Scalar, number: i128) -> bool {
    of.unsigned() >> number & 1 == 1
}

fn from_bits(width: u32, bit: impl Fn(i128) -> bool) -> i128 {
    (0..i128::from(width)).filter(|number| bit(*number)).map(|number| 1 << number).sum()
}

/// The least and the greatest number of an integer type.
pub fn range(kind: Kind, is_signed: bool) -> (i128, i128) {
    let size = 1 << kind.width();
    if is_signed { (-size / 2, size / 2 - 1) } else { (0, size - 1) }
}

pub fn compute(op: Op, args: &[Scalar], to: Kind, device: &Device) -> Option<i128> {
    let width = args[0].kind.width();
    let fit = |number: i128, (least, most)| {
        if device.saturates { number.clamp(least, most) } else { number }
    };
    Some(match (op, args) {
        (Op::SNegate, [a]) => 0 - a.signed(),
        (Op::Not, [a]) => -1 - a.signed(),
        (Op::LogicalNot, [a]) => (a.unsigned() == 0).into(),
        (Op::UConvert, [a]) => fit(a.unsigned(), range(to, false)),
        (Op::SConvert, [a]) => fit(a.signed(), range(to, true)),
        (Op::BitReverse, [a]) => from_bits(width, |n| bit(*a, i128::from(width) - 1 - n)),
        (Op::BitCount, [a]) => (0..width).filter(|n| bit(*a, (*n).into())).count() as i128,
        (_, [a, b]) => binary(op, *a, *b)?,
        (_, [.., offset, count]) if offset.unsigned() + count.unsigned() > width.into() => {
            return None;
        }
        (Op::BitFieldInsert, [base, insert, offset, count]) => {
            let field = offset.unsigned()..offset.unsigned() + count.unsigned();
            from_bits(width, |n| match field.contains(&n) {
                true => bit(*insert, n - field.start),
                false => bit(*base, n),
            })
        }
        (Op::BitFieldSExtract | Op::BitFieldUExtract, [base, offset, count]) => {
            let (offset, count) = (offset.unsigned(), count.unsigned());
            let rest = op == Op::BitFieldSExtract && count > 0 && bit(*base, offset + count - 1);
            from_bits(width, |n| if n < count { bit(*base, offset + n) } else { rest })
        }
        _ => panic!("the model lacks {op:?}"),
    })
}

fn binary(op: Op, a: Scalar, b: Scalar) -> Option<i128> {
    let (ua, ub, sa, sb) = (a.unsigned(), b.unsigned(), a.signed(), b.signed());
    Some(match op {
        Op::IAdd => sa + sb,
        Op::ISub => sa - sb,
        Op::IMul => sa * sb,
        Op::UDiv | Op::UMod | Op::SDiv | Op::SRem | Op::SMod if ub == 0 => return None,
        Op::SDiv | Op::SRem | Op::SMod if sb == -1 && sa == range(a.kind, true).0 => return None,
        Op::UDiv => ua / ub,
        Op::UMod => ua - ua / ub * ub,
        Op::SDiv => sa.abs() / sb.abs() * sa.signum() * sb.signum(),
        Op::SRem => sa.abs() % sb.abs() * sa.signum(),
        Op::SMod => (sa * sb.signum()).rem_euclid(sb.abs()) * sb.signum(),
        Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic
            if ub >= a.kind.width().into() =>
        {
            return None;
        }
        Op::ShiftLeftLogical => sa * (1 << ub),
        Op::ShiftRightLogical => ua / (1 << ub),
        Op::ShiftRightArithmetic => sa.div_euclid(1 << ub),
        Op::BitwiseAnd => ua & ub,
        Op::BitwiseOr => ua | ub,
        Op::BitwiseXor => ua ^ ub,
        Op::LogicalAnd => (ua == 1 && ub == 1).into(),
        Op::LogicalOr => (ua == 1 || ub == 1).into(),
        Op::IEqual | Op::LogicalEqual => (ua == ub).into(),
        Op::INotEqual | Op::LogicalNotEqual => (ua != ub).into(),
        Op::ULessThan => (ua < ub).into(),
        Op::SLessThan => (sa < sb).into(),
        Op::ULessThanEqual => (ua <= ub).into(),
        Op::SLessThanEqual => (sa <= sb).into(),
        Op::UGreaterThan => (ua > ub).into(),
        Op::SGreaterThan => (sa > sb).into(),
        Op::UGreaterThanEqual => (ua >= ub).into(),
        Op::SGreaterThanEqual => (sa >= sb).into(),
        _ => panic!("the model lacks {op:?}"),
    })
}
