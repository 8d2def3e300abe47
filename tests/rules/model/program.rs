//! Interprets a function whose inputs are named global variables and whose outputs are its stores.

use super::{Device, Operation, Value, apply, apply_to_scalars};
use spvgen::{Inst, Module, Op, Section, View};

/// An instruction, with each operand as the index of another.
struct Step {
    op: Operation,
    args: Vec<usize>,
    literals: Vec<u32>,
    shape: Value,
}

pub struct Program {
    /// The name and shape of each input, in the order of the first values.
    pub inputs: Vec<(String, Value)>,
    steps: Vec<Step>,
    entry: usize,
    values: Vec<Value>,
}

impl Program {
    pub fn of(module: &Module) -> Program {
        let globals = module.section(Section::Globals).filter(|inst| inst.ty().is_some());
        let (inputs, rest): (Vec<View>, Vec<View>) =
            globals.partition(|inst| inst.op() == Op::Variable && inst.name().is_some());
        let mut all = [&inputs[..], &rest[..]].concat();
        let entry = all.len();
        for block in module.functions().next().unwrap().blocks() {
            all.push(*block);
            all.extend(block.insts());
        }
        let handles: Vec<Inst> = all.iter().map(|inst| inst.inst()).collect();
        let index = |arg: View| handles.iter().position(|inst| *inst == arg.inst());
        let step = |inst: &View| Step {
            op: inst.glsl_op().map_or(inst.op().into(), Operation::Glsl),
            args: inst.args().filter_map(index).collect(),
            literals: inst.literals().collect(),
            shape: inst.ty().map_or(Value::List(Vec::new()), Value::undefined),
        };
        let steps: Vec<Step> = all.iter().map(step).collect();
        let mut values: Vec<Value> = steps.iter().map(|step| step.shape.clone()).collect();
        for (value, inst) in values.iter_mut().zip(&all[..entry]) {
            if inst.op() != Op::Variable {
                *value = Value::of_constant(*inst);
            }
        }
        let names = inputs.iter().map(|input| input.name().unwrap());
        Program { inputs: names.zip(values.iter().cloned()).collect(), steps, entry, values }
    }

    pub fn run(&mut self, inputs: &[Value], device: &Device) -> Vec<Value> {
        self.values[..inputs.len()].clone_from_slice(inputs);
        let (mut outputs, mut block, mut at) = (Vec::new(), self.entry, self.entry);
        loop {
            at += 1;
            let step = &self.steps[at];
            let args = &step.args[..];
            let target = match step.op {
                Operation::Core(Op::Return) => return outputs,
                Operation::Core(Op::Phi | Op::SelectionMerge | Op::LoopMerge) => continue,
                Operation::Core(Op::Store) => {
                    outputs.push(self.values[args[1]].clone());
                    continue;
                }
                Operation::Core(Op::Branch) => args[0],
                Operation::Core(Op::BranchConditional) => {
                    args[if self.values[args[0]].scalar().unsigned() == 1 { 1 } else { 2 }]
                }
                _ => {
                    self.values[at] = self.compute(step, device);
                    continue;
                }
            };
            self.set_phis(block, target);
            (block, at) = (target, target);
        }
    }

    fn compute(&self, step: &Step, device: &Device) -> Value {
        let value = |i: usize| &self.values[step.args[i]];
        // The exhaustive runs spend their time in the first two arms, so those allocate nothing.
        match (step.op, &step.shape, &step.args[..]) {
            (Operation::Core(Op::Load), ..) => value(0).clone(),
            (_, Value::Scalar(to), [_, _]) if matches!(value(0), Value::Scalar(_)) => {
                apply_to_scalars(step.op, &[value(0).scalar(), value(1).scalar()], to.kind, device)
                    .into()
            }
            _ => {
                let args: Vec<&Value> = (0..step.args.len()).map(value).collect();
                apply(step.op, &args, &step.literals, &step.shape, device)
            }
        }
    }

    fn set_phis(&mut self, from: usize, block: usize) {
        let phis = self.steps[block + 1..].iter().take_while(|step| step.op == Op::Phi.into());
        let chosen = phis.map(|phi| phi.args.chunks(2).find(|pair| pair[1] == from).unwrap()[0]);
        let values: Vec<Value> = chosen.map(|source| self.values[source].clone()).collect();
        self.values[block + 1..][..values.len()].clone_from_slice(&values);
    }
}
