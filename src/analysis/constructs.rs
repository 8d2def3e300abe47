//! Structured control flow: which header, merge block and continue target govern a block.

use super::cfg::Cfg;
use super::graph::ABSENT;
use super::tree::DominatorTree;
use crate::ir::{Analysis, Invalidation};
use crate::ir::{Block, Function, Module};
use crate::spv::Op;
use std::sync::Arc;

/// What a header opens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ConstructKind {
    /// `OpSelectionMerge` with a conditional branch.
    Selection,
    /// `OpSelectionMerge` with `OpSwitch`.
    Switch,
    /// `OpLoopMerge`. Here a loop includes its continue construct.
    Loop,
}

/// A header with the blocks that its merge instruction names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Construct {
    /// What it is.
    pub kind: ConstructKind,
    /// The block with the merge instruction.
    pub header: Block,
    /// The first block after it.
    pub merge: Block,
    /// A loop's continue target.
    pub continue_target: Option<Block>,
}

/// The structured constructs of a function.
///
/// As in the specification, a header also leads to its merge block and continue target, so those
/// are governed even where no branch reaches them. A header counts as outside its own construct.
#[derive(Debug)]
pub struct Constructs {
    cfg: Arc<Cfg>,
    /// Structural dominance.
    pub(crate) tree: DominatorTree,
    order: Vec<u32>,
    places: Vec<Governors>,
    switches: Vec<bool>,
}

/// The headers around one block, or `ABSENT`.
#[derive(Clone, Copy, Debug)]
struct Governors {
    innermost: u32,
    enclosing_loop: u32,
    /// The innermost loop or switch.
    breakable: u32,
    /// The innermost loop whose continue construct holds the block.
    continuing: u32,
    /// The header whose merge block it is.
    merged: u32,
    depth: u32,
}

impl Analysis for Constructs {
    const INVALIDATED_BY: Invalidation = Invalidation::FlowEdit;

    fn compute(module: &Module, function: Function) -> Constructs {
        Constructs::new(module, module.analysis(function))
    }
}

impl Constructs {
    pub(crate) fn new(module: &Module, cfg: Arc<Cfg>) -> Constructs {
        let successors = cfg.structural_successors();
        let tree = DominatorTree::new(&successors, &successors.reversed(), 0);
        let mut order = successors.postorder(cfg.blocks().first().map(|_| 0));
        order.reverse();
        let ends_in_switch = |block: &Block| {
            module.view(*block).terminator().is_some_and(|last| last.op() == Op::Switch)
        };
        let switches: Vec<bool> = cfg.blocks().iter().map(ends_in_switch).collect();

        let outside = Governors {
            innermost: ABSENT,
            enclosing_loop: ABSENT,
            breakable: ABSENT,
            continuing: ABSENT,
            merged: ABSENT,
            depth: 0,
        };
        let mut places = vec![outside; cfg.blocks().len()];
        // A header has an edge to its merge block and its continue target, so in valid code it is
        // their immediate dominator.
        for &block in tree.preorder() {
            let Some(parent) = tree.parent(block) else { continue };
            let mut place = Governors { merged: ABSENT, ..places[parent as usize] };
            match cfg.merges[parent as usize] {
                [ABSENT, _] => {}
                [merge, _] if merge == block => place.merged = parent,
                [_, continue_target] => {
                    (place.innermost, place.depth) = (parent, place.depth + 1);
                    if continue_target != ABSENT {
                        place.enclosing_loop = parent;
                    }
                    if continue_target != ABSENT || switches[parent as usize] {
                        place.breakable = parent;
                    }
                    if continue_target == block || continue_target == parent {
                        place.continuing = parent;
                    }
                }
            }
            places[block as usize] = place;
        }
        // Only now, so that the merge block of a loop that is its own continue target is outside.
        for block in tree.preorder().iter().filter(|own| cfg.merges[**own as usize][1] == **own) {
            places[*block as usize].continuing = *block;
        }
        Constructs { cfg, tree, order, places, switches }
    }

    /// The flow graph that it was computed from.
    pub fn cfg(&self) -> &Cfg {
        &self.cfg
    }

    fn headed(&self, header: u32) -> Option<Construct> {
        let [merge, continue_target] = *self.cfg.merges.get(header as usize)?;
        let block = |number: u32| (number != ABSENT).then(|| self.cfg.block(number));
        let kind = match continue_target {
            ABSENT if self.switches[header as usize] => ConstructKind::Switch,
            ABSENT => ConstructKind::Selection,
            _ => ConstructKind::Loop,
        };
        Some(Construct {
            kind,
            header: block(header)?,
            merge: block(merge)?,
            continue_target: block(continue_target),
        })
    }

    fn governor(&self, block: Block, pick: impl FnOnce(&Governors) -> u32) -> Option<Construct> {
        self.headed(pick(&self.places[self.cfg.index(block)?]))
    }

    /// The construct that `block` is the header of.
    pub fn headed_by(&self, block: Block) -> Option<Construct> {
        self.headed(self.cfg.number(block)?)
    }

    /// The construct that `block` is the merge block of.
    pub fn merged_at(&self, block: Block) -> Option<Construct> {
        self.governor(block, |place| place.merged)
    }

    /// The innermost construct around `block`.
    pub fn innermost(&self, block: Block) -> Option<Construct> {
        self.governor(block, |place| place.innermost)
    }

    /// The innermost loop around `block`.
    pub fn enclosing_loop(&self, block: Block) -> Option<Construct> {
        self.governor(block, |place| place.enclosing_loop)
    }

    /// The innermost loop or switch around `block`.
    pub fn enclosing_breakable(&self, block: Block) -> Option<Construct> {
        self.governor(block, |place| place.breakable)
    }

    /// The innermost loop whose continue construct holds `block`.
    pub fn continuing_loop(&self, block: Block) -> Option<Construct> {
        self.governor(block, |place| place.continuing)
    }

    /// How many constructs are around `block`.
    pub fn depth(&self, block: Block) -> usize {
        self.cfg.index(block).map_or(0, |index| self.places[index].depth as usize)
    }

    /// Whether `block` is the header of `construct` or inside it, in constant time.
    pub fn contains(&self, construct: Construct, block: Block) -> bool {
        let dominates = |a: Block| {
            self.cfg
                .number(a)
                .zip(self.cfg.number(block))
                .is_some_and(|(a, b)| self.tree.dominates(a, b))
        };
        dominates(construct.header) && !dominates(construct.merge)
    }

    /// Whether branches, merge blocks and continue targets lead from the entry block to `block`.
    pub fn is_reachable(&self, block: Block) -> bool {
        self.cfg.number(block).is_some_and(|number| self.tree.contains(number))
    }

    /// The blocks in an order that keeps each construct together: header, body, continue
    /// construct, merge block. Those that [`Constructs::is_reachable`] denies are left out.
    pub fn order(&self) -> impl DoubleEndedIterator<Item = Block> + ExactSizeIterator + Clone {
        self.cfg.each(&self.order)
    }
}
