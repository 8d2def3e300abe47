//! Older ways to say what later versions of SPIR-V added.

use crate::error::{ErrorKind, Result};
use crate::grammar::kind;
use crate::ir::{Inst, Module, Operand, Place, Type, TypeKind, TypeView, View, operands};
use crate::spv::{
    Decoration, Environment, ExecutionMode, ImageOperands, LoopControl, Op, StorageClass, Version,
};

/// A select of a larger composite is not taken apart, and so prevents the move.
const MOST_MEMBERS: u32 = 4096;

/// Rewrites what the module's version does not have yet, where something older says the same.
pub(super) fn replace_too_new(module: &mut Module) -> Result<()> {
    let version = module.version();
    let lacks_size_ids = version < Version::V1_2
        || matches!(module.target().environment(), Environment::Vulkan(1, ..3));
    module.walk_mut(|module, inst| {
        let view = module.view(inst);
        match view.op() {
            Op::ModuleProcessed if version < Version::V1_1 => module.erase(inst),
            Op::ExecutionModeId if lacks_size_ids => spell_out_local_size(module, inst),
            op if version < Version::V1_6
                && op.info().is_some_and(|info| info.class() == "Image") =>
            {
                drop_image_hints(module, inst)
            }
            _ if version >= Version::V1_4 => Ok(()),
            Op::Select => select_members(module, inst),
            Op::CopyLogical => copy_members(module, inst),
            Op::LoopMerge => drop_loop_hints(module, inst),
            Op::Variable
                if matches!(
                    view.enumerant(0),
                    Some(StorageClass::Function | StorageClass::Private)
                ) && view.has(Decoration::NonWritable) =>
            {
                module.remove_decoration(inst, Decoration::NonWritable)
            }
            _ => Ok(()),
        }
    })
}

fn spell_out_local_size(module: &mut Module, mode: Inst) -> Result<()> {
    let view = module.view(mode);
    let size = |at| Some(view.arg(at)?.constant_bits()? as u32);
    match (view.arg(0).map(View::inst), view.enumerant(1), size(2), size(3), size(4)) {
        (Some(function), Some(ExecutionMode::LocalSizeId), Some(x), Some(y), Some(z)) => {
            let operands = operands![function, ExecutionMode::LocalSize, x, y, z];
            module.redefine(mode, Op::ExecutionMode, None, operands)
        }
        _ => Ok(()),
    }
}

/// Drops `Nontemporal`, and before 1.4 an extension of texels that their type implies anyway.
fn drop_image_hints(module: &mut Module, access: Inst) -> Result<()> {
    let view = module.view(access);
    let Some(at) =
        view.operand_kinds().iter().position(|each| *each == Some(&kind::IMAGE_OPERANDS))
    else {
        return Ok(());
    };
    let mask = view.enumerant(at).unwrap_or(ImageOperands::None);
    let texel = view.arg(0).and_then(|image| image.ty()?.image()).map(|i| i.sampled_type.kind());
    let implied = match texel.filter(|_| module.version() < Version::V1_4) {
        Some(TypeKind::Int { signed: true, .. }) => ImageOperands::SignExtend,
        Some(TypeKind::Int { signed: false, .. }) => ImageOperands::ZeroExtend,
        _ => ImageOperands::None,
    };
    match mask.without(implied | ImageOperands::Nontemporal) {
        rest if rest == mask => Ok(()),
        rest => module.set_operand(access, at, rest),
    }
}

/// Drops the hints that came with 1.4, and their parameters.
fn drop_loop_hints(module: &mut Module, merge: Inst) -> Result<()> {
    use LoopControl as Hint;
    let hints = Hint::MinIterations | Hint::MaxIterations | Hint::IterationMultiple;
    let hints = hints | Hint::PeelCount | Hint::PartialCount;
    let view = module.view(merge);
    let mask = view.enumerant(2).unwrap_or(Hint::None);
    let first = 3 + usize::from(mask.contains(Hint::DependencyLength));
    let parameters = first..first + (mask & hints).0.count_ones() as usize;
    if parameters.is_empty() {
        return Ok(());
    }
    module.splice_operands(merge, parameters, &[])?;
    module.set_operand(merge, 2, mask.without(hints))
}

fn copy_members(module: &mut Module, copy: Inst) -> Result<()> {
    let view = module.view(copy);
    let Some((ty, source)) = view.ty().zip(view.arg(0)) else { return Ok(()) };
    let (ty, source) = (ty.handle(), source.inst());
    let built = module.before(copy).copy_logical(ty, source);
    let built = built.map_err(|error| module.view(copy).error(ErrorKind::Unsupported, error))?;
    module.replace(copy, built)
}

/// Selects each member of a struct, array or matrix by itself, and theirs in turn.
fn select_members(module: &mut Module, select: Inst) -> Result<()> {
    let (mut work, mut budget) = (vec![select], MOST_MEMBERS);
    while let Some(select) = work.pop() {
        let view = module.view(select);
        let (Some(ty), Some([condition, a, b])) = (view.ty(), view.args_of(Op::Select)) else {
            continue;
        };
        let count = ty.member_count().filter(|count| ty.op() != Op::TypeVector && *count <= budget);
        let Some(count) = count else {
            spread_condition(module, select)?;
            continue;
        };
        budget -= count;
        let members: Vec<Type> =
            (0..count).filter_map(|at| Some(ty.member(at)?.handle())).collect();
        let (ty, place, mut parts) = (ty.handle(), Place::Before(select), Vec::new());
        for (member, at) in members.into_iter().map(Some).zip(0u32..) {
            let a = module.insert(place, Op::CompositeExtract, member, operands![a, at])?;
            let b = module.insert(place, Op::CompositeExtract, member, operands![b, at])?;
            let part = module.insert(place, Op::Select, member, operands![condition, a, b])?;
            work.push(part);
            parts.push(Operand::Id(part));
        }
        module.redefine(select, Op::CompositeConstruct, Some(ty), &parts)?;
    }
    Ok(())
}

/// Gives a select of vectors a condition for each component.
fn spread_condition(module: &mut Module, select: Inst) -> Result<()> {
    let view = module.view(select);
    let lanes = view.ty().map_or(1, TypeView::lanes);
    let condition = view.arg(0).and_then(|condition| Some((condition.inst(), condition.ty()?)));
    let Some((condition, ty)) = condition.filter(|(_, ty)| ty.op() == Op::TypeBool) else {
        return Ok(());
    };
    if !(2..=16).contains(&lanes) {
        return Ok(());
    }
    let ty = module.vector_type(ty.handle(), lanes)?;
    let parts = vec![Operand::Id(condition); lanes as usize];
    let spread = module.insert(Place::Before(select), Op::CompositeConstruct, Some(ty), &parts)?;
    module.set_operand(select, 0, spread)
}
