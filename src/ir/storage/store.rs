//! Where instructions live: one arena of nodes, and one pool for the words of them all.
//!
//! A node's range of the pool is its binary encoding, except that every id is a slot of the arena.
//! Reading and writing are therefore one flat translation of words, steered by a tag for each.

use super::column::Column;
use super::node::{Flags, NONE, Node, Slot};
use super::stamps::Stamps;
use crate::grammar::Tag;
use crate::handle::{Inst, Stamp};

#[derive(Clone, Default)]
pub(crate) struct Store {
    /// The first is never used, so that its slot can be `NONE`.
    nodes: Vec<Node>,
    pub(in crate::ir) stamps: Stamps,
    /// The slots that can be used again, as a list through `next`.
    free: Slot,
    /// The same for those that must wait for a new stamp, and their number.
    retired: (Slot, usize),
    /// By slot, the result id or zero.
    pub(crate) ids: Vec<u32>,
    /// Each node's record of its source line and scope.
    pub(crate) positions: Column,
    /// How much of the pool is still laid out as the input was.
    pub(crate) read_words: usize,
    /// Where the nodes that have left that part were read from.
    offsets: Column,
    pub(crate) words: Vec<u32>,
    pub(crate) tags: Vec<Tag>,
    /// How many words of the pool belong to no node.
    pub(crate) garbage: usize,
}

/// Follows the list from `slot` while `visit` returns true, and returns where it stopped.
///
/// Counting up while slots are consecutive lets the processor fetch nodes before it has read the
/// links to them.
#[inline(always)]
fn follow(nodes: &[Node], mut slot: Slot, mut visit: impl FnMut(Slot, &Node) -> bool) -> Slot {
    loop {
        let mut at = slot as usize;
        slot = loop {
            let node = &nodes[at];
            if !visit(at as Slot, node) {
                return at as Slot;
            }
            at += 1;
            if node.next as usize != at {
                // Otherwise the compiler sees that both ways lead to `next`, and joins them.
                break std::hint::black_box(node.next);
            }
        };
    }
}

impl Store {
    /// [`follow`] over this store.
    #[inline(always)]
    pub(crate) fn follow(&self, slot: Slot, visit: impl FnMut(Slot, &Node) -> bool) -> Slot {
        follow(&self.nodes, slot, visit)
    }

    /// Numbers the results from `slot` up to the next node that has any of the flags `until`.
    #[inline(never)]
    pub(crate) fn number_until(&mut self, slot: Slot, until: Flags, next_id: &mut u32) -> Slot {
        let (ids, mut id) = (&mut self.ids[..], *next_id);
        let end = follow(&self.nodes, slot, |slot, node| {
            !node.flags.intersects(until) && {
                ids[slot as usize] = if node.has_result() { id } else { 0 };
                id += u32::from(node.has_result());
                true
            }
        });
        *next_id = id;
        end
    }

    /// Makes an empty store ready for about this many nodes.
    pub(crate) fn open(&mut self, count: usize) {
        self.nodes.reserve_exact(count + 1);
        self.ids.reserve_exact(count + 1);
        self.nodes.push(Node::BLANK);
        self.ids.push(0);
    }

    /// Adds a node, and stamps it.
    #[inline(always)]
    pub(crate) fn add(&mut self, id: u32, node: Node) -> Slot {
        match self.free {
            NONE => self.push(id, node),
            slot => {
                self.free = self.nodes[slot as usize].next;
                self.nodes[slot as usize] = Node { stamp: self.stamps.current(), ..node };
                self.ids[slot as usize] = id;
                slot
            }
        }
    }

    /// [`Store::add`] in the slot above the last.
    #[inline(always)]
    pub(crate) fn push(&mut self, id: u32, node: Node) -> Slot {
        let slot = self.nodes.len() as Slot;
        self.nodes.push(Node { stamp: self.stamps.current(), ..node });
        self.ids.push(id);
        slot
    }

    #[inline]
    pub(crate) fn remove(&mut self, slot: Slot) {
        let node = &mut self.nodes[slot as usize];
        self.garbage += usize::from(node.capacity);
        (node.stamp, node.next) = (Stamp::VACANT, self.retired.0);
        self.retired = (slot, self.retired.1 + 1);
        self.ids[slot as usize] = 0;
        self.positions.set(slot, 0);
        self.offsets.set(slot, 0);
        // Stamps are shared by all threads, so one serves many slots.
        if self.free == NONE && self.retired.1 > 64 + self.nodes.len() / 8 {
            self.stamps.renew();
            self.free = std::mem::take(&mut self.retired).0;
        }
    }

    /// The word offset that a node was read from, or zero.
    #[inline]
    pub(crate) fn offset(&self, slot: Slot) -> u32 {
        let start = self[slot].start;
        if (start as usize) < self.read_words { start } else { self.offsets.get(slot) }
    }

    /// To be called before a node's words leave `start`.
    #[inline]
    pub(crate) fn keep_offset(&mut self, slot: Slot, start: u32) {
        if (start as usize) < self.read_words {
            self.offsets.set(slot, start);
        }
    }

    #[inline(always)]
    pub(crate) fn get(&self, inst: Inst) -> Option<&Node> {
        self.nodes.get(inst.index()).filter(|node| node.stamp == inst.stamp())
    }

    /// The slot of one of this store's nodes.
    #[inline(always)]
    pub(crate) fn slot_of(&self, node: &Node) -> Slot {
        let offset = std::ptr::from_ref(node).addr().wrapping_sub(self.nodes.as_ptr().addr());
        (offset / size_of::<Node>()) as Slot
    }

    /// Every live slot, in no useful order.
    pub(crate) fn slots(&self) -> impl Iterator<Item = Slot> {
        (0..).zip(&self.nodes).filter(|(_, node)| node.stamp != Stamp::VACANT).map(|(slot, _)| slot)
    }

    /// Keeps the memory.
    pub(crate) fn clear(&mut self) {
        self.nodes.clear();
        (self.stamps, self.free, self.retired) = Default::default();
        self.ids.clear();
        self.positions.clear();
        self.offsets.clear();
        self.read_words = 0;
        self.words.clear();
        self.tags.clear();
        self.garbage = 0;
    }

    /// Takes `node` out of the list, together with everything up to `last`.
    #[inline]
    pub(crate) fn cut(&mut self, first: Slot, last: Slot) {
        let (prev, next) = (self[first].prev, self[last].next);
        self[prev].next = next;
        self[next].prev = prev;
    }

    /// Puts the nodes from `first` to `last` into the list after `prev`.
    #[inline]
    pub(crate) fn paste(&mut self, first: Slot, last: Slot, prev: Slot) {
        let next = std::mem::replace(&mut self[prev].next, first);
        self[next].prev = last;
        self[first].prev = prev;
        self[last].next = next;
    }
}

impl std::ops::Index<Slot> for Store {
    type Output = Node;

    #[inline(always)]
    fn index(&self, slot: Slot) -> &Node {
        let node = &self.nodes[slot as usize];
        debug_assert!(node.stamp != Stamp::VACANT, "slot {slot} is vacant");
        node
    }
}

impl std::ops::IndexMut<Slot> for Store {
    #[inline(always)]
    fn index_mut(&mut self, slot: Slot) -> &mut Node {
        let node = &mut self.nodes[slot as usize];
        debug_assert!(node.stamp != Stamp::VACANT, "slot {slot} is vacant");
        node
    }
}
