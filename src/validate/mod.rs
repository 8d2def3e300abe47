//! The rules of the specifications. Each file lists the rules of one area, and then checks them.

#[macro_use]
mod rule;

mod built_in_rules;
mod holds;
mod options;
mod report;
mod sources;
mod stated;

macro_rules! areas {
    ($($area:ident),*) => {
        /// Every rule of the verifier.
        pub fn rules() -> impl Iterator<Item = &'static Rule> {
            let plain = [$($area::RULES),*].into_iter().flatten().copied();
            plain.chain(built_in_rules::all())
        }
    };
}

mod access;
mod annotations;
mod branches;
mod built_ins;
mod constants;
mod cooperative;
mod debug_info;
mod decorations;
mod entry_points;
mod extended;
mod functions;
mod globals;
mod graphs;
mod header;
mod images;
mod instructions;
mod interfaces;
mod layout;
mod lint;
mod modes;
mod numbers;
mod operands;
mod pointers;
mod scopes;
mod stages;
mod tensors;
mod types;
mod variables;

areas!(
    header,
    operands,
    annotations,
    decorations,
    globals,
    types,
    constants,
    variables,
    layout,
    entry_points,
    modes,
    interfaces,
    built_ins,
    stages,
    functions,
    branches,
    access,
    pointers,
    scopes,
    numbers,
    images,
    cooperative,
    tensors,
    graphs,
    extended,
    debug_info,
    lint
);

pub use options::{DescriptorLayout, Options};
pub use report::Report;
pub use rule::{Rule, Severity};

use crate::analysis::{CallGraph, Locations};
use crate::error::{Error, ErrorKind, Result};
use crate::ir::{Module, ModuleAnalysis, NONE, SideTable, Slot, View};
use crate::spv::{
    AddressingModel, Capability, Decoration, Environment, MemoryModel, Op, Section, Target,
};
use crate::target::requirements::{Capabilities, Interface};
use holds::Holds;
use rustc_hash::FxHashSet;
use stages::Reach;
use stated::Stated;
use std::fmt::Display;

pub(crate) fn verify(module: &Module) -> Result<()> {
    verify_with(module, module.target(), &Options::new()).into_result()
}

pub(crate) fn verify_with(module: &Module, target: &Target, options: &Options) -> Report {
    let module = &*module.in_order();
    let mut verifier = Verifier::new(module, target, options);
    verifier.check_all();
    verifier.report.excuse_unknown(module);
    verifier.report.sort(module);
    verifier.report
}

/// What a job checks before it hands a module on.
pub(crate) fn verify_result(module: &Module, options: &Options) -> Result<()> {
    if module.awaits_finalize || module.memory_model().is_none() {
        let mut finished = module.clone();
        crate::target::finalize(&mut finished)?;
        return verify_as_library_or_program(&finished, options);
    }
    verify_as_library_or_program(module, options)
}

pub(crate) fn verify_as_library_or_program(module: &Module, options: &Options) -> Result<()> {
    let is_library = module.declares_capability(Capability::Linkage) && {
        let mut decorations = module.section(Section::Annotations).filter_map(View::as_decoration);
        module.entry_points().next().is_none()
            || decorations.any(|own| own.kind() == Decoration::LinkageAttributes)
    };
    verify_with(module, module.target(), &options.clone().allow_linkage(is_library)).into_result()
}

const AHEAD: Slot = NONE;
const GLOBAL: Slot = Slot::MAX;
const SPECIAL: Slot = Slot::MAX - 1;

/// What is known of one instruction.
#[derive(Clone, Copy, Default)]
struct Note {
    /// `AHEAD` until the walk in binary order passes it. Then, for an ordinary value, `GLOBAL` or
    /// the block from which on it may be used; for anything else, `SPECIAL`.
    home: Slot,
    /// Its place in [`Verifier::stated`]. Those of its members follow.
    stated: u32,
    holds: Holds,
    /// A label's place among the blocks of its function, a type's depth of structs, or a
    /// function's [`Reach`].
    number: u32,
}

struct Verifier<'m> {
    module: &'m Module,
    target: &'m Target,
    options: &'m Options,
    report: Report,
    /// A rule is reported once for an instruction.
    reported: FxHashSet<(Slot, &'static str, bool)>,
    /// Whether what is found now is only a warning.
    is_advising: bool,
    /// How often a rule was found broken so that the module is invalid.
    fault_count: usize,
    capabilities: Capabilities,
    is_shader: bool,
    is_vulkan: bool,
    /// Whether pointers other than buffer device addresses have no address.
    is_logical: bool,
    has_vulkan_memory: bool,
    has_untyped_pointers: bool,
    /// By slot.
    notes: Vec<Note>,
    /// The first is that of everything without a decoration.
    stated: Vec<Stated>,
    /// The decorations that `stated` has no bit for, with their targets and members.
    rare_decorations: FxHashSet<(Slot, Option<u32>, Decoration)>,
    /// What any type of the module holds.
    held: Holds,
    /// The entry points that reach the function that is being checked.
    reach: Reach,

    local_variables: usize,
    /// The most vertices, and the most primitives, of any mesh shader.
    mesh_counts: [u32; 2],
    /// The constant that is the built-in `WorkgroupSize`.
    workgroup_size: Option<View<'m>>,
    /// What can be judged only when every function has been seen.
    variable_pointers: Vec<View<'m>>,
    layouts: layout::Layouts,
    locations: Option<Locations>,
    sources: sources::Sources,
    /// The graph that each instruction is in.
    graphs: Option<SideTable<Slot>>,
}

