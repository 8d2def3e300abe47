//! Questions that change nothing: flow, calls, memory, uniformity and ranges.
//!
//! Each answer is a snapshot. The module computes one when it is asked for and hands it out again
//! until an edit outdates it. None recurses on the depth of its input.
//!
//! ```
//! use spvgen::analysis::Loops;
//!
//! fn count_loops(module: &spvgen::Module) -> usize {
//!     module.functions().map(|f| module.analysis::<Loops>(f.handle()).len()).sum()
//! }
//! # assert_eq!(count_loops(&spvgen::Module::default()), 0);
//! ```

mod calls;
mod cfg;
mod constructs;
mod dominators;
mod fingerprints;
mod graph;
mod locations;
mod loops;
mod memories;
mod memory_use;
mod overlaps;
mod phis;
mod pointer_uses;
mod pointers;
mod ranges;
mod reconvergence;
mod solver;
mod structure_rules;
mod tree;
mod uniformity;
mod variable_pointers;

pub use crate::ir::{Analysis, Invalidation, ModuleAnalysis};
pub use calls::CallGraph;
pub use cfg::Cfg;
pub use constructs::{Construct, ConstructKind, Constructs};
pub use dominators::{DominanceFrontiers, Dominators, PostDominators};
pub use fingerprints::Fingerprints;
pub(crate) use locations::{Locations, Slots, Span};
pub use loops::{Loop, Loops};
pub use memories::{Memories, Memory};
pub use memory_use::{Access, FunctionMemoryUse, MemoryUse};
pub(crate) use overlaps::{LocationSpace, Overlap};
pub use phis::{PlacedPhi, Placement, Reaching};
pub use pointer_uses::{PointerUse, PointerUseKind};
pub use pointers::{PointerPath, Resource};
pub use ranges::{Ranges, ValueRange};
pub use solver::{Domain, Solver};
pub use uniformity::{Among, Uniformity, Variation};

pub(crate) use cfg::Redirection;
pub(crate) use graph::{ABSENT, Lists, Visit};
pub(crate) use reconvergence::{is_idle_choice, stray_joins};
pub(crate) use structure_rules::structure_faults;
pub(crate) use tree::DominatorTree;
