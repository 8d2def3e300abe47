//! Code after a kill, a return or a break. It goes into a block that nothing reaches, which is
//! dropped when the function is finished.

use super::builder::Builder;
use crate::analysis::Cfg;
use crate::error::Result;
use crate::ir::{Block, BlockPlace, Function, Module, Place, View};
use crate::spv::Op;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// Code after any other branch is no dead code, but lacks its `label`.
fn is_exit(last: View<'_>) -> bool {
    let is_break = |[target]: [View; 1]| {
        let (mut open, target) = (last.module().drafts.open.iter().rev(), Block(target.inst()));
        open.any(|own| own.is_left_by(target))
    };
    !last.op().is_branch() || last.views_of(Op::Branch).is_some_and(is_break)
}

impl Builder<'_> {
    /// If the builder is past an exit, goes on in a new block. Says whether it did.
    #[inline]
    pub(super) fn pass_exit(&self, module: &mut Module) -> Result<bool> {
        let Place::EndOf(block) = self.place() else { return Ok(false) };
        if !module.try_view(block)?.terminator().is_some_and(is_exit) {
            return Ok(false);
        }
        let dead = module.add_block(BlockPlace::After(block))?;
        module.drafts.dead_code.push(dead);
        self.shared.place.set(Place::EndOf(dead));
        Ok(true)
    }
}

/// Ends the open blocks of dead code, in one function or in all. Gives the functions that have any.
pub(super) fn close(
    module: &mut Module,
    only: Option<Function>,
) -> Result<IndexSet<Function, FxBuildHasher>> {
    let starts = module.drafts.dead_code.iter();
    let homes = starts.filter_map(|start| Some(module.get(*start)?.function()?.handle()));
    let homes: IndexSet<Function, FxBuildHasher> =
        homes.filter(|home| only.is_none_or(|only| only == *home)).collect();
    for function in &homes {
        let cfg = module.analysis::<Cfg>(*function);
        for &block in cfg.blocks().iter().filter(|block| !cfg.is_reachable(**block)) {
            if module.view(block).terminator().is_none() {
                module.insert(Place::EndOf(block), Op::Unreachable, None, &[])?;
            }
        }
    }
    Ok(homes)
}
