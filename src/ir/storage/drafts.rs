//! What the builder remembers between calls, so that it travels with the module.

use crate::handle::{Block, Function, Inst, Type};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

#[derive(Clone, Default)]
pub(crate) struct Drafts {
    /// The twins that have been made of each named struct.
    pub(crate) twins: FxHashMap<Type, Vec<Type>>,
    /// How many SSA variables have been declared.
    pub(crate) variables: u32,
    /// The latest value of each SSA variable in each block.
    pub(crate) assigned: FxHashMap<(u32, Block), Inst>,
    /// Declared values that stand for an SSA variable on entry to a block.
    pub(crate) reads: Vec<(u32, Block, Inst)>,
    /// Phis that were made without their operands.
    pub(crate) deferred_phis: Vec<Inst>,
    /// Copies that exist only so that the handle of a variable's read stays valid.
    pub(crate) spare_copies: Vec<Inst>,
    /// Functions that are to be structured when they are finished.
    pub(crate) unstructured: IndexSet<Function, FxBuildHasher>,
    /// Instructions that were given an operand of another type, and not checked since.
    pub(crate) retyped: IndexSet<Inst, FxBuildHasher>,
    /// The widths, as a mask, for which a kernel's one integer type also stands for a signed one.
    pub(crate) signed_widths: u32,
}
