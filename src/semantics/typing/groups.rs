//! Rules for barriers, and for operations across groups and subgroups.

use super::outcome::Outcome::{Fits, Is, Like, Settled};
use super::site::{Checked, Ruling, Site, require};
use super::want::*;
use crate::spv::{Capability, Op, Scope};

const BALLOT: Want = UINT32.lanes(4);
const INDEX: Want = UINTS.scalar();

/// The value of a scope or of memory semantics, which only kernels may compute.
fn setting(site: &mut Site, index: usize) -> Checked<Option<u64>> {
    site.fits(index, INT32.usually_signed(false))?;
    if !site.is_constant(index) && site.module.has_capability(Capability::Shader) {
        site.must_be_constant(index)?;
    }
    Ok(site.constant(index))
}

pub(super) fn scope(site: &mut Site, index: usize) -> Checked {
    let value = setting(site, index)?;
    require(value.is_none_or(|value| Scope(value as u32).info().is_some()), "no such scope exists")
}

pub(super) fn semantics(site: &mut Site, index: usize) -> Checked {
    const ORDERS: u64 = 0b11110;
    let orders = setting(site, index)?.map_or(0, |value| (value & ORDERS).count_ones());
    require(orders <= 1, "memory semantics can have only one memory order")
}

pub(super) fn rule(site: &mut Site) -> Option<Ruling> {
    // Every scope and semantics operand is checked here, those of vendor instructions too.
    let inputs = site.op.info()?.inputs();
    for (index, operand) in inputs.iter().enumerate().take(site.len()) {
        let checked = match operand.kind().name() {
            "IdScope" if site.is_id(index) => scope(site, index),
            "IdMemorySemantics" if site.is_id(index) => semantics(site, index),
            _ => Ok(()),
        };
        if let Err(fault) = checked {
            return Some(Err(fault));
        }
    }
    if let Some((first, operands, result)) = fixed(site.op) {
        return Some(site.each_fits(first, operands).map(|()| Fits(result)));
    }
    Some(match site.op {
        Op::ControlBarrier | Op::MemoryBarrier => Ok(Settled),
        Op::GroupNonUniformBroadcastFirst => pass_on(site, 1, ANY, INDEX),
        Op::GroupNonUniformBroadcast | Op::GroupNonUniformRotateKHR => pass_on(site, 1, ANY, INDEX),
        Op::GroupNonUniformQuadBroadcast | Op::GroupNonUniformQuadSwap => {
            pass_on(site, 1, ANY, INDEX)
        }
        op if op.is_shuffle() => pass_on(site, 1, ANY, INDEX),
        Op::GroupBroadcast => pass_on(site, 1, ANY, INTS),
        Op::SubgroupFirstInvocationKHR | Op::SubgroupReadInvocationKHR => {
            pass_on(site, 0, ANY, INT)
        }
        Op::GroupAsyncCopy => async_copy(site),
        Op::ReadClockKHR => Ok(Fits(match site.given {
            Some(ty) if ty.lanes() == 2 => UINT32.lanes(2),
            _ => UINTS.scalar().bits(64),
        })),
        op => pass_on(site, 2, reduced(op)?, INTS.usually_signed(false)),
    })
}

/// The first value operand, the types of the values, and the result, where none of them varies.
fn fixed(op: Op) -> Option<(usize, &'static [Want], Want)> {
    Some(match op {
        Op::GroupNonUniformElect | Op::IsHelperInvocationEXT => (0, &[], BOOL),
        Op::GroupNonUniformAll | Op::GroupNonUniformAny => (1, &[BOOL], BOOL),
        Op::GroupAll | Op::GroupAny => (1, &[BOOL], BOOL),
        Op::SubgroupAllKHR | Op::SubgroupAnyKHR => (0, &[BOOL], BOOL),
        Op::GroupNonUniformQuadAllKHR | Op::GroupNonUniformQuadAnyKHR => (0, &[BOOL], BOOL),
        Op::SubgroupAllEqualKHR => (0, &[ANY], BOOL),
        Op::GroupNonUniformAllEqual => (1, &[ANY], BOOL),
        Op::GroupNonUniformBallot => (1, &[BOOL], BALLOT),
        Op::SubgroupBallotKHR => (0, &[BOOL], INT32.lanes(4)),
        Op::GroupNonUniformPartitionEXT => (0, &[ANY], BALLOT),
        Op::GroupNonUniformInverseBallot => (1, &[BALLOT], BOOL),
        Op::GroupNonUniformBallotBitExtract => (1, &[BALLOT, INDEX], BOOL),
        Op::GroupNonUniformBallotBitCount => (2, &[BALLOT], INDEX),
        Op::GroupNonUniformBallotFindLSB | Op::GroupNonUniformBallotFindMSB => {
            (1, &[BALLOT], INDEX)
        }
        Op::AssumeTrueKHR => (0, &[BOOL], BOOL),
        _ => return None,
    })
}

/// What a reduction or scan works on.
fn reduced(op: Op) -> Option<Want> {
    Some(match op {
        _ if op.reduces_floats() => FLOATS,
        _ if op.reduces_booleans() => BOOLS,
        Op::GroupNonUniformUMin | Op::GroupNonUniformUMax => UINTS,
        _ if op.is_subgroup_reduction() || op.is_group_reduction() => INTS,
        _ => return None,
    })
}

/// The result has the type of operand `at`, and any operands after that fit `rest`.
fn pass_on(site: &mut Site, at: usize, want: Want, rest: Want) -> Ruling {
    // AMD's reductions may change the sign.
    if site.op.is_group_reduction() && site.op >= Op::GroupIAddNonUniformAMD && want == INTS {
        return site.numeric(at, want).map(|value| Like(value.ty, value.any_sign()));
    }
    let value = site.same(at..at + 1, want)?;
    (at + 1..site.len()).try_for_each(|index| site.fits(index, rest))?;
    Ok(Is(value.ty))
}

fn async_copy(site: &mut Site) -> Ruling {
    site.pointer(1)?;
    site.pointer(2)?;
    site.alike(3..5, INT)?;
    Ok(Is(site.ty_of(5, Op::TypeEvent, "an event")?.slot()))
}
