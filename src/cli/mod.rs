//! The subcommands, one file each, over a driver that handles files, threads and messages.

mod assemble;
mod cfg;
mod check;
mod completions;
mod disassemble;
mod dot;
mod driver;
mod finalize;
mod link;
mod opt;
mod opt_rewrites;
mod opt_steps;
mod reflect;
mod requirements;
mod roundtrip;
mod verify;
mod verify_options;

use clap::{Parser, Subcommand};
use driver::{Failure, terminal};
use std::process::ExitCode;
use std::sync::LazyLock;

static VERSION: LazyLock<String> = LazyLock::new(|| {
    format!("{} (SPIRV-Headers {})", env!("CARGO_PKG_VERSION"), spvgen::grammar::VERSION)
});

#[derive(Parser)]
#[command(name = "spvgen", about, version = VERSION.as_str())]
#[command(
    after_help = "Exit status: 0 for success, 1 for bad input or a failed write, 2 for bad usage."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Read a module into the graph and write it back, or check that this changes nothing
    Roundtrip(roundtrip::Args),
    /// Print a module as assembly text
    Dis(disassemble::Args),
    /// Assemble text into a binary module
    As(assemble::Args),
    /// List the capabilities, extensions and versions that a module needs, each with its cause
    Requirements(requirements::Args),
    /// Complete a module's interfaces, capabilities and extensions; trim or retarget it
    Finalize(finalize::Args),
    /// Check a module's types, control flow, interfaces and capabilities
    Verify(verify::Args),
    /// Join modules into one, resolving imports against exports
    Link(link::Args),
    /// List a module's entry points, bindings, block layouts and constants
    Reflect(reflect::Args),
    /// Optimise a module
    Opt(Box<opt::Args>),
    /// Draw control flow, calls, dominators or data flow as Graphviz dot
    Cfg(cfg::Args),
    /// Print a shell's completion script
    Completions(completions::Args),
}

impl Command {
    fn run(self) -> Result<(), Failure> {
        match self {
            Command::Roundtrip(args) => args.run(),
            Command::Dis(args) => args.run(),
            Command::As(args) => args.run(),
            Command::Requirements(args) => args.run(),
            Command::Finalize(args) => args.run(),
            Command::Verify(args) => args.run(),
            Command::Link(args) => args.run(),
            Command::Reflect(args) => args.run(),
            Command::Opt(args) => args.run(),
            Command::Cfg(args) => args.run(),
            Command::Completions(args) => args.run(),
        }
    }
}

pub fn main() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) => return terminal::report_arguments(&error),
    };
    cli.command.run().map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}
