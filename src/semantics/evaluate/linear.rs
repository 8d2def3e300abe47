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
