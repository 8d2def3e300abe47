//! The writes that every edit comes down to. They keep the indexes and revisions current.

use super::encoding::Encoding;
use crate::binary::{Import, MAX_INSTRUCTION_WORDS, MAX_WORDS};
use crate::error::{Error, ErrorKind, Result};
use crate::grammar::Tag;
use crate::ir::storage::{Cache, Flags, Interner, Module, Node, Slot, UseLists};
use crate::spv::Op;
use std::ops::Range;

impl Module {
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
    #[inline]
    pub(super) fn create(&mut self, encoding: &Encoding) -> Result<Slot> {
        self.check_room(1)?;
        let slot = self.store.add(0, Node::BLANK);
        if encoding.head > 1 {
            self.give_id(slot);
        }
        self.write(slot, encoding);
        Ok(slot)
    }

    /// Refuses unless `ids` more instructions with results can be made.
    #[inline]
    pub(super) fn check_room(&self, ids: usize) -> Result<()> {
        let message = if ids > (u32::MAX - self.header.bound) as usize {
            "no id is left above the bound; assign_ids frees the unused ones"
        } else if self.store.words.len() > 8 * MAX_WORDS {
            "the module has outgrown 8 GiB of operands"
        } else {
            return Ok(());
        };
        Err(Error::new(ErrorKind::Limit, message))
    }

    #[inline]
    pub(super) fn give_id(&mut self, slot: Slot) {
        let id = self.header.bound.max(1);
        (self.header.bound, self.store.ids[slot as usize]) = (id + 1, id);
        if let Some(by_id) = self.by_id.get_mut() {
            by_id.insert(id, slot);
        }
    }

    pub(super) fn drop_id(&mut self, slot: Slot) {
        let id = std::mem::take(&mut self.store.ids[slot as usize]);
        if let Some(by_id) = self.by_id.get_mut() {
            by_id.remove(&id);
        }
    }

    /// Replaces a node's words, and keeps every index current.
    #[inline]
    pub(super) fn write(&mut self, slot: Slot, encoding: &Encoding) {
        let mut node = self.store[slot];
        self.unlink_uses(node.words());
        let (store, len) = (&mut self.store, encoding.words.len());
        if len > usize::from(node.capacity) {
            store.garbage += usize::from(node.capacity);
            store.keep_offset(slot, node.start);
            node.start = store.words.len() as u32;
            store.words.extend_from_slice(&encoding.words);
            store.tags.extend_from_slice(&encoding.tags);
            // An instruction that grows once, such as a phi, tends to grow again.
            let room = len.max(2 * usize::from(node.capacity)).min(MAX_INSTRUCTION_WORDS);
            store.words.resize(node.start as usize + room, 0);
            store.tags.resize(node.start as usize + room, Tag::Literal);
            node.capacity = room as u16;
        } else {
            store.words[node.start as usize..][..len].copy_from_slice(&encoding.words);
            store.tags[node.start as usize..][..len].copy_from_slice(&encoding.tags);
        }
        (node.op, node.head, node.len) = (encoding.op, encoding.head, len as u16);
        node.flags.set(Flags::WIDE, encoding.flags.intersects(Flags::WIDE));
        node.flags.set(Flags::OPAQUE, encoding.flags.intersects(Flags::OPAQUE));
        store.words[node.start as usize] = (len as u32) << 16 | u32::from(node.op.0);
        if node.has_result() {
            store.words[node.operands().start - 1] = slot;
        }
        store[slot] = node;
        self.may_be_opaque |= node.flags.intersects(Flags::OPAQUE);
        self.link_uses(slot, node.words());
        if node.op == Op::ExtInstImport {
            let name = self.at(slot).string_bytes(0).into_iter().flatten().collect();
            self.add_import_record(slot, name);
        }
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
        self.unlink_uses(at..at + 1);
        self.store.words[at] = value;
        self.link_uses(user, at..at + 1);
        self.content_changed(user);
        self.rewired(user);
    }

    #[inline]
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

    /// Enters the ids among these pool words in the lists that exist.
    #[inline]
    pub(super) fn link_uses(&mut self, user: Slot, words: Range<usize>) {
        for at in words {
            let value = self.store.words[at];
            if let Some(lists) = self.lists_for(at) {
                lists.add(value, at as u32, user);
            }
        }
    }

    #[inline]
    pub(super) fn unlink_uses(&mut self, words: Range<usize>) {
        for at in words {
            let value = self.store.words[at];
            if let Some(lists) = self.lists_for(at) {
                lists.remove(value, at as u32);
            }
        }
    }
}
