//! Joining whole modules.

use super::import::Importer;
use super::interfaces::reconcile_interfaces;
use super::origins::Origins;
use super::spec_ids::check_spec_ids;
use super::symbols::{Symbols, drop_exports};
use super::workgroups::{drop_constants, have_one_size, localise, with_workgroups};
use crate::error::{Error, ErrorKind, Result};
use crate::ir::{Module, Operand, View};
use crate::spv::{AddressingModel, Capability, MemoryModel, Op, Section, Target};
use crate::target::{retarget, update_interfaces};
use rustc_hash::{FxHashMap, FxHashSet};
use std::borrow::Cow;

/// Joins modules into one, and resolves their imports against their exports.
#[derive(Clone, Debug, Default)]
pub struct Linker<'m> {
    inputs: Vec<(String, &'m Module)>,
    creates_library: bool,
    allows_partial_linkage: bool,
    allows_pointer_mismatch: bool,
    target: Option<Target>,
}

impl<'m> Linker<'m> {
    /// A linker without modules, which makes a complete program.
    pub fn new() -> Linker<'m> {
        Linker::default()
    }

    /// Adds a module. Errors call it `name`.
    pub fn module(mut self, name: impl Into<String>, module: &'m Module) -> Linker<'m> {
        self.inputs.push((name.into(), module));
        self
    }

    /// Keeps the exports, so that the result can be linked again.
    pub fn create_library(mut self, creates: bool) -> Linker<'m> {
        self.creates_library = creates;
        self
    }

    /// Keeps the imports that nothing exports, which are otherwise errors.
    pub fn allow_partial_linkage(mut self, allows: bool) -> Linker<'m> {
        self.allows_partial_linkage = allows;
        self
    }

    /// Lets an imported function's parameters point at other types than the export's, as those from
    /// LLVM's opaque pointers do. Each call then casts its arguments.
    pub fn allow_pointer_mismatch(mut self, allows: bool) -> Linker<'m> {
        self.allows_pointer_mismatch = allows;
        self
    }

    /// Moves every module to `target`, in place of the newest version among them.
    pub fn target(mut self, target: Target) -> Linker<'m> {
        self.target = Some(target);
        self
    }

    /// The joined module. An error names the symbol or entry point, and the modules it is in.
    pub fn link(&self) -> Result<Module> {
        let modules = self.inputs.iter().map(|(_, module)| *module);
        let Some(newest) = modules.rev().max_by_key(|module| module.version()) else {
            return Err(Error::new(ErrorKind::Undefined, "there is no module to link"));
        };
        let target = self.target.as_ref().unwrap_or(newest.target());
        let version = self.target.as_ref().map_or(newest.version(), Target::version);
        let target = target.clone().with_version(version);
        let models = self.memory_model()?;
        self.check_entry_points()?;
        let inputs = self.reconciled(&target)?;

        let mut linked = Module::new(target);
        if let Some((addressing, memory)) = models {
            linked.set_memory_model(addressing, memory)?;
        }
        let (mut importer, mut symbols) = (Importer::verbatim(newest), Symbols::default());
        let (mut statements, mut origins) = (FxHashSet::default(), Origins::default());
        for ((name, _), module) in self.inputs.iter().zip(&inputs) {
            importer.switch_to(module);
            let roots = roots(module, &mut statements);
            importer.import_all(&mut linked, &roots).map_err(|error| error.context(name))?;
            symbols.add(name, &importer);
            origins.add(name, &importer);
        }
        symbols.resolve(&mut linked, self.allows_partial_linkage, self.allows_pointer_mismatch)?;
        if !self.creates_library {
            drop_exports(&mut linked)?;
        }
        if linked.entry_points().next().is_none() {
            linked.add_capability(Capability::Linkage)?;
        }
        update_interfaces(&mut linked)?;
        if inputs.len() > 1 {
            check_spec_ids(&linked, &origins)?;
            reconcile_interfaces(&mut linked, &origins)?;
        }
        linked.assign_ids()?;
        linked.awaits_finalize = inputs.iter().any(|input| input.awaits_finalize);
        Ok(linked)
    }

    /// The model that all modules share. Logical addressing may widen to buffer addresses.
    fn memory_model(&self) -> Result<Option<(AddressingModel, MemoryModel)>> {
        use AddressingModel as Addressing;
        let mut all = self.inputs.iter().filter_map(|(name, m)| Some((name, m.memory_model()?)));
        let Some((first, mut shared)) = all.next() else { return Ok(None) };
        let narrow = |(addressing, memory)| match addressing {
            Addressing::PhysicalStorageBuffer64 => (Addressing::Logical, memory),
            _ => (addressing, memory),
        };
        let (addressing, memory) = shared;
        for (name, own) in all {
            if narrow(own) != narrow(shared) {
                let message = format!(
                    "the memory models differ: {first} has {addressing} {memory}, and {name} has {} {}",
                    own.0, own.1
                );
                return Err(Error::new(ErrorKind::Invalid, message));
            }
            shared = if own.0 == Addressing::Logical { shared } else { own };
        }
        Ok(Some(shared))
    }

    fn check_entry_points(&self) -> Result<()> {
        let mut homes = FxHashMap::default();
        for (file, module) in &self.inputs {
            for entry in module.entry_points() {
                if let Some(first) = homes.insert((entry.model(), entry.name()), file) {
                    let (stage, name) = (entry.model(), entry.name());
                    let message = format!(
                        "the {stage} entry point {name:?} is defined in both {first} and {file}"
                    );
                    return Err(Error::new(ErrorKind::Invalid, message));
                }
            }
        }
        Ok(())
    }

    /// The modules in one version, and with workgroup sizes that will not reach each other.
    fn reconciled(&self, target: &Target) -> Result<Vec<Cow<'m, Module>>> {
        let has_workgroups = |module: &Module| with_workgroups(module).next().is_some();
        let modules = self.inputs.iter().map(|(_, module)| *module);
        let sized: Vec<&Module> = modules.filter(|module| has_workgroups(module)).collect();
        let (shares_size, mut has_constant) = (have_one_size(&sized), false);
        let mut reconcile = |original: &'m Module| {
            original.refuse_opaque("link")?;
            original.check_complete()?;
            let mut module = Cow::Borrowed(original);
            if original.version() != target.version() || self.target.is_some() {
                retarget(module.to_mut(), target.clone())?;
            }
            let others = sized.len() - usize::from(has_workgroups(original));
            if others == 0 || original.workgroup_constants().next().is_none() {
                return Ok(module);
            }
            if !(shares_size && has_workgroups(original)) {
                localise(module.to_mut(), target)?;
            } else if std::mem::replace(&mut has_constant, true) {
                drop_constants(module.to_mut())?;
            }
            Ok(module)
        };
        let named = |(name, module): &(String, &'m Module)| {
            reconcile(module).map_err(|error: Error| error.context(name))
        };
        self.inputs.iter().map(named).collect()
    }
}

/// All of a module that is copied for its own sake, less the `statements` that are made already.
fn roots<'m>(module: &'m Module, statements: &mut FxHashSet<(Op, Vec<Operand>)>) -> Vec<View<'m>> {
    let is_root = |view: &View| match view.op() {
        // These come with the module, with their targets, or when the result is written.
        Op::Capability | Op::Extension | Op::MemoryModel | Op::TypeForwardPointer => false,
        Op::Source if view.operand_count() > 2 => true,
        Op::Source
        | Op::SourceExtension
        | Op::ModuleProcessed
        | Op::SamplerImageAddressingModeNV => {
            statements.insert((view.op(), view.operands().collect()))
        }
        _ => true,
    };
    // Entry points come last, so that functions and globals keep their order.
    let sections = [
        Section::Imports,
        Section::Sources,
        Section::Processes,
        Section::Globals,
        Section::Functions,
        Section::Graphs,
        Section::Capabilities,
        Section::Extensions,
        Section::MemoryModel,
        Section::EntryPoints,
        Section::ExecutionModes,
    ];
    let all = sections.into_iter().flat_map(|section| module.section(section));
    all.filter(|view| view.is_outermost()).filter(is_root).collect()
}
