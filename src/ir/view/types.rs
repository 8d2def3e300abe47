//! The structure of types.

use super::handles::{TypeView, View};
use crate::handle::Type;
use crate::spv::{AccessQualifier, Dim, FPEncoding, ImageFormat, Op, StorageClass};

/// The structure of a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TypeKind<'m> {
    /// `OpTypeVoid`.
    Void,
    /// `OpTypeBool`.
    Bool,
    /// `OpTypeInt`.
    Int {
        /// The number of bits.
        width: u32,
        /// Its signedness.
        signed: bool,
    },
    /// `OpTypeFloat`.
    Float {
        /// The number of bits.
        width: u32,
        /// `None` for IEEE 754.
        encoding: Option<FPEncoding>,
    },
    /// `OpTypeVector`.
    Vector {
        /// The type of each component.
        component: TypeView<'m>,
        /// The number of components.
        count: u32,
    },
    /// `OpTypeMatrix`.
    Matrix {
        /// The type of each column.
        column: TypeView<'m>,
        /// The number of columns.
        count: u32,
    },
    /// `OpTypeArray`.
    Array {
        /// The type of each element.
        element: TypeView<'m>,
        /// The constant or specialisation constant that gives the length.
        length: View<'m>,
    },
    /// `OpTypeRuntimeArray`.
    RuntimeArray {
        /// The type of each element.
        element: TypeView<'m>,
    },
    /// `OpTypeStruct`.
    Struct {
        /// The types of the members.
        members: TypeList<'m>,
    },
    /// `OpTypePointer`.
    Pointer {
        /// Where it points.
        class: StorageClass,
        /// What it points at.
        pointee: TypeView<'m>,
    },
    /// `OpTypeUntypedPointerKHR`.
    UntypedPointer {
        /// Where it points.
        class: StorageClass,
    },
    /// `OpTypeFunction`.
    Function {
        /// The type returned.
        result: TypeView<'m>,
        /// The types of the parameters.
        parameters: TypeList<'m>,
    },
    /// `OpTypeImage`.
    Image(ImageType<'m>),
    /// `OpTypeSampler`.
    Sampler,
    /// `OpTypeSampledImage`.
    SampledImage {
        /// The image type.
        image: TypeView<'m>,
    },
    /// Any other type, or a malformed one. Later releases may describe more of these, so tell them
    /// apart by opcode.
    #[non_exhaustive]
    Other,
}

/// The operands of an `OpTypeImage`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ImageType<'m> {
    /// The type of a texel's components.
    pub sampled_type: TypeView<'m>,
    /// The dimensionality.
    pub dim: Dim,
    /// Whether it is a depth image, if the type says.
    pub depth: Option<bool>,
    /// Whether it has layers.
    pub arrayed: bool,
    /// Whether it is multisampled.
    pub multisampled: bool,
    /// Whether it is used with a sampler rather than as storage, unless only the run time knows.
    pub sampled: Option<bool>,
    /// The texel format.
    pub format: ImageFormat,
    /// The access allowed, in kernels.
    pub access: Option<AccessQualifier>,
}

/// The members of a struct, or the parameters of a function type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TypeList<'m> {
    owner: View<'m>,
    skipped: usize,
}

impl<'m> TypeList<'m> {
    /// How many there are.
    pub fn len(self) -> usize {
        self.owner.operand_count().saturating_sub(self.skipped)
    }

    /// Whether there are none.
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// One of them.
    #[inline]
    pub fn get(self, index: usize) -> Option<TypeView<'m>> {
        self.owner.arg(index.checked_add(self.skipped)?).map(TypeView)
    }

    /// All of them.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = TypeView<'m>> + Clone {
        self.owner.args().skip(self.skipped).map(TypeView)
    }
}

