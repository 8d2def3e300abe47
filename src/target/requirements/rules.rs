//! The rules that the grammar lacks. `triggers` finds the instructions that they apply to.

use crate::grammar::Availability;
use crate::spv::{Capability, Environment, Version};
use Strength::*;

/// Who objects when a need is not met.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Strength {
    /// Any validator.
    Always,
    /// A validator under Vulkan's rules.
    Vulkan,
    /// A validator under the rules of Vulkan 1.0.
    FirstVulkan,
    /// A validator, unless this capability is declared.
    Unless(Capability),
    /// Only the specification, and so perhaps a driver.
    Advised,
    /// It depends on what happens at run time. Every capability listed is kept, and none is added.
    Possible,
}

impl Strength {
    pub(super) fn is_enforced(self, environment: Environment, has: &[Capability]) -> bool {
        match self {
            Always => true,
            Vulkan => matches!(environment, Environment::Vulkan(..)),
            FirstVulkan => environment == Environment::Vulkan(1, 0),
            Unless(capability) => !has.contains(&capability),
            Advised | Possible => false,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Rule {
    pub(super) availability: &'static Availability,
    pub(super) strength: Strength,
}

impl Rule {
    pub(super) fn with(self, strength: Strength) -> Rule {
        Rule { strength, ..self }
    }
}

const ANYWHERE: Availability = Availability {
    capabilities: &[],
    extensions: &[],
    first_version: Some(Version::V1_0),
    last_version: None,
};

/// `NAME: strength, what;` where `what` is `[any of these capabilities]`, `from` a version `or` an
/// extension, or `until` a version.
macro_rules! rules {
    ($($name:ident: $strength:expr, $([$($capability:ident),+])? $(from $first:ident)?
        $(or $extension:literal)? $(until $last:ident)?;)*) => {$(
        pub(super) static $name: Rule = {
            // A static of its own, because its address identifies the rule.
            static ENTRY: Availability = Availability {
                $(capabilities: &[$(Capability::$capability),+],)?
                $(first_version: Some(Version::$first),)?
                $(extensions: &[$extension],)?
                $(last_version: Some(Version::$last),)?
                ..ANYWHERE
            };
            Rule { strength: $strength, availability: &ENTRY }
        };
    )*};
}

rules! {
    // The module as a whole.
    SHADER: Always, [Shader];
    KERNEL: Always, [Kernel];
    PHYSICAL_ADDRESSING: Always, [Addresses];
    NO_ENTRY_POINT: Always, [Linkage];
    NON_SEMANTIC_IMPORT: Always, from V1_6 or "SPV_KHR_non_semantic_info";

    // Declaring a scalar or vector type.
    INT64: Always, [Int64];
    FLOAT64: Always, [Float64];
    INT4: Always, [Int4TypeINTEL, ArbitraryPrecisionIntegersALTERA];
    ODD_INT: Always, [ArbitraryPrecisionIntegersALTERA];
    INT8_TYPE: Always, [Int8, StorageBuffer8BitAccess, StoragePushConstant8,
        WorkgroupMemoryExplicitLayout8BitAccessKHR];
    INT16_TYPE: Always, [Int16, StorageBuffer16BitAccess, StoragePushConstant16,
        StorageInputOutput16, WorkgroupMemoryExplicitLayout16BitAccessKHR];
    FLOAT16_TYPE: Always, [Float16, Float16Buffer, StorageBuffer16BitAccess, StoragePushConstant16,
        StorageInputOutput16, WorkgroupMemoryExplicitLayout16BitAccessKHR];
    KERNEL_FLOAT16_TYPE: Always, [Float16Buffer, Float16];
    VECTOR16: Always, [Vector16, LongVectorEXT, VectorAnyINTEL];
    LONG_VECTOR: Always, [LongVectorEXT, VectorAnyINTEL];
    POINTER_VECTOR: Always, [MaskedGatherScatterINTEL];

    // A narrow value that is more than loaded, stored, copied or converted; a narrow constant; or a
    // narrow variable in a class that has no storage capability.
    INT8: Always, [Int8];
    INT16: Always, [Int16];
    FLOAT16: Always, [Float16];

    // Narrow data in memory. A validator stops asking once the type's own capability is declared.
    BUFFER8: Always, [StorageBuffer8BitAccess];
    BUFFER16: Always, [StorageBuffer16BitAccess];
    UNIFORM8: Always, [UniformAndStorageBuffer8BitAccess];
    UNIFORM16: Always, [UniformAndStorageBuffer16BitAccess];
    PUSH_CONSTANT8: Always, [StoragePushConstant8];
    PUSH_CONSTANT16: Always, [StoragePushConstant16];
    INPUT_OUTPUT16: Always, [StorageInputOutput16];
    WORKGROUP8: Always, [WorkgroupMemoryExplicitLayout8BitAccessKHR];
    WORKGROUP16: Always, [WorkgroupMemoryExplicitLayout16BitAccessKHR];
    // A validator counts what lies behind a struct's pointer as part of the struct.
    NARROW_BEHIND_POINTER: Possible, [Int8, Int16, Float16, UniformAndStorageBuffer8BitAccess,
        UniformAndStorageBuffer16BitAccess, StoragePushConstant8, StoragePushConstant16];
    NARROW_COPY: Possible, [Int8, Int16, StorageBuffer8BitAccess, StorageBuffer16BitAccess,
        UniformAndStorageBuffer8BitAccess, UniformAndStorageBuffer16BitAccess, StoragePushConstant8,
        StoragePushConstant16, StorageInputOutput16, WorkgroupMemoryExplicitLayout8BitAccessKHR,
        WorkgroupMemoryExplicitLayout16BitAccessKHR];

    // Variables.
    WORKGROUP_BLOCK: Vulkan, [WorkgroupMemoryExplicitLayoutKHR];
    RUNTIME_DESCRIPTOR_ARRAY: Vulkan, [RuntimeDescriptorArray];

    // Image types. A validator asks for the first five only where the image is read or written.
    STORAGE_1D: Advised, [Image1D];
    STORAGE_RECT: Advised, [ImageRect];
    STORAGE_BUFFER_IMAGE: Advised, [ImageBuffer];
    STORAGE_CUBE_ARRAY: Advised, [ImageCubeArray];
    STORAGE_MULTISAMPLED_ARRAY: Advised, [ImageMSArray];
    STORAGE_MULTISAMPLED: Always, [StorageImageMultisample];
    SAMPLED_CUBE_ARRAY: Advised, [SampledCubeArray];
    INT64_IMAGE: Advised, [Int64ImageEXT];
    FLOAT16_IMAGE: Advised, [Float16ImageAMD];
    KERNEL_IMAGE: Advised, [ImageBasic];
    KERNEL_READ_WRITE_IMAGE: Advised, [ImageReadWrite];

    // Image instructions.
    READ_WITHOUT_FORMAT: Vulkan, [StorageImageReadWithoutFormat];
    WRITE_WITHOUT_FORMAT: Vulkan, [StorageImageWriteWithoutFormat];
    READ_WRITE_LOD: Always, [ImageReadWriteLodAMD];
    KERNEL_READ_WRITE_LOD: Advised, [ImageMipmap, ImageReadWriteLodAMD];
    GATHER_BIAS_LOD: Always, [ImageGatherBiasLodAMD];
    LINEAR_GATHER: Always, [ImageGatherLinearQCOM];
    EXTENDED_GATHER: Always, [ImageGatherExtendedModesQCOM];
    WAIT_QUEUES: Advised, [MultipleWaitQueuesQCOM];
    CHOSEN_IMAGE: Always, [BindlessTextureNV];

    // An index into an array of descriptors that is not constant, or is `NonUniform`.
    DYNAMIC_UNIFORM_BUFFER: Advised, [UniformBufferArrayDynamicIndexing];
    DYNAMIC_STORAGE_BUFFER: Advised, [StorageBufferArrayDynamicIndexing];
    DYNAMIC_SAMPLED_IMAGE: Advised, [SampledImageArrayDynamicIndexing];
    DYNAMIC_STORAGE_IMAGE: Advised, [StorageImageArrayDynamicIndexing];
    DYNAMIC_INPUT_ATTACHMENT: Advised, [InputAttachmentArrayDynamicIndexing];
    DYNAMIC_UNIFORM_TEXELS: Advised, [UniformTexelBufferArrayDynamicIndexing];
    DYNAMIC_STORAGE_TEXELS: Advised, [StorageTexelBufferArrayDynamicIndexing];
    DYNAMIC_TENSOR: Advised, [StorageTensorArrayDynamicIndexingARM];
    NON_UNIFORM_UNIFORM_BUFFER: Advised, [UniformBufferArrayNonUniformIndexing];
    NON_UNIFORM_STORAGE_BUFFER: Advised, [StorageBufferArrayNonUniformIndexing];
    NON_UNIFORM_SAMPLED_IMAGE: Advised, [SampledImageArrayNonUniformIndexing];
    NON_UNIFORM_STORAGE_IMAGE: Advised, [StorageImageArrayNonUniformIndexing];
    NON_UNIFORM_INPUT_ATTACHMENT: Advised, [InputAttachmentArrayNonUniformIndexing];
    NON_UNIFORM_UNIFORM_TEXELS: Advised, [UniformTexelBufferArrayNonUniformIndexing];
    NON_UNIFORM_STORAGE_TEXELS: Advised, [StorageTexelBufferArrayNonUniformIndexing];
    NON_UNIFORM_TENSOR: Advised, [StorageTensorArrayNonUniformIndexingARM];
    // A descriptor heap has no array type to say what is indexed.
    ANY_INDEXING: Possible, [UniformBufferArrayDynamicIndexing, StorageBufferArrayDynamicIndexing,
        SampledImageArrayDynamicIndexing, StorageImageArrayDynamicIndexing,
        InputAttachmentArrayDynamicIndexing, UniformTexelBufferArrayDynamicIndexing,
        StorageTexelBufferArrayDynamicIndexing, UniformBufferArrayNonUniformIndexing,
        StorageBufferArrayNonUniformIndexing, SampledImageArrayNonUniformIndexing,
        StorageImageArrayNonUniformIndexing, InputAttachmentArrayNonUniformIndexing,
        UniformTexelBufferArrayNonUniformIndexing, StorageTexelBufferArrayNonUniformIndexing,
        RuntimeDescriptorArray];

    // Atomics and the memory model.
    INT64_ATOMIC: Always, [Int64Atomics];
    FLOAT16_ATOMIC_ADD: Always, [AtomicFloat16AddEXT];
    FLOAT32_ATOMIC_ADD: Always, [AtomicFloat32AddEXT];
    FLOAT64_ATOMIC_ADD: Always, [AtomicFloat64AddEXT];
    FLOAT16_ATOMIC_MIN_MAX: Always, [AtomicFloat16MinMaxEXT];
    FLOAT32_ATOMIC_MIN_MAX: Always, [AtomicFloat32MinMaxEXT];
    FLOAT64_ATOMIC_MIN_MAX: Always, [AtomicFloat64MinMaxEXT];
    VECTOR_ATOMIC: Always, [AtomicFloat16VectorNV];
    VULKAN_MEMORY_MODEL: Always, [VulkanMemoryModel];
    DEVICE_SCOPE: Always, [VulkanMemoryModelDeviceScope];
    // Vulkan's rule for the memory scope `Subgroup`. An extension serves only a module that has it.
    SUBGROUP_SCOPE: FirstVulkan, [GroupNonUniform];
    EXTENDED_SUBGROUP_SCOPE: FirstVulkan, [GroupNonUniform, SubgroupBallotKHR, SubgroupVoteKHR];

    // A logical pointer that is chosen, loaded, stored, returned, compared or offset.
    VARIABLE_BUFFER_POINTER: Always, [VariablePointersStorageBuffer];
    VARIABLE_POINTER: Always, [VariablePointers];
    POINTER_INTO_TWO_BUFFERS: Always, [VariablePointers];

    // Subgroup arithmetic, by its group operation.
    GROUP_ARITHMETIC: Advised, [GroupNonUniformArithmetic];

    // Dot products and cooperative matrices, by the type of their operands.
    PACKED_DOT: Advised, [DotProductInput4x8BitPacked];
    DOT_4X8: Advised, [DotProductInput4x8Bit, DotProductInputAll];
    ANY_DOT: Advised, [DotProductInputAll];
    BFLOAT16_DOT: Always, [BFloat16DotProductKHR];
    BFLOAT16_MATRIX: Always, [BFloat16CooperativeMatrixKHR];
    FLOAT8_MATRIX: Always, [Float8CooperativeMatrixEXT];
    INT4_MATRIX: Advised, [Int4CooperativeMatrixINTEL];
    ARM_MATRIX_LAYOUT: Advised, [CooperativeMatrixLayoutsARM];

    // Built-ins. The first four apply where it is accessed, the others by stage.
    CLIP_DISTANCE: Advised, [ClipDistance];
    CULL_DISTANCE: Advised, [CullDistance];
    TESSELLATION_POINT_SIZE: Advised, [TessellationPointSize];
    GEOMETRY_POINT_SIZE: Advised, [GeometryPointSize];
    EARLY_LAYER: Vulkan, [ShaderLayer, ShaderViewportIndexLayerEXT];
    EARLY_VIEWPORT_INDEX: Vulkan, [ShaderViewportIndex, ShaderViewportIndexLayerEXT];
    GEOMETRY_VIEWPORT_INDEX: Advised, [MultiViewport];
    FRAGMENT_PRIMITIVE_ID: Vulkan, [Geometry, Tessellation, MeshShadingEXT, MeshShadingNV];
    VERTEX_DRAW_INDEX: Advised, [DrawParameters];

    // Ray tracing: flags, and the motion forms of hit objects, which need both of their pair.
    PRIMITIVE_CULLING: Advised, [RayTraversalPrimitiveCullingKHR];
    OPACITY_MICROMAP: Always, [RayTracingOpacityMicromapEXT];
    MOTION_BLUR: Advised, [RayTracingMotionBlurNV];
    REORDER: Advised, [ShaderInvocationReorderEXT];
    REORDER_NV: Advised, [ShaderInvocationReorderNV];

    // Versions.
    BARRIER_IN_ANY_STAGE: Always, from V1_3;
    WIDE_INTERFACE: Always, from V1_4;
    NARROW_INTERFACE: Always, until V1_3;
    WIDE_SELECT: Always, from V1_4;
    TWO_MEMORY_OPERANDS: Always, from V1_4;
    SPEC_CONSTANT_U_CONVERT: Always, from V1_4;
    NON_WRITABLE_LOCAL: Always, from V1_4;
    DYNAMIC_BROADCAST: Always, from V1_5;
    POINTER_VECTOR_BITCAST: Always, from V1_5 or "SPV_KHR_physical_storage_buffer";
    LAYOUT_ON_LOCAL: Vulkan, until V1_4;
    SAMPLED_BUFFER_IMAGE: Always, until V1_5;
    EQUAL_BRANCH_TARGETS: Always, until V1_5;
}

/// The `OpGroup*NonUniformAMD` instructions, for which the extension stands in for `Groups`.
pub(super) static AMD_BALLOT: Rule = Rule {
    strength: Unless(Capability::Groups),
    availability: &Availability {
        extensions: &["SPV_AMD_shader_ballot"],
        first_version: None,
        ..ANYWHERE
    },
};

/// What to call the subject of a rule about versions, where the instruction alone does not show it.
pub(super) static SUBJECTS: &[(Rule, &str)] = &[
    (BARRIER_IN_ANY_STAGE, "a control barrier in this stage"),
    (WIDE_INTERFACE, "listing a variable that is not an input or output"),
    (NARROW_INTERFACE, "an interface that does not list each global used exactly once"),
    (WIDE_SELECT, "selecting a composite with one condition"),
    (TWO_MEMORY_OPERANDS, "a second memory operand"),
    (DYNAMIC_BROADCAST, "an index that is not constant"),
    (LAYOUT_ON_LOCAL, "explicit layout on a Function or Private variable's type, under Vulkan,"),
    (SAMPLED_BUFFER_IMAGE, "a sampled image of Dim Buffer"),
    (EQUAL_BRANCH_TARGETS, "a branch with equal targets"),
];

/// Extensions that no entry of the grammar names, and that a rule above decides.
pub(super) const RULED_EXTENSIONS: &[&str] = &["SPV_KHR_non_semantic_info"];

/// Capabilities that no entry of the grammar asks for, and that the rules above decide in full.
/// Any other such capability is never trimmed.
pub(super) static RULED: &[Rule] = &[
    INT64,
    FLOAT64,
    INT8_TYPE,
    INT16_TYPE,
    FLOAT16_TYPE,
    UNIFORM8,
    UNIFORM16,
    VECTOR16,
    WORKGROUP_BLOCK,
    STORAGE_1D,
    STORAGE_RECT,
    STORAGE_BUFFER_IMAGE,
    STORAGE_CUBE_ARRAY,
    STORAGE_MULTISAMPLED_ARRAY,
    STORAGE_MULTISAMPLED,
    SAMPLED_CUBE_ARRAY,
    FLOAT16_IMAGE,
    KERNEL_IMAGE,
    KERNEL_READ_WRITE_IMAGE,
    READ_WITHOUT_FORMAT,
    WRITE_WITHOUT_FORMAT,
    READ_WRITE_LOD,
    GATHER_BIAS_LOD,
    ANY_INDEXING,
    DYNAMIC_TENSOR,
    NON_UNIFORM_TENSOR,
    INT64_ATOMIC,
    DEVICE_SCOPE,
    PACKED_DOT,
    DOT_4X8,
    BFLOAT16_DOT,
    BFLOAT16_MATRIX,
    FLOAT8_MATRIX,
    TESSELLATION_POINT_SIZE,
    GEOMETRY_POINT_SIZE,
];

/// Capabilities that also permit things that no rule here looks for. They are never trimmed.
pub(super) const OPEN_ENDED: &[Capability] = &[
    Capability::BindlessTextureNV,
    Capability::CooperativeMatrixConversionsNV,
    Capability::DescriptorHeapEXT,
    Capability::FunctionPointersINTEL,
    Capability::IndirectReferencesINTEL,
    Capability::MaskedGatherScatterINTEL,
    Capability::PushConstantBanksNV,
    Capability::SubgroupAvcMotionEstimationChromaINTEL,
    Capability::SubgroupAvcMotionEstimationIntraINTEL,
    Capability::TileShadingQCOM,
    Capability::TransformFeedback,
    Capability::VectorAnyINTEL,
    Capability::VectorComputeINTEL,
];

/// Whether the type of a `Function` or `Private` variable may have offsets and strides.
pub(crate) fn allows_layout_on_locals(environment: Environment, version: Version) -> bool {
    !LAYOUT_ON_LOCAL.strength.is_enforced(environment, &[])
        || LAYOUT_ON_LOCAL.availability.last_version.is_none_or(|last| version <= last)
}
