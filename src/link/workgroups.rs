//! The `WorkgroupSize` constant, which speaks for every entry point of its module.

use crate::error::{ErrorKind, Result};
use crate::ir::{Function, Inst, Module, Operand, View};
use crate::spv::{Decoration, ExecutionMode, Section, Version};

/// The functions of the entry points that have workgroups.
pub(super) fn with_workgroups(module: &Module) -> impl Iterator<Item = Function> {
    let entries = module.entry_points().filter(|entry| entry.has_workgroups());
    entries.map(|entry| entry.function().handle())
}

/// Says in execution modes what the constant says, so that it cannot reach another module's stages.
pub(super) fn localise(module: &mut Module) -> Result<()> {
    let constants: Vec<Inst> = module.workgroup_constants().map(View::inst).collect();
    let Some(constant) = constants.first().map(|constant| module.view(*constant)) else {
        return Ok(());
    };
    let functions: Vec<Function> = with_workgroups(module).collect();
    let literals: Option<Vec<Operand>> =
        constant.args().map(|size| Some((size.constant_bits()? as u32).into())).collect();
    let (mode, sizes) = match literals {
        Some(sizes) => (ExecutionMode::LocalSize, sizes),
        None if module.version() < Version::V1_2 && !functions.is_empty() => {
            let cause = "this size would apply to the other modules' entry points too; \
                         link for SPIR-V 1.2 or later, which has LocalSizeId";
            return constant.refuse(ErrorKind::Unsupported, cause);
        }
        None => (ExecutionMode::LocalSizeId, constant.operands().collect()),
    };
    let is_size = |view: &View| {
        matches!(view.enumerant(1), Some(ExecutionMode::LocalSize | ExecutionMode::LocalSizeId))
    };
    let old: Vec<Inst> =
        module.section(Section::ExecutionModes).filter(is_size).map(View::inst).collect();
    module.erase_all(&old)?;
    functions.into_iter().try_for_each(|each| module.set_execution_mode(each, mode, &sizes))?;
    constants.into_iter().try_for_each(|each| module.remove_decoration(each, Decoration::BuiltIn))
}
