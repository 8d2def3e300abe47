//! Giving out ids afresh.

use crate::error::Result;
use crate::ir::{Flags, Module, SENTINELS};

impl Module {
    /// Numbers every result densely from 1 in binary order, and sets the bound. No handle changes.
    ///
    /// Refuses if the module has words that the grammar cannot explain, since they may be ids.
    pub fn assign_ids(&mut self) -> Result<()> {
        self.refuse_opaque("renumber")?;
        self.settle()?;
        self.by_id.take();
        // A marker that is not written gets no id.
        for marker in &self.positions.markers {
            self.store.entries[*marker as usize].id = 0;
        }
        let (mut slot, end) = (self.sentinels[0], self.sentinels[SENTINELS - 1]);
        let mut next_id = 1;
        while slot != end {
            let node = self.store[slot];
            let mut marker = if node.flags.has(Flags::LEADS) {
                self.positions.get(node.position).chain
            } else {
                0
            };
            while marker != 0 {
                self.number(marker, self.store[marker].has_result(), &mut next_id);
                marker = self.store[marker].next;
            }
            self.number(slot, node.has_result(), &mut next_id);
            slot = node.next;
        }
        self.header.bound = next_id;
        Ok(())
    }

    #[inline]
    fn number(&mut self, slot: u32, has_result: bool, next_id: &mut u32) {
        self.store.entries[slot as usize].id = if has_result { *next_id } else { 0 };
        *next_id += u32::from(has_result);
    }
}
