//! The subcommands, one file each, over a driver that handles files, threads and messages.

mod arguments;
mod assemble;
mod cfg;
mod check;
mod completions;
mod diff;
mod disassemble;
mod dot;
mod driver;
mod finalize;
mod install_links;
mod link;
mod opt;
mod opt_flags;
mod peers;
mod pipeline;
mod reflect;
mod requirements;
mod roundtrip;
mod table;
mod verify;
mod verify_options;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use driver::Failure;
use peers::{Manner, Peer};
use std::ffi::OsString;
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
    /// Check that stages fit together and give their layout; optimise them as one
    Pipeline(Box<pipeline::Args>),
    /// Show what differs between two modules, whatever their ids
    Diff(diff::Args),
    /// Optimise a module
    Opt(Box<opt::Args>),
    /// Draw control flow, calls, dominators or data flow as Graphviz dot
    Cfg(cfg::Args),
    /// Make links named spirv-opt, spirv-val and so on, through which this is those programs
    InstallLinks(install_links::Args),
    /// Print a shell's completion script
    Completions(completions::Args),
}

impl Command {
    fn run(self, manner: Manner) -> Result<(), Failure> {
        match self {
            Command::Roundtrip(args) => args.run(),
            Command::Dis(args) => args.run(manner),
            Command::As(args) => args.run(),
            Command::Requirements(args) => args.run(),
            Command::Finalize(args) => args.run(),
            Command::Verify(args) => args.run(manner),
            Command::Link(args) => args.run(manner),
            Command::Pipeline(args) => args.run(),
            Command::Diff(args) => args.run(manner),
            Command::Reflect(args) => args.run(),
            Command::Opt(args) => args.run(manner),
            Command::InstallLinks(args) => args.run(),
            Command::Cfg(args) => args.run(),
            Command::Completions(args) => args.run(),
        }
    }
}

static PEER_VERSION: LazyLock<String> =
    LazyLock::new(|| format!("from spvgen {}, in place of {}", *VERSION, peers::RELEASE));

fn parse(peer: Option<Peer>, mut arguments: Vec<OsString>) -> Result<Command, Failure> {
    let mut parser = Cli::command();
    if let Some(peer) = peer {
        arguments.insert(0, peer.subcommand.into());
        parser = parser
            .mut_subcommand(peer.subcommand, |own| peer.adapt(own).version(PEER_VERSION.as_str()));
    }
    if let Some(subcommand) = arguments.first().and_then(|name| parser.find_subcommand(name)) {
        arguments = arguments::respell(subcommand, arguments)?;
    }
    let matches = parser.try_get_matches_from(std::iter::once("spvgen".into()).chain(arguments));
    Ok(matches.and_then(|own| Cli::from_arg_matches(&own)).map_err(Failure::Arguments)?.command)
}

pub fn main() -> ExitCode {
    driver::warnings::show();
    let (peer, arguments) = (Peer::called(), std::env::args_os().skip(1));
    let manner = if peer.is_some() { Manner::Peer } else { Manner::Own };
    match parse(peer, arguments.collect()).and_then(|command| command.run(manner)) {
        Err(failure) if failure.report() => {
            ExitCode::from(if failure.is_of_usage() && manner == Manner::Own { 2 } else { 1 })
        }
        _ => ExitCode::SUCCESS,
    }
}
