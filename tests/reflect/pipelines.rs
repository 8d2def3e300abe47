//! What a pipeline layout is made from must be what Vulkan asks for.

use spvgen::reflect::Reflection;
use testkit::sketch;

const BOUND: &str = "OpDecorate %v DescriptorSet 0; OpDecorate %v Binding 0";

fn reflect(sketch: &str) -> Reflection {
    sketch::module("vulkan1.2", sketch).reflect().unwrap()
}

fn push_constants(member: &str, offset: u32) -> String {
    format!(
        "OpDecorate %s Block; OpMemberDecorate %s 0 Offset {offset}; %s = OpTypeStruct {member}
        %ps = OpTypePointer PushConstant %s; %push = OpVariable %ps PushConstant"
    )
}

#[test]
fn what_an_entry_point_only_lists_is_used() {
    let found = reflect(&format!(
        "OpEntryPoint GLCompute %main \"main\" %v %push; {BOUND}; %t = OpTypeSampler
        %p = OpTypePointer UniformConstant %t; %v = OpVariable %p UniformConstant; {}",
        push_constants("%u32", 0)
    ));
    let (entry, binding) = (&found.entry_points[0], &found.bindings[0]);
    assert_eq!((entry.bindings.len(), entry.push_constants), (1, Some(0)));
    assert_eq!((binding.used, binding.read, found.push_constants[0].used), (true, false, true));
}

#[test]
fn a_write_is_followed_through_aggregates_of_images() {
    let local = "%pl = OpTypePointer Function %a; %pt = OpTypePointer Function %t
        %l = OpVariable %pl Function";
    let from_local = "%at = OpAccessChain %pt %l %c1; %h = OpLoad %t %at";
    for (may_be_read, way) in [
        (false, "%h = OpCompositeExtract %t %all 1".to_owned()),
        (false, "%u = OpUndef %t; %b = OpCompositeInsert %a %u %all 0; %h = OpCompositeExtract %t %b 1".into()),
        (false, "%s = OpTypeStruct %a; %b = OpCompositeConstruct %s %all; %h = OpCompositeExtract %t %b 0 1".into()),
        (true, format!("{local}; OpStore %l %all; {from_local}")),
        (true, format!("{local}; OpCopyMemory %l %v; {from_local}")),
    ] {
        let found = reflect(&format!(
            "{BOUND}; %t = OpTypeImage %f32 2D 0 0 0 2 Rgba32f; %a = OpTypeArray %t %c3
            %p = OpTypePointer UniformConstant %a; %v = OpVariable %p UniformConstant
            %all = OpLoad %a %v; {way}; OpImageWrite %h %xy %rgba"
        ));
        let binding = &found.bindings[0];
        assert_eq!((binding.written, binding.read), (true, may_be_read), "{way}");
    }
}

#[test]
fn a_push_constant_range_is_whole_words() {
    for (member, offset, range) in
        [("%f16", 4, (4, 4)), ("%u8", 7, (4, 4)), ("%v3f32", 16, (16, 12))]
    {
        let found = &reflect(&push_constants(member, offset)).push_constants[0];
        assert_eq!((found.offset, found.size), range);
    }
}

#[test]
fn an_acceleration_structure_is_of_the_extension_that_traces_it() {
    for (capabilities, name, value) in [
        ("OpCapability RayTracingNV", "ACCELERATION_STRUCTURE_NV", 1_000_165_000),
        ("OpCapability RayTracingKHR", "ACCELERATION_STRUCTURE_KHR", 1_000_150_000),
        (
            "OpCapability RayTracingNV; OpCapability RayQueryKHR",
            "ACCELERATION_STRUCTURE_KHR",
            1_000_150_000,
        ),
    ] {
        let found = reflect(&format!(
            "{capabilities}; {BOUND}; %t = OpTypeAccelerationStructureKHR
            %p = OpTypePointer UniformConstant %t; %v = OpVariable %p UniformConstant"
        ));
        let kind = found.bindings[0].descriptor_type;
        assert_eq!((kind.to_string().as_str(), kind.vulkan_value()), (name, Some(value)));
    }
}

#[test]
fn a_block_and_its_members_are_per_patch_together() {
    for decorations in
        ["OpDecorate %v Patch", "OpMemberDecorate %s 0 Patch; OpMemberDecorate %s 1 Patch"]
    {
        let found = reflect(&format!(
            "OpEntryPoint TessellationControl %main \"main\" %v; {decorations}
            OpDecorate %v Location 0; OpDecorate %s Block; %inner = OpTypeStruct %f32
            %s = OpTypeStruct %f32 %inner; %p = OpTypePointer Output %s; %v = OpVariable %p Output"
        ));
        let block = &found.entry_points[0].outputs[0];
        let parts = [block, &block.members[0], &block.members[1], &block.members[1].members[0]];
        assert!(parts.iter().all(|part| part.patch), "{decorations}");
    }
}
