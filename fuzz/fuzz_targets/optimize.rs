//! The optimiser never panics, and what verified before it verifies after.
//!
//! Inputs are mutated instruction by instruction, so most of them get past the reader.

#![no_main]

use spvgen::Module;
use spvgen::opt::{self, Goal, Options};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(mut module) = Module::from_bytes(bytes) else { return };
    let was_valid = module.verify().is_ok();
    let goal = if module.generator() % 2 == 0 { Goal::Size } else { Goal::Speed };
    let outcome = opt::optimize(
        &mut module,
        &Options::new().skip_validation(true).goal(goal).inline_budget(2000),
    );
    let result = outcome.and_then(|()| Module::from_words(&module.to_words()?));
    if was_valid {
        result.expect("a valid module can be optimised").verify().expect("it is still valid");
    }
});

libfuzzer_sys::fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| {
    testkit::damage::damage_bytes(bytes, size, most, seed)
});
