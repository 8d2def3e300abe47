//! Constants from literals, and specialisation constants.

use super::arg::{Arg, Args, Kind, Number, list};
use super::builder::Builder;
use super::rust_types::RustValue;
use crate::error::{Error, ErrorKind, Result};
use crate::ir::{Inst, Module, Operand, Type, TypeKind, TypeView, View, operands};
use crate::semantics::typing::{ANY, Natural};
use crate::spv::{Decoration, FPEncoding, Op};
use half::{bf16, f16};

/// The bits of `number` in a scalar type, or an error if it does not fit.
#[inline(always)]
fn bits_in(ty: TypeView<'_>, number: Number) -> Result<u64> {
    let bits = match (ty.scalar_kind(), number.natural, number.integer()) {
        (TypeKind::Bool, Natural::Bool, _) => Some(number.bits),
        (TypeKind::Int { width: width @ 1..=64, signed }, _, Some(value)) => {
            let half = 1i128 << (width - 1);
            // A kernel's unsigned types serve for signed numbers too.
            let may_be_negative = signed || (value < 0 && ty.module.is_kernel());
            let range = if may_be_negative { -half..half } else { 0..2 * half };
            range.contains(&value).then_some(number.bits)
        }
        (TypeKind::Float { width, encoding }, Natural::Float, _) => {
            let value = f64::from_bits(number.bits);
            let rounded = round(value, width, encoding);
            rounded.filter(|(_, near)| near.is_finite() == value.is_finite()).map(|(bits, _)| bits)
        }
        (TypeKind::Float { width, encoding }, _, Some(value)) => {
            let rounded = round(value as f64, width, encoding);
            rounded.filter(|(_, near)| *near as i128 == value).map(|(bits, _)| bits)
        }
        _ => None,
    };
    bits.ok_or_else(|| misfit(ty, number))
}

#[cold]
fn misfit(ty: TypeView<'_>, number: Number) -> Error {
    Error::new(ErrorKind::Type, format!("the literal {number} cannot be {}", ty.describe()))
}

/// The bits and the value of the nearest float.
#[inline(always)]
fn round(value: f64, width: u32, encoding: Option<FPEncoding>) -> Option<(u64, f64)> {
    let (half, brain, single) = (|| f16::from_f64(value), || bf16::from_f64(value), value as f32);
    Some(match (width, encoding) {
        (32, None) => (single.to_bits().into(), single.into()),
        (64, None) => (value.to_bits(), value),
        (16, None) => (half().to_bits().into(), half().into()),
        (16, Some(FPEncoding::BFloat16KHR)) => (brain().to_bits().into(), brain().into()),
        _ => return None,
    })
}

/// A number as a case of a switch on `selector`.
pub(super) fn case_literal(selector: View<'_>, number: Number) -> Result<Operand> {
    let not_integer = || selector.error(ErrorKind::Type, "a selector must be an integer");
    let ty = selector.ty().filter(|ty| ty.op() == Op::TypeInt).ok_or_else(not_integer)?;
    ty.literal_for(bits_in(ty, number)?).ok_or_else(not_integer)
}

/// The most components that a literal is splatted to.
const MOST_LANES: u32 = 65_532;

impl Module {
    #[inline]
    pub(super) fn constant_from_number(&mut self, ty: Type, number: Number) -> Result<Inst> {
        let view = self.try_view(ty)?;
        let (scalar, lanes) = (view.scalar(), view.lanes());
        let constant = self.constant_from_bits(scalar.handle(), bits_in(scalar, number)?)?;
        match lanes {
            1 => Ok(constant),
            _ => self.constant_composite(ty, &vec![constant; lanes.min(MOST_LANES + 1) as usize]),
        }
    }

