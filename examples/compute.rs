//! A compute shader for Vulkan 1.1: each invocation sums the squares in a buffer up to its own index.

use clap::Parser;
use spvgen::spv::BuiltIn;
use spvgen::{Binding, Module, Result, Target};
use std::path::PathBuf;

/// Binding 0 holds the numbers, and binding 1 gets as many sums as it has room for.
pub fn build() -> Result<Module> {
    let mut module = Module::new(Target::VULKAN_1_1);
    let floats = module.type_of::<[f32]>();
    let numbers = module.storage_buffer("numbers", floats, Binding::new(0, 0))?;
    let sums = module.storage_buffer("sums", floats, Binding::new(0, 1))?;
    let id = module.builtin(BuiltIn::GlobalInvocationId)?;

    module.compute("main", [64, 1, 1], |b| {
        let index = b.load_at(id, 0)?;
        let count = b.min(b.array_length(numbers, 0)?, b.array_length(sums, 0)?)?;
        b.if_then(b.less_than(index, count)?, |b| {
            let sum = b.declare(b.type_of::<f32>())?;
            b.set(sum, 0.0)?;
            b.for_range(0, b.add(index, 1)?, |b, i, _| {
                let number = b.load_at(numbers, (0, i))?;
                b.set(sum, b.add(b.get(sum)?, b.mul(number, number)?)?)
            })?;
            b.store_at(sums, (0, index), b.get(sum)?)
        })
    })?;
    module.finalize()?;
    Ok(module)
}

/// Writes a compute shader that loops over a storage buffer.
#[derive(Parser)]
struct Arguments {
    /// The binary to write.
    #[arg(short)]
    output: PathBuf,
}

fn main() -> Result<()> {
    Ok(std::fs::write(Arguments::parse().output, build()?.to_bytes()?)?)
}
