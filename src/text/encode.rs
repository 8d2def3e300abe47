//! Encodes instructions, token by token, as the grammar directs.

use super::diagnostic::{error_at, shown, unknown};
use super::facts::Facts;
use super::lex::{Lexer, Token, Word, has_crlf_lines};
use super::number::{BadNumber, NumberType, plain_decimal};
use super::numbering::Numbering;
use super::print::required_operands;
use crate::binary::{self, ANY_IDS, Definitions, HEADER_WORDS, MAX_INSTRUCTION_WORDS};
use crate::error::{Error, Result};
use crate::grammar::{
    self, Category, Expected, ExtInstSet, InstructionInfo, OperandInfo, OperandKind, Shape,
};
use crate::spv::Op;
use rustc_hash::FxHashMap;
use std::fmt::Display;

pub(super) struct Encoder<'a> {
    text: &'a [u8],
    lexer: Lexer<'a>,
    facts: Facts<'a>,
    pub(super) numbering: Numbering<'a>,
    /// The module so far, after room for its header.
    pub(super) words: Vec<u32>,
    /// Whether any `!` immediate or `OpUnknown` was met.
    pub(super) has_raw_words: bool,
    /// The opcodes met so far.
    opcodes: FxHashMap<Word<'a>, &'static InstructionInfo>,
    has_crlf_lines: Option<bool>,
}

/// The instruction being encoded.
struct Current {
    op: Op,
    start: usize,
    expected: Expected,
    /// The fewest words that it may have, where `expected` does not say.
    least_len: usize,
}

