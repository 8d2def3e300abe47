//! What bad text and damaged binaries are told.

use super::{error, module, plain};
use spvgen::text::{Assembler, assemble};
use spvgen::{ErrorKind, ErrorSite};

#[test]
fn an_error_shows_its_place_and_the_nearest_name() {
    let text = "OpCapability Shader\n\t%é = OpNop\n";
    assert_eq!(assemble(text).unwrap_err().site(), Some(ErrorSite::Text { line: 2, column: 2 }));
    let expected = "2:24: unknown MemoryAccess `Alined`; did you mean `Aligned`?\n \
        2 | OpStore %a %b Volatile|Alined 4\n   |                        ^^^^^^";
    assert_eq!(error("OpNop\r\nOpStore %a %b Volatile|Alined 4\r\n"), expected);
}

#[test]
fn each_fault_is_named() {
    let glsl = "%g = OpExtInstImport \"GLSL.std.450\" %r = OpExtInst %t %g";
    let debug = "%g = OpExtInstImport \"NonSemantic.DebugPrintf\" %r = OpExtInst %t %g";
    for (text, expected) in [
        ("%a = OpTypeFlaot 32", "did you mean `OpTypeFloat`?"),
        ("opreturn", "did you mean `OpReturn`?"),
        (
            &format!("{glsl} sqrt %x"),
            "unknown GLSL.std.450 instruction `sqrt`; did you mean `Sqrt`?",
        ),
        (&format!("{glsl} Sqrt %x %y"), "one operand too many"),
        (&format!("{debug} DebugPrintf"), "it ends before"),
        ("%r = OpSpecConstantOp %t OpIAdd %a %b", "did you mean `IAdd`?"),
        ("%r = OpExtInst %t %g Sqrt %x", "not an earlier OpExtInstImport"),
        ("%g = OpExtInstImport \"Acme\" %r = OpExtInst %t %g Twirl", "set is not known"),
        ("OpStore %a\n%b = OpLabel", "1:1: OpStore: it ends before its operand Object"),
        ("OpTypeVoid", "needs a result"),
        ("%a = OpNop", "has no result"),
        ("%a=OpTypeVoid", "expected ` = `"),
        ("%a.b = OpTypeVoid", "expected an id"),
        ("%a =", "but the text ends"),
        ("%a = OpTypeVoid %a = OpTypeBool", "%a is already a type"),
        ("OpName %a \"abc", "does not end with a quote"),
        ("OpName %a abc", "expected a string"),
        ("OpMemberName %a -1 \"x\"", "-1 does not fit an unsigned 32-bit integer"),
        ("%c = OpConstant %t 1", "the type must be"),
        ("OpSwitch %a %b 1 %c", "the selector must be"),
        ("OpStore %a !1 Aligned", "among raw words"),
        ("OpUnknown(9999, 3) 1 OpNop", "has 1 of its 2 operands"),
        ("OpUnknown(9999, 0)", "cannot be 0"),
        ("\x1b[34m%a\x1b[0m = OpLabel", "colour code"),
        ("", "the text is empty"),
        ("#version 450", "GLSL source"),
        ("O\0p\0N\0o\0p\0", "UTF-16"),
        ("\x03\x02\x23\x07", "SPIR-V binary"),
        (&format!("%s = OpTypeStruct{}", " %a".repeat(65534)), "over the limit of 65535"),
    ] {
        let message = error(text);
        assert!(message.contains(expected), "{text:.80}: {message}");
        assert!(message.len() < 700, "{message}");
    }
}

#[test]
fn quoted_text_cannot_drive_a_terminal() {
    let message = error("OpCapability \x1b[31mShader ; \x07\u{9b}");
    assert!(!message.contains(|c: char| c.is_control() && c != '\n'), "{message:?}");
}

#[test]
fn a_damaged_module_prints_up_to_the_damage() {
    let whole = module(&[0x0002_0011, 1, 0x0003_0016, 1, 32]);
    let short_type = module(&[0x0002_0011, 1, 0x0002_0016, 1]);
    let bytes = testkit::to_bytes(&whole);
    for bytes in [&bytes[..36], &bytes[..37], &bytes[..30], &testkit::to_bytes(&short_type)] {
        let mut text = Vec::new();
        let error = plain().write_bytes(bytes, &mut text).unwrap_err();
        assert_eq!(text, b"OpCapability Shader\n");
        assert_eq!((error.kind(), error.site()), (ErrorKind::Malformed, Some(ErrorSite::Word(7))));
    }
}

#[test]
fn mangled_text_gives_words_or_a_placed_error() {
    let text = include_bytes!("../cases/mask_parameters.spvasm");
    testkit::for_each(0..1000, |seed| {
        let (mut rng, mut text) = (testkit::Rng::with_seed(seed), text.to_vec());
        for _ in 0..rng.usize(1..4) {
            let at = rng.usize(8..text.len());
            text[at] = rng.choice(*b"%!\"\\;(),|=- \n\r09xO\0\xff").unwrap();
        }
        text.truncate(rng.usize(8..text.len() * 2));
        match Assembler::new().preserve_numeric_ids(rng.bool()).assemble(&text) {
            Ok(words) => assert_eq!(words[0], 0x0723_0203),
            Err(error) => assert!(matches!(error.site(), Some(ErrorSite::Text { .. })), "{error}"),
        }
        Ok(())
    });
}
