//! What a handle is: an array of integers that says which descriptor, and at which indices.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use spvgen::Inst;

/// The element that is one more than a place in [`Sites::all`], so that a null handle names none.
pub const SITE: usize = 0;
/// The element that has the bits [`MARKED`] and [`SELECTED`].
pub const VARIATION: usize = 1;
/// An index was `NonUniform`.
pub const MARKED: u32 = 1;
/// A select chose the indices.
pub const SELECTED: u32 = 2;
/// The first of the indices into arrays of descriptors, of which the innermost comes first.
pub const INDICES: usize = 2;
pub const ELEMENTS: usize = 5;

/// A variable, or a member of a struct within one.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Site {
    pub variable: Inst,
    /// Each is a struct's member, or `None` for an index that the handle has. Further arrays follow
    /// from the type that is wanted.
    pub path: Vec<Option<u32>>,
}

#[derive(Default)]
pub struct Sites {
    pub all: IndexSet<Site, FxBuildHasher>,
    /// For each type of resource, a variable that the elements of a handle index to give one. To the
    /// passes, that is an access to a descriptor like any other.
    pub stand_ins: Vec<Inst>,
    /// The variables that may not say `Restrict` while a stand-in reaches them too.
    pub restricted: Vec<Inst>,
}
