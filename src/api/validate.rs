//! Verifying.

use crate::error::Result;
use crate::ir::Module;
use crate::spv::Target;
use crate::validate;
use crate::validate::Report;

impl Module {
    /// Checks the module for its own [target](Module::target). The error lists every fault.
    ///
    /// Missing capabilities and interface entries are faults, so [finalize](Module::finalize) a
    /// built module first.
    pub fn verify(&self) -> Result<()> {
        validate::verify(self)
    }

    /// Checks the module for `target`, and gives each fault and warning by itself.
    pub fn verify_for(&self, target: &Target) -> Report {
        validate::verify_for(self, target)
    }
}
