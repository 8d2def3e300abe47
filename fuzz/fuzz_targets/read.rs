//! Any bytes give a module or an error that can be shown.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Err(error) = spvgen::Module::from_bytes(bytes) {
        assert!(!error.to_string().is_empty());
    }
});