impl<'m> TypeView<'m> {
    /// Its structure.
    #[inline]
    pub fn kind(self) -> TypeKind<'m> {
        self.try_kind().unwrap_or(TypeKind::Other)
    }

    /// [`kind`](Self::kind) for a boolean, an integer or a float. Any other type is `Other`.
    #[inline(always)]
    pub(crate) fn scalar_kind(self) -> TypeKind<'m> {
        match (self.op(), self.raw_operands().0) {
            (Op::TypeBool, _) => TypeKind::Bool,
            (Op::TypeInt, &[width, signed, ..]) => TypeKind::Int { width, signed: signed != 0 },
            (Op::TypeFloat, &[width, ref rest @ ..]) => {
                TypeKind::Float { width, encoding: rest.first().map(|own| FPEncoding(*own)) }
            }
            _ => TypeKind::Other,
        }
    }

    #[inline(always)]
    fn part(self, index: usize) -> Option<TypeView<'m>> {
        self.arg(index).map(TypeView)
    }

    #[inline]
    fn try_kind(self) -> Option<TypeKind<'m>> {
        let list = |skipped: usize| TypeList { owner: self.0, skipped };
        Some(match self.op() {
            Op::TypeVoid => TypeKind::Void,
            Op::TypeBool | Op::TypeInt | Op::TypeFloat => self.scalar_kind(),
            Op::TypeVector => {
                TypeKind::Vector { component: self.part(0)?, count: self.literal(1)? }
            }
            Op::TypeMatrix => TypeKind::Matrix { column: self.part(0)?, count: self.literal(1)? },
            Op::TypeArray => TypeKind::Array { element: self.part(0)?, length: self.arg(1)? },
            Op::TypeRuntimeArray => TypeKind::RuntimeArray { element: self.part(0)? },
            Op::TypeStruct if self.is_defined() => TypeKind::Struct { members: list(0) },
            Op::TypePointer => {
                TypeKind::Pointer { class: self.enumerant(0)?, pointee: self.part(1)? }
            }
            Op::TypeUntypedPointerKHR => TypeKind::UntypedPointer { class: self.enumerant(0)? },
            Op::TypeFunction => TypeKind::Function { result: self.part(0)?, parameters: list(1) },
            Op::TypeImage => TypeKind::Image(self.image()?),
            Op::TypeSampler => TypeKind::Sampler,
            Op::TypeSampledImage => TypeKind::SampledImage { image: self.part(0)? },
            _ => return None,
        })
    }

    /// The operands of an image type, or of the image in a sampled image type.
    pub fn image(self) -> Option<ImageType<'m>> {
        let image = if self.op() == Op::TypeSampledImage { self.part(0)? } else { self };
        Some(ImageType {
            sampled_type: image.part(0).filter(|_| image.op() == Op::TypeImage)?,
            dim: image.enumerant(1)?,
            depth: Some(image.literal(2)?).filter(|code| *code < 2).map(|code| code == 1),
            arrayed: image.literal(3)? != 0,
            multisampled: image.literal(4)? != 0,
            sampled: Some(image.literal(5)?)
                .filter(|code| (1..=2).contains(code))
                .map(|code| code == 1),
            format: image.enumerant(6)?,
            access: image.enumerant(7),
        })
    }

    /// A vector's component type; any other type itself.
    #[inline]
    pub fn scalar(self) -> TypeView<'m> {
        if self.op() == Op::TypeVector { self.part(0).unwrap_or(self) } else { self }
    }

    /// Whether it is `OpTypeBool`. Ask [`scalar`](Self::scalar) first to take in vectors.
    #[inline]
    pub fn is_bool(self) -> bool {
        self.op() == Op::TypeBool
    }

    /// Whether it is `OpTypeInt`. Ask [`scalar`](Self::scalar) first to take in vectors.
    #[inline]
    pub fn is_int(self) -> bool {
        self.op() == Op::TypeInt
    }

    /// Whether it is `OpTypeFloat`. Ask [`scalar`](Self::scalar) first to take in vectors.
    ///
    /// ```
    /// let mut module = spvgen::Module::default();
    /// let ty = module.type_of::<spvgen::build::Vec3>();
    /// let (vector, scalar) = (module.view(ty), module.view(ty).scalar());
    /// assert!(scalar.is_float() && !vector.is_float());
    /// assert!(!scalar.is_int() && !scalar.is_bool());
    /// ```
    #[inline]
    pub fn is_float(self) -> bool {
        self.op() == Op::TypeFloat
    }

    /// A vector's number of components; one for any other type.
    #[inline]
    pub fn lanes(self) -> u32 {
        if self.op() == Op::TypeVector { self.literal(1).unwrap_or(1) } else { 1 }
    }

    /// [`scalar`](Self::scalar), also of a vector whose length is an id.
    #[inline]
    pub(crate) fn component(self) -> TypeView<'m> {
        let is_vector = matches!(self.op(), Op::TypeVector | Op::TypeVectorIdEXT);
        if is_vector { self.part(0).unwrap_or(self) } else { self }
    }

    /// [`lanes`](Self::lanes), also of a vector whose length is an id, unless that is specialised.
    #[inline]
    pub(crate) fn component_count(self) -> Option<u32> {
        match self.op() {
            Op::TypeVectorIdEXT => self.arg(1)?.constant_bits()?.try_into().ok(),
            _ => Some(self.lanes()),
        }
    }

    /// Whether it has this many components, or can be specialised to have.
    #[inline]
    pub(crate) fn may_have_lanes(self, count: u32) -> bool {
        self.component_count().is_none_or(|own| own == count)
    }

    /// The number of bits of an integer or float type.
    #[inline]
    pub fn width(self) -> Option<u32> {
        matches!(self.op(), Op::TypeInt | Op::TypeFloat).then(|| self.literal(0))?
    }

    /// Where a pointer type points.
    #[inline(always)]
    pub fn storage_class(self) -> Option<StorageClass> {
        matches!(self.op(), Op::TypePointer | Op::TypeUntypedPointerKHR)
            .then(|| self.enumerant(0))?
    }

    /// What a typed pointer points at.
    #[inline(always)]
    pub fn pointee(self) -> Option<TypeView<'m>> {
        (self.op() == Op::TypePointer).then(|| self.part(1))?
    }

    /// The type, then its element for as long as it is an array. Types may be cyclic, so this stops
    /// after more levels than any resource has.
    pub fn through_arrays(self) -> impl Iterator<Item = TypeView<'m>> {
        let is_array = |ty: &TypeView| matches!(ty.op(), Op::TypeArray | Op::TypeRuntimeArray);
        std::iter::successors(Some(self), move |ty| is_array(ty).then(|| ty.part(0))?).take(32)
    }

    /// The number of members, elements, columns or components, if it is fixed.
    #[inline]
    pub fn member_count(self) -> Option<u32> {
        match self.op() {
            Op::TypeStruct => Some(self.operand_count() as u32),
            Op::TypeVector | Op::TypeMatrix => self.literal(1),
            Op::TypeArray => self.arg(1)?.constant_bits()?.try_into().ok(),
            _ => None,
        }
    }

    /// The type of a struct's member `index`, or of any element, column or component.
    #[inline(always)]
    pub fn member(self, index: u32) -> Option<TypeView<'m>> {
        match self.op() {
            Op::TypeStruct => self.part(index as usize),
            op if op.is_sequence_type() => self.part(0),
            _ => None,
        }
    }

    /// Whether its values are images, samplers or acceleration structures.
    #[inline]
    pub fn is_descriptor(self) -> bool {
        matches!(
            self.op(),
            Op::TypeImage
                | Op::TypeSampler
                | Op::TypeSampledImage
                | Op::TypeAccelerationStructureKHR
        )
    }
}

