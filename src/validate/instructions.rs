//! Sends each instruction of a function, once its types fit, to the rules of its area.

use super::Verifier;
use super::holds::Holds;
use crate::ir::View;
use crate::spv::Op;

impl<'m> Verifier<'m> {
    #[inline]
    pub(super) fn check_instruction(&mut self, view: View<'m>) {
        if self.held.intersects(Holds::ENCODED | Holds::COOPERATIVE_MATRIX) {
            self.check_encodings(view);
            self.check_matrix_operation(view);
        }
        match view.op() {
            Op::Load => self.check_load(view),
            Op::Store => self.check_store(view),
            Op::AccessChain | Op::InBoundsAccessChain => self.check_chain(view),
            Op::Branch | Op::Return | Op::SelectionMerge => {}
            Op::Variable => self.check_variable(view, false),
            op if op.is_plain_arithmetic() || op == Op::VectorShuffle => {}
            _ => self.check_other(view),
        }
    }

    fn check_other(&mut self, view: View<'m>) {
        match view.op() {
            Op::CompositeExtract
            | Op::CompositeInsert
            | Op::CompositeConstruct
            | Op::CopyLogical
            | Op::Bitcast
            | Op::FunctionCall
            | Op::ReturnValue
            | Op::Function
            | Op::Phi
            | Op::Select
            | Op::PtrEqual
            | Op::PtrNotEqual
            | Op::PtrDiff
            | Op::ArrayLength
            | Op::UntypedArrayLengthKHR => self.check_pointer_use(view),
            op if op.is_pointer_conversion() => self.check_pointer_cast(view),
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR => self.check_extended(view),
            Op::BranchConditional | Op::Switch | Op::LoopMerge => self.check_branch(view),
            Op::UntypedVariableKHR => self.check_variable(view, false),
            Op::Undef => self.check_constant(view),
            op if op.is_access_chain() => self.check_chain(view),
            op if op.is_integer_comparison() || op.is_float_test() => {}
            _ => {
                self.check_stage(view);
                self.check_memory_operation(view);
                self.check_scopes(view);
                self.check_numbers(view);
                self.check_image_operation(view);
                self.check_cooperative(view);
                self.check_tensor_operation(view);
            }
        }
    }

    /// The rules with VUIDs that typing also knows.
    pub(super) fn check_named_types(&mut self, view: View<'m>) {
        match view.op() {
            Op::Load => self.check_load(view),
            Op::Store => self.check_store(view),
            Op::TypeSampledImage => self.check_sampled_image_type(view),
            op if op.is_atomic() || matches!(op, Op::ControlBarrier | Op::MemoryBarrier) => {
                self.check_scopes(view);
            }
            _ => {}
        }
    }
}
