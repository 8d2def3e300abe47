//! Uniformity, and the lint and the pass that stand on it.

use crate::{inst, sketch};
use spvgen::analysis::{Among, Uniformity};
use spvgen::pass::Pipeline;
use spvgen::spv::Decoration;
use spvgen::verify::Options;
use spvgen::{Inst, Module, Result, Target, opt};
use std::time::{Duration, Instant};
use testkit::{Outcome, corpus};

const INPUT: &str = "OpDecorate %index BuiltIn LocalInvocationIndex
    %in = OpTypePointer Input %u32; %index = OpVariable %in Input; %id = OpLoad %u32 %index
    %differs = OpULessThan %bool %id %c2; %same = OpSpecConstantTrue %bool";

/// Each value or block that is named `%u…` must be uniform, and each that is named `%x…` not.
#[track_caller]
fn check(lines: &str) {
    let module = sketch(&format!("{INPUT}\n{lines}"));
    let uniformity = module.module_analysis::<Uniformity>();
    for view in module.insts().filter(|view| !view.is_global()) {
        let Some(name) = view.name().filter(|name| name.starts_with(['u', 'x'])) else { continue };
        let own =
            if view.as_block().is_some() { uniformity.of_flow(view) } else { uniformity.of(view) };
        assert_eq!(own.is_uniform(Among::Group), name.starts_with('u'), "%{name}");
    }
}

#[test]
fn paths_without_merges_meet_where_they_join() {
    check(
        "OpBranchConditional %same %u1 %u3
         %u1 = OpLabel; OpBranchConditional %differs %x1 %u2
         %x1 = OpLabel; %u4 = OpIAdd %u32 %c1 %c2; OpBranch %u2
         %u2 = OpLabel; %x2 = OpPhi %u32 %u4 %x1 %c2 %u1; OpBranch %u3
         %u3 = OpLabel; %u5 = OpPhi %u32 %c1 %entry %c2 %u2",
    );
}

#[test]
fn a_counter_is_uniform_only_within_a_loop_that_is_left_in_different_rounds() {
    check(
        "OpBranch %x1
         %x1 = OpLabel; %u1 = OpPhi %u32 %c1 %entry %u2 %x3; OpBranchConditional %same %x4 %x2
         %x2 = OpLabel; OpBranchConditional %differs %x5 %x3
         %x3 = OpLabel; %u2 = OpIAdd %u32 %u1 %c1; OpBranch %x1
         %x4 = OpLabel; OpBranch %u3
         %x5 = OpLabel; OpBranch %u3
         %u3 = OpLabel; %x6 = OpPhi %u32 %c1 %x4 %c2 %x5; %x7 = OpIAdd %u32 %u1 %c1",
    );
}

#[test]
fn a_uniform_exit_under_a_divergent_branch_parts_the_invocations() {
    check(
        "OpBranch %x1
         %x1 = OpLabel; %u1 = OpPhi %u32 %c1 %entry %u2 %x3; OpBranchConditional %differs %x2 %x3
         %x2 = OpLabel; OpBranchConditional %same %u3 %x3
         %x3 = OpLabel; %u2 = OpIAdd %u32 %u1 %c1; OpBranch %x1
         %u3 = OpLabel; %x4 = OpIAdd %u32 %u1 %c1",
    );
}

#[test]
fn two_back_edges_join_at_their_header() {
    check(
        "OpBranch %head
         %head = OpLabel; %x1 = OpPhi %u32 %c1 %entry %c1 %x2 %c2 %x3; OpBranchConditional %same %body %end
         %body = OpLabel; OpBranchConditional %differs %x2 %x3
         %x2 = OpLabel; OpBranch %head; %x3 = OpLabel; OpBranch %head; %end = OpLabel",
    );
}

#[test]
fn the_arms_of_a_branch_in_an_endless_loop_are_apart() {
    check(
        "OpBranch %u1; %u1 = OpLabel; OpBranchConditional %differs %x1 %x2
         %x1 = OpLabel; OpBranch %u2; %x2 = OpLabel; OpBranch %u2; %u2 = OpLabel; OpBranch %u1; %never = OpLabel",
    );
}

#[test]
fn an_irreducible_cycle_varies_if_a_branch_does() {
    let cycle = |way_in: &str, mark: char| {
        check(&format!(
            "OpBranchConditional {way_in} %{mark}1 %{mark}2
             %{mark}1 = OpLabel; %{mark}3 = OpPhi %u32 %c1 %entry %c2 %{mark}2; OpBranch %{mark}2
             %{mark}2 = OpLabel; OpBranchConditional %same %{mark}1 %end; %end = OpLabel"
        ))
    };
    cycle("%differs", 'x');
    cycle("%same", 'u');
}

