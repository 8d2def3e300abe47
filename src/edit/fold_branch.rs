//! Folding a branch to one of its targets.

use super::edges::is_loose_choice;
use super::prune::{is_stranded, remove_unreachable_blocks};
use crate::analysis::{ConstructKind, Constructs};
use crate::error::{ErrorKind, Result};
use crate::ir::{Block, BlockView, Function, Inst, Module, Place, View, operands};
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

pub(crate) fn fold_branch(module: &mut Module, block: Block, target: Block) -> Result<()> {
    let view = module.try_view(block)?;
    let function =
        view.function().filter(|_| view.successors().any(|next| next.handle() == target));
    let Some(function) = function.map(|function| function.handle()) else {
        return view.refuse(ErrorKind::Edit, "it does not branch to that block");
    };
    let constructs = module.analysis::<Constructs>(function);
    if !may_fold(view, target, &constructs) {
        return view.refuse(ErrorKind::Edit, "its loop needs the other edge");
    }
    if let Some((at, cause)) = Plan::new(&constructs, &[(block, target)]).obstacle(module) {
        return module.view(at).refuse(ErrorKind::Edit, cause);
    }
    fold_branches(module, function, |candidate| (candidate.handle() == block).then_some(target))
        .map(drop)
}

pub(crate) fn fold_branches(
    module: &mut Module,
    function: Function,
    mut decide: impl FnMut(BlockView<'_>) -> Option<Block>,
) -> Result<bool> {
    let mut folds: Vec<(Block, Block)> = Vec::new();
    let chooses = |last: View| matches!(last.op(), Op::BranchConditional | Op::Switch);
    for block in
        module.try_view(function)?.blocks().filter(|block| block.terminator().is_some_and(chooses))
    {
        let target =
            decide(block).filter(|target| block.successors().any(|next| next.handle() == *target));
        folds.extend(target.map(|target| (block.handle(), target)));
    }
    if folds.is_empty() {
        return Ok(false);
    }
    let constructs = module.analysis::<Constructs>(function);
    folds.retain(|(block, target)| may_fold(module.view(*block), *target, &constructs));
    let plan = Plan::new(&constructs, &folds);
    if plan.obstacle(module).is_some() {
        return Ok(false);
    }
    let mut changed = false;
    // Outer constructs go first, since one may hand its merge instruction to a block inside.
    for block in constructs.order() {
        if let Some(target) = plan.targets.get(&block) {
            changed |= fold_one(module, block, *target, plan.fate(module, block))?;
        }
    }
    for (block, target) in folds.into_iter().filter(|(block, _)| !constructs.is_reachable(*block)) {
        let merge =
            module.view(block).merge_inst().filter(|merge| merge.op() == Op::SelectionMerge);
        changed |= fold_one(
            module,
            block,
            target,
            merge.map_or(Merge::Kept, |merge| Merge::Erased(merge.inst())),
        )?;
    }
    if changed {
        remove_unreachable_blocks(module, function)?;
    }
    Ok(changed)
}

fn fold_one(module: &mut Module, block: Block, target: Block, merge: Merge) -> Result<bool> {
    let Some(terminator) = module.view(block).terminator() else { return Ok(false) };
    let (cases, terminator) = (terminator.operand_count().saturating_sub(2), terminator.inst());
    match merge {
        Merge::Breakable if cases == 0 => return Ok(false),
        Merge::Breakable => {
            module.splice_operands(terminator, 1..cases + 2, operands![target])?;
            return Ok(true);
        }
        Merge::Erased(merge) => module.erase(merge)?,
        Merge::Moved(merge, exit) => module.move_to(merge, Place::BeforeExit(exit))?,
        Merge::Kept => {}
    }
    module.redefine(terminator, Op::Branch, None, operands![target])?;
    Ok(true)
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

    /// A block that would be invalid once the blocks that the folds cut off are gone, and why.
    fn obstacle(&self, module: &Module) -> Option<(Block, &'static str)> {
        let cfg = self.constructs.cfg();
        let remains = |block: Block| cfg.index(block).is_some_and(|i| self.ranks[i].is_some());
        let is_structured = module.is_structured();
        let cause = |block: Block| match self.constructs.headed_by(block) {
            Some(_) => is_stranded(self.constructs, block, remains)
                .then_some("its continue construct would never reach the back edge"),
            None => (cfg.successors(block).len() > 1
                && is_structured
                && is_loose_choice(module.view(block)))
            .then_some("it chooses between two blocks without a merge instruction"),
        };
        self.constructs.order().find_map(|block| Some((block, cause(block)?)))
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
            // The merge block may head a loop, whose back edge is no exit.
            .filter(|exit| self.constructs.contains(own, *exit))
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
