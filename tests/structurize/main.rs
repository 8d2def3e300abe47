//! `structurize` on random programs, any graphs, real shaders and large shapes. Its single cases are
//! in `tests/filetests/structurize`.

mod corpus;
mod gotos;
mod graphs;
mod library;

use spvgen::opt::{self, Options};
use spvgen::pass::{Changed, Pipeline};
use spvgen::spv::ExecutionMode;
use spvgen::{Inst, Module, Result, View};

fn run(module: &mut Module, pass: &str) -> Result<Changed> {
    Ok(Pipeline::new().then(opt::pass(pass, &Options::new())?).run(module)?.changed())
}

/// Erases the merge instructions that `pick` chooses.
fn strip(module: &mut Module, mut pick: impl FnMut() -> bool) -> Result<()> {
    let merges = module.insts().filter(|inst| inst.op().is_merge() && pick());
    module.erase_all(&merges.map(View::inst).collect::<Vec<Inst>>())
}

fn ask_for_maximal_reconvergence(module: &mut Module) -> Result<()> {
    let main = module.entry_points().next().unwrap().function().handle();
    module.add_extension("SPV_KHR_maximal_reconvergence")?;
    module.set_execution_mode(main, ExecutionMode::MaximallyReconvergesKHR, &[]).map(drop)
}