impl<'a> Encoder<'a> {
    pub(super) fn new(
        text: &'a [u8],
        preserves_numbers: bool,
        grammars: &'a [&'static ExtInstSet],
    ) -> Encoder<'a> {
        let mut words = Vec::with_capacity(HEADER_WORDS + text.len() / 10);
        words.resize(HEADER_WORDS, 0);
        Encoder {
            text,
            lexer: Lexer::new(text),
            facts: Facts::new(text.len() / 4, grammars),
            numbering: Numbering::new(text, preserves_numbers),
            words,
            has_raw_words: false,
            opcodes: FxHashMap::with_capacity_and_hasher(64, Default::default()),
            has_crlf_lines: None,
        }
    }

    pub(super) fn encode_all(&mut self) -> Result<()> {
        loop {
            let first = self.lexer.take();
            match first.text {
                [] => return Ok(()),
                [b'%', ..] => {
                    let equals = self.lexer.take();
                    if equals.text != b"=" {
                        return Err(self.stray_id(first));
                    }
                    let opcode = self.lexer.take();
                    self.instruction(Some(first), opcode)?;
                }
                [b'!', ..] => {
                    self.raw_operand(first)?;
                    self.raw_operands()?;
                }
                b"OpUnknown" => self.unknown_instruction(first)?,
                _ => self.instruction(None, first)?,
            }
        }
    }

    #[inline]
    fn instruction(&mut self, result: Option<Token<'a>>, opcode: Token<'a>) -> Result<()> {
        let info = match self.opcodes.get(&Word(opcode.text)) {
            Some(info) => *info,
            None => self.new_opcode(result.is_some(), opcode)?,
        };
        let op = Op(info.number as u16);
        let (shape, start) = (Shape::of(op), self.words.len());
        self.words.push(0);
        let mut is_raw = false;
        match result {
            None if shape.has_result => {
                return Err(self.error(opcode, format!("{op} needs a result: `%name = {op} ...`")));
            }
            Some(result) if !shape.has_result => {
                return Err(self.error(result, format!("{op} has no result to name")));
            }
            _ => {}
        }
        if shape.has_type {
            if self.lexer.at_boundary() {
                return Err(self.missing(opcode, op, &info.operands[0]));
            }
            let token = self.lexer.take();
            is_raw = token.text[0] == b'!';
            if is_raw { self.raw_operand(token)? } else { self.id(token)? }
        }
        if let Some(result) = result {
            self.id(result)?;
            if shape.is_type {
                self.check_is_new_type(result)?;
            }
        }
        let inputs = &info.operands[usize::from(shape.head) - 1..];
        let mut current = Current { op, start, expected: Expected::new(inputs), least_len: 0 };
        if is_raw {
            self.raw_operands()?
        } else {
            self.operands(&mut current, opcode)?
        }

        let len = self.words.len() - start;
        if len > MAX_INSTRUCTION_WORDS {
            let message =
                format!("{op} has {len} words, over the limit of {MAX_INSTRUCTION_WORDS}");
            return Err(self.error(opcode, message));
        }
        self.words[start] = (len as u32) << 16 | info.number;
        self.facts.record(shape, &self.words[start..]);
        Ok(())
    }

    #[inline]
    fn operands(&mut self, current: &mut Current, opcode: Token) -> Result<()> {
        while !self.lexer.at_boundary() || self.at_extended_name(current) {
            let Some(operand) = current.expected.take() else { return Ok(()) };
            let token = self.lexer.take();
            if token.text[0] == b'!' {
                self.raw_operand(token)?;
                return self.raw_operands();
            }
            match operand.kind.category {
                Category::Id => self.id(token)?,
                _ => self.literal(current, operand.kind, token)?,
            }
        }
        match current.expected.missing() {
            Some(operand) => Err(self.missing(opcode, current.op, operand)),
            None if self.words.len() - current.start < current.least_len => {
                Err(self.missing(opcode, current.op, &ANY_IDS[0]))
            }
            None => Ok(()),
        }
    }

    /// A vendor's instruction may be named like an opcode, and so may a slip after `OpSpecConstantOp`.
    #[inline]
    fn at_extended_name(&self, current: &Current) -> bool {
        let len = self.words.len() - current.start;
        let is_next =
            len == 4 && current.op.is_ext_inst() || len == 3 && current.op == Op::SpecConstantOp;
        is_next && self.lexer.next.is_opcode()
    }

    fn literal(
        &mut self,
        current: &mut Current,
        kind: &'static OperandKind,
        token: Token<'a>,
    ) -> Result<()> {
        match kind.category {
            Category::Id | Category::ResultType | Category::Result | Category::Pair => {
                self.id(token)
            }
            Category::Integer if current.op != Op::Switch => match plain_decimal(token.text) {
                Some(word) => {
                    self.words.push(word);
                    Ok(())
                }
                None => self.number(NumberType::U32, token),
            },
            Category::Float => self.number(NumberType::F32, token),
            Category::Integer | Category::TypedNumber => {
                let ty = self.facts.literal_type(current.op, self.words[current.start + 1]);
                let message = match current.op {
                    Op::Switch => {
                        "the selector must be an integer of up to 64 bits, defined earlier"
                    }
                    _ => "the type must be an integer or float of up to 64 bits, defined earlier",
                };
                self.number(ty.ok_or_else(|| self.error(token, message))?, token)
            }
            Category::String => self.string(token),
            Category::Enum | Category::Mask => {
                let word = self.enumerants(kind, token)?;
                self.words.push(word);
                if kind.has_parameters {
                    current.expected.push_parameters(kind, word);
                }
                Ok(())
            }
            Category::ExtInstNumber => self.extended_instruction(current, token),
            Category::SpecConstantOpcode => self.specialization_opcode(current, token),
        }
    }

    #[inline(always)]
    fn id(&mut self, token: Token<'a>) -> Result<()> {
        match token.text.strip_prefix(b"%").and_then(|name| self.numbering.id(name)) {
            Some(id) => {
                self.words.push(id);
                Ok(())
            }
            None => Err(self.unexpected(token, "an id: `%` and then letters, digits or `_`")),
        }
    }

    #[inline(never)]
    fn number(&mut self, ty: NumberType, token: Token) -> Result<()> {
        let value = self.parse(ty, token.text, token)?;
        self.words.push(value as u32);
        self.words.extend((ty.words() == 2).then_some((value >> 32) as u32));
        Ok(())
    }

    fn parse(&self, ty: NumberType, text: &[u8], token: Token) -> Result<u64> {
        ty.parse(text).map_err(|fault| match fault {
            BadNumber::Spelling => self.unexpected(token, ty),
            BadNumber::Range => self.error(token, format!("{} does not fit {ty}", shown(text))),
        })
    }

    #[inline(never)]
    fn string(&mut self, token: Token) -> Result<()> {
        let content = match token.text {
            [b'"', content @ .., b'"'] => content,
            [b'"', ..] => return Err(self.error(token, "this string does not end with a quote")),
            _ => return Err(self.unexpected(token, "a string in double quotes")),
        };
        if !content.iter().any(|byte| matches!(byte, b'\\' | b'\r' | 0)) {
            self.words.extend(binary::pack_string(content));
            return Ok(());
        }
        // In a file saved with CRLF, the line breaks inside strings were converted too.
        let drops_returns = *self.has_crlf_lines.get_or_insert_with(|| has_crlf_lines(self.text));
        let (mut bytes, mut is_escaped) = (Vec::with_capacity(content.len()), false);
        for (at, byte) in content.iter().enumerate() {
            match byte {
                0 => return Err(self.error(token, "a string cannot hold a NUL")),
                b'\r' if drops_returns && content.get(at + 1) == Some(&b'\n') => {}
                b'\\' if !is_escaped => is_escaped = true,
                _ => {
                    is_escaped = false;
                    bytes.push(*byte);
                }
            }
        }
        self.words.extend(binary::pack_string(&bytes));
        Ok(())
    }

    /// The value of an enumerant, or of the bits of a mask joined by `|`.
    fn enumerants(&self, kind: &OperandKind, token: Token) -> Result<u32> {
        let (mut word, mut offset) = (0, token.offset);
        for name in token.text.split(|byte| *byte == b'|' && kind.category == Category::Mask) {
            let usual =
                kind.enumerants.iter().find(|info| Word(info.name.as_bytes()) == Word(name));
            let found = usual.or_else(|| kind.enumerant_named(str::from_utf8(name).ok()?));
            let Some(info) = found else {
                let known = kind.enumerants.iter().flat_map(|e| spellings(&e.name, e.aliases));
                return Err(
                    self.error(Token { text: name, offset }, unknown(kind.name, name, known))
                );
            };
            word |= info.value;
            offset += name.len() + 1;
        }
        Ok(word)
    }

    #[inline(never)]
    fn extended_instruction(&mut self, current: &mut Current, token: Token) -> Result<()> {
        let Ok(import) = self.facts.import(self.words[self.words.len() - 1]) else {
            return Err(self.error(token, "the id before this is not an earlier OpExtInstImport"));
        };
        let name = str::from_utf8(token.text).unwrap_or_default();
        match (import.grammar.and_then(|set| set.instruction_named(name)), import.grammar) {
            (Some(info), _) if import.family.is_non_semantic() => {
                self.words.push(info.number);
                current.least_len = self.words.len() - current.start + required_operands(info);
            }
            (Some(info), _) => {
                self.words.push(info.number);
                current.expected.replace(info.operands);
            }
            _ if import.family.is_non_semantic() && !token.text[0].is_ascii_alphabetic() => {
                self.number(NumberType::U32, token)?;
            }
            (None, Some(set)) => {
                let what = format!("{} instruction", set.import_name.trim_end_matches('.'));
                let message = unknown(&what, token.text, instruction_names(set.instructions));
                return Err(self.error(token, message));
            }
            (None, None) => {
                let message = "the grammar of this instruction set is not known: \
                    load it, or give the instruction's number as an immediate such as `!1`";
                return Err(self.error(token, message));
            }
        }
        Ok(())
    }

    #[cold]
    fn specialization_opcode(&mut self, current: &mut Current, token: Token) -> Result<()> {
        let op = Op::from_name(&format!("Op{}", String::from_utf8_lossy(token.text)));
        let Some(info) = op.filter(|op| !binary::is_self_describing(*op)).and_then(Op::info) else {
            let operations = grammar::instructions().iter();
            let known = operations
                .filter(|info| !binary::is_self_describing(Op(info.number as u16)))
                .filter_map(|info| info.name.strip_prefix("Op"));
            return Err(self.error(token, unknown("operation", token.text, known)));
        };
        self.words.push(info.number);
        current.expected.replace(info.inputs());
        Ok(())
    }

    /// Encodes the rest of an instruction without the grammar, as after a `!` immediate.
    fn raw_operands(&mut self) -> Result<()> {
        while !self.lexer.at_boundary() {
            let token = self.lexer.take();
            self.raw_operand(token)?;
        }
        Ok(())
    }

    #[cold]
    fn raw_operand(&mut self, token: Token<'a>) -> Result<()> {
        self.has_raw_words = true;
        match token.text {
            [b'!', digits @ ..] => {
                self.words.push(self.parse(NumberType::U32, digits, token)? as u32);
                Ok(())
            }
            [b'%', ..] => self.id(token),
            [b'"', ..] => self.string(token),
            text if text.contains(&b'.') => self.number(NumberType::F32, token),
            [b'-', ..] => self.number(NumberType::I32, token),
            [b'+' | b'0'..=b'9', ..] => self.number(NumberType::U32, token),
            _ => {
                Err(self.unexpected(token, "a number, string, id or `!` immediate among raw words"))
            }
        }
    }

    /// Encodes `OpUnknown(opcode, word count) operands`.
    fn unknown_instruction(&mut self, keyword: Token) -> Result<()> {
        let mut fields = [0; 2];
        for (field, before) in fields.iter_mut().zip(["(", ","]) {
            self.punctuation(before)?;
            let token = self.lexer.take();
            *field = self.parse(NumberType::Int { width: 16, signed: false }, token.text, token)?;
        }
        self.punctuation(")")?;
        let [opcode, len] = fields.map(|field| field as u32);
        if len == 0 {
            return Err(
                self.error(keyword, "the word count includes the opcode, so it cannot be 0")
            );
        }
        self.words.push(len << 16 | opcode);
        for given in 0..len - 1 {
            if self.lexer.at_boundary() {
                let message = format!("OpUnknown has {given} of its {} operands", len - 1);
                return Err(self.error(keyword, message));
            }
            let token = self.lexer.take();
            self.raw_operand(token)?;
        }
        Ok(())
    }

    fn punctuation(&mut self, mark: &str) -> Result<()> {
        let token = self.lexer.take();
        if token.text == mark.as_bytes() {
            return Ok(());
        }
        Err(self.unexpected(token, format!("the `{mark}` of `OpUnknown(opcode, word count)`")))
    }

    #[cold]
    fn new_opcode(
        &mut self,
        has_result: bool,
        token: Token<'a>,
    ) -> Result<&'static InstructionInfo> {
        if let Some(info) =
            str::from_utf8(token.text).ok().and_then(Op::from_name).and_then(Op::info)
        {
            self.opcodes.insert(Word(token.text), info);
            return Ok(info);
        }
        Err(match token.text {
            b"OpUnknown" => self.error(token, "OpUnknown takes its result as an operand"),
            [b'O' | b'o', b'P' | b'p', ..] => {
                let known = instruction_names(grammar::instructions());
                self.error(token, unknown("opcode", token.text, known))
            }
            _ if has_result => self.unexpected(token, "an opcode"),
            b"#version" => self.error(token, "this is GLSL source, not SPIR-V assembly"),
            _ if self.words.len() == HEADER_WORDS => self.unexpected(token, "an instruction"),
            _ => self.unexpected(token, "a new instruction, as the last has all its operands"),
        })
    }

    /// Numbers that are preserved come from a disassembled module, which may have this fault.
    fn check_is_new_type(&self, result: Token) -> Result<()> {
        if self.facts.is_type(self.words[self.words.len() - 1])
            && !self.numbering.is_preserved(&result.text[1..])
        {
            return Err(self.error(result, format!("{} is already a type", shown(result.text))));
        }
        Ok(())
    }

    #[cold]
    fn stray_id(&self, id: Token) -> Error {
        let name = shown(id.text);
        self.error(id, format!("expected ` = ` after `{name}`, unless it is one operand too many"))
    }

    #[cold]
    fn missing(&self, opcode: Token, op: Op, operand: &OperandInfo) -> Error {
        self.error(opcode, format!("{op}: {}", binary::missing(operand)))
    }

    #[cold]
    fn unexpected(&self, token: Token, expected: impl Display) -> Error {
        match token.text {
            [] => {
                let end = Token { text: &[], offset: self.text.trim_ascii_end().len() };
                self.error(end, format!("expected {expected}, but the text ends"))
            }
            text => self.error(token, format!("expected {expected}, found `{}`", shown(text))),
        }
    }

    #[cold]
    fn error(&self, token: Token, message: impl Display) -> Error {
        if token.text.first() != Some(&b'"') && token.text.contains(&0x1b) {
            return error_at(
                self.text,
                token,
                "this is a terminal's colour code: save the text without colour",
            );
        }
        error_at(self.text, token, message)
    }
}

fn spellings<'a>(name: &'a &'a str, aliases: &'a [&'a str]) -> impl Iterator<Item = &'a str> {
    std::iter::once(name).chain(aliases).copied()
}

fn instruction_names(all: &'static [InstructionInfo]) -> impl Iterator<Item = &'static str> {
    all.iter().flat_map(|info| spellings(&info.name, info.aliases))
}
