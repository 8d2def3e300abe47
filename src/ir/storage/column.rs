//! A number for each slot that costs nothing while all are zero.

use super::node::Slot;
use std::ops::Range;

#[derive(Clone, Default)]
pub(crate) struct Column(Vec<u32>);

impl Column {
    #[inline]
    pub(crate) fn get(&self, slot: Slot) -> u32 {
        self.0.get(slot as usize).copied().unwrap_or(0)
    }

    #[inline]
    pub(crate) fn set(&mut self, slot: Slot, value: u32) {
        match self.0.get_mut(slot as usize) {
            Some(old) => *old = value,
            None if value == 0 => {}
            None => self.extend(slot..slot + 1, value),
        }
    }

    /// Sets slots that are above all that have been set.
    pub(crate) fn extend(&mut self, slots: Range<Slot>, value: u32) {
        if value != 0 {
            self.0.resize(slots.start as usize, 0);
            self.0.resize(slots.end as usize, value);
        }
    }

    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }
}
