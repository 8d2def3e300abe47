//! Which memory semantics suit an instruction.

use super::{MemorySemantics as Bits, Op, Scope};

/// What can be wrong with memory semantics. Some of it is wrong only under Vulkan.
#[derive(Clone, Copy)]
pub(crate) enum OrderFault {
    SeveralOrders,
    Sequential,
    WithinInvocation,
    StoreAcquires,
    LoadReleases,
    RelaxedBarrier,
    ArrivalAcquires,
    WaitReleases,
    NoMemory,
    NoOrder,
    AvailableWithoutRelease,
    VisibleWithoutAcquire,
    VolatileBarrier,
}

impl Bits {
    const ORDERS: Bits = Bits(
        Bits::Acquire.0 | Bits::Release.0 | Bits::AcquireRelease.0 | Bits::SequentiallyConsistent.0,
    );

    pub(crate) fn is_ordered(self) -> bool {
        self & Bits::ORDERS != Bits::None
    }

    fn acquires(self) -> bool {
        self & (Bits::Acquire | Bits::AcquireRelease) != Bits::None
    }

    pub(crate) fn releases(self) -> bool {
        self & (Bits::Release | Bits::AcquireRelease) != Bits::None
    }

    /// Whether it names a kind of memory that Vulkan has.
    pub(crate) fn names_memory(self) -> bool {
        let kinds =
            Bits::UniformMemory | Bits::WorkgroupMemory | Bits::ImageMemory | Bits::OutputMemory;
        self & kinds != Bits::None
    }

    /// What is wrong with them on `op`, whose memory scope is `scope` if that is known.
    pub(crate) fn faults(self, op: Op, scope: Option<Scope>) -> impl Iterator<Item = OrderFault> {
        use OrderFault as F;
        let (is_ordered, acquires, releases) =
            (self.is_ordered(), self.acquires(), self.releases());
        let all = [
            (F::SeveralOrders, (self & Bits::ORDERS).0.count_ones() > 1),
            (F::Sequential, self.contains(Bits::SequentiallyConsistent)),
            (F::WithinInvocation, is_ordered && scope == Some(Scope::Invocation)),
            (F::StoreAcquires, acquires && matches!(op, Op::AtomicStore | Op::AtomicFlagClear)),
            (F::LoadReleases, releases && op == Op::AtomicLoad),
            (F::RelaxedBarrier, !is_ordered && op == Op::MemoryBarrier),
            (F::ArrivalAcquires, acquires && op == Op::ControlBarrierArriveEXT),
            (F::WaitReleases, releases && op == Op::ControlBarrierWaitEXT),
            (F::NoMemory, is_ordered && !self.names_memory()),
            (F::NoOrder, !is_ordered && self.names_memory()),
            (F::AvailableWithoutRelease, self.contains(Bits::MakeAvailable) && !releases),
            (F::VisibleWithoutAcquire, self.contains(Bits::MakeVisible) && !acquires),
            (F::VolatileBarrier, self.contains(Bits::Volatile) && !op.is_atomic()),
        ];
        all.into_iter().filter_map(|(fault, holds)| holds.then_some(fault))
    }
}
