//! Which input each global of the linked module came from.

use super::import::Importer;
use crate::ir::{SideTable, View};
use crate::spv::Section;

#[derive(Default)]
pub(super) struct Origins<'n> {
    files: Vec<&'n str>,
    /// For each variable and specialisation constant, the first input that has it.
    inputs: SideTable<usize>,
}

impl<'n> Origins<'n> {
    /// Adds the globals of a module that has been imported whole.
    pub(super) fn add(&mut self, file: &'n str, importer: &Importer<'_>) {
        let globals = importer.source().section(Section::Globals);
        for view in globals.filter(|view| view.op().is_variable() || view.op().is_spec_constant()) {
            if let Some(copy) = importer.get(view.inst()) {
                self.inputs.get_or_insert_with(copy, || self.files.len());
            }
        }
        self.files.push(file);
    }

    /// Whether linking has brought the two together. What one input had is its own affair.
    pub(super) fn differ(&self, first: View<'_>, second: View<'_>) -> bool {
        self.inputs.get(first) != self.inputs.get(second)
    }

    /// Names two globals, each with its input.
    pub(super) fn both(&self, first: View<'_>, second: View<'_>) -> String {
        let file = |view| self.inputs.get(view).map_or("", |at| self.files[*at]);
        format!("`{first}` of {} and `{second}` of {}", file(first), file(second))
    }
}
