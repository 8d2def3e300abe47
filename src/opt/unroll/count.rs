//! How often a loop repeats.

use super::super::dead_branches::target_for;
use super::super::simplify::{Freedom, freedom};
use super::Loop;
use rustc_hash::{FxHashMap, FxHashSet};
use spvgen::analysis::{Constructs, Dominators};
use spvgen::semantics::Value;
use spvgen::{Block, Inst, Module, Op, View};

/// How many of a loop's tests are tried.
const MOST_TESTS: usize = 4;

/// A conditional branch that every iteration passes, one way of which never comes round again.
#[derive(Clone, Copy)]
pub struct Test {
    pub branch: Inst,
    pub stay: Block,
    pub leave: Block,
}

impl Loop<'_> {
    /// The earliest and latest tests, which is where front ends put a loop's own.
    pub fn tests(
        &self,
        module: &Module,
        constructs: &Constructs,
        dominators: &Dominators,
    ) -> Vec<Test> {
        let (mut repeating, mut work) = (FxHashSet::from_iter([self.header]), vec![self.latch]);
        while let Some(block) = work.pop() {
            if repeating.insert(block) {
                work.extend(constructs.cfg().predecessors(block));
            }
        }
        let always_run = std::iter::successors(Some(self.latch), |block| {
            dominators.immediate(*block).filter(|_| *block != self.header)
        });
        let is_own = |block: &Block| {
            *block == self.header
                || (constructs.enclosing_loop(*block).is_some_and(|own| own.header == self.header)
                    && module.view(*block).continue_target().is_none())
        };
        let test_of = |block: Block| {
            let branch =
                module.view(block).terminator().filter(|it| it.op() == Op::BranchConditional)?;
            let [a, b] = [1, 2].map(|at| Some(branch.arg(at)?.as_block()?.handle()));
            let (stay, leave) = if repeating.contains(&a?) { (a?, b?) } else { (b?, a?) };
            (!repeating.contains(&leave)).then_some(Test { branch: branch.inst(), stay, leave })
        };
        let mut tests: Vec<Test> = always_run.filter(is_own).filter_map(test_of).collect();
        tests.reverse();
        if tests.len() > MOST_TESTS {
            tests.drain(MOST_TESTS / 2..tests.len() - MOST_TESTS / 2);
        }
        tests
    }

    /// The test that ends the loop soonest, and how often the back edge is taken before, if that is
    /// less than `most`. Adds the instructions that it ran to `cost`.
    pub fn first_to_leave(
        &self,
        module: &Module,
        tests: &[Test],
        most: usize,
        cost: &mut usize,
    ) -> Option<(Test, usize)> {
        tests.iter().fold(None, |best, test| {
            let most = best.map_or(most, |(_, repeats)| repeats);
            self.count_repeats(module, *test, most, cost).map(|own| (*test, own)).or(best)
        })
    }

    /// Runs what the test depends on.
    fn count_repeats(
        &self,
        module: &Module,
        test: Test,
        most: usize,
        cost: &mut usize,
    ) -> Option<usize> {
        let branch = module.view(test.branch);
        let insts = self.blocks.iter().flat_map(|block| module.view(*block).insts());
        let own: FxHashSet<Inst> = insts.clone().map(View::inst).collect();
        let back_values: FxHashMap<Inst, Inst> =
            self.phis.iter().map(|(phi, _, next)| (*phi, *next)).collect();
        let (mut needed, mut work) = (FxHashSet::default(), Vec::from_iter(branch.arg(0)));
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
        let mut values = firsts.collect();
        for repeats in 0..most {
            *cost += steps.len() + self.phis.len();
            for step in &steps {
                let value = Value::computed_by(*step, |arg| known(&values, arg));
                values.insert(step.inst(), value);
            }
            if target_for(branch, known(&values, branch.arg(0)?)?.bits(module)?)? == test.leave {
                return Some(repeats);
            }
            let nexts =
                self.phis.iter().map(|(phi, _, next)| (*phi, known(&values, module.view(*next))));
            values = nexts.collect();
        }
        None
    }
}
