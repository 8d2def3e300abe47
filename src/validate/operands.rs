//! What holds for any instruction: its operands fit the grammar, and have the right types.

use super::Verifier;
use super::extended::is_interpolation;
use super::header::SOURCE;
use crate::grammar::{Category, Shape, Tag};
use crate::ir::{TypeView, View};
use crate::spv::{Capability, Decoration, Op};

rules! {
    Core SHAPE "operand-shape": "the operands must be those that the grammar lists";
    Core TYPES "operand-types": "the operands and the result must have the types that the instruction takes";
    Core KIND "operand-kind": "an operand must be a value, unless the instruction takes a type, block or function there";
}

/// Whether each word is an id, a string or a literal where the grammar has one.
fn shape_fault(view: View<'_>) -> Option<String> {
    let (shape, (words, tags)) = (Shape::of(view.op()), view.raw());
    if (shape.fits(words.len()) || shape.fits_tail(words)) && *tags == shape.tags[..words.len()] {
        return None;
    }
    let mut wrong = None;
    let outcome = view.classify(|kind, range| {
        let Some(kind) = kind else { return };
        let tag = tags[range.start];
        let is_one_operand = tags.get(range.end) != Some(&Tag::More);
        let fits = match kind.category {
            Category::Id | Category::Result | Category::ResultType => tag.is_id(),
            Category::String => tag == Tag::String,
            _ => tags[range].iter().all(|tag| !tag.is_id() && *tag != Tag::String),
        };
        if !(fits && is_one_operand) && tag != Tag::Opaque {
            wrong.get_or_insert(kind.name);
        }
    });
    let wrong =
        wrong.map(|kind| format!("an operand is not the {kind} that the grammar has there"));
    wrong.or(outcome.err())
}

/// Whether the opcode may name a type, other than as its result type.
fn takes_types(op: Op) -> bool {
    op.is_type()
        || op.is_ext_inst()
        || matches!(
            op,
            Op::Function
                | Op::TypeForwardPointer
                | Op::TypeStructContinuedINTEL
                | Op::SpecConstantOp
                | Op::CooperativeMatrixLengthKHR
                | Op::CooperativeMatrixLengthNV
                | Op::ConstantSizeOfEXT
                | Op::AbortKHR
                | Op::AsmINTEL
                | Op::NodePayloadArrayLengthAMDX
                | Op::SizeOf
        )
        || op.info().is_none_or(|info| info.name.contains("Untyped"))
}

/// Whether the opcode may name a function.
fn takes_functions(op: Op) -> bool {
    op.is_ext_inst()
        || matches!(
            op,
            Op::FunctionCall
                | Op::ConstantFunctionPointerINTEL
                | Op::TaskSequenceCreateALTERA
                | Op::CooperativeMatrixPerElementOpNV
                | Op::CooperativeMatrixReduceNV
                | Op::CooperativeMatrixLoadTensorNV
                | Op::ConditionalCopyObjectINTEL
        )
        || op.info().is_none_or(|info| info.class == "Device-Side_Enqueue")
}

/// Why `user` cannot name `operand`, whatever its typing rule says.
#[inline(never)]
fn misuse(user: View<'_>, operand: View<'_>) -> Option<&'static str> {
    let op = user.op();
    let what = match operand.op() {
        Op::Function => (!takes_functions(op)).then_some("a function"),
        Op::Label => (!op.is_terminator() && !op.is_merge() && op != Op::Phi).then_some("a block"),
        Op::ExtInstImport => (!op.is_ext_inst()).then_some("an imported set"),
        Op::TypeFunction => {
            let may_point = op == Op::TypePointer
                && user.module.has_capability(Capability::FunctionPointersINTEL);
            (!may_point && !matches!(op, Op::Function | Op::AsmINTEL) && op.info().is_some())
                .then_some("a function type")
        }
        Op::DecorationGroup => Some("a decoration group"),
        Op::String => (!op.is_ext_inst() && op.info().is_some()).then_some("a string"),
        own if own.is_type() => (!takes_types(op)).then_some("a type"),
        _ => operand.is_non_semantic().then_some("non-semantic"),
    };
    what.filter(|_| {
        !user.is_non_semantic() && user.debug_op().is_none() && operand.op().info().is_some()
    })
}

impl<'m> Verifier<'m> {
    /// Checks the shape. False if it is wrong, so that other checks would only repeat that.
    #[inline]
    pub(super) fn check_shape(&mut self, view: View<'m>) -> bool {
        // Reading has checked every instruction that no edit has touched.
        let fault = (self.module.revision != 0).then(|| shape_fault(view)).flatten();
        fault.map(|cause| self.fault_with(view, SHAPE, cause)).is_none()
    }

