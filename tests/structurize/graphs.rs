use crate::{ask_for_maximal_reconvergence, run, strip};
use spvgen::Module;
use spvgen::pass::Changed;
use testkit::programs::seeds;
use testkit::{Outcome, Rng, flow, for_each, shapes, trace, validate};

/// Structures a copy, in one of several ways, and gives its words.
fn check(original: &Module, rng: &mut Rng) -> Outcome<Vec<u32>> {
    let mut module = original.clone();
    if rng.bool() {
        run(&mut module, "promote")?;
    }
    if rng.u8(..4) == 0 {
        ask_for_maximal_reconvergence(&mut module)?;
    }
    run(&mut module, "structurize")?;
    module.verify()?;
    trace::compare(original, &module)?;
    assert_eq!(run(&mut module, "structurize")?, Changed::No);
    Ok(module.to_words()?)
}

fn lawless(seed: u64) -> Outcome<Vec<u32>> {
    let mut rng = Rng::with_seed(seed);
    let bytes: Vec<u8> = (0..rng.usize(7..200)).map(|_| rng.u8(..)).collect();
    check(&Module::from_words(&flow::lawless(&bytes))?, &mut rng)
}

#[test]
fn any_branches_and_merges_verify_and_do_the_same() {
    for_each(seeds(testkit::effort(300) as u64), |seed| lawless(seed).map(drop));
}

#[test]
#[ignore = "needs the reference tools"]
fn any_branches_and_merges_pass_the_validator() {
    for_each(seeds(1000), |seed| Ok(validate(&lawless(seed)?, flow::ENV)?));
}

#[test]
#[ignore = "needs the reference tools"]
fn valid_graphs_stay_as_they_are_and_survive_the_loss_of_merges() {
    for_each(seeds(150), |seed| {
        let (words, mut rng) = (flow::module(seed), Rng::with_seed(seed));
        let mut module = Module::from_words(&words)?;
        run(&mut module, "structurize")?;
        assert!(module.to_words()? == words, "it changed");
        for _ in 0..4 {
            strip(&mut module, || rng.u8(..3) == 0)?;
            validate(&check(&module, &mut rng)?, flow::ENV)?;
        }
        Ok(())
    });
}

#[test]
fn large_tangles_do_the_same_and_grow_by_a_constant_factor() {
    for_each(shapes::UNSTRUCTURED.iter().map(|shape| shape.name), |name| {
        let shape = shapes::UNSTRUCTURED.iter().find(|shape| shape.name == name).unwrap();
        let words = shape.words(testkit::effort(4_000));
        let original = Module::from_words(&words)?;
        let mut module = original.clone();
        run(&mut module, "structurize")?;
        module.verify()?;
        trace::compare_tangles(&original, &module)?;
        let growth = module.to_words()?.len() as f64 / words.len() as f64;
        assert!(growth < 5.0, "{growth} times the size");
        Ok(())
    });
}
