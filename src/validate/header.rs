//! The module as a whole: its header, capabilities, extensions and memory model.

use super::types::RUNTIME_ARRAY;
use super::{GLOBAL, Rule, Verifier};
use crate::error::{Error, ErrorKind, ErrorSite};
use crate::ir::{PENDING, View};
use crate::spv::{
    AddressingModel, Capability, ExecutionMode, MemoryModel, Op, Section, Target, Version,
};
use crate::target::requirements::{Concern, Interface, Needs};

rules! {
    Core VERSION "version": "the module's version must be one that the environment takes";
    Core ID_BOUND "limit-id-bound": "the id bound must be within the limit";
    Core ONE_MODEL "one-memory-model": "a module must have exactly one OpMemoryModel";
    Vulkan VULKAN_ADDRESSING (None-04635):
        "the addressing model must be Logical or PhysicalStorageBuffer64";
    OpenCl OPENCL_MODELS "opencl-models":
        "the addressing model must be Physical32 or Physical64, and the memory model OpenCL";
    Core CAPABILITY "environment-capability": "a capability must be one that the client API takes";
    Core MATRIX_MODEL "cooperative-matrix-memory-model":
        "a shader with CooperativeMatrixKHR must also declare VulkanMemoryModel";
    Core HANDLE_WIDTH "bindless-handle-width":
        "a module with BindlessTextureNV must have one OpSamplerImageAddressingModeNV, of 32 or 64 bits";
    Core SOURCE "source":
        "a source or line must name its file by an OpString, and OpSourceContinued must follow its source";
    Core UNDEFINED "defined": "what is declared must be defined and placed";
    Core DECLARED "requirements":
        "a module must declare the capabilities, extensions and version that its instructions need";
    Vulkan LAYER "VUID-Layer-Layer-04273":
        "Layer in a vertex or evaluation shader needs ShaderLayer or ShaderViewportIndexLayerEXT";
    Vulkan VIEWPORT_INDEX "VUID-ViewportIndex-ViewportIndex-04405":
        "ViewportIndex in a vertex or evaluation shader needs ShaderViewportIndex or ShaderViewportIndexLayerEXT";
    Vulkan PRIMITIVE_ID "VUID-PrimitiveId-Fragment-04333":
        "PrimitiveId in a fragment shader needs Geometry, Tessellation or mesh shading";
    Vulkan SUBGROUP_SCOPE (SubgroupVoteKHR-07951):
        "the memory scope Subgroup needs GroupNonUniform, SubgroupBallotKHR or SubgroupVoteKHR";
}

impl<'m> Verifier<'m> {
    #[cold]
    fn module_fault(&mut self, rule: &'static Rule, found: String) {
        self.record(rule, || Error::new(ErrorKind::Invalid, format!("{found}; {rule}")));
    }

    pub(super) fn check_header(&mut self) {
        let (module, target) = (self.module, self.target);
        let (version, bound, most) = (module.version(), module.bound(), self.options.max_id_bound);
        if version > target.version() {
            self.module_fault(
                VERSION,
                format!("the module is SPIR-V {version}, too new for {target}"),
            );
        }
        if bound > most {
            self.module_fault(ID_BOUND, format!("the bound is {bound}, and the limit {most}"));
        }
        for view in module.between(PENDING, PENDING + 1).filter(|view| !view.is_defined()) {
            self.fault(view, UNDEFINED);
        }
        let (mut models, mut widths) = (0, 0);
        for view in module.between(0, Section::Globals as usize) {
            self.check_shape(view);
            self.pass(view, GLOBAL);
            match view.op() {
                Op::Capability => self.check_capability(view),
                Op::ExtInstImport => self.check_import(view),
                Op::MemoryModel => {
                    models += 1;
                    self.require(models == 1, view, ONE_MODEL);
                    self.check_models(view);
                }
                Op::SamplerImageAddressingModeNV => {
                    widths += 1;
                    let fits = widths == 1 && matches!(view.literal(0), Some(32 | 64));
                    self.require(fits, view, HANDLE_WIDTH);
                }
                Op::Source => {
                    let has_file = view.arg(2).is_none_or(|file| file.op() == Op::String);
                    self.require(has_file, view, SOURCE);
                }
                Op::SourceContinued => {
                    let before = view.prev().map(View::op);
                    self.require(
                        matches!(before, Some(Op::Source | Op::SourceContinued)),
                        view,
                        SOURCE,
                    );
                }
                _ => {}
            }
        }
        if models == 0 {
            self.module_fault(ONE_MODEL, "the module has no OpMemoryModel".into());
        }
    }

