//! What each branch of a reducible function decides: which blocks run, where its paths meet again,
//! and when loops are left. Blocks are numbers of the flow graph.

use crate::analysis::graph::{ABSENT, Lists};
use crate::analysis::tree::DominatorTree;
use crate::analysis::{Cfg, DominanceFrontiers, Dominators, Loop, Loops};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

pub(super) fn is_reducible(dominators: &Dominators) -> bool {
    let tree = &dominators.tree;
    let mut edges = dominators.cfg().successors.pairs().filter(|(from, _)| tree.contains(*from));
    edges.all(|(from, to)| tree.span(from).start < tree.span(to).start || tree.dominates(to, from))
}

/// A block on which it depends whether another runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Controller {
    pub(super) block: u32,
    /// Whether its branch matters. If not, it heads a loop that holds the other.
    pub(super) chooses: bool,
}

/// For each block, those that decide whether it runs (Ferrante, Ottenstein and Warren, 1987).
///
/// Invocations may end in the blocks `ending`. They do not meet again within a selection or a
/// loop, so the graph gains an edge past each: from its header, or from a gate before a loop's.
pub(super) fn controllers(
    cfg: &Cfg,
    loops: &Loops,
    ending: &[u32],
    steps: &mut usize,
) -> Option<Lists<Controller>> {
    let exit = cfg.blocks().len() as u32;
    let is_reachable = |block: u32| block != ABSENT && cfg.is_reachable(cfg.block(block));
    let merge_of =
        |header: u32| Some(cfg.merges[header as usize][0]).filter(|own| is_reachable(*own));
    // The nodes are the blocks, the exit, and the gates, which stand for their headers.
    let (mut way_in, mut block_of) = (Vec::from_iter(0..=exit), Vec::from_iter(0..=exit));
    let mut edges = Vec::new();
    for own in loops.iter() {
        *steps = steps.checked_sub(own.blocks().len())?;
        let (header, gate) = (cfg.number(own.header())?, block_of.len() as u32);
        let past = match cfg.merges[header as usize] {
            [_, ABSENT] => own.exits().next().and_then(|(_, to)| cfg.number(to)),
            _ => merge_of(header),
        };
        edges.push((gate, past.unwrap_or(exit)));
        way_in[header as usize] = gate;
        block_of.push(header);
    }
    let is_plain = |block: &u32| way_in[*block as usize] == *block;
    edges.extend((0..exit).filter(is_plain).filter_map(|header| Some((header, merge_of(header)?))));
    edges.extend(cfg.successors.pairs());
    let leaving = (0..exit).filter(|block| cfg.successors.of(*block).is_empty());
    edges.extend(leaving.chain(ending.iter().copied()).map(|block| (block, exit)));
    let edges = edges.iter().map(|&(from, to)| (from, way_in[to as usize]));
    let gates = (exit + 1..).zip(block_of[exit as usize + 1..].iter().copied());

    let forward = Lists::grouped(block_of.len(), edges.chain(gates));
    let tree = DominatorTree::new(&forward.reversed(), &forward, exit);
    let (mut pairs, mut last) = (Vec::new(), vec![ABSENT; block_of.len()]);
    for (from, to) in forward.pairs().filter(|(from, _)| is_reachable(block_of[*from as usize])) {
        let controller = Controller { block: block_of[from as usize], chooses: from < exit };
        let climb = std::iter::successors(Some(to), |node| tree.parent(*node));
        for node in climb.take_while(|node| *node != exit && Some(*node) != tree.parent(from)) {
            if std::mem::replace(&mut last[node as usize], from) == from {
                break;
            }
            *steps = steps.checked_sub(1)?;
            pairs.push((block_of[node as usize], controller));
        }
    }
    Some(Lists::grouped(exit as usize, pairs.iter().copied()))
}

/// The blocks of a loop whose branches decide in which round it is left.
pub(super) fn exit_deciders(
    cfg: &Cfg,
    own: Loop<'_>,
    controllers: &Lists<Controller>,
    steps: &mut usize,
) -> Option<impl Iterator<Item = u32> + use<>> {
    let mut seen = FxHashSet::default();
    let exiting = own
        .exits()
        .filter_map(|(from, _)| Some(Controller { block: cfg.number(from)?, chooses: true }));
    let mut found = Vec::from_iter(exiting.filter(|each| seen.insert(*each)));
    let mut next = 0;
    while let Some(decider) = found.get(next) {
        let above = controllers.of(decider.block);
        *steps = steps.checked_sub(above.len())?;
        found.extend(
            above.iter().filter(|up| own.contains(cfg.block(up.block)) && seen.insert(**up)),
        );
        next += 1;
    }
    Some(found.into_iter().filter(|each| each.chooses).map(|each| each.block))
}

/// The blocks where invocations that took different edges, to these targets, may come together.
///
/// Each edge gives its invocations a colour. A colour fills what its block dominates, so it is only
/// followed from one frontier to the next. Where two meet, a new colour starts.
pub(super) fn meetings(
    dominators: &Dominators,
    frontiers: &DominanceFrontiers,
    origin: u32,
    targets: impl Iterator<Item = u32>,
    steps: &mut usize,
) -> Option<Vec<u32>> {
    let (tree, mut found) = (&dominators.tree, Vec::new());
    let place = |block: u32| tree.span(block).start;
    // By place in the dominator tree's preorder, in which only back edges go back.
    let mut colours = BTreeMap::<u32, u32>::new();
    let mut arrive = |colours: &mut BTreeMap<u32, u32>, block: u32, colour: u32| {
        let known = colours.entry(place(block)).or_insert(colour);
        if *known != colour && std::mem::replace(known, block) != block {
            found.push(block);
        }
    };
    let unused = dominators.cfg().blocks().len() as u32..;
    targets.zip(unused).for_each(|(target, colour)| arrive(&mut colours, target, colour));
    while colours.len() > 1
        && let Some((&at, &colour)) = colours.range(place(origin) + 1..).next()
    {
        colours.remove(&at);
        let block = tree.preorder()[at as usize];
        let frontier = frontiers.lists.of(block);
        *steps = steps.checked_sub(frontier.len() + 1)?;
        frontier
            .iter()
            .filter(|next| **next != block)
            .for_each(|next| arrive(&mut colours, *next, colour));
    }
    Some(found)
}
