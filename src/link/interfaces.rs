//! An entry point that reaches the variables of several modules must still have a sound interface.

use super::merge::merge_variables;
use super::origins::Origins;
use crate::analysis::{CallGraph, LocationSpace, Locations, Overlap};
use crate::error::{Error, ErrorKind, Result};
use crate::ir::{EntryPoint, Inst, Module, SideTable, View};
use crate::reflect::{DescriptorType, binds_kinds_apart};
use crate::semantics::Defaults;
use crate::spv::{BuiltIn, Decoration, ExecutionModel, StorageClass};
use crate::target::requirements::Interface;
use rustc_hash::FxHashMap;
use std::fmt;

/// What only one variable of an entry point can be.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Role {
    BuiltIn(StorageClass, BuiltIn),
    Only(StorageClass),
    /// It starts at this location and component.
    Located(LocationSpace, u64, u32),
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Role::BuiltIn(_, built_in) => write!(f, "the built-in {built_in}"),
            Role::Only(class) => write!(f, "its one {class} variable"),
            Role::Located(_, location, _) => write!(f, "location {location}"),
        }
    }
}

fn roles(variable: View<'_>, stage: ExecutionModel, counts: &Locations) -> Vec<Role> {
    match variable.storage_class() {
        // A kernel's built-ins are imports, and it may have one under several names.
        _ if stage == ExecutionModel::Kernel => Vec::new(),
        Some(class) if class.is_input_or_output() => {
            let built_ins = variable.interface_decorations().filter_map(|found| {
                let built_in =
                    (found.kind() == Decoration::BuiltIn).then(|| found.enumerant())??;
                Some(Role::BuiltIn(class, built_in))
            });
            let located = counts.slots(variable, stage).first().map(|slots| {
                let space = LocationSpace::of(variable);
                Role::Located(space, slots.locations.start, slots.components.start)
            });
            built_ins.chain(located).collect()
        }
        Some(
            class @ (StorageClass::PushConstant
            | StorageClass::IncomingRayPayloadKHR
            | StorageClass::IncomingCallableDataKHR
            | StorageClass::HitAttributeKHR
            | StorageClass::TaskPayloadWorkgroupEXT),
        ) => vec![Role::Only(class)],
        _ => Vec::new(),
    }
}

/// The entry points whose variables are of several modules, each with those that it lists and then
/// the others that it uses.
fn mixed_entry_points<'m>(
    module: &'m Module,
    origins: &Origins<'_>,
) -> Vec<(EntryPoint<'m>, Vec<View<'m>>)> {
    let interfaces = Interface::all(module, &module.module_analysis::<CallGraph>());
    let with_variables = |Interface { entry, used }: Interface<'m>| {
        let mut seen = rustc_hash::FxHashSet::default();
        let all = entry.interface().chain(used).filter(|variable| seen.insert(variable.index()));
        let all: Vec<View> = all.collect();
        all.iter().any(|other| origins.differ(all[0], *other)).then_some((entry, all))
    };
    interfaces.into_iter().filter_map(with_variables).collect()
}

fn clash(entry: EntryPoint<'_>, both: String, place: impl fmt::Display) -> String {
    let (stage, name) = (entry.model(), entry.name());
    format!("the {stage} entry point {name:?} would have both {both} for {place}")
}

/// Two variables of one role.
struct Twins {
    lost: Inst,
    kept: Inst,
    stage: ExecutionModel,
    /// What to say if they cannot be merged.
    clash: String,
}

fn twins(module: &Module, origins: &Origins<'_>) -> Option<Vec<Twins>> {
    let entries = Some(mixed_entry_points(module, origins)).filter(|all| !all.is_empty())?;
    let counts = Locations::of(module, &Defaults::of(module));
    let mut twins = Vec::new();
    for (entry, variables) in entries {
        let (stage, mut holders) = (entry.model(), FxHashMap::default());
        for variable in variables {
            for role in roles(variable, stage, &counts) {
                let first = *holders.entry(role).or_insert(variable);
                if origins.differ(first, variable) {
                    let clash = clash(entry, origins.both(first, variable), role);
                    twins.push(Twins { lost: variable.inst(), kept: first.inst(), stage, clash });
                }
            }
        }
    }
    Some(twins)
}

/// Merges the variables that several modules declare for one purpose, and refuses those that clash.
pub(super) fn reconcile_interfaces(module: &mut Module, origins: &Origins<'_>) -> Result<()> {
    let Some(twins) = twins(module, origins) else { return Ok(()) };
    let mut heirs: SideTable<Inst> = SideTable::new();
    for Twins { lost, kept, stage, clash } in twins {
        let [lost, kept] = [lost, kept].map(|variable| {
            let line = std::iter::successors(Some(variable), |own| heirs.get(*own).copied());
            line.last().unwrap_or(variable)
        });
        if lost != kept {
            merge_variables(module, lost, kept, stage).map_err(|error| error.context(clash))?;
            heirs.insert(lost, kept);
        }
    }
    let counts = Locations::of(module, &Defaults::of(module));
    let has_one_numbering = !binds_kinds_apart(module);
    for (entry, variables) in mixed_entry_points(module, origins) {
        let overlaps = counts.overlaps(variables.iter().copied(), entry.model()).into_iter();
        let overlaps = overlaps.map(|Overlap { parts, location }| {
            (parts.map(|(variable, _)| module.view(variable)), format!("location {location}"))
        });
        let mut all = overlaps.chain(unlike_descriptors(&variables).filter(|_| has_one_numbering));
        if let Some(([a, b], place)) = all.find(|([a, b], _)| origins.differ(*a, *b)) {
            return Err(Error::new(ErrorKind::Invalid, clash(entry, origins.both(a, b), place)));
        }
    }
    Ok(())
}

/// Descriptors that no one type of binding serves, each with the first at its binding.
fn unlike_descriptors<'m>(variables: &[View<'m>]) -> impl Iterator<Item = ([View<'m>; 2], String)> {
    let served_by = |variable| match DescriptorType::of(variable) {
        DescriptorType::Sampler | DescriptorType::SampledImage => {
            DescriptorType::CombinedImageSampler
        }
        other => other,
    };
    let mut holders = FxHashMap::default();
    variables.iter().filter_map(move |variable| {
        let binding = variable.decoration_value(Decoration::Binding)?;
        let set = variable.decoration_value(Decoration::DescriptorSet)?;
        let first = *holders.entry((set, binding)).or_insert(*variable);
        let place = || format!("set {set}, binding {binding}");
        (served_by(first) != served_by(*variable)).then(|| ([first, *variable], place()))
    })
}
