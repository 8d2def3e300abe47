//! Changing what variables hold, and mending what is loaded from them and stored to them.
//!
//! An image takes its new type along to its users. Other data is converted beside the access, so
//! that the code around it keeps its types.

use super::builder::Builder;
use super::composites::{is_leaf, unlike};
use super::misuse;
use crate::edit::PointerChanges;
use crate::error::{ErrorKind, Result};
use crate::ir::{Inst, Module, Operand, Type, TypeView, View, operands};
use crate::semantics::typing::Numeric;
use crate::spv::{MemoryAccess, Op};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

pub(crate) fn change_variable_type(module: &mut Module, variable: Inst, data: Type) -> Result<()> {
    crate::edit::variable_to_change(module, variable)?;
    module.try_view(data)?;
    change_pointees(module, &[(variable, data)])
}

/// Makes variables or parameters point at new types together, so that their pointers may meet.
pub(crate) fn change_pointees(module: &mut Module, roots: &[(Inst, Type)]) -> Result<()> {
    let changes = PointerChanges::of_data(module, roots)?;
    let is_initialised = |root: &Inst| module.view(*root).arg(1).is_some();
    let initialised: Vec<Inst> =
        roots.iter().map(|(root, _)| *root).filter(is_initialised).collect();
    if changes.accesses.is_empty() && initialised.is_empty() {
        return changes.apply(module);
    }
    // Whether every user takes the new types is known only afterwards.
    let (mut changed, accesses) = (module.clone(), changes.accesses.clone());
    changes.apply(&mut changed)?;
    let mut constants = FxHashMap::default();
    for variable in initialised {
        mend_initialiser(&mut changed, variable, &mut constants)?;
    }
    let mut images = Vec::new();
    for access in accesses {
        mend_access(&mut changed, access, &mut images).map_err(|error| {
            let cause = format!("it needs the data to keep its type: {error}");
            module.view(access).error(ErrorKind::Edit, cause)
        })?;
    }
    follow_images(&mut changed, images)?;
    *module = changed;
    Ok(())
}

/// A load of an image is only appended to `images`, with its new type.
fn mend_access(module: &mut Module, access: Inst, images: &mut Vec<(Inst, Type)>) -> Result<()> {
    let view = module.view(access);
    let Some((pointer, data)) = view.arg(0).and_then(|own| Some((own.inst(), own.pointee()?)))
    else {
        return view.check_types();
    };
    let (is_image, data) = (data.is_of_images(), data.handle());
    match (view.op(), view.type_handle(), view.arg(1).map(View::inst)) {
        (Op::Load, ..) if is_image => images.push((access, data)),
        (Op::Load, Some(old), _) => {
            let users: Vec<Inst> = view.users().map(View::inst).collect();
            module.set_type(access, data)?;
            module.view(access).check_types()?;
            let value = module.after(access).reinterpret(old, access)?;
            for user in users {
                module.remap_operands(user, |own| if own == access { value } else { own })?;
            }
        }
        (Op::Store, _, Some(value)) => {
            let value = module.before(access).reinterpret(data, value)?;
            module.set_operand(access, 1, value)?;
        }
        (Op::CopyMemory, _, Some(source)) if view.check_types().is_err() => {
            let mask = view.enumerant(2).unwrap_or(MemoryAccess::None);
            let rest: Vec<Operand> = view.operands().skip(2).collect();
            if rest.len() > 1 + usize::from(mask.contains(MemoryAccess::Aligned)) {
                return view.check_types();
            }
            let b = module.before(access);
            let value = b.reinterpret(data, b.emit(Op::Load, (source, &rest))?)?;
            b.emit(Op::Store, (pointer, value, &rest))?;
            drop(b);
            module.erase(access)?;
        }
        _ => view.check_types().and_then(|()| misuse::check(view))?,
    }
    Ok(())
}

