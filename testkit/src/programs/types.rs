//! The types of random programs, and their literals.

use std::fmt;
use std::rc::Rc;

use super::Generator;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Bool,
    Int,
    Uint,
    Float,
}

#[derive(Clone, PartialEq)]
pub enum Ty {
    /// A scalar has width one.
    Vector(Kind, usize),
    /// Square, of floats.
    Matrix(usize),
    Array(Rc<Ty>, usize),
    /// The members are named `m0`, `m1` and so on.
    Struct(String, Vec<Ty>),
}

impl Ty {
    pub const BOOL: Ty = Ty::Vector(Kind::Bool, 1);
    pub const INT: Ty = Ty::Vector(Kind::Int, 1);
    pub const UINT: Ty = Ty::Vector(Kind::Uint, 1);
    pub const FLOAT: Ty = Ty::Vector(Kind::Float, 1);

    /// The struct that is found both in buffers and in variables.
    pub fn record() -> Ty {
        Ty::Struct("Record".into(), vec![Ty::Array(Ty::FLOAT.into(), 3), Ty::UINT])
    }

    /// The types of its members, elements, columns or components.
    pub fn parts(&self) -> Vec<Ty> {
        match self {
            Ty::Vector(_, 1) => Vec::new(),
            &Ty::Vector(kind, width) => vec![Ty::Vector(kind, 1); width],
            &Ty::Matrix(size) => vec![Ty::Vector(Kind::Float, size); size],
            Ty::Array(element, length) => vec![Ty::clone(element); *length],
            Ty::Struct(_, members) => members.clone(),
        }
    }

    /// What to write after a value of this type to get one of its parts.
    pub fn selector(&self, index: usize) -> String {
        if let Ty::Struct(..) = self { format!(".m{index}") } else { format!("[{index}]") }
    }

    /// Whether selectors and swizzles lead from this type to the other.
    pub fn contains(&self, other: &Ty) -> bool {
        match (self, other) {
            (Ty::Vector(kind, width), Ty::Vector(wanted, fewer)) => {
                kind == wanted && fewer <= width
            }
            _ => self == other || self.parts().iter().any(|part| part.contains(other)),
        }
    }

    /// Every scalar inside a value of this type.
    pub fn scalars(&self, value: String) -> Vec<(String, Kind)> {
        if let Ty::Vector(kind, 1) = self {
            return vec![(value, *kind)];
        }
        let parts = self.parts().into_iter().enumerate();
        parts.flat_map(|(at, part)| part.scalars(value.clone() + &self.selector(at))).collect()
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Ty::Vector(kind, 1) => f.write_str(["bool", "int", "uint", "float"][*kind as usize]),
            Ty::Vector(kind, width) => {
                write!(f, "{}vec{width}", ["b", "i", "u", ""][*kind as usize])
            }
            Ty::Matrix(size) => write!(f, "mat{size}"),
            Ty::Array(element, length) => {
                // The outermost length comes first.
                let element = element.to_string();
                let (name, inner) = element.split_at(element.find('[').unwrap_or(element.len()));
                write!(f, "{name}[{length}]{inner}")
            }
            Ty::Struct(name, _) => f.write_str(name),
        }
    }
}

impl Generator {
    pub(super) fn vector_type(&mut self) -> Ty {
        use Kind::*;
        Ty::Vector(
            self.pick(&[Bool, Int, Int, Uint, Uint, Float, Float]),
            self.pick(&[1, 1, 1, 2, 3, 4]),
        )
    }

    pub(super) fn any_type(&mut self) -> Ty {
        match self.below(12) {
            0 => Ty::Matrix(self.pick(&[2, 2, 3])),
            1 | 2 => Ty::Array(self.vector_type().into(), 2 + self.below(3)),
            3 | 4 => self.pick(&self.structs.clone()),
            5 if self.one_in(2) => Ty::Array(Ty::record().into(), 2),
            _ => self.vector_type(),
        }
    }

    pub(super) fn declare_struct(&mut self) {
        let name = self.name("S");
        let members: Vec<_> = (0..2 + self.below(2)).map(|_| self.any_type()).collect();
        let list: String = (0..).zip(&members).map(|(at, ty)| format!("{ty} m{at}; ")).collect();
        self.line(format!("struct {name} {{ {list}}};"));
        self.structs.push(Ty::Struct(name, members));
    }

    pub(super) fn literal(&mut self, ty: &Ty) -> String {
        const EDGES: [i32; 8] = [0, 1, -1, 2, 31, 0xffff, i32::MAX, -i32::MAX];
        let integer = match self.below(4) {
            0 | 1 => self.rng.i32(-3..12),
            2 => self.pick(&EDGES),
            _ => self.rng.i32(-i32::MAX..),
        };
        match ty {
            Ty::Vector(Kind::Bool, 1) => self.rng.bool().to_string(),
            Ty::Vector(Kind::Int, 1) => format!("({integer})"),
            Ty::Vector(Kind::Uint, 1) => format!("{}u", integer as u32),
            Ty::Vector(Kind::Float, 1) if self.one_in(3) => self.pick(&["0.0", "1.0"]).into(),
            Ty::Vector(Kind::Float, 1) => format!("({:.2})", self.rng.i32(-64..=64) as f32 / 4.0),
            _ => self.construct(ty, Self::literal),
        }
    }

    /// A composite made part by part.
    pub(super) fn construct(
        &mut self,
        ty: &Ty,
        mut part: impl FnMut(&mut Self, &Ty) -> String,
    ) -> String {
        let parts: Vec<_> = ty.parts().iter().map(|ty| part(self, ty)).collect();
        format!("{ty}({})", parts.join(", "))
    }
}
