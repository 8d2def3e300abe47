//! Linkage and extraction.

use crate::error::Result;
use crate::ir::{Inst, Module};
use crate::link;

impl Module {
    /// Exports a function or global variable as `name`, and declares `Linkage`.
    pub fn mark_export(&mut self, inst: impl Into<Inst>, name: &str) -> Result<()> {
        link::mark_export(self, inst.into(), name)
    }

    /// Turns a function or global variable into an import of `name`, and declares `Linkage`.
    ///
    /// A function loses its body, and a variable its initialiser.
    pub fn mark_import(&mut self, inst: impl Into<Inst>, name: &str) -> Result<()> {
        link::mark_import(self, inst.into(), name)
    }

    /// A new module with one entry point, its execution modes, and only what they need.
    ///
    /// `entry_point` is an `OpEntryPoint`, as [`EntryPoint::inst`](crate::ir::EntryPoint::inst)
    /// gives. Sources, debug information and unused inputs and outputs stay with it.
    pub fn extract_entry_point(&self, entry_point: impl Into<Inst>) -> Result<Module> {
        link::extract_entry_point(self, entry_point.into())
    }
}