#[test]
fn a_return_leaves_the_loops_around_it() {
    let returned = |limit: &str, value: &str, mark: char| {
        check(&format!(
            "%{mark}1 = OpFunctionCall %u32 %search; %getter = OpTypeFunction %u32
             %search = OpFunction %u32 None %getter; %first = OpLabel; %own = OpLoad %u32 %index; OpBranch %head
             %head = OpLabel; %i = OpPhi %u32 %c1 %first %next %latch; OpLoopMerge %never %latch None; OpBranch %body
             %body = OpLabel; %found = OpIEqual %bool %i {limit}; OpSelectionMerge %on None; OpBranchConditional %found %leave %on
             %leave = OpLabel; OpReturnValue {value}; %on = OpLabel; OpBranch %latch
             %latch = OpLabel; %next = OpIAdd %u32 %i %c1; OpBranch %head
             %never = OpLabel; OpUnreachable; OpFunctionEnd"
        ))
    };
    returned("%own", "%i", 'x');
    returned("%own", "%c2", 'u');
    returned("%c2", "%i", 'u');
}

const BUFFERS: &str = "%Data = OpTypeStruct %u32; %data = OpTypePointer StorageBuffer %Data
    %word = OpTypePointer StorageBuffer %u32; %a = OpVariable %data StorageBuffer; %b = OpVariable %data StorageBuffer
    %in_a = OpAccessChain %word %a %c0; %also_in_a = OpAccessChain %word %a %c0; %in_b = OpAccessChain %word %b %c0";

/// How many atomic operations may work on different descriptors.
fn varying_atomics(module: &Module) -> usize {
    let uniformity = module.module_analysis::<Uniformity>();
    let atomics = module.insts().filter(|own| own.op().is_atomic());
    let descriptors = atomics.filter_map(|own| uniformity.of_descriptor(own, own.arg(0).unwrap()));
    descriptors.filter(|own| !own.is_uniform(Among::Group)).count()
}

#[test]
fn a_choice_between_buffers_is_followed_into_a_call_and_out_of_a_variable() {
    let count = |lines: &str| varying_atomics(&sketch(&format!("{INPUT}; {BUFFERS}; {lines}")));
    for (other, expected) in [("%in_b", 1), ("%also_in_a", 0)] {
        let lines = format!(
            "%chosen = OpSelect %word %differs %in_a {other}; %call = OpFunctionCall %void %add %chosen
             %taker = OpTypeFunction %void %word; %add = OpFunction %void None %taker; %given = OpFunctionParameter %word
             %first = OpLabel; %old = OpAtomicIIncrement %u32 %given %c1 %c0; OpReturn; OpFunctionEnd"
        );
        assert_eq!(count(&lines), expected, "{other}");
    }
    let kept = "%local = OpTypePointer Function %word; %own = OpVariable %local Function; OpStore %own %in_a
        OpSelectionMerge %end None; OpBranchConditional %differs %then %end
        %then = OpLabel; OpStore %own %in_b; OpBranch %end
        %end = OpLabel; %chosen = OpLoad %word %own; %old = OpAtomicIIncrement %u32 %chosen %c1 %c0";
    assert_eq!(count(kept), 1);
}

fn many() -> usize {
    testkit::effort(12_000)
}

/// Linear work on [`many`] things takes a hundredth of the limit, and quadratic work more than it.
#[track_caller]
fn quickly<T>(work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    assert!(start.elapsed() < Duration::from_secs(5), "it took {:?}", start.elapsed());
    result
}

#[test]
fn a_long_chain_of_chosen_pointers_is_followed_once() {
    let mut lines = format!("{INPUT}; {BUFFERS}; %p0 = OpCopyObject %word %in_a\n");
    for at in 1..=many() {
        let other = if at == many() - 1 { "%in_b" } else { "%also_in_a" };
        lines += &format!(
            "%p{at} = OpSelect %word %differs {other} %p{}; %old{at} = OpAtomicIIncrement %u32 %p{at} %c1 %c0\n",
            at - 1
        );
    }
    let module = sketch(&lines);
    assert_eq!(quickly(|| varying_atomics(&module)), 2);
}

