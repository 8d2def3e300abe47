//! Other people's shaders give the same buffers and pixels before and after `-O` and `-Os`.

use crate::optimised;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use testkit::stage::Stage;
use testkit::vulkan::Output;
use testkit::{Entry, Outcome, corpus, for_each_except};

/// Tries several sets of data, since many leave every triangle outside the target.
fn first_telling_run(entry: &Entry) -> Outcome<Option<(Stage, Output)>> {
    for seed in 1..=12 {
        let Some(stage) = Stage::new(&entry.words, &mut entry.rng(seed))? else { return Ok(None) };
        let output = stage.run(&entry.words).map_err(|fault| format!("as written: {fault}"))?;
        if output.0.values().flatten().any(|byte| *byte != 0) {
            return Ok(Some((stage, output)));
        }
    }
    Err("it leaves nothing but zeros".into())
}

#[test]
#[ignore = "needs the corpus and the reference tools"]
fn corpus_shaders_give_the_same_results() {
    let compared = AtomicUsize::new(0);
    let shaders =
        corpus::shaders().filter(|entry| entry.valid && entry.env().starts_with("vulkan"));
    for_each_except("corpus_execution", shaders, |entry| {
        let Some((stage, before)) = first_telling_run(entry)? else { return Ok(()) };
        for steps in ["-O", "-Os"] {
            let after = stage.run(&optimised(&entry.words, steps)?);
            let verdict = after.and_then(|after| stage.compare(&before, &after));
            verdict.map_err(|fault| format!("{steps}: {fault}"))?;
        }
        compared.fetch_add(1, Relaxed);
        Ok(())
    });
    println!("compared {compared:?} shaders");
    assert!(compared.into_inner() > 0);
}
