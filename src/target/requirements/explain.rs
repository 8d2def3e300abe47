//! Unmet needs in words.

use super::catalogue::Capabilities;
use super::choose::{Choice, Conflict, comes_with_capability};
use super::extensions::{dependant, floor, prerequisites};
use super::rules::{self, Strength};
use super::scan::{Need, Needs};
use crate::error::{Error, ErrorKind};
use crate::grammar::{Availability, kind};
use crate::ir::{Module, NONE, Slot};
use crate::spv::{Capability, MemoryModel, Op, Section, Target, Version};
use std::fmt::Display;

fn error(module: &Module, cause: Slot, kind: ErrorKind, text: impl Display) -> Error {
    match cause {
        NONE => Error::new(kind, text.to_string()),
        _ => module.at(cause).error(kind, text),
    }
}

fn either(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" or ")
}

/// Which part of its instruction has the need.
fn subject(need: Need) -> String {
    let is_it = |entry: &Availability| std::ptr::eq(entry, need.availability);
    if let Some((_, subject)) = rules::SUBJECTS.iter().find(|(rule, _)| is_it(rule.availability)) {
        return subject.to_string();
    }
    if let Some(extension) = dependant(need.availability) {
        return format!("the extension {extension}");
    }
    let mut enumerants = crate::grammar::operand_kinds()
        .iter()
        .flat_map(|kind| kind.enumerants.iter().map(move |info| (*kind, info)));
    match enumerants.find(|(_, info)| is_it(&info.availability)) {
        Some((owner, info)) if *owner == kind::CAPABILITY => {
            format!("the capability {}", info.name)
        }
        Some((_, info)) => info.name.into(),
        None if need.cause == NONE => "the module".into(),
        None => "it".into(),
    }
}

fn lacks_capability(need: Need) -> String {
    format!("{} needs the capability {}", subject(need), either(need.availability.capabilities))
}

fn too_old(need: Need, version: Version) -> String {
    let entry = need.availability;
    let extensions = entry.extensions.iter().map(|name| match floor(name).0 {
        first if first > version => format!("the extension {name} with SPIR-V {first}"),
        _ => format!("the extension {name}"),
    });
    let ways = entry.first_version.map(|first| format!("SPIR-V {first}")).into_iter();
    format!("{} needs {}", subject(need), either(ways.chain(extensions)))
}

fn too_new(need: Need, version: Version) -> String {
    let last = need.availability.last_version.unwrap_or(version);
    format!("{} is allowed only up to SPIR-V {last}, not in {version}", subject(need))
}

pub(super) fn conflict(choice: &Choice<'_>, conflict: Conflict) -> Error {
    let version = choice.version;
    let (cause, text) = match conflict {
        Conflict::Obstacle(cause, reason) => (cause, reason.into()),
        Conflict::Capability(need) => {
            (need.cause, format!("{}, which the target does not support", lacks_capability(need)))
        }
        Conflict::TooOld(need) => {
            let mut extensions = need.availability.extensions.iter();
            let device = match extensions.any(|name| !choice.target.supports_extension(name)) {
                true => ", on a device without the extension",
                false => "",
            };
            (
                need.cause,
                format!("{}; the target is SPIR-V {version}{device}", too_old(need, version)),
            )
        }
        Conflict::TooNew(need) => (need.cause, too_new(need, version)),
        Conflict::BelowFloor(name, cause) => {
            let first = floor(name).0;
            let text = format!(
                "the extension {name} needs SPIR-V {first}; the target is SPIR-V {version}"
            );
            (cause, text)
        }
        Conflict::Extension(cause) => {
            (cause, format!("the target, in SPIR-V {version}, does not support it"))
        }
    };
    error(choice.module, cause, ErrorKind::Unsupported, text)
}

/// A need that the module's own declarations and version leave unmet.
pub(crate) struct Unmet {
    pub(crate) error: Error,
    /// Whether a validator for the target's environment rejects the module for it.
    pub(crate) is_enforced: bool,
    pub(crate) concern: Option<Concern>,
}

/// The needs that the verifier has a name or an option for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Concern {
    VariablePointer,
    ChosenImage,
    EarlyLayer,
    EarlyViewportIndex,
    FragmentPrimitiveId,
    LayoutOnLocal,
    SubgroupScope,
    DescriptorArray,
}

