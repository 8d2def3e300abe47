//! `spvgen cfg`.

use crate::{Sandbox, binary};

fn sandbox() -> Sandbox {
    let text = testkit::sketch::text(
        r#"OpCapability Shader; OpMemoryModel Logical GLSL450
        OpName %helper "help(\"&lt\\N"; OpName %loop "loop"; OpName %sum "sum"; OpName %total "total"
        %p = OpTypePointer Private %i32; %total = OpVariable %p Private; %minus = OpConstant %i32 -1
        OpBranch %loop; %loop = OpLabel; OpLoopMerge %done %next None; OpBranchConditional %true %body %done
        %body = OpLabel; OpSelectionMerge %after None; OpSwitch %minus %after -1 %case 7 %case
        %case = OpLabel; %call = OpFunctionCall %void %helper; OpBranch %after; %after = OpLabel; OpBranch %done
        %next = OpLabel; OpBranch %loop; %done = OpLabel
        %helper = OpFunction %void None %fn; %start = OpLabel; %old = OpLoad %i32 %total
        %sum = OpIAdd %i32 %old %old; OpStore %total %sum; OpReturn; OpFunctionEnd"#,
    );
    let sandbox = Sandbox::new();
    sandbox.write("a.spv", binary(&text));
    sandbox
}

#[test]
fn control_flow_shows_instructions_and_sets_structure_apart() {
    let dot = sandbox().run("cfg a.spv").ok();
    for (part, count) in [
        ("subgraph", 2),
        ("%loop = OpLabel\\lOpLoopMerge", 1),
        ("\" merge\" style=dashed", 2),
        ("\" continue\" style=dotted", 1),
        ("\" -1, 7\"", 1),
        ("\" true\"", 1),
        ("fontcolor=gray50", 1),
        (r#"label="help(\"&amp;lt\\N""#, 1),
        (" -> ", 11),
    ] {
        assert_eq!(dot.matches(part).count(), count, "{part} in {dot}");
    }
}

#[test]
fn each_picture_has_its_own_edges() {
    let sandbox = sandbox();
    for (flags, edges) in [
        ("--calls", 1),
        ("--calls --function help", 0),
        ("--dominators --function main", 5),
        ("--data-flow --function help", 4),
    ] {
        let dot = sandbox.run(&format!("cfg a.spv {flags}")).ok();
        assert_eq!(dot.matches(" -> ").count(), edges, "{flags}: {dot}");
    }
    sandbox.run("cfg a.spv --calls --dominators").fails(2, "cannot be used with");
    sandbox
        .run("cfg a.spv --function nope -o a.dot")
        .fails(1, "no function \"nope\"; it has main, help(");
    assert_eq!(sandbox.list("."), "a.spv");
}
