//! Debug information: what its operands name, and where it may stand.

use super::Verifier;
use crate::grammar::SetFamily;
use crate::ir::View;
use crate::spv::{DebugOp, Op};

fn is_debug_type(op: DebugOp) -> bool {
    op.is_type() || op == DebugOp::DebugInfoNone || op > DebugOp::DebugTypeMatrix
}

fn is_scope(op: DebugOp) -> bool {
    use DebugOp as D;
    matches!(
        op,
        D::DebugCompilationUnit | D::DebugFunction | D::DebugLexicalBlock | D::DebugTypeComposite
    )
}

/// What an operand that the grammar calls `name` must be, if it is not that.
fn expected(user: DebugOp, name: &str, operand: View<'_>) -> Option<&'static str> {
    use DebugOp as D;
    let (op, debug) = (operand.op(), operand.debug_op());
    let is_absent = debug == Some(D::DebugInfoNone);
    let (fits, what) = match name {
        "Name" | "Linkage Name" | "File" | "Text" => (op == Op::String || is_absent, "an OpString"),
        "Source" => (debug == Some(D::DebugSource), "a DebugSource"),
        "Line" | "Column" | "Flags" | "Scope Line" | "Line Start" | "Line End" | "Column Start"
        | "Column End" | "Version" | "DWARF Version" | "Language" | "Encoding" | "Tag"
        | "Arg Number" | "Storage Class" | "Component Count" | "Vector Count"
        | "Type Qualifier" => {
            let is_integer = operand.ty().is_some_and(|ty| ty.op() == Op::TypeInt);
            (is_absent || (is_integer && operand.is_global()), "an integer constant")
        }
        "Size" | "Offset" => {
            (is_absent || operand.ty().is_some_and(|ty| ty.op() == Op::TypeInt), "an integer")
        }
        "Parent" | "Scope" if user != D::DebugTypeInheritance => {
            (debug.is_some_and(|own| is_scope(own) || own > D::DebugTypeMatrix), "a lexical scope")
        }
        "Type" | "Base Type" | "Vector Type" | "Return Type" => {
            (debug.is_some_and(is_debug_type) || op == Op::TypeVoid, "a debug type")
        }
        "Local Variable" => (debug == Some(D::DebugLocalVariable), "a DebugLocalVariable"),
        "Expression" => (debug == Some(D::DebugExpression), "a DebugExpression"),
        "Inlined At" | "Inlined" => (debug == Some(D::DebugInlinedAt), "a DebugInlinedAt"),
        "Variable" if user == D::DebugDeclare => {
            let is_pointer = operand.ty().is_some_and(|ty| ty.storage_class().is_some());
            (is_pointer || op == Op::FunctionParameter || is_absent, "a pointer or a parameter")
        }
        "Variable" => (
            is_absent || operand.is_global() && debug.is_none() && operand.ty().is_some(),
            "a global",
        ),
        "Function" if user == D::DebugFunctionDefinition => {
            (debug == Some(D::DebugFunction), "a DebugFunction")
        }
        "Definition" => (op == Op::Function, "a function"),
        _ => return None,
    };
    (!fits).then_some(what)
}

impl<'m> Verifier<'m> {
    pub(super) fn check_extended(&mut self, view: View<'m>) {
        use DebugOp as D;
        let (Some(import), Some(op)) = (view.import(), view.debug_op()) else {
            let may_be_outside =
                view.is_non_semantic() || view.function().is_some() || !view.is_global();
            return self.require(may_be_outside, view, "it must be inside a function");
        };
        let is_local = matches!(op, D::DebugDeclare | D::DebugValue | D::DebugFunctionDefinition);
        let is_among_parameters =
            import.family == SetFamily::KernelDebugInfo && view.function().is_some();
        if is_local && view.block().is_none() && !is_among_parameters {
            self.fault(view, "it must be inside a block");
        } else if !is_local && view.block().is_some() && op <= D::DebugTypeMatrix {
            self.fault(view, "it must be among the globals");
        }
        if op == D::DebugFunctionDefinition {
            let function =
                view.function().filter(|function| function.entry_block() == view.block());
            let is_own = function.is_some_and(|function| view.arg(3) == Some(*function));
            self.require(
                is_own,
                view,
                "it must be in the first block of the function that it names",
            );
        }
        let info = import.grammar.and_then(|set| set.instruction(op.0));
        let Some(info) = info.filter(|_| import.family == SetFamily::ShaderDebugInfo) else {
            return;
        };
        for (operand, entry) in view.args().skip(1).zip(info.operands) {
            if let Some(what) = expected(op, entry.name, operand) {
                let (name, operand) = (entry.name, operand.mention());
                return self
                    .fault(view, format_args!("its operand {name}, {operand}, is not {what}"));
            }
        }
    }
}
