//! Joining a block with the one that always follows it.

use super::values::forward_value;
use crate::analysis::{Construct, Constructs};
use crate::error::{ErrorKind, Result};
use crate::ir::{Block, BlockView, Function, Inst, Module, Place, View};
use crate::spv::Op;
use smallvec::SmallVec;
use std::sync::Arc;

/// The merge instruction that names `block` as its merge block or continue target.
fn naming_merge(block: BlockView<'_>) -> Option<View<'_>> {
    block.users().find(|user| user.op().is_merge())
}

/// Whether `block`, the only way to the merge block of its construct, may run after it instead.
///
/// After a loop it would run for the invocations of all iterations together. That changes subgroup
/// operations, the order of atomics, and whether an index that the loop made uniform still is.
fn may_follow(block: BlockView<'_>, merge: View<'_>) -> bool {
    let mut body = block.insts().filter(|inst| {
        !inst.op().is_terminator() && inst.op() != Op::Phi && inst.debug_op().is_none()
    });
    match merge.op() {
        Op::LoopMerge => body.all(View::is_speculatable),
        _ => body.all(|inst| !inst.effects().depends_on_invocations()),
    }
}

/// The block that can be joined to the end of `block`. `constructs` is asked for only if needed.
fn joinable<'m>(
    block: BlockView<'m>,
    constructs: &mut impl FnMut(Block) -> Option<Construct>,
) -> Option<BlockView<'m>> {
    let [next] = block.terminator()?.views_of(Op::Branch)?;
    let next =
        next.as_block().filter(|next| *next != block && next.function() == block.function())?;
    let is_alone = next.predecessors().nth(1).is_none() && next.terminator().is_some();
    // A loop header with one predecessor is unreachable, and this is its back edge.
    let is_start = next.function()?.entry_block() == Some(next) || next.continue_target().is_some();
    if !is_alone
        || is_start
        || next.phis().any(|phi| phi.operand_count() != 2 || phi.arg(0) == Some(phi))
    {
        return None;
    }
    let role = naming_merge(next);
    let fits = match (block.merge_inst(), role) {
        // A loop header must end in a branch that needs no merge instruction of its own.
        (Some(own), _) => {
            let ends_plainly =
                matches!(next.terminator()?.op(), Op::Branch | Op::BranchConditional);
            let closes_loop =
                || block.continue_target() == Some(next) && next.successors().any(|to| to == block);
            next.merge_inst().is_none()
                && ends_plainly
                && role.is_none_or(|role| role == own && closes_loop())
        }
        (None, None) => true,
        // `block` takes over the role.
        (None, Some(role)) => {
            naming_merge(block).is_none()
                && constructs(block.handle()).map(|around| around.header)
                    == role.block().map(BlockView::handle)
                && (role.arg(1) == Some(*next) || may_follow(block, role))
        }
    };
    fits.then_some(next)
}

pub(crate) fn merge_with_successor(module: &mut Module, block: Block) -> Result<()> {
    let view = module.try_view(block)?;
    let mut around =
        |inner: Block| module.analysis::<Constructs>(view.function()?.handle()).innermost(inner);
    match joinable(view, &mut around) {
        Some(next) => join(module, block, next.handle()),
        None => view.refuse(ErrorKind::Edit, "it cannot be merged with a successor"),
    }
}

pub(crate) fn merge_blocks(module: &mut Module, function: Function) -> Result<bool> {
    // Joining changes no surviving block's construct, so one snapshot serves throughout.
    let mut constructs: Option<Arc<Constructs>> = None;
    let mut current = module.try_view(function)?.entry_block().map(BlockView::handle);
    let mut changed = false;
    while let Some(block) = current {
        let mut around = |inner: Block| {
            constructs.get_or_insert_with(|| module.analysis(function)).innermost(inner)
        };
        match joinable(module.view(block), &mut around).map(BlockView::handle) {
            Some(next) => {
                join(module, block, next)?;
                changed = true;
            }
            None => current = module.view(block).next_block().map(BlockView::handle),
        }
    }
    Ok(changed)
}

fn join(module: &mut Module, block: Block, next: Block) -> Result<()> {
    let phis: SmallVec<[Inst; 4]> = module.view(next).phis().map(View::inst).collect();
    for phi in phis {
        if let Some(value) = module.view(phi).arg(0).map(View::inst) {
            forward_value(module, phi, value)?;
        }
    }
    let view = module.view(block);
    let (loop_merge, branch) =
        (view.merge_inst().map(View::inst), view.terminator().map(View::inst));
    module.erase_all(branch.as_slice())?;
    if let Some(first) = module.view(next).insts().next().map(View::inst) {
        module.move_tail(first, block)?;
    }
    if let Some(loop_merge) = loop_merge {
        module.move_to(loop_merge, Place::BeforeExit(block))?;
    }
    module.replace_uses(next, block)?;
    module.erase(next)
}
