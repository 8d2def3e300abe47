//! The writes that every edit comes down to. They keep the indexes and revisions current.

use super::encoding::Encoding;
use crate::binary::{Import, MAX_INSTRUCTION_WORDS, MAX_WORDS};
use crate::error::{Error, ErrorKind, Result};
use crate::grammar::Tag;
use crate::ir::storage::{Cache, Flags, Interner, Module, Node, Slot, UseLists};
use crate::spv::{Decoration, Op};
use std::ops::Range;

impl Module {
    /// Records an edit to a node that is in its place.
    #[inline]
    pub(super) fn touch(&mut self, slot: Slot) {
        self.record_edit::<false>(slot);
    }

    #[inline(always)]
    pub(super) fn record_edit<const ERASES: bool>(&mut self, slot: Slot) {
        let view = self.at(slot);
        let op = view.op();
        let Some(function) = view.function() else { return self.record_global_edit(op) };
        let index = function.node.link as usize;
        self.revision += 1;
        let data = &mut self.functions[index];
        data.revision = self.revision;
        if op.shapes_flow() {
            (data.flow_revision, data.rewrite_revision) = (self.revision, self.revision);
        } else if !ERASES {
            data.rewrite_revision = self.revision;
        }
    }

    fn record_global_edit(&mut self, op: Op) {
        if op.has_targets() { self.touch_beside_types() } else { self.touch_globals() }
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

    /// Makes a node that is in no list yet.
    pub(super) fn create(&mut self, encoding: &Encoding) -> Result<Slot> {
        let slot = self.create_unnoted(encoding, Node::BLANK)?;
        self.content_changed(slot);
        Ok(slot)
    }

    /// [`Module::create`] with the links of `place`, and without telling the interner.
    #[inline(always)]
    pub(super) fn create_unnoted(&mut self, encoding: &Encoding, place: Node) -> Result<Slot> {
        self.check_room(1)?;
        let Encoding { op, head, .. } = *encoding;
        let (store, len) = (&mut self.store, encoding.len() as u16);
        let (start, flags) = (store.words.len(), encoding.flags & (Flags::WIDE | Flags::OPAQUE));
        encoding.append_to(&mut store.words, &mut store.tags);
        let node = Node { op, len, capacity: len, head, flags, start: start as u32, ..place };
        let slot = store.add(0, node);
        store.words[start] = u32::from(len) << 16 | u32::from(op.0);
        if node.has_result() {
            store.words[node.operands().start - 1] = slot;
            self.give_id(slot);
        }
        self.enter(slot, node);
        Ok(slot)
    }

    /// Enters a node's new words in the indexes.
    #[inline(always)]
    fn enter(&mut self, slot: Slot, node: Node) {
        self.may_be_opaque |= node.flags.intersects(Flags::OPAQUE);
        if self.uses.get_mut().is_some() || node.op.has_targets() {
            self.link_uses(slot, node.words());
        }
        match node.op {
            Op::ExtInstImport => self.record_import(slot),
            Op::Decorate => {
                self.may_be_non_uniform |=
                    self.at(slot).enumerant(1) == Some(Decoration::NonUniform)
            }
            _ => {}
        }
    }

    #[cold]
    fn record_import(&mut self, slot: Slot) {
        let name = self.at(slot).string_bytes(0).into_iter().flatten().collect();
        self.add_import_record(slot, name);
    }

    /// Refuses unless `ids` more instructions with results can be made.
    #[inline]
    pub(super) fn check_room(&self, ids: usize) -> Result<()> {
        if ids <= (u32::MAX - self.header.bound) as usize && self.store.words.len() <= 8 * MAX_WORDS
        {
            return Ok(());
        }
        Err(self.lack_of_room(ids))
    }

    #[cold]
    fn lack_of_room(&self, ids: usize) -> Error {
        let message = if ids > (u32::MAX - self.header.bound) as usize {
            "no id is left above the bound; assign_ids frees the unused ones"
        } else {
            "the module has outgrown 8 GiB of operands"
        };
        Error::new(ErrorKind::Limit, message)
    }

    #[inline]
    pub(super) fn give_id(&mut self, slot: Slot) {
        let id = self.header.bound.max(1);
        (self.header.bound, self.store.ids[slot as usize]) = (id + 1, id);
        if let Some(by_id) = self.by_id.get_mut() {
            by_id.insert(id, slot);
        }
    }

    #[inline]
    pub(super) fn drop_id(&mut self, slot: Slot) {
        let id = std::mem::take(&mut self.store.ids[slot as usize]);
        if let Some(by_id) = self.by_id.get_mut() {
            by_id.remove(&id);
        }
    }

    /// Replaces a node's words, and keeps every index current.
    pub(super) fn write(&mut self, slot: Slot, encoding: &Encoding) {
        let mut node = self.store[slot];
        self.unlink_uses(node.words());
        let (store, len) = (&mut self.store, encoding.len());
        if len > usize::from(node.capacity) {
            store.garbage += usize::from(node.capacity);
            store.keep_offset(slot, node.start);
            node.start = store.words.len() as u32;
            encoding.append_to(&mut store.words, &mut store.tags);
            // An instruction that grows once, such as a phi, tends to grow again.
            let room = len.max(2 * usize::from(node.capacity)).min(MAX_INSTRUCTION_WORDS);
            store.words.resize(node.start as usize + room, 0);
            store.tags.resize(node.start as usize + room, Tag::Literal);
            node.capacity = room as u16;
        } else {
            store.words[node.start as usize..][..len].copy_from_slice(encoding.raw().0);
            store.tags[node.start as usize..][..len].copy_from_slice(encoding.raw().1);
        }
        (node.op, node.head, node.len) = (encoding.op, encoding.head, len as u16);
        node.flags.set(Flags::WIDE, encoding.flags.intersects(Flags::WIDE));
        node.flags.set(Flags::OPAQUE, encoding.flags.intersects(Flags::OPAQUE));
        store.words[node.start as usize] = (len as u32) << 16 | u32::from(node.op.0);
        if node.has_result() {
            store.words[node.operands().start - 1] = slot;
        }
        store[slot] = node;
        self.enter(slot, node);
        self.content_changed(slot);
    }

    pub(crate) fn add_import_record(&mut self, slot: Slot, name: Vec<u8>) {
        self.store[slot].link = self.imports.len() as u32;
        self.imports.push(Import::named(&name, &self.grammars));
    }

    /// Records that a placed node's operands changed.
    #[inline]
    pub(super) fn rewired(&mut self, slot: Slot) {
        self.order_is_stale |= self.at(slot).is_global() || self.at(slot).has_id_operands();
        self.touch(slot);
    }

    /// Points the id at pool word `at` of `user` at `value`.
    #[inline]
    pub(super) fn rewire(&mut self, user: Slot, at: usize, value: Slot) {
        let old = std::mem::replace(&mut self.store.words[at], value);
        if self.store.tags[at] == Tag::Target {
            self.annotations_changed(old);
        }
        if let Some(lists) = self.lists_for(at) {
            lists.remove(old, at as u32);
            lists.add(value, at as u32, user);
        }
        self.content_changed(user);
        self.rewired(user);
    }

    #[inline(always)]
    fn lists_for(&mut self, at: usize) -> Option<&mut UseLists> {
        match self.store.tags[at] {
            Tag::Id => self.uses.get_mut(),
            Tag::Target => {
                self.annotations_changed(self.store.words[at]);
                self.annotations.get_mut()
            }
            _ => None,
        }
    }

    /// Visits each use among these pool words with its lists, if they exist.
    #[inline(always)]
    fn each_listed(&mut self, range: Range<usize>, visit: impl Fn(&mut UseLists, Slot, u32)) {
        let (words, tags) = (&self.store.words[range.clone()], &self.store.tags[range.clone()]);
        let (mut uses, mut has_targets) = (self.uses.get_mut(), false);
        for ((word, tag), at) in words.iter().zip(tags).zip(range.start as u32..) {
            has_targets |= *tag == Tag::Target;
            if let (Tag::Id, Some(lists)) = (tag, &mut uses) {
                visit(lists, *word, at);
            }
        }
        for at in range.take_while(|_| has_targets) {
            let word = self.store.words[at];
            if self.store.tags[at] == Tag::Target
                && let Some(lists) = self.lists_for(at)
            {
                visit(lists, word, at as u32);
            }
        }
    }

    /// Enters the ids among these pool words in the lists that exist.
    pub(super) fn link_uses(&mut self, user: Slot, words: Range<usize>) {
        self.each_listed(words, |lists, value, at| lists.add(value, at, user));
    }

    pub(super) fn unlink_uses(&mut self, words: Range<usize>) {
        self.each_listed(words, UseLists::remove);
    }
}
