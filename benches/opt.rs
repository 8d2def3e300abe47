//! The optimiser beside SPIRV-Tools', both in process and on one thread: speed and size.

mod support;

use spvgen::opt::{self, Goal, Options};
use spvgen::{Module, Section};
use std::time::Duration;
use support::{Entry, Producer, Report, Row, best_of, corpus, peer_opt};

fn optimised(words: &[u32], goal: Goal) -> Vec<u32> {
    let mut module = Module::from_words(words).unwrap();
    opt::optimize(&mut module, &Options::new().skip_validation(true).goal(goal)).unwrap();
    module.to_words().unwrap()
}

/// The shaders that the peer can optimise, with what it made of them.
fn peer(flag: &str) -> Vec<(&'static Entry, peer_opt::Optimised)> {
    let shaders = corpus::shaders().filter(|entry| entry.valid);
    let results = peer_opt::run(flag, shaders.clone().map(|entry| &entry.words[..]));
    shaders.zip(results).filter_map(|(entry, result)| Some((entry, result?))).collect()
}

fn instructions_in_functions(words: &[u32]) -> f64 {
    Module::from_words(words).unwrap().section(Section::Functions).count() as f64
}

fn main() {
    let mut report = Report::new("opt");
    let fast = peer("-O");
    let again = [peer("-O"), peer("-O")];
    let times = fast.iter().enumerate().map(|(at, (entry, first))| {
        let theirs = again.iter().map(|round| round[at].1.time).fold(first.time, Duration::min);
        (best_of(3, || optimised(&entry.words, Goal::Speed)), theirs)
    });
    report.add_percentiles("Read + -O + write", "spirv-opt", times.collect(), |median| {
        median.required(15.0).aim(50.0)
    });

    let producers = [
        (Producer::Glslang, "glslang"),
        (Producer::Dxc, "DXC"),
        (Producer::Slang, "Slang"),
        (Producer::RustGpu, "rust-gpu"),
    ];
    for (producer, name) in
        [(None, "all")].into_iter().chain(producers.map(|(producer, name)| (Some(producer), name)))
    {
        let chosen =
            fast.iter().filter(|(entry, _)| producer.is_none_or(|only| entry.producer == only));
        let ours = chosen
            .clone()
            .map(|(entry, _)| instructions_in_functions(&optimised(&entry.words, Goal::Speed)));
        let theirs = chosen.map(|(_, result)| instructions_in_functions(&result.words));
        let row = Row::cost(
            &format!("Instructions in functions after -O, {name}"),
            "spirv-opt",
            "instructions",
            ours.sum(),
            theirs.sum(),
        );
        report.add(if producer.is_none() {
            row.required(1.0).aim(0.9)
        } else {
            row.required(1.02)
        });
    }

    let small = peer("-Os");
    let ours =
        small.iter().map(|(entry, _)| 4.0 * optimised(&entry.words, Goal::Size).len() as f64);
    let theirs = small.iter().map(|(_, result)| 4.0 * result.words.len() as f64);
    report.add(
        Row::cost("Bytes after -Os", "spirv-opt", "bytes", ours.sum(), theirs.sum())
            .required(1.0)
            .aim(0.9),
    );
}
