//! Words to graph.
//!
//! The input becomes the module's pool. One walk tags its words and makes a node for each
//! instruction; a second, flat one turns every id into a slot, forward references included.

use super::ids::IdMap;
use super::resolve::resolve_ids;
use crate::binary::{
    Definitions, HEADER_WORDS, Header, Import, MAGIC, classify, instruction_at, malformed, opcode,
    string_bytes,
};
use crate::error::Result;
use crate::grammar::{Category, Quantifier, Role, SetFamily, Shape, Tag, Tail};
use crate::ir::{
    Flags, FunctionData, Marks, Module, NONE, Node, PENDING, SENTINELS, Slot, marker_effect,
};
use crate::spv::{Op, Section, Target};

/// Fills a module that has no sections yet.
pub(super) fn read(module: &mut Module, mut words: Vec<u32>) -> Result<()> {
    if words.first() == Some(&MAGIC.swap_bytes()) {
        words.iter_mut().for_each(|word| *word = word.swap_bytes());
    }
    module.header = Header::parse(&words)?;
    module.target = Target::universal(module.header.version);
    module.store.reserve_nodes(expected_instructions(&words) + SENTINELS);
    let mut tags = std::mem::take(&mut module.store.tags);
    // A shape's tags are copied whole; the next instruction overwrites the excess.
    tags.resize(words.len() + Shape::WIDTH, Tag::Literal);

    let ids = IdMap::new(module.header.bound, words.len());
    let last = module.open_section(0, NONE);
    module.store[last].next = last + 1;
    let mut reader = Reader {
        module,
        words: &words,
        ids,
        last,
        section: 0,
        function: NONE,
        block: NONE,
        closed_block: NONE,
        marks: [NONE; 3],
        position: 0,
        chain: (NONE, NONE),
    };
    reader.read_all(&mut tags)?;
    let mut ids = reader.ids;

    tags.truncate(words.len());
    resolve_ids(module, &mut ids, &mut words, &mut tags)?;
    (module.store.words, module.store.tags) = (words, tags);
    Ok(())
}

/// A guess for a small module; for a large one a count, because memory matters more there.
fn expected_instructions(words: &[u32]) -> usize {
    const SMALL: usize = 1 << 16;
    if words.len() <= SMALL {
        return words.len() / 3;
    }
    let (mut at, mut count) = (HEADER_WORDS, 0);
    while let Some(len @ 1..) = words.get(at).map(|word| (word >> 16) as usize) {
        (at, count) = (at + len, count + 1);
    }
    count
}

