//! `spvgen dis`.

use super::driver::{Failure, Files, Form, Output, Product};
use super::peers::Manner;
use spvgen::text::{Disassembler, UnknownWords};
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
    /// Add headings, and each id's decorations as a comment
    #[arg(long)]
    comment: bool,
    /// Indent blocks as deep as their constructs nest
    #[arg(long)]
    nested_indent: bool,
    /// Print each construct's blocks together, and before its merge block
    #[arg(long)]
    reorder_blocks: bool,
    /// Print an instruction with unknown words as OpUnknown, and keep the friendly names
    #[arg(long)]
    handle_unknown_opcodes: bool,
    #[command(flatten)]
    color: Color,
}

#[derive(clap::Args)]
pub struct Color {
    /// Always colour the text [default: on a terminal, unless NO_COLOR is set]
    #[arg(long, overrides_with = "no_color")]
    color: bool,
    /// Never colour the text
    #[arg(long, overrides_with = "color")]
    no_color: bool,
}

impl Color {
    pub fn suits(&self, output: &Output) -> bool {
        let variable = |name| std::env::var_os(name).unwrap_or_default();
        let is_liked =
            !self.no_color && variable("NO_COLOR").is_empty() && variable("TERM") != "dumb";
        self.color || (is_liked && output.is_terminal())
    }
}

impl Args {
    pub fn run(self, manner: Manner) -> Result<(), Failure> {
        let unknown_words = match manner {
            _ if self.handle_unknown_opcodes => UnknownWords::Note,
            Manner::Peer => UnknownWords::Refuse,
            Manner::Own => UnknownWords::Spell,
        };
        self.files.run(Product::text("spvasm").made_from(Form::Binary), |input, output| {
            if output.is_shared() {
                writeln!(output, "; File: {}", input.name())?;
            }
            let disassembler = Disassembler::new()
                .raw_ids(self.raw_id)
                .header(!self.no_header)
                .indent(!self.no_indent)
                .offsets(self.offsets)
                .comments(self.comment)
                .nested_indent(self.nested_indent)
                .reorder_blocks(self.reorder_blocks)
                .unknown_words(unknown_words)
                .color(self.color.suits(output))
                .escape_controls(output.is_terminal());
            let disassembler = input.grammars().fold(disassembler, Disassembler::grammar);
            disassembler.write_bytes(&input.binary()?, output)
        })
    }
}
