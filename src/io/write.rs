//! Graph to words, and through them to assembly.

use super::ids::append_translated;
use crate::binary::HEADER_WORDS;
use crate::error::Result;
use crate::ir::{Flags, Module, PENDING, Slot, Store, excerpt};
use std::convert::Infallible;
use std::fmt;
use std::hint::select_unpredictable;
use std::ops::Range;

impl Module {
    /// The binary form, in native byte order.
    ///
    /// Ids are kept; see [`Module::assign_ids`]. Refuses while something is declared and not
    /// defined, or a block has no terminator. It neither finalizes nor verifies: a module that was
    /// built needs [`Module::finalize`] first.
    pub fn to_words(&self) -> Result<Vec<u32>> {
        self.written()
    }

    /// [`Module::to_words`] as little-endian bytes.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        self.written::<[u8; 4]>().map(Vec::into_flattened)
    }

    /// Writes [`Module::to_bytes`] to a file or stream. Nothing is written if the module is refused.
    pub fn write_to(&self, mut writer: impl std::io::Write) -> Result<()> {
        Ok(writer.write_all(&self.to_bytes()?)?)
    }

    fn written<T: Word>(&self) -> Result<Vec<T>> {
        self.check_complete()?;
        if self.is_settled() {
            return Ok(self.emit());
        }
        let mut settled = self.bare_clone();
        settled.revision = self.revision;
        settled.settle()?;
        Ok(settled.emit())
    }

    /// Writes the list as it stands. Neighbours in the pool are translated as one run.
    fn emit<T: Word>(&self) -> Vec<T> {
        let store = &self.store;
        let mut out = Vec::with_capacity(store.words.len() - store.garbage + HEADER_WORDS);
        out.extend(self.header.words().map(T::new));
        let mut run = 0..0;
        let mut add = |run: &mut Range<usize>, words: Range<usize>| {
            if words.start == run.end {
                run.end = words.end;
            } else if !words.is_empty() {
                self.translate(std::mem::replace(run, words), &mut out);
            }
        };
        let mut slot = self.sentinels[0];
        loop {
            (slot, run.end) = extend_run(store, slot, run.end);
            let view = self.at(slot);
            self.chain_of(view).for_each(|marker| add(&mut run, marker.node.words()));
            if slot == self.sentinels[PENDING] {
                break;
            }
            add(&mut run, view.node.words());
            slot = view.node.next;
        }
        self.translate(run, &mut out);
        out
    }

    /// Appends pool words with slots turned back into ids.
    #[inline(never)]
    fn translate<T: Word>(&self, range: Range<usize>, out: &mut Vec<T>) {
        let Store { ids, words, tags, .. } = &self.store;
        let (ids, run) = (&ids[..], (&words[range.clone()], &tags[range]));
        // After edits most runs are short, and not worth a search for their ids.
        if run.0.len() < 24 {
            let id = |word: u32, is_id: bool| {
                select_unpredictable(is_id, ids[word as usize * usize::from(is_id)], word)
            };
            return out
                .extend(run.0.iter().zip(run.1).map(|(word, tag)| T::new(id(*word, tag.is_id()))));
        }
        let Ok(()) = append_translated::<T, Infallible>(out, run, T::new, |_, word| {
            *word = T::new(ids[word.get() as usize]);
            Ok(())
        });
    }
}

/// Passes the plain nodes from `slot` on whose words follow `end` in the pool without a gap.
#[inline(always)]
fn extend_run(store: &Store, slot: Slot, mut end: usize) -> (Slot, usize) {
    let stop = store.follow(slot, |_, node| {
        let adjoins =
            node.start as usize == end && !node.flags.intersects(Flags::LEADS | Flags::SENTINEL);
        end = if adjoins { node.words().end } else { end };
        adjoins
    });
    (stop, end)
}

/// A word of the output: native, or as little-endian bytes.
trait Word: Copy {
    fn new(word: u32) -> Self;
    fn get(self) -> u32;
}

impl Word for u32 {
    fn new(word: u32) -> u32 {
        word
    }

    fn get(self) -> u32 {
        self
    }
}

impl Word for [u8; 4] {
    fn new(word: u32) -> [u8; 4] {
        word.to_le_bytes()
    }

    fn get(self) -> u32 {
        u32::from_le_bytes(self)
    }
}

/// What `spirv-dis` prints for [`Module::to_words`]. A module that cannot be written yet prints
/// its instructions as they stand.
impl fmt::Display for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.to_words().and_then(|words| self.disassembler().disassemble(&words)) {
            Ok(text) => f.write_str(&text),
            Err(_) => writeln!(f, "{}", excerpt(self, self.between(0, PENDING + 1), true)),
        }
    }
}
