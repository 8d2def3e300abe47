//! Misuse of scopes, memory semantics and group operations.

use super::{Verdict, is_vulkan, may_be_constant, operands_of, require, synchronises};
use crate::ir::View;
use crate::spv::{GroupOperation, MemorySemantics, OrderFault, Scope};

/// Each scope that is known, with whether it is one of execution rather than of memory.
fn scopes(view: View<'_>) -> impl Iterator<Item = (Scope, bool)> {
    operands_of(view, "IdScope").filter_map(|(name, scope)| {
        Some((Scope(scope.constant_bits()? as u32), name == "Execution"))
    })
}

#[inline]
pub(crate) fn has_workgroup_scope(view: View<'_>) -> bool {
    (view.op().is_atomic() || synchronises(view.op()))
        && scopes(view).any(|(scope, _)| scope == Scope::Workgroup)
}

pub(super) fn check(view: View<'_>) -> Verdict {
    if view.op().is_subgroup_reduction() {
        cluster(view)?;
    }
    if !is_vulkan(view.module()) {
        return Ok(());
    }
    scopes(view).try_for_each(|(scope, is_execution)| match scope {
        Scope::Subgroup => Ok(()),
        _ if view.op().is_subgroup_exchange() => Err("under Vulkan, its scope must be Subgroup"),
        Scope::Workgroup => Ok(()),
        _ if is_execution => Err("under Vulkan, the execution scope is Workgroup or Subgroup"),
        _ => require(scope != Scope::CrossDevice, "Vulkan has no scope CrossDevice"),
    })?;
    let known = operands_of(view, "IdMemorySemantics")
        .filter_map(|(name, own)| Some((name, MemorySemantics(own.constant_bits()? as u32))));
    known.into_iter().try_for_each(|(name, bits)| semantics(view, name == "Unequal", bits))
}

fn cluster(view: View<'_>) -> Verdict {
    if view.enumerant(1) != Some(GroupOperation::ClusteredReduce) {
        return Ok(());
    }
    let size = view.arg(3).ok_or("ClusteredReduce needs a cluster size: give it through `emit`")?;
    require(
        may_be_constant(size) && size.constant_bits().is_none_or(u64::is_power_of_two),
        "the cluster size must be a constant power of two",
    )
}

fn semantics(view: View<'_>, is_for_failure: bool, bits: MemorySemantics) -> Verdict {
    require(!is_for_failure || !bits.releases(), "a comparison that fails cannot release")?;
    let scope = scopes(view).find(|(_, is_execution)| !is_execution).map(|(scope, _)| scope);
    let Some(fault) = bits.faults(view.op(), scope).next() else { return Ok(()) };
    Err(match fault {
        OrderFault::SeveralOrders => "it can have only one memory order",
        OrderFault::Sequential => "Vulkan has no order SequentiallyConsistent",
        OrderFault::WithinInvocation => {
            "under Vulkan, the scope Invocation cannot have a memory order"
        }
        OrderFault::StoreAcquires | OrderFault::ArrivalAcquires => "it cannot acquire",
        OrderFault::LoadReleases | OrderFault::WaitReleases => "it cannot release",
        OrderFault::RelaxedBarrier => "under Vulkan, it needs a memory order",
        OrderFault::NoMemory | OrderFault::NoOrder => {
            "under Vulkan, a memory order goes with the memory that it orders, \
             as in AcquireRelease | UniformMemory"
        }
        OrderFault::AvailableWithoutRelease => "MakeAvailable needs an order that releases",
        OrderFault::VisibleWithoutAcquire => "MakeVisible needs an order that acquires",
        OrderFault::VolatileBarrier => "a barrier cannot be Volatile",
    })
}
