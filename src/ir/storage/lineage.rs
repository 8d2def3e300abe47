//! Which module made each entry of a table, so that a handle can be told from a clone's later one.

use super::column::Column;
use std::num::NonZeroU32;
use std::sync::atomic::{AtomicU32, Ordering};

/// A clone keeps the tags of the entries that it inherits, and gives a new tag to those that it adds.
pub(crate) struct Lineage {
    /// The tag of the table that was no clone.
    origin: NonZeroU32,
    own: NonZeroU32,
    /// The tag of each entry that a clone made, or zero.
    makers: Column<0>,
}

fn fresh_tag() -> NonZeroU32 {
    static NEXT: AtomicU32 = AtomicU32::new(0);
    NonZeroU32::MIN.saturating_add(NEXT.fetch_add(1, Ordering::Relaxed))
}

impl Default for Lineage {
    fn default() -> Lineage {
        let tag = fresh_tag();
        Lineage { origin: tag, own: tag, makers: Column::default() }
    }
}

impl Clone for Lineage {
    fn clone(&self) -> Lineage {
        Lineage { origin: self.origin, own: fresh_tag(), makers: self.makers.clone() }
    }
}

impl Lineage {
    /// Notes that this table has made the entry.
    #[inline]
    pub(in crate::ir) fn claim(&mut self, entry: u32) {
        if self.own != self.origin {
            self.makers.set(entry, self.own.get());
        }
    }

    #[inline]
    pub(in crate::ir) fn tag_of(&self, entry: u32) -> NonZeroU32 {
        NonZeroU32::new(self.makers.get(entry)).unwrap_or(self.origin)
    }

    /// Whether this table, or the one that was no clone, gives this tag.
    pub(in crate::ir) fn knows(&self, tag: NonZeroU32) -> bool {
        tag == self.own || tag == self.origin
    }
}