#[test]
fn a_callee_counts_once_for_all_its_calls_between_two_barriers() {
    let each =
        |line: &str| String::from_iter((0..many()).map(|at| line.replace('#', &at.to_string())));
    let module = sketch(&format!(
        "%shared = OpTypePointer Workgroup %u32; %order = OpConstant %u32 264; {}
         %before = OpLoad %u32 %w7; OpControlBarrier %c2 %c2 %order; %after = OpLoad %u32 %w7
         %fill = OpFunction %void None %fn; %first = OpLabel; {} OpReturn; OpFunctionEnd",
        each("%w# = OpVariable %shared Workgroup; %call# = OpFunctionCall %void %fill;"),
        each("OpStore %w# %c1;"),
    ));
    let uniformity = quickly(|| module.module_analysis::<Uniformity>());
    let is_uniform =
        |name| uniformity.of(module.view(inst(&module, name))).is_uniform(Among::Group);
    assert_eq!(["before", "after"].map(is_uniform), [false, true]);
}

#[test]
fn the_causes_lead_back_through_a_variable_and_a_branch() {
    let module = sketch(&format!(
        "{INPUT}; %local = OpTypePointer Function %u32; %own = OpVariable %local Function %c1
         OpSelectionMerge %end None; OpBranchConditional %differs %then %end
         %then = OpLabel; OpStore %own %c2; OpBranch %end; %end = OpLabel; %last = OpLoad %u32 %own"
    ));
    let uniformity = module.module_analysis::<Uniformity>();
    let variation = uniformity.of(module.view(inst(&module, "last")));
    let name =
        |own: Inst| module.view(own).name().unwrap_or_else(|| module.view(own).op().to_string());
    let causes = Vec::from_iter(variation.causes(Among::Subgroup).map(name));
    assert_eq!(causes, ["last", "OpBranchConditional", "differs", "id", "index"]);
    assert_eq!(variation.source(Among::Subgroup), Some(inst(&module, "index")));
}

fn lints(module: &Module) -> Vec<String> {
    let report = module.verify_with(&Target::VULKAN_1_3, &Options::any_device().lint(true));
    let is_lint = |rule: &str| rule.starts_with("divergent") || rule.contains("RuntimeSpirv");
    let lints = report.warnings().iter().filter(|own| own.rule().is_some_and(is_lint));
    lints.map(ToString::to_string).collect()
}

fn mark(module: &mut Module) -> Result<()> {
    Pipeline::new().then(opt::pass("mark-non-uniform", &Default::default())?).run(module).map(drop)
}

fn is_unmarked(lint: &str) -> bool {
    lint.ends_with("10149]")
}

const DECLARATIONS: &str = "#version 460
    #extension GL_EXT_nonuniform_qualifier : require
    #extension GL_EXT_demote_to_helper_invocation : require
    #extension GL_KHR_shader_subgroup_ballot : require
    layout(binding = 0) uniform sampler2D maps[8];
    layout(binding = 1) buffer Data { uint n; uint words[]; } data[8];
    layout(binding = 2) readonly buffer Table { uint table[]; };
    layout(binding = 3, r32ui) uniform uimage2D images[8];
    layout(binding = 4) uniform texture2D textures[8];
    layout(binding = 5) uniform sampler samplers[2];
    layout(push_constant) uniform Push { uint n; uint list[4]; uvec4 four; } push;
    uint global;
    uint twice(uint x) { return x + x; }
    uint choose(uint x) { if (x > 2) return 1; return 2; }
    void set(out uint x, uint y) { x = y; }
    void set_global() { global = 1; }
    vec4 fetch(sampler2D map) { return textureLod(map, vec2(0), 0); }";

/// Each case is the body of a shader, and a part of the one rule that it breaks, if it does.
fn check_lints(stage: &str, start: &str, cases: &[(&str, &str)]) {
    testkit::for_each(0..cases.len(), |at| {
        let (rule, body) = cases[at];
        let source = format!("{DECLARATIONS}\n{start} {body} }}");
        let words = testkit::glslang(&source, stage, &["--target-env", "vulkan1.1"])?;
        let mut optimised = Module::from_words(&words)?;
        opt::optimize(&mut optimised, &Default::default())?;
        for mut module in [Module::from_words(&words)?, optimised] {
            let found = lints(&module);
            let is_right = found.iter().all(|own| own.ends_with(&format!("{rule}]")));
            if !is_right || found.is_empty() != rule.is_empty() {
                return Err(format!("`{body}` gives {found:?}").into());
            }
            let count = |module: &Module| {
                module.insts().filter(|own| own.has(Decoration::NonUniform)).count()
            };
            let before = count(&module);
            mark(&mut module)?;
            testkit::validate(&module.to_words()?, "vulkan1.1")?;
            let must_mark = rule == "10149" || body.contains("BroadcastFirst");
            if lints(&module).iter().any(|own| is_unmarked(own))
                || (before == 0 && must_mark != (count(&module) > 0))
            {
                return Err(format!("`{body}` is marked wrongly").into());
            }
        }
        Ok(())
    });
}

