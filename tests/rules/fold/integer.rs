//! Integers, booleans and bit patterns.

use super::{Folder, vector};
use crate::model::{Device, Kind, Operation, Value, apply_to_scalars};
use crate::samples::{self, FLOATS, INTEGERS};
use spvgen::spv::{Capability, GlslOp};
use spvgen::{Inst, Module, Op};

const BYTE: Kind = Kind::Int(8);
const ARITHMETIC: [Op; 8] =
    [Op::IAdd, Op::ISub, Op::IMul, Op::UDiv, Op::SDiv, Op::UMod, Op::SRem, Op::SMod];
const BITWISE: [Op; 3] = [Op::BitwiseAnd, Op::BitwiseOr, Op::BitwiseXor];
const SHIFTS: [Op; 3] = [Op::ShiftLeftLogical, Op::ShiftRightLogical, Op::ShiftRightArithmetic];
const EXTREMES: [GlslOp; 4] = [GlslOp::UMin, GlslOp::UMax, GlslOp::SMin, GlslOp::SMax];
const COMPARISONS: [Op; 10] = [
    Op::IEqual,
    Op::INotEqual,
    Op::ULessThan,
    Op::SLessThan,
    Op::ULessThanEqual,
    Op::SLessThanEqual,
    Op::UGreaterThan,
    Op::SGreaterThan,
    Op::UGreaterThanEqual,
    Op::SGreaterThanEqual,
];

/// `Folder::check` for all 65,536 pairs. For speed, runs of defined results go as one vector.
fn check_every_pair_of_bytes(ops: &[impl Into<Operation> + Copy], to: Kind) {
    const RUN: usize = 64;
    let (mut folder, device, bytes) = (Folder::new(), Device::default(), samples::all(BYTE));
    let mut constants = |values: Vec<Value>| -> Vec<Inst> {
        values.iter().map(|value| folder.constant(value)).collect()
    };
    let [scalars, results] =
        [BYTE, to].map(|kind| constants(samples::all(kind).into_iter().map(Value::from).collect()));
    let runs = constants(bytes.chunks(RUN).map(|run| run.iter().copied().collect()).collect());
    let splats = constants(bytes.iter().map(|byte| [*byte; RUN].into_iter().collect()).collect());
    let (scalar, run_type) = (folder.ty(&to.undefined().into()), folder.ty(&vector(to, RUN)));
    for op in ops.iter().map(|op| (*op).into()) {
        let (opcode, opening) = folder.opening(op);
        let fold = |module: &mut Module, ty, a: Inst, b: Inst| {
            module.evaluate(opcode, ty, &[&opening[..], &[a.into(), b.into()]].concat()).unwrap()
        };
        for (b, run) in (0..256).flat_map(|b| (0..runs.len()).map(move |run| (b, run))) {
            let (module, lefts) = (&mut folder.module, run * RUN..(run + 1) * RUN);
            let model = |a: usize| apply_to_scalars(op, &[bytes[a], bytes[b]], to, &device).bits;
            let expected: Vec<_> =
                lefts.clone().map(|a| Some(results[model(a)? as usize])).collect();
            let found: Vec<_> = match fold(module, run_type, runs[run], splats[b]) {
                Some(whole) => module.view(whole).operands().map(|lane| lane.id()).collect(),
                None => lefts.map(|a| fold(module, scalar, scalars[a], scalars[b])).collect(),
            };
            assert_eq!(found, expected, "{op:?} of the {RUN} bytes from {} with {b}", run * RUN);
        }
    }
}

#[test]
fn arithmetic_on_every_pair_of_bytes() {
    check_every_pair_of_bytes(&ARITHMETIC, BYTE);
}

#[test]
fn bit_operations_on_every_pair_of_bytes() {
    check_every_pair_of_bytes(&[BITWISE, SHIFTS].concat(), BYTE);
}

