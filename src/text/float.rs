//! Floating-point literals, to and from text.
//!
//! Infinities and NaNs are hexadecimal floats with the exponent one past the largest.

use super::microscaling::Microscaling;
use super::number::{BadNumber, split_sign, write_decimal, write_hex};
use crate::spv::FPEncoding;
use std::io::Write;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum FloatFormat {
    Micro(Microscaling),
    E4M3,
    E5M2,
    Half,
    Brain,
    Single,
    Double,
}

impl FloatFormat {
    /// The format that the operands of `OpTypeFloat` select.
    pub(super) fn of(width: u32, encoding: Option<u32>) -> Option<FloatFormat> {
        Some(match (width, encoding.map(FPEncoding)) {
            (8, Some(FPEncoding::Float8E4M3EXT)) => FloatFormat::E4M3,
            (8, Some(FPEncoding::Float8E5M2EXT)) => FloatFormat::E5M2,
            (16, Some(FPEncoding::BFloat16KHR)) => FloatFormat::Brain,
            (16, None) => FloatFormat::Half,
            (32, None) => FloatFormat::Single,
            (64, None) => FloatFormat::Double,
            (width, encoding) => FloatFormat::Micro(Microscaling::of(width, encoding?)?),
        })
    }

    /// The bits of the exponent and of the fraction.
    fn fields(self) -> (u32, u32) {
        match self {
            FloatFormat::E4M3 => (4, 3),
            FloatFormat::E5M2 => (5, 2),
            FloatFormat::Half => (5, 10),
            FloatFormat::Brain => (8, 7),
            FloatFormat::Single => (8, 23),
            // Its text is that of the equal double.
            FloatFormat::Double | FloatFormat::Micro(_) => (11, 52),
        }
    }

    pub(super) fn width(self) -> u32 {
        match self {
            FloatFormat::Micro(format) => format.width(),
            _ => 1 + self.fields().0 + self.fields().1,
        }
    }

    fn bias(self) -> i64 {
        (1 << (self.fields().0 - 1)) - 1
    }

    fn sign_bit(self) -> u64 {
        1 << (self.width() - 1)
    }

    /// The magnitude as `significand * 2^exponent`.
    fn unpack(self, bits: u64) -> (u64, i64) {
        let fraction_bits = self.fields().1;
        let fraction = bits & ((1 << fraction_bits) - 1);
        let scale = self.bias() + i64::from(fraction_bits);
        match (bits & (self.sign_bit() - 1)) >> fraction_bits {
            0 => (fraction, 1 - scale),
            biased => (fraction | 1 << fraction_bits, biased as i64 - scale),
        }
    }

    /// The bits of `significand * 2^exponent`, rounded toward zero. Overflow gives infinity.
    fn pack(self, significand: u64, exponent: i64) -> u64 {
        let Some((fraction, exponent)) = normalize(significand, exponent) else { return 0 };
        let (biased, fraction_bits) = (exponent + self.bias(), self.fields().1);
        let fraction = fraction >> (64 - fraction_bits);
        match biased {
            ..=0 => (fraction | 1 << fraction_bits) >> (1 - biased).min(63),
            _ if exponent > self.bias() + 1 => self.infinity(),
            _ => (biased as u64) << fraction_bits | fraction,
        }
    }

    fn infinity(self) -> u64 {
        self.sign_bit() - (1 << self.fields().1)
    }

    pub(super) fn write(self, bits: u64, out: &mut Vec<u8>) {
        if let FloatFormat::Micro(format) = self {
            let value = format.value(bits);
            out.extend(value.is_sign_negative().then_some(b'-'));
            return FloatFormat::Double.write_hexadecimal(value.to_bits(), out);
        }
        if bits & self.sign_bit() != 0 {
            out.push(b'-');
        }
        let (single, double) = (f32::from_bits(bits as u32).abs(), f64::from_bits(bits).abs());
        match self {
            FloatFormat::Single if single.is_normal() || single == 0.0 => {
                write_general(single.into(), 9, out);
            }
            FloatFormat::Double if double.is_normal() || double == 0.0 => {
                write_general(double, 17, out);
            }
            _ => self.write_hexadecimal(bits, out),
        }
    }

    fn write_hexadecimal(self, bits: u64, out: &mut Vec<u8>) {
        let (significand, exponent) = self.unpack(bits);
        let Some((fraction, exponent)) = normalize(significand, exponent) else {
            return out.extend_from_slice(b"0x0p+0");
        };
        out.extend_from_slice(b"0x1");
        if fraction != 0 {
            let zeros = fraction.trailing_zeros() / 4;
            out.push(b'.');
            write_hex(fraction >> (4 * zeros), 16 - zeros, out);
        }
        out.extend_from_slice(if exponent < 0 { b"p-" } else { b"p+" });
        write_decimal(exponent.unsigned_abs(), out);
    }

