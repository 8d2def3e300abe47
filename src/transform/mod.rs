//! Edits with several steps. They are methods of [`Module`](crate::ir::Module).

mod backport;
mod clone;
mod edges;
mod finalize;
mod fold_branch;
mod fragment;
mod guard;
mod import;
mod inline;
mod inline_scopes;
mod members;
mod merge_blocks;
mod prune;
mod remap;
mod retarget;
mod returns;
mod retype;
mod split_samplers;
mod ssa;
mod stage_io;
mod values;
mod zero;

pub use import::Importer;
pub(crate) use import::{Strictness, match_types};
pub use inline::Inlining;
