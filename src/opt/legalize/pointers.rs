//! Gives each pointer the storage class and type of what it really points at.
//!
//! HLSL has no address spaces, so a front end calls every parameter and local alias `Function`.

use super::super::{Options, emit};
use rustc_hash::FxHashMap;
use spvgen::pass::{Changed, Context};
use spvgen::{Function, Inst, Module, Op, Result, Type, View, operands};

/// Copies of one function for different arguments may have this many instructions in all.
const MOST_COPIED: usize = 1 << 22;

pub fn run(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    mend_all(cx.module_mut()).map(Changed::from)
}

pub fn mend_all(module: &mut Module) -> Result<bool> {
    let work = module.functions().map(|function| function.handle()).collect();
    let mut mender = Mender { work, copies: FxHashMap::default(), copied: 0 };
    let mut changed = false;
    while let Some(function) = mender.work.pop() {
        for inst in module.view(function).insts().handles() {
            changed |= mender.mend(module, inst)?;
        }
    }
    // Those that no call fits any more may be all that was wrong.
    for (original, _) in mender.copies.keys() {
        if module.get(*original).is_some_and(|own| {
            own.calls().next().is_none() && !own.is_used() && own.linkage().is_none()
        }) {
            module.erase(*original)?;
        }
    }
    Ok(changed)
}

/// Gives a function the type that its result and parameters call for.
pub fn update_signature(module: &mut Module, function: Function) -> Result<()> {
    let view = module.view(function);
    let parameters: Vec<Type> = view.parameters().filter_map(View::type_handle).collect();
    let result = view.return_type().handle();
    let stated = view.function_type().into_iter().flat_map(|ty| ty.args().map(View::inst));
    if stated.eq([&result].into_iter().chain(&parameters).map(|ty| ty.inst())) {
        return Ok(());
    }
    let ty = module.function_type(result, &parameters)?;
    module.set_operand(function, 1, ty)
}

struct Mender {
    work: Vec<Function>,
    /// The copy of a function for each list of argument types. `None` is a missing argument.
    copies: FxHashMap<(Function, Vec<Option<Type>>), Function>,
    copied: usize,
}

impl Mender {
    fn mend(&mut self, module: &mut Module, inst: Inst) -> Result<bool> {
        let view = module.view(inst);
        let is_handle =
            |own: &View| own.is_logical_pointer() || own.ty().is_some_and(|ty| ty.is_descriptor());
        let wanted = match view.op() {
            Op::FunctionCall => return self.mend_call(module, inst),
            Op::Store => return mend_store(module, inst),
            Op::Load => return mend_load(module, inst),
            op if op.is_indexing() => {
                let base = emit::operand(view, 0)?;
                let reached = view.args().skip(1).try_fold(emit::pointee_of(base)?, emit::part);
                match base.storage_class().zip(reached) {
                    Some(own) if Some(own) != view.storage_class().zip(view.pointee()) => {
                        Some(module.pointer_type(own.0, own.1.handle())?)
                    }
                    _ => None,
                }
            }
            Op::CopyObject | Op::Phi | Op::Select if is_handle(&view) => {
                let sources = view.args().filter(|own| is_handle(own) && own.op() != Op::Undef);
                sources.filter_map(View::type_handle).next()
            }
            Op::SampledImage => {
                let image = emit::type_of(emit::operand(view, 0)?)?;
                let (own, stated) = (image.image(), emit::type_of(view)?.image());
                match own.map(|own| own.format) == stated.map(|own| own.format) {
                    true => None,
                    false => Some(module.intern_type(
                        Op::TypeSampledImage,
                        operands![image.handle()],
                        &[],
                    )?),
                }
            }
            _ => None,
        };
        match wanted.filter(|ty| Some(*ty) != module.view(inst).type_handle()) {
            Some(ty) => module.set_type(inst, ty).map(|()| true),
            None => Ok(false),
        }
    }

