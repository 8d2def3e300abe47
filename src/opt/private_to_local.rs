//! A private variable that only the entry points' own bodies use lives as long as a local does.

use super::Options;
use super::variables::is_plain_variable;
use indexmap::IndexSet;
use spvgen::analysis::PointerUseKind;
use spvgen::pass::{Changed, Context};
use spvgen::spv::StorageClass;
use spvgen::{Function, Inst, Module, Place, Result, View, operands};

pub fn run(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    let module = cx.module_mut();
    let is_private = |variable: &View| variable.storage_class() == Some(StorageClass::Private);
    if !module.global_variables().any(|own| is_private(&own)) {
        return Ok(Changed::No);
    }
    let entries = module.entry_points().map(|entry| entry.function());
    let runs_once: rustc_hash::FxHashSet<Function> = entries
        .filter(|function| function.calls().next().is_none())
        .map(|function| function.handle())
        .collect();
    let candidates =
        module.global_variables().filter(|own| is_private(own) && is_plain_variable(*own));
    let moves: Vec<(Inst, IndexSet<Function, rustc_hash::FxBuildHasher>, Vec<Inst>)> = candidates
        .filter_map(|variable| {
            let home =
                |user: View| Some(user.function()?.handle()).filter(|own| runs_once.contains(own));
            let homes: IndexSet<_, _> = variable.users().map(home).collect::<Option<_>>()?;
            (!homes.is_empty())
                .then(|| Some((variable.inst(), homes, derived_pointers(variable)?)))?
        })
        .collect();
    for (variable, homes, chains) in &moves {
        homes.iter().try_for_each(|function| make_local(module, *variable, *function))?;
        chains.iter().try_for_each(|chain| point_at_local(module, *chain))?;
    }
    // Erasing them together rewrites each entry point's interface once.
    module.erase_all(&moves.iter().map(|(variable, ..)| *variable).collect::<Vec<_>>())?;
    Ok((!moves.is_empty()).into())
}

/// The access chains from a variable, if nothing depends on their storage class.
fn derived_pointers(variable: View<'_>) -> Option<Vec<Inst>> {
    let mut chains = Vec::new();
    for found in variable.pointer_uses() {
        match found.kind {
            PointerUseKind::Derive => chains.push(found.user.inst()),
            PointerUseKind::Load | PointerUseKind::Store | PointerUseKind::Mention => {}
            PointerUseKind::Access if !found.user.op().is_atomic() => {}
            _ => return None,
        }
    }
    Some(chains)
}

fn make_local(module: &mut Module, variable: Inst, function: Function) -> Result<()> {
    let Some(entry) = module.view(function).entry_block().map(|block| block.handle()) else {
        return Ok(());
    };
    let local = module.copy(variable, Place::StartOf(entry), |same| same)?;
    module.splice_operands(local, 0..1, operands![StorageClass::Function])?;
    module.copy_decorations(variable, local)?;
    if let Some(name) = module.view(variable).name() {
        module.set_name(local, &name)?;
    }
    module.replace_uses_where(variable, local, |found| {
        found.user().function().is_some_and(|own| own.handle() == function)
    })?;
    point_at_local(module, local)
}

fn point_at_local(module: &mut Module, pointer: Inst) -> Result<()> {
    let Some(pointee) = module.view(pointer).pointee() else { return Ok(()) };
    let ty = module.pointer_type(StorageClass::Function, pointee.handle())?;
    module.set_type(pointer, ty)
}
