//! What a rule concludes about the result: which types it may have, and which to infer.

use super::want::{Numeric, Want};
use crate::error::Result;
use crate::ir::{Module, Slot, Type, TypeKind, TypeView, operands};
use crate::spv::{Op, StorageClass};

#[derive(Clone, Copy, PartialEq, Eq)]
// With a whole word for the tag, it is copied in few steps.
#[repr(u64)]
pub(crate) enum Outcome {
    /// There is no result, no rule, or a rule that has itself checked the given type.
    Settled,
    Is(Slot),
    /// Usually this type, but any that fits the pattern will do.
    Like(Slot, Want),
    /// Any type that fits the pattern, and usually its usual one.
    Fits(Want),
    /// Any type that fits the pattern, and the operands do not say which.
    Open(Want),
    Void,
    /// This many columns of this type.
    Matrix(u32, Want),
    Pointer(StorageClass, Slot),
    /// A struct of two members.
    Pair(Want, Want),
    SampledImage(Slot),
}

impl Outcome {
    #[inline(always)]
    pub(super) fn admits(&self, given: TypeView<'_>) -> bool {
        let fits =
            |want: Want, ty: Option<TypeView>| ty.is_some_and(|ty| want.admits(Numeric::of(ty)));
        match *self {
            Outcome::Settled => true,
            Outcome::Is(ty) => given.slot() == ty,
            Outcome::Like(ty, want) => given.slot() == ty || fits(want, Some(given)),
            Outcome::Fits(want) | Outcome::Open(want) => fits(want, Some(given)),
            Outcome::Void => given.op() == Op::TypeVoid,
            Outcome::Matrix(columns, column) => {
                given.op() == Op::TypeMatrix
                    && given.member_count() == Some(columns)
                    && fits(column, given.member(0))
            }
            Outcome::Pointer(class, pointee) => {
                given.storage_class() == Some(class)
                    && given.pointee().is_some_and(|own| own.slot() == pointee)
            }
            Outcome::Pair(first, second) => {
                given.op() == Op::TypeStruct
                    && given.operand_count() == 2
                    && fits(first, given.member(0))
                    && fits(second, given.member(1))
            }
            // The two may disagree on whether the image holds depths.
            Outcome::SampledImage(image) => {
                let plain =
                    |ty| TypeView::image(ty).map(|i| crate::ir::ImageType { depth: None, ..i });
                matches!(given.kind(), TypeKind::SampledImage { .. })
                    && plain(given) == plain(TypeView(given.module.at(image)))
            }
        }
    }

    pub(super) fn describe(&self, module: &Module) -> String {
        let words = |ty: Slot| TypeView(module.at(ty)).describe();
        match *self {
            Outcome::Settled => "any type".into(),
            Outcome::Is(ty) => words(ty),
            Outcome::Like(_, want) | Outcome::Fits(want) | Outcome::Open(want) => {
                want.describe(module)
            }
            Outcome::Void => "void".into(),
            Outcome::Matrix(columns, column) => {
                format!("a matrix of {columns} columns, each {}", column.describe(module))
            }
            Outcome::Pointer(class, pointee) => {
                format!("a pointer into {class} to {}", words(pointee))
            }
            Outcome::Pair(first, second) => {
                format!("a struct of {} and {}", first.describe(module), second.describe(module))
            }
            Outcome::SampledImage(image) => format!("a sampler with {}", words(image)),
        }
    }

    /// Finds or adds the inferred type, if the operands determine one.
    pub(crate) fn declare(&self, module: &mut Module) -> Result<Option<Type>> {
        let handle = |ty: Slot| Type(module.handle(ty));
        Ok(Some(match *self {
            Outcome::Is(ty) | Outcome::Like(ty, _) => handle(ty),
            Outcome::Fits(want) if want.has_usual() => want.declare(module, None)?,
            Outcome::Settled | Outcome::Fits(_) | Outcome::Open(_) => return Ok(None),
            Outcome::Void => module.void_type()?,
            Outcome::Matrix(columns, column) => {
                let column = column.declare(module, None)?;
                module.intern_type(Op::TypeMatrix, operands![column, columns], &[])?
            }
            Outcome::Pointer(class, pointee) => module.pointer_type(class, handle(pointee))?,
            Outcome::Pair(first, second) => {
                let (first, second) = (first.declare(module, None)?, second.declare(module, None)?);
                module.intern_type(Op::TypeStruct, operands![first, second], &[])?
            }
            Outcome::SampledImage(image) => {
                module.intern_type(Op::TypeSampledImage, operands![handle(image)], &[])?
            }
        }))
    }
}
