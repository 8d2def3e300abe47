//! What a module says of itself: capabilities, extensions, imports, memory model and sources.

use super::module::Module;
use super::operand::Operand;
use super::place::Place;
use super::view::View;
use crate::binary::MAX_INSTRUCTION_WORDS;
use crate::error::Result;
use crate::grammar::ExtInstSet;
use crate::handle::Inst;
use crate::operands;
use crate::spv::{AddressingModel, Capability, MemoryModel, Op, Section, SourceLanguage};

/// An `OpSource` with its continuations.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Source {
    /// The language.
    pub language: SourceLanguage,
    /// The language's version, such as 450.
    pub version: u32,
    /// The file's name.
    pub file: Option<String>,
    /// The file's text.
    pub text: Option<String>,
}

impl Source {
    /// A source with no file or text.
    pub fn new(language: SourceLanguage, version: u32) -> Source {
        Source { language, version, file: None, text: None }
    }
}

impl Module {
    fn all_of(&self, op: Op) -> impl Iterator<Item = View<'_>> + Clone {
        self.section(op.section().unwrap_or(Section::Globals)).filter(move |view| view.op() == op)
    }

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

    /// The declared capabilities.
    pub fn capabilities(&self) -> impl Iterator<Item = Capability> + Clone {
        self.all_of(Op::Capability).filter_map(|view| view.enumerant(0))
    }

    /// Whether an `OpCapability` names exactly this capability.
    pub fn declares_capability(&self, capability: Capability) -> bool {
        self.capabilities().any(|declared| declared == capability)
    }

    /// Whether the capability is declared, or implied by one that is.
    pub fn has_capability(&self, capability: Capability) -> bool {
        self.declares_capability(capability)
            || self.capabilities().any(|declared| declared.with_implied().contains(&capability))
    }

    /// Whether control flow must be structured: in a shader, and in a module that does not yet say
    /// whether it is one.
    pub fn is_structured(&self) -> bool {
        self.has_capability(Capability::Shader) || !self.has_capability(Capability::Kernel)
    }

    /// Declares a capability, unless it is declared.
    pub fn add_capability(&mut self, capability: Capability) -> Result<()> {
        self.state_once(Op::Capability, capability.into()).map(drop)
    }

    /// Removes a capability's declaration, and says whether there was one.
    pub fn remove_capability(&mut self, capability: Capability) -> bool {
        self.retract(Op::Capability, capability.into())
    }

    /// How many bits an image or sampler has as a bindless handle.
    pub(crate) fn handle_width(&self) -> Option<u32> {
        self.all_of(Op::SamplerImageAddressingModeNV).next()?.literal(0)
    }

    /// The declared extensions.
    pub fn extensions(&self) -> impl Iterator<Item = String> + Clone {
        self.all_of(Op::Extension).filter_map(|view| view.string(0))
    }

    /// Whether an `OpExtension` names this extension.
    pub fn declares_extension(&self, extension: &str) -> bool {
        self.all_of(Op::Extension).any(|view| view.string_is(0, extension))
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

    /// The `OpExtInstImport` of this name.
    pub fn find_set(&self, name: &str) -> Option<View<'_>> {
        self.all_of(Op::ExtInstImport).find(|view| view.string_is(0, name))
    }

    /// Makes a set's grammar known for the imports that are added from now on.
    pub fn add_grammar(&mut self, set: &'static ExtInstSet) {
        self.grammars.insert(0, set);
    }

    /// The addressing and memory model.
    pub fn memory_model(&self) -> Option<(AddressingModel, MemoryModel)> {
        let view = self.all_of(Op::MemoryModel).next()?;
        Some((view.enumerant(0)?, view.enumerant(1)?))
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

    /// The sources, each with its text in one piece.
    pub fn sources(&self) -> impl Iterator<Item = Source> {
        self.all_of(Op::Source).filter_map(|view| {
            let rest = std::iter::successors(view.next(), |view| view.next());
            let rest = rest.take_while(|next| next.op() == Op::SourceContinued);
            let text = view.string_bytes(3).map(|first| {
                let bytes: Vec<u8> =
                    first.chain(rest.flat_map(|part| part.string_bytes(0)).flatten()).collect();
                String::from_utf8_lossy(&bytes).into_owned()
            });
            let file = view.arg(2).and_then(|file| file.string(0));
            Some(Source { language: view.enumerant(0)?, version: view.literal(1)?, file, text })
        })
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

    /// The text of each `OpModuleProcessed`.
    pub fn processes(&self) -> impl Iterator<Item = String> + Clone {
        self.all_of(Op::ModuleProcessed).filter_map(|view| view.string(0))
    }

    /// Adds an `OpModuleProcessed`.
    pub fn add_process(&mut self, process: &str) -> Result<Inst> {
        self.add_global(Op::ModuleProcessed, None, operands![process])
    }
}
