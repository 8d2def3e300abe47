//! Fully unrolls loops marked `Unroll` whose only exit is a test that constants decide.
//!
//! Every iteration but the last is peeled off in front. The loop's own blocks become the last, so
//! the values that are used after it stay where they are.

use super::Options;
use super::dead_branches::target_for;
use super::simplify::{Freedom, freedom};
use rustc_hash::{FxHashMap, FxHashSet};
use spvgen::analysis::{Construct, Constructs};
use spvgen::ir::{BlockPlace, BlockView, SideTable};
use spvgen::pass::{Budget, Changed, Context};
use spvgen::semantics::Value;
use spvgen::spv::{Decoration, LoopControl};
use spvgen::{Block, Function, Inst, Module, Op, Result, View, operands};

/// The most instructions that one loop may become.
const MOST_INSTRUCTIONS: usize = 16_384;
/// Each sweep takes the innermost marked loops, and costs as much as the function is long.
const MOST_SWEEPS: usize = 8;
/// How many instructions may be run, in all, for loops that turn out not to unroll.
const MOST_WASTED: usize = 1 << 16;
/// After that, loops are tried only as far as this.
const MOST_INSTRUCTIONS_AFTER_WASTE: usize = 128;

/// What the module's loops may still cost.
struct Limits {
    growth: Budget,
    wasted: usize,
}

impl Limits {
    /// The most instructions that the next loop may become.
    fn instructions(&self) -> usize {
        let is_thrifty = self.wasted > MOST_WASTED;
        let most = if is_thrifty { MOST_INSTRUCTIONS_AFTER_WASTE } else { MOST_INSTRUCTIONS };
        most.min(self.growth.remaining())
    }
}

struct Loop<'a> {
    header: Block,
    blocks: &'a [Block],
    latch: Block,
    /// The conditional branch that leaves the loop, and its two targets.
    test: Inst,
    exit: Block,
    stay: Block,
    /// Each phi of the header, its first value, and its value from the back edge.
    phis: Vec<(Inst, Inst, Inst)>,
}

pub fn run(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    let mut copies = SideTable::new();
    let mut limits = Limits { growth: cx.budget(), wasted: 0 };
    cx.each_function(|module, function| {
        for _ in 0..MOST_SWEEPS {
            if !sweep(module, function, &mut copies, &mut limits)? {
                break;
            }
            module.remove_unreachable_blocks(function)?;
        }
        Ok(())
    })
}

fn is_marked(header: BlockView<'_>) -> bool {
    let control = header
        .merge_inst()
        .filter(|merge| merge.op() == Op::LoopMerge)
        .and_then(|merge| merge.enumerant(2));
    control.is_some_and(|control: LoopControl| control.contains(LoopControl::Unroll))
}

