//! Operands as tagged words, checked and ready to enter the pool.

use crate::binary::{Definitions, Import, MAX_INSTRUCTION_WORDS, classify, pack_string};
use crate::error::{Error, ErrorKind, Result};
use crate::grammar::{Category, Tag};
use crate::handle::{Inst, Type};
use crate::ir::storage::{Flags, Module, Node, Operand, Slot};
use crate::spv::Op;
use smallvec::SmallVec;

/// An instruction's words and tags, checked and ready to enter the pool.
pub(crate) struct Encoding {
    pub(crate) op: Op,
    pub(crate) head: u8,
    pub(crate) flags: Flags,
    pub(crate) words: SmallVec<[u32; 16]>,
    pub(crate) tags: SmallVec<[Tag; 16]>,
}

impl Encoding {
    #[inline]
    pub(crate) fn empty(op: Op, head: u8) -> Encoding {
        Encoding { op, head, flags: Flags::empty(), words: SmallVec::new(), tags: SmallVec::new() }
    }

    #[inline]
    pub(crate) fn push(&mut self, word: u32, tag: Tag) {
        self.words.push(word);
        self.tags.push(tag);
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
                    self.push(slot, Tag::of_id(self.op, skipped + self.words.len()));
                }
                Operand::Literal(word) => self.push(*word, Tag::Literal),
                other => self.push_rare(other)?,
            }
        }
        match skipped + self.words.len() {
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
        let shape = crate::grammar::Shape::of(op);
        if ty.is_some() != shape.has_type && op.info().is_some() {
            let cause = if shape.has_type { "needs a result type" } else { "has no result type" };
            return Err(Error::new(ErrorKind::Type, format!("{op} {cause}")));
        }
        let mut encoding = Encoding::empty(op, if ty.is_some() { 3 } else { shape.head });
        encoding.push(0, Tag::Literal);
        if let Some(ty) = ty {
            encoding.push(self.resolve(ty)?, Tag::Id);
        }
        if encoding.head > 1 {
            encoding.push(0, Tag::Result);
        }
        encoding.extend(self, operands, 0)?;
        let mut pairs = encoding.tags.iter().zip(shape.tags);
        if shape.fits(encoding.tags.len())
            && let Some(at) = pairs.position(|(own, wanted)| wanted.is_id() && *own == Tag::Literal)
        {
            return Err(number_for_id(op, at - usize::from(encoding.head)));
        }
        Ok(encoding)
    }

    /// [`Module::encode`] that also refuses too few or too many operands. The opcode's operands
    /// must not depend on other instructions.
    pub(super) fn encode_whole(&self, op: Op, operands: &[Operand]) -> Result<Encoding> {
        let mut encoding = self.encode(op, None, operands)?;
        encoding.words[0] = op.0.into();
        let mut misplaced = None;
        let outcome = classify(&encoding.words, &NoDefinitions, |piece| {
            let own = encoding.tags[piece.words.start];
            let wants_id = piece.kind.map(|kind| kind.category == Category::Id);
            if own != Tag::Opaque && wants_id == Some(!own.is_id()) {
                misplaced.get_or_insert((piece.words.start - 1, own.is_id()));
            }
        });
        match (outcome, misplaced) {
            (Err(cause), _) => Err(Error::new(ErrorKind::Edit, format!("{op}: {cause}"))),
            (_, Some((index, true))) => Err(id_for_number(op, index)),
            (_, Some((index, false))) => Err(number_for_id(op, index)),
            (_, None) => Ok(encoding),
        }
    }

    pub(super) fn encoding_of(&self, slot: Slot) -> Encoding {
        let view = self.at(slot);
        let (words, tags) = view.raw();
        let Node { op, head, flags, .. } = *view.node;
        Encoding {
            op,
            head,
            flags,
            words: SmallVec::from_slice(words),
            tags: SmallVec::from_slice(tags),
        }
    }
}
