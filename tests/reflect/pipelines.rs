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

#[test]
fn each_entry_point_lists_the_members_that_it_uses() {
    let found = reflect(&format!(
        "OpEntryPoint GLCompute %main \"main\" %v; OpEntryPoint GLCompute %other \"other\" %v; {BOUND}
        OpExecutionModeId %main LocalSizeId %c2 %c1 %c1; OpDecorate %s Block; OpMemberDecorate %s 1 NonWritable
        %s = OpTypeStruct %u32 %u32 %u32; %a = OpTypeArray %s %c2; %p = OpTypePointer StorageBuffer %a
        %ps = OpTypePointer StorageBuffer %s; %pu = OpTypePointer StorageBuffer %u32; %v = OpVariable %p StorageBuffer
        %at = OpAccessChain %pu %v %c0 %c2; %other = OpFunction %void None %fn; %top = OpLabel
        %block = OpAccessChain %ps %v %c1; %all = OpLoad %s %block; %x = OpCompositeExtract %u32 %all 1; OpReturn; OpFunctionEnd"
    ));
    assert_eq!(
        Vec::from_iter(found.entry_points.iter().map(|own| &own.bindings[0].members)),
        [&[2], &[1]]
    );
    let mode = &found.entry_points[0].execution_modes[0];
    assert_eq!(
        (mode.mode.to_string(), &mode.operands[..]),
        ("LocalSizeId".into(), &[Some(2), Some(1), Some(1)][..])
    );
    let members = &found.bindings[0].block.as_ref().unwrap().members;
    assert_eq!(
        (members[0].non_writable, members[1].non_writable, found.bindings[0].non_writable),
        (false, true, false)
    );
}

#[test]
fn hlsl_buffers_have_their_counters_and_types() {
    for pairing in [
        "OpDecorateId %v CounterBuffer %counter",
        "OpName %v \"list\"; OpName %counter \"counter.var.list\"",
    ] {
        let found = reflect(&format!(
            "{BOUND}; OpDecorate %counter Binding 1; {pairing}; OpDecorateString %v UserTypeGOOGLE \"appendstructuredbuffer\"
            OpDecorate %v NonReadable; OpDecorate %s Block; %s = OpTypeStruct %u32; %p = OpTypePointer StorageBuffer %s
            %v = OpVariable %p StorageBuffer; %counter = OpVariable %p StorageBuffer"
        ));
        let list = &found.bindings[0];
        assert_eq!(
            (list.counter, found.bindings[1].counter, list.non_readable),
            (Some(1), None, true)
        );
        assert_eq!(list.user_type.as_deref(), Some("appendstructuredbuffer"));
    }
}
