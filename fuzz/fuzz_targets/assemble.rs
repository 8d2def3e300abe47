//! Any text gives words or an error, and whatever prints assembles back to the same words.

#![no_main]

use spvgen::text::{Assembler, Disassembler};

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let assembler = Assembler::new().preserve_numeric_ids(text.len() % 2 == 0);
    let Ok(words) = assembler.assemble(text) else { return };
    // Raw words can spell a damaged module.
    let Ok(printed) = Disassembler::new().raw_ids(true).disassemble(&words) else { return };
    let again = Assembler::new().preserve_numeric_ids(true).assemble(&printed);
    assert_eq!(again.expect("what was printed assembles")[5..], words[5..]);
    Disassembler::new().offsets(true).disassemble(&words).expect("names add no errors");

    if let Ok(module) = spvgen::Module::from_words(&words) {
        assert!(module.insts().rev().take(8).all(|inst| inst.to_string().contains("Op")));
        assert!(module.to_string().starts_with("; SPIR-V"));
    }
});
