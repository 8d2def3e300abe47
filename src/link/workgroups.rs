//! The `WorkgroupSize` constant, which speaks for every entry point of its module.

use crate::error::{ErrorKind, Result};
use crate::ir::{Function, Inst, Module, Operand, View};
use crate::spv::{Decoration, ExecutionMode, Op, Section, Target};
use crate::target::requirements::has_size_ids;

/// The functions of the entry points that have workgroups.
pub(super) fn with_workgroups(module: &Module) -> impl Iterator<Item = Function> {
    let entries = module.entry_points().filter(|entry| entry.has_workgroups());
    entries.map(|entry| entry.function().handle())
}

/// Whether each module has a constant that can be specialised, and all are alike whatever a
/// pipeline sets. Then one of them can speak for all.
pub(super) fn have_one_size(modules: &[&Module]) -> bool {
    let size = |module: &&Module| {
        let constant = module.workgroup_constants().next()?;
        let dimension = |size: View| {
            let is_number = matches!(size.op(), Op::Constant | Op::SpecConstant);
            is_number.then(|| (size.literal(0), size.decoration_value(Decoration::SpecId)))
        };
        constant.args().map(dimension).collect::<Option<Vec<_>>>()
    };
    let Some(first) = modules.first().and_then(size) else { return false };
    first.iter().any(|(_, id)| id.is_some())
        && modules.iter().all(|module| size(module).as_ref() == Some(&first))
}

/// Leaves the constants as ordinary values.
pub(super) fn drop_constants(module: &mut Module) -> Result<()> {
    let constants: Vec<Inst> = module.workgroup_constants().map(View::inst).collect();
    constants.into_iter().try_for_each(|each| module.remove_decoration(each, Decoration::BuiltIn))
}

/// Says in execution modes what the constant says, so that it cannot reach another module's stages.
pub(super) fn localise(module: &mut Module, target: &Target) -> Result<()> {
    let Some(constant) = module.workgroup_constants().next() else { return Ok(()) };
    let functions: Vec<Function> = with_workgroups(module).collect();
    let literals: Option<Vec<Operand>> =
        constant.args().map(|size| Some((size.constant_bits()? as u32).into())).collect();
    let (mode, sizes) = match literals {
        Some(sizes) => (ExecutionMode::LocalSize, sizes),
        None if !has_size_ids(target) && !functions.is_empty() => {
            let cause = format!(
                "this size would apply to the other modules' entry points too, and {target} lacks \
                 LocalSizeId; link for SPIR-V 1.2 or later, and under Vulkan for Vulkan 1.3"
            );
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
    drop_constants(module)
}
