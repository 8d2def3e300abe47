//! Edge values and seeded ones.

use crate::model::{Kind, Real, Scalar};
use fastrand::Rng;

pub const INTEGERS: [Kind; 4] = [Kind::Int(8), Kind::Int(16), Kind::Int(32), Kind::Int(64)];
pub const FLOATS: [Kind; 3] = [Kind::Float(16), Kind::Float(32), Kind::Float(64)];

pub fn seeded() -> Rng {
    Rng::with_seed(0x0723_0203)
}

pub fn real(kind: Kind, number: f64) -> Scalar {
    Real::nearest(number, kind.width()).into()
}

/// Every value of a narrow type.
pub fn all(kind: Kind) -> Vec<Scalar> {
    (0..1 << kind.width()).map(|bits| kind.wrap(bits)).collect()
}

pub fn edges(kind: Kind) -> Vec<Scalar> {
    let (width, top) = (i128::from(kind.width()), 1i128 << (kind.width() - 1));
    let bits = match kind {
        Kind::Bool => vec![0, 1],
        Kind::Int(_) => {
            let middle = 1 << (width / 2);
            vec![
                0,
                1,
                2,
                3,
                -1,
                -2,
                -3,
                width - 1,
                width,
                middle - 1,
                middle,
                top - 1,
                top,
                top + 1,
            ]
        }
        Kind::Float(_) => {
            let of = |number: f64| real(kind, number).unsigned();
            let (one, infinity) = (of(1.0), of(f64::INFINITY));
            let least_normal = 1 << real(kind, 0.0).real().fraction_bits();
            let signed = [0, least_normal, of(0.5), one, of(2.5), infinity - 1, infinity];
            let rest = [1, top + least_normal - 1, one - 1, one + 1, of(3.0), infinity + 1, -1];
            signed.into_iter().flat_map(|bits| [bits, top + bits]).chain(rest).collect()
        }
    };
    bits.into_iter().map(|bits| kind.wrap(bits)).collect()
}

/// A value of moderate size, on which float formulas neither overflow nor underflow.
pub fn moderate(kind: Kind, rng: &mut Rng) -> Scalar {
    match kind {
        Kind::Float(_) if rng.bool() => real(kind, f64::from(rng.i32(-24..=24)) / 4.0),
        Kind::Float(_) => real(kind, (rng.f64() - 0.5) * if rng.bool() { 2.0 } else { 20.0 }),
        _ => kind.wrap((rng.i64(..) >> rng.u32(64 - kind.width()..64)).into()),
    }
}

pub fn any(kind: Kind, rng: &mut Rng) -> Scalar {
    if rng.u8(..3) == 0 { kind.wrap(rng.u64(..).into()) } else { moderate(kind, rng) }
}

/// Every way to take one value from each list.
pub fn combinations(lists: &[Vec<Scalar>]) -> Vec<Vec<Scalar>> {
    lists.iter().fold(vec![Vec::new()], |starts, list| {
        let extend = |start: &Vec<Scalar>, last: &Scalar| [start, &[*last][..]].concat();
        starts.iter().flat_map(|start| list.iter().map(move |last| extend(start, last))).collect()
    })
}

/// Combinations of edges, all of them for up to two operands, and then seeded operands.
pub fn operands(kinds: &[Kind]) -> Vec<Vec<Scalar>> {
    let (mut rng, edges) = (seeded(), kinds.iter().map(|kind| edges(*kind)).collect::<Vec<_>>());
    let mut rows = if kinds.len() <= 2 { combinations(&edges) } else { Vec::new() };
    for _ in 0..if kinds.len() <= 2 { 0 } else { 600 } {
        let pick = |edges: &Vec<Scalar>| match rng.u8(..4) {
            0 => moderate(edges[0].kind, &mut rng),
            _ => edges[rng.usize(..edges.len())],
        };
        rows.push(edges.iter().map(pick).collect());
    }
    rows.extend((0..100).map(|_| kinds.iter().map(|kind| any(*kind, &mut rng)).collect()));
    rows
}

/// Values of `from`, with those around the limits of `to` and around its ties.
pub fn for_conversion(from: Kind, to: Kind) -> Vec<Scalar> {
    if from == Kind::Int(8) {
        return all(from);
    }
    let mut rng = seeded();
    let marks: Vec<f64> = match to {
        Kind::Float(width) => {
            let step = 0.5f64.powi(real(to, 0.0).real().fraction_bits() as i32);
            let ties = [1.0 + step / 2.0, 1.0 + 1.5 * step, 2.0 - step / 2.0];
            let least = if width == 16 { -14 } else { -126 };
            let exponents = [least - 1, least, 0, 13, 15, 30, 62, 127];
            exponents.into_iter().flat_map(|e| ties.map(|tie| tie * 2f64.powi(e))).collect()
        }
        _ => {
            let limits = [to.width() - 1, to.width()].map(|e| 2f64.powi(e as i32));
            let around = limits.into_iter().flat_map(|x| [x - 1.0, x - 0.5, x, x + 0.5, x + 1.0]);
            around.chain([0.5, 1.0, 1.5, 2.5]).collect()
        }
    };
    let near = |mark: f64| {
        let bits =
            if let Kind::Float(_) = from { real(from, mark).unsigned() } else { mark as i128 };
        // The last is a little more than a step of `f32`, through which a narrowing may pass.
        let beyond = if from == Kind::Float(64) { (1 << 29) + 1 } else { 2 };
        [-1, 0, 1, beyond].map(|offset| from.wrap(bits.saturating_add(offset)))
    };
    let marks = marks.into_iter().flat_map(|mark| [mark, -mark]).flat_map(near);
    edges(from).into_iter().chain(marks).chain((0..40).map(|_| any(from, &mut rng))).collect()
}
