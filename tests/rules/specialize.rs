//! Setting specialisation constants, and freezing conversions of them.

use crate::case::run_pass;
use crate::model::{Certainty, Device, Kind, Real, Scalar, Value, apply_to_scalars};
use crate::samples::{self, FLOATS, INTEGERS};
use rustc_apfloat::Round;
use spvgen::pass::Pipeline;
use spvgen::spv::{Capability, Decoration, FPRoundingMode};
use spvgen::{Inst, Module, Op, Operand, Result, Type, opt};

const ROUNDINGS: [(FPRoundingMode, Round); 4] = [
    (FPRoundingMode::RTE, Round::NearestTiesToEven),
    (FPRoundingMode::RTZ, Round::TowardZero),
    (FPRoundingMode::RTP, Round::TowardPositive),
    (FPRoundingMode::RTN, Round::TowardNegative),
];

fn kernel_module() -> Module {
    let mut module = Module::default();
    for capability in [Capability::Kernel, Capability::Int8, Capability::Int16, Capability::Float16]
    {
        module.add_capability(capability).unwrap();
    }
    module
}

fn type_of(module: &mut Module, kind: Kind) -> Type {
    match kind {
        Kind::Float(width) => module.float_type(width).unwrap(),
        _ => module.int_type(kind.width(), false).unwrap(),
    }
}

fn spec_constant(module: &mut Module, value: Scalar) -> Inst {
    let ty = type_of(module, value.kind);
    let literal = module.view(ty).literal_for(value.bits.unwrap()).unwrap();
    module.add_global(Op::SpecConstant, Some(ty), &[literal]).unwrap()
}

fn spec_operation(module: &mut Module, op: Op, args: &[Scalar], to: Kind) -> Inst {
    let args: Vec<Operand> = args.iter().map(|arg| spec_constant(module, *arg).into()).collect();
    let ty = type_of(module, to);
    module.add_global(Op::SpecConstantOp, Some(ty), &[&[op.into()], &args[..]].concat()).unwrap()
}

fn check_conversion(
    op: Op,
    [from, to]: [Kind; 2],
    rounding: Option<(FPRoundingMode, Round)>,
    saturates: bool,
) {
    let (mut module, values) = (kernel_module(), samples::for_conversion(from, to));
    let mut convert = |value: &Scalar| {
        let result = spec_operation(&mut module, op, &[*value], to);
        if let Some((mode, _)) = rounding {
            module.decorate(result, Decoration::FPRoundingMode, &[mode.into()]).unwrap();
        }
        if saturates {
            module.decorate(result, Decoration::SaturatedConversion, &[]).unwrap();
        }
        result
    };
    let results: Vec<Inst> = values.iter().map(&mut convert).collect();
    run_pass("freeze-spec-constants", &mut module);
    for (value, result) in values.into_iter().zip(results) {
        let device = Device { rounding: rounding.map(|(_, r)| r), saturates, ..Device::default() };
        let expected = apply_to_scalars(op.into(), &[value], to, &device);
        let (result, certainty) = (module.view(result), device.certainty.get());
        let context = || format!("{op:?} of {value:x?} to {to:?} on {device:?}");
        if result.op() == Op::SpecConstantOp {
            assert!(expected.bits.is_none() || certainty != Certainty::Certain, "{}", context());
            assert_eq!(result.has(Decoration::SaturatedConversion), saturates);
            assert_eq!(result.has(Decoration::FPRoundingMode), rounding.is_some());
        } else {
            assert_eq!(Value::of_constant(result), expected.into(), "{}", context());
            assert!(certainty <= Certainty::BarelyNormal, "{}", context());
            assert_eq!(result.decorations().count(), 0, "they are not valid on a constant");
        }
    }
}

#[test]
fn frozen_conversions_saturate() {
    for to in INTEGERS {
        for from in INTEGERS.into_iter().filter(|from| *from != to) {
            check_conversion(Op::UConvert, [from, to], None, true);
            check_conversion(Op::SConvert, [from, to], None, true);
        }
        for from in FLOATS {
            check_conversion(Op::ConvertFToU, [from, to], None, true);
            check_conversion(Op::ConvertFToS, [from, to], None, true);
        }
    }
}

#[test]
fn frozen_conversions_round_as_asked() {
    for rounding in ROUNDINGS.map(Some) {
        for float in FLOATS {
            for op in [Op::ConvertFToU, Op::ConvertFToS] {
                check_conversion(op, [float, Kind::Int(8)], rounding, true);
                check_conversion(op, [float, Kind::Int(32)], rounding, false);
            }
            check_conversion(Op::ConvertUToF, [Kind::Int(64), float], rounding, false);
            check_conversion(Op::ConvertSToF, [Kind::Int(64), float], rounding, false);
            for to in FLOATS.into_iter().filter(|to| *to != float) {
                check_conversion(Op::FConvert, [float, to], rounding, false);
            }
        }
    }
}

#[test]
fn frozen_arithmetic_drops_its_hints_and_keeps_its_rounding() {
    let (mut module, kind) = (kernel_module(), Kind::Float(32));
    let args = [1.0, 3.0].map(|number| samples::real(kind, number));
    let [hinted, rounded] = [(); 2].map(|()| spec_operation(&mut module, Op::FDiv, &args, kind));
    module.decorate(hinted, Decoration::FPFastMathMode, &[0u32.into()]).unwrap();
    module.decorate(rounded, Decoration::FPRoundingMode, &[FPRoundingMode::RTZ.into()]).unwrap();
    run_pass("freeze-spec-constants", &mut module);
    assert_eq!(Value::of_constant(module.view(hinted)), samples::real(kind, 1.0 / 3.0).into());
    assert_eq!(module.view(hinted).decorations().count(), 0);
    assert_eq!(module.view(rounded).op(), Op::SpecConstantOp);
}

fn set(kind: Kind, text: &str) -> Result<Real> {
    let mut module = kernel_module();
    let constant = spec_constant(&mut module, kind.wrap(0));
    module.decorate(constant, Decoration::SpecId, &[4u32.into()])?;
    let options = opt::Options::new().spec_constant(4, text);
    Pipeline::new().then(opt::pass("set-spec-constants", &options)?).run(&mut module)?;
    Ok(Value::of_constant(module.view(constant)).scalar().real())
}

#[test]
fn a_float_takes_the_nearest_value() {
    for kind in FLOATS {
        let values = samples::for_conversion(Kind::Float(64), kind);
        for number in values.into_iter().map(|value| value.real().get()) {
            let nearest = Real::nearest(number, kind.width());
            if nearest.get().is_normal() || nearest.get() == number {
                assert_eq!(set(kind, &format!("{number:.200e}")).unwrap(), nearest, "{number}");
            }
        }
        assert_eq!(set(kind, "0.0e7").unwrap().get(), 0.0);
        assert!(set(kind, "nan").unwrap().get().is_nan());
    }
}

#[test]
fn a_number_that_the_float_cannot_hold_is_refused() {
    for (width, texts) in [
        (16, ["65520", "-1e5", "1e-8", "1e400"]),
        (32, ["1e40", "-3.5e38", "1e-46", "-0.1e-400"]),
        (64, ["1e309", "-2e308", "1e-400", "-1E-330"]),
    ] {
        for text in texts {
            let error = set(Kind::Float(width), text).unwrap_err().to_string();
            assert!(error.contains(text) && error.contains("out of range"), "{error}");
        }
    }
}
