//! Finding the cycles, from the outside in, and giving each a head as its one way in.

use super::graph::{Declared, Graph, Role};
use crate::analysis::{ABSENT, DominatorTree, Lists, Visit};

/// A nest that is deeper has its remaining cycles made one. This bounds the time, which is spent
/// once for each level, and leaves room under the limit on nesting.
const DEEPEST: usize = 200;

pub(super) struct Cycle {
    pub(super) head: usize,
    pub(super) parent: Option<usize>,
    depth: usize,
    /// The edges from inside to the head.
    pub(super) back_edges: Vec<usize>,
}

pub(super) struct Cycles {
    pub(super) all: Vec<Cycle>,
    /// A head counts as outside its own cycle.
    pub(super) innermost: Vec<Option<usize>>,
}

impl Cycles {
    /// The innermost cycle that holds both.
    pub(super) fn common(&self, mut a: Option<usize>, mut b: Option<usize>) -> Option<usize> {
        while a != b {
            let (first, second) = (&self.all[a?], &self.all[b?]);
            if first.depth > second.depth { a = first.parent } else { b = second.parent }
        }
        a
    }

    pub(super) fn contains(&self, cycle: usize, node: usize) -> bool {
        self.common(Some(cycle), self.innermost[node]) == Some(cycle)
    }
}

struct Finder<'a> {
    graph: &'a mut Graph,
    /// Of the graph as it was read.
    tree: DominatorTree,
    incoming: Vec<Vec<usize>>,
    cycles: Cycles,
    /// Each block's place in the search that last met it.
    ranks: Vec<u32>,
    is_dispatched: Vec<bool>,
}

pub(super) fn find(graph: &mut Graph) -> Cycles {
    let (tree, count) = (graph.dominators(), graph.nodes.len());
    let reached: Vec<usize> = tree.preorder().iter().map(|node| *node as usize).collect();
    let mut incoming = vec![Vec::new(); count];
    for edge in reached.iter().flat_map(|node| graph.nodes[*node].edges_and_phantoms()) {
        incoming[graph.edges[edge].to].push(edge);
    }
    let mut finder = Finder {
        graph,
        tree,
        incoming,
        cycles: Cycles { all: Vec::new(), innermost: vec![None; count] },
        ranks: vec![ABSENT; count],
        is_dispatched: vec![false; count],
    };
    let mut work = vec![(None, reached)];
    while let Some((parent, nodes)) = work.pop() {
        for members in finder.components(parent, &nodes) {
            work.push((Some(finder.close(parent, &members)), members));
        }
    }
    finder.cycles
}

impl Finder<'_> {
    /// The strongly connected parts of a cycle's body, each in reverse postorder.
    fn components(&mut self, around: Option<usize>, nodes: &[usize]) -> Vec<Vec<usize>> {
        nodes.iter().zip(0..).for_each(|(node, local)| self.ranks[*node] = local);
        let mut edges = Lists::with_capacity(nodes.len());
        for node in nodes {
            let all = self.graph.nodes[*node].edges_and_phantoms();
            all.map(|edge| self.graph.edges[edge].to)
                .filter(|to| *to < self.ranks.len() && self.cycles.innermost[*to] == around)
                .for_each(|to| edges.push(self.ranks[to]));
            edges.close();
        }
        let mut order = edges.postorder(0..nodes.len() as u32);
        order.reverse();
        order.iter().zip(0..).for_each(|(own, rank)| self.ranks[nodes[*own as usize]] = rank);

        let (mut found, mut members) = (Vec::new(), Vec::new());
        let mut root = ABSENT;
        edges.reversed().search(order, |visit| match visit {
            Visit::Enter { node, parent } => {
                root = if parent == ABSENT { node } else { root };
                members.push(nodes[node as usize]);
            }
            Visit::Leave(node) if node == root => {
                if members.len() > 1 || edges.of(node).contains(&node) {
                    members.sort_unstable_by_key(|member| self.ranks[*member]);
                    found.push(members.clone());
                }
                members.clear();
            }
            Visit::Leave(_) => {}
        });
        found
    }

    fn add_node(&mut self, role: Role, cycle: Option<usize>) -> usize {
        self.cycles.innermost.push(cycle);
        self.graph.add_node(role)
    }

    /// Sends the edges that enter the cycle, and enough of those inside it, to a new head.
    fn close(&mut self, parent: Option<usize>, members: &[usize]) -> usize {
        let own = self.cycles.all.len();
        let depth = parent.map_or(1, |parent| self.cycles.all[parent].depth + 1);
        members.iter().for_each(|node| self.cycles.innermost[*node] = Some(own));
        let (edges, innermost) = (&self.graph.edges, &self.cycles.innermost);
        let is_inside = |edge: usize| innermost[edges[edge].from] == Some(own);
        let retreats = |edge: usize| self.ranks[edges[edge].from] >= self.ranks[edges[edge].to];
        let enters = |edge: usize| !is_inside(edge) || (depth >= DEEPEST && retreats(edge));
        let is_entry = |node: &usize| self.incoming[*node].iter().any(|edge| enters(*edge));
        let entries: Vec<usize> = members.iter().copied().filter(is_entry).collect();

        // Where the cycle has several entries, an edge forward stays, so that those who take it
        // meet those who enter there, and a natural loop stays a loop. A block that met another
        // dispatch keeps only the latter, or it might need one for each level.
        let is_moved = |edge: &usize| {
            let (from, to) = (edges[*edge].from, edges[*edge].to);
            enters(*edge)
                || (!self.tree.dominates(to as u32, from as u32)
                    && (retreats(*edge) || self.is_dispatched[to]))
        };
        let all = entries.iter().flat_map(|entry| &self.incoming[*entry]).copied();
        let mut moved: Vec<usize> = all.clone().filter(is_moved).collect();
        if entries.len() == 1 || !moved.iter().any(|edge| is_inside(*edge)) {
            moved = all.collect();
        }
        let back_edges = moved.iter().copied().filter(|edge| is_inside(*edge)).collect();

        let head = self.add_node(Role::Head, parent);
        self.cycles.all.push(Cycle { head, parent, depth, back_edges });
        moved.iter().for_each(|edge| self.graph.edges[*edge].to = head);
        let mut source = head;
        if let [only] = entries[..] {
            self.adopt_declaration(own, only);
        } else {
            source = self.add_node(Role::Dispatch, Some(own));
            self.graph.nodes[source].is_switch = entries.len() > 2;
            self.graph.add_edge(head, source);
            self.graph.dispatches.push((source, moved));
            entries.iter().for_each(|entry| self.is_dispatched[*entry] = true);
        }
        for entry in entries {
            self.incoming[entry].retain(|edge| self.graph.edges[*edge].to == entry);
            self.incoming[entry].push(self.graph.add_edge(source, entry));
        }
        own
    }

    /// Gives the head what the block's `OpLoopMerge` said.
    fn adopt_declaration(&mut self, cycle: usize, block: usize) {
        let Declared::Loop { merge, continue_target } = self.graph.nodes[block].declared else {
            return;
        };
        let head = self.cycles.all[cycle].head;
        let is_outside = |edge: &usize| {
            let to = self.graph.edges[*edge].to;
            self.cycles.innermost[to] != Some(cycle) && to != head
        };
        let merge = merge.filter(is_outside);
        merge.into_iter().for_each(|merge| self.graph.move_phantom(merge, head));
        self.graph.nodes[block].declared = Declared::Nothing;
        self.graph.nodes[head].declared = Declared::Loop { merge, continue_target };
        self.graph.nodes[head].hints = self.graph.nodes[block].hints.take();
    }
}
