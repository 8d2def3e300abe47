//! Raw ids out and preserved ids in give back every word, whatever the module holds.

use super::{module, plain, words};
use spvgen::text::{Assembler, Disassembler, assemble};
use testkit::{Outcome, Rng, corpus};

/// False if the module is too damaged to print.
fn reads_back(words: &[u32]) -> Outcome<bool> {
    let disassembler = Disassembler::new().raw_ids(true);
    let Ok(text) = disassembler.disassemble(words) else { return Ok(false) };
    let mut bytes = Vec::new();
    disassembler.write(words, &mut bytes)?;
    for text in [text.as_bytes(), &bytes] {
        let again = Assembler::new().preserve_numeric_ids(true).assemble(text)?;
        assert!(
            again[1] == words[1] && again[5..] == words[5..],
            "{:.600}",
            text.escape_ascii().to_string()
        );
    }
    Ok(true)
}

#[test]
fn what_has_no_spelling_is_printed_as_raw_words() {
    for text in [
        "OpUnknown(9999, 3) 1 4000000000",
        "OpDecorate %1 !9999 !5 !6",
        "OpStore %1 %2 !1073741826 !4",
        "%1 = OpVariable %2 !77 %3",
        "%1 = OpTypeInt 8 1\n%2 = OpConstant %1 !255",
        "%1 = OpTypeInt 128 0\n%2 = OpConstant %1 !1 !2 !3 !4",
        "%1 = OpExtInstImport \"Acme\"\n%2 = OpExtInst %3 %1 !7 !8",
        "%1 = OpSpecConstantOp %2 !9999 !1",
        "OpSwitch %1 %2 !3 !4",
        "OpName %1 !1090519105",
        "OpName %1 !233",
    ] {
        let words = Assembler::new().preserve_numeric_ids(true).assemble(text).unwrap();
        assert_eq!(plain().raw_ids(true).disassemble(&words).unwrap().trim_end(), text);
    }
}

#[test]
fn the_bound_covers_ids_that_only_unknown_instructions_hold() {
    let words = module(&[0x0002_270f, 99]);
    let text = Disassembler::new().raw_ids(true).disassemble(&words).unwrap();
    assert_eq!(Assembler::new().preserve_numeric_ids(true).assemble(text).unwrap(), words);
}

#[test]
fn huge_ids_need_no_huge_tables() {
    let mut words =
        module(&[0x0003_0016, u32::MAX - 1, 32, 0x0004_002b, u32::MAX - 1, u32::MAX, 0]);
    words[3] = u32::MAX;
    assert!(reads_back(&words).unwrap());
    assert!(plain().disassemble(&words).unwrap().ends_with("%float_0 = OpConstant %float 0\n"));
}

#[test]
fn every_float_reads_back() {
    let mut rng = Rng::with_seed(1);
    for (ty, values) in [
        ("8 Float8E4M3EXT", (0..256).collect::<Vec<u64>>()),
        ("8 Float8E5M2EXT", (0..256).collect()),
        ("16 BFloat16KHR", (0..1 << 16).step_by(7).collect()),
        ("16", (0..1 << 16).step_by(7).collect()),
        ("32", (0..5000).map(|_| (rng.u32(..) >> rng.u32(..12)).into()).collect()),
        ("64", (0..5000).map(|_| rng.u64(..) >> rng.u32(..14)).collect()),
    ] {
        let mut all = words(&format!("%t = OpTypeFloat {ty}"));
        let len = if ty == "64" { 5 } else { 4 };
        for value in values {
            all.extend(&[len << 16 | 43, 1, 2, value as u32, (value >> 32) as u32][..len as usize]);
        }
        assert!(!plain().disassemble(&module(&all)).unwrap().contains('!'));
        assert!(reads_back(&module(&all)).unwrap());
    }
}

#[test]
fn damaged_modules_read_back_or_are_refused() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases")).unwrap();
    let paths: Vec<String> =
        folder.map(|file| file.unwrap().path().display().to_string()).collect();
    testkit::for_each(paths.iter().filter(|path| path.ends_with(".spvasm")), |path| {
        let original = assemble(&std::fs::read_to_string(path)?)?;
        assert!(reads_back(&original)?);
        let (mut rng, mut printed) = (Rng::with_seed(original.len() as u64), 0);
        for _ in 0..150 {
            let mut words = original.clone();
            let at = rng.usize(5..words.len());
            let flipped = words[at] ^ 1 << rng.u32(..32);
            words[at] = rng.choice([flipped, rng.clone().u32(..40), rng.clone().u32(..)]).unwrap();
            let is_printable = reads_back(&words)?;
            assert_eq!(plain().disassemble(&words).is_ok(), is_printable);
            printed += usize::from(is_printable);
        }
        assert!(printed > 30);
        Ok(())
    });
}

#[test]
#[ignore = "needs the corpus and the reference tools"]
fn the_corpus_reads_back() {
    testkit::for_each(corpus::all(), |entry| {
        assert!(reads_back(&entry.words)?);
        Ok(())
    });
}
