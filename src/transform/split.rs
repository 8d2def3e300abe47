//! Splitting blocks and edges, and wrapping instructions in a condition.

use crate::error::{ErrorKind, Result};
use crate::handle::{Block, Inst};
use crate::ir::{BlockPlace, BlockView, Module, Operand, Place, View};
use crate::operands;
use crate::spv::{Capability, Op, SelectionControl};
use rustc_hash::{FxHashMap, FxHashSet};

impl Module {
    /// Whether control flow must be structured, as in shaders.
    pub(super) fn is_structured(&self) -> bool {
        self.has_capability(Capability::Shader) || !self.has_capability(Capability::Kernel)
    }

    pub(super) fn append_branch(&mut self, from: Block, to: Block) -> Result<Inst> {
        self.insert(Place::EndOf(from), Op::Branch, None, operands![to])
    }

    /// Makes the phis of `new`'s successors name it where they named `old`.
    pub(super) fn rename_predecessor(&mut self, old: Block, new: Block) -> Result<()> {
        self.replace_uses_where(old, new, |found| found.user().op() == Op::Phi)
    }

    /// The block of an instruction before which a block can be split.
    pub(super) fn check_splittable(&self, first: Inst) -> Result<BlockView<'_>> {
        let view = self.try_view(first)?;
        let refuse = |cause: &str| Err(view.error(ErrorKind::Edit, cause));
        let is_opening = |view: &View| view.op() == Op::Phi || view.op().is_variable();
        let mut from_here = std::iter::successors(Some(view), |view| view.next());
        match view.block() {
            _ if from_here
                .find(|next| next.debug_op().is_none())
                .is_some_and(|next| is_opening(&next)) =>
            {
                refuse("a block cannot be split among its phis or variables")
            }
            Some(block) if block.terminator().is_some() && block.function().is_some() => Ok(block),
            _ => refuse("it is not in a finished block of a function"),
        }
    }

    /// Moves `first` and all after it to a new block, which the old one branches to.
    ///
    /// A loop header keeps its `OpLoopMerge`; any other merge instruction goes with the terminator.
    /// An `OpSampledImage` that is parted from a use is made again.
    pub fn split_block(&mut self, first: Inst) -> Result<Block> {
        let tail = self.split_only(first)?;
        self.localise_sampled_images(tail)?;
        Ok(tail)
    }

    pub(super) fn split_only(&mut self, mut first: Inst) -> Result<Block> {
        let block = self.check_splittable(first)?;
        let (head, merge) = (block.handle(), block.merge_inst());
        let (loop_merge, terminator) =
            (merge.filter(|merge| merge.op() == Op::LoopMerge), block.terminator());
        let loop_merge = loop_merge.map(View::inst);
        if let Some(merge) = merge.filter(|_| terminator.is_some_and(|last| last.inst() == first)) {
            first = merge.inst();
        }
        let tail = self.add_block(BlockPlace::After(head))?;
        self.move_tail(first, tail)?;
        self.rename_predecessor(head, tail)?;
        if let Some(loop_merge) = loop_merge {
            self.move_to(loop_merge, Place::EndOf(head))?;
        }
        self.append_branch(head, tail)?;
        if let Some(loop_merge) = loop_merge {
            self.mend_loop_body(loop_merge, head, tail)?;
        }
        Ok(tail)
    }

    /// Gives `tail` what its terminator had from being in the loop header.
    fn mend_loop_body(&mut self, loop_merge: Inst, header: Block, tail: Block) -> Result<()> {
        let is_exit = |target: &BlockView| {
            target.handle() == header || self.view(loop_merge).args().any(|exit| exit == **target)
        };
        let inner: Vec<BlockView> =
            self.view(tail).successors().filter(|to| !is_exit(to)).collect();
        let diverges = matches!(inner[..], [a, b] if a != b);
        if self.view(loop_merge).operand(1) == Some(header.into()) {
            self.set_operand(loop_merge, 1, tail)?;
        }
        if diverges {
            // Each arm leaves by a break or a continue, so nothing reaches the merge block.
            let merge = self.add_block(BlockPlace::After(tail))?;
            self.insert(Place::EndOf(merge), Op::Unreachable, None, &[])?;
            self.insert(
                Place::BeforeExit(tail),
                Op::SelectionMerge,
                None,
                operands![merge, SelectionControl::None],
            )?;
        }
        Ok(())
    }

    /// Gives `block` its own copy of each `OpSampledImage` that it uses from another block.
    pub(super) fn localise_sampled_images(&mut self, block: Block) -> Result<()> {
        let home = Some(self.view(block));
        let is_foreign = |arg: &View| arg.op() == Op::SampledImage && arg.block() != home;
        let users = self
            .view(block)
            .insts()
            .filter(|user| user.op() != Op::Phi && user.debug_op().is_none());
        let pairs: Vec<(Inst, Inst)> = users
            .flat_map(|user| {
                user.args().filter(is_foreign).map(move |image| (user.inst(), image.inst()))
            })
            .collect();
        let mut copies = FxHashMap::default();
        for (user, image) in pairs {
            let copy = match copies.get(&image) {
                Some(copy) => *copy,
                None => {
                    let is_last = self.view(user).op().is_terminator();
                    let place =
                        if is_last { Place::BeforeExit(block) } else { Place::Before(user) };
                    let copy = self.copy(image, place, |same| same)?;
                    self.copy_decorations(image, copy)?;
                    *copies.entry(image).or_insert(copy)
                }
            };
            self.remap_operands(user, |old| if old == image { copy } else { old })?;
        }
        Ok(())
    }

    /// The terminator of `from`, if it branches to `to`.
    fn edge(&self, from: Block, to: Block) -> Result<Inst> {
        let (from, to) = (self.try_view(from)?, self.try_view(to)?);
        match from.terminator().filter(|_| from.successors().any(|target| target == to)) {
            Some(terminator) => Ok(terminator.inst()),
            None => Err(from.error(ErrorKind::Edit, format!("it does not branch to `{}`", *to))),
        }
    }

    /// Puts a new, empty block on the edge from `from` to `to`.
    pub fn split_edge(&mut self, from: Block, to: Block) -> Result<Block> {
        let terminator = self.edge(from, to)?;
        let source = self.view(from);
        let constructs =
            source.function().map(|f| self.analysis::<crate::analysis::Constructs>(f.handle()));
        let heads =
            |block: Block| constructs.as_ref().and_then(|constructs| constructs.headed_by(block));
        let around = constructs.as_ref().and_then(|constructs| constructs.continuing_loop(from));
        let is_latch = around
            .is_some_and(|around| source.successors().any(|next| next.handle() == around.header));
        // A conditional branch without a merge instruction must keep a target that leaves a
        // construct, and a continue construct must end with the branch back.
        let is_bare =
            source.merge_inst().is_none() && source.successors().any(|other| other.handle() != to);
        let is_exit = |block: BlockView| block.users().any(|user| user.op().is_merge());
        let keeps_exit = source.successors().any(|other| other.handle() != to && is_exit(other));
        let needs_merge = is_bare && !keeps_exit && self.is_structured();
        if is_latch && (source.successors().count() > 1 || heads(from).is_some()) {
            return Err(source.error(
                ErrorKind::Edit,
                "the edges of a loop's conditional back-edge block cannot be split",
            ));
        }
        let reorders_cases = self.view(terminator).op() == Op::Switch
            && heads(from).is_some_and(|switch| switch.merge != to)
            && self.view(to).predecessors().any(|other| other != source);
        if reorders_cases {
            return Err(source.error(
                ErrorKind::Edit,
                "the edge to a case that another falls into cannot be split",
            ));
        }
        if needs_merge {
            let other =
                source.successors().map(BlockView::handle).find(|other| *other != to).unwrap_or(to);
            let merge = self.add_block(BlockPlace::After(from))?;
            self.insert(
                Place::BeforeExit(from),
                Op::SelectionMerge,
                None,
                operands![merge, SelectionControl::None],
            )?;
            self.append_branch(merge, other)?;
            self.divert(terminator, from, other, merge)?;
        }
        let middle = self.add_block(BlockPlace::After(from))?;
        self.append_branch(middle, to)?;
        self.divert(terminator, from, to, middle)?;
        Ok(middle)
    }

    /// Sends the edge from `from` to `to` through `via`, which already branches to `to`.
    fn divert(&mut self, terminator: Inst, from: Block, to: Block, via: Block) -> Result<()> {
        self.remap_operands(terminator, |old| if old == to { via.inst() } else { old })?;
        let target = self.view(to).inst();
        self.replace_uses_where(from, via, |found| {
            found.user().op() == Op::Phi
                && found.user().block().is_some_and(|block| block.inst() == target)
        })
    }

    /// Makes `from` branch to `new` instead of `old`. `values` has one value for each phi of `new`.
    ///
    /// Phis and block order are kept right, but blocks may become unreachable, and whether the new
    /// edge respects structured control flow and dominance is for the caller to know.
    pub fn redirect_edge(
        &mut self,
        from: Block,
        old: Block,
        new: Block,
        values: &[Inst],
    ) -> Result<()> {
        let terminator = self.edge(from, old)?;
        let (source, target) = (self.view(from), self.try_view(new)?);
        let phis: Vec<Inst> = target.phis().map(View::inst).collect();
        let function = source
            .function()
            .filter(|own| target.function() == Some(*own) && own.entry_block() != Some(target));
        let Some(function) = function.map(|function| function.handle()) else {
            return Err(target.error(
                ErrorKind::Edit,
                "only a later block of the same function can be branched to",
            ));
        };
        let is_new_edge = source.successors().all(|next| next != target);
        if phis.len() != values.len() || (!is_new_edge && !phis.is_empty()) {
            let cause = format!(
                "its {} phis need one value each, from a block that is not yet a predecessor",
                phis.len()
            );
            return Err(target.error(ErrorKind::Edit, cause));
        }
        values.iter().try_for_each(|value| self.try_view(*value).map(drop))?;
        for (phi, value) in phis.into_iter().zip(values) {
            self.push_operands(phi, operands![*value, from])?;
        }
        self.remap_operands(terminator, |target| if target == old { new.inst() } else { target })?;
        if old != new {
            self.retain_incoming(old, |source| source != from)?;
        }
        self.sort_blocks(function)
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
            let operands: Vec<Operand> =
                kept.flat_map(|(value, source)| [value.into(), source.into()]).collect();
            self.set_operands(phi, &operands)?;
        }
        Ok(())
    }

    /// Runs the instructions from `first` to `last` of one block only if `condition` holds.
    ///
    /// Later uses of `last` get `fallback`, or a null value, where it did not run; later uses of the
    /// others get an undefined value. Returns the block that now holds them.
    pub fn guard(
        &mut self,
        first: Inst,
        last: Inst,
        condition: Inst,
        fallback: Option<Inst>,
    ) -> Result<Block> {
        let (escaping, after) = self.check_guard(first, last, condition, fallback)?;
        let header = self.check_splittable(first)?.handle();
        let header = match self.view(header).merge_inst().map(View::op) {
            Some(Op::LoopMerge) => self.split_only(first)?,
            _ => header,
        };
        let guarded = self.split_only(first)?;
        // Splitting a loop header takes its merge instruction away from behind `last`.
        let after = self.view(last).next().map_or(after, View::inst);
        let merge = self.split_only(after)?;
        let branch = self.edge(header, guarded)?;
        self.redefine(branch, Op::BranchConditional, None, operands![condition, guarded, merge])?;
        if self.is_structured() {
            self.insert(
                Place::Before(branch),
                Op::SelectionMerge,
                None,
                operands![merge, SelectionControl::None],
            )?;
        }
        for value in escaping {
            let Some(ty) = self.view(value).ty().map(|ty| ty.handle()) else { continue };
            let otherwise = match fallback.filter(|_| value == last) {
                Some(fallback) => fallback,
                None if value == last => self.constant_null(ty)?,
                None => self.undef(ty)?,
            };
            let phi = self.insert(
                Place::StartOf(merge),
                Op::Phi,
                Some(ty),
                operands![value, guarded, otherwise, header],
            )?;
            let is_outside = |user: View| {
                user.inst() != phi && user.block().is_some_and(|block| block.handle() != guarded)
            };
            self.replace_uses_where(value, phi, |found| is_outside(found.user()))?;
            self.copy_value_decorations(value, phi)?;
        }
        self.localise_sampled_images(guarded)?;
        self.localise_sampled_images(merge)?;
        Ok(guarded)
    }

    /// The values that are used after the range, and the instruction that follows it.
    fn check_guard(
        &self,
        first: Inst,
        last: Inst,
        condition: Inst,
        fallback: Option<Inst>,
    ) -> Result<(Vec<Inst>, Inst)> {
        self.check_splittable(first)?;
        let (last, condition) = (self.try_view(last)?, self.try_view(condition)?);
        let rest = std::iter::successors(Some(self.view(first)), |view| {
            view.next().filter(|_| *view != last)
        });
        let range: Vec<View> = rest.collect();
        let after = last.next().filter(|_| range.last() == Some(&last) && !last.op().is_merge());
        let Some(after) = after else {
            return Err(last.error(
                ErrorKind::Edit,
                "a guarded range must end in the body of the block where it starts",
            ));
        };
        if condition.ty().is_none_or(|ty| ty.op() != Op::TypeBool) || range.contains(&condition) {
            return Err(condition
                .error(ErrorKind::Type, "it is not a boolean computed before the guarded range"));
        }
        if let Some(fallback) = fallback.map(|value| self.try_view(value)).transpose()?
            && (fallback.ty() != last.ty() || range.contains(&fallback))
        {
            return Err(fallback.error(ErrorKind::Type, format!("it cannot stand in for `{last}`")));
        }
        let inside: FxHashSet<Inst> = range.iter().map(|view| view.inst()).collect();
        let escapes = |view: &View| {
            view.uses().any(|found| {
                found.user().block().is_some() && !inside.contains(&found.user().inst())
            })
        };
        let escaping: Vec<View> = range.into_iter().filter(escapes).collect();
        if let Some(stuck) =
            escaping.iter().find(|view| !view.ty().is_some_and(|ty| ty.allows_phi()))
        {
            return Err(stuck.error(
                ErrorKind::Edit,
                "it is used after the guarded range, and cannot pass through a phi",
            ));
        }
        Ok((escaping.into_iter().map(View::inst).collect(), after.inst()))
    }
}
