use crate::optimised;
use crate::support::programs::{Program, seeds};
use crate::support::{for_each, opt};

#[test]
#[ignore = "needs the reference tools"]
fn random_programs_compute_the_same_after_optimising() {
    for_each(seeds(100), |seed| {
        let steps = if seed % 4 == 0 { "-Os" } else { "-O" };
        Program::new(seed).check(|words| Ok(optimised(words, steps)?))
    });
}

/// Another optimiser leaves shapes that no front end makes.
#[test]
#[ignore = "needs the reference tools"]
fn random_programs_compute_the_same_after_both_optimisers() {
    let flags: [&[&str]; 3] = [
        &["--ssa-rewrite", "--merge-blocks"],
        &["--merge-return", "--merge-blocks"],
        &["--merge-return", "--inline-entry-points-exhaustive", "--merge-blocks"],
    ];
    for_each(seeds(30), |seed| {
        let program = Program::new(seed);
        program.check(|words| Ok(optimised(&opt(words, flags[seed as usize % 3])?, "-O")?))
    });
}
