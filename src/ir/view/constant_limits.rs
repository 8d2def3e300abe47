//! Operands that may hold any value at run time, but only some constants.
//!
//! A value that breaks such a limit usually stands behind a test that keeps it from being used. The
//! module is valid until that value turns out to be a constant.

use super::constants::Constant;
use super::handles::{TypeView, View};
use super::uses::Use;
use crate::spv::{
    Capability, Decoration, ExecutionMode, MemorySemantics, Op, RayFlags, Scope, Section,
    StorageClass,
};

impl Use<'_> {
    /// [`View::accepts_constant`] for this use.
    pub fn accepts_constant(self, constant: View<'_>) -> bool {
        self.operand().is_none_or(|index| self.user().accepts_constant(index, constant))
    }
}

impl View<'_> {
    /// Whether the instruction stays valid with `constant` as the operand at `index`.
    pub fn accepts_constant(self, index: usize, constant: View<'_>) -> bool {
        let Some(bits) = constant.constant_bits() else { return true };
        let is_negative = || matches!(constant.constant(), Some(Constant::Int(..0)));
        let is_index = |first: usize| index >= first && self.is_logical_pointer();
        match self.op() {
            Op::AccessChain | Op::InBoundsAccessChain => !(is_negative() && is_index(1)),
            Op::UntypedAccessChainKHR | Op::UntypedInBoundsAccessChainKHR => {
                !(is_negative() && is_index(2))
            }
            Op::PtrAccessChain | Op::InBoundsPtrAccessChain => match index {
                1 => bits == 0 || !is_block(self.arg(0).and_then(|base| base.pointee())),
                _ => !(is_negative() && is_index(2)),
            },
            Op::UntypedPtrAccessChainKHR | Op::UntypedInBoundsPtrAccessChainKHR => match index {
                2 => bits == 0 || !is_block(self.arg(0).and_then(View::as_type)),
                _ => !(is_negative() && is_index(3)),
            },
            // In a shader, other sizes need capabilities for narrow access.
            Op::CopyMemorySized if index == 2 => {
                bits != 0 && !is_negative() && (bits % 4 == 0 || !self.module.is_structured())
            }
            Op::SetMeshOutputsEXT => {
                let limit = [ExecutionMode::OutputVertices, ExecutionMode::OutputPrimitivesEXT];
                let modes = self.module.section(Section::ExecutionModes);
                let mut limits =
                    modes.filter(|mode| mode.enumerant(1) == limit.get(index).copied());
                limits.all(|mode| mode.literal(2).is_none_or(|most| bits <= most.into()))
            }
            op if op < Op::ControlBarrier || op == Op::Phi => true,
            _ if self.ray_flags_index() == Some(index) => {
                self.allows_ray_flags(RayFlags(bits as u32))
            }
            _ => {
                !self.module.declares_capability(Capability::Kernel)
                    || self.synchronises(index, bits)
            }
        }
    }

    /// Which operand holds the ray flags, if it traces a ray or begins a query.
    pub(crate) fn ray_flags_index(self) -> Option<usize> {
        let mut inputs = self.op().info().filter(|_| self.op() >= Op::TraceRayKHR)?.inputs().iter();
        inputs.position(|operand| matches!(operand.name, "Ray Flags" | "RayFlags"))
    }

    fn allows_ray_flags(self, flags: RayFlags) -> bool {
        use RayFlags as F;
        let rivals = [
            F::SkipTrianglesKHR | F::SkipAABBsKHR,
            F::SkipTrianglesKHR | F::CullBackFacingTrianglesKHR | F::CullFrontFacingTrianglesKHR,
            F::OpaqueKHR | F::NoOpaqueKHR | F::CullOpaqueKHR | F::CullNoOpaqueKHR,
        ];
        let has = |capability| self.module.has_capability(capability);
        rivals.iter().all(|rivals| (flags & *rivals).0.count_ones() <= 1)
            && ((flags & rivals[0]).0 == 0 || has(Capability::RayTraversalPrimitiveCullingKHR))
            && (!flags.contains(F::ForceOpacityMicromap2StateKHR)
                || has(Capability::RayTracingOpacityMicromapKHR))
    }

    /// Only kernels may compute scopes and memory semantics.
    fn synchronises(self, index: usize, bits: u64) -> bool {
        use MemorySemantics as Order;
        let kind = self.operand_kinds().get(index).copied().flatten();
        match kind.map(|kind| kind.name()) {
            Some("IdScope") if self.op() == Op::MemoryBarrier || index > 0 => {
                bits <= Scope::Invocation.0.into()
            }
            Some("IdScope") => matches!(Scope(bits as u32), Scope::Workgroup | Scope::Subgroup),
            Some("IdMemorySemantics") => {
                let forbidden = match (self.op(), index) {
                    (Op::AtomicStore | Op::AtomicFlagClear, _) => {
                        Order::Acquire | Order::AcquireRelease
                    }
                    (Op::AtomicLoad, _)
                    | (Op::AtomicCompareExchange | Op::AtomicCompareExchangeWeak, 3) => {
                        Order::Release | Order::AcquireRelease
                    }
                    _ => Order::Relaxed,
                };
                let orders = Order::Acquire
                    | Order::Release
                    | Order::AcquireRelease
                    | Order::SequentiallyConsistent;
                let memories = Order::SubgroupMemory
                    | Order::WorkgroupMemory
                    | Order::CrossWorkgroupMemory
                    | Order::ImageMemory;
                let bits = bits as u32;
                bits & !(orders | memories).0 | bits & forbidden.0 == 0
                    && (bits & orders.0).count_ones() <= 1
            }
            _ => true,
        }
    }

    /// Whether it is a pointer that has no address, and so cannot step out of what it points at.
    pub fn is_logical_pointer(self) -> bool {
        self.storage_class().is_some_and(|class| class != StorageClass::PhysicalStorageBuffer)
            && self.module.address_width().is_none()
    }
}

fn is_block(ty: Option<TypeView<'_>>) -> bool {
    ty.is_some_and(|ty| ty.has(Decoration::Block) || ty.has(Decoration::BufferBlock))
}
