//! The dominator tree of a reducible graph, and what each subtree holds.

use super::graph::{Graph, Role};
use crate::analysis::{DominatorTree, Lists};

/// The targets of the edges that leave a subtree, as the sums of their powers up to the second.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Leaving([i128; 3]);

impl Leaving {
    fn add(&mut self, other: Leaving, sign: i128) {
        self.0.iter_mut().zip(other.0).for_each(|(own, other)| *own += sign * other);
    }

    pub(super) fn count(self) -> i128 {
        self.0[0]
    }

    /// Whether the targets have no variance.
    pub(super) fn has_one_target(self) -> bool {
        self.0[0] * self.0[2] == self.0[1] * self.0[1]
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Subtree {
    pub(super) is_convergent: bool,
    pub(super) has_loop: bool,
    pub(super) leaving: Leaving,
}

pub(super) struct Survey {
    pub(super) tree: DominatorTree,
    pub(super) subtrees: Vec<Subtree>,
    /// The edges and phantoms to each node, but for those that go back.
    pub(super) incoming: Lists<usize>,
}

impl Survey {
    pub(super) fn new(graph: &Graph) -> Survey {
        let tree = graph.dominators();
        let mut subtrees = vec![Subtree::default(); graph.nodes.len()];
        let mut forward = Vec::with_capacity(graph.edges.len());
        for &own in tree.preorder().iter().rev() {
            let node = &graph.nodes[own as usize];
            for edge in node.edges_and_phantoms() {
                let to = graph.edges[edge].to as u32;
                let goes_back = tree.dominates(to, own);
                forward.extend((!goes_back).then_some((to, edge)));
                if !graph.edges[edge].is_phantom {
                    let powers = Leaving([0, 1, 2].map(|power| i128::from(to).pow(power)));
                    let holder = tree.parent(to).filter(|_| !goes_back).unwrap_or(to);
                    subtrees[own as usize].leaving.add(powers, 1);
                    subtrees[holder as usize].leaving.add(powers, -1);
                }
            }
            let subtree = &mut subtrees[own as usize];
            subtree.is_convergent |= node.is_convergent;
            subtree.has_loop |= node.role == Role::Head;
            let subtree = *subtree;
            if let Some(parent) = tree.parent(own).map(|parent| &mut subtrees[parent as usize]) {
                parent.is_convergent |= subtree.is_convergent;
                parent.has_loop |= subtree.has_loop;
                parent.leaving.add(subtree.leaving, 1);
            }
        }
        let incoming = Lists::grouped(graph.nodes.len(), forward.iter().copied());
        Survey { tree, subtrees, incoming }
    }

    /// The nodes that can be reached, each before those that it dominates.
    pub(super) fn preorder(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.tree.preorder().iter().map(|node| *node as usize)
    }

    pub(super) fn parent(&self, node: usize) -> Option<usize> {
        self.tree.parent(node as u32).map(|parent| parent as usize)
    }

    pub(super) fn dominates(&self, a: usize, b: usize) -> bool {
        self.tree.dominates(a as u32, b as u32)
    }

    pub(super) fn size(&self, node: usize) -> u32 {
        self.tree.span(node as u32).len() as u32
    }

    pub(super) fn incoming(&self, node: usize) -> &[usize] {
        self.incoming.of(node as u32)
    }
}
