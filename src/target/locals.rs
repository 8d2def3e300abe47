//! Taking offsets and strides off the types of `Function` and `Private` variables.

use super::requirements::allows_layout_on_locals;
use crate::build::change_pointees;
use crate::error::Result;
use crate::ir::{Inst, Module, Type, View};
use crate::spv::{Op, Section, StorageClass};

/// Does so where the module's target and version forbid them, and says whether anything changed.
pub(super) fn strip_layouts(module: &mut Module) -> Result<bool> {
    if allows_layout_on_locals(module.target().environment(), module.version()) {
        return Ok(false);
    }
    let is_own = |view: &View| {
        matches!(view.op(), Op::Variable | Op::FunctionParameter)
            && matches!(view.storage_class(), Some(StorageClass::Function | StorageClass::Private))
    };
    let all = module.global_variables().chain(module.section(Section::Functions)).filter(is_own);
    let all: Vec<(Inst, Type)> =
        all.filter_map(|own| Some((own.inst(), own.pointee()?.handle()))).collect();
    let plain = module.without_layouts(all.iter().map(|(_, data)| *data))?;
    let roots: Vec<_> =
        all.iter().filter_map(|(own, data)| Some((*own, *plain.get(data)?))).collect();
    if !roots.is_empty() {
        module.refuse_opaque("change a variable")?;
        change_pointees(module, &roots)?;
    }
    Ok(!roots.is_empty())
}
