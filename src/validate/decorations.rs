//! What particular decorations ask of their targets and operands.

use super::holds::Holds;
use super::{Rule, Verifier};
use crate::grammar::kind;
use crate::ir::{DecorationView, TypeView, View};
use crate::spv::{
    Capability, Decoration, FPFastMathMode, FPRoundingMode, Op, OpenClOp, StorageClass,
};

rules! {
    Vulkan LOCATION_CLASS (Location-06672):
        "Location and Component must be on inputs, outputs or the data of rays";
    Vulkan BINDING_CLASS (DescriptorSet-06491):
        "Binding and DescriptorSet must be on variables in Uniform, UniformConstant or StorageBuffer";
    Vulkan ATTACHMENT_CLASS (InputAttachmentIndex-06678):
        "InputAttachmentIndex must be on a variable in UniformConstant";
    Vulkan INTERPOLATION_CLASS (Flat-04670):
        "Flat, NoPerspective, Sample and Centroid must be on inputs or outputs";
    Vulkan PER_VERTEX (PerVertexKHR-06777): "PerVertexKHR must be on an input of a fragment shader";
    Vulkan INDEX "index-decoration": "Index must be on an output of a fragment shader";
    Vulkan SHARED_LAYOUT (GLSLShared-04669): "GLSLShared and GLSLPacked must give way to explicit offsets";
    Vulkan BUILT_IN_LOCATION (Location-04915): "a built-in must have no Location or Component";
    Core COMPONENT_CLASS "component-class": "Component must be on an input or an output";
    Vulkan COMPONENT_TYPE (Component-10583): "Component must be on a numeric scalar or vector, or arrays of one";
    Vulkan COMPONENT_VALUE (Component-04920): "Component must be at most 3";
    Vulkan COMPONENT_END (Component-04921): "the components must end within their location";
    Vulkan WIDE_COMPONENT_END (Component-04922): "64-bit components must end within their location";
    Vulkan WIDE_COMPONENT_START (Component-04923): "64-bit components must start at component 0 or 2";
    Vulkan WIDE_COMPONENT_COUNT (Component-07703): "a 64-bit vector with Component must have two components";
    Core ACCESS_TARGET "access-decoration":
        "NonWritable and NonReadable must be on a buffer, a storage image or a tensor; NonWritable may be on a local or private variable";
    Core MODEL_DECORATION "vulkan-memory-decoration":
        "under the Vulkan memory model, memory operands must take the place of Coherent and Volatile";
    Core FAST_MATH "fast-math-mode": "a fast-math mode must have only known bits, and AllowTransform must come with AllowReassoc and AllowContract";
    Core ROUNDING_TARGET "rounding-mode-target":
        "FPRoundingMode must be on a conversion of floats; in a shader, on an OpFConvert to 16 bits that is only stored to a buffer or an output";
    Vulkan ROUNDING_MODE (FPRoundingMode-04675): "the rounding mode must be RTE or RTZ";
    Core BLOCK_ARRAY_STRIDE "block-array-stride": "an array of blocks must have no stride";
    Core HEAP_LAYOUT "descriptor-heap-layout":
        "a stride or offset that is an id must be a 32-bit integer constant, and be for descriptors; a stride must not be zero";
}

/// The classes in which Vulkan allows a decoration, with the rule that says so.
fn class_rule(kind: Decoration, class: StorageClass) -> Option<(bool, &'static Rule)> {
    use {Decoration as D, StorageClass as C};
    Some(match kind {
        D::Location | D::Component => (
            matches!(class, C::ShaderRecordBufferKHR | C::TileImageEXT)
                || matches!(class, C::HitObjectAttributeNV | C::HitObjectAttributeEXT)
                || (class.joins_stages() && class != C::TaskPayloadWorkgroupEXT),
            LOCATION_CLASS,
        ),
        D::Binding | D::DescriptorSet => (
            matches!(
                class,
                C::Uniform | C::UniformConstant | C::StorageBuffer | C::TileAttachmentQCOM
            ),
            BINDING_CLASS,
        ),
        D::InputAttachmentIndex => (class == C::UniformConstant, ATTACHMENT_CLASS),
        D::Flat | D::NoPerspective | D::Centroid | D::Sample => {
            (class.is_input_or_output(), INTERPOLATION_CLASS)
        }
        D::PerVertexKHR => (class == C::Input, PER_VERTEX),
        D::Index => (class == C::Output, INDEX),
        _ => return None,
    })
}

pub(super) fn is_whole_fast_math(mode: FPFastMathMode) -> bool {
    let is_known = kind::FP_FAST_MATH_MODE.selected(mode.0).all(|bit| bit.is_some());
    let allows_both = mode.contains(FPFastMathMode::AllowReassoc | FPFastMathMode::AllowContract);
    is_known && (allows_both || !mode.contains(FPFastMathMode::AllowTransform))
}

