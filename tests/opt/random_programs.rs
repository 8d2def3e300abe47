use crate::optimised;
use crate::support::for_each;
use crate::support::programs::{Program, seeds};

#[test]
#[ignore = "needs the reference tools"]
fn random_programs_compute_the_same_after_optimising() {
    for_each(seeds(100), |seed| {
        let steps = if seed % 4 == 0 { "-Os" } else { "-O" };
        Program::new(seed).check(|words| Ok(optimised(words, steps)?))
    });
}
