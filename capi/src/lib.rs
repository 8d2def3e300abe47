//! The C library. `include/spvgen.h` is generated from these files by `tests/headers`.
//!
//! The functions rely on what the top of that header asks of C: a pointer is null or points at what
//! its type says, and nothing is used while another thread changes it. Nothing here is exported to
//! Rust, so they have no other caller.

// C has one namespace for the members of all enumerations.
#![allow(clippy::enum_variant_names)]

#[cfg(panic = "abort")]
compile_error!("a panic must unwind to become a status: build with panic = \"unwind\"");

mod annotate;
mod argument;
mod binary;
mod boundary;
mod builder;
mod constants;
mod control_flow;
mod edit;
mod functions;
mod handle;
mod inspect;
mod instructions;
mod link;
mod memory;
mod module;
mod navigate;
mod pipeline;
mod pointers;
mod reflect;
mod reflect_pipeline;
mod restructure;
mod status;
mod target;
mod types;
mod variables;
mod verify;