fn sweep(
    module: &mut Module,
    function: Function,
    copies: &mut SideTable<Inst>,
    limits: &mut Limits,
) -> Result<bool> {
    if !module.view(function).blocks().any(is_marked) || !module.is_structured() {
        return Ok(false);
    }
    module.remove_unreachable_blocks(function)?;
    let constructs = module.analysis::<Constructs>(function);
    let order: Vec<Block> = constructs.order().collect();
    let ranks: FxHashMap<Block, usize> = order.iter().copied().zip(0..).collect();
    let mut first_unrolled = order.len();
    for (rank, header) in order.iter().enumerate().rev() {
        let Some(own) = constructs.headed_by(*header).filter(|_| is_marked(module.view(*header)))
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
        let found = (size <= most).then(|| Loop::of(module, &constructs, own, blocks)).flatten();
        let mut steps = size;
        let repeats = found
            .as_ref()
            .and_then(|own| own.count_repeats(module, most / size.max(1), &mut steps));
        match found.zip(repeats).filter(|(_, repeats)| limits.growth.spend(size * repeats)) {
            Some((found, repeats)) => {
                found.unroll(module, repeats, copies)?;
                first_unrolled = rank;
            }
            None => limits.wasted += steps,
        }
    }
    Ok(first_unrolled < order.len())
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
        let (cfg, header) = (constructs.cfg(), module.view(own.header));
        let latch =
            only(cfg.predecessors(own.header).filter(|source| constructs.contains(own, *source)))?;
        let exit = header.merge_block()?;
        let tested =
            only(cfg.predecessors(own.merge).filter(|source| constructs.contains(own, *source)))?;
        let test =
            module.view(tested).terminator().filter(|test| test.op() == Op::BranchConditional)?;
        let stay = only(module.view(tested).successors().filter(|next| *next != exit))?;
        // Without the loop around them, nested constructs could not break or continue.
        let is_on_spine = |block: Block| {
            block == own.header
                || (constructs.innermost(block) == Some(own)
                    && constructs.headed_by(block).is_none())
        };
        let falls_through = |block: Block| {
            is_on_spine(block) && (block == tested || cfg.successors(block).len() == 1)
        };
        let continue_target = own.continue_target?;
        let continues_once = continue_target == own.header
            || only(cfg.predecessors(continue_target)).is_some_and(falls_through);
        if !(continues_once
            && falls_through(own.header)
            && falls_through(tested)
            && blocks.iter().all(|block| constructs.contains(own, *block)))
        {
            return None;
        }
        let values = |phi: View| {
            let from = |back: bool| {
                only(phi.incoming().filter(|(_, source)| (source.handle() == latch) == back))
            };
            // The values that take its place in the copies would not be marked.
            (!phi.has(Decoration::NonUniform)).then_some(())?;
            Some((phi.inst(), from(false)?.0.inst(), from(true)?.0.inst()))
        };
        let phis = header.phis().map(values).collect::<Option<_>>()?;
        Some(Loop {
            header: own.header,
            blocks,
            latch,
            test: test.inst(),
            exit: exit.handle(),
            stay: stay.handle(),
            phis,
        })
    }

    /// How often the back edge is taken, if that is less than `most`, found by running what the
    /// test depends on. Adds the instructions that it ran to `cost`.
    fn count_repeats(&self, module: &Module, most: usize, cost: &mut usize) -> Option<usize> {
        let insts = self.blocks.iter().flat_map(|block| module.view(*block).insts());
        let own: FxHashSet<Inst> = insts.clone().map(View::inst).collect();
        let back_values: FxHashMap<Inst, Inst> =
            self.phis.iter().map(|(phi, _, next)| (*phi, *next)).collect();
        let (mut needed, mut work) =
            (FxHashSet::default(), Vec::from_iter(module.view(self.test).arg(0)));
        while let Some(value) = work.pop() {
            if own.contains(&value.inst()) && needed.insert(value.inst()) {
                match back_values.get(&value.inst()) {
                    Some(next) => work.push(module.view(*next)),
                    None => work.extend(value.args()),
                }
            }
        }
        let is_step = |inst: &View| {
            needed.contains(&inst.inst()) && inst.op() != Op::Phi && freedom(*inst) != Freedom::None
        };
        let steps: Vec<View> = insts.filter(is_step).collect();

        let known = |values: &FxHashMap<Inst, Option<Value>>, value: View| {
            values.get(&value.inst()).map_or_else(|| Value::of(value), Option::clone)
        };
        let firsts = self.phis.iter().map(|(phi, first, _)| (*phi, Value::of(module.view(*first))));
        let (mut values, test) = (firsts.collect(), module.view(self.test));
        for repeats in 0..most {
            *cost += steps.len() + self.phis.len();
            for step in &steps {
                let value = Value::computed_by(*step, |arg| known(&values, arg));
                values.insert(step.inst(), value);
            }
            if target_for(test, known(&values, test.arg(0)?)?.bits(module)?)? == self.exit {
                return Some(repeats);
            }
            let nexts =
                self.phis.iter().map(|(phi, _, next)| (*phi, known(&values, module.view(*next))));
            values = nexts.collect();
        }
        None
    }

    fn unroll(
        &self,
        module: &mut Module,
        repeats: usize,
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
                copy(self.test),
                Op::Branch,
                None,
                operands![copy(self.stay.inst())],
            )?;
            module.set_operands(copy(back_edge), operands![header])?;
            values = self.phis.iter().map(|(.., next)| copy(*next)).collect();
        }
        for ((phi, ..), value) in self.phis.iter().zip(values) {
            module.forward_value(*phi, value)?;
        }
        module.erase(merge)?;
        module.redefine(self.test, Op::Branch, None, operands![self.exit])
    }
}
