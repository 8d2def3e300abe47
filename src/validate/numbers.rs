//! What only some widths and encodings of numbers may do.

use super::Verifier;
use super::holds::Holds;
use crate::ir::{TypeKind, TypeView, View};
use crate::spv::{Capability, FPEncoding, Op};

rules! {
    Core ENCODING "float-encoding": "floats other than IEEE 754's must be converted before anything computes with them";
    Vulkan SCALED_INTEGER (OpConvertFToU-12465): "a microscaling float must not be converted to or from an integer";
    Vulkan SCALED_RESULT (OpFConvert-12466): "a conversion must not give a microscaling float";
    Vulkan EXTRACTED (Result-12468): "OpBitcastExtractEXT must give floats of four or six bits";
    Vulkan EXTRACTED_BASE (Base-12469): "OpBitcastExtractEXT must take integers";
    Vulkan BIT_WIDTH "VUID-RuntimeSpirv-None-10824": "the base of a bit-field, count or reversal must have 32 bits";
    Core DERIVATIVE_WIDTH "derivative-width": "a derivative must be of 32-bit floats";
    Core DOT "dot-product": "a dot product's operands must have the width, length and format that its opcode and capabilities allow";
}

fn encoding(ty: TypeView<'_>) -> Option<(u32, Option<FPEncoding>)> {
    match ty.component().kind() {
        TypeKind::Float { width, encoding } => Some((width, encoding)),
        _ => None,
    }
}

impl<'m> Verifier<'m> {
    pub(super) fn check_encodings(&mut self, view: View<'m>) {
        let (op, result) = (view.op(), self.value_holds(view));
        let all = view.args().fold(result, |all, operand| all | self.value_holds(operand));
        if !all.intersects(Holds::ENCODED) {
            return;
        }
        match op {
            Op::FConvert => {
                self.require(!result.contains(Holds::MICROSCALING), view, SCALED_RESULT)
            }
            _ if op.is_numeric_conversion() => {
                self.require(!all.contains(Holds::MICROSCALING), view, SCALED_INTEGER)
            }
            Op::Dot => self.require(all.contains(Holds::BFLOAT), view, ENCODING),
            _ => {
                let computes = op.is_plain_arithmetic()
                    || op.is_float_test()
                    || op.is_derivative()
                    || op.is_subgroup_exchange()
                    || op.is_group_reduction()
                    || op.is_atomic()
                    || op == Op::FmaKHR
                    || view.glsl_op().is_some()
                    || view.opencl_op().is_some();
                self.require(!computes, view, ENCODING);
            }
        }
    }

    pub(super) fn check_numbers(&mut self, view: View<'m>) {
        let (Some(result), Some(first)) = (view.ty(), view.arg(0).and_then(View::ty)) else {
            return;
        };
        match view.op() {
            Op::BitFieldInsert
            | Op::BitFieldSExtract
            | Op::BitFieldUExtract
            | Op::BitReverse
            | Op::BitCount => {
                let fits = first.component().width() == Some(32)
                    || self.options.allow_vulkan_32_bit_bitwise;
                self.require(fits, view, BIT_WIDTH);
            }
            op if op.is_derivative() => {
                let has_halves = || self.module.declares_extension("SPV_AMD_gpu_shader_half_float");
                let width = result.component().width();
                self.require(
                    width == Some(32) || (width == Some(16) && has_halves()),
                    view,
                    DERIVATIVE_WIDTH,
                );
            }
            Op::BitcastExtractEXT => {
                self.require(self.holds(result).contains(Holds::SUB_BYTE), view, EXTRACTED);
                self.require(first.component().is_int(), view, EXTRACTED_BASE);
            }
            op if op.is_integer_dot() => {
                self.require(self.is_integer_dot(view, result, first), view, DOT)
            }
            Op::FDot2MixAcc32VALVE | Op::FDot2MixAcc16VALVE | Op::FDot4MixAcc32VALVE => {
                self.require(self.is_mixed_dot(view, result, first), view, DOT);
            }
            _ => {}
        }
    }

    fn is_integer_dot(&self, view: View<'m>, result: TypeView<'m>, first: TypeView<'m>) -> bool {
        let width = first.component().width();
        if first.op() == Op::TypeInt {
            let is_allowed = self.has(Capability::DotProductInput4x8BitPacked);
            return width == Some(32) && view.literals().next().is_some() && is_allowed;
        }
        let is_unsigned =
            |at| view.arg(at).and_then(View::ty).and_then(|ty| ty.member(0)?.literal(1)) == Some(0);
        let has_signs = match view.op() {
            Op::UDot | Op::UDotAccSat => is_unsigned(0) && is_unsigned(1),
            Op::SUDot | Op::SUDotAccSat => is_unsigned(1),
            _ => true,
        };
        let is_4x8 = width == Some(8)
            && first.may_have_lanes(4)
            && self.has(Capability::DotProductInput4x8Bit);
        let is_allowed = is_4x8 || self.has(Capability::DotProductInputAll);
        has_signs && result.width() >= width && is_allowed
    }

    fn is_mixed_dot(&self, view: View<'m>, result: TypeView<'m>, first: TypeView<'m>) -> bool {
        use Capability as C;
        let [second, sum] = [1, 2].map(|at| view.arg(at).and_then(View::ty));
        let (input, output) =
            (encoding(first), encoding(result).filter(|_| result.may_have_lanes(1)));
        let is_to_32 = output == Some((32, None));
        let fits = match (view.op(), input) {
            (Op::FDot4MixAcc32VALVE, Some((8, _))) => {
                let is_bytes =
                    |ty: TypeView| ty.may_have_lanes(4) && matches!(encoding(ty), Some((8, _)));
                return is_to_32
                    && sum == Some(result)
                    && is_bytes(first)
                    && second.is_some_and(is_bytes);
            }
            (Op::FDot2MixAcc32VALVE, Some((16, None))) => {
                is_to_32 && self.has(C::DotProductFloat16AccFloat32VALVE)
            }
            (Op::FDot2MixAcc32VALVE, Some((16, _))) => {
                is_to_32 && self.has(C::DotProductBFloat16AccVALVE)
            }
            (Op::FDot2MixAcc16VALVE, Some((16, None))) => {
                output == input && self.has(C::DotProductFloat16AccFloat16VALVE)
            }
            (Op::FDot2MixAcc16VALVE, Some((16, _))) => {
                output == input && self.has(C::DotProductBFloat16AccVALVE)
            }
            _ => false,
        };
        fits && first.may_have_lanes(2) && second == Some(first) && sum == Some(result)
    }
}
