//! One small module for each fault.

use spvgen::spv::StorageClass;
use spvgen::{Module, Op, Operand, Place, operands};
use testkit::{sketch, validate};

fn shader(env: &str, lines: &str) -> Module {
    sketch::module(env, &format!("OpCapability Shader; OpMemoryModel Logical GLSL450; {lines}"))
}

/// Each case is the words of its fault, then ` <- `, then its lines.
#[track_caller]
fn assert_faults(env: &str, cases: &[&str]) {
    for case in cases {
        let (words, lines) = case.split_once(" <- ").unwrap();
        let module = shader(env, lines);
        let error = module.verify().expect_err(case).to_string();
        assert!(error.contains(words), "{case}\n{error}");
        assert!(
            validate(&module.to_words().unwrap(), env).is_err(),
            "the validator accepts {case}"
        );
    }
}

const IF: &str = "OpSelectionMerge %m None; OpBranchConditional %true %a %m; %a = OpLabel";
const LOOP: &str = "OpBranch %h; %h = OpLabel; OpLoopMerge %m %c None; OpBranchConditional %true %b %m; %b = OpLabel";
const SWITCH: &str = "OpSelectionMerge %m None; OpSwitch %n %m 1 %a 2 %b 3 %c";

#[test]
#[ignore = "needs the tools"]
fn values_and_blocks() {
    assert_faults(
        "spv1.3",
        &[
            "must be a 32-bit integer <- %x = OpIAdd %u32 %c1 %one",
            "defined only later <- %x = OpIAdd %u32 %y %n; %y = OpIAdd %u32 %n %n",
            "defined only later <- %x = OpIAdd %u32 %x %n",
            &format!(
                "does not dominate <- {IF}; %x = OpIAdd %u32 %n %n; OpBranch %m; %m = OpLabel; %y = OpIAdd %u32 %x %n"
            ),
            &format!("1 entries, but 2 <- {IF}; OpBranch %m; %m = OpLabel; %x = OpPhi %u32 %n %a"),
            &format!(
                "listed twice <- {IF}; OpBranch %m; %m = OpLabel; %x = OpPhi %u32 %n %a %n %a"
            ),
            &format!(
                "does not dominate <- {IF}; %y = OpIAdd %u32 %n %n; OpBranch %m; %m = OpLabel; %x = OpPhi %u32 %y %a %y %entry"
            ),
            "block-opening <- OpBranch %a; %a = OpLabel; %y = OpIAdd %u32 %n %n; %x = OpPhi %u32 %n %entry",
            "first block <- OpBranch %entry; %a = OpLabel",
            "block-order <- OpBranch %b; %a = OpLabel; OpReturn; %b = OpLabel; OpBranch %a; %c = OpLabel",
            "directly before <- OpSelectionMerge %m None; OpBranch %m; %m = OpLabel",
            "another function <- %x = OpIAdd %u32 %n %n; %f = OpFunction %void None %fn; %a = OpLabel; %y = OpIAdd %u32 %x %n; OpReturn; OpFunctionEnd",
            "takes 0 arguments <- %x = OpFunctionCall %void %f %n; %f = OpFunction %void None %fn; %a = OpLabel; OpReturn; OpFunctionEnd",
            "function-body <- %f = OpFunction %void None %fn; OpFunctionEnd",
        ],
    );
}

