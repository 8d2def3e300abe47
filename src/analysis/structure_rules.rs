//! Structured control flow. Each rule of the specification about a construct's blocks is checked as
//! a rule about single edges, so that deep nesting costs nothing.

use super::cfg::Cfg;
use super::constructs::Constructs;
use super::graph::{ABSENT, Lists};
use super::tree::DominatorTree;
use crate::error::{Error, ErrorKind};
use crate::ir::{BlockView, Module, View};
use crate::spv::Op;
use rustc_hash::{FxHashMap, FxHashSet};
use std::fmt::Display;
use std::sync::Arc;

/// The part of a function in which a branch may go anywhere.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Region {
    /// The innermost header, or `ABSENT`.
    header: u32,
    /// The innermost loop's header, and whether this is in its continue construct.
    enclosing_loop: u32,
    is_continuing: bool,
    /// The innermost switch inside that loop.
    switch: u32,
    /// Whether it is in the continue construct of any loop.
    must_go_on: bool,
}

const NO_LOOP: &str = "is not a loop header, yet this branch goes back to it";

const OUTSIDE: Region = Region {
    header: ABSENT,
    enclosing_loop: ABSENT,
    is_continuing: false,
    switch: ABSENT,
    must_go_on: false,
};

struct Flow<'a, 'm> {
    cfg: &'a Cfg,
    /// Structural dominance.
    tree: &'a DominatorTree,
    blocks: Vec<BlockView<'m>>,
    /// Where each block lies, a header counting as outside its own construct.
    regions: Vec<Region>,
    /// For a block directly in a switch, the first block of its case.
    cases: Vec<u32>,
    /// Each block's place in [`search_order`].
    places: Vec<u32>,
}

impl<'m> Flow<'_, 'm> {
    fn merge(&self, header: u32) -> u32 {
        self.cfg.merges.get(header as usize).map_or(ABSENT, |targets| targets[0])
    }

    fn continue_target(&self, header: u32) -> u32 {
        self.cfg.merges.get(header as usize).map_or(ABSENT, |targets| targets[1])
    }

    fn exit(&self, block: u32) -> View<'m> {
        let block = self.blocks[block as usize];
        block.terminator().unwrap_or(*block)
    }

    fn goes_back(&self, from: u32, to: u32) -> bool {
        self.places[to as usize] <= self.places[from as usize]
    }

    fn name(&self, block: u32) -> String {
        self.blocks[block as usize].mention()
    }

    /// The region that a block's own branches start in.
    fn inner(&self, block: u32) -> Region {
        let outer = self.regions[block as usize];
        match self.cfg.merges[block as usize] {
            [ABSENT, _] => outer,
            [_, ABSENT] if self.exit(block).op() == Op::Switch => {
                Region { header: block, switch: block, ..outer }
            }
            [_, ABSENT] => Region { header: block, ..outer },
            [_, target] => Region {
                header: block,
                enclosing_loop: block,
                is_continuing: target == block,
                switch: ABSENT,
                must_go_on: outer.must_go_on,
            },
        }
    }

    fn find_regions(&mut self) {
        for &block in self.tree.preorder() {
            let Some(parent) = self.tree.parent(block) else { continue };
            let inner = self.inner(parent);
            let (region, case) = match self.cfg.merges[parent as usize] {
                [merge, _] if merge == block => {
                    (self.regions[parent as usize], self.cases[parent as usize])
                }
                [_, target] if target == block => {
                    (Region { is_continuing: true, must_go_on: true, ..inner }, ABSENT)
                }
                _ if inner.switch == parent => (inner, block),
                _ => (inner, self.cases[parent as usize]),
            };
            (self.regions[block as usize], self.cases[block as usize]) = (region, case);
        }
    }

    /// Whether a forward edge stays in its region or leaves it in one of the permitted ways.
    fn permits(&self, from: Region, to: u32) -> bool {
        let breaks_loop = to == self.merge(from.enclosing_loop);
        from == self.regions[to as usize]
            || (to == self.merge(from.header) && !breaks_loop)
            || to == self.merge(from.switch)
            || (!from.is_continuing
                && (breaks_loop || to == self.continue_target(from.enclosing_loop)))
    }
}

