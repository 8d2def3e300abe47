//! `spvgen as`.

use super::driver::{Failure, Files, Form, Product, to_bytes};
use spvgen::Target;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    files: Files,
    /// Take the version from ENV (spv1.3, vulkan1.2, opencl2.0...) [default: the text's
    /// "; Version:" comment, or else 1.6]
    #[arg(long, value_name = "ENV")]
    target_env: Option<Target>,
    /// Give %7 the id 7; other names fill the gaps
    #[arg(long)]
    preserve_numeric_ids: bool,
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        self.files.run(Product::binary().made_from(Form::Text), |input, output| {
            let mut assembler = input.assembler().preserve_numeric_ids(self.preserve_numeric_ids);
            if let Some(target) = &self.target_env {
                assembler = assembler.version(target.version());
            }
            output.write_binary(&to_bytes(&assembler.assemble(input.text()?)?))
        })
    }
}
