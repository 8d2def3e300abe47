//! Scalars and vectors: what one is, and patterns that say what one must be.

use super::describe::article;
use crate::error::Result;
use crate::ir::{Module, NONE, Slot, Type, TypeView};
use crate::spv::Op;
use std::fmt;

const IS_BOOL: u8 = 1;
const IS_INT: u8 = 2;
const IS_FLOAT: u8 = 4;
/// The lanes of a cooperative matrix, or of a vector whose length awaits specialisation.
pub(super) const UNCOUNTED: u32 = u32::MAX;

/// A type as arithmetic sees it. One that is neither a scalar nor made of scalars has no class.
#[derive(Clone, Copy)]
pub(crate) struct Numeric {
    pub(crate) ty: Slot,
    pub(crate) scalar: Slot,
    pub(crate) width: u32,
    pub(crate) lanes: u32,
    pub(crate) signed: bool,
    class: u8,
}

impl Numeric {
    #[inline(always)]
    pub(crate) fn of(ty: TypeView<'_>) -> Numeric {
        let (scalar, lanes) = match ty.op() {
            Op::TypeVector => match ty.raw_operands() {
                (&[scalar, lanes], [tag, _]) if tag.is_id() => (Some(ty.module.at(scalar)), lanes),
                _ => (None, 0),
            },
            Op::TypeBool | Op::TypeInt | Op::TypeFloat => (Some(ty.0), 1),
            _ => Numeric::of_rare(ty),
        };
        let scalar = scalar.unwrap_or(ty.0);
        let (class, width, signed) = match (scalar.op(), scalar.raw_operands().0) {
            (Op::TypeFloat, [width, ..]) => (IS_FLOAT, *width, false),
            (Op::TypeInt, [width, signed]) => (IS_INT, *width, *signed != 0),
            (Op::TypeBool, _) => (IS_BOOL, 0, false),
            _ => (0, 0, false),
        };
        Numeric { ty: ty.slot(), scalar: scalar.slot(), width, lanes, signed, class }
    }

    #[inline(never)]
    fn of_rare(ty: TypeView<'_>) -> (Option<crate::ir::View<'_>>, u32) {
        match ty.op() {
            Op::TypeVectorIdEXT => {
                let count = ty.arg(1).and_then(|count| count.constant_bits()?.try_into().ok());
                (ty.arg(0), count.unwrap_or(UNCOUNTED))
            }
            Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV => (ty.arg(0), UNCOUNTED),
            _ => (None, 1),
        }
    }

    pub(crate) fn is_bool(self) -> bool {
        self.class == IS_BOOL
    }

    pub(crate) fn is_int(self) -> bool {
        self.class == IS_INT
    }

    pub(crate) fn is_float(self) -> bool {
        self.class == IS_FLOAT
    }

    /// Any number of this type's components.
    #[inline]
    pub(super) fn components(self) -> Want {
        Want { classes: self.class, scalar: self.scalar, ..ANY }
    }

    /// This type, or for integers one that differs only in signedness.
    #[inline]
    pub(super) fn any_sign(self) -> Want {
        Want { classes: self.class, ..ANY }.bits(self.width).lanes(self.lanes).prefer(self)
    }
}

/// A set of scalar and vector types, and the one to choose when nothing else decides.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Want {
    classes: u8,
    must_be_unsigned: bool,
    /// Zero for any.
    width: u32,
    fewest_lanes: u32,
    most_lanes: u32,
    /// The exact component type, if there is one.
    scalar: Slot,
    usual_signed: Option<bool>,
    /// Zero for no preference.
    usual_width: u32,
    usual_lanes: u32,
}

pub(crate) const ANY: Want = Want {
    classes: IS_BOOL | IS_INT | IS_FLOAT,
    must_be_unsigned: false,
    width: 0,
    fewest_lanes: 1,
    most_lanes: UNCOUNTED,
    scalar: NONE,
    usual_signed: None,
    usual_width: 0,
    usual_lanes: 1,
};

pub(super) const BOOLS: Want = Want { classes: IS_BOOL, ..ANY };
pub(super) const INTS: Want = Want { classes: IS_INT, ..ANY };
pub(super) const UINTS: Want = Want { must_be_unsigned: true, ..INTS };
pub(super) const FLOATS: Want = Want { classes: IS_FLOAT, ..ANY };
pub(super) const NUMBERS: Want = Want { classes: IS_INT | IS_FLOAT, ..ANY };
pub(super) const INTS_OR_BOOLS: Want = Want { classes: IS_INT | IS_BOOL, ..ANY };
pub(super) const BOOL: Want = BOOLS.scalar();
pub(super) const INT: Want = INTS.scalar();
pub(super) const FLOAT: Want = FLOATS.scalar();
pub(super) const INT32: Want = INT.bits(32);
pub(super) const UINT32: Want = UINTS.scalar().bits(32);
pub(super) const FLOAT32: Want = FLOAT.bits(32);

