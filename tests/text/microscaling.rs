//! Literals of the microscaling formats, each of which has few enough patterns to try them all.

use spvgen::text::{Disassembler, assemble};
use testkit::{self, Outcome};

const FORMATS: [(u32, &str); 5] = [
    (4, "Float4E2M1EXT"),
    (6, "Float6E2M3EXT"),
    (6, "Float6E3M2EXT"),
    (8, "Float8UnsignedE8M0EXT"),
    (8, "MXInt8EXT"),
];

fn every_pattern((width, encoding): (u32, &str)) -> Outcome<(Vec<u32>, String)> {
    let constants = (0..1 << width).map(|bits| format!("%c{bits} = OpConstant %t !{bits}\n"));
    let words = assemble(&format!(
        "%t = OpTypeFloat {width} {encoding}\n{}",
        constants.collect::<String>()
    ))?;
    let text = Disassembler::new().header(false).disassemble(&words)?;
    Ok((words, text))
}

#[test]
fn every_pattern_is_printed_as_a_number_and_read_back() -> Outcome {
    for format in FORMATS {
        let (words, text) = every_pattern(format)?;
        assert!(!text.contains('!') && assemble(&text)? == words, "{text}");
    }
    Ok(())
}

#[test]
fn a_literal_is_rounded_toward_zero_or_refused() {
    let bits = |format: usize, literal: &str| {
        let (width, encoding) = FORMATS[format];
        let text = format!("%t = OpTypeFloat {width} {encoding} %c = OpConstant %t {literal}");
        assemble(&text).ok().and_then(|words| words.last().copied())
    };
    assert_eq!([bits(0, "-1.5"), bits(0, "0.125"), bits(0, "7.5")], [Some(0xb), Some(0), None]);
    assert_eq!([bits(1, "7.5"), bits(2, "7.5"), bits(2, "100")], [Some(0x1f), Some(0x17), None]);
    assert_eq!([bits(3, "0.125"), bits(3, "7.5"), bits(3, "0")], [Some(0x7c), None, None]);
    assert_eq!([bits(4, "-2"), bits(4, "2"), bits(4, "-0.001")], [Some(0x80), None, Some(0)]);
}

#[test]
#[ignore = "needs the reference tools"]
fn every_pattern_is_printed_as_the_peer_does() -> Outcome {
    for format in FORMATS {
        let (words, text) = every_pattern(format)?;
        assert_eq!(text, testkit::disassemble(&words, &["--no-header"])?);
    }
    Ok(())
}
