//! Which entry points reach each function, and what only some stages may do.

use super::{Rule, Verifier};
use crate::analysis::CallGraph;
use crate::ir::{FunctionView, View};
use crate::spv::{Capability, Decoration, FPFastMathMode, Op, Stages, StorageClass};

rules! {
    Core STAGE "instruction-stage": "an instruction must be reached only by stages that can run it";
    Core DERIVATIVES "derivative-group":
        "a compute, task or mesh entry point that takes derivatives must have a DerivativeGroup mode";
    Core INTERLOCK "interlock-mode": "an entry point that reaches an interlock must have an interlock mode";
    Core DEFAULT_FAST_MATH "fast-math-default-decoration":
        "an entry point with FPFastMathDefault must reach neither NoContraction nor the mode Fast";
    Core MESH_COUNTS "mesh-counts": "a mesh shader must not set more vertices or primitives than its modes allow";
    Core REPACK (MaximallyReconvergesKHR-09565):
        "an entry point with MaximallyReconvergesKHR must not reach an instruction that repacks invocations";
    Vulkan OUTPUT (None-04644): "compute and ray tracing stages must use no Output";
    Vulkan WORKGROUP (None-04645): "only compute, task and mesh stages may use Workgroup";
    Core TILE_IMAGE (None-08720): "only fragment shaders may use TileImageEXT";
    Core PAYLOAD (RayPayloadKHR-04698): "only ray generation, closest hit and miss shaders may use RayPayloadKHR";
    Core INCOMING_PAYLOAD (IncomingRayPayloadKHR-04699): "only hit and miss shaders may use IncomingRayPayloadKHR";
    Core ATTRIBUTE (HitAttributeKHR-04701): "only intersection and hit shaders may use HitAttributeKHR";
    Core CALLABLE (CallableDataKHR-04704):
        "only ray generation, closest hit, miss and callable shaders may use CallableDataKHR";
    Core INCOMING_CALLABLE (IncomingCallableDataKHR-04705): "only callable shaders may use IncomingCallableDataKHR";
    Core RECORD (ShaderRecordBufferKHR-07119): "only ray tracing stages may use ShaderRecordBufferKHR";
    Core CLASS "class-stage": "a task payload or hit object attribute must be used only by the stages that have one";
}

bitflags::bitflags! {
    /// What is true of some entry point, by its modes.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub(super) struct Traits: u8 {
        const LACKS_DERIVATIVES = 1;
        const LACKS_INTERLOCK = 1 << 1;
        const DEFAULTS_FAST_MATH = 1 << 2;
        const RECONVERGES = 1 << 3;
    }
}

/// The entry points that reach a function: their stages, and above those their traits.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Reach(u32);

impl Reach {
    pub(super) fn new(stages: Stages, traits: Traits) -> Reach {
        Reach(stages.bits() | u32::from(traits.bits()) << 24)
    }

    #[inline]
    pub(super) fn stages(self) -> Stages {
        Stages::from_bits_truncate(self.0)
    }

    #[inline]
    pub(super) fn has(self, traits: Traits) -> bool {
        (self.0 >> 24) as u8 & traits.bits() != 0
    }
}

/// The stages that may run an instruction, if not all may.
fn stages_of(op: Op) -> Option<Stages> {
    use Stages as S;
    Some(match op {
        Op::Kill
        | Op::TerminateInvocation
        | Op::DemoteToHelperInvocation
        | Op::IsHelperInvocationEXT
        | Op::BeginInvocationInterlockEXT
        | Op::EndInvocationInterlockEXT
        | Op::ColorAttachmentReadEXT
        | Op::DepthAttachmentReadEXT
        | Op::StencilAttachmentReadEXT => S::FRAGMENT,
        Op::EmitVertex | Op::EndPrimitive | Op::EmitStreamVertex | Op::EndStreamPrimitive => {
            S::GEOMETRY
        }
        _ if op.has_implicit_lod() || op.is_derivative() => S::FRAGMENT | S::GROUPED,
        Op::IgnoreIntersectionKHR | Op::TerminateRayKHR => S::ANY_HIT,
        Op::ReportIntersectionKHR => S::INTERSECTION,
        Op::TraceRayKHR => S::TRACING,
        Op::ExecuteCallableKHR => S::TRACING | S::CALLABLE,
        Op::EmitMeshTasksEXT => S::TASK_EXT,
        Op::SetMeshOutputsEXT => S::MESH_EXT,
        _ if op.reorders_invocations() => S::RAY_GENERATION,
        _ if op.uses_hit_object() => S::TRACING,
        _ => return None,
    })
}

