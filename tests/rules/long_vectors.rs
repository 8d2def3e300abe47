//! Vectors of one component, of many, and of a specialised number: rules handle them or stop.

use crate::case::Setting;

const LONG: &str = "OpCapability LongVectorEXT OpExtension \"SPV_EXT_long_vector\"";

fn long(pass: &'static str, types: &[&'static str]) -> Setting {
    Setting::new(pass, types).with(LONG).unverified()
}

#[test]
fn constant_results_are_made_only_for_a_known_and_moderate_length() {
    long("simplify-algebra", &["u32x1", "u32x5", "u8x64"]).check(
        "IEqual(x, x); ULessThan(x, x); ISub(x, x); IMul(x, 0) => true; false; 0; 0
         IAdd(IAdd(x, 1), 2) => IAdd(x, 3)",
    );
    long("simplify-algebra", &["u32n3", "u8x65"]).check(
        "IEqual(x, x); ULessThan(x, x); ISub(x, x); BitwiseXor(x, x); LogicalEqual(c, c)
         BitwiseAnd(x, x); Not(Not(x)) => x; x",
    );
}

#[test]
fn constant_results_are_made_only_for_up_to_64_bits() {
    let odd = |types| {
        Setting::new("simplify-algebra", types).with(
            "OpCapability ArbitraryPrecisionIntegersINTEL
             OpExtension \"SPV_INTEL_arbitrary_precision_integers\"",
        )
    };
    odd(&["u24", "u24x2"]).check("ISub(x, x) => 0");
    odd(&["u128"]).check("ISub(x, x); IMul(x, null)");
}

#[test]
fn a_vector_of_specialised_length_is_not_taken_for_a_scalar() {
    for pass in ["fold-constants", "combine-composites"] {
        long(pass, &["u32"]).check(
            "Shuffle(a:Sn3, b:Sn3, 0, 1); Extract(Shuffle(a:Sn3, b2, 1, 2), 0)
             Extract(Construct(a:Sn2, s, t):Sx4, 1); Extract(Construct(a2, s):Sn3, 1)
             Shuffle(null:Sn3, null:Sn3, 0, 1); Construct(null:Sn1, null:Sn1):Sx2
             VectorExtractDynamic(a:Sn3, 1); Construct(1, 2, 3):Sn3",
        );
    }
}

#[test]
fn long_constants_are_folded_up_to_a_limit() {
    long("fold-constants", &["u32"]).check(
        "IAdd(1:Sx64, 2:Sx64) => 3:Sx64
         IAdd(1:Sx1, 2:Sx1) => 3:Sx1
         IAdd(1:Sx65, 2:Sx65)
         Shuffle(1:Sx256, [2, 3], 1, 257) => [1, 3]
         Shuffle(1:Sx257, [2, 3], 0, 1); Shuffle([2, 3], 1:Sx257, 1, 2)",
    );
}

#[test]
fn vectors_are_rebuilt_up_to_sixteen_components() {
    let extracts = |count| {
        (0..count).map(|i| format!("Extract(a16, {})", 15 - i)).collect::<Vec<_>>().join(", ")
    };
    long("combine-composites", &["u32"]).check(&format!(
        "Insert(t, Insert(s, 1:Sx16, 0), 1) => Construct(s, t{ones}):Sx16
         Insert(t, Insert(s, 1:Sx17, 0), 1)
         Insert(t, Insert(s, a17, 3), 3) => Insert(t, a17, 3)
         Extract(Insert(s, a17, 3), 16) => Extract(a17, 16)
         Shuffle(a16, b2, 15, 0) => Shuffle(a16, a16, 15, 0)
         Shuffle(a17, b2, 15, 0); Shuffle(Shuffle(a2, a2, 1, 0), b17, 0, 18)
         Construct(Extract(a2, 1)):Sx1 => Shuffle(a2, a2, 1)
         Construct(a1):Sx1 => a1
         Construct({four}, s):Sx5 => Construct(Shuffle(a16, a16, 15, 14, 13, 12), s):Sx5
         Construct({five}, s):Sx6 => Construct(Extract(a16, 15), Shuffle(a16, a16, 14, 13, 12, 11), s):Sx6",
        ones = ", 1".repeat(14),
        four = extracts(4),
        five = extracts(5),
    ));
}
