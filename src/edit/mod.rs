//! Edits of several steps that keep a function valid. `api` documents those that users call.

mod clone;
mod edges;
mod fold_branch;
mod guard;
mod inline;
mod inline_scopes;
mod localise;
mod merge_blocks;
mod prune;
mod returns;
mod retype;
mod split;
mod ssa;
mod structurize;
mod values;
mod widen;
mod zero;

pub(crate) use clone::{add_parameter, clone_blocks, clone_function, remove_parameter};
pub(crate) use edges::{redirect_edge, split_edge};
pub(crate) use fold_branch::{fold_branch, fold_branches};
pub(crate) use guard::guard;
pub use inline::Inlining;
pub(crate) use inline::{inline_call, inline_calls};
pub(crate) use localise::localise_block;
pub(crate) use merge_blocks::{merge_blocks, merge_with_successor};
pub(crate) use prune::{remove_unreachable_blocks, sort_blocks};
pub(crate) use returns::merge_returns;
pub(crate) use retype::{PointerChanges, change_storage_class, move_pointers, variable_to_change};
pub(crate) use split::split_block;
pub(crate) use ssa::{PlacedValues, place_fully, repair_ssa};
pub(crate) use structurize::{structurize, structurize_all};
pub(crate) use values::forward_value;
