//! Structuring any flow graph, without copying a block.
//!
//! The work is done on a graph of its own, so a refusal leaves the function as it was:
//!
//! 1. `cycles` gives each cycle one way in, and `loops` chooses its continue target and what
//!    follows it.
//! 2. `layout` puts the dominator tree in an order in which all other edges go forward.
//! 3. `nest` closes the constructs from the inside out. Edges that cannot reach their targets
//!    directly travel together, and a guard before each target picks out its own.
//! 4. `write` makes the blocks, `carry` the phis and selectors, and `remake` and `repair` mend the
//!    uses that their definitions no longer dominate.

mod carry;
mod cycles;
mod depth;
mod graph;
mod layout;
mod loops;
mod nest;
mod read;
mod remake;
mod repair;
mod settled;
mod survey;
mod tidy;
mod write;

use super::prune::sort_blocks;
use crate::error::{ErrorKind, Result};
use crate::ir::{Function, Module};
use crate::spv::limits::MOST_CASES;
use graph::Graph;

pub(crate) fn structurize(module: &mut Module, function: Function) -> Result<bool> {
    let is_maximal = settled::reconverges_maximally(module.try_view(function)?);
    structurize_under(module, function, is_maximal)
}

pub(crate) fn structurize_all(module: &mut Module) -> Result<bool> {
    let maximal = settled::reconverging_maximally(module);
    let functions: Vec<Function> = module.functions().map(|function| function.handle()).collect();
    functions.into_iter().try_fold(false, |changed, function| {
        Ok(structurize_under(module, function, maximal.contains(&function))? || changed)
    })
}

fn structurize_under(module: &mut Module, function: Function, is_maximal: bool) -> Result<bool> {
    let view = module.view(function);
    if view.entry_block().is_none() {
        return Ok(false);
    }
    read::check_branches(view)?;

    if settled::is_structured(view, is_maximal) {
        let before = module.revision;
        return sort_blocks(module, function).map(|()| module.revision != before);
    }
    module.refuse_opaque("structurize")?;

    let mut graph = read::read(view);
    let cycles = cycles::find(&mut graph);
    if graph.dispatches.iter().any(|(node, _)| graph.nodes[*node].edges.len() > MOST_CASES) {
        return view.refuse(ErrorKind::Unsupported, "a loop has more entries than a switch holds");
    }
    loops::shape(&mut graph, &cycles);
    let Some((graph, order)) = nest_within_limit(graph, is_maximal) else {
        return view.refuse(ErrorKind::Unsupported, "its constructs would nest too deeply");
    };
    let copies = remake::plan(view, &graph)?;

    remake::apply(module, copies)?;
    write::write(module, function, &graph, &order).map(|()| true)
}

/// The structured graph and the order of its nodes.
fn nest_within_limit(mut graph: Graph, is_maximal: bool) -> Option<(Graph, Vec<usize>)> {
    for stride in depth::STRIDES {
        let survey = survey::Survey::new(&graph);
        let layout = layout::Layout::new(&graph, &survey);
        let mut nested = nest::nest(graph.clone(), &survey, &layout, is_maximal);
        let depths = depth::measure(&nested);
        if depths.iter().all(|depth| *depth <= depth::MOST) {
            tidy::fuse(&mut nested);
            let order = nested.order();
            return Some((nested, order));
        }
        depth::lift(&mut graph, &survey, &layout, &depths, stride);
    }
    None
}
