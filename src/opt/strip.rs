//! Removing what does not affect execution.

use super::{Options, dead_globals};
use spvgen::ir::SideTable;
use spvgen::pass::{Changed, Context};
use spvgen::spv::DecorationRole;
use spvgen::{Inst, Module, Op, Result, Section, View};

pub fn debug(cx: &mut Context<'_>, options: &Options) -> Result<Changed> {
    with_leftovers(cx.module_mut(), options, erase_debug)
}

pub fn non_semantic(cx: &mut Context<'_>, options: &Options) -> Result<Changed> {
    with_leftovers(cx.module_mut(), options, erase_non_semantic)
}

/// Runs `strip`, and removes the constants, types and extensions that only the stripped part needed.
fn with_leftovers(
    module: &mut Module,
    options: &Options,
    strip: fn(&mut Module) -> Result<Changed>,
) -> Result<Changed> {
    let mut was_used = SideTable::new();
    for global in module.section(Section::Globals) {
        let is_plain = global.op().is_constant()
            || matches!(global.op(), Op::Undef | Op::TypeVoid | Op::TypeBool | Op::TypeInt);
        if is_plain && global.uses().next().is_some() {
            was_used.insert(global, ());
        }
    }
    let mut changed = strip(module)?;
    changed |= dead_globals::erase_unused(module, options, |global| was_used.contains(global))?;
    if !module.section(Section::Imports).any(View::is_non_semantic) {
        for extension in ["SPV_KHR_non_semantic_info", "SPV_KHR_relaxed_extended_instruction"] {
            changed |= module.remove_extension(extension).into();
        }
    }
    Ok(changed)
}

fn erase_debug(module: &mut Module) -> Result<Changed> {
    let had_positions = module.insts().any(|inst| inst.markers().next().is_some());
    module.clear_positions();
    let is_debug = |inst: View| {
        let imports_debug_set = inst.op() == Op::ExtInstImport
            && inst.string(0).is_some_and(|name| name.contains("DebugInfo"));
        matches!(inst.op().section(), Some(Section::Sources | Section::Names | Section::Processes))
            || inst.debug_op().is_some()
            || imports_debug_set
    };
    Ok(erase_unneeded(module, is_debug)? | had_positions.into())
}

fn erase_non_semantic(module: &mut Module) -> Result<Changed> {
    let is_reflection = |inst: View| {
        inst.as_decoration().is_some_and(|found| found.kind().role() == DecorationRole::Reflection)
    };
    let mut changed = erase_unneeded(module, |inst| inst.is_non_semantic() || is_reflection(inst))?;
    if !module
        .section(Section::Annotations)
        .any(|inst| matches!(inst.op(), Op::DecorateString | Op::MemberDecorateString))
    {
        for extension in
            ["SPV_GOOGLE_hlsl_functionality1", "SPV_GOOGLE_user_type", "SPV_GOOGLE_decorate_string"]
        {
            changed |= module.remove_extension(extension).into();
        }
    }
    Ok(changed)
}

/// Erases what `select` accepts, except what the rest of the module needs, such as the format
/// string of a `DebugPrintf`.
fn erase_unneeded(module: &mut Module, select: impl Fn(View<'_>) -> bool) -> Result<Changed> {
    let selected: Vec<View> = module.insts().filter(|inst| select(*inst)).collect();
    let mut work: Vec<View> =
        selected.iter().copied().filter(|inst| inst.users().any(|user| !select(user))).collect();
    let mut needed = SideTable::new();
    while let Some(inst) = work.pop() {
        if needed.insert(inst, ()).is_none() {
            work.extend(inst.args().filter(|arg| select(*arg)));
        }
    }
    let doomed: Vec<Inst> =
        selected.into_iter().filter(|inst| !needed.contains(*inst)).map(View::inst).collect();
    module.erase_all(&doomed)?;
    Ok((!doomed.is_empty()).into())
}
