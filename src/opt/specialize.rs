//! Setting and freezing specialisation constants.

use super::Options;
use spvgen::ir::{TypeKind, TypeView};
use spvgen::pass::{Changed, Context};
use spvgen::spv::{Decoration, DecorationRole};
use spvgen::{Error, ErrorKind, Inst, Module, Op, Operand, Result, Section, View};

pub fn set(cx: &mut Context<'_>, options: &Options) -> Result<Changed> {
    let module = cx.module_mut();
    let mut edits = Vec::new();
    for constant in module.section(Section::Globals).filter(|inst| inst.op().is_spec_constant()) {
        let id = constant.decoration_value(Decoration::SpecId);
        let Some(((id, text), ty)) =
            id.and_then(|id| options.spec_constants.get_key_value(&id)).zip(constant.ty())
        else {
            continue;
        };
        let (op, literal) = parse(text, ty).map_err(|fault| {
            let fault = match fault {
                Fault::NotAValue => "not a value",
                Fault::OutOfRange => "out of range",
            };
            let message = format!(
                "{text:?} is {fault} for specialisation constant {id}, whose type is `{}`",
                *ty
            );
            Error::new(ErrorKind::Type, message)
        })?;
        edits.push((constant.inst(), *id, op, ty.handle(), literal));
    }
    for id in options.spec_constants.keys().filter(|id| edits.iter().all(|edit| edit.1 != **id)) {
        log::warn!("there is no specialisation constant {id}");
    }
    for (constant, _, op, ty, literal) in &edits {
        module.redefine(*constant, *op, Some(*ty), literal.as_slice())?;
    }
    Ok((!edits.is_empty()).into())
}

enum Fault {
    NotAValue,
    OutOfRange,
}

fn parse(text: &str, ty: TypeView<'_>) -> Result<(Op, Option<Operand>), Fault> {
    let bits = match (ty.kind(), text) {
        (TypeKind::Bool, "true" | "1") => return Ok((Op::SpecConstantTrue, None)),
        (TypeKind::Bool, "false" | "0") => return Ok((Op::SpecConstantFalse, None)),
        (TypeKind::Int { width: width @ 1..=64, signed }, _) => {
            parse_int(text, width, signed).ok_or(Fault::NotAValue)?
        }
        (TypeKind::Float { width, encoding: None }, _) => parse_float(text, width)?,
        _ => return Err(Fault::NotAValue),
    };
    Ok((Op::SpecConstant, Some(ty.literal_for(bits).ok_or(Fault::NotAValue)?)))
}

fn parse_int(text: &str, width: u32, signed: bool) -> Option<u64> {
    if let Some(digits) = text.strip_prefix("0x") {
        return u64::from_str_radix(digits, 16).ok().filter(|bits| bits.unbounded_shr(width) == 0);
    }
    let low = if signed { -(1i128 << (width - 1)) } else { 0 };
    Some(text.parse().ok().filter(|value| (low..low + (1 << width)).contains(value))? as u64)
}

/// The nearest value, unless that turns a finite number that is not zero into zero or infinity.
fn parse_float(text: &str, width: u32) -> Result<u64, Fault> {
    let (Ok(single), Ok(double)) = (text.parse::<f32>(), text.parse::<f64>()) else {
        return Err(Fault::NotAValue);
    };
    let (bits, held) = match width {
        16 => {
            // Rounding to odd on the way keeps the second rounding from meeting a false tie.
            let towards_zero = single.to_bits() - u32::from(f64::from(single).abs() > double.abs());
            let odd = f32::from_bits(towards_zero | u32::from(f64::from(single) != double));
            let half = half::f16::from_f32(odd);
            (half.to_bits().into(), half.to_f64())
        }
        32 => (single.to_bits().into(), single.into()),
        64 => (double.to_bits(), double),
        _ => return Err(Fault::NotAValue),
    };
    let mut significand = text.chars().take_while(|c| !matches!(c, 'e' | 'E'));
    let is_lost =
        (held == 0.0 || held.is_infinite()) && significand.any(|c| matches!(c, '1'..='9'));
    if is_lost { Err(Fault::OutOfRange) } else { Ok(bits) }
}

pub fn freeze(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    make_plain(cx.module_mut(), true)
}

pub fn fold(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    make_plain(cx.module_mut(), false)
}

/// Makes plain the constants that are computed from plain ones, and with `freezes` the others too.
fn make_plain(module: &mut Module, freezes: bool) -> Result<Changed> {
    let constants: Vec<Inst> = module
        .section(Section::Globals)
        .filter(|inst| inst.op().is_spec_constant())
        .map(View::inst)
        .collect();
    let mut changed = false;
    for constant in constants {
        let view = module.view(constant);
        let is_fixed =
            view.args().all(|arg| !arg.op().is_spec_constant() && !arg.op().is_variable());
        let op = match view.op() {
            Op::SpecConstant if freezes => Op::Constant,
            Op::SpecConstantTrue if freezes => Op::ConstantTrue,
            Op::SpecConstantFalse if freezes => Op::ConstantFalse,
            Op::SpecConstantComposite if is_fixed => Op::ConstantComposite,
            Op::SpecConstantCompositeReplicateEXT if is_fixed => Op::ConstantCompositeReplicateEXT,
            Op::SpecConstantOp => {
                let Some(value) = module.evaluate_inst(constant)? else { continue };
                // A plain constant may not say how it is computed.
                module.remove_decorations_where(constant, |found| {
                    use DecorationRole::{Conversion, Exactness, Promise};
                    matches!(found.kind().role(), Conversion | Exactness | Promise)
                })?;
                // In place, because it may be decorated as a built-in.
                let value = module.view(value);
                let (op, ty, operands): (_, _, Vec<Operand>) =
                    (value.op(), value.type_handle(), value.operands().collect());
                module.redefine(constant, op, ty, &operands)?;
                op
            }
            _ => continue,
        };
        module.set_op(constant, op)?;
        module.remove_decoration(constant, Decoration::SpecId)?;
        let uses = module.view(constant).uses();
        let places = uses.filter_map(|found| Some((found.user().inst(), found.operand()?)));
        for (user, index) in places.collect::<Vec<_>>() {
            module.shield_constant(user, index)?;
        }
        changed = true;
    }
    Ok(changed.into())
}
