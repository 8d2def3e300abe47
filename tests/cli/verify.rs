//! `spvgen verify`.

use crate::{Sandbox, TEXT};

#[test]
fn faults_fail_and_warnings_do_not() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run("verify a.spv").ok(), "");
    sandbox.run("verify a.spv --target-env vulkan1.0").fails(1, "too new");

    sandbox
        .write("cubes.spvasm", format!("{TEXT}%cubes = OpTypeImage %float Cube 0 1 0 1 Unknown"));
    assert!(sandbox.run("verify cubes.spvasm").ok().contains("SampledCubeArray"));

    sandbox.write("two.spvasm", format!("{TEXT}%again = OpTypeFloat 32\n%long = OpTypeInt 64 0"));
    let run = sandbox.run("verify two.spvasm");
    assert_eq!(run.fails(1, "Int64").stderr.matches("error: two.spvasm: word").count(), 2);

    sandbox.write("late.spvasm", format!("{TEXT}OpCapability Int64"));
    sandbox.run("verify late.spvasm").fails(1, "out of order");
}

#[test]
fn json_has_a_line_for_a_file_that_cannot_be_read() {
    let run = Sandbox::new().run("verify --json missing.spv a.spv");
    assert_eq!(run.status, Some(1));
    let lines: Vec<serde_json::Value> =
        serde_json::Deserializer::from_slice(&run.stdout).into_iter().map(Result::unwrap).collect();
    let verdicts: Vec<_> = lines.iter().map(|line| (&line["file"], &line["valid"])).collect();
    assert_eq!(verdicts, [(&"missing.spv".into(), &false.into()), (&"a.spv".into(), &true.into())]);
}

#[test]
fn json_gives_the_rule_and_the_source_line() {
    let sandbox = Sandbox::new();
    let text = TEXT.replace("%float = ", "%file = OpString \"a\\\".comp\"\n%float = ");
    sandbox.write("bad.spvasm", format!("{text}OpLine %file 7 2\n%again = OpTypeFloat 32"));
    let run = sandbox.run("verify --json a.spv bad.spvasm");
    assert_eq!(run.status, Some(1));
    let lines: Vec<serde_json::Value> =
        serde_json::Deserializer::from_slice(&run.stdout).into_iter().map(Result::unwrap).collect();
    assert_eq!((&lines[0]["valid"], &lines[1]["valid"]), (&true.into(), &false.into()));
    let fault = &lines[1]["faults"][0];
    assert_eq!(fault["rule"], "unique-type");
    assert_eq!(fault["source"], serde_json::json!({ "file": "a\".comp", "line": 7, "column": 2 }));
}

#[test]
fn the_rules_are_listed() {
    let listing = Sandbox::new().run("verify --list-rules").ok();
    assert_eq!(listing.lines().count(), spvgen::verify::rules().count());
    let line = "VUID-FragCoord-FragCoord-04211\tfault\tvulkan\tFragCoord must be in Input\n";
    assert!(listing.contains(line), "{listing}");
}

const SHADER: &str = "OpCapability Shader; OpMemoryModel Logical GLSL450; OpDecorate %B Block
    OpMemberDecorate %B 0 Offset 0; OpMemberDecorate %B 1 Offset 8; %B = OpTypeStruct %v2f32 %v3f32
    %p = OpTypePointer PushConstant %B; %push = OpVariable %p PushConstant
    %q = OpTypePointer Workgroup %f32; %shared = OpVariable %q Workgroup
    %all = OpLoad %B %push; %part = OpCompositeExtract %f32 %all 1 2; OpStore %shared %part";

#[test]
fn no_command_writes_an_invalid_module() {
    let sandbox = Sandbox::new();
    // Only scalar layout allows the block, and that needs no flag.
    sandbox.write("good.spvasm", testkit::sketch::text(SHADER));
    sandbox.write(
        "bad.spvasm",
        testkit::sketch::text(&format!("{SHADER}; %old = OpAtomicIAdd %u32 %shared %c2 %c0 %one")),
    );
    for command in ["opt -O", "link", "finalize"] {
        let command = format!("{command} --target-env vulkan1.3");
        sandbox.run(&format!("{command} good.spvasm -o good.spv")).ok();
        let run = sandbox.run(&format!("{command} bad.spvasm -o bad.spv"));
        run.fails(1, "the input bad.spvasm was already invalid").fails(1, "[operand-types]");
        assert!(!sandbox.path("bad.spv").exists());
        sandbox.run(&format!("{command} --skip-validation bad.spvasm -o unchecked.spv")).ok();
    }
    sandbox.run("roundtrip bad.spvasm -o bad.spv").ok();
}

#[test]
fn a_library_may_have_linkage_under_vulkan() {
    let sandbox = Sandbox::new();
    sandbox.run("verify a.spv --target-env vulkan1.3").fails(1, "[environment-capability]");
    sandbox.run("opt -O a.spv --target-env vulkan1.3 -o b.spv").ok();
}

#[test]
fn a_fault_that_the_arguments_may_cause_is_not_called_a_bug() {
    let sandbox = Sandbox::new();
    let sized = "OpDecorate %n SpecId 0; %u32 = OpTypeInt 32 0; %n = OpSpecConstant %u32 2
        %Array = OpTypeArray %u32 %n; %local = OpTypePointer Function %Array
        %a = OpVariable %local Function";
    sandbox.write("sized.spvasm", testkit::sketch::text(sized));
    let run = sandbox.run("opt --spec 0=0 --passes freeze-spec-constants sized.spvasm -o b.spv");
    run.fails(1, "a value of --spec");

    let module = |linkage: &str, entry: &str, rest: &str| {
        format!(
            "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450\n{entry}
            OpDecorate %f LinkageAttributes \"f\" {linkage}\n%void = OpTypeVoid
            %fn = OpTypeFunction %void\n%f = OpFunction %void None %fn\n{rest}\nOpFunctionEnd"
        )
    };
    let calls = "OpFunctionEnd\n%main = OpFunction %void None %fn\n%entry = OpLabel
        %r = OpFunctionCall %void %f\nOpReturn";
    sandbox.write("main.spvasm", module("Import", "OpEntryPoint Vertex %main \"main\"", calls));
    sandbox.write("kills.spvasm", module("Export", "", "%entry = OpLabel\nOpKill"));
    sandbox.run("link main.spvasm kills.spvasm -o b.spv").fails(1, "do not fit together");
}

#[test]
fn what_rests_on_an_unknown_instruction_is_only_warned_of() {
    let sandbox = Sandbox::new();
    let module = |rest: &str| {
        format!(
            "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450
            %1 = OpTypeFloat 32\n%2 = OpConstant %1 1\n!0x00037ff0 %3 %1
            %4 = OpConstantComposite %3 %2\n{rest}"
        )
    };
    sandbox.write("new.spvasm", module(""));
    assert!(sandbox.run("verify new.spvasm").ok().contains("[operand-types]"));
    sandbox.write("wrong.spvasm", module("%5 = OpConstantComposite %1 %2"));
    sandbox.run("verify wrong.spvasm").fails(1, "%5");
}
