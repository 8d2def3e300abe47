//! Carrying over the capabilities and extensions that the copies need.

use super::Run;
use crate::error::Result;
use crate::operands;
use crate::spv::{Capability, Op, Section};
use crate::target::requirements::{Choice, Needs};

impl Run<'_, '_> {
    /// Declares all that the source does, and takes back what is then certainly unneeded.
    pub(super) fn carry_requirements(&mut self) -> Result<()> {
        let (source, dest) = (self.importer.source, &mut *self.dest);
        let is_verbatim = self.importer.is_verbatim;
        if let (Some((addressing, memory)), None) = (source.memory_model(), dest.memory_model()) {
            dest.set_memory_model(addressing, memory)?;
        }
        if let (Some(bits), None) = (source.handle_width(), dest.handle_width()) {
            dest.add_global(Op::SamplerImageAddressingModeNV, None, operands![bits])?;
        }
        // A destination without an entry point seems to need `Linkage`, but may get one yet.
        let is_wanted = |capability: &Capability| {
            !dest.declares_capability(*capability)
                && (*capability != Capability::Linkage || self.has_imports || is_verbatim)
        };
        let capabilities: Vec<Capability> = source.capabilities().filter(is_wanted).collect();
        let extensions: Vec<String> =
            source.extensions().filter(|name| !dest.declares_extension(name)).collect();
        capabilities.iter().try_for_each(|each| dest.add_capability(*each))?;
        extensions.iter().try_for_each(|each| dest.add_extension(each))?;
        if is_verbatim || (capabilities.is_empty() && extensions.is_empty()) {
            return Ok(());
        }

        dest.settle_for_scan()?;
        let bodies = self.functions.iter().flat_map(|(_, copy)| dest.view(*copy).insts());
        let insts = dest.between(0, Section::Functions as usize).chain(bodies);
        let needs = Needs::among(insts, dest, dest.target(), &[]);
        let (implied, mut unneeded, mut unneeded_extensions) = {
            let choice = Choice::new(dest, &needs, dest.target(), dest.version(), true);
            (choice.added_capabilities, choice.removed_capabilities, choice.removed_extensions)
        };
        unneeded.retain(|each| capabilities.contains(each));
        unneeded_extensions.retain(|each| extensions.iter().any(|added| added == each));
        unneeded.into_iter().for_each(|each| _ = dest.remove_capability(each));
        unneeded_extensions.into_iter().for_each(|each| _ = dest.remove_extension(each));
        // What was taken back may have implied something that is needed.
        let is_lost =
            |each: &Capability| *each != Capability::Linkage && source.has_capability(*each);
        implied.into_iter().filter(is_lost).try_for_each(|each| dest.add_capability(each))
    }
}
