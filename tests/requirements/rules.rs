//! One case for each rule that the grammar lacks, and for each way of reading the grammar.

use spvgen::Module;
use spvgen::spv::Capability;
use std::collections::BTreeSet;
use testkit::{sketch, validate};

fn declared(module: &Module) -> BTreeSet<String> {
    let capabilities = module.capabilities().map(|each| each.to_string());
    capabilities.chain(module.extensions()).filter(|name| name != "Shader").collect()
}

/// Finalizing declares exactly `expected` besides `Shader`, validly, and trimming comes back to it.
#[track_caller]
fn check(env: &str, expected: &str, sketch: &str) {
    let expected: BTreeSet<String> = expected.split_whitespace().map(String::from).collect();
    let mut module = sketch::module(env, sketch);
    let report = |what: String| panic!("{what}\n{}", sketch::text(sketch));
    module.finalize().unwrap_or_else(|error| report(error.to_string()));
    assert_eq!(declared(&module), expected, "{sketch}");
    validate(&module.to_words().unwrap(), env).unwrap_or_else(report);
    for spare in [Capability::Int64, Capability::Float16, Capability::ClipDistance] {
        module.add_capability(spare).unwrap();
    }
    module.add_extension("SPV_KHR_shader_clock").unwrap();
    module.trim_requirements().unwrap();
    let trimmed = declared(&module);
    let is_kept_in_kernels = |name: &&String| *name != "Float16" || !expected.contains("Kernel");
    let extra: Vec<_> =
        trimmed.symmetric_difference(&expected).filter(is_kept_in_kernels).collect();
    let is_implied = |name: &&String| *name == "Int64" && expected.contains("Int64Atomics");
    assert!(extra.iter().all(is_implied), "trimming differs in {extra:?}: {sketch}");
}

/// Whether trimming keeps a capability that is declared in addition.
fn keeps(capability: Capability, env: &str, sketch: &str) -> bool {
    let mut module = sketch::module(env, sketch);
    module.add_capability(capability).unwrap();
    module.finalize().unwrap();
    module.trim_requirements().unwrap();
    module.declares_capability(capability)
}

const KERNEL: &str = "OpEntryPoint Kernel %main \"main\"";
const FRAGMENT: &str =
    "OpEntryPoint Fragment %main \"main\"; OpExecutionMode %main OriginUpperLeft";
const VERTEX: &str = "OpEntryPoint Vertex %main \"main\"";
const GEOMETRY: &str = "OpEntryPoint Geometry %main \"main\"; OpExecutionMode %main InputPoints
    OpExecutionMode %main OutputPoints; OpExecutionMode %main OutputVertices 1";
const BOUND: &str = "OpDecorate %v DescriptorSet 0; OpDecorate %v Binding 0";

/// A block `%v` of one `member`, and a pointer `%p` to that.
fn block(class: &str, kind: &str, member: &str) -> String {
    let bound = if class.starts_with(['S', 'U']) { BOUND } else { "" };
    format!(
        "{bound}; OpDecorate %s {kind}; OpMemberDecorate %s 0 Offset 0; %s = OpTypeStruct {member}
        %ps = OpTypePointer {class} %s; %pm = OpTypePointer {class} {member}
        %v = OpVariable %ps {class}; %p = OpAccessChain %pm %v %c0"
    )
}

/// An image `%i`, loaded from `%v`.
fn image(operands: &str) -> String {
    format!(
        "{BOUND}; %t = OpTypeImage {operands}; %pt = OpTypePointer UniformConstant %t
        %v = OpVariable %pt UniformConstant; %i = OpLoad %t %v"
    )
}

fn built_in(name: &str, class: &str, ty: &str) -> String {
    format!(
        "OpDecorate %v BuiltIn {name}; %p = OpTypePointer {class} {ty}; %v = OpVariable %p {class}"
    )
}

