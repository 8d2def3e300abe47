//! Read, edit, build, optimise and write SPIR-V modules.

pub mod grammar;
pub mod spv;
pub mod text;

mod error;
mod handle;

mod binary;

pub use error::{Error, ErrorKind, ErrorSite, Result};
pub use handle::{Block, Function, Inst, Type};
pub use spirv;
pub use spv::{Op, Section, Target, Version};
