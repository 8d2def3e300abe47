//! From a function to a graph.

use super::graph::{Declared, Graph, Role};
use crate::analysis::{ABSENT, Dominators, Loops};
use crate::error::{ErrorKind, Result};
use crate::ir::{BlockView, FunctionView, View};
use crate::spv::Op;

/// Refuses a function whose blocks make no graph.
pub(super) fn check_branches(function: FunctionView<'_>) -> Result<()> {
    for block in function.blocks() {
        let Some(last) = block.terminator() else {
            return block.refuse(ErrorKind::Undefined, "the block has no terminator");
        };
        let is_own = |to: View| to.as_block().is_some() && to.function() == Some(function);
        let mut args = last.args();
        let is_sound = match last.op() {
            Op::Branch => args.all(is_own),
            Op::BranchConditional | Op::Switch => {
                args.next().is_some_and(|tested| tested.ty().is_some()) && args.all(is_own)
            }
            _ => block.successors().next().is_none(),
        };
        if !is_sound {
            return last.refuse(ErrorKind::Invalid, "it must lead to blocks of its own function");
        }
    }
    Ok(())
}

pub(super) fn read(function: FunctionView<'_>) -> Graph {
    let module = function.module();
    let dominators = module.analysis::<Dominators>(function.handle());
    let (cfg, mut graph) = (dominators.cfg(), Graph::default());
    let mut last_edge: Vec<Option<usize>> = vec![None; cfg.blocks().len()];
    for block in function.blocks() {
        let own = graph.add_node(Role::Block(block.handle()));
        let last = block.terminator().filter(|last| last.op() == Op::Switch);
        let node = &mut graph.nodes[own];
        node.is_switch = last.is_some();
        node.is_convergent = block.insts().any(is_convergent);
        node.is_dead = !cfg.is_reachable(block.handle());
        node.hints = block.merge_inst().map(View::inst);

        // A switch's default comes last, so that the order of the edges is that of the cases.
        let defaults = usize::from(node.is_switch);
        let varies = last.and_then(|last| last.arg(0)).is_some_and(|own| !own.op().is_constant());
        let cases = block.successors().skip(defaults).map(|to| (to, false));
        for (to, is_default) in cases.chain(block.successors().take(defaults).map(|to| (to, true)))
        {
            let Some(to) = cfg.index(to.handle()) else { continue };
            let known = last_edge[to].filter(|edge| graph.edges[*edge].from == own);
            let edge = known.unwrap_or_else(|| graph.add_edge(own, to));
            graph.edges[edge].is_shared = varies && (is_default || known.is_some());
            last_edge[to] = Some(edge);
        }
    }
    if !cfg.predecessors.of(0).is_empty() {
        graph.start = graph.add_node(Role::Passage);
        graph.add_edge(graph.start, 0);
    }
    if graph.nodes.iter().any(|node| node.hints.is_some()) {
        read_merges(&mut graph, function, &dominators);
    }
    graph
}

fn is_convergent(inst: View<'_>) -> bool {
    inst.effects().depends_on_invocations()
        && !inst.op().is_terminator()
        && !inst.is_non_semantic()
        && inst.debug_op().is_none()
}

/// Makes phantoms for the merge blocks and continue targets that can be right.
fn read_merges(graph: &mut Graph, function: FunctionView<'_>, dominators: &Dominators) {
    let (cfg, loops) = (dominators.cfg(), function.module().analysis::<Loops>(function.handle()));
    let mut is_taken = vec![false; cfg.blocks().len()];
    // Inner headers first: an outer one that names the same block still ends up just before it.
    for header in dominators.preorder().rev().map(|block| function.module().view(block)) {
        let Some(own) = cfg.index(header.handle()) else { continue };
        let is_below = |named: &u32| {
            let Some(&block) = cfg.blocks().get(*named as usize) else { return false };
            let around = loops.innermost(block).and_then(|around| match around.header() == block {
                true => around.parent(),
                false => Some(around),
            });
            block != header.handle()
                && (dominators.dominates(header.handle(), block) || !cfg.is_reachable(block))
                && around.is_none_or(|around| around.contains(header.handle()))
        };
        let [merge, next] = cfg.merges[own];
        let is_loop = next != ABSENT;
        if merge == ABSENT || !(is_loop || is_choice(graph, own, header)) {
            continue;
        }
        let mut phantom = |to: u32| graph.add_phantom(own, to as usize);
        let merge = Some(merge)
            .filter(|to| is_below(to) && !std::mem::replace(&mut is_taken[*to as usize], true))
            .map(&mut phantom);
        graph.nodes[own].declared = match merge {
            _ if is_loop => {
                Declared::Loop { merge, continue_target: Some(next).filter(is_below).map(phantom) }
            }
            Some(merge) => Declared::Selection { merge },
            None => Declared::Nothing,
        };
    }
}

fn is_choice(graph: &Graph, node: usize, block: BlockView<'_>) -> bool {
    block.merge_inst().is_some_and(|merge| merge.op() == Op::SelectionMerge)
        && (graph.nodes[node].is_switch || graph.nodes[node].edges.len() == 2)
}
