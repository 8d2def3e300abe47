//! Constants, and values that nothing computes.

use super::Verifier;
use super::holds::{Holds, is_descriptor};
use crate::ir::{TypeKind, View, sign_extend};
use crate::spv::Op;

rules! {
    Core HIGH_BITS "literal-high-bits":
        "the unused bits of a literal must repeat the sign of a signed integer, and else be zero";
    Core FIXED_MEMBERS "constant-members":
        "the members of a constant must be constants, and specialisation constants only if it is one";
    Core NULL "null-constant": "OpConstantNull must be of a type that has a null value";
    Core DATA "constant-data": "constant data must be an array of integers, with a word for each 32 bits";
    Core RESULT "constant-type": "a constant sampler or size must be of, or for, the type that it describes";
    VulkanAdvice UNDEFINED_HANDLE (OpUndef-12464): "a descriptor must not be undefined";
}

impl<'m> Verifier<'m> {
    pub(super) fn check_constant(&mut self, view: View<'m>) {
        let Some(ty) = view.ty() else { return };
        match view.op() {
            Op::Constant | Op::SpecConstant => {
                let Some(width) = ty.width().filter(|width| (1..32).contains(width)) else {
                    return;
                };
                let word = view.literal(0).unwrap_or(0);
                let proper = match ty.kind() {
                    TypeKind::Int { signed: true, .. } => sign_extend(word.into(), width) as u32,
                    _ => word & !(u32::MAX << width),
                };
                self.require(word == proper, view, HIGH_BITS);
            }
            Op::ConstantComposite | Op::ConstantCompositeReplicateEXT => {
                let varies =
                    |member: View| member.op().is_spec_constant() || member.op().is_variable();
                self.require(!view.args().any(varies), view, FIXED_MEMBERS);
                if ty.op() == Op::TypeTensorARM {
                    self.check_tensor_constant(view, ty);
                }
            }
            Op::SpecConstantComposite => {
                self.require(
                    !view.args().any(|member| member.op().is_variable()),
                    view,
                    FIXED_MEMBERS,
                );
                if ty.op() == Op::TypeTensorARM {
                    self.check_tensor_constant(view, ty);
                }
            }
            Op::ConstantNull => {
                self.require(!self.holds(ty).contains(Holds::WITHOUT_NULL), view, NULL);
                self.check_pointer_result(view);
            }
            Op::ConstantSampler => self.require(ty.op() == Op::TypeSampler, view, RESULT),
            Op::ConstantSizeOfEXT => {
                let is_for_descriptor =
                    view.arg(0).and_then(View::as_type).is_some_and(is_descriptor);
                let is_size = ty.is_int() && matches!(ty.width(), Some(32 | 64));
                self.require(is_for_descriptor && is_size, view, RESULT);
            }
            Op::ConstantDataKHR | Op::SpecConstantDataKHR => {
                let element = ty.member(0).filter(|own| own.is_int() && ty.op() == Op::TypeArray);
                let words = view.raw_operands().0.len() as u64;
                let fits = element.and_then(|own| own.width()).is_some_and(|width| {
                    let needed = |count| (u64::from(count) * u64::from(width)).div_ceil(32);
                    words > 0 && ty.member_count().is_none_or(|count| needed(count) == words)
                });
                self.require(fits, view, DATA);
            }
            Op::Undef => self.require(!is_descriptor(ty), view, UNDEFINED_HANDLE),
            _ => {}
        }
    }
}