#[test]
#[ignore = "needs the tools"]
fn widths_and_vectors() {
    check("vulkan1.0", "Int64 Float64", "%a = OpUndef %u64; %b = OpUndef %f64");
    check("spv1.0", "Int4TypeINTEL SPV_INTEL_int4", "%t = OpTypeInt 4 0");
    check("spv1.3", "BFloat16TypeKHR SPV_KHR_bfloat16", "%t = OpTypeFloat 16 BFloat16KHR");
    check(
        "vulkan1.0",
        "Int8 Int16 Float16",
        "%a = OpConstant %u8 1; %b = OpConstant %u16 1; %c = OpConstant %f16 1",
    );
    check("vulkan1.0", "Float16", "%p = OpTypePointer Private %f16; %v = OpVariable %p Private");
    check("spv1.3", "LongVectorEXT SPV_EXT_long_vector", "%t = OpTypeVector %f32 8");
    check("spv1.3", "LongVectorEXT SPV_EXT_long_vector", "%t = OpTypeVector %f32 5");
    check(
        "opencl1.2",
        "Kernel Addresses Vector16",
        &format!("{KERNEL}; %t = OpTypeVector %f32 16"),
    );
    check(
        "opencl1.2",
        "Kernel Addresses Int8",
        &format!("{KERNEL}; %t = OpTypePointer Workgroup %u8"),
    );
    check(
        "opencl1.2",
        "Kernel Addresses Float16Buffer",
        &format!("{KERNEL}; %t = OpTypePointer Workgroup %f16"),
    );
    check("opencl1.2", "Kernel Addresses Float16", &format!("{KERNEL}; %h = OpFConvert %f16 %one"));
    let pointers =
        format!("{KERNEL}; %p = OpTypePointer CrossWorkgroup %f32; %t = OpTypeVector %p 2");
    check(
        "spv1.0",
        "Kernel Addresses MaskedGatherScatterINTEL SPV_INTEL_masked_gather_scatter",
        &pointers,
    );

    let odd = sketch::module("spv1.0", "%t = OpTypeInt 13 0").requirements();
    assert!(
        odd.capabilities()
            .iter()
            .any(|c| *c.item() == Capability::ArbitraryPrecisionIntegersALTERA)
    );
}

#[test]
#[ignore = "needs the tools"]
fn narrow_storage_needs_no_arithmetic_capability() {
    for (expected, class, kind, member) in [
        ("StorageBuffer16BitAccess", "StorageBuffer", "Block", "%u16"),
        ("StorageBuffer8BitAccess", "StorageBuffer", "Block", "%u8"),
        ("UniformAndStorageBuffer16BitAccess", "Uniform", "Block", "%u16"),
        ("UniformAndStorageBuffer8BitAccess", "Uniform", "Block", "%u8"),
        ("StoragePushConstant16", "PushConstant", "Block", "%u16"),
        ("StoragePushConstant8", "PushConstant", "Block", "%u8"),
    ] {
        let load = format!("{}; %x = OpLoad {member} %p", block(class, kind, member));
        check("vulkan1.2", expected, &format!("{load}; %y = OpUConvert %u32 %x"));
        let own = if member == "%u8" { "Int8" } else { "Int16" };
        check(
            "vulkan1.2",
            &format!("{expected} {own}"),
            &format!("{load}; %y = OpIAdd {member} %x %x"),
        );
    }
    let named =
        format!("{}; %x = OpLoad %u8 %p; OpName %x \"x\"", block("StorageBuffer", "Block", "%u8"));
    check("vulkan1.2", "StorageBuffer8BitAccess Int8", &named);
    let old = block("Uniform", "BufferBlock", "%f16");
    check("vulkan1.0", "StorageBuffer16BitAccess SPV_KHR_16bit_storage", &old);
    check(
        "vulkan1.1",
        "StorageBuffer16BitAccess Float16",
        &format!("{old}; %whole = OpLoad %s %v"),
    );
    let output =
        "OpDecorate %v Location 0; %p = OpTypePointer Output %f16; %v = OpVariable %p Output
        %h = OpFConvert %f16 %one; OpStore %v %h";
    check("vulkan1.1", "StorageInputOutput16", &format!("{VERTEX}; {output}"));
    let explicit = "WorkgroupMemoryExplicitLayoutKHR SPV_KHR_workgroup_memory_explicit_layout";
    check("vulkan1.2", explicit, &block("Workgroup", "Block", "%u32"));
    for (bits, member) in [(8, "%u8"), (16, "%u16")] {
        let expected = format!("{explicit} WorkgroupMemoryExplicitLayout{bits}BitAccessKHR");
        check("vulkan1.2", &expected, &block("Workgroup", "Block", member));
    }
    let address = "%p = OpTypePointer PhysicalStorageBuffer %u16";
    check("vulkan1.2", "PhysicalStorageBufferAddresses StorageBuffer16BitAccess", address);
}

