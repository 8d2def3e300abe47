//! Compares what two runs left in a buffer or an image. Only what is declared as a float or as a
//! normalised channel may differ at all.

use spvgen::reflect::{BaseType, Member};
use spvgen::spv::ImageFormat;

/// How far apart floats may be, relative to the larger or to one. It allows for folded constants,
/// which are exact where the driver's own functions are not.
const TOLERANCE: f64 = 1e-3;

#[derive(Clone, Copy, Debug)]
enum Kind {
    Float,
    /// A channel narrower than the float written to it. A value on the edge between two of its
    /// steps may fall to either.
    Rounded {
        is_signed: bool,
    },
}

/// Places and sizes are in bits.
#[derive(Clone, Copy, Debug)]
struct Field {
    start: usize,
    width: usize,
    kind: Kind,
}

/// The parts of some bytes that need not be equal. By default there are none.
#[derive(Clone, Debug, Default)]
pub struct Tolerance(Vec<Field>);

impl Tolerance {
    /// For `size` bytes of 32-bit floats.
    pub fn of_floats(size: usize) -> Self {
        Tolerance::of_channels(&[32], Kind::Float, size)
    }

    /// For `size` bytes of an image whose sampled type is a float.
    pub fn of_texels(format: ImageFormat, size: usize) -> Self {
        use ImageFormat as F;
        let [unsigned, signed] = [false, true].map(|is_signed| Kind::Rounded { is_signed });
        let (widths, kind): (&[usize], _) = match format {
            F::Rgba16f | F::Rg16f | F::R16f => (&[16], Kind::Float),
            F::Rgba16 | F::Rg16 | F::R16 => (&[16], unsigned),
            F::Rgba8 | F::Rg8 | F::R8 => (&[8], unsigned),
            F::Rgba16Snorm | F::Rg16Snorm | F::R16Snorm => (&[16], signed),
            F::Rgba8Snorm | F::Rg8Snorm | F::R8Snorm => (&[8], signed),
            F::Rgb10A2 => (&[10, 10, 10, 2], unsigned),
            F::R11fG11fB10f => (&[11, 11, 10], unsigned),
            _ => (&[32], Kind::Float),
        };
        Tolerance::of_channels(widths, kind, size)
    }

    /// For a buffer of `size` bytes that holds a block.
    pub fn of_block(members: &[Member], size: usize) -> Self {
        let mut tolerance = Tolerance::default();
        tolerance.add_members(members, 0, size);
        tolerance
    }

    fn of_channels(widths: &[usize], kind: Kind, size: usize) -> Self {
        let fields = widths.iter().cycle().scan(0, |end, &width| {
            *end += width;
            (*end <= size * 8).then(|| Field { start: *end - width, width, kind })
        });
        Tolerance(fields.collect())
    }

    fn add_members(&mut self, members: &[Member], base: usize, size: usize) {
        for member in members {
            let width = member.ty.width as usize;
            for start in element_offsets(member, base, size) {
                self.add_members(&member.members, start, size);
                if member.ty.base == BaseType::Float && width >= 16 {
                    let offsets = number_offsets(member).map(|offset| (start + offset) * 8);
                    let inside = offsets.filter(|start| start + width <= size * 8);
                    self.0.extend(inside.map(|start| Field { start, width, kind: Kind::Float }));
                }
            }
        }
    }

    /// Describes the first difference that is too large.
    pub fn compare(&self, before: &[u8], after: &[u8]) -> Result<(), String> {
        assert_eq!(before.len(), after.len());
        let mut changed = Vec::from_iter(before.iter().zip(after).map(|(old, new)| old ^ new));
        for field in &self.0 {
            let (old, new) = (field.read(before), field.read(after));
            if !field.are_close(old, new) {
                let (at, [old, new]) = (field.start / 8, [old, new].map(|bits| field.value(bits)));
                return Err(format!("the number at byte {at} was {old} and is {new}"));
            }
            field.bits().for_each(|bit| changed[bit / 8] &= !(1 << (bit % 8)));
        }
        let Some(at) = changed.iter().position(|bits| *bits != 0) else { return Ok(()) };
        Err(format!("byte {at} is of no float, was {:#x} and is {:#x}", before[at], after[at]))
    }
}

/// Where each element of a member starts. A runtime array goes on to the end of the buffer.
fn element_offsets(member: &Member, base: usize, size: usize) -> Vec<usize> {
    member.ty.dimensions.iter().fold(vec![base + member.offset as usize], |starts, dimension| {
        let stride = dimension.stride.map_or(size, |stride| stride as usize).max(1);
        let length = if dimension.length == 0 { usize::MAX } else { dimension.length as usize };
        starts.into_iter().flat_map(|start| (start..size).step_by(stride).take(length)).collect()
    })
}

/// Where each number of a scalar, vector or matrix starts.
fn number_offsets(member: &Member) -> impl Iterator<Item = usize> {
    let (ty, stride) = (&member.ty, member.matrix_stride.unwrap_or(0));
    let (lines, length) = match member.row_major && ty.columns > 1 {
        true => (ty.components, ty.columns),
        false => (ty.columns, ty.components),
    };
    let bytes = ty.width / 8;
    (0..lines)
        .flat_map(move |line| (0..length).map(move |at| (line * stride + at * bytes) as usize))
}

impl Field {
    fn bits(self) -> std::ops::Range<usize> {
        self.start..self.start + self.width
    }

    fn read(self, bytes: &[u8]) -> u64 {
        self.bits()
            .rev()
            .fold(0, |value, bit| value << 1 | u64::from(bytes[bit / 8] >> (bit % 8) & 1))
    }

    fn value(self, bits: u64) -> f64 {
        let unused = 64 - self.width;
        match (self.kind, self.width) {
            (Kind::Float, 16) => half::f16::from_bits(bits as u16).into(),
            (Kind::Float, 32) => f32::from_bits(bits as u32).into(),
            (Kind::Float, _) => f64::from_bits(bits),
            (Kind::Rounded { is_signed: true }, _) => ((bits << unused) as i64 >> unused) as f64,
            (Kind::Rounded { is_signed: false }, _) => bits as f64,
        }
    }

    fn are_close(self, old: u64, new: u64) -> bool {
        let (a, b) = (self.value(old), self.value(new));
        let allowed = match self.kind {
            Kind::Float => TOLERANCE * a.abs().max(b.abs()).max(1.0),
            Kind::Rounded { .. } => 1.0,
        };
        a == b || (a.is_nan() && b.is_nan()) || (allowed.is_finite() && (a - b).abs() <= allowed)
    }
}
