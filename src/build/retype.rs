//! Changing what variables hold, and mending what is loaded from them and stored to them.
//!
//! An image takes its new type along to its users. Other data is converted beside the access, so
//! that the code around it keeps its types.

use super::builder::Builder;
use super::composites::{is_leaf, unlike};
use super::misuse;
use crate::edit::PointerChanges;
use crate::error::{ErrorKind, Result};
use crate::grammar::kind;
use crate::ir::{Inst, Module, Operand, Type, TypeView, View, operands};
use crate::semantics::typing::Numeric;
use crate::spv::{MemoryAccess, Op};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// The most members that are taken out of an initialiser that a specialisation computes.
const MOST_EXTRACTS: u32 = 65_000;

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
            let stored = module.view(value);
            if stored.is_only_for_storing() && stored.type_handle() != Some(data) {
                return stored.refuse(ErrorKind::Edit, "with FPRoundingMode it can only be stored");
            }
            let value = module.before(access).reinterpret(data, value)?;
            module.set_operand(access, 1, value)?;
        }
        (Op::CopyMemory, _, Some(source)) if view.check_types().is_err() => {
            let [writing, reading] = memory_operands(view);
            let b = module.before(access);
            let value = b.reinterpret(data, b.emit(Op::Load, (source, &reading))?)?;
            b.emit(Op::Store, (pointer, value, &writing))?;
            drop(b);
            module.erase(access)?;
        }
        _ => view.check_types().and_then(|()| misuse::check(view))?,
    }
    Ok(())
}

/// The memory operands of a copy: those of its target, and those of its source.
fn memory_operands(copy: View<'_>) -> [Vec<Operand>; 2] {
    let all: Vec<Operand> = copy.operands().skip(2).collect();
    let kinds = copy.operand_kinds();
    if let Some(second) = kinds.iter().skip(3).position(|own| *own == Some(&kind::MEMORY_ACCESS)) {
        return [all[..=second].to_vec(), all[second + 1..].to_vec()];
    }
    // One mask is for both, except that only a write is made available, and only a read visible.
    let mask = copy.enumerant(2).unwrap_or(MemoryAccess::None);
    let [available, visible] =
        [MemoryAccess::MakePointerAvailable, MemoryAccess::MakePointerVisible];
    let first = 1 + usize::from(mask.contains(MemoryAccess::Aligned));
    [(visible, first + usize::from(mask.contains(available))), (available, first)].map(
        |(other, scope)| {
            let mut own = all.clone();
            if mask.contains(other) && scope < own.len() {
                own.remove(scope);
                own[0] = mask.without(other).into();
            }
            own
        },
    )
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
        let is_signature = matches!(view.op(), Op::Function | Op::FunctionParameter);
        if let Some(function) = view.function().filter(|_| is_signature) {
            let returns = function.blocks().filter_map(|block| block.terminator());
            let returns = returns.filter(|last| last.op() == Op::ReturnValue);
            touched.extend(function.calls().chain(returns).map(View::inst));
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
                Op::ReturnValue => view.function().map(|function| (function.inst(), ty)),
                Op::FunctionCall if at == Some(0) => Some((user, ty)),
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
    // Each with its members, once those are being made.
    let (mut work, mut budget) = (vec![(whole, None::<Vec<(Inst, Type)>>)], MOST_EXTRACTS);
    while let Some((own @ (constant, ty), parts)) = work.pop() {
        let old = module.view(constant);
        let result = match (old.op(), parts) {
            _ if made.contains_key(&own) => continue,
            _ if old.type_handle() == Some(ty) => constant,
            (op @ (Op::ConstantNull | Op::Undef), _) => module.intern(op, Some(ty), &[], &[])?,
            (op, Some(parts)) => {
                let op = if op == Op::SpecConstantOp { Op::SpecConstantComposite } else { op };
                let parts: Vec<_> = parts.iter().map(|part| made[part].into()).collect();
                module.build_global(op, Some(ty), &parts)?
            }
            (_, None) => {
                let Some(parts) = members_of(module, constant, ty, &mut budget)? else {
                    let cause = "its initialiser has the old type";
                    return module.view(variable).refuse(ErrorKind::Edit, cause);
                };
                work.push((own, Some(parts.clone())));
                work.extend(parts.into_iter().map(|part| (part, None)));
                continue;
            }
        };
        made.insert(own, result);
    }
    module.splice_operands(variable, 1..2, operands![made[&whole]])
}

/// What a constant is made of, each part with the type that it needs in a constant of `ty`.
fn members_of(
    module: &mut Module,
    constant: Inst,
    ty: Type,
    budget: &mut u32,
) -> Result<Option<Vec<(Inst, Type)>>> {
    let (view, new) = (module.view(constant), module.view(ty));
    let is_as_long = |old: &TypeView| match old.member_count() {
        None => [old.op(), new.op()] == [Op::TypeArray; 2] && old.arg(1) == new.arg(1),
        count => count == new.member_count(),
    };
    let Some(old) = view.ty().filter(is_as_long) else { return Ok(None) };
    let parts: Vec<Inst> = match view.op() {
        Op::ConstantComposite
        | Op::SpecConstantComposite
        | Op::ConstantCompositeReplicateEXT
        | Op::SpecConstantCompositeReplicateEXT => view.args().map(View::inst).collect(),
        Op::SpecConstantOp => {
            let Some(count) = old.member_count().filter(|count| count <= budget) else {
                return Ok(None);
            };
            *budget -= count;
            let types: Vec<_> = (0..count).map(|at| old.member(at).map(TypeView::handle)).collect();
            let extract = |(member, at): (Option<Type>, u32)| {
                let operands = operands![Op::CompositeExtract, constant, at];
                module.add_global(Op::SpecConstantOp, member, operands)
            };
            types.into_iter().zip(0..).map(extract).collect::<Result<_>>()?
        }
        _ => return Ok(None),
    };
    let new = module.view(ty);
    Ok(parts
        .into_iter()
        .zip(0..)
        .map(|(part, at)| Some((part, new.member(at)?.handle())))
        .collect())
}

impl Builder<'_> {
    /// A value as `ty`: the same bits if the sizes agree, and otherwise the same number.
    fn reinterpret(&self, ty: Type, value: Inst) -> Result<Inst> {
        let own = self.value_type(value)?;
        let (are_twins, has_members) = self.edit(|module| {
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
