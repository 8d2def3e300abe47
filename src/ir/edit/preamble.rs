//! Declaring capabilities, extensions, imports, the memory model and sources.

use super::place::Place;
use crate::binary::MAX_INSTRUCTION_WORDS;
use crate::error::Result;
use crate::grammar::ExtInstSet;
use crate::handle::Inst;
use crate::ir::storage::{Module, Operand};
use crate::ir::view::{Source, View};
use crate::operands;
use crate::spv::{AddressingModel, Capability, MemoryModel, Op, Section, Version};

impl Module {
    /// The instructions of `op` whose only operand is `operand`.
    fn statements(&self, op: Op, operand: &Operand) -> Vec<Inst> {
        self.all_of(op)
            .filter(|view| view.operand(0).as_ref() == Some(operand))
            .map(View::inst)
            .collect()
    }

    fn state_once(&mut self, op: Op, operand: Operand) -> Result<Inst> {
        match self.statements(op, &operand).first() {
            Some(found) => Ok(*found),
            None => self.add_global(op, None, &[operand]),
        }
    }

    fn retract(&mut self, op: Op, operand: Operand) -> bool {
        let found = self.statements(op, &operand);
        !found.is_empty() && self.erase_all(&found).is_ok()
    }

    /// Declares a capability, unless it is declared.
    pub fn add_capability(&mut self, capability: Capability) -> Result<()> {
        self.state_once(Op::Capability, capability.into()).map(drop)
    }

    /// Removes a capability's declaration, and says whether there was one.
    pub fn remove_capability(&mut self, capability: Capability) -> bool {
        self.retract(Op::Capability, capability.into())
    }

    /// Declares an extension, unless it is declared.
    pub fn add_extension(&mut self, extension: &str) -> Result<()> {
        self.state_once(Op::Extension, extension.into()).map(drop)
    }

    /// Removes an extension's declaration, and says whether there was one.
    pub fn remove_extension(&mut self, extension: &str) -> bool {
        self.retract(Op::Extension, extension.into())
    }

    /// The `OpExtInstImport` of this name, found or added.
    pub fn import_set(&mut self, name: &str) -> Result<Inst> {
        match self.find_set(name) {
            Some(found) => Ok(found.inst()),
            None => self.add_global(Op::ExtInstImport, None, operands![name]),
        }
    }

    /// Makes a set's grammar known for the imports that are added from now on.
    pub fn add_grammar(&mut self, set: &'static ExtInstSet) {
        self.grammars.insert(0, set);
    }

    /// Sets or replaces the addressing and memory model.
    pub fn set_memory_model(
        &mut self,
        addressing: AddressingModel,
        memory: MemoryModel,
    ) -> Result<()> {
        let operands = operands![addressing, memory];
        let first = self.section(Section::MemoryModel).next().map(View::inst);
        let old = self.all_of(Op::MemoryModel).next().map(View::inst);
        let place = first.map_or(Place::Section(Section::MemoryModel), Place::Before);
        match old {
            Some(old) => self.set_operands(old, operands),
            None => self.insert(place, Op::MemoryModel, None, operands).map(drop),
        }
    }

    /// The `OpString` with this text, found or added.
    pub fn string(&mut self, text: &str) -> Result<Inst> {
        self.intern(Op::String, None, operands![text], &[])
    }

    /// Adds an `OpSource`, and as many `OpSourceContinued` as its text needs.
    pub fn add_source(&mut self, source: &Source) -> Result<Inst> {
        // What is left of an `OpSource` after four words and the NUL.
        const LONGEST: usize = (MAX_INSTRUCTION_WORDS - 4) * 4 - 1;
        let mut parts: Vec<Operand> = Vec::new();
        let mut rest = source.text.as_deref();
        while let Some(text) = rest {
            let (part, tail) = text.split_at(text.floor_char_boundary(LONGEST));
            self.encode(Op::SourceContinued, None, operands![part])?;
            parts.push(part.into());
            rest = Some(tail).filter(|tail| !tail.is_empty());
        }
        let mut parts = parts.into_iter();
        let mut operands: Vec<Operand> = vec![source.language.into(), source.version.into()];
        if source.file.is_some() || source.text.is_some() {
            operands.push(self.string(source.file.as_deref().unwrap_or(""))?.into());
        }
        operands.extend(parts.next());
        let inst = self.add_global(Op::Source, None, &operands)?;
        parts.try_for_each(|part| self.add_global(Op::SourceContinued, None, &[part]).map(drop))?;
        Ok(inst)
    }

    /// Adds an `OpModuleProcessed`.
    pub fn add_process(&mut self, process: &str) -> Result<Inst> {
        self.add_global(Op::ModuleProcessed, None, operands![process])
    }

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
