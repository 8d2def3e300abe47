//! Translates a guest program as an emulator's recompiler does: the meaning of each instruction is
//! a GLSL function in `semantics.comp`, which is imported and called.
//!
//! `cargo run --example semantic_library -- -o guest.spv [--optimize]`

mod guest;
mod recompile;

use clap::Parser;
use spvgen::opt::{self, Options};
use std::path::PathBuf;

/// Translates a guest program into a Vulkan 1.1 compute shader, by way of a library of functions.
#[derive(Parser)]
struct Args {
    /// Where to write the shader
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Inline the library's functions and optimise the result
    #[arg(long)]
    optimize: bool,
}

fn main() -> spvgen::Result<()> {
    let args = Args::parse();
    let mut module = recompile::Semantics::load()?.translate(guest::PROGRAM)?;
    if args.optimize {
        opt::optimize(&mut module, &Options::new())?;
    }
    Ok(std::fs::write(args.output, module.to_bytes()?)?)
}
