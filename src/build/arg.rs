//! What the builder's methods take: handles, Rust literals, and lists of them.

use crate::binary::pack_string;
use crate::grammar::Tag;
use crate::ir::{
    Block, BlockView, Function, FunctionView, Inst, Operand, Type, TypeKind, TypeView, View,
};
use crate::semantics::typing::Natural;
use crate::spv::Enumerant;
use smallvec::SmallVec;
use std::fmt;

/// An argument of the builder: a handle, a number, a boolean or an enumerant.
///
/// Where the instruction wants a value, a literal becomes a constant of the type that its context
/// requires, splatted if that is a vector; it is an error if it does not fit. Where the sign
/// does not matter, as in a sum or a bitwise operation, it is enough that its bits do. Where the
/// context leaves the type open, an integer keeps its Rust type and a float has 32 bits.
#[derive(Clone, Copy, Debug)]
pub struct Arg(pub(super) Kind);

#[derive(Clone, Copy, Debug)]
pub(super) enum Kind {
    Value(Inst),
    Number(Number),
    /// A word that is never a constant.
    Word(u32, Tag),
    /// A string with a NUL in it.
    BadText,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Number {
    /// A signed integer is sign-extended, and a float is an `f64`.
    pub(super) bits: u64,
    pub(super) natural: Natural,
}

impl Number {
    #[inline]
    pub(super) fn integer(self) -> Option<i128> {
        match self.natural {
            Natural::Int { signed: true, .. } => Some((self.bits as i64).into()),
            Natural::Int { .. } => Some(self.bits.into()),
            _ => None,
        }
    }

    /// The number that has the same bits in an integer type, if they fit. Otherwise itself.
    #[inline]
    pub(super) fn wrapped_for(self, ty: TypeView<'_>) -> Number {
        let (TypeKind::Int { width: width @ 1..=64, signed }, Some(value)) =
            (ty.scalar_kind(), self.integer())
        else {
            return self;
        };
        let half = 1i128 << (width - 1);
        let wrapped = match signed {
            true if (half..2 * half).contains(&value) => value - 2 * half,
            false if (-half..0).contains(&value) => value + 2 * half,
            _ => return self,
        };
        Number { bits: wrapped as u64, natural: Natural::Int { width: 64, signed } }
    }

    /// The number as a literal word, if it is a boolean or an integer from 0 to `u32::MAX`.
    #[inline]
    pub(super) fn word(self) -> Option<u32> {
        u32::try_from(self.bits).ok().filter(|_| self.natural != Natural::Float)
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.integer(), self.natural) {
            (Some(integer), _) => integer.fmt(f),
            (_, Natural::Bool) => (self.bits != 0).fmt(f),
            _ => write!(f, "{:?}", f64::from_bits(self.bits)),
        }
    }
}

impl Arg {
    /// A list as single arguments, for [`Builder::emit_as`](super::Builder::emit_as). A string
    /// becomes several.
    pub fn flatten(args: impl Args) -> impl Iterator<Item = Arg> {
        list(args).0.into_iter()
    }

    #[inline]
    pub(super) fn word(word: u32) -> Arg {
        Arg(Kind::Word(word, Tag::Literal))
    }

    pub(super) fn is_negative(self) -> bool {
        matches!(self.0, Kind::Number(number) if number.integer().is_some_and(|value| value < 0))
    }

    #[inline]
    pub(super) fn inst(self) -> Option<Inst> {
        if let Kind::Value(inst) = self.0 { Some(inst) } else { None }
    }
}

macro_rules! handle_args {
    ($($handle:ty),*) => {$(
        impl From<$handle> for Arg {
            #[inline]
            fn from(handle: $handle) -> Arg {
                Arg(Kind::Value(handle.into()))
            }
        }
    )*};
}

handle_args!(Inst, Type, Block, Function, View<'_>, TypeView<'_>, BlockView<'_>, FunctionView<'_>);

macro_rules! number_args {
    ($($number:ty => |$value:ident| $bits:expr, $natural:expr;)*) => {$(
        impl From<$number> for Arg {
            #[inline]
            fn from($value: $number) -> Arg {
                Arg(Kind::Number(Number { bits: $bits, natural: $natural }))
            }
        }
    )*};
}

