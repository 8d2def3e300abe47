//! Reading and writing beside rspirv, freeing included.

mod support;

use rspirv::binary::Assemble;
use spvgen::Module;
use std::hint::black_box;
use std::io::Read;
use std::process::Command;
use std::time::Duration;
use support::{Report, Row, corpus, race_each, time, time_each, tools};
use testkit::{to_bytes, to_words};

fn read_and_write(words: &[u32]) -> Vec<u32> {
    Module::from_words(words).unwrap().to_words().unwrap()
}

fn with_uses_and_ids(words: &[u32]) -> Vec<u32> {
    let mut module = Module::from_words(words).unwrap();
    black_box(module.types().next().map(|ty| ty.uses().count() + ty.annotation_uses().count()));
    module.assign_ids().unwrap();
    module.to_words().unwrap()
}

fn peer(words: &[u32]) -> Option<Vec<u32>> {
    Some(rspirv::dr::load_words(words).ok()?.assemble())
}

type Job = fn(&[u32]) -> Vec<u32>;

const JOBS: [Job; 3] = [read_and_write, with_uses_and_ids, |words| peer(words).unwrap()];
const ROUNDS: usize = 20;

/// Tells a process of this benchmark to time one of [`JOBS`] on its standard input.
const JOB: &str = "SPVGEN_BENCH_JOB";

/// One round in a new process. In this one, the allocator would hand out memory that is still warm.
fn with_fresh_memory(job: usize, words: &[u32]) -> Duration {
    let mut child = Command::new(std::env::current_exe().unwrap());
    let said = tools::run(child.env(JOB, job.to_string()), &to_bytes(words)).unwrap();
    Duration::from_nanos(String::from_utf8(said).unwrap().parse().unwrap())
}

fn main() {
    if let Ok(job) = std::env::var(JOB) {
        // Nothing large is freed beforehand, since that would be warm memory too.
        let mut bytes = Vec::with_capacity(1 << 24);
        std::io::stdin().read_to_end(&mut bytes).unwrap();
        let (job, words) = (JOBS[job.parse::<usize>().unwrap()], to_words(&bytes));
        return print!("{}", time(|| job(&words)).as_nanos());
    }
    std::panic::set_hook(Box::new(|_| {}));
    let readable =
        |words: &&[u32]| std::panic::catch_unwind(|| peer(words)).is_ok_and(|out| out.is_some());
    let shaders: Vec<&[u32]> =
        corpus::shaders().map(|entry| &entry.words[..]).filter(readable).collect();
    drop(std::panic::take_hook());

    let mut report = Report::new("roundtrip");
    let names = ["Read and write", "Read, list uses, renumber and write"];
    let on_shaders = |job: usize| {
        let [ours, peer] = [job, 2].map(|job| JOBS[job]);
        let best = race_each(ROUNDS, || time_each(&shaders, ours), || time_each(&shaders, peer));
        let sums = (best.iter().map(|own| own.0).sum(), best.iter().map(|own| own.1).sum());
        [
            Row::median(&format!("{} a shader", names[job]), "rspirv", &best),
            Row::speedup(&format!("{} all shaders", names[job]), "rspirv", sums),
        ]
    };
    on_shaders(0).into_iter().for_each(|row| report.add(row.required(10.0).aim(15.0).headline()));
    on_shaders(1).into_iter().for_each(|row| report.add(row.required(4.0)));
    let on_libclc = |job: usize| {
        let round = |_| [job, 2].map(|job| with_fresh_memory(job, &corpus::libclc().words));
        let rounds: Vec<_> = (0..ROUNDS).map(round).collect();
        let best = |side: usize| rounds.iter().map(|round| round[side]).min().unwrap();
        Row::speedup(&format!("{} libclc", names[job]), "rspirv", (best(0), best(1)))
    };
    report.add(on_libclc(0).required(12.0).aim(20.0).headline());
    report.add(on_libclc(1).required(6.0));
}
