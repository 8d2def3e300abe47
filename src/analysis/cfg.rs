//! The control-flow graph of a function.

use super::graph::{ABSENT, Lists};
use crate::ir::{Analysis, Block, Function, Invalidation};
use crate::ir::{BlockView, Module};
use rustc_hash::FxHashMap;

/// A function's blocks and the edges between them. Several branches to one block are one edge.
///
/// A block that is not in the function has no edges and cannot be reached.
#[derive(Debug)]
pub struct Cfg {
    blocks: Vec<Block>,
    indices: FxHashMap<Block, u32>,
    pub(crate) successors: Lists,
    pub(crate) predecessors: Lists,
    /// Each block's merge block and continue target, or `ABSENT`.
    pub(crate) merges: Vec<[u32; 2]>,
    postorder: Vec<u32>,
    reachable: Vec<bool>,
    redirection: Option<Redirection>,
}

/// An edge that is to lead somewhere else.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Redirection {
    pub(crate) from: Block,
    pub(crate) old: Block,
    pub(crate) new: Block,
}

/// The blocks that a terminator names, or will name, in order and with repeats.
#[inline]
fn targets(block: BlockView<'_>, redirection: Option<Redirection>) -> impl Iterator<Item = Block> {
    block.successors().map(BlockView::handle).map(move |to| match redirection {
        Some(edge) if edge.from == block.handle() && edge.old == to => edge.new,
        _ => to,
    })
}

impl Analysis for Cfg {
    const INVALIDATED_BY: Invalidation = Invalidation::FlowEdit;

    fn compute(module: &Module, function: Function) -> Cfg {
        Cfg::new(module, function, None)
    }
}

impl Cfg {
    /// The graph as it is, or as it would be after a redirection.
    pub(crate) fn new(
        module: &Module,
        function: Function,
        redirection: Option<Redirection>,
    ) -> Cfg {
        let blocks: Vec<Block> = module.view(function).blocks().map(BlockView::handle).collect();
        let indices: FxHashMap<Block, u32> = blocks.iter().copied().zip(0..).collect();
        let index = |block: BlockView| indices.get(&block.handle()).copied();
        let mut successors = Lists::with_capacity(blocks.len());
        let mut merges = Vec::with_capacity(blocks.len());
        let mut last_source = vec![ABSENT; blocks.len()];
        for (block, own) in blocks.iter().map(|block| module.view(*block)).zip(0..) {
            for target in targets(block, redirection).filter_map(|to| indices.get(&to).copied()) {
                if std::mem::replace(&mut last_source[target as usize], own) != own {
                    successors.push(target);
                }
            }
            successors.close();
            let merge = block.merge_inst();
            merges.push([0, 1].map(|i| {
                merge.and_then(|merge| index(merge.arg(i)?.as_block()?)).unwrap_or(ABSENT)
            }));
        }
        let postorder = successors.postorder(blocks.first().map(|_| 0));
        let mut reachable = vec![false; blocks.len()];
        postorder.iter().for_each(|block| reachable[*block as usize] = true);
        Cfg {
            predecessors: successors.reversed(),
            blocks,
            indices,
            successors,
            merges,
            postorder,
            reachable,
            redirection,
        }
    }

    /// The numbers of the blocks that `block` branches to, in order and with repeats.
    pub(super) fn targets(&self, block: BlockView<'_>) -> impl Iterator<Item = u32> {
        targets(block, self.redirection).filter_map(|to| self.number(to))
    }

    /// All blocks in the function's order, the entry block first.
    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    /// A block's place in [`Cfg::blocks`], for tables with an entry for each block.
    #[inline]
    pub fn index(&self, block: Block) -> Option<usize> {
        self.number(block).map(|number| number as usize)
    }

    #[inline]
    pub(crate) fn number(&self, block: Block) -> Option<u32> {
        self.indices.get(&block).copied()
    }

    #[inline]
    pub(crate) fn block(&self, number: u32) -> Block {
        self.blocks[number as usize]
    }

    #[inline]
    pub(crate) fn each<'a>(
        &'a self,
        numbers: &'a [u32],
    ) -> impl DoubleEndedIterator<Item = Block> + ExactSizeIterator + Clone {
        numbers.iter().map(|number| self.block(*number))
    }

    /// The blocks that `block` branches to.
    #[inline]
    pub fn successors(&self, block: Block) -> impl ExactSizeIterator<Item = Block> + Clone {
        self.each(self.number(block).map_or(&[], |number| self.successors.of(number)))
    }

    /// The blocks that branch to `block`, in the function's order, reachable or not.
    #[inline]
    pub fn predecessors(&self, block: Block) -> impl ExactSizeIterator<Item = Block> + Clone {
        self.each(self.number(block).map_or(&[], |number| self.predecessors.of(number)))
    }

    /// Whether branches lead from the entry block to `block`.
    #[inline]
    pub fn is_reachable(&self, block: Block) -> bool {
        self.index(block).is_some_and(|index| self.reachable[index])
    }

    /// The reachable blocks, each after those that it branches to, back edges aside.
    pub fn postorder(&self) -> impl DoubleEndedIterator<Item = Block> + ExactSizeIterator + Clone {
        self.each(&self.postorder)
    }

    /// The reachable blocks, each before those that it branches to, back edges aside.
    pub fn reverse_postorder(
        &self,
    ) -> impl DoubleEndedIterator<Item = Block> + ExactSizeIterator + Clone {
        self.postorder().rev()
    }

    /// The edges, with one more from each header to its continue target and its merge block.
    pub(crate) fn structural_successors(&self) -> Lists {
        let mut lists = Lists::with_capacity(self.blocks.len());
        for (&[merge, continue_target], own) in self.merges.iter().zip(0..) {
            // The search takes the last edge first, which puts the merge block last in the order.
            let declared = [continue_target, merge].into_iter().filter(|target| *target != ABSENT);
            self.successors
                .of(own)
                .iter()
                .copied()
                .chain(declared)
                .for_each(|target| lists.push(target));
            lists.close();
        }
        lists
    }
}
