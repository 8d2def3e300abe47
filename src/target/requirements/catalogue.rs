//! What the grammar and the rules say about capabilities and extensions as a whole.

use super::rules;
use crate::grammar::{self, Availability, kind};
use crate::spv::Capability;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use std::sync::LazyLock;

/// Known capabilities, each once.
#[derive(Clone, Default)]
pub(crate) struct Capabilities(SmallVec<[Capability; 16]>);

impl Capabilities {
    /// Adds the capability and all that it implies.
    pub(super) fn imply(&mut self, capability: Capability) {
        if let (false, Some(info)) = (self.contains(&capability), capability.info()) {
            self.0.push(capability);
            info.availability.capabilities.iter().for_each(|implied| self.imply(*implied));
        }
    }

    pub(super) fn has_any(&self, list: &[Capability]) -> bool {
        list.iter().any(|capability| self.contains(capability))
    }
}

impl FromIterator<Capability> for Capabilities {
    fn from_iter<I: IntoIterator<Item = Capability>>(declared: I) -> Capabilities {
        let mut all = Capabilities::default();
        declared.into_iter().for_each(|capability| all.imply(capability));
        all
    }
}

impl std::ops::Deref for Capabilities {
    type Target = [Capability];

    fn deref(&self) -> &[Capability] {
        &self.0
    }
}

/// Every entry of the grammar except the capabilities themselves.
fn entries() -> impl Iterator<Item = &'static Availability> {
    let extended = grammar::ext_inst_sets().iter().flat_map(|set| set.instructions);
    let kinds = grammar::operand_kinds().iter().filter(|each| ***each != kind::CAPABILITY);
    let enumerants = kinds.flat_map(|each| each.enumerants).map(|info| &info.availability);
    grammar::instructions().iter().chain(extended).map(|info| &info.availability).chain(enumerants)
}

/// Whether every use of the capability is known, so that finding none means there is none.
pub(super) fn is_decided(capability: Capability) -> bool {
    static DECIDED: LazyLock<FxHashSet<Capability>> = LazyLock::new(|| {
        let all = entries().chain(rules::RULED.iter().map(|rule| rule.availability));
        let listed = all.flat_map(|entry| entry.capabilities).copied();
        listed.filter(|capability| !rules::OPEN_ENDED.contains(capability)).collect()
    });
    DECIDED.contains(&capability)
}

/// The extension of this name, if every use of it is known.
pub(super) fn decided_extension(name: &str) -> Option<&'static str> {
    static DECIDED: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
        let capabilities = kind::CAPABILITY.enumerants.iter().map(|info| &info.availability);
        let listed = entries().chain(capabilities).flat_map(|entry| entry.extensions);
        listed.chain(rules::RULED_EXTENSIONS).copied().collect()
    });
    DECIDED.get(name).copied()
}

/// Lower is more portable: Khronos' own, then those of several vendors, then those of one.
pub(super) fn vendor_rank(extension: &str) -> u8 {
    match extension.get(..8) {
        Some("SPV_KHR_") => 1,
        Some("SPV_EXT_") => 2,
        _ => 3,
    }
}
