//! Every use of a pointer and of the pointers that are derived from it.

use super::pointers::may_stray;
use crate::ir::{Use, UseKind, View};
use crate::spv::{DecorationRole, GlslOp, Op};
use smallvec::SmallVec;

/// What an instruction does with a pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PointerUseKind {
    /// An access chain or a copy, whose result stays within what the pointer points at.
    Derive,
    /// An ordinary load.
    Load,
    /// An ordinary store through it.
    Store,
    /// Another access to what it points at and to nothing else, such as a volatile load, an atomic
    /// or `OpCopyMemory`.
    Access,
    /// Debug information or an entry point names it.
    Mention,
    /// Anything else. From here on, any part of the whole object may be read or written.
    Escape,
}

/// One use of a pointer.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PointerUse<'m> {
    /// The pointer, which may be a derived one.
    pub pointer: View<'m>,
    /// The instruction that names it.
    pub user: View<'m>,
    /// What that does with it.
    pub kind: PointerUseKind,
}

impl<'m> View<'m> {
    /// The uses of a pointer and of all that is derived from it. The use that derives a pointer
    /// comes before that pointer's own.
    ///
    /// ```
    /// use spvgen::analysis::PointerUseKind;
    ///
    /// fn is_never_read(variable: spvgen::View) -> bool {
    ///     use PointerUseKind::*;
    ///     variable.pointer_uses().all(|found| matches!(found.kind, Derive | Store | Mention))
    /// }
    /// # let mut module = spvgen::Module::default();
    /// # let uint = module.type_of::<u32>();
    /// # let variable = module.private("idle", uint, ())?;
    /// # assert!(is_never_read(module.view(variable)));
    /// # Ok::<(), spvgen::Error>(())
    /// ```
    pub fn pointer_uses(self) -> impl Iterator<Item = PointerUse<'m>> {
        let (mut pointer, mut uses) = (self, self.uses());
        let mut waiting = SmallVec::<[View; 8]>::new();
        std::iter::from_fn(move || {
            loop {
                let Some(found) = uses.next() else {
                    pointer = waiting.pop()?;
                    uses = pointer.uses();
                    continue;
                };
                let user = found.user();
                // Only in an invalid module is a pointer derived from itself.
                let kind = if user == self { PointerUseKind::Escape } else { classify(found) };
                waiting.extend((kind == PointerUseKind::Derive).then_some(user));
                return Some(PointerUse { pointer, user, kind });
            }
        })
    }

    /// Whether a pointer, or one derived from it, has a use of [`PointerUseKind::Escape`].
    pub fn escapes(self) -> bool {
        self.pointer_uses().any(|found| found.kind == PointerUseKind::Escape)
    }
}

#[inline]
fn classify(found: Use<'_>) -> PointerUseKind {
    if found.kind() != UseKind::Real {
        return PointerUseKind::Mention;
    }
    let user = found.user();
    match (user.op(), found.operand()) {
        _ if user.has_role(DecorationRole::Undecided) => PointerUseKind::Escape,
        (Op::Load, Some(0)) if !user.effects().writes() => PointerUseKind::Load,
        (Op::Store, Some(0)) if !user.effects().reads() => PointerUseKind::Store,
        (Op::Load | Op::Store | Op::ArrayLength, Some(0)) | (Op::CopyMemory, _) => {
            PointerUseKind::Access
        }
        (Op::CopyObject, _) => PointerUseKind::Derive,
        (Op::AccessChain | Op::InBoundsAccessChain, Some(0)) if !may_stray(user) => {
            PointerUseKind::Derive
        }
        (op, Some(0)) if op.is_atomic() => PointerUseKind::Access,
        _ => match user.glsl_op() {
            Some(
                GlslOp::Modf
                | GlslOp::Frexp
                | GlslOp::InterpolateAtCentroid
                | GlslOp::InterpolateAtSample
                | GlslOp::InterpolateAtOffset,
            ) => PointerUseKind::Access,
            _ => PointerUseKind::Escape,
        },
    }
}
