//! Reflection.

mod expected;
mod pipelines;
mod yaml;

use spvgen::reflect::{DescriptorType, Reflection, SpecValue};
use spvgen::{ErrorKind, Module};

fn reflect(source: &str, stage: &str) -> Reflection {
    let words = testkit::glslang(source, stage, &["--target-env", "vulkan1.2"]).unwrap();
    Module::from_words(&words).unwrap().reflect().unwrap()
}

#[test]
fn a_bindless_handle_is_as_wide_as_its_addressing_mode() {
    let text = include_str!("../cases/bindless_handles.spvasm");
    for (mode, size) in [("ModeNV 32", 4), ("ModeNV 64", 8)] {
        let found = testkit::named::module(&text.replace("ModeNV 32", mode)).reflect().unwrap();
        assert_eq!(found.bindings[0].block.as_ref().unwrap().members[1].size, size);
    }
}

#[test]
#[ignore = "needs glslang"]
fn access_counts_and_constants() {
    let found = reflect(
        "#version 460
        #extension GL_EXT_nonuniform_qualifier : require
        layout(local_size_x_id = 7, local_size_y = 2) in;
        layout(constant_id = 1) const int N = 3;
        layout(constant_id = 2) const float SCALE = -1.5;
        layout(binding = 0) buffer In { float a[N * 2 + 1]; layout(row_major) mat2x3 m; vec4 rest[]; };
        layout(binding = 1) buffer Out { float b; };
        layout(binding = 2) buffer Both { uint c; };
        layout(binding = 3) buffer Spare { uint d; };
        layout(set = 1, binding = 0) uniform sampler2D some[N];
        layout(set = 1, binding = 1, r32f) uniform image2DArray many[];
        layout(push_constant) uniform Push { layout(offset = 8) int i; };
        void put(float x) { b = x; imageStore(many[i], ivec3(0), vec4(x)); }
        void main() { put(a[0] * SCALE + textureLod(some[1], vec2(0), 0).x); atomicAdd(c, 1); }",
        "comp",
    );
    let rows = found.bindings.iter().map(|b| (b.count, b.used, b.read, b.written));
    let expected = [
        (1, true, true, false),
        (1, true, false, true),
        (1, true, true, true),
        (1, true, false, false),
        (3, true, true, false),
        (0, true, false, true),
    ];
    assert_eq!(rows.collect::<Vec<_>>(), expected);
    assert_eq!(found.bindings[4].dimensions[0].spec_id, Some(1));
    assert_eq!(found.binding(1, 1).unwrap().descriptor_type, DescriptorType::StorageImage);

    let members = &found.bindings[0].block.as_ref().unwrap().members;
    let rows = members.iter().map(|m| (m.ty.to_string(), m.size, m.array_stride, m.matrix_stride));
    let expected = [
        ("float32[7]".to_owned(), 28, Some(4), None),
        ("float32x3x2".to_owned(), 24, None, Some(8)),
        ("float32x4[]".to_owned(), 0, Some(16), None),
    ];
    assert_eq!(rows.collect::<Vec<_>>(), expected);

    let entry = found.entry_point("main").unwrap();
    assert_eq!(entry.workgroup_size, Some([1, 2, 1]));
    assert_eq!(entry.workgroup_size_spec_ids, [Some(7), None, None]);
    assert_eq!((entry.bindings.len(), entry.push_constants), (6, Some(0)));
    assert_eq!((found.push_constants[0].offset, found.push_constants[0].size), (8, 4));
    assert_eq!(found.spec_constants[1].default, SpecValue::Float(-1.5));
}

#[test]
#[ignore = "needs glslang"]
fn locations_leave_out_the_array_of_vertices() {
    let found = reflect(
        "#version 460
        layout(vertices = 3) out;
        layout(location = 2) in Data { mat3 m; dvec4 d; float f[2]; } data[];
        layout(location = 0) patch out vec4 colours[2];
        void main() { colours[0].x = data[0].f[1]; }",
        "tesc",
    );
    let entry = &found.entry_points[0];
    let (input, output) = (&entry.inputs[0], &entry.outputs[0]);
    assert_eq!((input.per_vertex, input.location_count), (true, 7));
    assert_eq!(Vec::from_iter(input.members.iter().filter_map(|m| m.location)), [2, 5, 7]);
    assert_eq!((output.per_vertex, output.patch, output.location_count), (false, true, 2));
}

