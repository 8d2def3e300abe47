//! The values that constants have when nothing is specialised.

use super::evaluate::Value;
use crate::ir::{Module, SideTable, View};
use crate::spv::{Op, Section};

/// Evaluates the expressions over a module's specialisation constants, at their defaults.
pub(crate) struct Defaults(SideTable<Value>);

impl Defaults {
    pub(crate) fn of(module: &Module) -> Defaults {
        let mut defaults = Defaults(SideTable::new());
        if module.section(Section::Globals).any(|view| view.op() == Op::SpecConstantOp) {
            let ordered = module.in_order();
            for view in ordered.section(Section::Globals).filter(|own| own.op().is_spec_constant())
            {
                defaults.value(view).map(|value| defaults.0.insert(view, value));
            }
        }
        defaults
    }

    fn value(&self, view: View<'_>) -> Option<Value> {
        let known = |arg: View| self.0.get(arg).cloned().or_else(|| Value::of(arg));
        match view.op() {
            Op::SpecConstantOp => Value::computed_by(view, known),
            Op::SpecConstantComposite => {
                // A member without a value does not hide the others.
                let members = view.args().map(|arg| known(arg).or_else(|| Value::declared(arg)));
                Value::from_members(view.ty()?.handle(), members.collect::<Option<_>>()?)
            }
            _ => Value::from_lanes(view.ty()?, [self.bits(view)?][..].into()),
        }
    }

    /// The bits of a scalar constant of any kind.
    pub(crate) fn bits(&self, constant: View<'_>) -> Option<u64> {
        match constant.op() {
            Op::SpecConstant => constant.literal64(0),
            Op::SpecConstantTrue => Some(1),
            Op::SpecConstantFalse => Some(0),
            Op::SpecConstantOp => self.0.get(constant)?.bits(constant.module()),
            _ => constant.constant_bits(),
        }
    }
}
