//! Which operand comes next: the walk that decoding and assembling share.

use super::{Category, OperandInfo, OperandKind, Quantifier};
use smallvec::SmallVec;

/// The operands that an instruction may still have. What was pushed last comes first.
pub(crate) struct Expected {
    stack: SmallVec<[&'static [OperandInfo]; 6]>,
}

impl Expected {
    #[inline]
    pub(crate) fn new(operands: &'static [OperandInfo]) -> Expected {
        let mut expected = Expected { stack: SmallVec::new() };
        expected.push(operands);
        expected
    }

    /// Expects `operands` before whatever was expected.
    #[inline]
    pub(crate) fn push(&mut self, operands: &'static [OperandInfo]) {
        if !operands.is_empty() {
            self.stack.push(operands);
        }
    }

    /// Expects `operands` in place of whatever was expected.
    pub(crate) fn replace(&mut self, operands: &'static [OperandInfo]) {
        self.stack.clear();
        self.push(operands);
    }

    /// Takes the next operand, a pair one half at a time.
    #[inline]
    pub(crate) fn take(&mut self) -> Option<&'static OperandInfo> {
        let operands = self.stack.pop()?;
        let (first, rest) = operands.split_first()?;
        self.push(if first.quantifier == Quantifier::Repeated { operands } else { rest });
        if first.kind.category != Category::Pair {
            return Some(first);
        }
        let (half, rest) = first.kind.parts.split_first()?;
        self.push(rest);
        Some(half)
    }

    /// The first operand that must still come, if the instruction may not end here.
    #[inline]
    pub(crate) fn missing(&self) -> Option<&'static OperandInfo> {
        let mut all = self.stack.iter().rev().flat_map(|operands| operands.iter());
        all.find(|operand| operand.quantifier == Quantifier::One)
    }

    /// Expects the parameters that `word` selects. False if the grammar does not know the value.
    #[inline]
    pub(crate) fn push_parameters(&mut self, kind: &OperandKind, word: u32) -> bool {
        let below = self.stack.len();
        for enumerant in kind.selected(word) {
            let Some(enumerant) = enumerant else { return false };
            if !enumerant.parameters.is_empty() {
                self.stack.insert(below, enumerant.parameters);
            }
        }
        true
    }
}
