//! A digest of each opcode's grammar, which lets the scan pass most instructions at a glance.

use crate::grammar::{self, Availability, Category, OperandInfo, OperandKind, Quantifier, kind};
use crate::spv::{Op, Version};
use std::sync::LazyLock;

#[derive(Clone, Copy)]
pub(super) struct Digest {
    /// An instruction of no more words than this has no operand that could need anything.
    pub(super) plain_words: u16,
    /// If the word after those is the only such operand, its place in `grammar::operand_kinds`.
    pub(super) only_kind: Option<u8>,
    /// Whether the opcode itself needs something.
    pub(super) is_demanding: bool,
}

/// By `grammar::row_of`.
pub(super) static DIGESTS: LazyLock<Vec<Digest>> = LazyLock::new(|| {
    let unknown = Digest { plain_words: 0, only_kind: None, is_demanding: false };
    let known = grammar::instructions().iter().map(|info| {
        let is_demanding = is_demanding(&info.availability);
        let mut notable = info.operands.iter().enumerate().filter(|(_, each)| is_notable(each));
        let first = notable.next().filter(|_| info.number != u32::from(Op::Capability.0));
        let Some((at, operand)) = first else {
            return Digest { plain_words: u16::MAX, only_kind: None, is_demanding };
        };
        let is_one_word = |each: &OperandInfo| {
            each.quantifier == Quantifier::One && each.kind.category != Category::String
        };
        let is_only = notable.next().is_none()
            && info.operands[..at].iter().all(is_one_word)
            && !operand.kind.enumerants.is_empty();
        let position = grammar::operand_kinds().iter().position(|each| *each == operand.kind);
        let only_kind = position.filter(|_| is_only).and_then(|at| at.try_into().ok());
        let required = info.operands[..at].iter().filter(|o| o.quantifier == Quantifier::One);
        Digest { plain_words: 1 + required.count() as u16, only_kind, is_demanding }
    });
    std::iter::once(unknown).chain(known).collect()
});

/// False for what every module may use, and for what only its instruction gates.
pub(super) fn is_demanding(entry: &Availability) -> bool {
    !entry.capabilities.is_empty()
        || !entry.extensions.is_empty()
        || entry.first_version > Some(Version::V1_0)
        || entry.last_version.is_some()
}

/// Whether the operand holds an enumerant, itself or through a constant.
pub(super) fn is_notable(operand: &OperandInfo) -> bool {
    let kind: &OperandKind = operand.kind;
    !kind.enumerants.is_empty() || *kind == kind::ID_SCOPE || *kind == kind::ID_MEMORY_SEMANTICS
}
