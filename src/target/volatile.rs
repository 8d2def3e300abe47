//! Built-ins that change while an invocation runs, which Vulkan wants to be read as volatile.

use super::clashes::is_added;
use super::requirements::Interface;
use crate::error::Result;
use crate::ir::{Inst, Module, View, operands};
use crate::spv::{
    BuiltIn, Decoration, Environment, ExecutionModel, MemoryAccess, MemoryModel, Op, Section,
};

fn changes(module: &Module, built_in: BuiltIn, stage: ExecutionModel) -> bool {
    use ExecutionModel as M;
    match built_in {
        BuiltIn::RayTmaxKHR => stage == M::IntersectionKHR,
        BuiltIn::HelperInvocation => {
            module.section(Section::Functions).any(|view| view.op() == Op::DemoteToHelperInvocation)
        }
        _ => {
            let is_placed = matches!(built_in, BuiltIn::SMIDNV | BuiltIn::WarpIDNV);
            let moves = [
                M::RayGenerationKHR,
                M::ClosestHitKHR,
                M::MissKHR,
                M::IntersectionKHR,
                M::CallableKHR,
            ];
            (is_placed || built_in.follows_subgroup()) && moves.contains(&stage)
        }
    }
}

/// Those of the variables that were added.
pub(super) fn changing_built_ins(module: &Module, interfaces: &[Interface<'_>]) -> Vec<Inst> {
    let is_vulkan = matches!(module.target().environment(), Environment::Vulkan(..));
    let changing = interfaces.iter().filter(|_| is_vulkan).flat_map(|Interface { entry, used }| {
        let added = used.iter().filter(|variable| is_added(**variable));
        added.filter(|own| own.built_in().is_some_and(|own| changes(module, own, entry.model())))
    });
    changing.map(|variable| variable.inst()).collect()
}

/// The Vulkan memory model has no decoration for it, and marks each load instead.
pub(super) fn mark(module: &mut Module, variable: Inst, model: MemoryModel) -> Result<()> {
    let view = module.view(variable);
    if model != MemoryModel::Vulkan {
        let is_marked = view.has(Decoration::Volatile);
        return if is_marked {
            Ok(())
        } else {
            module.decorate(variable, Decoration::Volatile, &[])
        };
    }
    let loads = view.pointer_uses().map(|found| found.user).filter(|user| user.op() == Op::Load);
    for load in loads.map(View::inst).collect::<Vec<_>>() {
        match module.view(load).enumerant::<MemoryAccess>(1) {
            Some(mask) => module.set_operand(load, 1, mask | MemoryAccess::Volatile)?,
            None => module.push_operands(load, operands![MemoryAccess::Volatile])?,
        }
    }
    Ok(())
}