#[test]
#[ignore = "needs the tools"]
fn images() {
    for (expected, operands) in [
        ("Sampled1D", "%f32 1D 0 0 0 1 Unknown"),
        ("Sampled1D Image1D", "%f32 1D 0 0 0 2 R32f"),
        ("SampledRect ImageRect", "%f32 Rect 0 0 0 2 R32f"),
        ("SampledBuffer ImageBuffer", "%f32 Buffer 0 0 0 2 R32f"),
        ("ImageCubeArray", "%f32 Cube 0 1 0 2 R32f"),
        ("SampledCubeArray", "%f32 Cube 0 1 0 1 Unknown"),
        ("StorageImageMultisample", "%f32 2D 0 0 1 2 R32f"),
        ("StorageImageMultisample ImageMSArray", "%f32 2D 0 1 1 2 R32f"),
        ("InputAttachment", "%f32 SubpassData 0 0 1 2 Unknown"),
        ("Int64 Int64ImageEXT SPV_EXT_shader_image_int64", "%u64 2D 0 0 0 2 Unknown"),
        ("Float16 Float16ImageAMD SPV_AMD_gpu_shader_half_float_fetch", "%f16 2D 0 0 0 1 Unknown"),
    ] {
        check("spv1.0", expected, &image(operands));
    }
    let (unknown, known) = (image("%f32 2D 0 0 0 2 Unknown"), image("%f32 2D 0 0 0 2 Rgba8"));
    check(
        "vulkan1.0",
        "StorageImageReadWithoutFormat",
        &format!("{unknown}; %x = OpImageRead %v4f32 %i %xy"),
    );
    check(
        "vulkan1.0",
        "StorageImageWriteWithoutFormat",
        &format!("{unknown}; OpImageWrite %i %xy %rgba"),
    );
    let lod = "ImageReadWriteLodAMD SPV_AMD_shader_image_load_store_lod";
    check("vulkan1.0", lod, &format!("{known}; OpImageWrite %i %xy %rgba Lod %c1"));
    check("vulkan1.0", "ImageQuery", &format!("{known}; %x = OpImageQuerySize %v2u32 %i"));
    let gather = format!(
        "{}; %st = OpTypeSampledImage %t; %si = OpUndef %st
        %x = OpImageGather %v4f32 %si %uv %c0 Lod %one",
        image("%f32 2D 0 0 0 1 Unknown")
    );
    check("spv1.0", "ImageGatherBiasLodAMD SPV_AMD_texture_gather_bias_lod", &gather);
    let kernel = format!("{KERNEL}; %t = OpTypeImage %void 2D 0 0 0 0 Unknown ReadWrite");
    check("opencl2.0", "Kernel Addresses ImageBasic ImageReadWrite", &kernel);

    let chosen =
        sketch::module("spv1.4", &format!("{known}; %x = OpSelect %t %true %i %i")).requirements();
    assert!(chosen.capabilities().iter().any(|each| *each.item() == Capability::BindlessTextureNV));
}

