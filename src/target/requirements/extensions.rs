//! What each extension's own page demands: a version of SPIR-V, and other extensions.

use super::rules::Strength::{self, Advised, Always};
use crate::grammar::Availability;
use crate::spv::{Capability, Version};

struct Page {
    name: &'static str,
    first_version: Version,
    /// Who objects to an earlier version. No validator asks for the other extensions.
    strength: Strength,
    requires: &'static [Prerequisite],
}

struct Prerequisite {
    /// The extension that asks for it. This also keeps equal entries at addresses of their own.
    dependant: &'static str,
    /// Any one of its extensions will do, and so will the version that absorbed them.
    availability: Availability,
    only_with: Option<Capability>,
}

/// `NAME: version strength, needs [any of these] or version if capability;`
macro_rules! pages {
    ($($name:ident: $first:ident $strength:ident
        $(, needs [$($other:ident),+] $(or $core:ident)? $(if $capability:ident)?)*;)*) => {
        &[$(Page {
            name: stringify!($name),
            first_version: Version::$first,
            strength: $strength,
            requires: &[$(Prerequisite {
                dependant: stringify!($name),
                availability: Availability {
                    capabilities: &[],
                    extensions: &[$(stringify!($other)),+],
                    first_version: [$(Some(Version::$core),)? None][0],
                    last_version: None,
                },
                only_with: [$(Some(Capability::$capability),)? None][0],
            }),*],
        }),*]
    };
}

/// Every extension that needs more than SPIR-V 1.0.
static PAGES: &[Page] = pages! {
    SPV_AMDX_shader_enqueue: V1_4 Advised;
    SPV_ARM_cooperative_matrix_layouts: V1_6 Advised, needs [SPV_KHR_cooperative_matrix];
    SPV_ARM_graph: V1_0 Advised, needs [SPV_ARM_tensors];
    SPV_EXT_descriptor_heap: V1_0 Advised, needs [SPV_KHR_untyped_pointers];
    SPV_EXT_long_vector: V1_3 Advised;
    SPV_EXT_mesh_shader: V1_4 Always;
    SPV_EXT_ocp_microscaling_types: V1_0 Advised, needs [SPV_EXT_float8];
    SPV_EXT_opacity_micromap: V1_4 Advised, needs [SPV_KHR_ray_query, SPV_KHR_ray_tracing];
    SPV_EXT_physical_storage_buffer: V1_3 Advised;
    SPV_EXT_shader_atomic_float16_add: V1_0 Advised, needs [SPV_EXT_shader_atomic_float_add];
    SPV_EXT_shader_invocation_reorder: V1_4 Always, needs [SPV_KHR_ray_tracing],
        needs [SPV_KHR_physical_storage_buffer, SPV_EXT_physical_storage_buffer] or V1_5;
    SPV_EXT_shader_subgroup_partitioned: V1_3 Advised;
    SPV_KHR_8bit_storage: V1_0 Advised, needs [SPV_KHR_storage_buffer_storage_class] or V1_3;
    SPV_KHR_abort: V1_0 Advised, needs [SPV_KHR_constant_data];
    SPV_KHR_cooperative_matrix: V1_3 Advised;
    SPV_KHR_float_controls2: V1_2 Advised;
    SPV_KHR_opacity_micromap: V1_4 Always, needs [SPV_KHR_ray_query, SPV_KHR_ray_tracing];
    SPV_KHR_physical_storage_buffer: V1_3 Advised;
    SPV_KHR_quad_control: V1_3 Advised, needs [SPV_KHR_maximal_reconvergence];
    SPV_KHR_ray_cull_mask: V1_4 Advised, needs [SPV_KHR_ray_tracing];
    SPV_KHR_ray_tracing: V1_4 Advised;
    SPV_KHR_ray_tracing_position_fetch: V1_4 Advised,
        needs [SPV_KHR_ray_query, SPV_KHR_ray_tracing];
    SPV_KHR_relaxed_extended_instruction: V1_0 Advised, needs [SPV_KHR_non_semantic_info] or V1_6;
    SPV_KHR_subgroup_rotate: V1_3 Advised;
    SPV_KHR_subgroup_uniform_control_flow: V1_3 Advised;
    SPV_KHR_variable_pointers: V1_0 Advised, needs [SPV_KHR_storage_buffer_storage_class] or V1_3;
    SPV_KHR_vulkan_memory_model: V1_3 Always;
    SPV_KHR_workgroup_memory_explicit_layout: V1_4 Always;
    SPV_NV_cluster_acceleration_structure: V1_4 Always;
    SPV_NV_cooperative_matrix: V1_3 Advised, needs [SPV_KHR_vulkan_memory_model] or V1_5;
    SPV_NV_cooperative_matrix2: V1_6 Advised, needs [SPV_KHR_cooperative_matrix],
        needs [SPV_NV_tensor_addressing] if CooperativeMatrixTensorAddressingNV;
    SPV_NV_cooperative_matrix_decode_vector: V1_6 Advised, needs [SPV_NV_cooperative_matrix2];
    SPV_NV_cooperative_vector: V1_6 Advised;
    SPV_NV_displacement_micromap: V1_4 Advised;
    SPV_NV_linear_swept_spheres: V1_4 Always;
    SPV_NV_ray_tracing_motion_blur: V1_4 Advised, needs [SPV_KHR_ray_tracing];
    SPV_NV_shader_invocation_reorder: V1_4 Always, needs [SPV_KHR_ray_tracing],
        needs [SPV_KHR_physical_storage_buffer, SPV_EXT_physical_storage_buffer] or V1_5;
    SPV_NV_shader_sm_builtins: V1_3 Advised;
    SPV_NV_shader_subgroup_partitioned: V1_3 Advised;
    SPV_NV_stereo_view_rendering: V1_0 Advised, needs [SPV_NV_viewport_array2];
    SPV_NV_tensor_addressing: V1_6 Advised;
    SPV_QCOM_bfloat16_muladd: V1_0 Advised, needs [SPV_KHR_bfloat16];
    SPV_QCOM_cooperative_matrix_conversion: V1_3 Always, needs [SPV_KHR_cooperative_matrix];
    SPV_QCOM_image_processing: V1_4 Always;
    SPV_QCOM_image_processing2: V1_4 Always;
    SPV_QCOM_image_processing3: V1_4 Advised;
    SPV_QCOM_subgroup_size: V1_1 Advised;
    SPV_VALVE_mixed_float_dot_product: V1_0 Advised,
        needs [SPV_KHR_bfloat16] if DotProductBFloat16AccVALVE,
        needs [SPV_EXT_float8] if DotProductFloat8AccFloat32VALVE;
};

