//! Dominators, post-dominators and dominance frontiers.

use super::cfg::Cfg;
use super::graph::{ABSENT, Lists};
use super::tree::DominatorTree;
use crate::ir::{Analysis, Block, Function, Invalidation, Module};
use std::sync::Arc;

/// The dominator tree of a function's reachable blocks.
#[derive(Debug)]
pub struct Dominators {
    cfg: Arc<Cfg>,
    pub(crate) tree: DominatorTree,
}

impl Analysis for Dominators {
    const INVALIDATED_BY: Invalidation = Invalidation::FlowEdit;

    fn compute(module: &Module, function: Function) -> Dominators {
        Dominators::new(module.analysis(function))
    }
}

impl Dominators {
    pub(crate) fn new(cfg: Arc<Cfg>) -> Dominators {
        Dominators { tree: DominatorTree::new(&cfg.successors, &cfg.predecessors, 0), cfg }
    }

    /// The flow graph that it was computed from.
    pub fn cfg(&self) -> &Cfg {
        &self.cfg
    }

    /// Whether every path from the entry to `b` passes `a`, in constant time.
    ///
    /// A block dominates itself. False if either cannot be reached.
    #[inline]
    pub fn dominates(&self, a: Block, b: Block) -> bool {
        self.cfg.number(a).zip(self.cfg.number(b)).is_some_and(|(a, b)| self.tree.dominates(a, b))
    }

    /// The nearest other block that dominates `block`.
    #[inline]
    pub fn immediate(&self, block: Block) -> Option<Block> {
        self.tree.parent(self.cfg.number(block)?).map(|parent| self.cfg.block(parent))
    }

    /// The nearest block that dominates both.
    pub fn common(&self, a: Block, b: Block) -> Option<Block> {
        let mut ancestors = std::iter::successors(Some(a), |block| self.immediate(*block));
        ancestors.find(|ancestor| self.dominates(*ancestor, b))
    }

    /// The blocks whose immediate dominator is `block`.
    pub fn children(&self, block: Block) -> impl Iterator<Item = Block> + Clone {
        let children =
            self.cfg.number(block).into_iter().flat_map(|number| self.tree.children(number));
        children.map(|child| self.cfg.block(child))
    }

    /// The reachable blocks, each directly before all that it dominates.
    ///
    /// Where loops have a single entry, this is also an order in which only back edges go back.
    pub fn preorder(&self) -> impl DoubleEndedIterator<Item = Block> + ExactSizeIterator + Clone {
        self.cfg.each(self.tree.preorder())
    }

    /// The part of [`Dominators::preorder`] that `block` dominates, itself first.
    pub fn dominated(&self, block: Block) -> impl ExactSizeIterator<Item = Block> + Clone {
        self.cfg.each(self.cfg.number(block).map_or(&[], |number| self.tree.subtree(number)))
    }
}

/// The post-dominator tree of the blocks from which the function can be left.
#[derive(Debug)]
pub struct PostDominators {
    cfg: Arc<Cfg>,
    /// Its root is one more node, which follows every block that has no successor.
    tree: DominatorTree,
}

impl Analysis for PostDominators {
    const INVALIDATED_BY: Invalidation = Invalidation::FlowEdit;

    fn compute(module: &Module, function: Function) -> PostDominators {
        let cfg = module.analysis::<Cfg>(function);
        let exit = cfg.blocks().len() as u32;
        let leaving = (0..exit).filter(|block| cfg.successors.of(*block).is_empty());
        let edges = cfg.successors.pairs().chain(leaving.map(|block| (block, exit)));
        let forward = Lists::grouped(exit as usize + 1, edges);
        PostDominators { tree: DominatorTree::new(&forward.reversed(), &forward, exit), cfg }
    }
}

impl PostDominators {
    /// Whether every path from `b` out of the function passes `a`, in constant time.
    ///
    /// A block post-dominates itself. False if there is no such path.
    pub fn post_dominates(&self, a: Block, b: Block) -> bool {
        self.cfg.number(a).zip(self.cfg.number(b)).is_some_and(|(a, b)| self.tree.dominates(a, b))
    }

    /// The nearest other block that post-dominates `block`.
    pub fn immediate(&self, block: Block) -> Option<Block> {
        self.cfg.blocks().get(self.tree.parent(self.cfg.number(block)?)? as usize).copied()
    }
}

/// For each block, the blocks where its dominance ends: where its definitions need phis.
#[derive(Debug)]
pub struct DominanceFrontiers {
    cfg: Arc<Cfg>,
    pub(super) lists: Lists,
}

impl Analysis for DominanceFrontiers {
    const INVALIDATED_BY: Invalidation = Invalidation::FlowEdit;

    fn compute(module: &Module, function: Function) -> DominanceFrontiers {
        let dominators = module.analysis::<Dominators>(function);
        let (cfg, tree) = (dominators.cfg.clone(), &dominators.tree);
        let mut pairs = Vec::new();
        let mut last_join = vec![ABSENT; cfg.blocks().len()];
        for &join in tree.preorder() {
            for source in cfg.predecessors.of(join).iter().filter(|source| tree.contains(**source))
            {
                let climb = std::iter::successors(Some(*source), |block| tree.parent(*block));
                for block in climb.take_while(|block| Some(*block) != tree.parent(join)) {
                    // Whatever is above was reached from an earlier predecessor.
                    if std::mem::replace(&mut last_join[block as usize], join) == join {
                        break;
                    }
                    pairs.push((block, join));
                }
            }
        }
        DominanceFrontiers { lists: Lists::grouped(cfg.blocks().len(), pairs.iter().copied()), cfg }
    }
}

impl DominanceFrontiers {
    /// The blocks that `block` does not strictly dominate, though it dominates a predecessor.
    #[inline]
    pub fn of(&self, block: Block) -> impl ExactSizeIterator<Item = Block> + Clone {
        self.cfg.each(self.cfg.number(block).map_or(&[], |number| self.lists.of(number)))
    }
}
