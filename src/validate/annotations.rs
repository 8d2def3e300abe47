//! Names and decorations: what they may be on, and how often.

use super::Verifier;
use crate::grammar::{Category, kind};
use crate::ir::{TypeView, View};
use crate::spv::{BuiltIn, Decoration, Op, Section, StorageClass};
use rustc_hash::FxHashSet;

/// What the target of a decoration that is not on a member must be, if it is not that.
fn expected(view: View<'_>, kind: Decoration, target: View<'_>) -> Option<&'static str> {
    use Decoration as D;
    let op = target.op();
    let is_pointer = target.ty().is_some_and(|ty| ty.storage_class().is_some());
    let (fits, what) = match kind {
        D::SpecId => (
            matches!(op, Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse),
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
        D::BuiltIn if view.enumerant(2) == Some(BuiltIn::WorkgroupSize) => (
            op.is_variable() || op.is_constant() || op.is_spec_constant(),
            "a constant or a variable",
        ),
        D::BuiltIn
        | D::Invariant
        | D::Constant
        | D::Location
        | D::Index
        | D::Binding
        | D::DescriptorSet
        | D::InputAttachmentIndex => (op.is_variable(), "a variable"),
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
            (declares && is_pointer, "a variable or a pointer parameter")
        }
        D::RowMajor | D::ColMajor | D::MatrixStride => (false, "a member"),
        D::RelaxedPrecision => (!op.is_type(), "a value"),
        D::Uniform | D::UniformId => {
            (target.ty().is_some_and(|ty| ty.op() != Op::TypeVoid), "a value")
        }
        D::NoSignedWrap | D::NoUnsignedWrap => (
            matches!(
                op,
                Op::IAdd | Op::ISub | Op::IMul | Op::ShiftLeftLogical | Op::SNegate | Op::ExtInst
            ),
            "integer arithmetic",
        ),
        _ => return None,
    };
    (!fits && op != Op::DecorationGroup && op.info().is_some()).then_some(what)
}

fn is_once_only(kind: Decoration) -> bool {
    use Decoration as D;
    !matches!(kind, D::UserSemantic | D::FuncParamAttr | D::UserTypeGOOGLE)
        && kind
            .info()
            .is_some_and(|info| !info.name.ends_with("INTEL") && !info.name.ends_with("ALTERA"))
}

impl<'m> Verifier<'m> {
    pub(super) fn check_annotations(&mut self) {
        let mut stated = FxHashSet::default();
        for view in self.module.between(Section::Names as usize, Section::Globals as usize) {
            let Some(target) = view.arg(0) else { continue };
            let member = match view.op() {
                Op::Decorate | Op::DecorateId | Op::DecorateString => None,
                Op::MemberName
                | Op::MemberDecorate
                | Op::MemberDecorateString
                | Op::MemberDecorateIdEXT => {
                    let member = view.literal(1).unwrap_or(0);
                    self.check_member(view, target, member);
                    Some(member)
                }
                Op::GroupDecorate | Op::GroupMemberDecorate => {
                    self.check_group(view, target);
                    continue;
                }
                _ => continue,
            };
            let Some(kind) = view.enumerant::<Decoration>(1 + usize::from(member.is_some())) else {
                continue;
            };
            if let Some(what) = expected(view, kind, target).filter(|_| member.is_none()) {
                self.fault(view, format_args!("the target of {kind} must be {what}"));
            } else if is_once_only(kind) && !stated.insert((target.index(), member, kind)) {
                self.fault(view, format_args!("its target already has {kind}"));
            } else if member.is_none() {
                self.check_class(view, kind, target);
            }
            let rival = match kind {
                Decoration::Block => Decoration::BufferBlock,
                Decoration::BufferBlock => Decoration::Block,
                Decoration::RowMajor => Decoration::ColMajor,
                Decoration::ColMajor => Decoration::RowMajor,
                _ => continue,
            };
            if stated.contains(&(target.index(), member, rival)) {
                self.fault(view, format_args!("its target already has {rival}"));
            }
        }
        self.check_id_forms();
        self.check_layouts();
    }

    fn check_member(&mut self, view: View<'m>, target: View<'m>, member: u32) {
        if target.op() != Op::TypeStruct {
            self.require(target.op().info().is_none(), view, "its target is not a struct type");
        } else if member as usize >= target.operand_count()
            && !target.is_continued()
            && target.is_defined()
        {
            self.fault(view, format_args!("the struct has no member {member}"));
        }
    }

    fn check_group(&mut self, view: View<'m>, group: View<'m>) {
        self.require(group.op() == Op::DecorationGroup, view, "it names no decoration group");
        for (target, member) in view.args().skip(1).zip(view.literals()) {
            self.check_member(view, target, member);
        }
    }

    /// Decorations that make sense only in some storage classes.
    fn check_class(&mut self, view: View<'m>, kind: Decoration, target: View<'m>) {
        use {Decoration as D, StorageClass as C};
        let Some(class) = target.ty().and_then(TypeView::storage_class) else { return };
        let fits = match kind {
            D::Component => matches!(class, C::Input | C::Output) || !target.op().is_variable(),
            D::NonWritable => {
                !matches!(class, C::Input | C::Output | C::Workgroup | C::PushConstant)
            }
            _ if !self.is_vulkan => true,
            D::Binding | D::DescriptorSet => {
                matches!(
                    class,
                    C::Uniform | C::UniformConstant | C::StorageBuffer | C::TileAttachmentQCOM
                )
            }
            D::Flat | D::NoPerspective | D::Centroid | D::Sample | D::BuiltIn => {
                matches!(class, C::Input | C::Output) || target.op() != Op::Variable
            }
            D::Location => !matches!(
                class,
                C::Function
                    | C::Private
                    | C::Workgroup
                    | C::Uniform
                    | C::UniformConstant
                    | C::StorageBuffer
                    | C::PushConstant
            ),
            _ => true,
        };
        if !fits {
            self.fault(view, format_args!("{kind} cannot be on a variable in {class}"));
        }
    }

    /// Modes and decorations with ids among their parameters have opcodes of their own.
    fn check_id_forms(&mut self) {
        let module = self.module;
        for view in
            module.section(Section::ExecutionModes).chain(module.section(Section::Annotations))
        {
            let (values, is_id_form) = match view.op() {
                Op::ExecutionMode => (&kind::EXECUTION_MODE, false),
                Op::ExecutionModeId => (&kind::EXECUTION_MODE, true),
                Op::Decorate => (&kind::DECORATION, false),
                Op::DecorateId => (&kind::DECORATION, true),
                _ => continue,
            };
            let Some(info) = view.literal(1).and_then(|word| values.enumerant(word)) else {
                continue;
            };
            let has_ids = info.parameters.iter().any(|each| each.kind.category == Category::Id);
            if has_ids != is_id_form {
                let form = if has_ids { "needs" } else { "cannot use" };
                self.fault(
                    view,
                    format_args!("{} {form} the form of the opcode that ends in Id", info.name),
                );
            }
        }
    }
}
