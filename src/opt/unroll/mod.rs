//! Fully unrolls loops that a test on constants brings to an end.
//!
//! Every iteration but the last is peeled off in front, and the loop's own blocks become the last.

mod count;
mod exits;

use super::Options;
use count::Test;
use rustc_hash::FxHashMap;
use spvgen::analysis::{Construct, Constructs, Dominators};
use spvgen::ir::{BlockPlace, BlockView, SideTable};
use spvgen::pass::{Budget, Changed, Context};
use spvgen::spv::{Decoration, LoopControl};
use spvgen::{Block, Function, Inst, Module, Op, Result, View, operands};

/// The most instructions that one loop may become.
const MOST_INSTRUCTIONS: usize = 16_384;
/// The same for all the loops together that a module is invalid without unrolling.
pub const MOST_FORCED: usize = 1 << 20;
/// Each sweep takes the innermost chosen loops, and costs as much as the function is long.
const MOST_SWEEPS: usize = 8;
/// How many instructions may be run, in all, for loops that turn out not to unroll.
const MOST_WASTED: usize = 1 << 16;
/// After that, loops are tried only as far as this.
const MOST_INSTRUCTIONS_AFTER_WASTE: usize = 128;

/// What the module's loops may still cost.
enum Limits<'a> {
    ByChoice { growth: Budget, wasted: usize },
    Forced { left: &'a mut usize },
}

impl Limits<'_> {
    /// The most instructions that the next loop may become.
    fn instructions(&self) -> usize {
        match self {
            Limits::ByChoice { growth, wasted: ..=MOST_WASTED } => {
                MOST_INSTRUCTIONS.min(growth.remaining())
            }
            Limits::ByChoice { growth, .. } => {
                MOST_INSTRUCTIONS_AFTER_WASTE.min(growth.remaining())
            }
            Limits::Forced { left } => **left,
        }
    }

    fn spend(&mut self, instructions: usize) -> bool {
        match self {
            Limits::ByChoice { growth, .. } => growth.spend(instructions),
            Limits::Forced { left } => {
                left.checked_sub(instructions).map(|rest| **left = rest).is_some()
            }
        }
    }

    fn waste(&mut self, steps: usize) {
        match self {
            Limits::ByChoice { wasted, .. } => *wasted += steps,
            Limits::Forced { left } => **left = left.saturating_sub(steps / 16),
        }
    }
}

struct Loop<'a> {
    header: Block,
    blocks: &'a [Block],
    latch: Block,
    merge: Block,
    /// Each phi of the header, its first value, and its value from the back edge.
    phis: Vec<(Inst, Inst, Inst)>,
}

pub fn run(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    let mut limits = Limits::ByChoice { growth: cx.budget(), wasted: 0 };
    cx.each_function(|module, function| sweeps(module, function, &is_marked, &mut limits).map(drop))
}

/// Unrolls the loops with these headers whatever their controls say, out of `left` instructions.
pub fn force(module: &mut Module, headers: &SideTable<()>, left: &mut usize) -> Result<bool> {
    let (mut limits, mut changed) = (Limits::Forced { left }, false);
    let is_chosen = |block: BlockView| headers.contains(block) && block.continue_target().is_some();
    for function in Vec::from_iter(module.functions().map(|function| function.handle())) {
        changed |= sweeps(module, function, &is_chosen, &mut limits)?;
    }
    Ok(changed)
}

fn is_marked(header: BlockView<'_>) -> bool {
    let control = header
        .merge_inst()
        .filter(|merge| merge.op() == Op::LoopMerge)
        .and_then(|merge| merge.enumerant(2));
    control.is_some_and(|control: LoopControl| control.contains(LoopControl::Unroll))
}

