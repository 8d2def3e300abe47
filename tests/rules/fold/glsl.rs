//! The float instructions of `GLSL.std.450`.

use super::{Folder, vector};
use crate::model::{Kind, Value};
use crate::samples::{self, FLOATS, real};
use spvgen::spv::GlslOp as G;
use spvgen::{Op, Operand};

#[test]
fn functions_of_one_operand() {
    let mut folder = Folder::new();
    for kind in FLOATS {
        for op in [G::Round, G::RoundEven, G::Trunc, G::Floor, G::Ceil, G::Fract, G::FAbs, G::FSign]
        {
            folder.check_samples(op, &[kind], kind);
        }
        folder.check_samples(G::Sqrt, &[kind], kind);
        folder.check_samples(G::InverseSqrt, &[kind], kind);
    }
}

/// These exist only for 16 and 32 bits.
#[test]
fn transcendental_functions() {
    let mut folder = Folder::new();
    for kind in [Kind::Float(16), Kind::Float(32)] {
        let circular = [G::Sin, G::Cos, G::Tan, G::Asin, G::Acos, G::Atan];
        let hyperbolic = [G::Sinh, G::Cosh, G::Tanh, G::Asinh, G::Acosh, G::Atanh];
        let others = [G::Radians, G::Degrees, G::Exp, G::Exp2, G::Log, G::Log2];
        for op in [circular, hyperbolic, others].concat() {
            folder.check_samples(op, &[kind], kind);
        }
        folder.check_samples(G::Pow, &[kind; 2], kind);
        folder.check_samples(G::Atan2, &[kind; 2], kind);
    }
}

#[test]
fn functions_of_several_operands() {
    let mut folder = Folder::new();
    for kind in FLOATS {
        let (pairs, triples) = (samples::operands(&[kind; 2]), samples::operands(&[kind; 3]));
        for op in [G::FMin, G::FMax, G::NMin, G::NMax, G::Step] {
            folder.check_rows(op, &pairs, kind);
        }
        for op in [G::FClamp, G::NClamp, G::FMix, G::Fma, G::SmoothStep] {
            folder.check_rows(op, &triples, kind);
        }
    }
}

#[test]
fn geometry() {
    let mut folder = Folder::new();
    for kind in FLOATS {
        let scalar = Value::from(kind.undefined());
        for shape in [scalar.clone(), vector(kind, 2), vector(kind, 3), vector(kind, 4)] {
            let shapes = [shape.clone(), shape.clone()];
            folder.check_shapes(G::Length, &shapes[..1], &scalar, 40);
            folder.check_shapes(G::Normalize, &shapes[..1], &shape, 40);
            folder.check_shapes(G::Distance, &shapes, &scalar, 40);
            folder.check_shapes(G::Reflect, &shapes, &shape, 40);
        }
        folder.check_shapes(G::Cross, &[vector(kind, 3), vector(kind, 3)], &vector(kind, 3), 60);
    }
}

#[test]
fn packing() {
    let (mut folder, float, word) = (Folder::new(), Kind::Float(32), Kind::Int(32));
    for (pack, unpack, count) in [
        (G::PackSnorm4x8, G::UnpackSnorm4x8, 4),
        (G::PackUnorm4x8, G::UnpackUnorm4x8, 4),
        (G::PackSnorm2x16, G::UnpackSnorm2x16, 2),
        (G::PackUnorm2x16, G::UnpackUnorm2x16, 2),
        (G::PackHalf2x16, G::UnpackHalf2x16, 2),
    ] {
        let (parts, packed) = (vector(float, count), word.undefined().into());
        folder.check_shapes(pack, std::slice::from_ref(&parts), &packed, 100);
        for edge in samples::edges(float) {
            let mut components = vec![real(float, 0.25); count];
            components[1] = edge;
            folder.check(pack, &[components.into_iter().collect()], &packed);
        }
        let every_byte = (0..256).map(|n| word.wrap(n | (255 - n) << 8 | (n ^ 90) << 16 | n << 24));
        for value in every_byte.chain(samples::edges(word)) {
            folder.check(unpack, &[value.into()], &parts);
        }
    }
}

#[test]
fn the_numbers_of_another_set_mean_other_things() {
    let (mut folder, value) = (Folder::new(), real(Kind::Float(32), 0.25).into());
    let (ty, constant) = (folder.ty(&value), folder.constant(&value));
    let set = folder.module.import_set("OpenCL.std").unwrap();
    let operands: [Operand; 3] = [set.into(), G::FAbs.into(), constant.into()];
    assert_eq!(folder.module.evaluate(Op::ExtInst, ty, &operands).unwrap(), None);
}

#[test]
fn operands_of_the_wrong_number_or_size_give_no_result() {
    let (mut folder, kind) = (Folder::new(), Kind::Float(32));
    let ones = |count| vector(kind, count).map(&mut |_| real(kind, 1.0));
    let square = Value::List(vec![ones(2); 2]);
    for (op, args, shape) in [
        (G::Cross.into(), vec![ones(2), ones(3)], ones(3)),
        (G::Cross.into(), vec![ones(3), ones(2)], ones(3)),
        (G::Normalize.into(), vec![ones(2)], ones(3)),
        (Op::FAdd.into(), vec![ones(2), ones(2)], ones(3)),
        (Op::Transpose.into(), vec![square.clone(), square.clone()], square.clone()),
        (Op::MatrixTimesMatrix.into(), vec![square.clone()], square.clone()),
        (Op::CopyObject.into(), vec![ones(2)], ones(3)),
        (Op::CompositeConstruct.into(), vec![ones(2), ones(2)], ones(3)),
    ] {
        assert_eq!(folder.fold(op, &args, &shape), None, "{op:?}");
    }
}
