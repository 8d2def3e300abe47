//! A digest of each opcode's grammar, with which most instructions decode by one table look-up.

use crate::spv::{Op, Section};

/// What one word of an instruction is. The last three are ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
pub(crate) enum Tag {
    /// The first word of a literal, or the word that holds the opcode.
    Literal,
    /// The first word of a string.
    String,
    /// A further word of a literal or string.
    More,
    /// A word that the grammar cannot explain.
    Opaque,
    /// Ids have the top bit, so that eight tags can be tested at once.
    Result = 0x80,
    Id = 0x81,
    /// The id that a name or decoration is about.
    Target = 0x82,
}

impl Tag {
    /// Whether the word holds an id, the result included.
    #[inline]
    pub(crate) fn is_id(self) -> bool {
        self >= Tag::Result
    }

    /// A bit for each of eight tags that is an id, the first lowest.
    #[inline(always)]
    pub(crate) fn id_bits(tags: &[Tag; 8]) -> u64 {
        let top_bits =
            u64::from_le_bytes(tags.map(|tag| tag as u8)) & u64::from_le_bytes([0x80; 8]);
        // The product moves each of them to its own place in the top byte.
        top_bits.wrapping_mul(0x0002_0408_1020_4081) >> 56
    }

    /// Whether the word refers to another instruction.
    #[inline]
    pub(crate) fn is_use(self) -> bool {
        self >= Tag::Id
    }

    /// The tag of an id at word `at` of `op`.
    #[inline]
    pub(crate) const fn of_id(op: Op, at: usize) -> Tag {
        let is_target = match op {
            _ if op.is_annotation() => at == 1,
            Op::GroupDecorate | Op::GroupMemberDecorate => at > 1,
            _ => false,
        };
        if is_target { Tag::Target } else { Tag::Id }
    }
}

/// What must still be checked when the length alone does not confirm [`Shape::tags`].
#[derive(Clone, Copy)]
pub(crate) enum Tail {
    None,
    /// A string starts at this word and must end with the instruction.
    String(u8),
    /// An enumerant at this word has the parameters that this row of the counts gives.
    Parameters(u8, u8),
    /// The operands are those of an extended instruction.
    Extended,
}

/// What an instruction does to the structure of a module.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// Belongs in a block, or in a graph.
    Body,
    /// Belongs in a block or among the globals.
    BodyOrGlobal,
    /// Belongs in [`Shape::section`].
    Global,
    Terminator,
    Extended,
    /// `OpLine` and `OpNoLine`.
    Line,
    /// `OpFunction`, `OpFunctionParameter`, `OpFunctionEnd` and `OpLabel`.
    Structure,
    Unknown,
}

#[repr(align(32))]
pub(crate) struct Shape {
    pub(crate) tags: [Tag; Shape::WIDTH],
    /// Bit `n` is set if `tags` describes every instruction of `n` words.
    lengths: u16,
    /// The same, where every operand is also one word.
    narrow_lengths: u16,
    pub(crate) tail: Tail,
    pub(crate) role: Role,
    /// Where it can stand without further thought: a bit for each section and part of a function.
    pub(crate) homes: u16,
    pub(crate) section: Option<Section>,
    /// The number of words before the first operand.
    pub(crate) head: u8,
    pub(crate) has_type: bool,
    pub(crate) has_result: bool,
    pub(crate) is_type: bool,
}

include!(concat!(env!("OUT_DIR"), "/shapes.rs"));

impl Shape {
    pub(crate) const WIDTH: usize = 16;
    pub(crate) const IN_BLOCK: u16 = 1 << 15;
    pub(crate) const BEFORE_BLOCKS: u16 = 1 << 14;
    pub(crate) const AFTER_BLOCK: u16 = 1 << 13;
    pub(crate) const ENDS_BLOCK: u16 = 1 << 12;

    const UNKNOWN: Shape = Shape {
        role: Role::Unknown,
        homes: 0,
        ..Shape::new(Op::Nop, false, false, false, 0, Tail::None, [Tag::Literal; Shape::WIDTH])
    };

    /// The bit of [`Shape::homes`] for a section. Those after the globals have none.
    #[inline]
    pub(crate) const fn in_section(section: usize) -> u16 {
        const { assert!(1 << (Section::Globals as u16) < Shape::ENDS_BLOCK) };
        if section <= Section::Globals as usize { 1 << section } else { 0 }
    }

