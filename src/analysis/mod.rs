//! Questions that change nothing: flow graph, dominators, loops, constructs, calls and memory.
//!
//! Each answer is a snapshot. [`Analyses`] computes one when it is asked for and hands it out again
//! until an edit outdates it. None recurses on the depth of its input.
//!
//! ```
//! use spvgen::analysis::{Analyses, Loops};
//!
//! fn count_loops(module: &spvgen::Module) -> usize {
//!     let analyses = Analyses::new();
//!     module.functions().map(|f| analyses.get::<Loops>(module, f.handle()).len()).sum()
//! }
//! # assert_eq!(count_loops(&spvgen::Module::default()), 0);
//! ```

mod cache;
mod calls;
mod cfg;
mod constructs;
mod dominators;
mod graph;
mod loops;
mod tree;

pub use cache::{Analyses, Analysis, Invalidation, ModuleAnalysis};
pub use calls::CallGraph;
pub use cfg::Cfg;
pub use constructs::{Construct, ConstructKind, Constructs};
pub use dominators::{DominanceFrontiers, Dominators, PostDominators};
pub use loops::{Loop, Loops};