#[test]
#[ignore = "needs the tools"]
fn structured_control_flow() {
    let end = "%c = OpLabel; OpBranch %h; %m = OpLabel";
    assert_faults(
        "spv1.3",
        &[
            "needs an OpSelectionMerge <- OpBranchConditional %true %a %m; %a = OpLabel; OpBranch %m; %m = OpLabel",
            "not a loop header <- OpBranch %a; %a = OpLabel; OpBranch %a; %m = OpLabel",
            &format!(
                "already that of another <- {IF}; OpSelectionMerge %m None; OpBranchConditional %true %b %m; %b = OpLabel; OpBranch %m; %m = OpLabel"
            ),
            &format!(
                "outside this construct <- {IF}; OpSelectionMerge %i None; OpBranchConditional %true %b %i; %b = OpLabel; OpBranch %m; %i = OpLabel; OpBranch %m; %m = OpLabel"
            ),
            &format!("only the end of its continue construct <- {LOOP}; OpBranch %h; {end}"),
            &format!(
                "0 back edges <- {LOOP}; OpBranch %c; %c = OpLabel; OpBranch %m; %m = OpLabel"
            ),
            &format!(
                "left only by <- {LOOP}; OpBranch %c; %c = OpLabel; OpSelectionMerge %j None; OpBranchConditional %true %r %j; %r = OpLabel; OpReturn; %j = OpLabel; OpBranch %h; %m = OpLabel"
            ),
            &format!(
                "not listed next <- {SWITCH}; %a = OpLabel; OpBranch %c; %b = OpLabel; OpBranch %m; %c = OpLabel; OpBranch %m; %m = OpLabel"
            ),
            &format!(
                "another falls through to <- {SWITCH}; %a = OpLabel; OpBranch %c; %b = OpLabel; OpBranch %c; %c = OpLabel; OpBranch %m; %m = OpLabel"
            ),
            &format!(
                "joins another case <- {SWITCH}; %a = OpLabel; OpBranch %j; %b = OpLabel; OpBranch %j; %c = OpLabel; OpBranch %m; %j = OpLabel; OpBranch %m; %m = OpLabel"
            ),
        ],
    );
}

#[test]
#[ignore = "needs the tools"]
fn pointers_globals_and_entry_points() {
    let local = "%p = OpTypePointer Function %u32; %v = OpVariable %p Function";
    let private = "%p = OpTypePointer Private %u32; %v = OpVariable %p Private; OpStore %v %n";
    let callee = "%ft = OpTypeFunction %void %p; %f = OpFunction %void None %ft; %q = OpFunctionParameter %p; %a = OpLabel; OpReturn; OpFunctionEnd";
    assert_faults(
        "spv1.4",
        &[
            &format!("as data <- {local}; %x = OpSelect %p %true %v %v"),
            &format!(
                "pointer-argument <- {local}; %x = OpCopyObject %p %v; %y = OpFunctionCall %void %f %x; {callee}"
            ),
            &format!("without listing it <- {private}"),
            &format!("listed twice <- OpEntryPoint Vertex %main \"main\" %v %v; {private}"),
            "unique-type <- %a = OpTypeFloat 32; %b = OpTypeFloat 32",
            "before its definition <- %a = OpTypeVector %b 2; %b = OpTypeFloat 32",
            "no member 1 <- OpMemberDecorate %s 1 Offset 0; %s = OpTypeStruct %u32",
            "must be a variable <- OpDecorate %c1 Binding 0",
            "ends in Id <- OpExecutionMode %main LocalSizeId %c1 %c1 %c1",
            "OriginUpperLeft <- OpEntryPoint Fragment %main \"main\"",
            "instruction-stage <- OpKill; %a = OpLabel",
            "entry-function <- %f = OpFunction %void None %fn; %a = OpLabel; %x = OpFunctionCall %void %main; OpReturn; OpFunctionEnd",
            "needs the capability Float64 <- %x = OpUndef %f64",
            "needs SPIR-V 1.5 or the extension <- OpCapability ShaderNonUniform",
        ],
    );
}

#[test]
#[ignore = "needs the tools"]
fn rules_of_vulkan() {
    let recursive = "%x = OpFunctionCall %void %f; %f = OpFunction %void None %fn; %a = OpLabel
        %y = OpFunctionCall %void %f; OpReturn; OpFunctionEnd";
    assert_faults(
        "vulkan1.1",
        &[
            "explicit-layout <- OpDecorate %s Block; %s = OpTypeStruct %u32; %p = OpTypePointer Uniform %s; %v = OpVariable %p Uniform",
            &format!("None-04634 <- {recursive}"),
        ],
    );
}

#[test]
fn what_only_vulkan_or_a_driver_minds_is_a_warning_elsewhere() {
    let module = shader(
        "spv1.0",
        "%t = OpTypeImage %f32 2D 0 0 0 2 Unknown; %i = OpUndef %t; OpImageWrite %i %xy %rgba
        %cubes = OpTypeImage %f32 Cube 0 1 0 1 Unknown",
    );
    let counts = |env: &str| {
        let report = module.verify_for(&env.parse().unwrap());
        (report.faults().len(), report.warnings().len())
    };
    assert_eq!([counts("spv1.0"), counts("vulkan1.0")], [(0, 2), (1, 2)]);
}

