//! Removing what does not affect execution.

use super::Options;
use spvgen::ir::SideTable;
use spvgen::pass::{Changed, Context};
use spvgen::spv::Decoration;
use spvgen::{Inst, Module, Op, Result, Section, View};

pub fn debug(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    let module = cx.module_mut();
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

pub fn non_semantic(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    let module = cx.module_mut();
    let is_reflection = |inst: View| {
        let at =
            usize::from(matches!(inst.op(), Op::MemberDecorate | Op::MemberDecorateString)) + 1;
        let kind = inst.enumerant(at).filter(|_| inst.op().section() == Some(Section::Annotations));
        matches!(
            kind,
            Some(Decoration::UserSemantic | Decoration::UserTypeGOOGLE | Decoration::CounterBuffer)
        )
    };
    let mut changed = erase_unneeded(module, |inst| inst.is_non_semantic() || is_reflection(inst))?;
    if !module.section(Section::Imports).any(View::is_non_semantic) {
        changed |= module.remove_extension("SPV_KHR_non_semantic_info").into();
    }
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
