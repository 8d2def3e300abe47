//! `link`, `reflect` and the rewrites of `opt`.

use crate::Sandbox;
use serde_json::Value;

fn stage(model: &str, name: &str, class: &str) -> String {
    let mode = if model == "Fragment" { "OpExecutionMode %main OriginUpperLeft" } else { "" };
    format!(
        r#"OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint {model} %main "{name}" %colour
        {mode}
        OpName %linear "{name}
linear"
        OpDecorate %colour Location 1
        OpDecorate %linear DescriptorSet 0
        OpDecorate %linear Binding 3
        %void = OpTypeVoid
        %float = OpTypeFloat 32
        %sampler = OpTypeSampler
        %signature = OpTypeFunction %void
        %pointer = OpTypePointer {class} %float
        %uniform = OpTypePointer UniformConstant %sampler
        %colour = OpVariable %pointer {class}
        %linear = OpVariable %uniform UniformConstant
        %main = OpFunction %void None %signature
        %start = OpLabel
        OpReturn
        OpFunctionEnd"#
    )
}

fn stages() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("v.spvasm", stage("Vertex", "vs", "Output"));
    sandbox.write("f.spvasm", stage("Fragment", "fs", "Input"));
    sandbox
}

fn reflected(sandbox: &Sandbox) -> Value {
    serde_json::from_str(&sandbox.run("reflect out.spv --json").ok()).unwrap()
}

#[test]
fn stages_are_linked_and_taken_apart() {
    let sandbox = stages();
    sandbox
        .run("link v.spvasm v.spvasm -o out.spv")
        .fails(1, r#""vs" is defined in both v.spvasm"#);
    assert!(!sandbox.path("out.spv").exists());
    sandbox.run("link v.spvasm f.spvasm -o out.spv").ok();
    assert_eq!(reflected(&sandbox)["entry_points"][1]["stage"], "Fragment");
    sandbox
        .run("link out.spv --entry-point ps -o out.spv")
        .fails(1, r#"Vertex "vs", Fragment "fs""#);
    sandbox.run("link out.spv --entry-point fs -o out.spv").ok();
    assert_eq!(reflected(&sandbox)["entry_points"][0]["name"], "fs");
}

#[test]
fn reflection_is_a_table() {
    let expected = r#"v.spvasm

Entry point "vs": Vertex
       location  built-in  type     name
  out  1                   float32

Bindings
  set  binding  type     count  access  name
  0    3        SAMPLER  1      unused  vs\nlinear
"#;
    assert_eq!(stages().run("reflect v.spvasm").ok(), expected);
}

#[test]
fn a_flag_runs_its_rewrite_once() {
    let sandbox = stages();
    let flags = "--remap-output 1=2 --remap-output 2=1 --remap-set 0=4 --rename-entry-point vs=go";
    for passes in ["", " --passes remap-locations"] {
        sandbox.run(&format!("opt v.spvasm -o out.spv {flags}{passes}")).ok();
        let found = reflected(&sandbox);
        assert_eq!(found["entry_points"][0]["name"], "go");
        assert_eq!(found["entry_points"][0]["outputs"][0]["location"], 2);
        assert_eq!(found["bindings"][0]["set"], 4);
    }
    sandbox.run("opt f.spvasm -o lean.spv --passes remove-unused-inputs").ok();
    sandbox.run("opt v.spvasm -o out.spv --next-stage lean.spv --remap-binding 0:3=1:7").ok();
    assert_eq!(reflected(&sandbox)["entry_points"][0]["outputs"], serde_json::json!([]));
    assert_eq!(reflected(&sandbox)["bindings"][0]["binding"], 7);
    sandbox.run("opt v.spvasm -o out.spv --remap-binding 3=4").fails(2, "0:1=2:0");
    sandbox.run("opt v.spvasm -o out.spv --rename-entry-point main=go").fails(1, r#"["vs"]"#);
    sandbox.run("opt f.spvasm -o out.spv --next-stage v.spvasm").fails(1, "comes before");
}
