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
use spvgen::pass::{Changed, Context};
use spvgen::spv::LoopControl;
use spvgen::{Block, Function, Inst, Module, Op, Operand, Result, View, operands};

/// The most instructions that one loop may become.
const MOST_INSTRUCTIONS: usize = 16_384;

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
    cx.each_function(|module, function| {
        // Each sweep takes the innermost marked loops.
        while sweep(module, function, &mut copies)? {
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

fn sweep(module: &mut Module, function: Function, copies: &mut SideTable<Inst>) -> Result<bool> {
    if !module.view(function).blocks().any(is_marked)
        || !module.has_capability(spvgen::spv::Capability::Shader)
    {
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
        let Some(found) = Loop::of(module, &constructs, own, blocks) else { continue };
        if let Some(repeats) = found.count_repeats(module)? {
            found.unroll(module, repeats, copies)?;
            first_unrolled = rank;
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

    /// How often the back edge is taken, found by running what the test depends on.
    fn count_repeats(&self, module: &mut Module) -> Result<Option<usize>> {
        let insts = self.blocks.iter().flat_map(|block| module.view(*block).insts());
        let most = MOST_INSTRUCTIONS / insts.clone().count().max(1);
        let back_values: FxHashMap<Inst, Inst> =
            self.phis.iter().map(|(phi, _, next)| (*phi, *next)).collect();
        let (mut needed, mut work) =
            (FxHashSet::default(), Vec::from_iter(module.view(self.test).arg(0)));
        while let Some(value) = work.pop() {
            if value.block().is_some()
                && needed.len() < MOST_INSTRUCTIONS
                && needed.insert(value.inst())
            {
                match back_values.get(&value.inst()) {
                    Some(next) => work.push(module.view(*next)),
                    None => work.extend(value.args()),
                }
            }
        }
        let is_step = |inst: &View| {
            needed.contains(&inst.inst()) && inst.op() != Op::Phi && freedom(*inst) != Freedom::None
        };
        let steps: Vec<Inst> = insts.filter(is_step).map(View::inst).collect();

        let mut values: FxHashMap<Inst, Inst> =
            self.phis.iter().map(|(phi, first, _)| (*phi, *first)).collect();
        let known = |values: &FxHashMap<Inst, Inst>, value: Inst| {
            values.get(&value).copied().unwrap_or(value)
        };
        for repeats in 0..most {
            for step in &steps {
                let view = module.view(*step);
                let operands: Vec<Operand> = view
                    .operands()
                    .map(|operand| operand.id().map_or(operand, |id| known(&values, id).into()))
                    .collect();
                let Some(ty) = view.ty().map(|ty| ty.handle()) else { return Ok(None) };
                values.insert(*step, module.evaluate(view.op(), ty, &operands)?.unwrap_or(*step));
            }
            let test = module.view(self.test);
            let condition = test.arg(0).and_then(|condition| {
                module.view(known(&values, condition.inst())).constant_bits()
            });
            match condition.and_then(|bits| target_for(test, bits)) {
                None => break,
                Some(target) if target == self.exit => return Ok(Some(repeats)),
                Some(_) => {
                    values = self
                        .phis
                        .iter()
                        .map(|(phi, _, next)| (*phi, known(&values, *next)))
                        .collect()
                }
            }
        }
        Ok(None)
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