    /// An argument as a value of type `ty`, or of its own type. `what` is its name in errors.
    pub(super) fn value_from(&mut self, arg: Arg, ty: Option<Type>, what: &str) -> Result<Inst> {
        let refuse = |cause: String| Err(Error::new(ErrorKind::Type, format!("{what} {cause}")));
        match (arg.0, ty) {
            (Kind::Number(number), Some(ty)) => self.constant_from_number(ty, number),
            (Kind::Number(number), None) => {
                let ty = ANY.declare(self, Some(number.natural))?;
                self.constant_from_number(ty, number)
            }
            (Kind::Value(value), _) => match (self.try_view(value)?.ty(), ty) {
                (None, _) => refuse("is not a value".into()),
                (Some(own), Some(ty)) if own.handle() != ty => {
                    let wanted = self.try_view(ty)?.describe();
                    refuse(format!("is {}, but must be {wanted}", own.describe()))
                }
                _ => Ok(value),
            },
            _ => refuse("is not a value".into()),
        }
    }

    /// A constant of type `ty`: from one literal, splatted if `ty` is a vector, or from a literal
    /// or constant for each member.
    ///
    /// ```
    /// # let mut module = spvgen::Module::default();
    /// let half = module.float_type(16)?;
    /// let vector = module.vector_type(half, 3)?;
    /// let ones = module.constant_of(vector, 1)?;
    /// assert_eq!(ones, module.constant_of(vector, (1, 1.0, 1u8))?);
    /// # Ok::<(), spvgen::Error>(())
    /// ```
    pub fn constant_of(&mut self, ty: Type, members: impl Args) -> Result<Inst> {
        self.constant_from_list(ty, &list(members))
    }

    fn constant_from_list(&mut self, ty: Type, members: &[Arg]) -> Result<Inst> {
        let is_aggregate = matches!(self.try_view(ty)?.op(), Op::TypeArray | Op::TypeStruct);
        let is_special = |arg: &Arg| {
            arg.inst().and_then(|inst| self.get(inst)).is_some_and(|v| v.op().is_spec_constant())
        };
        match members {
            [Arg(Kind::Number(number))] if !is_aggregate => self.constant_from_number(ty, *number),
            _ if members.iter().any(is_special) => {
                self.build_global(Op::SpecConstantComposite, Some(ty), members)
            }
            _ => self.build_global(Op::ConstantComposite, Some(ty), members),
        }
    }

    /// A new specialisation constant with this `SpecId`, of the type of its default value.
    pub fn spec_constant(&mut self, id: u32, default: impl Into<Arg>) -> Result<Inst> {
        self.specialisable(id, None, default.into())
    }

    /// [`Module::spec_constant`] of any scalar type.
    pub fn spec_constant_of(&mut self, id: u32, ty: Type, default: impl Into<Arg>) -> Result<Inst> {
        self.specialisable(id, Some(ty), default.into())
    }

    fn specialisable(&mut self, id: u32, ty: Option<Type>, default: Arg) -> Result<Inst> {
        let default = self.value_from(default, ty, "the default value")?;
        let view = self.view(default);
        let (Some(ty), Some(bits)) = (view.ty(), view.constant_bits()) else {
            return view.refuse(ErrorKind::Type, "a default value must be a scalar constant");
        };
        let literal = ty.literal_for(bits);
        let op = match literal {
            Some(_) => Op::SpecConstant,
            None if bits == 0 => Op::SpecConstantFalse,
            None => Op::SpecConstantTrue,
        };
        let constant = self.add_global(op, Some(ty.handle()), literal.as_slice())?;
        self.decorate(constant, Decoration::SpecId, operands![id]).map(|()| constant)
    }
}

impl Builder<'_> {
    /// [`Module::constant`].
    pub fn constant<T: RustValue>(&self, value: T) -> Inst {
        self.module().map_or(Inst::UNMADE, |mut module| module.constant(value))
    }

    /// [`Module::constant_of`].
    pub fn constant_of(&self, ty: Type, members: impl Args) -> Result<Inst> {
        self.module()?.constant_of(ty, members)
    }

    /// [`Module::spec_constant`].
    pub fn spec_constant(&self, id: u32, default: impl Into<Arg>) -> Result<Inst> {
        self.module()?.spec_constant(id, default)
    }

    /// `OpSpecConstantOp`. [`Module::spec_builder`] says the same with the usual methods.
    pub fn spec_constant_op(&self, op: Op, operands: impl Args) -> Result<Inst> {
        self.emit(Op::SpecConstantOp, (op, operands))
    }
}
