//! Adding single instructions. Unlike the builder's, these leave a module nothing to finalize.

use spvgen::ir::TypeView;
use spvgen::spv::Decoration;
use spvgen::{ErrorKind, Inst, Module, Op, Operand, Place, Result, Type, View, operands};

pub fn uint(module: &mut Module, value: u32) -> Result<Inst> {
    let ty = module.int_type(32, false)?;
    module.constant_from_bits(ty, value.into())
}

pub fn type_of(value: View<'_>) -> Result<TypeView<'_>> {
    value.ty().ok_or_else(|| value.error(ErrorKind::Invalid, "it has no type"))
}

pub fn pointee_of(pointer: View<'_>) -> Result<TypeView<'_>> {
    pointer.pointee().ok_or_else(|| pointer.error(ErrorKind::Invalid, "it is not a typed pointer"))
}

pub fn operand(inst: View<'_>, index: usize) -> Result<View<'_>> {
    inst.arg(index).ok_or_else(|| inst.error(ErrorKind::Invalid, "an operand is missing"))
}

/// The part of `whole` that an index of an access chain chooses.
pub fn part<'m>(whole: TypeView<'m>, index: View<'_>) -> Option<TypeView<'m>> {
    match whole.op() {
        Op::TypeStruct => whole.member(index.constant_bits()?.try_into().ok()?),
        _ => whole.member(0),
    }
}

/// An access chain, or `base` itself if there are no indices.
pub fn chain(module: &mut Module, place: Place, base: Inst, indices: &[Inst]) -> Result<Inst> {
    if indices.is_empty() {
        return Ok(base);
    }
    let view = module.view(base);
    let reached = indices.iter().try_fold(pointee_of(view)?, |ty, at| part(ty, module.view(*at)));
    let Some((class, reached)) = view.storage_class().zip(reached) else {
        return view.refuse(ErrorKind::Invalid, "an index does not fit what it points at");
    };
    let ty = module.pointer_type(class, reached.handle())?;
    let operands: Vec<Operand> = [base].iter().chain(indices).copied().map(Operand::Id).collect();
    module.insert(place, Op::AccessChain, Some(ty), &operands)
}

pub fn load(module: &mut Module, place: Place, pointer: Inst) -> Result<Inst> {
    let ty = pointee_of(module.view(pointer))?.handle();
    module.insert(place, Op::Load, Some(ty), operands![pointer])
}

/// An extract, or `whole` itself if the path is empty.
pub fn extract(module: &mut Module, place: Place, whole: Inst, path: &[u32]) -> Result<Inst> {
    if path.is_empty() {
        return Ok(whole);
    }
    let view = module.view(whole);
    let Some(ty) = path.iter().try_fold(type_of(view)?, |ty, index| ty.member(*index)) else {
        return view.refuse(ErrorKind::Invalid, "an index does not fit its type");
    };
    let indices = path.iter().copied().map(Operand::Literal);
    let operands: Vec<Operand> = [whole.into()].into_iter().chain(indices).collect();
    module.insert(place, Op::CompositeExtract, Some(ty.handle()), &operands)
}

/// A scalar integer in another type. A narrower one is extended as an index is, by its sign.
pub fn as_integer(module: &mut Module, place: Place, value: Inst, ty: Type) -> Result<Inst> {
    let own = type_of(module.view(value))?;
    let op = if own.width() == module.view(ty).width() { Op::Bitcast } else { Op::SConvert };
    if own.handle() == ty {
        return Ok(value);
    }
    compute(module, place, op, ty, operands![value])
}

/// An instruction, or the constant that it would give.
pub fn compute(
    module: &mut Module,
    place: Place,
    op: Op,
    ty: Type,
    operands: &[Operand],
) -> Result<Inst> {
    match module.evaluate(op, ty, operands)? {
        Some(constant) => Ok(constant),
        None => module.insert(place, op, Some(ty), operands),
    }
}

/// Decorates a value that is computed in a function `NonUniform`.
pub fn mark_non_uniform(module: &mut Module, value: Inst) -> Result<()> {
    match module.view(value).block() {
        Some(_) => module.decorate(value, Decoration::NonUniform, &[]),
        None => Ok(()),
    }
}

/// The instructions of all functions that `select` accepts.
pub fn find(module: &Module, select: impl Fn(View<'_>) -> bool) -> Vec<Inst> {
    let all = module.section(spvgen::Section::Functions);
    all.filter(|inst| select(*inst)).map(View::inst).collect()
}

/// How a message names a variable.
pub fn mention(variable: View<'_>) -> String {
    let name = variable.name().filter(|name| !name.is_empty());
    let binding = variable.decoration_value(Decoration::Binding);
    match (name, variable.decoration_value(Decoration::DescriptorSet).zip(binding)) {
        (Some(name), _) => format!("{name:?}"),
        (None, Some((set, binding))) => format!("the descriptor at {set}:{binding}"),
        (None, None) => format!("%{}", variable.id().unwrap_or(0)),
    }
}