#[test]
#[ignore = "needs the reference tools"]
fn compute_shaders_are_linted_and_marked() {
    let start = "layout(local_size_x = 64) in; shared uint common_value;
        void sync() { barrier(); }
        void main() { uint id = gl_LocalInvocationID.x, i = 0;";
    check_lints(
        "comp",
        start,
        &[
            ("10149", "data[id].n = 1;"),
            ("", "data[nonuniformEXT(id)].n = 1;"),
            ("", "data[gl_WorkGroupID.x + push.n + table[3]].words[id] = 1;"),
            ("10149", "data[0].n = data[id].words.length();"),
            ("10149", "imageAtomicAdd(images[id], ivec2(0), 1);"),
            ("10149", "data[0].n = imageSize(images[id]).x;"),
            ("10149", "data[data[0].n].n = 1;"),
            ("10149", "data[atomicAdd(common_value, 1)].n = 1;"),
            ("10149", "data[0].n = uint(fetch(maps[id]).x);"),
            (
                "10149",
                "data[0].n = uint(textureLod(sampler2D(textures[0], samplers[id]), vec2(0), 0).x);",
            ),
            ("", "if (id > 3) for (; i < id; i++) data[i].n = 1;"),
            ("10149", "for (; i < id; i++) {} data[i].n = 1;"),
            (
                "",
                "for (; i < push.n; i++) { if (id == i) continue; data[i].n = 1; } data[i].n = 2;",
            ),
            ("10149", "if (id > 3) i = 1; data[i].n = 1;"),
            ("", "i = id; data[0].n = i; i = push.n; data[i].n = 1;"),
            ("", "data[twice(push.n)].n = twice(id);"),
            ("10149", "data[choose(id)].n = 1;"),
            ("10149", "set(i, id); data[i].n = 1;"),
            ("", "uint other; set(other, id); set(i, push.n); data[i].n = other;"),
            ("10149", "global = 0; if (id > 3) set_global(); data[global].n = 1;"),
            (
                "",
                "for (;;) { i = subgroupBroadcastFirst(id); if (i == id) { data[i].n = 1; break; } }",
            ),
            (
                "10149",
                "for (;;) { i = subgroupBroadcastFirst(id); if (i == id) break; } data[i].n = 1;",
            ),
            ("04745", "data[0].n = push.list[id];"),
            ("", "data[0].n = push.list[push.n] + push.four[id];"),
            ("barrier", "if (id > 3) barrier();"),
            ("barrier", "if (gl_SubgroupID > 3) sync();"),
            ("barrier", "if (id > 3) return; barrier();"),
            ("barrier", "for (;;) if (atomicAdd(common_value, 1) > 9) { barrier(); break; }"),
            ("", "if (id > 3) data[0].n = 1; for (; i < push.n; i++) sync();"),
            ("", "if (id == 0) common_value = 7; barrier(); if (common_value > 3) barrier();"),
            (
                "barrier",
                "barrier(); common_value = id; memoryBarrierShared(); if (table[common_value] > 3) barrier();",
            ),
        ],
    );
}

#[test]
#[ignore = "needs the reference tools"]
fn fragment_shaders_are_linted_and_marked() {
    let start = "layout(location = 0) in vec2 uv; layout(location = 1) flat in uint material;
        layout(location = 0) out vec4 colour;
        void clip(float x) { if (x < 0) discard; }
        void main() {";
    check_lints(
        "frag",
        start,
        &[
            ("10149", "colour = texture(maps[material], uv);"),
            ("", "colour = texture(maps[push.n], uv);"),
            ("derivative", "if (uv.x > 0) colour = texture(maps[0], uv);"),
            ("derivative", "if (uv.x > 0) colour.x = dFdx(uv.y);"),
            (
                "",
                "if (uv.x > 0) colour = textureLod(maps[0], uv, 0); colour += texture(maps[0], uv);",
            ),
            ("", "if (material > push.n && gl_FrontFacing) colour = texture(maps[0], uv);"),
            ("derivative", "clip(uv.x); colour = texture(maps[0], uv);"),
            ("", "colour = texture(maps[0], uv); clip(colour.x);"),
            ("", "if (uv.x > 0) demote; colour = texture(maps[0], uv);"),
        ],
    );
}

#[test]
#[ignore = "needs the corpus and the reference tools"]
fn marking_keeps_the_corpus_valid_and_leaves_no_warning() {
    testkit::for_each(corpus::valid(), |entry| -> Outcome {
        let mut module = Module::from_words(&entry.words)?;
        mark(&mut module)?;
        if let Some(lint) = lints(&module).into_iter().find(|own| is_unmarked(own)) {
            return Err(lint.into());
        }
        Ok(entry.validate(&module.to_words()?)?)
    });
}
