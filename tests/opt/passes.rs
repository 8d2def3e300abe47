//! What each pass does and must not do, on short assembly. These need no outside tool.

use crate::support::{named, shapes};
use spvgen::opt::{self, Options};
use spvgen::pass::Pipeline;
use spvgen::spv::{DebugOp, Decoration};
use spvgen::{Module, Op};

/// A fragment shader with a float input `%x`, an output `%out` and a buffer of two words.
fn shader(annotations: &str, globals: &str, body: &str) -> Module {
    let (variables, body): (Vec<&str>, Vec<&str>) =
        body.split(';').map(str::trim).partition(|line| line.contains("OpVariable"));
    let text = format!(
        r#"OpCapability Shader; OpCapability ShaderNonUniform; OpMemoryModel Logical GLSL450
        OpEntryPoint Fragment %main "main" %in %out %buffer; OpExecutionMode %main OriginUpperLeft
        OpDecorate %in Location 0; OpDecorate %out Location 0; OpDecorate %Buffer Block
        OpMemberDecorate %Buffer 0 Offset 0; OpMemberDecorate %Buffer 1 Offset 4
        OpDecorate %buffer DescriptorSet 0; OpDecorate %buffer Binding 0; {annotations}
        %void = OpTypeVoid; %bool = OpTypeBool; %uint = OpTypeInt 32 0; %float = OpTypeFloat 32
        %vec4 = OpTypeVector %float 4; %action = OpTypeFunction %void; %Buffer = OpTypeStruct %float %float
        %u0 = OpConstant %uint 0; %u1 = OpConstant %uint 1; %f0 = OpConstant %float 0; %f1 = OpConstant %float 1
        %pin = OpTypePointer Input %float; %pout = OpTypePointer Output %float; %plocal = OpTypePointer Function %float
        %pbuffer = OpTypePointer StorageBuffer %Buffer; %pword = OpTypePointer StorageBuffer %float
        %in = OpVariable %pin Input; %out = OpVariable %pout Output; %buffer = OpVariable %pbuffer StorageBuffer; {globals}
        %main = OpFunction %void None %action; %entry = OpLabel; {}
        %x = OpLoad %float %in; %word = OpAccessChain %pword %buffer %u1; %c = OpFOrdLessThan %bool %x %f1; {}
        OpReturn; OpFunctionEnd"#,
        variables.join("\n"),
        body.join("\n"),
    );
    let module = named::module(&text.replace(';', "\n"));
    module.verify().unwrap();
    module
}

fn after(mut module: Module, steps: &str) -> Module {
    crate::run(&mut module, steps).unwrap();
    module.assert_consistent();
    module.verify().unwrap();
    module
}

fn count(module: &Module, op: Op) -> usize {
    module.insts().filter(|inst| inst.op() == op).count()
}

const IF: &str =
    "OpSelectionMerge %merge None; OpBranchConditional %c %then %merge; %then = OpLabel";
const END: &str = "OpBranch %merge; %merge = OpLabel";

#[test]
fn a_small_selection_over_a_variable_becomes_a_select() {
    let body = format!(
        "%v = OpVariable %plocal Function; OpStore %v %x; {IF}; %y = OpFMul %float %x %x; OpStore %v %y; {END}; %r = OpLoad %float %v; OpStore %out %r"
    );
    let module = after(shader("", "", &body), "-O");
    assert_eq!([Op::Select, Op::Label, Op::Phi].map(|op| count(&module, op)), [1, 1, 0]);
}

#[test]
fn an_undefined_member_initialises_nothing() {
    let globals = "%Pair = OpTypeStruct %float %float; %ppair = OpTypePointer Function %Pair
        %any = OpUndef %float; %half = OpConstantComposite %Pair %f1 %any";
    let body = "%v = OpVariable %ppair Function %half; %a = OpAccessChain %plocal %v %u0; %b = OpAccessChain %plocal %v %u1
        OpStore %b %x; %y = OpLoad %float %a; %z = OpLoad %float %b; %r = OpFAdd %float %y %z; OpStore %out %r";
    let module = after(shader("", globals, body), "split-aggregates");
    let locals = module.insts().filter(|inst| inst.op() == Op::Variable && inst.block().is_some());
    let mut initialisers: Vec<_> =
        locals.map(|local| local.arg(1).map(|value| value.op())).collect();
    initialisers.sort();
    assert_eq!(initialisers, [None, Some(Op::Constant)]);
}