    fn check_capability(&mut self, view: View<'m>) {
        let Some(capability) = view.enumerant::<Capability>(0) else { return };
        let (module, options) = (self.module, self.options);
        let is_taken = match capability {
            Capability::Shader if self.is_vulkan => true,
            Capability::Linkage if options.allow_linkage => true,
            // OpenCL's extensions bring nearly every capability that is not for shaders.
            _ if options.is_any_device && self.is_opencl() => {
                !self.target.environment().finds_foreign(capability)
            }
            _ => self.target.environment().takes(
                capability,
                self.has(Capability::ImageBasic),
                |name| module.declares_extension(name),
            ),
        };
        if !is_taken {
            let target = self.target;
            let is_unchecked = *target == Target::VULKAN_1_1.with_version(Version::V1_4);
            self.advising(is_unchecked, |verifier| {
                verifier.fault_with(view, CAPABILITY, format_args!("{target} has no {capability}"))
            });
        }
        match capability {
            Capability::BindlessTextureNV => {
                self.require(module.handle_width().is_some(), view, HANDLE_WIDTH);
            }
            Capability::CooperativeMatrixKHR if self.is_shader => {
                self.require(self.has(Capability::VulkanMemoryModel), view, MATRIX_MODEL);
            }
            _ => {}
        }
    }

    fn check_models(&mut self, view: View<'m>) {
        let is_physical = matches!(
            view.enumerant(0),
            Some(AddressingModel::Physical32 | AddressingModel::Physical64)
        );
        self.require(!is_physical, view, VULKAN_ADDRESSING);
        if self.is_opencl() {
            let fits = is_physical && view.enumerant(1) == Some(MemoryModel::OpenCL);
            self.require(fits, view, OPENCL_MODELS);
        }
    }

    /// Compares what the module declares with what inference finds.
    pub(super) fn check_declarations(&mut self, interfaces: &[Interface<'m>]) {
        let needs = Needs::of(self.module, self.target, interfaces);
        for unmet in needs.unmet(self.module, self.target) {
            let (module, options) = (self.module, self.options);
            let cause = match unmet.error.site() {
                Some(ErrorSite::Inst(inst)) => Some(module.view(inst)),
                _ => None,
            };
            let sizes_by_id = cause.is_some_and(|own| {
                own.op() == Op::ExecutionModeId
                    && own.enumerant(1) == Some(ExecutionMode::LocalSizeId)
            });
            let rule = match unmet.concern {
                Some(Concern::VariablePointer) if options.relaxes_pointers() => continue,
                Some(Concern::ChosenImage) if options.before_hlsl_legalization => continue,
                // That is checked with the other storage classes.
                Some(Concern::LayoutOnLocal) => continue,
                _ if sizes_by_id
                    && options.allow_localsizeid
                    && module.version() >= Version::V1_2 =>
                {
                    continue;
                }

                Some(Concern::EarlyLayer) => LAYER,
                Some(Concern::EarlyViewportIndex) => VIEWPORT_INDEX,
                Some(Concern::FragmentPrimitiveId) => PRIMITIVE_ID,
                Some(Concern::SubgroupScope) => SUBGROUP_SCOPE,
                Some(Concern::DescriptorArray) => RUNTIME_ARRAY,
                _ => DECLARED,
            };
            let rule = if self.is_vulkan { rule } else { DECLARED };
            self.advising(!unmet.is_enforced, |verifier| verifier.record(rule, || unmet.error));
        }
    }
}
