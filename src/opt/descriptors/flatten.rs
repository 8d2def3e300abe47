//! Vulkan has only one level of descriptor arrays, so an array of arrays becomes one long array.

use super::super::{Options, emit};
use super::{inline_where_passed, parts, slot_of};
use spvgen::ir::TypeView;
use spvgen::pass::{Changed, Context};
use spvgen::{ErrorKind, Inst, Module, Op, Place, Result, View, operands};

fn is_array(ty: TypeView<'_>) -> bool {
    matches!(ty.op(), Op::TypeArray | Op::TypeRuntimeArray)
}

pub fn run(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    let module = cx.module_mut();
    let is_nested = |variable: &View| {
        variable.pointee().is_some_and(|ty| ty.through_arrays().nth(2).is_some())
            && slot_of(*variable).is_some()
    };
    let nested: Vec<Inst> = module.global_variables().filter(is_nested).map(View::inst).collect();
    inline_where_passed(module, &nested, |pointer| pointer.pointee().is_some_and(is_array))?;
    nested.iter().try_for_each(|variable| flatten(module, *variable))?;
    Ok((!nested.is_empty()).into())
}

fn flatten(module: &mut Module, variable: Inst) -> Result<()> {
    let view = module.view(variable);
    let mut levels: Vec<TypeView> = emit::pointee_of(view)?.through_arrays().collect();
    let (Some(element), Some(class)) = (levels.pop(), view.storage_class()) else { return Ok(()) };
    let is_unbounded = levels[0].op() == Op::TypeRuntimeArray;
    let lengths = levels.iter().enumerate().map(|(depth, level)| match depth {
        0 if is_unbounded => Some(1),
        _ => level.member_count(),
    });
    let lengths: Option<Vec<u32>> = lengths.collect();
    let total = lengths.iter().flatten().try_fold(1u32, |total, own| total.checked_mul(*own));
    let Some((lengths, total)) = lengths.zip(total) else {
        let why = "cannot flatten it: a length is not a plain constant, or they come to over 2³²";
        return view.refuse(ErrorKind::Unsupported, why);
    };
    let element = element.handle();
    let array = match is_unbounded {
        true => module.intern_type(Op::TypeRuntimeArray, operands![element], &[])?,
        false => {
            let length = emit::uint(module, total)?;
            module.intern_type(Op::TypeArray, operands![element, length], &[])?
        }
    };
    // The variable keeps its decorations and its places in interfaces, so a twin holds the old uses.
    let old = module.copy(variable, Place::Before(variable), |same| same)?;
    if let Some(name) = module.view(variable).name() {
        module.set_name(old, &name)?;
    }
    module.replace_uses_where(variable, old, |found| found.user().block().is_some())?;
    let pointer = module.pointer_type(class, array)?;
    module.set_type(variable, pointer)?;
    parts::redirect(module, old, is_array, |module, user, path| {
        let (place, uint) = (Place::Before(user), module.int_type(32, false)?);
        let mut flat = emit::as_integer(module, place, path[0], uint)?;
        for (index, length) in path.iter().zip(&lengths).skip(1) {
            let (length, index) =
                (emit::uint(module, *length)?, emit::as_integer(module, place, *index, uint)?);
            let start = emit::compute(module, place, Op::IMul, uint, operands![flat, length])?;
            flat = emit::compute(module, place, Op::IAdd, uint, operands![start, index])?;
        }
        emit::chain(module, place, variable, &[flat])
    })?;
    module.erase(old)
}
