use crate::optimised;
use testkit::programs::{Program, seeds};
use testkit::{Outcome, for_each, opt};

/// `prepare` makes the optimiser's input of what glslang wrote.
fn check_both_goals(program: &Program, prepare: impl Fn(Vec<u32>) -> Outcome<Vec<u32>>) -> Outcome {
    let input = prepare(program.compile(&[])?)?;
    let expected = program.run(&input)?;
    let (fast, small) = (optimised(&input, "-O")?, optimised(&input, "-Os")?);
    program.expect(&expected, &fast).map_err(|fault| format!("-O: {fault}"))?;
    if small != fast {
        program.expect(&expected, &small).map_err(|fault| format!("-Os: {fault}"))?;
    }
    Ok(())
}

#[test]
#[ignore = "needs the reference tools"]
fn random_programs_compute_the_same_after_optimising() {
    for_each(seeds(100), |seed| check_both_goals(&Program::new(seed), Ok));
}

#[test]
#[ignore = "needs the reference tools"]
fn divergent_programs_compute_the_same_after_optimising() {
    for_each(seeds(100), |seed| check_both_goals(&Program::divergent(seed), Ok));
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
        check_both_goals(&Program::new(seed), |words| Ok(opt(&words, flags[seed as usize % 3])?))
    });
}
