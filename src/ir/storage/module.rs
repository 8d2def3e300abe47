//! The module itself: its state and its header.

use super::cache::Cache;
use super::drafts::Drafts;
use super::interner::Interner;
use super::node::{NONE, Node, Slot};
use super::operand::Operand;
use super::positions::Positions;
use super::signatures::Signatures;
use super::store::Store;
use super::use_lists::UseLists;
use crate::binary::{Header, Import};
use crate::error::Result;
use crate::grammar::ExtInstSet;
use crate::handle::Type;
use crate::spv::{Capability, Section, Target, Version};
use rustc_hash::FxHashMap;
use std::sync::{Arc, OnceLock};

/// The sentinel after the real sections. What is declared and not yet placed follows it.
pub(crate) const PENDING: usize = Section::ALL.len();
/// One for each section, one for what is pending, and one that ends the list.
pub(crate) const SENTINELS: usize = PENDING + 2;

/// A SPIR-V module as a graph, whose operands refer to instructions rather than ids.
///
/// What was read and not edited is written back word for word.
///
/// ```
/// use spvgen::spv::{AddressingModel, Capability, MemoryModel};
/// use spvgen::{Module, Target};
///
/// let mut module = Module::new(Target::VULKAN_1_1);
/// module.add_capability(Capability::Shader)?;
/// module.set_memory_model(AddressingModel::Logical, MemoryModel::GLSL450)?;
/// let float = module.float_type(32)?;
/// module.set_name(float, "real")?;
///
/// let again = Module::from_bytes(&module.to_bytes()?)?;
/// assert!(again.by_name("real").is_some());
/// assert!(again.has_capability(Capability::Matrix));
/// # Ok::<(), spvgen::Error>(())
/// ```
#[derive(Clone)]
pub struct Module {
    pub(crate) store: Store,
    pub(crate) header: Header,
    pub(crate) target: Target,
    pub(crate) pinned: Pinned,
    pub(crate) sentinels: [Slot; SENTINELS],
    pub(crate) functions: Vec<FunctionData>,
    pub(crate) imports: Vec<Import>,
    /// The user's extended instruction sets.
    pub(crate) grammars: Vec<&'static ExtInstSet>,
    pub(crate) positions: Positions,
    /// Nodes for the ids that only unknown instructions can define.
    pub(crate) stand_ins: Vec<Slot>,
    /// False once the module has had no opaque word, so that most never search for one.
    pub(crate) may_be_opaque: bool,
    /// False while a module that was made empty has had no `NonUniform`.
    pub(crate) may_be_non_uniform: bool,
    /// Some global may come before what it uses, or a declaration after a definition.
    pub(crate) order_is_stale: bool,
    /// It was made empty, or built in, and not finalized since.
    pub(crate) awaits_finalize: bool,
    /// Counts edits. Zero means that the module is as it was read.
    pub(crate) revision: u64,
    /// The last edit to something outside functions, other than a new global.
    pub(crate) globals_revision: u64,
    /// The last of those that can change what an instruction's operands must be.
    pub(crate) types_revision: u64,
    pub(crate) signatures: Signatures,
    pub(crate) cache: Cache,
    // Each index is built by the first query that needs it, and kept current from then on.
    pub(in crate::ir) uses: OnceLock<UseLists>,
    pub(in crate::ir) annotations: OnceLock<UseLists>,
    pub(crate) by_id: OnceLock<FxHashMap<u32, Slot>>,
    pub(in crate::ir) interner: Interner,
    pub(crate) drafts: Drafts,
    pub(crate) typing_rules: Vec<TypingRule>,
}

/// What the user requires, whatever the instructions need.
#[derive(Clone, Default)]
pub(crate) struct Pinned {
    pub(crate) capabilities: Vec<Capability>,
    pub(crate) extensions: Vec<String>,
    pub(crate) version: Option<Version>,
}

#[derive(Clone, Copy)]
pub(crate) struct FunctionData {
    /// Its `OpFunctionEnd`.
    pub(crate) end: Slot,
    /// The last edit inside it.
    pub(crate) revision: u64,
    /// The last edit inside it, other than the erasure of a plain instruction.
    pub(crate) rewrite_revision: u64,
    /// The last edit to its blocks, terminators or merge instructions.
    pub(crate) flow_revision: u64,
}

impl FunctionData {
    pub(crate) fn new(end: Slot, revision: u64) -> FunctionData {
        FunctionData { end, revision, rewrite_revision: revision, flow_revision: revision }
    }
}

impl Module {
    /// An empty module.
    pub fn new(target: Target) -> Module {
        let mut module = Module::without_sections(target, Store::default());
        module.open_sections();
        module
    }

