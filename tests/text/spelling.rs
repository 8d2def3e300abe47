//! Spellings whose right values were taken from `spirv-as` and `spirv-dis` 2026.4.

use super::{module, plain, reprinted, words};
use spvgen::Version;
use spvgen::text::{Assembler, Disassembler, assemble, disassemble};

/// The bits of a constant and how it prints, or `None` if it is refused.
fn constant(ty: &str, literal: &str) -> Option<(u64, String)> {
    let words = assemble(&format!("%t = {ty}\n%c = OpConstant %t {literal}")).ok()?;
    let value = &words[5 + (words[5] >> 16) as usize + 3..];
    let bits = value.iter().rev().fold(0, |bits, word| bits << 32 | u64::from(*word));
    let text = disassemble(&words).unwrap();
    Some((bits, text.split_whitespace().last().unwrap().to_owned()))
}

#[track_caller]
fn check(ty: &str, accepted: &[(&str, u64, &str)], refused: &[&str]) {
    for (literal, bits, printed) in accepted {
        assert_eq!(constant(ty, literal), Some((*bits, printed.to_string())), "{ty} {literal}");
    }
    for literal in refused {
        assert_eq!(constant(ty, literal), None, "{ty} {literal}");
    }
}

#[test]
fn integers() {
    let unsigned = [("010", 8, "8"), ("+5", 5, "5"), ("0X1F", 31, "31")];
    check("OpTypeInt 32 0", &unsigned, &["08", "-0", "-1", "0x", "1.0", "4294967296", "\"1\""]);
    let short = [("0xffff", 0xffff_ffff, "-1"), ("-0x8000", 0xffff_8000, "-32768"), ("-0", 0, "0")];
    check("OpTypeInt 16 1", &short, &["0x10000", "-0x8001", "32768", "+0xffff", "0177777"]);
    check("OpTypeInt 8 0", &[("255", 255, "255")], &["256"]);
    let long = [("-0x8000000000000000", 1 << 63, "-9223372036854775808")];
    check("OpTypeInt 64 1", &long, &["9223372036854775808", "0x10000000000000000"]);
    check("OpTypeInt 48 1", &[("-5", -5i64 as u64, "-5")], &[]);
    check("OpTypeInt 128 0", &[], &["1"]);
}

#[test]
fn floats() {
    let single = [
        (".5", 0x3f00_0000, "0.5"),
        ("-0.0", 0x8000_0000, "-0"),
        ("0.0001", 0x38d1_b717, "9.99999975e-05"),
        ("1e10", 0x5015_02f9, "1e+10"),
        ("1e-50", 0, "0"),
        ("0x0.01p0", 0x3b80_0000, "0.00390625"),
        ("0x1.fffffffp0", 0x3fff_ffff, "1.99999988"),
        ("0x1.fffffep-127", 0x007f_ffff, "0x1.fffffcp-127"),
        ("0x1.8p-149", 1, "0x1p-149"),
        ("0x1.8p129", 0x7f80_0000, "0x1p+128"),
        ("-0x1.0002p+128", 0xff80_0100, "-0x1.0002p+128"),
    ];
    check("OpTypeFloat 32", &single, &[".", "+-1", "1e", "1e39", "inf", "nan", "0x10", "1f"]);
    let double = [
        ("0.1", 0x3fb9_9999_9999_999a, "0.10000000000000001"),
        ("1e-320", 0x7e8, "0x1.fap-1064"),
        ("0x1.8p1024", 0x7ff8 << 48, "0x1.8p+1024"),
    ];
    check("OpTypeFloat 64", &double, &["1e309"]);
}

#[test]
fn narrow_floats_round_toward_zero() {
    let half =
        [("65535", 0x7bff, "0x1.ffcp+15"), ("6e-8", 1, "0x1p-24"), ("-0", 0x8000, "-0x0p+0")];
    check("OpTypeFloat 16", &half, &["65536"]);
    check("OpTypeFloat 16 BFloat16KHR", &[("1.999", 0x3fff, "0x1.fep+0")], &[]);
    check("OpTypeFloat 8 Float8E5M2EXT", &[("60000", 0x7b, "0x1.cp+15")], &["65536"]);
    // `spirv-as` turns 256 into 448.
    let e4m3 = [("448", 0x7e, "0x1.cp+8"), ("256", 0x78, "0x1p+8"), ("0.002", 1, "0x1p-9")];
    check("OpTypeFloat 8 Float8E4M3EXT", &e4m3, &["460"]);
}

