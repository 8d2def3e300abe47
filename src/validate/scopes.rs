//! Scopes and memory semantics, and the atomics, barriers and group operations that take them.

use super::Verifier;
use crate::ir::{TypeView, View};
use crate::spv::{
    Capability, GroupOperation, MemoryModel, MemorySemantics as Bits, Op, OrderFault, Scope,
    Stages, StorageClass as Class, Version,
};

rules! {
    Core CONSTANT "constant-scope": "in a shader, a scope or memory semantics must be an OpConstant of 32 bits";
    Vulkan EXECUTION (None-04636): "an execution scope must be Workgroup or Subgroup";
    Vulkan WORKGROUP_EXECUTION (None-04637):
        "only compute, task, mesh and tessellation control stages may use the execution scope Workgroup";
    Vulkan BARRIER_STAGE (OpControlBarrier-04682): "in a stage without workgroups, a control barrier must be for the Subgroup";
    Vulkan SPLIT_SCOPE (OpControlBarrierArriveEXT-13553): "a split barrier must be for the Workgroup or the Subgroup";
    Vulkan SPLIT_STAGE (SplitBarrierEXT-13552): "only a compute shader may have a split barrier";
    Core GROUP_SCOPE (None-04642): "a non-uniform group operation must be for the Subgroup";
    Vulkan MEMORY (None-04638): "a memory scope must not be CrossDevice";
    Vulkan SHADER_CALL (None-04640): "only ray tracing stages may use the memory scope ShaderCallKHR";
    Vulkan WORKGROUP_MEMORY (None-07321):
        "only compute, task, mesh and tessellation control stages may use the memory scope Workgroup";
    Vulkan CONTROL_MEMORY (ExecutionModel-07320):
        "a tessellation control shader needs the Vulkan memory model for the memory scope Workgroup";
    Vulkan INVOCATION (None-04641): "with the memory scope Invocation, the order must be relaxed";
    Core ONE_ORDER (MemorySemantics-10865): "memory semantics must have at most one order";
    Vulkan SEQUENTIAL (MemorySemantics-10866): "the order must not be SequentiallyConsistent";
    Core MODEL_ORDER "vulkan-memory-order": "the Vulkan memory model has no order SequentiallyConsistent";
    Core STORE_ORDER (MemorySemantics-10867): "an atomic store must not acquire";
    Core LOAD_ORDER (MemorySemantics-10868): "an atomic load must not release";
    Vulkan BARRIER_ORDER (MemorySemantics-10869): "a memory barrier must acquire or release";
    Vulkan NEEDS_CLASS (MemorySemantics-10870): "semantics that acquire or release must name uniform, workgroup, image or output memory";
    Vulkan NEEDS_ORDER (MemorySemantics-10871): "semantics that name a kind of memory must acquire or release";
    Core AVAILABLE (MemorySemantics-10872): "semantics with MakeAvailable must release";
    Core VISIBLE (MemorySemantics-10873): "semantics with MakeVisible must acquire";
    Core VOLATILE (MemorySemantics-13551): "the semantics of a barrier must not be Volatile";
    Vulkan ARRIVE_ORDER (MemorySemantics-13556): "arriving at a barrier must not acquire";
    Vulkan WAIT_ORDER (MemorySemantics-13557): "waiting at a barrier must not release";
    Core UNEQUAL_RELEASE (UnequalMemorySemantics-10875): "a comparison that fails must not release";
    Core UNEQUAL_ORDER (UnequalMemorySemantics-10876): "a comparison that fails must not have a stronger order than one that succeeds";
    Vulkan UNEQUAL_CLASS (UnequalMemorySemantics-10877): "a comparison that fails must name no memory that one that succeeds does not";
    Vulkan UNEQUAL_VISIBLE (UnequalMemorySemantics-10878): "a comparison that fails may have MakeVisible only if one that succeeds has";
    Core UNEQUAL_VOLATILE (UnequalMemorySemantics-10879): "both semantics of a comparison must be Volatile, or neither";
    Core ATOMIC_CLASS "atomic-class": "an atomic must work on memory that invocations share and can write";
    Vulkan VULKAN_ATOMIC (None-04686): "an atomic must work on a buffer, an image, Workgroup or a task payload";
    OpenCl OPENCL_ATOMIC "opencl-atomic-class": "an atomic must work on Function, Workgroup, CrossWorkgroup or, from OpenCL 2.0, Generic";
    Core ATOMIC_TYPE "atomic-type": "an atomic on a vector needs AtomicFloat16VectorNV and two or four halves, and a flag needs a typed pointer";
    Vulkan CLOCK (OpReadClockKHR-04652): "a clock must be that of the Subgroup or the Device";
    OpenCl OPENCL_CLOCK "opencl-clock": "a clock must be that of the Subgroup, the Workgroup or the Device";
    Vulkan BIT_COUNT (OpGroupNonUniformBallotBitCount-04685): "bits of a ballot must be counted by Reduce, InclusiveScan or ExclusiveScan";
    Core GROUP_OPERAND "group-operand":
        "a cluster size must be a constant unsigned integer, which for a rotation is a power of two, and a partition must be a ballot";
    Core LANE "constant-lane": "the direction of a swap, and before SPIR-V 1.5 the lane of a broadcast, must be a constant";
    Core ASYNC_COPY "async-copy": "an asynchronous copy must move numbers of one type between Workgroup and CrossWorkgroup";
}

