//! Finalizing a module that is already read, beside reading and writing it.

mod support;

use spvgen::Module;
use std::hint::black_box;
use std::time::Duration;
use support::{Report, Row, corpus, time};

const ROUNDS: usize = 20;

/// The time of finalizing each module just after it is read, and that of reading and writing it.
fn round(modules: &[&[u32]]) -> [Duration; 2] {
    let (mut finalizing, mut baseline) = (Duration::ZERO, Duration::ZERO);
    for words in modules {
        let mut module = Module::from_words(words).unwrap();
        finalizing += time(|| black_box(&mut module).finalize().unwrap());
    }
    for words in modules {
        baseline += time(|| Module::from_words(words).unwrap().to_words().unwrap());
    }
    [finalizing, baseline]
}

fn main() {
    let shaders = corpus::shaders().filter(|entry| entry.valid);
    let shaders: Vec<&[u32]> = shaders.map(|entry| &entry.words[..]).collect();
    let mut report = Report::new("finalize");
    for (name, modules) in [("shaders", &shaders[..]), ("libclc", &[&corpus::libclc().words[..]])] {
        let rounds: Vec<_> = (0..ROUNDS).map(|_| round(modules)).collect();
        let best =
            |side: usize| rounds.iter().map(|times| times[side]).min().unwrap().as_secs_f64() * 1e3;
        report.add(
            Row::cost(&format!("Finalize, {name}"), "read + write", "ms", best(0), best(1))
                .required(2.0),
        );
    }
}
