//! What the verifier found.

use super::rule::{Rule, Severity};
use crate::error::{Error, ErrorKind, ErrorSite, Result};
use crate::ir::{Module, View};

/// All that [`Module::verify_for`] found, in binary order.
#[derive(Debug, Default)]
#[must_use]
pub struct Report {
    faults: Vec<Error>,
    warnings: Vec<Error>,
}

impl Report {
    /// What makes the module invalid. Each shows its instruction, its source line if that is
    /// known, what must hold, and the name of the [rule](Error::rule).
    pub fn faults(&self) -> &[Error] {
        &self.faults
    }

    /// What `spirv-val` lets pass and a driver may not, and what could not be checked because it
    /// is newer than the grammar.
    pub fn warnings(&self) -> &[Error] {
        &self.warnings
    }

    /// One error with a line for each fault, if there is any. Its site is that of the first.
    pub fn into_result(self) -> Result<()> {
        let Some(first) = self.faults.first() else { return Ok(()) };
        let lines: Vec<String> = self.faults.iter().map(Error::to_string).collect();
        let error = Error::new(ErrorKind::Invalid, lines.join("\n"));
        Err(first.site().into_iter().fold(error, Error::at))
    }

    pub(super) fn add(&mut self, severity: Severity, rule: &Rule, error: Error) {
        match severity {
            Severity::Fault => self.faults.push(error.breaking(rule.name)),
            Severity::Warning => self.warnings.push(error.breaking(rule.name)),
        }
    }

    /// Makes a warning of each fault that rests on an instruction which is newer than the grammar,
    /// such as the use of a new type.
    pub(super) fn excuse_unknown(&mut self, module: &Module) {
        if self.faults.is_empty() || module.first_opaque().is_none() {
            return;
        }
        let mut unknown = vec![false; module.index_bound()];
        let rests_on = |view: View<'_>, unknown: &[bool]| {
            let mut parts = view.args().chain(view.ty().map(|ty| *ty));
            parts.any(|part| part.op().info().is_none() || unknown[part.index()])
        };
        for view in module.insts() {
            unknown[view.index()] = rests_on(view, &unknown);
        }
        self.warnings.extend(self.faults.extract_if(.., |fault| match fault.site() {
            Some(ErrorSite::Inst(inst)) => rests_on(module.view(inst), &unknown),
            _ => false,
        }));
    }

    pub(super) fn sort(&mut self, module: &Module) {
        if self.faults.len() < 2 && self.warnings.len() < 2 {
            return;
        }
        let mut places = vec![0; module.index_bound()];
        module.insts().zip(1u32..).for_each(|(view, place)| places[view.index()] = place);
        let place = |error: &Error| match error.site() {
            Some(ErrorSite::Inst(inst)) => places[inst.index()],
            _ => 0,
        };
        self.faults.sort_by_key(place);
        self.warnings.sort_by_key(place);
    }
}