fn is_constant(view: View<'_>) -> bool {
    view.op().is_constant() || view.op().is_spec_constant()
}

impl<'m> Verifier<'m> {
    /// The value of a scope or semantics operand, if it is known.
    fn setting(&mut self, view: View<'m>, at: usize) -> Option<u32> {
        let operand = view.arg(at)?;
        let may_vary = || {
            self.has(Capability::CooperativeMatrixNV) || self.has(Capability::CooperativeMatrixKHR)
        };
        let is_word = operand.ty().is_some_and(|ty| ty.is_int() && ty.width() == Some(32));
        let is_fixed = operand.constant_bits().is_some()
            || !self.is_shader
            || (is_constant(operand) && may_vary());
        self.require(is_word && is_fixed, view, CONSTANT);
        operand.constant_bits().filter(|_| is_word).map(|bits| bits as u32)
    }

    pub(super) fn check_uniform_scope(&mut self, decoration: View<'m>) {
        let Some(scope) = self.setting(decoration, 2).map(Scope) else { return };
        self.require(scope.info().is_some(), decoration, CONSTANT);
        self.require(matches!(scope, Scope::Workgroup | Scope::Subgroup), decoration, EXECUTION);
    }

    fn check_execution_scope(&mut self, view: View<'m>) {
        let Some(scope) = self.setting(view, 0).map(Scope) else { return };
        let (op, is_group) = (view.op(), matches!(scope, Scope::Workgroup | Scope::Subgroup));
        match op {
            Op::GroupNonUniformRotateKHR if !self.is_vulkan => {
                self.require(is_group, view, GROUP_SCOPE)
            }
            _ if op.is_non_uniform() => {
                return self.require(scope == Scope::Subgroup, view, GROUP_SCOPE);
            }
            Op::ControlBarrierArriveEXT | Op::ControlBarrierWaitEXT => {
                self.require(is_group, view, SPLIT_SCOPE)
            }
            _ => self.require(is_group, view, EXECUTION),
        }
        if scope == Scope::Workgroup {
            let rule = if op == Op::ControlBarrier { BARRIER_STAGE } else { WORKGROUP_EXECUTION };
            self.require_stage(Stages::GROUPED | Stages::CONTROL, view, rule);
        }
    }

