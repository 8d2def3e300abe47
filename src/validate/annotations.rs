//! Names, decorations and their groups: what each may be on.

use super::Verifier;
use super::stated::{Kinds, is_stringless};
use crate::grammar::{Category, OperandKind, kind};
use crate::ir::{TypeView, View};
use crate::spv::{BuiltIn, Decoration, Op, Section};

rules! {
    Core TARGET "decoration-target": "a decoration must be on the kind of thing that it describes";
    Core MEMBER "decorated-member": "a member that is named or decorated must be one of a struct type";
    Core REPEATED "repeated-decoration": "a target must have each decoration only once";
    Core RIVALS "rival-decorations": "a target must have only one of these decorations";
    Core GROUP "decoration-group":
        "a decoration group must be applied, by OpGroupDecorate or its kin, to things other than groups";
    Core ID_FORM "id-form":
        "a mode or decoration must use the opcode that ends in Id or String exactly if its operands are those";
    Core ID_ORDER "decoration-operand-order":
        "the operand of a decoration must be declared before its target";
}

/// What can describe a whole type or value, but not a member.
fn is_for_wholes(kind: Decoration) -> bool {
    use Decoration as D;
    const KINDS: Kinds = Kinds::of(&[
        D::SpecId,
        D::Block,
        D::BufferBlock,
        D::ArrayStride,
        D::GLSLShared,
        D::GLSLPacked,
        D::CPacked,
        D::Aliased,
        D::Constant,
        D::Uniform,
        D::UniformId,
        D::SaturatedConversion,
        D::Index,
        D::Binding,
        D::DescriptorSet,
        D::FuncParamAttr,
        D::FPRoundingMode,
        D::FPFastMathMode,
        D::LinkageAttributes,
        D::NoContraction,
        D::InputAttachmentIndex,
        D::Alignment,
        D::MaxByteOffset,
        D::AlignmentId,
        D::MaxByteOffsetId,
        D::NoSignedWrap,
        D::NoUnsignedWrap,
        D::NonUniform,
        D::RestrictPointer,
        D::AliasedPointer,
    ]);
    KINDS.has(kind) || kind == D::CounterBuffer
}