#[test]
fn every_fault_is_reported_in_order_with_its_source_line() {
    let module = shader(
        "spv1.0",
        "%file = OpString \"a.glsl\"; OpLine %file 7 1; %x = OpFAdd %f32 %one %n
        OpLine %file 9 1; %y = OpIAdd %u32 %y %n; OpDecorate %x Block",
    );
    let report = module.verify_for(module.target());
    let faults: Vec<String> = report.faults().iter().map(ToString::to_string).collect();
    assert_eq!(faults.len(), 3, "{faults:?}");
    assert!(faults[0].contains("OpDecorate"));
    assert!(
        faults[1].starts_with("a.glsl:7") && faults[1].contains("= OpFAdd %float"),
        "{faults:?}"
    );
    assert!(faults[2].starts_with("a.glsl:9"));
}

#[test]
fn edits_that_no_binary_could_hold_are_faults() {
    type Edit = fn(&mut Module, spvgen::Inst) -> spvgen::Result<()>;
    let edits: [(&str, Edit); 7] = [
        ("Operand 2", |module, sum| module.remove_operand(sum, 1)),
        ("[operand-shape]", |module, sum| module.push_operands(sum, operands![sum])),
        ("not the IdRef", |module, sum| module.set_operand(sum, 1, "x")),
        ("[terminator]", |module, sum| {
            module.insert(Place::Before(sum), Op::Return, None, &[]).map(drop)
        }),
        ("[terminator]", |module, sum| module.erase(module.view(sum).next().unwrap().inst())),
        ("[defined]", |module, sum| {
            let later = module.declare_value(module.view(sum).ty().unwrap().handle())?;
            module.set_operand(sum, 0, later)
        }),
        ("[block-opening]", |module, sum| {
            let ty = module
                .pointer_type(StorageClass::Function, module.view(sum).ty().unwrap().handle())?;
            module
                .insert(
                    Place::After(sum),
                    Op::Variable,
                    Some(ty),
                    operands![StorageClass::Function],
                )
                .map(drop)
        }),
    ];
    for (words, edit) in edits {
        let mut module = shader("spv1.0", "%x = OpIAdd %u32 %n %n");
        module.verify().unwrap();
        let sum = module.insts().find(|view| view.op() == Op::IAdd).unwrap().inst();
        edit(&mut module, sum).unwrap();
        let error = module.verify().unwrap_err().to_string();
        assert!(error.contains(words), "{words}: {error}");
    }
}

/// Whatever the edits let through, nothing that reads the module may panic or hang.
#[test]
#[ignore = "needs the corpus and the tools"]
fn careless_edits_never_cause_a_panic() {
    use testkit::{corpus, for_each};
    for_each(corpus::valid().filter(|entry| entry.words.len() < 5000), |entry| {
        let (mut module, mut rng) = (Module::from_words(&entry.words)?, entry.rng(2));
        let all = module.insts().handles();
        for round in 1..=12 {
            let [inst, other] = [(); 2].map(|()| all[rng.usize(..all.len())]);
            let at = rng.usize(..4);
            let opcodes = spvgen::grammar::instructions();
            let _refused = match rng.u8(..7) {
                0 => module.set_operand(inst, at, other),
                1 => module.set_operand(inst, at, Operand::Literal(rng.u32(..20))),
                2 => module.remove_operand(inst, at),
                3 => module.insert_operand(inst, at, other),
                4 => module.set_op(inst, Op(opcodes[rng.usize(..360)].number() as u16)),
                5 => module.remap_operands(inst, |old| if rng.bool() { other } else { old }),
                _ => module.move_to(inst, Place::Before(other)),
            };
            if round % 4 == 0 && module.verify().is_ok() {
                Module::from_words(&module.to_words()?)?.verify()?;
            }
        }
        module.requirements();
        let _refused = (module.clone().finalize(), module.retarget(spvgen::Target::VULKAN_1_3));
        Ok(())
    });
}
