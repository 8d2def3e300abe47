//! A private variable that only one entry point's own body uses lives as long as a local does.

use super::Options;
use super::variables::{is_plain_variable, only_user};
use spvgen::analysis::PointerUseKind;
use spvgen::pass::{Changed, Context};
use spvgen::spv::StorageClass;
use spvgen::{Function, Inst, Module, Place, Result, View, operands};

pub fn run(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    let module = cx.module_mut();
    let entries = module.entry_points().map(|entry| entry.function());
    let runs_once: rustc_hash::FxHashSet<Function> = entries
        .filter(|function| function.calls().next().is_none())
        .map(|function| function.handle())
        .collect();
    let candidates = module.global_variables().filter(|variable| {
        variable.storage_class() == Some(StorageClass::Private) && is_plain_variable(*variable)
    });
    let moves: Vec<(Inst, Function, Vec<Inst>)> = candidates
        .filter_map(|variable| {
            let function = only_user(variable)?.handle();
            runs_once
                .contains(&function)
                .then(|| Some((variable.inst(), function, derived_pointers(variable)?)))?
        })
        .collect();
    for (variable, function, chains) in &moves {
        make_local(module, *variable, *function, chains)?;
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

fn make_local(
    module: &mut Module,
    variable: Inst,
    function: Function,
    chains: &[Inst],
) -> Result<()> {
    let Some(entry) = module.view(function).entry_block().map(|block| block.handle()) else {
        return Ok(());
    };
    let local = module.copy(variable, Place::StartOf(entry), |same| same)?;
    module.splice_operands(local, 0..1, operands![StorageClass::Function])?;
    module.copy_decorations(variable, local)?;
    if let Some(name) = module.view(variable).name() {
        module.set_name(local, &name)?;
    }
    module.replace_uses_where(variable, local, |found| found.user().block().is_some())?;
    for pointer in [local].iter().chain(chains) {
        if let Some(pointee) = module.view(*pointer).pointee() {
            let ty = module.pointer_type(StorageClass::Function, pointee.handle())?;
            module.set_type(*pointer, ty)?;
        }
    }
    Ok(())
}
