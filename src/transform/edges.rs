//! Splitting and redirecting edges.

use super::returns::phi_operands;
use super::ssa::needed_in;
use crate::analysis::{Cfg, Constructs, Dominators, Redirection, structure_faults};
use crate::error::{ErrorKind, Result};
use crate::handle::{Block, Function, Inst};
use crate::ir::{BlockPlace, BlockView, Module, Place, View};
use crate::operands;
use crate::spv::Op;
use std::sync::Arc;

/// How an edge gets its block.
enum Split {
    /// The block simply goes between the two.
    Plain,
    /// The edge is the way out that let its branch do without a merge instruction. The other target
    /// is now reached through a new merge block.
    WithMerge { other: Block },
    /// The structure has no room on the edge, so a copy of the branch runs the block beforehand.
    Ahead,
}

impl<'m> BlockView<'m> {
    /// The header that it is the merge block or continue target of, unless that is itself.
    fn naming_header(self) -> Option<BlockView<'m>> {
        let merges = self.users().filter(|user| user.op().is_merge());
        merges.filter_map(View::block).find(|header| *header != self)
    }

    /// Whether it has two ways on, with no merge instruction and no way that is an exit.
    ///
    /// The specification forbids this. The validator allows it while an earlier branch also leads
    /// to one of the two, so that earlier edge must stay.
    pub(super) fn is_loose_choice(self) -> bool {
        let first = self.successors().next();
        self.merge_inst().is_none()
            && self.successors().any(|next| Some(next) != first)
            && self.successors().all(|next| next.users().all(|user| !user.op().is_merge()))
    }
}

impl Module {
    /// The function that holds `from`, and its terminator, if that branches to `to`.
    pub(super) fn edge(&self, from: Block, to: Block) -> Result<(Function, Inst)> {
        let (from, to) = (self.try_view(from)?, self.try_view(to)?);
        let terminator = from.terminator().filter(|_| from.successors().any(|next| next == to));
        match from.function().zip(terminator) {
            Some((function, terminator)) => Ok((function.handle(), terminator.inst())),
            None => Err(from.error(ErrorKind::Edit, format!("it does not branch to `{}`", *to))),
        }
    }

    /// Adds an empty block that runs exactly when control passes from `from` to `to`.
    ///
    /// It usually branches to `to`. Structured control flow has no room on the edges of a loop's
    /// conditional back-edge block, on a conditional exit from an `if`, or on the edge to a case that
    /// another falls into. There, a copy of the branch chooses the new block, and the original
    /// branch follows it.
    pub fn split_edge(&mut self, mut from: Block, to: Block) -> Result<Block> {
        let (function, terminator) = self.edge(from, to)?;
        let how = self.plan_split(function, from, to);
        let is_own_latch = self.view(from).continue_target() == Some(self.view(from));
        let is_loop_header = self.view(from).continue_target().is_some();
        if is_own_latch || (is_loop_header && !matches!(how, Split::Plain)) {
            from = self.split_only(terminator)?;
        }
        match how {
            Split::Plain => {}
            Split::WithMerge { other } => {
                let merge = self.divert(terminator, from, other)?;
                self.add_selection_merge(from, merge)?;
            }
            Split::Ahead => return self.branch_ahead(terminator, from, to),
        }
        self.divert(terminator, from, to)
    }

    fn plan_split(&self, function: Function, from: Block, to: Block) -> Split {
        let (source, target) = (self.view(from), self.view(to));
        let other = source.successors().find(|other| *other != target);
        let Some(other) = other.filter(|_| self.is_structured()) else { return Split::Plain };
        // Only these can be left from a nested selection.
        let is_breakable = |header: BlockView| {
            header.continue_target().is_some()
                || header.terminator().is_some_and(|last| last.op() == Op::Switch)
        };
        // Only a loop header can be the target of a back edge, which spares most the analysis.
        let is_back_edge = |next: BlockView| {
            next.continue_target().is_some() && {
                let around = self.analysis::<Constructs>(function).continuing_loop(from);
                around.is_some_and(|around| around.header == next.handle())
            }
        };
        let last = source.terminator().map(View::op);
        match source.merge_inst().map(View::op) {
            _ if source.successors().any(is_back_edge) => Split::Ahead,
            Some(Op::SelectionMerge) => {
                let is_joined = target.predecessors().any(|other| other != source);
                let is_case = last == Some(Op::Switch) && source.merge_block() != Some(target);
                let is_relied_on = || target.predecessors().any(BlockView::is_loose_choice);
                if is_joined && (is_case || is_relied_on()) { Split::Ahead } else { Split::Plain }
            }
            _ if other.naming_header().is_some() => Split::Plain,
            _ if target.naming_header().is_some_and(is_breakable) => {
                Split::WithMerge { other: other.handle() }
            }
            _ => Split::Ahead,
        }
    }

    /// Sends the edge from `from` to `to` through a new block.
    fn divert(&mut self, terminator: Inst, from: Block, to: Block) -> Result<Block> {
        let via = self.add_block(BlockPlace::After(from))?;
        self.append_branch(via, to)?;
        self.remap_operands(terminator, |old| if old == to { via.inst() } else { old })?;
        self.replace_uses_where(from, via, |found| {
            let user = found.user();
            user.op() == Op::Phi && user.block().is_some_and(|block| block.handle() == to)
        })?;
        Ok(via)
    }