impl<'m> Verifier<'m> {
    /// What the target of a decoration that is not on a member must be, if it is not that.
    fn expected(&self, kind: Decoration, target: View<'_>) -> Option<&'static str> {
        use Decoration as D;
        let op = target.op();
        let is_any_constant = || op.is_constant() || op.is_spec_constant();
        let (fits, what) = match kind {
            D::SpecId => (
                matches!(op, Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse)
                    || op == Op::SpecConstantDataKHR,
                "a scalar specialisation constant",
            ),
            D::Block | D::BufferBlock | D::GLSLShared | D::GLSLPacked | D::CPacked => {
                (op == Op::TypeStruct, "a struct type")
            }
            D::ArrayStride => (
                matches!(op, Op::TypeArray | Op::TypeRuntimeArray)
                    || TypeView(target).storage_class().is_some(),
                "an array or pointer type",
            ),
            D::BuiltIn
                if self.is_shader
                    && self.stated(target).built_in() == Some(BuiltIn::WorkgroupSize) =>
            {
                (is_any_constant(), "a constant")
            }
            D::BuiltIn
            | D::Invariant
            | D::Constant
            | D::Index
            | D::Binding
            | D::DescriptorSet
            | D::InputAttachmentIndex => (op.is_variable(), "a variable"),
            D::Location => (op == Op::Variable, "a variable"),
            D::NoPerspective
            | D::Flat
            | D::Patch
            | D::Centroid
            | D::Sample
            | D::Restrict
            | D::Aliased
            | D::Volatile
            | D::Coherent
            | D::NonWritable
            | D::NonReadable
            | D::XfbBuffer
            | D::XfbStride
            | D::Component
            | D::Stream
            | D::RestrictPointer
            | D::AliasedPointer
            | D::PerPrimitiveEXT => {
                let declares = op.is_variable()
                    || matches!(
                        op,
                        Op::FunctionParameter | Op::RawAccessChainNV | Op::BufferPointerEXT
                    );
                (declares && target.storage_class().is_some(), "a variable or a pointer parameter")
            }
            D::RowMajor | D::ColMajor | D::MatrixStride | D::OffsetIdEXT => (false, "a member"),
            D::RelaxedPrecision => (!op.is_type(), "a value"),
            D::Uniform | D::UniformId => {
                (target.ty().is_some_and(|ty| ty.op() != Op::TypeVoid), "a value")
            }
            D::NoSignedWrap | D::NoUnsignedWrap => (
                matches!(op, Op::IAdd | Op::ISub | Op::IMul | Op::ShiftLeftLogical | Op::SNegate)
                    || op.is_ext_inst(),
                "integer arithmetic",
            ),
            D::CooperativeMatrixTransposeEXT => (
                (op.is_numeric_conversion() || op == Op::CooperativeMatrixConvertUseEXT)
                    && target.ty().is_some_and(|ty| ty.op() == Op::TypeCooperativeMatrixKHR),
                "a conversion of a cooperative matrix",
            ),
            _ => return None,
        };
        (!fits && op.info().is_some()).then_some(what)
    }

    pub(super) fn check_annotations(&mut self) {
        for view in self.module.section(Section::Names).filter(|view| view.op() == Op::MemberName) {
            view.arg(0).into_iter().for_each(|ty| self.check_member(view, ty, view.literal(1)));
        }
        for view in self.module.section(Section::Annotations) {
            match view.op() {
                Op::Decorate => self.require(view.arg(2).is_none(), view, ID_FORM),
                Op::DecorateId => self.check_decoration_with_ids(view),
                Op::MemberDecorateIdEXT => {
                    self.require(view.enumerant(2) == Some(Decoration::OffsetIdEXT), view, ID_FORM)
                }
                Op::DecorateString | Op::MemberDecorateString => {
                    self.advise(!is_stringless(view), view, ID_FORM)
                }
                Op::GroupDecorate | Op::GroupMemberDecorate => self.check_group(view),
                _ => {}
            }
            if view.op() != Op::Decorate
                && let Some(member) = view.as_decoration().and_then(|own| own.member())
                && let Some(ty) = view.arg(0)
            {
                self.advising(view.op() == Op::MemberDecorateString, |verifier| {
                    verifier.check_member(view, ty, Some(member))
                });
            }
            self.each_application(view, |verifier, found, target, member| {
                let kind = found.kind();
                let expected = match member {
                    None => verifier.expected(kind, target),
                    Some(_) => is_for_wholes(kind).then_some("more than a member"),
                };
                verifier.advising(view != found.source(), |verifier| match expected {
                    Some(what) => verifier.record_at(
                        found.source(),
                        TARGET,
                        &format_args!("the target of {kind} must be {what}"),
                    ),
                    None => verifier.check_decoration(found, target, member),
                });
            });
        }
    }

    fn check_member(&mut self, view: View<'m>, target: View<'m>, member: Option<u32>) {
        if target.op() != Op::TypeStruct {
            self.require(target.op().info().is_none(), view, MEMBER);
        } else if let Some(member) = member.filter(|own| *own as usize >= target.operand_count())
            && !target.is_continued()
            && target.is_defined()
        {
            self.fault_with(view, MEMBER, format_args!("the struct has no member {member}"));
        }
    }

    fn check_group(&mut self, view: View<'m>) {
        let mut are_groups = view.args().map(|arg| arg.op() == Op::DecorationGroup);
        let fits = are_groups.next() == Some(true) && !are_groups.any(|is_group| is_group);
        self.require(fits, view, GROUP);
        let mut seen = rustc_hash::FxHashSet::default();
        let mut members = view.literals();
        for target in view.args().skip(1) {
            let member = members.next();
            self.require(seen.insert((target.slot(), member)), view, REPEATED);
            if member.is_some() {
                self.check_member(view, target, member);
            }
        }
    }

    fn check_decoration_with_ids(&mut self, view: View<'m>) {
        self.check_id_form(view, &kind::DECORATION, true);
        let Some(target) = view.arg(0) else { return };
        self.require(target.op() != Op::DecorationGroup, view, GROUP);
        // An edited module has no offsets to compare, and its writer puts operands first.
        let is_late = |operand: View| {
            operand.word_offset().zip(target.word_offset()).is_some_and(|(a, b)| a >= b)
        };
        if self.module.revision == 0 && view.args().skip(1).any(is_late) {
            self.fault(view, ID_ORDER);
        }
    }

    pub(super) fn check_id_form(&mut self, view: View<'m>, values: &OperandKind, is_id_form: bool) {
        let Some(info) = view.literal(1).and_then(|word| values.enumerant(word)) else { return };
        let has_ids = info.parameters.iter().any(|each| each.kind.category == Category::Id);
        self.require(has_ids == is_id_form, view, ID_FORM);
    }
}
