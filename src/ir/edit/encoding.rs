//! Operands as tagged words, checked and ready to enter the pool.

use crate::binary::{Definitions, Import, MAX_INSTRUCTION_WORDS, classify, pack_string};
use crate::error::{Error, ErrorKind, Result};
use crate::grammar::{Category, Shape, Tag};
use crate::handle::{Inst, Type};
use crate::ir::storage::{Flags, Module, Node, Operand, Slot};
use crate::spv::Op;

/// Most instructions have no more words than this.
const SHORT: usize = Shape::WIDTH;

/// An instruction's words and tags, checked and ready to enter the pool.
pub(crate) struct Encoding {
    pub(crate) op: Op,
    pub(crate) head: u8,
    pub(crate) flags: Flags,
    len: usize,
    words: [u32; SHORT],
    tags: [Tag; SHORT],
    /// All the words and tags, while there are more than `SHORT`.
    long: Option<Box<(Vec<u32>, Vec<Tag>)>>,
}

impl Encoding {
    /// The words before the first operand, of which only the result type needs to be filled in.
    #[inline(always)]
    pub(crate) fn new(op: Op, head: u8) -> Encoding {
        let mut tags = [Tag::Literal; SHORT];
        (tags[1], tags[2]) = (if head == 2 { Tag::Result } else { Tag::Id }, Tag::Result);
        let (flags, len) = (Flags::empty(), head.into());
        Encoding { op, head, flags, len, words: [0; SHORT], tags, long: None }
    }

    /// An instruction of `len` words, which the shape of its opcode describes.
    #[inline(always)]
    pub(crate) fn of_shape(op: Op, shape: &Shape, len: usize) -> Encoding {
        let Shape { tags, head, .. } = *shape;
        Encoding { op, head, flags: Flags::empty(), len, words: [0; SHORT], tags, long: None }
    }

    /// The words of one that [`Encoding::of_shape`] made, to fill in.
    #[inline(always)]
    pub(crate) fn short_words(&mut self) -> &mut [u32; SHORT] {
        &mut self.words
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub(crate) fn raw(&self) -> (&[u32], &[Tag]) {
        match &self.long {
            Some(long) => (&long.0, &long.1),
            None => (&self.words[..self.len.min(SHORT)], &self.tags[..self.len.min(SHORT)]),
        }
    }

    #[inline(always)]
    pub(crate) fn raw_operands(&self) -> (&[u32], &[Tag]) {
        let (words, tags) = self.raw();
        (&words[self.head.into()..], &tags[self.head.into()..])
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, at: usize, word: u32, tag: Tag) {
        match &mut self.long {
            Some(long) => (long.0[at], long.1[at]) = (word, tag),
            None => (self.words[at], self.tags[at]) = (word, tag),
        }
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, word: u32, tag: Tag) {
        match self.len {
            at @ ..SHORT => (self.words[at], self.tags[at]) = (word, tag),
            _ => self.push_long(word, tag),
        }
        self.len += 1;
    }

    #[inline(never)]
    fn push_long(&mut self, word: u32, tag: Tag) {
        let long = self.long.get_or_insert_with(|| Box::new((self.words.into(), self.tags.into())));
        long.0.push(word);
        long.1.push(tag);
    }

    /// Appends it to the pool. A copy of a fixed size needs no call.
    #[inline(always)]
    pub(super) fn append_to(&self, words: &mut Vec<u32>, tags: &mut Vec<Tag>) {
        let end = words.len() + self.len;
        match &self.long {
            Some(long) => {
                words.extend_from_slice(&long.0);
                tags.extend_from_slice(&long.1);
            }
            None => {
                words.extend_from_slice(&self.words);
                tags.extend_from_slice(&self.tags);
                words.truncate(end);
                tags.truncate(end);
            }
        }
    }

    fn push_wide(&mut self, words: impl IntoIterator<Item = u32>, first: Tag) {
        for (i, word) in words.into_iter().enumerate() {
            self.push(word, if i == 0 { first } else { Tag::More });
            self.flags.set(Flags::WIDE, i > 0 || self.flags.intersects(Flags::WIDE));
        }
    }

    /// Appends operands, as if `skipped` more words came before them.
    #[inline]
    pub(super) fn extend(
        &mut self,
        module: &Module,
        operands: &[Operand],
        skipped: usize,
    ) -> Result<()> {
        for operand in operands {
            match operand {
                Operand::Id(inst) => {
                    let slot = module.value(*inst)?;
                    self.push(slot, Tag::of_id(self.op, skipped + self.len));
                }
                Operand::Literal(word) => self.push(*word, Tag::Literal),
                other => self.push_rare(other)?,
            }
        }
        match skipped + self.len {
            len if len > MAX_INSTRUCTION_WORDS => Err(too_long(self.op, len)),
            _ => Ok(()),
        }
    }

    fn push_rare(&mut self, operand: &Operand) -> Result<()> {
        match operand {
            Operand::Literal64(n) => self.push_wide([*n as u32, (n >> 32) as u32], Tag::Literal),
            Operand::LongLiteral(words) => self.push_wide(words.iter().copied(), Tag::Literal),
            Operand::String(bytes) if bytes.contains(&0) => {
                let message = format!("{}: a string cannot contain NUL", self.op);
                return Err(Error::new(ErrorKind::Edit, message));
            }
            Operand::String(bytes) => self.push_wide(pack_string(bytes), Tag::String),
            Operand::Opaque(word) => {
                self.push(*word, Tag::Opaque);
                self.flags.set(Flags::OPAQUE, true);
            }
            Operand::Id(_) | Operand::Literal(_) => unreachable!("the caller encodes these"),
        }
        Ok(())
    }
}

#[cold]
fn too_long(op: Op, len: usize) -> Error {
    let message = format!("{op} would have {len} words; an instruction can have 65,535 at most");
    Error::new(ErrorKind::Limit, message)
}

#[cold]
pub(super) fn number_for_id(op: Op, index: usize) -> Error {
    let cause = "must be an instruction, not a number; `Module::constant` makes one";
    Error::new(ErrorKind::Edit, format!("{op}: operand {index} {cause}"))
}

#[cold]
pub(super) fn id_for_number(op: Op, index: usize) -> Error {
    Error::new(
        ErrorKind::Edit,
        format!("{op}: operand {index} must be a literal, not an instruction"),
    )
}

struct NoDefinitions;

impl Definitions for NoDefinitions {
    fn import(&self, set: u32) -> Result<Import, String> {
        Err(format!("%{set} is not known"))
    }