impl<'m> Verifier<'m> {
    fn new(module: &'m Module, target: &'m Target, options: &'m Options) -> Verifier<'m> {
        let (addressing, memory) = module.memory_model().unzip();
        let capabilities: Capabilities = module.capabilities().collect();
        Verifier {
            module,
            target,
            options,
            report: Report::default(),
            reported: FxHashSet::default(),
            fault_count: 0,
            is_advising: false,
            is_shader: capabilities.contains(&Capability::Shader),
            has_untyped_pointers: capabilities.contains(&Capability::UntypedPointersKHR),
            capabilities,
            is_vulkan: matches!(target.environment(), Environment::Vulkan(..)),
            is_logical: matches!(
                addressing,
                Some(AddressingModel::Logical | AddressingModel::PhysicalStorageBuffer64)
            ),
            has_vulkan_memory: memory == Some(MemoryModel::Vulkan),
            notes: vec![Note::default(); module.index_bound()],
            stated: Vec::new(),
            rare_decorations: FxHashSet::default(),
            held: Holds::empty(),
            reach: Reach::default(),

            local_variables: 0,
            mesh_counts: [0; 2],
            workgroup_size: None,
            variable_pointers: Vec::new(),
            layouts: layout::Layouts::default(),
            locations: None,
            sources: sources::Sources::default(),
            graphs: None,
        }
    }

    fn check_all(&mut self) {
        let module = self.module;
        let calls = CallGraph::compute(module);
        let interfaces = Interface::all(module, &calls);
        self.gather_decorations();
        self.check_header();
        self.check_globals();
        self.check_annotations();
        self.check_entry_points(&interfaces, &calls);
        self.check_functions();
        self.check_graphs();
        self.check_markers();
        self.check_variable_pointers();
        self.check_declarations(&interfaces);
        if self.options.lint && self.fault_count == 0 {
            self.lint(&calls);
        }
    }

    #[inline]
    fn pass(&mut self, view: View<'_>, home: Slot) {
        let is_ordinary = view.node.has_type()
            && !matches!(view.op(), Op::Function | Op::SampledImage)
            && !(view.op().is_ext_inst() && view.is_non_semantic());
        self.notes[view.index()].home = if is_ordinary { home } else { SPECIAL };
    }

    #[inline]
    fn is_passed(&self, view: View<'_>) -> bool {
        self.notes[view.index()].home != AHEAD
    }

    fn has(&self, capability: Capability) -> bool {
        self.capabilities.contains(&capability)
    }

    fn is_opencl(&self) -> bool {
        matches!(
            self.target.environment(),
            Environment::OpenCl(..) | Environment::OpenClEmbedded(..)
        )
    }

    /// Reports what `describe` says, if the rule binds here.
    fn record(&mut self, rule: &'static Rule, describe: impl FnOnce() -> Error) {
        if let Some(severity) = rule.severity(self.target.environment()) {
            let severity = if self.is_advising { Severity::Warning } else { severity };
            self.fault_count += usize::from(severity == Severity::Fault);
            self.report.add(severity, rule, describe());
        }
    }

    #[cold]
    #[inline(never)]
    fn record_at(&mut self, view: View<'_>, rule: &'static Rule, cause: &dyn Display) {
        let applies = rule.severity(self.target.environment()).is_some();
        if applies && self.reported.insert((view.slot(), rule.name, self.is_advising)) {
            self.record(rule, || view.error(ErrorKind::Invalid, cause));
        }
    }

    #[cold]
    fn fault(&mut self, view: View<'_>, rule: &'static Rule) {
        self.record_at(view, rule, rule);
    }

    /// [`Verifier::fault`], with what was found before the rule's sentence.
    #[cold]
    fn fault_with(&mut self, view: View<'_>, rule: &'static Rule, found: impl Display) {
        self.record_at(view, rule, &format_args!("{found}; {rule}"));
    }

    #[inline]
    fn require(&mut self, holds: bool, view: View<'_>, rule: &'static Rule) {
        if !holds {
            self.fault(view, rule);
        }
    }

    /// Runs `check`. With `is_advice`, `spirv-val` lets this case pass, so its faults are warnings.
    #[inline]
    fn advising(&mut self, is_advice: bool, check: impl FnOnce(&mut Self)) {
        let before = self.is_advising;
        self.is_advising |= is_advice;
        check(self);
        self.is_advising = before;
    }

    /// [`Verifier::require`] in a case that `spirv-val` lets pass.
    #[inline]
    fn advise(&mut self, holds: bool, view: View<'_>, rule: &'static Rule) {
        self.advising(true, |verifier| verifier.require(holds, view, rule));
    }

    #[inline]
    fn limit(&mut self, view: View<'_>, rule: &'static Rule, count: usize, most: u32) {
        if count > most as usize {
            self.fault_with(view, rule, format_args!("{count} is more than {most}"));
        }
    }
}
