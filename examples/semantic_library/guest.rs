//! The guest's instructions, as a decoder would give them.

/// The encodings of instructions: scalar and vector operations, and vector comparisons.
pub const FAMILIES: [&str; 5] = ["sop1", "sop2", "vop1", "vop2", "vopc"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Scalar(u8),
    Vector(u8),
    Literal(u32),
}

pub struct Instruction {
    pub family: &'static str,
    pub name: &'static str,
    pub operands: &'static [Operand],
}

use Operand::{Literal, Scalar as S, Vector as V};

const fn op(family: &'static str, name: &'static str, operands: &'static [Operand]) -> Instruction {
    Instruction { family, name, operands }
}

/// `v0 = v0 < 10 ? v0 * v0 + v0 + 10 : sqrt(v0)`, with the 10 made the hard way.
pub const PROGRAM: &[Instruction] = &[
    op("sop1", "mov", &[S(0), Literal(u32::MAX)]),
    op("sop2", "add", &[S(0), Literal(4), S(0)]),
    op("sop2", "addc", &[S(1), S(0), Literal(1)]),
    op("sop2", "mul", &[S(1), S(1), Literal(2)]),
    op("vop1", "cvt_f32_u32", &[V(1), S(1)]),
    op("vop2", "add", &[V(2), V(0), V(1)]),
    op("vop2", "mac", &[V(2), V(0), V(0)]),
    op("vop1", "sqrt", &[V(3), V(0)]),
    op("vopc", "cmp_lt", &[V(0), V(1)]),
    op("vop2", "cndmask", &[V(0), V(3), V(2)]),
];
