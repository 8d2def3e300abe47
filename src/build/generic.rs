//! Operations that choose their opcode from the types of their operands.

use super::arg::Arg;
use super::builder::Builder;
use crate::error::{Error, ErrorKind, Result};
use crate::handle::{Inst, Type};
use crate::semantics::typing::Numeric;
use crate::spv::{GlslOp, Op, OpenClOp};
use std::fmt::Display;

/// What to use for floats, signed integers, unsigned integers and booleans.
type ByClass<T> = [T; 4];

fn choose<T>(ty: Numeric, [float, signed, unsigned, boolean]: ByClass<T>) -> T {
    match ty.is_int() {
        true if ty.signed => signed,
        true => unsigned,
        false if ty.is_bool() => boolean,
        false => float,
    }
}

/// `OpSLessThan` gives `s_less_than`.
fn method_name(op: &str) -> String {
    let letters = op.trim_start_matches("Op").chars();
    let words = letters.flat_map(|letter| [letter.is_uppercase().then_some('_'), Some(letter)]);
    words.flatten().collect::<String>().trim_start_matches('_').to_lowercase()
}

macro_rules! binary {
    ($($(#[$doc:meta])* $name:ident: $($op:ident)*;)*) => {$(
        $(#[$doc])*
        #[inline]
        pub fn $name(&self, left: impl Into<Arg>, right: impl Into<Arg>) -> Result<Inst> {
            self.binary([$(Op::$op),*], [left.into(), right.into()])
        }
    )*};
}

/// These work on scalars and vectors, and splat a scalar that meets a vector. The first operand
/// that is not a literal decides between float, signed and unsigned. A kernel's types have no sign,
/// so where its values may be signed, an operation that depends on that is refused: use
/// [`Builder::s_div`], [`Builder::u_div`] and their kin.
impl Builder<'_> {
    binary! {
        /// The sum.
        add: FAdd IAdd IAdd IAdd;
        /// The difference.
        sub: FSub ISub ISub ISub;
        /// The quotient.
        div: FDiv SDiv UDiv UDiv;
        /// The remainder, with the sign of `left`, as Rust's `%` gives it.
        rem: FRem SRem UMod UMod;
        /// The remainder with the sign of `right`.
        modulo: FMod SMod UMod UMod;
        /// Bitwise or logical and.
        and: BitwiseAnd BitwiseAnd BitwiseAnd LogicalAnd;
        /// Bitwise or logical or.
        or: BitwiseOr BitwiseOr BitwiseOr LogicalOr;
        /// Bitwise or logical exclusive or.
        xor: BitwiseXor BitwiseXor BitwiseXor LogicalNotEqual;
        /// A shift to the left.
        shift_left: ShiftLeftLogical ShiftLeftLogical ShiftLeftLogical ShiftLeftLogical;
        /// `==`, which is false for a NaN.
        equal: FOrdEqual IEqual IEqual LogicalEqual;
        /// `!=`, which is true for a NaN.
        not_equal: FUnordNotEqual INotEqual INotEqual LogicalNotEqual;
        /// `<`, which is false for a NaN.
        less_than: FOrdLessThan SLessThan ULessThan ULessThan;
        /// `<=`, which is false for a NaN.
        less_than_equal: FOrdLessThanEqual SLessThanEqual ULessThanEqual ULessThanEqual;
        /// `>`, which is false for a NaN.
        greater_than: FOrdGreaterThan SGreaterThan UGreaterThan UGreaterThan;
        /// `>=`, which is false for a NaN.
        greater_than_equal: FOrdGreaterThanEqual SGreaterThanEqual UGreaterThanEqual UGreaterThanEqual;
    }

    /// A shift to the right, which is arithmetic if `left` is signed.
    pub fn shift_right(&self, left: impl Into<Arg>, right: impl Into<Arg>) -> Result<Inst> {
        let (left, [arithmetic, logical]) =
            (left.into(), [Op::ShiftRightArithmetic, Op::ShiftRightLogical]);
        let ty = self.numeric(left)?;
        self.check_sign(ty, &[left], [arithmetic, logical])?;
        let op = choose(ty, [logical, arithmetic, logical, logical]);
        self.binary([op; 4], [left, right.into()])
    }

    /// The product, which for matrices is that of linear algebra.
    #[inline]
    pub fn mul(&self, left: impl Into<Arg>, right: impl Into<Arg>) -> Result<Inst> {
        self.product([left.into(), right.into()])
    }

    /// The negative.
    pub fn negate(&self, value: impl Into<Arg>) -> Result<Inst> {
        self.unary([Op::FNegate, Op::SNegate, Op::SNegate, Op::SNegate], value.into())
    }

    /// Bitwise or logical not.
    pub fn invert(&self, value: impl Into<Arg>) -> Result<Inst> {
        self.unary([Op::Not, Op::Not, Op::Not, Op::LogicalNot], value.into())
    }

    /// The lesser, from `GLSL.std.450` or in a kernel from `OpenCL.std`.
    pub fn min(&self, left: impl Into<Arg>, right: impl Into<Arg>) -> Result<Inst> {
        let glsl = [GlslOp::FMin, GlslOp::SMin, GlslOp::UMin];
        self.library(
            glsl,
            [OpenClOp::fmin, OpenClOp::s_min, OpenClOp::u_min],
            &mut [left.into(), right.into()],
        )
    }

    /// The greater, from `GLSL.std.450` or in a kernel from `OpenCL.std`.
    pub fn max(&self, left: impl Into<Arg>, right: impl Into<Arg>) -> Result<Inst> {
        let glsl = [GlslOp::FMax, GlslOp::SMax, GlslOp::UMax];
        self.library(
            glsl,
            [OpenClOp::fmax, OpenClOp::s_max, OpenClOp::u_max],
            &mut [left.into(), right.into()],
        )
    }

    /// A value kept within bounds, from `GLSL.std.450` or in a kernel from `OpenCL.std`.
    pub fn clamp(
        &self,
        value: impl Into<Arg>,
        low: impl Into<Arg>,
        high: impl Into<Arg>,
    ) -> Result<Inst> {
        let glsl = [GlslOp::FClamp, GlslOp::SClamp, GlslOp::UClamp];
        let args = &mut [value.into(), low.into(), high.into()];
        self.library(glsl, [OpenClOp::fclamp, OpenClOp::s_clamp, OpenClOp::u_clamp], args)
    }

    /// A value as another type of as many components, as a cast in C gives it. A scalar type
    /// serves for a vector of it, and a value that already has the type is given back.
    pub fn convert(&self, ty: Type, value: impl Into<Arg>) -> Result<Inst> {
        let value = self.module()?.value_from(value.into(), None, "what is converted")?;
        let from = self.numeric(value.into())?;
        let (ty, to) = self.edit(|module| {
            let widens = module.try_view(ty)?.lanes() == 1 && from.lanes > 1;
            let ty =
                if widens { module.checked_type(Op::TypeVector, (ty, from.lanes))? } else { ty };
            Ok((ty, Numeric::of(module.view(ty))))
        })?;
        let cast = |op: Op, ty: Type, value: Inst| self.build(op, Some(ty), &[value.into()]);
        let op = match (from.is_int(), to.is_int()) {
            _ if from.ty == to.ty => return Ok(value),
            _ if to.is_bool() => return self.typed(ty).not_equal(value, 0),
            _ if from.is_bool() => return self.typed(ty).select(value, 1, 0),
            (false, false) => Op::FConvert,
            (false, true) if to.signed => Op::ConvertFToS,
            (false, true) => Op::ConvertFToU,
            (true, false) if from.signed => Op::ConvertSToF,
            (true, false) => Op::ConvertUToF,
            _ if from.width == to.width && from.lanes == to.lanes => Op::Bitcast,
            _ if from.signed || (to.signed && to.width < from.width) => Op::SConvert,
            _ if !to.signed => Op::UConvert,
            // Extending with zeros gives only unsigned types.
            _ => {
                let unsigned = self.module()?.int_type(to.width, false)?;
                return cast(Op::Bitcast, ty, self.convert(unsigned, value)?);
            }
        };
        match op {
            Op::ConvertFToU => self.check_sign(to, &[], [Op::ConvertFToS, op])?,
            Op::ConvertUToF => self.check_sign(from, &[], [Op::ConvertSToF, op])?,
            Op::UConvert if to.width > from.width => {
                self.check_sign(from, &[], [Op::SConvert, op])?
            }
            _ => {}
        }
        cast(op, ty, value)
    }

    /// Refuses to choose between a signed and an unsigned operation where the type does not say.
    #[inline]
    fn check_sign<T: PartialEq + Display>(
        &self,
        ty: Numeric,
        args: &[Arg],
        ops: [T; 2],
    ) -> Result<()> {
        if ops[0] == ops[1] || !ty.is_int() || ty.signed {
            return Ok(());
        }
        let module = self.module()?;
        let may_be_signed =
            module.drafts.signed_widths & ty.width != 0 || args.iter().any(|arg| arg.is_negative());
        if !may_be_signed || !module.is_kernel() {
            return Ok(());
        }
        let [signed, unsigned] = ops.map(|op| method_name(&op.to_string()));
        let cause = "a kernel's integer types do not say whether a value is signed";
        Err(Error::new(ErrorKind::Type, format!("{cause}: use `{signed}` or `{unsigned}`")))
    }

    /// The type of a value, or the one that a literal would have by itself.
    #[inline]
    fn numeric(&self, arg: Arg) -> Result<Numeric> {
        let mut module = self.module()?;
        let value = arg.inst().map_or_else(|| module.value_from(arg, None, "an operand"), Ok)?;
        let view = module.try_view(value)?;
        view.ty().map(Numeric::of).ok_or_else(|| view.error(ErrorKind::Type, "it is not a value"))
    }

    /// Splats the scalars among vectors, and gives the type that decides the opcode.
    #[inline]
    fn harmonise(&self, args: &mut [Arg]) -> Result<Numeric> {
        let (mut lead, mut fewest, mut most) = (None, u32::MAX, 1);
        for arg in args.iter().filter(|arg| arg.inst().is_some()) {
            let ty = self.numeric(*arg)?;
            (lead, fewest, most) = (lead.or(Some(ty)), fewest.min(ty.lanes), most.max(ty.lanes));
        }
        if fewest == 1 && (2..=16).contains(&most) {
            for arg in args.iter_mut().filter(|arg| arg.inst().is_some()) {
                let ty = self.numeric(*arg)?;
                if ty.lanes == 1 && (ty.is_float() || ty.is_int() || ty.is_bool()) {
                    *arg = self.splat(*arg, most)?.into();
                }
            }
        }
        match (lead, self.given) {
            (Some(lead), _) => Ok(lead),
            (None, Some(ty)) => Ok(Numeric::of(self.module()?.try_view(ty)?)),
            (None, None) => self.numeric(args[0]),
        }
    }

    fn unary(&self, ops: ByClass<Op>, value: Arg) -> Result<Inst> {
        let ty = self.harmonise(&mut [value])?;
        self.build(choose(ty, ops), self.given, &[value])
    }

    fn binary(&self, ops: ByClass<Op>, mut args: [Arg; 2]) -> Result<Inst> {
        let ty = self.harmonise(&mut args)?;
        self.check_sign(ty, &args, [ops[1], ops[2]])?;
        self.build(choose(ty, ops), self.given, &args)
    }

    fn product(&self, args @ [left, right]: [Arg; 2]) -> Result<Inst> {
        #[derive(Clone, Copy)]
        enum Form {
            Matrix,
            FloatVector,
            Scalar,
            Other,
        }
        let forms = self.edit(|module| {
            Ok(args.map(|arg| match arg.inst().and_then(|inst| module.get(inst)?.ty()) {
                Some(ty) if ty.op() == Op::TypeMatrix => Form::Matrix,
                Some(ty) if ty.lanes() > 1 && ty.scalar().op() == Op::TypeFloat => {
                    Form::FloatVector
                }
                Some(ty) if ty.lanes() > 1 => Form::Other,
                _ => Form::Scalar,
            }))
        })?;
        let (op, args) = match forms {
            [Form::Matrix, Form::Matrix] => (Op::MatrixTimesMatrix, args),
            [Form::Matrix, Form::Scalar] => (Op::MatrixTimesScalar, args),
            [Form::Scalar, Form::Matrix] => (Op::MatrixTimesScalar, [right, left]),
            [Form::Matrix, _] => (Op::MatrixTimesVector, args),
            [_, Form::Matrix] => (Op::VectorTimesMatrix, args),
            [Form::FloatVector, Form::Scalar] => (Op::VectorTimesScalar, args),
            [Form::Scalar, Form::FloatVector] => (Op::VectorTimesScalar, [right, left]),
            _ => return self.binary([Op::FMul, Op::IMul, Op::IMul, Op::IMul], args),
        };
        self.build(op, self.given, &args)
    }

    fn library(&self, glsl: [GlslOp; 3], opencl: [OpenClOp; 3], args: &mut [Arg]) -> Result<Inst> {
        let ty = self.harmonise(args)?;
        if ty.is_bool() {
            return Err(Error::new(ErrorKind::Type, "booleans have no order"));
        }
        self.check_sign(ty, args, [opencl[1], opencl[2]])?;
        let is_kernel = self.module()?.is_kernel();
        match is_kernel {
            true => self.opencl().value(opencl[if ty.is_int() { 2 } else { 0 }].0, args),
            false => self.glsl().value(choose(ty, [glsl[0], glsl[1], glsl[2], glsl[2]]).0, args),
        }
    }
}
