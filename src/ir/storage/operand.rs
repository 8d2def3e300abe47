//! Operands as values.

use crate::handle::{Block, Function, Inst, Type};
use crate::spv::Enumerant;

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
