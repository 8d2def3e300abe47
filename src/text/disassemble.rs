//! Words to text.

use super::facts::Facts;
use super::generators::GENERATORS;
use super::hidden_ids::{instructions, may_hide_ids};
use super::names::Names;
use super::print::Printer;
use crate::binary::{self, HEADER_WORDS, Header};
use crate::error::Result;
use crate::grammar::ExtInstSet;
use std::io::Write;

/// How much text is gathered before it is handed to a writer.
const CHUNK: usize = 1 << 16;

/// Turns a binary module into the text that `spirv-dis` prints.
///
/// What the grammar does not know is printed as `OpUnknown` or as `!` immediates. Such words
/// may be ids, so a module that has any is printed without friendly names. With
/// [`raw_ids`](Self::raw_ids), the text of any module assembles back to the same instructions.
///
/// ```
/// use spvgen::text::{Disassembler, assemble};
///
/// let words = assemble("%void = OpTypeVoid")?;
/// let text = Disassembler::new().raw_ids(true).header(false).disassemble(&words)?;
/// assert_eq!(text.trim(), "%1 = OpTypeVoid");
/// # Ok::<(), spvgen::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Disassembler {
    raw_ids: bool,
    header: bool,
    pub(super) indent: bool,
    pub(super) offsets: bool,
    pub(super) comments: bool,
    pub(super) nested_indent: bool,
    pub(super) reorder_blocks: bool,
    pub(super) unknown_words: UnknownWords,
    pub(super) color: bool,
    pub(super) escape_controls: bool,
    pub(super) grammars: Vec<&'static ExtInstSet>,
}

/// What to do with an instruction that the grammar does not fully know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum UnknownWords {
    /// Print what is known of it, and the module without friendly names, so that it assembles back.
    Spell,
    /// Print it as `OpUnknown` with a note, as `spirv-dis --handle-unknown-opcodes` does. Friendly
    /// names stay, so the ids among its words mean nothing to an assembler.
    Note,
    /// Stop with an error, as `spirv-dis` does.
    Refuse,
}

impl Default for Disassembler {
    fn default() -> Disassembler {
        Disassembler::new()
    }
}

impl Disassembler {
    /// Prints the header, friendly names and aligned opcodes, without colour.
    pub fn new() -> Disassembler {
        Disassembler {
            raw_ids: false,
            header: true,
            indent: true,
            offsets: false,
            comments: false,
            nested_indent: false,
            reorder_blocks: false,
            unknown_words: UnknownWords::Spell,
            color: false,
            escape_controls: false,
            grammars: Vec::new(),
        }
    }

    /// Prints ids as their numbers, not as friendly names such as `%float`.
    pub fn raw_ids(self, raw_ids: bool) -> Self {
        Self { raw_ids, ..self }
    }

    /// Prints the header as leading comments.
    pub fn header(self, header: bool) -> Self {
        Self { header, ..self }
    }

    /// Aligns the opcodes in a column.
    pub fn indent(self, indent: bool) -> Self {
        Self { indent, ..self }
    }

    /// Ends each line with the instruction's byte offset, as a comment.
    pub fn offsets(self, offsets: bool) -> Self {
        Self { offsets, ..self }
    }

    /// Adds headings, and comments that give each id's decorations and each name's id.
    pub fn comments(self, comments: bool) -> Self {
        Self { comments, ..self }
    }

    /// Indents blocks as deep as their constructs nest.
    pub fn nested_indent(self, nested_indent: bool) -> Self {
        Self { nested_indent, ..self }
    }

    /// Prints each construct's blocks together, and before its merge block.
    pub fn reorder_blocks(self, reorder_blocks: bool) -> Self {
        Self { reorder_blocks, ..self }
    }

    /// Chooses what becomes of words that the grammar does not know.
    pub fn unknown_words(self, unknown_words: UnknownWords) -> Self {
        Self { unknown_words, ..self }
    }

    /// Colours ids, numbers and strings with ANSI codes.
    pub fn color(self, color: bool) -> Self {
        Self { color, ..self }
    }

    /// Shows the control characters in strings as `\u{1b}`, so that a module cannot drive a
    /// terminal. Such a string does not assemble back.
    pub fn escape_controls(self, escape_controls: bool) -> Self {
        Self { escape_controls, ..self }
    }

    /// Adds an extended instruction set from [`ExtInstSet::load`]. It hides any other of its name.
    pub fn grammar(mut self, set: &'static ExtInstSet) -> Self {
        self.grammars.insert(0, set);
        self
    }

