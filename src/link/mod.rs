//! Joining modules, taking them apart, and finding functions in a library.
//!
//! ```no_run
//! use spvgen::Module;
//! use spvgen::link::Linker;
//!
//! let kernel = Module::from_bytes(&std::fs::read("kernel.spv")?)?;
//! let library = Module::from_bytes(&std::fs::read("library.spv")?)?;
//! let linked = Linker::new().module("kernel.spv", &kernel).module("library.spv", &library).link()?;
//! std::fs::write("linked.spv", linked.to_bytes()?)?;
//! # Ok::<(), spvgen::Error>(())
//! ```

mod extract;
mod forward_pointers;
mod import;
mod interfaces;
mod library;
mod linkage;
mod linker;
mod merge;
mod origins;
mod spec_ids;
mod symbols;
mod workgroups;

pub use crate::ir::Linkage;
pub(crate) use extract::extract_entry_point;
pub use import::Importer;
pub use library::Library;
pub(crate) use linkage::{mark_export, mark_import};
pub use linker::Linker;
