//! Standing in for the programs of SPIRV-Tools, when called by their names.

use clap::Command;
use std::path::Path;

/// The release whose flags the tool has.
pub const RELEASE: &str = "SPIRV-Tools v2026.4";

/// Whose defaults a subcommand follows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Manner {
    Own,
    Peer,
}

#[derive(Clone, Copy)]
pub struct Peer {
    pub name: &'static str,
    pub subcommand: &'static str,
    /// Whether it takes one input, by default standard input.
    is_filter: bool,
    output: Option<&'static str>,
}

pub const PEERS: [Peer; 7] = [
    Peer { name: "spirv-as", subcommand: "as", is_filter: true, output: Some("out.spv") },
    Peer { name: "spirv-cfg", subcommand: "cfg", is_filter: true, output: None },
    Peer { name: "spirv-diff", subcommand: "diff", is_filter: false, output: None },
    Peer { name: "spirv-dis", subcommand: "dis", is_filter: true, output: None },
    Peer { name: "spirv-link", subcommand: "link", is_filter: false, output: Some("out.spv") },
    Peer { name: "spirv-opt", subcommand: "opt", is_filter: true, output: None },
    Peer { name: "spirv-val", subcommand: "verify", is_filter: true, output: None },
];

impl Peer {
    /// The program that the tool was called as, if it was not as itself.
    pub fn called() -> Option<Peer> {
        let program = std::env::args_os().next()?;
        let stem = Path::new(&program).file_stem()?;
        PEERS.into_iter().find(|peer| stem.eq_ignore_ascii_case(peer.name))
    }

    /// Gives our subcommand the program's name and defaults.
    pub fn adapt(self, mut command: Command) -> Command {
        let usage =
            format!("{} [OPTIONS] {}", self.name, if self.is_filter { "[IN]" } else { "<IN>..." });
        command = command.display_name(self.name).override_usage(usage).args_override_self(true);
        if self.is_filter {
            command = command.mut_arg("paths", |own| {
                own.required(false)
                    .num_args(1)
                    .action(clap::ArgAction::Set)
                    .default_value("-")
                    .help("The input, or - for standard input")
            });
        }
        self.output.into_iter().fold(command, |command, path| {
            command.mut_arg("output", |own| own.required(false).default_value(path))
        })
    }
}
