//! `GLSL.std.450`. Formulas are rounded at each step; other functions come from the host, in `f64`.

use super::{Certainty, Device, Kind, Real, Scalar, Value};
use rustc_apfloat::Round;
use spvgen::spv::GlslOp;
use std::f64::consts::PI;

/// One component of the result. `None` if it is undefined.
pub fn compute(op: GlslOp, args: &[Scalar], device: &Device) -> Option<Scalar> {
    match args[0].kind {
        Kind::Float(_) => {
            let reals: Vec<Real> = args.iter().map(|arg| device.admit(arg.real())).collect();
            real(op, &reals, device).map(Scalar::from)
        }
        kind => integer(op, args).map(|number| kind.wrap(number)),
    }
}

fn integer(op: GlslOp, args: &[Scalar]) -> Option<i128> {
    let (u, s) = (|i: usize| args[i].unsigned(), |i: usize| args[i].signed());
    let places = |bit: i128| (0..args[0].kind.width().into()).filter(move |n| u(0) >> n & 1 == bit);
    Some(match op {
        GlslOp::SAbs => s(0).abs(),
        GlslOp::SSign => i128::from(s(0) > 0) - i128::from(s(0) < 0),
        GlslOp::FindILsb => places(1).min().unwrap_or(-1),
        GlslOp::FindUMsb => places(1).max().unwrap_or(-1),
        GlslOp::FindSMsb => places((s(0) >= 0).into()).max().unwrap_or(-1),
        GlslOp::UMin => u(0).min(u(1)),
        GlslOp::SMin => s(0).min(s(1)),
        GlslOp::UMax => u(0).max(u(1)),
        GlslOp::SMax => s(0).max(s(1)),
        GlslOp::UClamp => (u(1) <= u(2)).then(|| u(0).max(u(1)).min(u(2)))?,
        GlslOp::SClamp => (s(1) <= s(2)).then(|| s(0).max(s(1)).min(s(2)))?,
        _ => panic!("the model lacks {op:?}"),
    })
}

impl Device {
    /// Both in order. The sign of a zero may be ignored, so either may come first.
    fn sorted(&self, x: Real, y: Real) -> [Real; 2] {
        self.varies_if(x != y && x.get() == y.get());
        if y.get() < x.get() { [y, x] } else { [x, y] }
    }

    fn clamp(&self, x: Real, low: Real, high: Real) -> Real {
        self.sorted(self.sorted(x, low)[1], high)[0]
    }

    fn round_either_way(&self, x: Real) -> Real {
        let nearest = self.whole(x, Round::NearestTiesToEven);
        self.varies_if((nearest.get() - x.get()).abs() == 0.5);
        nearest
    }

    fn sqrt(&self, x: Real) -> Real {
        self.narrow(x.get().sqrt(), x.width)
    }

    fn length(&self, x: &[Real]) -> Real {
        let length = self.sqrt(self.dot(x, x));
        self.varies_if(length.get().is_infinite());
        length
    }
}

fn real(op: GlslOp, args: &[Real], d: &Device) -> Option<Real> {
    let number = |number: f64| Real::nearest(number, args[0].width);
    Some(match (op, args) {
        (GlslOp::Round, &[x]) => d.round_either_way(x),
        (GlslOp::RoundEven, &[x]) => d.whole(x, Round::NearestTiesToEven),
        (GlslOp::Trunc, &[x]) => d.whole(x, Round::TowardZero),
        (GlslOp::Floor, &[x]) => d.whole(x, Round::TowardNegative),
        (GlslOp::Ceil, &[x]) => d.whole(x, Round::TowardPositive),
        (GlslOp::Fract, &[x]) => d.sub(x, d.whole(x, Round::TowardNegative)),
        (GlslOp::FAbs, &[x]) => x.magnitude(),
        (GlslOp::Sqrt, &[x]) => d.sqrt(x),
        (GlslOp::FSign, &[x]) => {
            d.varies_if(x.get() == 0.0);
            number(f64::from(x.get() > 0.0) - f64::from(x.get() < 0.0))
        }
        (GlslOp::FMin | GlslOp::NMin, &[x, y]) => d.sorted(x, y)[0],
        (GlslOp::FMax | GlslOp::NMax, &[x, y]) => d.sorted(x, y)[1],
        (GlslOp::FClamp | GlslOp::NClamp, &[_, low, high]) if low.get() > high.get() => {
            return None;
        }
        (GlslOp::FClamp | GlslOp::NClamp, &[x, low, high]) => d.clamp(x, low, high),
        (GlslOp::Step, &[edge, x]) => number(if x.get() < edge.get() { 0.0 } else { 1.0 }),
        _ => {
            // By default a device may ignore infinities in these.
            d.varies_if(args.iter().any(|arg| arg.get().is_infinite()));
            inexact(op, args, d)?
        }
    })
}

