//! The values that constants have when nothing is specialised.

use super::evaluate::Conversion;
use crate::handle::Inst;
use crate::ir::{Module, Operand, SideTable, View};
use crate::spv::{Op, Section};

/// Evaluates the expressions over a module's specialisation constants, at their defaults.
pub(crate) struct Defaults {
    /// The bits of each scalar `OpSpecConstantOp` that could be worked out.
    expressions: SideTable<u64>,
}

impl Defaults {
    pub(crate) fn of(module: &Module) -> Defaults {
        let mut expressions = SideTable::new();
        if !module.section(Section::Globals).any(|view| view.op() == Op::SpecConstantOp) {
            return Defaults { expressions };
        }
        // Evaluating adds constants, so it works in a clone.
        let module = &*module.in_order();
        let (mut scratch, mut frozen) = (module.bare_clone(), SideTable::new());
        for view in module.section(Section::Globals).filter(|view| view.op().is_spec_constant()) {
            let Some(value) = freeze(view, &frozen, &mut scratch) else { continue };
            frozen.insert(view, value);
            if let Some(bits) = scratch.view(value).constant_bits() {
                expressions.insert(view, bits);
            }
        }
        Defaults { expressions }
    }

    /// The bits of a scalar constant of any kind.
    pub(crate) fn bits(&self, constant: View<'_>) -> Option<u64> {
        match constant.op() {
            Op::SpecConstant => constant.literal64(0),
            Op::SpecConstantTrue => Some(1),
            Op::SpecConstantFalse => Some(0),
            Op::SpecConstantOp => self.expressions.get(constant).copied(),
            _ => constant.constant_bits(),
        }
    }
}

/// The plain constant in `scratch` that equals `view`, given those of its operands.
fn freeze(view: View<'_>, frozen: &SideTable<Inst>, scratch: &mut Module) -> Option<Inst> {
    let plain = |operand: Operand| match operand {
        Operand::Id(id) => Operand::Id(frozen.get(id).copied().unwrap_or(id)),
        literal => literal,
    };
    let (ty, operands): (_, Vec<Operand>) =
        (view.ty()?.handle(), view.operands().map(plain).collect());
    let op = match view.op() {
        Op::SpecConstant => Op::Constant,
        Op::SpecConstantTrue => Op::ConstantTrue,
        Op::SpecConstantFalse => Op::ConstantFalse,
        Op::SpecConstantComposite => Op::ConstantComposite,
        Op::SpecConstantOp => {
            let (op, conversion) = (view.enumerant(0)?, Conversion::of(view));
            return scratch.evaluate_with(op, ty, &operands[1..], conversion).ok()?;
        }
        _ => return None,
    };
    scratch.intern(op, Some(ty), &operands, &[]).ok()
}
