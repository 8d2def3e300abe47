use crate::{run, strip};
use spvgen::pass::Changed;
use spvgen::{Block, Module};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use testkit::{corpus, for_each};

#[test]
#[ignore = "needs the corpus and the reference tools"]
fn stripped_shaders_come_back_valid_and_hardly_larger() {
    let totals = [(); 4].map(|()| AtomicUsize::new(0));
    for_each(corpus::shaders().filter(|entry| entry.valid), |entry| {
        let mut module = Module::from_words(&entry.words)?;
        assert_eq!(run(&mut module, "structurize")?, Changed::No);
        let has_merges = module.insts().any(|inst| inst.op().is_merge());
        strip(&mut module, || true)?;
        run(&mut module, "structurize")?;
        let words = module.to_words()?;
        let sizes = [entry.words.len(), words.len()];
        let all = sizes.into_iter().chain(sizes.map(|size| size * usize::from(has_merges)));
        totals.iter().zip(all).for_each(|(total, size)| _ = total.fetch_add(size, Relaxed));
        Ok(entry.validate(&words)?)
    });
    let [before, after, branching_before, branching_after] = totals.map(|own| own.into_inner());
    println!(
        "{before} words became {after}; with branches, {branching_before} became {branching_after}"
    );
    assert!(branching_after * 100 <= branching_before * 103);
}

/// Each header with its merge block, continue target and hints.
fn headers(module: &Module) -> Vec<(Block, String)> {
    let blocks = module.functions().flat_map(|function| function.blocks());
    blocks.filter_map(|own| Some((own.handle(), own.merge_inst()?.to_string()))).collect()
}

#[test]
#[ignore = "needs the corpus and the reference tools"]
fn the_merges_that_are_left_stay() {
    for_each(corpus::shaders().filter(|entry| entry.valid), |entry| {
        let (mut module, mut rng) = (Module::from_words(&entry.words)?, entry.rng(0));
        strip(&mut module, || rng.bool())?;
        let before = headers(&module);
        run(&mut module, "structurize")?;
        entry.validate(&module.to_words()?)?;
        let after = headers(&module);
        match before.iter().find(|header| !after.contains(header)) {
            Some((_, merge)) => Err(format!("`{merge}` is gone").into()),
            None => Ok(()),
        }
    });
}

#[test]
#[ignore = "needs the corpus and the reference tools"]
fn the_functions_of_a_kernel_library_can_be_structured() -> testkit::Outcome {
    let mut module = Module::from_words(&corpus::libclc().words)?;
    assert_eq!(run(&mut module, "structurize")?, Changed::Yes);
    assert_eq!(run(&mut module, "structurize")?, Changed::No);
    Ok(corpus::libclc().validate(&module.to_words()?)?)
}