    pub(super) fn parse(self, text: &[u8]) -> Result<u64, BadNumber> {
        if let FloatFormat::Micro(format) = self {
            let value = f64::from_bits(FloatFormat::Double.parse(text)?);
            return format.bits(value).ok_or(BadNumber::Range);
        }
        let (negative, text) = split_sign(text);
        let magnitude = match text {
            [b'0', b'x' | b'X', digits @ ..] => {
                let (significand, exponent) =
                    parse_hexadecimal(digits).ok_or(BadNumber::Spelling)?;
                self.pack(significand, exponent)
            }
            [b'0'..=b'9' | b'.', ..] => {
                self.parse_decimal(str::from_utf8(text).map_err(|_| BadNumber::Spelling)?)?
            }
            _ => return Err(BadNumber::Spelling),
        };
        Ok(if negative { magnitude | self.sign_bit() } else { magnitude })
    }

    /// A narrow format is rounded to nearest as a 32-bit float and then toward zero.
    fn parse_decimal(self, text: &str) -> Result<u64, BadNumber> {
        let (bits, fits) = if self == FloatFormat::Double {
            let value: f64 = text.parse().map_err(|_| BadNumber::Spelling)?;
            (value.to_bits(), value.is_finite())
        } else {
            let value: f32 = text.parse().map_err(|_| BadNumber::Spelling)?;
            let (significand, exponent) = FloatFormat::Single.unpack(value.to_bits().into());
            let bits = self.pack(significand, exponent);
            // E4M3 has no infinity: its top exponent holds numbers, up to 448.
            (bits, if self == FloatFormat::E4M3 { value <= 448.0 } else { bits < self.infinity() })
        };
        if fits { Ok(bits) } else { Err(BadNumber::Range) }
    }
}

/// A non-zero `significand * 2^exponent` as `1.fraction * 2^exponent`, the fraction at the top.
fn normalize(significand: u64, exponent: i64) -> Option<(u64, i64)> {
    let top = significand.checked_ilog2()?;
    Some((significand << (63 - top) << 1, exponent + i64::from(top)))
}

/// Reads what follows `0x` as `significand * 2^exponent`, dropping digits that no format holds.
fn parse_hexadecimal(text: &[u8]) -> Option<(u64, i64)> {
    let (digits, power) = text.split_at(text.iter().position(|byte| matches!(byte, b'p' | b'P'))?);
    let (negative, power) = split_sign(&power[1..]);
    if power.is_empty() || !power.iter().all(u8::is_ascii_digit) {
        return None;
    }
    let power =
        power.iter().fold(0, |sum, digit| (sum * 10 + i64::from(digit - b'0')).min(1 << 40));
    let (mut significand, mut exponent) = (0u64, if negative { -power } else { power });
    let mut after_point = false;
    for byte in digits {
        if *byte == b'.' && !after_point {
            after_point = true;
            continue;
        }
        let digit = char::from(*byte).to_digit(16)?;
        if significand >> 60 == 0 {
            significand = significand << 4 | u64::from(digit);
        } else {
            exponent += 4;
        }
        exponent -= if after_point { 4 } else { 0 };
    }
    Some((significand, exponent))
}

/// Writes a finite value that is not negative as C's `%.{precision}g` does.
fn write_general(value: f64, precision: usize, out: &mut Vec<u8>) {
    if value < 1e9 && value as u32 as f64 == value {
        return write_decimal(value as u64, out);
    }
    let mut buffer = [0; 32];
    let mut rest = &mut buffer[..];
    write!(rest, "{value:.*e}", precision - 1).expect("seventeen digits and an exponent fit");
    let end = 32 - rest.len();
    let (negative, power) = split_sign(&buffer[precision + 2..end]);
    let power = power.iter().fold(0, |sum, digit| sum * 10 + usize::from(digit - b'0'));
    // Moving the first digit onto the point leaves the digits in one run.
    buffer[1] = buffer[0];
    let digits = &buffer[1..=precision];
    let significant = digits.iter().rposition(|digit| *digit != b'0').map_or(1, |last| last + 1);
    let is_scientific = if negative { power > 4 } else { power >= precision };
    if negative && !is_scientific {
        out.extend_from_slice(&b"0.000"[..=power]);
        return out.extend_from_slice(&digits[..significant]);
    }
    let whole = if is_scientific { 1 } else { power + 1 };
    out.extend_from_slice(&digits[..whole]);
    if significant > whole {
        out.push(b'.');
        out.extend_from_slice(&digits[whole..significant]);
    }
    if is_scientific {
        out.extend_from_slice(if negative { b"e-" } else { b"e+" });
        out.extend((power < 10).then_some(b'0'));
        write_decimal(power as u64, out);
    }
}
