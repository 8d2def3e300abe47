//! What the edits share when one value takes the place of another.

use crate::error::Result;
use crate::handle::Inst;
use crate::ir::{Module, Place, TypeView};
use crate::operands;
use crate::spv::{AddressingModel, Decoration, Op, StorageClass};

impl TypeView<'_> {
    /// Whether a phi, a select or an `OpUndef` may have this type without further capabilities.
    ///
    /// False for void, logical pointers, images and other opaque types, for 8- and 16-bit types
    /// that are only for storage, and for aggregates that hold one of those.
    pub fn allows_phi(self) -> bool {
        self.is_plain_data(true)
    }

    /// [`TypeView::allows_phi`], except for buffer device addresses, which have no null constant.
    pub(super) fn allows_null(self) -> bool {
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
                    let addressing = self.module.memory_model().map(|(addressing, _)| addressing);
                    (with_device_addresses
                        && ty.storage_class() == Some(StorageClass::PhysicalStorageBuffer))
                        || matches!(
                            addressing,
                            Some(AddressingModel::Physical32 | AddressingModel::Physical64)
                        )
                }
                op => matches!(op, Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV),
            };
            if !allowed {
                return false;
            }
        }
        true
    }
}

impl Module {
    /// Replaces `old`, which is known to equal `value`, and erases it.
    ///
    /// Unlike [`Module::replace`] it never decorates `value`, which may matter to its other users.
    /// If only `old` is `NonUniform`, a decorated copy of `value` takes its place. Returns what did.
    pub fn forward_value(&mut self, old: impl Into<Inst>, value: impl Into<Inst>) -> Result<Inst> {
        let (old, value) = (old.into(), value.into());
        let (view, source) = (self.try_view(old)?, self.try_view(value)?);
        let mut value = value;
        if view.has(Decoration::NonUniform)
            && !source.has(Decoration::NonUniform)
            && !source.op().is_constant()
        {
            let place = match (view.op(), view.block()) {
                (Op::Phi, Some(block)) => Place::BodyOf(block.handle()),
                _ => Place::Before(old),
            };
            value = self.non_uniform_copy(value, place)?;
        }
        self.replace_uses(old, value)?;
        self.erase(old)?;
        Ok(value)
    }

    pub(super) fn non_uniform_copy(&mut self, value: Inst, place: Place) -> Result<Inst> {
        let ty = self.view(value).ty().map(TypeView::handle);
        let copy = self.insert(place, Op::CopyObject, ty, operands![value])?;
        self.decorate(copy, Decoration::NonUniform, &[])?;
        Ok(copy)
    }

    /// Gives a phi that stands for `value` the decorations that describe both.
    pub(super) fn copy_value_decorations(&mut self, value: Inst, phi: Inst) -> Result<()> {
        for decoration in [Decoration::RelaxedPrecision, Decoration::NonUniform] {
            if self.view(value).has(decoration) {
                self.decorate(phi, decoration, &[])?;
            }
        }
        Ok(())
    }
}