fn sweeps(
    module: &mut Module,
    function: Function,
    is_chosen: &impl Fn(BlockView<'_>) -> bool,
    limits: &mut Limits,
) -> Result<bool> {
    for done in 0..MOST_SWEEPS {
        if !module.view(function).blocks().any(is_chosen)
            || !module.is_structured()
            || !sweep(module, function, is_chosen, limits)?
        {
            return Ok(done > 0);
        }
    }
    Ok(true)
}

fn sweep(
    module: &mut Module,
    function: Function,
    is_chosen: &impl Fn(BlockView<'_>) -> bool,
    limits: &mut Limits,
) -> Result<bool> {
    module.remove_unreachable_blocks(function)?;
    let constructs = module.analysis::<Constructs>(function);
    let dominators = module.analysis::<Dominators>(function);
    let order: Vec<Block> = constructs.order().collect();
    let ranks: FxHashMap<Block, usize> = order.iter().copied().zip(0..).collect();
    let (mut first_unrolled, mut lost_structure) = (order.len(), false);
    let mut copies = SideTable::new();
    for (rank, header) in order.iter().enumerate().rev() {
        let Some(own) = constructs.headed_by(*header).filter(|_| is_chosen(module.view(*header)))
        else {
            continue;
        };
        let Some(blocks) = ranks
            .get(&own.merge)
            .filter(|end| **end <= first_unrolled)
            .and_then(|end| order.get(rank..*end))
        else {
            continue;
        };
        let most = limits.instructions();
        let size =
            blocks.iter().flat_map(|block| module.view(*block).insts()).take(most + 1).count();
        let mut steps = size;
        let plan = || {
            let found = Loop::of(module, &constructs, own, blocks)?;
            let tests = found.tests(module, &constructs, &dominators);
            let (test, repeats) =
                found.first_to_leave(module, &tests, most / size.max(1), &mut steps)?;
            let is_plain = found.is_plain(module, &constructs, own, test);
            (is_plain || found.can_close(module)).then_some((found, test, repeats, is_plain))
        };
        let plan = (size <= most).then(plan).flatten();
        match plan.filter(|(_, _, repeats, _)| limits.spend(size * repeats)) {
            Some((found, test, repeats, is_plain)) => {
                if !is_plain {
                    found.close(module)?;
                }
                found.unroll(module, test, repeats, !is_plain, &mut copies)?;
                (first_unrolled, lost_structure) = (rank, lost_structure || !is_plain);
            }
            None => limits.waste(steps),
        }
    }
    if first_unrolled == order.len() {
        return Ok(false);
    }
    module.remove_unreachable_blocks(function)?;
    if lost_structure {
        module.structurize(function)?;
    }
    Ok(true)
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

impl<'a> Loop<'a> {
    fn of(
        module: &Module,
        constructs: &Constructs,
        own: Construct,
        blocks: &'a [Block],
    ) -> Option<Loop<'a>> {
        let is_inside = |block: &Block| constructs.contains(own, *block);
        let latch = only(constructs.cfg().predecessors(own.header).filter(is_inside))?;
        let values = |phi: View| {
            let from = |back: bool| {
                only(phi.incoming().filter(|(_, source)| (source.handle() == latch) == back))
            };
            // The values that take its place in the copies would not be marked.
            (!phi.has(Decoration::NonUniform)).then_some(())?;
            Some((phi.inst(), from(false)?.0.inst(), from(true)?.0.inst()))
        };
        let phis = module.view(own.header).phis().map(values).collect::<Option<_>>()?;
        let found = Loop { header: own.header, blocks, latch, merge: own.merge, phis };
        blocks.iter().all(is_inside).then_some(found)
    }

    /// Whether the test is its only way out and nothing continues, so that no construct within
    /// depends on the loop.
    fn is_plain(
        &self,
        module: &Module,
        constructs: &Constructs,
        own: Construct,
        test: Test,
    ) -> bool {
        let cfg = constructs.cfg();
        let exits = cfg.predecessors(own.merge).filter(|source| constructs.contains(own, *source));
        let Some(tested) = only(exits).filter(|_| test.leave == own.merge) else { return false };
        let is_on_spine = |block: Block| {
            block == own.header
                || (constructs.innermost(block) == Some(own)
                    && constructs.headed_by(block).is_none())
        };
        let falls_through = |block: Block| {
            is_on_spine(block) && (block == tested || cfg.successors(block).len() == 1)
        };
        let continues_once = |target| {
            target == own.header || only(cfg.predecessors(target)).is_some_and(falls_through)
        };
        module.view(test.branch).block().is_some_and(|block| block.handle() == tested)
            && own.continue_target.is_some_and(continues_once)
            && falls_through(own.header)
            && falls_through(tested)
    }

    /// With `has_breaks`, the copies may leave too, and the caller must restore the structure.
    fn unroll(
        &self,
        module: &mut Module,
        test: Test,
        repeats: usize,
        has_breaks: bool,
        copies: &mut SideTable<Inst>,
    ) -> Result<()> {
        let (Some(merge), Some(back_edge)) =
            (module.view(self.header).merge_inst(), module.view(self.latch).terminator())
        else {
            return Ok(());
        };
        let entries = module
            .view(self.header)
            .users()
            .filter(|user| user.op() != Op::Phi && *user != merge && *user != back_edge);
        let mut entries: Vec<Inst> = entries.map(View::inst).collect();
        let (merge, back_edge) = (merge.inst(), back_edge.inst());
        let selection =
            module.view(test.branch).prev().filter(|own| own.op() == Op::SelectionMerge);
        selection.map(View::inst).into_iter().try_for_each(|own| module.erase(own))?;
        let leaving = if has_breaks { self.leaving_values(module) } else { Vec::new() };
        let mut values: Vec<Inst> = self.phis.iter().map(|(_, first, _)| *first).collect();
        for _ in 0..repeats {
            copies.clear();
            copies.insert(merge, merge);
            self.phis
                .iter()
                .zip(&values)
                .for_each(|((phi, ..), value)| _ = copies.insert(*phi, *value));
            module.clone_blocks(self.blocks, BlockPlace::Before(self.header), copies)?;
            let copy = |old: Inst| copies.get(old).copied().unwrap_or(old);
            let (header, own_header) = (self.header.inst(), copy(self.header.inst()));
            for entry in std::mem::replace(&mut entries, vec![copy(back_edge)]) {
                module.remap_operands(entry, |old| if old == header { own_header } else { old })?;
            }
            module.redefine(
                copy(test.branch),
                Op::Branch,
                None,
                operands![copy(test.stay.inst())],
            )?;
            module.remap_operands(
                copy(back_edge),
                |old| if old == own_header { header } else { old },
            )?;
            for (phi, value, source) in &leaving {
                module.push_operands(*phi, operands![copy(*value), copy(*source)])?;
            }
            values = self.phis.iter().map(|(.., next)| copy(*next)).collect();
        }
        for ((phi, ..), value) in self.phis.iter().zip(values) {
            module.forward_value(*phi, value)?;
        }
        module.erase(merge)?;
        module.redefine(test.branch, Op::Branch, None, operands![test.leave])
    }
}