fn nested(levels: usize, members: usize) -> Module {
    let mut text = String::from("OpDecorate %v Binding 0\n%s0 = OpTypeFloat 32\n");
    for level in 0..levels {
        let members = format!(" %s{level}").repeat(members);
        text += &format!("%s{} = OpTypeStruct{members}\n", level + 1);
    }
    text += &format!("%p = OpTypePointer Uniform %s{levels}\n%v = OpVariable %p Uniform");
    Module::from_text(&text).unwrap()
}

#[test]
fn depth_and_size_are_limited() {
    assert!(serde_json::to_string(&nested(255, 1).reflect().unwrap()).is_ok());
    assert_eq!(nested(20_000, 1).reflect().unwrap_err().kind(), ErrorKind::Limit);
    assert_eq!(nested(28, 2).reflect().unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn a_buffer_may_point_at_itself() {
    let module = testkit::named::module(
        "OpDecorate %buffer Binding 0
        OpTypeForwardPointer %next PhysicalStorageBuffer
        %float = OpTypeFloat 32
        %Node = OpTypeStruct %float %next
        %next = OpTypePointer PhysicalStorageBuffer %Node
        %Root = OpTypeStruct %next
        %pointer = OpTypePointer StorageBuffer %Root
        %buffer = OpVariable %pointer StorageBuffer",
    );
    let json = serde_json::to_value(module.reflect().unwrap()).unwrap();
    assert_eq!(json["bindings"][0]["descriptor_type"], "STORAGE_BUFFER");
    assert_eq!(json["bindings"][0]["block"]["members"][0]["type"]["pointee"], 0);
    assert_eq!(json["buffer_references"][0]["name"], "Node");
    assert_eq!(json["buffer_references"][0]["members"][1]["type"]["pointee"], 0);
}

#[test]
fn a_default_may_come_from_a_composite_with_an_unknown_member() {
    for other in ["OpUndef %uint", "OpSpecConstantOp %uint UDiv %one %zero"] {
        let text = format!(
            "OpEntryPoint GLCompute %main \"main\"
             OpExecutionModeId %main LocalSizeId %x %one %one
             %void = OpTypeVoid
             %signature = OpTypeFunction %void
             %uint = OpTypeInt 32 0
             %pair = OpTypeVector %uint 2
             %zero = OpConstant %uint 0
             %one = OpConstant %uint 1
             %seven = OpSpecConstant %uint 7
             %other = {other}
             %both = OpSpecConstantComposite %pair %seven %other
             %x = OpSpecConstantOp %uint CompositeExtract %both 0
             %main = OpFunction %void None %signature
             %entry = OpLabel
             OpReturn
             OpFunctionEnd"
        );
        let found = Module::from_text(&text).unwrap().reflect().unwrap();
        assert_eq!(found.entry_points[0].workgroup_size, Some([7, 1, 1]), "{other}");
    }
}

#[test]
fn images_for_qualcomms_processing_have_types_of_their_own() {
    let text = "OpCapability Shader OpMemoryModel Logical GLSL450
        OpDecorate %a WeightTextureQCOM OpDecorate %b BlockMatchTextureQCOM
        OpDecorate %a DescriptorSet 0 OpDecorate %b DescriptorSet 0 OpDecorate %c DescriptorSet 0
        OpDecorate %a Binding 0 OpDecorate %b Binding 1 OpDecorate %c Binding 2
        %float = OpTypeFloat 32 %image = OpTypeImage %float 2D 0 0 0 1 Unknown
        %p = OpTypePointer UniformConstant %image %a = OpVariable %p UniformConstant
        %b = OpVariable %p UniformConstant %c = OpVariable %p UniformConstant";
    let found = Module::from_text(text).unwrap().reflect().unwrap();
    let types: Vec<_> =
        found.bindings.iter().map(|own| own.descriptor_type.vulkan_value()).collect();
    assert_eq!(types, [1_000_440_000, 1_000_440_001, 2].map(Some));
}
