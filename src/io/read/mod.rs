//! Words to graph.
//!
//! The input becomes the module's pool. One walk tags its words and makes a node for each
//! instruction; a second, flat one turns every id into a slot, forward references included.

mod run;
mod tags;

use super::ids::IdMap;
use super::resolve::resolve_ids;
use crate::binary::{HEADER_WORDS, Header, MAGIC, instruction_at, malformed, opcode, string_bytes};
use crate::error::Result;
use crate::grammar::{Role, SetFamily, Shape, Tag};
use crate::ir::{
    Flags, FunctionData, Marks, Module, NONE, Node, PENDING, SENTINELS, Slot, marker_effect,
};
use crate::spv::{Op, Section, Target};
use std::borrow::Cow;
use tags::Extended;

/// Fills a module whose store is new or cleared.
pub(super) fn read(module: &mut Module, mut words: Cow<[u32]>) -> Result<()> {
    if words.first() == Some(&MAGIC.swap_bytes()) {
        words.to_mut().iter_mut().for_each(|word| *word = word.swap_bytes());
    }
    module.header = Header::parse(&words)?;
    module.target = Target::universal(module.header.version);
    let mut tags = std::mem::take(&mut module.store.tags);
    // Room for a few edits, which would otherwise move the pool at once.
    tags.reserve_exact(words.len() + Shape::WIDTH + (words.len() / 4).min(1024));
    // A shape's tags are copied whole; the next instruction overwrites the excess.
    tags.resize(words.len() + Shape::WIDTH, Tag::Literal);
    module.store.open(expected_instructions(words.len()) + SENTINELS);

    let ids = IdMap::new(module.header.bound, words.len());
    let mut reader = Reader {
        module,
        words: &words,
        ids,
        last: NONE,
        extended: Extended::NONE,
        section: 0,
        function: NONE,
        block: NONE,
        closed_block: NONE,
        marks: [NONE; 3],
        position: 0,
        chain: (NONE, NONE),
    };
    reader.open_section();
    reader.read_all(&mut tags)?;
    let mut ids = reader.ids;

    tags.truncate(words.len());
    (module.store.tags, module.store.read_words) = (tags, words.len());
    resolve_ids(module, &mut ids, words)
}

/// Counting would cost a tenth of the reading. Large modules get less slack, as memory matters there.
fn expected_instructions(words: usize) -> usize {
    const SMALL: usize = 1 << 16;
    if words <= SMALL { words / 3 } else { words / 4 }
}

struct Reader<'a> {
    module: &'a mut Module,
    words: &'a [u32],
    ids: IdMap,
    /// The end of the list so far.
    last: Slot,
    extended: Extended,
    section: usize,
    function: Slot,
    /// The block that has not yet met its terminator.
    block: Slot,
    /// The function's last block, once it has.
    closed_block: Slot,
    marks: Marks,
    position: u32,
    /// The first and last of the markers that wait for an instruction to lead.
    chain: (Slot, Slot),
}

