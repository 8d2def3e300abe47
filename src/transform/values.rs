//! What the edits share when one value takes the place of another.

use crate::error::Result;
use crate::handle::Inst;
use crate::ir::{Module, Place, StandIns, TypeView, Use, UseKind, View};
use crate::operands;
use crate::spv::{AddressingModel, Decoration, DecorationRole, Op, StorageClass};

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

impl View<'_> {
    /// Whether it may be used only as the object of a store to 16-bit memory, as a shader's
    /// conversion with a rounding mode must.
    pub fn is_only_for_storing(self) -> bool {
        self.has(Decoration::FPRoundingMode) && self.module().is_structured()
    }
}

/// Whether a use of a copy would be invalid as a use of the original, and could not be mended.
fn needs_copy(found: Use<'_>, original: View<'_>) -> bool {
    let is_parted = || {
        original.op() == Op::Load
            && !original.loads_uniform_constant()
            && found.kind() == UseKind::Real
            && found.user().block() != original.block()
    };
    !found.accepts_constant(original) || (original.is_bound_to_block() && is_parted())
}

impl Module {
    /// Replaces `old`, which is known to equal `value`, and erases it. Returns what took its place.
    ///
    /// Unlike [`Module::replace`] it never decorates `value`, which may matter to its other users.
    /// If only `old` is `NonUniform`, a decorated copy of `value` takes its place. A value that is
    /// [bound to its block](View::is_bound_to_block) is made again in the blocks that use it. If
    /// `old` is a copy of `value` that some use needs, it stays for that use.
    pub fn forward_value(&mut self, old: impl Into<Inst>, value: impl Into<Inst>) -> Result<Inst> {
        let (old, mut value) = (old.into(), value.into());
        let (view, source) = (self.try_view(old)?, self.try_view(value)?);
        if view.views_of(Op::CopyObject) == Some([source])
            && view.uses().any(|found| needs_copy(found, source))
        {
            let source = source.inst();
            self.replace_uses_where(old, value, |found| {
                !needs_copy(found, found.user().module().view(source))
            })?;
            return Ok(old);
        }
        let is_bound = source.is_bound_to_block();
        let is_marked_alone = view.has(Decoration::NonUniform)
            && !source.has(Decoration::NonUniform)
            && !source.op().is_constant();
        let mut parted = Vec::new();
        if is_marked_alone {
            let place = match (view.op(), view.block()) {
                (Op::Phi, Some(block)) => Place::BodyOf(block.handle()),
                _ => Place::Before(old),
            };
            value = self.non_uniform_copy(value, place)?;
            parted.extend(is_bound.then_some(value));
        }
        if is_bound {
            let home = self.view(value).block();
            parted
                .extend(self.view(old).users().filter(|user| user.block() != home).map(View::inst));
        }
        self.replace_uses(old, value)?;
        self.erase(old)?;
        for user in parted {
            self.localise_operands(user, &mut StandIns::default())?;
        }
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
        let kinds = self.view(value).decorations().map(|found| found.kind());
        let kinds: Vec<Decoration> =
            kinds.filter(|kind| kind.role() == DecorationRole::Value).collect();
        kinds.into_iter().try_for_each(|kind| self.decorate(phi, kind, &[]))
    }
}
