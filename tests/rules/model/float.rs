//! IEEE 754 arithmetic, and the core float instructions on one component.

use super::{Certainty, Device, Kind, Scalar, integer};
use rustc_apfloat::ieee::{Double, Half, Single};
use rustc_apfloat::{Float, FloatConvert, Round, Status, StatusAnd};
use spvgen::Op;
use std::cmp::Ordering::{Equal, Greater, Less};

/// Evaluates the body with `F` as the format of this width.
macro_rules! in_format {
    ($width:expr, $F:ident => $body:expr) => {
        match $width {
            16 => {
                type $F = Half;
                $body
            }
            32 => {
                type $F = Single;
                $body
            }
            _ => {
                type $F = Double;
                $body
            }
        }
    };
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Real {
    pub width: u32,
    pub bits: u64,
}

impl From<Real> for Scalar {
    fn from(real: Real) -> Scalar {
        Scalar { kind: Kind::Float(real.width), bits: Some(real.bits) }
    }
}

impl Real {
    pub fn nearest(number: f64, width: u32) -> Real {
        Device::default().narrow(number, width)
    }

    pub fn fraction_bits(self) -> u32 {
        in_format!(self.width, F => F::PRECISION as u32 - 1)
    }

    /// Its exact value.
    pub fn get(self) -> f64 {
        match self.width {
            16 => {
                let wide: Double = self.unpack::<Half>().convert(&mut false).value;
                f64::from_bits(wide.to_bits() as u64)
            }
            32 => f32::from_bits(self.bits as u32).into(),
            _ => f64::from_bits(self.bits),
        }
    }

    pub fn negated(self) -> Real {
        Real { bits: self.bits ^ self.sign_bit(), ..self }
    }

    pub fn magnitude(self) -> Real {
        Real { bits: self.bits & !self.sign_bit(), ..self }
    }

    fn sign_bit(self) -> u64 {
        1 << (self.width - 1)
    }

    fn is_denormal(self) -> bool {
        (1..1 << self.fraction_bits()).contains(&self.magnitude().bits)
    }

    fn unpack<F: Float>(self) -> F {
        F::from_bits(self.bits.into())
    }
}

macro_rules! arithmetic {
    ($($name:ident => $method:ident),*) => {$(
        pub fn $name(&self, a: Real, b: Real) -> Real {
            let (a, b) = (self.admit(a), self.admit(b));
            in_format!(a.width, F => self.finish(a.unpack::<F>().$method(b.unpack(), self.round())))
        }
    )*};
}

impl Device {
    arithmetic!(add => add_r, sub => sub_r, mul => mul_r, div => div_r);

    fn round(&self) -> Round {
        self.rounding.unwrap_or(Round::NearestTiesToEven)
    }

    fn flush(&self, x: Real) -> Real {
        if !x.is_denormal() {
            return x;
        }
        self.varies_if(true);
        if self.flushes_denormals { Real { bits: x.bits & x.sign_bit(), ..x } } else { x }
    }

    /// An operand or a result, as it is seen here.
    pub fn admit(&self, x: Real) -> Real {
        self.varies_if(in_format!(x.width, F => x.unpack::<F>().is_nan()));
        self.flush(x)
    }

    fn finish<F: Float>(&self, StatusAnd { status, value }: StatusAnd<F>) -> Real {
        if status.contains(Status::INEXACT) {
            self.note_if(value.is_zero(), Certainty::Vanished);
            self.note_if(value.is_smallest_normalized(), Certainty::BarelyNormal);
        }
        self.admit(Real { width: F::BITS as u32, bits: value.to_bits() as u64 })
    }

    pub fn narrow(&self, number: f64, width: u32) -> Real {
        let wide = Double::from_bits(number.to_bits().into());
        in_format!(width, F => self.finish::<F>(wide.convert_r(self.round(), &mut false)))
    }

    pub fn convert(&self, x: Real, width: u32) -> Real {
        self.narrow(self.admit(x).get(), width)
    }

    pub fn whole(&self, x: Real, round: Round) -> Real {
        let x = self.admit(x);
        in_format!(x.width, F => {
            self.finish(Status::OK.and(x.unpack::<F>().round_to_integral(round).value))
        })
    }

    pub fn fused(&self, a: Real, b: Real, c: Real) -> Real {
        in_format!(a.width, F => {
            self.finish(a.unpack::<F>().mul_add_r(b.unpack(), c.unpack(), self.round()))
        })
    }

    /// The products are summed from the first to the last.
    pub fn dot(&self, a: &[Real], b: &[Real]) -> Real {
        assert_eq!(a.len(), b.len());
        let products = a.iter().zip(b).map(|(a, b)| self.mul(*a, *b));
        products.reduce(|sum, product| self.add(sum, product)).unwrap()
    }

    /// Only for positive operands is it certain, and then `OpFRem` and `OpFMod` are the same.
    fn remainder(&self, a: Real, b: Real) -> Option<Real> {
        if b.get() == 0.0 {
            return None;
        }
        let exact = in_format!(a.width, F => self.finish(a.unpack::<F>().c_fmod(b.unpack())));
        let times = self.whole(self.div(a, b), Round::TowardNegative);
        let by_formula = self.sub(a, self.mul(b, times));
        self.varies_if(by_formula != exact || a.get() <= 0.0 || b.get() < 0.0);
        Some(exact)
    }

    fn integer_of(&self, x: Real, to: Kind, is_signed: bool) -> Option<Scalar> {
        if x.get().is_nan() {
            return self.saturates.then(|| to.wrap(0));
        }
        let whole = self.whole(x, self.rounding.unwrap_or(Round::TowardZero)).get() as i128;
        let (least, most) = integer::range(to, is_signed);
        let held = whole.clamp(least, most);
        (held == whole || self.saturates).then(|| to.wrap(held))
    }

    fn real_of(&self, number: i128, width: u32) -> Real {
        in_format!(width, F => self.finish(F::from_i128_r(number, self.round())))
    }
}

pub fn compute(op: Op, args: &[Scalar], to: Kind, device: &Device) -> Option<Scalar> {
    let (a, b) = (args[0].real(), args[args.len() - 1].real());
    let real = match op {
        Op::FNegate => device.admit(a).negated(),
        Op::FAdd => device.add(a, b),
        Op::FSub => device.sub(a, b),
        Op::FMul | Op::VectorTimesScalar | Op::MatrixTimesScalar => device.mul(a, b),
        Op::FDiv => device.div(a, b),
        Op::FRem | Op::FMod => device.remainder(a, b)?,
        Op::FConvert => device.convert(a, to.width()),
        Op::QuantizeToF16 => device.convert(device.convert(a, 16), 32),
        Op::ConvertUToF => device.real_of(args[0].unsigned(), to.width()),
        Op::ConvertSToF => device.real_of(args[0].signed(), to.width()),
        Op::ConvertFToU => return device.integer_of(a, to, false),
        Op::ConvertFToS => return device.integer_of(a, to, true),
        Op::IsNan => return Some(to.wrap(a.get().is_nan().into())),
        Op::IsInf => return Some(to.wrap(a.get().is_infinite().into())),
        _ => return Some(to.wrap(compare(op, device.flush(a), device.flush(b)).into())),
    };
    Some(real.into())
}

fn compare(op: Op, a: Real, b: Real) -> bool {
    let holds_for: &[_] = match op {
        Op::FOrdEqual => &[Some(Equal)],
        Op::FUnordEqual => &[Some(Equal), None],
        Op::FOrdNotEqual => &[Some(Less), Some(Greater)],
        Op::FUnordNotEqual => &[Some(Less), Some(Greater), None],
        Op::FOrdLessThan => &[Some(Less)],
        Op::FUnordLessThan => &[Some(Less), None],
        Op::FOrdGreaterThan => &[Some(Greater)],
        Op::FUnordGreaterThan => &[Some(Greater), None],
        Op::FOrdLessThanEqual => &[Some(Less), Some(Equal)],
        Op::FUnordLessThanEqual => &[Some(Less), Some(Equal), None],
        Op::FOrdGreaterThanEqual => &[Some(Greater), Some(Equal)],
        Op::FUnordGreaterThanEqual => &[Some(Greater), Some(Equal), None],
        Op::Ordered => &[Some(Less), Some(Equal), Some(Greater)],
        Op::Unordered => &[None],
        _ => panic!("the model lacks {op:?}"),
    };
    holds_for.contains(&in_format!(a.width, F => a.unpack::<F>().partial_cmp(&b.unpack())))
}
