//! `spvgen verify`.

use super::driver::{Failure, Inputs};
use spvgen::{Error, ErrorKind, Target};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// Follow the rules of ENV, such as vulkan1.2 [default: those of SPIR-V alone]
    #[arg(long, value_name = "ENV")]
    target_env: Option<Target>,
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        self.inputs.run(|input, output| {
            let module = input.module()?;
            let report = module.verify_for(self.target_env.as_ref().unwrap_or(module.target()));
            let name = input.name();
            report
                .warnings()
                .iter()
                .for_each(|each| output.say(format_args!("warning: {name}: {each}")));
            // The driver starts the first line in this way.
            let faults: Vec<String> = report.faults().iter().map(Error::to_string).collect();
            match faults.is_empty() {
                true => Ok(()),
                false => {
                    Err(Error::new(ErrorKind::Invalid, faults.join(&format!("\nerror: {name}: "))))
                }
            }
        })
    }
}
