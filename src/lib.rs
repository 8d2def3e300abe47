//! Read, edit, build, optimise and write SPIR-V modules.

// The optimiser names the crate as an outside user does.
extern crate self as spvgen;

pub mod analysis;
pub mod build;
pub mod grammar;
pub mod ir;
pub mod link;
pub mod reflect;
pub mod requirements;
pub mod semantics;
pub mod spv;
pub mod opt;
pub mod pass;
pub mod text;
pub mod transform;
pub mod verify;

mod error;
mod handle;

mod binary;
mod io;


pub use build::{Binding, Builder};
pub use error::{Error, ErrorKind, ErrorSite, Result};
pub use handle::{Block, Function, Inst, Type};
pub use io::ReadOptions;
pub use ir::{Module, Operand, Place, View};
pub use bumpalo;
pub use spirv;
pub use spv::{Op, Section, Target, Version};
