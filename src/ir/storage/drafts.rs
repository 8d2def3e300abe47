//! What the builder remembers between calls, so that it travels with the module.

use crate::handle::{Block, Function, Inst, Type};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

#[derive(Clone, Default)]
pub(crate) struct Drafts {
    /// The twins that have been made of each named struct.
    pub(crate) twins: FxHashMap<Type, Vec<Type>>,
    /// How many SSA variables have been declared.
    pub(crate) variables: u32,
    /// What each block does with each SSA variable, by the variable's number.
    pub(crate) accesses:
        IndexMap<u32, IndexMap<Block, VariableAccess, FxBuildHasher>, FxBuildHasher>,
    /// The blocks in which code after an exit begins.
    pub(crate) dead_code: Vec<Block>,
    /// Phis that were made without their operands.
    pub(crate) deferred_phis: Vec<Inst>,
    /// Copies that exist only so that the handle of a variable's read stays valid.
    pub(crate) spare_copies: Vec<Inst>,
    /// Functions that are to be structured when they are finished.
    pub(crate) unstructured: IndexSet<Function, FxBuildHasher>,
    /// Instructions that were given an operand of another type, and not checked since.
    pub(crate) retyped: IndexSet<Inst, FxBuildHasher>,
    /// Instructions that may stand where one of their operands has not been computed.
    pub(crate) doubtful: Vec<Inst>,
    /// Values from other blocks that SSA variables were given, each with the block that did so.
    pub(crate) doubtful_sets: Vec<(Inst, Block)>,
    /// Instructions with a scope that only some stages have.
    pub(crate) workgroup_scoped: Vec<Inst>,
    /// The loops and switches that have begun and not ended, outermost first.
    pub(crate) open: Vec<OpenConstruct>,
    /// The widths, as a mask, for which a kernel's one integer type also stands for a signed one.
    pub(crate) signed_widths: u32,
}

/// What one block does with an SSA variable.
#[derive(Clone, Copy, Default)]
pub(crate) struct VariableAccess {
    /// The declared value that stands for the variable on entry.
    pub(crate) read: Option<Inst>,
    /// The latest value that it was given.
    pub(crate) written: Option<Inst>,
}

/// A loop or a switch that is being built.
#[derive(Clone)]
pub(crate) struct OpenConstruct {
    pub(crate) header: Block,
    /// A loop's continue target.
    pub(crate) continuing: Option<Block>,
    pub(crate) merge: Block,
    /// Branches to the merge block that are bound for a block further out.
    pub(crate) passing: Vec<(Inst, Block)>,
}

impl OpenConstruct {
    pub(crate) fn is_left_by(&self, target: Block) -> bool {
        self.merge == target || self.continuing == Some(target)
    }
}
