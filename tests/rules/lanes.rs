//! The rules of `combine-lanes`.

use crate::case::Setting;

#[test]
fn equal_operations_on_components_become_one() {
    for (ops, ty) in [
        (&["IAdd", "ISub", "IMul", "BitwiseAnd", "BitwiseOr", "BitwiseXor"][..], "u8"),
        (&["FAdd", "FSub", "FMul", "FDiv", "glsl.FMin", "glsl.FMax", "glsl.Pow"], "f32"),
    ] {
        for op in ops {
            Setting::new("combine-lanes", &[ty]).check(&format!(
                "Construct({op}(s, 1), {op}(t, 2)):Sx2 => {op}(Construct(s, t):Sx2, Construct(1, 2):Sx2)
                 Construct({op}(s, t), {op}(t, r), {op}(r, 3)):Sx3 => {op}(Construct(s, t, r):Sx3, Construct(t, r, 3):Sx3)"
            ));
        }
    }
    let floats = Setting::new("combine-lanes", &["f32"]);
    for op in [
        "FNegate",
        "glsl.FAbs",
        "glsl.Floor",
        "glsl.Ceil",
        "glsl.Fract",
        "glsl.Sqrt",
        "glsl.Exp",
        "glsl.Exp2",
    ] {
        floats.check(&format!("Construct({op}(s), {op}(t)):Sx2 => {op}(Construct(s, t):Sx2)"));
    }
    for op in ["glsl.FClamp", "glsl.FMix", "glsl.Fma"] {
        floats.check(&format!(
            "Construct({op}(s, 0, 1), {op}(t, 2, 3)):Sx2 => {op}(Construct(s, t):Sx2, Construct(0, 2):Sx2, Construct(1, 3):Sx2)"
        ));
    }
    floats.check("Construct(FNegate(FAdd(s, 1)), FNegate(FAdd(t, 2))):Sx2 => FNegate(FAdd(Construct(s, t):Sx2, Construct(1, 2):Sx2))");
}

#[test]
fn components_stay_apart_if_they_differ_or_nothing_is_gained() {
    Setting::new("combine-lanes", &["f32"]).check(
        "Construct(FAdd(s, 1), FSub(t, 2)):Sx2
         Construct(glsl.FMin(s, 1), glsl.FMax(t, 2)):Sx2
         Construct(FAdd(s, t), FAdd(t, r)):Sx2
         Construct(FAdd(s, 1), FAdd(t, 2)):Sx2; FAdd(s, 1)
         Construct(FAdd(s, 1), FAdd(s, 1)):Sx2
         Construct(FAdd(s, 1)!NoContraction, FAdd(t, 2)):Sx2
         Construct(FAdd(s, 1), FAdd(t, 2)):Sx2!RelaxedPrecision
         Construct(FAdd(a2, b2), FAdd(b2, a2)):Sx4",
    );
}
