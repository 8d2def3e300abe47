//! Rules for extracts, inserts and constructs of any composite, and for access chains.

use super::super::variables::has_one_use;
use super::vector::{Lane, lane_of};
use super::{Freedom, Operands, Rewrite, freedom};
use smallvec::SmallVec;
use spvgen::spv::Decoration;
use spvgen::{Op, Operand, View};

/// How many inserts are looked through, which keeps a long chain of them linear.
pub(super) const MOST_STEPS: usize = 64;
const MOST_INDICES: usize = 255;

type Path = SmallVec<[u32; 4]>;

/// Whether [`rule`] is the place for the opcode's rules.
#[inline]
pub(super) fn concerns(op: Op) -> bool {
    op.is_composite_operation()
        || op.is_indexing()
        || matches!(op, Op::VectorExtractDynamic | Op::VectorInsertDynamic | Op::CopyLogical)
}

pub(super) fn rule(inst: View<'_>) -> Option<Rewrite> {
    match inst.op() {
        Op::CompositeExtract => extract(inst),
        Op::CompositeInsert => insert(inst),
        Op::CompositeConstruct => construct(inst),
        op @ (Op::VectorExtractDynamic | Op::VectorInsertDynamic) => {
            let (vector, index) = (inst.arg(0)?, inst.args().next_back()?.constant_bits()?);
            let index = Operand::Literal(
                u32::try_from(index)
                    .ok()
                    .filter(|i| Some(*i) < vector.ty().and_then(|ty| ty.member_count()))?,
            );
            Some(match op {
                Op::VectorExtractDynamic => Rewrite::Become(
                    Op::CompositeExtract,
                    [vector.into(), index].into_iter().collect(),
                ),
                _ => Rewrite::Become(
                    Op::CompositeInsert,
                    [inst.arg(1)?.into(), vector.into(), index].into_iter().collect(),
                ),
            })
        }
        Op::CopyLogical => Rewrite::same_as(inst, inst.arg(0)?.views_of::<1>(Op::CopyLogical)?[0]),
        op if op.is_indexing() => chain(inst),
        _ => None,
    }
}

