//! Candidates for each hash of a type, constant or string.

use crate::handle::Inst;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

#[derive(Clone, Default)]
pub(in crate::ir) struct Map {
    /// The oldest candidate apart, so that a bucket without twins allocates nothing.
    pub(in crate::ir) buckets: IndexMap<u64, (Inst, VecDeque<Inst>), FxBuildHasher>,
    pub(in crate::ir) changed: Vec<Inst>,
}

/// Locked because a query through `&Module` builds and refreshes it.
#[derive(Default)]
pub(in crate::ir) struct Interner(Mutex<Option<Map>>);

impl Interner {
    pub(in crate::ir) fn lock(&self) -> MutexGuard<'_, Option<Map>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[inline]
    pub(in crate::ir) fn get_mut(&mut self) -> &mut Option<Map> {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Clone for Interner {
    fn clone(&self) -> Interner {
        Interner(Mutex::new(self.lock().clone()))
    }
}
