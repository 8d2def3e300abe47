//! Edits that change what a pipeline sees of a module, on request.

mod clashes;
mod clspv;
mod members;
mod remap;
mod split_samplers;
mod stage_io;

pub(crate) use members::add_member;
pub(crate) use remap::{remap_bindings, remap_locations, rename_entry_point};
pub(crate) use split_samplers::split_combined_samplers;
pub(crate) use stage_io::{remove_unread_outputs, remove_unused_inputs};
