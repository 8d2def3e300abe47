//! Built-ins that change while an invocation runs, which Vulkan wants to be read as volatile.

use super::clashes::is_added;
use super::requirements::Interface;
use crate::analysis::CallGraph;
use crate::error::Result;
use crate::ir::{Inst, Module, SideTable, View, operands};
use crate::spv::{
    BuiltIn, Decoration, Environment, ExecutionModel, MemoryAccess, MemoryModel, Op, Section,
    Version,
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

/// Marks those that were read too, whatever the target. Returns whether any lacked its mark.
pub(crate) fn mark_changing_built_ins(module: &mut Module) -> Result<bool> {
    let calls = module.module_analysis::<CallGraph>();
    let mut changing = SideTable::new();
    for entry in module.entry_points() {
        let used = calls.reachable_variables([entry.function().handle()]);
        // From SPIR-V 1.6 on, `OpIsHelperInvocationEXT` is spelt as a volatile load.
        let may_demote =
            entry.model() == ExecutionModel::Fragment && module.version() >= Version::V1_6;
        let can_change = |own| {
            (may_demote && own == BuiltIn::HelperInvocation) || changes(module, own, entry.model())
        };
        for variable in entry.interface().chain(used.into_iter().map(|own| module.view(own))) {
            if variable.built_in().is_some_and(can_change) {
                changing.insert(variable, ());
            }
        }
    }
    let model = module.memory_model().map_or(MemoryModel::GLSL450, |(_, model)| model);
    changing
        .iter()
        .try_fold(false, |changed, (variable, ())| Ok(mark(module, variable, model)? || changed))
}

/// The Vulkan memory model has no decoration for it, and marks each load instead.
pub(super) fn mark(module: &mut Module, variable: Inst, model: MemoryModel) -> Result<bool> {
    let view = module.view(variable);
    if model != MemoryModel::Vulkan {
        let is_marked = view.has(Decoration::Volatile);
        return if is_marked {
            Ok(false)
        } else {
            module.decorate(variable, Decoration::Volatile, &[]).map(|()| true)
        };
    }
    let is_marked = |load: &View| {
        load.enumerant(1).is_some_and(|own: MemoryAccess| own.contains(MemoryAccess::Volatile))
    };
    let loads = view.pointer_uses().map(|found| found.user).filter(|user| user.op() == Op::Load);
    let loads: Vec<Inst> = loads.filter(|load| !is_marked(load)).map(View::inst).collect();
    for &load in &loads {
        match module.view(load).enumerant::<MemoryAccess>(1) {
            Some(mask) => module.set_operand(load, 1, mask | MemoryAccess::Volatile)?,
            None => module.push_operands(load, operands![MemoryAccess::Volatile])?,
        }
    }
    Ok(!loads.is_empty())
}
