//! From needs to declarations: which capabilities and extensions meet them on a target.

use super::catalogue::{Capabilities, decided_extension, is_decided, vendor_rank};
use super::explain;
use super::extensions::{floor, prerequisites};
use super::foreign::{is_only_for_libraries, opengl_features};
use super::rules::Strength;
use super::scan::{Need, Needs};
use crate::error::Error;
use crate::grammar::Availability;
use crate::ir::{Module, NONE, Slot};
use crate::spv::{Capability, Environment, ExecutionModel, Section, Target, Version};
use smallvec::SmallVec;
use std::cmp::Ordering;

/// Something that the target cannot give.
#[derive(Clone, Copy)]
pub(super) enum Conflict {
    Obstacle(Slot, &'static str),
    /// None of the need's capabilities is supported.
    Capability(Need),
    /// The version is too old, and no supported extension makes up for it.
    TooOld(Need),
    TooNew(Need),
    /// An extension that must stay is not supported, or not in this version.
    Extension(Slot),
    /// The version is older than an extension's page allows, though validators let that pass.
    BelowFloor(&'static str, Slot),
}

/// What an instruction that was read may go on doing, if validators let it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Leniency {
    /// Nothing: the version goes down.
    Strict,
    /// It may be newer than its module: the version goes up.
    NewerInstructions,
    /// So may the extensions that it needs, and those that are declared: the version stays.
    NewerExtensions,
}

impl Leniency {
    pub(crate) fn of_move(from: Version, to: Version) -> Leniency {
        match to.cmp(&from) {
            Ordering::Less => Leniency::Strict,
            Ordering::Greater => Leniency::NewerInstructions,
            Ordering::Equal => Leniency::NewerExtensions,
        }
    }
}

/// What a module should declare on one target, in one version.
pub(crate) struct Choice<'a> {
    pub(super) module: &'a Module,
    pub(super) needs: &'a Needs,
    pub(super) target: &'a Target,
    pub(super) version: Version,
    /// What the declared capabilities give.
    pub(super) declared: Capabilities,
    /// The declared extensions that the grammar and rules decide.
    pub(super) declared_extensions: SmallVec<[&'static str; 8]>,
    /// Each needed capability, with its cause.
    pub(super) capabilities: SmallVec<[(Capability, Slot); 8]>,
    pub(super) extensions: SmallVec<[(&'static str, Slot); 8]>,
    /// The needs that the capabilities themselves have.
    pub(super) further: SmallVec<[Need; 8]>,
    pub(super) conflicts: Vec<Conflict>,
    pub(crate) added_capabilities: SmallVec<[Capability; 8]>,
    pub(crate) removed_capabilities: Vec<Capability>,
    pub(crate) removed_extensions: Vec<&'static str>,
}

impl<'a> Choice<'a> {
    /// Without `trims`, only what is both unneeded and unsupported is removed.
    pub(crate) fn new(
        module: &'a Module,
        needs: &'a Needs,
        target: &'a Target,
        version: Version,
        trims: bool,
    ) -> Choice<'a> {
        let mut choice = Choice {
            module,
            needs,
            target,
            version,
            declared: module.capabilities().collect(),
            declared_extensions: SmallVec::new(),
            capabilities: SmallVec::new(),
            extensions: SmallVec::new(),
            further: SmallVec::new(),
            conflicts: Vec::new(),
            added_capabilities: SmallVec::new(),
            removed_capabilities: Vec::new(),
            removed_extensions: Vec::new(),
        };
        for name in module.extensions().filter_map(|name| decided_extension(&name)) {
            if !choice.declared_extensions.contains(&name) {
                choice.declared_extensions.push(name);
            }
        }
        let is_vulkan = matches!(target.environment(), Environment::Vulkan(..));
        let foreign = (is_vulkan && !needs.is_kernel).then(|| opengl_features(module));
        let obstacles = needs.obstacles.iter().copied().chain(foreign.into_iter().flatten());
        choice.conflicts.extend(obstacles.map(|(slot, why)| Conflict::Obstacle(slot, why)));
        let given = choice.choose_capabilities();
        let given = choice.settle_declarations(&given, trims);
        choice.choose_extensions(&given);
        choice.settle_extensions(&given, trims);
        choice
    }

    /// The choice in the module's own version, or in the lowest that fits if the target leaves that
    /// open. Neither is below a version that the user requires.
    pub(crate) fn in_fitting_version(
        module: &'a Module,
        needs: &'a Needs,
        target: &'a Target,
        trims: bool,
    ) -> Choice<'a> {
        let first = if target.version_is_fixed() { module.version() } else { Version::V1_0 };
        let mut version = first.max(module.pinned.version.unwrap_or(first));
        loop {
            let choice = Choice::new(module, needs, target, version, trims);
            let is_too_old = |conflict: &Conflict| {
                matches!(
                    conflict,
                    Conflict::TooOld(_) | Conflict::Extension(_) | Conflict::BelowFloor(..)
                )
            };
            let is_last =
                target.version_is_fixed() || version >= target.version().min(Version::V1_6);
            if is_last || !choice.conflicts.iter().any(is_too_old) {
                return choice;
            }
            version = Version::new(1, version.minor() + 1);
        }
    }

    pub(crate) fn version(&self) -> Version {
        self.version
    }

    pub(crate) fn added_extensions(&self) -> impl Iterator<Item = &'static str> {
        let all = self.extensions.iter().map(|(name, _)| *name);
        all.filter(|name| !self.declared_extensions.contains(name))
    }

