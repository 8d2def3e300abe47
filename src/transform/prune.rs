//! Removing unreachable blocks, and putting blocks in order.

use crate::analysis::{Cfg, Constructs, Dominators};
use crate::error::Result;
use crate::handle::{Block, Function};
use crate::ir::{BlockPlace, BlockView, Module, Place, View};
use crate::spv::Op;
use rustc_hash::FxHashMap;

impl Module {
    /// Erases the blocks that no branch reaches, and the phi entries of edges that are gone.
    ///
    /// A merge block or continue target that a remaining header names is emptied instead. No block
    /// goes if a loop's back edge hangs on an unreachable block in the middle of its continue
    /// construct. Returns whether anything changed.
    pub fn remove_unreachable_blocks(&mut self, function: Function) -> Result<bool> {
        self.try_view(function)?;
        let (cfg, before) = (self.analysis::<Cfg>(function), self.revision);
        if cfg.postorder().len() < cfg.blocks().len() {
            self.erase_unreachable(function, &cfg)?;
        }
        let cfg = self.analysis::<Cfg>(function);
        let mut last_target = vec![None; cfg.blocks().len()];
        for &block in cfg.blocks() {
            if self.view(block).phis().next().is_some() {
                cfg.predecessors(block)
                    .filter_map(|source| cfg.index(source))
                    .for_each(|i| last_target[i] = Some(block));
                self.retain_incoming(block, |source| {
                    cfg.index(source).is_some_and(|i| last_target[i] == Some(block))
                })?;
            }
        }
        self.sort_blocks(function)?;
        Ok(self.revision != before)
    }

    fn erase_unreachable(&mut self, function: Function, cfg: &Cfg) -> Result<()> {
        // Each block that must stay, with the block that it must lead to, if any.
        let mut stubs: FxHashMap<Block, Option<Block>> = FxHashMap::default();
        for header in cfg.postorder().map(|block| self.view(block)) {
            let Some(merge) = header.merge_block() else { continue };
            stubs.entry(merge.handle()).or_default();
            let Some(continue_target) = header.continue_target().map(BlockView::handle) else {
                continue;
            };
            stubs.insert(continue_target, Some(header.handle()));
            let mut sources = cfg.predecessors(header.handle());
            if cfg.is_reachable(continue_target)
                && sources.any(|source| !cfg.is_reachable(source))
                && is_stranded(&self.analysis(function), header.handle(), |block| {
                    cfg.is_reachable(block)
                })
            {
                // The back edge hangs on an unreachable block in the middle of a continue construct.
                return Ok(());
            }
        }
        if stubs.values().any(Option::is_some) {
            // A continue construct may have no dead end.
            let mut constructs = None;
            for (block, next) in &mut stubs {
                if next.is_none() && !cfg.is_reachable(*block) {
                    let all =
                        constructs.get_or_insert_with(|| self.analysis::<Constructs>(function));
                    let around = all.continuing_loop(*block).and(all.innermost(*block));
                    *next = around.map(|around| around.merge);
                }
            }
        }
        let dead = cfg.blocks().iter().copied().filter(|block| !cfg.is_reachable(*block));
        let (mut doomed, mut emptied) = (Vec::new(), Vec::new());
        for block in dead.map(|block| self.view(block)) {
            let Some(next) = stubs.get(&block.handle()).copied() else {
                doomed.push(block.inst());
                continue;
            };
            let is_stub = block.insts().next().is_some_and(|only| match next {
                Some(next) => only.args_of(Op::Branch) == Some([next.inst()]),
                None => only.op() == Op::Unreachable,
            });
            let has_dead_value = |phi: View| {
                phi.incoming().any(|(value, source)| {
                    source == block
                        && value.block().is_some_and(|home| !cfg.is_reachable(home.handle()))
                })
            };
            if !is_stub || next.is_some_and(|next| self.view(next).phis().any(has_dead_value)) {
                doomed.extend(block.insts().map(View::inst));
                emptied.push((block.handle(), next));
            }
        }
        // Only the stubs that stay as they are keep their phi entries.
        emptied.iter().for_each(|(block, _)| _ = stubs.remove(block));
        for block in cfg.postorder() {
            self.retain_incoming(block, |source| {
                cfg.is_reachable(source) || stubs.contains_key(&source)
            })?;
        }
        self.erase_all(&doomed)?;
        for (block, next) in emptied {
            match next {
                Some(next) => self.add_dead_edge(block, next)?,
                None => drop(self.insert(Place::EndOf(block), Op::Unreachable, None, &[])?),
            }
        }
        Ok(())
    }

    /// Reorders a function's blocks if one comes before its dominator.
    pub fn sort_blocks(&mut self, function: Function) -> Result<()> {
        self.try_view(function)?;
        let dominators = self.analysis::<Dominators>(function);
        let is_early =
            |block: u32| dominators.tree.parent(block).is_some_and(|dominator| dominator > block);
        if !(0..dominators.cfg().blocks().len() as u32).any(is_early) {
            return Ok(());
        }
        let constructs = self.analysis::<Constructs>(function);
        let unreachable = constructs
            .cfg()
            .blocks()
            .iter()
            .copied()
            .filter(|block| !constructs.is_reachable(*block));
        constructs
            .order()
            .chain(unreachable)
            .try_for_each(|block| self.move_block(block, BlockPlace::EndOf(function)))
    }
}

/// Whether `header` heads a loop whose continue target is reached, and whose back edge is not.
pub(super) fn is_stranded(
    constructs: &Constructs,
    header: Block,
    is_reached: impl Fn(Block) -> bool,
) -> bool {
    constructs.headed_by(header).is_some_and(|own| {
        let closes = |source| constructs.contains(own, source) && is_reached(source);
        own.continue_target.is_some_and(&is_reached)
            && !constructs.cfg().predecessors(header).any(closes)
    })
}
