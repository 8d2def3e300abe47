//! Values that leave a loop whose copies may each be the last to run.

use super::Loop;
use rustc_hash::FxHashSet;
use spvgen::ir::{BlockView, Use};
use spvgen::spv::Decoration;
use spvgen::{Block, Inst, Module, Op, Operand, Place, Result, View};

fn passes_through_phi(value: View<'_>) -> bool {
    value.ty().is_some_and(|ty| ty.allows_phi()) && !value.is_only_for_storing()
}

impl Loop<'_> {
    fn values<'m>(&self, module: &'m Module) -> impl DoubleEndedIterator<Item = View<'m>> {
        let insts = self.blocks.iter().flat_map(|block| module.view(*block).insts());
        insts.filter(|inst| inst.ty().is_some())
    }

    /// Whether each value that other blocks use can go through a phi or be computed again.
    pub fn can_close(&self, module: &Module) -> bool {
        let inside: FxHashSet<Block> = self.blocks.iter().copied().collect();
        let is_movable = |value: View| {
            passes_through_phi(value)
                || value.is_bound_to_block()
                || (value.op() != Op::Phi && value.effects().is_pure())
                || value.users().all(|user| user.block() == value.block() && user.op() != Op::Phi)
        };
        let merge = module.view(self.merge);
        merge.predecessors().all(|source| inside.contains(&source.handle()))
            && merge.phis().all(passes_through_phi)
            && self.values(module).all(is_movable)
    }

    /// Makes the phis of the merge block the only users of the loop's values outside it.
    pub fn close(&self, module: &mut Module) -> Result<()> {
        let inside: FxHashSet<Block> = self.blocks.iter().copied().collect();
        let is_outside = |found: Use| {
            let (user, block) = (found.user(), found.user().block().map(BlockView::handle));
            block.is_some_and(|own| !inside.contains(&own))
                && (user.op() != Op::Phi || block != Some(self.merge))
        };
        let mut seen = FxHashSet::default();
        let sources = module.view(self.merge).predecessors().map(BlockView::handle);
        let sources: Vec<Block> = sources.filter(|source| seen.insert(*source)).collect();
        // Last first, since what is computed again needs earlier values in its turn.
        for value in Vec::from_iter(self.values(module).rev().map(View::inst)) {
            let view = module.view(value);
            if !view.uses().any(is_outside) {
                continue;
            }
            let stand_in = if passes_through_phi(view) {
                let entries = sources.iter().flat_map(|source| [value.into(), (*source).into()]);
                let entries: Vec<Operand> = entries.collect();
                let ty = view.type_handle();
                let phi = module.insert(Place::StartOf(self.merge), Op::Phi, ty, &entries)?;
                for kind in [Decoration::RelaxedPrecision, Decoration::NonUniform] {
                    if module.view(value).has(kind) {
                        module.decorate(phi, kind, &[])?;
                    }
                }
                phi
            } else {
                let copy = module.copy(value, Place::BodyOf(self.merge), |same| same)?;
                module.copy_decorations(value, copy)?;
                copy
            };
            module.replace_uses_where(value, stand_in, is_outside)?;
        }
        Ok(())
    }

    /// Each phi of the merge block, with each value and the block that brings it.
    pub fn leaving_values(&self, module: &Module) -> Vec<(Inst, Inst, Inst)> {
        let entries = module.view(self.merge).phis().flat_map(|phi| {
            phi.incoming().map(move |(value, source)| (phi.inst(), value.inst(), source.inst()))
        });
        entries.collect()
    }
}
