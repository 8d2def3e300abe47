//! Building types, constants, variables, instructions and control flow, without ids.
//!
//! Globals are made by methods of [`Module`](crate::ir::Module), and everything inside a function by
//! a [`Builder`].
//!
//! ```
//! use spvgen::spv::BuiltIn;
//! use spvgen::{Binding, Module, Target};
//!
//! let mut module = Module::new(Target::VULKAN_1_2);
//! let floats = module.type_of::<[f32]>();
//! let data = module.storage_buffer("data", floats, Binding::new(0, 0))?;
//! let id = module.builtin(BuiltIn::GlobalInvocationId)?;
//! module.compute("main", [64, 1, 1], |b| {
//!     let index = b.load_at(id, [0])?;
//!     let inside = b.less_than(index, b.array_length(data, 0)?)?;
//!     b.if_then(inside, |b| {
//!         let slot = b.access(data, (0, index))?;
//!         b.store(slot, b.glsl().sqrt(b.load(slot)?)?)
//!     })
//! })?;
//! module.finalize()?;
//! # Ok::<(), spvgen::Error>(())
//! ```

mod arg;
mod blocks;
mod builder;
mod builtins;
mod composites;
mod constants;
mod cursor;
mod dead_code;
mod draft;
mod emit;
mod exits;
mod extended;
mod functions;
mod generic;
mod loops;
mod misuse;
mod reach;
mod repeat;
mod resolve;
mod retype;
mod rollback;
mod rust_types;
mod selection;
mod ssa;
mod structure;
mod twins;
mod types;
mod variables;

mod methods {
    use super::arg::{Arg, Args, list};
    use super::{Builder, Glsl, OpenCl};
    use crate::error::Result;
    use crate::handle::{Inst, Type};
    use crate::spv;

    include!(concat!(env!("OUT_DIR"), "/methods.rs"));
}

#[cfg(doctest)]
#[doc = concat!(include_str!("../../docs/building.md"), include_str!("../../docs/grammar.md"))]
mod manual {}

pub use arg::{Arg, Args};
pub use builder::Builder;
pub use cursor::Cursor;
pub use extended::{Glsl, OpenCl};
pub use loops::Loop;
pub(crate) use misuse::has_workgroup_scope;
pub(crate) use retype::{change_pointees, change_variable_type};
pub use rust_types::{Mat2, Mat3, Mat4, Matrix, RustType, RustValue, Vec2, Vec3, Vec4, Vector};
pub use selection::{If, Switch, Values};
pub use ssa::Variable;
pub(crate) use twins::placing;
pub use types::Image;
pub use variables::Binding;
