//! Merges types and constants that are equal in content and decorations.
//!
//! Structs must also have the same names, since reflection and debuggers show those.

use super::Options;
use spvgen::ir::UseKind;
use spvgen::pass::{Changed, Context};
use spvgen::semantics::Strictness;
use spvgen::spv::Decoration;
use spvgen::{Op, Result, Section, View};

pub fn run(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    if !cx.module().may_have_equal_globals() {
        return Ok(Changed::No);
    }
    let (mut operands, mut decorations) = (cx.vec(), cx.vec());
    let (module, mut changed) = (cx.module_mut(), false);
    for inst in module.section(Section::Globals).handles() {
        let Some(view) = module.get(inst).filter(|view| view.op().is_shareable()) else {
            continue;
        };
        operands.clear();
        operands.extend(view.operands());
        decorations.clear();
        decorations.extend(view.decorations().map(|found| found.to_annotation()));
        let first = module.find_global(view.op(), view.type_handle(), &operands, &decorations);
        let Some(first) =
            first.filter(|first| *first != inst && may_merge(module.view(*first), view))
        else {
            continue;
        };
        match view.as_type().zip(module.view(first).as_type()) {
            Some((old, new)) => module.merge_type(old.handle(), new.handle())?,
            None => module.replace(inst, first)?,
        }
        changed = true;
    }
    Ok(changed.into())
}

fn may_merge(first: View<'_>, second: View<'_>) -> bool {
    let is_declared_forward = |ty: View| ty.uses().any(|found| found.kind() == UseKind::Annotation);
    match second.op() {
        _ if second.is_continued()
            || second.args().any(|part| part == first)
            || first.args().any(|part| part == second) =>
        {
            false
        }
        Op::TypeStruct => {
            first
                .as_type()
                .zip(second.as_type())
                .is_some_and(|(a, b)| a.matches(b, Strictness::Names))
                && second.decorations().all(|found| found.kind() != Decoration::BuiltIn)
        }
        Op::TypePointer => !is_declared_forward(second),
        _ => true,
    }
}
