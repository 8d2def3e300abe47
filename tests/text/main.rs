//! The assembler, the disassembler and run-time grammars.

mod display;
mod errors;
mod grammars;
mod lossless;
mod microscaling;
mod peers;
mod spelling;

use spvgen::text::{Assembler, Disassembler};

/// The words after the header.
#[track_caller]
fn words(text: &str) -> Vec<u32> {
    spvgen::text::assemble(text).unwrap().split_off(5)
}

#[track_caller]
fn error(text: &str) -> String {
    spvgen::text::assemble(text).unwrap_err().to_string()
}

fn plain() -> Disassembler {
    Disassembler::new().header(false).indent(false)
}

/// `text`, assembled with its own numbers and printed with friendly names.
#[track_caller]
fn reprinted(text: &str) -> String {
    let words = Assembler::new().preserve_numeric_ids(true).assemble(text).unwrap();
    plain().disassemble(&words).unwrap()
}

fn module(instructions: &[u32]) -> Vec<u32> {
    [&[0x0723_0203, 0x0001_0300, 0, 100, 0], instructions].concat()
}

/// Fails with the first line in which two texts differ.
fn same_text(ours: &str, theirs: &str) -> testkit::Outcome {
    match ours.split('\n').zip(theirs.split('\n')).find(|(a, b)| a != b) {
        Some((ours, theirs)) => Err(format!("ours:   {ours}\ntheirs: {theirs}").into()),
        None if ours.len() != theirs.len() => Err("one text ends early".into()),
        None => Ok(()),
    }
}
