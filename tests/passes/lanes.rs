//! What the analyses claim of random graphs of gotos is checked by running each invocation.

use crate::{function, sketch};
use spvgen::analysis::{Among, Ranges, Uniformity};
use spvgen::pass::Pipeline;
use spvgen::{Inst, Module, Op, View};
use std::collections::HashMap;
use std::fmt::Write;
use testkit::Rng;

/// Blocks that compute on four registers and branch on them. Few look at the invocation's id.
fn random_code(rng: &mut Rng) -> String {
    let mut text = "OpEntryPoint GLCompute %main \"main\"; OpExecutionMode %main LocalSize 8 1 1
        OpDecorate %index BuiltIn LocalInvocationIndex; %in = OpTypePointer Input %u32
        %index = OpVariable %in Input; %local = OpTypePointer Function %u32; %id = OpLoad %u32 %index\n"
        .to_string();
    (0..8).for_each(|own| writeln!(text, "%k{own} = OpConstant %u32 {own}").unwrap());
    (0..4).for_each(|own| {
        writeln!(text, "%r{own} = OpVariable %local Function; OpStore %r{own} %k{own}").unwrap()
    });
    text += "OpBranch %b0\n";
    let count = rng.usize(3..12);
    for at in 0..count {
        let [to, from, tested] = [(); 3].map(|()| rng.u8(..4));
        let op = rng.choice(["IAdd", "IAdd", "ISub", "IMul", "BitwiseAnd"]).unwrap();
        let test = rng.choice(["ULessThan", "SGreaterThanEqual", "INotEqual"]).unwrap();
        let [step, limit] = [(); 2].map(|()| match rng.u8(..9) {
            8 => "%id".to_string(),
            own => format!("%k{own}"),
        });
        let (next, other) = (rng.usize(at + 1..=count.min(at + 2)), rng.usize(..=count));
        let exit = match rng.u8(..4) {
            0 => format!("OpBranch %b{next}"),
            _ if next == other => "OpReturn".to_string(),
            _ => format!("OpBranchConditional #c %b{other} %b{next}"),
        };
        let block = format!(
            "%b{at} = OpLabel; #a = OpLoad %u32 %r{from}; #b = Op{op} %u32 #a {step}; OpStore %r{to} #b
             #t = OpLoad %u32 %r{tested}; #c = Op{test} %bool #t {limit}; {exit}\n"
        );
        text += &block.replace('#', &format!("%b{at}_"));
    }
    text + &format!("%b{count} = OpLabel; %last = OpLoad %u32 %r0; %seen = OpIAdd %u32 %last %k1")
}

/// The values that one invocation computes, in order, and whether it came to its end.
fn run(module: &Module, id: u32, ranges: &Ranges) -> (Vec<(Inst, u32)>, bool) {
    let (mut values, mut trace) = (HashMap::<Inst, u32>::new(), Vec::new());
    let mut block = module.view(function(module, "main")).entry_block().unwrap();
    let mut from = block;
    for _ in 0..60 {
        let before = values.clone();
        for inst in block.insts() {
            let source = if inst.op() == Op::Phi { &before } else { &values };
            let of = |own: View| {
                own.constant_bits().map_or_else(|| source[&own.inst()], |bits| bits as u32)
            };
            let arg = |at| of(inst.arg(at).unwrap());
            let result = match inst.op() {
                Op::Variable => continue,
                Op::Phi => of(inst.incoming().find(|(_, own)| *own == from).unwrap().0),
                Op::Load if inst.arg(0).unwrap().is_global() => id,
                Op::Load => arg(0),
                Op::IAdd => arg(0).wrapping_add(arg(1)),
                Op::ISub => arg(0).wrapping_sub(arg(1)),
                Op::IMul => arg(0).wrapping_mul(arg(1)),
                Op::BitwiseAnd => arg(0) & arg(1),
                Op::ULessThan => (arg(0) < arg(1)).into(),
                Op::SGreaterThanEqual => (arg(0) as i32 >= arg(1) as i32).into(),
                Op::INotEqual => (arg(0) != arg(1)).into(),
                Op::Store => {
                    values.insert(inst.arg(0).unwrap().inst(), arg(1));
                    continue;
                }
                Op::Return => return (trace, true),
                op => {
                    let way = if op == Op::Branch { 0 } else { 2 - arg(0) as usize };
                    (from, block) = (block, inst.arg(way).unwrap().as_block().unwrap());
                    break;
                }
            };
            for operand in inst.args().filter(|_| inst.op() != Op::Phi) {
                let range = ranges.at(operand, block.handle());
                assert!(
                    range.is_none_or(|own| own.contains(of(operand).into())),
                    "{operand} in {inst}: {range:?}"
                );
            }
            values.insert(inst.inst(), result);
            trace.push((inst.inst(), result));
        }
    }
    (trace, false)
}

/// Where the flow is uniform, all invocations go the same way and see the same uniform values.
/// Gives how many of those they saw.
fn check(module: &Module) -> usize {
    let uniformity = module.module_analysis::<Uniformity>();
    let ranges = module.analysis::<Ranges>(function(module, "main"));
    let shared = |(inst, value): (Inst, u32)| {
        let view = module.view(inst);
        let is_uniform = uniformity.of(view).is_uniform(Among::Group);
        uniformity
            .of_flow(view)
            .is_uniform(Among::Group)
            .then_some((inst, is_uniform.then_some(value)))
    };
    let runs = (0..8).map(|id| run(module, id, &ranges)).map(|(trace, has_ended)| {
        (Vec::from_iter(trace.into_iter().filter_map(shared)), has_ended)
    });
    let runs = Vec::from_iter(runs);
    let longest = runs.iter().map(|(trace, _)| trace).max_by_key(|trace| trace.len()).unwrap();
    for (trace, has_ended) in &runs {
        assert!(longest.starts_with(trace) && (!has_ended || trace == longest), "{module:?}");
    }
    longest.iter().filter(|(_, value)| value.is_some()).count()
}

#[test]
fn claims_hold_in_random_graphs() {
    let (seeds, mut uniform) = (testkit::programs::seeds(testkit::effort(600) as u64), 0);
    for seed in seeds.clone() {
        let mut module = sketch(&random_code(&mut Rng::with_seed(seed)));
        uniform += check(&module);
        let promote = spvgen::opt::pass("promote", &Default::default()).unwrap();
        Pipeline::new().then(promote).run(&mut module).unwrap();
        uniform += check(&module);
    }
    assert!(uniform > 10 * seeds.count(), "only {uniform} values were uniform");
}
