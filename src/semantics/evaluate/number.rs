//! Numeric constants as the bits of their components.

use super::float::decode_any;
use crate::ir::{TypeKind, TypeView, View, sign_extend};
use crate::spv::Op;
use smallvec::SmallVec;

/// The bits of each component of a scalar or vector, or of a matrix column by column.
pub(super) type Lanes = SmallVec<[u64; 4]>;

/// A numeric constant.
#[derive(Clone)]
pub(super) struct Number {
    /// The width of a component; one for a boolean.
    pub(super) width: u32,
    pub(super) lanes: Lanes,
}

/// The scalar type of a scalar, vector or matrix type, and how many of them it holds.
pub(super) fn shape(ty: TypeView<'_>) -> Option<(TypeView<'_>, usize)> {
    const MOST: u32 = 64;
    let (column, columns) = match ty.kind() {
        TypeKind::Matrix { column, count } => (column, count),
        _ => (ty, 1),
    };
    let count = column.lanes().checked_mul(columns).filter(|count| (1..=MOST).contains(count))?;
    Some((column.scalar(), count as usize))
}

pub(super) fn scalar_width(scalar: TypeView<'_>) -> Option<u32> {
    match scalar.kind() {
        TypeKind::Bool => Some(1),
        TypeKind::Int { width: width @ (8 | 16 | 32 | 64), .. } => Some(width),
        TypeKind::Float { width: width @ (16 | 32 | 64), encoding: None } => Some(width),
        _ => None,
    }
}

impl Number {
    pub(super) fn of(view: View<'_>) -> Option<Number> {
        let (scalar, count) = shape(view.ty().filter(|_| view.op().is_constant())?)?;
        let mut lanes = Lanes::new();
        let mut add = |part: View| {
            match part.op() {
                Op::ConstantNull => lanes.resize(lanes.len() + shape(part.ty()?)?.1, 0),
                Op::ConstantComposite => {
                    part.args()
                        .try_for_each(|lane| lane.constant_bits().map(|bits| lanes.push(bits)))?;
                }
                _ => lanes.push(part.constant_bits()?),
            }
            Some(())
        };
        match view.op() {
            Op::ConstantComposite => view.args().try_for_each(&mut add)?,
            _ => add(view)?,
        }
        Some(Number { width: scalar_width(scalar)?, lanes })
            .filter(|number| number.lanes.len() == count)
    }

    pub(super) fn splat(&self) -> Option<u64> {
        self.lanes.first().copied().filter(|first| self.lanes.iter().all(|lane| lane == first))
    }

    /// Component `i`; a scalar has the same in every place.
    pub(super) fn lane(&self, i: usize) -> Option<u64> {
        self.lanes.get(if self.lanes.len() == 1 { 0 } else { i }).copied()
    }
}

/// Applies `each` to the components of the arguments, one place at a time.
pub(super) fn lanewise(
    args: &[Number],
    count: usize,
    each: impl Fn(&[u64]) -> Option<u64>,
) -> Option<Lanes> {
    (0..count)
        .map(|i| each(&args.iter().map(|arg| arg.lane(i)).collect::<Option<Lanes>>()?))
        .collect()
}

/// Regroups the bits of all components into components of another width, lowest first.
pub(super) fn regroup(number: &Number, width: u32) -> Lanes {
    let bytes = number
        .lanes
        .iter()
        .flat_map(|lane| lane.to_le_bytes().into_iter().take(number.width as usize / 8));
    let bytes: SmallVec<[u8; 32]> = bytes.collect();
    let join = |part: &[u8]| part.iter().rev().fold(0, |bits, byte| bits << 8 | u64::from(*byte));
    bytes.chunks((width as usize / 8).max(1)).map(join).collect()
}

impl View<'_> {
    /// The bits of a scalar constant, or of a vector constant whose components are all the same.
    #[inline]
    pub fn splat_bits(self) -> Option<u64> {
        match self.op() {
            Op::ConstantComposite | Op::ConstantNull if self.ty()?.op() == Op::TypeVector => {
                Number::of(self)?.splat()
            }
            _ => self.constant_bits(),
        }
    }

    /// Whether it is an integer constant, or a vector of equal ones, with the bits of `value`.
    pub fn equals_int(self, value: i64) -> bool {
        self.splat_bits().is_some_and(|bits| match self.ty().map(|ty| ty.scalar().kind()) {
            Some(TypeKind::Int { width, .. }) => {
                bits == value as u64 || sign_extend(bits, width) == value
            }
            _ => false,
        })
    }

    /// Whether it is a float constant, or a vector of equal ones, that is exactly `value`.
    /// The two zeros differ.
    pub fn equals_float(self, value: f64) -> bool {
        self.splat_bits().is_some_and(|bits| match self.ty().map(|ty| ty.scalar().kind()) {
            Some(TypeKind::Float { width, encoding: None }) => {
                decode_any(bits, width).is_some_and(|found| found.to_bits() == value.to_bits())
            }
            _ => false,
        })
    }
}
