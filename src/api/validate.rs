//! Verifying.

use crate::error::Result;
use crate::ir::Module;
use crate::spv::Target;
use crate::validate;
use crate::validate::{Options, Report};

impl Module {
    /// Checks the module for its own [target](Module::target). The error lists every fault.
    ///
    /// Missing capabilities and interface entries are faults, so [finalize](Module::finalize) a
    /// built module first.
    pub fn verify(&self) -> Result<()> {
        validate::verify(self)
    }

    /// The check that [`opt::optimize`](crate::opt::optimize) and the commands make of their result.
    ///
    /// It follows the module's own target, but allows [what any device may](Options::any_device),
    /// and `Linkage` in a library. Of a module that was built and not finalized, or has no memory
    /// model, it checks what [finalizing](Module::finalize) would make.
    pub fn verify_result(&self) -> Result<()> {
        self.verify_result_with(&Options::any_device())
    }

    /// [`Module::verify_result`] with other options, such as those for code that awaits legalisation.
    pub fn verify_result_with(&self, options: &Options) -> Result<()> {
        validate::verify_result(self, options)
    }

    /// Checks the module for `target`, and gives each fault and warning by itself.
    pub fn verify_for(&self, target: &Target) -> Report {
        self.verify_with(target, &Options::new())
    }

    /// [`Module::verify_for`] on a device that allows more, or has other limits.
    pub fn verify_with(&self, target: &Target, options: &Options) -> Report {
        validate::verify_with(self, target, options)
    }
}
