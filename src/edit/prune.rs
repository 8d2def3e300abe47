//! Removing unreachable blocks, and putting blocks in order.

use super::edges::retain_incoming;
use super::split::add_dead_edge;
use crate::analysis::{Cfg, Constructs, Dominators};
use crate::error::Result;
use crate::ir::{Block, BlockPlace, BlockView, Function, Module, Place, View};
use crate::spv::Op;
use rustc_hash::FxHashMap;

pub(crate) fn remove_unreachable_blocks(module: &mut Module, function: Function) -> Result<bool> {
    module.try_view(function)?;
    let (cfg, before) = (module.analysis::<Cfg>(function), module.revision);
    if cfg.postorder().len() < cfg.blocks().len() {
        erase_unreachable(module, function, &cfg)?;
    }
    let cfg = module.analysis::<Cfg>(function);
    let mut last_target = vec![None; cfg.blocks().len()];
    for &block in cfg.blocks() {
        if module.view(block).phis().next().is_some() {
            cfg.predecessors(block)
                .filter_map(|source| cfg.index(source))
                .for_each(|i| last_target[i] = Some(block));
            retain_incoming(module, block, |source| {
                cfg.index(source).is_some_and(|i| last_target[i] == Some(block))
            })?;
        }
    }
    sort_blocks(module, function)?;
    Ok(module.revision != before)
}

fn erase_unreachable(module: &mut Module, function: Function, cfg: &Cfg) -> Result<()> {
    // Each block that must stay, with the block that it must lead to, if any.
    let mut stubs: FxHashMap<Block, Option<Block>> = FxHashMap::default();
    for header in cfg.postorder().map(|block| module.view(block)) {
        let Some(merge) = header.merge_block() else { continue };
        stubs.entry(merge.handle()).or_default();
        let Some(continue_target) = header.continue_target().map(BlockView::handle) else {
            continue;
        };
        stubs.insert(continue_target, Some(header.handle()));
        let mut sources = cfg.predecessors(header.handle());
        if cfg.is_reachable(continue_target)
            && sources.any(|source| !cfg.is_reachable(source))
            && is_stranded(&module.analysis(function), header.handle(), |block| {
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
                let all = constructs.get_or_insert_with(|| module.analysis::<Constructs>(function));
                let around = all.continuing_loop(*block).and(all.innermost(*block));
                *next = around.map(|around| around.merge);
            }
        }
    }
    let dead = cfg.blocks().iter().copied().filter(|block| !cfg.is_reachable(*block));
    let (mut doomed, mut emptied) = (Vec::new(), Vec::new());
    for block in dead.map(|block| module.view(block)) {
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
        if !is_stub || next.is_some_and(|next| module.view(next).phis().any(has_dead_value)) {
            doomed.extend(block.insts().map(View::inst));
            emptied.push((block.handle(), next));
        }
    }
    // Only the stubs that stay as they are keep their phi entries.
    emptied.iter().for_each(|(block, _)| _ = stubs.remove(block));
    for block in cfg.postorder() {
        retain_incoming(module, block, |source| {
            cfg.is_reachable(source) || stubs.contains_key(&source)
        })?;
    }
    module.erase_all(&doomed)?;
    for (block, next) in emptied {
        match next {
            Some(next) => add_dead_edge(module, block, next)?,
            None => drop(module.insert(Place::EndOf(block), Op::Unreachable, None, &[])?),
        }
    }
    Ok(())
}

pub(crate) fn sort_blocks(module: &mut Module, function: Function) -> Result<()> {
    module.try_view(function)?;
    let dominators = module.analysis::<Dominators>(function);
    let is_early =
        |block: u32| dominators.tree.parent(block).is_some_and(|dominator| dominator > block);
    if !(0..dominators.cfg().blocks().len() as u32).any(is_early) {
        return Ok(());
    }
    let constructs = module.analysis::<Constructs>(function);
    let unreachable =
        constructs.cfg().blocks().iter().copied().filter(|block| !constructs.is_reachable(*block));
    constructs
        .order()
        .chain(unreachable)
        .try_for_each(|block| module.move_block(block, BlockPlace::EndOf(function)))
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
