//! Merges types and constants that are equal in content and decorations.
//!
//! Structs must also have the same names, since reflection and debuggers show those.

use super::Options;
use spvgen::ir::{Annotation, UseKind};
use spvgen::pass::{Changed, Context};
use spvgen::semantics::Strictness;
use spvgen::spv::Decoration;
use spvgen::{Inst, Op, Operand, Result, Section, View};

pub fn run(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    let module = cx.module_mut();
    let (mut changed, mut operands) = (false, Vec::<Operand>::new());
    for inst in module.section(Section::Globals).handles() {
        let Some(view) = module.get(inst).filter(|view| {
            view.op().is_type() || view.op().is_constant() || view.op() == Op::Undef
        }) else {
            continue;
        };
        operands.clear();
        operands.extend(view.operands());
        let decorations: Vec<Annotation> =
            view.decorations().map(|found| found.to_annotation()).collect();
        let first = module.find_global(view.op(), view.type_handle(), &operands, &decorations);
        let Some(first) =
            first.filter(|first| *first != inst && may_merge(module.view(*first), view))
        else {
            continue;
        };
        // A logical copy must change the type.
        let copies: Vec<Inst> = view
            .users()
            .filter(|_| view.op().is_type())
            .flat_map(|value| value.users().chain([value]))
            .filter(|user| user.op() == Op::CopyLogical)
            .map(View::inst)
            .collect();
        module.replace_uses(inst, first)?;
        module.erase(inst)?;
        for copy in copies {
            if module.view(copy).arg(0).and_then(View::ty) == module.view(copy).ty() {
                module.set_op(copy, Op::CopyObject)?;
            }
        }
        changed = true;
    }
    Ok(changed.into())
}

fn may_merge(first: View<'_>, second: View<'_>) -> bool {
    let is_declared_forward = |ty: View| ty.uses().any(|found| found.kind() == UseKind::Annotation);
    let is_continued = second
        .next()
        .is_some_and(|next| next.id().is_none() && next.op() != Op::TypeForwardPointer);
    match second.op() {
        _ if is_continued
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
