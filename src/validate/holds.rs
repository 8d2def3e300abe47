//! What each type is or holds, worked out once as the types are declared.

use super::Verifier;
use super::stated::Kinds;
use crate::ir::{TypeKind, TypeView, View};
use crate::spv::{Decoration, FPEncoding, Op, StorageClass};

bitflags::bitflags! {
    /// What a type is, or has among its parts. What lies behind a pointer is no part of it.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub(super) struct Holds: u32 {
        const BOOL = 1;
        /// An integer or a 64-bit float.
        const UNINTERPOLATED = 1 << 1;
        const MATRIX = 1 << 2;
        const RUNTIME_ARRAY = 1 << 3;
        const DESCRIPTOR = 1 << 4;
        /// Opaque, and not a descriptor.
        const HANDLE = 1 << 5;
        const WITHOUT_NULL = 1 << 6;
        const BLOCK = 1 << 7;
        /// A stride or an offset.
        const LAYOUT = 1 << 8;
        const INVARIANT = 1 << 9;
        const LOGICAL_POINTER = 1 << 10;
        /// A logical pointer into a class where no pointer can vary.
        const FIXED_POINTER = 1 << 11;
        const ADDRESS = 1 << 12;
        const COOPERATIVE_MATRIX = 1 << 13;
        const LONG_VECTOR = 1 << 14;
        const SPECIALISED_VECTOR = 1 << 15;
        const BFLOAT = 1 << 16;
        const FLOAT8 = 1 << 17;
        const MICROSCALING = 1 << 18;
        /// A float of fewer than eight bits.
        const SUB_BYTE = 1 << 19;
        const BITS_16 = 1 << 20;
        const BITS_32 = 1 << 21;
        const BITS_64 = 1 << 22;
        const VECTOR_ID = 1 << 23;
        /// A member with a `Location`.
        const LOCATION = 1 << 24;
        const SAMPLED_IMAGE = 1 << 25;

        const OPAQUE = Holds::DESCRIPTOR.bits() | Holds::HANDLE.bits();
        const ENCODED = Holds::BFLOAT.bits() | Holds::FLOAT8.bits() | Holds::MICROSCALING.bits();
    }
}

impl Holds {
    /// The size of the largest scalar, in bytes.
    pub(super) fn widest_scalar(self) -> u32 {
        let sizes =
            [(Holds::BITS_64 | Holds::ADDRESS, 8), (Holds::BITS_32, 4), (Holds::BITS_16, 2)];
        sizes.iter().find(|(holds, _)| self.intersects(*holds)).map_or(1, |(_, size)| *size)
    }

    fn when(self, holds: bool) -> Holds {
        if holds { self } else { Holds::empty() }
    }
}

pub(super) fn can_vary(class: StorageClass) -> bool {
    matches!(class, StorageClass::StorageBuffer | StorageClass::Workgroup)
}

/// Whether a descriptor stands for each value of the type.
pub(super) fn is_descriptor(ty: TypeView<'_>) -> bool {
    ty.is_descriptor() || matches!(ty.op(), Op::TypeTensorARM | Op::TypeBufferEXT)
}

fn of_number(ty: TypeView<'_>) -> Holds {
    let size = match ty.width() {
        Some(16) => Holds::BITS_16,
        Some(32) => Holds::BITS_32,
        Some(64) => Holds::BITS_64,
        _ => Holds::empty(),
    };
    size | match ty.kind() {
        TypeKind::Float { width, encoding: None } => Holds::UNINTERPOLATED.when(width == 64),
        TypeKind::Float { width, encoding: Some(encoding) } => match encoding {
            FPEncoding::BFloat16KHR => Holds::BFLOAT,
            FPEncoding::Float8E4M3EXT | FPEncoding::Float8E5M2EXT => Holds::FLOAT8,
            _ => Holds::MICROSCALING | Holds::SUB_BYTE.when(width < 8),
        },
        _ => Holds::UNINTERPOLATED,
    }
}

