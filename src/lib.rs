//! Read, edit, build, optimise, link and reflect SPIR-V modules.
//!
//! A [`Module`] is a graph whose operands are instructions rather than ids. Read it through
//! [`View`]s, and edit it through its methods and the [`Builder`].
//!
//! ```
//! use spvgen::opt::{self, Options};
//! use spvgen::{Module, Op};
//!
//! let mut module = Module::from_bytes(&std::fs::read("examples/shader.spv")?)?;
//! opt::optimize(&mut module, &Options::new())?;
//! assert!(module.insts().all(|inst| inst.op() != Op::FunctionCall));
//! let words: Vec<u32> = module.to_words()?;
//! # Ok::<(), spvgen::Error>(())
//! ```
//!
//! | To | See |
//! | --- | --- |
//! | Query and edit | [`ir`], [`spv`], [`grammar`] |
//! | Generate code | [`build`], [`Module::finalize`], [`Module::verify`] |
//! | Write a pass | [`pass`], [`analysis`], [`semantics`], [`transform`] |
//! | Optimise | [`opt`] |
//! | Work across modules | [`link`], [`reflect`], [`diff`] |
//! | Read and write assembly | [`text`] |

#![warn(missing_debug_implementations)]

// The optimiser names the crate as an outside user does.
extern crate self as spvgen;

pub mod analysis;
pub mod build;
pub mod diff;
pub mod grammar;
pub mod ir;
pub mod link;
pub mod opt;
pub mod pass;
pub mod reflect;
pub mod semantics;
pub mod spv;
pub mod text;

mod api;
mod binary;
mod edit;
mod error;
mod handle;
mod io;
mod rewrite;
mod target;
mod validate;

pub use build::{Binding, Builder};
pub use bumpalo;
pub use error::{Error, ErrorKind, ErrorSite, Result};
pub use handle::{Block, Function, Inst, Type};
pub use io::ReadOptions;
pub use ir::{Module, Operand, Place, View};
pub use spirv;
pub use spv::{Op, Section, Target, Version};
pub use target::requirements;

/// What the edits of several steps take. The edits themselves are methods of [`Module`].
pub mod transform {
    pub use crate::edit::Inlining;
    pub use crate::link::Importer;
}

/// Checking a module in process, for what a pass or a generator typically breaks.
///
/// ```
/// let module = spvgen::Module::from_text(
///     "OpCapability Shader
///      OpCapability Linkage
///      OpMemoryModel Logical GLSL450
///      %bool = OpTypeBool
///      %double = OpTypeFloat 64
///      %yes = OpConstantTrue %double",
/// )?;
/// assert!(module.verify().is_err());
///
/// let report = module.verify_for(module.target());
/// assert_eq!(report.faults().len(), 2);
/// assert!(report.faults()[0].to_string().contains("Float64"));
/// # Ok::<(), spvgen::Error>(())
/// ```
pub mod verify {
    pub use crate::validate::{DescriptorLayout, Options, Report, Rule, Severity, rules};
}

/// The code in these pages is compiled and run as tests.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../README.md")]
    struct Readme;
    #[doc = include_str!("../docs/passes.md")]
    struct Passes;
    #[doc = include_str!("../docs/build-scripts.md")]
    struct BuildScripts;
    #[doc = include_str!("../docs/linking.md")]
    struct Linking;
    #[doc = include_str!("../docs/assembly.md")]
    struct Assembly;
    #[doc = include_str!("../docs/requirements.md")]
    struct Requirements;
    #[doc = include_str!("../docs/verifying.md")]
    struct Verifying;
    #[doc = include_str!("../docs/recompilers.md")]
    struct Recompilers;
}
