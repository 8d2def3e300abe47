//! Functions so deep or wide that recursion or quadratic work would not finish.

use testkit::sketch;

fn size() -> usize {
    testkit::effort(15_000)
}

#[track_caller]
fn assert_verifies(lines: impl Iterator<Item = String>) {
    let mut module = sketch::module("spv1.3", &lines.collect::<Vec<_>>().join("\n"));
    module.finalize().unwrap();
    module.verify_result().unwrap();
}

#[test]
fn deeply_nested_selections_that_all_break_from_a_loop() {
    let head =
        "OpBranch %h; %h = OpLabel; OpLoopMerge %m %c None; OpBranch %b; %b = OpLabel".into();
    let down = (0..size()).map(|i| {
        format!("OpSelectionMerge %m{i} None; OpBranchConditional %true %t{i} %m; %t{i} = OpLabel")
    });
    let up = (0..size()).rev().map(|i| format!("OpBranch %m{i}; %m{i} = OpLabel"));
    let tail = "OpBranch %c; %c = OpLabel; OpBranch %h; %m = OpLabel".into();
    assert_verifies([head].into_iter().chain(down).chain(up).chain([tail]));
}

#[test]
fn a_wide_switch_into_one_phi() {
    let each = |part: fn(usize) -> String| (0..size()).map(part).collect::<String>();
    let head =
        format!("OpSelectionMerge %m None; OpSwitch %n %m{}", each(|i| format!(" {i} %k{i}")));
    let cases = each(|i| format!("%k{i} = OpLabel; OpBranch %m;"));
    let phi = format!("%m = OpLabel; %x = OpPhi %u32 %n %entry{}", each(|i| format!(" %n %k{i}")));
    assert_verifies([head, cases, phi].into_iter());
}
