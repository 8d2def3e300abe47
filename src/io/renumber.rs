//! Giving out ids afresh.

use crate::error::Result;
use crate::ir::{Flags, Module, NONE, SENTINELS, Slot, View};
use rustc_hash::FxHashSet;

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
            self.store.ids[*marker as usize] = 0;
        }
        let (mut slot, end) = (self.sentinels[0], self.sentinels[SENTINELS - 1]);
        let mut next_id = 1;
        loop {
            slot = self.store.number_until(slot, Flags::LEADS | Flags::SENTINEL, &mut next_id);
            if slot == end {
                break;
            }
            let leads = self.store[slot].flags.intersects(Flags::LEADS);
            let position = self.store.positions.get(slot);
            let mut marker = if leads { self.positions.get(position).chain } else { NONE };
            while marker != NONE {
                marker = self.number(marker, &mut next_id);
            }
            slot = self.number(slot, &mut next_id);
        }
        self.header.bound = next_id;
        Ok(())
    }

    /// Gives each result the id that `wanted` names for it, and sets the bound.
    ///
    /// It asks in binary order. A result that wants none, 0, or one that an earlier result has,
    /// gets one above all that are wanted. Refuses as [`Module::assign_ids`] does.
    pub fn assign_ids_with(
        &mut self,
        mut wanted: impl FnMut(View<'_>) -> Option<u32>,
    ) -> Result<()> {
        self.assign_ids()?;
        let mut slots = vec![NONE; self.header.bound as usize];
        for slot in self
            .insts()
            .map(|own| own.index() as Slot)
            .chain(self.positions.markers.iter().copied())
        {
            slots[self.store.ids[slot as usize] as usize] = slot;
        }
        let (slots, mut taken) = (&slots[1..], FxHashSet::from_iter([0]));
        let most = u32::MAX - self.header.bound;
        let claim =
            |slot: &Slot| wanted(self.at(*slot)).filter(|id| *id <= most && taken.insert(*id));
        let ids: Vec<Option<u32>> = slots.iter().map(claim).collect();
        let mut highest = ids.iter().flatten().copied().max().unwrap_or(0);
        for (slot, id) in slots.iter().zip(ids) {
            highest += u32::from(id.is_none());
            self.store.ids[*slot as usize] = id.unwrap_or(highest);
        }
        self.header.bound = highest + 1;
        self.by_id.take();
        Ok(())
    }

    /// Returns the node after.
    #[inline]
    fn number(&mut self, slot: Slot, next_id: &mut u32) -> Slot {
        let node = self.store[slot];
        self.store.ids[slot as usize] = if node.has_result() { *next_id } else { 0 };
        *next_id += u32::from(node.has_result());
        node.next
    }
}
