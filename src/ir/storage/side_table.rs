//! Data that a pass keeps beside instructions.

use crate::handle::Inst;
use allocator_api2::alloc::{Allocator, Global};

/// A map from instructions, types, blocks or functions of one module to values.
///
/// A look-up is an array access. It may grow to the module's size, so keep one for a whole pass and
/// [`clear`](SideTable::clear) it between functions, which costs only what it holds.
///
/// ```
/// # use spvgen::{Module, ir::SideTable};
/// # let mut module = Module::default();
/// let (float, bool) = (module.float_type(32)?, module.bool_type()?);
/// let mut sizes = SideTable::new();
/// sizes.insert(float, 4);
/// assert_eq!((sizes.get(float), sizes.get(bool)), (Some(&4), None));
/// # Ok::<(), spvgen::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SideTable<T, A: Allocator = Global> {
    /// For each slot, where its entry is if it has one. Stale places are harmless.
    places: allocator_api2::vec::Vec<u32, A>,
    /// The slot that `places` starts at, so that a table for one function costs only its size.
    first: usize,
    /// The standard vector lets a table of views outlive the borrow of their module.
    entries: Vec<(Inst, T)>,
}

impl<T> Default for SideTable<T> {
    fn default() -> SideTable<T> {
        SideTable::new_in(Global)
    }
}

impl<T> SideTable<T> {
    /// An empty table.
    pub fn new() -> SideTable<T> {
        SideTable::default()
    }
}

impl<T, A: Allocator> SideTable<T, A> {
    /// An empty table whose index is in an arena, such as a pass's [scratch](crate::pass::Context::scratch).
    pub fn new_in(arena: A) -> SideTable<T, A> {
        SideTable { places: allocator_api2::vec::Vec::new_in(arena), first: 0, entries: Vec::new() }
    }

    #[inline(always)]
    fn place(&self, key: Inst) -> Option<usize> {
        let place = *self.places.get(key.index().wrapping_sub(self.first))? as usize;
        (self.entries.get(place)?.0 == key).then_some(place)
    }

    /// The value for `key`.
    #[inline]
    pub fn get(&self, key: impl Into<Inst>) -> Option<&T> {
        self.place(key.into()).map(|place| &self.entries[place].1)
    }

    /// The value for `key`, to change.
    #[inline]
    pub fn get_mut(&mut self, key: impl Into<Inst>) -> Option<&mut T> {
        self.place(key.into()).map(|place| &mut self.entries[place].1)
    }

    /// Whether `key` has a value.
    #[inline]
    pub fn contains(&self, key: impl Into<Inst>) -> bool {
        self.place(key.into()).is_some()
    }

    /// The value for `key`, after storing what `make` gives if there is none.
    #[inline]
    pub fn get_or_insert_with(&mut self, key: impl Into<Inst>, make: impl FnOnce() -> T) -> &mut T {
        let key = key.into();
        let place = self.place(key).unwrap_or_else(|| self.push(key, make()));
        &mut self.entries[place].1
    }

    /// Stores a value, and returns the one that it replaces.
    #[inline]
    pub fn insert(&mut self, key: impl Into<Inst>, value: T) -> Option<T> {
        let key = key.into();
        match self.place(key) {
            Some(place) => Some(std::mem::replace(&mut self.entries[place].1, value)),
            None => {
                self.push(key, value);
                None
            }
        }
    }

    #[inline]
    fn push(&mut self, key: Inst, value: T) -> usize {
        if self.places.len() <= key.index().wrapping_sub(self.first) {
            self.cover(key.index());
        }
        self.places[key.index() - self.first] = self.entries.len() as u32;
        self.entries.push((key, value));
        self.entries.len() - 1
    }

    /// Makes room for a slot, at least doubling `places`.
    #[cold]
    fn cover(&mut self, slot: usize) {
        const STEP: usize = 256;
        let old = self.places.len();
        if old == 0 {
            self.first = slot - slot % STEP;
        }
        if slot < self.first {
            let added = (self.first - slot).max(old).min(self.first);
            self.places.resize(old + added, 0);
            self.places.rotate_right(added);
            self.first -= added;
        } else {
            self.places.resize((slot - self.first + 1).max(2 * old).next_multiple_of(STEP), 0);
        }
        // The allocator is quickest up to a kilobyte.
        self.entries.reserve((1024 / size_of::<(Inst, T)>()).max(16));
    }

    /// The keys and values in the order of insertion, including any of erased instructions.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (Inst, &T)> + ExactSizeIterator + Clone {
        self.entries.iter().map(|(key, value)| (*key, value))
    }

    /// How many entries it has.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Removes every entry, and keeps the memory.
    pub fn clear(&mut self) {
        self.entries.clear();
    }
}
