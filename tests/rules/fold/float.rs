//! The core float instructions.

use super::{Folder, vector};
use crate::model::{Kind, Scalar, Value};
use crate::samples::{self, FLOATS, INTEGERS, real};
use spvgen::Op;
use spvgen::spv::{Capability, GlslOp};

#[test]
fn arithmetic() {
    let mut folder = Folder::new();
    for kind in FLOATS {
        let mut rows = samples::operands(&[kind, kind]);
        // Quotients that round up to a whole number, where a device's remainder is not the true one.
        rows.extend(
            [[1.0, 0.1], [0.3, 0.1], [6.0, 0.2]].map(|row| row.map(|x| real(kind, x)).into()),
        );
        for op in [Op::FAdd, Op::FSub, Op::FMul, Op::FDiv, Op::FRem, Op::FMod] {
            folder.check_rows(op, &rows, kind);
        }
        folder.check_samples(Op::FNegate, &[kind], kind);
    }
}

#[test]
fn comparisons_and_classes() {
    let mut folder = Folder::new();
    for kind in FLOATS {
        let rows = samples::operands(&[kind, kind]);
        for op in [
            Op::FOrdEqual,
            Op::FUnordEqual,
            Op::FOrdNotEqual,
            Op::FUnordNotEqual,
            Op::FOrdLessThan,
            Op::FUnordLessThan,
            Op::FOrdGreaterThan,
            Op::FUnordGreaterThan,
            Op::FOrdLessThanEqual,
            Op::FUnordLessThanEqual,
            Op::FOrdGreaterThanEqual,
            Op::FUnordGreaterThanEqual,
            Op::Ordered,
            Op::Unordered,
        ] {
            folder.check_rows(op, &rows, Kind::Bool);
        }
        folder.check_samples(Op::IsNan, &[kind], Kind::Bool);
        folder.check_samples(Op::IsInf, &[kind], Kind::Bool);
    }
}

#[test]
fn conversions() {
    let mut folder = Folder::new();
    let rows = |from, to| -> Vec<Vec<Scalar>> {
        samples::for_conversion(from, to).into_iter().map(|value| vec![value]).collect()
    };
    for float in FLOATS {
        for int in INTEGERS {
            for (signed, there, back) in [
                (true, Op::ConvertFToS, Op::ConvertSToF),
                (false, Op::ConvertFToU, Op::ConvertUToF),
            ] {
                folder.signed = signed;
                folder.check_rows(there, &rows(float, int), int);
                folder.check_rows(back, &rows(int, float), float);
            }
        }
        for to in FLOATS.into_iter().filter(|to| *to != float) {
            folder.check_rows(Op::FConvert, &rows(float, to), to);
        }
    }
    folder.check_rows(Op::QuantizeToF16, &rows(Kind::Float(32), Kind::Float(16)), Kind::Float(32));
}

#[test]
fn vectors_and_matrices() {
    let mut folder = Folder::new();
    for kind in FLOATS {
        let (scalar, vector) = (Value::from(kind.undefined()), |count| vector(kind, count));
        let matrix = |columns, rows| Value::List(vec![vector(rows); columns]);
        for (a, b, c) in [(2, 2, 2), (2, 3, 4), (3, 4, 2), (4, 2, 3), (4, 4, 4)] {
            for (op, from, to) in [
                (Op::Dot, vec![vector(a), vector(a)], scalar.clone()),
                (Op::VectorTimesScalar, vec![vector(a), scalar.clone()], vector(a)),
                (Op::MatrixTimesScalar, vec![matrix(a, b), scalar.clone()], matrix(a, b)),
                (Op::Transpose, vec![matrix(a, b)], matrix(b, a)),
                (Op::OuterProduct, vec![vector(a), vector(b)], matrix(b, a)),
                (Op::MatrixTimesVector, vec![matrix(a, b), vector(a)], vector(b)),
                (Op::VectorTimesMatrix, vec![vector(b), matrix(a, b)], vector(a)),
                (Op::MatrixTimesMatrix, vec![matrix(a, b), matrix(c, a)], matrix(c, b)),
            ] {
                folder.check_shapes(op, &from, &to, 8);
            }
        }
        // Each special value as the only term that counts, beside a negative zero.
        for row in samples::combinations(&[samples::edges(kind), samples::edges(kind)]) {
            let args = [[row[0], real(kind, -0.0)], [row[1], real(kind, 1.0)]];
            folder.check(Op::Dot, &args.map(Value::from_iter), &scalar);
        }
    }
}

#[test]
fn nothing_is_rounded_in_a_module_that_may_round_otherwise() {
    let (float, int) = (Kind::Float(32), Kind::Int(32));
    let [third, three] = [1.0 / 3.0, 3.0].map(|number| Value::from(real(float, number)));
    let (number, pair) = (Value::from(int.wrap(0x7fff_ffff)), [third.clone(), three.clone()]);
    let mixed: Value = [0, 1].map(|truth| Kind::Bool.wrap(truth)).into_iter().collect();
    let choice = [mixed, pair.iter().cloned().collect(), pair.iter().rev().cloned().collect()];
    for (capability, is_nearest) in [
        (Capability::RoundingModeRTE, true),
        (Capability::DenormFlushToZero, true),
        (Capability::RoundingModeRTZ, false),
        (Capability::RoundToInfinityINTEL, false),
        (Capability::FloatingPointModeINTEL, false),
        (Capability::FunctionFloatControlINTEL, false),
    ] {
        let mut folder = Folder::new();
        folder.module.add_capability(capability).unwrap();
        for (op, args) in [
            (Op::FAdd.into(), &pair[..]),
            (GlslOp::Sqrt.into(), &pair[..1]),
            (Op::ConvertSToF.into(), std::slice::from_ref(&number)),
        ] {
            let found = folder.fold(op, args, &float.undefined().into());
            assert_eq!(found.is_some(), is_nearest, "{op:?} with {capability:?}");
        }
        assert!(folder.check(Op::FNegate, &pair[..1], &float.undefined().into()));
        assert!(folder.check(Op::Bitcast, &[int.wrap(7).into()], &float.undefined().into()));
        assert!(folder.check(Op::Select, &choice, &vector(float, 2)));
        assert!(folder.check(Op::ConvertFToS, &pair[1..], &int.undefined().into()));
        assert!(folder.check(Op::FOrdLessThan, &pair, &Kind::Bool.undefined().into()));
    }
}