#[test]
#[ignore = "needs the tools"]
fn arrays_of_descriptors() {
    let buffer = "OpDecorate %t Block; OpMemberDecorate %t 0 Offset 0; %t = OpTypeStruct %u32";
    for (kind, others, class, element) in [
        ("UniformBuffer", "", "Uniform", buffer),
        ("StorageBuffer", "", "StorageBuffer", buffer),
        ("SampledImage", "", "UniformConstant", "%t = OpTypeSampler"),
        ("StorageImage", "", "UniformConstant", "%t = OpTypeImage %f32 2D 0 0 0 2 R32f"),
        (
            "InputAttachment",
            "InputAttachment",
            "UniformConstant",
            "%t = OpTypeImage %f32 SubpassData 0 0 0 2 Unknown",
        ),
        (
            "UniformTexelBuffer",
            "SampledBuffer",
            "UniformConstant",
            "%t = OpTypeImage %f32 Buffer 0 0 0 1 Unknown",
        ),
        (
            "StorageTexelBuffer",
            "SampledBuffer ImageBuffer",
            "UniformConstant",
            "%t = OpTypeImage %f32 Buffer 0 0 0 2 R32f",
        ),
    ] {
        let access = |index: &str| {
            format!(
                "{BOUND}; {element}; %a = OpTypeArray %t %c4; %pa = OpTypePointer {class} %a
                %pt = OpTypePointer {class} %t; %v = OpVariable %pa {class}
                %k = OpCopyObject %u32 %n; %p = OpAccessChain %pt %v {index}; %x = OpLoad %t %p"
            )
        };
        check("spv1.5", others, &access("%c1"));
        check("spv1.5", &format!("{others} {kind}ArrayDynamicIndexing"), &access("%k"));
        let expected = format!("{others} ShaderNonUniform {kind}ArrayNonUniformIndexing");
        for place in ["%k", "%p", "%x"].into_iter().take(if element == buffer { 2 } else { 3 }) {
            check("spv1.5", &expected, &format!("OpDecorate {place} NonUniform; {}", access("%k")));
        }
    }
    let unsized_array = format!(
        "{BOUND}; %t = OpTypeSampler; %a = OpTypeRuntimeArray %t
        %p = OpTypePointer UniformConstant %a; %v = OpVariable %p UniformConstant"
    );
    check("vulkan1.1", "RuntimeDescriptorArray SPV_EXT_descriptor_indexing", &unsized_array);
    check("vulkan1.2", "RuntimeDescriptorArray", &unsized_array);
}

#[test]
#[ignore = "needs the tools"]
fn atomics_scopes_and_semantics() {
    let on = |member: &str, op: &str| {
        format!("{}; %k = OpConstantNull {member}; {op}", block("StorageBuffer", "Block", member))
    };
    check("vulkan1.1", "Int64 Int64Atomics", &on("%u64", "OpAtomicStore %p %c1 %c0 %k"));
    check(
        "vulkan1.1",
        "Int64",
        &on("%u32", "%w = OpUndef %u64; %x = OpAtomicIAdd %u32 %p %c1 %c0 %k"),
    );
    let add = "AtomicFloat64AddEXT Float64 SPV_EXT_shader_atomic_float_add";
    check("vulkan1.1", add, &on("%f64", "%x = OpAtomicFAddEXT %f64 %p %c1 %c0 %k"));
    let min = "AtomicFloat32MinMaxEXT SPV_EXT_shader_atomic_float_min_max";
    check("vulkan1.1", min, &on("%f32", "%x = OpAtomicFMinEXT %f32 %p %c1 %c0 %k"));
    let vector = format!(
        "%h2 = OpTypeVector %f16 2; {}",
        on("%h2", "%x = OpAtomicFMaxEXT %h2 %p %c1 %c0 %k")
    );
    let expected =
        "AtomicFloat16VectorNV Float16 StorageBuffer16BitAccess SPV_NV_shader_atomic_fp16_vector";
    check("vulkan1.1", expected, &vector);

    let barrier = |scope: u32, semantics: u32| {
        format!(
            "%sc = OpConstant %u32 {scope}; %se = OpConstant %u32 {semantics}; OpMemoryBarrier %sc %se"
        )
    };
    check("vulkan1.0", "", &barrier(1, 0xd48));
    check("vulkan1.1", "VulkanMemoryModel SPV_KHR_vulkan_memory_model", &barrier(5, 0x48));
    check("vulkan1.2", "VulkanMemoryModel", &barrier(2, 0x2044));
    check("vulkan1.2", "VulkanMemoryModel VulkanMemoryModelDeviceScope", &barrier(1, 0x2044));
}