fn concern(need: &Need) -> Option<Concern> {
    let all = [
        (rules::VARIABLE_POINTER, Concern::VariablePointer),
        (rules::VARIABLE_BUFFER_POINTER, Concern::VariablePointer),
        (rules::POINTER_INTO_TWO_BUFFERS, Concern::VariablePointer),
        (rules::CHOSEN_IMAGE, Concern::ChosenImage),
        (rules::EARLY_LAYER, Concern::EarlyLayer),
        (rules::EARLY_VIEWPORT_INDEX, Concern::EarlyViewportIndex),
        (rules::FRAGMENT_PRIMITIVE_ID, Concern::FragmentPrimitiveId),
        (rules::LAYOUT_ON_LOCAL, Concern::LayoutOnLocal),
        (rules::SUBGROUP_SCOPE, Concern::SubgroupScope),
        (rules::EXTENDED_SUBGROUP_SCOPE, Concern::SubgroupScope),
        (rules::RUNTIME_DESCRIPTOR_ARRAY, Concern::DescriptorArray),
    ];
    let found = all.iter().find(|(rule, _)| std::ptr::eq(rule.availability, need.availability));
    found.map(|(_, concern)| *concern)
}

impl Needs {
    /// Compares the needs with the module as it stands.
    pub(crate) fn unmet(&self, module: &Module, target: &Target) -> Vec<Unmet> {
        let version = module.version();
        let given: Capabilities = module.capabilities().collect();
        let extensions: rustc_hash::FxHashSet<String> = module.extensions().collect();
        let mut all = Vec::new();
        let mut add = |cause: Slot, text: String, is_enforced: bool| {
            all.push(Unmet {
                error: error(module, cause, ErrorKind::Invalid, text),
                is_enforced,
                concern: None,
            });
        };
        self.obstacles.iter().for_each(|(cause, reason)| add(*cause, reason.to_string(), true));

        if let Some(cause) = self.unknown {
            add(cause, "it is newer than the grammar, and was not checked".into(), false);
        }
        if given.contains(&Capability::VulkanMemoryModel) && self.models.1 != MemoryModel::Vulkan {
            add(
                NONE,
                "the capability VulkanMemoryModel needs the Vulkan memory model".into(),
                true,
            );
        }

        let mut declarations = smallvec::SmallVec::<[Need; 8]>::new();
        let mut seen = smallvec::SmallVec::<[u32; 8]>::new();
        for view in module.section(Section::Capabilities).filter(|view| view.op() == Op::Capability)
        {
            let info = view.enumerant(0).and_then(Capability::info);
            let Some(info) = info.filter(|info| !seen.contains(&info.value)) else { continue };
            seen.push(info.value);
            if !target.supports_capability(Capability(info.value)) {
                add(view.slot(), "the device does not support it".into(), true);
            }
            let (availability, strength) = (&info.availability, Strength::Always);
            declarations.push(Need {
                availability,
                strength,
                version_is_checked: true,
                cause: view.slot(),
            });
        }
        for view in module.section(Section::Extensions) {
            let Some(name) = view.string(0) else { continue };
            let (first, strength) = floor(&name);
            if first > version {
                add(view.slot(), format!("it needs SPIR-V {first}"), strength == Strength::Always);
            }
            if !target.supports_extension(&name) {
                add(view.slot(), "the device does not support it".into(), true);
            }
            declarations
                .extend(prerequisites(&name, &given).map(|e| Need::advised(e, view.slot())));
        }

        // One missing capability is reported once, by its strongest need.
        let is_enforced = |need: &Need| need.strength.is_enforced(target.environment(), &given);
        let is_met = |entry: &Availability| {
            entry.first_version.is_some_and(|first| first <= version)
                && entry.last_version.is_none()
                && (entry.capabilities.is_empty() || given.has_any(entry.capabilities))
        };
        let is_open =
            |need: &Need| need.strength != Strength::Possible && !is_met(need.availability);
        let mut needs: Vec<Need> = self.list.iter().copied().filter(is_open).collect();
        needs.sort_by_key(|need| !is_enforced(need));
        let mut reported: Vec<&[Capability]> = Vec::new();
        for need in declarations.into_iter().chain(needs) {
            let entry = need.availability;
            // A declared capability gives all that its entry lists, so it never lacks one.
            let lacks = !entry.capabilities.is_empty() && !given.has_any(entry.capabilities);
            let is_core = entry.first_version.map_or(entry.extensions.is_empty(), |v| v <= version);
            let (text, is_checked) = if lacks {
                if reported.contains(&entry.capabilities) {
                    continue;
                }
                reported.push(entry.capabilities);
                (lacks_capability(need), true)
            } else if entry.last_version.is_some_and(|last| last < version) {
                (too_new(need, version), true)
            } else if !is_core
                && !entry.extensions.iter().any(|name| extensions.contains(*name))
                && (need.version_is_checked || !comes_with_capability(entry, &given))
            {
                (too_old(need, version), need.version_is_checked)
            } else {
                continue;
            };
            all.push(Unmet {
                error: error(module, need.cause, ErrorKind::Invalid, text),
                is_enforced: is_enforced(&need) && is_checked,
                concern: concern(&need),
            });
        }
        all
    }
}
