//! Which operand comes next: the walk that decoding and assembling share.

use super::{Category, OperandInfo, OperandKind, Quantifier};
use smallvec::SmallVec;

/// The operands that an instruction may still have. What was pushed last comes first.
pub(crate) struct Expected {
    next: &'static [OperandInfo],
    /// What comes after `next`, from the back. Most instructions never need it.
    later: SmallVec<[&'static [OperandInfo]; 4]>,
}

impl Expected {
    #[inline]
    pub(crate) fn new(operands: &'static [OperandInfo]) -> Expected {
        Expected { next: operands, later: SmallVec::new() }
    }

    /// Expects `operands` before whatever was expected.
    #[inline]
    pub(crate) fn push(&mut self, operands: &'static [OperandInfo]) {
        if !self.next.is_empty() {
            self.later.push(self.next);
        }
        self.next = operands;
    }

    /// Expects `operands` in place of whatever was expected.
    #[inline]
    pub(crate) fn replace(&mut self, operands: &'static [OperandInfo]) {
        self.later.clear();
        self.next = operands;
    }

    /// Takes the next operand, a pair one half at a time.
    #[inline(always)]
    pub(crate) fn take(&mut self) -> Option<&'static OperandInfo> {
        if self.next.is_empty() {
            self.next = self.later.pop()?;
        }
        let (first, rest) = self.next.split_first()?;
        if first.quantifier != Quantifier::Repeated {
            self.next = rest;
        }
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
        let required = |operands: &'static [OperandInfo]| {
            operands.iter().find(|operand| operand.quantifier == Quantifier::One)
        };
        required(self.next).or_else(|| self.later.iter().rev().copied().find_map(required))
    }

    /// Expects the parameters that `word` selects. False if the grammar does not know the value.
    #[inline]
    pub(crate) fn push_parameters(&mut self, kind: &OperandKind, word: u32) -> bool {
        // The first parameters are pushed; those of higher bits go beneath them.
        let mut beneath = None;
        for enumerant in kind.selected(word) {
            let Some(enumerant) = enumerant else { return false };
            match beneath {
                _ if enumerant.parameters.is_empty() => {}
                Some(at) => self.later.insert(at, enumerant.parameters),
                None => {
                    self.push(enumerant.parameters);
                    beneath = Some(self.later.len());
                }
            }
        }
        true
    }
}
