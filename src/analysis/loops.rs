//! Natural loops, found from back edges, so kernels without merge instructions have them too.

use super::dominators::Dominators;
use super::graph::{ABSENT, Lists, Visit};
use crate::ir::{Analysis, Invalidation};
use crate::ir::{Block, Function, Module};
use std::sync::Arc;

/// The natural loops of a function: one for each block that dominates a predecessor of its own.
#[derive(Debug)]
pub struct Loops {
    dominators: Arc<Dominators>,
    /// Each loop directly before those nested in it.
    nests: Vec<Nest>,
    /// Each block's innermost loop, or `ABSENT`.
    innermost: Vec<u32>,
    /// The blocks whose innermost loop each one is.
    members: Lists,
}

#[derive(Clone, Copy, Debug)]
struct Nest {
    header: u32,
    parent: u32,
    depth: u32,
    /// The first loop that is not inside this one.
    end: u32,
}

/// One loop of [`Loops`].
#[derive(Clone, Copy, Debug)]
pub struct Loop<'a> {
    loops: &'a Loops,
    number: u32,
}

impl Analysis for Loops {
    const INVALIDATED_BY: Invalidation = Invalidation::FlowEdit;

    fn compute(module: &Module, function: Function) -> Loops {
        let dominators = module.analysis::<Dominators>(function);
        let (tree, count) = (&dominators.tree, dominators.cfg().blocks().len());
        let (owners, is_header) = find_owners(&dominators);

        // The search takes edges from the last, so reversing makes sibling loops come in order.
        let headers = tree.preorder().iter().copied().filter(|block| is_header[*block as usize]);
        let nested = headers.clone().rev().filter(|header| owners[*header as usize] != ABSENT);
        let children =
            Lists::grouped(count, nested.map(|header| (owners[header as usize], header)));
        let (mut nests, mut innermost) = (Vec::<Nest>::new(), vec![ABSENT; count]);
        children.search(headers, |visit| match visit {
            Visit::Enter { node, parent } => {
                let parent = innermost.get(parent as usize).copied().unwrap_or(ABSENT);
                let depth = nests.get(parent as usize).map_or(1, |nest| nest.depth + 1);
                innermost[node as usize] = nests.len() as u32;
                nests.push(Nest { header: node, parent, depth, end: 0 });
            }
            Visit::Leave(node) => nests[innermost[node as usize] as usize].end = nests.len() as u32,
        });
        for block in (0..count).filter(|block| !is_header[*block] && owners[*block] != ABSENT) {
            innermost[block] = innermost[owners[block] as usize];
        }
        let pairs = tree.preorder().iter().map(|block| (innermost[*block as usize], *block));
        let members = Lists::grouped(nests.len(), pairs.filter(|(nest, _)| *nest != ABSENT));
        Loops { dominators, nests, innermost, members }
    }
}

/// For each block, the header of the innermost other loop that holds it, and whether it is one.
fn find_owners(dominators: &Dominators) -> (Vec<u32>, Vec<bool>) {
    let (cfg, tree) = (dominators.cfg(), &dominators.tree);
    let mut owners = vec![ABSENT; cfg.blocks().len()];
    let mut is_header = vec![false; owners.len()];
    // Union-find: an inner loop that is complete stands as its header.
    let mut outermost: Vec<u32> = (0..owners.len() as u32).collect();
    let mut work = Vec::new();
    for &header in tree.preorder().iter().rev() {
        work.extend(
            cfg.predecessors.of(header).iter().filter(|latch| tree.dominates(header, **latch)),
        );
        is_header[header as usize] = !work.is_empty();
        while let Some(mut block) = work.pop() {
            while outermost[block as usize] != block {
                outermost[block as usize] = outermost[outermost[block as usize] as usize];
                block = outermost[block as usize];
            }
            if block != header {
                (owners[block as usize], outermost[block as usize]) = (header, header);
                work.extend(
                    cfg.predecessors.of(block).iter().filter(|source| tree.contains(**source)),
                );
            }
        }
    }
    (owners, is_header)
}

impl Loops {
    /// How many loops there are.
    pub fn len(&self) -> usize {
        self.nests.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.nests.is_empty()
    }

    /// The loops, each directly before those nested in it.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Loop<'_>> + Clone {
        (0..self.nests.len() as u32).map(|number| Loop { loops: self, number })
    }

    /// The innermost loop that holds `block`.
    pub fn innermost(&self, block: Block) -> Option<Loop<'_>> {
        self.numbered(self.innermost[self.dominators.cfg().index(block)?])
    }

    fn numbered(&self, number: u32) -> Option<Loop<'_>> {
        (number != ABSENT).then_some(Loop { loops: self, number })
    }
}

impl<'a> Loop<'a> {
    fn nest(self) -> Nest {
        self.loops.nests[self.number as usize]
    }

    /// The block through which the loop is entered.
    pub fn header(self) -> Block {
        self.loops.dominators.cfg().block(self.nest().header)
    }

    /// The loop that it is nested in.
    pub fn parent(self) -> Option<Loop<'a>> {
        self.loops.numbered(self.nest().parent)
    }

    /// One for an outermost loop.
    pub fn depth(self) -> usize {
        self.nest().depth as usize
    }

    /// Whether `block` is in it or in a loop nested in it, in constant time.
    pub fn contains(self, block: Block) -> bool {
        self.loops
            .innermost(block)
            .is_some_and(|inner| (self.number..self.nest().end).contains(&inner.number))
    }

    /// Its own blocks, the header first, and then those of nested loops.
    pub fn blocks(self) -> impl ExactSizeIterator<Item = Block> + Clone + use<'a> {
        self.loops.dominators.cfg().each(self.loops.members.span(self.number, self.nest().end))
    }

    /// The blocks that branch back to the header.
    pub fn latches(self) -> impl Iterator<Item = Block> + Clone + use<'a> {
        self.loops
            .dominators
            .cfg()
            .predecessors(self.header())
            .filter(move |block| self.contains(*block))
    }

    /// The one reachable block outside the loop that branches to the header, if there is just one.
    pub fn entering_block(self) -> Option<Block> {
        let cfg = self.loops.dominators.cfg();
        let mut outside = cfg
            .predecessors(self.header())
            .filter(|block| cfg.is_reachable(*block) && !self.contains(*block));
        outside.next().filter(|_| outside.next().is_none())
    }

    /// The edges that leave it.
    pub fn exits(self) -> impl Iterator<Item = (Block, Block)> + Clone + use<'a> {
        let cfg = self.loops.dominators.cfg();
        let edges = self.blocks().flat_map(|from| cfg.successors(from).map(move |to| (from, to)));
        edges.filter(move |(_, to)| !self.contains(*to))
    }
}
