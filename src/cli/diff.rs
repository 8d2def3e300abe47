//! `spvgen diff`.

use super::disassemble::Color;
use super::driver::{Failure, Inputs};
use super::peers::Manner;
use spvgen::diff::{Change, Differ, Line};
use spvgen::text::Disassembler;
use std::io::{self, Write};

#[derive(clap::Args)]
#[command(mut_arg("paths", |own| {
    own.num_args(2).action(clap::ArgAction::Set).value_names(["OLD", "NEW"]).help("Binary or assembly files, or - for standard input")
}))]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// Print N lines around each change [default: 3, and all for spirv-diff]
    #[arg(long, value_name = "N")]
    context: Option<usize>,
    /// Give the status 1 if the modules differ
    #[arg(long)]
    exit_code: bool,
    /// Print ids as numbers, not as friendly names
    #[arg(long)]
    raw_id: bool,
    /// Leave out the header comments
    #[arg(long)]
    no_header: bool,
    /// Start every line in the first column
    #[arg(long)]
    no_indent: bool,
    /// First list which new id stands for each old one
    #[arg(long)]
    with_id_map: bool,
    /// Do not pair variables by their sets and bindings
    #[arg(long)]
    ignore_set_binding: bool,
    /// Do not pair variables by their locations
    #[arg(long)]
    ignore_location: bool,
    #[command(flatten)]
    color: Color,
}

impl Args {
    pub fn run(self, manner: Manner) -> Result<(), Failure> {
        let mut differs = false;
        self.inputs.combine("-".as_ref(), |inputs, output| {
            let [old, new] = inputs else {
                return Err(io::Error::other("two files are compared, and not folders").into());
            };
            let [old, new] =
                [old, new].map(|own| own.module().map_err(|error| error.context(own.name())));
            let disassembler = Disassembler::new()
                .raw_ids(self.raw_id || manner == Manner::Peer)
                .header(!self.no_header)
                .indent(!self.no_indent)
                .escape_controls(output.is_terminal());
            let differ = Differ::new()
                .ignore_bindings(self.ignore_set_binding)
                .ignore_locations(self.ignore_location)
                .disassembler(inputs[0].grammars().fold(disassembler, Disassembler::grammar));
            let found = differ.compare(&old?, &new?)?;
            differs = !found.is_empty();
            let mut text = Vec::new();
            if self.with_id_map {
                writeln!(text, " Src ->  Dst")?;
                found.ids.iter().try_for_each(|(old, new)| writeln!(text, "{old:4} -> {new:4}"))?;
            }
            let context = self.context.or((manner == Manner::Own).then_some(3));
            write_lines(&found.lines, context, self.color.suits(output), &mut text)?;
            Ok(output.write_all(&text)?)
        })?;
        if differs && self.exit_code { Err(Failure::Reported) } else { Ok(()) }
    }
}

fn write_lines(
    lines: &[Line],
    context: Option<usize>,
    colors: bool,
    text: &mut Vec<u8>,
) -> io::Result<()> {
    let changes = Vec::from_iter((0..lines.len()).filter(|at| lines[*at].change != Change::Same));
    let is_shown = |at: &usize| {
        let next = changes.partition_point(|own| own < at);
        let nearest =
            changes[next.saturating_sub(1)..].iter().take(2).map(|own| own.abs_diff(*at)).min();
        context.is_none_or(|most| nearest.is_some_and(|own| own <= most))
    };
    let mut following = 0;
    for at in (0..lines.len()).filter(is_shown) {
        if at != std::mem::replace(&mut following, at + 1) {
            writeln!(text, "@@")?;
        }
        let (mark, color) = match lines[at].change {
            Change::Same => (' ', None),
            Change::Removed => ('-', Some("\x1b[31m")),
            Change::Added => ('+', Some("\x1b[32m")),
        };
        let (start, end) = color.filter(|_| colors).map_or(("", ""), |own| (own, "\x1b[0m"));
        // A string may have several lines, and none of them may pass for another instruction's.
        lines[at]
            .text
            .split('\n')
            .try_for_each(|part| writeln!(text, "{start}{mark}{part}{end}"))?;
    }
    Ok(())
}