#[test]
fn comparisons_of_every_pair_of_bytes() {
    check_every_pair_of_bytes(&COMPARISONS, Kind::Bool);
}

#[test]
fn extremes_of_every_pair_of_bytes() {
    check_every_pair_of_bytes(&EXTREMES, BYTE);
}

#[test]
fn binary_operations_at_every_width() {
    let mut folder = Folder::new();
    for kind in INTEGERS {
        let rows = samples::operands(&[kind, kind]);
        for op in ARITHMETIC.into_iter().chain(BITWISE) {
            folder.signed = !matches!(op, Op::UDiv | Op::UMod);
            folder.check_rows(op, &rows, kind);
        }
        COMPARISONS.into_iter().for_each(|op| folder.check_rows(op, &rows, Kind::Bool));
        EXTREMES.into_iter().for_each(|op| folder.check_rows(op, &rows, kind));
        // The amount has a type of its own.
        let amounts = (0..=65).map(|n| BYTE.wrap(n)).chain(samples::edges(Kind::Int(64)));
        for amount_kind in [BYTE, Kind::Int(64)] {
            let amounts = amounts.clone().filter(|amount| amount.kind == amount_kind).collect();
            let bases =
                [1, -1, 0x5a3c_96e1_d2b4_7869, -0x5a3c_96e1_d2b4_7869].map(|n| kind.wrap(n));
            let rows = samples::combinations(&[bases.to_vec(), amounts]);
            SHIFTS.into_iter().for_each(|op| folder.check_rows(op, &rows, kind));
        }
    }
}

#[test]
fn unary_operations_and_conversions() {
    let mut folder = Folder::new();
    for kind in INTEGERS {
        let rows = match kind {
            BYTE => samples::combinations(&[samples::all(kind)]),
            _ => samples::operands(&[kind]),
        };
        for op in [Op::SNegate, Op::Not, Op::BitReverse, Op::BitCount] {
            folder.check_rows(op, &rows, kind);
        }
        for op in [GlslOp::SAbs, GlslOp::SSign] {
            folder.check_rows(op, &rows, kind);
        }
        for to in INTEGERS.into_iter().filter(|to| *to != kind) {
            for op in [Op::SConvert, Op::BitCount, Op::UConvert] {
                folder.signed = op != Op::UConvert;
                folder.check_rows(op, &rows, to);
            }
        }
    }
    for op in [GlslOp::FindILsb, GlslOp::FindUMsb, GlslOp::FindSMsb] {
        folder.check_samples(op, &[Kind::Int(32)], Kind::Int(32));
    }
}

#[test]
fn clamps() {
    for kind in INTEGERS {
        for op in [GlslOp::UClamp, GlslOp::SClamp] {
            Folder::new().check_samples(op, &[kind; 3], kind);
        }
    }
}

#[test]
fn bit_fields() {
    let (mut folder, mut rng) = (Folder::new(), samples::seeded());
    for kind in INTEGERS {
        let width = i128::from(kind.width());
        let sizes = match kind {
            BYTE => (0..=9).chain([-1]).collect(),
            _ => vec![0, 1, 5, width / 2, width - 5, width - 1, width, width + 1, 1 << 32, -1],
        };
        let sizes: Vec<_> = sizes.into_iter().map(|size| Kind::Int(64).wrap(size)).collect();
        for field in samples::combinations(&[sizes.clone(), sizes]) {
            for shape in [kind.undefined().into(), vector(kind, 4)] {
                let [base, insert] = [(); 2].map(|()| shape.map(&mut |_| kind.wrap(rng.i128(..))));
                let args = [base, insert, field[0].into(), field[1].into()];
                folder.check(Op::BitFieldInsert, &args, &shape);
                folder.check(Op::BitFieldSExtract, &args[1..], &shape);
                folder.check(Op::BitFieldUExtract, &args[1..], &shape);
            }
        }
    }
}

