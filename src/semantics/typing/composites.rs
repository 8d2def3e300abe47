//! Rules for building composites and taking them apart.

use super::outcome::Outcome::{Fits, Is, Settled};
use super::site::{Checked, Ruling, Site, require, wrong};
use super::want::*;
use crate::ir::TypeView;
use crate::spv::{Capability, Op};

#[inline]
pub(super) fn rule(site: &mut Site) -> Option<Ruling> {
    Some(match site.op {
        Op::CompositeExtract => part(site, 0).map(|(_, part)| Is(part.slot())),
        Op::CompositeInsert => part(site, 1)
            .and_then(|(whole, part)| site.is(0, part.slot()).map(|()| Is(whole.slot()))),
        Op::CompositeConstruct => construct(site),
        Op::CompositeConstructReplicateEXT => replicate(site),
        Op::VectorShuffle => shuffle(site),
        Op::VectorExtractDynamic | Op::VectorInsertDynamic => dynamic(site),
        Op::CopyObject | Op::FreezeKHR => copy(site),
        Op::CopyLogical => copy_logical(site),
        _ => return None,
    })
}

/// The composite at operand `at`, and the part that the literals after it select.
#[inline]
fn part<'m>(site: &mut Site<'m>, at: usize) -> Checked<(TypeView<'m>, TypeView<'m>)> {
    let whole = site.ty(at)?;
    require(site.len() > at + 1, "it needs at least one index")?;
    let mut ty = whole;
    for operand in at + 1..site.len() {
        let index = site.literal(operand)?;
        match ty.member(index).filter(|_| ty.member_count().is_none_or(|count| index < count)) {
            Some(member) => ty = member,
            None => return no_member(ty, index.into()),
        }
    }
    Ok((whole, ty))
}

#[cold]
pub(super) fn no_member<T>(ty: TypeView<'_>, index: u64) -> Checked<T> {
    wrong(format_args!("{} has no member {index}", ty.describe()))
}

/// Checks one operand for each member of the result.
pub(super) fn members(site: &mut Site) -> Ruling {
    let ty = site.result()?;
    if ty.member(0).is_none() && ty.op() != Op::TypeStruct {
        return match ty.op() {
            Op::TypeTensorARM => Ok(Settled),
            _ => site.wrong_result("a composite"),
        };
    }
    // A long composite goes on in further instructions.
    let is_full = site.len() + 3 == crate::binary::MAX_INSTRUCTION_WORDS;
    let length = ty.arg(1).filter(|_| ty.op() == Op::TypeArray && site.is_lenient);
    let is_uncounted = site.op != Op::CompositeConstruct
        && length.is_some_and(|own| own.ty().and_then(TypeView::width) != Some(32));
    if let Some(count) =
        ty.member_count().filter(|count| *count as usize != site.len() && !is_full && !is_uncounted)
    {
        let (given, ty) = (site.len(), ty.describe());
        return wrong(format_args!("it has {given} constituents, but {ty} needs {count}"));
    }
    for index in 0..site.len() {
        match ty.member(index as u32) {
            Some(member) => site.is(index, member.slot())?,
            None => return no_member(ty, index as u64),
        }
    }
    Ok(Settled)
}

fn construct(site: &mut Site) -> Ruling {
    let ty = site.result()?;
    if !matches!(ty.op(), Op::TypeVector | Op::TypeVectorIdEXT) {
        return members(site);
    }
    let (vector, mut lanes) = (Numeric::of(ty), 0u64);
    let may_be_alone =
        || ty.op() != Op::TypeVector || site.module.has_capability(Capability::LongVectorEXT);
    require(site.len() > 1 || may_be_alone(), "a vector needs two constituents")?;
    for index in 0..site.len() {
        if site.is_hole(index) || !ANY.admits(vector) {
            site.is(index, vector.scalar)?;
            lanes += 1;
        } else {
            lanes += u64::from(site.numeric(index, vector.components())?.lanes);
        }
    }
    match lanes == u64::from(vector.lanes) || vector.lanes == UNCOUNTED {
        true => Ok(Settled),
        false => wrong(format_args!("{lanes} components do not make {}", ty.describe())),
    }
}

pub(super) fn replicate(site: &mut Site) -> Ruling {
    let ty = site.result()?;
    match ty.member(0) {
        Some(_) if ty.op() == Op::TypeStruct => {
            ty.args().try_for_each(|member| site.is(0, member.slot())).map(|()| Settled)
        }
        Some(member) => site.is(0, member.slot()).map(|()| Settled),
        None if ty.op() == Op::TypeTensorARM => {
            match ty.arg(0).filter(|_| site.op == Op::CompositeConstructReplicateEXT) {
                Some(element) => site.is(0, element.slot()).map(|()| Settled),
                None => Ok(Settled),
            }
        }
        None => site.wrong_result("a composite"),
    }
}

fn shuffle(site: &mut Site) -> Ruling {
    let first = site.numeric(0, ANY.vector())?;
    let second = site.numeric(1, first.components().vector())?;
    let available = first.lanes.saturating_add(second.lanes);
    for operand in 2..site.len() {
        let index = site.literal(operand)?;
        if index >= available && index != u32::MAX {
            return wrong(format_args!("the vectors have {available} components, so not {index}"));
        }
    }
    match site.len() as u32 - 2 {
        0 | 1 => wrong("it needs at least two components"),
        lanes if lanes == first.lanes => Ok(Is(first.ty)),
        lanes => Ok(Fits(first.components().lanes(lanes))),
    }
}

fn dynamic(site: &mut Site) -> Ruling {
    let vector = site.numeric(0, ANY.vector())?;
    if site.op == Op::VectorExtractDynamic {
        return site.fits(1, INT).map(|()| Is(vector.scalar));
    }
    site.is(1, vector.scalar)?;
    site.fits(2, INT).map(|()| Is(vector.ty))
}

fn copy(site: &mut Site) -> Ruling {
    let ty = site.identical(0..1)?;
    if ty.op() == Op::TypeVoid { site.mismatch(0, "a value") } else { Ok(Is(ty.slot())) }
}

fn copy_logical(site: &mut Site) -> Ruling {
    let (from, to) = (site.ty(0)?, site.result()?);
    match from != to && from.is_equivalent(to) {
        true => Ok(Settled),
        false => site.mismatch(0, format_args!("a distinct twin of {}", to.describe())),
    }
}
