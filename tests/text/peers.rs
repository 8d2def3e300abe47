//! Agreement with `spirv-dis` and `spirv-as`.

use super::{module, same_text, words};
use spvgen::grammar::{self, Category, OperandInfo, OperandKind, Quantifier};
use spvgen::text::{Assembler, Disassembler, assemble, disassemble};
use testkit::{Outcome, Rng, corpus, tools};

/// Both sides assemble `text` to the same words, and print those as the same text.
fn agree(text: &str) -> Outcome {
    let (ours, theirs) = (assemble(text)?, tools::assemble_with(text, &[])?);
    let printed = disassemble(&theirs)?;
    same_text(&printed, &tools::disassemble(&theirs, &[])?)?;
    same_text(&disassemble(&[&theirs[..5], &ours[5..]].concat())?, &printed)?;
    assert!(ours[3..] == theirs[3..]);
    Ok(())
}

#[test]
#[ignore = "needs the corpus and the reference tools"]
fn the_corpus_prints_and_assembles_alike() {
    testkit::for_each(corpus::valid(), |entry| {
        let text = tools::disassemble(&entry.words, &[])?;
        same_text(&disassemble(&entry.words)?, &text)?;
        if entry.words.len() < 100_000 {
            let readable =
                Disassembler::new().comments(true).nested_indent(true).reorder_blocks(true);
            let flags = ["--comment", "--nested-indent", "--reorder-blocks"];
            same_text(
                &readable.disassemble(&entry.words)?,
                &tools::disassemble(&entry.words, &flags)?,
            )?;
        }
        let (ours, theirs) = match entry.binary {
            true => (assemble(&text)?, tools::assemble_with(&text, &[])?),
            false => (Assembler::new().assemble(std::fs::read(&entry.path)?)?, entry.words.clone()),
        };
        assert!(ours[3..] == theirs[3..], "the assembled words differ");
        Ok(())
    });
}

#[test]
#[ignore = "needs the reference tools"]
fn the_options_act_alike() {
    testkit::for_each(corpus::cases(), |case| {
        let all = Disassembler::new();
        for (flag, ours) in [
            ("--raw-id", all.clone().raw_ids(true)),
            ("--no-header", all.clone().header(false)),
            ("--no-indent", all.clone().indent(false)),
            ("--offsets", all.clone().offsets(true)),
            ("--comment", all.clone().comments(true)),
            ("--nested-indent", all.clone().nested_indent(true)),
            (
                "--reorder-blocks --offsets --comment",
                all.clone().reorder_blocks(true).offsets(true).comments(true),
            ),
        ] {
            let flags = Vec::from_iter(flag.split(' '));
            same_text(&ours.disassemble(&case.words)?, &tools::disassemble(&case.words, &flags)?)?;
        }
        let text = disassemble(&case.words)?;
        let ours = Assembler::new().preserve_numeric_ids(true).assemble(&text)?;
        assert_eq!(ours[3..], tools::assemble_with(&text, &["--preserve-numeric-ids"])?[3..]);
        Ok(())
    });
}

#[test]
#[ignore = "needs the reference tools"]
fn random_floats_are_spelt_alike() {
    let mut rng = Rng::with_seed(2);
    let types = ["32", "64", "16", "16 BFloat16KHR", "8 Float8E5M2EXT", "8 Float8E4M3EXT"];
    let mut text: String =
        (0..6).map(|at| format!("%t{at} = OpTypeFloat {}\n", types[at])).collect();
    for id in 0..20_000 {
        let ty = rng.usize(..6);
        let range = [30, 300, 3, 30, 3, 1][ty];
        let literal = match rng.u8(..3) {
            0 => format!("{}e{}", rng.f64() * 9.0, rng.i32(-range - 12..=range)),
            1 => format!("-{}", f64::from(rng.u32(..4096)) / 32.0 / 2f64.powi(rng.i32(0..20))),
            _ => format!(
                "0x{:x}.{:x}p{}",
                rng.u8(..),
                rng.u64(..),
                rng.i32(-5 * range - 20..5 * range)
            ),
        };
        text += &format!("%{id} = OpConstant %t{ty} {literal}\n");
    }
    agree(&text).unwrap();
}

