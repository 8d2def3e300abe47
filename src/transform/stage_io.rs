//! Removing the inputs and outputs that do nothing between two stages.

use crate::analysis::{CallGraph, Locations, PointerUseKind};
use crate::error::{ErrorKind, Result};
use crate::handle::Inst;
use crate::ir::{EntryPoint, Module, SideTable, UseKind, View};
use crate::semantics::Defaults;
use crate::spv::{Decoration, ExecutionModel, Op, StorageClass};
use std::ops::Range;

/// Locations, and the components that are taken in each.
struct Slots {
    locations: Range<u64>,
    components: Range<u32>,
}

/// What an input or output of `stage` occupies. Nothing for built-ins.
fn slots(variable: View<'_>, stage: ExecutionModel, counts: &Locations) -> Vec<Slots> {
    let Some(ty) = variable.per_vertex_type(stage).or(variable.data_type()) else { return vec![] };
    let first = variable.decoration_value(Decoration::Location);
    let span = |first: u32, count: u32| u64::from(first)..u64::from(first) + u64::from(count);
    let inner = ty.through_arrays().last().unwrap_or(ty);
    let components = match inner.scalar().width() {
        Some(..=32) => {
            let start = variable.decoration_value(Decoration::Component).unwrap_or(0);
            start..start.saturating_add(inner.lanes())
        }
        _ => 0..4,
    };
    // An array of blocks takes the locations of its first element, and at most its size more.
    let rest = counts.count(ty).saturating_sub(counts.count(inner));
    let members = counts.members(inner, first).into_iter().filter_map(|member| {
        let locations = span(member.first?, member.count.saturating_add(rest));
        Some(Slots { locations, components: 0..4 })
    });
    let whole = first.map(|first| Slots { locations: span(first, counts.count(ty)), components });
    members.chain(whole.filter(|_| inner.op() != Op::TypeStruct)).collect()
}

/// For each component, the starts of the ranges that are read, each with the furthest end so far.
struct Reads([Vec<Range<u64>>; 4]);

impl Reads {
    fn of(stages: &[EntryPoint<'_>]) -> Reads {
        let mut all: [Vec<Range<u64>>; 4] = Default::default();
        for stage in stages {
            let module = stage.view().module();
            let counts = Locations::of(module, &Defaults::of(module));
            let calls = module.module_analysis::<CallGraph>();
            let used = calls.reachable_variables([stage.function().handle()]);
            let active = stage.interface().filter(|variable| variable.acts_by_existing());
            let inputs = used.into_iter().map(|variable| module.view(variable)).chain(active);
            for input in inputs.filter(|view| view.storage_class() == Some(StorageClass::Input)) {
                for Slots { locations, components } in slots(input, stage.model(), &counts) {
                    let lists = all.iter_mut().zip(0..).filter(|(_, at)| components.contains(at));
                    lists.for_each(|(list, _)| list.push(locations.clone()));
                }
            }
        }
        for list in &mut all {
            list.sort_by_key(|range| range.start);
            (1..list.len()).for_each(|at| list[at].end = list[at].end.max(list[at - 1].end));
        }
        Reads(all)
    }

    fn touch(&self, slots: &Slots) -> bool {
        self.0.iter().zip(0..).filter(|(_, at)| slots.components.contains(at)).any(|(list, _)| {
            let before = &list[..list.partition_point(|range| range.start < slots.locations.end)];
            before.last().is_some_and(|range| range.end > slots.locations.start)
        })
    }
}

/// The variable with its pointers and the stores to them, if nothing else uses one.
fn with_stores(variable: View<'_>) -> Option<Vec<Inst>> {
    let mut insts = vec![variable.inst()];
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
    let block = output.data_type().and_then(|ty| ty.through_arrays().last());
    let mut all = output.decorations().chain(block.into_iter().flat_map(|ty| ty.decorations()));
    all.any(|found| found.kind() == Decoration::XfbBuffer)
}

fn can_be_private(output: View<'_>, stage: ExecutionModel) -> bool {
    let inner = output.data_type().and_then(|ty| ty.through_arrays().last());
    // Other invocations of these stages can read it.
    ![ExecutionModel::TessellationControl, ExecutionModel::MeshEXT, ExecutionModel::MeshNV]
        .contains(&stage)
        && inner.is_some_and(|ty| ty.op() != Op::TypeStruct && ty.allows_arithmetic())
        && !output.pointer_uses().any(|found| found.user.args().any(View::is_only_for_storing))
}

impl Module {
    /// The variables of `class` that this entry point lists and no other does, each once.
    fn own_interface<'m>(&'m self, entry: EntryPoint<'m>, class: StorageClass) -> Vec<View<'m>> {
        let mut seen = SideTable::new();
        let is_own = |variable: &View| {
            let mut entries = variable.uses().filter(|found| found.kind() == UseKind::Interface);
            variable.storage_class() == Some(class)
                && seen.insert(*variable, ()).is_none()
                && entries.all(|found| found.user() == entry.view())
        };
        entry.interface().filter(is_own).collect()
    }