/// The type that a number has when its context leaves the choice open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Natural {
    Bool,
    Int { width: u8, signed: bool },
    Float,
}

impl Want {
    pub(super) const fn scalar(self) -> Want {
        self.lanes(1)
    }

    pub(super) const fn vector(self) -> Want {
        self.at_least(2)
    }

    pub(super) const fn lanes(self, lanes: u32) -> Want {
        Want { fewest_lanes: lanes, most_lanes: lanes, usual_lanes: lanes, ..self }
    }

    pub(super) const fn at_least(self, lanes: u32) -> Want {
        Want { fewest_lanes: lanes, most_lanes: UNCOUNTED, usual_lanes: lanes, ..self }
    }

    pub(super) const fn at_most(self, most_lanes: u32) -> Want {
        Want { most_lanes, ..self }
    }

    pub(super) const fn bits(self, width: u32) -> Want {
        Want { width, ..self }
    }

    pub(super) const fn usually_signed(self, signed: bool) -> Want {
        Want { usual_signed: Some(signed), ..self }
    }

    pub(super) const fn usually_bits(self, usual_width: u32) -> Want {
        Want { usual_width, ..self }
    }

    pub(super) const fn usually_lanes(self, usual_lanes: u32) -> Want {
        Want { usual_lanes, ..self }
    }

    /// Prefers the width and signedness of `model`.
    pub(super) const fn prefer(self, model: Numeric) -> Want {
        self.usually_signed(model.signed).usually_bits(model.width)
    }

    #[inline]
    pub(super) fn admits(self, ty: Numeric) -> bool {
        self.classes & ty.class != 0
            && (self.fewest_lanes..=self.most_lanes).contains(&ty.lanes)
            && (self.width == 0 || self.width == ty.width)
            && (self.scalar == NONE || self.scalar == ty.scalar)
            && !(self.must_be_unsigned && ty.signed)
    }

    /// Whether [`Want::declare`] can name a type.
    pub(super) fn has_usual(self) -> bool {
        self.usual_lanes != UNCOUNTED
    }

    /// Finds or adds the usual type, which is as near to `natural` as the pattern allows.
    pub(crate) fn declare(self, module: &mut Module, natural: Option<Natural>) -> Result<Type> {
        let (own_class, own_width, own_signed) = match natural {
            Some(Natural::Bool) => (IS_BOOL, 32, false),
            Some(Natural::Int { width, signed }) => (IS_INT, width.into(), signed),
            Some(Natural::Float) | None => (IS_FLOAT, 32, false),
        };
        let class = if self.classes & own_class == 0 { self.classes } else { own_class };
        let own_width = if class == own_class { own_width } else { 32 };
        let width = [self.width, self.usual_width].into_iter().find(|width| *width != 0);
        let width = width.unwrap_or(own_width);
        let scalar = if self.scalar != NONE {
            Type(module.handle(self.scalar))
        } else if class & IS_INT != 0 {
            let signed = !self.must_be_unsigned && self.usual_signed.unwrap_or(own_signed);
            module.int_type_for_target(width, signed)?
        } else if class & IS_FLOAT != 0 {
            module.float_type(width)?
        } else {
            module.bool_type()?
        };
        match self.usual_lanes {
            1 | UNCOUNTED => Ok(scalar),
            lanes => module.vector_type(scalar, lanes),
        }
    }

    /// The pattern in words.
    pub(super) fn describe(self, module: &Module) -> String {
        let noun = match self.scalar {
            NONE => self.to_string(),
            scalar => TypeView(module.at(scalar)).noun(),
        };
        match (self.fewest_lanes, self.most_lanes) {
            (1, 1) => article(&noun),
            (1, UNCOUNTED) => format!("{} or a vector of them", article(&noun)),
            (UNCOUNTED, _) => format!("a cooperative matrix or vector of {noun}s"),
            (2, UNCOUNTED) => format!("a vector of {noun}s"),
            (fewest, UNCOUNTED) => format!("a vector of at least {fewest} {noun}s"),
            (fewest, most) if fewest < most => format!("{fewest} to {most} {noun}s"),
            (lanes, _) => format!("a vector of {lanes} {noun}s"),
        }
    }
}

/// The noun for one component.
impl fmt::Display for Want {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.width != 0 {
            write!(f, "{}-bit ", self.width)?;
        }
        f.write_str(match self.classes {
            IS_BOOL => "boolean",
            IS_INT if self.must_be_unsigned => "unsigned integer",
            IS_INT => "integer",
            IS_FLOAT => "float",
            classes if classes & IS_BOOL == 0 => "number",
            _ => "scalar",
        })
    }
}
