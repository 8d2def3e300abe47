//! Passes that depend on the stage.

use super::super::{Options, emit};
use spvgen::analysis::{CallGraph, PointerUseKind};
use spvgen::ir::{EntryPoint, SideTable, UseKind};
use spvgen::pass::{Changed, Context};
use spvgen::spv::{ExecutionMode, ExecutionModel, StorageClass};
use spvgen::{Inst, Module, Op, Result, Version, View, operands};

/// What SPIRV-Tools puts there, which is easy to spot in a debugger.
const CONSPICUOUS: u64 = 0xDEAD_BEEF_DEAD_BEEF;

/// Cuts the elements that are never read off the end of a vertex shader's input arrays.
///
/// In a later stage, the output that feeds an input would have to change with it.
pub fn shorten_inputs(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    let module = cx.module_mut();
    let shortened = |variable: View| {
        let array = variable.pointee().filter(|ty| ty.op() == Op::TypeArray)?;
        let listing = variable.uses().filter(|own| own.kind() == UseKind::Interface);
        let mut entries = listing.filter_map(|own| own.user().as_entry_point());
        let is_attribute = variable.storage_class() == Some(StorageClass::Input)
            && variable.built_in().is_none()
            && entries.all(|entry| entry.model() == ExecutionModel::Vertex);
        let mut length = is_attribute.then_some(1)?;
        for found in variable.pointer_uses().filter(|own| own.pointer == variable) {
            if found.kind != PointerUseKind::Mention {
                let index = found.user.arg(1).filter(|_| found.user.op().is_indexing())?;
                length = length.max(u32::try_from(index.constant_bits()?).ok()?.checked_add(1)?);
            }
        }
        (length < array.member_count()?)
            .then(|| Some((variable.inst(), array.member(0)?.handle(), length)))?
    };
    let edits = Vec::from_iter(module.global_variables().filter_map(shortened));
    for &(variable, element, length) in &edits {
        let length = emit::uint(module, length)?;
        let array = module.intern_type(Op::TypeArray, operands![element, length], &[])?;
        let pointer = module.pointer_type(StorageClass::Input, array)?;
        module.set_type(variable, pointer)?;
    }
    Ok((!edits.is_empty()).into())
}

fn has_derivatives(entry: &EntryPoint<'_>) -> bool {
    let groups = [ExecutionMode::DerivativeGroupQuadsKHR, ExecutionMode::DerivativeGroupLinearKHR];
    entry.model() == ExecutionModel::Fragment || groups.iter().any(|own| entry.mode(*own).is_some())
}

fn has_barriers(entry: &EntryPoint<'_>) -> bool {
    use ExecutionModel as M;
    entry.view().module().version() >= Version::V1_3
        || ![M::Vertex, M::Geometry, M::TessellationEvaluation, M::Fragment]
            .contains(&entry.model())
}

/// What `select` accepts in the functions that only entry points without it can reach.
fn misplaced(
    module: &Module,
    has: fn(&EntryPoint<'_>) -> bool,
    select: fn(Op) -> bool,
) -> Vec<Inst> {
    let calls = module.module_analysis::<CallGraph>();
    let reached = |wanted: bool| {
        let entries = module.entry_points().filter(|entry| has(entry) == wanted);
        calls.reachable_functions(entries.map(|entry| entry.function().handle()))
    };
    let mut allowed = SideTable::new();
    reached(true).into_iter().for_each(|own| _ = allowed.insert(own, ()));
    let functions = reached(false).into_iter().filter(|own| !allowed.contains(*own));
    let insts = functions.flat_map(|own| module.view(own).insts());
    insts.filter(|own| select(own.op())).map(View::inst).collect()
}

/// Removes derivatives and barriers from the stages that have none.
pub fn replace_invalid(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    let module = cx.module_mut();
    let mut invalid =
        misplaced(module, has_derivatives, |op| op.is_derivative() || op.has_implicit_lod());
    invalid.extend(misplaced(module, has_barriers, |op| op == Op::ControlBarrier));
    for &inst in &invalid {
        let view = module.view(inst);
        log::warn!(
            "{}",
            view.error(spvgen::ErrorKind::Invalid, "its stage lacks it, so it is removed")
        );
        let Some(ty) = view.ty() else {
            module.erase(inst)?;
            continue;
        };
        let constant = match ty.scalar().width().filter(|width| (1..=64).contains(width)) {
            Some(width) => {
                module.constant_splat_from_bits(ty.handle(), CONSPICUOUS >> (64 - width))?
            }
            None => module.constant_null(ty.handle())?,
        };
        module.replace(inst, constant)?;
    }
    Ok((!invalid.is_empty()).into())
}
