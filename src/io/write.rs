//! Graph to words.

use super::resolve::BATCH;
use crate::binary::HEADER_WORDS;
use crate::error::Result;
use crate::ir::{Flags, Module, PENDING};
use std::hint::black_box;
use std::ops::Range;

impl Module {
    /// The binary form, in native byte order.
    ///
    /// Ids are kept; see [`Module::assign_ids`]. Refuses while something is declared and not
    /// defined, or a block has no terminator.
    pub fn to_words(&self) -> Result<Vec<u32>> {
        self.written(|word| word)
    }

    /// [`Module::to_words`] as little-endian bytes.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        self.written(u32::to_le_bytes).map(Vec::into_flattened)
    }

    /// Writes [`Module::to_bytes`] to a file or stream. Nothing is written if the module is refused.
    pub fn write_to(&self, mut writer: impl std::io::Write) -> Result<()> {
        Ok(writer.write_all(&self.to_bytes()?)?)
    }

    fn written<T>(&self, encode: impl Fn(u32) -> T + Copy) -> Result<Vec<T>> {
        self.check_complete()?;
        if self.is_settled() {
            return Ok(self.emit(encode));
        }
        let mut settled = self.bare_clone();
        settled.revision = self.revision;
        settled.settle()?;
        Ok(settled.emit(encode))
    }

    /// Writes the list as it stands. Neighbours in the pool are translated as one run.
    pub(super) fn emit<T>(&self, encode: impl Fn(u32) -> T + Copy) -> Vec<T> {
        let store = &self.store;
        let mut out = Vec::with_capacity(store.words.len() - store.garbage + HEADER_WORDS);
        out.extend(self.header.words().map(encode));
        let mut run = 0..0;
        let mut add = |words: Range<usize>| {
            if words.start == run.end {
                run.end = words.end;
            } else {
                self.translate(std::mem::replace(&mut run, words), &mut out, encode);
            }
        };
        let (mut slot, end) = (self.sentinels[0], self.sentinels[PENDING]);
        loop {
            let node = &store[slot];
            if node.flags.has(Flags::LEADS | Flags::SENTINEL) {
                self.chain_of(self.at(slot)).for_each(|marker| add(marker.node.words()));
                if slot == end {
                    break;
                }
            }
            if node.len > 0 {
                add(node.words());
            }
            slot = node.next;
        }
        self.translate(run, &mut out, encode);
        out
    }

    /// Appends pool words with slots turned back into ids. Tags are too irregular to branch on.
    #[inline(never)]
    pub(super) fn translate<T>(
        &self,
        range: Range<usize>,
        out: &mut Vec<T>,
        encode: impl Fn(u32) -> T,
    ) {
        let (words, tags) = (&self.store.words[range.clone()], &self.store.tags[range]);
        let entries = &self.store.entries[..];
        // A word that is not an id looks up slot zero, whose id is zero.
        let ((words, rest), (tags, rest_tags)) =
            (words.as_chunks::<BATCH>(), tags.as_chunks::<BATCH>());
        for (words, tags) in words.iter().zip(tags) {
            let slots: [u32; BATCH] = std::array::from_fn(|at| words[at] & tags[at].id_mask());
            let mut ids = [0; BATCH];
            for (id, slot) in ids.iter_mut().zip(black_box(&slots)) {
                *id = entries[*slot as usize].id;
            }
            let ids = black_box(&ids);
            out.extend((0..BATCH).map(|at| encode(words[at] ^ slots[at] ^ ids[at])));
        }
        out.extend(rest.iter().zip(rest_tags).map(|(word, tag)| {
            let slot = word & tag.id_mask();
            encode(word ^ slot ^ entries[slot as usize].id)
        }));
    }
}
