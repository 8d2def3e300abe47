//! Integer and boolean operations on one component. The caller cuts results to their width.

use crate::ir::sign_extend;
use crate::spv::Op;

/// `width` is that of the first argument.
pub(super) fn evaluate(op: Op, args: &[u64], width: u32) -> Option<u64> {
    match (op, args) {
        (_, [a]) => unary(op, *a, width),
        (_, [a, b]) => binary(op, *a, *b, width),
        (Op::Select, [condition, yes, no]) => Some(if *condition != 0 { *yes } else { *no }),
        (Op::BitFieldUExtract, [base, offset, count]) => {
            Some((base & field(*offset, *count, width)?).unbounded_shr(*offset as u32))
        }
        (Op::BitFieldSExtract, [base, offset, count]) => {
            let bits = (base & field(*offset, *count, width)?).unbounded_shr(*offset as u32);
            Some(sign_extend(bits, *count as u32) as u64)
        }
        (Op::BitFieldInsert, [base, insert, offset, count]) => {
            let field = field(*offset, *count, width)?;
            Some(base & !field | insert.unbounded_shl(*offset as u32) & field)
        }
        _ => None,
    }
}

/// The mask of a bit field, if it lies within the width.
fn field(offset: u64, count: u64, width: u32) -> Option<u64> {
    let fits = offset.checked_add(count)? <= width.into();
    fits.then(|| u64::MAX.unbounded_shr(64 - count as u32).unbounded_shl(offset as u32))
}

fn unary(op: Op, a: u64, width: u32) -> Option<u64> {
    Some(match op {
        Op::SNegate => a.wrapping_neg(),
        Op::Not => !a,
        Op::LogicalNot => a ^ 1,
        Op::BitReverse => a.reverse_bits() >> (64 - width),
        Op::BitCount => a.count_ones().into(),
        _ => return None,
    })
}

fn binary(op: Op, a: u64, b: u64, width: u32) -> Option<u64> {
    let (sa, sb) = (sign_extend(a, width), sign_extend(b, width));
    let is_divisible = sb != 0 && !(sb == -1 && a == 1 << (width - 1));
    let shift = (b < width.into()).then_some(b);
    Some(match op {
        Op::IAdd => a.wrapping_add(b),
        Op::ISub => a.wrapping_sub(b),
        Op::IMul => a.wrapping_mul(b),
        Op::UDiv => a.checked_div(b)?,
        Op::UMod => a.checked_rem(b)?,
        Op::SDiv if is_divisible => (sa / sb) as u64,
        Op::SRem if is_divisible => (sa % sb) as u64,
        Op::SMod if is_divisible => match sa % sb {
            rest if rest != 0 && (rest < 0) != (sb < 0) => (rest + sb) as u64,
            rest => rest as u64,
        },
        Op::ShiftLeftLogical => a << shift?,
        Op::ShiftRightLogical => a >> shift?,
        Op::ShiftRightArithmetic => (sa >> shift?) as u64,
        Op::BitwiseAnd | Op::LogicalAnd => a & b,
        Op::BitwiseOr | Op::LogicalOr => a | b,
        Op::BitwiseXor => a ^ b,
        Op::IEqual | Op::LogicalEqual => (a == b).into(),
        Op::INotEqual | Op::LogicalNotEqual => (a != b).into(),
        Op::ULessThan => (a < b).into(),
        Op::ULessThanEqual => (a <= b).into(),
        Op::UGreaterThan => (a > b).into(),
        Op::UGreaterThanEqual => (a >= b).into(),
        Op::SLessThan => (sa < sb).into(),
        Op::SLessThanEqual => (sa <= sb).into(),
        Op::SGreaterThan => (sa > sb).into(),
        Op::SGreaterThanEqual => (sa >= sb).into(),
        _ => return None,
    })
}