fn inexact(op: GlslOp, args: &[Real], d: &Device) -> Option<Real> {
    let number = |number: f64| Real::nearest(number, args[0].width);
    Some(match (op, args) {
        (GlslOp::FMix, &[x, y, a]) => d.add(d.mul(x, d.sub(number(1.0), a)), d.mul(y, a)),
        (GlslOp::Fma, &[a, b, c]) => {
            let in_two_steps = d.add(d.mul(a, b), c);
            d.varies_if(in_two_steps != d.fused(a, b, c));
            in_two_steps
        }
        (GlslOp::SmoothStep, &[edge0, edge1, _]) if edge0.get() >= edge1.get() => return None,
        (GlslOp::SmoothStep, &[edge0, edge1, x]) => {
            let t = d.clamp(d.div(d.sub(x, edge0), d.sub(edge1, edge0)), number(0.0), number(1.0));
            d.mul(d.mul(t, t), d.sub(number(3.0), d.mul(number(2.0), t)))
        }
        _ => {
            let result = function(op, args[0].get(), args[args.len() - 1].get())?;
            d.varies_if(result.is_infinite() || (op == GlslOp::Pow && result == 0.0));
            let is_exponential = matches!(op, GlslOp::Exp | GlslOp::Exp2);
            d.note_if(is_exponential && result == 0.0, Certainty::Vanished);
            d.narrow(result, args[0].width)
        }
    })
}

fn function(op: GlslOp, x: f64, second: f64) -> Option<f64> {
    Some(match op {
        GlslOp::Radians => x * PI / 180.0,
        GlslOp::Degrees => x * 180.0 / PI,
        GlslOp::Sin => x.sin(),
        GlslOp::Cos => x.cos(),
        GlslOp::Tan => x.tan(),
        GlslOp::Asin => x.asin(),
        GlslOp::Acos => x.acos(),
        GlslOp::Atan => x.atan(),
        GlslOp::Sinh => x.sinh(),
        GlslOp::Cosh => x.cosh(),
        GlslOp::Tanh => x.tanh(),
        GlslOp::Asinh => x.asinh(),
        GlslOp::Acosh => x.acosh(),
        GlslOp::Atanh => x.abs().atanh().copysign(x),
        GlslOp::Exp => x.exp(),
        GlslOp::Exp2 => x.exp2(),
        GlslOp::Log => x.ln(),
        GlslOp::Log2 => x.log2(),
        GlslOp::InverseSqrt => x.sqrt().recip(),
        GlslOp::Atan2 if x == 0.0 && second == 0.0 => return None,
        GlslOp::Atan2 => x.atan2(second),
        GlslOp::Pow if x < 0.0 || (x == 0.0 && second <= 0.0) => return None,
        GlslOp::Pow => x.powf(second),
        _ => panic!("the model lacks {op:?}"),
    })
}

