//! `dis`, `as`, and assembly as the input of any subcommand.

use super::{Sandbox, TEXT, binary};

const PLAIN: &str = "dis --no-header --no-indent";

#[test]
fn files_and_pipes_carry_both_forms() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run(&format!("{PLAIN} a.spv")).ok(), TEXT);
    assert_eq!(sandbox.feed(&format!("{PLAIN} -"), &binary(TEXT)).ok(), TEXT);
    assert_eq!(sandbox.feed(&format!("{PLAIN} - -o -"), TEXT.as_bytes()).ok(), TEXT);
    assert_eq!(sandbox.feed("as - -o -", TEXT.as_bytes()).stdout, binary(TEXT));
    sandbox.run("dis a.spv -o a.spvasm").ok();
    assert_eq!(sandbox.run(&format!("{PLAIN} a.spvasm")).ok(), TEXT);
    sandbox.run("as a.spvasm -o b.spv").ok();
    assert_eq!(sandbox.read("b.spv"), binary(TEXT));
}

#[test]
fn the_flags_reach_the_library() {
    let sandbox = Sandbox::new();
    sandbox
        .feed("as - -o b.spv --target-env vulkan1.1 --preserve-numeric-ids", b"%7 = OpTypeBool")
        .ok();
    let text = sandbox.run("dis b.spv --raw-id --offsets").ok();
    assert!(text.contains("; Version: 1.3") && text.contains("%7 = OpTypeBool"), "{text}");
    assert!(text.ends_with("; 0x00000014\n"), "{text}");
    assert!(sandbox.run("dis b.spv --no-color --color").ok().contains("\x1b[34m"));
}

#[test]
fn big_endian_binaries_print_the_same() {
    let swapped: Vec<u8> =
        binary(TEXT).chunks(4).flat_map(|word| word.iter().rev().copied()).collect();
    assert_eq!(Sandbox::new().feed(&format!("{PLAIN} -"), &swapped).ok(), TEXT);
}

#[test]
fn utf16_and_byte_order_marks_assemble_the_same() {
    let sandbox = Sandbox::new();
    let text = format!("\u{feff}; naïve 注\n{TEXT}").replace('\n', "\r\n");
    let utf16 = |order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
    for bytes in [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), text.clone().into_bytes()] {
        assert_eq!(sandbox.feed("as - -o -", &bytes).stdout, binary(TEXT));
        assert_eq!(sandbox.feed(&format!("{PLAIN} -"), &bytes).ok(), TEXT);
    }
    sandbox.feed("as - -o -", &[0xff, 0xfe, 0x00, 0xd8]).fails(1, "UTF-16LE");
}

#[test]
fn an_assembly_error_names_file_line_and_column() {
    let sandbox = Sandbox::new();
    sandbox.write("bad.spvasm", TEXT.replace("Linkage", "Linkge"));
    let message = "error: bad.spvasm:2:14: unknown Capability `Linkge`; did you mean `Linkage`?\n";
    sandbox.run("as bad.spvasm -o a.spv").fails(1, message);
    assert_eq!(
        (sandbox.read("a.spv"), sandbox.list(".")),
        (binary(TEXT), "a.spv bad.spvasm".into())
    );
}

#[test]
fn damage_is_printed_up_to_but_never_saved() {
    let (sandbox, whole) = (Sandbox::new(), binary(TEXT));
    sandbox.write("a.spv", &whole[..whole.len() - 4]);
    let run = sandbox.run(&format!("{PLAIN} a.spv"));
    assert!(run.fails(1, "a.spv: word 15: OpConstant").stdout.ends_with(b"OpTypeFloat 32\n"));
    sandbox.run("dis a.spv -o a.spvasm").fails(1, "truncated");
    assert_eq!(sandbox.list("."), "a.spv");
}

#[test]
fn other_files_are_told_apart() {
    let sandbox = Sandbox::new();
    sandbox.write("text.spv", TEXT);
    sandbox.run("dis text.spv").fails(1, "assembly text");
    sandbox.write("empty.spvasm", "");
    sandbox.run("roundtrip empty.spvasm").fails(1, "the input is empty");
    sandbox.run("dis -").fails(1, "<stdin>: the input is empty");
    sandbox.feed("dis -", b"#version 450\nvoid main() {}").fails(1, "GLSL");
    sandbox.run("as a.spv -o b.spv").fails(1, "a SPIR-V binary");
    sandbox.run("dis absent.spv").fails(1, "absent.spv: cannot read");
}

#[test]
fn a_vendor_grammar_is_loaded_from_a_file() {
    let sandbox = Sandbox::new();
    sandbox.write("acme.json", include_str!("../text/acme.grammar.json"));
    let text = "%1 = OpExtInstImport \"Acme\"\n%3 = OpExtInst %2 %1 Twirl %4 9\n";
    sandbox.feed("as - -o b.spv --grammar Acme=acme.json", text.as_bytes()).ok();
    assert_eq!(sandbox.run(&format!("{PLAIN} b.spv --grammar Acme=acme.json")).ok(), text);
    sandbox.run("dis b.spv --grammar Acme=a.spv").fails(1, "a.spv: the grammar of \"Acme\"");
}

#[test]
fn an_output_that_is_named_as_assembly_gets_text() {
    let sandbox = Sandbox::new();
    for command in ["opt --compact-ids", "finalize", "link", "roundtrip"] {
        sandbox.write("a.spvasm", TEXT);
        sandbox.run(&format!("{command} a.spvasm -o b.spv")).ok();
        sandbox.run(&format!("{command} a.spvasm -o a.spvasm")).ok();
        assert_eq!(sandbox.read("a.spvasm"), sandbox.run("dis b.spv").ok().as_bytes());
    }
}

#[test]
fn ids_inside_unknown_words_survive_dis_and_as() {
    let sandbox = Sandbox::new();
    let start = "%5 = OpExtInstImport \"Acme\"\n%3 = OpTypeInt 32 0\n%6 = OpConstant %3 7\n";
    for unknown in [
        "OpUnknown(9999, 2) 6",
        "OpDecorate %3 !9999 !6",
        "%4 = OpExtInst %3 %5 !1 !6",
        "%4 = OpSpecConstantOp %3 !9999 !6",
    ] {
        sandbox.write("a.spvasm", format!("{start}{unknown}"));
        sandbox.run("as a.spvasm --preserve-numeric-ids -o a.spv").ok();
        for flags in ["", " --no-header"] {
            sandbox.run(&format!("dis a.spv -o b.spvasm{flags}")).ok();
            sandbox.run("as b.spvasm -o b.spv").ok();
            assert_eq!(sandbox.read("b.spv"), sandbox.read("a.spv"), "{unknown}");
        }
    }
    sandbox.write("named.spvasm", "; Bound: 7\n%uint = OpTypeInt 32 0\nOpUnknown(9999, 2) 6");
    sandbox.run("as named.spvasm -o b.spv").fails(1, "raw words, which may be ids");
}
