//! The rules of `simplify-algebra` that need blocks or addresses.

use crate::case::{Setting, results, run_pass};
use spvgen::{Module, Op};

/// A shader whose first block has the bytes `%x` and `%y`, and the boolean `%c`.
fn shader(body: &str) -> Module {
    let text = format!(
        "OpCapability Shader OpCapability Int8
         OpMemoryModel Logical GLSL450
         OpEntryPoint GLCompute %main \"main\" %px %pc %out
         OpExecutionMode %main LocalSize 1 1 1
         OpName %px \"x\" OpName %pc \"c\"
         %void = OpTypeVoid %signature = OpTypeFunction %void
         %byte = OpTypeInt 8 0 %bool = OpTypeBool
         %to_byte = OpTypePointer Private %byte %to_bool = OpTypePointer Private %bool
         %px = OpVariable %to_byte Private
         %pc = OpVariable %to_bool Private %out = OpVariable %to_byte Private
         %undef = OpUndef %byte %one = OpConstant %byte 1 %four = OpConstant %byte 4
         %main = OpFunction %void None %signature
         %entry = OpLabel
         %x = OpLoad %byte %px %y = OpIAdd %byte %x %four %c = OpLoad %bool %pc
         {body}
         OpReturn OpFunctionEnd"
    );
    Module::from_text(&text).unwrap()
}

fn simplified(body: &str) -> Module {
    let (setting, before) = (Setting::new("simplify-algebra", &[]), shader(body));
    let after = setting.transform(&before, body);
    setting.compare(&before, &after, body);
    after
}

fn has_phi(module: &Module) -> bool {
    module.insts().any(|inst| inst.op() == Op::Phi)
}

fn stored(value: &str) -> Vec<String> {
    results(&shader(&format!("OpStore %out {value}")))
}

fn diamond(branch: &str, yes: &str, no: &str) -> String {
    format!(
        "%not = OpLogicalNot %bool %c
         OpSelectionMerge %merge None
         OpBranchConditional {branch}
         %yes = OpLabel %inner = OpNot %byte %x OpBranch %merge
         %no = OpLabel OpBranch %merge
         %merge = OpLabel %phi = OpPhi %byte {yes} %yes {no} %no
         OpStore %out %phi"
    )
}

#[test]
fn a_phi_of_one_value_is_that_value_if_it_is_available() {
    for (yes, no, value) in [
        ("%x", "%x", Some("%x")),
        ("%undef", "%y", Some("%y")),
        ("%one", "%undef", Some("%one")),
        ("%undef", "%undef", Some("%undef")),
        ("%x", "%y", None),
        ("%inner", "%undef", None),
    ] {
        let after = simplified(&diamond("%c %yes %no", yes, no));
        match value {
            Some(value) => assert_eq!(results(&after), stored(value), "{yes} {no}"),
            None => assert!(has_phi(&after), "{yes} {no}"),
        }
    }
}

#[test]
fn a_phi_in_a_loop_looks_past_itself_but_not_into_the_last_turn() {
    let repeated = |first: &str, later: &str| {
        simplified(&format!(
            "OpBranch %head
             %head = OpLabel
             %phi = OpPhi %byte {first} %entry {later} %head
             %count = OpPhi %byte %one %entry %next %head
             %next = OpIAdd %byte %count %one
             %again = OpULessThan %bool %next %four
             OpLoopMerge %end %head None
             OpBranchConditional %again %head %end
             %end = OpLabel OpStore %out %phi"
        ))
    };
    assert_eq!(results(&repeated("%x", "%phi")), stored("%x"));
    let lagging = repeated("%undef", "%next");
    assert_eq!(lagging.insts().filter(|inst| inst.op() == Op::Phi).count(), 2);
}

#[test]
fn undefined_values_become_one() {
    let after = simplified("%local = OpUndef %byte OpStore %out %local");
    let undefined: Vec<_> = after.insts().filter(|inst| inst.op() == Op::Undef).collect();
    assert!(undefined.len() == 1 && undefined[0].is_global());
}

#[test]
fn a_branch_on_a_negation_swaps_its_targets_and_weights() {
    for (branch, weights) in
        [("%not %yes %no", &[][..]), ("%not %yes %no 1 9", &[9, 1]), ("%c %yes %no 1 9", &[1, 9])]
    {
        let after = simplified(&diamond(branch, "%x", "%y"));
        let branch = after.insts().find(|inst| inst.op() == Op::BranchConditional).unwrap();
        assert_eq!(branch.arg(0).unwrap().op(), Op::Load);
        assert_eq!(branch.literals().collect::<Vec<_>>(), weights);
    }
}

#[test]
fn bitcasts_to_and_from_pointers_are_not_joined() {
    for [first, second, third] in [
        ["%address", "%long", "%double"],
        ["%double", "%long", "%address"],
        ["%long", "%address", "%pair"],
    ] {
        let mut module = Module::from_text(&format!(
            "OpCapability Addresses OpCapability Kernel OpCapability Linkage
             OpCapability Int64 OpCapability Float64
             OpMemoryModel Physical64 OpenCL
             %int = OpTypeInt 32 0 %pair = OpTypeVector %int 2 %long = OpTypeInt 64 0
             %double = OpTypeFloat 64 %address = OpTypePointer CrossWorkgroup %int
             %signature = OpTypeFunction {third} {first}
             %f = OpFunction {third} None %signature %a = OpFunctionParameter {first}
             %entry = OpLabel %b = OpBitcast {second} %a %c = OpBitcast {third} %b
             OpReturnValue %c OpFunctionEnd"
        ))
        .unwrap();
        let before = module.to_words().unwrap();
        run_pass("simplify-algebra", &mut module);
        assert_eq!(module.to_words().unwrap(), before, "{first} {second} {third}");
    }
}