impl Reader<'_> {
    fn read_all(&mut self, tags: &mut [Tag]) -> Result<()> {
        let mut at = HEADER_WORDS;
        loop {
            at = self.read_run(at, tags);
            if at == self.words.len() {
                break;
            }
            let words = instruction_at(self.words, at)?;
            let op = opcode(words[0]);
            self.read_one(op, words, at as u32, &mut tags[at..])
                .map_err(|cause| malformed(at, op, cause))?;
            at += words.len();
        }
        if self.function != NONE {
            let offset = self.module.store[self.function].start as usize;
            return Err(malformed(
                offset,
                Op::Function,
                "the module is truncated before its OpFunctionEnd",
            ));
        }
        self.advance_to(SENTINELS - 1);
        self.module.store[self.last].next = NONE;
        if self.chain.0 != NONE {
            let position = self.end_chain();
            let (end, store) = (self.module.sentinels[PENDING], &mut self.module.store);
            store.positions.set(end, position);
            store[end].flags.set(Flags::LEADS, true);
        }
        Ok(())
    }

    fn read_one(&mut self, op: Op, words: &[u32], at: u32, tags: &mut [Tag]) -> Result<(), String> {
        let shape = Shape::of(op);
        let flags = self.tag(op, shape, words, tags)?;
        let len = words.len() as u16;
        let node =
            Node { op, len, capacity: len, head: shape.head, flags, start: at, ..Node::BLANK };
        let id = shape.has_result.then(|| words[usize::from(shape.head) - 1]);
        self.place(shape, node, id, words)
    }

    #[inline]
    fn append(&mut self, mut node: Node, id: Option<u32>, parent: Slot) -> Result<Slot, String> {
        if self.chain.0 != NONE {
            self.position = self.end_chain();
            node.flags |= Flags::LEADS;
        }
        let slot = self.extend_list(id.unwrap_or(0), Node { parent, ..node });
        self.module.store.positions.set(slot, self.position);
        if let Some(id) = id {
            self.ids.define(id, slot)?;
        }
        Ok(slot)
    }

    /// Slots are consecutive, so each node guesses its `next` to be one above itself, and the node
    /// before is revisited only if markers came between.
    #[inline(always)]
    fn extend_list(&mut self, id: u32, node: Node) -> Slot {
        let (prev, store) = (self.last, &mut self.module.store);
        let next = store.ids.len() as Slot + 1;
        let slot = store.push(id, Node { prev, next, ..node });
        if slot != prev + 1 {
            store[prev].next = slot;
        }
        self.last = slot;
        slot
    }

    fn end_chain(&mut self) -> u32 {
        let (first, _) = std::mem::take(&mut self.chain);
        self.module.positions.add(self.marks, first)
    }

    /// Opens and closes sections, functions and blocks as the instruction demands, and appends it.
    fn place(
        &mut self,
        shape: &Shape,
        node: Node,
        id: Option<u32>,
        words: &[u32],
    ) -> Result<(), String> {
        let parent = match shape.role {
            Role::Body | Role::BodyOrGlobal if self.block != NONE => self.block,
            Role::Structure => return self.place_structure(node, id),
            Role::Line => return self.add_marker(node, id, (0, node.op == Op::Line)),
            Role::Terminator if self.block != NONE => {
                let slot = self.append(node, id, self.block)?;
                self.close_block(slot);
                (self.marks, self.position) = ([NONE; 3], 0);
                return Ok(());
            }
            Role::Extended => {
                let family =
                    self.find_import(words[3]).map_or(SetFamily::Other, |import| import.family);
                match marker_effect(family, words[4]).filter(|_| node.op == Op::ExtInst) {
                    Some(effect) => return self.add_marker(node, id, effect),
                    None if self.block != NONE => self.block,
                    None if family.is_debug_info() || family.is_non_semantic() => {
                        self.anywhere(Section::Globals)
                    }
                    None => self.enter_graph_or(Section::Globals)?,
                }
            }
            Role::Unknown => self.anywhere(Section::Capabilities),
            Role::Global => self.enter(shape.section.unwrap_or(Section::Globals))?,
            Role::BodyOrGlobal => self.enter_graph_or(Section::Globals)?,
            Role::Body if self.section == Section::Graphs as usize => {
                self.enter(Section::Graphs)?
            }
            Role::Body | Role::Terminator => return Err(self.outside_block()),
        };
        let slot = self.append(node, id, parent)?;
        if parent == self.closed_block {
            self.module.store[parent].link = slot;
        }
        if node.op == Op::ExtInstImport {
            self.module.add_import_record(slot, string_bytes(&words[2..]).collect());
        }
        Ok(())
    }

    fn outside_block(&self) -> String {
        match self.closed_block {
            NONE => "it is outside any block".into(),
            _ => "it follows the terminator of its block".into(),
        }
    }

    fn place_structure(&mut self, node: Node, id: Option<u32>) -> Result<(), String> {
        if node.op == Op::Function {
            let parent = self.enter(Section::Functions)?;
            let link = self.module.functions.len() as u32;
            self.module.functions.push(FunctionData::new(NONE, 0));
            self.function = self.append(Node { link, ..node }, id, parent)?;
            return Ok(());
        }
        if self.function == NONE {
            return Err("it is outside any function".into());
        }
        if self.block != NONE {
            // An opcode newer than the grammar may be a terminator.
            if self.module.store[self.last].op.info().is_some() {
                return Err("the block before it has no terminator".into());
            }
            self.close_block(self.last);
        }
        let slot = self.append(node, id, self.function)?;
        match node.op {
            Op::Label => (self.block, self.closed_block) = (slot, NONE),
            Op::FunctionEnd => {
                self.module
                    .functions
                    .last_mut()
                    .into_iter()
                    .for_each(|function| function.end = slot);
                (self.function, self.closed_block) = (NONE, NONE);
            }
            _ if self.closed_block != NONE => return Err("it follows a block".into()),
            _ => {}
        }
        Ok(())
    }

    fn close_block(&mut self, last: Slot) {
        self.module.store[self.block].link = last;
        self.closed_block = std::mem::replace(&mut self.block, NONE);
    }

    fn add_marker(
        &mut self,
        node: Node,
        id: Option<u32>,
        (sort, sets): (usize, bool),
    ) -> Result<(), String> {
        self.advance_to(Section::Globals as usize);
        let store = &mut self.module.store;
        let slot =
            store.push(id.unwrap_or(0), Node { flags: node.flags | Flags::UNLISTED, ..node });
        match self.chain {
            (NONE, _) => self.chain.0 = slot,
            (_, last) => store[last].next = slot,
        }
        self.chain.1 = slot;
        self.module.positions.markers.push(slot);
        self.marks[sort] = if sets { slot } else { NONE };
        id.map_or(Ok(()), |id| self.ids.define(id, slot))
    }

    /// The parent for an instruction that may stand anywhere from `first` on.
    fn anywhere(&mut self, first: Section) -> Slot {
        self.advance_to(first as usize);
        let open = [self.block, self.closed_block, self.function];
        open.into_iter().find(|slot| *slot != NONE).unwrap_or(self.module.sentinels[self.section])
    }

    fn enter_graph_or(&mut self, section: Section) -> Result<Slot, String> {
        match self.function {
            NONE if self.section == Section::Graphs as usize => self.enter(Section::Graphs),
            NONE => self.enter(section),
            _ => Err(self.outside_block()),
        }
    }

    fn enter(&mut self, section: Section) -> Result<Slot, String> {
        if self.function != NONE {
            return Err("it cannot be inside a function; an OpFunctionEnd may be missing".into());
        }
        if self.section > section as usize {
            let current = Section::ALL[self.section];
            return Err(format!(
                "it is out of order: its section, {section:?}, comes before {current:?}"
            ));
        }
        self.advance_to(section as usize);
        Ok(self.module.sentinels[self.section])
    }

    fn advance_to(&mut self, section: usize) {
        while self.section < section {
            self.section += 1;
            self.open_section();
        }
    }

    fn open_section(&mut self) {
        self.module.sentinels[self.section] = self.extend_list(0, Node::sentinel(self.section));
    }
}
