//! Removing the added nodes whose work the next node can do.

use super::graph::{Graph, Role};

pub(super) fn fuse(graph: &mut Graph) {
    let order = graph.order();
    let mut forward_edges = vec![0; graph.nodes.len()];
    let mut is_named = vec![false; graph.nodes.len()];
    for node in order.iter().map(|node| &graph.nodes[*node]) {
        for edge in node.edges.iter().map(|edge| graph.edges[*edge]) {
            forward_edges[edge.to] += usize::from(!edge.is_back);
        }
        node.merge.iter().chain(&node.continue_target).for_each(|named| is_named[*named] = true);
    }
    let mut heirs: Vec<usize> = (0..graph.nodes.len()).collect();
    for &own in order.iter().rev() {
        let node = &graph.nodes[own];
        let [edge] = node.edges[..] else { continue };
        let next = graph.edges[edge].to;
        match node.role {
            Role::Head if graph.nodes[next].merge.is_none() => {
                let header = (node.merge, node.continue_target, node.hints);
                let body = &mut graph.nodes[next];
                (body.merge, body.continue_target, body.hints) = header;
                heirs[own] = next;
            }
            Role::Gather if forward_edges[next] == 1 && !is_named[next] => heirs[own] = heirs[next],
            _ => {}
        }
    }
    graph.edges.iter_mut().for_each(|edge| edge.to = heirs[edge.to]);
    for node in &mut graph.nodes {
        node.merge.iter_mut().chain(&mut node.continue_target).for_each(|own| *own = heirs[*own]);
    }
}
