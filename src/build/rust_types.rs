//! Types and constants from those of Rust.

use super::builder::Builder;
use crate::error::Result;
use crate::ir::{Inst, Module, Type};
use crate::spv::Op;

/// A Rust type that stands for a SPIR-V type.
///
/// Numbers and `bool` are themselves, `()` is void, `[T; N]` is an array, `[T]` a runtime array and
/// a tuple a struct. [`Vector`] and [`Matrix`] are the rest. Implement it for your own structs.
pub trait RustType {
    /// Finds or adds the type.
    fn declare_type(module: &mut Module) -> Result<Type>;
}

/// A Rust value that stands for a constant.
pub trait RustValue: RustType {
    /// Finds or adds the constant.
    fn declare_constant(&self, module: &mut Module) -> Result<Inst>;
}

/// A vector of `N` components.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vector<T, const N: usize>(pub [T; N]);

/// A matrix, as its columns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Matrix<T, const COLUMNS: usize, const ROWS: usize>(pub [[T; ROWS]; COLUMNS]);

/// A vector of two components.
pub type Vec2<T = f32> = Vector<T, 2>;
/// A vector of three components.
pub type Vec3<T = f32> = Vector<T, 3>;
/// A vector of four components.
pub type Vec4<T = f32> = Vector<T, 4>;
/// A matrix of two columns and two rows.
pub type Mat2<T = f32> = Matrix<T, 2, 2>;
/// A matrix of three columns and three rows.
pub type Mat3<T = f32> = Matrix<T, 3, 3>;
/// A matrix of four columns and four rows.
pub type Mat4<T = f32> = Matrix<T, 4, 4>;

impl Module {
    /// The type that `T` stands for, found or added. In a kernel, all integers are unsigned.
    ///
    /// If there can be no such type, as for `[f32; 0]`, the first use of the handle fails;
    /// [`RustType::declare_type`] gives the reason.
    ///
    /// ```
    /// use spvgen::build::{Mat4, Vec3};
    ///
    /// let mut module = spvgen::Module::default();
    /// let lights = module.type_of::<[(Mat4, Vec3, u32); 8]>();
    /// assert_eq!(module.view(lights).member_count(), Some(8));
    /// ```
    pub fn type_of<T: RustType + ?Sized>(&mut self) -> Type {
        T::declare_type(self).unwrap_or(Type(Inst::UNMADE))
    }

    /// The constant with this value and exactly its Rust type, found or added: `1.0` is an `f64`.
    ///
    /// It fails in the same way as [`Module::type_of`].
    pub fn constant<T: RustValue>(&mut self, value: T) -> Inst {
        value.declare_constant(self).unwrap_or(Inst::UNMADE)
    }
}

impl Builder<'_> {
    /// [`Module::type_of`].
    pub fn type_of<T: RustType + ?Sized>(&self) -> Type {
        self.module().map_or(Type(Inst::UNMADE), |mut module| module.type_of::<T>())
    }
}

macro_rules! scalars {
    ($($($scalar:ty),* => |$module:ident| $ty:expr, |$value:ident| $bits:expr;)*) => {$($(
        impl RustType for $scalar {
            fn declare_type($module: &mut Module) -> Result<Type> {
                $ty
            }
        }

        impl RustValue for $scalar {
            fn declare_constant(&self, module: &mut Module) -> Result<Inst> {
                let (signed_widths, $value) = (module.drafts.signed_widths, *self);
                let ty = Self::declare_type(module)?;
                // Rust takes any plain literal for an `i32`.
                if *self >= Self::default() {
                    module.drafts.signed_widths = signed_widths;
                }
                module.constant_from_bits(ty, $bits)
            }
        }
    )*)*};
}

scalars! {
    bool => |module| module.bool_type(), |value| value.into();
    u8, u16, u32, u64 => |module| module.int_type(Self::BITS, false), |value| value as u64;
    i8, i16, i32, i64 => |module| signed_type(module, Self::BITS), |value| value as u64;
    f32 => |module| module.float_type(32), |value| value.to_bits().into();
    f64 => |module| module.float_type(64), |value| value.to_bits();
}

fn signed_type(module: &mut Module, width: u32) -> Result<Type> {
    module.drafts.signed_widths |= width;
    module.int_type_for_target(width, true)
}

impl RustType for () {
    fn declare_type(module: &mut Module) -> Result<Type> {
        module.void_type()
    }
}

impl<T: RustType> RustType for [T] {
    fn declare_type(module: &mut Module) -> Result<Type> {
        let element = T::declare_type(module)?;
        module.runtime_array_type(element)
    }
}

impl<T: RustType, const N: usize> RustType for [T; N] {
    fn declare_type(module: &mut Module) -> Result<Type> {
        let element = T::declare_type(module)?;
        module.array_type(element, N)
    }
}

impl<T: RustType, const N: usize> RustType for Vector<T, N> {
    fn declare_type(module: &mut Module) -> Result<Type> {
        let component = T::declare_type(module)?;
        module.checked_type(Op::TypeVector, (component, N))
    }
}

impl<T: RustType, const COLUMNS: usize, const ROWS: usize> RustType for Matrix<T, COLUMNS, ROWS> {
    fn declare_type(module: &mut Module) -> Result<Type> {
        let column = Vector::<T, ROWS>::declare_type(module)?;
        module.checked_type(Op::TypeMatrix, (column, COLUMNS))
    }
}

fn composite<T: RustType>(module: &mut Module, members: &[impl RustValue]) -> Result<Inst> {
    let ty = T::declare_type(module)?;
    let members = members.iter().map(|member| member.declare_constant(module));
    let members = members.collect::<Result<Vec<_>>>()?;
    module.constant_composite(ty, &members)
}

impl<T: RustValue, const N: usize> RustValue for [T; N] {
    fn declare_constant(&self, module: &mut Module) -> Result<Inst> {
        composite::<Self>(module, self)
    }
}

impl<T: RustValue, const N: usize> RustValue for Vector<T, N> {
    fn declare_constant(&self, module: &mut Module) -> Result<Inst> {
        composite::<Self>(module, &self.0)
    }
}

impl<T: RustValue + Copy, const COLUMNS: usize, const ROWS: usize> RustValue
    for Matrix<T, COLUMNS, ROWS>
{
    fn declare_constant(&self, module: &mut Module) -> Result<Inst> {
        composite::<Self>(module, &self.0.map(Vector))
    }
}

macro_rules! tuples {
    () => {};
    ($($member:ident)+) => {
        impl<$($member: RustType),+> RustType for ($($member,)+) {
            fn declare_type(module: &mut Module) -> Result<Type> {
                let members = [$($member::declare_type(module)?),+];
                module.checked_type(Op::TypeStruct, members)
            }
        }

        impl<$($member: RustValue),+> RustValue for ($($member,)+) {
            #[allow(non_snake_case)]
            fn declare_constant(&self, module: &mut Module) -> Result<Inst> {
                let (ty, ($($member,)+)) = (Self::declare_type(module)?, self);
                let members = [$($member.declare_constant(module)?),+];
                module.constant_composite(ty, &members)
            }
        }

        tuples!(@shorter $($member)+);
    };
    (@shorter $first:ident $($rest:ident)*) => {
        tuples!($($rest)*);
    };
}

tuples!(A B C D E F G H);
