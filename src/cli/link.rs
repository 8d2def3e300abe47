//! `spvgen link`.

use super::driver::{Failure, Input, Inputs};
use spvgen::link::Linker;
use spvgen::{Module, Result, Target};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// Write to OUT, or to standard output for -
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Keep the exports, so that the result can be linked again
    #[arg(long)]
    create_library: bool,
    /// Keep the imports that nothing exports
    #[arg(long)]
    allow_partial_linkage: bool,
    /// Move every module to ENV, such as vulkan1.2 [default: the newest version among them]
    #[arg(long, value_name = "ENV")]
    target_env: Option<Target>,
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        self.inputs.combine(&self.output, |inputs, output| {
            let read = |input: &Input| input.module().map_err(|error| error.context(input.name()));
            let modules: Vec<Module> = inputs.iter().map(read).collect::<Result<_>>()?;
            let mut linker = Linker::new()
                .create_library(self.create_library)
                .allow_partial_linkage(self.allow_partial_linkage);
            if let Some(target) = &self.target_env {
                linker = linker.target(target.clone());
            }
            for (input, module) in inputs.iter().zip(&modules) {
                linker = linker.module(input.name(), module);
            }
            output.write_binary(&linker.link()?.to_bytes()?)
        })
    }
}
