//! Removing the inputs and outputs that do nothing between two stages.

use crate::analysis::{CallGraph, Locations, PointerUseKind, Slots};
use crate::edit::change_storage_class;
use crate::error::{ErrorKind, Result};
use crate::ir::{EntryPoint, Inst, Module, SideTable, UseKind, View};
use crate::semantics::Defaults;
use crate::spv::{Decoration, ExecutionModel, Op, StorageClass};
use crate::target::update_interfaces;
use std::ops::Range;

/// For each component, the starts of the inputs' ranges, each with the furthest end so far.
struct Taken([Vec<Range<u64>>; 4]);

/// The variables whose values the stage uses, itself or by passing them through.
fn read_by<'m>(stage: EntryPoint<'m>) -> Vec<View<'m>> {
    let module = stage.view().module();
    let calls = module.module_analysis::<CallGraph>();
    let used = calls.reachable_variables([stage.function().handle()]);
    let active = stage.interface().filter(|variable| variable.acts_by_existing());
    used.into_iter().map(|variable| module.view(variable)).chain(active).collect()
}

impl Taken {
    fn of<'m>(
        stages: &[EntryPoint<'m>],
        variables: impl Fn(EntryPoint<'m>) -> Vec<View<'m>>,
    ) -> Taken {
        let mut all: [Vec<Range<u64>>; 4] = Default::default();
        for stage in stages {
            let module = stage.view().module();
            let counts = Locations::of(module, &Defaults::of(module));
            let inputs = variables(*stage).into_iter();
            for input in inputs.filter(|view| view.storage_class() == Some(StorageClass::Input)) {
                for Slots { locations, components } in counts.slots(input, stage.model()) {
                    let lists = all.iter_mut().zip(0..).filter(|(_, at)| components.contains(at));
                    lists.for_each(|(list, _)| list.push(locations.clone()));
                }
            }
        }
        for list in &mut all {
            list.sort_by_key(|range| range.start);
            (1..list.len()).for_each(|at| list[at].end = list[at].end.max(list[at - 1].end));
        }
        Taken(all)
    }

    fn touch(&self, slots: &Slots) -> bool {
        self.0.iter().zip(0..).filter(|(_, at)| slots.components.contains(at)).any(|(list, _)| {
            let before = &list[..list.partition_point(|range| range.start < slots.locations.end)];
            before.last().is_some_and(|range| range.end > slots.locations.start)
        })
    }
}

/// The pointers into a variable and the stores to them, if nothing else uses one.
fn stores_to(variable: View<'_>) -> Option<Vec<Inst>> {
    let mut insts = Vec::new();
    for found in variable.pointer_uses() {
        let is_target = found.user.arg(1) != Some(found.pointer);
        match (found.kind, found.user.op()) {
            (PointerUseKind::Mention, _) => continue,
            (PointerUseKind::Derive | PointerUseKind::Store, _) => {}
            (PointerUseKind::Access, Op::Store | Op::CopyMemory) if is_target => {}
            _ => return None,
        }
        insts.push(found.user.inst());
    }
    Some(insts)
}

fn is_captured(output: View<'_>) -> bool {
    output.interface_decorations().any(|found| found.kind() == Decoration::XfbBuffer)
}

fn can_be_private(output: View<'_>, stage: ExecutionModel) -> bool {
    let inner = output.element_type();
    // Other invocations of these stages can read it.
    ![ExecutionModel::TessellationControl, ExecutionModel::MeshEXT, ExecutionModel::MeshNV]
        .contains(&stage)
        && inner.is_some_and(|ty| ty.op() != Op::TypeStruct && ty.allows_arithmetic())
        && !output.pointer_uses().any(|found| found.user.args().any(View::is_only_for_storing))
}

/// The variables of `class` that this entry point lists and no other does, each once.
fn own_interface<'m>(entry: EntryPoint<'m>, class: StorageClass) -> Vec<View<'m>> {
    let mut seen = SideTable::new();
    let is_own = |variable: &View| {
        let mut entries = variable.uses().filter(|found| found.kind() == UseKind::Interface);
        variable.storage_class() == Some(class)
            && seen.insert(*variable, ()).is_none()
            && entries.all(|found| found.user() == entry.view())
    };
    entry.interface().filter(is_own).collect()
}

pub(crate) fn remove_unread_outputs(
    module: &mut Module,
    entry_point: Inst,
    next: &[EntryPoint<'_>],
) -> Result<bool> {
    let entry_point = module.entry_point_at(entry_point)?.inst();
    module.refuse_opaque("remove outputs")?;
    next.iter().try_for_each(|stage| stage.view().module().refuse_opaque("see what is read"))?;
    let entry = module.entry_point_at(entry_point)?;
    if entry.model() == ExecutionModel::Fragment {
        return entry.view().refuse(ErrorKind::Edit, "no stage follows a fragment shader");
    }
    let reads = Taken::of(next, read_by);
    let declared = Taken::of(next, |stage| stage.interface().collect());
    let counts = Locations::of(module, &Defaults::of(module));
    let (mut doomed, mut private) = (Vec::new(), Vec::new());
    for output in own_interface(entry, StorageClass::Output) {
        let slots = counts.slots(output, entry.model());
        if slots.is_empty()
            || slots.iter().any(|slots| reads.touch(slots))
            || is_captured(output)
            || output.acts_by_existing()
        {
            continue;
        }
        // Vulkan wants an output for each input that is declared, read or not.
        let must_stay = slots.iter().any(|slots| declared.touch(slots));
        match stores_to(output) {
            Some(insts) => {
                doomed.extend(insts.into_iter().chain((!must_stay).then(|| output.inst())))
            }
            None if !must_stay && can_be_private(output, entry.model()) => {
                private.push(output.inst())
            }
            None => {}
        }
    }
    module.erase_all(&doomed)?;
    // One whose pointers meet those of another output is refused, and stays.
    private.retain(|output| change_storage_class(module, *output, StorageClass::Private).is_ok());
    for output in &private {
        module.remove_decorations_where(*output, |d| d.kind() != Decoration::RelaxedPrecision)?;
    }
    if !private.is_empty() {
        update_interfaces(module)?;
    }
    Ok(!(doomed.is_empty() && private.is_empty()))
}

pub(crate) fn remove_unused_inputs(module: &mut Module, entry_point: Inst) -> Result<bool> {
    let entry_point = module.entry_point_at(entry_point)?.inst();
    module.refuse_opaque("remove inputs")?;
    let entry = module.entry_point_at(entry_point)?;
    let mut used = SideTable::new();
    let calls = module.module_analysis::<CallGraph>();
    for variable in calls.reachable_variables([entry.function().handle()]) {
        used.insert(variable, ());
    }
    let is_idle = |input: &View| {
        input.storage_class() == Some(StorageClass::Input)
            && !used.contains(*input)
            && !input.acts_by_existing()
            && !input.interface_decorations().any(|found| found.kind() == Decoration::BuiltIn)
    };
    let kept: Vec<Inst> = entry.interface().filter(|view| !is_idle(view)).map(View::inst).collect();
    if kept.len() == entry.interface().count() {
        return Ok(false);
    }
    let own = own_interface(entry, StorageClass::Input).into_iter();
    let doomed: Vec<Inst> =
        own.filter(|view| is_idle(view) && !view.is_used()).map(View::inst).collect();
    module.set_interface(entry_point, &kept)?;
    module.erase_all(&doomed).map(|()| true)
}
