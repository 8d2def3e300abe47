//! Runs the modules of `flow` and the tangles of `shapes`, which may loop for ever and so cannot go to a driver.

use super::hash;
use spvgen::ir::{BlockView, FunctionView};
use spvgen::{Inst, Module, Op, View};
use std::collections::HashMap;

/// Why a run stopped early.
#[derive(Debug, PartialEq)]
enum Stop {
    Killed,
    /// It ran out of steps or reached `OpUnreachable`, so what follows is not known.
    Open,
}

struct Machine {
    seed: u64,
    steps: u32,
    sent: Vec<u32>,
    /// For a tangle: one in this many comparisons is false.
    odds: Option<u32>,
}

/// How many blocks of a tangle a run follows.
const LONGEST_WALK: usize = 6_000;

/// The results of a call so far, and what its variables hold.
#[derive(Default)]
struct Frame(HashMap<Inst, u32>);

impl Frame {
    fn get(&self, value: View) -> u32 {
        match value.op() {
            Op::Undef => 0xdead,
            _ if value.is_global() => value.constant_bits().unwrap_or(0) as u32,
            _ => self.0[&value.inst()],
        }
    }
}

impl Machine {
    fn call(&mut self, function: FunctionView, arguments: &[u32]) -> Result<u32, Stop> {
        let parameters = function.parameters().map(View::inst);
        let mut frame = Frame(parameters.zip(arguments.iter().copied()).collect());
        let (mut previous, mut block) = (None::<BlockView>, function.entry_block().unwrap());
        loop {
            self.steps = self.steps.checked_sub(1).ok_or(Stop::Open)?;
            let chosen = |phi: View| {
                let (value, _) = phi.incoming().find(|(_, from)| Some(*from) == previous).unwrap();
                (phi.inst(), frame.get(value))
            };
            let phis: Vec<_> = block.phis().map(chosen).collect();
            frame.0.extend(phis);
            for inst in block.insts().filter(|inst| inst.op() != Op::Phi && !inst.op().is_merge()) {
                let value = |index| frame.get(inst.arg(index).unwrap());
                let target = match inst.op() {
                    Op::Return => return Ok(0),
                    Op::ReturnValue => return Ok(value(0)),
                    Op::Kill => return Err(Stop::Killed),
                    Op::Unreachable => return Err(Stop::Open),
                    Op::Branch => 0,
                    Op::BranchConditional => 2 - value(0) as usize,
                    Op::Switch => (3..inst.operand_count())
                        .step_by(2)
                        .find(|case| inst.literal(case - 1) == Some(value(0)))
                        .unwrap_or(1),
                    _ => {
                        self.step(inst, &mut frame)?;
                        continue;
                    }
                };
                (previous, block) = (Some(block), inst.arg(target).unwrap().as_block().unwrap());
            }
        }
    }

    fn step(&mut self, inst: View, frame: &mut Frame) -> Result<(), Stop> {
        let values = inst.args().skip(usize::from(inst.op() == Op::FunctionCall));
        let values: Vec<u32> = values.map(|value| frame.get(value)).collect();
        let result = match (inst.op(), &values[..]) {
            (Op::FunctionCall, _) => self.call(inst.callee().unwrap(), &values)?,
            // A tangle's own arithmetic would soon give only zero.
            (Op::IMul, &[_, _]) if self.sent.len() == LONGEST_WALK => return Err(Stop::Open),
            (Op::IMul, &[a, b]) => {
                self.sent.push(a);
                hash((self.seed, inst.inst(), a, b)) as u32
            }
            (Op::ULessThan, &[_, b]) if let Some(odds) = self.odds => (b % odds != 0).into(),
            (Op::Store, &[_, value]) if inst.arg(0).unwrap().op() == Op::AccessChain => {
                self.sent.push(value);
                0
            }
            (Op::ControlBarrier, _) => 0,
            (Op::Store, &[_, value]) => {
                frame.0.insert(inst.arg(0).unwrap().inst(), value);
                0
            }
            (Op::AtomicExchange, &[.., value]) => {
                self.sent.push(value);
                hash((self.seed, self.sent.len())) as u32 % 4
            }
            (Op::Variable | Op::Undef, []) | (Op::AccessChain, _) => 0xdead,
            (Op::Variable | Op::Load | Op::CopyObject, &[value]) => value,
            (Op::IAdd, &[a, b]) => a.wrapping_add(b),
            (Op::ULessThan, &[a, b]) => (a < b).into(),
            (Op::UGreaterThanEqual, &[a, b]) => (a >= b).into(),
            (Op::IEqual | Op::LogicalEqual, &[a, b]) => (a == b).into(),
            (Op::LogicalAnd, &[a, b]) => a & b & 1,
            (Op::LogicalOr, &[a, b]) => (a | b) & 1,
            (Op::LogicalNot, &[a]) => !a & 1,
            (Op::Select, &[which, a, b]) => [b, a][which as usize & 1],
            _ => panic!("cannot run `{inst}`"),
        };
        frame.0.insert(inst.inst(), result);
        Ok(())
    }
}

fn run(module: &Module, seed: u64, steps: u32, odds: Option<u32>) -> (Vec<u32>, Result<u32, Stop>) {
    let mut machine = Machine { seed, steps, sent: Vec::new(), odds };
    let end = machine.call(module.entry_points().next().unwrap().function(), &[]);
    (machine.sent, end)
}

/// Whether a tangle and its edited clone pass the same values through the same blocks, on walks
/// that turn aside often and seldom.
pub fn compare_tangles(before: &Module, after: &Module) -> Result<(), String> {
    for (odds, seed) in [2, 30, 500, 1_000, 5_000].into_iter().zip(0..) {
        let [expected, actual] = [before, after].map(|own| run(own, seed, 10_000_000, Some(odds)));
        if expected != actual {
            return Err(format!("the walks with odds of one in {odds} differ"));
        }
    }
    Ok(())
}

/// Whether both send the same values for the same answers, as far as `before` is defined.
pub fn compare(before: &Module, after: &Module) -> Result<(), String> {
    for seed in 0..6 {
        let (expected, actual) = (run(before, seed, 100, None), run(after, seed, 1500, None));
        let is_open = expected.1 == Err(Stop::Open);
        if expected != actual && !(is_open && actual.0.starts_with(&expected.0)) {
            return Err(format!("expected {expected:?}, but got {actual:?}"));
        }
    }
    Ok(())
}