    pub(super) fn check_memory_scope(&mut self, view: View<'m>, at: usize) -> Option<Scope> {
        let scope = Scope(self.setting(view, at)?);
        match scope {
            Scope::CrossDevice => self.fault(view, MEMORY),
            Scope::ShaderCallKHR => self.require_stage(Stages::RAY, view, SHADER_CALL),
            Scope::Workgroup => {
                self.require_stage(Stages::GROUPED | Stages::CONTROL, view, WORKGROUP_MEMORY);
                if self
                    .module
                    .memory_model()
                    .is_some_and(|(_, model)| model == MemoryModel::GLSL450)
                {
                    self.require_stage(!Stages::CONTROL, view, CONTROL_MEMORY);
                }
            }
            _ => {}
        }
        Some(scope)
    }

    fn check_semantics(&mut self, view: View<'m>, at: usize, scope: Option<Scope>) -> Option<Bits> {
        let bits = Bits(self.setting(view, at)?);
        for fault in bits.faults(view.op(), scope) {
            self.fault(
                view,
                match fault {
                    OrderFault::SeveralOrders => ONE_ORDER,
                    OrderFault::Sequential if self.has_vulkan_memory && !self.is_vulkan => {
                        MODEL_ORDER
                    }
                    OrderFault::Sequential => SEQUENTIAL,
                    OrderFault::WithinInvocation => INVOCATION,
                    OrderFault::StoreAcquires => STORE_ORDER,
                    OrderFault::LoadReleases => LOAD_ORDER,
                    OrderFault::RelaxedBarrier => BARRIER_ORDER,
                    OrderFault::ArrivalAcquires => ARRIVE_ORDER,
                    OrderFault::WaitReleases => WAIT_ORDER,
                    OrderFault::NoMemory => NEEDS_CLASS,
                    OrderFault::NoOrder => NEEDS_ORDER,
                    OrderFault::AvailableWithoutRelease => AVAILABLE,
                    OrderFault::VisibleWithoutAcquire => VISIBLE,
                    OrderFault::VolatileBarrier => VOLATILE,
                },
            );
        }
        Some(bits)
    }

    /// Checks the memory scope at `at` and the semantics after it.
    fn check_ordering(&mut self, view: View<'m>, at: usize) {
        let scope = self.check_memory_scope(view, at);
        let equal = self.check_semantics(view, at + 1, scope);
        if !matches!(view.op(), Op::AtomicCompareExchange | Op::AtomicCompareExchangeWeak) {
            return;
        }
        let Some(unequal) = self.check_semantics(view, at + 2, scope) else { return };
        self.require(!unequal.releases(), view, UNEQUAL_RELEASE);
        let Some(equal) = equal else { return };
        let more = Bits(unequal.0 & !equal.0);
        let is_stronger = more.contains(Bits::SequentiallyConsistent)
            || (unequal.contains(Bits::Acquire) && !equal.is_ordered());
        self.require(!is_stronger, view, UNEQUAL_ORDER);
        self.require(!more.names_memory(), view, UNEQUAL_CLASS);
        self.require(!more.contains(Bits::MakeVisible), view, UNEQUAL_VISIBLE);
        self.require(equal & Bits::Volatile == unequal & Bits::Volatile, view, UNEQUAL_VOLATILE);
    }

    pub(super) fn check_scopes(&mut self, view: View<'m>) {
        match view.op() {
            op if op.is_atomic() => self.check_atomic(view),
            Op::ControlBarrier | Op::ControlBarrierArriveEXT | Op::ControlBarrierWaitEXT => {
                if view.op() != Op::ControlBarrier {
                    self.require_stage(Stages::COMPUTE, view, SPLIT_STAGE);
                }
                self.check_execution_scope(view);
                self.check_ordering(view, 1);
            }
            Op::MemoryBarrier => self.check_ordering(view, 0),
            Op::MemoryNamedBarrier => self.check_ordering(view, 1),
            Op::ReadClockKHR => {
                let Some(scope) = self.setting(view, 0).map(Scope) else { return };
                let is_known = matches!(scope, Scope::Subgroup | Scope::Device);
                self.require(is_known, view, CLOCK);
                self.require(is_known || scope == Scope::Workgroup, view, OPENCL_CLOCK);
            }
            Op::GroupAsyncCopy => {
                let [to, from] = [1, 2].map(|at| view.arg(at).and_then(View::ty));
                let classes = [to, from].map(|ty| ty.and_then(TypeView::storage_class));
                let crosses = [Class::Workgroup, Class::CrossWorkgroup]
                    .iter()
                    .all(|own| classes.contains(&Some(*own)));
                let data = to
                    .and_then(TypeView::pointee)
                    .filter(|data| data.component().width().is_some());
                self.require(
                    crosses && data.is_some() && data == from.and_then(TypeView::pointee),
                    view,
                    ASYNC_COPY,
                );
            }
            op if op.is_non_uniform() => {
                self.check_execution_scope(view);
                self.check_group_operands(view);
            }
            _ => {}
        }
    }

