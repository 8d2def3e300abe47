//! The range of versions, and moving between them.

use spvgen::{Module, Op, Target, Version};
use testkit::{sketch, validate};

fn finalized(env: &str, sketch: &str) -> Module {
    let mut module = sketch::module(env, sketch);
    module.finalize().unwrap();
    module
}

const BUFFER: &str = "OpDecorate %v DescriptorSet 0; OpDecorate %v Binding 0
    OpDecorate %s BufferBlock; OpMemberDecorate %s 0 Offset 0; %s = OpTypeStruct %u32
    %ps = OpTypePointer Uniform %s; %pm = OpTypePointer Uniform %u32; %v = OpVariable %ps Uniform";
const LOCAL: &str = "%p = OpTypePointer Function %u32; %v = OpVariable %p Function";
const PRIVATE: &str = "%p = OpTypePointer Private %u32; %v = OpVariable %p Private; OpStore %v %n";
const EQUAL_TARGETS: &str = "OpSelectionMerge %m None; OpBranchConditional %true %a %a
    %a = OpLabel; %x = OpPhi %u32 %c1 %entry; OpBranchConditional %true %m %b
    %b = OpLabel; OpBranchConditional %true %m %m; %m = OpLabel";
const TEXELS: &str = "OpDecorate %v DescriptorSet 0; OpDecorate %v Binding 0
    %t = OpTypeImage %f32 Buffer 0 0 0 1 Unknown; %st = OpTypeSampledImage %t
    %p = OpTypePointer UniformConstant %st; %v = OpVariable %p UniformConstant
    %f1 = OpTypeFunction %void %t; %f2 = OpTypeFunction %void %st
    %s = OpLoad %st %v; %i = OpImage %t %s; %x = OpImageFetch %v4f32 %i %c0";
const SIZE_IDS: &str = "OpExecutionModeId %main LocalSizeId %c4 %c1 %c1";

#[test]
#[ignore = "needs the tools"]
fn each_bound_is_where_the_validator_draws_it() {
    let vertex_barrier = "OpEntryPoint Vertex %main \"main\"; OpControlBarrier %c3 %c3 %c0";
    let fragment = "OpEntryPoint Fragment %main \"main\"; OpExecutionMode %main OriginUpperLeft";
    for (own, lowest, highest, sketch) in [
        (3, 0, 6, "OpControlBarrier %c2 %c2 %c0"),
        (3, 3, 6, vertex_barrier),
        (3, 3, 6, "%x = OpGroupNonUniformElect %bool %c3"),
        (3, 3, 6, "OpMemoryModel Logical Vulkan"),
        (0, 0, 3, BUFFER),
        (0, 0, 3, PRIVATE),
        (5, 4, 6, PRIVATE),
        (5, 4, 6, "%x = OpSelect %v2u32 %true %xy %xy"),
        (5, 4, 6, &format!("{LOCAL}; OpCopyMemory %v %v Volatile Volatile")),
        (5, 0, 6, &format!("{LOCAL}; OpCopyMemory %v %v Aligned 4")),
        (5, 4, 6, "%x = OpSpecConstantOp %u64 UConvert %c1"),
        (5, 4, 6, &format!("{LOCAL}; OpDecorate %v NonWritable")),
        (5, 5, 6, "%k = OpCopyObject %u32 %n; %x = OpGroupNonUniformBroadcast %u32 %c3 %n %k"),
        (6, 6, 6, &format!("{fragment}; OpTerminateInvocation; %dead = OpLabel")),
        (3, 2, 6, SIZE_IDS),
        (5, 4, 5, TEXELS),
        (5, 0, 5, EQUAL_TARGETS),
    ] {
        let mut module = finalized(&format!("spv1.{own}"), sketch);
        let found = module.requirements();
        let range = [found.lowest_version(), found.highest_version()].map(|end| end.item().minor());
        assert_eq!(range, [lowest, highest], "{sketch}");
        assert_eq!(found.lowest_version().cause().is_some(), lowest > 0, "{sketch}");
        for minor in 0..=6 {
            module.set_version(Version::new(1, minor));
            let verdict = validate(&module.to_words().unwrap(), &format!("spv1.{minor}"));
            assert_eq!(verdict.is_ok(), (lowest..=highest).contains(&minor), "1.{minor}: {sketch}");
        }
    }
}

