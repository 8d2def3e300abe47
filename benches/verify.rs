//! Reading and verifying beside `spirv-val`, one process each.

mod support;

use spvgen::Module;
use std::process::Command;
use support::{Report, Row, corpus, race, tools};

fn succeed(command: &mut Command) {
    assert!(command.output().unwrap().status.success(), "{command:?}");
}

fn main() {
    let mut report = Report::new("verify");
    let libclc = corpus::libclc();
    let peer = || succeed(tools::command("spirv-val").arg(&libclc.path));
    let command =
        || succeed(Command::new(env!("CARGO_BIN_EXE_spvgen")).arg("verify").arg(&libclc.path));
    report.add(
        Row::speedup("spvgen verify, libclc", "spirv-val", race(5, command, peer)).required(10.0),
    );
    let in_process = || Module::from_words(&libclc.words).unwrap().verify().unwrap();
    report.add(
        Row::speedup("Read + verify in process, libclc", "spirv-val", race(5, in_process, peer))
            .required(10.0),
    );
}
