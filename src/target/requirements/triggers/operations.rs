//! Instructions whose needs depend on the types or values of their operands.

use super::Marks;
use crate::analysis::CallGraph;
use crate::grammar::Availability;
use crate::ir::{TypeKind, TypeView, View};
use crate::spv::{
    Capability, CooperativeMatrixLayout, Enumerant, Environment, ExecutionMode, ExecutionModel,
    FPEncoding, GroupOperation, LoopControl, Op, RayFlags,
};
use crate::target::requirements::foreign::refuses_size_ids;
use crate::target::requirements::rules::{self, Strength};
use crate::target::requirements::scan::Scan;
use rustc_hash::FxHashSet;

fn type_of<'m>(view: View<'m>, operand: usize) -> Option<TypeView<'m>> {
    view.arg(operand)?.ty()
}

fn waits_on_queues(control: LoopControl) -> bool {
    control.contains(LoopControl::MultipleWaitQueuesQCOM)
}

/// The operand that the grammar calls by one of these names.
fn named_operand<'m>(view: View<'m>, names: &[&str]) -> Option<View<'m>> {
    let mut inputs = view.op().info()?.inputs().iter();
    view.arg(inputs.position(|operand| names.contains(&operand.name))?)
}

impl<'m> Scan<'_, 'm> {
    #[inline(never)]
    pub(super) fn operation(&mut self, view: View<'m>, result: Marks) {
        match view.op() {
            Op::Select | Op::Phi => self.choice(view, result),
            Op::FunctionCall if !self.needs.is_kernel => self.call(view),
            Op::Function | Op::ConstantNull | Op::PtrAccessChain | Op::UntypedPtrAccessChainKHR => {
                self.variable_pointer(view, view)
            }
            Op::Undef if result.intersects(Marks::LOGICAL_POINTER) => {
                self.need(view, rules::VARIABLE_BUFFER_POINTER.with(Strength::Possible));
            }
            Op::PtrEqual | Op::PtrNotEqual | Op::PtrDiff => {
                view.args().for_each(|pointer| self.variable_pointer(view, pointer));
            }
            Op::UntypedAccessChainKHR | Op::UntypedInBoundsAccessChainKHR => {
                self.untyped_access(view);
            }
            Op::CopyObject => self.whole_access(view),
            Op::CopyMemory | Op::CopyMemorySized => self.copy_memory(view),
            Op::BranchConditional if view.arg(1) == view.arg(2) => {
                self.need(view, rules::EQUAL_BRANCH_TARGETS);
            }
            Op::Bitcast => self.bitcast(view),
            Op::Dot => {
                let bfloat = TypeKind::Float { width: 16, encoding: Some(FPEncoding::BFloat16KHR) };
                if result.intersects(Marks::ENCODED16)
                    && view.ty().is_some_and(|ty| ty.kind() == bfloat)
                {
                    self.need(view, rules::BFLOAT16_DOT);
                }
            }
            op if op.is_integer_dot() => {
                let input = type_of(view, 0)
                    .map(|ty| (ty.is_int(), ty.component_count(), ty.component().width()));
                match input {
                    Some((true, ..)) => self.need(view, rules::PACKED_DOT),
                    Some((_, Some(4), Some(8))) => self.need(view, rules::DOT_4X8),

                    _ => self.need(view, rules::ANY_DOT),
                }
            }
            Op::ImageRead | Op::ImageSparseRead | Op::ImageWrite => self.image_access(view),
            Op::ImageGather | Op::ImageSparseGather => self.gather(view),
            Op::ImageGatherQCOM => match view.arg(3).and_then(View::constant_bits) {
                Some(0) => self.need(view, rules::LINEAR_GATHER),
                Some(_) => self.need(view, rules::EXTENDED_GATHER),
                None => [rules::LINEAR_GATHER, rules::EXTENDED_GATHER]
                    .into_iter()
                    .for_each(|rule| self.need(view, rule.with(Strength::Possible))),
            },
            Op::LoopMerge if view.enumerant(2).is_some_and(waits_on_queues) => {
                self.need(view, rules::WAIT_QUEUES);
            }
            Op::ControlBarrier => self.pending.barriers.push(view),
            Op::GroupNonUniformBroadcast | Op::GroupNonUniformQuadBroadcast
                if view.arg(2).is_some_and(|index| !index.is_global()) =>
            {
                self.need(view, rules::DYNAMIC_BROADCAST);
            }
            Op::AtomicFAddEXT | Op::AtomicFMinEXT | Op::AtomicFMaxEXT => self.float_atomic(view),
            op if op.is_core_atomic() => {
                let data = view.ty().or_else(|| type_of(view, 3));
                if data.is_some_and(|ty| matches!(ty.kind(), TypeKind::Int { width: 64, .. })) {
                    self.need(view, rules::INT64_ATOMIC);
                } else if view.op() == Op::AtomicExchange && data.is_some_and(|ty| ty.lanes() > 1) {
                    self.need(view, rules::VECTOR_ATOMIC.with(Strength::Possible));
                }
            }
            op if op.is_subgroup_reduction()
                && view.enumerant(1) <= Some(GroupOperation::ExclusiveScan) =>
            {
                self.need(view, rules::GROUP_ARITHMETIC);
            }
            Op::CooperativeMatrixLoadKHR | Op::CooperativeMatrixStoreKHR => {
                self.matrix_layout(view)
            }
            Op::SpecConstantOp => self.spec_constant_op(view),
            Op::ExtInstImport if view.is_non_semantic() => {
                self.need(view, rules::NON_SEMANTIC_IMPORT);
            }
            Op::TypeForwardPointer => {
                view.args().for_each(|pointer| self.mark(pointer.slot(), Marks::FORWARD_POINTER));
            }
            Op::GroupDecorate | Op::GroupMemberDecorate => self.group_decoration(view),
            Op::ExecutionModeId => self.mode_with_ids(view),
            op if op >= Op::TraceRayKHR => self.ray_flags(view),
            _ => {}
        }
    }

    /// The rules that look at nothing but the opcode.
    pub(in crate::target::requirements) fn apply_opcode_rules(
        &mut self,
        view: View<'m>,
        op: Op,
        entry: &'static Availability,
    ) {
        match entry.capabilities {
            [Capability::ShaderInvocationReorderNV, Capability::RayTracingMotionBlurNV] => {
                self.need(view, rules::REORDER_NV);
                self.need(view, rules::MOTION_BLUR);
            }
            [Capability::ShaderInvocationReorderEXT, Capability::RayTracingMotionBlurNV] => {
                self.need(view, rules::REORDER);
                self.need(view, rules::MOTION_BLUR);
            }
            _ => {}
        }
        if op.is_sparse() && op.is_projective() {
            self.needs.obstacles.push((view.slot(), "the opcode is reserved"));
        }
    }

    fn choice(&mut self, view: View<'m>, result: Marks) {
        if result.intersects(Marks::LOGICAL_POINTER) {
            self.variable_pointer(view, view);
        }
        let Some(ty) = view.ty() else { return };
        let is_image = matches!(ty.op(), Op::TypeImage | Op::TypeSampler | Op::TypeSampledImage);
        if is_image && !self.needs.is_kernel {
            self.need(view, rules::CHOSEN_IMAGE);
        }
        let is_wide = match ty.op() {
            _ if view.op() != Op::Select => false,
            Op::TypeVector => type_of(view, 0).is_some_and(|condition| condition.lanes() == 1),
            op => matches!(op, Op::TypeStruct | Op::TypeArray | Op::TypeMatrix),
        };
        if is_wide {
            self.need(view, rules::WIDE_SELECT);
        }
    }

    fn copy_memory(&mut self, view: View<'m>) {
        self.whole_access(view);
        let size = view.arg(2).filter(|_| view.op() == Op::CopyMemorySized);
        if size.is_some_and(|size| size.constant_bits().is_none_or(|bytes| bytes % 4 != 0)) {
            self.need(view, rules::NARROW_COPY);
        }
        let kinds = view.operand_kinds().into_iter().flatten();
        if kinds.filter(|kind| kind.name() == "MemoryAccess").count() > 1 {
            self.need(view, rules::TWO_MEMORY_OPERANDS);
        }
    }

    fn bitcast(&mut self, view: View<'m>) {
        let (Some(to), Some(from)) = (view.ty(), type_of(view, 0)) else { return };
        let is_mixed = |a: TypeView, b: TypeView| a.storage_class().is_some() && b.lanes() > 1;
        if is_mixed(to, from) || is_mixed(from, to) {
            self.need(view, rules::POINTER_VECTOR_BITCAST);
        }
    }

    fn float_atomic(&mut self, view: View<'m>) {
        let rule = match (view.op() == Op::AtomicFAddEXT, view.ty().and_then(TypeView::width)) {
            (true, Some(16)) => rules::FLOAT16_ATOMIC_ADD,
            (true, Some(32)) => rules::FLOAT32_ATOMIC_ADD,
            (true, Some(_)) => rules::FLOAT64_ATOMIC_ADD,
            (false, Some(16)) => rules::FLOAT16_ATOMIC_MIN_MAX,
            (false, Some(32)) => rules::FLOAT32_ATOMIC_MIN_MAX,
            (false, Some(_)) => rules::FLOAT64_ATOMIC_MIN_MAX,
            (_, None) => rules::VECTOR_ATOMIC,
        };
        self.need(view, rule);
    }

    fn matrix_layout(&mut self, view: View<'m>) {
        match named_operand(view, &["MemoryLayout"]).and_then(View::constant_bits) {
            Some(layout) if layout <= CooperativeMatrixLayout::ColumnMajorKHR.0.into() => {}
            Some(_) => self.need(view, rules::ARM_MATRIX_LAYOUT),
            None => self.need(view, rules::ARM_MATRIX_LAYOUT.with(Strength::Possible)),
        }
    }

    fn ray_flags(&mut self, view: View<'m>) {
        let Some(flags) = view.ray_flags_index().and_then(|index| view.arg(index)) else { return };
        let culling = RayFlags::SkipTrianglesKHR | RayFlags::SkipAABBsKHR;
        let micromap = RayFlags::ForceOpacityMicromap2StateKHR;
        for (bits, rule) in
            [(culling, rules::PRIMITIVE_CULLING), (micromap, rules::OPACITY_MICROMAP)]
        {
            match flags.constant_bits() {
                Some(word) if word & u64::from(bits.0) == 0 => {}
                Some(_) => self.need(view, rule),
                None => self.need(view, rule.with(Strength::Possible)),
            }
        }
    }

    fn spec_constant_op(&mut self, view: View<'m>) {
        let Some(inner) = view.literal(0).map(Op::from_word) else { return };
        self.note_opcode(view, inner);
        match inner {
            Op::QuantizeToF16 => self.need(view, rules::SHADER),
            Op::UConvert
                if !self.needs.is_kernel
                    && !self.module.declares_extension("SPV_AMD_gpu_shader_int16") =>
            {
                self.need(view, rules::SPEC_CONSTANT_U_CONVERT);
            }
            op if op.is_specialisable_only_in_kernels() || op.is_access_chain() => {
                self.need(view, rules::KERNEL);
            }
            _ => {}
        }
    }

    fn mode_with_ids(&mut self, view: View<'m>) {
        if view.enumerant(1) == Some(ExecutionMode::LocalSizeId) && refuses_size_ids(self.target) {
            let reason = "LocalSizeId needs Vulkan 1.3, or a device with VK_KHR_maintenance4";
            self.needs.obstacles.push((view.slot(), reason));
        }
    }

    pub(super) fn subgroup_memory_scope(&mut self) {
        let Some(view) = self.pending.subgroup_scope.filter(|_| !self.needs.is_kernel) else {
            return;
        };
        let has = |capability| {
            self.module.declares_capability(capability)
                || self.module.pinned.capabilities.contains(&capability)
                || self.needs.cause_of(capability).is_some()
        };
        let rule = match has(Capability::SubgroupBallotKHR) || has(Capability::SubgroupVoteKHR) {
            true => rules::EXTENDED_SUBGROUP_SCOPE,
            false => rules::SUBGROUP_SCOPE,
        };
        match self.target.environment() {
            Environment::Vulkan(..) => self.need(view, rule),
            // A shader of no stated environment is most likely Vulkan's.
            Environment::Universal => self.need(view, rule.with(Strength::Possible)),
            _ => {}
        }
    }

    pub(super) fn barriers_by_stage(&mut self) {
        use ExecutionModel as Stage;
        if self.pending.barriers.is_empty() {
            return;
        }
        let barriers = std::mem::take(&mut self.pending.barriers);
        let always_had_them = [
            Stage::TessellationControl,
            Stage::GLCompute,
            Stage::Kernel,
            Stage::TaskNV,
            Stage::MeshNV,
        ];
        let others = self.interfaces.iter().filter(|i| !always_had_them.contains(&i.entry.model()));
        let roots: Vec<_> = others.map(|interface| interface.entry.function().handle()).collect();
        if roots.is_empty() {
            return;
        }
        let reached = self.module.module_analysis::<CallGraph>().reachable_functions(roots);
        let reached = FxHashSet::from_iter(reached);
        let is_reached =
            |view: &View| view.function().is_some_and(|f| reached.contains(&f.handle()));
        if let Some(view) = barriers.into_iter().find(is_reached) {
            self.need(view, rules::BARRIER_IN_ANY_STAGE);
        }
    }
}
