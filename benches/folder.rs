//! Optimising a folder of shaders on two cores beside one, as a whole process.

mod support;

use std::process::{Command, Stdio};
use support::{Report, Row, corpus, race};

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let (input, output) = (folder.path().join("in"), folder.path().join("out"));
    std::fs::create_dir(&input).unwrap();
    for (i, entry) in corpus::shaders().filter(|entry| entry.valid).enumerate() {
        std::fs::write(input.join(format!("{i}.spv")), entry.bytes()).unwrap();
    }
    let run = |jobs: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_spvgen"));
        command.args(["opt", "-O", "-j", jobs]).arg(&input).arg("--out-dir").arg(&output);
        assert!(command.stdin(Stdio::null()).status().unwrap().success());
    };
    Report::new("folder").add(Row::speedup(
        "spvgen opt -O -j 2, a folder of the shaders",
        "-j 1",
        race(7, || run("2"), || run("1")),
    ));
}
