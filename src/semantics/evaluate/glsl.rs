//! `GLSL.std.450`. Transcendental functions come from `libm`, so every host gives the same bits.

use super::float::{decode, encode, product, round};
use super::linear::{Square, dot};
use super::number::{Lanes, Number, lanewise, regroup};
use crate::ir::sign_extend;
use crate::spv::GlslOp;
use smallvec::SmallVec;

type Reals = SmallVec<[f64; 4]>;

pub(super) fn evaluate(op: GlslOp, args: &[Number], width: u32, count: usize) -> Option<Lanes> {
    let from = args[0].width;
    if let (GlslOp::Ldexp, [_, exponent]) = (op, args) {
        return lanewise(args, count, |bits| {
            scaled(decode(bits[0], from)?, sign_extend(bits[1], exponent.width), width)
        });
    } else if args.iter().any(|arg| arg.width != from) {
        return None;
    }
    let reals =
        |bits: &[u64]| bits.iter().map(|bits| decode(*bits, from)).collect::<Option<Reals>>();
    let by_lane = lanewise(args, count, |bits| {
        integer(op, bits, from).or_else(|| encode(real(op, &reals(bits)?, width)?, width))
    });
    by_lane.or_else(|| packing(op, &args[0])).or_else(|| {
        let vectors: SmallVec<[Reals; 3]> =
            args.iter().map(|arg| reals(&arg.lanes)).collect::<Option<_>>()?;
        geometric(op, &vectors, width)?.into_iter().map(|value| encode(value, width)).collect()
    })
}

fn scaled(x: f64, exponent: i64, width: u32) -> Option<u64> {
    // Above this the result is undefined, and well below it a device may flush it to zero.
    let most = match width {
        16 => 16,
        32 => 128,
        _ => 1024,
    };
    let exponent = Some(exponent).filter(|own| (2 - most..=most).contains(own))?;
    let result = libm::ldexp(x, exponent as i32);
    round(result, width).filter(|own| own.is_finite() && (*own != 0.0 || x == 0.0))?;
    encode(result, width)
}

/// The two members of the result of `ModfStruct` or `FrexpStruct`.
pub(super) fn split(op: GlslOp, x: &Number) -> Option<[Lanes; 2]> {
    let parts = |bits: &u64| {
        let value = decode(*bits, x.width).filter(|own| own.is_finite())?;
        Some(match op {
            GlslOp::ModfStruct => {
                (encode(value.fract().copysign(value), x.width)?, encode(value.trunc(), x.width)?)
            }
            _ => {
                let (significand, exponent) = libm::frexp(value);
                (encode(significand, x.width)?, i64::from(exponent) as u64)
            }
        })
    };
    let (first, second) = x.lanes.iter().map(parts).collect::<Option<(Lanes, Lanes)>>()?;
    Some([first, second])
}

fn integer(op: GlslOp, args: &[u64], width: u32) -> Option<u64> {
    let sign = |bits: u64| sign_extend(bits, width);
    let highest = |bits: u64| bits.checked_ilog2().map_or(u64::MAX, u64::from);
    Some(match (op, args) {
        (GlslOp::SAbs, [a]) => sign(*a).unsigned_abs(),
        (GlslOp::SSign, [a]) => sign(*a).signum() as u64,
        (GlslOp::FindILsb, [a]) => highest(a & a.wrapping_neg()),
        (GlslOp::FindUMsb, [a]) => highest(*a),
        (GlslOp::FindSMsb, [a]) => highest(sign(*a).max(!sign(*a)) as u64),
        (GlslOp::UMin, [a, b]) => *a.min(b),
        (GlslOp::UMax, [a, b]) => *a.max(b),
        (GlslOp::SMin, [a, b]) => sign(*a).min(sign(*b)) as u64,
        (GlslOp::SMax, [a, b]) => sign(*a).max(sign(*b)) as u64,
        (GlslOp::UClamp, [a, low, high]) if low <= high => *a.clamp(low, high),
        (GlslOp::SClamp, [a, low, high]) if sign(*low) <= sign(*high) => {
            sign(*a).clamp(sign(*low), sign(*high)) as u64
        }
        _ => return None,
    })
}

/// `None` for zeros of both signs, of which a device may choose either.
fn pick(a: f64, b: f64, takes_a: bool) -> Option<f64> {
    (a != b || a.to_bits() == b.to_bits()).then_some(if takes_a { a } else { b })
}

