//! Whether a function is structured already.

use crate::analysis::{Cfg, is_idle_choice, stray_joins, structure_faults};
use crate::ir::{BlockView, FunctionView, View};
use crate::spv::{ExecutionMode, Op, Section};
use rustc_hash::FxHashSet;

/// Whether an entry point with `MaximallyReconvergesKHR` runs the function.
pub(super) fn reconverges_maximally(function: FunctionView<'_>) -> bool {
    let is_mode = |view: View| {
        view.op() == Op::ExecutionMode
            && view.enumerant(1) == Some(ExecutionMode::MaximallyReconvergesKHR)
    };
    if !function.module().section(Section::ExecutionModes).any(is_mode) {
        return false;
    }
    let (mut seen, mut work) = (FxHashSet::default(), vec![function]);
    while let Some(callee) = work.pop() {
        if callee.users().any(is_mode) {
            return true;
        }
        let callers = callee.calls().filter_map(View::function);
        work.extend(callers.filter(|caller| seen.insert(caller.handle())));
    }
    false
}

/// The order of the blocks does not count.
pub(super) fn is_structured(function: FunctionView<'_>, is_maximal: bool) -> bool {
    let module = function.module();
    let cfg = module.analysis::<Cfg>(function.handle());
    let suits_maximal = || {
        !function.blocks().filter_map(|block| block.terminator()).any(is_idle_choice)
            && stray_joins(function, &cfg).is_empty()
    };
    cfg.predecessors.of(0).is_empty()
        && function.blocks().all(has_fitting_merge)
        && (!is_maximal || suits_maximal())
        && structure_faults(module, &cfg, || Some(module.analysis(function.handle()))).is_empty()
}

fn has_fitting_merge(block: BlockView<'_>) -> bool {
    let Some(merge) = block.merge_inst() else { return true };
    let is_own = |named: View| named.as_block().is_some() && named.function() == block.function();
    let unfit = if merge.op() == Op::LoopMerge { Op::Switch } else { Op::Branch };
    merge.args().all(is_own)
        && block.terminator().is_some_and(|last| last.op().is_branch() && last.op() != unfit)
}
