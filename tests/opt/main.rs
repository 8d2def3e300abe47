//! The optimiser, judged by the reference tools and by execution.

mod canonical;
mod corpus;
mod corpus_execution;
mod execution;
mod hostile;
mod known_results;
mod library;
mod random_flow;
mod random_kernels;
mod random_programs;
mod requested;

use spvgen::opt::{self, Goal, Options};
use spvgen::pass::Pipeline;
use spvgen::{Module, Result};

/// The module after `-O`, `-Os`, or passes separated by commas.
fn optimised(words: &[u32], steps: &str) -> Result<Vec<u32>> {
    let mut module = Module::from_words(words)?;
    run(&mut module, steps)?;
    module.to_words()
}

/// The passes after which any module still runs as it did, in the same environment and pipeline.
fn faithful_passes() -> impl Iterator<Item = &'static str> {
    const OTHERS: [&str; 9] = [
        "robust-access",
        "relax-floats",
        "upgrade-memory-model",
        "add-maximal-reconvergence",
        "combine-samplers",
        "split-descriptors",
        "split-descriptor-arrays",
        "split-descriptor-structs",
        "freeze-spec-constants",
    ];
    opt::passes().iter().map(|info| info.name()).filter(|name| !OTHERS.contains(name))
}

fn with_flags(words: &[u32], flags: &[&str]) -> Result<Vec<u32>> {
    let mut module = Module::from_words(words)?;
    opt::Recipe::parse(flags)?.run(&mut module)?;
    module.to_words()
}

fn run(module: &mut Module, steps: &str) -> Result<()> {
    for step in steps.split(',') {
        match step {
            "-O" => opt::optimize(module, &Options::new())?,
            "-Os" => opt::optimize(module, &Options::new().goal(Goal::Size))?,
            name => drop(Pipeline::new().then(opt::pass(name, &Options::new())?).run(module)?),
        }
    }
    Ok(())
}
