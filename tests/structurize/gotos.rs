use crate::{ask_for_maximal_reconvergence, run};
use spvgen::{Module, opt};
use testkit::gotos::{ENV, Gotos};
use testkit::programs::seeds;
use testkit::{Outcome, for_each, validate};

/// Programs that go round their loop again from inside two switches.
const NESTED_CONTINUES: [u64; 2] = [3691, 4836];

/// Three in four have their registers in phis, and not in variables.
fn structured(program: &Gotos, seed: u64, is_maximal: bool) -> Outcome<Module> {
    let mut module = Module::from_words(&program.branches())?;
    if !seed.is_multiple_of(4) {
        run(&mut module, "promote")?;
    }
    if is_maximal {
        ask_for_maximal_reconvergence(&mut module)?;
    }
    run(&mut module, "structurize")?;
    Ok(module)
}

fn check(module: &Module, expected: &[u32], when: &str) -> Outcome {
    let words = module.to_words()?;
    validate(&words, ENV).map_err(|fault| format!("{when}: {fault}"))?;
    match Gotos::run(&words)?.iter().zip(expected).position(|(actual, own)| actual != own) {
        Some(word) => Err(format!("{when}: word {word} differs").into()),
        None => Ok(()),
    }
}

#[test]
#[ignore = "needs the reference tools"]
fn goto_programs_compute_what_a_loop_round_a_switch_does() {
    for_each(seeds(100).chain(NESTED_CONTINUES), |seed| {
        let program = Gotos::new(seed);
        let expected = Gotos::run(&program.switch_loop())?;
        assert!(expected == program.expected(), "the driver and the CPU disagree");
        let mut module = structured(&program, seed, false)?;
        check(&module, &expected, "before -O")?;
        opt::optimize(&mut module, &opt::Options::new())?;
        check(&module, &expected, "after -O")
    });
}

#[test]
#[ignore = "needs the reference tools"]
fn those_who_reach_a_block_in_the_same_iteration_run_it_together() {
    for_each(seeds(100).chain(NESTED_CONTINUES), |seed| {
        let program = Gotos::with_ballots(seed);
        let expected = program.expected();
        let mut module = structured(&program, seed, true)?;
        check(&module, &expected, "before -O")?;
        opt::optimize(&mut module, &opt::Options::new())?;
        check(&module, &expected, "after -O")
    });
}

/// So the test above is no formality.
#[test]
#[ignore = "needs the reference tools"]
fn a_loop_round_a_switch_breaks_that_rule() -> Outcome {
    let program = Gotos::with_ballots(1);
    assert_ne!(Gotos::run(&program.switch_loop())?, program.expected());
    Ok(())
}
