//! SPIR-V's vocabulary: opcodes, enumerants, masks, versions and targets.
//!
//! Each type is open: a number with a constant for every name in the grammar, so a value newer
//! than the grammar is still a value. All convert to, from and compare with the types of the
//! [`spirv`] crate.
//!
//! ```
//! use spvgen::spv::{Capability, MemoryAccess, Op};
//!
//! assert_eq!(Op::FAdd.to_string(), "OpFAdd");
//! assert_eq!(Capability::Shader, spirv::Capability::Shader);
//! assert_eq!((MemoryAccess::Volatile | MemoryAccess::Aligned).to_string(), "Volatile|Aligned");
//! ```

#[macro_use]
mod vocabulary;
mod built_ins;
mod classes;
mod decoration_role;
mod environment;
mod formats;
pub(crate) mod limits;
mod modes;
mod op;
mod ordering;
mod stages;
mod target;
mod version;

pub(crate) use built_ins::{Arrangement, BuiltInType, Component};
pub use decoration_role::DecorationRole;
pub(crate) use modes::{INTERLOCKS, MODE_CHOICES};
pub use op::{Op, Section};
pub(crate) use ordering::OrderFault;
pub(crate) use stages::{Stages, stages};
pub use target::{Environment, Target, UnknownTarget};
pub use version::Version;
pub use vocabulary::Enumerant;

include!(concat!(env!("OUT_DIR"), "/names.rs"));