#[test]
fn an_open_version_becomes_the_lowest_that_fits() {
    for (minor, sketch) in [
        (0, "%p = OpTypePointer StorageBuffer %u32"),
        (3, "%x = OpGroupNonUniformElect %bool %c3"),
        (4, "OpEntryPoint RayGenerationKHR %main \"main\""),
        (4, "OpEntryPoint MeshEXT %main \"main\""),
        (4, &format!("{BUFFER}; %x = OpSelect %v2u32 %true %xy %xy")),
        (5, "%k = OpCopyObject %u32 %n; %x = OpGroupNonUniformBroadcast %u32 %c3 %n %k"),
    ] {
        let mut module = sketch::module("spv1.6", sketch);
        module.set_target(Target::default());
        module.finalize().unwrap();
        assert_eq!(module.version(), Version::new(1, minor), "{sketch}");
        let first = module.to_words().unwrap();
        module.finalize().unwrap();
        assert_eq!(module.to_words().unwrap(), first);
    }
}

#[track_caller]
fn moved(from: &str, to: &str, sketch: &str) -> Module {
    let mut module = finalized(from, sketch);
    validate(&module.to_words().unwrap(), from).unwrap();
    module.retarget(to.parse().unwrap()).unwrap();
    module.assert_consistent();
    assert_eq!(module.version(), to.parse::<Target>().unwrap().version());
    validate(&module.to_words().unwrap(), to).unwrap_or_else(|error| panic!("{error}\n{module}"));
    module
}

#[test]
#[ignore = "needs the tools"]
fn moving_up_rewrites_what_was_removed() {
    let module = moved(
        "vulkan1.0",
        "vulkan1.3",
        &format!("{BUFFER}; %p = OpAccessChain %pm %v %c0; OpStore %p %n"),
    );
    assert_eq!(module.entry_point("main").unwrap().interface().count(), 1);
    moved(
        "spv1.0",
        "spv1.6",
        &format!(
            "%g = OpDecorationGroup; {}",
            BUFFER.replace(
                "OpDecorate %s BufferBlock",
                "OpDecorate %g BufferBlock; OpGroupDecorate %g %s"
            )
        ),
    );
    moved("vulkan1.0", "vulkan1.3", EQUAL_TARGETS);
    moved("vulkan1.0", "vulkan1.3", TEXELS);
    let kernel = "OpEntryPoint Kernel %main \"main\"; %p = OpTypePointer Workgroup %u32
        %v = OpVariable %p Workgroup; %x = OpLessOrGreater %bool %one %one
        %y = OpAtomicCompareExchangeWeak %u32 %v %c2 %c0 %c0 %n %n";
    assert!(moved("spv1.0", "spv1.6", kernel).insts().any(|view| view.op() == Op::FOrdNotEqual));
}

#[test]
#[ignore = "needs the tools"]
fn moving_down_rewrites_or_adds_an_extension() {
    let module = moved("vulkan1.3", "vulkan1.0", "%p = OpTypePointer StorageBuffer %u32");
    assert!(module.declares_extension("SPV_KHR_storage_buffer_storage_class"));
    moved("vulkan1.3", "vulkan1.0", PRIVATE);
    moved("vulkan1.3", "vulkan1.2", SIZE_IDS);
    moved("vulkan1.3", "vulkan1.0", "OpCapability GroupNonUniform");
    let nested = "%a = OpTypeArray %v2u32 %c2; %s = OpTypeStruct %f32 %a; %k = OpUndef %s";
    moved("vulkan1.3", "vulkan1.0", &format!("{nested}; %x = OpSelect %s %true %k %k"));
    let hinted = "OpBranch %h; %h = OpLabel; OpLoopMerge %m %h DependencyLength|PeelCount 3 2
        OpBranchConditional %true %h %m; %m = OpLabel";
    assert!(moved("spv1.4", "spv1.3", hinted).to_string().contains("DependencyLength 3\n"));
    moved("vulkan1.3", "vulkan1.0", "%x = OpSelect %v2u32 %true %xy %xy");
    moved("vulkan1.3", "vulkan1.0", &format!("{LOCAL}; OpDecorate %v NonWritable"));
}

