//! Setting and freezing specialisation constants.

use super::Options;
use spvgen::ir::{TypeKind, TypeView};
use spvgen::pass::{Changed, Context};
use spvgen::spv::Decoration;
use spvgen::{Error, ErrorKind, Inst, Op, Operand, Result, Section, View};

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
        let Some((op, literal)) = parse(text, ty) else {
            return Err(Error::new(
                ErrorKind::Type,
                format!(
                    "{text:?} is not a value for specialisation constant {id}, whose type is `{}`",
                    *ty
                ),
            ));
        };
        edits.push((constant.inst(), *id, op, ty.handle(), literal));
    }
    for id in options.spec_constants.keys().filter(|id| edits.iter().all(|edit| edit.1 != **id)) {
        log::warn!("the module has no specialisation constant {id}");
    }
    for (constant, _, op, ty, literal) in &edits {
        module.redefine(*constant, *op, Some(*ty), literal.as_slice())?;
    }
    Ok((!edits.is_empty()).into())
}

fn parse(text: &str, ty: TypeView<'_>) -> Option<(Op, Option<Operand>)> {
    let bits = match ty.kind() {
        TypeKind::Bool => match text {
            "true" | "1" => return Some((Op::SpecConstantTrue, None)),
            "false" | "0" => return Some((Op::SpecConstantFalse, None)),
            _ => return None,
        },
        TypeKind::Int { width: width @ 1..=64, signed } => match text.strip_prefix("0x") {
            Some(digits) => u64::from_str_radix(digits, 16)
                .ok()
                .filter(|bits| bits.unbounded_shr(width) == 0)?,
            None => {
                let low = if signed { -(1i128 << (width - 1)) } else { 0 };
                text.parse().ok().filter(|value| (low..low + (1 << width)).contains(value))? as u64
            }
        },
        TypeKind::Float { width: 16, encoding: None } => {
            half::f16::from_f32(text.parse().ok()?).to_bits().into()
        }
        TypeKind::Float { width: 32, encoding: None } => text.parse::<f32>().ok()?.to_bits().into(),
        TypeKind::Float { width: 64, encoding: None } => text.parse::<f64>().ok()?.to_bits(),
        _ => return None,
    };
    Some((Op::SpecConstant, Some(ty.literal_for(bits)?)))
}

pub fn freeze(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    let module = cx.module_mut();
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
        let op = match (view.op(), view.ty(), view.enumerant(0)) {
            (Op::SpecConstant, ..) => Op::Constant,
            (Op::SpecConstantTrue, ..) => Op::ConstantTrue,
            (Op::SpecConstantFalse, ..) => Op::ConstantFalse,
            (Op::SpecConstantComposite, ..) if is_fixed => Op::ConstantComposite,
            (Op::SpecConstantCompositeReplicateEXT, ..) if is_fixed => {
                Op::ConstantCompositeReplicateEXT
            }
            (Op::SpecConstantOp, Some(ty), Some(inner)) => {
                let operands: Vec<Operand> = view.operands().skip(1).collect();
                let Some(value) = module.evaluate(inner, ty.handle(), &operands)? else { continue };
                // In place, because it may be decorated as a built-in.
                let value = module.view(value);
                let (op, ty, operands): (_, _, Vec<Operand>) =
                    (value.op(), value.ty().map(TypeView::handle), value.operands().collect());
                module.redefine(constant, op, ty, &operands)?;
                op
            }
            _ => continue,
        };
        module.set_op(constant, op)?;
        module.remove_decoration(constant, Decoration::SpecId)?;
        changed = true;
    }
    Ok(changed.into())
}
