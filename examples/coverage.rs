//! Counts how often each block runs, in a new storage buffer.

use clap::Parser;
use spvgen::spv::{Capability, Decoration, MemorySemantics, Scope};
use spvgen::{Binding, Error, Module, Place, Result};
use std::path::PathBuf;

/// Where the counts go.
pub struct Counters {
    /// The descriptor set, whose binding 0 is an array of 32-bit counters.
    pub set: u32,
    /// For each counter, the id that its block had in the input.
    pub blocks: Vec<u32>,
}

/// Adds the buffer, in the set after the last that is used, and an atomic increment to each block.
pub fn count_blocks(module: &mut Module) -> Result<Counters> {
    if !module.has_capability(Capability::Shader) {
        return Err(Error::other("only a shader can have a storage buffer"));
    }
    let sets =
        module.global_variables().filter_map(|v| v.decoration_value(Decoration::DescriptorSet));
    let set = sets.max().map_or(Some(0), |last| last.checked_add(1));
    let set = set.ok_or_else(|| Error::other("no descriptor set is left"))?;
    let blocks = module.functions().flat_map(|function| function.blocks());
    let (blocks, ids): (Vec<_>, _) = blocks.filter_map(|b| Some((b.handle(), b.id()?))).unzip();

    let words = module.type_of::<[u32]>();
    let counters = module.storage_buffer("coverage", words, Binding::new(set, 0))?;
    for (block, index) in blocks.into_iter().zip(0u32..) {
        let b = module.builder(Place::BodyOf(block));
        b.atomic_i_add(b.access(counters, (0, index))?, Scope::Device, MemorySemantics::None, 1)?;
    }
    // This lists the buffer in the interfaces, and declares what it and the atomics need.
    module.finalize()?;
    Ok(Counters { set, blocks: ids })
}

/// Makes a shader count how often each block runs, and prints which counter belongs to which block.
#[derive(Parser)]
struct Arguments {
    /// The binary to read.
    input: PathBuf,
    /// The binary to write.
    #[arg(short)]
    output: PathBuf,
}

fn main() -> Result<()> {
    let Arguments { input, output } = Arguments::parse();
    let mut module = Module::from_bytes(&std::fs::read(input)?)?;
    let Counters { set, blocks } = count_blocks(&mut module)?;
    std::fs::write(output, module.to_bytes()?)?;
    println!("set {set}, binding 0: {} counters", blocks.len());
    blocks.iter().enumerate().for_each(|(index, id)| println!("{index}: block %{id}"));
    Ok(())
}
