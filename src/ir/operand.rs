//! Operands as values, and their encoding as tagged words.

use super::module::Module;
use super::node::Flags;
use crate::binary::{
    Definitions, Import, MAX_INSTRUCTION_WORDS, classify, pack_string, string_bytes,
};
use crate::error::{Error, ErrorKind, Result};
use crate::grammar::{Category, Tag};
use crate::handle::{Block, Function, Inst, Type};
use crate::spv::{Enumerant, Op};
use smallvec::SmallVec;

/// An operand. The result type and the result id are not operands.
///
/// Handles, views, numbers, enumerants and strings all convert to one; [`operands!`](crate::operands)
/// converts a list of them. A number becomes a literal as wide as its Rust type, never a constant.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Operand {
    /// Another instruction.
    Id(Inst),
    /// A one-word number, enumerant or mask.
    Literal(u32),
    /// A two-word number.
    Literal64(u64),
    /// A number of more than two words, lowest first.
    LongLiteral(Vec<u32>),
    /// A string, without its NUL. Modules exist whose strings are not UTF-8.
    String(Vec<u8>),
    /// A word that the grammar cannot explain. It may be an id.
    Opaque(u32),
}

/// A slice of [`Operand`](crate::ir::Operand)s from values of mixed types.
///
/// ```
/// # use spvgen::{Module, Op, operands, spv::StorageClass};
/// # let mut module = Module::default();
/// # let float = module.float_type(32)?;
/// module.add_global(Op::TypePointer, None, operands![StorageClass::Private, float])?;
/// # Ok::<(), spvgen::Error>(())
/// ```
#[macro_export]
macro_rules! operands {
    ($($operand:expr),* $(,)?) => {
        &[$($crate::ir::Operand::from($operand)),*]
    };
}

impl Operand {
    /// The instruction that it names, if it is an id.
    #[inline]
    pub fn id(&self) -> Option<Inst> {
        match self {
            Operand::Id(inst) => Some(*inst),
            _ => None,
        }
    }

    /// Its word, if it is a one-word literal.
    #[inline]
    pub fn literal(&self) -> Option<u32> {
        match self {
            Operand::Literal(word) => Some(*word),
            _ => None,
        }
    }

    /// The operand that `words` encode, given the tag of the first.
    #[inline]
    pub(crate) fn decode(module: &Module, tag: Tag, words: &[u32]) -> Operand {
        match (tag, words) {
            (Tag::String, _) => Operand::String(string_bytes(words).collect()),
            (Tag::Opaque, [word]) => Operand::Opaque(*word),
            (_, [slot]) if tag.is_id() => Operand::Id(module.handle(*slot)),
            (_, [word]) => Operand::Literal(*word),
            (_, [low, high]) => Operand::Literal64(u64::from(*high) << 32 | u64::from(*low)),
            _ => Operand::LongLiteral(words.to_vec()),
        }
    }

    /// All the operands that some tagged words encode.
    pub(crate) fn decode_all(module: &Module, words: &[u32], tags: &[Tag]) -> Vec<Operand> {
        let decode = |at: usize| {
            let more = tags[at + 1..].iter().take_while(|tag| **tag == Tag::More).count();
            Operand::decode(module, tags[at], &words[at..=at + more])
        };
        (0..words.len()).filter(|at| tags[*at] != Tag::More).map(decode).collect()
    }
}

macro_rules! operand_from {
    ($($source:ty => |$value:ident| $operand:expr;)*) => {$(
        impl From<$source> for Operand {
            #[inline]
            fn from($value: $source) -> Operand {
                $operand
            }
        }
    )*};
}

operand_from! {
    Inst => |inst| Operand::Id(inst);
    Type => |ty| Operand::Id(ty.0);
    Block => |block| Operand::Id(block.0);
    Function => |function| Operand::Id(function.0);
    u32 => |word| Operand::Literal(word);
    i32 => |word| Operand::Literal(word as u32);
    f32 => |number| Operand::Literal(number.to_bits());
    u64 => |words| Operand::Literal64(words);
    i64 => |words| Operand::Literal64(words as u64);
    f64 => |number| Operand::Literal64(number.to_bits());
    &str => |text| Operand::String(text.into());
    String => |text| Operand::String(text.into());
}

impl<E: Enumerant> From<E> for Operand {
    #[inline]
    fn from(value: E) -> Operand {
        Operand::Literal(value.word())
    }
}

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
        Encoding { op, head, flags: Flags::EMPTY, words: SmallVec::new(), tags: SmallVec::new() }
    }

    #[inline]
    pub(crate) fn push(&mut self, word: u32, tag: Tag) {
        self.words.push(word);
        self.tags.push(tag);
    }

    fn push_wide(&mut self, words: impl IntoIterator<Item = u32>, first: Tag) {
        for (i, word) in words.into_iter().enumerate() {
            self.push(word, if i == 0 { first } else { Tag::More });
            self.flags.set(Flags::WIDE, i > 0 || self.flags.has(Flags::WIDE));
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
            return Err(self.at(slot).error(ErrorKind::Edit, "it has no result to be an operand"));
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
}
