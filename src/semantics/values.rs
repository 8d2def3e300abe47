//! What may be done with a value.

use crate::ir::{TypeKind, TypeView, View};
use crate::spv::{Capability, Decoration, Op, StorageClass};

/// How many copies of copies are looked through.
pub(crate) const MOST_COPIES: usize = 8;

impl<'m> TypeView<'m> {
    /// The type, then once each the members and elements that it holds at any depth.
    pub(crate) fn parts(self) -> impl Iterator<Item = TypeView<'m>> {
        let mut work = smallvec::SmallVec::<[TypeView; 8]>::from_slice(&[self]);
        let mut seen = rustc_hash::FxHashSet::default();
        std::iter::from_fn(move || {
            let ty = work.pop()?;
            if ty.op() == Op::TypeStruct || ty.op().is_sequence_type() {
                work.extend(
                    ty.args().filter_map(View::as_type).filter(|own| seen.insert(own.inst())),
                );
            }
            Some(ty)
        })
    }

    /// Whether a phi, a select or an `OpUndef` may have this type without further capabilities.
    ///
    /// False for void, logical pointers, images and other opaque types, for 8- and 16-bit types
    /// that are only for storage, and for aggregates that hold one of those.
    pub fn allows_phi(self) -> bool {
        self.is_plain_data(true)
    }

    /// [`TypeView::allows_phi`], except for buffer device addresses, which have no null constant.
    pub(crate) fn allows_null(self) -> bool {
        self.is_plain_data(false)
    }

    fn is_plain_data(self, with_device_addresses: bool) -> bool {
        let mut seen = rustc_hash::FxHashSet::default();
        let mut work = smallvec::SmallVec::<[TypeView; 8]>::from_slice(&[self]);
        while let Some(ty) = work.pop() {
            let allowed = match ty.op() {
                Op::TypeBool | Op::TypeInt | Op::TypeFloat | Op::TypeVector | Op::TypeMatrix => {
                    ty.allows_arithmetic()
                }
                Op::TypeStruct | Op::TypeArray => {
                    work.extend(
                        ty.args()
                            .filter_map(|part| part.as_type())
                            .filter(|part| seen.insert(part.inst())),
                    );
                    true
                }
                Op::TypePointer | Op::TypeUntypedPointerKHR => {
                    let is_device_address =
                        ty.storage_class() == Some(StorageClass::PhysicalStorageBuffer);
                    (with_device_addresses && is_device_address)
                        || self.module.address_width().is_some()
                }
                op => matches!(op, Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV),
            };
            if !allowed {
                return false;
            }
        }
        true
    }

    /// Whether the module may compute with values of this scalar, vector or matrix type.
    ///
    /// False for 8- and 16-bit types that it may only load, store and convert.
    #[inline]
    pub fn allows_arithmetic(self) -> bool {
        let scalar =
            self.member(0).filter(|_| self.op() == Op::TypeMatrix).unwrap_or(self).scalar();
        match scalar.kind() {
            TypeKind::Int { width: 8, .. } => self.module.has_capability(Capability::Int8),
            TypeKind::Int { width: 16, .. } => self.module.has_capability(Capability::Int16),
            TypeKind::Float { width: 16, encoding: None } => {
                self.module.has_capability(Capability::Float16)
            }
            TypeKind::Float { encoding, .. } => encoding.is_none(),
            _ => true,
        }
    }
}

impl View<'_> {
    /// Whether it may be used only as the object of a store to 16-bit memory, as a shader's
    /// conversion with a rounding mode must.
    pub fn is_only_for_storing(self) -> bool {
        self.has(Decoration::FPRoundingMode) && self.module().is_structured()
    }

    /// Whether its result may be used only in its own block: it is an `OpSampledImage`, or it loads
    /// an image, a sampler or an acceleration structure.
    ///
    /// So is a copy of one, which is how front ends mark it `NonUniform`, if it can be made again.
    #[inline]
    pub fn is_bound_to_block(self) -> bool {
        match self.op() {
            Op::SampledImage => true,
            Op::Load => self.ty().is_some_and(TypeView::is_descriptor),
            Op::CopyObject if self.ty().is_some_and(TypeView::is_descriptor) => {
                self.can_be_remade()
            }
            _ => false,
        }
    }

    pub(crate) fn can_be_remade(self) -> bool {
        let sources =
            std::iter::successors(Some(self), |copy| Some(copy.views_of::<1>(Op::CopyObject)?[0]));
        let original = sources.take(MOST_COPIES).last().unwrap_or(self);
        original.op() == Op::SampledImage || original.loads_uniform_constant()
    }

    /// Whether it loads from memory that never changes while a shader runs.
    pub(crate) fn loads_uniform_constant(self) -> bool {
        let class = self.arg(0).and_then(View::ty).and_then(TypeView::storage_class);
        self.op() == Op::Load && class == Some(StorageClass::UniformConstant)
    }
}

/// Whether computing the value again elsewhere gives the same.
pub(crate) fn is_repeatable(value: View<'_>) -> bool {
    match value.op() {
        Op::Load => value.loads_uniform_constant(),
        Op::Phi => false,
        _ => value.effects().is_pure(),
    }
}