pub(super) fn with_path<const N: usize>(
    op: Op,
    args: [View<'_>; N],
    path: &[u32],
) -> Option<Rewrite> {
    let operands = args
        .into_iter()
        .map(Operand::from)
        .chain(path.iter().map(|index| Operand::Literal(*index)));
    Some(Rewrite::Become(op, operands.collect()))
}

fn extract(inst: View<'_>) -> Option<Rewrite> {
    let first = inst.arg(0)?;
    // Most parts are taken from what was loaded or computed, and there is nothing to look through.
    if first.block().is_some()
        && !first.op().is_composite_operation()
        && !matches!(first.op(), Op::Undef | Op::CopyLogical)
        && inst.operand_count() > 1
    {
        return None;
    }
    let (mut whole, mut path): (View, Path) = (first, inst.literals().collect());
    for _ in 0..MOST_STEPS {
        let Some(&index) = path.first() else { return Rewrite::same_as(inst, whole) };
        if whole.ty()?.op() == Op::TypeVector {
            match lane_of(whole, index)? {
                Lane::Undefined => return Some(Rewrite::Undefined),
                Lane::Scalar(scalar) | Lane::Of { scalar: Some(scalar), .. } => {
                    return Rewrite::same_as(inst, scalar);
                }
                Lane::Of { vector, index, .. } => (whole, path[0]) = (vector, index),
            }
        }
        match whole.op() {
            _ if whole.ty()?.op() == Op::TypeVector && whole.op() != Op::CompositeExtract => break,
            Op::Undef => return Some(Rewrite::Undefined),
            Op::CompositeConstruct | Op::ConstantComposite
                if whole.ty()?.member_count() == Some(whole.operand_count() as u32) =>
            {
                whole = whole.arg(path.remove(0) as usize)?;
            }
            Op::CompositeInsert => {
                let written: Path = whole.literals().collect();
                if path.starts_with(&written) {
                    path.drain(..written.len());
                    whole = whole.arg(0)?;
                } else if written.starts_with(&path) {
                    break;
                } else {
                    whole = whole.arg(1)?;
                }
            }
            // A shared vector stays, since its components may come together again in a shuffle.
            Op::CompositeExtract
                if (has_one_use(whole) && whole == first) || whole.ty()?.op() != Op::TypeVector =>
            {
                path.insert_many(0, whole.literals());
                whole = whole.arg(0).filter(|_| path.len() <= MOST_INDICES)?;
            }
            Op::CopyLogical if !matches!(inst.ty()?.op(), Op::TypeStruct | Op::TypeArray) => {
                whole = whole.arg(0)?
            }
            _ => break,
        }
    }
    (whole != first && !path.is_empty()).then(|| with_path(Op::CompositeExtract, [whole], &path))?
}

fn insert(inst: View<'_>) -> Option<Rewrite> {
    let [part, whole] = inst.views_of(Op::CompositeInsert)?;
    let path: Path = inst.literals().collect();
    let is_at_path = |other: View| other.literals().eq(path.iter().copied());
    if part.op() == Op::Undef
        || (part.views_of(Op::CompositeExtract) == Some([whole]) && is_at_path(part))
    {
        return Rewrite::same_as(inst, whole);
    }
    if let Some([_, before]) = whole
        .views_of(Op::CompositeInsert)
        .filter(|_| whole.literals().collect::<Path>().starts_with(&path))
    {
        return with_path(Op::CompositeInsert, [part, before], &path);
    }
    filled_members(inst).map(|members| Rewrite::Become(Op::CompositeConstruct, members))
}

/// The members of an aggregate, if a chain of inserts and what it starts from name them all.
fn filled_members(inst: View<'_>) -> Option<Operands> {
    let count = inst
        .ty()
        .filter(|ty| ty.op() != Op::TypeVector)?
        .member_count()
        .filter(|count| *count as usize <= MOST_STEPS)?;
    let mut members = SmallVec::<[Option<View>; 8]>::from_elem(None, count as usize);
    let mut whole = inst;
    for _ in 0..MOST_STEPS {
        if whole.op() != Op::CompositeInsert || whole.operand_count() != 3 {
            break;
        }
        members.get_mut(whole.literal(2)? as usize)?.get_or_insert(whole.arg(0)?);
        whole = whole.arg(1)?;
    }
    let is_listed = matches!(whole.op(), Op::CompositeConstruct | Op::ConstantComposite);
    members
        .iter()
        .enumerate()
        .map(|(i, member)| member.or_else(|| whole.arg(i).filter(|_| is_listed)).map(Operand::from))
        .collect()
}

/// A composite that is put together from all the members of another is that one.
fn construct(inst: View<'_>) -> Option<Rewrite> {
    let first =
        inst.arg(0).filter(|_| inst.args().all(|part| part.op() == Op::CompositeExtract))?;
    let [source] = first.views_of(Op::CompositeExtract)?;
    let mut path: Path = first.literals().collect();
    path.pop();
    let is_member = |(part, index): (View, u32)| {
        part.views_of(Op::CompositeExtract) == Some([source])
            && part.literals().eq(path.iter().copied().chain([index]))
    };
    let ty = path.iter().try_fold(source.ty()?, |ty, index| ty.member(*index))?;
    if Some(ty) != inst.ty()
        || ty.member_count() != Some(inst.operand_count() as u32)
        || !inst.args().zip(0..).all(is_member)
    {
        return None;
    }
    if path.is_empty() {
        Rewrite::same_as(inst, source)
    } else {
        with_path(Op::CompositeExtract, [source], &path)
    }
}

fn chain(inst: View<'_>) -> Option<Rewrite> {
    let base = inst.arg(0)?;
    if inst.operand_count() == 1 {
        return Rewrite::same_as(inst, base);
    }
    let keeps_uniformity = || !base.has(Decoration::NonUniform) || inst.has(Decoration::NonUniform);
    let is_short = base.operand_count() + inst.operand_count() <= MOST_INDICES;
    if !base.op().is_indexing()
        || base == inst
        || !is_short
        || freedom(base) != Freedom::Rewrite
        || !keeps_uniformity()
    {
        return None;
    }
    let op = if base.op() == inst.op() { inst.op() } else { Op::AccessChain };
    Some(Rewrite::Become(op, base.operands().chain(inst.operands().skip(1)).collect()))
}
