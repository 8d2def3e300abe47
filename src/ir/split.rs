//! Splitting a block.

use super::{BlockPlace, BlockView, Module, Place, View};
use crate::error::{ErrorKind, Result};
use crate::handle::{Block, Inst};
use crate::operands;
use crate::spv::{DebugOp, Op, SelectionControl};

impl Module {
    pub(crate) fn append_branch(&mut self, from: Block, to: Block) -> Result<Inst> {
        self.insert(Place::EndOf(from), Op::Branch, None, operands![to])
    }

    /// Makes a block the header of a selection that ends at `merge`.
    pub(crate) fn add_selection_merge(&mut self, header: Block, merge: Block) -> Result<()> {
        let operands = operands![merge, SelectionControl::None];
        self.insert(Place::BeforeExit(header), Op::SelectionMerge, None, operands).map(drop)
    }

    /// Ends a block that nothing reaches with a branch.
    pub(crate) fn add_dead_edge(&mut self, from: Block, next: Block) -> Result<()> {
        self.append_branch(from, next)?;
        for phi in self.view(next).phis().map(View::inst).collect::<Vec<_>>() {
            let value = self.any_value_for(phi)?;
            self.push_operands(phi, operands![value, from])?;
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

    /// Makes the phis of `new`'s successors name it where they named `old`.
    pub(crate) fn rename_predecessor(&mut self, old: Block, new: Block) -> Result<()> {
        self.replace_uses_where(old, new, |found| found.user().op() == Op::Phi)
    }

    /// The block of an instruction before which a block can be split.
    pub(crate) fn check_splittable(&self, first: Inst) -> Result<BlockView<'_>> {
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
    /// The entry block keeps its `DebugFunctionDefinition`. A value that is
    /// [bound to its block](View::is_bound_to_block) and parted from a use is made again.
    pub fn split_block(&mut self, first: impl Into<Inst>) -> Result<Block> {
        let first = first.into();
        let tail = self.split_only(first)?;
        self.localise_block(tail)?;
        Ok(tail)
    }

    pub(crate) fn split_only(&mut self, mut first: Inst) -> Result<Block> {
        let block = self.check_splittable(first)?;
        let (head, merge) = (block.handle(), block.merge_inst());
        let (loop_merge, terminator) =
            (merge.filter(|merge| merge.op() == Op::LoopMerge), block.terminator());
        let loop_merge = loop_merge.map(View::inst);
        if let Some(merge) = merge.filter(|_| terminator.is_some_and(|last| last.inst() == first)) {
            first = merge.inst();
        }
        let is_entry = block.function().and_then(|own| own.entry_block()) == Some(block);
        let definition =
            std::iter::successors(self.get(first).filter(|_| is_entry), |at| at.next())
                .find(|view| view.debug_op() == Some(DebugOp::DebugFunctionDefinition))
                .map(View::inst);
        let tail = self.add_block(BlockPlace::After(head))?;
        self.move_tail(first, tail)?;
        self.rename_predecessor(head, tail)?;
        for staying in definition.into_iter().chain(loop_merge) {
            self.move_to(staying, Place::EndOf(head))?;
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
        let exit = self.view(header).merge_block().map(BlockView::handle);
        if let Some(exit) = exit.filter(|_| diverges) {
            // Each arm leaves by a break or a continue, so nothing reaches the merge block. It is
            // no dead end, since the loop may be inside a continue construct.
            let merge = self.add_block(BlockPlace::After(tail))?;
            self.add_dead_edge(merge, exit)?;
            self.add_selection_merge(tail, merge)?;
        }
        Ok(())
    }
}
