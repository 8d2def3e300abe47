//! What belongs to another client API than the target's.

use crate::ir::{Module, Slot, TypeView, View};
use crate::spv::{
    BuiltIn, Capability, Decoration, Environment, ExecutionMode, ExecutionModel, Op, Section,
    StorageClass, Target, Version,
};

/// Whether no device takes the capability, though a library that is yet to be linked may have it.
pub(super) fn is_only_for_libraries(capability: Capability, environment: Environment) -> bool {
    capability == Capability::Linkage
        && matches!(environment, Environment::Vulkan(..) | Environment::OpenGl(..))
}

/// Whether the client API refuses `LocalSizeId` even in a version of SPIR-V that has it.
pub(super) fn refuses_size_ids(target: &Target) -> bool {
    matches!(target.environment(), Environment::Vulkan(1, ..3))
        && !(target.has_device() && target.supports_extension("VK_KHR_maintenance4"))
}

/// Whether a module of the target's version may use `LocalSizeId` there.
pub(crate) fn has_size_ids(target: &Target) -> bool {
    target.version() >= Version::V1_2 && !refuses_size_ids(target)
}

/// The instructions that use what only OpenGL has and no capability guards, each with the reason.
pub(super) fn opengl_features(module: &Module) -> impl Iterator<Item = (Slot, &'static str)> {
    let modes = module.section(Section::ExecutionModes).filter_map(|mode| {
        let reason = match mode.enumerant(1)? {
            ExecutionMode::OriginLowerLeft => "Vulkan has only OriginUpperLeft",
            ExecutionMode::PixelCenterInteger => "Vulkan's pixel centres are at half-integers",
            _ => return None,
        };
        Some((mode, reason))
    });
    let decorations = module.section(Section::Annotations).filter_map(|decoration| {
        let at = match decoration.op() {
            Op::Decorate => 1,
            Op::MemberDecorate => 2,
            _ => return None,
        };
        let reason = match decoration.enumerant(at)? {
            Decoration::GLSLShared | Decoration::GLSLPacked => "Vulkan has only explicit layouts",
            Decoration::BuiltIn if decoration.enumerant(at + 1) == Some(BuiltIn::VertexId) => {
                "Vulkan has VertexIndex, and no VertexId"
            }
            _ => return None,
        };
        Some((decoration, reason))
    });
    let vertex_stages = module.entry_points().filter(|own| own.model() == ExecutionModel::Vertex);
    let instances = vertex_stages
        .flat_map(|entry| entry.interface())
        .filter(|variable| variable.built_in() == Some(BuiltIn::InstanceId))
        .map(|variable| (variable, "Vulkan's vertex stage has InstanceIndex, and no InstanceId"));
    let uniforms = module.global_variables().filter(|variable| is_loose_uniform(*variable));
    let uniforms = uniforms.map(|variable| (variable, "Vulkan has no uniforms outside blocks"));
    let all = modes.chain(decorations).chain(instances).chain(uniforms);
    all.map(|(view, reason)| (view.slot(), reason))
}

fn is_loose_uniform(variable: View<'_>) -> bool {
    let is_data = |ty: TypeView| {
        let inner = ty.through_arrays().last().unwrap_or(ty);
        matches!(
            inner.op(),
            Op::TypeBool | Op::TypeInt | Op::TypeFloat | Op::TypeVector | Op::TypeMatrix
        )
    };
    let holds_data = |ty: TypeView| match ty.op() {
        Op::TypeStruct => ty.args().filter_map(View::as_type).any(is_data),
        _ => is_data(ty),
    };
    variable.op() == Op::Variable
        && variable.storage_class() == Some(StorageClass::UniformConstant)
        && variable.element_type().is_some_and(holds_data)
}
