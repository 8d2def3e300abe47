//! Prints one instruction.
//!
//! An operand that has no spelling, or whose spelling would not read back as the same words, is
//! printed as `!` immediates. So are the literals after it, as the syntax demands.

use super::Disassembler;
use super::facts::Facts;
use super::names::Names;
use super::number::{NumberType, write_decimal, write_hex};
use crate::binary::{self, Definitions, Piece, classify};
use crate::grammar::{Category, InstructionInfo, OperandKind, Quantifier, Shape, Tag, Tail};
use crate::spv::{Enumerant, Op};

/// The column of the opcode.
const INDENT: usize = 15;
const COMMENT_COLUMN: usize = 50;
/// A long line pushes the comments of later lines to the right, up to here.
const LAST_COMMENT_COLUMN: usize = 256;
const SPACES: [u8; INDENT] = [b' '; INDENT];

#[derive(Clone, Copy)]
enum Color {
    Result,
    Id,
    Number,
    String,
    Offset,
    Plain,
}

pub(crate) struct Printer<'a> {
    pub(super) options: &'a Disassembler,
    pub(super) facts: Facts<'a>,
    pub(super) names: Names,
    pub(super) out: Vec<u8>,
    /// Whether the output has to be UTF-8, whatever the module's strings are.
    needs_utf8: bool,
    /// The bytes of the current line that are colour codes.
    unseen: usize,
    comment_column: usize,
    /// The spaces before the opcode, beyond the usual ones.
    pub(super) nesting: usize,
    /// The decorations of each id so far, for the comment on its definition.
    decorations: rustc_hash::FxHashMap<u32, Vec<u8>>,
}

impl<'a> Printer<'a> {
    pub(super) fn new(options: &'a Disassembler, dense_limit: usize, needs_utf8: bool) -> Self {
        Printer {
            options,
            facts: Facts::new(dense_limit, &options.grammars),
            names: Names::new(dense_limit),
            out: Vec::new(),
            needs_utf8,
            unseen: 0,
            comment_column: COMMENT_COLUMN,
            nesting: 0,
            decorations: Default::default(),
        }
    }

    /// Takes names and facts from an instruction, for printing it or others later.
    #[inline]
    pub(crate) fn learn(&mut self, words: &[u32]) {
        let shape = Shape::of(binary::opcode(words[0]));
        self.names.learn(shape, words, &self.facts);
        self.facts.record(shape, words);
    }

    /// Prints a line for the instruction at word `offset`, or prints nothing and says why.
    #[inline]
    pub(super) fn line(&mut self, words: &[u32], offset: usize) -> Result<(), String> {
        let op = binary::opcode(words[0]);
        let (shape, start) = (Shape::of(op), self.out.len());
        self.unseen = 0;
        match op.info() {
            Some(info) => {
                self.instruction(info, shape, words).inspect_err(|_| self.out.truncate(start))?;
                self.facts.record(shape, words);
            }
            None => self.unknown(words),
        }
        if self.options.offsets || self.options.comments {
            self.comment(words, start, offset);
        }
        self.out.push(b'\n');
        Ok(())
    }

    /// Prints an empty line and a comment.
    pub(super) fn heading(&mut self, text: &str, id: Option<u32>) {
        self.out.push(b'\n');
        self.indent();
        self.out.extend("; ".bytes().chain(text.bytes()));
        id.into_iter().for_each(|id| self.names.write(id, &mut self.out));
        self.out.push(b'\n');
    }

    pub(super) fn noted_unknown(&mut self, words: &[u32]) {
        self.unknown(words);
        self.out.extend_from_slice(b"  ; note: ID bound may be incorrect after reassembly\n");
        self.comment_column = COMMENT_COLUMN;
    }

