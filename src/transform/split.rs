//! Splitting edges, and wrapping instructions in a condition.

use crate::error::{ErrorKind, Result};
use crate::handle::{Block, Inst};
use crate::ir::{BlockPlace, BlockView, Module, Operand, Place, View};
use crate::operands;
use crate::spv::{Capability, Op, SelectionControl};
use rustc_hash::FxHashSet;

impl Module {
    /// Whether control flow must be structured, as in shaders.
    pub(super) fn is_structured(&self) -> bool {
        self.has_capability(Capability::Shader) || !self.has_capability(Capability::Kernel)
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
