//! Any sequence of edits keeps the graph consistent.

#![no_main]

use spvgen::Module;
use std::sync::LazyLock;

static MODULES: LazyLock<[Module; 5]> = LazyLock::new(|| {
    [
        include_str!("../../tests/cases/line_odd_places.spvasm"),
        include_str!("../../tests/cases/decoration_groups.spvasm"),
        include_str!("../../tests/cases/nonsemantic_everywhere.spvasm"),
        include_str!("../../tests/cases/forward_pointer_cycle.spvasm"),
        include_str!("../../tests/cases/kernel_debug_scopes.spvasm"),
    ]
    .map(|text| Module::from_text(text).unwrap())
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((choice, steps)) = bytes.split_first() else { return };
    let mut module = MODULES[usize::from(*choice) % MODULES.len()].clone();
    let mut handles = module.insts().handles();
    // Each edit has a seed of its own, so that changing one leaves the others as they were.
    for seed in steps.as_chunks().0.iter().take(64).map(|seed| u32::from_le_bytes(*seed)) {
        if seed % 8 == 0 {
            handles = module.insts().handles();
        }
        let _ =
            testkit::edits::edit(&mut module, &mut testkit::Rng::with_seed(seed.into()), &handles);
    }
    module.assert_consistent();
    let _ = (module.to_words(), module.verify(), module.to_string());
});
