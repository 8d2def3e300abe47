//! Debug information: what its operands name, and where it may stand.

use super::Verifier;
use super::extended::{is_unsigned_word, version_of};
use crate::binary::Import;
use crate::grammar::{Quantifier, SetFamily};
use crate::ir::View;
use crate::spv::{DebugOp as D, Op};

rules! {
    Core PLACE "debug-place":
        "debug information about a variable's value or a function's body must be in that function, and the rest among the globals";
    Core OPERAND "debug-operand": "an operand of debug information must name what its set says";
    Core POSITION "debug-position": "lines and columns must be in order, and within the text of their source";
    Core VERSION "debug-version": "a debug instruction must be of its import's version";
}

fn is_scope(op: D) -> bool {
    matches!(
        op,
        D::DebugCompilationUnit | D::DebugFunction | D::DebugLexicalBlock | D::DebugTypeComposite
    )
}

fn is_unsigned_variable(variable: View<'_>) -> bool {
    const UNSIGNED: u64 = 6;
    let ty = variable.arg(3).filter(|ty| ty.debug_op() == Some(D::DebugTypeBasic));
    ty.and_then(|ty| ty.literal(4).map(u64::from).or_else(|| ty.arg(4)?.constant_bits()))
        == Some(UNSIGNED)
}

