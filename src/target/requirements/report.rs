//! The public answer.

use super::catalogue::{Capabilities, decided_extension};
use super::choose::Choice;
use super::explain;
use super::extensions::floor;
use super::interface::{Interface, Listing, may_list};
use super::rules::{self, Rule};
use super::scan::{Need, Needs};
use crate::analysis::CallGraph;
use crate::error::Error;
use crate::ir::{Inst, Module, NONE, Slot};
use crate::spv::{Capability, Section, Target, Version};

/// A capability, extension or version that a module needs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Requirement<T> {
    item: T,
    cause: Option<Inst>,
    is_missing: bool,
}

impl<T> Requirement<T> {
    /// What is needed.
    pub fn item(&self) -> &T {
        &self.item
    }

    /// The first instruction that needs it. `None` if the module as a whole does, or if
    /// [`Module::require_capability`] or its kin asked for it.
    pub fn cause(&self) -> Option<Inst> {
        self.cause
    }

    /// Whether the module neither declares nor implies it; for a version, whether the module's own
    /// is beyond it.
    pub fn is_missing(&self) -> bool {
        self.is_missing
    }
}

/// What a module needs on a target, and how that differs from what it declares.
#[derive(Debug)]
pub struct Requirements {
    version: Version,
    capabilities: Vec<Requirement<Capability>>,
    extensions: Vec<Requirement<String>>,
    lowest_version: Requirement<Version>,
    highest_version: Requirement<Version>,
    unneeded_capabilities: Vec<Capability>,
    unneeded_extensions: Vec<String>,
    conflicts: Vec<Error>,
    first_unknown: Option<Inst>,
}

impl Requirements {
    /// The version that the rest holds for.
    pub fn version(&self) -> Version {
        self.version
    }

    /// The capabilities that its instructions need, by ascending value.
    pub fn capabilities(&self) -> &[Requirement<Capability>] {
        &self.capabilities
    }

    /// The extensions that its instructions and capabilities need, by name.
    pub fn extensions(&self) -> &[Requirement<String>] {
        &self.extensions
    }

    /// The lowest version that its header could name with no further extension and no rewriting.
    pub fn lowest_version(&self) -> &Requirement<Version> {
        &self.lowest_version
    }

    /// The highest version that its header could name with no rewriting.
    pub fn highest_version(&self) -> &Requirement<Version> {
        &self.highest_version
    }

    /// The declared capabilities that trimming would remove.
    pub fn unneeded_capabilities(&self) -> &[Capability] {
        &self.unneeded_capabilities
    }

    /// The declared extensions that trimming would remove.
    pub fn unneeded_extensions(&self) -> &[String] {
        &self.unneeded_extensions
    }

    /// What no declaration can mend on this target, each naming its instruction.
    pub fn conflicts(&self) -> &[Error] {
        &self.conflicts
    }

    /// The first instruction that is newer than the grammar. If there is one, more may be needed
    /// than is listed, and nothing counts as unneeded.
    pub fn first_unknown(&self) -> Option<Inst> {
        self.first_unknown
    }
}

pub(crate) fn requirements_for(module: &Module, target: &Target) -> Requirements {
    let module = &*module.in_order();
    let interfaces = Interface::all(module, &module.module_analysis::<CallGraph>());
    let needs = Needs::of(module, target, &interfaces);
    let choice = Choice::in_fitting_version(module, &needs, target, true);
    let cause = |slot: Slot| {
        (slot != NONE).then(|| module.handle(slot)).filter(|inst| module.contains(*inst))
    };

    let capabilities = choice.capabilities.iter().map(|(item, slot)| {
        let is_missing = item.info().is_some() && !choice.declared.contains(item);
        Requirement { item: *item, cause: cause(*slot), is_missing }
    });
    let mut capabilities: Vec<_> = capabilities.collect();
    capabilities.sort_by_key(|each| each.item);
    let pinned = module.pinned.extensions.iter().map(|name| (name.as_str(), NONE));
    let extensions = choice.extensions.iter().copied().chain(pinned).map(|(name, slot)| {
        let is_missing = !module.declares_extension(name);
        Requirement { item: name.to_owned(), cause: cause(slot), is_missing }
    });
    let mut extensions: Vec<_> = extensions.collect();
    extensions.sort_by(|a, b| a.item.cmp(&b.item));
    extensions.dedup_by(|a, b| a.item == b.item);

    let ((lowest, low_cause), (highest, high_cause)) = version_range(&choice, &interfaces);
    let version = choice.version;
    let bound = |item, slot, is_missing| Requirement { item, cause: cause(slot), is_missing };
    Requirements {
        version,
        capabilities,
        extensions,
        lowest_version: bound(lowest, low_cause, version < lowest),
        highest_version: bound(highest, high_cause, version > highest),
        unneeded_capabilities: choice.removed_capabilities.clone(),
        unneeded_extensions: choice.removed_extensions.iter().map(|&name| name.into()).collect(),
        conflicts: choice.conflicts.iter().map(|each| explain::conflict(&choice, *each)).collect(),
        first_unknown: needs.unknown.and_then(cause),
    }
}

/// The lowest and the highest version, each with its cause.
fn version_range(
    choice: &Choice<'_>,
    interfaces: &[Interface<'_>],
) -> ((Version, Slot), (Version, Slot)) {
    let module = choice.module;
    let mut lowest = (module.pinned.version.unwrap_or(Version::V1_0), NONE);
    let mut highest = (Version::V1_6.max(module.version()), NONE);
    let mut raise = |first: Version, cause: Slot| {
        if first > lowest.0 {
            lowest = (first, cause);
        }
    };
    // What is declared for nothing still binds the version until it is trimmed.
    let untrimmed = Choice::new(module, choice.needs, choice.target, choice.version, false);
    let given: Capabilities =
        module.capabilities().chain(untrimmed.added_capabilities.iter().copied()).collect();
    let mut extensions = untrimmed.extensions.to_vec();
    for view in module.section(Section::Extensions) {
        let name = view.string(0).and_then(|name| decided_extension(&name));
        extensions.extend(name.map(|name| (name, view.slot())));
    }
    extensions.iter().for_each(|(name, cause)| raise(floor(name).0, *cause));
    let mut needs = untrimmed.versioned_needs(&given).into_vec();
    needs.extend(interface_needs(module, interfaces));
    for Need { availability: entry, cause, .. } in needs {
        let is_extended = extensions.iter().any(|(name, _)| entry.extensions.contains(name));
        entry.first_version.into_iter().filter(|_| !is_extended).for_each(|v| raise(v, cause));
        if let Some(last) = entry.last_version.filter(|last| *last < highest.0) {
            highest = (last, cause);
        }
    }
    (lowest, highest)
}

/// The versions whose rule each entry point's interface follows, where it follows only one.
fn interface_needs(module: &Module, interfaces: &[Interface<'_>]) -> Vec<Need> {
    let mut listing = Listing::new(module);
    let rule_of = |interface: &Interface| {
        let Rule { availability, strength } =
            if interface.entry.interface().any(|listed| !may_list(listed, Version::V1_3)) {
                rules::WIDE_INTERFACE
            } else if module.version() < Version::V1_4
                && !interface.lists(&interface.wanted(Version::V1_4, true, &mut listing))
            {
                rules::NARROW_INTERFACE
            } else {
                return None;
            };
        let cause = interface.entry.view().slot();
        Some(Need { availability, strength, version_is_checked: true, cause })
    };
    interfaces.iter().filter_map(rule_of).collect()
}
