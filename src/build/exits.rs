//! Leaving loops and switches.
//!
//! A structured branch may leave only the innermost loop, or a switch inside it. A break that goes
//! further leaves that one, and a phi in its merge block says to go on.

use super::builder::Builder;
use crate::error::{Error, ErrorKind, Result};
use crate::ir::{Block, BlockView, Inst, Module, OpenConstruct, Operand, Place};
use crate::spv::Op;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashSet};

const IN_CONTINUING: &str = "what runs after each round of a loop cannot be left early; `end_loop_while` ends the loop there";

/// The blocks after `block` in its function.
fn following(module: &Module, block: Block) -> impl Iterator<Item = Block> {
    let next = module.get(block).and_then(BlockView::next_block);
    std::iter::successors(next, |block| block.next_block()).map(BlockView::handle)
}

/// Whether `block` is `first` or after it, and before `end`.
fn lies_between(module: &Module, block: Block, first: Block, end: Block) -> bool {
    following(module, block).find(|next| *next == first || *next == end) == Some(end)
}

/// Refuses if `block` is in the continue construct of one of these.
pub(super) fn check_leavable(module: &Module, open: &[OpenConstruct], block: Block) -> Result<()> {
    let holds = |own: &OpenConstruct| {
        let first =
            own.continuing.filter(|first| module.get(*first).is_some_and(|v| v.is_defined()));
        first.is_some_and(|first| lies_between(module, block, first, own.merge))
    };
    match open.iter().any(holds) && !module.is_kernel() {
        true => Err(Error::new(ErrorKind::Edit, IN_CONTINUING)),
        false => Ok(()),
    }
}

/// The open construct that must be left on the way from `block` to `target`, if any must.
fn obstacle(module: &Module, block: Block, target: Block) -> Result<Option<usize>> {
    let open = &module.drafts.open;
    if module.is_kernel() {
        return Ok(None);
    }
    let Some(left) = open.iter().rposition(|own| own.is_left_by(target)) else {
        return match following(module, block).any(|next| next == target) {
            true => Ok(None),
            false => Err(Error::new(ErrorKind::Edit, "the loop or switch has already ended")),
        };
    };
    check_leavable(module, &open[left..], block)?;
    let is_loop = |at: &usize| open[*at].continuing.is_some();
    let holds = |at: &usize| lies_between(module, block, open[*at].header, open[*at].merge);
    let inner = (left + 1..open.len()).rev();
    let switch = || inner.clone().filter(|_| !is_loop(&left)).find(holds);
    Ok(inner.clone().filter(is_loop).find(holds).or_else(switch))
}

impl Builder<'_> {
    pub(super) fn enter(
        &self,
        header: Block,
        continuing: Option<Block>,
        merge: Block,
    ) -> Result<()> {
        let own = OpenConstruct { header, continuing, merge, passing: Vec::new() };
        self.module()?.drafts.open.push(own);
        Ok(())
    }

    /// Goes to the merge block or continue target of an open construct.
    pub(super) fn exit(&self, target: Block) -> Result<()> {
        self.exit_by(target, |next| self.step(Op::Branch, next))
    }

    /// [`Builder::exit`] if `condition` is `when`.
    pub(super) fn exit_if(&self, target: Block, condition: Inst, when: bool) -> Result<()> {
        self.exit_by(target, |next| {
            let rest = self.open_construct()?;
            let ways = if when { [next, rest] } else { [rest, next] };
            let branch = self.step(Op::BranchConditional, (condition, ways))?;
            self.resume_in(rest).map(|()| branch)
        })
    }

    fn exit_by(&self, target: Block, branch: impl FnOnce(Block) -> Result<Inst>) -> Result<()> {
        let block = self.block()?;
        let Some(at) = self.edit(|module| obstacle(module, block, target))? else {
            return branch(target).map(drop);
        };
        let next = self.module()?.drafts.open[at].merge;
        let branch = branch(next)?;
        self.module()?.drafts.open[at].passing.push((branch, target));
        Ok(())
    }

    /// Goes on after a loop or switch, and sends on the breaks that only pass through its end.
    pub(super) fn resume_after(&self, merge: Block) -> Result<()> {
        let flags = self.edit(|module| {
            let at = module.drafts.open.iter().rposition(|own| own.merge == merge);
            let passing = at.map(|at| module.drafts.open.remove(at).passing);
            flag_passing(module, merge, &passing.unwrap_or_default())
        })?;
        self.resume_in(merge)?;
        flags.into_iter().try_for_each(|(target, flag)| self.exit_if(target, flag, true))
    }
}

/// For each target, a phi that says whether control came to `merge` on its way there.
fn flag_passing(
    module: &mut Module,
    merge: Block,
    passing: &[(Inst, Block)],
) -> Result<Vec<(Block, Inst)>> {
    let mut targets = IndexMap::<Block, FxHashSet<Block>, FxBuildHasher>::default();
    for (branch, target) in passing {
        let from = module.get(*branch).and_then(|branch| branch.block());
        targets.entry(*target).or_default().extend(from.map(BlockView::handle));
    }
    let flag = |(target, bound_there): (Block, FxHashSet<Block>)| {
        let sources = module.try_view(merge)?.predecessors().map(BlockView::handle);
        let mut entries: Vec<Operand> = Vec::new();
        for from in sources.collect::<IndexSet<Block, FxBuildHasher>>() {
            entries
                .extend([module.constant(bound_there.contains(&from)).into(), Operand::from(from)]);
        }
        let boolean = module.bool_type()?;
        Ok((target, module.insert(Place::StartOf(merge), Op::Phi, Some(boolean), &entries)?))
    };
    targets.into_iter().map(flag).collect()
}
