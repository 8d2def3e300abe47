//! Words that the grammar cannot explain. They may be ids, so the ids around them must keep their
//! numbers.

use super::facts::Facts;
use crate::binary::{self, HEADER_WORDS, classify};
use crate::grammar::{ExtInstSet, Shape};

/// `facts` knows the instructions before this one.
#[inline]
pub(super) fn may_hide_ids(instruction: &[u32], facts: &Facts<'_>) -> bool {
    let op = binary::opcode(instruction[0]);
    let shape = Shape::of(op);
    if op.info().is_some() && (shape.fits(instruction.len()) || shape.fits_tail(instruction)) {
        return false;
    }
    let mut is_unexplained = false;
    // Damage is for the printer or the reader to report.
    _ = classify(instruction, facts, |piece| is_unexplained |= piece.kind.is_none());
    is_unexplained
}

/// The instructions of a module, up to any damage.
pub(super) fn instructions(words: &[u32]) -> impl Iterator<Item = &[u32]> {
    let mut offset = HEADER_WORDS;
    std::iter::from_fn(move || {
        let instruction = (offset < words.len()).then(|| binary::instruction_at(words, offset))?;
        instruction.ok().inspect(|instruction| offset += instruction.len())
    })
}

pub(super) fn module_may_hide_ids(words: &[u32], grammars: &[&'static ExtInstSet]) -> bool {
    let mut facts = Facts::new(words.len(), grammars);
    instructions(words).any(|instruction| {
        let hides = may_hide_ids(instruction, &facts);
        facts.record(Shape::of(binary::opcode(instruction[0])), instruction);
        hides
    })
}
