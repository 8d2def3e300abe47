//! Questions about variables and values that several passes ask.

use spvgen::analysis::PointerUse;
use spvgen::ir::FunctionView;
use spvgen::spv::DecorationRole;
use spvgen::{Op, View};

#[inline]
pub fn has_one_use(value: View<'_>) -> bool {
    value.users().nth(1).is_none()
}

/// The one function that holds every use of a global, if there is one.
pub fn only_user(variable: View<'_>) -> Option<FunctionView<'_>> {
    let mut functions = variable.users().map(View::function);
    let first = functions.next()??;
    functions.all(|other| other == Some(first)).then_some(first)
}

/// Whether a variable has no decoration that gives its memory a meaning.
pub fn is_plain_variable(variable: View<'_>) -> bool {
    use DecorationRole::{Exactness, MemoryHint, Value};
    variable.op() == Op::Variable
        && variable
            .decorations()
            .all(|found| matches!(found.kind().role(), Value | Exactness | MemoryHint))
}

/// Whether a use says how its address is aligned, which moving a member may make untrue.
pub fn claims_alignment(found: PointerUse<'_>) -> bool {
    let is_access = matches!(found.user.op(), Op::Load | Op::Store | Op::CopyMemory);
    let claims = found.user.has_role(DecorationRole::MemoryHint)
        || (is_access && found.user.literals().next().is_some_and(|mask| mask != 0));
    claims && !found.pointer.is_logical_pointer()
}
