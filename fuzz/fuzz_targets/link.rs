//! Whatever reads can be reflected, imported, extracted and linked without a panic.

#![no_main]

use spvgen::Module;
use spvgen::link::{Library, Linker};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // A second magic number starts the second module. Without one, a module meets itself.
    let (words, _) = bytes.as_chunks::<4>();
    let second = words.iter().skip(1).position(|word| *word == words[0]);
    let (a, b) = second.map_or((bytes, bytes), |at| bytes.split_at(4 * (at + 1)));
    let (Ok(a), Ok(b)) = (Module::from_bytes(a), Module::from_bytes(b)) else { return };

    let _ = a.reflect();
    let linker = Linker::new().module("a", &a).module("b", &b).allow_partial_linkage(true);
    let _ = linker.link().and_then(|linked| linked.to_words());
    for entry in a.entry_points().take(4) {
        let _ = a.extract_entry_point(entry.inst()).and_then(|alone| alone.to_words());
    }
    let (library, mut module) = (Library::new(a), b);
    let mut importer = library.importer();
    for function in library.module().functions() {
        let _ = importer.import(&mut module, function.handle());
    }
    let _ = module.to_words();
});
