//! The rules of control flow that `SPV_KHR_maximal_reconvergence` adds.

use super::cfg::Cfg;
use crate::ir::{BlockView, FunctionView, View};
use crate::spv::Op;

/// Whether it is a conditional branch that leads to one block either way.
pub(crate) fn is_idle_choice(branch: View<'_>) -> bool {
    branch.op() == Op::BranchConditional && branch.arg(1) == branch.arg(2)
}

/// The blocks with several predecessors that are no loop header, merge block, continue target or case.
pub(crate) fn stray_joins<'m>(function: FunctionView<'m>, cfg: &Cfg) -> Vec<BlockView<'m>> {
    let mut may_join = vec![false; cfg.blocks().len()];
    for (block, own) in function.blocks().zip(0..) {
        may_join[own] |= block.continue_target().is_some();
        let switch = block.terminator().filter(|last| last.op() == Op::Switch);
        let named = block.merge_inst().into_iter().chain(switch).flat_map(View::args);
        for at in named.filter_map(|named| cfg.index(named.as_block()?.handle())) {
            may_join[at] = true;
        }
    }
    let others = function.blocks().zip(may_join).filter(|(_, may_join)| !may_join);
    others.map(|(block, _)| block).filter(|own| cfg.predecessors(own.handle()).len() > 1).collect()
}