/// Gives images their new types, and what is made from them the types that follow.
fn follow_images(module: &mut Module, mut work: Vec<(Inst, Type)>) -> Result<()> {
    let mut touched = IndexSet::<Inst, FxBuildHasher>::default();
    let mut retyped = rustc_hash::FxHashSet::default();
    while let Some((value, ty)) = work.pop() {
        if module.view(value).type_handle() == Some(ty) || !retyped.insert(value) {
            continue;
        }
        module.set_type(value, ty)?;
        touched.insert(value);
        let view = module.view(value);
        let users: Vec<_> = view.uses().map(|own| (own.user().inst(), own.operand())).collect();
        if let Some(function) = view.function().filter(|_| view.op() == Op::FunctionParameter) {
            touched.extend(function.calls().map(View::inst));
            module.update_function_type(function.handle())?;
        }
        for (user, at) in users {
            touched.insert(user);
            let (view, own) = (module.view(user), module.view(ty));
            work.extend(match view.op() {
                Op::CopyObject | Op::Phi | Op::Select => Some((user, ty)),
                Op::Image => own.arg(0).map(|image| (user, Type(image.inst()))),
                Op::CompositeExtract => {
                    view.literals().try_fold(own, TypeView::member).map(|own| (user, own.handle()))
                }
                Op::SampledImage if at == Some(0) => {
                    Some((user, module.checked_type(Op::TypeSampledImage, ty)?))
                }
                Op::FunctionCall => {
                    let callee = view.callee().filter(|own| own.entry_block().is_some());
                    let parameter = callee
                        .zip(at)
                        .and_then(|(own, at)| own.parameters().nth(at.checked_sub(1)?));
                    parameter.map(|parameter| (parameter.inst(), ty))
                }
                _ => None,
            });
        }
    }
    let mut touched = touched.into_iter().map(|inst| module.view(inst));
    touched.try_for_each(|view| view.check_types().and_then(|()| misuse::check(view)))
}

/// `made` holds the constant that stands for an old one in a new type.
fn mend_initialiser(
    module: &mut Module,
    variable: Inst,
    made: &mut FxHashMap<(Inst, Type), Inst>,
) -> Result<()> {
    let view = module.view(variable);
    let Some(whole) = view.arg(1).map(View::inst).zip(view.pointee().map(TypeView::handle)) else {
        return Ok(());
    };
    let mut work = vec![whole];
    while let Some(&own @ (constant, ty)) = work.last() {
        let (old, new) = (module.view(constant), module.view(ty));
        let is_composite = matches!(old.op(), Op::ConstantComposite | Op::SpecConstantComposite);
        let result = match old.op() {
            _ if old.ty() == Some(new) => constant,
            op @ (Op::ConstantNull | Op::Undef) => module.intern(op, Some(ty), &[], &[])?,
            op if is_composite && new.member_count() == Some(old.operand_count() as u32) => {
                let parts = (0..).zip(old.args());
                let parts =
                    parts.filter_map(|(at, part)| Some((part.inst(), new.member(at)?.handle())));
                let (parts, waiting) = (parts.collect::<Vec<_>>(), work.len());
                work.extend(parts.iter().filter(|part| !made.contains_key(part)));
                if work.len() > waiting {
                    continue;
                }
                let parts: Vec<_> = parts.iter().map(|part| made[part].into()).collect();
                module.build_global(op, Some(ty), &parts)?
            }
            _ => {
                return module
                    .view(variable)
                    .refuse(ErrorKind::Edit, "its initialiser has the old type");
            }
        };
        made.insert(own, result);
        work.pop();
    }
    module.splice_operands(variable, 1..2, operands![made[&whole]])
}

impl Builder<'_> {
    /// A value as `ty`: the same bits if the sizes agree, and otherwise the same number.
    fn reinterpret(&self, ty: Type, value: Inst) -> Result<Inst> {
        let own = self.value_type(value)?;
        let (are_twins, has_members) = self.with_module(|module| {
            let (new, old) = (module.view(ty), module.view(own));
            Ok((new.is_equivalent(old), !is_leaf(new)))
        })?;
        match are_twins {
            true => self.copy_logical(ty, value),
            false if has_members => self.copy_members(ty, value, Self::reinterpret_number),
            false => self.reinterpret_number(ty, value),
        }
    }

    fn reinterpret_number(&self, ty: Type, value: Inst) -> Result<Inst> {
        let own = self.value_type(value)?;
        let module = self.module()?;
        let [to, from] = [ty, own].map(|own| Numeric::of(module.view(own)));
        let is_number = |own: Numeric| own.is_int() || own.is_float();
        let keeps_size = to.width.saturating_mul(to.lanes) == from.width.saturating_mul(from.lanes);
        let keeps_form = to.lanes == from.lanes && to.is_int() == from.is_int();
        if !(is_number(to) && is_number(from) && (keeps_size || keeps_form)) {
            return Err(unlike(module.view(own), module.view(ty)));
        }
        drop(module);
        if keeps_size { self.bitcast(ty, value) } else { self.convert(ty, value) }
    }
}
