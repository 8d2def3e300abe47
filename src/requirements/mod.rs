//! The capabilities, extensions and versions that a module needs, each with its cause.
//!
//! [`Module::requirements`] changes nothing. [`Module::finalize`] declares what it finds.
//!
//! ```
//! use spvgen::spv::Capability;
//! use spvgen::{Module, Target};
//!
//! let mut module = Module::new(Target::VULKAN_1_1);
//! let double = module.float_type(64)?;
//! module.add_capability(Capability::Int64)?;
//!
//! let found = module.requirements();
//! let needed = found.capabilities().iter().find(|each| *each.item() == Capability::Float64).unwrap();
//! assert_eq!(needed.cause(), Some(double.inst()));
//! assert!(needed.is_missing());
//! assert_eq!(found.unneeded_capabilities(), [Capability::Int64]);
//! # Ok::<(), spvgen::Error>(())
//! ```

mod catalogue;
mod choose;
mod digest;
mod explain;
mod interface;
mod report;
mod rules;
mod scan;
mod triggers;

pub use report::{Requirement, Requirements};

pub(crate) use choose::Choice;
pub(crate) use interface::{Interface, Listing, may_list};
pub(crate) use scan::Needs;

use crate::error::Result;
use crate::ir::Module;
use crate::spv::{Capability, Version};

impl Module {
    /// Declares a capability, and keeps it through [`Module::finalize`] and trimming.
    pub fn require_capability(&mut self, capability: Capability) -> Result<()> {
        self.add_capability(capability)?;
        if !self.pinned.capabilities.contains(&capability) {
            self.pinned.capabilities.push(capability);
        }
        Ok(())
    }

    /// Declares an extension, and keeps it through [`Module::finalize`] and trimming.
    pub fn require_extension(&mut self, extension: &str) -> Result<()> {
        self.add_extension(extension)?;
        if !self.pinned.extensions.iter().any(|known| known == extension) {
            self.pinned.extensions.push(extension.into());
        }
        Ok(())
    }

    /// Makes [`Module::finalize`] give the module this version or a later one.
    pub fn require_version(&mut self, version: Version) {
        self.pinned.version = self.pinned.version.max(Some(version));
    }
}
