//! Printing with headings, nested blocks and the other options that look beyond one instruction.

use super::disassemble::UnknownWords;
use super::hidden_ids::may_hide_ids;
use super::nesting::arrange;
use super::print::Printer;
use crate::binary::{self, Definitions, HEADER_WORDS};
use crate::error::Result;
use crate::spv::{Op, Section};

/// The heading of the part of a module that an instruction belongs to.
fn heading(op: Op) -> Option<&'static str> {
    match op.section() {
        _ if matches!(op, Op::Line | Op::NoLine) => Some("Debug Information"),
        Some(Section::Sources | Section::Names | Section::Processes) => Some("Debug Information"),
        Some(Section::Annotations) if op != Op::DecorationGroup => Some("Annotations"),
        _ if op.is_type() && op != Op::TypeForwardPointer => Some("Types, variables and constants"),
        _ => None,
    }
}

struct Reader<'p, 'a, 'w, F> {
    printer: &'p mut Printer<'a>,
    after_line: F,
    /// The instructions of the function's blocks so far, with their offsets.
    held: Vec<(&'w [u32], usize)>,
}

pub(super) fn print_all(
    printer: &mut Printer,
    words: &[u32],
    after_line: impl FnMut(&mut Vec<u8>) -> Result<()>,
) -> Result<()> {
    let options = printer.options;
    let mut reader = Reader { printer, after_line, held: Vec::new() };
    let (mut offset, mut headings) = (HEADER_WORDS, Vec::new());
    while offset < words.len() {
        let instruction = binary::instruction_at(words, offset)
            .or_else(|damage| reader.release().and(Err(damage)))?;
        let op = binary::opcode(instruction[0]);
        if let (Op::Function, Some(id), true) = (op, instruction.get(2), options.comments) {
            reader.printer.out.extend(options.nested_indent.then_some(b'\n'));
            reader.printer.heading("Function ", Some(*id));
        } else if let Some(new) =
            heading(op).filter(|own| options.comments && !headings.contains(own))
        {
            reader.printer.heading(new, None);
            headings.push(new);
        }
        if op == Op::FunctionEnd {
            reader.release()?;
        }
        if !reader.held.is_empty()
            || (op == Op::Label && (options.nested_indent || options.reorder_blocks))
        {
            // A switch's cases can be told apart only by the type of its selector.
            reader.printer.facts.record(crate::grammar::Shape::of(op), instruction);
            reader.held.push((instruction, offset));
        } else {
            reader.line(instruction, offset)?;
        }
        offset += instruction.len();
    }
    reader.release()
}

impl<F: FnMut(&mut Vec<u8>) -> Result<()>> Reader<'_, '_, '_, F> {
    fn line(&mut self, instruction: &[u32], offset: usize) -> Result<()> {
        let malformed =
            |cause: String| binary::malformed(offset, binary::opcode(instruction[0]), cause);
        match self.printer.options.unknown_words {
            UnknownWords::Refuse if may_hide_ids(instruction, &self.printer.facts) => {
                return Err(malformed(
                    "the grammar does not know it, or one of its operands".into(),
                ));
            }
            UnknownWords::Note if may_hide_ids(instruction, &self.printer.facts) => {
                self.printer.noted_unknown(instruction)
            }
            _ => self.printer.line(instruction, offset).map_err(malformed)?,
        }
        (self.after_line)(&mut self.printer.out)
    }

    /// Prints the blocks that are held.
    fn release(&mut self) -> Result<()> {
        let (held, options) = (std::mem::take(&mut self.held), self.printer.options);
        let is_label = |words: &[u32]| binary::opcode(words[0]) == Op::Label;
        let blocks = Vec::from_iter(held.chunk_by(|_, (next, _)| !is_label(next)));
        let bare = Vec::from_iter(held.iter().map(|(words, _)| *words));
        let selector_words = |id| self.printer.facts.selector_words(id).ok().flatten().unwrap_or(1);
        let mut order =
            arrange(&Vec::from_iter(bare.chunk_by(|_, next| !is_label(next))), selector_words);
        if !options.reorder_blocks {
            order.sort_unstable();
        }
        for (at, depth) in order {
            self.printer.out.extend(options.nested_indent.then_some(b'\n'));
            for (instruction, offset) in blocks[at] {
                let depth = depth + usize::from(!is_label(instruction));
                self.printer.nesting = if options.nested_indent { 2 * depth } else { 0 };
                self.line(instruction, *offset)?;
            }
        }
        self.printer.nesting = 0;
        Ok(())
    }
}
