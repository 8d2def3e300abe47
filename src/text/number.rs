//! Literal numbers, to and from text.

use super::float::FloatFormat;
use crate::binary;
use crate::spv::Op;
use std::fmt;

/// A scalar type whose values have a spelling.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum NumberType {
    Int { width: u8, signed: bool },
    Float(FloatFormat),
}

impl NumberType {
    pub(super) const U32: NumberType = NumberType::Int { width: 32, signed: false };
    pub(super) const I32: NumberType = NumberType::Int { width: 32, signed: true };
    pub(super) const F32: NumberType = NumberType::Float(FloatFormat::Single);

    /// The number type that a type instruction declares.
    pub(super) fn of(words: &[u32]) -> Option<NumberType> {
        match (binary::opcode(words[0]), words) {
            (Op::TypeInt, &[_, _, width @ 1..=64, sign]) => {
                Some(NumberType::Int { width: width as u8, signed: sign != 0 })
            }
            (Op::TypeFloat, &[_, _, width, ref encoding @ ..]) => {
                FloatFormat::of(width, encoding.first().copied()).map(NumberType::Float)
            }
            _ => None,
        }
    }

    fn width(self) -> u32 {
        match self {
            NumberType::Int { width, .. } => width.into(),
            NumberType::Float(format) => format.width(),
        }
    }

    pub(super) fn words(self) -> usize {
        self.width().div_ceil(32) as usize
    }

    /// The low `width` bits, extended to 64 as the type's signedness asks.
    fn extend(self, bits: u64) -> u64 {
        let spare = 64 - self.width();
        match self {
            NumberType::Int { signed: true, .. } => ((bits << spare) as i64 >> spare) as u64,
            _ => bits << spare >> spare,
        }
    }

    /// The value in `words`, unless their count or their spare bits are wrong for the type.
    pub(super) fn value(self, words: &[u32]) -> Option<u64> {
        match (words, self.words()) {
            (&[word], 1) => Some(self.extend(word.into())).filter(|value| *value as u32 == word),
            (&[low, high], 2) => {
                let bits = u64::from(high) << 32 | u64::from(low);
                Some(bits).filter(|bits| self.extend(*bits) == *bits)
            }
            _ => None,
        }
    }

    pub(super) fn write(self, value: u64, out: &mut Vec<u8>) {
        match self {
            NumberType::Int { signed: true, .. } if (value as i64) < 0 => {
                out.push(b'-');
                write_decimal(value.wrapping_neg(), out);
            }
            NumberType::Int { .. } => write_decimal(value, out),
            NumberType::Float(format) => format.write(value, out),
        }
    }

    /// The value that `text` spells, extended to 64 bits.
    pub(super) fn parse(self, text: &[u8]) -> Result<u64, BadNumber> {
        let signed = match self {
            NumberType::Float(format) => return format.parse(text),
            NumberType::Int { signed, .. } => signed,
        };
        let (negative, digits) = split_sign(text);
        let magnitude = parse_unsigned(digits)?;
        let largest = u64::MAX >> (64 - self.width());
        // Bare hexadecimal spells a bit pattern, so it may set the sign bit.
        let is_pattern = matches!(text, [b'0', b'x' | b'X', ..]);
        let fits = match (signed, negative) {
            (false, true) => false,
            (true, true) => magnitude <= largest / 2 + 1,
            (true, false) if !is_pattern => magnitude <= largest / 2,
            _ => magnitude <= largest,
        };
        let bits = if negative { magnitude.wrapping_neg() } else { magnitude };
        if fits { Ok(self.extend(bits)) } else { Err(BadNumber::Range) }
    }
}

impl fmt::Display for NumberType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            NumberType::Int { width, signed: true } => write!(f, "a signed {width}-bit integer"),
            NumberType::Int { width, .. } => write!(f, "an unsigned {width}-bit integer"),
            NumberType::Float(format) => write!(f, "a float of {} bits", format.width()),
        }
    }
}

pub(super) enum BadNumber {
    Spelling,
    Range,
}

/// Whether `text` is negative, and the rest of it.
pub(super) fn split_sign(text: &[u8]) -> (bool, &[u8]) {
    match text {
        [b'-', rest @ ..] => (true, rest),
        [b'+', rest @ ..] => (false, rest),
        _ => (false, text),
    }
}

/// Reads decimal, `0x` hexadecimal or `0` octal digits, as C does.
pub(super) fn parse_unsigned(text: &[u8]) -> Result<u64, BadNumber> {
    let (radix, digits) = match text {
        [] | [b'0', b'x' | b'X'] => return Err(BadNumber::Spelling),
        [b'0', b'x' | b'X', digits @ ..] => (16, digits),
        [b'0', digits @ ..] => (8, digits),
        _ => (10, text),
    };
    digits.iter().try_fold(0u64, |value, digit| {
        let digit = char::from(*digit).to_digit(radix).ok_or(BadNumber::Spelling)?;
        let shifted = value.checked_mul(radix.into());
        shifted.and_then(|value| value.checked_add(digit.into())).ok_or(BadNumber::Range)
    })
}

/// The number of which `text` is the one plain decimal spelling.
#[inline]
pub(super) fn plain_decimal(text: &[u8]) -> Option<u32> {
    if !matches!(text, [b'0'] | [b'1'..=b'9', ..]) || text.len() > 10 {
        return None;
    }
    let add = |value: u64, digit: &u8| {
        digit.is_ascii_digit().then(|| value * 10 + u64::from(digit - b'0'))
    };
    text.iter().try_fold(0, add)?.try_into().ok()
}

#[inline]
pub(super) fn write_decimal(value: u64, out: &mut Vec<u8>) {
    out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
}

/// Writes the low `count` hexadecimal digits.
pub(super) fn write_hex(value: u64, count: u32, out: &mut Vec<u8>) {
    out.extend((0..count).rev().map(|at| b"0123456789abcdef"[(value >> (4 * at)) as usize & 15]));
}