fn class_rule(class: StorageClass) -> Option<(Stages, &'static Rule)> {
    use {Stages as S, StorageClass as C};
    Some(match class {
        C::Output => (!(S::COMPUTE | S::RAY), OUTPUT),
        C::Workgroup => (S::GROUPED, WORKGROUP),
        C::TileImageEXT => (S::FRAGMENT, TILE_IMAGE),
        C::RayPayloadKHR => (S::TRACING, PAYLOAD),
        C::IncomingRayPayloadKHR => (S::HIT | S::MISS, INCOMING_PAYLOAD),
        C::HitAttributeKHR => (S::ON_OBJECT, ATTRIBUTE),
        C::CallableDataKHR => (S::TRACING | S::CALLABLE, CALLABLE),
        C::IncomingCallableDataKHR => (S::CALLABLE, INCOMING_CALLABLE),
        C::ShaderRecordBufferKHR => (S::RAY, RECORD),
        C::TaskPayloadWorkgroupEXT => (S::TASK_EXT | S::MESH_EXT, CLASS),
        C::HitObjectAttributeNV | C::HitObjectAttributeEXT => (S::TRACING, CLASS),
        _ => return None,
    })
}

impl<'m> Verifier<'m> {
    /// Notes that an entry point reaches `root` and all that it calls.
    pub(super) fn spread(&mut self, root: FunctionView<'m>, reach: Reach, calls: &CallGraph) {
        let mut work = smallvec::SmallVec::<[_; 16]>::from_elem(root.handle(), 1);
        while let Some(function) = work.pop() {
            let known = &mut self.notes[function.inst().index()].number;
            if *known | reach.0 != *known {
                *known |= reach.0;
                work.extend(calls.callees(function));
            }
        }
    }

    pub(super) fn reach_of(&self, function: FunctionView<'m>) -> Reach {
        Reach(self.notes[function.index()].number)
    }

    /// Requires that only these stages reach the function that is being checked.
    #[inline]
    pub(super) fn require_stage(&mut self, allowed: Stages, view: View<'m>, rule: &'static Rule) {
        let barred = self.reach.stages() - allowed;
        if !barred.is_empty() {
            self.fault_with(view, rule, format_args!("{barred} reaches it"));
        }
    }

    pub(super) fn check_stage(&mut self, view: View<'m>) {
        let op = view.op();
        let Some(allowed) = stages_of(op) else { return };
        self.require_stage(allowed, view, STAGE);
        match op {
            Op::BeginInvocationInterlockEXT | Op::EndInvocationInterlockEXT => {
                self.require(!self.reach.has(Traits::LACKS_INTERLOCK), view, INTERLOCK);
            }
            Op::TraceRayKHR | Op::ExecuteCallableKHR | Op::ReportIntersectionKHR => {
                self.require(!self.reach.has(Traits::RECONVERGES), view, REPACK);
            }
            Op::SetMeshOutputsEXT => self.check_mesh_counts(view),
            _ if allowed.contains(Stages::COMPUTE) => {
                let is_unchecked = op.is_derivative()
                    && !self.has(Capability::ComputeDerivativeGroupQuadsKHR)
                    && !self.has(Capability::ComputeDerivativeGroupLinearKHR);
                self.advising(is_unchecked, |verifier| {
                    verifier.require(
                        !verifier.reach.has(Traits::LACKS_DERIVATIVES),
                        view,
                        DERIVATIVES,
                    )
                });
            }
            _ => {}
        }
    }

    fn check_mesh_counts(&mut self, view: View<'m>) {
        let counts = [0, 1].map(|at| view.arg(at).and_then(View::constant_bits));
        let is_too_many =
            counts.iter().zip(self.mesh_counts).any(|(own, most)| *own > Some(most.into()));
        self.require(!is_too_many || self.reach.stages() != Stages::MESH_EXT, view, MESH_COUNTS);
    }

    /// Checks a global variable that an entry point of this stage uses.
    pub(super) fn check_class_stage(
        &mut self,
        variable: View<'m>,
        class: StorageClass,
        stage: Stages,
    ) {
        if let Some((_, rule)) = class_rule(class).filter(|(allowed, _)| !allowed.contains(stage)) {
            self.fault_with(variable, rule, format_args!("{stage} uses it"));
        }
    }

    pub(super) fn check_default_fast_math(&mut self, function: FunctionView<'m>) {
        let globals =
            |view: View<'m>| view.args().filter(|operand| operand.is_global()).chain([view]);
        for view in function.insts().flat_map(globals) {
            let mode =
                || view.decoration(Decoration::FPFastMathMode)?.enumerant::<FPFastMathMode>();
            let stated = self.stated(view);
            let is_fast = stated.has(Decoration::FPFastMathMode)
                && mode().is_some_and(|mode| mode.contains(FPFastMathMode::Fast));
            self.require(
                !is_fast && !stated.has(Decoration::NoContraction),
                view,
                DEFAULT_FAST_MATH,
            );
        }
    }
}