    /// Prints a line even for an instruction that does not fit the grammar.
    pub(crate) fn any_line(&mut self, words: &[u32], comment: &str) {
        let op = binary::opcode(words[0]);
        match op.info() {
            Some(info) => _ = self.instruction(info, Shape::of(op), words),
            None => self.unknown(words),
        }
        self.out.extend(comment.bytes().chain([b'\n']));
    }

    /// Where an operand does not fit the grammar, prints the rest as immediates and says why.
    #[inline]
    fn instruction(
        &mut self,
        info: &InstructionInfo,
        shape: &Shape,
        words: &[u32],
    ) -> Result<(), String> {
        let head = usize::from(shape.head);
        match words.get(head - 1) {
            Some(result) if shape.has_result => self.result(*result),
            _ => self.indent(),
        }
        if self.nesting > 0 {
            self.out.resize(self.out.len() + self.nesting, b' ');
        }
        self.out.extend_from_slice(info.name.as_bytes());
        let (start, unseen) = (self.out.len(), self.unseen);
        if (shape.fits(words.len()) || shape.fits_tail(words))
            && self.tagged_operands(info, shape, words).is_some()
        {
            return Ok(());
        }
        self.out.truncate(start);
        self.unseen = unseen;
        self.operands(words)
    }

    /// Prints the operands of an instruction that its shape describes, without a walk of the
    /// grammar. Gives up at the first that has no spelling.
    #[inline]
    fn tagged_operands(
        &mut self,
        info: &InstructionInfo,
        shape: &Shape,
        words: &[u32],
    ) -> Option<()> {
        for at in 1..words.len().min(Shape::WIDTH) {
            let tag = shape.tags[at];
            if tag.is_use() {
                self.id(words[at]);
            } else if tag < Tag::More {
                let operand = match shape.tail {
                    Tail::Parameters(owner, _) if at > owner.into() => {
                        let owner = usize::from(owner);
                        let selected = info.operands[owner - 1].kind.selected(words[owner]);
                        selected.flatten().flat_map(|bit| bit.parameters).nth(at - owner - 1)?
                    }
                    _ => info.operands.get(at - 1).or(info.operands.last())?,
                };
                self.out.push(b' ');
                // A string or a wide number is the last operand of any shape.
                self.literal(operand.kind, words, at..words.len())?;
            }
        }
        Some(())
    }

    fn operands(&mut self, words: &[u32]) -> Result<(), String> {
        let mut pieces = smallvec::SmallVec::<[Piece; 8]>::new();
        let outcome = classify(words, &self.facts, |piece| pieces.push(piece));
        if outcome.is_err() {
            let start = pieces.last().map_or(1, |last| last.words.end);
            pieces.push(Piece { kind: None, words: start..words.len() });
        }
        let mut is_raw = false;
        for Piece { kind, words: range } in &pieces {
            match kind.map(|kind| kind.category) {
                Some(Category::Result) => {}
                Some(Category::Id | Category::ResultType) => self.id(words[range.start]),
                _ => {
                    let (start, unseen) = (self.out.len(), self.unseen);
                    self.out.push(b' ');
                    let spelt = kind.filter(|_| !is_raw);
                    if spelt.and_then(|kind| self.literal(kind, words, range.clone())).is_none() {
                        is_raw = true;
                        self.unseen = unseen;
                        self.out.truncate(start);
                        words[range.clone()].iter().for_each(|word| self.raw_word(b" !", *word));
                    }
                }
            }
        }
        outcome
    }

