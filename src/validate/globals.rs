//! Types, constants and global variables.

use super::{GLOBAL, Verifier};
use crate::grammar::SetFamily;
use crate::ir::{Flags, TypeView, View};
use crate::spv::{Capability, Dim, LinkageType, Op, Section, StorageClass};
use rustc_hash::FxHashSet;

/// Whether something is imported from another module.
pub(super) fn is_import(view: View<'_>) -> bool {
    view.linkage().is_some_and(|own| own.kind == LinkageType::Import)
}

impl<'m> Verifier<'m> {
    pub(super) fn check_globals(&mut self) {
        for view in self.module.between(0, Section::Globals as usize) {
            self.check_shape(view);
            self.pass(view, GLOBAL);
        }
        let is_kernel = self.module.has_capability(Capability::Kernel);
        let (mut forwarded, mut declared) = (FxHashSet::default(), FxHashSet::default());
        for view in self.module.section(Section::Globals) {
            self.check_global_order(view, &forwarded);
            self.pass(view, GLOBAL);
            if !self.check_operands(view) {
                continue;
            }
            match view.op() {
                Op::TypeForwardPointer => {
                    let pointer = view.arg(0).map(TypeView);
                    let fits = pointer.and_then(TypeView::storage_class) == view.enumerant(1);
                    self.require(fits, view, "it must name a pointer type of that storage class");
                    forwarded.extend(pointer.map(|pointer| pointer.index()));
                }
                Op::TypeInt if is_kernel && view.literal(1) != Some(0) => {
                    self.fault(view, "a module with the capability Kernel has no signed integers");
                }
                op if op.is_type() => {
                    if !op.is_repeatable_type() && !declared.insert((op, view.raw_operands().0)) {
                        self.fault(view, "an equal type is already declared");
                    }
                    self.check_type(TypeView(view));
                }
                op if op.is_variable() => self.check_global_variable(view),
                Op::ConstantComposite => {
                    let is_fixed = view.args().all(|member| !member.op().is_spec_constant());
                    self.require(is_fixed, view, "a member is a specialisation constant");
                }
                Op::ConstantNull | Op::Undef => self.check_pointer_use(view),
                _ => {}
            }
        }
    }

    pub(super) fn check_global_order(&mut self, view: View<'m>, forwarded: &FxHashSet<usize>) {
        let may_look_ahead = |value: View| match view.op() {
            Op::TypeForwardPointer | Op::ExtInstWithForwardRefsKHR => true,
            Op::ExtInst => {
                view.import().is_some_and(|set| set.family == SetFamily::KernelDebugInfo)
            }
            Op::ConstantFunctionPointerINTEL => value.op() == Op::Function,
            op => op.is_type() && forwarded.contains(&value.index()),
        };
        let is_early = |value: &View| {
            !self.is_passed(*value)
                && value.is_defined()
                && !value.node.flags.intersects(Flags::UNLISTED)
                && !may_look_ahead(*value)
        };
        if let Some(value) = view.ty().map(|ty| ty.0).into_iter().chain(view.args()).find(is_early)
        {
            self.fault(view, format_args!("it uses {} before its definition", value.mention()));
        }
    }

    fn check_type(&mut self, ty: TypeView<'m>) {
        let is_unsized = |part: View| part.op() == Op::TypeRuntimeArray;
        match ty.op() {
            Op::TypeInt => {
                self.require(ty.literal(1) <= Some(1), *ty, "its signedness must be 0 or 1")
            }
            Op::TypeFloat => {
                let is_known = ty.operand_count() > 1 || matches!(ty.width(), Some(16 | 32 | 64));
                self.require(is_known, *ty, "a float has 16, 32 or 64 bits");
            }
            Op::TypeStruct if self.is_vulkan => {
                let is_last = !ty.args().rev().skip(1).any(is_unsized);
                self.require(is_last, *ty, "only the last member may be a runtime array");
            }
            Op::TypeArray | Op::TypeRuntimeArray if self.is_vulkan => {
                self.require(!ty.arg(0).is_some_and(is_unsized), *ty, "its element has no size");
            }
            Op::TypeImage => {
                let flags = [(2, 2), (3, 1), (4, 1), (5, 2)];
                let in_range = flags.iter().all(|(at, most)| ty.literal(*at) <= Some(*most));
                self.require(in_range, *ty, "Depth, Arrayed, MS or Sampled is out of range");
                let is_subpass = ty.enumerant(1) == Some(Dim::SubpassData);
                self.require(
                    !is_subpass || ty.literal(5) == Some(2),
                    *ty,
                    "SubpassData needs Sampled 2",
                );
            }
            _ => {}
        }
    }

    fn check_global_variable(&mut self, view: View<'m>) {
        let Some(class) = view.enumerant(0) else { return };
        let is_initialised = view.op() == Op::Variable && view.operand_count() > 1;
        match class {
            StorageClass::Function => self.fault(view, "a Function variable belongs in a function"),
            StorageClass::Generic | StorageClass::PhysicalStorageBuffer => {
                self.fault(view, format_args!("a variable cannot be in {class}"));
            }
            StorageClass::Input if is_initialised => {
                self.fault(view, format_args!("a variable in {class} cannot have an initialiser"));
            }
            _ if is_initialised && is_import(view) => {
                self.fault(view, "an import has no initialiser")
            }
            _ => {}
        }
        self.check_pointer_use(view);
    }
}
