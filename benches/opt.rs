//! The optimiser beside SPIRV-Tools', both in process and on one thread: speed and size.

mod support;

use spvgen::opt::{self, Goal, Options};
use spvgen::{Module, Section};
use support::peer::Peer;
use support::{Producer, Report, Row, corpus, race_each, time_each};

const ROUNDS: usize = 10;

const PRODUCERS: [(Producer, &str); 4] = [
    (Producer::Glslang, "glslang"),
    (Producer::Dxc, "DXC"),
    (Producer::Slang, "Slang"),
    (Producer::RustGpu, "rust-gpu"),
];

fn optimised(words: &[u32], goal: Goal) -> Vec<u32> {
    let mut module = Module::from_words(words).unwrap();
    opt::optimize(&mut module, &Options::new().skip_validation(true).goal(goal)).unwrap();
    module.to_words().unwrap()
}

fn instructions_in_functions(words: &[u32]) -> usize {
    Module::from_words(words).unwrap().section(Section::Functions).count()
}

/// Our total against the peer's.
fn total(name: &str, unit: &str, sizes: impl Iterator<Item = [usize; 2]>) -> Row {
    let [ours, theirs] = sizes.fold([0, 0], |sums, own| [sums[0] + own[0], sums[1] + own[1]]);
    Row::cost(name, "spirv-opt", unit, ours as f64, theirs as f64)
}

fn main() {
    let mut report = Report::new("opt");
    let mut peer = Peer::optimiser("-O");
    let shaders = corpus::shaders().filter(|entry| entry.valid);

    let (mut modules, mut sizes) = (Vec::new(), Vec::new());
    for entry in shaders.clone() {
        let Some(theirs) = peer.result(&entry.words) else { continue };
        let results = [optimised(&entry.words, Goal::Speed), theirs];
        sizes.push((entry.producer, results.map(|words| instructions_in_functions(&words))));
        modules.push(&entry.words[..]);
    }
    let ours = || time_each(&modules, |words| optimised(words, Goal::Speed));
    let times = race_each(ROUNDS, ours, || peer.times(&modules));
    let speed = Row::median("Read, -O and write a shader", "spirv-opt", &times);
    report.add(speed.required(30.0).aim(50.0).headline());

    let name = "Instructions in functions after -O";
    let all = total(name, "instructions", sizes.iter().map(|own| own.1));
    report.add(all.required(0.9).aim(0.8).headline());
    for (producer, producer_name) in PRODUCERS {
        let own = sizes.iter().filter(|own| own.0 == producer).map(|own| own.1);
        report.add(total(&format!("{name}, {producer_name}"), "instructions", own).required(1.0));
    }

    let mut peer = Peer::optimiser("-Os");
    let bytes = shaders.filter_map(|entry| {
        let theirs = peer.result(&entry.words)?;
        Some([optimised(&entry.words, Goal::Size), theirs].map(|words| 4 * words.len()))
    });
    report.add(total("Size after -Os", "bytes", bytes).required(1.0).aim(0.9).headline());
}