/// What breaks the rules in `cfg`, which may be one that an edit is only about to make.
///
/// `constructs` gives those of `cfg`, or nothing where control flow need not be structured.
pub(crate) fn structure_faults(
    module: &Module,
    cfg: &Cfg,
    constructs: impl FnOnce() -> Option<Arc<Constructs>>,
) -> Vec<Error> {
    let mut rules = Rules { module, faults: Vec::new() };
    let count = cfg.blocks().len();
    let is_trivial = count == 1 && cfg.successors.of(0).is_empty();
    if is_trivial || !rules.check_merge_targets(cfg) {
        return rules.faults;
    }
    let Some(constructs) = constructs() else { return rules.faults };
    let mut flow = Flow {
        cfg,
        tree: &constructs.tree,
        blocks: cfg.blocks().iter().map(|block| module.view(*block)).collect(),
        regions: vec![OUTSIDE; count],
        cases: vec![ABSENT; count],
        places: vec![0; count],
    };
    rules.check_headers(&flow);
    // Regions mean nothing unless each header dominates what it names.
    if rules.faults.is_empty() {
        flow.find_regions();
        let order = search_order(cfg);
        order.iter().zip(0..).for_each(|(block, place)| flow.places[*block as usize] = place);
        let (dead, live) = order.split_at(flow.places[0] as usize);
        rules.check_dead_cycles(&flow, dead);
        rules.check_edges(&flow, live);
        rules.check_selections(&flow, live);
    }
    rules.faults
}

struct Rules<'m> {
    module: &'m Module,
    faults: Vec<Error>,
}

impl<'m> Rules<'m> {
    #[cold]
    fn fault(&mut self, view: View<'_>, cause: impl Display) {
        self.faults.push(view.error(ErrorKind::Invalid, cause));
    }

    fn require(&mut self, holds: bool, view: View<'_>, cause: &str) {
        if !holds {
            self.fault(view, cause);
        }
    }

    fn check_merge_targets(&mut self, cfg: &Cfg) -> bool {
        let mut is_merge = Vec::new();
        for (&[merge, target], own) in cfg.merges.iter().zip(0..).filter(|(m, _)| m[0] != ABSENT) {
            is_merge.resize(cfg.merges.len(), false);
            let Some(view) = self.module.view(cfg.block(own)).merge_inst() else { continue };
            let is_taken = std::mem::replace(&mut is_merge[merge as usize], true);
            self.require(!is_taken, view, "its merge block is already that of another header");
            self.require(merge != own, view, "its merge block is its own block");
            self.require(merge != target, view, "its merge block is also its continue target");
        }
        self.faults.is_empty()
    }

    fn check_headers(&mut self, flow: &Flow<'_, 'm>) {
        for &header in flow.tree.preorder() {
            let Some(view) = flow.blocks[header as usize].merge_inst() else { continue };
            let named = [
                (flow.merge(header), "merge block"),
                (flow.continue_target(header), "continue target"),
            ];
            for (block, role) in named {
                if block != ABSENT && !flow.tree.dominates(header, block) {
                    let block = flow.name(block);
                    self.fault(
                        view,
                        format_args!("its {role} {block} can be reached without passing it"),
                    );
                }
            }
        }
    }

    /// The one rule that also holds for blocks that cannot be reached.
    fn check_dead_cycles(&mut self, flow: &Flow<'_, 'm>, dead: &[u32]) {
        for &block in dead {
            let is_stray =
                |to: &&u32| flow.goes_back(block, **to) && flow.continue_target(**to) == ABSENT;
            if let Some(to) = flow.cfg.successors.of(block).iter().find(is_stray) {
                self.fault(
                    flow.exit(block),
                    format_args!("its target {} {NO_LOOP}", flow.name(*to)),
                );
            }
        }
    }

    fn check_edges(&mut self, flow: &Flow<'_, 'm>, order: &[u32]) {
        let mut back_edges = vec![0u32; flow.blocks.len()];
        let mut falls = FxHashMap::default();
        // A case falls through only where branches lead from its start.
        let mut is_in_reach = vec![false; flow.blocks.len()];
        for &block in order {
            let (region, exit) = (flow.inner(block), flow.exit(block));
            let targets = flow.cfg.successors.of(block);
            let is_reached = is_in_reach[block as usize] || flow.cases[block as usize] == block;
            targets.iter().for_each(|to| is_in_reach[*to as usize] |= is_reached);
            if targets.is_empty() && region.must_go_on {
                self.fault(
                    exit,
                    "a continue construct can be left only by its loop's back-edge block",
                );
            }
            let is_back = |to: u32| flow.goes_back(block, to);
            let closes_loop = region.is_continuing
                && region.header == region.enclosing_loop
                && targets.contains(&region.header);
            for &to in targets {
                back_edges[to as usize] += u32::from(is_back(to));
                let cause = if closes_loop {
                    if to == region.header || to == flow.merge(region.header) {
                        continue;
                    }
                    "is neither the header nor the merge block of the loop that this block closes"
                } else if is_back(to) && flow.continue_target(to) == ABSENT {
                    NO_LOOP
                } else if is_back(to) {
                    "is a loop header, and only the end of its continue construct may go back to it"
                } else if !flow.permits(region, to) {
                    "is outside this construct, and is no merge block or continue target that it may leave by"
                } else {
                    let case = flow.cases[block as usize];
                    let is_in_case = region.header == region.switch && region.switch != block;
                    let leaves_case = is_in_case
                        && is_reached
                        && region == flow.regions[to as usize]
                        && flow.cases[to as usize] != case;
                    if !leaves_case || *falls.entry(case).or_insert(to) == to {
                        continue;
                    }
                    "is the second case that this one falls through to"
                };
                self.fault(exit, format_args!("its target {} {cause}", flow.name(to)));
            }
        }
        for &block in order {
            let (count, view) =
                (back_edges[block as usize], flow.blocks[block as usize].merge_inst());
            match view {
                Some(view) if view.op() == Op::LoopMerge && count != 1 => {
                    self.fault(
                        view,
                        format_args!("the loop has {count} back edges, and must have one"),
                    );
                }
                Some(view) if flow.continue_target(block) == block => {
                    let is_single = flow.cfg.successors.of(block).contains(&block);
                    self.require(
                        is_single,
                        view,
                        "only a loop of one block may be its own continue target",
                    );
                }
                Some(_) if flow.exit(block).op() == Op::Switch => {
                    self.check_cases(flow, block, &falls)
                }
                _ => {}
            }
        }
    }

