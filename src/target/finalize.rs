//! Making a built or edited module ready to write.

use super::declare::{Declarations, new_interfaces, set_interfaces, set_models};
use super::fragment::FragmentNeeds;
use super::locals::strip_layouts;
use super::retarget::change_version;
use super::{clashes, volatile};
use crate::analysis::CallGraph;
use crate::error::{Error, ErrorKind, Result};
use crate::ir::{Module, ModuleAnalysis, View};
use crate::spv::Version;
use crate::target::requirements::{Choice, Interface, Leniency, Needs};

pub(crate) fn finalize(module: &mut Module) -> Result<()> {
    module.finish_drafts(None)?;
    module.check_complete()?;
    module
        .drafts
        .retyped
        .iter()
        .filter_map(|inst| module.get(*inst))
        .try_for_each(View::check_types)?;
    module.drafts.retyped.clear();
    let mut copies = std::mem::take(&mut module.drafts.spare_copies);
    let is_idle = |copy: View| copy.uses().chain(copy.annotation_uses()).next().is_none();
    copies.retain(|copy| module.get(*copy).is_some_and(is_idle));
    module.erase_all(&copies)?;
    module.settle_for_scan()?;
    let calls = CallGraph::compute(module);
    let interfaces = Interface::all(module, &calls);
    let fragment = FragmentNeeds::of(&interfaces);
    if !fragment.is_empty() {
        // A new mode can need a capability in turn.
        return fragment.apply(module).and_then(|()| finalize(module));
    }
    clashes::check(module, &interfaces, &calls)?;
    let changing = volatile::changing_built_ins(module, &interfaces);
    let needs = Needs::of(module, &module.target, &interfaces);
    let memory_model = needs.models.1;
    let choice = Choice::in_fitting_version(module, &needs, &module.target, false);
    let version = choice.version();
    check_version(module, version)?;
    if choice.uses_removed() && (version != module.version() || !module.target.version_is_fixed()) {
        drop(choice);
        change_version(module, module.target.clone(), version)?;
    } else if choice.uses_removed()
        && let Some(refusal) = choice.refusal(Leniency::of_move(version, version))
    {
        // The version stays, but a layout on a local may only have come along with a loaded value.
        drop(choice);
        return if strip_layouts(module)? { finalize(module) } else { Err(refusal) };
    } else {
        let declarations = Declarations::of(choice, Leniency::of_move(module.version(), version))?;
        let interfaces = new_interfaces(module, &interfaces, version);
        set_interfaces(module, interfaces)?;
        set_models(module, needs.models)?;
        declarations.apply(module)?;
        module.set_header_version(version);
    }
    changing.into_iter().try_for_each(|own| volatile::mark(module, own, memory_model).map(drop))?;
    module.awaits_finalize = false;
    if module.first_opaque().is_none() { module.assign_ids() } else { Ok(()) }
}

/// Refuses a version that the target's environment does not accept.
fn check_version(module: &Module, version: Version) -> Result<()> {
    let target = &module.target;
    let is_required = module.pinned.version == Some(version);
    let message = match is_required {
        _ if version <= target.version() => return Ok(()),
        true if target.environment().accepts(version) => return Ok(()),
        true => format!("SPIR-V {version} is required, which {target} does not accept"),
        false => format!("the module is SPIR-V {version}, too new for {target}; retarget it"),
    };
    Err(Error::new(ErrorKind::Unsupported, message))
}
