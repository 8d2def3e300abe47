//! The module itself: its state, its header, and how handles resolve.

use super::cache::Cache;
use super::conversions::Handle;
use super::drafts::Drafts;
use super::intern::Interner;
use super::lineage::Lineage;
use super::node::{NONE, Node, Slot};
use super::position::Positions;
use super::store::Store;
use super::uses::UseLists;
use super::view::View;
use crate::binary::{Header, Import};
use crate::error::{Error, ErrorKind, Result};
use crate::grammar::ExtInstSet;
use crate::handle::Inst;
use crate::spv::{Capability, Op, Section, Target, Version};
use rustc_hash::FxHashMap;
use std::sync::OnceLock;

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
    pub(super) lineage: Lineage,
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
    /// Some global may come before what it uses, or a declaration after a definition.
    pub(crate) order_is_stale: bool,
    /// Counts edits. Zero means that the module is as it was read.
    pub(crate) revision: u64,
    /// The last edit to something outside functions, other than a new global.
    pub(crate) globals_revision: u64,
    pub(crate) cache: Cache,
    // Each index is built by the first query that needs it, and kept current from then on.
    pub(super) uses: OnceLock<UseLists>,
    pub(super) annotations: OnceLock<UseLists>,
    pub(crate) by_id: OnceLock<FxHashMap<u32, Slot>>,
    pub(super) interner: Interner,
    pub(crate) drafts: Drafts,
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
    /// The last edit to its blocks, terminators or merge instructions.
    pub(crate) flow_revision: u64,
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
            lineage: Lineage::default(),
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
            order_is_stale: false,
            revision: 0,
            globals_revision: 0,
            cache: Cache::default(),
            uses: OnceLock::new(),
            annotations: OnceLock::new(),
            by_id: OnceLock::new(),
            interner: Interner::default(),
            drafts: Drafts::default(),
        }
    }

    fn open_sections(&mut self) {
        let mut prev = NONE;
        for section in 0..SENTINELS {
            let slot = self.store.add(0, |_| Node { prev, ..Node::sentinel(section) });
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
            lineage: self.lineage.clone(),
            header: self.header,
            sentinels: self.sentinels,
            functions: self.functions.clone(),
            imports: self.imports.clone(),
            positions: self.positions.clone(),
            order_is_stale: self.order_is_stale,
            ..Module::without_sections(self.target.clone(), self.store.clone())
        }
    }

    /// Gives back the memory that edits have left unused. No handle changes.
    pub fn compact(&mut self) {
        let live = self.store.words.len() - self.store.garbage;
        let (mut words, mut tags) = (Vec::with_capacity(live), Vec::with_capacity(live));
        for slot in self.all_slots() {
            self.store.keep_offset(slot, self.store[slot].start);
            let node = &mut self.store[slot];
            let range = node.words();
            (node.start, node.capacity) = (words.len() as u32, node.len);
            words.extend_from_slice(&self.store.words[range.clone()]);
            tags.extend_from_slice(&self.store.tags[range]);
        }
        (self.store.words, self.store.tags, self.store.garbage) = (words, tags, 0);
        self.store.read_words = 0;
        self.uses.take();
        self.annotations.take();
        self.interner = Interner::default();
        self.cache = Cache::default();
    }

    /// Every node that has words: the list in order, then those outside it.
    pub(super) fn all_slots(&self) -> Vec<Slot> {
        let mut slots = Vec::with_capacity(self.store.len());
        slots.extend(self.between(0, SENTINELS - 1).map(|view| view.slot));
        slots.extend(self.positions.markers.iter().chain(&self.stand_ins));
        slots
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

    /// A number above every [`Inst::index`] of the module, for sizing side tables.
    pub fn index_bound(&self) -> usize {
        self.store.ids.len()
    }

    /// A view of an instruction, type, block or function, or `None` if the handle is not valid here.
    #[inline]
    pub fn get<H: Handle>(&self, handle: H) -> Option<H::View<'_>> {
        let inst: Inst = handle.into();
        let node = self
            .store
            .get(inst.slot, inst.version)
            .filter(|_| inst.module == self.lineage.tag_of(inst.slot))?;
        Some(H::wrap(View { module: self, node, slot: inst.slot }))
    }

    /// A view of an instruction, type, block or function.
    ///
    /// # Panics
    /// If the handle is stale or belongs to another module.
    #[inline]
    #[track_caller]
    pub fn view<H: Handle>(&self, handle: H) -> H::View<'_> {
        match self.get(handle) {
            Some(view) => view,
            None => panic!("{}", self.bad_handle(handle.into())),
        }
    }

    /// [`Module::get`], with an error that says what is wrong with the handle.
    #[inline]
    pub fn try_view<H: Handle>(&self, handle: H) -> Result<H::View<'_>> {
        self.get(handle).ok_or_else(|| self.bad_handle(handle.into()))
    }

    /// Whether the handle is valid here.
    #[inline]
    pub fn contains(&self, handle: impl Into<Inst>) -> bool {
        self.get(handle.into()).is_some()
    }

    /// The instruction with this result id. [`View::as_type`] and its kin check what it is.
    pub fn by_id(&self, id: u32) -> Option<View<'_>> {
        let by_id = self.by_id.get_or_init(|| {
            self.store.ids.iter().copied().zip(0..).filter(|(id, _)| *id != 0).collect()
        });
        by_id.get(&id).map(|slot| self.at(*slot))
    }

    /// The first instruction with words that the grammar cannot explain.
    ///
    /// Such words may hide ids, so work that must see every use refuses while there is one.
    pub fn first_opaque(&self) -> Option<View<'_>> {
        let mut all = self.may_be_opaque.then(|| self.between(0, SENTINELS - 1))?;
        all.find(|view| view.is_opaque())
    }

    /// Refuses to do `work` ("renumber", say) if [`Module::first_opaque`] finds an instruction.
    pub fn refuse_opaque(&self, work: &str) -> Result<()> {
        let Some(view) = self.first_opaque() else { return Ok(()) };
        let what = match view.op().info() {
            None => format!("{} is not in the grammar", view.op()),
            Some(_) => format!("{} has operands that are not in the grammar", view.op()),
        };
        Err(view.error(ErrorKind::Unsupported, format!("cannot {work}: {what}, and may hide ids")))
    }

    #[inline]
    pub(crate) fn at(&self, slot: Slot) -> View<'_> {
        View { module: self, node: &self.store[slot], slot }
    }

    #[inline]
    pub(crate) fn handle(&self, slot: Slot) -> Inst {
        Inst { slot, version: self.store.version(slot), module: self.lineage.tag_of(slot) }
    }

    #[inline]
    pub(crate) fn resolve(&self, handle: impl Into<Inst>) -> Result<Slot> {
        let inst = handle.into();
        self.get(inst).map(|view| view.slot).ok_or_else(|| self.bad_handle(inst))
    }

    #[cold]
    fn bad_handle(&self, inst: Inst) -> Error {
        let cause = match self.lineage.knows(inst.module) {
            _ if inst.slot == NONE => "names a type or constant that could not be made",
            true => "is stale: its instruction was erased, or made after this module was cloned",
            false => "belongs to another module, or to this one before it was cleared",
        };
        Error::new(ErrorKind::Handle, format!("the handle {inst:?} {cause}"))
    }

    /// Records an edit to a node that is in its place.
    #[inline]
    pub(super) fn touch(&mut self, slot: Slot) {
        let view = self.at(slot);
        let op = view.op();
        let Some(function) = view.function() else { return self.touch_globals() };
        let index = function.node.link as usize;
        self.revision += 1;
        let data = &mut self.functions[index];
        data.revision = self.revision;
        if op.is_terminator() || op.is_merge() || op == Op::Label {
            data.flow_revision = self.revision;
        }
    }

    pub(crate) fn touch_globals(&mut self) {
        self.revision += 1;
        self.globals_revision = self.revision;
    }
}

impl Default for Module {
    fn default() -> Module {
        Module::new(Target::default())
    }
}
