//! `spvgen link`.

use super::check::Check;
use super::driver::{Failure, Input, Inputs};
use spvgen::link::Linker;
use spvgen::{Error, ErrorKind, Module, Result, Target};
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
    /// Keep only this entry point and what it needs
    #[arg(long, value_name = "NAME", conflicts_with = "create_library")]
    entry_point: Option<String>,
    #[command(flatten)]
    validation: Check,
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
            let mut linked = linker.link()?;
            if let Some(name) = &self.entry_point {
                linked = extract(&linked, name)?;
            }
            let suspicion = (inputs.len() > 1)
                .then_some("its modules do not fit together, or the fault is spvgen's");
            self.validation.run(&linked, suspicion, || {
                inputs.iter().map(|input| (input.name(), input.module()))
            })?;
            output.write_binary(&linked.to_bytes()?)
        })
    }
}

fn extract(module: &Module, name: &str) -> Result<Module> {
    let named: Vec<_> = module.entry_points().filter(|entry| entry.name() == name).collect();
    if let [entry] = named[..] {
        return module.extract_entry_point(entry.inst());
    }
    let all = module.entry_points().map(|entry| format!("{} {:?}", entry.model(), entry.name()));
    let (count, all) = (named.len(), all.collect::<Vec<_>>().join(", "));
    let message = format!("{count} entry points are named {name:?}; the module has [{all}]");
    Err(Error::new(ErrorKind::Undefined, message))
}