/// Some text for each of the operands, the optional ones included.
fn sample(operands: &[OperandInfo]) -> String {
    let one = |operand: &OperandInfo| match operand.kind().category() {
        Category::Result => String::new(),
        Category::Id | Category::ResultType => " %int".into(),
        Category::String => " \"text\"".into(),
        Category::Pair => sample(operand.kind().parts()),
        Category::Enum | Category::Mask => enumerant(operand.kind(), 0),
        _ => " 32".into(),
    };
    let times =
        |operand: &OperandInfo| 1 + usize::from(operand.quantifier() == Quantifier::Repeated);
    operands.iter().map(|operand| one(operand).repeat(times(operand))).collect()
}

fn enumerant(kind: &OperandKind, index: usize) -> String {
    let Some(info) = kind.enumerants().get(index) else { return " !0".into() };
    format!(" {}{}", info.name(), sample(info.parameters()))
}

/// A line for every instruction, every enumerant that one takes, and every extended instruction.
fn whole_grammar() -> Vec<String> {
    let (mut lines, mut kinds) = (Vec::new(), Vec::new());
    let mut add = |start: String, operands: &'static [OperandInfo]| {
        lines.push(format!("{start}{}", sample(operands)));
        for (at, operand) in operands.iter().enumerate() {
            let (kind, (before, after)) = (operand.kind(), (&operands[..at], &operands[at + 1..]));
            if !kinds.contains(&kind) {
                kinds.push(kind);
                let line = |index| {
                    [&*start, &sample(before), &enumerant(kind, index), &sample(after)].concat()
                };
                lines.extend((0..kind.enumerants().len()).map(line));
            }
        }
    };
    let special = ["OpExtInst", "OpSpecConstantOp", "OpSwitch"];
    for info in grammar::instructions() {
        if !special.iter().any(|name| info.name().starts_with(name)) {
            let has_result = spvgen::Op(info.number() as u16).has_result();
            add(
                format!("{}{}", if has_result { "%@ = " } else { "" }, info.name()),
                info.operands(),
            );
        }
    }
    for set in grammar::ext_inst_sets().iter().filter(|set| !set.import_name().ends_with("Break")) {
        let revision = if set.import_name().ends_with('.') { "100" } else { "" };
        let import = format!("%set@ = OpExtInstImport \"{}{revision}\"", set.import_name());
        for info in set.instructions() {
            add(format!("{import} %@ = OpExtInst %int %set@ {}", info.name()), info.operands());
        }
    }
    let built_ins = grammar::operand_kind("BuiltIn").unwrap().enumerants();
    lines.extend(built_ins.iter().map(|info| format!("OpDecorate %@ BuiltIn {}", info.name())));
    lines.iter().zip(1..).map(|(line, id)| line.replace('@', &id.to_string())).collect()
}

#[test]
#[ignore = "needs the reference tools"]
fn the_whole_grammar_is_spelt_alike() {
    // `spirv-as` refuses an encoding with the wrong width, and `spirv-dis` fails on this decoration.
    let is_comparable =
        |line: &String| !line.contains("TypeFloat") && !line.contains(" InitModeALTERA");
    let lines: Vec<String> = whole_grammar().into_iter().filter(is_comparable).collect();
    assert!(lines.len() > 2000);
    agree(&format!("%int = OpTypeInt 32 1\n{}", lines.join("\n"))).unwrap();
}

#[test]
#[ignore = "needs the reference tools"]
fn raw_words_mean_the_same_to_spirv_as() {
    let text = "OpUnknown(9999, 3) 1 2  OpDecorate %1 !9999 !5  %2 = OpVariable %1 !77 %3";
    let words = module(&words(text));
    let printed = Disassembler::new().raw_ids(true).disassemble(&words).unwrap();
    assert_eq!(
        tools::assemble_with(&printed, &["--preserve-numeric-ids"]).unwrap()[5..],
        words[5..]
    );
}