    /// Puts a selection before `terminator`, whose one arm runs if that is about to choose `to`.
    fn branch_ahead(&mut self, terminator: Inst, from: Block, to: Block) -> Result<Block> {
        let targets = self.view(from).successors().map(|target| target.inst());
        let targets: rustc_hash::FxHashSet<Inst> = targets.collect();
        let rest = self.split_only(terminator)?;
        self.erase(self.edge(from, rest)?.1)?;
        let arm = self.add_block(BlockPlace::After(from))?;
        self.append_branch(arm, rest)?;
        self.copy(terminator, Place::EndOf(from), |old| match old {
            _ if old == to => arm.inst(),
            _ if targets.contains(&old) => rest.inst(),
            _ => old,
        })?;
        self.add_selection_merge(from, rest).map(|()| arm)
    }

    /// Makes `from` branch to `new` instead of `old`, and removes the blocks that are then
    /// unreachable. `values` has one value for each phi of `new`.
    ///
    /// Refuses an edge that breaks the rules of structured control flow, or that lets control reach
    /// a use without passing its definition. If both ways of a conditional branch would then lead to
    /// `new`, this is [`Module::fold_branch`]. It takes time proportional to the function.
    pub fn redirect_edge(
        &mut self,
        from: Block,
        old: Block,
        new: Block,
        values: &[Inst],
    ) -> Result<()> {
        let (function, terminator) = self.edge(from, old)?;
        let (source, target) = (self.view(from), self.try_view(new)?);
        if target.function() != source.function()
            || self.view(function).entry_block() == Some(target)
        {
            let cause = "only a later block of the same function can be branched to";
            return Err(target.error(ErrorKind::Edit, cause));
        }
        let phis = self.check_incoming(source, target, values)?;
        let is_new_edge = source.successors().all(|next| next != target);
        if old == new {
            return Ok(());
        } else if !is_new_edge && self.view(terminator).op() == Op::BranchConditional {
            return self.fold_branch(from, new);
        }
        self.check_redirection(function, Redirection { from, old, new }, values)?;
        for (phi, value) in phis.into_iter().zip(values).filter(|_| is_new_edge) {
            self.push_operands(phi, operands![*value, from])?;
        }
        self.remap_operands(terminator, |target| if target == old { new.inst() } else { target })?;
        self.retain_incoming(old, |source| source != from)?;
        self.remove_unreachable_blocks(function).map(drop)
    }

    /// The phis of `target`, if they can take `values` from `source`.
    fn check_incoming(
        &self,
        source: BlockView<'_>,
        target: BlockView<'_>,
        values: &[Inst],
    ) -> Result<Vec<Inst>> {
        let count = target.phis().count();
        if count != values.len() {
            let cause = format!("it has {count} phis, but {} values were given", values.len());
            return Err(target.error(ErrorKind::Edit, cause));
        }
        for (phi, value) in target.phis().zip(values) {
            let value = self.try_view(*value)?;
            if value.ty() != phi.ty() {
                return Err(
                    value.error(ErrorKind::Type, format!("it is not of the type of `{phi}`"))
                );
            }
            if phi.incoming().any(|(known, block)| block == source && known != value) {
                return Err(
                    phi.error(ErrorKind::Edit, "it already has another value from that block")
                );
            }
        }
        Ok(target.phis().map(View::inst).collect())
    }

    /// Refuses unless the function will be valid with the edge moved.
    fn check_redirection(
        &self,
        function: Function,
        edge: Redirection,
        values: &[Inst],
    ) -> Result<()> {
        let cfg = Arc::new(Cfg::new(self, function, Some(edge)));
        let constructs =
            || self.is_structured().then(|| Arc::new(Constructs::new(self, cfg.clone())));
        if let Some(fault) = structure_faults(self, &cfg, constructs).first() {
            let cause = format!("the new edge would break the structure: {fault}");
            return Err(self.view(edge.from).error(ErrorKind::Edit, cause));
        }
        let dominators = Dominators::new(cfg.clone());
        let is_missed = |value: View, block: Block| {
            let is_foreign = value.function().is_some_and(|own| own.handle() != function);
            let is_bypassed = |home: BlockView| !dominators.dominates(home.handle(), block);
            is_foreign || (cfg.is_reachable(block) && value.block().is_some_and(is_bypassed))
        };
        let is_dropped = |user: View, block: Block| {
            user.op() == Op::Phi && block == edge.from && user.block() == Some(self.view(edge.old))
        };
        let mut existing = self.view(function).insts().filter(|value| {
            let needs = value.uses().filter_map(|found| Some((found.user(), needed_in(found)?)));
            value.ty().is_some()
                && value.block().is_some()
                && needs
                    .into_iter()
                    .any(|(user, block)| !is_dropped(user, block) && is_missed(*value, block))
        });
        let mut given = values.iter().map(|value| self.view(*value));
        match given.find(|value| is_missed(*value, edge.from)).or_else(|| existing.next()) {
            Some(value) => {
                Err(value
                    .error(ErrorKind::Edit, "the new edge would reach a use without passing it"))
            }
            None => Ok(()),
        }
    }

    /// Drops the entries of `block`'s phis whose block `keep` refuses.
    pub(super) fn retain_incoming(
        &mut self,
        block: Block,
        keep: impl Fn(Block) -> bool,
    ) -> Result<()> {
        let is_stale = |phi: &View| phi.incoming().any(|(_, source)| !keep(source.handle()));
        let stale: Vec<Inst> = self.view(block).phis().filter(is_stale).map(View::inst).collect();
        for phi in stale {
            let kept = self.view(phi).incoming().filter(|(_, source)| keep(source.handle()));
            let operands =
                phi_operands(kept.map(|(value, source)| (value.inst(), source.handle())));
            self.set_operands(phi, &operands)?;
        }
        Ok(())
    }
}