    /// The text of a module. A string that is not UTF-8 is printed as `!` immediates.
    pub fn disassemble(&self, words: &[u32]) -> Result<String> {
        let mut printer = self.start(words, true)?;
        printer.out.reserve(words.len() * 12);
        print_all(&mut printer, words, |_| Ok(()))?;
        Ok(printer.into_text())
    }

    /// Writes the text of a module, strings byte for byte. A damaged module is written up to the
    /// damage, and then the error is returned. `out` needs no buffer.
    pub fn write(&self, words: &[u32], mut out: impl Write) -> Result<()> {
        let mut printer = self.start(words, false)?;
        let outcome = print_all(&mut printer, words, |text| {
            if text.len() >= CHUNK {
                let written = out.write_all(text);
                text.clear();
                written?;
            }
            Ok(())
        });
        out.write_all(&printer.out)?;
        outcome
    }

    /// Like [`write`](Self::write), for the bytes of a file in either byte order.
    pub fn write_bytes(&self, bytes: &[u8], out: impl Write) -> Result<()> {
        let damage = match binary::words_from_bytes(bytes) {
            Ok(words) => return self.write(&words, out),
            Err(damage) => damage,
        };
        if let Ok(words) = binary::words_from_bytes(&bytes[..bytes.len() / 4 * 4]) {
            self.write(&words, out)?;
        }
        Err(damage)
    }

    /// The text of the header, if it is printed, and of each instruction, without the last line end.
    pub(crate) fn lines(&self, words: &[u32]) -> Result<(String, Vec<String>)> {
        let take = |text: &mut Vec<u8>| {
            let line =
                String::from_utf8_lossy(text.strip_suffix(b"\n").unwrap_or(text)).into_owned();
            text.clear();
            line
        };
        let mut printer = self.start(words, true)?;
        let (header, mut lines) = (take(&mut printer.out), Vec::new());
        print_all(&mut printer, words, |text| {
            lines.push(take(text));
            Ok(())
        })?;
        Ok((header, lines))
    }

    /// A printer for single instructions, which knows only what it is taught.
    pub(crate) fn excerpt(&self) -> Printer<'_> {
        Printer::new(self, 0, true)
    }

    /// A printer that has printed the header and knows the names.
    fn start(&self, words: &[u32], needs_utf8: bool) -> Result<Printer<'_>> {
        let header = Header::parse(words)?;
        let dense_limit = words.len().min(header.bound as usize);
        let mut printer = Printer::new(self, dense_limit, needs_utf8);
        if self.header {
            write_header(&header, &mut printer.out)?;
        }
        if !self.raw_ids {
            for instruction in instructions(words) {
                if !may_hide_ids(instruction, &printer.facts) {
                    printer.learn(instruction);
                } else if self.unknown_words == UnknownWords::Spell {
                    printer.names = Names::new(dense_limit);
                    break;
                }
            }
            // The assembler knows only what comes before an instruction, so the printer must too.
            printer.facts = Facts::new(dense_limit, &self.grammars);
        }
        Ok(printer)
    }
}

impl Printer<'_> {
    pub(crate) fn into_text(self) -> String {
        String::from_utf8(self.out).expect("strings were checked as they were printed")
    }
}

fn print_all(
    printer: &mut Printer,
    words: &[u32],
    mut after_line: impl FnMut(&mut Vec<u8>) -> Result<()>,
) -> Result<()> {
    let Disassembler { comments, nested_indent, reorder_blocks, unknown_words, .. } =
        *printer.options;
    if comments || nested_indent || reorder_blocks || unknown_words != UnknownWords::Spell {
        return super::readable::print_all(printer, words, after_line);
    }
    let mut offset = HEADER_WORDS;
    while offset < words.len() {
        let instruction = binary::instruction_at(words, offset)?;
        printer
            .line(instruction, offset)
            .map_err(|cause| binary::malformed(offset, binary::opcode(instruction[0]), cause))?;
        after_line(&mut printer.out)?;
        offset += instruction.len();
    }
    Ok(())
}

fn write_header(header: &Header, out: &mut Vec<u8>) -> std::io::Result<()> {
    let Header { version, generator, bound, schema } = header;
    write!(out, "; SPIR-V\n; Version: {version}\n; Generator: ")?;
    match GENERATORS.get((generator >> 16) as usize) {
        Some(name) => write!(out, "{name}")?,
        None => write!(out, "Unknown({})", generator >> 16)?,
    }
    writeln!(out, "; {}\n; Bound: {bound}\n; Schema: {schema}", generator & 0xffff)
}
