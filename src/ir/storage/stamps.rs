//! The stamps that tell a handle from one of another module, or of its slot's earlier occupant.

use crate::handle::Stamp;

/// A clone keeps the stamps of what it inherits, and has one of its own for what it adds.
pub(crate) struct Stamps {
    current: Stamp,
    /// Only so that an error can say whether a handle is stale or foreign.
    past: Vec<Stamp>,
}

impl Default for Stamps {
    fn default() -> Stamps {
        Stamps { current: Stamp::fresh(), past: Vec::new() }
    }
}

impl Clone for Stamps {
    fn clone(&self) -> Stamps {
        Stamps { current: Stamp::fresh(), past: [&self.past[..], &[self.current]].concat() }
    }
}

impl Stamps {
    #[inline(always)]
    pub(in crate::ir) fn current(&self) -> Stamp {
        self.current
    }

    #[cold]
    pub(super) fn renew(&mut self) {
        self.past.push(std::mem::replace(&mut self.current, Stamp::fresh()));
    }

    /// Whether this table, or one that it was cloned from, gave the stamp.
    pub(in crate::ir) fn knows(&self, stamp: u32) -> bool {
        self.current == stamp || self.past.iter().any(|own| *own == stamp)
    }
}
