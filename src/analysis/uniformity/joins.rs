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

/// For each block, the blocks that decide whether it runs (Ferrante, Ottenstein and Warren, 1987).
///
/// Invocations may end in the blocks `ending`. A header also leads past its construct or loop, since
/// they do not meet again before that.
pub(super) fn controllers(
    cfg: &Cfg,
    loops: &Loops,
    ending: &[u32],
    steps: &mut usize,
) -> Option<Lists> {
    let exit = cfg.blocks().len() as u32;
    let is_reachable = |block: u32| block != ABSENT && cfg.is_reachable(cfg.block(block));
    let merges = (0..exit).map(|header| (header, cfg.merges[header as usize][0]));
    let leaving = (0..exit).filter(|block| cfg.successors.of(*block).is_empty());
    let mut edges: Vec<(u32, u32)> = cfg.successors.pairs().collect();
    edges.extend(merges.filter(|(_, merge)| is_reachable(*merge)));
    edges.extend(leaving.chain(ending.iter().copied()).map(|block| (block, exit)));
    for own in loops.iter() {
        *steps = steps.checked_sub(own.blocks().len())?;
        let header = cfg.number(own.header())?;
        let past = match cfg.merges[header as usize] {
            [_, ABSENT] => own.exits().next().and_then(|(_, to)| cfg.number(to)),
            [merge, _] => Some(merge).filter(|merge| is_reachable(*merge)),
        };
        edges.push((header, past.unwrap_or(exit)));
    }

    let forward = Lists::grouped(exit as usize + 1, edges.iter().copied());
    let tree = DominatorTree::new(&forward.reversed(), &forward, exit);
    let (mut pairs, mut last) = (Vec::new(), vec![ABSENT; exit as usize + 1]);
    for (from, to) in forward.pairs().filter(|(from, _)| is_reachable(*from)) {
        let climb = std::iter::successors(Some(to), |block| tree.parent(*block));
        for block in climb.take_while(|block| Some(*block) != tree.parent(from)) {
            if std::mem::replace(&mut last[block as usize], from) == from {
                break;
            }
            *steps = steps.checked_sub(1)?;
            pairs.push((block, from));
        }
    }
    Some(Lists::grouped(exit as usize + 1, pairs.iter().copied()))
}

/// The blocks of a loop that decide in which round it is left.
pub(super) fn exit_deciders(
    cfg: &Cfg,
    own: Loop<'_>,
    controllers: &Lists,
    steps: &mut usize,
) -> Option<Vec<u32>> {
    let mut seen = FxHashSet::default();
    let exiting = own.exits().filter_map(|(from, _)| cfg.number(from));
    let mut found: Vec<u32> = exiting.filter(|block| seen.insert(*block)).collect();
    let mut next = 0;
    while let Some(block) = found.get(next) {
        let above = controllers.of(*block);
        *steps = steps.checked_sub(above.len())?;
        found.extend(above.iter().filter(|up| own.contains(cfg.block(**up)) && seen.insert(**up)));
        next += 1;
    }
    Some(found)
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
