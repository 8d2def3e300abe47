//! What the builder and the typing rules remember between calls, so that it travels with the module.

use super::module::Module;
use super::operand::Operand;
use crate::error::Result;
use crate::handle::{Block, Inst, Type};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::sync::Arc;

type Apply = dyn Fn(&Module, &[Operand]) -> Result<Option<Type>> + Send + Sync;

/// A user's typing rule for an opcode, or for an instruction of an extended set.
#[derive(Clone)]
pub(crate) struct TypingRule {
    pub(crate) set: Option<String>,
    pub(crate) number: u32,
    pub(crate) apply: Arc<Apply>,
}

// A rule only reads the module, so it must not stop a `Module` from crossing `catch_unwind`.
impl std::panic::UnwindSafe for TypingRule {}
impl std::panic::RefUnwindSafe for TypingRule {}

#[derive(Clone, Default)]
pub(crate) struct Drafts {
    pub(crate) typing_rules: Vec<TypingRule>,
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
    /// Instructions that were given an operand of another type, and not checked since.
    pub(crate) retyped: IndexSet<Inst, FxBuildHasher>,
    /// The widths, as a mask, for which a kernel's one integer type also stands for a signed one.
    pub(crate) signed_widths: u32,
}
