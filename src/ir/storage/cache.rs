//! Answers about a module, each kept until the revision that it was computed for is outdated.

use crate::handle::Function;
use rustc_hash::FxHashMap;
use std::any::{Any, TypeId};
use std::sync::{Arc, Mutex, PoisonError};

type Key = (TypeId, Option<Function>);
type Entry = (u64, Arc<dyn Any + Send + Sync>);

#[derive(Default)]
pub(crate) struct Cache(Mutex<FxHashMap<Key, Entry>>);

impl Cache {
    /// The lock is not held during `compute`, which may ask for other answers.
    pub(crate) fn get<A: Any + Send + Sync>(
        &self,
        subject: Option<Function>,
        now: u64,
        compute: impl FnOnce() -> A,
    ) -> Arc<A> {
        let key = (TypeId::of::<A>(), subject);
        let entries = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let current =
            entries().get(&key).filter(|(then, _)| *then == now).map(|(_, any)| any.clone());
        current.and_then(|any| any.downcast().ok()).unwrap_or_else(|| {
            let fresh = Arc::new(compute());
            entries().insert(key, (now, fresh.clone()));
            fresh
        })
    }
}

/// A clone starts empty.
impl Clone for Cache {
    fn clone(&self) -> Cache {
        Cache::default()
    }
}
