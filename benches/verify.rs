//! Reading and verifying beside `spirv-val`.

mod support;

use spvgen::verify::Options;
use spvgen::{Module, Target};
use std::process::Command;
use std::time::Duration;
use support::peer::Peer;
use support::{Report, Row, corpus, race, race_each, time_each, tools};

fn succeed(command: &mut Command) {
    assert!(command.output().unwrap().status.success(), "{command:?}");
}

const ROUNDS: usize = 10;

/// Our time and the peer's for each shader that is valid under Vulkan 1.3, both in process.
fn shader_times() -> Vec<(Duration, Duration)> {
    let mut peer = Peer::validator();
    let shaders = corpus::shaders().map(|entry| &entry.words[..]);
    let modules: Vec<_> = shaders.filter(|words| peer.result(words).is_some()).collect();
    let options = Options::new().scalar_block_layout(true);
    let verify = |words: &[u32]| {
        let module = Module::from_words(words).unwrap();
        module.verify_with(&Target::VULKAN_1_3, &options).into_result().unwrap()
    };
    race_each(ROUNDS, || time_each(&modules, verify), || peer.times(&modules))
}

fn main() {
    let mut report = Report::new("verify");
    let median = Row::median("Read and verify a shader", "spirv-val", &shader_times());
    report.add(median.required(10.0).aim(25.0).headline());
    let libclc = corpus::libclc();
    let peer = || succeed(tools::command("spirv-val").arg(&libclc.path));
    let command =
        || succeed(Command::new(env!("CARGO_BIN_EXE_spvgen")).arg("verify").arg(&libclc.path));
    let row = Row::speedup("Verify libclc, whole command", "spirv-val", race(5, command, peer));
    report.add(row.required(10.0).headline());
}
