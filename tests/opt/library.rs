//! What text tests cannot say: the optimiser through the library, on generated or compiled input.

use spvgen::opt::{self, Goal, Options};
use spvgen::pass::Pipeline;
use spvgen::spv::{DebugOp, Decoration};
use spvgen::{Module, Op, Operand, Place};
use testkit::{self, shapes, sketch};

fn shader(lines: &str) -> Module {
    let mut module = testkit::named::module(&sketch::text(lines));
    module.finalize().unwrap();
    module.verify().unwrap();
    module
}

fn shape(name: &str, size: usize) -> Module {
    let shape = shapes::ALL.iter().find(|shape| shape.name == name).unwrap();
    Module::from_words(&shape.words(size)).unwrap()
}

fn count(module: &Module, op: Op) -> usize {
    module.insts().filter(|inst| inst.op() == op).count()
}

#[test]
fn the_standard_pipelines_hold_the_passes_that_the_manual_lists() {
    let manual = include_str!("../../docs/passes.md");
    let (_, standard) = manual.split_once("## The passes").unwrap();
    let (standard, _) = standard.split_once("On request only").unwrap();
    let rows = standard.lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next());
    let mut listed: Vec<&str> = rows.collect();
    let parts = listed.iter().position(|name| *name == "simplify").unwrap() + 1;
    listed.drain(parts..parts + 5);
    listed.extend(["duplicates", "dead-globals"]);
    assert_eq!(opt::pipeline(&Options::new().goal(Goal::Size)).names(), listed);
    assert_eq!(opt::pipeline(&Options::new()).names(), listed[..listed.len() - 3]);
}

#[test]
fn the_standard_pipeline_runs_the_rewrites_that_were_asked_for() {
    let mut module = shader(
        "OpEntryPoint Vertex %main \"main\" %in; OpDecorate %in Location 0; OpDecorate %B Block
        OpMemberDecorate %B 0 Offset 0; OpDecorate %b DescriptorSet 0; OpDecorate %b Binding 0
        %B = OpTypeStruct %f32; %pb = OpTypePointer StorageBuffer %B; %b = OpVariable %pb StorageBuffer
        %pin = OpTypePointer Input %f32; %in = OpVariable %pin Input
        %x = OpLoad %f32 %in; %whole = OpCompositeConstruct %B %x; OpStore %b %whole",
    );
    let options = Options::new().remap_set(0, 3).remap_input(0, 5).rename_entry_point("main", "x");
    opt::optimize(&mut module, &options).unwrap();
    let reflection = module.reflect().unwrap();
    assert_eq!(reflection.bindings[0].set, 3);
    assert_eq!(reflection.entry_point("x").unwrap().inputs[0].location, Some(5));

    module.add_global(Op(60001), None, &[Operand::Opaque(1)]).unwrap();
    assert!(opt::optimize(&mut module, &Options::new().remap_set(3, 0)).is_err());
    opt::optimize(&mut module, &Options::new()).unwrap();
}

#[test]
fn a_module_with_unknown_words_is_left_alone() {
    let mut module = shader("%dead = OpFMul %f32 %one %one");
    let place = Place::After(module.by_name("dead").unwrap().inst());
    module.insert(place, Op(60_000), None, &[Operand::Opaque(9)]).unwrap();
    let words = module.to_words().unwrap();
    assert_eq!(crate::optimised(&words, "-Os,dead-code").unwrap(), words);
}

#[test]
fn what_has_an_undecided_decoration_is_left_alone() {
    let lines = "%local = OpTypePointer Function %u32; %private = OpTypePointer Private %u32
        %idle = OpVariable %private Private; %own = OpVariable %local Function
        %sum = OpIAdd %u32 %c1 %c2; OpStore %own %sum; %again = OpLoad %u32 %own";
    let left = |decorated: &[&str]| {
        let mut module = shader(lines);
        for name in decorated {
            let target = module.by_name(name).unwrap().inst();
            module.decorate(target, Decoration::StallFreeALTERA, &[]).unwrap();
        }
        module.finalize().unwrap();
        crate::run(&mut module, "-Os").unwrap();
        [Op::Variable, Op::Store, Op::Load, Op::IAdd].map(|op| count(&module, op))
    };
    assert_eq!(left(&[]), [0, 0, 0, 0]);
    assert_eq!(left(&["idle"]), [1, 0, 0, 0]);
    assert_eq!(left(&["own"]), [1, 1, 1, 0]);
    assert_eq!(left(&["own", "sum"]), [1, 1, 1, 1]);
}

#[test]
fn a_pass_of_your_own_cannot_put_a_constant_where_it_is_forbidden() {
    let mut module = shader(
        "%Array = OpTypeArray %u32 %c2; %whole = OpTypePointer Function %Array; %part = OpTypePointer Function %u32
        %minus = OpConstant %i32 -1; %array = OpVariable %whole Function; %index = OpBitcast %i32 %n
        %element = OpAccessChain %part %array %index; %sum = OpIAdd %i32 %index %index",
    );
    let [index, minus] = ["index", "minus"].map(|name| module.by_name(name).unwrap().inst());
    module.replace(index, minus).unwrap();
    let operand = |name: &str| module.by_name(name).unwrap().arg(1).unwrap();
    assert_eq!(operand("sum").inst(), minus);
    assert_eq!(operand("element").args_of(Op::CopyObject), Some([minus]));

    // The copy is no reason for another round.
    let simplify = || opt::pass("simplify", &Options::new()).unwrap();
    Pipeline::new().then(simplify()).run(&mut module).unwrap();
    let report = Pipeline::new().then(simplify()).run(&mut module).unwrap();
    assert_eq!(report.changed(), spvgen::pass::Changed::No);
}

