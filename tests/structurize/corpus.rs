use crate::{run, strip};
use spvgen::ir::BlockView;
use spvgen::pass::Changed;
use spvgen::{Block, Module, View};
use std::collections::HashSet;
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

/// Each header with the blocks that it names, and its hints. A block that is not `known` stands for
/// the one that it leads straight to.
fn headers(module: &Module, known: &HashSet<Block>) -> Vec<(Block, Vec<Block>, Vec<u32>)> {
    let resolve = |mut block: BlockView| {
        while !known.contains(&block.handle()) && block.successors().count() == 1 {
            block = block.successors().next().unwrap();
        }
        block.handle()
    };
    let header = |block: BlockView| {
        let merge = block.merge_inst()?;
        let named = merge.args().filter_map(View::as_block).map(resolve);
        Some((block.handle(), named.collect(), merge.literals().collect()))
    };
    module.functions().flat_map(|function| function.blocks()).filter_map(header).collect()
}

#[test]
#[ignore = "needs the corpus and the reference tools"]
fn the_merges_that_are_left_stay() {
    for_each(corpus::shaders().filter(|entry| entry.valid), |entry| {
        let (mut module, mut rng) = (Module::from_words(&entry.words)?, entry.rng(0));
        strip(&mut module, || rng.bool())?;
        let known = module.functions().flat_map(|own| own.blocks()).map(Block::from).collect();
        let before = headers(&module, &known);
        run(&mut module, "structurize")?;
        entry.validate(&module.to_words()?)?;
        let after = headers(&module, &known);
        match before.iter().find(|header| !after.contains(header)) {
            Some((block, ..)) => {
                Err(format!("the merge of `{}` is gone", *module.view(*block)).into())
            }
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
