//! Timing. The best of several rounds is the one least disturbed by the rest of the machine.

use std::hint::black_box;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;

/// The time of one call, freeing its result included.
pub fn time<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    drop(black_box(work()));
    start.elapsed()
}

/// The best time of several calls.
pub fn best_of<T>(rounds: usize, mut work: impl FnMut() -> T) -> Duration {
    (0..rounds).map(|_| time(&mut work)).min().expect("at least one round")
}

/// The best times of both sides, which take turns so that they meet the same noise.
pub fn race<A, B>(
    rounds: usize,
    mut ours: impl FnMut() -> A,
    mut peer: impl FnMut() -> B,
) -> (Duration, Duration) {
    (0..rounds)
        .map(|_| (time(&mut ours), time(&mut peer)))
        .reduce(|best, round| (best.0.min(round.0), best.1.min(round.1)))
        .expect("at least one round")
}

/// Each module's best time on both sides, which take turns at a round over all the modules.
///
/// So a module's rounds are far apart, and the processor has not learnt its branches, as in a build.
pub fn race_each(
    rounds: usize,
    mut ours: impl FnMut() -> Vec<Duration>,
    mut peer: impl FnMut() -> Vec<Duration>,
) -> Vec<(Duration, Duration)> {
    let all: Vec<_> = (0..rounds).map(|_| (ours(), peer())).collect();
    let best = |at: usize| {
        let own = all.iter().map(|(ours, peer)| (ours[at], peer[at]));
        own.reduce(|best, round| (best.0.min(round.0), best.1.min(round.1))).unwrap()
    };
    (0..all[0].0.len()).map(best).collect()
}

/// The time of `work` on each module.
pub fn time_each<T>(modules: &[&[u32]], work: impl Fn(&[u32]) -> T) -> Vec<Duration> {
    modules.iter().map(|words| time(|| work(words))).collect()
}

/// The user CPU time of a command, which must succeed. No other child may end meanwhile.
pub fn child_user_time(command: &mut Command) -> Duration {
    let spent = || getrusage(UsageWho::RUSAGE_CHILDREN).unwrap().user_time().num_microseconds();
    let before = spent();
    let status = command.stdout(Stdio::null()).status();
    assert!(status.as_ref().is_ok_and(|status| status.success()), "{command:?}: {status:?}");
    Duration::from_micros((spent() - before) as u64)
}
