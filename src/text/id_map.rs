//! A map from ids that is an array for the ids that a module of its size can plausibly have.

use rustc_hash::FxHashMap;

pub(super) struct IdMap<T> {
    dense: Vec<T>,
    dense_limit: usize,
    sparse: FxHashMap<u32, T>,
}

impl<T: Copy + Default> IdMap<T> {
    /// Ids from `dense_limit` up are hashed, so a huge id allocates nothing in proportion to it.
    pub(super) fn new(dense_limit: usize) -> IdMap<T> {
        IdMap { dense: Vec::new(), dense_limit, sparse: FxHashMap::default() }
    }

    #[inline]
    pub(super) fn get(&self, id: u32) -> T {
        match self.dense.get(id as usize) {
            Some(value) => *value,
            None if self.sparse.is_empty() => T::default(),
            None => self.sparse.get(&id).copied().unwrap_or_default(),
        }
    }

    #[inline]
    pub(super) fn set(&mut self, id: u32, value: T) {
        match self.dense.get_mut(id as usize) {
            Some(slot) => *slot = value,
            None => self.set_beyond(id, value),
        }
    }

    #[cold]
    fn set_beyond(&mut self, id: u32, value: T) {
        let at = id as usize;
        if at < self.dense_limit {
            self.dense.resize((at + at / 2 + 256).min(self.dense_limit), T::default());
            self.dense[at] = value;
        } else {
            self.sparse.insert(id, value);
        }
    }
}
