//! The dominator tree of any graph, by the Semi-NCA algorithm (Georgiadis, 2005).

use super::graph::{ABSENT, Lists, Visit};

#[derive(Clone, Copy, Debug)]
struct Vertex {
    parent: u32,
    /// Its place in the tree's preorder, or `ABSENT` if it cannot be reached.
    first: u32,
    /// The number of nodes that it dominates, itself included.
    size: u32,
}

#[derive(Debug)]
pub(crate) struct DominatorTree {
    vertices: Vec<Vertex>,
    preorder: Vec<u32>,
}

impl DominatorTree {
    /// Siblings come in reverse postorder, so the preorder follows every edge but back edges.
    pub(crate) fn new(successors: &Lists, predecessors: &Lists, root: u32) -> DominatorTree {
        let count = successors.len();
        let mut vertices = vec![Vertex { parent: ABSENT, first: ABSENT, size: 1 }; count];
        if count <= 1 {
            vertices.iter_mut().for_each(|only| only.first = 0);
            return DominatorTree { vertices, preorder: vec![root; count] };
        }
        let mut forest = Forest { nodes: Vec::with_capacity(count), path: Vec::new() };
        let mut numbers = vec![ABSENT; count];
        let mut postorder = Vec::with_capacity(count);
        successors.search([root], |visit| match visit {
            Visit::Enter { node, parent } => {
                let (own, parent) =
                    (forest.nodes.len() as u32, numbers.get(parent as usize).copied().unwrap_or(0));
                numbers[node as usize] = own;
                forest.nodes.push(Searched {
                    node,
                    dominator: parent,
                    ancestor: parent,
                    semi: own,
                    least: own,
                });
            }
            Visit::Leave(node) => postorder.push(node),
        });
        for own in (1..forest.nodes.len()).rev() {
            let sources =
                predecessors.of(forest.nodes[own].node).iter().map(|node| numbers[*node as usize]);
            let semi = sources
                .filter(|source| *source != ABSENT)
                .map(|source| forest.least_semi(source, own as u32))
                .min();
            let node = &mut forest.nodes[own];
            node.semi = semi.unwrap_or(0).min(node.dominator);
            node.least = node.semi;
        }
        for own in 1..forest.nodes.len() {
            let Searched { node, mut dominator, semi, .. } = forest.nodes[own];
            while dominator > semi {
                dominator = forest.nodes[dominator as usize].dominator;
            }
            forest.nodes[own].dominator = dominator;
            vertices[node as usize].parent = forest.nodes[dominator as usize].node;
        }

        let descendants = &postorder[..postorder.len() - 1];
        for node in descendants {
            let Vertex { parent, size, .. } = vertices[*node as usize];
            vertices[parent as usize].size += size;
        }
        // From here on `numbers` holds each node's next free place in the preorder.
        let mut preorder = vec![root; postorder.len()];
        (vertices[root as usize].first, numbers[root as usize]) = (0, 1);
        for node in descendants.iter().rev() {
            let vertex = &mut vertices[*node as usize];
            vertex.first = numbers[vertex.parent as usize];
            numbers[vertex.parent as usize] += vertex.size;
            numbers[*node as usize] = vertex.first + 1;
            preorder[vertex.first as usize] = *node;
        }
        DominatorTree { vertices, preorder }
    }

    /// False if either cannot be reached.
    #[inline]
    pub(crate) fn dominates(&self, a: u32, b: u32) -> bool {
        let (a, b) = (self.vertices[a as usize], self.vertices[b as usize]);
        b.first != ABSENT && a.first <= b.first && b.first - a.first < a.size
    }

    #[inline]
    pub(crate) fn contains(&self, node: u32) -> bool {
        self.vertices[node as usize].first != ABSENT
    }

    #[inline]
    pub(crate) fn parent(&self, node: u32) -> Option<u32> {
        Some(self.vertices[node as usize].parent).filter(|parent| *parent != ABSENT)
    }

    pub(crate) fn preorder(&self) -> &[u32] {
        &self.preorder
    }

    /// The nodes that `node` dominates, itself first.
    pub(crate) fn subtree(&self, node: u32) -> &[u32] {
        let Vertex { first, size, .. } = self.vertices[node as usize];
        self.preorder.get(first as usize..first as usize + size as usize).unwrap_or(&[])
    }

    /// The places in the preorder of the nodes that a reachable node dominates.
    pub(crate) fn span(&self, node: u32) -> std::ops::Range<u32> {
        let Vertex { first, size, .. } = self.vertices[node as usize];
        first..first + size
    }

    pub(crate) fn children(&self, node: u32) -> impl Iterator<Item = u32> + Clone {
        let mut rest = self.subtree(node).get(1..).unwrap_or(&[]);
        std::iter::from_fn(move || {
            let child = *rest.first()?;
            rest = &rest[self.vertices[child as usize].size as usize..];
            Some(child)
        })
    }
}

/// A node in the order of the depth-first search. All but `node` are numbers in that order.
#[derive(Clone, Copy)]
struct Searched {
    node: u32,
    dominator: u32,
    ancestor: u32,
    semi: u32,
    /// The least semidominator on the path up to `ancestor`.
    least: u32,
}

struct Forest {
    nodes: Vec<Searched>,
    path: Vec<u32>,
}

impl Forest {
    /// The least semidominator among `source` and its ancestors that are numbered above `current`.
    fn least_semi(&mut self, source: u32, current: u32) -> u32 {
        if source <= current {
            return source;
        }
        let mut top = source;
        while self.nodes[top as usize].ancestor > current {
            self.path.push(top);
            top = self.nodes[top as usize].ancestor;
        }
        while let Some(below) = self.path.pop() {
            let Searched { ancestor, least, .. } = self.nodes[top as usize];
            let node = &mut self.nodes[below as usize];
            (node.ancestor, node.least) = (ancestor, node.least.min(least));
            top = below;
        }
        self.nodes[source as usize].least
    }
}