#[test]
fn strings() {
    assert_eq!(words(r#"OpName %a "a\nb;c d"; x"#)[2..], [0x3b62_6e61, 0x0064_2063]);
    assert_eq!(reprinted(r#"OpName %a "é\"\\x""#), "OpName %____x \"é\\\"\\\\x\"\n");
}

#[test]
fn immediates_and_unknown_instructions() {
    let raw = [0x0002_0011, 1, 5, 0x6261, 1, 0x3fc0_0000, 0xffff_fffd, 0x0001_0000];
    assert_eq!(words("!0x00020011 1 !5 \"ab\" %x 1.5 -3 OpNop"), raw);
    assert_eq!(words("%r = OpLoad !7 %p 3"), [0x0005_003d, 7, 1, 2, 3]);
    assert_eq!(words("%a = OpTypeVoid !0x00010000"), [0x0002_0013, 1, 0x0001_0000]);
    assert_eq!(words("OpUnknown (9999 , 3) 1 %a OpNop"), [0x0003_270f, 1, 1, 0x0001_0000]);
}

#[test]
fn aliases_and_masks() {
    assert_eq!(
        words("OpDecorateStringGOOGLE %a HlslSemanticGOOGLE \"\""),
        words("OpDecorateString %a UserSemantic \"\"")
    );
    assert_eq!(
        reprinted("OpStore %1 %2 Aligned|None|Volatile 4"),
        "OpStore %1 %2 Volatile|Aligned 4\n"
    );
    assert_eq!(
        reprinted("OpStore %1 %2 None OpStore %1 %2"),
        "OpStore %1 %2 None\nOpStore %1 %2\n"
    );
}

#[test]
fn ids_are_numbered_by_first_mention_or_preserved() {
    assert_eq!(
        words("%9 = OpUndef %t OpBranch %09 OpBranch %9"),
        [0x3_0001, 1, 2, 0x2_00f9, 3, 0x2_00f9, 2]
    );
    let text = "%a = OpLabel %010 = OpLabel %0x3 = OpLabel %1 = OpLabel %b = OpLabel";
    let words = Assembler::new().preserve_numeric_ids(true).assemble(text).unwrap();
    let ids: Vec<u32> = words[5..].chunks(2).map(|label| label[1]).collect();
    assert_eq!((words[3], ids), (9, vec![2, 8, 3, 1, 4]));
}

#[test]
fn the_version_comes_from_the_option_or_a_leading_comment() {
    let text = "; SPIR-V\r\n; Version: 1.3\r\nOpNop";
    assert_eq!(assemble(text).unwrap()[1], 0x1_0300);
    for spaced in [";\tVersion:\t1.3\nOpNop", ";Version:1.3\nOpNop", " ;  Version: 1.3\nOpNop"] {
        assert_eq!(assemble(spaced).unwrap()[1], 0x1_0300);
    }
    assert_eq!(assemble("OpNop\n; Version: 1.3").unwrap()[1], 0x1_0600);
    assert_eq!(Assembler::new().version(Version::V1_1).assemble(text).unwrap()[1], 0x1_0100);
}

#[test]
fn friendly_names_are_unique() {
    let text = r#"OpName %1 "a b" OpName %2 "a_b_0" OpName %3 "a.b" OpName %4 "7" OpName %4 "second"
        OpDecorate %5 BuiltIn WorkgroupId  %7 = OpLabel  %8 = OpLabel  OpName %9 "8"  OpName %10 """#;
    let text = reprinted(text);
    let names: Vec<_> = text.split_whitespace().filter(|token| token.starts_with('%')).collect();
    let expected = "%a_b %a_b_0 %a_b_1 %7 %7 %gl_WorkGroupID %7_0 %8 %8_0 %_";
    assert_eq!(names.join(" "), expected);
}

#[test]
fn names_of_nested_types_stay_bounded() {
    let mut text = String::from("%1 = OpTypeBool\n");
    text.extend((1..5000).map(|id| format!("%{} = OpTypeArray %{id} %{id}\n", id + 1)));
    let printed = reprinted(&text);
    assert!(printed.split_whitespace().all(|token| token.len() < 4200));
    assert_eq!(words(&printed), words(&text));
}

#[test]
fn header_offsets_and_colour() {
    let mut words = module(&[0x0003_0016, 1, 32]);
    words[2] = 8 << 16 | 11;
    let expected = "; SPIR-V\n; Version: 1.3\n; Generator: Khronos Glslang Reference Front End; 11\n\
        ; Bound: 100\n; Schema: 0\n      %float = OpTypeFloat 32                       ; 0x00000014\n";
    assert_eq!(Disassembler::new().offsets(true).disassemble(&words).unwrap(), expected);
    let colored = plain().color(true).disassemble(&words).unwrap();
    assert_eq!(colored, "\x1b[34m%float\x1b[0m = OpTypeFloat \x1b[31m32\x1b[0m\n");
}

#[test]
fn control_characters_can_be_made_visible() {
    let words = assemble("OpSourceExtension \"\x1b[2J\u{9b}\r\n\"").unwrap();
    let text = plain().escape_controls(true).disassemble(&words).unwrap();
    assert_eq!(text, "OpSourceExtension \"\\u{1b}[2J\\u{9b}\n\"\n");
}

#[test]
fn text_as_editors_save_it_assembles_the_same() {
    let clean = "; café\nOpSource GLSL 450 %file \"one\ntwo\"\n%file = OpString \"é\"\n";
    let saved = format!("\u{feff}{}", clean.replace('\n', "\r\n").replace(' ', "\t"));
    assert_eq!(words(&saved), words(clean));
    assert_eq!(words(&clean.replace('\n', "\r")), words(clean));
    assert_eq!(Assembler::new().assemble(b"; caf\xe9\nOpNop").unwrap()[5..], [0x1_0000]);
    // Among LF lines, a CRLF belongs to the string.
    assert_eq!(words("OpSourceExtension \"\r\n\"\n")[1..], [0x0a0d]);
}
