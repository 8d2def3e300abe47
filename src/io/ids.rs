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

/// Words are copied and translated in batches this short, so that the processor is working while
/// the next is fetched from memory.
pub(super) const BATCH: usize = 64;

/// A bit for each of up to [`BATCH`] tags that is an id. Tags are too irregular to branch on.
#[inline(always)]
fn id_bits(tags: &[Tag]) -> u64 {
    let (eights, rest) = tags.as_chunks();
    let last = rest.iter().rev().fold(0, |bits, tag| bits << 1 | u64::from(tag.is_id()));
    eights.iter().rev().fold(last, |bits, eight| bits << 8 | Tag::id_bits(eight))
}

/// Visits the ids among up to [`BATCH`] words, with their places.
#[inline(always)]
pub(super) fn each_id<T, E>(
    words: &mut [T],
    tags: &[Tag],
    mut visit: impl FnMut(usize, &mut T) -> Result<(), E>,
) -> Result<(), E> {
    let mut ids = id_bits(tags);
    while ids != 0 {
        let at = ids.trailing_zeros() as usize;
        visit(at, &mut words[at])?;
        ids &= ids - 1;
    }
    Ok(())
}

/// Appends `words` to `out`, each through `convert`, and then visits the ids among them.
#[inline(always)]
pub(super) fn append_translated<T: Copy, E>(
    out: &mut Vec<T>,
    (words, tags): (&[u32], &[Tag]),
    convert: impl Fn(u32) -> T,
    mut visit: impl FnMut(usize, &mut T) -> Result<(), E>,
) -> Result<(), E> {
    let ((batches, rest), (tag_batches, rest_tags)) =
        (words.as_chunks::<BATCH>(), tags.as_chunks::<BATCH>());
    for (words, tags) in batches.iter().zip(tag_batches) {
        let start = out.len();
        out.extend(words.iter().map(|word| convert(*word)));
        each_id(&mut out[start..][..BATCH], tags, |at, word| visit(start + at, word))?;
    }
    let start = out.len();
    out.extend(rest.iter().map(|word| convert(*word)));
    each_id(&mut out[start..], rest_tags, |at, word| visit(start + at, word))
}
