//! Edits with several steps. They are methods of [`Module`](crate::ir::Module).

mod backport;
mod clone;
mod finalize;
mod inline;
mod inline_scopes;
mod merge_blocks;
mod prune;
mod retarget;
mod returns;
mod retype;
mod split;
mod ssa;
mod values;

pub use inline::Inlining;
