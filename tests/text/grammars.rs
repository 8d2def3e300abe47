//! Extended instruction sets loaded at run time.

use super::plain;
use spvgen::grammar::ExtInstSet;
use spvgen::text::Assembler;

const ACME: &str = include_str!("acme.grammar.json");

#[test]
fn a_loaded_set_assembles_and_prints() {
    let set = ExtInstSet::load("Acme.std", ACME).unwrap();
    let text = "%1 = OpExtInstImport \"Acme.std\"\n\
        %3 = OpExtInst %2 %1 Twirl %4 9 Gently|Around %5 Up\n\
        %6 = OpExtInst %2 %1 OpMark \"a\"\n";
    let words = Assembler::new().grammar(set).assemble(text).unwrap();
    assert_eq!(words[10..20], [10 << 16 | 12, 2, 3, 1, 3, 4, 9, 3, 5, 7]);
    assert_eq!(plain().grammar(set).disassemble(&words).unwrap(), text);
    assert!(plain().disassemble(&words).unwrap().contains("%1 !3 !4 !9 !3 !5 !7"));
    assert_eq!(set.instruction(3).unwrap().aliases(), ["Spin"]);
}

#[test]
fn loading_again_gives_the_same_tables() {
    let load = |name| ExtInstSet::load(name, ACME).unwrap();
    assert!(std::ptr::eq(load("Acme.a"), load("Acme.a")));
    assert_eq!(load("Acme.b").import_name(), "Acme.b");
}

#[test]
fn every_vendored_grammar_loads_as_it_was_built() {
    let mut matched = 0;
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/grammar")).unwrap() {
        let path = file.unwrap().path();
        if path.file_name().unwrap().to_string_lossy().starts_with("extinst.") {
            let set = ExtInstSet::load("Copy", &std::fs::read_to_string(path).unwrap()).unwrap();
            let shown = |set: &ExtInstSet| format!("{:?}", set.instructions());
            let built_in = spvgen::grammar::ext_inst_sets();
            matched += built_in.iter().filter(|built| shown(built) == shown(set)).count();
        }
    }
    assert_eq!(matched, spvgen::grammar::ext_inst_sets().len());
}

#[test]
fn a_bad_grammar_is_refused_with_its_cause() {
    for (from, to, cause) in [
        ("\"instructions\"", "instructions", "line 2"),
        ("\"opcode\": 1", "\"opcode\": -1", "expected u32"),
        ("\"value\": 7", "\"value\": \"seven\"", "not a 32-bit value"),
        ("LiteralInteger", "Nonsense", "Twirl: there is no operand kind \"Nonsense\""),
        ("LiteralInteger", "IdResult", "cannot take IdResult"),
        ("LiteralInteger", "LiteralExtInstInteger", "cannot take"),
        ("\"?\"", "\"+\"", "not a quantifier"),
        ("Twirl\"", "Two words\\u001b\"", "not a name"),
        ("Twirl\"", "\"", "not a name"),
        ("Twirl\"", "7\"", "read as a number"),
        ("Spin", "Twirl", "given twice"),
        ("Up", "OpUp", "read as an opcode"),
        ("{ \"kind\": \"Axis\" }", "{ \"kind\": \"Style\" }", "contains itself"),
        ("ValueEnum", "Composite", "two simple operands"),
    ] {
        let message = ExtInstSet::load("Acme", &ACME.replace(from, to)).unwrap_err().to_string();
        assert!(message.contains(cause) && !message.contains('\x1b'), "{to}: {message}");
    }
    assert!(ExtInstSet::load("Acme", &"[".repeat(100_000)).is_err());
}