impl<'m> Verifier<'m> {
    /// Checks a decoration whose target is of the right kind.
    pub(super) fn check_decoration(
        &mut self,
        found: DecorationView<'m>,
        target: View<'m>,
        member: Option<u32>,
    ) {
        use Decoration as D;
        let (view, kind) = (found.source(), found.kind());
        let class = target.storage_class();
        if let Some((fits, rule)) = class.and_then(|class| class_rule(kind, class)) {
            self.require(fits, view, rule);
        }
        match kind {
            D::Location | D::Component => {
                let is_built_in = member.is_none() && self.stated(target).has(D::BuiltIn);
                self.require(!is_built_in, view, BUILT_IN_LOCATION);
                if kind == D::Component {
                    self.check_component(found, target, member);
                }
            }
            D::BuiltIn => self.check_built_in(found, target, member),
            D::GLSLShared | D::GLSLPacked => self.fault(view, SHARED_LAYOUT),
            D::NonWritable | D::NonReadable if member.is_none() => {
                self.require(self.may_limit_access(target, kind), view, ACCESS_TARGET);
            }
            D::Coherent | D::Volatile => {
                self.require(!self.has_vulkan_memory, view, MODEL_DECORATION)
            }
            D::FPFastMathMode => {
                self.require(found.enumerant().is_none_or(is_whole_fast_math), view, FAST_MATH);
            }
            D::FPRoundingMode => self.check_rounding(found, target),
            D::UniformId => self.check_uniform_scope(view),
            D::ArrayStride | D::ArrayStrideIdEXT if target.op() != Op::TypePointer => {
                let element = target.arg(0).filter(|element| element.op() == Op::TypeStruct);
                let has_blocks = element.is_some_and(|element| self.stated(element).is_block());
                self.require(!(has_blocks && self.is_shader), view, BLOCK_ARRAY_STRIDE);
                if kind == D::ArrayStrideIdEXT {
                    let is_for_heap = target.arg(0).is_some_and(|element| {
                        self.holds(TypeView(element)).contains(Holds::DESCRIPTOR)
                    });
                    self.require(is_for_heap && self.stated(target).step != 0, view, HEAP_LAYOUT);
                    self.check_heap_operand(view);
                }
            }
            D::OffsetIdEXT => self.check_heap_operand(view),
            _ => {}
        }
    }

    fn check_heap_operand(&mut self, view: View<'m>) {
        let ty = view.args().nth(1).and_then(View::ty);
        self.require(ty.is_some_and(|ty| ty.is_int() && ty.width() == Some(32)), view, HEAP_LAYOUT);
    }

    fn check_component(
        &mut self,
        found: DecorationView<'m>,
        target: View<'m>,
        member: Option<u32>,
    ) {
        let (view, first) = (found.source(), found.value().unwrap_or(0));
        let ty = match member {
            Some(member) => TypeView(target).member(member),
            None => {
                let fits = target.storage_class().is_some_and(StorageClass::is_input_or_output);
                self.require(fits || !target.op().is_variable(), view, COMPONENT_CLASS);
                target.data_type()
            }
        };
        let Some(ty) = ty.and_then(|ty| ty.through_arrays().last()) else { return };
        let lanes = ty.component_count().unwrap_or(1);
        let (end, wide_end) =
            [1, 2].map(|words| first.saturating_add(lanes.saturating_mul(words))).into();
        let rule = match ty.component().width() {
            None => COMPONENT_TYPE,
            _ if first > 3 => COMPONENT_VALUE,
            Some(64) if lanes > 2 => WIDE_COMPONENT_COUNT,
            Some(64) if first % 2 == 1 => WIDE_COMPONENT_START,
            Some(64) if wide_end > 4 => WIDE_COMPONENT_END,
            Some(16 | 32) if end > 4 => COMPONENT_END,
            _ => return,
        };
        self.fault(view, rule);
    }

    fn may_limit_access(&self, target: View<'m>, kind: Decoration) -> bool {
        use StorageClass as C;
        let is_for_writes = kind == Decoration::NonWritable;
        let class = target.storage_class();
        match target.op() {
            Op::RawAccessChainNV => return true,
            Op::BufferPointerEXT => return !is_for_writes || class != Some(C::Uniform),
            _ => {}
        }
        let element = target.element_type();
        match class {
            Some(C::Function | C::Private) if target.op() == Op::FunctionParameter => {
                self.options.before_hlsl_legalization
            }
            Some(C::Function | C::Private) => {
                is_for_writes || self.options.before_hlsl_legalization
            }
            Some(C::Uniform | C::StorageBuffer) => {
                element.is_none_or(|block| self.stated(*block).is_block())
            }
            _ => element.map_or(class == Some(C::UniformConstant), |ty| match ty.op() {
                Op::TypeImage => ty.image().is_some_and(|image| image.sampled == Some(false)),
                op => op == Op::TypeTensorARM,
            }),
        }
    }

    fn check_rounding(&mut self, found: DecorationView<'m>, target: View<'m>) {
        let view = found.source();
        let is_even_or_zero =
            matches!(found.enumerant(), Some(FPRoundingMode::RTE | FPRoundingMode::RTZ));
        self.require(is_even_or_zero, view, ROUNDING_MODE);
        let is_stored_narrow = |user: View| match user.op() {
            Op::Store => user.arg(0).is_some_and(|pointer| {
                let is_outside =
                    |class: StorageClass| class.is_laid_out() || class.is_input_or_output();
                pointer.storage_class().is_some_and(is_outside)
                    && target.ty().is_some_and(|ty| ty.component().width() == Some(16))
            }),
            op => {
                op == Op::FConvert
                    || op.is_annotation()
                    || user.block().is_none()
                    || user.is_non_semantic()
            }
        };
        let fits = match target.op() {
            Op::FConvert => !self.is_shader || target.users().all(is_stored_narrow),
            _ if self.is_shader => false,
            Op::ConvertFToU | Op::ConvertFToS | Op::ConvertSToF | Op::ConvertUToF => true,
            op => {
                let is_root = target.opencl_op() == Some(OpenClOp::sqrt);
                (op == Op::FDiv || is_root) && self.has(Capability::RoundedDivideSqrtINTEL)
            }
        };
        self.require(fits, view, ROUNDING_TARGET);
    }
}
