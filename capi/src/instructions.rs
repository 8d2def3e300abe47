//! Building instructions. In this part, `out` may be null.

use crate::argument::{Argument, opcode};
use crate::boundary::{Out, attempt, choice, offer};
use crate::builder::{BuilderObject, at};
use crate::handle::Handle;
use crate::pointers::{Array, Text};
use crate::status::{Status, bad_argument};
use spvgen::build::Arg;
use spvgen::spv::BuiltIn;
use spvgen::{Builder, Inst, Result};
use strum::FromRepr;

/// An operation that picks the opcode which suits its operands' types. A scalar that meets a vector
/// is splatted. It takes two operands, unless it says otherwise.
#[derive(Debug)]
#[repr(C)]
#[derive(Clone, Copy, FromRepr)]
pub enum Operation {
    Add,
    Sub,
    /// For matrices, the product of linear algebra.
    Mul,
    Div,
    /// The remainder, with the sign of the dividend.
    Rem,
    /// The remainder, with the sign of the divisor.
    Modulo,
    /// Of one operand.
    Negate,
    Min,
    Max,
    /// Of a value and its two bounds.
    Clamp,
    And,
    Or,
    Xor,
    /// Bitwise or logical not, of one operand.
    Invert,
    ShiftLeft,
    /// Arithmetic if what is shifted is signed.
    ShiftRight,
    Equal,
    NotEqual,
    LessThan,
    LessThanEqual,
    GreaterThan,
    GreaterThanEqual,
    /// A vector of any scalars and vectors.
    MakeVector,
    /// Of a pointer and any indices: a load of that part.
    LoadAt,
    /// Of one index: a copy that is marked as varying, as is the resource that it selects.
    NonUniform,
}

#[inline]
fn operate(b: &Builder, operation: Operation, args: &[Arg]) -> Result<Inst> {
    match (operation, args) {
        (Operation::Add, &[x, y]) => b.add(x, y),
        (Operation::Sub, &[x, y]) => b.sub(x, y),
        (Operation::Mul, &[x, y]) => b.mul(x, y),
        (Operation::Div, &[x, y]) => b.div(x, y),
        (Operation::Rem, &[x, y]) => b.rem(x, y),
        (Operation::Modulo, &[x, y]) => b.modulo(x, y),
        (Operation::Negate, &[x]) => b.negate(x),
        (Operation::Min, &[x, y]) => b.min(x, y),
        (Operation::Max, &[x, y]) => b.max(x, y),
        (Operation::Clamp, &[x, low, high]) => b.clamp(x, low, high),
        (Operation::And, &[x, y]) => b.and(x, y),
        (Operation::Or, &[x, y]) => b.or(x, y),
        (Operation::Xor, &[x, y]) => b.xor(x, y),
        (Operation::Invert, &[x]) => b.invert(x),
        (Operation::ShiftLeft, &[x, y]) => b.shift_left(x, y),
        (Operation::ShiftRight, &[x, y]) => b.shift_right(x, y),
        (Operation::Equal, &[x, y]) => b.equal(x, y),
        (Operation::NotEqual, &[x, y]) => b.not_equal(x, y),
        (Operation::LessThan, &[x, y]) => b.less_than(x, y),
        (Operation::LessThanEqual, &[x, y]) => b.less_than_equal(x, y),
        (Operation::GreaterThan, &[x, y]) => b.greater_than(x, y),
        (Operation::GreaterThanEqual, &[x, y]) => b.greater_than_equal(x, y),
        (Operation::MakeVector, parts) => b.vector(parts),
        (Operation::LoadAt, &[base, ref indices @ ..]) => b.load_at(base, indices),
        (Operation::NonUniform, &[index]) => b.non_uniform(index),
        _ => Err(bad_argument(format!("{operation:?} does not take {} operands", args.len()))),
    }
}

/// Runs `work` with the operands, and a builder whose results have `ty` unless that is none.
#[inline]
fn build_typed(
    builder: Option<&mut BuilderObject>,
    ty: Handle,
    operands: Array<Argument>,
    work: impl FnOnce(&Builder, &[Arg]) -> Result<Inst>,
) -> Result<Inst> {
    let builder = at(builder)?;
    let ty = ty.optional_type(builder.module())?;
    operands.with_args(|args| {
        builder.run(|b| {
            let typed = ty.map(|ty| b.typed(ty));
            work(typed.as_ref().unwrap_or(b), args)
        })
    })
}

/// Any instruction, with the operands that follow its result. For a `type` of none, the result type
/// is inferred; a conversion or a composite needs one.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_build(
    builder: Option<&mut BuilderObject>,
    op: u32,
    r#type: Handle,
    operands: Array<Argument>,
    out: Out<Handle>,
) -> Status {
    offer(out, || {
        let (builder, op) = (at(builder)?, opcode(op)?);
        let ty = r#type.optional_type(builder.module())?;
        operands.with_args(|args| builder.run(|b| b.emit_as(op, ty, args)))
    })
}

