//! Folding branches, removing unreachable blocks, and putting blocks in order.

use crate::analysis::{Cfg, ConstructKind, Constructs, Dominators};
use crate::error::{ErrorKind, Result};
use crate::handle::{Block, Function, Inst};
use crate::ir::{BlockPlace, BlockView, Module, Place, View};
use crate::operands;
use crate::spv::Op;
use rustc_hash::FxHashMap;

/// What happens to the merge instruction of a block whose branch is folded.
enum Merge {
    Kept,
    Erased(Inst),
    /// A conditional exit from the construct takes it over.
    Moved(Inst, Block),
    /// Nested constructs break out of it, so it stays, as a switch with only a default.
    Breakable,
}

impl Module {
    /// Makes `block` always branch to `target`, and removes the blocks that are then unreachable.
    ///
    /// Refuses where the structure needs the other edge: a loop's back edge, or the last way out of
    /// a loop inside a continue construct.
    pub fn fold_branch(&mut self, block: Block, target: Block) -> Result<()> {
        let view = self.try_view(block)?;
        let function =
            view.function().filter(|_| view.successors().any(|next| next.handle() == target));
        let Some(function) = function.map(|function| function.handle()) else {
            return Err(view.error(ErrorKind::Edit, "it does not branch to that block"));
        };
        if !may_fold(view, target, &self.analysis::<Constructs>(function)) {
            return Err(view.error(ErrorKind::Edit, "its loop needs the other edge"));
        }
        self.fold_branches(function, |candidate| (candidate.handle() == block).then_some(target))
            .map(drop)
    }

