//! The bounds and known bits of integers.

use crate::{block, function, inst, sketch};
use spvgen::analysis::Ranges;
use spvgen::semantics::Value;
use spvgen::{Module, Op, View};
use std::fmt::Write;
use testkit::Rng;

/// The signed bounds of `%value` in the block `%here`.
#[track_caller]
fn bounds(lines: &str) -> (i64, i64) {
    let module = sketch(lines);
    let ranges = module.analysis::<Ranges>(function(&module, "main"));
    let range = ranges.at(module.view(inst(&module, "value")), block(&module, "here"));
    range.unwrap().signed().into_inner()
}

/// `for (i = first; i test limit; i += step)`, where `%value` is three times `i`.
fn counted(first: i32, test: &str, limit: i32, step: i32) -> (i64, i64) {
    bounds(&format!(
        "%first = OpConstant %i32 {first}; %limit = OpConstant %i32 {limit}
         %step = OpConstant %i32 {step}; %three = OpConstant %i32 3
         OpBranch %loop; %loop = OpLabel; %i = OpPhi %i32 %first %entry %next %here
         %go = {test} %bool %i %limit; OpLoopMerge %end %here None; OpBranchConditional %go %here %end
         %here = OpLabel; %value = OpIMul %i32 %i %three; %next = OpIAdd %i32 %i %step
         OpBranch %loop; %end = OpLabel"
    ))
}

const ANY: (i64, i64) = (i32::MIN as i64, i32::MAX as i64);

#[test]
fn a_loop_bounds_its_counter() {
    assert_eq!(counted(0, "OpSLessThan", 100, 1), (0, 297));
    assert_eq!(counted(0, "OpULessThanEqual", 100, 1), (0, 300));
    assert_eq!(counted(0, "OpSLessThan", 100, 4), (0, 288));
    assert_eq!(counted(0, "OpINotEqual", 100, 1), (0, 297));
    assert_eq!(counted(100, "OpSGreaterThanEqual", -5, -1), (-15, 300));
}

#[test]
fn a_counter_that_may_wrap_or_miss_its_limit_is_not_bounded() {
    assert_eq!(counted(0, "OpSLessThanEqual", i32::MAX, 1), ANY);
    assert_eq!(counted(100, "OpUGreaterThanEqual", 0, -1), ANY);
    assert_eq!(counted(0, "OpINotEqual", 100, 7), ANY);
}

#[test]
fn a_test_at_the_end_of_a_loop_bounds_its_counter() {
    let lines = "%limit = OpConstant %u32 50; OpBranch %here; %here = OpLabel
        %value = OpPhi %u32 %c1 %entry %next %here; %next = OpIAdd %u32 %value %c1
        %go = OpULessThan %bool %next %limit; OpLoopMerge %end %here None
        OpBranchConditional %go %here %end; %end = OpLabel";
    assert_eq!(bounds(lines), (1, 49));
}

#[test]
fn an_inner_loop_follows_the_growth_of_its_limit() {
    let lines = "%ten = OpConstant %u32 10; OpBranch %outer
        %outer = OpLabel; %i = OpPhi %u32 %c1 %entry %i2 %latch; OpLoopMerge %end %latch None; OpBranch %inner
        %inner = OpLabel; %j = OpPhi %u32 %c1 %outer %value %here; %go = OpULessThanEqual %bool %j %i
        OpLoopMerge %after %here None; OpBranchConditional %go %here %after
        %here = OpLabel; %value = OpIAdd %u32 %j %c1; OpBranch %inner
        %after = OpLabel; OpBranch %latch
        %latch = OpLabel; %i2 = OpIAdd %u32 %i %c1; %again = OpULessThan %bool %i2 %ten
        OpBranchConditional %again %outer %end; %end = OpLabel";
    assert_eq!(bounds(lines), (2, 10));
}

#[test]
fn a_condition_holds_only_where_its_edge_is_the_way_in() {
    let guarded = |yes: &str, merge: &str| {
        bounds(&format!(
            "%free = OpUndef %i32; %value = OpIAdd %i32 %free %c1; %nine = OpConstant %u32 9
             %cast = OpBitcast %u32 %value; %is_small = OpULessThan %bool %cast %nine
             OpSelectionMerge {merge} None; OpBranchConditional %is_small {yes} {merge}
             {yes} = OpLabel; OpBranch {merge}; {merge} = OpLabel"
        ))
    };
    assert_eq!(guarded("%here", "%end"), (0, 8));
    assert_eq!(guarded("%then", "%here"), ANY);
}

#[test]
fn a_relaxed_result_may_lose_its_upper_bits() {
    let difference = |from: &str| {
        bounds(&format!(
            "OpDecorate %value RelaxedPrecision; OpBranch %here; %here = OpLabel
             %value = OpISub %u32 {from} %c2"
        ))
    };
    assert_eq!(difference("%c3"), (1, 1));
    assert_eq!(difference("%c1"), ANY);
}