    /// Whether the module uses something that the version no longer has.
    pub(crate) fn uses_removed(&self) -> bool {
        self.conflicts.iter().any(|conflict| matches!(conflict, Conflict::TooNew(_)))
    }

    /// The first conflict that is not forgiven.
    pub(crate) fn refusal(&self, leniency: Leniency) -> Option<Error> {
        let was_read = |cause| cause != NONE && self.module.at(cause).word_offset().is_some();
        let is_forgiven = |conflict: &&Conflict| match conflict {
            Conflict::TooOld(need) => {
                let is_enforced = need.version_is_checked && need.strength != Strength::Advised;
                leniency >= Leniency::NewerInstructions && !is_enforced && was_read(need.cause)
            }
            Conflict::BelowFloor(name, cause) => {
                leniency >= Leniency::NewerExtensions
                    && (was_read(*cause) || self.declared_extensions.contains(name))
            }
            _ => false,
        };
        let first = self.conflicts.iter().find(|conflict| !is_forgiven(conflict));
        first.map(|conflict| explain::conflict(self, *conflict))
    }

    fn binding_needs(&self) -> impl Iterator<Item = Need> + Clone + use<'a> {
        self.needs.list.iter().copied().filter(|need| need.strength != Strength::Possible)
    }

    /// Meets the needs that leave no choice, and then those that are still unmet.
    fn choose_capabilities(&mut self) -> Capabilities {
        let mut given = Capabilities::default();
        for capability in &self.module.pinned.capabilities {
            self.take(*capability, NONE, &mut given);
        }
        let needs = self.binding_needs();
        for need in needs.clone().filter(|need| need.availability.capabilities.len() == 1) {
            let capability = need.availability.capabilities[0];
            if self.capabilities.iter().any(|(taken, _)| *taken == capability) {
                continue;
            }
            if !self.supports(capability) {
                self.conflicts.push(Conflict::Capability(need));
            }
            self.take(capability, need.cause, &mut given);
        }
        let mut open: SmallVec<[Need; 8]> =
            needs.filter(|need| need.availability.capabilities.len() > 1).collect();
        // A short list is likely to be part of a longer one.
        open.sort_by_key(|need| need.availability.capabilities.len());
        for need in open {
            let list = need.availability.capabilities;
            if given.has_any(list) {
                continue;
            }
            let supported = list.iter().copied().filter(|capability| self.supports(*capability));
            match supported.min_by_key(|capability| self.reluctance(*capability)) {
                Some(best) => self.take(best, need.cause, &mut given),
                None => self.conflicts.push(Conflict::Capability(need)),
            }
        }
        given
    }

    fn take(&mut self, capability: Capability, cause: Slot, given: &mut Capabilities) {
        self.capabilities.push((capability, cause));
        given.imply(capability);
    }

    /// Whether the device has the capability, and its client API allows it.
    pub(super) fn supports(&self, capability: Capability) -> bool {
        let foreign = self.target.environment().foreign_capabilities();
        self.target.supports_capability(capability)
            && (foreign.is_empty() || !Capabilities::from_iter([capability]).has_any(foreign))
    }

    /// Lower is better, among capabilities that would all do.
    fn reluctance(&self, capability: Capability) -> impl Ord + use<> {
        use {Capability as C, ExecutionModel as Stage};
        let implied = Capabilities::from_iter([capability]);
        let lacks = |first: Stage, last: Stage| {
            !self.module.entry_points().any(|entry| (first..=last).contains(&entry.model()))
        };
        let is_foreign = match self.needs.is_kernel {
            true => implied.contains(&C::Shader),
            false => implied.has_any(&[C::Kernel, C::Addresses]),
        };
        let lacks_stage = match capability {
            C::RayTracingKHR | C::RayTracingNV => {
                lacks(Stage::RayGenerationKHR, Stage::CallableKHR)
            }
            C::MeshShadingEXT => lacks(Stage::TaskEXT, Stage::MeshEXT),
            C::MeshShadingNV => lacks(Stage::TaskNV, Stage::MeshNV),
            _ => false,
        };
        let (mut rank, mut is_new_extension) = (0, false);
        if let Some(entry) = capability.info().map(|info| &info.availability)
            && !self.is_core(entry)
        {
            let best = self.best_extension(entry);
            rank = best.map_or(u8::MAX, vendor_rank);
            is_new_extension = best.is_none_or(|best| !self.declared_extensions.contains(&best));
        }
        let is_new = !self.declared.contains(&capability);
        (
            is_foreign && is_new,
            rank == u8::MAX,
            is_new,
            is_foreign,
            lacks_stage,
            is_new_extension,
            rank,
        )
    }

    /// Decides which declarations go and which come. Returns what the module then has.
    fn settle_declarations(&mut self, needed: &Capabilities, trims: bool) -> Capabilities {
        let mut kept = Capabilities::default();
        let mut seen = SmallVec::<[Capability; 16]>::new();
        for view in self.module.section(Section::Capabilities) {
            let Some(capability) = view.enumerant::<Capability>(0) else { continue };
            if capability.info().is_none() || seen.contains(&capability) {
                continue;
            }
            seen.push(capability);
            let is_supported = self.supports(capability);
            let is_too_new = || {
                let entry = capability.info().map(|info| &info.availability);
                let has_none = |entry| self.best_extension(entry).is_none_or(|e| !self.fits(e));
                self.target.version_is_fixed()
                    && entry.is_some_and(|entry| !self.is_core(entry) && has_none(entry))
            };
            let is_unwelcome =
                !is_supported || is_only_for_libraries(capability, self.target.environment());
            if (trims || is_unwelcome || is_too_new())
                && !needed.contains(&capability)
                && is_decided(capability)
                && self.needs.unknown.is_none()
                && !self.may_need(capability)
            {
                self.removed_capabilities.push(capability);
                continue;
            }
            if !is_supported {
                self.conflicts
                    .push(Conflict::Obstacle(view.slot(), "the target does not support it"));
            }
            kept.imply(capability);
            let cause = self.capabilities.iter().find(|(taken, _)| *taken == capability);
            self.inherit(
                capability,
                cause.map_or(view.slot(), |(_, cause)| *cause),
                Strength::Always,
            );
        }
        for at in 0..self.capabilities.len() {
            let (capability, cause) = self.capabilities[at];
            let comes_with_shader =
                capability == Capability::Matrix && needed.contains(&Capability::Shader);
            if seen.contains(&capability) || comes_with_shader {
                continue;
            }
            let is_implied = kept.contains(&capability);
            self.added_capabilities.extend((!is_implied).then_some(capability));
            self.inherit(
                capability,
                cause,
                if is_implied { Strength::Advised } else { Strength::Always },
            );
        }
        self.added_capabilities.sort_unstable();
        self.added_capabilities.iter().for_each(|capability| kept.imply(*capability));
        kept
    }

    fn may_need(&self, capability: Capability) -> bool {
        let mut possible =
            self.needs.list.iter().filter(|need| need.strength == Strength::Possible);
        possible.any(|need| need.availability.capabilities.contains(&capability))
    }

    /// Takes on the version and extension that a capability itself needs.
    fn inherit(&mut self, capability: Capability, cause: Slot, strength: Strength) {
        let entry = capability.info().map(|info| &info.availability);
        if let Some(availability) = entry.filter(|e| e.first_version != Some(Version::V1_0)) {
            self.further.push(Need { availability, strength, version_is_checked: true, cause });
        }
    }

    fn is_core(&self, entry: &Availability) -> bool {
        entry.first_version.is_some_and(|first| first <= self.version)
    }

    /// Whether the extension's page allows it in this version.
    fn fits(&self, extension: &str) -> bool {
        floor(extension).0 <= self.version
    }

    /// Whether the device has the extension, and a validator accepts it in this version.
    fn is_usable(&self, extension: &str) -> bool {
        self.target.supports_extension(extension)
            && (self.fits(extension) || floor(extension).1 == Strength::Advised)
    }

    fn is_taken(&self, extension: &str) -> bool {
        self.extensions.iter().any(|(taken, _)| *taken == extension)
    }

    fn best_extension(&self, entry: &Availability) -> Option<&'static str> {
        entry.extensions.iter().copied().filter(|name| self.is_usable(name)).min_by_key(|name| {
            let is_new = !self.declared_extensions.contains(name);
            (!self.is_taken(name), is_new, !self.fits(name), vendor_rank(name))
        })
    }

    /// The needs that bear on the version, those that leave no choice of extension first.
    pub(super) fn versioned_needs(&self, given: &Capabilities) -> SmallVec<[Need; 8]> {
        let own = self.binding_needs().filter(|need| {
            let entry = need.availability;
            (entry.first_version != Some(Version::V1_0) || entry.last_version.is_some())
                && !comes_with_capability(entry, given)
        });
        let mut all: SmallVec<[Need; 8]> = self.further.iter().copied().chain(own).collect();
        all.sort_by_key(|need| need.availability.extensions.len() > 1);
        all
    }

    fn choose_extensions(&mut self, given: &Capabilities) {
        for name in self.module.pinned.extensions.iter().filter_map(|name| decided_extension(name))
        {
            self.extensions.push((name, NONE));
        }
        self.versioned_needs(given).into_iter().for_each(|need| self.meet(need));
        self.take_prerequisites(self.extensions.to_vec(), given);
    }

    /// Takes an extension for the need, unless the version meets it.
    fn meet(&mut self, need: Need) {
        let entry = need.availability;
        if entry.last_version.is_some_and(|last| last < self.version) {
            self.conflicts.push(Conflict::TooNew(need));
        }
        if self.is_core(entry) || (entry.first_version.is_none() && entry.extensions.is_empty()) {
            return;
        }
        match self.best_extension(entry) {
            None => self.conflicts.push(Conflict::TooOld(need)),
            Some(best) if self.is_taken(best) => {}
            Some(best) => self.extensions.push((best, need.cause)),
        }
    }

    /// Takes the extensions that these require, and theirs in turn.
    fn take_prerequisites(&mut self, mut round: Vec<(&'static str, Slot)>, given: &Capabilities) {
        while !round.is_empty() {
            let mut needs = Vec::new();
            for (name, cause) in round {
                needs.extend(prerequisites(name, given).map(|entry| Need::advised(entry, cause)));
            }
            needs.sort_by_key(|need| need.availability.extensions.len());
            let known = self.extensions.len();
            needs.iter().for_each(|need| self.meet(*need));
            self.further.extend(needs);
            round = self.extensions[known..].to_vec();
        }
    }

    fn settle_extensions(&mut self, given: &Capabilities, trims: bool) {
        let is_complete = || {
            self.needs.unknown.is_none() && self.module.capabilities().all(|c| c.info().is_some())
        };
        let is_complete = !self.declared_extensions.is_empty() && is_complete();
        // Those that no need has taken, and that stay all the same.
        let (mut others, mut spare) = (Vec::new(), Vec::new());
        for view in self.module.section(Section::Extensions) {
            let Some(name) = view.string(0) else { continue };
            let is_usable = self.is_usable(&name);
            let decided = decided_extension(&name).filter(|name| !self.is_taken(name));
            let is_spare = decided.is_some_and(|name| {
                (trims || !is_usable || !self.fits(name))
                    && is_complete
                    && !self.is_for_implied(name, given)
            });
            if !is_spare && !is_usable {
                self.conflicts.push(Conflict::Extension(view.slot()));
            }
            let list = if is_spare { &mut spare } else { &mut others };
            if let Some(name) = decided.filter(|name| list.iter().all(|(own, _)| own != name)) {
                list.push((name, view.slot()));
            }
        }
        self.take_prerequisites(others.clone(), given);
        spare.retain(|(name, _)| !self.is_taken(name));
        self.removed_extensions.extend(spare.into_iter().map(|(name, _)| name));
        others.retain(|(name, _)| !self.is_taken(name));
        for (name, cause) in self.extensions.iter().copied().chain(others) {
            if !self.fits(name) && self.is_usable(name) {
                self.conflicts.push(Conflict::BelowFloor(name, cause));
            }
        }
    }

    /// Whether the extension is the only ground for a capability that is merely implied.
    fn is_for_implied(&self, name: &str, given: &Capabilities) -> bool {
        given.iter().filter_map(|capability| capability.info()).any(|info| {
            let entry = &info.availability;
            !self.is_core(entry)
                && entry.extensions.contains(&name)
                && !entry.extensions.iter().any(|name| self.is_taken(name))
        })
    }
}

/// Whether the entry names no extension because it arrives with that of its capability.
pub(super) fn comes_with_capability(entry: &Availability, given: &Capabilities) -> bool {
    let enabling = entry.capabilities.iter().filter(|capability| given.contains(capability));
    entry.extensions.is_empty()
        && entry.last_version.is_none()
        && enabling.filter_map(|capability| capability.info()).any(|info| {
            let own = &info.availability;
            own.first_version.is_none() || own.first_version == entry.first_version
        })
}
