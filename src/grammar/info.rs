//! The entries of the grammar.

use crate::spv::{Capability, Version};
use std::fmt;

/// An instruction of the core grammar or of an extended set.
#[derive(Debug)]
pub struct InstructionInfo {
    pub(crate) name: &'static str,
    pub(crate) number: u32,
    pub(crate) class: &'static str,
    pub(crate) operands: &'static [OperandInfo],
    pub(crate) aliases: &'static [&'static str],
    pub(crate) availability: Availability,
}

impl InstructionInfo {
    /// The name, such as `OpFAdd` or `Sqrt`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The opcode, or the number within the extended set.
    pub fn number(&self) -> u32 {
        self.number
    }

    /// The chapter that the specification prints it in, such as `Arithmetic`.
    pub fn class(&self) -> &'static str {
        self.class
    }

    /// The operands. Those of a core instruction include its result type and result.
    pub fn operands(&self) -> &'static [OperandInfo] {
        self.operands
    }

    /// Its other names.
    pub fn aliases(&self) -> &'static [&'static str] {
        self.aliases
    }

    /// What a module needs in order to use it.
    pub fn availability(&self) -> &Availability {
        &self.availability
    }

    /// The operands after the result type and the result.
    pub(crate) fn inputs(&self) -> &'static [OperandInfo] {
        let is_result = |operand: &&OperandInfo| {
            matches!(operand.kind.category, Category::ResultType | Category::Result)
        };
        &self.operands[self.operands.iter().take_while(is_result).count()..]
    }
}

/// One value of an enumeration, or one bit of a mask.
#[derive(Debug)]
pub struct EnumerantInfo {
    pub(crate) name: &'static str,
    pub(crate) value: u32,
    pub(crate) parameters: &'static [OperandInfo],
    pub(crate) aliases: &'static [&'static str],
    pub(crate) availability: Availability,
}

impl EnumerantInfo {
    /// The name, such as `StorageBuffer`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The word that encodes it.
    pub fn value(&self) -> u32 {
        self.value
    }

    /// The operands that follow it.
    pub fn parameters(&self) -> &'static [OperandInfo] {
        self.parameters
    }

    /// Its other names.
    pub fn aliases(&self) -> &'static [&'static str] {
        self.aliases
    }

    /// What a module needs in order to use it.
    pub fn availability(&self) -> &Availability {
        &self.availability
    }
}

/// The capabilities, extensions and versions that an instruction or enumerant depends on.
#[derive(Debug)]
pub struct Availability {
    pub(crate) capabilities: &'static [Capability],
    pub(crate) extensions: &'static [&'static str],
    pub(crate) first_version: Option<Version>,
    pub(crate) last_version: Option<Version>,
}

impl Availability {
    /// Any one of these enables the item. For a capability, it implies all of them instead.
    pub fn capabilities(&self) -> &'static [Capability] {
        self.capabilities
    }

    /// Any one of these makes the item available before its first version.
    pub fn extensions(&self) -> &'static [&'static str] {
        self.extensions
    }

    /// The first version that has the item without an extension, if any has.
    pub fn first_version(&self) -> Option<Version> {
        self.first_version
    }

    /// The last version that has the item, if it was removed.
    pub fn last_version(&self) -> Option<Version> {
        self.last_version
    }
}

/// An operand of an instruction, or a parameter of an enumerant.
#[derive(Debug)]
pub struct OperandInfo {
    pub(crate) name: &'static str,
    pub(crate) kind: &'static OperandKind,
    pub(crate) quantifier: Quantifier,
}

impl OperandInfo {
    /// The specification's name for it; may be empty.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// What it holds.
    pub fn kind(&self) -> &'static OperandKind {
        self.kind
    }

    /// How often it occurs.
    pub fn quantifier(&self) -> Quantifier {
        self.quantifier
    }
}

/// How often an operand occurs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Quantifier {
    /// Exactly once.
    One,
    /// Once or not at all.
    Optional,
    /// Any number of times.
    Repeated,
}

/// How the words of an [`OperandKind`] are to be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Category {
    /// The id of the result's type.
    ResultType,
    /// The result's id.
    Result,
    /// Any other id.
    Id,
    /// A literal integer.
    Integer,
    /// A literal 32-bit float.
    Float,
    /// A number whose width and meaning come from a type: a constant's value or a switch's case.
    TypedNumber,
    /// A literal string.
    String,
    /// The number of an extended instruction.
    ExtInstNumber,
    /// The opcode inside `OpSpecConstantOp`.
    SpecConstantOpcode,
    /// One value of an enumeration.
    Enum,
    /// Any bits of a mask.
    Mask,
    /// Two operands that repeat together.
    Pair,
}

/// A kind of operand, such as `IdRef` or `StorageClass`.
pub struct OperandKind {
    pub(crate) name: &'static str,
    pub(crate) category: Category,
    pub(crate) has_parameters: bool,
    pub(crate) enumerants: &'static [EnumerantInfo],
    pub(crate) parts: &'static [OperandInfo],
}

impl OperandKind {
    /// The grammar's name for the kind.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// How its words are to be read.
    pub fn category(&self) -> Category {
        self.category
    }

    /// The values of an enumeration or the bits of a mask, ascending.
    pub fn enumerants(&self) -> &'static [EnumerantInfo] {
        self.enumerants
    }

    /// The two halves of a pair.
    pub fn parts(&self) -> &'static [OperandInfo] {
        self.parts
    }

    /// The enumerant with exactly this value.
    #[inline]
    pub fn enumerant(&self, value: u32) -> Option<&'static EnumerantInfo> {
        // Core values count up from zero, so most sit at their own index.
        if let Some(info) = self.enumerants.get(value as usize)
            && info.value == value
        {
            return Some(info);
        }
        let at = self.enumerants.binary_search_by_key(&value, |info| info.value).ok()?;
        Some(&self.enumerants[at])
    }

    /// The enumerant with this name or alias.
    pub fn enumerant_named(&self, name: &str) -> Option<&'static EnumerantInfo> {
        self.enumerants.iter().find(|info| info.name == name || info.aliases.contains(&name))
    }

    /// What `word` selects: its enumerant, or each of its bits from the lowest. `None` is unknown.
    pub(crate) fn selected(
        &self,
        word: u32,
    ) -> impl Iterator<Item = Option<&'static EnumerantInfo>> {
        let is_mask = self.category == Category::Mask;
        let mut rest = Some(word).filter(|word| !is_mask || *word != 0);
        std::iter::from_fn(move || {
            let word = rest?;
            let value = if is_mask { word & word.wrapping_neg() } else { word };
            rest = Some(word ^ value).filter(|rest| *rest != 0);
            Some(self.enumerant(value))
        })
    }

    /// Writes a value by name where every part of it has one, or else as a number.
    pub(crate) fn write_value(&self, word: u32, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(info) = self.enumerant(word) {
            return f.pad(info.name);
        }
        let names: Option<Vec<&str>> = self.selected(word).map(|info| Some(info?.name)).collect();
        match names {
            Some(names) if !names.is_empty() => f.pad(&names.join("|")),
            _ => fmt::Display::fmt(&word, f),
        }
    }
}

/// Kinds of different sets can share a name, so a kind is equal only to itself.
impl PartialEq for OperandKind {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for OperandKind {}

impl fmt::Debug for OperandKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}