    /// `falls` gives the block at which each case runs into another.
    fn check_cases(&mut self, flow: &Flow<'_, 'm>, header: u32, falls: &FxHashMap<u32, u32>) {
        let switch = flow.exit(header);
        let targets: Vec<u32> = flow.cfg.targets(flow.blocks[header as usize]).collect();
        let Some((&default, cases)) = targets.split_first() else { return };
        let own = flow.cfg.successors.of(header);
        let (is_target, mut entered) = (FxHashSet::from_iter(own), FxHashSet::default());
        let falls_from =
            |case: u32| falls.get(&case).copied().filter(|_| flow.cases[case as usize] == case);
        for &case in own {
            let cause = match falls_from(case) {
                _ if case != flow.merge(header) && flow.tree.parent(case) != Some(header) => {
                    "can be reached without passing the switch"
                }
                Some(to) if !is_target.contains(&to) => "joins another case before the merge block",
                Some(to) if !entered.insert(to) => {
                    "falls through to a case that another falls through to"
                }
                _ => continue,
            };
            return self.fault(switch, format_args!("its case {} {cause}", flow.name(case)));
        }
        let is_default_listed = cases.contains(&default);
        for (at, &case) in
            cases.iter().enumerate().filter(|(at, case)| cases.get(at + 1) != Some(case))
        {
            let through = |to: u32| {
                if to == default && !is_default_listed { falls_from(to) } else { Some(to) }
            };
            if let Some(to) =
                falls_from(case).and_then(through).filter(|to| cases.get(at + 1) != Some(to))
            {
                let (case, to) = (flow.name(case), flow.name(to));
                return self.fault(
                    switch,
                    format_args!("its case {case} falls through to {to}, which is not listed next"),
                );
            }
        }
    }

    /// A choice needs a merge instruction, unless one of its ways is already provided for.
    fn check_selections(&mut self, flow: &Flow<'_, 'm>, order: &[u32]) {
        let mut is_known = vec![false; flow.blocks.len()];
        for &block in order {
            let (declared, exit) = (flow.cfg.merges[block as usize], flow.exit(block));
            declared
                .iter()
                .filter(|to| **to != ABSENT)
                .for_each(|to| is_known[*to as usize] = true);
            if exit.op() == Op::Branch {
                continue;
            }
            let targets = flow.cfg.successors.of(block).iter();
            let new =
                targets.filter(|to| !std::mem::replace(&mut is_known[**to as usize], true)).count();
            let is_selection = declared[0] != ABSENT && declared[1] == ABSENT;
            let needs_merge = exit.op() == Op::Switch || new > 1;
            self.require(is_selection || !needs_merge, exit, "it needs an OpSelectionMerge");
        }
    }
}

/// Reverse postorder, from a search that takes the merge block, then the continue target, then the
/// branches in their order. The blocks that cannot be reached come first.
fn search_order(cfg: &Cfg) -> Vec<u32> {
    let mut edges = Lists::with_capacity(cfg.merges.len());
    for (declared, own) in cfg.merges.iter().zip(0..) {
        let all = declared.iter().chain(cfg.successors.of(own));
        all.rev().filter(|to| **to != ABSENT).for_each(|to| edges.push(*to));
        edges.close();
    }
    let blocks = 0..cfg.merges.len() as u32;
    let sources = blocks.clone().filter(|block| cfg.predecessors.of(*block).is_empty());
    let mut order = edges.postorder([0].into_iter().chain(sources).chain(blocks));
    order.reverse();
    order
}
