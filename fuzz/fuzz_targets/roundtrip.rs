//! Whatever reads is written back word for word, and still reads after renumbering.

#![no_main]

use spvgen::Module;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let words: Vec<u32> =
        bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    let Ok(mut module) = Module::from_words(&words) else { return };
    let written = module.to_words().expect("what was read can be written");
    // A module of the other endianness may be written in ours.
    assert!(written == words || written.iter().map(|word| word.swap_bytes()).eq(words));

    // Renumbering refuses instructions whose ids it cannot know.
    if module.assign_ids().is_ok() {
        let renumbered = module.to_words().expect("what was renumbered can be written");
        let again = Module::from_words(&renumbered).expect("what was renumbered can be read");
        assert_eq!(again.to_words().unwrap(), renumbered);
    }
});
