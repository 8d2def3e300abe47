//! What a module says of itself: capabilities, extensions, imports, memory model and sources.

use super::handles::View;
use crate::ir::storage::Module;
use crate::spv::{
    AddressingModel, Capability, Environment, MemoryModel, Op, Section, SourceLanguage,
};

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
    pub(in crate::ir) fn all_of(&self, op: Op) -> impl Iterator<Item = View<'_>> + Clone {
        self.section(op.section().unwrap_or(Section::Globals)).filter(move |view| view.op() == op)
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

    /// The `OpExtInstImport` of this name.
    pub fn find_set(&self, name: &str) -> Option<View<'_>> {
        self.all_of(Op::ExtInstImport).find(|view| view.string_is(0, name))
    }

    /// The addressing and memory model.
    pub fn memory_model(&self) -> Option<(AddressingModel, MemoryModel)> {
        let view = self.all_of(Op::MemoryModel).next()?;
        Some((view.enumerant(0)?, view.enumerant(1)?))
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

    /// The text of each `OpModuleProcessed`.
    pub fn processes(&self) -> impl Iterator<Item = String> + Clone {
        self.all_of(Op::ModuleProcessed).filter_map(|view| view.string(0))
    }

    /// Whether the module is for OpenCL, by its target or by its memory model.
    pub(crate) fn is_kernel(&self) -> bool {
        matches!(
            self.target.environment(),
            Environment::OpenCl(..) | Environment::OpenClEmbedded(..)
        ) || self.memory_model().is_some_and(|(_, model)| model == MemoryModel::OpenCL)
    }

    /// How many bits an address has, if every pointer has one.
    pub(crate) fn address_width(&self) -> Option<u32> {
        match self.memory_model()?.0 {
            AddressingModel::Physical32 => Some(32),
            AddressingModel::Physical64 => Some(64),
            _ => None,
        }
    }
}
