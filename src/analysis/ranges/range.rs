//! What is known of one integer: two intervals and some bits.

use crate::ir::sign_extend;

/// The values that an integer may have. It holds bounds for both readings of its bits, since
/// instructions choose the sign and types do not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ValueRange {
    width: u32,
    unsigned: [u64; 2],
    signed: [i64; 2],
    zeros: u64,
    ones: u64,
}

pub(super) fn mask(width: u32) -> u64 {
    u64::MAX.unbounded_shr(64 - width)
}

impl ValueRange {
    /// How many bits the integer has.
    pub fn width(self) -> u32 {
        self.width
    }

    /// Its bounds as an unsigned number.
    pub fn unsigned(self) -> std::ops::RangeInclusive<u64> {
        self.unsigned[0]..=self.unsigned[1]
    }

    /// Its bounds as a signed number.
    pub fn signed(self) -> std::ops::RangeInclusive<i64> {
        self.signed[0]..=self.signed[1]
    }

    /// The bits that are always clear.
    pub fn zeros(self) -> u64 {
        self.zeros
    }

    /// The bits that are always set.
    pub fn ones(self) -> u64 {
        self.ones
    }

    /// Whether it may have these bits.
    pub fn contains(self, bits: u64) -> bool {
        self.unsigned().contains(&bits)
            && self.signed().contains(&sign_extend(bits, self.width))
            && bits & self.zeros == 0
            && !bits & self.ones == 0
    }

    /// Its only value, if it has just one.
    pub fn only(self) -> Option<u64> {
        (self.unsigned[0] == self.unsigned[1]).then_some(self.unsigned[0])
    }

    pub(super) fn full(width: u32) -> ValueRange {
        let most = (mask(width) >> 1) as i64;
        ValueRange {
            width,
            unsigned: [0, mask(width)],
            signed: [-most - 1, most],
            zeros: 0,
            ones: 0,
        }
    }

    pub(super) fn exactly(width: u32, bits: u64) -> ValueRange {
        ValueRange::with_bits(width, !bits, bits)
    }

    pub(super) fn with_bits(width: u32, zeros: u64, ones: u64) -> ValueRange {
        let full = ValueRange::full(width);
        ValueRange { zeros: zeros & mask(width), ones: ones & mask(width), ..full }
            .tightened()
            .unwrap_or(full)
    }

    /// The low bits of the numbers from `least` to `most`.
    pub(super) fn wrapping(width: u32, [least, most]: [i128; 2]) -> ValueRange {
        let mut range = ValueRange::full(width);
        let bits = [least, most].map(|bound| bound as u64 & mask(width));
        if least >> width == most >> width {
            range.unsigned = bits;
        }
        let turn = |bound: i128| ((bound >> (width - 1)) + 1) >> 1;
        if turn(least) == turn(most) {
            range.signed = bits.map(|bits| sign_extend(bits, width));
        }
        range.tightened().unwrap_or(ValueRange::full(width))
    }

    pub(super) fn bounds(self, is_signed: bool) -> [i128; 2] {
        if is_signed { self.signed.map(i128::from) } else { self.unsigned.map(i128::from) }
    }

    /// How many of the lowest bits are known.
    pub(super) fn known_low_bits(self) -> u32 {
        (self.zeros | self.ones).trailing_ones()
    }

    /// What lies in both, if anything does.
    pub(super) fn meet(self, other: ValueRange) -> Option<ValueRange> {
        let ([a, b], [c, d]) = (self.unsigned, other.unsigned);
        let ([e, f], [g, h]) = (self.signed, other.signed);
        let (zeros, ones) = (self.zeros | other.zeros, self.ones | other.ones);
        ValueRange {
            width: self.width,
            unsigned: [a.max(c), b.min(d)],
            signed: [e.max(g), f.min(h)],
            zeros,
            ones,
        }
        .tightened()
    }

    /// Two true statements about one value, as one.
    pub(super) fn and(self, other: ValueRange) -> ValueRange {
        self.meet(other).unwrap_or(self)
    }

    /// What lies in either.
    pub(super) fn join(self, other: ValueRange) -> ValueRange {
        let ([a, b], [c, d]) = (self.unsigned, other.unsigned);
        let ([e, f], [g, h]) = (self.signed, other.signed);
        let (zeros, ones) = (self.zeros & other.zeros, self.ones & other.ones);
        ValueRange {
            width: self.width,
            unsigned: [a.min(c), b.max(d)],
            signed: [e.min(g), f.max(h)],
            zeros,
            ones,
        }
    }

    /// Moves each bound that has grown since `before` on to the next of `stops`, or to its end.
    pub(super) fn widened(self, before: ValueRange, stops: &[i128]) -> ValueRange {
        let full = ValueRange::full(self.width);
        let widen = |is_signed| {
            let ([least, most], old) = (self.bounds(is_signed), before.bounds(is_signed));
            let [lowest, highest] = full.bounds(is_signed);
            let stops = stops.iter().copied().chain([lowest, 0, full.signed[1].into(), highest]);
            let stops = stops.filter(|stop| (lowest..=highest).contains(stop));
            let below = stops.clone().filter(|stop| *stop <= least && least < old[0]).max();
            let above = stops.filter(|stop| *stop >= most && most > old[1]).min();
            [below.unwrap_or(least), above.unwrap_or(most)]
        };
        let low = mask(self.known_low_bits());
        let wide = ValueRange {
            width: self.width,
            unsigned: widen(false).map(|bound| bound as u64),
            signed: widen(true).map(|bound| bound as i64),
            zeros: self.zeros & low,
            ones: self.ones & low,
        };
        wide.tightened().unwrap_or(full)
    }

    /// Lets each of the three parts learn from the others. `None` if they leave no value.
    fn tightened(mut self) -> Option<ValueRange> {
        let (width, sign) = (self.width, 1u64 << (self.width - 1));
        let signed = |bits: u64| sign_extend(bits, width);
        for _ in 0..2 {
            let (least, most) = (self.ones, !self.zeros & mask(width));
            // Both bounds move inwards until their lowest bits are the known ones.
            let low = mask(self.known_low_bits());
            let [a, b] = [self.unsigned[0].max(least), self.unsigned[1].min(most)];
            self.unsigned = [
                a.checked_add(least.wrapping_sub(a) & low)?,
                b.checked_sub(b.wrapping_sub(least) & low)?,
            ];
            let unknown_sign = sign & !(self.zeros | self.ones);
            let [c, d] = [signed(least | unknown_sign), signed(most & !unknown_sign)];
            self.signed = [self.signed[0].max(c), self.signed[1].min(d)];

            let ([a, b], [c, d]) = (self.unsigned, self.signed);
            if a > b || c > d || self.zeros & self.ones != 0 {
                return None;
            }
            if (a ^ b) & sign == 0 {
                self.signed = [c.max(signed(a)), d.min(signed(b))];
            }
            if (c < 0) == (d < 0) {
                self.unsigned = [a.max(c as u64 & mask(width)), b.min(d as u64 & mask(width))];
            }
            let [a, b] = self.unsigned;
            let shared = mask(width) & !mask(64 - (a ^ b).leading_zeros());
            (self.zeros, self.ones) = (self.zeros | !a & shared, self.ones | a & shared);
        }
        (self.unsigned[0] <= self.unsigned[1] && self.signed[0] <= self.signed[1]).then_some(self)
    }
}