fn real(op: GlslOp, args: &[f64], width: u32) -> Option<f64> {
    let r = |value: f64| round(value, width);
    let clamp =
        |x: f64, low: f64, high: f64| pick(x, low, x > low).and_then(|x| pick(x, high, x < high));
    match (op, args) {
        (_, [x]) => unary(op, *x).filter(|y| y.is_finite() || x.is_infinite()),
        (GlslOp::FMin | GlslOp::NMin, [a, b]) => pick(*a, *b, a < b),
        (GlslOp::FMax | GlslOp::NMax, [a, b]) => pick(*a, *b, a > b),
        (GlslOp::FClamp | GlslOp::NClamp, [x, low, high]) if low <= high => clamp(*x, *low, *high),
        (GlslOp::Step, [edge, x]) => Some(if x < edge { 0.0 } else { 1.0 }),
        _ if !args.iter().all(|arg| arg.is_finite()) => None,
        (GlslOp::Pow, [x, y]) if *x > 0.0 => {
            Some(libm::pow(*x, *y)).filter(|power| power.is_normal())
        }
        (GlslOp::Atan2, [y, x]) if *x != 0.0 || *y != 0.0 => Some(libm::atan2(*y, *x)),
        (GlslOp::FMix, [x, y, a]) => Some(r(product(*x, r(1.0 - a)?)?)? + r(product(*y, *a)?)?),
        // A device may or may not fuse it, so both ways must agree.
        (GlslOp::Fma, [a, b, c]) => {
            r(r(product(*a, *b)?)? + c).filter(|sum| r(libm::fma(*a, *b, *c)) == Some(*sum))
        }
        (GlslOp::SmoothStep, [low, high, x]) if low < high => {
            let t = clamp(r(r(x - low)? / r(high - low)?)?, 0.0, 1.0)?;
            product(r(product(t, t)?)?, r(3.0 - 2.0 * t)?)
        }
        _ => None,
    }
}

fn unary(op: GlslOp, x: f64) -> Option<f64> {
    Some(match op {
        GlslOp::FAbs => x.abs(),
        GlslOp::FSign if x != 0.0 => x.signum(),
        GlslOp::Floor => x.floor(),
        GlslOp::Ceil => x.ceil(),
        GlslOp::Trunc => x.trunc(),
        GlslOp::RoundEven => x.round_ties_even(),
        GlslOp::Round if x.fract().abs() != 0.5 => x.round(),
        GlslOp::Fract => x - x.floor(),
        GlslOp::Sqrt => x.sqrt(),
        _ if x.is_infinite() => return None,
        GlslOp::InverseSqrt if x > 0.0 => 1.0 / x.sqrt(),
        GlslOp::Radians => x * (std::f64::consts::PI / 180.0),
        GlslOp::Degrees => x * (180.0 / std::f64::consts::PI),
        GlslOp::Sin => libm::sin(x),
        GlslOp::Cos => libm::cos(x),
        GlslOp::Tan => libm::tan(x),
        GlslOp::Asin => libm::asin(x),
        GlslOp::Acos => libm::acos(x),
        GlslOp::Atan => libm::atan(x),
        GlslOp::Sinh => libm::sinh(x),
        GlslOp::Cosh => libm::cosh(x),
        GlslOp::Tanh => libm::tanh(x),
        GlslOp::Asinh => libm::asinh(x),
        // `libm` gives a number for some negative operands.
        GlslOp::Acosh if x >= 1.0 => libm::acosh(x),
        GlslOp::Atanh => libm::atanh(x),
        GlslOp::Exp => libm::exp(x),
        GlslOp::Exp2 => libm::exp2(x),
        GlslOp::Log => libm::log(x),
        GlslOp::Log2 => libm::log2(x),
        _ => return None,
    })
}