    /// Spells the operand in `range`, if it has a spelling.
    fn literal(
        &mut self,
        kind: &OperandKind,
        words: &[u32],
        range: std::ops::Range<usize>,
    ) -> Option<()> {
        let word = words[range.start];
        match kind.category {
            Category::Integer => self.number(NumberType::U32, word.into()),
            Category::Float => self.number(NumberType::F32, word.into()),
            Category::TypedNumber => {
                let ty = self.facts.literal_type(binary::opcode(words[0]), words[1])?;
                self.number(ty, ty.value(&words[range])?);
            }
            Category::String => self.string(&words[range])?,
            Category::Mask if word != 0 => {
                for bit in kind.selected(word) {
                    self.out.extend_from_slice(bit?.name.as_bytes());
                    self.out.push(b'|');
                }
                self.out.pop();
            }
            Category::Enum | Category::Mask => {
                self.out.extend_from_slice(kind.enumerant(word)?.name.as_bytes());
            }
            Category::ExtInstNumber => {
                self.extended_name(words[range.start - 1], word, words.len() - range.end)?;
            }
            Category::SpecConstantOpcode => {
                let info = Op::from_word(word).info().filter(|info| info.number == word)?;
                self.colored_name(info.name.strip_prefix("Op")?);
            }
            Category::Id | Category::ResultType | Category::Result | Category::Pair => return None,
        }
        Some(())
    }

    fn extended_name(&mut self, set: u32, number: u32, operand_count: usize) -> Option<()> {
        let import = self.facts.import(set).ok()?;
        // SPIRV-Tools has no grammar for this set, and reads and prints only its numbers.
        let grammar = import.grammar.filter(|set| set.import_name != "NonSemantic.DebugBreak");
        let info = grammar.and_then(|set| set.instruction(number));
        if !import.family.is_non_semantic() {
            self.colored_name(info?.name);
        } else if let Some(info) = info.filter(|info| required_operands(info) <= operand_count) {
            self.colored_name(info.name);
        } else {
            self.number(NumberType::U32, number.into());
        }
        Some(())
    }

    fn string(&mut self, words: &[u32]) -> Option<()> {
        self.out.push(b'"');
        self.color(Color::String);
        let start = self.out.len();
        append_string(words, &mut self.out).then_some(())?;
        let text = &self.out[start..];
        let is_plain = |byte: &u8| matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\');
        if !text.iter().all(is_plain) {
            if self.needs_utf8 && !self.options.escape_controls {
                str::from_utf8(text).ok()?;
            }
            let text = self.out.split_off(start);
            self.escaped(&text);
        }
        self.color(Color::Plain);
        self.out.push(b'"');
        Some(())
    }

    fn escaped(&mut self, text: &[u8]) {
        let mut quoted = Vec::with_capacity(text.len() + 16);
        for byte in text {
            quoted.extend(matches!(byte, b'"' | b'\\').then_some(b'\\'));
            quoted.push(*byte);
        }
        if self.options.escape_controls {
            let text = String::from_utf8_lossy(&quoted).replace("\r\n", "\n");
            quoted = super::diagnostic::visible(&text).into_bytes();
        }
        self.out.extend_from_slice(&quoted);
    }

    /// Prints any instruction as its opcode, its length and its words.
    fn unknown(&mut self, words: &[u32]) {
        self.indent();
        self.raw_word(b"OpUnknown(", words[0] & 0xffff);
        self.raw_word(b", ", words.len() as u32);
        self.out.push(b')');
        words[1..].iter().for_each(|word| self.raw_word(b" ", *word));
    }

    fn raw_word(&mut self, prefix: &[u8], word: u32) {
        self.out.extend_from_slice(prefix);
        self.number(NumberType::U32, word.into());
    }

    #[inline(always)]
    fn number(&mut self, ty: NumberType, value: u64) {
        self.color(Color::Number);
        match ty {
            NumberType::U32 => write_decimal(value, &mut self.out),
            _ => ty.write(value, &mut self.out),
        }
        self.color(Color::Plain);
    }

    fn colored_name(&mut self, name: &str) {
        self.color(Color::Number);
        self.out.extend_from_slice(name.as_bytes());
        self.color(Color::Plain);
    }

    #[inline]
    fn indent(&mut self) {
        if self.options.indent {
            self.out.extend_from_slice(&SPACES);
        }
    }

