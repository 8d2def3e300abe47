//! The values of the OCP microscaling formats, which have no infinities and at most 256 patterns.

use crate::spv::FPEncoding;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Microscaling {
    /// A sign and these fields. The top exponent holds numbers like any other.
    Float { exponent_bits: u32, fraction_bits: u32 },
    /// An exponent alone. SPIRV-Tools spells its NaN as the next power of two.
    Scale,
    /// Two's complement, in 64ths.
    Fixed,
}

impl Microscaling {
    pub(super) fn of(width: u32, encoding: FPEncoding) -> Option<Microscaling> {
        let float =
            |exponent_bits, fraction_bits| Microscaling::Float { exponent_bits, fraction_bits };
        let format = match encoding {
            FPEncoding::Float4E2M1EXT => float(2, 1),
            FPEncoding::Float6E2M3EXT => float(2, 3),
            FPEncoding::Float6E3M2EXT => float(3, 2),
            FPEncoding::Float8UnsignedE8M0EXT => Microscaling::Scale,
            FPEncoding::MXInt8EXT => Microscaling::Fixed,
            _ => return None,
        };
        (format.width() == width).then_some(format)
    }

    pub(super) fn width(self) -> u32 {
        match self {
            Microscaling::Float { exponent_bits, fraction_bits } => {
                1 + exponent_bits + fraction_bits
            }
            _ => 8,
        }
    }

    pub(super) fn value(self, bits: u64) -> f64 {
        match self {
            Microscaling::Scale => libm::ldexp(1.0, i32::from(bits as u8) - 127),
            Microscaling::Fixed => f64::from(bits as i8) / 64.0,
            Microscaling::Float { exponent_bits, fraction_bits } => {
                let field = |from: u32, count: u32| (bits >> from) as i32 & ((1 << count) - 1);
                let (biased, bias) =
                    (field(fraction_bits, exponent_bits), (1 << (exponent_bits - 1)) - 1);
                let significand = field(0, fraction_bits) | i32::from(biased > 0) << fraction_bits;
                let size =
                    libm::ldexp(significand.into(), biased.max(1) - bias - fraction_bits as i32);
                if field(self.width() - 1, 1) == 0 { size } else { -size }
            }
        }
    }

    /// The pattern of a value that is in range, rounded toward zero. A scale must be exact.
    pub(super) fn bits(self, value: f64) -> Option<u64> {
        let all = (0..1 << self.width()).map(|bits| (bits, self.value(bits)));
        let same_side = all.filter(|(_, own)| *own == 0.0 || own.signum() == value.signum());
        let is_in_range = same_side.clone().any(|(_, own)| own.abs() >= value.abs());
        let (bits, nearest) = same_side
            .filter(|(_, own)| own.abs() <= value.abs())
            .max_by(|(_, a), (_, b)| (a * value.signum()).total_cmp(&(b * value.signum())))?;
        (is_in_range && (self != Microscaling::Scale || nearest == value)).then_some(bits)
    }
}
