//! Taking constants apart and putting them together.

use super::value::Value;
use crate::ir::{Module, TypeView};
use crate::spv::Op;

/// A constant with more members than this is not taken apart as a whole.
const MOST_MEMBERS: u32 = 256;

fn members(module: &Module, whole: &Value) -> Option<Vec<Value>> {
    let count = module.get(whole.ty())?.member_count().filter(|count| *count <= MOST_MEMBERS)?;
    (0..count).map(|index| whole.member(module, index)).collect()
}

pub(super) fn evaluate(
    op: Op,
    ty: TypeView<'_>,
    args: &[Value],
    literals: &[u32],
) -> Option<Value> {
    let module = ty.module();
    match (op, args) {
        (Op::CopyObject, [value]) => Some(value.clone()),
        (Op::CompositeExtract, [whole]) => {
            literals.iter().try_fold(whole.clone(), |whole, index| whole.member(module, *index))
        }
        (Op::VectorExtractDynamic, [whole, index]) => {
            whole.member(module, index.bits(module)?.try_into().ok()?)
        }
        (Op::CompositeInsert, [part, whole]) => insert(module, part, whole.clone(), literals),
        (Op::Select, [condition, yes, no]) => {
            Some(if condition.number(module)?.splat()? != 0 { yes } else { no }.clone())
        }
        (Op::CompositeConstruct | Op::VectorShuffle, _) => {
            let mut parts = Vec::new();
            for arg in args {
                match ty.op() == Op::TypeVector && arg.ty() != ty.scalar().handle() {
                    true => parts.extend(members(module, arg)?),
                    false => parts.push(arg.clone()),
                }
            }
            if op == Op::VectorShuffle {
                // An undefined component may be anything.
                let pick = |lane: &u32| parts.get(*lane as usize).or(parts.first()).cloned();
                parts = literals.iter().filter_map(pick).collect();
            }
            (ty.member_count()? as usize == parts.len())
                .then(|| Value::from_members(ty.handle(), parts))?
        }
        _ => None,
    }
}

fn insert(module: &Module, part: &Value, mut whole: Value, path: &[u32]) -> Option<Value> {
    let mut levels = Vec::new();
    for index in path.iter().map(|index| *index as usize) {
        let (ty, members) = (whole.ty(), members(module, &whole)?);
        whole = members.get(index)?.clone();
        levels.push((ty, members, index));
    }
    levels.into_iter().try_rfold(part.clone(), |part, (ty, mut members, index)| {
        members[index] = part;
        Value::from_members(ty, members)
    })
}
