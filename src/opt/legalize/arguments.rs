//! A pointer that is passed to a function must be a whole variable, and not a part of one.

use super::super::{Options, emit, inline};
use spvgen::pass::{Changed, Context};
use spvgen::spv::{Capability, StorageClass};
use spvgen::{Op, Place, Result, View, operands};

fn is_part(argument: View<'_>) -> bool {
    let has = |capability| argument.module().has_capability(capability);
    argument.op().is_indexing()
        && argument.is_logical_pointer()
        && match argument.storage_class() {
            Some(StorageClass::UniformConstant) => false,
            Some(StorageClass::StorageBuffer) => !has(Capability::VariablePointersStorageBuffer),
            Some(StorageClass::Workgroup) => !has(Capability::VariablePointers),
            _ => true,
        }
}

pub fn run(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    let module = cx.module_mut();
    // A copy of any other memory would have another type, and would hide writes from others.
    let is_shared = |own: View| is_part(own) && own.storage_class() != Some(StorageClass::Function);
    let inlined = inline::force(module, |call| call.args().any(is_shared))?;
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
