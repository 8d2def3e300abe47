//! Whether a function is structured already.

use crate::analysis::{CallGraph, Cfg, is_idle_choice, stray_joins, structure_faults};
use crate::ir::{BlockView, Function, FunctionView, Module, View};
use crate::spv::{ExecutionMode, Op, Section};
use rustc_hash::FxHashSet;

fn is_maximal_mode(view: View<'_>) -> bool {
    view.op() == Op::ExecutionMode
        && view.enumerant(1) == Some(ExecutionMode::MaximallyReconvergesKHR)
}

/// The functions that the entry points with `MaximallyReconvergesKHR` run.
pub(super) fn reconverging_maximally(module: &Module) -> FxHashSet<Function> {
    let modes = module.section(Section::ExecutionModes).filter(|mode| is_maximal_mode(*mode));
    let roots: Vec<Function> =
        modes.filter_map(|mode| Some(mode.arg(0)?.as_function()?.handle())).collect();
    if roots.is_empty() {
        return FxHashSet::default();
    }
    module.module_analysis::<CallGraph>().reachable_functions(roots).into_iter().collect()
}

/// Whether it is one of those. This costs its callers, and not the whole module.
pub(super) fn reconverges_maximally(function: FunctionView<'_>) -> bool {
    if !function.module().section(Section::ExecutionModes).any(is_maximal_mode) {
        return false;
    }
    let (mut seen, mut work) = (FxHashSet::default(), vec![function]);
    while let Some(callee) = work.pop() {
        if callee.users().any(is_maximal_mode) {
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