impl<'m> Verifier<'m> {
    #[inline]
    pub(super) fn holds(&self, ty: TypeView<'_>) -> Holds {
        self.notes[ty.index()].holds
    }

    /// What the type of a value holds.
    #[inline]
    pub(super) fn value_holds(&self, value: View<'_>) -> Holds {
        value.ty().map_or(Holds::empty(), |ty| self.holds(ty))
    }

    pub(super) fn note_type(&mut self, ty: TypeView<'m>) {
        use Decoration as D;
        let first = || ty.arg(0).map(|part| self.notes[part.index()]).unwrap_or_default();
        let (stated, mut depth) = (self.stated(*ty), 0);
        let holds = match ty.op() {
            Op::TypeBool => Holds::BOOL,
            Op::TypeInt | Op::TypeFloat => of_number(ty),
            Op::TypeVector => first().holds | Holds::LONG_VECTOR.when(ty.lanes() > 4),
            Op::TypeMatrix => first().holds | Holds::MATRIX,
            Op::TypeVectorIdEXT => {
                let count = ty.arg(1).and_then(View::constant_bits);
                let length = Holds::LONG_VECTOR.when(count > Some(4));
                first().holds
                    | Holds::VECTOR_ID
                    | length
                    | Holds::SPECIALISED_VECTOR.when(count.is_none())
            }
            Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV => {
                first().holds | Holds::COOPERATIVE_MATRIX
            }
            Op::TypeArray | Op::TypeRuntimeArray | Op::TypeNodePayloadArrayAMDX => {
                let strides = const { Kinds::of(&[D::ArrayStride, D::ArrayStrideIdEXT]) };
                let is_unsized = ty.op() == Op::TypeRuntimeArray;
                first().holds
                    | (Holds::RUNTIME_ARRAY | Holds::WITHOUT_NULL).when(is_unsized)
                    | Holds::LAYOUT.when(stated.kinds.meets(strides))
            }
            Op::TypeStruct => {
                let places = const { Kinds::of(&[D::Offset, D::OffsetIdEXT, D::MatrixStride]) };
                let mut holds = Holds::BLOCK.when(stated.is_block())
                    | Holds::LAYOUT.when(stated.members.meets(places))
                    | Holds::INVARIANT.when(stated.members.has(D::Invariant))
                    | Holds::LOCATION.when(stated.members.has(D::Location));
                for member in ty.args().map(|member| self.notes[member.index()]) {
                    (holds, depth) = (holds | member.holds, depth.max(member.number));
                }
                depth += 1;
                holds
            }
            Op::TypePointer | Op::TypeUntypedPointerKHR => self.of_pointer(ty),
            Op::TypeTensorARM if ty.operand_count() > 2 => Holds::DESCRIPTOR,
            Op::TypeSampledImage => Holds::DESCRIPTOR | Holds::WITHOUT_NULL | Holds::SAMPLED_IMAGE,
            _ if is_descriptor(ty) => Holds::DESCRIPTOR | Holds::WITHOUT_NULL,
            Op::TypeEvent | Op::TypeDeviceEvent | Op::TypeReserveId | Op::TypeQueue => {
                Holds::HANDLE
            }
            Op::TypeVoid | Op::TypeFunction => Holds::WITHOUT_NULL,
            _ => Holds::HANDLE | Holds::WITHOUT_NULL,
        };
        let holds = holds | Holds::LAYOUT.when(stated.has(D::Offset));
        let note = &mut self.notes[ty.index()];
        (note.holds, note.number) = (holds, depth);
        self.held |= holds;
    }

    /// Also for a pointer type that is only declared ahead.
    pub(super) fn of_pointer(&self, ty: TypeView<'m>) -> Holds {
        match ty.storage_class() {
            Some(StorageClass::PhysicalStorageBuffer) => Holds::ADDRESS | Holds::WITHOUT_NULL,
            Some(class) if self.is_logical => {
                Holds::LOGICAL_POINTER | Holds::FIXED_POINTER.when(!can_vary(class))
            }
            _ => Holds::empty(),
        }
    }
}
