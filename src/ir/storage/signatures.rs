//! What the builder has concluded from the types of operands, so that it checks each mix only once.

use super::node::Slot;
use crate::spv::Op;
use rustc_hash::FxHashMap;

/// The most operands of a signature.
pub(crate) const MOST_OPERANDS: usize = 6;

/// All that the typing of an instruction depends on.
#[derive(Clone, Copy)]
pub(crate) struct Signature {
    pub(crate) op: Op,
    pub(crate) given: Slot,
    /// For each operand, its type or its very value. The rest are zero.
    pub(crate) operands: [u64; MOST_OPERANDS],
}

/// What followed from a signature.
#[derive(Clone, Copy)]
pub(crate) struct Conclusion {
    pub(crate) signature: Signature,
    pub(crate) result: Slot,
    /// For each number, the type of its constant, or the constant if the signature has the number.
    pub(crate) numbers: [Slot; MOST_OPERANDS],
}

#[derive(Clone, Default)]
pub(crate) struct Signatures {
    /// The module's `types_revision` for which they hold.
    pub(crate) revision: u64,
    /// By the hash of their signatures.
    pub(crate) known: FxHashMap<u64, Conclusion>,
}
