//! `spvgen dis` and `spvgen as` beside `spirv-dis` and `spirv-as`, as whole processes.

mod support;

use std::process::Command;
use std::time::Duration;
use support::{Report, Row, child_user_time, corpus, tools};

const ROUNDS: u32 = 20;

/// The mean user CPU time of each side. The kernel samples it, so the least would flatter.
fn user_times(ours: &mut Command, peer: &mut Command) -> (Duration, Duration) {
    let rounds = (0..ROUNDS).map(|_| (child_user_time(ours), child_user_time(peer)));
    let (ours, peer): (Vec<_>, Vec<_>) = rounds.unzip();
    (ours.iter().sum::<Duration>() / ROUNDS, peer.iter().sum::<Duration>() / ROUNDS)
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let (libclc, output) = (corpus::libclc(), folder.path().join("output"));
    let text = folder.path().join("libclc.spvasm");
    std::fs::write(&text, tools::disassemble(&libclc.words, &[]).unwrap()).unwrap();

    let mut report = Report::new("text");
    for (name, subcommand, input, flags) in [
        ("Disassemble libclc, user CPU", "dis", &libclc.path, &[][..]),
        ("Disassemble libclc with raw ids, user CPU", "dis", &libclc.path, &["--raw-id"]),
        ("Assemble libclc, user CPU", "as", &text, &[]),
    ] {
        let peer_name = format!("spirv-{subcommand}");
        let (mut ours, mut peer) =
            (Command::new(env!("CARGO_BIN_EXE_spvgen")), tools::command(&peer_name));
        for command in [ours.arg(subcommand), &mut peer] {
            command.args(flags).arg(input).arg("-o").arg(&output);
        }
        let row = Row::speedup(name, &peer_name, user_times(&mut ours, &mut peer));
        report.add(if flags.is_empty() { row.required(5.0).aim(10.0).headline() } else { row });
    }
}