    const fn new(
        op: Op,
        has_type: bool,
        has_result: bool,
        is_named_type: bool,
        lengths: u16,
        tail: Tail,
        mut tags: [Tag; Shape::WIDTH],
    ) -> Shape {
        let (mut at, mut narrow_lengths) = (0, lengths);
        while at < Shape::WIDTH {
            if matches!(tags[at], Tag::More) {
                narrow_lengths &= u16::MAX >> (15 - at);
            }
            if matches!(tags[at], Tag::Id) {
                tags[at] = Tag::of_id(op, at);
            }
            at += 1;
        }
        let section = op.home(is_named_type);
        let role = match op {
            Op::Function | Op::FunctionParameter | Op::FunctionEnd | Op::Label => Role::Structure,
            Op::Line | Op::NoLine => Role::Line,
            Op::Undef | Op::PoisonKHR => Role::BodyOrGlobal,
            _ if op.is_variable() => Role::BodyOrGlobal,
            _ if op.is_ext_inst() => Role::Extended,
            _ if op.is_terminator() => Role::Terminator,
            _ if section.is_some() => Role::Global,
            _ => Role::Body,
        };
        let homes = match (role, section) {
            (Role::Body | Role::Extended, _) => Shape::IN_BLOCK,
            (Role::Terminator, _) => Shape::ENDS_BLOCK,
            _ if matches!(op, Op::Label) => Shape::BEFORE_BLOCKS | Shape::AFTER_BLOCK,
            _ if matches!(op, Op::FunctionParameter) => Shape::BEFORE_BLOCKS,
            (Role::BodyOrGlobal, _) => {
                Shape::IN_BLOCK | Shape::in_section(Section::Globals as usize)
            }
            (Role::Global, Some(Section::Imports)) => 0,
            (Role::Global, Some(section)) => Shape::in_section(section as usize),
            _ => 0,
        };
        let head = 1 + has_type as u8 + has_result as u8;
        let is_type = is_named_type && has_result;
        Shape {
            tags,
            lengths,
            narrow_lengths,
            tail,
            role,
            homes,
            section,
            head,
            has_type,
            has_result,
            is_type,
        }
    }

    #[inline]
    pub(crate) fn of(op: Op) -> &'static Shape {
        BY_OPCODE.get(usize::from(op.0)).unwrap_or_else(|| &SHAPES[super::row_of(op)])
    }

    /// Whether an instruction of `len` words is described by [`Shape::tags`], whatever they hold.
    #[inline]
    pub(crate) fn fits(&self, len: usize) -> bool {
        len < Shape::WIDTH && self.lengths >> len & 1 != 0
    }

    /// [`Shape::fits`] and not [`Shape::is_wide`].
    #[inline]
    pub(crate) fn fits_narrowly(&self, len: usize) -> bool {
        len < Shape::WIDTH && u32::from(self.narrow_lengths) >> len & 1 != 0
    }

    /// Whether an operand has several words, in an instruction that [`Shape::tags`] describes.
    #[inline]
    pub(crate) fn is_wide(&self, len: usize) -> bool {
        self.tags[len.wrapping_sub(1) % Shape::WIDTH] == Tag::More
    }

    /// Whether [`Shape::tags`] describes this instruction, which ends in a string or an enumerant.
    #[inline(always)]
    pub(crate) fn fits_tail(&self, words: &[u32]) -> bool {
        let word = |at: usize| words.get(at).copied().unwrap_or(0);
        words.len() <= Shape::WIDTH
            && (self.fits_parameters(words.len(), word) || self.fits_string(words))
    }

    /// `word` gives a word of an instruction of `len` words, and anything past its end.
    #[inline(always)]
    pub(crate) fn fits_parameters(&self, len: usize, word: impl Fn(usize) -> u32) -> bool {
        let Tail::Parameters(at, row) = self.tail else { return false };
        let count = PARAMETER_COUNTS[usize::from(row)].get(word(at.into()) as usize);
        count.is_some_and(|count| usize::from(at) + 1 + usize::from(*count) == len)
    }

    #[inline(always)]
    pub(crate) fn fits_string(&self, words: &[u32]) -> bool {
        let has_zero_byte = |word: &u32| word.wrapping_sub(0x0101_0101) & !word & 0x8080_8080 != 0;
        let Tail::String(at) = self.tail else { return false };
        let Some([rest @ .., last]) = words.get(usize::from(at)..) else { return false };
        has_zero_byte(last) && !rest.iter().any(has_zero_byte)
    }
}
