//! The entries of the grammar.

use crate::spv::{Capability, Version};
use std::fmt;

/// A struct that the generated tables fill, with a public getter for each field.
macro_rules! entry {
    ($(#[$doc:meta])* $name:ident $(with $needs:ident)? { $($(#[$about:meta])* $field:ident: $ty:ty,)* }) => {
        $(#[$doc])*
        #[derive(Debug)]
        pub struct $name {
            $(pub(crate) $field: $ty,)*
            $(pub(crate) $needs: Availability,)?
        }

        impl $name {
            $($(#[$about])* pub fn $field(&self) -> $ty {
                self.$field
            })*

            $(/// What a module needs in order to use it.
            pub fn $needs(&self) -> &Availability {
                &self.$needs
            })?
        }
    };
}

entry! {
    /// An instruction of the core grammar or of an extended set.
    InstructionInfo with availability {
        /// The name, such as `OpFAdd` or `Sqrt`.
        name: &'static str,
        /// The opcode, or the number within the extended set.
        number: u32,
        /// The chapter that the specification prints it in, such as `Arithmetic`.
        class: &'static str,
        /// The operands. Those of a core instruction include its result type and result.
        operands: &'static [OperandInfo],
        /// Its other names.
        aliases: &'static [&'static str],
    }
}

impl InstructionInfo {
    /// The operands after the result type and the result.
    pub(crate) fn inputs(&self) -> &'static [OperandInfo] {
        let is_result = |operand: &&OperandInfo| {
            matches!(operand.kind.category, Category::ResultType | Category::Result)
        };
        &self.operands[self.operands.iter().take_while(is_result).count()..]
    }
}

entry! {
    /// One value of an enumeration, or one bit of a mask.
    EnumerantInfo with availability {
        /// The name, such as `StorageBuffer`.
        name: &'static str,
        /// The word that encodes it.
        value: u32,
        /// The operands that follow it.
        parameters: &'static [OperandInfo],
        /// Its other names.
        aliases: &'static [&'static str],
    }
}

entry! {
    /// The capabilities, extensions and versions that an instruction or enumerant depends on.
    Availability {
        /// Any one of these enables the item. For a capability, it implies all of them instead.
        capabilities: &'static [Capability],
        /// Any one of these makes the item available before its first version.
        extensions: &'static [&'static str],
        /// The first version that has the item without an extension, if any has.
        first_version: Option<Version>,
        /// The last version that has the item, if it was removed.
        last_version: Option<Version>,
    }
}

entry! {
    /// An operand of an instruction, or a parameter of an enumerant.
    OperandInfo {
        /// The specification's name for it; may be empty.
        name: &'static str,
        /// What it holds.
        kind: &'static OperandKind,
        /// How often it occurs.
        quantifier: Quantifier,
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
