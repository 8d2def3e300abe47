//! The build script: turns the grammar files into Rust source.

mod builder;
mod model;
mod names;
#[path = "../../src/grammar/schema.rs"]
mod schema;
mod shapes;
mod tables;

use std::path::{Path, PathBuf};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=grammar");
    let grammar = model::Grammar::load(Path::new("grammar"))?;
    let out = PathBuf::from(std::env::var("OUT_DIR")?);
    std::fs::write(out.join("names.rs"), names::generate(&grammar))?;
    std::fs::write(out.join("tables.rs"), tables::generate(&grammar))?;
    std::fs::write(out.join("shapes.rs"), shapes::generate(&grammar))?;
    std::fs::write(out.join("methods.rs"), builder::generate(&grammar))?;
    std::fs::write(out.join("method-calls.rs"), builder::calls(&grammar))?;
    Ok(())
}