#[test]
#[ignore = "needs the tools"]
fn variable_pointers() {
    let buffer = block("StorageBuffer", "Block", "%u32");
    let one = "VariablePointersStorageBuffer";
    check("spv1.3", "", &buffer);
    check(
        "spv1.3",
        one,
        &format!("{buffer}; %q = OpAccessChain %pm %v %c0; %x = OpSelect %pm %true %p %q"),
    );
    check("spv1.3", one, &format!("{buffer}; %x = OpConstantNull %pm"));
    check("spv1.4", one, &format!("{buffer}; %x = OpPtrEqual %bool %p %p"));
    check(
        "spv1.3",
        one,
        &format!("{buffer}; OpDecorate %pm ArrayStride 4; %x = OpPtrAccessChain %pm %p %c1"),
    );
    check(
        "spv1.3",
        one,
        &format!(
            "{buffer}; %pp = OpTypePointer Function %pm; %l = OpVariable %pp Function; OpStore %l %p"
        ),
    );
    let call = "%ft = OpTypeFunction %void %pm; %r = OpFunctionCall %void %f %p
        %f = OpFunction %void None %ft; %a = OpFunctionParameter %pm; %b = OpLabel; OpReturn; OpFunctionEnd";
    check("spv1.3", one, &format!("{buffer}; {call}"));
    let two = format!(
        "{buffer}; %w = OpVariable %ps StorageBuffer; %q = OpAccessChain %pm %w %c0
        %x = OpSelect %pm %true %p %p; %y = OpSelect %pm %true %x %q"
    );
    check("spv1.3", &format!("{one} VariablePointers"), &two);
    let passed = format!(
        "{buffer}; %w = OpVariable %ps StorageBuffer; %ft = OpTypeFunction %void %ps %ps
        %r = OpFunctionCall %void %f %v %w; %f = OpFunction %void None %ft
        %a = OpFunctionParameter %ps; %b = OpFunctionParameter %ps; %l = OpLabel
        %x = OpSelect %ps %true %a %b; OpReturn; OpFunctionEnd"
    );
    check("spv1.3", &format!("{one} VariablePointers"), &passed);
    let shared = "%pm = OpTypePointer Workgroup %u32; %p = OpVariable %pm Workgroup";
    check("spv1.3", "", &format!("{shared}; {call}"));
    check(
        "spv1.0",
        "VariablePointers SPV_KHR_variable_pointers SPV_KHR_storage_buffer_storage_class",
        &format!("{shared}; %x = OpSelect %pm %true %p %p"),
    );
    let address = "%pm = OpTypePointer PhysicalStorageBuffer %u32; %p = OpBitcast %pm %xy; %x = OpSelect %pm %true %p %p";
    check("spv1.3", "PhysicalStorageBufferAddresses SPV_KHR_physical_storage_buffer", address);
}

#[test]
#[ignore = "needs the tools"]
fn subgroups_and_dot_products() {
    check(
        "vulkan1.1",
        "GroupNonUniformArithmetic",
        "%x = OpGroupNonUniformIAdd %u32 %c3 Reduce %n",
    );
    let clustered = "%x = OpGroupNonUniformIAdd %u32 %c3 ClusteredReduce %n %c2";
    check("vulkan1.1", "GroupNonUniformClustered", clustered);
    let count = "%b = OpUndef %v4u32; %x = OpGroupNonUniformBallotBitCount %u32 %c3 Reduce %b";
    check("vulkan1.1", "GroupNonUniformBallot", count);
    let all = format!(
        "{clustered}; {}; %y = OpGroupNonUniformIAdd %u32 %c3 Reduce %n",
        count.replace("%x", "%z")
    );
    check(
        "vulkan1.1",
        "GroupNonUniformArithmetic GroupNonUniformBallot GroupNonUniformClustered",
        &all,
    );
    check("spv1.0", "SPV_AMD_shader_ballot", "%x = OpGroupIAddNonUniformAMD %u32 %c3 Reduce %n");
    let scan = "OpExtension \"SPV_AMD_shader_ballot\"; %x = OpGroupUMin %u32 %c3 InclusiveScan %n";
    check("spv1.0", "Groups SPV_AMD_shader_ballot", scan);
    let mask = built_in("SubgroupEqMask", "Input", "%v4u32");
    check("vulkan1.0", "SubgroupBallotKHR SPV_KHR_shader_ballot", &mask);
    check("vulkan1.1", "GroupNonUniformBallot", &mask);

    check(
        "spv1.6",
        "DotProduct DotProductInput4x8BitPacked",
        "%x = OpUDot %u32 %n %n PackedVectorFormat4x8Bit",
    );
    let bytes = "%t = OpTypeVector %u8 4; %b = OpUndef %t; %x = OpUDot %u32 %b %b";
    check("spv1.6", "DotProduct DotProductInput4x8Bit Int8", bytes);
    check(
        "spv1.5",
        "DotProduct DotProductInputAll SPV_KHR_integer_dot_product",
        "%x = OpUDot %u32 %xy %xy",
    );
    let bfloat = "%b = OpTypeFloat 16 BFloat16KHR; %t = OpTypeVector %b 2; %k = OpUndef %t; %x = OpDot %b %k %k";
    check("spv1.6", "BFloat16TypeKHR BFloat16DotProductKHR SPV_KHR_bfloat16", bfloat);
}

