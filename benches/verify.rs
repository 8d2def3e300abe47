//! Reading and verifying beside `spirv-val`.

mod support;

use spvgen::verify::Options;
use spvgen::{Module, Target};
use std::process::Command;
use std::time::Duration;
use support::{Report, Row, best_of, corpus, race, tools};
use testkit::native::{self, Request, Server};

fn succeed(command: &mut Command) {
    assert!(command.output().unwrap().status.success(), "{command:?}");
}

const ROUNDS: u32 = 10;

/// Our time and the peer's for each shader that is valid under Vulkan 1.3, both in process.
fn shader_times() -> Vec<(Duration, Duration)> {
    let mut peer =
        Server::new(Command::new(native::build("benches/support/peer_val.c", &["SPIRV-Tools"])));
    let options = Options::new().scalar_block_layout(true);
    let times = corpus::shaders().filter_map(|entry| {
        let reply = peer.ask(Request::default().words([ROUNDS]).blob(&entry.bytes())).unwrap();
        let theirs =
            Duration::from_nanos(u64::from_le_bytes(reply.first()?[..].try_into().unwrap()));
        let verify = || {
            Module::from_words(&entry.words)
                .unwrap()
                .verify_with(&Target::VULKAN_1_3, &options)
                .into_result()
                .unwrap()
        };
        Some((best_of(ROUNDS as usize, verify), theirs))
    });
    times.collect()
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
