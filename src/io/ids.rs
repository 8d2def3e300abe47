//! Finding the ids among words, and the map from a binary's ids to slots while it is read.

use crate::grammar::Tag;
use crate::ir::{NONE, Slot};
use rustc_hash::FxHashMap;

/// A table for the ids that a dense numbering could reach, and a hash map for the rest, so that a
/// huge bound costs nothing.
pub(super) struct IdMap {
    pub(super) dense: Vec<Slot>,
    sparse: FxHashMap<u32, Slot>,
    bound: u32,
}

impl IdMap {
    pub(super) fn new(bound: u32, words: usize) -> IdMap {
        let dense = vec![NONE; (bound as usize).clamp(1, words + 1024)];
        IdMap { dense, sparse: FxHashMap::default(), bound }
    }

    #[inline]
    pub(super) fn get(&self, id: u32) -> Option<Slot> {
        let slot = self.dense.get(id as usize).or_else(|| self.sparse.get(&id));
        slot.copied().filter(|slot| *slot != NONE)
    }

    #[inline]
    pub(super) fn define(&mut self, id: u32, slot: Slot) -> Result<(), String> {
        match self.dense.get_mut(id as usize) {
            Some(entry) if *entry == NONE && id != 0 => {
                *entry = slot;
                Ok(())
            }
            _ => self.define_rare(id, slot),
        }
    }

    #[cold]
    fn define_rare(&mut self, id: u32, slot: Slot) -> Result<(), String> {
        if id == 0 {
            Err("0 is not a valid id".into())
        } else if id >= self.bound {
            Err(format!("the id %{id} is not below the header's bound of {}", self.bound))
        } else if self.get(id).is_some() {
            Err(format!("the id %{id} is defined twice"))
        } else {
            self.sparse.insert(id, slot);
            Ok(())
        }
    }
}

/// Visits the words that are ids until `visit` refuses one, whose place is then the error.
///
/// Tags are too irregular to branch on, so they become a bit for each of 64 words at a time.
#[inline(always)]
pub(super) fn each_id<T>(
    words: &mut [T],
    tags: &[Tag],
    mut visit: impl FnMut(&mut T) -> bool,
) -> Result<(), usize> {
    let (batches, rest) = words.as_chunks_mut::<64>();
    let (tag_batches, rest_tags) = tags.as_chunks::<64>();
    for (i, (words, tags)) in batches.iter_mut().zip(tag_batches).enumerate() {
        let mut ids =
            tags.as_chunks().0.iter().rev().fold(0, |bits, eight| bits << 8 | Tag::id_bits(eight));
        while ids != 0 {
            let at = ids.trailing_zeros() as usize;
            if !visit(&mut words[at]) {
                return Err(64 * i + at);
            }
            ids &= ids - 1;
        }
    }
    let refused =
        rest.iter_mut().zip(rest_tags).position(|(word, tag)| tag.is_id() && !visit(word));
    refused.map_or(Ok(()), |at| Err(64 * batches.len() + at))
}