struct Reader<'a> {
    module: &'a mut Module,
    words: &'a [u32],
    ids: IdMap,
    /// The end of the list so far.
    last: Slot,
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
            let offset = self.module.store[self.function].offset as usize;
            return Err(malformed(
                offset,
                Op::Function,
                "the module is truncated before its OpFunctionEnd",
            ));
        }
        self.advance_to(SENTINELS - 1);
        if self.chain.0 != NONE {
            let position = self.end_chain();
            let end = &mut self.module.store[self.module.sentinels[PENDING]];
            (end.position, end.flags) = (position, end.flags | Flags::LEADS);
        }
        Ok(())
    }

    /// Reads instructions that only continue the open block or section, up to the first that does
    /// more or is in any way unusual. Most of a module goes through this loop.
    #[inline(never)]
    fn read_run(&mut self, mut at: usize, tags: &mut [Tag]) -> usize {
        let (parent, home) = match self.block {
            _ if self.chain.0 != NONE => return at,
            NONE if self.function != NONE => return at,
            NONE => (self.module.sentinels[self.section], 1 << self.section),
            block => (block, Shape::IN_BLOCK),
        };
        let (all, position, store) = (self.words, self.position, &mut self.module.store);
        let (dense, mut prev) = (&mut self.ids.dense[..], self.last);
        while let Some(first) = all.get(at) {
            let (op, len) = (opcode(*first), (first >> 16) as usize);
            let shape = Shape::of(op);
            if shape.homes & home == 0 {
                break;
            }
            let Some(words) = all[at..].get(..len) else { break };
            if !shape.fits(len) && !shape.fits_tail(words) {
                break;
            }
            let flags = Flags::WIDE.only_if(shape.is_wide(len));
            // Without a result this is id zero, whose entry stays empty.
            let has_result = u32::from(shape.has_result);
            let Some(id) = words.get(usize::from(shape.head) - 1).map(|id| id * has_result) else {
                break;
            };
            let Some(entry) =
                dense.get_mut(id as usize).filter(|entry| **entry == NONE && id >= has_result)
            else {
                break;
            };
            let Some(own_tags) = tags.get_mut(at..).and_then(<[Tag]>::first_chunk_mut) else {
                break;
            };
            *own_tags = shape.tags;
            let (start, len16, head) = (at as u32, len as u16, shape.head);
            let node = Node {
                op,
                len: len16,
                capacity: len16,
                head,
                flags,
                start,
                prev,
                next: NONE,
                parent,
                link: 0,
                position,
                offset: start,
            };
            prev = store.append(id, node);
            *entry = prev * has_result;
            at += len;
        }
        self.last = prev;
        at
    }

    fn read_one(&mut self, op: Op, words: &[u32], at: u32, tags: &mut [Tag]) -> Result<(), String> {
        let shape = Shape::of(op);
        let flags =
            if shape.fits(words.len()) || shape.fits_tail(words) || self.has_only_ids(shape, words)
            {
                tags[..Shape::WIDTH].copy_from_slice(&shape.tags);
                Flags::WIDE.only_if(shape.is_wide(words.len()))
            } else {
                self.tag_by_grammar(op, words, tags)?
            };
        let len = words.len() as u16;
        let node = Node {
            op,
            len,
            capacity: len,
            head: shape.head,
            flags,
            start: at,
            offset: at,
            ..Node::BLANK
        };
        let id = shape.has_result.then(|| words[usize::from(shape.head) - 1]);
        self.place(shape, node, id, words)
    }

    /// Whether this is an extended instruction that takes just the ids that it has.
    #[inline]
    fn has_only_ids(&self, shape: &Shape, words: &[u32]) -> bool {
        let (Tail::Extended, [_, _, _, set, number, args @ ..]) = (shape.tail, words) else {
            return false;
        };
        let Some(import) = self.find_import(*set).filter(|_| words.len() <= Shape::WIDTH) else {
            return false;
        };
        import.family.is_non_semantic()
            || import.grammar.and_then(|set| set.instruction(*number)).is_some_and(|info| {
                info.operands.len() == args.len()
                    && info
                        .operands
                        .iter()
                        .all(|o| o.kind.category == Category::Id && o.quantifier == Quantifier::One)
            })
    }

    #[inline(never)]
    fn tag_by_grammar(&mut self, op: Op, words: &[u32], tags: &mut [Tag]) -> Result<Flags, String> {
        let mut flags = Flags::EMPTY;
        tags[0] = Tag::Literal;
        classify(words, self, |piece| {
            let tags = &mut tags[piece.words.clone()];
            let Some(kind) = piece.kind else {
                flags = flags | Flags::OPAQUE;
                return tags.fill(Tag::Opaque);
            };
            tags[0] = match kind.category {
                Category::Result => Tag::Result,
                Category::ResultType | Category::Id => Tag::of_id(op, piece.words.start),
                Category::String => Tag::String,
                _ => Tag::Literal,
            };
            if tags.len() > 1 {
                tags[1..].fill(Tag::More);
                flags = flags | Flags::WIDE;
            }
        })?;
        self.module.may_be_opaque |= flags.has(Flags::OPAQUE);
        Ok(flags)
    }

    #[inline]
    fn append(&mut self, mut node: Node, id: Option<u32>, parent: Slot) -> Result<Slot, String> {
        if self.chain.0 != NONE {
            self.position = self.end_chain();
            node.flags = node.flags | Flags::LEADS;
        }
        let (prev, position) = (self.last, self.position);
        let slot =
            self.module.store.append(id.unwrap_or(0), Node { prev, parent, position, ..node });
        self.last = slot;
        if let Some(id) = id {
            self.ids.define(id, slot)?;
        }
        Ok(slot)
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
            let name: Vec<u8> = string_bytes(&words[2..]).collect();
            self.module.store[slot].link = self.module.imports.len() as u32;
            self.module.imports.push(Import::named(&name, &self.module.grammars));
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
            self.module.functions.push(FunctionData { end: NONE, revision: 0, flow_revision: 0 });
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
            store.add(id.unwrap_or(0), |_| Node { flags: node.flags | Flags::UNLISTED, ..node });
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
            self.last = self.module.open_section(self.section, self.last);
            if self.section < SENTINELS - 1 {
                self.module.store[self.last].next = self.last + 1;
            }
        }
    }

    /// The node and words of an id that is already defined.
    #[inline]
    fn definition(&self, id: u32) -> Option<(&Node, &[u32])> {
        let node = &self.module.store[self.ids.get(id)?];
        Some((node, &self.words[node.words()]))
    }

    #[inline]
    fn find_import(&self, set: u32) -> Option<Import> {
        let (node, _) = self.definition(set).filter(|(node, _)| node.op == Op::ExtInstImport)?;
        Some(self.module.imports[node.link as usize])
    }
}

impl Definitions for Reader<'_> {
    fn import(&self, set: u32) -> Result<Import, String> {
        self.find_import(set)
            .ok_or_else(|| format!("its set %{set} is not an earlier OpExtInstImport"))
    }

    fn selector_words(&self, selector: u32) -> Result<Option<usize>, String> {
        let value = self.definition(selector);
        let ty =
            value.filter(|(node, _)| node.has_type()).map(|(_, words)| self.definition(words[1]));
        match (value, ty) {
            (_, Some(Some((node, words)))) if node.op == Op::TypeInt => {
                Ok(Some(words[2].div_ceil(32).max(1) as usize))
            }
            (None, _) | (_, Some(None)) if self.module.may_be_opaque => Ok(None),
            _ => Err(format!("its selector %{selector} is not an earlier integer value")),
        }
    }
}