    fn mend_call(&mut self, module: &mut Module, call: Inst) -> Result<bool> {
        let view = module.view(call);
        let Some(callee) = view.callee().filter(|own| own.entry_block().is_some()) else {
            return Ok(false);
        };
        let are_alike = |parameter: View, argument: View| {
            let (own, other) =
                (parameter.pointee().or(parameter.ty()), argument.pointee().or(argument.ty()));
            let is_handle =
                parameter.pointee().is_some() || own.is_some_and(|ty| ty.is_descriptor());
            is_handle
                && parameter.ty().map(|ty| ty.op()) == argument.ty().map(|ty| ty.op())
                && own.map(|ty| ty.op()) == other.map(|ty| ty.op())
        };
        // glslang passes nothing for the counter of a buffer that has none.
        let mut missing = callee.parameters().count().saturating_sub(view.operand_count() - 1);
        let mut arguments = view.args().skip(1).peekable();
        let suiting = |parameter: View| {
            let may_lack = missing > 0 && !parameter.is_used() && parameter.pointee().is_some();
            match arguments.next_if(|own| !may_lack || own.ty() == parameter.ty()) {
                Some(argument) if are_alike(parameter, argument) => argument.type_handle(),
                None if may_lack => {
                    missing -= 1;
                    None
                }
                _ => parameter.type_handle(),
            }
        };
        let types: Vec<Option<Type>> = callee.parameters().map(suiting).collect();
        drop(arguments);
        if callee.parameters().map(View::type_handle).eq(types.iter().copied()) {
            return Ok(false);
        }
        let key = (callee.handle(), types);
        if !self.copies.contains_key(&key) {
            self.copied += callee.insts().count();
            if self.copied > MOST_COPIED {
                return view.refuse(
                    spvgen::ErrorKind::Limit,
                    "too many kinds of pointer are passed to functions",
                );
            }
            let copy = module.clone_function(key.0)?;
            let parameters = Vec::from_iter(module.view(copy).parameters().map(View::inst));
            for (at, (parameter, ty)) in parameters.into_iter().zip(&key.1).enumerate().rev() {
                match ty {
                    Some(ty) => module.set_type(parameter, *ty)?,
                    None => module.remove_parameter(copy, at)?,
                }
            }
            update_signature(module, copy)?;
            self.work.push(copy);
            self.copies.insert(key.clone(), copy);
        }
        module.set_operand(call, 0, self.copies[&key]).map(|()| true)
    }
}

/// Whether two different types hold the same data, as those of one struct in two layouts do.
fn are_twins(module: &Module, a: Type, b: Type) -> bool {
    let (a, b) = (module.view(a), module.view(b));
    a != b && a.is_equivalent(b) && a.allows_phi()
}

fn mend_load(module: &mut Module, load: Inst) -> Result<bool> {
    let view = module.view(load);
    let Some((old, real)) =
        view.ty().zip(view.arg(0).and_then(View::pointee)).filter(|(a, b)| a != b)
    else {
        return Ok(false);
    };
    let (is_descriptor, old, real) =
        (old.is_descriptor() && old.op() == real.op(), old.handle(), real.handle());
    if is_descriptor {
        return module.set_type(load, real).map(|()| true);
    } else if !are_twins(module, old, real) {
        return Ok(false);
    }
    let twin = module.copy(load, spvgen::Place::Before(load), |same| same)?;
    module.set_type(twin, real)?;
    let converted = module.before(load).copy_logical(old, twin)?;
    module.replace(load, converted).map(|()| true)
}

fn mend_store(module: &mut Module, store: Inst) -> Result<bool> {
    let view = module.view(store);
    let (pointer, value) = (emit::operand(view, 0)?, emit::operand(view, 1)?);
    match pointer.pointee().zip(value.type_handle()) {
        Some((real, own)) if are_twins(module, real.handle(), own) => {
            let (real, value) = (real.handle(), value.inst());
            let converted = module.before(store).copy_logical(real, value)?;
            module.set_operand(store, 1, converted).map(|()| true)
        }
        _ => Ok(false),
    }
}