number_args! {
    bool => |value| value.into(), Natural::Bool;
    f32 => |value| f64::from(value).to_bits(), Natural::Float;
    f64 => |value| value.to_bits(), Natural::Float;
    i8 => |value| value as u64, Natural::Int { width: 8, signed: true };
    i16 => |value| value as u64, Natural::Int { width: 16, signed: true };
    i32 => |value| value as u64, Natural::Int { width: 32, signed: true };
    i64 => |value| value as u64, Natural::Int { width: 64, signed: true };
    u8 => |value| value.into(), Natural::Int { width: 8, signed: false };
    u16 => |value| value.into(), Natural::Int { width: 16, signed: false };
    u32 => |value| value.into(), Natural::Int { width: 32, signed: false };
    u64 => |value| value, Natural::Int { width: 64, signed: false };
    usize => |value| value as u64, Natural::Int { width: 32, signed: false };
}

impl<E: Enumerant> From<E> for Arg {
    #[inline]
    fn from(value: E) -> Arg {
        value.word().into()
    }
}

/// Any number of arguments: one [`Arg`], a string, an [`Operand`], `()`, or a tuple, array, slice,
/// `Vec` or `Option` of these. Lists within lists are flattened.
pub trait Args {
    #[doc(hidden)]
    fn append_to(&self, list: &mut List);
}

/// Flattened arguments. No user can name it, which seals [`Args`].
#[derive(Debug)]
pub struct List(SmallVec<[Arg; 6]>);

impl std::ops::Deref for List {
    type Target = [Arg];

    #[inline]
    fn deref(&self) -> &[Arg] {
        &self.0
    }
}

impl List {
    fn push_words(&mut self, words: impl IntoIterator<Item = u32>, first: Tag) {
        let tags = std::iter::once(first).chain(std::iter::repeat(Tag::More));
        self.0.extend(words.into_iter().zip(tags).map(|(word, tag)| Arg(Kind::Word(word, tag))));
    }

    fn push_text(&mut self, bytes: &[u8]) {
        match bytes.contains(&0) {
            true => self.0.push(Arg(Kind::BadText)),
            false => self.push_words(pack_string(bytes), Tag::String),
        }
    }
}

#[inline]
pub(super) fn list(args: impl Args) -> List {
    let mut list = List(SmallVec::new());
    args.append_to(&mut list);
    list
}

impl<T: Into<Arg> + Copy> Args for T {
    #[inline]
    fn append_to(&self, list: &mut List) {
        list.0.push((*self).into());
    }
}

impl Args for &str {
    fn append_to(&self, list: &mut List) {
        list.push_text(self.as_bytes());
    }
}

impl Args for Operand {
    fn append_to(&self, list: &mut List) {
        match self {
            Operand::Id(inst) => inst.append_to(list),
            Operand::Literal(word) => list.push_words([*word], Tag::Literal),
            Operand::Literal64(n) => list.push_words([*n as u32, (n >> 32) as u32], Tag::Literal),
            Operand::LongLiteral(words) => list.push_words(words.iter().copied(), Tag::Literal),
            Operand::String(bytes) => list.push_text(bytes),
            Operand::Opaque(word) => list.push_words([*word], Tag::Opaque),
        }
    }
}

macro_rules! sequence_args {
    ($([$($length:ident)?] $sequence:ty),*) => {$(
        impl<T: Args $(, const $length: usize)?> Args for $sequence {
            #[inline]
            fn append_to(&self, list: &mut List) {
                self.iter().for_each(|each| each.append_to(list));
            }
        }
    )*};
}

sequence_args!([N] [T; N], [N] &[T; N], [] &[T], [] Vec<T>, [] &Vec<T>, [] Option<T>);

impl Args for () {
    #[inline]
    fn append_to(&self, _: &mut List) {}
}

macro_rules! tuple_args {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: Args, $($rest: Args),*> Args for ($first, $($rest,)*) {
            #[inline]
            #[allow(non_snake_case)]
            fn append_to(&self, list: &mut List) {
                let ($first, $($rest,)*) = self;
                $first.append_to(list);
                $($rest.append_to(list);)*
            }
        }
        tuple_args!($($rest)*);
    };
}

tuple_args!(A B C D E F G H I J K L);
