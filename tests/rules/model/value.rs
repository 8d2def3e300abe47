//! Values of any type.

use super::Real;
use spvgen::ir::TypeView;
use spvgen::{Op, View};

/// A scalar type. Signedness belongs to operations, not to values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Bool,
    Int(u32),
    Float(u32),
}

impl Kind {
    pub fn width(self) -> u32 {
        match self {
            Kind::Bool => 1,
            Kind::Int(width) | Kind::Float(width) => width,
        }
    }

    /// The scalar with the low-order bits of `number`.
    pub fn wrap(self, number: i128) -> Scalar {
        Scalar { kind: self, bits: Some((number & ((1 << self.width()) - 1)) as u64) }
    }

    pub fn undefined(self) -> Scalar {
        Scalar { kind: self, bits: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scalar {
    pub kind: Kind,
    /// `None` if the value is undefined.
    pub bits: Option<u64>,
}

impl Scalar {
    pub fn unsigned(self) -> i128 {
        self.bits.expect("a defined value") as i128
    }

    pub fn signed(self) -> i128 {
        let (number, range) = (self.unsigned(), 1 << self.kind.width());
        if number >= range / 2 { number - range } else { number }
    }

    pub fn real(self) -> Real {
        Real { width: self.kind.width(), bits: self.unsigned() as u64 }
    }

    fn is_nan(self) -> bool {
        matches!(self.kind, Kind::Float(_)) && self.bits.is_some() && self.real().get().is_nan()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Scalar(Scalar),
    /// The components, columns, elements or members.
    List(Vec<Value>),
}

impl From<Scalar> for Value {
    fn from(scalar: Scalar) -> Value {
        Value::Scalar(scalar)
    }
}

impl<T: Into<Value>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(members: I) -> Value {
        Value::List(members.into_iter().map(Into::into).collect())
    }
}

impl Value {
    /// The undefined value of a type, which also serves as its shape. Nothing is written through
    /// the pointers that matter here, so a pointer is modelled as what it points at.
    pub fn undefined(ty: TypeView<'_>) -> Value {
        let part = |index| Value::undefined(ty.arg(index).unwrap().as_type().unwrap());
        let count = match ty.op() {
            Op::TypeBool => return Kind::Bool.undefined().into(),
            Op::TypeInt => return Kind::Int(ty.literal(0).unwrap()).undefined().into(),
            Op::TypeFloat => return Kind::Float(ty.literal(0).unwrap()).undefined().into(),
            Op::TypePointer => return Value::undefined(ty.pointee().unwrap()),
            Op::TypeStruct => return (0..ty.operand_count()).map(part).collect(),
            Op::TypeVector | Op::TypeMatrix => ty.literal(1),
            _ => ty.arg(1).unwrap().literal(0),
        };
        Value::List(vec![part(0); count.unwrap() as usize])
    }

    /// A constant, with specialisation constants at their defaults.
    pub fn of_constant(constant: View<'_>) -> Value {
        let shape = Value::undefined(constant.ty().unwrap());
        let fill = |bits: u64| shape.map(&mut |scalar| scalar.kind.wrap(bits.into()));
        match constant.op() {
            Op::Undef => shape,
            Op::ConstantNull | Op::ConstantFalse | Op::SpecConstantFalse => fill(0),
            Op::ConstantTrue | Op::SpecConstantTrue => fill(1),
            Op::Constant | Op::SpecConstant => fill(constant.literal64(0).unwrap()),
            Op::ConstantComposite | Op::SpecConstantComposite => {
                constant.args().map(Value::of_constant).collect()
            }
            Op::ConstantCompositeReplicateEXT => constant
                .args()
                .cycle()
                .take(shape.members().len())
                .map(Value::of_constant)
                .collect(),
            _ => panic!("`{constant}` is not a constant"),
        }
    }

    pub fn scalar(&self) -> Scalar {
        match self {
            Value::Scalar(scalar) => *scalar,
            Value::List(_) => panic!("{self:?} is not a scalar"),
        }
    }

    /// A scalar is its own only member.
    pub fn members(&self) -> &[Value] {
        match self {
            Value::Scalar(_) => std::slice::from_ref(self),
            Value::List(members) => members,
        }
    }

    pub fn scalars(&self) -> Vec<Scalar> {
        match self {
            Value::Scalar(scalar) => vec![*scalar],
            Value::List(members) => members.iter().flat_map(Value::scalars).collect(),
        }
    }

    pub fn map(&self, each: &mut impl FnMut(Scalar) -> Scalar) -> Value {
        match self {
            Value::Scalar(scalar) => Value::Scalar(each(*scalar)),
            Value::List(members) => members.iter().map(|member| member.map(each)).collect(),
        }
    }

    /// Whether `other` may stand for it: anything for an undefined part, and any NaN for a NaN.
    pub fn admits(&self, other: &Value) -> bool {
        match (self, other) {
            (Value::Scalar(a), Value::Scalar(b)) => {
                a == b || (a.kind == b.kind && (a.bits.is_none() || (a.is_nan() && b.is_nan())))
            }
            (Value::List(a), Value::List(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.admits(b))
            }
            _ => false,
        }
    }
}