    fn check_atomic(&mut self, view: View<'m>) {
        self.check_ordering(view, 1);
        let Some(pointer) = view.arg(0) else { return };
        let Some(class) = pointer.storage_class() else { return };
        let is_in_vulkan =
            matches!(class, Class::Uniform | Class::StorageBuffer | Class::PhysicalStorageBuffer)
                || matches!(
                    class,
                    Class::Workgroup | Class::Image | Class::TaskPayloadWorkgroupEXT
                );
        let is_in_opencl = matches!(
            class,
            Class::Function | Class::Workgroup | Class::CrossWorkgroup | Class::Generic
        );
        let fits = match class {
            Class::Function => !self.is_shader,
            _ => is_in_vulkan || is_in_opencl || class == Class::AtomicCounter,
        };
        match self.is_vulkan {
            true => self.require(is_in_vulkan, view, VULKAN_ATOMIC),
            false => self.require(fits, view, ATOMIC_CLASS),
        }
        self.require(is_in_opencl, view, OPENCL_ATOMIC);
        let data = pointer.pointee().or(view.ty());
        let fits = match view.op() {
            Op::AtomicFlagTestAndSet | Op::AtomicFlagClear => pointer.pointee().is_some(),
            _ if data.is_none_or(|ty| ty.lanes() == 1) => true,
            Op::AtomicLoad | Op::AtomicStore => false,
            _ => {
                data.is_some_and(|ty| matches!(ty.lanes(), 2 | 4))
                    && self.has(Capability::AtomicFloat16VectorNV)
            }
        };
        self.require(fits, view, ATOMIC_TYPE);
    }

    fn check_group_operands(&mut self, view: View<'m>) {
        let is_size = |size: View| {
            is_constant(size) && size.ty().is_some_and(|ty| ty.is_int() && ty.literal(1) == Some(0))
        };
        let operation = view.enumerant::<GroupOperation>(1);
        match view.op() {
            Op::GroupNonUniformBallotBitCount => {
                self.require(operation <= Some(GroupOperation::ExclusiveScan), view, BIT_COUNT);
            }
            Op::GroupNonUniformQuadSwap => {
                self.require(view.arg(2).is_some_and(is_constant), view, LANE)
            }
            Op::GroupNonUniformBroadcast | Op::GroupNonUniformQuadBroadcast => {
                let is_early = self.module.version() < Version::V1_5;
                let is_undefined =
                    view.arg(2).is_some_and(|lane| lane.is_global() && !is_constant(lane));
                self.require(!(is_early && is_undefined), view, LANE);
            }
            Op::GroupNonUniformRotateKHR => {
                let is_power = |size: View| size.constant_bits().is_none_or(u64::is_power_of_two);
                self.require(
                    view.arg(3).is_none_or(|size| is_size(size) && is_power(size)),
                    view,
                    GROUP_OPERAND,
                );
            }
            op if op.is_subgroup_reduction() => {
                let fits = match view.arg(3) {
                    None => operation < Some(GroupOperation::ClusteredReduce),
                    Some(ballot) if operation > Some(GroupOperation::ClusteredReduce) => {
                        ballot.ty().is_some_and(|ty| ty.may_have_lanes(4))
                    }
                    Some(size) => is_size(size),
                };
                self.require(fits, view, GROUP_OPERAND);
            }
            _ => {}
        }
    }
}
