//! The float instructions of `GLSL.std.450`.

use super::{Folder, vector};
use crate::model::{Kind, Value};
use crate::samples::{self, FLOATS, real};
use spvgen::ir::Constant;
use spvgen::spv::GlslOp as G;
use spvgen::{Inst, Op, Operand, View, operands};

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
            folder.check_shapes(G::FaceForward, &vec![shape.clone(); 3], &shape, 40);
            folder.check_shapes(
                G::Refract,
                &[shape.clone(), shape.clone(), scalar.clone()],
                &shape,
                40,
            );
        }
        folder.check_shapes(G::Cross, &[vector(kind, 3), vector(kind, 3)], &vector(kind, 3), 60);
    }
}

/// Every half float, against the definitions: the parts make up the whole, and lie in their ranges.
#[test]
fn splitting_and_scaling() {
    let (mut folder, half) = (Folder::new(), Kind::Float(16));
    let module = &mut folder.module;
    let (float, int) = (module.float_type(16).unwrap(), module.int_type(32, true).unwrap());
    let set = module.import_set("GLSL.std.450").unwrap();
    let pairs = [float, int]
        .map(|own| module.intern_type(Op::TypeStruct, operands![float, own], &[]).unwrap());
    let number = |own: View| match own.constant().unwrap() {
        Constant::Float(value) => value,
        Constant::Int(value) => value as f64,
        other => panic!("{other:?}"),
    };
    for bits in (0..=0xffff).step_by(0x10000 / testkit::effort(0x10000)) {
        let (x, value) =
            (module.constant_from_bits(float, bits).unwrap(), half.wrap(bits.into()).real().get());
        let is_usual = value == 0.0 || (2f64.powi(-14)..=65504.0).contains(&value.abs());
        let [modf, frexp] =
            [(G::ModfStruct, pairs[0]), (G::FrexpStruct, pairs[1])].map(|(op, ty)| {
                let whole = module.evaluate(Op::ExtInst, ty, operands![set, op, x]).unwrap()?;
                module.view(whole).args_of::<2>(Op::ConstantComposite)
            });
        assert_eq!((modf.is_some(), frexp.is_some()), (is_usual, is_usual), "{value}");
        let Some((modf, frexp)) = modf.zip(frexp) else { continue };
        let [[fraction, whole], [significand, exponent]] =
            [modf, frexp].map(|own| own.map(|it| number(module.view(it))));
        assert!(fraction + whole == value && fraction.abs() < 1.0 && whole == whole.round());
        assert!(
            [fraction, whole, significand]
                .iter()
                .all(|own| own.is_sign_negative() == value.is_sign_negative())
        );
        assert_eq!(significand * exponent.exp2(), value);
        assert!((0.5..1.0).contains(&significand.abs()) || (value, exponent) == (0.0, 0.0));
        let mut scaled = |by: Inst| {
            module.evaluate(Op::ExtInst, float, operands![set, G::Ldexp, frexp[0], by]).unwrap()
        };
        assert_eq!(scaled(frexp[1]), Some(x));
    }
    for (x, exponent) in [(1.0, 16), (0.25, 17), (1.0, -15), (0.5, -14), (1024.0, -15)] {
        let [x, by] = [(float, real(half, x).bits.unwrap()), (int, exponent as u64)]
            .map(|(ty, bits)| module.constant_from_bits(ty, bits).unwrap());
        assert_eq!(
            module.evaluate(Op::ExtInst, float, operands![set, G::Ldexp, x, by]).unwrap(),
            None
        );
    }
}

#[test]
fn determinants_and_inverses() {
    let (mut folder, kind, mut rng) = (Folder::new(), Kind::Float(32), samples::seeded());
    let matrix = |size: usize, all: &[f64]| -> Value {
        all.chunks(size)
            .map(|column| column.iter().map(|own| real(kind, *own)).collect::<Value>())
            .collect()
    };
    let mut fold = |op: G, of: &Value, shape: &Value| {
        let found = folder.fold(op.into(), std::slice::from_ref(of), shape)?;
        Some(Vec::from_iter(
            Value::of_constant(folder.module.view(found))
                .scalars()
                .iter()
                .map(|own| own.real().get()),
        ))
    };
    let (scalar, mut folded) = (Value::from(kind.undefined()), 0);
    let known = matrix(3, &[2.0, 0.0, 1.0, 1.0, 3.0, 0.0, 0.0, -1.0, 4.0]);
    assert_eq!(fold(G::Determinant, &known, &scalar), Some(vec![23.0]));
    for singular in [matrix(2, &[1.0, 2.0, 2.0, 4.0]), matrix(2, &[1.0, 2.0, 2.0, 4.001])] {
        assert_eq!(
            fold(G::Determinant, &singular, &scalar).or(fold(
                G::MatrixInverse,
                &singular,
                &singular
            )),
            None
        );
    }
    for size in (2..=4).cycle().take(300) {
        let all = Vec::from_iter((0..size * size).map(|_| f64::from(rng.i8(..)) / 8.0));
        let given = matrix(size, &all);
        let Some(inverse) = fold(G::MatrixInverse, &given, &given) else { continue };
        for (column, row) in (0..size * size).map(|at| (at / size, at % size)) {
            let element: f64 =
                (0..size).map(|k| all[k * size + row] * inverse[column * size + k]).sum();
            assert!((element - f64::from(column == row)).abs() < 1e-4, "{all:?} and {inverse:?}");
        }
        folded += 1;
    }
    assert!(folded > 200, "{folded}");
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