    /// Checks the shape and the typing rule. False if either has a fault.
    #[inline]
    pub(super) fn check_types(&mut self, view: View<'m>) -> bool {
        self.check_shape(view)
            && view.check_types().map_or_else(|error| self.mistyped(view, error), |()| true)
    }

    /// True if the instruction passes all the same.
    #[cold]
    fn mistyped(&mut self, view: View<'m>, error: crate::error::Error) -> bool {
        if self.is_excused(view) {
            return true;
        } else if view.has_tolerated_types() {
            self.advising(true, |verifier| verifier.record(TYPES, || error));
            return true;
        }
        // A rule with a VUID may know the same fault, and then it says more.
        let faults = self.fault_count;
        self.check_named_types(view);
        if faults == self.fault_count {
            self.record(TYPES, || error);
        }
        false
    }

    fn have_same_offsets(&self, first: TypeView<'m>, second: TypeView<'m>) -> bool {
        let (mut work, mut seen) = (vec![(*first, *second)], rustc_hash::FxHashSet::default());
        while let Some((a, b)) = work.pop() {
            if a == b || a.op() != Op::TypeStruct || !seen.insert((a.slot(), b.slot())) {
                continue;
            }
            let offset = |ty, at| {
                Some(self.stated_of_member(ty, at)).filter(|own| own.has(Decoration::Offset))
            };
            let differs =
                |at| offset(a, at).zip(offset(b, at)).is_some_and(|(a, b)| a.offset != b.offset);
            if (0..a.operand_count()).any(differs) {
                return false;
            }
            work.extend(a.args().zip(b.args()));
        }
        true
    }

    fn is_excused(&self, view: View<'m>) -> bool {
        let is_early = self.options.before_hlsl_legalization;
        let are_twins =
            |a: TypeView, b: TypeView| a.is_equivalent(b) && self.have_same_offsets(a, b);
        match view.op() {
            Op::Store if self.options.relax_struct_store => {
                let types = view.arg(0).and_then(View::pointee).zip(view.arg(1).and_then(View::ty));
                types.is_some_and(|(a, b)| a.op() == Op::TypeStruct && a != b && are_twins(a, b))
            }
            Op::FunctionCall if is_early => {
                let Some(callee) = view.callee().filter(|own| own.ty() == view.ty()) else {
                    return false;
                };
                callee.parameters().count() + 1 == view.operand_count()
                    && callee.parameters().zip(view.args().skip(1)).all(|(wanted, given)| {
                        let pointees = wanted.pointee().zip(given.pointee());
                        let stride = |own: View| {
                            own.ty().map(|ty| self.stated(*ty).step).filter(|step| *step != 0)
                        };
                        let are_spaced_alike =
                            stride(wanted).is_none() || stride(wanted) == stride(given);
                        wanted.ty() == given.ty()
                            || (are_spaced_alike
                                && pointees.is_some_and(|(a, b)| a.is_equivalent(b)))
                    })
            }
            // HLSL interpolates a value that it has loaded.
            Op::ExtInst if is_early && view.glsl_op().is_some_and(is_interpolation) => {
                view.arg(2).is_some_and(|value| value.op() == Op::Load && value.ty() == view.ty())
            }
            _ => false,
        }
    }

    /// Checks an instruction among the globals or in a function. False if it has a fault.
    pub(super) fn check_operands(&mut self, view: View<'m>) -> bool {
        if !self.check_types(view) {
            return false;
        }
        let is_value = |operand: &View| {
            operand.node.has_type() && !operand.op().is_ext_inst() && operand.op() != Op::Function
        };
        let is_type = view.op().is_type();
        for operand in view.args() {
            let is_part = is_type && operand.op().is_type() && operand.op() != Op::TypeFunction;
            if !is_part
                && !is_value(&operand)
                && let Some(what) = misuse(view, operand)
            {
                self.fault_with(
                    view,
                    KIND,
                    format_args!("its operand {} is {what}", operand.mention()),
                );
                return false;
            }
        }
        true
    }

    pub(super) fn check_markers(&mut self) {
        let module = self.module;
        for marker in module.positions.markers.iter().map(|slot| module.at(*slot)) {
            if marker.op() == Op::Line {
                let has_file = marker.arg(0).is_some_and(|file| file.op() == Op::String);
                self.require(has_file, marker, SOURCE);
            } else if marker.op().is_ext_inst() && self.check_operands(marker) {
                self.check_extended(marker);
            }
        }
    }
}
