//! Copying blocks and functions, and changing a function's parameters at every call.

use super::ssa::check_available;
use crate::error::{ErrorKind, Result};
use crate::ir::{
    Annotation, Block, BlockPlace, BlockView, Function, Inst, Module, Place, SideTable, Type, View,
    operands,
};
use crate::spv::{DebugOp, Decoration, Op};
use smallvec::SmallVec;

pub(crate) fn clone_blocks(
    module: &mut Module,
    blocks: &[Block],
    place: BlockPlace,
    copies: &mut SideTable<Inst>,
) -> Result<Vec<Block>> {
    blocks.iter().try_for_each(|block| module.try_view(*block).map(drop))?;
    let (mut place, mut clones) = (place, Vec::with_capacity(blocks.len()));
    for block in blocks {
        let clone = module.add_block(place)?;
        module.set_position(clone, module.view(*block).position())?;
        copies.insert(*block, clone.inst());
        clones.push(clone);
        place = BlockPlace::After(clone);
    }
    let mut looking_ahead = Vec::new();
    for (block, clone) in blocks.iter().zip(&clones) {
        let mut next = module.view(*block).insts().next().map(View::inst);
        while let Some(inst) = next {
            let view = module.view(inst);
            next = view.next().map(View::inst);
            if copies.contains(inst) || view.debug_op() == Some(DebugOp::DebugFunctionDefinition) {
                continue;
            }
            let is_uncopied = |arg: View| {
                arg.block().is_some_and(|home| copies.contains(home)) && !copies.contains(arg)
            };
            let looks_ahead = view.args().any(is_uncopied);
            let copy = module
                .copy(inst, Place::EndOf(*clone), |old| copies.get(old).copied().unwrap_or(old))?;
            module.copy_decorations(inst, copy)?;
            shield_new_constants(module, inst, copy)?;
            copies.insert(inst, copy);
            looking_ahead.extend(looks_ahead.then_some(copy));
        }
    }
    for copy in looking_ahead {
        module.remap_operands(copy, |old| copies.get(old).copied().unwrap_or(old))?;
    }
    Ok(clones)
}

fn shield_new_constants(module: &mut Module, original: Inst, copy: Inst) -> Result<()> {
    let (original, view) = (module.view(original), module.view(copy));
    let is_new = |(old, new): (View, View)| old != new && new.op().is_constant();
    if view.op() == Op::Phi || !original.args().zip(view.args()).any(is_new) {
        return Ok(());
    }
    let changed = (0..view.operand_count()).filter(|at| original.arg(*at) != view.arg(*at));
    let changed: SmallVec<[usize; 4]> = changed.collect();
    changed.into_iter().try_for_each(|index| module.shield_constant(copy, index))
}

pub(crate) fn clone_function(module: &mut Module, function: Function) -> Result<Function> {
    let view = module.try_view(function)?;
    let Some(ty) = view.function_type().filter(|_| view.entry_block().is_some()) else {
        return view.refuse(ErrorKind::Edit, "it has no body to copy");
    };
    let blocks: Vec<Block> = view.blocks().map(BlockView::handle).collect();
    let clone = module.add_function(ty.handle(), view.control())?;
    let head = |function: Function| {
        let view = module.view(function);
        std::iter::once(*view).chain(view.parameters()).map(View::inst)
    };
    let pairs: Vec<(Inst, Inst)> = head(function).zip(head(clone)).collect();
    let mut copies = SideTable::new();
    for (old, new) in pairs {
        let view = module.view(old);
        let name = view.name();
        module.set_position(new, view.position())?;
        copy_all_but_linkage(module, old, new)?;
        name.map_or(Ok(()), |name| module.set_name(new, &name))?;
        if old != function {
            copies.insert(old, new);
        }
    }
    clone_blocks(module, &blocks, BlockPlace::EndOf(clone), &mut copies)?;
    Ok(clone)
}

/// Gives `new` the decorations of `old`. What comes from a group comes from it again.
fn copy_all_but_linkage(module: &mut Module, old: Inst, new: Inst) -> Result<()> {
    let (mut direct, mut groups) = (Vec::<Annotation>::new(), Vec::new());
    let view = module.view(old);
    for found in view.decorations().filter(|found| found.kind() != Decoration::LinkageAttributes) {
        match found.source().arg(0).filter(|target| *target != view) {
            Some(group) if !group.has(Decoration::LinkageAttributes) => groups.push(group.inst()),
            _ => direct.push(found.to_annotation()),
        }
    }
    groups.dedup();
    for group in groups {
        module.add_global(Op::GroupDecorate, None, operands![group, new])?;
    }
    direct.iter().try_for_each(|annotation| module.annotate(new, annotation))
}

/// The calls of a function, if they are its only users and it is not linked by name.
fn all_calls(module: &Module, function: Function) -> Result<Vec<Inst>> {
    let view = module.try_view(function)?;
    let calls: Vec<View> = view.calls().collect();
    let arity = view.parameters().count() + 1;
    let is_private =
        !view.has(Decoration::LinkageAttributes) && view.users().count() == calls.len();
    if !is_private || calls.iter().any(|call| call.operand_count() != arity) {
        return view.refuse(
            ErrorKind::Edit,
            "its signature is fixed by an entry point, linkage or another use",
        );
    }
    Ok(calls.into_iter().map(View::inst).collect())
}

pub(crate) fn add_parameter(
    module: &mut Module,
    function: Function,
    ty: Type,
    mut argument: impl FnMut(&mut Module, Inst) -> Result<Inst>,
) -> Result<Inst> {
    if module.try_view(ty)?.op() == Op::TypeVoid {
        return module.view(ty).refuse(ErrorKind::Type, "a parameter cannot be void");
    }
    let mut arguments = Vec::new();
    for call in all_calls(module, function)? {
        let value = argument(module, call)?;
        let value = module.try_view(value)?;
        if value.ty() != Some(module.try_view(ty)?) {
            return value.refuse(
                ErrorKind::Type,
                format!("it is not of the parameter's type, `{}`", *module.view(ty)),
            );
        }
        check_available(module, value, module.try_view(call)?)?;
        arguments.push((call, value.inst()));
    }
    let parameter =
        module.insert_parameter(function, module.try_view(function)?.parameters().count(), ty)?;
    arguments
        .into_iter()
        .try_for_each(|(call, value)| module.push_operands(call, &[value.into()]))?;
    Ok(parameter)
}

pub(crate) fn remove_parameter(
    module: &mut Module,
    function: Function,
    index: usize,
) -> Result<()> {
    let calls = all_calls(module, function)?;
    module.erase_parameter(function, index)?;
    calls.into_iter().try_for_each(|call| module.remove_operand(call, index + 1))
}
