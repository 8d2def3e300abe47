//! `spvgen opt`.

use super::check;
use super::driver::{Failure, Files, Product, terminal};
use super::opt_flags::Flags;
use super::peers::Manner;
use spvgen::{Error, opt};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(
    after_help = "-Oconfig=FILE stands for the flags in FILE, in which # starts a comment line."
)]
pub struct Args {
    #[command(flatten)]
    files: Files,
    /// List the passes, and stop
    #[arg(long, exclusive = true)]
    list_passes: bool,
    /// First remove the outputs that the stage in FILE does not read
    #[arg(long, value_name = "FILE")]
    next_stage: Option<PathBuf>,
    #[command(flatten)]
    flags: Flags,
}

impl Args {
    pub fn run(self, manner: Manner) -> Result<(), Failure> {
        if self.list_passes {
            let lines =
                opt::passes().iter().map(|info| format!("{:30}{}\n", info.name(), info.summary()));
            return Ok(terminal::print(lines.collect::<String>().as_bytes()).map_err(Error::from)?);
        }
        let Flags(mut recipe) = self.flags;
        if let Some(path) = &self.next_stage {
            recipe = recipe.next_stage(self.files.other_module(path)?);
        }
        if recipe.is_empty() && manner == Manner::Own {
            return Err(Failure::Usage("choose what to run: -O, -Os or --passes A,B,C".into()));
        }
        recipe.notes().iter().for_each(|note| terminal::message(format_args!("note: {note}")));
        self.files.run(Product::binary(), |input, output| {
            let mut module = input.module()?;
            if manner == Manner::Peer && !recipe.skips_validation() {
                recipe.verify_input(&module)?;
            }
            let mut pipeline = recipe.pipeline()?;
            if recipe.prints_all() {
                pipeline = pipeline.print_before(terminal::Messages::default());
            }
            let report = recipe.run_unchecked(pipeline, &mut module)?;
            if recipe.prints_all() {
                terminal::message(format_args!("; after the last pass\n{module}"));
            }
            if recipe.measures() {
                terminal::message(format_args!("{}\n{report}", input.name()));
            }
            if !(recipe.skips_validation() || recipe.is_empty() || module.first_opaque().is_some())
            {
                let suspicion = "a value of --spec does not fit it, or the fault is spvgen's";
                let suspicion = recipe.specializes().then_some(suspicion);
                let inputs = || [(input.name(), input.module())];
                match recipe.legalizes() {
                    true => {
                        module.verify_result_with(&recipe.result_options()).map_err(|faults| {
                            faults.context("the result is still invalid, and is not written")
                        })?
                    }
                    false => {
                        check::refuse_invalid(&module, &recipe.result_options(), suspicion, inputs)?
                    }
                }
            }
            output.write_binary(&module.to_bytes()?)
        })
    }
}
