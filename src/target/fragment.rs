//! What a fragment shader must declare about itself and its variables, if they were added.
//!
//! What was read is left as its producer wrote it.

use super::clashes::is_added;
use crate::error::Result;
use crate::ir::{Function, Inst, Module, View};
use crate::spv::{Decoration, ExecutionMode, ExecutionModel, Op, StorageClass};
use crate::target::requirements::Interface;

#[derive(Default)]
pub(super) struct FragmentNeeds {
    flat: Vec<Inst>,
    modes: Vec<(Function, ExecutionMode)>,
}

/// Whether it is an input that cannot be interpolated, and does not yet say so.
fn lacks_flat(variable: View<'_>) -> bool {
    let element = variable.element_type();
    let scalar = element
        .map(|ty| if ty.op() == Op::TypeMatrix { ty.member(0).unwrap_or(ty) } else { ty }.scalar());
    variable.storage_class() == Some(StorageClass::Input)
        && scalar.is_some_and(|ty| ty.is_int() || ty.width() == Some(64))
        && !variable.has(Decoration::Flat)
        && !variable.has(Decoration::PerVertexKHR)
}

fn mode_to_write(variable: View<'_>) -> Option<ExecutionMode> {
    let mode = variable.built_in()?.mode_to_write()?;
    variable.users().any(|user| user.op() != Op::Load).then_some(mode)
}

impl FragmentNeeds {
    pub(super) fn of(interfaces: &[Interface<'_>]) -> FragmentNeeds {
        let mut needs = FragmentNeeds::default();
        let of_stage = |model| interfaces.iter().filter(move |own| own.entry.model() == model);
        for Interface { entry, used } in of_stage(ExecutionModel::Fragment) {
            let origins = [ExecutionMode::OriginUpperLeft, ExecutionMode::OriginLowerLeft];
            if is_added(entry.view()) && origins.iter().all(|own| entry.mode(*own).is_none()) {
                needs.modes.push((entry.function().handle(), origins[0]));
            }
            for variable in used.iter().filter(|variable| is_added(**variable)) {
                // A vertex shader's input cannot be flat.
                let is_shared =
                    || of_stage(ExecutionModel::Vertex).any(|own| own.used.contains(variable));
                if lacks_flat(*variable) && !is_shared() {
                    needs.flat.push(variable.inst());
                }
                let mode = mode_to_write(*variable).filter(|mode| entry.mode(*mode).is_none());
                needs.modes.extend(mode.map(|mode| (entry.function().handle(), mode)));
            }
        }
        needs
    }

    pub(super) fn is_empty(&self) -> bool {
        self.flat.is_empty() && self.modes.is_empty()
    }

    pub(super) fn apply(self, module: &mut Module) -> Result<()> {
        self.flat
            .into_iter()
            .try_for_each(|input| module.decorate(input, Decoration::Flat, &[]))?;
        self.modes
            .into_iter()
            .try_for_each(|(main, mode)| module.set_execution_mode(main, mode, &[]))
    }
}