/// The result, if the instruction is not computed per component.
pub fn compute_whole(op: GlslOp, args: &[&Value], shape: &Value, d: &Device) -> Option<Value> {
    let reals = |i: usize| args[i].scalars().into_iter().map(Scalar::real).collect::<Vec<_>>();
    let result: Vec<Real> = match op {
        GlslOp::Length => vec![d.length(&reals(0))],
        GlslOp::Distance => {
            let apart = reals(0).into_iter().zip(reals(1)).map(|(a, b)| d.sub(a, b));
            vec![d.length(&apart.collect::<Vec<_>>())]
        }
        GlslOp::Normalize => {
            let length = d.length(&reals(0));
            reals(0).into_iter().map(|x| d.div(x, length)).collect()
        }
        GlslOp::Cross => {
            let (x, y) = (reals(0), reals(1));
            vec![
                d.sub(d.mul(x[1], y[2]), d.mul(y[1], x[2])),
                d.sub(d.mul(x[2], y[0]), d.mul(y[2], x[0])),
                d.sub(d.mul(x[0], y[1]), d.mul(y[0], x[1])),
            ]
        }
        GlslOp::Reflect => {
            let (i, n) = (reals(0), reals(1));
            let factor = d.mul(Real::nearest(2.0, i[0].width), d.dot(&n, &i));
            i.iter().zip(n).map(|(i, n)| d.sub(*i, d.mul(factor, n))).collect()
        }
        GlslOp::FaceForward => {
            let faces = d.dot(&reals(2), &reals(1)).get() < 0.0;
            reals(0)
                .into_iter()
                .map(|n| if faces { d.admit(n) } else { d.admit(n).negated() })
                .collect()
        }
        GlslOp::Refract => {
            let (i, n, eta) = (reals(0), reals(1), reals(2)[0]);
            let (one, cosine) = (Real::nearest(1.0, eta.width), d.dot(&n, &i));
            let k = d.sub(one, d.mul(d.mul(eta, eta), d.sub(one, d.mul(cosine, cosine))));
            let bent = |(i, n): (&Real, Real)| match k.get() < 0.0 {
                true => Real::nearest(0.0, eta.width),
                false => d.sub(d.mul(eta, *i), d.mul(d.add(d.mul(eta, cosine), d.sqrt(k)), n)),
            };
            i.iter().zip(n).map(bent).collect()
        }
        _ => return packing(op, args[0], d),
    };
    let mut result = result.into_iter();
    Some(shape.map(&mut |_| result.next().unwrap().into()))
}

fn packing(op: GlslOp, arg: &Value, d: &Device) -> Option<Value> {
    // The width of a field, the least value, and the field that stands for one.
    let (width, least, one) = match op {
        GlslOp::PackSnorm4x8 | GlslOp::UnpackSnorm4x8 => (8, -1.0, Some(127.0)),
        GlslOp::PackUnorm4x8 | GlslOp::UnpackUnorm4x8 => (8, 0.0, Some(255.0)),
        GlslOp::PackSnorm2x16 | GlslOp::UnpackSnorm2x16 => (16, -1.0, Some(32767.0)),
        GlslOp::PackUnorm2x16 | GlslOp::UnpackUnorm2x16 => (16, 0.0, Some(65535.0)),
        GlslOp::PackHalf2x16 | GlslOp::UnpackHalf2x16 => (16, f64::NEG_INFINITY, None),
        _ => return None,
    };
    let (field, single) = (Kind::Int(width), |number: f64| Real::nearest(number, 32));
    let clamp = |x: Real| single(d.admit(x).get().clamp(least, 1.0));
    let pack = |x: Real| match one {
        Some(one) => field.wrap(d.round_either_way(d.mul(clamp(x), single(one))).get() as i128),
        None => {
            let half = d.convert(x, 16);
            // No direction of rounding is given.
            d.varies_if(half.get() != x.get());
            half.into()
        }
    };
    let unpack = |f: Scalar| match one {
        Some(one) => {
            let f = if least < 0.0 { f.signed() } else { f.unsigned() };
            clamp(d.div(single(f as f64), single(one)))
        }
        None => d.convert(f.real(), 32),
    };
    let places = (0..32).step_by(width as usize);
    Some(match arg {
        Value::Scalar(word) => {
            places.map(|at| Scalar::from(unpack(field.wrap(word.unsigned() >> at)))).collect()
        }
        Value::List(parts) => {
            let fields = parts.iter().map(|part| pack(part.scalar().real()).unsigned());
            Kind::Int(32).wrap(fields.zip(places).map(|(field, at)| field << at).sum()).into()
        }
    })
}