    fn selector_words(&self, _: u32) -> Result<Option<usize>, String> {
        Ok(None)
    }
}

impl Module {
    /// Resolves a handle that is about to become an operand.
    #[inline]
    pub(crate) fn value(&self, inst: Inst) -> Result<u32> {
        let slot = self.resolve(inst)?;
        if self.store.ids[slot as usize] == 0 {
            return self.at(slot).refuse(ErrorKind::Edit, "it has no result to be an operand");
        }
        Ok(slot)
    }

    /// Encodes a whole instruction. An unknown opcode has a result exactly if it is given a type.
    #[inline]
    pub(crate) fn encode(
        &self,
        op: Op,
        ty: Option<Type>,
        operands: &[Operand],
    ) -> Result<Encoding> {
        let shape = Shape::of(op);
        if ty.is_some() != shape.has_type && op.info().is_some() {
            let cause = if shape.has_type { "needs a result type" } else { "has no result type" };
            return Err(Error::new(ErrorKind::Type, format!("{op} {cause}")));
        }
        let mut encoding = Encoding::new(op, if ty.is_some() { 3 } else { shape.head });
        if let Some(ty) = ty {
            encoding.words[1] = self.resolve(ty)?;
        }
        encoding.extend(self, operands, 0)?;
        let mut pairs = encoding.tags.iter().zip(&shape.tags).take(encoding.len);
        if shape.fits(encoding.len)
            && let Some(at) = pairs.position(|(own, wanted)| wanted.is_id() && *own == Tag::Literal)
        {
            return Err(number_for_id(op, at - usize::from(encoding.head)));
        }
        Ok(encoding)
    }

    /// Refuses too few or too many operands, and those of the wrong sort. The opcode's operands
    /// must not depend on other instructions.
    pub(super) fn check_whole(encoding: &mut Encoding) -> Result<()> {
        let (op, shape) = (encoding.op, Shape::of(encoding.op));
        encoding.set(0, op.0.into(), Tag::Literal);
        let (words, tags) = encoding.raw();
        if shape.fits_tail(words) && tags.iter().zip(&shape.tags).all(|(own, wanted)| own == wanted)
        {
            return Ok(());
        }
        let mut misplaced = None;
        let outcome = classify(words, &NoDefinitions, |piece| {
            let own = tags[piece.words.start];
            let wants_id = piece.kind.map(|kind| kind.category == Category::Id);
            if own != Tag::Opaque && wants_id == Some(!own.is_id()) {
                misplaced.get_or_insert((piece.words.start - 1, own.is_id()));
            }
        });
        match (outcome, misplaced) {
            (Err(cause), _) => Err(Error::new(ErrorKind::Edit, format!("{op}: {cause}"))),
            (_, Some((index, true))) => Err(id_for_number(op, index)),
            (_, Some((index, false))) => Err(number_for_id(op, index)),
            (_, None) => Ok(()),
        }
    }

    #[inline]
    pub(super) fn encoding_of(&self, slot: Slot) -> Encoding {
        let view = self.at(slot);
        let (words, tags) = view.raw();
        let Node { op, head, flags, .. } = *view.node;
        let mut encoding = Encoding { head, flags, ..Encoding::new(op, 0) };
        words.iter().zip(tags).for_each(|(word, tag)| encoding.push(*word, *tag));
        encoding
    }
}
