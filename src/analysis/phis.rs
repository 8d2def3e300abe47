//! Where a variable needs phis, and which of its writes each read sees.
//!
//! Writes meet at their iterated dominance frontier (Cytron et al., 1991). Only the meetings that a
//! read reaches become phis, so the work follows the variable's live range.

use super::dominators::{DominanceFrontiers, Dominators};
use super::graph::{ABSENT, Visit};
use crate::ir::{Analysis, Block, BlockView, Function, Invalidation, Module};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// What a variable holds at some point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reaching {
    /// It has not been written.
    Nothing,
    /// The last value written by the writer at this index.
    Write(usize),
    /// The phi at this index of [`Placement::phis`].
    Phi(usize),
}

/// A phi that a variable needs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PlacedPhi {
    /// The block that it opens.
    pub block: Block,
    /// What comes from each predecessor.
    pub incoming: SmallVec<[(Reaching, Block); 2]>,
}

/// One variable in SSA form.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Placement {
    /// What it holds on entry to each reader.
    pub reads: SmallVec<[Reaching; 4]>,
    /// The phis that the reads need.
    pub phis: Vec<PlacedPhi>,
}

impl Placement {
    /// Places a variable that the blocks `writers` assign, and that `readers` need on entry.
    ///
    /// It takes a step from `steps` for each edge that it looks at, and gives up if they run out.
    pub fn of(
        module: &Module,
        function: Function,
        writers: &[Block],
        readers: &[Block],
        steps: &mut usize,
    ) -> Option<Placement> {
        let leads_on = |entry: BlockView| entry.successors().next().is_some();
        if !module.view(function).entry_block().is_some_and(leads_on) {
            let reads = readers.iter().map(|_| Reaching::Nothing).collect();
            return Some(Placement { reads, phis: Vec::new() });
        }
        let dominators = module.analysis::<Dominators>(function);
        let (cfg, tree) = (dominators.cfg(), &dominators.tree);
        let reachable = |block: &Block| cfg.number(*block).filter(|own| tree.contains(*own));
        let mut work: SmallVec<[u32; 8]> = writers.iter().filter_map(reachable).collect();

        // Nothing need meet outside the reach of a write that comes before every other access.
        let is_below = |above: u32, block: u32| above != block && tree.dominates(above, block);
        let first = work.iter().copied().min_by_key(|own| tree.span(*own).start).filter(|first| {
            work.iter().all(|own| tree.dominates(*first, *own))
                && readers.iter().filter_map(reachable).all(|own| is_below(*first, own))
        });
        if let (Some(_), [_]) = (first, writers) {
            let read = |block| reachable(block).map_or(Reaching::Nothing, |_| Reaching::Write(0));
            return Some(Placement { reads: readers.iter().map(read).collect(), phis: Vec::new() });
        }
        let mut sites = FxHashMap::<u32, Site>::default();
        for (block, index) in writers.iter().zip(0..) {
            cfg.number(*block)
                .into_iter()
                .for_each(|own| sites.entry(own).or_default().write = Some(index));
        }
        let frontiers = module.analysis::<DominanceFrontiers>(function);
        let earliest = module.analysis::<Earliest>(function);
        let last_read = readers.iter().filter_map(reachable).map(|own| tree.span(own).start).max();
        let matters = |join: &&u32| {
            Some(earliest.0[**join as usize]) <= last_read
                && first.is_none_or(|first| is_below(first, **join))
        };
        while let Some(block) = work.pop() {
            let joins = frontiers.lists.of(block);
            *steps = steps.checked_sub(joins.len())?;
            for &join in joins.iter().filter(matters) {
                let site = sites.entry(join).or_default();
                if !std::mem::replace(&mut site.is_join, true) && site.write.is_none() {
                    work.push(join);
                }
            }
        }

        let mut placer = Placer::new(&dominators, sites);
        let reads = readers.iter().map(|block| placer.on_entry(reachable(block))).collect();
        let mut next = 0;
        while let Some(phi) = placer.phis.get(next) {
            let sources = cfg.predecessors.of(cfg.number(phi.block)?);
            *steps = steps.checked_sub(sources.len())?;
            let incoming = sources.iter().map(|from| (placer.on_exit(*from), cfg.block(*from)));
            placer.phis[next].incoming = incoming.collect();
            next += 1;
        }
        Some(Placement { reads, phis: placer.phis })
    }
}

