//! Composite constants, and what the pass `fold-constants` adds to evaluation.

use crate::case::Setting;
use crate::notation;
use spvgen::{ErrorKind, Module, Op, operands};

fn folding(types: &[&'static str]) -> Setting {
    Setting::new("fold-constants", types)
}

#[test]
fn constants_are_taken_apart() {
    folding(&["u8", "i64", "f32"]).check(
        "CopyObject([1, 2]:Sa2) => [1, 2]:Sa2
         Extract([[1, 2], [3, 4]]:Pair, 1) => [3, 4]:Sa2
         Extract([[1, 2], [3, 4]]:Pair, 0, 1) => 2
         Extract([1, undef], 1) => undef
         Extract(null:Pair, 1) => null:Sa2
         Extract(null:Pair, 1, 1) => 0
         Extract(null:boolx2, 1) => false
         VectorExtractDynamic([1, 2, 3], 2:u64) => 3
         VectorExtractDynamic([1, 2, 3], 3:u32); VectorExtractDynamic(null:Sx3, 3:u32)
         VectorExtractDynamic([1, 2, 3], 4294967296:u64)",
    );
}

#[test]
fn constants_are_put_together() {
    folding(&["u8", "f64"]).check(
        "Construct(1, [2, 3], 4):Sx4 => [1, 2, 3, 4]
         Construct(null:Sx2, 4):Sx3 => [0, 0, 4]
         Construct([1, 2], [3, 4]:Sa2):Pair => [[1, 2], [3, 4]]:Pair
         Insert(9, [1, 2, 3], 2) => [1, 2, 9]
         Insert(9, [[1, 2], [3, 4]]:Pair, 1, 0) => [[1, 2], [9, 4]]:Pair
         Insert(9, null:Pair, 0, 1) => [[0, 9], null]:Pair
         Shuffle([1, 2], [3, 4, 5], 4, 0, 2, 0) => [5, 1, 3, 1]
         Shuffle([1, 2], null:Sx2, 3, 0xFFFFFFFF, 1) => [0, 1, 2]
         Select(true, [1, 2]:Sa2, [3, 4]:Sa2) => [1, 2]:Sa2
         Select(false, [1, 2]:Sa2, [3, 4]:Sa2) => [3, 4]:Sa2
         Select([true, false]:boolx2, [1, 2], [3, 4]) => [1, 4]",
    );
    assert!(folding(&["u8"]).keeps_meaning("Insert(9, null:Sa256, 7)"));
    assert!(!folding(&["u8"]).keeps_meaning("Insert(9, null:Sa257, 7)"));
}

#[test]
fn null_is_zero_and_other_operands_are_unknown() {
    folding(&["f32"]).check(
        "FAdd(null, 2) => 2
         FSub(null:Sx2, [1, 2]) => [-1, -2]
         FSub([null, 5], [1, 2]) => [-1, 3]
         Transpose([null, [1, 2]]:Sx2m2) => [[0, 1], [0, 2]]:Sx2m2
         Transpose([[1, 2], null]:Sx2m2) => [[1, 0], [2, 0]]:Sx2m2
         Transpose(null:Sx2m3):Sx3m2 => 0:Sx3m2
         FAdd(spec, 2); FAdd(undef, 2); FAdd(x, 2); FAdd([1, undef], [1, 2])",
    );
}

#[test]
fn decorations_decide_what_may_be_evaluated() {
    folding(&["f32"])
        .with("OpCapability FloatControls2 OpExtension \"SPV_KHR_float_controls2\"")
        .check(
            "FAdd(1, 2)!NoContraction => 3
             FAdd(1, 2)!FPFastMathMode None => 3
             FAdd(1, 2)!RelaxedPrecision => 3
             Dot([1, 2], [3, 4]) => 11
             Dot([1, 2], [3, 4])!NoContraction; glsl.Fma(1, 2, 3)!NoContraction
             VectorTimesMatrix([1, 2], 3:Sx2m2)!NoContraction",
        );
    folding(&["u32"]).check("IAdd(1, 2)!NoSignedWrap => 3");
}

#[test]
fn members_of_constants() {
    let mut module = Module::from_text(
        "%int = OpTypeInt 32 0 %wide = OpTypeInt 128 0
         %two = OpConstant %int 2 %most = OpConstant %int 65535 %more = OpConstant %int 65536
         %pair = OpTypeVector %int 2 %wides = OpTypeArray %wide %two
         %longest = OpTypeArray %int %most %too_long = OpTypeArray %int %more
         %spec = OpSpecConstant %int 7
         %a = OpConstantCompositeReplicateEXT %pair %two %b = OpSpecConstantComposite %pair %two %spec
         %c = OpConstantNull %wides %d = OpConstantCompositeReplicateEXT %longest %two
         %e = OpConstantNull %too_long",
    )
    .unwrap();
    let values: Vec<_> =
        module.insts().filter(|inst| inst.ty().is_some()).map(|i| i.inst()).collect();
    let [two, _, _, spec, repeated, mixed, wides, longest, too_long] = values[..] else {
        panic!("the module has nine constants");
    };
    assert_eq!(module.constant_members(repeated).unwrap(), Some(vec![two, two]));
    assert_eq!(module.constant_member(repeated, 2).unwrap(), None);
    assert_eq!(module.constant_members(mixed).unwrap(), Some(vec![two, spec]));
    assert_eq!(module.constant_members(two).unwrap(), None);
    let wide = module.constant_member(wides, 1).unwrap().unwrap();
    assert_eq!(module.view(wide).op(), Op::ConstantNull);
    assert_eq!(module.constant_members(longest).unwrap().unwrap().len(), 65535);
    assert_eq!(module.constant_members(too_long).unwrap_err().kind(), ErrorKind::Limit);

    let [int, pair] = [two, repeated].map(|value| module.view(value).ty().unwrap().handle());
    let mut evaluate = |op, ty, operands: &[_]| module.evaluate(op, ty, operands).unwrap();
    assert_eq!(evaluate(Op::CompositeExtract, int, operands![repeated, 1u32]), Some(two));
    assert_eq!(evaluate(Op::CompositeExtract, int, operands![mixed, 0u32]), None);
    assert_eq!(evaluate(Op::CompositeInsert, pair, operands![two, repeated, 2u32]), None);
}

#[test]
fn an_instruction_of_a_function_is_evaluated_as_decorated() {
    let text = notation::assembly(
        "SConvert(-200:i32):T!SaturatedConversion; ISub(7, 2); Not(x)",
        "i8",
        "",
    );
    let mut module = Module::from_text(&text).unwrap();
    let stores = module.insts().filter(|inst| inst.op() == Op::Store);
    let stored: Vec<_> = stores.map(|store| store.arg(1).unwrap().inst()).collect();
    let mut bits =
        |inst| module.evaluate_inst(inst).unwrap().and_then(|c| module.view(c).constant_bits());
    assert_eq!(stored.into_iter().map(&mut bits).collect::<Vec<_>>(), [Some(0x80), Some(5), None]);
}

#[test]
fn matrices_are_not_splats_and_other_encodings_are_not_computed_with() {
    let mut module = Module::from_text(
        "%float = OpTypeFloat 32 %column = OpTypeVector %float 2 %matrix = OpTypeMatrix %column 2
         %brain = OpTypeFloat 16 BFloat16KHR %members = OpTypeStruct %float %float",
    )
    .unwrap();
    let types: Vec<_> =
        module.insts().filter_map(|inst| inst.as_type()).map(|ty| ty.handle()).collect();
    let [_, column, matrix, brain, members] = types[..] else { panic!("there are five types") };
    let [column, matrix] =
        [column, matrix].map(|ty| module.constant_splat_from_bits(ty, 7).unwrap());
    assert_eq!([column, matrix].map(|c| module.view(c).splat_bits()), [Some(7), None]);
    assert_eq!(module.constant_members(matrix).unwrap(), Some(vec![column; 2]));
    assert!(module.constant_splat_from_bits(members, 7).is_err());
    assert!(!module.view(brain).allows_arithmetic());
}