    /// [`Module::fold_branch`] for every block for which `decide` names a successor, in one sweep.
    ///
    /// A branch that cannot be folded is left. Returns whether anything changed.
    pub fn fold_branches(
        &mut self,
        function: Function,
        mut decide: impl FnMut(BlockView<'_>) -> Option<Block>,
    ) -> Result<bool> {
        let mut folds: Vec<(Block, Block)> = Vec::new();
        let chooses = |last: View| matches!(last.op(), Op::BranchConditional | Op::Switch);
        for block in self
            .try_view(function)?
            .blocks()
            .filter(|block| block.terminator().is_some_and(chooses))
        {
            let target = decide(block)
                .filter(|target| block.successors().any(|next| next.handle() == *target));
            folds.extend(target.map(|target| (block.handle(), target)));
        }
        if folds.is_empty() {
            return Ok(false);
        }
        let constructs = self.analysis::<Constructs>(function);
        folds.retain(|(block, target)| may_fold(self.view(*block), *target, &constructs));
        let plan = Plan::new(&constructs, &folds);
        let mut changed = false;
        // Outer constructs go first, since one may hand its merge instruction to a block inside.
        for block in constructs.order() {
            if let Some(target) = plan.targets.get(&block) {
                changed |= self.fold_one(block, *target, plan.fate(self, block))?;
            }
        }
        for (block, target) in
            folds.into_iter().filter(|(block, _)| !constructs.is_reachable(*block))
        {
            let merge =
                self.view(block).merge_inst().filter(|merge| merge.op() == Op::SelectionMerge);
            changed |= self.fold_one(
                block,
                target,
                merge.map_or(Merge::Kept, |merge| Merge::Erased(merge.inst())),
            )?;
        }
        if changed {
            self.remove_unreachable_blocks(function)?;
        }
        Ok(changed)
    }

    fn fold_one(&mut self, block: Block, target: Block, merge: Merge) -> Result<bool> {
        let Some(terminator) = self.view(block).terminator() else { return Ok(false) };
        let (cases, terminator) = (terminator.operand_count().saturating_sub(2), terminator.inst());
        match merge {
            Merge::Breakable if cases == 0 => return Ok(false),
            Merge::Breakable => {
                self.splice_operands(terminator, 1..cases + 2, operands![target])?;
                return Ok(true);
            }
            Merge::Erased(merge) => self.erase(merge)?,
            Merge::Moved(merge, exit) => self.move_to(merge, Place::BeforeExit(exit))?,
            Merge::Kept => {}
        }
        self.redefine(terminator, Op::Branch, None, operands![target])?;
        Ok(true)
    }

    /// Erases the blocks that no branch reaches, and the phi entries of edges that are gone.
    ///
    /// A merge block or continue target that a remaining header names is emptied instead.
    /// Returns whether anything changed.
    pub fn remove_unreachable_blocks(&mut self, function: Function) -> Result<bool> {
        self.try_view(function)?;
        let (cfg, before) = (self.analysis::<Cfg>(function), self.revision);
        if cfg.postorder().len() < cfg.blocks().len() {
            self.erase_unreachable(&cfg)?;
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

    fn erase_unreachable(&mut self, cfg: &Cfg) -> Result<()> {
        // Each block that must stay, with the loop header that it must lead back to, if any.
        let mut stubs: FxHashMap<Block, Option<Block>> = FxHashMap::default();
        for header in cfg.postorder().map(|block| self.view(block)) {
            let Some(merge) = header.merge_block() else { continue };
            stubs.entry(merge.handle()).or_default();
            let Some(continue_target) = header.continue_target().map(BlockView::handle) else {
                continue;
            };
            stubs.insert(continue_target, Some(header.handle()));
            let sources =
                cfg.predecessors(header.handle()).filter(|source| cfg.is_reachable(*source));
            if cfg.is_reachable(continue_target) && sources.count() < 2 {
                // The back edge hangs on an unreachable block in the middle of a continue construct.
                return Ok(());
            }
        }
        let dead = cfg.blocks().iter().copied().filter(|block| !cfg.is_reachable(*block));
        let (mut doomed, mut emptied) = (Vec::new(), Vec::new());
        for block in dead.map(|block| self.view(block)) {
            let Some(header) = stubs.get(&block.handle()).copied() else {
                doomed.push(block.inst());
                continue;
            };
            let is_stub = block.insts().next().is_some_and(|only| match header {
                Some(header) => only.args_of(Op::Branch) == Some([header.inst()]),
                None => only.op() == Op::Unreachable,
            });
            let has_dead_value = |phi: View| {
                phi.incoming().any(|(value, source)| {
                    source == block
                        && value.block().is_some_and(|home| !cfg.is_reachable(home.handle()))
                })
            };
            if !is_stub || header.is_some_and(|header| self.view(header).phis().any(has_dead_value))
            {
                doomed.extend(block.insts().map(View::inst));
                emptied.push((block.handle(), header));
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
        for (block, header) in emptied {
            match header {
                Some(header) => self.add_dead_back_edge(block, header)?,
                None => drop(self.insert(Place::EndOf(block), Op::Unreachable, None, &[])?),
            }
        }
        Ok(())
    }

    fn add_dead_back_edge(&mut self, latch: Block, header: Block) -> Result<()> {
        self.append_branch(latch, header)?;
        for phi in self.view(header).phis().map(View::inst).collect::<Vec<_>>() {
            let value = self.any_value_for(phi)?;
            self.push_operands(phi, operands![value, latch])?;
        }
        Ok(())
    }

    /// A value for a phi's edge that is never taken. Logical pointers have no undefined value.
    fn any_value_for(&mut self, phi: Inst) -> Result<Inst> {
        match self.view(phi).ty().filter(|ty| ty.allows_phi()) {
            Some(ty) => self.undef(ty.handle()),
            None => Ok(phi),
        }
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

/// A continue construct must reach its back edge, so neither that edge nor the way out of a loop
/// inside the construct may go.
fn may_fold(block: BlockView<'_>, target: Block, constructs: &Constructs) -> bool {
    let handle = block.handle();
    let Some(continuing) = constructs.continuing_loop(handle) else { return true };
    let own = constructs.headed_by(handle).filter(|own| own.kind == ConstructKind::Loop);
    let in_inner_loop =
        own.or(constructs.enclosing_loop(handle)).is_some_and(|inner| inner != continuing);
    let is_latch = block.successors().any(|next| next.handle() == continuing.header);
    let is_outermost = || constructs.continuing_loop(continuing.merge).is_none();
    !in_inner_loop && (!is_latch || (target == continuing.header && is_outermost()))
}

/// The flow graph as it will be once the branches are folded.
struct Plan<'a> {
    constructs: &'a Constructs,
    targets: FxHashMap<Block, Block>,
    /// Each block's place in the structured order, if it will still be reachable.
    ranks: Vec<Option<usize>>,
}

impl<'a> Plan<'a> {
    fn new(constructs: &'a Constructs, folds: &[(Block, Block)]) -> Plan<'a> {
        let cfg = constructs.cfg();
        let targets: FxHashMap<Block, Block> = folds.iter().copied().collect();
        let mut reached = vec![false; cfg.blocks().len()];
        let mut work: Vec<Block> = cfg.blocks().first().copied().into_iter().collect();
        while let Some(block) = work.pop() {
            if cfg.index(block).is_some_and(|i| !std::mem::replace(&mut reached[i], true)) {
                match targets.get(&block) {
                    Some(target) => work.push(*target),
                    None => work.extend(cfg.successors(block)),
                }
            }
        }
        let mut ranks = vec![None; reached.len()];
        for (rank, i) in constructs.order().filter_map(|block| cfg.index(block)).enumerate() {
            ranks[i] = reached[i].then_some(rank);
        }
        Plan { constructs, targets, ranks }
    }

    fn fate(&self, module: &Module, header: Block) -> Merge {
        let cfg = self.constructs.cfg();
        let merge =
            module.view(header).merge_inst().filter(|merge| merge.op() == Op::SelectionMerge);
        let Some((merge, own)) = merge.map(View::inst).zip(self.constructs.headed_by(header))
        else {
            return Merge::Kept;
        };
        let rank = |block: Block| self.ranks[cfg.index(block)?];
        let remains =
            |exit: &Block| self.targets.get(exit).is_none_or(|target| *target == own.merge);
        let exits = cfg
            .predecessors(own.merge)
            .filter(|exit| *exit != header && rank(*exit).is_some())
            .filter(remains);
        let is_nested = |exit: Block| {
            self.constructs.innermost(exit) != Some(own)
                || self.constructs.headed_by(exit).is_some()
        };
        if own.kind == ConstructKind::Switch && exits.clone().any(is_nested) {
            return Merge::Breakable;
        }
        let is_conditional = |exit: &Block| {
            !self.targets.contains_key(exit)
                && module.view(*exit).terminator().is_some_and(|last| last.op() != Op::Branch)
        };
        match exits.filter(is_conditional).min_by_key(|exit| rank(*exit)) {
            Some(exit) => Merge::Moved(merge, exit),
            None => Merge::Erased(merge),
        }
    }
}
