//! `spvgen roundtrip`.

use super::driver::{Failure, Files, Product};
use spvgen::spirv::MAGIC_NUMBER;
use spvgen::{Error, ErrorKind};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    files: Files,
    /// Renumber the ids densely, in binary order
    #[arg(long)]
    assign_ids: bool,
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        self.files.run(Product::binary().optional(), |input, output| {
            let bytes = input.binary()?;
            let mut module = input.read_options().read_bytes(&bytes)?;
            if self.assign_ids {
                module.assign_ids()?;
            }
            let mut written = module.to_bytes()?;
            if bytes.starts_with(&MAGIC_NUMBER.to_be_bytes()) {
                written.as_chunks_mut::<4>().0.iter_mut().for_each(|word| word.reverse());
            }
            if output.is_wanted() {
                return output.write_binary(&written);
            }
            let verdict = if *bytes == written {
                "identical"
            } else if self.assign_ids {
                "renumbered"
            } else {
                let word =
                    bytes.iter().zip(&written).take_while(|(old, new)| old == new).count() / 4;
                return Err(Error::new(
                    ErrorKind::Invalid,
                    format!("the result differs at word {word}"),
                ));
            };
            output.say(format_args!("{}: {verdict}", input.name()));
            Ok(())
        })
    }
}
