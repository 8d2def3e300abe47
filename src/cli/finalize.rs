//! `spvgen finalize`.

use super::check::Check;
use super::driver::{Failure, Files, Product};
use spvgen::Target;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    files: Files,
    /// Also remove the capabilities and extensions that are certainly unneeded
    #[arg(long)]
    trim: bool,
    /// Follow the rules of ENV, such as vulkan1.2 [default: the module's own SPIR-V version]
    #[arg(long, value_name = "ENV")]
    target_env: Option<Target>,
    /// Move the module to ENV's version of SPIR-V, rewriting what that demands
    #[arg(long)]
    retarget: bool,
    #[command(flatten)]
    validation: Check,
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        self.files.run(Product::binary(), |input, output| {
            let mut module = input.module()?;
            let target = self.target_env.as_ref().unwrap_or(module.target()).clone();
            if self.retarget {
                module.retarget(target)?;
            } else {
                module.set_target(target);
            }
            module.finalize()?;
            if self.trim {
                module.trim_requirements()?;
            }
            // What finalizing supplies is no fault of the input.
            let finalized = || input.module().and_then(|mut own| own.finalize().map(|()| own));
            self.validation.run(&module, None, || [(input.name(), finalized())])?;
            output.write_binary(&module.to_bytes()?)
        })
    }
}