#[test]
fn a_shuffle_counts_the_components_of_a_long_vector() {
    let lines =
        "%long = OpTypeVector %u32 20; %free = OpUndef %long; OpBranch %here; %here = OpLabel
        %value = OpVectorShuffle %v2u32 %free %xy 0 1";
    assert_eq!(bounds(lines), ANY);
}

const BINARY: &str = "IAdd ISub IMul UDiv SDiv UMod SRem SMod ShiftLeftLogical ShiftRightLogical \
    ShiftRightArithmetic BitwiseAnd BitwiseOr BitwiseXor";
const TESTS: &str = "IEqual INotEqual ULessThan SLessThan ULessThanEqual SLessThanEqual \
    UGreaterThan SGreaterThan UGreaterThanEqual SGreaterThanEqual";

/// Random operations on three inputs, each of which is one of two numbers.
fn random_code(rng: &mut Rng, width: u32) -> String {
    let most = u64::MAX >> (64 - width);
    let mut text = format!(
        "%glsl = OpExtInstImport \"GLSL.std.450\"\n%T = OpTypeInt {width} 0\n%O = OpTypeInt 16 0\n"
    );
    for input in 0..3 {
        let middle = rng.choice([0, 4, 12, most / 2, most / 3, most]).unwrap();
        for side in ["a", "b"] {
            let bits = middle.wrapping_add_signed(rng.i64(-4..=4) << rng.u8(..2)) & most;
            writeln!(text, "%{side}{input} = OpConstant %T {bits}").unwrap();
        }
        writeln!(text, "%pick{input} = OpUndef %bool").unwrap();
        writeln!(text, "%v{input} = OpSelect %T %pick{input} %a{input} %b{input}").unwrap();
    }
    for own in 3..9 {
        let [a, b, c] = [(); 3].map(|()| format!("%v{}", rng.usize(..own)));
        let one_of = |rng: &mut Rng, names: &'static str| {
            rng.choice(Vec::from_iter(names.split_whitespace())).unwrap()
        };
        let line = match rng.u8(..12) {
            0 => format!("Op{} %T {a}", one_of(rng, "SNegate Not BitCount")),
            1 => format!("OpExtInst %T %glsl {} {a} {b}", one_of(rng, "UMin UMax SMin SMax")),
            2 => format!("OpExtInst %T %glsl {} {a} {b} {c}", one_of(rng, "UClamp SClamp")),
            3 => format!("OpExtInst %T %glsl {} {a}", one_of(rng, "SAbs SSign")),
            4 => format!("OpBitFieldUExtract %T {a} {b} {c}"),
            5 => {
                writeln!(text, "%t{own} = Op{} %bool {a} {b}", one_of(rng, TESTS)).unwrap();
                format!("OpSelect %T %t{own} {a} {}", rng.choice([&b, &c]).unwrap())
            }
            6 => {
                writeln!(text, "%t{own} = Op{} %O {a}", one_of(rng, "UConvert SConvert")).unwrap();
                format!("Op{} %T %t{own}", one_of(rng, "UConvert SConvert"))
            }
            _ => format!("Op{} %T {a} {b}", one_of(rng, BINARY)),
        };
        writeln!(text, "%v{own} = {line}").unwrap();
    }
    text
}

/// The value when the bits of `picks` choose the inputs. `None` if it is undefined.
fn evaluate(value: View<'_>, picks: u32) -> Option<Value> {
    let pick = value.arg(0).filter(|own| value.op() == Op::Select && own.op() == Op::Undef);
    match pick.and_then(|own| own.name()?.strip_prefix("pick")?.parse::<u32>().ok()) {
        Some(input) => Value::of(value.arg(1 + (picks >> input & 1) as usize)?),
        None => Value::computed_by(value, |arg| evaluate(arg, picks)),
    }
}

#[test]
fn every_value_that_random_code_computes_is_within_its_range() {
    let (mut seen, mut bounded) = (0, 0);
    for seed in testkit::programs::seeds(testkit::effort(1500) as u64) {
        let code = random_code(&mut Rng::with_seed(seed), [8, 32, 64][seed as usize % 3]);
        let module: Module = sketch(&code);
        let main = function(&module, "main");
        let ranges = module.analysis::<Ranges>(main);
        for value in module.view(main).insts() {
            let Some(range) = ranges.of(value) else { continue };
            for bits in (0..8).filter_map(|picks| evaluate(value, picks)?.bits(&module)) {
                assert!(
                    range.contains(bits),
                    "seed {seed}: {value} is {bits}, not {range:?}\n{code}"
                );
                seen += 1;
                bounded += usize::from(range.zeros() | range.ones() != 0);
            }
        }
    }
    assert!(bounded * 3 > seen, "only {bounded} of {seen} had a known bit");
}
