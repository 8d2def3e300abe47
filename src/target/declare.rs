//! Declaring what a module needs: interfaces, models, capabilities and extensions.

use super::requirements::{Choice, Interface, Leniency, Listing, Needs};
use crate::analysis::CallGraph;
use crate::error::Result;
use crate::ir::{Inst, Module};
use crate::spv::{AddressingModel, Capability, MemoryModel, Version};
use smallvec::SmallVec;

/// Each entry point whose interface must change, with the new one.
type NewInterfaces = Vec<(Inst, Vec<Inst>)>;

/// The declarations to add and remove.
pub(super) struct Declarations {
    added_capabilities: SmallVec<[Capability; 8]>,
    removed_capabilities: Vec<Capability>,
    added_extensions: Vec<&'static str>,
    removed_extensions: Vec<&'static str>,
}

impl Declarations {
    pub(super) fn of(choice: Choice<'_>, leniency: Leniency) -> Result<Declarations> {
        if let Some(error) = choice.refusal(leniency) {
            return Err(error);
        }
        Ok(Declarations {
            added_extensions: choice.added_extensions().collect(),
            added_capabilities: choice.added_capabilities,
            removed_capabilities: choice.removed_capabilities,
            removed_extensions: choice.removed_extensions,
        })
    }

    pub(super) fn apply(self, module: &mut Module) -> Result<()> {
        self.removed_capabilities.into_iter().for_each(|each| _ = module.remove_capability(each));
        self.removed_extensions.into_iter().for_each(|each| _ = module.remove_extension(each));
        self.added_capabilities.into_iter().try_for_each(|each| module.add_capability(each))?;
        self.added_extensions.into_iter().try_for_each(|each| module.add_extension(each))?;
        let pinned = module.pinned.clone();
        pinned.capabilities.into_iter().try_for_each(|each| module.add_capability(each))?;
        pinned.extensions.iter().try_for_each(|each| module.add_extension(each))
    }
}

pub(crate) fn update_interfaces(module: &mut Module) -> Result<()> {
    module.settle_for_scan()?;
    let interfaces = Interface::all(module, &module.module_analysis::<CallGraph>());
    set_interfaces(module, new_interfaces(module, &interfaces, module.version()))
}

pub(crate) fn update_memory_model(module: &mut Module) -> Result<()> {
    let models = needs(module)?.models;
    set_models(module, models)
}

pub(crate) fn declare_requirements(module: &mut Module) -> Result<()> {
    declare_exactly(module, false, Leniency::NewerExtensions)
}

pub(crate) fn trim_requirements(module: &mut Module) -> Result<()> {
    module.refuse_opaque("trim capabilities")?;
    declare_exactly(module, true, Leniency::NewerExtensions)
}

pub(super) fn declare_exactly(module: &mut Module, trims: bool, leniency: Leniency) -> Result<()> {
    let needs = needs(module)?;
    let choice = Choice::new(module, &needs, &module.target, module.version(), trims);
    Declarations::of(choice, leniency)?.apply(module)
}

fn needs(module: &mut Module) -> Result<Needs> {
    module.settle_for_scan()?;
    let interfaces = Interface::all(module, &module.module_analysis::<CallGraph>());
    Ok(Needs::of(module, &module.target, &interfaces))
}

pub(super) fn new_interfaces(
    module: &Module,
    interfaces: &[Interface<'_>],
    version: Version,
) -> NewInterfaces {
    // Words that are not understood may be uses.
    let keeps_unused = module.first_opaque().is_some();
    let mut listing = Listing::new(module);
    let changed = interfaces.iter().filter_map(|interface| {
        let wanted = interface.wanted(version, keeps_unused, &mut listing);
        (!interface.lists(&wanted)).then(|| (interface.entry.inst(), wanted))
    });
    changed.collect()
}

pub(super) fn set_interfaces(module: &mut Module, interfaces: NewInterfaces) -> Result<()> {
    interfaces.into_iter().try_for_each(|(entry, wanted)| module.set_interface(entry, &wanted))
}

pub(super) fn set_models(
    module: &mut Module,
    (addressing, memory): (AddressingModel, MemoryModel),
) -> Result<()> {
    match module.memory_model() == Some((addressing, memory)) {
        true => Ok(()),
        false => module.set_memory_model(addressing, memory),
    }
}