    /// Removes the outputs of an entry point that none of the `next` stages reads, with the stores
    /// to them. Returns whether there were any.
    ///
    /// Built-ins, outputs that transform feedback captures and outputs that another entry point
    /// shares all stay. One that its own stage reads becomes private, where it can. Vulkan wants an
    /// output for each input that is declared, so give the next stage
    /// [`Module::remove_unused_inputs`].
    pub fn remove_unread_outputs(
        &mut self,
        entry_point: impl Into<Inst>,
        next: &[EntryPoint<'_>],
    ) -> Result<bool> {
        let entry_point = self.entry_point_at(entry_point.into())?.inst();
        self.refuse_opaque("remove outputs")?;
        next.iter()
            .try_for_each(|stage| stage.view().module().refuse_opaque("see what is read"))?;
        let entry = self.entry_point_at(entry_point)?;
        if entry.model() == ExecutionModel::Fragment {
            return Err(entry.view().error(ErrorKind::Edit, "no stage follows a fragment shader"));
        }
        let (reads, counts) = (Reads::of(next), Locations::of(self, &Defaults::of(self)));
        let (mut doomed, mut private) = (Vec::new(), Vec::new());
        for output in self.own_interface(entry, StorageClass::Output) {
            let slots = slots(output, entry.model(), &counts);
            if slots.is_empty()
                || slots.iter().any(|slots| reads.touch(slots))
                || is_captured(output)
                || output.acts_by_existing()
            {
                continue;
            }
            match with_stores(output) {
                Some(insts) => doomed.extend(insts),
                None if can_be_private(output, entry.model()) => private.push(output.inst()),
                None => {}
            }
        }
        self.erase_all(&doomed)?;
        // One whose pointers meet those of another output is refused, and stays.
        private.retain(|output| self.change_storage_class(*output, StorageClass::Private).is_ok());
        for output in &private {
            self.remove_decorations_where(*output, |d| d.kind() != Decoration::RelaxedPrecision)?;
        }
        if !private.is_empty() {
            self.update_interfaces()?;
        }
        Ok(!(doomed.is_empty() && private.is_empty()))
    }

    /// Takes the inputs that an entry point never names off its interface, and erases those that
    /// nothing else uses. Returns whether there were any.
    ///
    /// Built-ins stay, and so do inputs that [act by existing](View::acts_by_existing).
    pub fn remove_unused_inputs(&mut self, entry_point: impl Into<Inst>) -> Result<bool> {
        let entry_point = self.entry_point_at(entry_point.into())?.inst();
        self.refuse_opaque("remove inputs")?;
        let entry = self.entry_point_at(entry_point)?;
        let mut used = SideTable::new();
        let calls = self.module_analysis::<CallGraph>();
        for variable in calls.reachable_variables([entry.function().handle()]) {
            used.insert(variable, ());
        }
        let is_idle = |input: &View| {
            let block = input.data_type().and_then(|ty| ty.through_arrays().last());
            let mut all =
                input.decorations().chain(block.into_iter().flat_map(|ty| ty.decorations()));
            input.storage_class() == Some(StorageClass::Input)
                && !used.contains(*input)
                && !input.acts_by_existing()
                && !all.any(|found| found.kind() == Decoration::BuiltIn)
        };
        let kept: Vec<Inst> =
            entry.interface().filter(|view| !is_idle(view)).map(View::inst).collect();
        if kept.len() == entry.interface().count() {
            return Ok(false);
        }
        let own = self.own_interface(entry, StorageClass::Input).into_iter();
        let doomed: Vec<Inst> =
            own.filter(|view| is_idle(view) && !view.is_used()).map(View::inst).collect();
        self.set_interface(entry_point, &kept)?;
        self.erase_all(&doomed).map(|()| true)
    }
}