fn page(extension: &str) -> Option<&'static Page> {
    PAGES.iter().find(|page| page.name == extension)
}

/// The first version that may declare the extension.
pub(super) fn floor(extension: &str) -> (Version, Strength) {
    page(extension).map_or((Version::V1_0, Always), |page| (page.first_version, page.strength))
}

/// What must be there beside the extension, in a module with these capabilities.
pub(super) fn prerequisites<'a>(
    extension: &str,
    given: &'a [Capability],
) -> impl Iterator<Item = &'static Availability> + use<'a> {
    let all = page(extension).into_iter().flat_map(|page| page.requires);
    let own = all.filter(|each| each.only_with.is_none_or(|only| given.contains(&only)));
    own.map(|each| &each.availability)
}

/// The extension that has this prerequisite.
pub(super) fn dependant(prerequisite: &Availability) -> Option<&'static str> {
    let mut all = PAGES.iter().flat_map(|page| page.requires);
    all.find(|each| std::ptr::eq(&each.availability, prerequisite)).map(|each| each.dependant)
}

#[cfg(test)]
mod tests {
    use super::super::catalogue::decided_extension;
    use super::*;

    #[test]
    fn every_name_is_that_of_a_known_extension() {
        for page in PAGES {
            let others = page.requires.iter().flat_map(|each| each.availability.extensions);
            for name in others.chain([&page.name]) {
                assert!(decided_extension(name).is_some(), "{name}");
            }
        }
    }
}