#[test]
fn a_refusal_names_the_instruction_and_changes_nothing() {
    let specialised = "%k = OpSpecConstant %u32 1; OpExecutionModeId %main LocalSizeId %k %k %k";
    for (from, to, sketch, words) in [
        (
            "vulkan1.1",
            "vulkan1.0",
            "%x = OpGroupNonUniformElect %bool %c3",
            ["OpGroupNonUniformElect", "1.3"],
        ),
        ("vulkan1.3", "vulkan1.2", specialised, ["OpExecutionModeId", "maintenance4"]),
        ("vulkan1.2", "vulkan1.1", "OpEntryPoint MeshEXT %main \"main\"", ["OpEntryPoint", "1.4"]),
        ("spv1.0", "vulkan1.0", "OpEntryPoint Kernel %main \"main\"", ["Op", "does not support"]),
    ] {
        let mut module = finalized(from, sketch);
        let before = module.to_words().unwrap();
        let error = module.retarget(to.parse().unwrap()).unwrap_err().to_string();
        assert!(words.iter().all(|word| error.contains(word)), "{error}");
        assert_eq!(module.to_words().unwrap(), before);
    }
}

#[test]
fn an_extension_sets_a_floor_for_a_version_that_is_chosen() {
    let sketch = "%p = OpTypePointer PhysicalStorageBuffer %u32";
    let mut module = sketch::module("spv1.6", sketch);
    module.set_target(Target::default());
    module.finalize().unwrap();
    assert_eq!(module.version(), Version::V1_3);
    assert_eq!(*module.requirements().lowest_version().item(), Version::V1_3);

    let mut built = Module::new(Target::VULKAN_1_0);
    let uint = built.type_of::<u32>();
    built.pointer_type(spvgen::spv::StorageClass::PhysicalStorageBuffer, uint).unwrap();
    assert!(built.finalize().unwrap_err().to_string().contains("needs SPIR-V 1.3"));
}

#[test]
fn what_only_an_extension_page_demands_is_a_warning() {
    for (env, sketch, warning) in [
        ("spv1.0", "OpExtension \"SPV_KHR_float_controls2\"", "it needs SPIR-V 1.2"),
        ("spv1.3", "OpExtension \"SPV_KHR_quad_control\"", "SPV_KHR_maximal_reconvergence"),
        ("spv1.4", "OpExtension \"SPV_KHR_opacity_micromap\"", "SPV_KHR_opacity_micromap needs"),
        ("spv1.2", "OpExtension \"SPV_KHR_8bit_storage\"", "SPIR-V 1.3 or the extension"),
        (
            "vulkan1.1",
            "OpMemoryBarrier %c3 %order; %order = OpConstant %u32 264",
            "GroupNonUniform",
        ),
    ] {
        let mut module = sketch::module(env, &format!("OpMemoryModel Logical GLSL450; {sketch}"));
        module.add_capability(spvgen::spv::Capability::Shader).unwrap();
        let found = module.verify_for(&env.parse().unwrap());
        assert!(found.faults().is_empty(), "{:?}", found.faults());
        assert!(found.warnings().iter().any(|own| own.to_string().contains(warning)), "{sketch}");
    }
}

#[test]
fn a_required_extension_is_one_that_is_there_or_in_the_core() {
    for (env, sketch, expected) in [
        (
            "spv1.0",
            "OpCapability StorageBuffer8BitAccess",
            "8bit_storage storage_buffer_storage_class",
        ),
        ("spv1.3", "OpCapability StorageBuffer8BitAccess", "8bit_storage"),
        (
            "spv1.5",
            "OpCapability RayTracingOpacityMicromapKHR; OpCapability RayTracingKHR",
            "opacity_micromap ray_tracing",
        ),
    ] {
        let mut names: Vec<String> = finalized(env, sketch).extensions().collect();
        names.sort();
        assert_eq!(names.join(" ").replace("SPV_KHR_", ""), expected);
    }
}
