//! The primitive edits. Each keeps the graph whole, or fails and changes nothing.

mod annotations;
mod encoding;
mod entry_points;
mod erase;
mod globals;
mod insert;
mod intern;
mod operands;
mod order;
mod place;
mod positions;
mod preamble;
mod replace;
mod structure;
mod write;

pub use place::{BlockPlace, Place};

pub(crate) use encoding::Encoding;
pub(crate) use place::Gap;