fn geometric(op: GlslOp, args: &[Reals], width: u32) -> Option<Reals> {
    let r = |value: f64| round(value, width);
    let inner = |a: &[f64], b: &[f64]| dot(a.iter().zip(b).map(|(a, b)| Some((*a, *b))), width);
    let length = |a: &[f64]| r(inner(a, a)?.sqrt()).filter(|length| length.is_finite());
    match (op, args) {
        (GlslOp::Length, [a]) => Some(Reals::from_slice(&[length(a)?])),
        (GlslOp::Distance, [a, b]) => {
            let difference: Reals =
                a.iter().zip(b).map(|(a, b)| r(a - b)).collect::<Option<_>>()?;
            Some(Reals::from_slice(&[length(&difference)?]))
        }
        (GlslOp::Normalize, [a]) => length(a).map(|length| a.iter().map(|x| x / length).collect()),
        (GlslOp::Cross, [a, b]) if a.len() == 3 && b.len() == 3 => {
            let minor =
                |(i, j): (usize, usize)| Some(r(product(a[i], b[j])?)? - r(product(b[i], a[j])?)?);
            [(1, 2), (2, 0), (0, 1)].into_iter().map(minor).collect()
        }
        (GlslOp::Reflect, [incident, normal]) => {
            let twice = r(2.0 * inner(normal, incident)?)?;
            incident.iter().zip(normal).map(|(i, n)| Some(i - r(product(twice, *n)?)?)).collect()
        }
        (GlslOp::FaceForward, [normal, incident, reference]) => {
            let sign = if inner(reference, incident)? < 0.0 { 1.0 } else { -1.0 };
            Some(normal.iter().map(|n| sign * n).collect())
        }
        (GlslOp::Refract, [incident, normal, eta]) if eta.len() == 1 => {
            let times = |a: f64, b: f64| r(product(a, b)?);
            let (eta, cosine) = (eta[0], inner(normal, incident)?);
            let k = r(1.0 - times(times(eta, eta)?, r(1.0 - times(cosine, cosine)?)?)?)?;
            if k < 0.0 {
                return Some(Reals::from_elem(0.0, incident.len()));
            }
            let factor = r(times(eta, cosine)? + r(k.sqrt())?)?;
            incident
                .iter()
                .zip(normal)
                .map(|(i, n)| Some(times(eta, *i)? - times(factor, *n)?))
                .collect()
        }
        (GlslOp::Determinant, [matrix]) => {
            Some(Reals::from_elem(Square::of(matrix, width)?.determinant, 1))
        }
        (GlslOp::MatrixInverse, [matrix]) => Square::of(matrix, width)?
            .inverse()
            .map(|own| r(own).filter(|own| own.is_finite()))
            .collect(),
        _ => None,
    }
}

fn packing(op: GlslOp, arg: &Number) -> Option<Lanes> {
    let unpack = |width: u32, each: &dyn Fn(u64) -> Option<f64>| -> Option<Lanes> {
        regroup(arg, width).into_iter().map(|part| encode(each(part)?, 32)).collect()
    };
    let pack = |width: u32, each: &dyn Fn(f64) -> Option<u64>| {
        let lanes = arg
            .lanes
            .iter()
            .map(|lane| each(decode(*lane, arg.width)?))
            .collect::<Option<Lanes>>()?;
        Some(regroup(&Number { width, lanes }, 32))
    };
    // The direction of a tie is the device's choice.
    let scale = |x: f64, low: f64, top: f64| {
        round(x.clamp(low, 1.0) * top, 32)
            .filter(|x| x.fract().abs() != 0.5)
            .map(|x| x.round() as i64 as u64)
    };
    match op {
        GlslOp::PackHalf2x16 => {
            pack(16, &|x| encode(x, 16).filter(|bits| decode(*bits, 16) == Some(x)))
        }
        GlslOp::PackUnorm4x8 => pack(8, &|x| scale(x, 0.0, 255.0)),
        GlslOp::PackSnorm4x8 => pack(8, &|x| scale(x, -1.0, 127.0)),
        GlslOp::PackUnorm2x16 => pack(16, &|x| scale(x, 0.0, 65535.0)),
        GlslOp::PackSnorm2x16 => pack(16, &|x| scale(x, -1.0, 32767.0)),
        GlslOp::UnpackHalf2x16 => unpack(16, &|bits| decode(bits, 16)),
        GlslOp::UnpackUnorm4x8 => unpack(8, &|bits| Some(bits as f64 / 255.0)),
        GlslOp::UnpackSnorm4x8 => {
            unpack(8, &|bits| Some((sign_extend(bits, 8) as f64 / 127.0).max(-1.0)))
        }
        GlslOp::UnpackUnorm2x16 => unpack(16, &|bits| Some(bits as f64 / 65535.0)),
        GlslOp::UnpackSnorm2x16 => {
            unpack(16, &|bits| Some((sign_extend(bits, 16) as f64 / 32767.0).max(-1.0)))
        }
        _ => None,
    }
}