/// An instruction of `GLSL.std.450`, which is imported when needed. `type` may be none.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_build_glsl(
    builder: Option<&mut BuilderObject>,
    number: u32,
    r#type: Handle,
    operands: Array<Argument>,
    out: Out<Handle>,
) -> Status {
    offer(out, || build_typed(builder, r#type, operands, |b, args| b.glsl().emit(number, args)))
}

/// An instruction of `OpenCL.std`, which is imported when needed. `type` may be none.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_build_opencl(
    builder: Option<&mut BuilderObject>,
    number: u32,
    r#type: Handle,
    operands: Array<Argument>,
    out: Out<Handle>,
) -> Status {
    offer(out, || build_typed(builder, r#type, operands, |b, args| b.opencl().emit(number, args)))
}

/// An instruction of any other set. `type` may be none for a non-semantic one.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_build_extended(
    builder: Option<&mut BuilderObject>,
    set: Text,
    number: u32,
    r#type: Handle,
    operands: Array<Argument>,
    out: Out<Handle>,
) -> Status {
    offer(out, || {
        build_typed(builder, r#type, operands, |b, args| b.ext_inst(set.get()?, number, args))
    })
}

/// A `spvgen_operation`.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_build_operation(
    builder: Option<&mut BuilderObject>,
    operation: u32,
    operands: Array<Argument>,
    out: Out<Handle>,
) -> Status {
    offer(out, || {
        let operation = choice(Operation::from_repr, operation, "spvgen_operation")?;
        build_typed(builder, Handle::default(), operands, |b, args| operate(b, operation, args))
    })
}

/// One instruction as binary words, whose ids are found through the grammar. Types are not checked.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_build_words(
    builder: Option<&mut BuilderObject>,
    words: Array<u32>,
    out: Out<Handle>,
) -> Status {
    offer(out, || at(builder)?.run(|b| b.emit_words(words.get()?)))
}

/// A cast between numbers and booleans, as in C.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_build_convert(
    builder: Option<&mut BuilderObject>,
    r#type: Handle,
    value: Argument,
    out: Out<Handle>,
) -> Status {
    offer(out, || {
        let builder = at(builder)?;
        let ty = r#type.ty(builder.module())?;
        builder.run(|b| b.convert(ty, value.arg()?))
    })
}

/// A value as one of a twin type, such as a struct from a buffer as the same without a layout.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_build_copy_logical(
    builder: Option<&mut BuilderObject>,
    r#type: Handle,
    value: Handle,
    out: Out<Handle>,
) -> Status {
    offer(out, || {
        let builder = at(builder)?;
        let ty = r#type.ty(builder.module())?;
        builder.run(|b| b.copy_logical(ty, value.inst()?))
    })
}

/// A vector whose components are all this scalar.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_build_splat(
    builder: Option<&mut BuilderObject>,
    scalar: Argument,
    lanes: u32,
    out: Out<Handle>,
) -> Status {
    offer(out, || at(builder)?.run(|b| b.splat(scalar.arg()?, lanes)))
}

/// Some components of a vector: a scalar for one index, and otherwise a vector.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_build_swizzle(
    builder: Option<&mut BuilderObject>,
    vector: Handle,
    indices: Array<u32>,
    out: Out<Handle>,
) -> Status {
    offer(out, || at(builder)?.run(|b| b.swizzle(vector.inst()?, indices.get()?)))
}

/// Stores to a part of what `base` points at.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_build_store_at(
    builder: Option<&mut BuilderObject>,
    base: Handle,
    indices: Array<Argument>,
    value: Argument,
) -> Status {
    attempt(|| at(builder)?.run(|b| b.store_at(base.inst()?, &indices.args()?[..], value.arg()?)))
}

/// A variable in the function's memory. `initializer` is empty, a number or a constant.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_build_local(
    builder: Option<&mut BuilderObject>,
    name: Text,
    r#type: Handle,
    initializer: Array<Argument>,
    out: Out<Handle>,
) -> Status {
    offer(out, || {
        let builder = at(builder)?;
        let ty = r#type.ty(builder.module())?;
        builder.run(|b| b.local(name.get()?, ty, &initializer.args()?[..]))
    })
}

/// A pointer to a built-in, even one that is a member of a block such as `gl_PerVertex`.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_build_builtin(
    builder: Option<&mut BuilderObject>,
    builtin: u32,
    out: Out<Handle>,
) -> Status {
    offer(out, || at(builder)?.run(|b| b.builtin(BuiltIn(builtin))))
}
