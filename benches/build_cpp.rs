//! Translating the same guest program through `spvgen.hpp` and through Rust.
//!
//! The C++ side is `capi/benches/build.cpp`, a process that times a batch of rounds when asked, so
//! that the two take turns and meet the same noise.

#[path = "support/guest.rs"]
mod guest;
mod support;

use guest::{Step, Work};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use support::{Report, Row, best_of, tools};

const TURNS: usize = 100;

/// Whether glibc gives freed memory back between rounds depends on what else is on the heap, and
/// changes the time by a fifth. With these, neither side's does.
const KEEP_MEMORY: [(&str, &str); 2] =
    [("MALLOC_TRIM_THRESHOLD_", "33554432"), ("MALLOC_MMAP_THRESHOLD_", "33554432")];

fn compile(folder: &Path) -> PathBuf {
    let cmake = || Command::new(tools::find("cmake/bin/cmake"));
    let (mut configure, mut build) = (cmake(), cmake());
    configure.arg("-S").arg(testkit::path("capi/benches")).arg("-B").arg(folder);
    configure.arg("-DCMAKE_BUILD_TYPE=Release");
    build.arg("--build").arg(folder);
    for command in [&mut configure, &mut build] {
        tools::run(command, &[]).unwrap();
    }
    folder.join("build")
}

/// A step as `build.cpp` reads it.
fn encode(&(work, registers): &Step) -> [u32; 5] {
    let (kind, detail) = match work {
        Work::Arithmetic(op) => (0, op.0.into()),
        Work::Scale(factor) => (1, factor.to_bits()),
        Work::Extended(op) => (2, op.0),
        Work::Mask(mask) => (3, mask),
        Work::Choose => (4, 0),
        Work::Load(at) => (5, at),
        Work::Store(at) => (6, at),
        Work::Sample(channel) => (7, channel),
    };
    let [target, x, y] = registers.map(|register| register as u32);
    [kind, detail, target, x, y]
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    if std::env::var_os(KEEP_MEMORY[0].0).is_none() {
        assert!(Command::new(std::env::current_exe()?).envs(KEEP_MEMORY).status()?.success());
        return Ok(());
    }
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("build-cpp");
    let translator = compile(&folder);
    let [input, output] = ["guest.bin", "guest.spv"].map(|name| folder.join(name));
    let mut report = Report::new("build_cpp");
    for (size, name) in [(100, "100"), (1_000, "1,000"), (10_000, "10,000")] {
        let (program, rounds) = (guest::program(size), 50_000 / size);
        let steps: Vec<u32> = program.iter().flat_map(encode).collect();
        std::fs::write(&input, testkit::to_bytes(&steps))?;
        let mut command = Command::new(&translator);
        command.args([&input, &output]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn()?;
        let mut requests = child.stdin.take().ok_or("no pipe to the translator")?;
        let mut answers = BufReader::new(child.stdout.take().ok_or("no pipe from it")?).lines();
        let (mut cpp, mut rust) = (Duration::MAX, Duration::MAX);
        for _ in 0..TURNS {
            writeln!(requests, "{rounds}")?;
            let nanoseconds = answers.next().ok_or("the translator has ended")??.parse()?;
            cpp = cpp.min(Duration::from_nanos(nanoseconds));
            rust = rust.min(best_of(rounds, || guest::translate(&program, false).unwrap()));
        }
        drop(requests);
        assert!(child.wait()?.success());
        assert_eq!(testkit::to_words(&std::fs::read(&output)?), guest::translate(&program, false)?);
        let [cpp, rust] = [cpp, rust].map(|time| time.as_secs_f64() * 1e6);
        let name = format!("Build and write {name} instructions from C++");
        report.add(Row::cost(&name, "Rust", "µs", cpp, rust).required(1.25));
    }
    Ok(())
}
