//! Keeping the nesting of constructs under the specification's limit.

use super::graph::{Graph, Role};
use super::layout::Layout;
use super::survey::Survey;
use crate::spv::limits::MOST_NESTED;

/// A little under the limit, which leaves room for later edits.
pub(super) const MOST: usize = MOST_NESTED - 23;

/// The heights into which one attempt after another cuts a nest that is too deep.
pub(super) const STRIDES: [usize; 10] = [256, 128, 64, 32, 16, 8, 4, 2, 1, 1];

/// How many constructs are around each node of a structured graph.
pub(super) fn measure(graph: &Graph) -> Vec<usize> {
    let mut depths = vec![None; graph.nodes.len()];
    for own in graph.order() {
        let (node, depth) = (&graph.nodes[own], *depths[own].get_or_insert(0));
        if let Some(merge) = node.merge {
            depths[merge] = Some(depth);
        }
        let targets = node.edges.iter().map(|edge| graph.edges[*edge].to);
        for to in targets.chain(node.continue_target) {
            depths[to].get_or_insert(depth + usize::from(node.merge.is_some()));
        }
    }
    depths.into_iter().map(Option::unwrap_or_default).collect()
}

/// Makes the tall subtrees at every `stride`th level joins of the first node of their loop's body,
/// continue construct or function. There they follow one another, each behind a guard.
pub(super) fn lift(
    graph: &mut Graph,
    survey: &Survey,
    layout: &Layout,
    depths: &[usize],
    stride: usize,
) {
    let mut deepest = depths.to_vec();
    for node in survey.preorder().rev() {
        let Some(parent) = survey.parent(node) else { continue };
        deepest[parent] = deepest[parent].max(deepest[node]);
    }
    for node in survey.preorder() {
        let Some(parent) = survey.parent(node) else { continue };
        let root = layout.places[node].head.map_or(graph.start, |head| {
            let continuing = graph.nodes[head].continue_target;
            continuing.filter(|first| survey.dominates(*first, node)).unwrap_or(graph.next(head))
        });
        let is_due = depths[node] / stride > depths[parent] / stride
            && deepest[node] > depths[node] + stride / 2;
        let is_movable = graph.nodes[parent].role != Role::Head || layout.places[node].is_join;
        if is_due && is_movable && parent != root {
            graph.add_phantom(root, node);
        }
    }
}
