//! Older ways to say what later versions of SPIR-V added.

use crate::error::{ErrorKind, Result};
use crate::grammar::kind;
use crate::handle::{Inst, Type};
use crate::ir::{Module, Operand, Place, TypeKind, TypeView, View};
use crate::operands;
use crate::spv::{
    Decoration, Environment, ExecutionMode, ImageOperands, LoopControl, Op, StorageClass, Version,
};

/// A select of a larger composite is not taken apart, and so prevents the move.
const MOST_MEMBERS: u32 = 4096;

impl Module {
    /// Rewrites what the module's version does not have yet, where something older says the same.
    pub(super) fn replace_too_new(&mut self) -> Result<()> {
        let version = self.version();
        let lacks_size_ids = version < Version::V1_2
            || matches!(self.target().environment(), Environment::Vulkan(1, ..3));
        self.walk_mut(|module, inst| {
            let view = module.view(inst);
            match view.op() {
                Op::ModuleProcessed if version < Version::V1_1 => module.erase(inst),
                Op::ExecutionModeId if lacks_size_ids => module.spell_out_local_size(inst),
                op if version < Version::V1_6
                    && op.info().is_some_and(|info| info.class() == "Image") =>
                {
                    module.drop_image_hints(inst)
                }
                _ if version >= Version::V1_4 => Ok(()),
                Op::Select => module.select_members(inst),
                Op::CopyLogical => module.copy_members(inst),
                Op::LoopMerge => module.drop_loop_hints(inst),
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

    fn spell_out_local_size(&mut self, mode: Inst) -> Result<()> {
        let view = self.view(mode);
        let size = |at| Some(view.arg(at)?.constant_bits()? as u32);
        match (view.arg(0).map(View::inst), view.enumerant(1), size(2), size(3), size(4)) {
            (Some(function), Some(ExecutionMode::LocalSizeId), Some(x), Some(y), Some(z)) => {
                let operands = operands![function, ExecutionMode::LocalSize, x, y, z];
                self.redefine(mode, Op::ExecutionMode, None, operands)
            }
            _ => Ok(()),
        }
    }

    /// Drops `Nontemporal`, and before 1.4 an extension of texels that their type implies anyway.
    fn drop_image_hints(&mut self, access: Inst) -> Result<()> {
        let view = self.view(access);
        let Some(at) =
            view.operand_kinds().iter().position(|each| *each == Some(&kind::IMAGE_OPERANDS))
        else {
            return Ok(());
        };
        let mask = view.enumerant(at).unwrap_or(ImageOperands::None);
        let texel =
            view.arg(0).and_then(|image| image.ty()?.image()).map(|i| i.sampled_type.kind());
        let implied = match texel.filter(|_| self.version() < Version::V1_4) {
            Some(TypeKind::Int { signed: true, .. }) => ImageOperands::SignExtend,
            Some(TypeKind::Int { signed: false, .. }) => ImageOperands::ZeroExtend,
            _ => ImageOperands::None,
        };
        match mask.without(implied | ImageOperands::Nontemporal) {
            rest if rest == mask => Ok(()),
            rest => self.set_operand(access, at, rest),
        }
    }

    /// Drops the hints that came with 1.4, and their parameters.
    fn drop_loop_hints(&mut self, merge: Inst) -> Result<()> {
        use LoopControl as Hint;
        let hints = Hint::MinIterations | Hint::MaxIterations | Hint::IterationMultiple;
        let hints = hints | Hint::PeelCount | Hint::PartialCount;
        let view = self.view(merge);
        let mask = view.enumerant(2).unwrap_or(Hint::None);
        let first = 3 + usize::from(mask.contains(Hint::DependencyLength));
        let parameters = first..first + (mask & hints).0.count_ones() as usize;
        if parameters.is_empty() {
            return Ok(());
        }
        self.splice_operands(merge, parameters, &[])?;
        self.set_operand(merge, 2, mask.without(hints))
    }

    fn copy_members(&mut self, copy: Inst) -> Result<()> {
        let view = self.view(copy);
        let Some((ty, source)) = view.ty().zip(view.arg(0)) else { return Ok(()) };
        let (ty, source) = (ty.handle(), source.inst());
        let built = self.before(copy).copy_logical(ty, source);
        let built = built.map_err(|error| self.view(copy).error(ErrorKind::Unsupported, error))?;
        self.replace(copy, built)
    }

    /// Selects each member of a struct, array or matrix by itself, and theirs in turn.
    fn select_members(&mut self, select: Inst) -> Result<()> {
        let (mut work, mut budget) = (vec![select], MOST_MEMBERS);
        while let Some(select) = work.pop() {
            let view = self.view(select);
            let (Some(ty), Some([condition, a, b])) = (view.ty(), view.args_of(Op::Select)) else {
                continue;
            };
            let count =
                ty.member_count().filter(|count| ty.op() != Op::TypeVector && *count <= budget);
            let Some(count) = count else {
                self.spread_condition(select)?;
                continue;
            };
            budget -= count;
            let members: Vec<Type> =
                (0..count).filter_map(|at| Some(ty.member(at)?.handle())).collect();
            let (ty, place, mut parts) = (ty.handle(), Place::Before(select), Vec::new());
            for (member, at) in members.into_iter().map(Some).zip(0u32..) {
                let a = self.insert(place, Op::CompositeExtract, member, operands![a, at])?;
                let b = self.insert(place, Op::CompositeExtract, member, operands![b, at])?;
                let part = self.insert(place, Op::Select, member, operands![condition, a, b])?;
                work.push(part);
                parts.push(Operand::Id(part));
            }
            self.redefine(select, Op::CompositeConstruct, Some(ty), &parts)?;
        }
        Ok(())
    }

    /// Gives a select of vectors a condition for each component.
    fn spread_condition(&mut self, select: Inst) -> Result<()> {
        let view = self.view(select);
        let lanes = view.ty().map_or(1, TypeView::lanes);
        let condition = view.arg(0).and_then(|condition| Some((condition.inst(), condition.ty()?)));
        let Some((condition, ty)) = condition.filter(|(_, ty)| ty.op() == Op::TypeBool) else {
            return Ok(());
        };
        if !(2..=16).contains(&lanes) {
            return Ok(());
        }
        let ty = self.vector_type(ty.handle(), lanes)?;
        let parts = vec![Operand::Id(condition); lanes as usize];
        let spread =
            self.insert(Place::Before(select), Op::CompositeConstruct, Some(ty), &parts)?;
        self.set_operand(select, 0, spread)
    }
}
