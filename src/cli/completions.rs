//! `spvgen completions`.

use super::driver::{Failure, terminal};
use clap::CommandFactory;

#[derive(clap::Args)]
pub struct Args {
    /// The shell to complete in
    shell: clap_complete::Shell,
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut super::Cli::command(), "spvgen", &mut script);
        Ok(terminal::print(&script).map_err(spvgen::Error::from)?)
    }
}
