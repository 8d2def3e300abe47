//! The identities of `simplify-algebra`.

use crate::case::Setting;
use crate::model::Device;
use rustc_apfloat::Round;

const UNSIGNED: &[&str] = &["u8", "u16", "u32", "u64", "u32x3"];
const INTEGERS: &[&str] = &["u8", "i16", "u32", "i64", "i32x3"];
const FLOATS: &[&str] = &["f16", "f32", "f64", "f32x3"];

fn algebra(types: &[&'static str]) -> Setting {
    Setting::new("simplify-algebra", types)
}

/// Checks `rules` at each type, and that the rest of `candidates` stay as they are.
fn check_only(types: &[&'static str], candidates: impl Iterator<Item = String>, rules: &str) {
    algebra(types).check(rules);
    let others = candidates.filter(|candidate| {
        !rules.lines().any(|rule| rule.trim().starts_with(&format!("{candidate} =>")))
    });
    algebra(&types[..1]).check(&others.collect::<Vec<_>>().join("; "));
}

/// Each operation on `x` and itself, on `x` and `y`, and with each constant on either side.
fn pairings<'a>(
    ops: &'a str,
    [x, y]: [&'a str; 2],
    constants: &'a [&str],
) -> impl Iterator<Item = String> + 'a {
    ops.split_whitespace().flat_map(move |op| {
        let sides = constants.iter().flat_map(move |constant| [[x, *constant], [*constant, x]]);
        sides.chain([[x, x], [x, y]]).map(move |[a, b]| format!("{op}({a}, {b})"))
    })
}

fn integer_pairings(ops: &str) -> impl Iterator<Item = String> {
    pairings(ops, ["x", "y"], &["0", "1", "2", "127", "-1"])
}

#[test]
fn integer_arithmetic_with_a_constant_or_itself() {
    check_only(
        INTEGERS,
        integer_pairings("IAdd ISub IMul SDiv SRem SMod"),
        "IAdd(x, 0) => x
         IAdd(0, x) => x
         IAdd(x, null) => x
         ISub(x, 0) => x
         ISub(x, x) => 0
         IMul(x, 1) => x
         IMul(1, x) => x
         IMul(x, 0) => 0
         IMul(0, x) => 0
         SDiv(x, 1) => x
         SRem(x, 1) => 0
         SMod(x, 1) => 0",
    );
    check_only(UNSIGNED, integer_pairings("UDiv UMod"), "UDiv(x, 1) => x \n UMod(x, 1) => 0");
}

#[test]
fn bit_operations_with_a_constant_or_themselves() {
    check_only(
        INTEGERS,
        integer_pairings(
            "BitwiseAnd BitwiseOr BitwiseXor ShiftLeftLogical ShiftRightLogical ShiftRightArithmetic",
        ),
        "BitwiseAnd(x, 0) => 0
         BitwiseAnd(0, x) => 0
         BitwiseAnd(x, -1) => x
         BitwiseAnd(-1, x) => x
         BitwiseAnd(x, x) => x
         BitwiseOr(x, 0) => x
         BitwiseOr(0, x) => x
         BitwiseOr(x, -1) => -1
         BitwiseOr(-1, x) => -1
         BitwiseOr(x, x) => x
         BitwiseXor(x, 0) => x
         BitwiseXor(0, x) => x
         BitwiseXor(x, x) => 0
         ShiftLeftLogical(x, 0) => x
         ShiftRightLogical(x, 0) => x
         ShiftRightArithmetic(x, 0) => x",
    );
    algebra(&["u64"]).check("BitwiseAnd(x, 4294967295); BitwiseOr(x, 4294967295)");
}

#[test]
fn comparisons_with_a_constant_or_themselves() {
    check_only(
        INTEGERS,
        integer_pairings(
            "IEqual INotEqual ULessThan SLessThan ULessThanEqual SLessThanEqual
             UGreaterThan SGreaterThan UGreaterThanEqual SGreaterThanEqual",
        ),
        "IEqual(x, x) => true
         INotEqual(x, x) => false
         ULessThan(x, x) => false
         SLessThan(x, x) => false
         UGreaterThan(x, x) => false
         SGreaterThan(x, x) => false
         ULessThanEqual(x, x) => true
         SLessThanEqual(x, x) => true
         UGreaterThanEqual(x, x) => true
         SGreaterThanEqual(x, x) => true
         ULessThan(x, 0) => false
         UGreaterThanEqual(x, 0) => true",
    );
}

#[test]
fn logic() {
    check_only(
        &["bool", "boolx2"],
        pairings(
            "LogicalAnd LogicalOr LogicalEqual LogicalNotEqual",
            ["c", "d"],
            &["true", "false"],
        ),
        "LogicalAnd(c, true) => c
         LogicalAnd(true, c) => c
         LogicalAnd(c, false) => false
         LogicalAnd(false, c) => false
         LogicalAnd(c, c) => c
         LogicalOr(c, true) => true
         LogicalOr(true, c) => true
         LogicalOr(c, false) => c
         LogicalOr(false, c) => c
         LogicalOr(c, c) => c
         LogicalEqual(c, true) => c
         LogicalEqual(true, c) => c
         LogicalEqual(c, false) => LogicalNot(c)
         LogicalEqual(false, c) => LogicalNot(c)
         LogicalEqual(c, c) => true
         LogicalNotEqual(c, true) => LogicalNot(c)
         LogicalNotEqual(true, c) => LogicalNot(c)
         LogicalNotEqual(c, false) => c
         LogicalNotEqual(false, c) => c
         LogicalNotEqual(c, c) => false
         LogicalNot(LogicalNot(c)) => c
         LogicalNot(LogicalEqual(c, d)) => LogicalNotEqual(c, d)
         LogicalNot(LogicalNotEqual(c, d)) => LogicalEqual(c, d)
         LogicalNot(LogicalAnd(c, d))",
    );
}

#[test]
fn a_rule_needs_the_same_constant_in_every_component_and_the_same_type() {
    algebra(&["u32x2"])
        .check("IAdd(x, [0, 1]); IAdd(x, [1, 0]); IMul(x, [1, 0]); IMul(x, [1, undef])");
    algebra(&["f32x2"]).check("FMul(x, [1, 2]); FSub(x, [0, -0.0])");
    algebra(&["u32"]).check(
        "IMul(x, spec)
         IAdd(x, 0):i32
         Not(Not(x)):i32
         ISub(IAdd(x, y), y):i32
         glsl.SMin(x, x):i32
         IMul(x, 0):i32 => 0:i32
         IAdd(x, 0:i32) => x",
    );
}

#[test]
fn negations() {
    algebra(INTEGERS).check(
        "Not(Not(x)) => x
         SNegate(SNegate(x)) => x
         Not(SNegate(x)); SNegate(Not(x)); Not(IAdd(x, y))
         LogicalNot(IEqual(x, y)); IEqual(x, y)",
    );
    algebra(&["f32"]).check("LogicalNot(FOrdLessThan(x, y)); LogicalNot(FUnordEqual(x, y))");
}

#[test]
fn negated_comparisons() {
    for (a, b) in [
        ("IEqual", "INotEqual"),
        ("ULessThan", "UGreaterThanEqual"),
        ("SLessThan", "SGreaterThanEqual"),
        ("UGreaterThan", "ULessThanEqual"),
        ("SGreaterThan", "SLessThanEqual"),
    ] {
        algebra(INTEGERS).check(&format!(
            "LogicalNot({a}(x, y)); LogicalNot({b}(x, y)) => {b}(x, y); {a}(x, y)"
        ));
    }
}

#[test]
fn cancellations() {
    let ops = ["IAdd", "ISub", "IMul", "BitwiseXor", "BitwiseOr"];
    let nestings = ops.into_iter().flat_map(|outer| {
        let inners = ops.map(|op| format!("{op}(x, y)")).into_iter().chain(["SNegate(y)".into()]);
        inners.flat_map(move |inner| {
            ["x", "y", "z"]
                .map(|v| [format!("{outer}({inner}, {v})"), format!("{outer}({v}, {inner})")])
        })
    });
    check_only(
        INTEGERS,
        nestings.flatten().filter(|text| {
            // These differ from a rule below only in their names.
            let is_sum = text.starts_with("IAdd") || text.starts_with("ISub");
            !(is_sum && text.contains("SNegate") && !text.contains('x'))
        }),
        "IAdd(x, SNegate(y)) => ISub(x, y)
         IAdd(SNegate(y), x) => ISub(x, y)
         ISub(x, SNegate(y)) => IAdd(x, y)
         IAdd(ISub(x, y), y) => x
         IAdd(y, ISub(x, y)) => x
         ISub(IAdd(x, y), y) => x
         ISub(IAdd(x, y), x) => y
         BitwiseXor(BitwiseXor(x, y), y) => x
         BitwiseXor(BitwiseXor(x, y), x) => y
         BitwiseXor(y, BitwiseXor(x, y)) => x
         BitwiseXor(x, BitwiseXor(x, y)) => y",
    );
}

#[test]
fn constants_are_regrouped() {
    let ops = [
        "IAdd",
        "ISub",
        "IMul",
        "BitwiseAnd",
        "BitwiseOr",
        "BitwiseXor",
        "SDiv",
        "ShiftLeftLogical",
    ];
    let nestings = ops.into_iter().flat_map(|outer| ops.map(|inner| (outer, inner)));
    check_only(
        INTEGERS,
        nestings.flat_map(|(outer, inner)| {
            [format!("{outer}({inner}(x, 6), 3)"), format!("{outer}({inner}(6, x), 3)")]
        }),
        "IAdd(IAdd(x, 6), 3) => IAdd(x, 9)
         IAdd(IAdd(6, x), 3) => IAdd(x, 9)
         IAdd(3, IAdd(x, 6)) => IAdd(x, 9)
         IAdd(IAdd(x, -6), 6) => x
         ISub(IAdd(x, 6), 3) => IAdd(x, 3)
         ISub(IAdd(6, x), 3) => IAdd(x, 3)
         IAdd(ISub(x, 6), 3) => IAdd(x, -3)
         ISub(ISub(x, 6), 3) => ISub(x, 9)
         IMul(IMul(x, 6), 3) => IMul(x, 18)
         IMul(IMul(6, x), 3) => IMul(x, 18)
         BitwiseAnd(BitwiseAnd(x, 6), 3) => BitwiseAnd(x, 2)
         BitwiseAnd(BitwiseAnd(6, x), 3) => BitwiseAnd(x, 2)
         BitwiseOr(BitwiseOr(x, 6), 3) => BitwiseOr(x, 7)
         BitwiseOr(BitwiseOr(6, x), 3) => BitwiseOr(x, 7)
         BitwiseXor(BitwiseXor(x, 6), 3) => BitwiseXor(x, 5)
         BitwiseXor(BitwiseXor(6, x), 3) => BitwiseXor(x, 5)
         ISub(3, IAdd(x, 6)); ISub(3, ISub(x, 6)); IAdd(IAdd(x, y), 3)",
    );
    algebra(&["u8"]).check("IMul(IMul(x, 100), 3) => IMul(x, 44)");
    algebra(&["u32"]).check(
        "IAdd(IAdd(x, spec), 3)
         IAdd(IAdd(x, 6)!RelaxedPrecision, 3); IAdd(IAdd(x, 6), 3)!RelaxedPrecision
         IAdd(IAdd(x, 6)!RelaxedPrecision, 3)!RelaxedPrecision => IAdd(x, 9)!RelaxedPrecision",
    );
}

#[test]
fn choices() {
    algebra(&["u8", "f32", "i32x3"]).check(
        "Select(true, x, y) => x
         Select(false, x, y) => y
         Select(c, x, x) => x
         Select(c, x, undef) => x
         Select(c, undef, y) => y
         Select(LogicalNot(c), x, 5) => Select(c, 5, x)
         Select(c, Select(c, x, y), z) => Select(c, x, z)
         Select(c, x, Select(c, y, z)) => Select(c, x, z)
         Select(c, Select(d, x, y), z); Select(c, x, Select(d, y, z))
         Select(c, x, y); Select(c, 1, 0); Select(c, 0, 1)",
    );
    algebra(&["bool", "boolx2"]).check(
        "Select(c, true, false) => c
         Select(c, false, true) => LogicalNot(c)
         Select(c, d, false); Select(c, true, d); Select(c, d, true); Select(c, false, d)",
    );
    algebra(&["boolx2"])
        .check("Select(k, true, false); Select(k, false, true); Select([true, false], c, d)");
}

#[test]
fn comparisons_of_a_choice_between_constants() {
    algebra(INTEGERS).check(
        "INotEqual(Select(c, 1, 0), 0) => c
         IEqual(Select(c, 1, 0), 0) => LogicalNot(c)
         IEqual(7, Select(c, 7, 5)) => c
         INotEqual(Select(c, 7, 5), 7) => LogicalNot(c)
         IEqual(Select(c, 7, 5), 1) => false
         INotEqual(Select(c, 7, 5), 1) => true
         IEqual(Select(c, 0, null), 0) => true
         IEqual(Select(c, x, 0), 0); IEqual(Select(c, 1, x), 0); SLessThan(Select(c, 1, 0), 1)",
    );
    algebra(&["u32x2"]).check("IEqual(Select(k, 1, 0), 0); IEqual(Select(c, [1, 0], 0), 0)");
}

#[test]
fn bitcasts_and_copies() {
    algebra(&["u32"]).check(
        "Bitcast(Bitcast(x):f32):u32 => x
         Bitcast(Bitcast(x):f32):i32 => Bitcast(x):i32
         Bitcast(Bitcast(x):u8x4):f16x2 => Bitcast(x):f16x2
         Bitcast(Bitcast(a4):u64x2):f32x4 => Bitcast(a4):f32x4
         Bitcast(Bitcast(a4):f32x4):u64x2 => Bitcast(a4):u64x2
         Bitcast(Bitcast(a2):f32x2):u16x4 => Bitcast(a2):u16x4
         Bitcast(Not(x)):f32
         CopyObject(x) => x
         CopyObject(x)!NonUniform
         CopyObject(Not(x)!NonUniform)!NonUniform => Not(x)!NonUniform
         CopyObject(Not(x)!NonUniform) => Not(x)!NonUniform
         IAdd(x, 0)!NonUniform => CopyObject(x)!NonUniform",
    );
    // No bitcast goes directly between four components and three.
    algebra(&["u32"])
        .with(
            "OpCapability LongVectorEXT OpCapability ArbitraryPrecisionIntegersINTEL
             OpExtension \"SPV_EXT_long_vector\"
             OpExtension \"SPV_INTEL_arbitrary_precision_integers\"",
        )
        .check("Bitcast(Bitcast(a3):u8x12):u24x4");
}

#[test]
fn idempotent_functions() {
    algebra(INTEGERS).check(
        "glsl.SMin(x, x); glsl.SMax(x, x); glsl.UMin(x, x); glsl.UMax(x, x) => x; x; x; x
         glsl.SMin(x, y); glsl.UMax(x, y); glsl.SSign(x); glsl.SClamp(x, x, y)",
    );
    for op in ["FAbs", "Floor", "Ceil", "Trunc"] {
        algebra(FLOATS).check(&format!("glsl.{op}(glsl.{op}(x)) => glsl.{op}(x)"));
    }
    algebra(&["f32"]).check(
        "glsl.Floor(glsl.FAbs(x)); glsl.FAbs(glsl.Ceil(x)); glsl.Sqrt(glsl.Sqrt(x)); glsl.Pow(x, x)",
    );
}

const FLOAT_RULES: &str = "FAdd(x, -0.0) => x
    FAdd(-0.0, x) => x
    FSub(x, 0) => x
    FMul(x, 1) => x
    FMul(1, x) => x
    FDiv(x, 1) => x
    FNegate(FNegate(x)) => x
    FAdd(x, FNegate(y)) => FSub(x, y)
    FAdd(FNegate(y), x) => FSub(x, y)
    FSub(x, FNegate(y)) => FAdd(x, y)
    FMul(FNegate(x), FNegate(y)) => FMul(x, y)
    FDiv(FNegate(x), FNegate(y)) => FDiv(x, y)";

/// The left sides alone, which `Setting::check` expects to stay.
fn without_results(rules: &str) -> impl Iterator<Item = &str> {
    rules.lines().map(|rule| rule.split(" => ").next().unwrap())
}

#[test]
fn floats() {
    check_only(
        FLOATS,
        pairings(
            "FAdd FSub FMul FDiv FRem FMod FOrdEqual FUnordNotEqual",
            ["x", "y"],
            &["0", "-0.0", "1", "-1", "2"],
        ),
        FLOAT_RULES,
    );
    algebra(&["f32"]).check(
        "FSub(FNegate(x), y); FMul(FNegate(x), y); FDiv(x, FNegate(y)); FDiv(FNegate(x), y)
         FAdd(FAdd(x, 1), 2); FMul(FMul(x, 2), 3); FSub(FAdd(x, y), y); FAdd(FSub(x, y), y)",
    );
}

#[test]
fn scaled_vectors_and_matrices() {
    algebra(&["f16x2", "f32x2", "f64x2"]).check(
        "VectorTimesScalar(x, 1:S) => x
         MatrixTimesScalar(m:Tm3, 1:S) => m:Tm3
         FMul(x, Construct(s, s):T) => VectorTimesScalar(x, s)
         FMul(Construct(s, s):T, x) => VectorTimesScalar(x, s)
         VectorTimesScalar(x, 0:S); VectorTimesScalar(1, s); VectorTimesScalar(FNegate(x), FNegate(s))
         FMul(x, Construct(s, t):T); FMul(a4, Construct(x, x):Sx4)
         FDiv(x, Construct(s, s):T); FMul(x, Shuffle(y, y, 0, 0))
         FMul(FNegate(x), FNegate(y)) => FMul(x, y)",
    );
}

#[test]
fn float_rules_follow_the_execution_modes() {
    let mode = |name: &str| {
        algebra(&["f32"]).with(&format!("OpCapability {name} OpExecutionMode %main {name} 32"))
    };
    let rounding = |round| Device { rounding: Some(round), ..Device::default() };
    mode("SignedZeroInfNanPreserve").check(FLOAT_RULES);
    mode("DenormPreserve").check(FLOAT_RULES);
    mode("RoundingModeRTZ").on(rounding(Round::TowardZero)).check(FLOAT_RULES);

    let flushing =
        mode("DenormFlushToZero").on(Device { flushes_denormals: true, ..Device::default() });
    without_results(FLOAT_RULES).for_each(|expression| flushing.check(expression));
    flushing.check("VectorTimesScalar(a2, 1) \n IAdd(n:u32, 0:u32) => n:u32");
}

#[test]
fn zeros_are_not_neutral_when_rounding_down() {
    let down = algebra(&["f32"])
        .with(
            "OpCapability RoundToInfinityINTEL OpExtension \"SPV_INTEL_float_controls2\"
             OpExecutionMode %main RoundingModeRTNINTEL 32",
        )
        .on(Device { rounding: Some(Round::TowardNegative), ..Device::default() });
    for expression in without_results(FLOAT_RULES) {
        down.keeps_meaning(expression);
    }
    // With this, each function may have its own rounding, and may flush denormals.
    let unknown = algebra(&["f32"])
        .with("OpCapability FunctionFloatControlINTEL OpExtension \"SPV_INTEL_float_controls2\"");
    without_results(FLOAT_RULES).for_each(|expression| unknown.check(expression));
}

#[test]
fn decorations_that_restrict_an_instruction_stop_the_rules() {
    algebra(&["f32"])
        .with("OpCapability FloatControls2 OpExtension \"SPV_KHR_float_controls2\"")
        .check(
            "FMul(x, 1)!NoContraction; FAdd(x, FNegate(y))!NoContraction
             FAdd(x, FNegate(y)!NoContraction); FNegate(FNegate(x)!NoContraction)
             FMul(x, 1)!FPFastMathMode None; FSub(x, FNegate(y)!FPFastMathMode NotNaN)
             FMul(x, 1)!RelaxedPrecision => x",
        );
    algebra(&["u32"]).check(
        "IAdd(IAdd(x, 1), 2)!NoSignedWrap; IAdd(IAdd(x, 1)!NoUnsignedWrap, 2)
         IAdd(x, SNegate(y))!NoUnsignedWrap; ISub(x, SNegate(y)!NoSignedWrap)",
    );
}
