//! Where instructions live: one arena of nodes, and one pool for the words of them all.
//!
//! A node's range of the pool is its binary encoding, except that every id is a slot of the arena.
//! Reading and writing are therefore one flat translation of words, steered by a tag for each.

use crate::grammar::Tag;
use crate::spv::Op;
use slotmap::{DefaultKey, Key, KeyData, SlotMap};
use std::ops::Range;

/// The index part of an arena key.
pub(crate) type Slot = u32;

/// No node: the arena never hands out its first slot.
pub(crate) const NONE: Slot = 0;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Flags(u8);

impl Flags {
    pub(crate) const EMPTY: Flags = Flags(0);
    /// Some operand has several words, so operand and word indices differ.
    pub(crate) const WIDE: Flags = Flags(1);
    /// Some word is not understood.
    pub(crate) const OPAQUE: Flags = Flags(2);
    /// The markers of the node's position are written before it.
    pub(crate) const LEADS: Flags = Flags(4);
    /// Not in the module's list: a marker, or an id that an unknown instruction may define.
    pub(crate) const UNLISTED: Flags = Flags(8);
    /// Declared, and not yet defined.
    pub(crate) const UNDEFINED: Flags = Flags(16);
    /// Belongs to the set that the running edit erases.
    pub(crate) const DOOMED: Flags = Flags(64);
    /// Opens a section, and has no words.
    pub(crate) const SENTINEL: Flags = Flags(128);

    #[inline]
    pub(crate) fn has(self, any: Flags) -> bool {
        self.0 & any.0 != 0
    }

    #[inline]
    pub(crate) fn only_if(self, on: bool) -> Flags {
        Flags(self.0 * u8::from(on))
    }

    #[inline]
    pub(crate) fn set(&mut self, flags: Flags, on: bool) {
        self.0 = if on { self.0 | flags.0 } else { self.0 & !flags.0 };
    }
}

impl std::ops::BitOr for Flags {
    type Output = Flags;

    #[inline]
    fn bitor(self, other: Flags) -> Flags {
        Flags(self.0 | other.0)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Node {
    pub(crate) op: Op,
    pub(crate) len: u16,
    /// The words of the pool that are the node's own, which is more than `len` after growth.
    pub(crate) capacity: u16,
    /// The words before the first operand: 1, 2 with a result, 3 with a result type as well.
    pub(crate) head: u8,
    pub(crate) flags: Flags,
    pub(crate) start: u32,
    /// All nodes form one list in binary order.
    pub(crate) prev: Slot,
    pub(crate) next: Slot,
    /// The block, function or section sentinel that directly holds the node.
    pub(crate) parent: Slot,
    /// A block's last node; for a function or an import, its index in the module's table of them.
    pub(crate) link: u32,
    pub(crate) position: u32,
    /// The word offset it was read from, or zero.
    pub(crate) offset: u32,
}

impl Node {
    pub(crate) const BLANK: Node = Node {
        op: Op::Nop,
        len: 0,
        capacity: 0,
        head: 1,
        flags: Flags::EMPTY,
        start: 0,
        prev: NONE,
        next: NONE,
        parent: NONE,
        link: 0,
        position: 0,
        offset: 0,
    };

    #[inline]
    pub(crate) fn words(&self) -> Range<usize> {
        self.start as usize..self.start as usize + usize::from(self.len)
    }

    #[inline]
    pub(crate) fn operands(&self) -> Range<usize> {
        self.start as usize + usize::from(self.head)..self.words().end
    }

    #[inline]
    pub(crate) fn has_result(&self) -> bool {
        self.head > 1
    }

    #[inline]
    pub(crate) fn has_type(&self) -> bool {
        self.head > 2
    }
}

/// What is looked up by slot alone.
#[derive(Clone, Copy, Default)]
pub(crate) struct Entry {
    /// With the slot, the arena key. Zero while the slot is free.
    pub(crate) version: u32,
    pub(crate) id: u32,
}

#[derive(Clone, Default)]
pub(crate) struct Store {
    nodes: SlotMap<DefaultKey, Node>,
    pub(crate) entries: Vec<Entry>,
    pub(crate) words: Vec<u32>,
    pub(crate) tags: Vec<Tag>,
    /// How many words of the pool belong to no node.
    pub(crate) garbage: usize,
}

#[inline]
fn key(slot: Slot, version: u32) -> DefaultKey {
    KeyData::from_ffi(u64::from(version) << 32 | u64::from(slot)).into()
}

impl Store {
    pub(crate) fn reserve_nodes(&mut self, count: usize) {
        self.nodes.reserve(count.saturating_sub(self.nodes.len()));
        self.entries.reserve_exact((count + 1).saturating_sub(self.entries.len()));
    }

    /// Adds the node that `make` builds for the slot it will get.
    #[inline(always)]
    pub(crate) fn add(&mut self, id: u32, make: impl FnOnce(Slot) -> Node) -> Slot {
        // A constant keeps the arena's insertion small enough to be inlined.
        let key = self.nodes.insert_with_key(|_| Node::BLANK);
        let bits = key.data().as_ffi();
        self.nodes[key] = make(bits as Slot);
        let (slot, entry) = (bits as Slot, Entry { version: (bits >> 32) as u32, id });
        if slot as usize == self.entries.len() {
            self.entries.push(entry);
        } else {
            self.reuse(slot, entry);
        }
        slot
    }

    /// Adds a node after `node.prev`, which ends the list.
    ///
    /// Slots are consecutive in a new arena, so each node guesses its `next` to be one above itself,
    /// and the node before is revisited only if its guess was wrong.
    #[inline(always)]
    pub(crate) fn append(&mut self, id: u32, node: Node) -> Slot {
        let prev = node.prev;
        let slot = self.add(id, |slot| Node { next: slot + 1, ..node });
        if slot != prev + 1 {
            self.mend_guess(prev, slot);
        }
        slot
    }

    #[cold]
    fn mend_guess(&mut self, prev: Slot, slot: Slot) {
        self[prev].next = slot;
    }

    #[inline(never)]
    fn reuse(&mut self, slot: Slot, entry: Entry) {
        if self.entries.len() <= slot as usize {
            self.entries.resize(slot as usize + 1, Entry::default());
        }
        self.entries[slot as usize] = entry;
    }

    pub(crate) fn remove(&mut self, slot: Slot) {
        let entry = std::mem::take(&mut self.entries[slot as usize]);
        let node = self.nodes.remove(key(slot, entry.version));
        self.garbage += node.map_or(0, |node| usize::from(node.capacity));
    }

    #[inline]
    pub(crate) fn get(&self, slot: Slot, version: u32) -> Option<&Node> {
        self.nodes.get(key(slot, version))
    }

    /// The node of a handle that is known to be valid.
    #[inline(always)]
    pub(crate) fn node_mut(&mut self, inst: crate::handle::Inst) -> &mut Node {
        self.nodes.get_mut(key(inst.slot, inst.version)).expect("the handle is valid")
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Every live slot, in no useful order.
    pub(crate) fn slots(&self) -> impl Iterator<Item = Slot> {
        self.nodes.keys().map(|key| key.data().as_ffi() as Slot)
    }

    pub(crate) fn clear(&mut self) {
        self.nodes.clear();
        self.entries.clear();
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

    #[inline]
    fn index(&self, slot: Slot) -> &Node {
        &self.nodes[key(slot, self.entries[slot as usize].version)]
    }
}

impl std::ops::IndexMut<Slot> for Store {
    #[inline]
    fn index_mut(&mut self, slot: Slot) -> &mut Node {
        &mut self.nodes[key(slot, self.entries[slot as usize].version)]
    }
}
