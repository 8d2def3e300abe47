//! Other people's shaders give the same buffers and pixels before and after `-O`.

use crate::optimised;
use crate::support::stage::Stage;
use crate::support::vulkan::Output;
use crate::support::{corpus, for_each};
use std::collections::BTreeMap;
use std::sync::Mutex;

/// Words must be equal, or be floats within this of each other, relative to the larger or to one.
/// It allows for folded constants, which are exact where the driver's own functions are not.
const TOLERANCE: f32 = 1e-3;

fn are_close(before: u32, after: u32) -> bool {
    let (a, b) = (f32::from_bits(before), f32::from_bits(after));
    // Small integers look like denormals, and must be equal.
    let are_floats = !a.is_subnormal() && !b.is_subnormal();
    before == after
        || (a.is_nan() && b.is_nan())
        || (are_floats && (a - b).abs() <= TOLERANCE * a.abs().max(b.abs()).max(1.0))
}

/// A float on the edge between two steps of an 8-bit channel may fall to either.
fn are_one_step_apart(before: u32, after: u32) -> bool {
    before.to_le_bytes().into_iter().zip(after.to_le_bytes()).all(|(a, b)| a.abs_diff(b) <= 1)
}

fn first_difference(stage: &Stage, before: &Output, after: &Output) -> Option<String> {
    before.0.keys().find_map(|place| {
        let are_close = if stage.is_eight_bit(*place) { are_one_step_apart } else { are_close };
        let pairs = before.get::<u32>(*place).into_iter().zip(after.get::<u32>(*place));
        let (at, (old, new)) = pairs.enumerate().find(|(_, (old, new))| !are_close(*old, *new))?;
        Some(format!(
            "word {at} of {place:?} was {old:#x} ({}) and is {new:#x} ({})",
            f32::from_bits(old),
            f32::from_bits(new)
        ))
    })
}

#[test]
#[ignore = "needs the corpus and the reference tools"]
fn corpus_shaders_give_the_same_results() {
    let compared = Mutex::new(BTreeMap::<String, usize>::new());
    let shaders =
        corpus::shaders().filter(|entry| entry.valid && entry.env().starts_with("vulkan"));
    for_each(shaders, |entry| {
        let Some(stage) = Stage::new(&entry.words, &mut entry.rng(1))? else { return Ok(()) };
        // A shader that the driver cannot run, or that draws nothing, shows nothing about the optimiser.
        let Ok(before) = stage.run(&entry.words) else { return Ok(()) };
        if before.0.values().flatten().all(|byte| *byte == 0) {
            return Ok(());
        }
        let after = stage.run(&optimised(&entry.words, "-O")?)?;
        *compared.lock().unwrap().entry(stage.model().to_string()).or_default() += 1;
        first_difference(&stage, &before, &after)
            .map_or(Ok(()), |difference| Err(difference.into()))
    });
    let compared = compared.into_inner().unwrap();
    println!("{compared:?}");
    assert!(
        compared.len() == 3
            && compared.values().all(|count| *count >= 20)
            && compared.values().sum::<usize>() >= 200
    );
}
