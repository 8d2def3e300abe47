//! Joins blocks that always follow each other, and branches past blocks that only branch.

use super::Options;
use spvgen::ir::BlockView;
use spvgen::pass::{Changed, Context};
use spvgen::{Block, Inst, Module, Op, Result, View};

/// Looking through a switch's targets for each of its cases would be quadratic.
const MOST_SWITCH_OPERANDS: usize = 130;

pub fn run(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    let mut is_structured = None;
    cx.each_function(|module, function| {
        if module.view(function).blocks().nth(1).is_none() {
            return Ok(());
        }
        module.merge_blocks(function)?;
        let is_structured = *is_structured.get_or_insert_with(|| module.is_structured());
        for block in module.view(function).blocks().map(BlockView::handle).collect::<Vec<_>>() {
            if let Some((source, target)) =
                module.get(block).and_then(|block| shortcut(block, is_structured))
            {
                module.replace_uses_where(block, source, |found| found.user().op() == Op::Phi)?;
                module.replace_uses(block, target)?;
                module.erase(block)?;
                drop_idle_merge(module, source)?;
            }
        }
        Ok(())
    })
}

/// Whether another block's merge instruction names the block.
fn is_exit(block: BlockView<'_>) -> bool {
    block.users().any(|user| user.op().is_merge() && user.block() != Some(block))
}

/// The only predecessor and the successor of an empty block that can be bypassed.
fn shortcut(block: BlockView<'_>, is_structured: bool) -> Option<(Block, Block)> {
    let [target] = block.insts().next()?.views_of(Op::Branch)?;
    let mut sources = block.predecessors();
    let (source, target) =
        (sources.next().filter(|_| sources.next().is_none())?, target.as_block()?);
    let branch =
        source.terminator().filter(|branch| branch.operand_count() <= MOST_SWITCH_OPERANDS)?;
    let is_switch = branch.op() == Op::Switch;
    let is_distinct = source.successors().all(|other| other != target)
        || (is_switch && target.phis().next().is_none());
    let fits_structure = match is_switch {
        true => source.merge_block() == Some(target),
        false => is_exit(target) && target.continue_target().is_none(),
    };
    let is_allowed = branch.op() != Op::Branch
        && !is_exit(block)
        && is_distinct
        && (fits_structure || !is_structured);
    is_allowed.then(|| (source.handle(), target.handle()))
}

/// A conditional break or continue needs no merge instruction.
fn drop_idle_merge(module: &mut Module, header: Block) -> Result<()> {
    let idle = |header: BlockView| -> Option<Inst> {
        let merge = header
            .merge_inst()
            .filter(|merge| merge.op() == Op::SelectionMerge && merge.literal(1) == Some(0))?;
        let (next, branch) = (header.merge_block()?, header.terminator().map(View::op));
        let only_exits = branch == Some(Op::BranchConditional) && header.successors().all(is_exit);
        let mut sources = next.predecessors();
        (only_exits && sources.next() == Some(header) && sources.next().is_none())
            .then(|| merge.inst())
    };
    module.erase_all(idle(module.view(header)).as_slice())
}