#[test]
fn derivatives_neither_leave_their_block_nor_merge_across_blocks() {
    let body = format!(
        "%d = OpDPdx %float %x; {IF}; %e = OpDPdx %float %x; {END}; %r = OpPhi %float %e %then %d %entry; OpStore %out %r"
    );
    let module = after(shader("", "", &body), "-O");
    assert_eq!([Op::DPdx, Op::Select].map(|op| count(&module, op)), [2, 0]);
}

#[test]
fn volatile_and_coherent_accesses_all_stay() {
    let body = "%a = OpLoad %float %word; %b = OpLoad %float %word; OpStore %word %x; OpStore %word %b; OpStore %out %a";
    let accesses = |annotations: &str, body: &str| {
        let module = after(shader(annotations, "", body), "-O");
        count(&module, Op::Load) + count(&module, Op::Store)
    };
    assert_eq!(accesses("", body), 3);
    for annotation in ["OpDecorate %buffer Volatile", "OpMemberDecorate %Buffer 1 Coherent"] {
        assert_eq!(accesses(annotation, body), 6, "{annotation}");
    }
    assert_eq!(accesses("", "%unused = OpLoad %float %word Volatile"), 1);
}

#[test]
fn decorations_keep_values_apart_and_stay_on_them() {
    let body = "%a = OpFMul %float %x %x; %b = OpFMul %float %x %x; %n = OpCopyObject %float %b; %s = OpFAdd %float %a %n; OpStore %out %s";
    assert_eq!(count(&after(shader("", "", body), "-O"), Op::FMul), 1);
    for decoration in ["RelaxedPrecision", "NoContraction"] {
        assert_eq!(
            count(&after(shader(&format!("OpDecorate %a {decoration}"), "", body), "-O"), Op::FMul),
            2
        );
    }
    let module = after(shader("OpDecorate %n NonUniform", "", body), "-O");
    assert!(module.by_name("s").unwrap().args().any(|arg| arg.has(Decoration::NonUniform)));
}

#[test]
fn floats_fold_only_where_every_device_agrees() {
    let folds = |module: Module| count(&after(module, "-O"), Op::FAdd) == 0;
    let sum = |constant: &str| {
        shader(
            "",
            &format!("%k = OpConstant %float {constant}"),
            "%s = OpFAdd %float %k %k; OpStore %out %s",
        )
    };
    assert!(folds(sum("0.1")));
    assert!(!folds(sum("0x1p-140")));
    assert!(!folds(sum("0x1.8p+128")));
    let mut towards_zero = sum("0.1");
    towards_zero.add_capability(spvgen::spv::Capability::RoundingModeRTZ).unwrap();
    assert!(!folds(towards_zero));
    assert!(!folds(shader("", "", "%s = OpFAdd %float %x %f0; OpStore %out %s")));
}

#[test]
fn specialisation_constants_can_be_set_and_frozen() {
    let module = shader(
        "OpDecorate %k SpecId 7",
        "%k = OpSpecConstant %float 2",
        "%s = OpFAdd %float %k %f1; OpStore %out %s",
    );
    let set = |value: &str| {
        let mut module = module.clone();
        opt::optimize(&mut module, &Options::new().spec_constant(7, value)).map(|()| module)
    };
    assert!(set("many").unwrap_err().to_string().contains("specialisation constant 7"));
    let set = set("0.5").unwrap();
    assert_eq!([Op::SpecConstant, Op::FAdd].map(|op| count(&set, op)), [1, 1]);
    let frozen = after(set, "freeze-spec-constants,-O");
    assert!(
        frozen
            .insts()
            .find(|inst| inst.op() == Op::Store)
            .unwrap()
            .arg(1)
            .unwrap()
            .equals_float(1.5)
    );
}

#[test]
fn unused_inputs_and_bindings_go_unless_preserved() {
    let left = |options: Options| {
        let mut module = shader("", "", "OpStore %out %f1");
        opt::optimize(&mut module, &options).unwrap();
        module.global_variables().filter_map(|variable| variable.name()).collect::<Vec<_>>()
    };
    assert_eq!(left(Options::new()), ["out"]);
    assert_eq!(left(Options::new().preserve_bindings(true)), ["out", "buffer"]);
    assert_eq!(left(Options::new().preserve_interface(true)), ["in", "out", "buffer"]);
}