#[test]
#[ignore = "needs the tools"]
fn cooperative_matrices() {
    let base = "CooperativeMatrixKHR VulkanMemoryModel SPV_KHR_cooperative_matrix";
    for (expected, component) in [
        ("", "OpTypeFloat 32"),
        (
            "BFloat16TypeKHR BFloat16CooperativeMatrixKHR SPV_KHR_bfloat16",
            "OpTypeFloat 16 BFloat16KHR",
        ),
        ("Float8EXT Float8CooperativeMatrixEXT SPV_EXT_float8", "OpTypeFloat 8 Float8E4M3EXT"),
    ] {
        let sketch =
            format!("%e = {component}; %m = OpTypeCooperativeMatrixKHR %e %c3 %c16 %c16 %c0");
        check("spv1.6", &format!("{base} {expected}"), &sketch);
        let mut other_model =
            sketch::module("spv1.6", &format!("OpMemoryModel Logical GLSL450; {sketch}"));
        assert!(other_model.finalize().unwrap_err().to_string().contains("Vulkan memory model"));
    }
}

#[test]
#[ignore = "needs the tools"]
fn built_ins() {
    let per_vertex = "OpDecorate %s Block; OpMemberDecorate %s 0 BuiltIn Position
        OpMemberDecorate %s 1 BuiltIn PointSize; OpMemberDecorate %s 2 BuiltIn ClipDistance
        OpMemberDecorate %s 3 BuiltIn CullDistance; %a = OpTypeArray %f32 %c1
        %s = OpTypeStruct %v4f32 %f32 %a %a";
    let output = format!(
        "{per_vertex}; %ps = OpTypePointer Output %s; %v = OpVariable %ps Output; %pf = OpTypePointer Output %f32"
    );
    let access = |stage: &str, indices: &str| {
        format!("{stage}; {output}; %p = OpAccessChain %pf %v {indices}; OpStore %p %one")
    };
    check("vulkan1.0", "", &access(VERTEX, "%c0 %c0"));
    check("vulkan1.0", "", &access(VERTEX, "%c1"));
    check("vulkan1.0", "ClipDistance", &access(VERTEX, "%c2 %c0"));
    check("vulkan1.0", "CullDistance", &access(VERTEX, "%c3 %c0"));
    check(
        "vulkan1.0",
        "ClipDistance CullDistance",
        &format!("{VERTEX}; {output}; %x = OpLoad %s %v"),
    );
    check("vulkan1.0", "Geometry", &access(GEOMETRY, "%c0 %c0"));
    check("vulkan1.0", "Geometry GeometryPointSize", &access(GEOMETRY, "%c1"));
    let evaluation =
        "OpEntryPoint TessellationEvaluation %main \"main\"; OpExecutionMode %main Triangles";
    let inputs = format!(
        "{evaluation}; {per_vertex}; %all = OpTypeArray %s %c3; %ps = OpTypePointer Input %all
        %v = OpVariable %ps Input; %pf = OpTypePointer Input %f32; %p = OpAccessChain %pf %v %c2 %c1"
    );
    check("vulkan1.0", "Tessellation TessellationPointSize", &inputs);

    let written = |stage: &str, name: &str| {
        format!("{stage}; {}; OpStore %v %n", built_in(name, "Output", "%u32"))
    };
    let early = "ShaderViewportIndexLayerEXT SPV_EXT_shader_viewport_index_layer";
    check("vulkan1.1", early, &written(VERTEX, "Layer"));
    check("vulkan1.2", "ShaderLayer", &written(VERTEX, "Layer"));
    check("vulkan1.2", "ShaderViewportIndex", &written(VERTEX, "ViewportIndex"));
    check("vulkan1.2", "Geometry", &written(GEOMETRY, "Layer"));
    check("vulkan1.2", "Geometry MultiViewport", &written(GEOMETRY, "ViewportIndex"));
    let read = |name: &str| format!("{}; %x = OpLoad %u32 %v", built_in(name, "Input", "%u32"));
    check(
        "vulkan1.2",
        "Geometry",
        &format!("{FRAGMENT}; OpDecorate %v Flat; {}", read("PrimitiveId")),
    );
    check(
        "vulkan1.0",
        "DrawParameters SPV_KHR_shader_draw_parameters",
        &format!("{VERTEX}; {}", read("DrawIndex")),
    );
    let hit = format!("OpEntryPoint ClosestHitKHR %main \"main\"; {}", read("PrimitiveId"));
    check("vulkan1.2", "RayTracingKHR SPV_KHR_ray_tracing", &hit);
}

