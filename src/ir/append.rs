//! The quick way in for a short computation, which is most of what a builder inserts.

use super::module::Module;
use super::place::{Gap, Place};
use super::store::{Flags, Node, Slot};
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
}

impl Module {
    /// Inserts at a place among a block's instructions. `None` leaves anything unusual, and every
    /// error, to [`Module::insert`]. `values` fills in the operands that are zero in `short`.
    #[inline(always)]
    pub(crate) fn insert_short(
        &mut self,
        place: Place,
        short: &Short,
        values: &[Slot],
    ) -> Option<Inst> {
        let gap = match place {
            Place::EndOf(block) => {
                let last = self.get(block)?.node.link;
                Gap { prev: last, parent: block.0.slot, neighbour: last }
            }
            _ => self.gap(place).ok()?,
        };
        let (block, before) = (&self.store[gap.parent], &self.store[gap.prev]);
        let function = (block.op == Op::Label).then(|| &self.store[block.parent])?;
        if function.op != Op::Function || before.op.is_terminator() || !self.has_room(1) {
            return None;
        }
        let (function, is_last) = (function.link as usize, block.link == gap.prev);
        let neighbour = if gap.neighbour == gap.prev { before } else { &self.store[gap.neighbour] };
        let (start, len) = (self.store.words.len(), u16::from(short.len));
        let node = Node {
            op: short.op,
            len,
            capacity: len,
            head: short.head,
            flags: Flags::EMPTY,
            start: start as u32,
            prev: gap.prev,
            next: before.next,
            parent: gap.parent,
            position: neighbour.position,
            ..Node::BLANK
        };

        // Copying all the words and cutting back is quicker than copying a varying number.
        let store = &mut self.store;
        let slot = store.add(0, |_| node);
        store.words.extend_from_slice(&short.words);
        let (words, head) =
            (&mut store.words[start..][..Short::WORDS], usize::from(short.head).clamp(1, 3));
        // Without a result this is the first word, which is written next.
        words[head - 1] = slot;
        words[0] = u32::from(len) << 16 | u32::from(short.op.0);
        for (at, value) in (head..).zip(values) {
            words[at] = short.words[at] | value;
        }
        store.words.truncate(node.words().end);
        store.tags.extend_from_slice(&short.tags);
        store.tags.truncate(node.words().end);
        store[node.prev].next = slot;
        store[node.next].prev = slot;
        if is_last {
            store[gap.parent].link = slot;
        }
        if short.head > 1 {
            self.give_id(slot);
        }
        if self.uses.get_mut().is_some() {
            self.link_uses(slot, node.words());
        }
        self.positions.are_stale = true;
        self.revision += 1;
        self.functions[function].revision = self.revision;
        Some(self.handle(slot))
    }
}
