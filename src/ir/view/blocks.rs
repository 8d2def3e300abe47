//! Reading blocks and functions.

use super::handles::{BlockView, FunctionView, TypeView, View};
use super::walk::Insts;
use crate::ir::storage::{FunctionData, Slot};
use crate::spv::{FunctionControl, Op};

impl<'m> BlockView<'m> {
    /// The most predecessors that a phi has room for, at two words each.
    pub const MOST_PHI_ENTRIES: usize = 32_766;

    /// The node after the block's last.
    #[inline]
    fn after(self) -> Slot {
        self.module.store[self.node.link].next
    }

    /// Its instructions, without the label.
    #[inline]
    pub fn insts(self) -> Insts<'m> {
        Insts::new(self.module, self.node.next, self.after())
    }

    /// The phis that open it.
    #[inline]
    pub fn phis(self) -> impl Iterator<Item = View<'m>> + Clone {
        // The older debug information sets may stand among phis.
        let leading =
            self.insts().take_while(|view| view.op() == Op::Phi || view.debug_op().is_some());
        leading.filter(|view| view.op() == Op::Phi)
    }

    /// Its last instruction, if that ends a block.
    #[inline]
    pub fn terminator(self) -> Option<View<'m>> {
        Some(self.module.at(self.node.link)).filter(|last| last.op().is_terminator())
    }

    /// Its `OpSelectionMerge` or `OpLoopMerge`.
    #[inline]
    pub fn merge_inst(self) -> Option<View<'m>> {
        self.terminator()?.prev().filter(|view| view.op().is_merge())
    }

    /// The block where the construct that it heads ends.
    #[inline]
    pub fn merge_block(self) -> Option<BlockView<'m>> {
        self.merge_inst()?.arg(0)?.as_block()
    }

    /// The continue target of the loop that it heads.
    #[inline]
    pub fn continue_target(self) -> Option<BlockView<'m>> {
        self.merge_inst()?.arg(1)?.as_block()
    }

    /// The blocks that its terminator names, in order and with repeats.
    #[inline]
    pub fn successors(self) -> impl DoubleEndedIterator<Item = BlockView<'m>> + Clone {
        self.terminator().into_iter().flat_map(View::args).filter_map(View::as_block)
    }

    /// The blocks whose terminators name it, once for each time that they do.
    pub fn predecessors(self) -> impl Iterator<Item = BlockView<'m>> + Clone {
        self.users().filter(|user| user.op().is_terminator()).filter_map(View::block)
    }

    /// The block that follows it in the function's order.
    #[inline]
    pub fn next_block(self) -> Option<BlockView<'m>> {
        self.module.at(self.after()).as_block()
    }
}

impl<'m> FunctionView<'m> {
    #[inline]
    pub(crate) fn record(self) -> &'m FunctionData {
        &self.module.functions[self.node.link as usize]
    }

    #[inline]
    pub(crate) fn end(self) -> Slot {
        self.record().end
    }

    /// Every instruction from `OpFunction` to `OpFunctionEnd`, labels included.
    #[inline]
    pub fn insts(self) -> Insts<'m> {
        Insts::new(self.module, self.slot(), self.module.store[self.end()].next)
    }

    /// Its parameters.
    pub fn parameters(self) -> impl Iterator<Item = View<'m>> + Clone {
        let before_body = self.insts().take_while(|view| view.op() != Op::Label);
        before_body.filter(|view| view.op() == Op::FunctionParameter)
    }

    /// Its first block; `None` for a declaration.
    #[inline]
    pub fn entry_block(self) -> Option<BlockView<'m>> {
        let mut view = self.0;
        while !matches!(view.op(), Op::Label | Op::FunctionEnd) {
            view = self.module.at(view.node.next);
        }
        view.as_block()
    }

    /// Its blocks, in order.
    #[inline]
    pub fn blocks(self) -> impl Iterator<Item = BlockView<'m>> + Clone {
        std::iter::successors(self.entry_block(), |block| block.next_block())
    }

    /// The variables of its first block.
    pub fn variables(self) -> impl Iterator<Item = View<'m>> + Clone {
        let insts = self.entry_block().into_iter().flat_map(BlockView::insts);
        let leading = insts.take_while(|view| view.op().is_variable() || view.debug_op().is_some());
        leading.filter(|view| view.op().is_variable())
    }

    /// The type that it returns.
    pub fn return_type(self) -> TypeView<'m> {
        self.ty().expect("OpFunction has a result type")
    }

    /// Its `OpTypeFunction`.
    pub fn function_type(self) -> Option<TypeView<'m>> {
        self.arg(1)?.as_type()
    }

    /// Its inlining and purity hints.
    pub fn control(self) -> FunctionControl {
        self.enumerant(0).unwrap_or(FunctionControl::None)
    }

    /// The `OpFunctionCall`s that call it.
    pub fn calls(self) -> impl Iterator<Item = View<'m>> + Clone {
        let uses = self.uses().filter(|found| found.user().op() == Op::FunctionCall);
        uses.filter(|found| found.operand() == Some(0)).map(|found| found.user())
    }
}

impl<'m> View<'m> {
    /// A phi's values, each with the block that it comes from. Nothing for other instructions.
    #[inline]
    pub fn incoming(self) -> impl Iterator<Item = (View<'m>, BlockView<'m>)> + Clone {
        let pairs = if self.op() == Op::Phi { self.operand_count() / 2 } else { 0 };
        (0..pairs).filter_map(move |i| Some((self.arg(2 * i)?, self.arg(2 * i + 1)?.as_block()?)))
    }

    /// The function that an `OpFunctionCall` calls.
    #[inline]
    pub fn callee(self) -> Option<FunctionView<'m>> {
        (self.op() == Op::FunctionCall).then(|| self.arg(0)?.as_function())?
    }
}
