//! A pointer that is passed to a function must be a whole variable, and not a part of one.

use super::super::{Options, emit, inline};
use super::holders::is_forbidden_data;
use spvgen::pass::{Changed, Context};
use spvgen::spv::StorageClass;
use spvgen::{Op, Place, Result, View, operands};

fn is_part(argument: View<'_>) -> bool {
    argument.op().is_indexing()
        && argument.ty().is_some_and(is_forbidden_data)
        && argument.storage_class() != Some(StorageClass::UniformConstant)
}

/// Whether a call passes a part of a variable, or a pointer into memory that cannot be passed.
pub fn is_invalid_call(call: View<'_>) -> bool {
    use StorageClass as C;
    let passable = [C::Function, C::Private, C::Workgroup, C::UniformConstant, C::AtomicCounter];
    call.args().any(|own| {
        is_part(own)
            || own.ty().is_some_and(|ty| {
                is_forbidden_data(ty) && !passable.iter().any(|it| ty.storage_class() == Some(*it))
            })
    })
}

pub fn run(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    let module = cx.module_mut();
    // A copy of any other memory would have another type, and would hide writes from others.
    let is_shared = |own: View| is_part(own) && own.storage_class() != Some(StorageClass::Function);
    // Two copies would not see each other's changes.
    let overlaps = |call: View| {
        let pointers = || call.args().filter(|own| own.pointee().is_some());
        pointers().filter(|own| is_part(*own)).any(|part| {
            pointers().any(|other| {
                other != part
                    && other.pointer_root() == part.pointer_root()
                    && other.may_alias(part)
            })
        })
    };
    let inlined = inline::force(module, |call| call.args().any(is_shared) || overlaps(call))?;
    let calls = emit::find(module, |own| own.op() == Op::FunctionCall && own.args().any(is_part));
    for &call in &calls {
        let view = module.view(call);
        let entry = view.function().and_then(|own| own.entry_block()).map(|own| own.handle());
        let Some((entry, next)) = entry.zip(view.next().map(View::inst)) else { continue };
        let parts = view.args().filter(|own| is_part(*own) && !is_shared(*own));
        for part in indexmap::IndexSet::<_>::from_iter(parts.map(View::inst)) {
            let ty = module.view(part).type_handle();
            let copy = module.insert(
                Place::StartOf(entry),
                Op::Variable,
                ty,
                operands![StorageClass::Function],
            )?;
            for (from, to, before) in [(part, copy, call), (copy, part, next)] {
                let value = emit::load(module, Place::Before(before), from)?;
                module.insert(Place::Before(before), Op::Store, None, operands![to, value])?;
            }
            module.remap_operands(call, |old| if old == part { copy } else { old })?;
        }
    }
    Ok((inlined || !calls.is_empty()).into())
}