    /// A module that is not usable until its sentinels are in place.
    pub(crate) fn without_sections(target: Target, store: Store) -> Module {
        Module {
            store,

            header: Header { version: target.version(), generator: 0, bound: 1, schema: 0 },
            target,
            pinned: Pinned::default(),
            sentinels: [NONE; SENTINELS],
            functions: Vec::new(),
            imports: Vec::new(),
            grammars: Vec::new(),
            positions: Positions::default(),
            stand_ins: Vec::new(),
            may_be_opaque: false,
            may_be_non_uniform: true,
            order_is_stale: false,
            awaits_finalize: false,
            revision: 0,
            globals_revision: 0,
            types_revision: 0,
            signatures: Signatures::default(),
            cache: Cache::default(),
            uses: OnceLock::new(),
            annotations: OnceLock::new(),
            by_id: OnceLock::new(),
            interner: Interner::default(),
            drafts: Drafts::default(),
            typing_rules: Vec::new(),
        }
    }

    fn open_sections(&mut self) {
        // Few shaders are smaller than this.
        const NODES: usize = 192;
        self.store.open(NODES);
        self.store.words.reserve(5 * NODES);
        self.store.tags.reserve(5 * NODES);
        (self.awaits_finalize, self.may_be_non_uniform) = (true, false);
        let mut prev = NONE;
        for section in 0..SENTINELS {
            let slot = self.store.push(0, Node { prev, ..Node::sentinel(section) });
            if prev != NONE {
                self.store[prev].next = slot;
            }
            (self.sentinels[section], prev) = (slot, slot);
        }
    }

    /// Empties the module and keeps its memory, target and extra grammars. All handles go stale.
    pub fn clear(&mut self) {
        self.clear_without_sections();
        self.open_sections();
    }

    pub(crate) fn clear_without_sections(&mut self) {
        let mut store = std::mem::take(&mut self.store);
        store.clear();
        let grammars = std::mem::take(&mut self.grammars);
        *self = Module { grammars, ..Module::without_sections(self.target.clone(), store) };
    }

    /// A clone without the indexes, which writing does not need.
    pub(crate) fn bare_clone(&self) -> Module {
        Module {
            header: self.header,
            sentinels: self.sentinels,
            functions: self.functions.clone(),
            imports: self.imports.clone(),
            positions: self.positions.clone(),
            order_is_stale: self.order_is_stale,
            ..Module::without_sections(self.target.clone(), self.store.clone())
        }
    }

    /// What the module is meant for. For one that was read, its version under universal rules.
    pub fn target(&self) -> &Target {
        &self.target
    }

    /// Sets what the module is meant for, and changes nothing else. With a fixed version the module
    /// keeps its own, which must not be newer; `retarget` moves it.
    pub fn set_target(&mut self, target: Target) {
        self.target = target;
        self.touch_globals();
    }

    /// The version in the header.
    pub fn version(&self) -> Version {
        self.header.version
    }

    /// Sets the version in the header and the target, and rewrites nothing to suit it.
    pub fn set_version(&mut self, version: Version) {
        self.header.version = version;
        self.target = self.target.clone().with_version(version);
        self.touch_globals();
    }

    /// The header's generator word: a tool's registered number, then its version.
    pub fn generator(&self) -> u32 {
        self.header.generator
    }

    /// Sets the header's generator word.
    pub fn set_generator(&mut self, generator: u32) {
        self.header.generator = generator;
    }

    /// The header's bound, which is above every id.
    pub fn bound(&self) -> u32 {
        self.header.bound
    }

    /// The header's schema word.
    pub fn schema(&self) -> u32 {
        self.header.schema
    }

    /// Sets the header's schema word.
    pub fn set_schema(&mut self, schema: u32) {
        self.header.schema = schema;
    }

    /// A number above every [`Inst::index`](crate::Inst::index) of the module, to size side tables.
    pub fn index_bound(&self) -> usize {
        self.store.ids.len()
    }

    pub(crate) fn touch_globals(&mut self) {
        self.touch_beside_types();
        self.types_revision = self.revision;
    }

    /// [`Module::touch_globals`] for a name, a decoration or a new function.
    pub(crate) fn touch_beside_types(&mut self) {
        self.revision += 1;
        self.globals_revision = self.revision;
    }

    /// Sets the header's version. A target that gives only a ceiling goes on doing so.
    pub(crate) fn set_header_version(&mut self, version: Version) {
        if self.version() != version {
            self.header.version = version;
            self.touch_globals();
        }
        if version > self.target.version() {
            self.target = self.target.clone().with_version(version);
        }
    }
}

impl Default for Module {
    fn default() -> Module {
        Module::new(Target::default())
    }
}

type Apply = dyn Fn(&Module, &[Operand]) -> Result<Option<Type>> + Send + Sync;

/// A user's typing rule for an opcode, or for an instruction of an extended set.
#[derive(Clone)]
pub(crate) struct TypingRule {
    pub(crate) set: Option<String>,
    pub(crate) number: u32,
    pub(crate) apply: Arc<Apply>,
}

// A rule only reads the module, so it must not stop a `Module` from crossing `catch_unwind`.
impl std::panic::UnwindSafe for TypingRule {}

impl std::panic::RefUnwindSafe for TypingRule {}
