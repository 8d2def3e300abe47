//! Products of vectors and matrices, summed in order with each step rounded.

use super::float::{decode, encode, product, round};
use super::number::{Lanes, Number};
use crate::spv::Op;

pub(super) fn dot(pairs: impl Iterator<Item = Option<(f64, f64)>>, width: u32) -> Option<f64> {
    let mut terms = pairs.map(|pair| pair.and_then(|(a, b)| round(product(a, b)?, width)));
    let first = terms.next()??;
    terms.try_fold(first, |sum, term| round(sum + term?, width))
}

/// The result has `count` components; if it is a matrix, its columns have `rows` each.
pub(super) fn evaluate(op: Op, args: &[Number], rows: u32, count: usize) -> Option<Lanes> {
    // Every product is that of two matrices, once a vector is taken as a row or a column.
    let rows = if op == Op::MatrixTimesVector { count } else { rows as usize };
    match args {
        [a] if op == Op::Transpose => {
            (0..count).map(|i| a.lanes.get(i % rows * (count / rows) + i / rows).copied()).collect()
        }
        [a, b] if op != Op::Transpose => {
            let inner = a.lanes.len() / rows;
            let at = |number: &Number, i: usize| decode(*number.lanes.get(i)?, number.width);
            let element = |i: usize| {
                let pairs =
                    (0..inner).map(|k| at(a, k * rows + i % rows).zip(at(b, i / rows * inner + k)));
                encode(dot(pairs, a.width)?, a.width)
            };
            (0..count).map(element).collect()
        }
        _ => None,
    }
}

/// A square matrix that is far from singular, so that devices agree on it whatever their formula.
pub(super) struct Square<'a> {
    /// Column by column.
    elements: &'a [f64],
    size: usize,
    pub(super) determinant: f64,
}

impl<'a> Square<'a> {
    /// `None` for doubles too, which have no wider type to be computed in.
    pub(super) fn of(elements: &'a [f64], width: u32) -> Option<Square<'a>> {
        const MOST_CANCELLED: f64 = 16.0;
        let size = (2..=4).find(|size| size * size == elements.len()).filter(|_| width <= 32)?;
        let square = Square { elements, size, determinant: 0.0 };
        let (determinant, magnitude) = square.minor(0, 0);
        let is_sound = determinant.abs() * MOST_CANCELLED > magnitude
            && round(determinant, width)?.is_normal();
        is_sound.then_some(Square { determinant, ..square })
    }

    /// The determinant without the columns and rows in these masks, and the sum of its terms' sizes.
    fn minor(&self, columns: u32, rows: u32) -> (f64, f64) {
        let Some(column) = (0..self.size).find(|at| columns >> at & 1 == 0) else {
            return (1.0, 1.0);
        };
        let kept = (0..self.size).filter(|at| rows >> at & 1 == 0).zip([1.0, -1.0, 1.0, -1.0]);
        kept.fold((0.0, 0.0), |(sum, magnitude), (row, sign)| {
            let (element, rest) = (
                self.elements[column * self.size + row],
                self.minor(columns | 1 << column, rows | 1 << row),
            );
            (sum + sign * element * rest.0, magnitude + element.abs() * rest.1)
        })
    }

    pub(super) fn inverse(&self) -> impl Iterator<Item = f64> {
        (0..self.elements.len()).map(|at| {
            let (column, row) = (at / self.size, at % self.size);
            let sign = if (column + row) % 2 == 0 { 1.0 } else { -1.0 };
            // Adding zero makes a zero positive.
            sign * self.minor(1 << row, 1 << column).0 / self.determinant + 0.0
        })
    }
}
