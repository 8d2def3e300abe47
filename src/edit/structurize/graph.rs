//! The graph that is structured: the function's blocks, and the nodes that are added among them.

use crate::analysis::{DominatorTree, Lists};
use crate::ir::{Block, Inst};
use smallvec::SmallVec;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// A block of the function.
    Block(Block),
    /// The header of a loop, which only leads to the body.
    Head,
    /// Chooses among the entries of an irreducible loop.
    Dispatch,
    /// Takes its first edge for those who are bound for this position, and else its second.
    Guard(u32),
    /// A switch with only a default, which exists to be broken out of.
    Once,
    /// Where the paths through a construct meet.
    Gather,
    /// Only passes control on.
    Passage,
}

#[derive(Clone)]
pub(super) struct Node {
    pub(super) role: Role,
    pub(super) is_switch: bool,
    /// Whether it matters which invocations run it together.
    pub(super) is_convergent: bool,
    /// Whether no branch of the function leads to it.
    pub(super) is_dead: bool,
    pub(super) edges: SmallVec<[usize; 2]>,
    /// Edges that are never taken. Each keeps its target out of whatever this node leads to.
    pub(super) phantoms: SmallVec<[usize; 2]>,
    pub(super) declared: Declared,
    /// The merge instruction whose hints it takes.
    pub(super) hints: Option<Inst>,
    pub(super) merge: Option<usize>,
    pub(super) continue_target: Option<usize>,
}

/// What a block's merge instruction names, as phantoms.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Declared {
    Nothing,
    Selection { merge: usize },
    Loop { merge: Option<usize>, continue_target: Option<usize> },
}

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub(super) from: usize,
    pub(super) to: usize,
    /// Where it led when it was made.
    pub(super) destination: usize,
    /// The position that all who take it are bound for, if there is just one.
    pub(super) goal: Option<u32>,
    /// Whether a switch takes it for several values.
    pub(super) is_shared: bool,
    /// Whether it is a loop's one back edge.
    pub(super) is_back: bool,
    pub(super) is_phantom: bool,
}

/// The first nodes are the function's blocks, in their order.
#[derive(Clone, Default)]
pub(super) struct Graph {
    pub(super) nodes: Vec<Node>,
    pub(super) edges: Vec<Edge>,
    pub(super) start: usize,
    /// Each dispatch, with the edges that were sent through it.
    pub(super) dispatches: Vec<(usize, Vec<usize>)>,
}

impl Node {
    pub(super) fn block(&self) -> Option<Block> {
        match self.role {
            Role::Block(block) => Some(block),
            _ => None,
        }
    }

    pub(super) fn edges_and_phantoms(&self) -> impl Iterator<Item = usize> + Clone {
        self.edges.iter().chain(&self.phantoms).copied()
    }
}

impl Graph {
    pub(super) fn add_node(&mut self, role: Role) -> usize {
        self.nodes.push(Node {
            role,
            is_switch: role == Role::Once,
            is_convergent: false,
            is_dead: false,
            edges: SmallVec::new(),
            phantoms: SmallVec::new(),
            declared: Declared::Nothing,
            hints: None,
            merge: None,
            continue_target: None,
        });
        self.nodes.len() - 1
    }

    fn new_edge(&mut self, from: usize, to: usize, is_phantom: bool) -> usize {
        let (destination, goal, is_shared, is_back) = (to, None, false, false);
        self.edges.push(Edge { from, to, destination, goal, is_shared, is_back, is_phantom });
        self.edges.len() - 1
    }

    pub(super) fn add_edge(&mut self, from: usize, to: usize) -> usize {
        let edge = self.new_edge(from, to, false);
        self.nodes[from].edges.push(edge);
        edge
    }

    pub(super) fn add_phantom(&mut self, from: usize, to: usize) -> usize {
        let phantom = self.new_edge(from, to, true);
        self.nodes[from].phantoms.push(phantom);
        phantom
    }

    pub(super) fn move_phantom(&mut self, phantom: usize, from: usize) {
        let old = std::mem::replace(&mut self.edges[phantom].from, from);
        self.nodes[old].phantoms.retain(|own| *own != phantom);
        self.nodes[from].phantoms.push(phantom);
    }

    pub(super) fn declared_merge(&self, node: usize) -> Option<usize> {
        match self.nodes[node].declared {
            Declared::Selection { merge } | Declared::Loop { merge: Some(merge), .. } => {
                Some(self.edges[merge].to)
            }
            _ => None,
        }
    }

    /// The target of a node's first edge.
    pub(super) fn next(&self, node: usize) -> usize {
        self.edges[self.nodes[node].edges[0]].to
    }

    fn lists<'a, I: Iterator<Item = usize>>(&'a self, targets: impl Fn(&'a Node) -> I) -> Lists {
        let mut lists = Lists::with_capacity(self.nodes.len());
        for node in &self.nodes {
            targets(node).for_each(|to| lists.push(to as u32));
            lists.close();
        }
        lists
    }

    /// Dominance by edges and phantoms.
    pub(super) fn dominators(&self) -> DominatorTree {
        let lists = self.lists(|node| node.edges_and_phantoms().map(|edge| self.edges[edge].to));
        DominatorTree::new(&lists, &lists.reversed(), self.start as u32)
    }

    /// Dominance by edges alone.
    pub(super) fn real_dominators(&self) -> DominatorTree {
        let lists = self.lists(|node| node.edges.iter().map(|edge| self.edges[*edge].to));
        DominatorTree::new(&lists, &lists.reversed(), self.start as u32)
    }

    /// The nodes that edges and merges reach, in an order that keeps each construct together.
    pub(super) fn order(&self) -> Vec<usize> {
        let lists = self.lists(|node| {
            let targets = node.edges.iter().map(|edge| self.edges[*edge].to);
            targets.chain(node.continue_target).chain(node.merge)
        });
        lists.postorder([self.start as u32]).into_iter().rev().map(|node| node as usize).collect()
    }
}