/// What an operand of `user` that the grammar calls `name` must be, if it is not that.
fn expected(user: D, is_shader: bool, name: &str, operand: View<'_>) -> Option<&'static str> {
    let (op, debug) = (operand.op(), operand.debug_op());
    let is_absent = debug == Some(D::DebugInfoNone);
    let is_one_of = |all: &[D]| debug.is_some_and(|own| all.contains(&own));
    let is_type = debug.is_some_and(|own| own.is_type() || own > D::DebugTypeMatrix);
    let is_constant = op.is_constant() || op.is_spec_constant();
    let is_integer = operand.ty().is_some_and(|ty| ty.is_int());
    let is_variable = is_one_of(&[D::DebugGlobalVariable, D::DebugLocalVariable]);
    let (fits, what) = match (user, name) {
        (
            _,
            "Name" | "Linkage Name" | "File" | "Text" | "Template Name" | "Identifier" | "Path",
        )
        | (_, "Compiler Signature" | "Command-line Arguments") => (op == Op::String, "an OpString"),
        (_, "Source") => (is_one_of(&[D::DebugSource]), "a DebugSource"),
        (D::DebugTypeVectorIdEXT | D::DebugTypeCooperativeMatrixKHR, "Component Type")
        | (D::DebugTypeVector, "Base Type") => {
            (is_one_of(&[D::DebugTypeBasic]), "a DebugTypeBasic")
        }
        (D::DebugTypeVectorIdEXT | D::DebugTypeCooperativeMatrixKHR, _) => {
            (is_constant && is_integer, "an integer constant")
        }
        (_, "Component Count" | "Vector Count") => (
            is_unsigned_word(operand)
                && operand.constant_bits().is_none_or(|count| (1..=4).contains(&count)),
            "a constant from 1 to 4",
        ),
        (D::DebugTypeComposite, "Tag") => return None,
        (D::DebugLine, _) => {
            (op == Op::Constant && is_unsigned_word(operand), "a 32-bit unsigned OpConstant")
        }
        (_, "Line" | "Column" | "Flags" | "Scope Line")
        | (
            _,
            "Version" | "DWARF Version" | "Language" | "Encoding" | "FPEncoding" | "Tag"
            | "Arg Number",
        )
        | (_, "Storage Class" | "Type Qualifier" | "OpCode" | "Discriminator") => {
            (is_constant && is_unsigned_word(operand), "a 32-bit unsigned constant")
        }
        (D::DebugTypeEnum, "Size") => {
            (is_integer && is_constant && operand.constant_bits() != Some(0), "a positive constant")
        }
        (_, "Size" | "Offset") => {
            ((is_absent && name == "Size") || (is_constant && is_integer), "an integer constant")
        }
        (_, "Component Counts") => {
            let may_be_zero = is_shader || operand.constant_bits() != Some(0);
            let counts = is_variable && is_unsigned_variable(operand);
            (
                counts || (is_constant && is_integer && may_be_zero),
                "an integer constant or an unsigned debug variable",
            )
        }
        (_, "Indexes") => (is_variable || is_integer, "an integer or a debug variable"),
        (D::DebugTypeMember | D::DebugTypeInheritance, "Parent" | "Child") => (
            is_one_of(&[D::DebugTypeComposite]) && operand.literal(3) != Some(2),
            "a class or struct",
        ),
        (D::DebugTypePtrToMember, _) => return None,
        (_, "Parent" | "Scope") => (debug.is_some_and(is_scope), "a lexical scope"),
        (D::DebugFunction | D::DebugFunctionDeclaration, "Type") => {
            (is_one_of(&[D::DebugTypeFunction]), "a DebugTypeFunction")
        }
        (_, "Vector Type") => (is_one_of(&[D::DebugTypeVector]), "a DebugTypeVector"),
        (_, "Return Type") => (is_type || is_absent || op == Op::TypeVoid, "a debug type or void"),
        (_, "Type" | "Base Type" | "Underlying Type" | "Parameter Types" | "Actual Type") => {
            (is_type || is_absent, "a debug type")
        }
        (_, "Members") => (
            is_one_of(&[
                D::DebugTypeMember,
                D::DebugFunction,
                D::DebugTypeInheritance,
                D::DebugFunctionDeclaration,
            ]),
            "a member, a function or an inheritance",
        ),
        (_, "Target") => (
            is_one_of(&[D::DebugTypeComposite, D::DebugFunction]),
            "a composite type or a function",
        ),
        (_, "Parameters") => (
            is_one_of(&[D::DebugTypeTemplateParameter, D::DebugTypeTemplateTemplateParameter]),
            "a template parameter",
        ),
        (D::DebugTypeEnum, "Value") => (op == Op::Constant, "an OpConstant"),
        (D::DebugExpression, _) => (is_one_of(&[D::DebugOperation]), "a DebugOperation"),
        (_, "Declaration") => {
            (is_one_of(&[D::DebugFunctionDeclaration]), "a DebugFunctionDeclaration")
        }
        (_, "Static Member Declaration") => (is_one_of(&[D::DebugTypeMember]), "a DebugTypeMember"),
        (_, "Local Variable") | (D::DebugInlinedVariable, "Variable") => {
            (is_one_of(&[D::DebugLocalVariable]), "a DebugLocalVariable")
        }
        (_, "Expression") => (is_one_of(&[D::DebugExpression]), "a DebugExpression"),
        (_, "Inlined At" | "Inlined") => (is_one_of(&[D::DebugInlinedAt]), "a DebugInlinedAt"),
        (D::DebugDeclare, "Variable") => {
            (op.is_variable() || op == Op::FunctionParameter, "a variable or a parameter")
        }
        (_, "Variable") => {
            (is_absent || op.is_variable() || is_constant, "a variable or a constant")
        }
        (D::DebugFunctionDefinition, "Function") | (_, "Entry Point") => {
            (is_one_of(&[D::DebugFunction]), "a DebugFunction")
        }
        (_, "Compilation Unit") => {
            (is_one_of(&[D::DebugCompilationUnit]), "a DebugCompilationUnit")
        }
        (_, "Function" | "Definition") => {
            (op == Op::Function || (is_absent && !is_shader), "a function")
        }
        _ => return None,
    };
    (!fits).then_some(what)
}

impl<'m> Verifier<'m> {
    pub(super) fn check_debug_info(&mut self, view: View<'m>, import: Import, op: D) {
        let is_shader = import.family == SetFamily::ShaderDebugInfo;
        let fits = match op {
            D::DebugDeclare | D::DebugValue => view.function().is_some(),
            D::DebugFunctionDefinition => {
                let function =
                    view.function().filter(|function| function.entry_block() == view.block());
                function.is_some_and(|function| view.arg(3) == Some(*function))
            }
            _ => view.block().is_none() || op > D::DebugTypeMatrix,
        };
        self.require(fits, view, PLACE);
        if is_shader && op > D::DebugTypeMatrix && op <= D::DebugTypeCooperativeMatrixKHR {
            self.require(version_of(view) > Some(100), view, VERSION);
        }
        let set = import.grammar.filter(|set| set.import_name != "DebugInfo");
        let Some(info) = set.and_then(|set| set.instruction(op.0)) else { return };
        let (mut source, mut lines, mut columns) = (None, [None; 2], [None; 2]);
        for at in 0..view.operand_count().saturating_sub(2) {
            let Some(last) = info.operands.last() else { break };
            // A later version of the set may add operands.
            if at >= info.operands.len() && last.quantifier != Quantifier::Repeated {
                break;
            }
            let name = match info.operands.get(at).unwrap_or(last).name {
                // The enumerators alternate between values and names.
                name if name.starts_with("Value, ") => {
                    ["Value", "Name"][(at + 1 - info.operands.len()) % 2]
                }
                name => name,
            };
            let operand = view.arg(at + 2);
            let number =
                || operand.map_or_else(|| view.literal(at + 2).map(u64::from), View::constant_bits);
            if let Some(operand) = operand
                && let Some(what) = expected(op, is_shader, name, operand)
            {
                let cause =
                    format_args!("its operand {name}, {}, must be {what}", operand.mention());
                return self.record_at(view, OPERAND, &cause);
            }
            match name {
                "Source" => source = operand,
                "Line" => lines = [number(); 2],
                "Column" => columns = [number(); 2],
                "Line Start" | "Line End" => lines[usize::from(name == "Line End")] = number(),
                "Column Start" | "Column End" => {
                    columns[usize::from(name == "Column End")] = number()
                }
                _ => {}
            }
        }
        if let (Some(source), [Some(first), Some(last)]) = (source, lines) {
            let is_ordered =
                op != D::DebugLine || (first > 0 && (first, columns[0]) <= (last, columns[1]));
            let fits = self.sources.has(source, first, columns[0])
                && self.sources.has(source, last, columns[1]);
            self.require(is_ordered && fits, view, POSITION);
        }
    }
}
