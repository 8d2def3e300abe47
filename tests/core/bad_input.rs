use crate::SHADER;
use spvgen::{ErrorKind, ErrorSite, Module, Op, ReadOptions, text};

fn words() -> Vec<u32> {
    text::assemble(SHADER).unwrap()
}

fn offset_of(op: Op) -> usize {
    let module = Module::from_words(&words()).unwrap();
    module.insts().find(|view| view.op() == op).unwrap().word_offset().unwrap()
}

fn refusal(words: &[u32]) -> String {
    Module::from_words(words).unwrap_err().to_string()
}

#[test]
fn other_files_are_told_apart() {
    let message = |bytes: &[u8]| {
        let error = Module::from_bytes(bytes).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::NotSpirv);
        error.to_string()
    };
    assert!(message(b"").contains("empty"));
    assert!(message(b"#version 450\nvoid main() {}").contains("GLSL"));
    assert!(message(SHADER.as_bytes()).contains("assembly"));
    assert!(message(b"\x89PNG....").contains("89 50 4e 47"));
}

#[test]
fn damage_is_reported_with_offset_opcode_and_cause() {
    let at = offset_of(Op::FDiv);
    let damaged = |word: usize, value: u32| {
        let mut words = words();
        words[at + word] = value;
        let error = Module::from_words(&words).unwrap_err();
        assert_eq!(error.site(), Some(ErrorSite::Word(at)));
        let text = error.to_string();
        text.strip_prefix(&format!("word {at}: OpFDiv: "))
            .unwrap_or_else(|| panic!("{text}"))
            .to_owned()
    };
    let header = |len: u32| len << 16 | u32::from(Op::FDiv.0);
    assert_eq!(damaged(0, header(0)), "its word count is zero");
    assert!(damaged(0, header(4)).contains("ends before its operand"));
    assert!(damaged(0, header(6)).contains("operands end after 5"));
    assert!(damaged(0, header(999)).contains("truncated"));
    assert!(damaged(2, 1).contains("defined twice"));
    assert!(damaged(2, 0).contains("not a valid id"));
    assert!(damaged(2, 9999).contains("bound"));
    assert!(damaged(3, 9999).contains("%9999, which is never defined"));
}

#[test]
fn broken_structure_is_refused() {
    let without = |line: &str| text::assemble(&SHADER.replacen(line, "", 1)).unwrap();
    assert!(refusal(&without("OpReturn\n")).contains("no terminator"));
    assert!(refusal(&without("%entry = OpLabel")).contains("outside any block"));
    assert!(refusal(&without("OpFunctionEnd")).contains("OpFunctionEnd may be missing"));
    let late = text::assemble(&format!("{SHADER} OpCapability Int64")).unwrap();
    assert!(refusal(&late).contains("out of order"));
    let mut unterminated = words();
    unterminated[offset_of(Op::EntryPoint) + 4..][..3].fill(0x0101_0101);
    assert!(refusal(&unterminated).contains("no terminating NUL"));
}

#[test]
fn a_huge_bound_costs_nothing_and_is_kept() {
    let mut words = words();
    words[3] = u32::MAX;
    let mut module = Module::from_words(&words).unwrap();
    assert_eq!(module.to_words().unwrap(), words);
    assert_eq!(module.bool_type().unwrap_err().kind(), ErrorKind::Limit);
    module.assign_ids().unwrap();
    module.bool_type().unwrap();
}

#[test]
fn the_size_limit_stops_an_endless_stream() {
    let error = ReadOptions::new().max_bytes(1024).read_from(std::io::repeat(3)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
}

#[test]
fn unknown_opcodes_are_carried_and_stop_renumbering() {
    let mut words = words();
    let at = offset_of(Op::FDiv);
    words[at] = words[at] & !0xffff | 60000;
    let mut module = Module::from_words(&words).unwrap();
    assert_eq!(module.to_words().unwrap(), words);
    let error = module.assign_ids().unwrap_err();
    assert!(error.to_string().contains("opcode 60000"), "{error}");
    let hidden = module.insts().find(|view| view.op() == Op::FunctionCall).unwrap().arg(1).unwrap();
    assert!(hidden.is_opaque() && hidden.to_string().contains("OpUnknown"));
    module.compact();
    assert_eq!(module.to_words().unwrap(), words);
    let fresh = module.bool_type().unwrap();
    assert_eq!(module.view(fresh).id(), Some(words[3]));
}

#[test]
fn unknown_enumerants_stop_renumbering_only_where_they_may_hide_ids() {
    let mut words = words();
    words[offset_of(Op::Capability) + 1] = 99_999;
    Module::from_words(&words).unwrap().assign_ids().unwrap();
    words[offset_of(Op::Decorate) + 2] = 99_999;
    let mut module = Module::from_words(&words).unwrap();
    assert_eq!(module.to_words().unwrap(), words);
    assert!(module.assign_ids().unwrap_err().to_string().contains("OpDecorate"));
}

#[test]
fn random_damage_is_refused_or_comes_back_the_same() {
    let (mut rng, mut accepted) = (testkit::Rng::with_seed(1), 0);
    for name in ["line_odd_places", "mask_parameters", "nonsemantic_everywhere", "opencl_literals"]
    {
        let original = crate::case(name).to_words().unwrap();
        for _ in 0..1500 {
            let mut words = original.clone();
            let at = rng.usize(1..words.len());
            match rng.u8(..4) {
                0 => words.truncate(at),
                1 => words[at] = rng.u32(..80),
                2 => words[at] ^= 1 << rng.u32(..32),
                _ => words[at] = words[at] & !0xffff | rng.u32(..400),
            }
            let Ok(mut module) = Module::from_words(&words) else { continue };
            accepted += 1;
            module.assert_consistent();
            assert_eq!(module.to_words().unwrap(), words);
            if module.assign_ids().is_ok() {
                crate::reread(&module);
            }
        }
    }
    assert!(accepted > 500, "{accepted}");
}