/// For each block, the first place in the dominator tree's preorder that control can reach from it.
struct Earliest(Vec<u32>);

impl Analysis for Earliest {
    const INVALIDATED_BY: Invalidation = Invalidation::FlowEdit;

    fn compute(module: &Module, function: Function) -> Earliest {
        let dominators = module.analysis::<Dominators>(function);
        let (cfg, tree) = (dominators.cfg(), &dominators.tree);
        let mut places = vec![ABSENT; cfg.blocks().len()];
        cfg.predecessors.search(tree.preorder().iter().copied(), |visit| match visit {
            Visit::Enter { node, parent: ABSENT } => places[node as usize] = tree.span(node).start,
            Visit::Enter { node, parent } => places[node as usize] = places[parent as usize],
            Visit::Leave(_) => {}
        });
        Earliest(places)
    }
}

/// A block in which the variable takes a new value.
#[derive(Default)]
struct Site {
    write: Option<usize>,
    is_join: bool,
    phi: Option<usize>,
}

struct Placer<'a> {
    dominators: &'a Dominators,
    sites: FxHashMap<u32, Site>,
    /// Each place in the tree's preorder from which on another site is the nearest dominator.
    nearest: SmallVec<[(u32, Option<u32>); 16]>,
    phis: Vec<PlacedPhi>,
}

impl<'a> Placer<'a> {
    fn new(dominators: &'a Dominators, sites: FxHashMap<u32, Site>) -> Placer<'a> {
        let tree = &dominators.tree;
        let reachable = sites.keys().filter(|own| tree.contains(**own));
        let mut spans: SmallVec<[_; 8]> =
            reachable.map(|own| (tree.span(*own), Some(*own))).collect();
        spans.sort_unstable_by_key(|(span, _)| span.start);
        let (mut nearest, mut open) = (SmallVec::new(), SmallVec::<[(u32, Option<u32>); 8]>::new());
        for (span, site) in spans.into_iter().chain([(ABSENT..ABSENT, None)]) {
            while let Some(&(end, _)) = open.last().filter(|(end, _)| *end <= span.start) {
                open.pop();
                nearest.push((end, open.last().and_then(|(_, outer)| *outer)));
            }
            nearest.push((span.start, site));
            open.push((span.end, site));
        }
        Placer { dominators, sites, nearest, phis: Vec::new() }
    }

    fn on_entry(&mut self, block: Option<u32>) -> Reaching {
        let Some(block) = block else { return Reaching::Nothing };
        match self.sites.get_mut(&block).filter(|site| site.is_join) {
            Some(site) => Reaching::Phi(*site.phi.get_or_insert_with(|| {
                let block = self.dominators.cfg().block(block);
                self.phis.push(PlacedPhi { block, incoming: SmallVec::new() });
                self.phis.len() - 1
            })),
            None => {
                self.dominators.tree.parent(block).map_or(Reaching::Nothing, |up| self.on_exit(up))
            }
        }
    }

    fn on_exit(&mut self, block: u32) -> Reaching {
        let tree = &self.dominators.tree;
        if !tree.contains(block) {
            return self
                .sites
                .get(&block)
                .and_then(|own| own.write)
                .map_or(Reaching::Nothing, Reaching::Write);
        }
        let passed = self.nearest.partition_point(|(from, _)| *from <= tree.span(block).start);
        let site = self.nearest[..passed].last().and_then(|(_, site)| *site);
        let write = site.and_then(|site| self.sites[&site].write);
        write.map_or_else(|| self.on_entry(site), Reaching::Write)
    }
}
