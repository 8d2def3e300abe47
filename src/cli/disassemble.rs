//! `spvgen dis`.

use super::driver::{Failure, Files, Form, Product};
use spvgen::text::Disassembler;
use std::io::Write;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    files: Files,
    /// Print ids as numbers, not as friendly names
    #[arg(long)]
    raw_id: bool,
    /// Leave out the header comments
    #[arg(long)]
    no_header: bool,
    /// Start every line in the first column
    #[arg(long)]
    no_indent: bool,
    /// End each line with the instruction's byte offset
    #[arg(long)]
    offsets: bool,
    /// Always colour the text [default: on a terminal, unless NO_COLOR is set]
    #[arg(long, overrides_with = "no_color")]
    color: bool,
    /// Never colour the text
    #[arg(long, overrides_with = "color")]
    no_color: bool,
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        let variable = |name| std::env::var_os(name).unwrap_or_default();
        let likes_color =
            !self.no_color && variable("NO_COLOR").is_empty() && variable("TERM") != "dumb";
        self.files.run(Product::text("spvasm").made_from(Form::Binary), |input, output| {
            if output.is_shared() {
                writeln!(output, "; File: {}", input.name())?;
            }
            let disassembler = Disassembler::new()
                .raw_ids(self.raw_id)
                .header(!self.no_header)
                .indent(!self.no_indent)
                .offsets(self.offsets)
                .color(self.color || (likes_color && output.is_terminal()))
                .escape_controls(output.is_terminal());
            let disassembler = input.grammars().fold(disassembler, Disassembler::grammar);
            disassembler.write_bytes(&input.binary()?, output)
        })
    }
}
