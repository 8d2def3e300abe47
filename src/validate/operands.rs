//! What holds for any instruction: its operands fit the grammar, and have the right types.

use super::Verifier;
use crate::grammar::{Category, Shape, Tag};
use crate::ir::View;
use crate::spv::{Op, Section};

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
        || op.info().is_none_or(|info| info.name.contains("Untyped"))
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
}

/// Whether the opcode may name a function.
fn takes_functions(op: Op) -> bool {
    op.is_ext_inst()
        || op.info().is_none_or(|info| info.class == "Device-Side_Enqueue")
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
}

/// Why `user` cannot name `operand`, whatever its typing rule says.
fn misuse(user: View<'_>, operand: View<'_>) -> Option<&'static str> {
    let op = user.op();
    if user.is_non_semantic() || user.debug_op().is_some() || operand.op().info().is_none() {
        return None;
    }
    match operand.op() {
        Op::Function => (!takes_functions(op)).then_some("a function"),
        Op::Label => (!op.is_terminator() && !op.is_merge() && op != Op::Phi).then_some("a block"),
        Op::ExtInstImport => (!op.is_ext_inst()).then_some("an imported set"),
        Op::DecorationGroup => Some("a decoration group"),
        Op::String => (!op.is_ext_inst() && op.info().is_some()).then_some("a string"),
        own if own.is_type() => (!takes_types(op)).then_some("a type"),
        _ => operand.is_non_semantic().then_some("non-semantic"),
    }
}

impl<'m> Verifier<'m> {
    /// Checks the shape. False if it is wrong, so that other checks would only repeat that.
    #[inline]
    pub(super) fn check_shape(&mut self, view: View<'m>) -> bool {
        // Reading has checked every instruction that no edit has touched.
        let fault = (self.module.revision != 0).then(|| shape_fault(view)).flatten();
        fault.map(|cause| self.fault(view, cause)).is_none()
    }

    /// Checks the shape and the typing rule. False if either has a fault.
    #[inline]
    pub(super) fn check_types(&mut self, view: View<'m>) -> bool {
        self.check_shape(view)
            && view.check_types().map_err(|error| self.report.faults.push(error)).is_ok()
    }

    /// Checks an instruction among the globals or in a function. False if it has a fault.
    pub(super) fn check_operands(&mut self, view: View<'m>) -> bool {
        if !self.check_types(view) {
            return false;
        }
        let is_value = |operand: &View| {
            operand.node.has_type() && !operand.op().is_ext_inst() && operand.op() != Op::Function
        };
        let mut others = view.args().filter(|operand| !is_value(operand));
        if let Some((operand, what)) = others.find_map(|each| Some((each, misuse(view, each)?))) {
            self.fault(
                view,
                format_args!("its operand {} is {what}, not a value", operand.mention()),
            );
            return false;
        }
        if view.op().is_ext_inst() {
            self.check_extended(view);
        }
        true
    }

    pub(super) fn check_markers(&mut self) {
        let module = self.module;
        for marker in module.positions.markers.iter().map(|slot| module.at(*slot)) {
            if marker.op() == Op::Line {
                let has_file = marker.arg(0).is_some_and(|file| file.op() == Op::String);
                self.require(has_file, marker, "its file is not an OpString");
            } else if marker.op().is_ext_inst() {
                self.check_operands(marker);
            }
        }
        for source in module.section(Section::Sources).filter(|view| view.op() == Op::Source) {
            let has_file = source.arg(2).is_none_or(|file| file.op() == Op::String);
            self.require(has_file, source, "its file is not an OpString");
        }
    }
}
