//! The rules of the specifications.

mod annotations;
mod debug_info;
mod entry_points;
mod functions;
mod globals;
mod layout;
mod operands;
mod pointers;

use crate::analysis::{CallGraph, Dominators};
use crate::error::{Error, ErrorKind, ErrorSite, Result};
use crate::ir::{Module, NONE, PENDING, Slot, View};
use crate::spv::{AddressingModel, Capability, Environment, Op, Section, Target};
use crate::target::requirements::{Interface, Needs};
use std::fmt::Display;
use std::sync::Arc;

/// All that [`Module::verify_for`] found, in binary order.
#[derive(Debug, Default)]
#[must_use]
pub struct Report {
    faults: Vec<Error>,
    warnings: Vec<Error>,
}

impl Report {
    /// What makes the module invalid. Each shows its instruction and, if known, its source line.
    pub fn faults(&self) -> &[Error] {
        &self.faults
    }

    /// What a validator for the environment lets pass and a driver may not, and what could not be
    /// checked because it is newer than the grammar.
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
}

pub(crate) fn verify(module: &Module) -> Result<()> {
    verify_for(module, module.target()).into_result()
}

pub(crate) fn verify_for(module: &Module, target: &Target) -> Report {
    let module = &*module.in_order();
    let mut verifier = Verifier::new(module, target);
    verifier.check_all();
    let mut report = verifier.report;
    if report.faults.len() > 1 || report.warnings.len() > 1 {
        let mut places = vec![0; module.index_bound()];
        module.insts().zip(1u32..).for_each(|(view, place)| places[view.index()] = place);
        let place = |error: &Error| match error.site() {
            Some(ErrorSite::Inst(inst)) => places[inst.index()],
            _ => 0,
        };
        report.faults.sort_by_key(place);
        report.warnings.sort_by_key(place);
    }
    report
}

const AHEAD: Slot = NONE;
const GLOBAL: Slot = Slot::MAX;
const SPECIAL: Slot = Slot::MAX - 1;

struct Verifier<'m> {
    module: &'m Module,
    target: &'m Target,
    report: Report,
    is_shader: bool,
    is_vulkan: bool,
    /// Whether pointers other than buffer device addresses have no address.
    is_logical: bool,
    /// By slot: `AHEAD` until the walk in binary order passes the instruction. Then, for an ordinary
    /// value, `GLOBAL` or the block from which on it may be used; for anything else, `SPECIAL`.
    homes: Vec<Slot>,
    /// Stands for every function of one block that branches nowhere.
    straight_line: Option<Arc<Dominators>>,
    /// By slot, for a label: its place among the blocks of its function.
    block_numbers: Vec<u32>,
    /// Instructions that only some stages may run.
    staged: Vec<View<'m>>,
}

impl<'m> Verifier<'m> {
    fn new(module: &'m Module, target: &'m Target) -> Verifier<'m> {
        let addressing = module.memory_model().map(|(addressing, _)| addressing);
        Verifier {
            module,
            target,
            report: Report::default(),
            is_shader: module.has_capability(Capability::Shader),
            is_vulkan: matches!(target.environment(), Environment::Vulkan(..)),
            is_logical: matches!(
                addressing,
                Some(AddressingModel::Logical | AddressingModel::PhysicalStorageBuffer64)
            ),
            homes: vec![AHEAD; module.index_bound()],
            straight_line: None,
            block_numbers: vec![0; module.index_bound()],
            staged: Vec::new(),
        }
    }

    #[inline]
    fn pass(&mut self, view: View<'_>, home: Slot) {
        let is_ordinary = view.node.has_type()
            && !matches!(view.op(), Op::Function | Op::SampledImage)
            && !(view.op().is_ext_inst() && view.is_non_semantic());
        self.homes[view.index()] = if is_ordinary { home } else { SPECIAL };
    }

    #[inline]
    fn is_passed(&self, view: View<'_>) -> bool {
        self.homes[view.index()] != AHEAD
    }

    #[cold]
    fn fault(&mut self, view: View<'_>, cause: impl Display) {
        self.report.faults.push(view.error(ErrorKind::Invalid, cause));
    }

    #[inline]
    fn require(&mut self, holds: bool, view: View<'_>, cause: &str) {
        if !holds {
            self.fault(view, cause);
        }
    }

    fn check_all(&mut self) {
        let module = self.module;
        self.check_header();
        for view in module.between(PENDING, PENDING + 1).filter(|view| !view.is_defined()) {
            self.fault(view, "it was declared and never defined or placed");
        }
        self.check_globals();
        self.check_functions();
        self.check_annotations();
        self.check_markers();

        let calls = module.module_analysis::<CallGraph>();
        let interfaces = Interface::all(module, &calls);
        self.check_entry_points(&interfaces, &calls);
        let needs = Needs::of(module, self.target, &interfaces);
        for unmet in needs.unmet(module, self.target) {
            let report = &mut self.report;
            let list = if unmet.is_enforced { &mut report.faults } else { &mut report.warnings };
            list.push(unmet.error);
        }
    }

    fn check_header(&mut self) {
        let (version, target) = (self.module.version(), self.target);
        let models = self.module.section(Section::MemoryModel);
        let mut models = models.filter(|view| view.op() == Op::MemoryModel);
        let mut causes = Vec::new();
        if models.next().is_none() {
            causes.push("the module has no OpMemoryModel".into());
        }
        models.for_each(|extra| self.fault(extra, "the module already has a memory model"));
        if version > target.version() {
            causes.push(format!("the module is SPIR-V {version}, too new for {target}"));
        }
        self.report
            .faults
            .extend(causes.into_iter().map(|cause| Error::new(ErrorKind::Invalid, cause)));
    }
}
