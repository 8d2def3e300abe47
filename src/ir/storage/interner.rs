//! Candidates for each hash of a type, constant or string.

use crate::handle::Inst;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

#[derive(Clone, Default)]
pub(in crate::ir) struct Map {
    /// The oldest candidate for each hash.
    pub(in crate::ir) first: FxHashMap<u64, Inst>,
    /// The later ones, which few hashes have.
    pub(in crate::ir) twins: FxHashMap<u64, VecDeque<Inst>>,
    pub(in crate::ir) changed: Vec<Inst>,
}

/// Locked because a query through `&Module` builds and refreshes it.
#[derive(Default)]
pub(in crate::ir) struct Interner(Mutex<Option<Box<Map>>>);

impl Interner {
    pub(in crate::ir) fn lock(&self) -> MutexGuard<'_, Option<Box<Map>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[inline]
    pub(in crate::ir) fn get_mut(&mut self) -> &mut Option<Box<Map>> {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Clone for Interner {
    fn clone(&self) -> Interner {
        Interner(Mutex::new(self.lock().clone()))
    }
}