#[test]
fn unused_members_go_and_the_rest_keep_their_offsets() {
    let module = after(shader("", "", "OpStore %word %x"), "-Os");
    let buffer = module.by_name("Buffer").unwrap();
    assert_eq!(buffer.operand_count(), 1);
    assert_eq!(buffer.member_decoration(0, Decoration::Offset).unwrap().value(), Some(4));
}

#[test]
fn inlining_stops_at_its_budget_and_at_dont_inline() {
    let functions = |control: &str| {
        let doubling = (0..40).map(|i| {
            let body = if i < 39 { format!("%a{i} = OpFunctionCall %void %g{0}\n%b{i} = OpFunctionCall %void %g{0}", i + 1) } else { "OpStore %out %f1".into() };
            format!("%g{i} = OpFunction %void {control} %action\n%l{i} = OpLabel\n{body}\nOpReturn\nOpFunctionEnd\n")
        });
        shader("", &doubling.collect::<String>(), "%call = OpFunctionCall %void %g0")
    };
    let mut module = functions("None");
    let before = module.insts().count();
    Pipeline::new()
        .then(opt::pass("inline", &Options::new().inline_budget(1000)).unwrap())
        .run(&mut module)
        .unwrap();
    assert!((before..before + 1000).contains(&module.insts().count()));
    assert_eq!(count(&after(functions("DontInline"), "-O"), Op::FunctionCall), 79);
}

#[test]
fn a_module_with_unknown_words_is_left_alone() {
    let mut module = shader("", "", "%dead = OpFMul %float %x %x");
    module
        .insert(
            spvgen::Place::After(module.by_name("dead").unwrap().inst()),
            Op(60_000),
            None,
            &[spvgen::Operand::Opaque(9)],
        )
        .unwrap();
    let words = module.to_words().unwrap();
    assert_eq!(crate::optimised(&words, "-Os,dead-code").unwrap(), words);
}

#[test]
fn awkward_shapes_stay_valid() {
    for shape in shapes::ALL {
        let module = Module::from_words(&shape.words(40)).unwrap();
        module.verify().unwrap();
        assert_eq!(after(module, "-O").functions().count(), 1, "{}", shape.name);
    }
}

#[test]
#[ignore = "needs the reference tools"]
fn inlined_code_keeps_its_line_and_says_where_it_was_called() {
    let source = "#version 450\nlayout(location = 0) in float x; layout(location = 0) out float y;\n\
        float inner(float v) {\n return sin(v);\n}\nfloat outer(float v) {\n float kept = inner(v);\n return kept * v;\n}\nvoid main() {\n y = outer(x);\n}";
    let words = crate::support::glslang(source, "frag", &["-gVS"]).unwrap();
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
fn the_standard_pipeline_runs_the_rewrites_that_were_asked_for() {
    let mut module = shader("", "", "OpStore %word %x");
    let options = Options::new().remap_set(0, 3).remap_input(0, 5).rename_entry_point("main", "x");
    opt::optimize(&mut module, &options).unwrap();
    let reflection = module.reflect().unwrap();
    assert_eq!(reflection.bindings[0].set, 3);
    assert_eq!(reflection.entry_point("x").unwrap().inputs[0].location, Some(5));

    module.add_global(Op(60001), None, &[spvgen::Operand::Opaque(1)]).unwrap();
    assert!(opt::optimize(&mut module, &Options::new().remap_set(3, 0)).is_err());
    opt::optimize(&mut module, &Options::new()).unwrap();
}

#[test]
fn removing_dead_constants_leaves_variables_and_specialisation() {
    let globals = "%two = OpConstant %float 2; %all = OpConstantComposite %vec4 %two %two %two %two
        %knob = OpSpecConstant %uint 3; %idle = OpVariable %pin Input";
    let module = after(shader("OpDecorate %knob SpecId 0", globals, ""), "dead-constants");
    let stays =
        ["two", "all", "f0", "f1", "knob", "idle"].map(|name| module.by_name(name).is_some());
    assert_eq!(stays, [false, false, false, true, true, true]);
}