impl<'m> View<'m> {
    /// What a typed or untyped variable holds.
    #[inline(always)]
    pub(crate) fn data_type(self) -> Option<TypeView<'m>> {
        match self.op() {
            Op::UntypedVariableKHR => self.arg(1)?.as_type(),
            _ => self.ty()?.pointee(),
        }
    }

    /// The storage class of a pointer value.
    #[inline(always)]
    pub fn storage_class(self) -> Option<StorageClass> {
        self.ty()?.storage_class()
    }

    /// A function's signature, or a value's type.
    pub(crate) fn full_type(self) -> Option<TypeView<'m>> {
        self.as_function().map_or(self.ty(), |function| function.function_type())
    }

    /// The handle of its result type.
    #[inline]
    pub fn type_handle(self) -> Option<Type> {
        self.ty().map(TypeView::handle)
    }

    /// What a pointer value points at, if its type says.
    #[inline(always)]
    pub fn pointee(self) -> Option<TypeView<'m>> {
        self.ty()?.pointee()
    }

    /// What a variable holds, or an array of which it holds.
    pub(crate) fn element_type(self) -> Option<TypeView<'m>> {
        let data = self.data_type()?;
        match data.op() {
            Op::TypeArray | Op::TypeRuntimeArray => data.through_arrays().last(),
            _ => Some(data),
        }
    }
}