    #[inline]
    fn result(&mut self, id: u32) {
        self.color(Color::Result);
        if self.options.indent {
            let width = INDENT - "% = ".len();
            let end = self.out.len() + width.saturating_sub(self.names.len(id));
            self.out.extend_from_slice(&SPACES);
            self.out.truncate(end);
        }
        self.out.push(b'%');
        self.names.write(id, &mut self.out);
        self.color(Color::Plain);
        self.out.extend_from_slice(b" = ");
    }

    #[inline]
    fn id(&mut self, id: u32) {
        if self.options.color {
            self.out.push(b' ');
            self.color(Color::Id);
            self.out.push(b'%');
        } else {
            self.out.extend_from_slice(b" %");
        }
        self.names.write(id, &mut self.out);
        self.color(Color::Plain);
    }

    /// What `--comment` says of an instruction whose line starts at `line_start`.
    fn remark(&mut self, words: &[u32], line_start: usize) -> Option<Vec<u8>> {
        let op = binary::opcode(words[0]);
        let shape = Shape::of(op);
        match op {
            Op::Name => Some(format!("id %{}", words.get(1)?).into_bytes()),
            Op::Decorate => {
                let stated = self.out[line_start..]
                    .trim_ascii_start()
                    .splitn(3, |own| *own == b' ')
                    .nth(2)?;
                let all = self.decorations.entry(*words.get(1)?).or_default();
                all.extend_from_slice(if all.is_empty() { b"" } else { b", " });
                // A string must not end the comment.
                all.extend(
                    stated.iter().map(|own| if b"\r\n".contains(own) { b' ' } else { *own }),
                );
                None
            }
            _ if shape.has_result => {
                self.decorations.remove(words.get(usize::from(shape.head) - 1)?)
            }
            _ => None,
        }
    }

    fn comment(&mut self, words: &[u32], line_start: usize, offset: usize) {
        let remark = self.options.comments.then(|| self.remark(words, line_start)).flatten();
        if remark.is_none() && !self.options.offsets {
            self.comment_column = COMMENT_COLUMN;
            return;
        }
        let len = self.out.len() - line_start - self.unseen;
        let column = (len + 2).max(self.comment_column).next_multiple_of(4);
        self.comment_column = column.min(LAST_COMMENT_COLUMN);
        self.out.resize(self.out.len() + column - len, b' ');
        self.out.extend_from_slice(b"; ");
        if self.options.offsets {
            self.color(Color::Offset);
            self.out.extend_from_slice(b"0x");
            write_hex(offset as u64 * 4, 8, &mut self.out);
            self.color(Color::Plain);
            self.out.extend_from_slice(if remark.is_some() { b", " } else { b"" });
        }
        self.out.extend(remark.into_iter().flatten());
    }

    #[inline]
    fn color(&mut self, color: Color) {
        if self.options.color {
            self.switch_color(color);
        }
    }

    #[cold]
    fn switch_color(&mut self, color: Color) {
        let code = match color {
            Color::Result => "\x1b[34m",
            Color::Id => "\x1b[33m",
            Color::Number => "\x1b[31m",
            Color::String => "\x1b[32m",
            Color::Offset => "\x1b[1;30m",
            Color::Plain => "\x1b[0m",
        };
        self.unseen += code.len();
        self.out.extend_from_slice(code.as_bytes());
    }
}

/// How many operands an instruction of a non-semantic set must have in order to go by its name.
pub(super) fn required_operands(info: &InstructionInfo) -> usize {
    info.operands.iter().filter(|operand| operand.quantifier == Quantifier::One).count()
}

/// Appends the bytes of a literal string. False if anything but zeros follows them.
pub(super) fn append_string(words: &[u32], out: &mut Vec<u8>) -> bool {
    let start = out.len();
    out.extend(words.iter().flat_map(|word| word.to_le_bytes()));
    let len = out[start..].iter().position(|byte| *byte == 0).unwrap_or(words.len() * 4);
    let is_clean = out[start + len..].iter().all(|byte| *byte == 0);
    out.truncate(start + len);
    is_clean
}
