//! Constant evaluation.
//!
//! Integer results are exact. A float operation is evaluated only where every conforming device
//! may give the same result: never with a NaN or a denormal going in or coming out, and never in a
//! module that can ask for another rounding mode. Nor is anything whose result is undefined.

mod composite;
mod conversion;
mod float;
mod glsl;
mod integer;
mod linear;
mod number;
mod value;

pub use value::Value;
pub(crate) use value::constant_splat_from_bits;

use crate::error::Result;
use crate::grammar::SetFamily;
use crate::ir::{Module, Operand, Type, TypeView, View};
use crate::spv::{Capability, GlslOp, Op};
use conversion::Conversion;
use number::{Lanes, Number, lanewise, regroup, scalar_width, shape};
use smallvec::SmallVec;

impl Value {
    /// What an instruction computes, or the operation of an `OpSpecConstantOp`, if `known` gives
    /// the value of each operand and the result is certain.
    ///
    /// A conversion follows its `SaturatedConversion` and `FPRoundingMode`.
    pub fn computed_by<'m>(
        inst: View<'m>,
        known: impl FnMut(View<'m>) -> Option<Value>,
    ) -> Option<Value> {
        let (op, skipped) = match inst.op() {
            Op::SpecConstantOp => (inst.enumerant(0)?, 1),
            op => (op, 0),
        };
        let literals: SmallVec<[u32; 4]> = inst.literals().skip(skipped).collect();
        operation(op, inst.ty()?, inst.args(), &literals, Conversion::of(inst), known)
    }
}

pub(crate) fn evaluate(
    module: &Module,
    op: Op,
    ty: Type,
    operands: &[Operand],
) -> Result<Option<Value>> {
    let args = operands.iter().filter_map(Operand::id).map(|id| module.try_view(id));
    let args: SmallVec<[View; 4]> = args.collect::<Result<_>>()?;
    let literals: SmallVec<[u32; 4]> = operands.iter().filter_map(Operand::literal).collect();
    Ok(operation(
        op,
        module.try_view(ty)?,
        args.into_iter(),
        &literals,
        Conversion::default(),
        Value::of,
    ))
}

fn operation<'m>(
    op: Op,
    ty: TypeView<'m>,
    mut args: impl Iterator<Item = View<'m>>,
    literals: &[u32],
    conversion: Conversion,
    known: impl FnMut(View<'m>) -> Option<Value>,
) -> Option<Value> {
    let glsl_op = match (op, literals) {
        (Op::ExtInst, [number]) if args.next()?.import()?.family == SetFamily::Glsl => {
            Some(GlslOp(*number))
        }
        _ => None,
    };
    let args: SmallVec<[Value; 3]> = args.map(known).collect::<Option<_>>()?;
    if !ty.allows_arithmetic()
        || (!op.is_numeric_conversion() && conversion != Conversion::default())
    {
        return None;
    }
    let by_parts =
        composite::evaluate(op, ty, &args, literals).filter(|own| own.ty() == ty.handle());
    if by_parts.is_some() || (glsl_op.is_none() && !literals.is_empty()) {
        return by_parts;
    }
    let args: SmallVec<[Number; 3]> =
        args.iter().map(|arg| arg.number(ty.module())).collect::<Option<_>>()?;
    let rounds_otherwise = |capability: Capability| {
        matches!(
            capability,
            Capability::RoundingModeRTZ
                | Capability::RoundToInfinityINTEL
                | Capability::FloatingPointModeINTEL
                | Capability::FunctionFloatControlINTEL
        )
    };
    if let (Some(op @ (GlslOp::ModfStruct | GlslOp::FrexpStruct)), [x]) = (glsl_op, &args[..]) {
        let is_pair = ty.op() == Op::TypeStruct && ty.operand_count() == 2;
        let members = glsl::split(op, x)
            .filter(|_| is_pair && !ty.module().capabilities().any(rounds_otherwise))?;
        let members =
            (0..).zip(members).map(|(at, lanes)| Value::from_lanes(ty.member(at)?, lanes));
        return Value::from_members(ty.handle(), members.collect::<Option<_>>()?);
    }
    let (scalar, count) = shape(ty)?;
    let width = scalar_width(scalar)?;
    let first = args.first()?;
    let rounds =
        scalar.op() == Op::TypeFloat && !matches!(op, Op::Bitcast | Op::Select | Op::FNegate);
    if rounds && ty.module().capabilities().any(rounds_otherwise) {
        return None;
    }
    let lanes = match (glsl_op, op) {
        (Some(op), _) => glsl::evaluate(op, &args, width, count)?,
        (_, Op::Bitcast) => regroup(first, width),
        (_, Op::Any) => Lanes::from_slice(&[first.lanes.contains(&1).into()]),
        (_, Op::All) => Lanes::from_slice(&[(!first.lanes.contains(&0)).into()]),
        _ if op.is_numeric_conversion() => {
            lanewise(&args, count, |bits| conversion.evaluate(op, bits[0], first.width, width))?
        }
        _ if op.is_linear_product() || op == Op::Transpose => {
            linear::evaluate(op, &args, ty.member(0).map_or(1, |c| c.lanes()), count)?
        }
        _ => lanewise(&args, count, |bits| {
            integer::evaluate(op, bits, first.width)
                .or_else(|| float::evaluate(op, bits, first.width, width))
        })?,
    };
    Value::from_lanes(ty, lanes)
}
