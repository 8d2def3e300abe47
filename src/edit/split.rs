//! Splitting a block.

use super::localise::localise_block;
use crate::error::{ErrorKind, Result};
use crate::ir::{Block, BlockPlace, BlockView, Inst, Module, Operand, Place, View, operands};
use crate::spv::{DebugOp, Op, SelectionControl};

pub(super) fn append_branch(module: &mut Module, from: Block, to: Block) -> Result<Inst> {
    module.insert(Place::EndOf(from), Op::Branch, None, operands![to])
}

/// Makes a block the header of a selection that ends at `merge`.
pub(super) fn add_selection_merge(module: &mut Module, header: Block, merge: Block) -> Result<()> {
    let operands = operands![merge, SelectionControl::None];
    module.insert(Place::BeforeExit(header), Op::SelectionMerge, None, operands).map(drop)
}

/// Ends a block that nothing reaches with a branch.
pub(super) fn add_dead_edge(module: &mut Module, from: Block, next: Block) -> Result<()> {
    append_branch(module, from, next)?;
    for phi in module.view(next).phis().map(View::inst).collect::<Vec<_>>() {
        // Logical pointers have no undefined value.
        let ty = module.view(phi).ty().filter(|ty| ty.allows_phi()).map(|ty| ty.handle());
        let value = ty.map_or(Ok(phi), |ty| module.undef(ty))?;
        module.push_operands(phi, operands![value, from])?;
    }
    Ok(())
}

/// The block of an instruction before which a block can be split.
pub(super) fn check_splittable(module: &Module, first: Inst) -> Result<BlockView<'_>> {
    let view = module.try_view(first)?;
    let refuse = |cause: &str| view.refuse(ErrorKind::Edit, cause);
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

pub(crate) fn split_block(module: &mut Module, first: Inst) -> Result<Block> {
    let tail = split_only(module, first)?;
    localise_block(module, tail)?;
    Ok(tail)
}

pub(super) fn split_only(module: &mut Module, mut first: Inst) -> Result<Block> {
    let block = check_splittable(module, first)?;
    let (head, merge) = (block.handle(), block.merge_inst());
    let (loop_merge, terminator) =
        (merge.filter(|merge| merge.op() == Op::LoopMerge), block.terminator());
    let loop_merge = loop_merge.map(View::inst);
    if let Some(merge) = merge.filter(|_| terminator.is_some_and(|last| last.inst() == first)) {
        first = merge.inst();
    }
    let is_entry = block.function().and_then(|own| own.entry_block()) == Some(block);
    let definition = std::iter::successors(module.get(first).filter(|_| is_entry), |at| at.next())
        .find(|view| view.debug_op() == Some(DebugOp::DebugFunctionDefinition))
        .map(View::inst);
    let tail = module.add_block(BlockPlace::After(head))?;
    module.move_tail(first, tail)?;
    module.replace_uses_where(head, tail, |found| found.user().op() == Op::Phi)?;
    for staying in definition.into_iter().chain(loop_merge) {
        module.move_to(staying, Place::EndOf(head))?;
    }
    append_branch(module, head, tail)?;
    if let Some(loop_merge) = loop_merge {
        mend_loop_body(module, loop_merge, head, tail)?;
    }
    Ok(tail)
}

/// Gives `tail` what its terminator had from being in the loop header.
fn mend_loop_body(module: &mut Module, loop_merge: Inst, header: Block, tail: Block) -> Result<()> {
    let is_exit = |target: &BlockView| {
        target.handle() == header || module.view(loop_merge).args().any(|exit| exit == **target)
    };
    let inner: Vec<BlockView> = module.view(tail).successors().filter(|to| !is_exit(to)).collect();
    let diverges = matches!(inner[..], [a, b] if a != b);
    if module.view(loop_merge).operand(1) == Some(header.into()) {
        module.set_operand(loop_merge, 1, tail)?;
    }
    let exit = module.view(header).merge_block().map(BlockView::handle);
    if let Some(exit) = exit.filter(|_| diverges) {
        // Each arm leaves by a break or a continue, so nothing reaches the merge block. It is
        // no dead end, since the loop may be inside a continue construct.
        let merge = module.add_block(BlockPlace::After(tail))?;
        add_dead_edge(module, merge, exit)?;
        add_selection_merge(module, tail, merge)?;
    }
    Ok(())
}

pub(super) fn phi_operands(entries: impl IntoIterator<Item = (Inst, Block)>) -> Vec<Operand> {
    entries.into_iter().flat_map(|(value, source)| [value.into(), source.into()]).collect()
}
