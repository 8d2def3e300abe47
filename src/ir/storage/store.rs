//! Where instructions live: one arena of nodes, and one pool for the words of them all.
//!
//! A node's range of the pool is its binary encoding, except that every id is a slot of the arena.
//! Reading and writing are therefore one flat translation of words, steered by a tag for each.

use super::column::Column;
use super::node::Flags;
use super::node::{Node, Slot};
use crate::grammar::Tag;
use slotmap::{DefaultKey, Key, KeyData, SlotMap};

/// The version in the key of a slot's first occupant.
const FIRST_VERSION: u32 = 1;

#[derive(Clone, Default)]
pub(crate) struct Store {
    nodes: SlotMap<DefaultKey, Node>,
    /// By slot, the result id or zero.
    pub(crate) ids: Vec<u32>,
    /// With a slot, its key.
    versions: Column<FIRST_VERSION>,
    /// Each node's record of its source line and scope.
    pub(crate) positions: Column<0>,
    /// How much of the pool is still laid out as the input was.
    pub(crate) read_words: usize,
    /// Where the nodes that have left that part were read from.
    offsets: Column<0>,
    pub(crate) words: Vec<u32>,
    pub(crate) tags: Vec<Tag>,
    /// How many words of the pool belong to no node.
    pub(crate) garbage: usize,
}

#[inline]
fn key(slot: Slot, version: u32) -> DefaultKey {
    KeyData::from_ffi(u64::from(version) << 32 | u64::from(slot)).into()
}

/// Follows the list from `slot` while `visit` returns true, and returns where it stopped.
///
/// Counting up while slots are consecutive lets the processor fetch nodes before it has read the
/// links to them.
#[inline(always)]
fn follow(
    nodes: &SlotMap<DefaultKey, Node>,
    versions: &Column<FIRST_VERSION>,
    mut slot: Slot,
    mut visit: impl FnMut(Slot, &Node) -> bool,
) -> Slot {
    loop {
        let mut at = slot as usize;
        slot = loop {
            let first = nodes.get(key(at as Slot, FIRST_VERSION));
            let node = first.unwrap_or_else(|| &nodes[key(at as Slot, versions.get(at as Slot))]);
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
        follow(&self.nodes, &self.versions, slot, visit)
    }

    /// Numbers the results from `slot` up to the next node that has any of the flags `until`.
    #[inline(never)]
    pub(crate) fn number_until(&mut self, slot: Slot, until: Flags, next_id: &mut u32) -> Slot {
        let (ids, mut id) = (&mut self.ids[..], *next_id);
        let end = follow(&self.nodes, &self.versions, slot, |slot, node| {
            !node.flags.intersects(until) && {
                ids[slot as usize] = if node.has_result() { id } else { 0 };
                id += u32::from(node.has_result());
                true
            }
        });
        *next_id = id;
        end
    }

    pub(crate) fn reserve_nodes(&mut self, count: usize) {
        self.nodes.reserve(count.saturating_sub(self.nodes.len()));
        self.ids.reserve_exact((count + 1).saturating_sub(self.ids.len()));
    }

    /// Adds the node that `make` builds for the slot it will get.
    #[inline(always)]
    pub(crate) fn add(&mut self, id: u32, make: impl FnOnce(Slot) -> Node) -> Slot {
        // A constant keeps the arena's insertion small enough to be inlined.
        let key = self.nodes.insert_with_key(|_| Node::BLANK);
        let bits = key.data().as_ffi();
        let slot = bits as Slot;
        self.nodes[key] = make(slot);
        if slot as usize == self.ids.len() {
            self.ids.push(id);
        } else {
            self.reuse(slot, (bits >> 32) as u32, id);
        }
        slot
    }

    /// [`Store::add`] while no slot is free, so that the slot is one above the last.
    #[inline(always)]
    pub(crate) fn push(&mut self, id: u32, node: Node) -> Slot {
        self.nodes.insert(node);
        let slot = self.ids.len() as Slot;
        self.ids.push(id);
        slot
    }

    #[inline(never)]
    fn reuse(&mut self, slot: Slot, version: u32, id: u32) {
        self.versions.set(slot, version);
        // The first slot follows `NONE`, which has no entry until then.
        self.ids.resize(self.ids.len().max(slot as usize + 1), 0);
        self.ids[slot as usize] = id;
    }

    pub(crate) fn remove(&mut self, slot: Slot) {
        let node = self.nodes.remove(key(slot, self.version(slot)));
        self.garbage += node.map_or(0, |node| usize::from(node.capacity));
        self.ids[slot as usize] = 0;
        self.positions.set(slot, 0);
        self.offsets.set(slot, 0);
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

    /// With a slot that is in use, its key.
    #[inline]
    pub(crate) fn version(&self, slot: Slot) -> u32 {
        self.versions.get(slot)
    }

    #[inline]
    pub(crate) fn get(&self, slot: Slot, version: u32) -> Option<&Node> {
        self.nodes.get(key(slot, version))
    }

    #[cold]
    #[inline(never)]
    fn reused(&self, slot: Slot) -> &Node {
        &self.nodes[key(slot, self.version(slot))]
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
        // Unlike `clear`, this keeps the memory and forgets the free slots.
        self.nodes.clone_from(&SlotMap::new());
        self.ids.clear();
        self.versions.clear();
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

    #[inline]
    fn index(&self, slot: Slot) -> &Node {
        // Most slots have had one occupant, and then the table of versions need not be fetched.
        self.get(slot, FIRST_VERSION).unwrap_or_else(|| self.reused(slot))
    }
}

impl std::ops::IndexMut<Slot> for Store {
    #[inline]
    fn index_mut(&mut self, slot: Slot) -> &mut Node {
        let key = key(slot, self.version(slot));
        &mut self.nodes[key]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `slotmap` does not promise any of this, and the store relies on all of it.
    #[test]
    fn a_key_is_a_slot_and_a_version_and_slots_count_from_one() {
        let mut nodes = SlotMap::<DefaultKey, ()>::new();
        let [first, second] = [(); 2].map(|()| nodes.insert(()));
        assert_eq!([first, second], [key(1, FIRST_VERSION), key(2, FIRST_VERSION)]);
        assert_eq!(second.data().as_ffi(), u64::from(FIRST_VERSION) << 32 | 2);

        nodes.remove(first);
        let reused = nodes.insert(()).data().as_ffi();
        assert!(reused as Slot == 1 && reused >> 32 > FIRST_VERSION.into());
        assert!(!nodes.contains_key(first));

        nodes.remove(second);
        nodes.clone_from(&SlotMap::new());
        assert_eq!(nodes.insert(()), first);
    }
}
