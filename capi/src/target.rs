//! Targets and requirements

use crate::boundary::{Out, attempt, give};
use crate::module::{ModuleObject, edit, read};
use crate::pointers::{Array, Text};
use crate::status::Status;
use spvgen::spv::{AddressingModel, Capability, MemoryModel};

/// Sets what the module is meant for, and rewrites nothing. A module that was read has only the
/// rules of SPIR-V itself until then.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_set_target(module: Option<&mut ModuleObject>, target: Text) -> Status {
    attempt(|| {
        edit(module)?.set_target(target.get()?.parse()?);
        Ok(())
    })
}

/// Narrows the target to a device that has only these capabilities and extensions.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_set_device(
    module: Option<&mut ModuleObject>,
    capabilities: Array<u32>,
    extensions: Array<Text>,
) -> Status {
    attempt(|| {
        let (module, capabilities) = (edit(module)?, capabilities.map(|own| Ok(Capability(*own)))?);
        module.set_target(
            module.target().clone().with_device(capabilities, extensions.map(Text::get)?),
        );
        Ok(())
    })
}

/// Makes the target's version a ceiling: `spvgen_finalize` then picks the lowest that fits.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_use_lowest_version(module: Option<&mut ModuleObject>) -> Status {
    attempt(|| edit(module).map(|own| own.set_target(own.target().clone().with_lowest_version())))
}

/// Makes a built or edited module ready to write: its variables' phis, interfaces, capabilities,
/// extensions, memory model and ids.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_finalize(module: Option<&mut ModuleObject>) -> Status {
    attempt(|| edit(module)?.finalize())
}

/// Moves the module to another target and its version, rewriting what that demands.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_retarget(module: Option<&mut ModuleObject>, target: Text) -> Status {
    attempt(|| edit(module)?.retarget(target.get()?.parse()?))
}

/// Removes the capabilities and extensions that are certainly unneeded, and declares what is missing.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_trim_requirements(module: Option<&mut ModuleObject>) -> Status {
    attempt(|| edit(module)?.trim_requirements())
}

/// Declares a capability, and keeps it through finalizing and trimming.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_require_capability(
    module: Option<&mut ModuleObject>,
    capability: u32,
) -> Status {
    attempt(|| edit(module)?.require_capability(Capability(capability)))
}

/// Declares an extension, and keeps it through finalizing and trimming.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_require_extension(
    module: Option<&mut ModuleObject>,
    extension: Text,
) -> Status {
    attempt(|| edit(module)?.require_extension(extension.get()?))
}

/// Whether the capability is declared, or implied by one that is.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_has_capability(
    module: Option<&ModuleObject>,
    capability: u32,
    out: Out<bool>,
) -> Status {
    give(out, || Ok(read(module)?.has_capability(Capability(capability))))
}

/// Whether the extension is declared.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_has_extension(
    module: Option<&ModuleObject>,
    extension: Text,
    out: Out<bool>,
) -> Status {
    give(out, || Ok(read(module)?.declares_extension(extension.get()?)))
}

/// Sets or replaces the addressing and memory model.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_set_memory_model(
    module: Option<&mut ModuleObject>,
    addressing: u32,
    memory: u32,
) -> Status {
    attempt(|| edit(module)?.set_memory_model(AddressingModel(addressing), MemoryModel(memory)))
}
