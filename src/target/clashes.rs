//! What no one call of the builder can refuse, since it takes a whole entry point to show.
//!
//! A fault among instructions that were read is left to the validator.

use super::requirements::Interface;
use crate::analysis::{CallGraph, Locations, Overlap};
use crate::error::{ErrorKind, Result};
use crate::ir::{EntryPoint, Module, View};
use crate::semantics::Defaults;
use crate::spv::{
    BuiltIn, Capability, Decoration, Environment, ExecutionMode, ExecutionModel, MODE_CHOICES,
    Stages, StorageClass,
};
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) fn is_added(view: View<'_>) -> bool {
    view.word_offset().is_none()
}

pub(super) fn check(
    module: &Module,
    interfaces: &[Interface<'_>],
    calls: &CallGraph,
) -> Result<()> {
    let is_vulkan = matches!(module.target().environment(), Environment::Vulkan(..));
    let mut locations = None;
    for Interface { entry, used } in interfaces {
        if is_added(entry.view()) {
            check_modes(*entry)?;
        }
        if !is_vulkan {
            continue;
        }
        if is_added(entry.view()) && lacks_size(module, *entry) {
            return refuse(
                *entry,
                entry.view(),
                "needs a workgroup size, such as the mode LocalSize",
            );
        }
        let is_shared =
            |own: &&View| is_added(**own) && own.storage_class() == Some(StorageClass::Workgroup);
        if let Some(shared) = used.iter().find(is_shared).filter(|_| !entry.has_workgroups()) {
            return refuse(*entry, *shared, "uses it, and has no workgroup memory");
        }
        check_calls(module, *entry, calls)?;
        if used.iter().any(|variable| is_added(*variable)) {
            let is_joined =
                |own: &View| own.storage_class().is_some_and(|c| c.is_input_or_output());
            let mut seen = FxHashSet::default();
            let joined = entry.interface().chain(used.iter().copied()).filter(is_joined);
            let joined: Vec<View> = joined.filter(|own| seen.insert(own.inst())).collect();
            check_push_constants(*entry, used)?;
            check_built_ins(*entry, &joined)?;
            if joined.iter().any(|own| is_added(*own) && own.built_in().is_none()) {
                let all = || Locations::of(module, &Defaults::of(module));
                check_locations(*entry, &joined, locations.get_or_insert_with(all))?;
            }
        }
    }
    Ok(())
}

fn refuse(entry: EntryPoint<'_>, at: View<'_>, cause: impl std::fmt::Display) -> Result<()> {
    at.refuse(ErrorKind::Invalid, format!("the {} stage {:?} {cause}", entry.model(), entry.name()))
}

fn check_modes(entry: EntryPoint<'_>) -> Result<()> {
    let count = |set: &[ExecutionMode]| set.iter().filter_map(|mode| entry.mode(*mode)).count();
    let stage = Stages::of(entry.model());
    let mut needed =
        MODE_CHOICES.iter().filter(|(own, _, is_needed)| *is_needed && own.intersects(stage));
    let Some((_, set, _)) = needed.find(|(_, set, _)| count(set) != 1) else {
        return Ok(());
    };
    let names: Vec<String> = set.iter().map(ToString::to_string).collect();
    refuse(entry, entry.view(), format!("needs exactly one mode of: {}", names.join(", ")))
}

fn lacks_size(module: &Module, entry: EntryPoint<'_>) -> bool {
    use ExecutionMode as M;
    entry.has_workgroups()
        && [M::LocalSize, M::LocalSizeId, M::TileShadingRateQCOM]
            .iter()
            .all(|own| entry.mode(*own).is_none())
        && module.workgroup_constants().next().is_none()
}

/// Recursion, and workgroup scopes in a stage that has no workgroups.
fn check_calls(module: &Module, entry: EntryPoint<'_>, calls: &CallGraph) -> Result<()> {
    let reached = calls.reachable_functions([entry.function().handle()]);
    let recursive = reached.iter().filter(|function| calls.is_recursive(**function));
    if let Some(function) = recursive.map(|own| *module.view(*own)).find(|own| is_added(*own)) {
        return refuse(entry, function, "reaches it, and Vulkan allows no recursion");
    }
    let scoped = &module.drafts.workgroup_scoped;
    if scoped.is_empty()
        || entry.has_workgroups()
        || entry.model() == ExecutionModel::TessellationControl
    {
        return Ok(());
    }
    let reached = FxHashSet::from_iter(reached);
    let is_reached =
        |view: &View| view.function().is_some_and(|own| reached.contains(&own.handle()));
    let found = scoped.iter().filter_map(|inst| module.get(*inst)).filter(is_reached);
    match found.into_iter().find(|view| crate::build::has_workgroup_scope(*view)) {
        Some(view) => refuse(entry, view, "reaches it, and has no scope Workgroup"),
        None => Ok(()),
    }
}

fn check_push_constants(entry: EntryPoint<'_>, used: &[View<'_>]) -> Result<()> {
    let blocks = used.iter().filter(|own| own.storage_class() == Some(StorageClass::PushConstant));
    let (module, banks) = (entry.view().module(), Capability::PushConstantBanksNV);
    let has_banks = module.has_capability(banks)
        || module.pinned.capabilities.contains(&banks)
        || blocks.clone().any(|own| own.has(Decoration::BankNV));
    let added = blocks.clone().rfind(|own| is_added(**own)).filter(|_| !has_banks);
    let Some((own, other)) = added.zip(blocks.into_iter().find(|own| Some(*own) != added)) else {
        return Ok(());
    };
    let cause = "as push constants, and may use one block only; `add_member` extends a block";
    refuse(entry, *own, format!("uses both it and {} {cause}", other.mention()))
}

fn check_built_ins(entry: EntryPoint<'_>, variables: &[View<'_>]) -> Result<()> {
    let mut holders = FxHashMap::default();
    for variable in variables {
        let found =
            variable.interface_decorations().filter(|own| own.kind() == Decoration::BuiltIn);
        for built_in in found.filter_map(|own| own.enumerant::<BuiltIn>()) {
            let other = *holders.entry((variable.storage_class(), built_in)).or_insert(*variable);
            if other != *variable && (is_added(other) || is_added(*variable)) {
                let cause = format!("has {built_in} both in it and in {}", other.mention());
                return refuse(entry, *variable, cause);
            }
        }
    }
    Ok(())
}

fn check_locations(
    entry: EntryPoint<'_>,
    variables: &[View<'_>],
    counts: &Locations,
) -> Result<()> {
    let module = entry.view().module();
    // Three doubles count as two whole locations, though they leave half of the second free.
    let leaves_room = |own: &View| {
        own.element_type().is_some_and(|ty| ty.lanes() == 3 && ty.scalar().width() == Some(64))
    };
    for Overlap { parts, location } in counts.overlaps(variables.iter().copied(), entry.model()) {
        let both @ [first, second] = parts.map(|(variable, _)| module.view(variable));
        let may_fit = leaves_room(&first) && second.has(Decoration::Component);
        if both.into_iter().any(is_added) && !may_fit {
            let cause = format!("has both it and {} at location {location}", first.mention());
            return refuse(entry, second, cause);
        }
    }
    Ok(())
}
