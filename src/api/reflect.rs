//! Reflection.

use crate::error::Result;
use crate::ir::Module;
use crate::reflect::{self, Reflection};

impl Module {
    /// Describes the module's entry points, descriptors, push constants and specialisation
    /// constants.
    ///
    /// Refuses structs nested more than 255 deep, and a description of over 128 MiB.
    pub fn reflect(&self) -> Result<Reflection> {
        reflect::reflect(self)
    }
}