#[test]
fn awkward_shapes_stay_valid() {
    for shape in shapes::ALL {
        let mut module = Module::from_words(&shape.words(12)).unwrap();
        module.verify().unwrap();
        crate::run(&mut module, "-O").unwrap();
        module.assert_consistent();
        module.verify().unwrap();
        assert_eq!(module.functions().count(), 1, "{}", shape.name);
    }
}

#[test]
fn one_budget_bounds_the_growth_of_a_module() {
    for (name, size, pass, kept) in [
        ("loops to unroll", 12, "unroll", Op::LoopMerge),
        ("copies of an array", 200, "split-aggregates", Op::TypeArray),
        ("registers across a switch", 600, "promote", Op::Load),
    ] {
        let mut module = shape(name, size);
        if pass == "unroll" {
            crate::run(&mut module, "promote").unwrap();
        }
        let before = module.to_words().unwrap().len();
        let step = Pipeline::new().then(opt::pass(pass, &Options::new()).unwrap());
        Pipeline::new().repeat(step, 3).run(&mut module).unwrap();
        let growth = module.to_words().unwrap().len() - before;
        assert!((150_000..700_000).contains(&growth), "{name}: {growth} words");
        assert!(count(&module, kept) > 0, "{name}");
    }
}

#[test]
fn a_call_stays_where_its_returns_would_need_too_many_phi_entries() {
    for (size, calls) in [(100, 0), (400, 1)] {
        let mut module = shape("values that pass many returns", size);
        crate::run(&mut module, "inline").unwrap();
        assert_eq!(count(&module, Op::FunctionCall), calls);
    }
}

#[test]
fn a_variable_stays_where_finding_its_phis_would_take_too_long() {
    for (size, is_complete) in [(100, true), (1000, false)] {
        let mut module = shape("cases that fall through in a loop", size);
        crate::run(&mut module, "promote").unwrap();
        assert_eq!(count(&module, Op::Variable) == 1, is_complete);
    }
}

#[test]
fn joins_after_the_last_read_do_not_count_against_a_variable() {
    let mut module = shape("cases that fall through", 2000);
    crate::run(&mut module, "promote").unwrap();
    assert_eq!(count(&module, Op::Variable), 1);
}

#[test]
fn every_element_of_a_long_array_is_found_in_one_walk() {
    let mut module = shape("array filled by element", 2000);
    crate::run(&mut module, "promote,combine-composites").unwrap();
    assert_eq!(count(&module, Op::CompositeExtract), 0);
}

#[test]
fn a_variable_gets_phis_only_where_it_is_live() {
    let mut module = shape("temporaries in a switch", 30);
    crate::run(&mut module, "promote").unwrap();
    assert_eq!([Op::Phi, Op::Variable].map(|op| count(&module, op)), [31, 1]);
}

#[test]
#[ignore = "needs the reference tools"]
fn inlined_code_keeps_its_line_and_says_where_it_was_called() {
    let source = "#version 450\nlayout(location = 0) in float x; layout(location = 0) out float y;\n\
        float inner(float v) {\n return sin(v);\n}\nfloat outer(float v) {\n float kept = inner(v);\n return kept * v;\n}\nvoid main() {\n y = outer(x);\n}";
    let words = testkit::glslang(source, "frag", &["-gVS"]).unwrap();
    let module = Module::from_words(&crate::optimised(&words, "-O").unwrap()).unwrap();
    let sine = module.insts().find(|inst| inst.glsl_op().is_some()).unwrap();
    assert_eq!(sine.source_location().unwrap().line, 4);
    let scope = sine.debug_scope().unwrap();
    assert!(module.view(scope.scope).arg(2).unwrap().string(0).unwrap().starts_with("inner"));
    let calls =
        std::iter::successors(scope.inlined_at.map(|record| module.view(record)), |record| {
            record.arg(4)
        });
    assert_eq!(
        calls.map(|record| record.arg(2).unwrap().constant_bits().unwrap()).collect::<Vec<_>>(),
        [7, 11]
    );
    let mut descriptions = sine
        .uses()
        .map(|found| found.user())
        .filter(|user| user.debug_op() == Some(DebugOp::DebugValue));
    assert!(
        descriptions
            .any(|value| value.arg(2).unwrap().arg(2).unwrap().string(0).unwrap() == "kept")
    );
}

#[test]
#[ignore = "needs the reference tools"]
fn compiled_debug_types_lose_the_members_that_their_structs_lose() {
    let source = "#version 450\nlayout(local_size_x = 1) in;\n\
        layout(std430, binding = 0) buffer B { uint unusedA; uint unusedB; uint count; } b;\n\
        void main() { b.count = 7u; }";
    let words = testkit::glslang(source, "comp", &["-gVS"]).unwrap();
    let words = crate::optimised(&words, "-Os").unwrap();
    testkit::validate(&words, "vulkan1.0").unwrap();
    let module = Module::from_words(&words).unwrap();
    let members = module.insts().filter(|inst| inst.debug_op() == Some(DebugOp::DebugTypeMember));
    let names: Vec<String> = members.map(|own| own.arg(2).unwrap().string(0).unwrap()).collect();
    assert_eq!(names, ["count"]);
    assert_eq!(module.by_name("B").unwrap().operand_count(), 1);
}