#[test]
fn booleans_and_choices() {
    let mut folder = Folder::new();
    let truths = |count| samples::combinations(&vec![samples::all(Kind::Bool); count]);
    folder.check_rows(Op::LogicalNot, &truths(1), Kind::Bool);
    for op in [Op::LogicalAnd, Op::LogicalOr, Op::LogicalEqual, Op::LogicalNotEqual] {
        folder.check_rows(op, &truths(2), Kind::Bool);
    }
    for row in (2..=4).flat_map(truths) {
        for op in [Op::Any, Op::All] {
            assert!(folder.check(
                op,
                &[row.iter().copied().collect()],
                &Kind::Bool.undefined().into()
            ));
        }
    }
    for kind in [Kind::Bool, BYTE, Kind::Int(64), Kind::Float(32)] {
        folder.check_samples(Op::Select, &[Kind::Bool, kind, kind], kind);
    }
}

#[test]
fn bitcasts_keep_every_bit() {
    let shapes = |bits: u32| {
        let fits = move |kind: &Kind| (1..=16).contains(&(bits / kind.width()));
        INTEGERS.into_iter().chain(FLOATS).filter(fits).map(move |kind| match bits / kind.width() {
            1 => Value::from(kind.undefined()),
            count => vector(kind, count as usize),
        })
    };
    let mut folder = Folder::new();
    for bits in [16, 32, 64, 128] {
        for from in shapes(bits) {
            for to in shapes(bits).filter(|to| *to != from) {
                folder.check_shapes(Op::Bitcast, std::slice::from_ref(&from), &to, 6);
            }
        }
    }
    folder.check_samples(Op::Bitcast, &[Kind::Float(32)], Kind::Int(32));
}

#[test]
fn types_that_are_only_for_storage_get_no_constants() {
    for (capability, op, from, to) in [
        (Capability::Int8, Op::UConvert, Kind::Int(32), BYTE),
        (Capability::Int16, Op::UConvert, Kind::Int(32), Kind::Int(16)),
        (Capability::Float16, Op::FConvert, Kind::Float(32), Kind::Float(16)),
    ] {
        let mut folder = Folder::new();
        let (scalar, list) = (to.undefined().into(), vector(to, 2));
        let matrix = Value::List(vec![vector(Kind::Float(16), 2); 2]);
        let zeros = [vector(from, 2).map(&mut |_| from.wrap(0))];
        for is_allowed in [true, false] {
            assert_eq!(
                folder.fold(op.into(), &[from.wrap(0).into()], &scalar).is_some(),
                is_allowed
            );
            assert_eq!(folder.fold(op.into(), &zeros, &list).is_some(), is_allowed);
            let matrix = folder.ty(&matrix);
            let has_halves = is_allowed || capability != Capability::Float16;
            assert_eq!(folder.module.view(matrix).allows_arithmetic(), has_halves);
            folder.module.remove_capability(capability);
        }
    }
}

#[test]
fn a_constant_equals_only_its_own_number() {
    let mut folder = Folder::new();
    for kind in INTEGERS {
        for value in samples::edges(kind) {
            let (signed, unsigned) = (value.signed() as i64, value.unsigned() as i64);
            for constant in [value.into(), [value; 3].into_iter().collect()] {
                let constant = folder.constant(&constant);
                let view = folder.module.view(constant);
                assert!(view.equals_int(signed) && view.equals_int(unsigned));
                assert!(!view.equals_int(signed ^ 1) && !view.equals_float(0.0));
            }
        }
    }
    for kind in FLOATS {
        let numbers = [0.0, -0.0, 1.0, -2.5];
        for (i, number) in numbers.into_iter().enumerate() {
            let constant = folder.constant(&samples::real(kind, number).into());
            let view = folder.module.view(constant);
            assert_eq!(numbers.map(|other| view.equals_float(other)), [0, 1, 2, 3].map(|j| i == j));
            assert!(!view.equals_int(0));
        }
    }
}