#[test]
#[ignore = "needs the tools"]
fn ray_flags() {
    let query = |flags: &str| {
        format!(
            "{BOUND}; %t = OpTypeAccelerationStructureKHR; %pt = OpTypePointer UniformConstant %t
            %v = OpVariable %pt UniformConstant; %rq = OpTypeRayQueryKHR; %pq = OpTypePointer Function %rq
            %q = OpVariable %pq Function; %as = OpLoad %t %v; %skip = OpConstant %u32 512
            OpRayQueryInitializeKHR %q %as {flags} %c1 %xyz %one %xyz %one"
        )
    };
    let culling = Capability::RayTraversalPrimitiveCullingKHR;
    check("vulkan1.2", "RayQueryKHR SPV_KHR_ray_query", &query("%n"));
    check("vulkan1.2", &format!("RayQueryKHR {culling} SPV_KHR_ray_query"), &query("%skip"));
    assert!(keeps(culling, "vulkan1.2", &query("%n")));
    assert!(!keeps(culling, "vulkan1.2", &query("%c1")));
}

#[test]
#[ignore = "needs the tools"]
fn the_module_as_a_whole() {
    check("spv1.0", "Linkage", "OpDecorate %main LinkageAttributes \"main\" Export");
    let import = "%set = OpExtInstImport \"NonSemantic.Notes\"";
    check("spv1.5", "SPV_KHR_non_semantic_info", import);
    check("spv1.6", "", import);
    let glsl = "%set = OpExtInstImport \"GLSL.std.450\"; OpDecorate %v Location 0
        %p = OpTypePointer Input %f32; %v = OpVariable %p Input";
    check(
        "vulkan1.0",
        "InterpolationFunction",
        &format!("{FRAGMENT}; {glsl}; %x = OpExtInst %f32 %set InterpolateAtCentroid %v"),
    );
    let amd = "%set = OpExtInstImport \"SPV_AMD_shader_trinary_minmax\"; %x = OpExtInst %f32 %set FMin3AMD %one %one %one";
    check("spv1.0", "SPV_AMD_shader_trinary_minmax", amd);
    check("spv1.0", "Kernel", "%x = OpSpecConstantOp %f32 FAdd %one %one");
    let demote = format!("{FRAGMENT}; OpDemoteToHelperInvocation");
    check("vulkan1.2", "DemoteToHelperInvocation SPV_EXT_demote_to_helper_invocation", &demote);
    check("vulkan1.3", "DemoteToHelperInvocation", &demote);
    let helper = format!("{FRAGMENT}; %x = OpIsHelperInvocationEXT %bool");
    check("vulkan1.3", "DemoteToHelperInvocation SPV_EXT_demote_to_helper_invocation", &helper);
}

#[test]
fn what_no_rule_decides_is_kept() {
    for capability in [Capability(9999), Capability::ImageMipmap, Capability::VectorComputeINTEL] {
        assert!(keeps(capability, "spv1.3", ""), "{capability}");
    }
    let mut module =
        sketch::module("spv1.3", "OpExtension \"SPV_ACME_rockets\"; OpCapability Float64");
    module.trim_requirements().unwrap();
    assert_eq!(declared(&module), BTreeSet::from(["SPV_ACME_rockets".into()]));
}
