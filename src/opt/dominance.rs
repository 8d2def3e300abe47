//! Dominance for the passes that see every function, most of which have a single block.

use spvgen::Block;
use spvgen::analysis::Dominators;
use spvgen::ir::FunctionView;
use std::sync::Arc;

pub enum Dominance {
    Single(Block),
    Tree(Arc<Dominators>),
}

impl Dominance {
    pub fn of(function: FunctionView<'_>) -> Dominance {
        let mut blocks = function.blocks();
        match (blocks.next(), blocks.next()) {
            (Some(only), None) => Dominance::Single(only.handle()),
            _ => Dominance::Tree(function.module().analysis(function.handle())),
        }
    }

    pub fn tree(&self) -> Option<&Dominators> {
        match self {
            Dominance::Single(_) => None,
            Dominance::Tree(tree) => Some(tree),
        }
    }

    /// [`Dominators::preorder`].
    pub fn preorder(&self) -> impl Iterator<Item = Block> {
        let single = if let Dominance::Single(only) = self { Some(*only) } else { None };
        single.into_iter().chain(self.tree().into_iter().flat_map(Dominators::preorder))
    }

    #[inline]
    pub fn dominates(&self, a: Block, b: Block) -> bool {
        self.tree().map_or(a == b, |tree| tree.dominates(a, b))
    }
}
