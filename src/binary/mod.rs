//! Words to a flat stream of classified instructions. This layer knows no graph.

mod classify;
mod header;
mod string;

pub(crate) use classify::{
    ANY_IDS, Definitions, Import, Piece, classify, is_self_describing, missing,
};
pub(crate) use header::{HEADER_WORDS, Header, MAGIC, MAX_WORDS, words_from_bytes};
pub(crate) use string::{pack_string, string_bytes, string_words};

use crate::error::{Error, ErrorKind, ErrorSite, Result};
use crate::spv::Op;
use std::fmt;

/// The most words that one instruction can have.
pub(crate) const MAX_INSTRUCTION_WORDS: usize = 0xffff;

/// The opcode in an instruction's first word.
#[inline]
pub(crate) fn opcode(first_word: u32) -> Op {
    Op(first_word as u16)
}

/// The words of the instruction that starts at `offset`.
#[inline]
pub(crate) fn instruction_at(words: &[u32], offset: usize) -> Result<&[u32]> {
    let len = (words[offset] >> 16) as usize;
    match words.get(offset..offset + len) {
        Some(instruction) if len > 0 => Ok(instruction),
        _ => Err(bad_length(words, offset)),
    }
}

#[cold]
fn bad_length(words: &[u32], offset: usize) -> Error {
    let (op, left) = (opcode(words[offset]), words.len() - offset);
    match words[offset] >> 16 {
        0 => malformed(offset, op, "its word count is zero"),
        len => {
            let cause = format!("the module is truncated: it has {left} of the {len} words needed");
            malformed(offset, op, cause)
        }
    }
}

/// An error in the instruction at word `offset`.
#[cold]
pub(crate) fn malformed(offset: usize, op: Op, cause: impl fmt::Display) -> Error {
    Error::new(ErrorKind::Malformed, format!("word {offset}: {op}: {cause}"))
        .at(ErrorSite::Word(offset))
}
