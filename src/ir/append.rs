//! The quick way in for a short computation, which is most of what a builder inserts.

use super::module::Module;
use super::node::{Node, Slot};
use super::place::Place;
use super::position::Position;
use crate::grammar::Tag;
use crate::handle::Inst;
use crate::spv::Op;

/// A checked instruction that belongs in a block and does not affect the flow graph. Each operand
/// is one word, and ids are slots.
#[derive(Clone, Copy)]
pub(crate) struct Short {
    pub(crate) op: Op,
    pub(crate) len: u8,
    pub(crate) head: u8,
    pub(crate) words: [u32; Short::WORDS],
    pub(crate) tags: [Tag; Short::WORDS],
}

impl Short {
    pub(crate) const WORDS: usize = 9;

    /// Completes a copy of the words with the result and the operands that were left zero.
    #[inline(always)]
    fn fill_in(&self, words: &mut [u32], head: usize, result: Slot, values: &[Slot]) {
        if head > 1 {
            words[head - 1] = result;
        }
        for (at, value) in (head..).zip(values) {
            words[at] = self.words[at] | value;
        }
    }
}

/// A place among a block's instructions, looked up once for any number of insertions.
#[derive(Clone, Copy)]
pub(crate) struct Cursor {
    /// It holds only while the module has this revision.
    pub(crate) revision: u64,
    prev: Inst,
    next: Inst,
    block: Inst,
    is_last: bool,
    function: usize,
    position: u32,
}

impl Module {
    /// `None` leaves anything unusual, and every error, to [`Module::insert`].
    pub(crate) fn cursor(&self, place: Place, position: Option<Position>) -> Option<Cursor> {
        let gap = self.gap(place).ok()?;
        let (block, prev) = (self.at(gap.parent).as_block()?, self.at(gap.prev));
        let function = block.function().filter(|_| !prev.op().is_terminator())?;
        Some(Cursor {
            revision: self.revision,
            prev: prev.inst(),
            next: self.handle(prev.node.next),
            block: block.inst(),
            is_last: block.node.link == gap.prev,
            function: function.node.link as usize,
            position: match position {
                Some(position) => self.resolve_position(position).ok()?,
                None => self.store.positions.get(gap.neighbour),
            },
        })
    }

    /// Inserts at a cursor that holds, and moves it on. `values` fills in the operands that are
    /// zero in `short`. `None` if the module is full.
    #[inline(always)]
    pub(crate) fn insert_short(
        &mut self,
        cursor: &mut Cursor,
        short: &Short,
        values: &[Slot],
    ) -> Option<Inst> {
        if !self.has_room(1) {
            return None;
        }
        let (start, len) = (self.store.words.len(), usize::from(short.len));
        let id = if short.head > 1 { self.next_id() } else { 0 };
        let store = &mut self.store;
        if store.words.capacity() < start + Short::WORDS {
            store.grow_for_building();
        }
        let slot = store.add(id, |_| Node {
            op: short.op,
            len: len as u16,
            capacity: len as u16,
            head: short.head,
            start: start as u32,
            prev: cursor.prev.slot,
            next: cursor.next.slot,
            parent: cursor.block.slot,
            ..Node::BLANK
        });
        store.positions.set(slot, cursor.position);
        store.node_mut(cursor.prev).next = slot;
        store.node_mut(cursor.next).prev = slot;
        if cursor.is_last {
            store.node_mut(cursor.block).link = slot;
        }

        // Copying all the words and cutting back is quicker than copying a varying number.
        store.words.extend_from_slice(&short.words);
        let words = &mut store.words[start..][..Short::WORDS];
        // Most have a type and a result, and with a constant head no index needs a check.
        match short.head {
            3 => short.fill_in(words, 3, slot, values),
            head => short.fill_in(words, head.into(), slot, values),
        }
        store.words.truncate(start + len);
        store.tags.extend_from_slice(&short.tags);
        store.tags.truncate(start + len);

        if self.uses.get().is_some() {
            self.link_uses(slot, start..start + len);
        }
        if id != 0 && self.by_id.get().is_some() {
            self.index_id(id, slot);
        }
        self.positions.are_stale = true;
        self.revision += 1;
        self.functions[cursor.function].revision = self.revision;
        let inst = self.handle(slot);
        (cursor.revision, cursor.prev) = (self.revision, inst);
        Some(inst)
    }
}
