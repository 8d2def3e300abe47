//! Leaving loops, switches and functions early.

use crate::{finish, mapping, run};
use spvgen::build::{Loop, Switch, Variable};
use spvgen::{Builder, Inst, Module, Op, Result, Target};
use testkit::{Outcome, Rng};

/// A statement of a program that mixes each number that it passes into a sum.
enum Statement {
    Mix(i32),
    /// Three rounds.
    Loop(Vec<Statement>),
    /// On the sum's lowest bit.
    Switch(Vec<Statement>, Vec<Statement>),
    /// Leaves the construct at this depth if a bit of the sum is set.
    Exit {
        depth: usize,
        continues: bool,
        bit: i32,
        is_nested: bool,
    },
}

/// `around` says of each enclosing construct whether it is a loop.
fn random(rng: &mut Rng, around: &mut Vec<bool>) -> Vec<Statement> {
    let inside = |rng: &mut Rng, around: &mut Vec<bool>, is_loop| {
        around.push(is_loop);
        let body = random(rng, around);
        around.pop();
        body
    };
    let statement = |_| match rng.u8(..6) {
        0 | 1 if around.len() < 4 => Statement::Loop(inside(rng, around, true)),
        2 if around.len() < 4 => {
            Statement::Switch(inside(rng, around, false), inside(rng, around, false))
        }
        0..4 if !around.is_empty() => {
            let depth = rng.usize(..around.len());
            let continues = around[depth] && rng.bool();
            Statement::Exit { depth, continues, bit: 1 << rng.u32(..5), is_nested: rng.bool() }
        }
        _ => Statement::Mix(rng.i32(..100)),
    };
    (0..3).map(statement).collect()
}

/// An error is an exit on its way to a depth, with whether it continues there.
fn interpret(body: &[Statement], own: usize, sum: &mut i32) -> Result<(), (usize, bool)> {
    for statement in body {
        match statement {
            Statement::Mix(number) => *sum = sum.wrapping_mul(31).wrapping_add(*number),
            Statement::Loop(body) => {
                for _ in 0..3 {
                    match interpret(body, own + 1, sum) {
                        Err((depth, false)) if depth == own => break,
                        Err(exit) if exit.0 != own => return Err(exit),
                        _ => {}
                    }
                }
            }
            Statement::Switch(odd, even) => {
                let result = interpret(if *sum & 1 == 1 { odd } else { even }, own + 1, sum);
                result.or_else(|exit| if exit.0 == own { Ok(()) } else { Err(exit) })?;
            }
            Statement::Exit { depth, continues, bit, .. } if *sum & bit != 0 => {
                return Err((*depth, *continues));
            }
            Statement::Exit { .. } => {}
        }
    }
    Ok(())
}

#[derive(Clone, Copy)]
enum Open<'a> {
    Loop(Loop),
    Switch(&'a Switch),
}

fn build(b: &Builder, body: &[Statement], sum: Variable, around: &[Open]) -> Result<()> {
    let inside = |body, own: Open| build(b, body, sum, &[around, &[own]].concat());
    body.iter().enumerate().try_for_each(|(at, statement)| match statement {
        Statement::Mix(number) => b.set(sum, b.add(b.mul(b.get(sum)?, 31)?, *number)?),
        Statement::Loop(body) => b.for_range(0, 3, |_, _, own| inside(body, Open::Loop(own))),
        Statement::Switch(odd, even) => b.switch_on(b.and(b.get(sum)?, 1)?, |b, own| {
            b.case(own, 1, |_| inside(odd, Open::Switch(own)))?;
            b.default_case(own, |_| inside(even, Open::Switch(own)))
        }),
        Statement::Exit { depth, continues, bit, is_nested } => {
            let is_set = b.not_equal(b.and(b.get(sum)?, *bit)?, 0)?;
            match (around[*depth], continues) {
                (Open::Loop(own), true) if !is_nested => b.continue_if(own, is_set),
                (Open::Loop(own), false) if !is_nested => b.break_if(own, is_set),
                (own, _) => b.if_then(is_set, |b| {
                    match own {
                        Open::Loop(own) if *continues => b.continue_loop(own),
                        Open::Loop(own) => b.break_loop(own),
                        Open::Switch(own) => b.break_switch(own),
                    }?;
                    // None of this runs.
                    b.set(sum, 77)?;
                    build(b, &body[..at.min(usize::from(around.len() > 2))], sum, around)
                }),
            }
        }
    })
}

#[test]
#[ignore = "needs the reference tools and lavapipe"]
fn exits_through_several_levels_run_as_they_read() -> Outcome {
    let inputs: Vec<i32> = (0..32).collect();
    for seed in 0..25 {
        let program = random(&mut Rng::with_seed(seed), &mut Vec::new());
        let mut module = mapping(|b, x| {
            let sum = b.declare(b.type_of::<i32>())?;
            b.set(sum, x)?;
            build(b, &program, sum, &[])?;
            b.get(sum)
        })?;
        let mut expected = inputs.clone();
        expected.iter_mut().for_each(|sum| interpret(&program, 0, sum).unwrap());
        assert_eq!(run(&mut module, &inputs)?, expected, "seed {seed}");
    }
    Ok(())
}

#[test]
fn an_exit_that_has_no_structured_form_is_refused() {
    let refusal = |body: &dyn Fn(&Builder, Loop, Inst) -> Result<()>| {
        let module = mapping(|b, x| {
            let open = b.begin_loop()?;
            let condition = b.equal(x, 1)?;
            b.break_if(open, condition)?;
            b.begin_continuing(open)?;
            body(b, open, condition)?;
            b.end_loop(open).map(|()| x)
        });
        module.err().map(|error| error.to_string()).unwrap_or_default()
    };
    assert!(refusal(&|b, _, c| b.if_then(c, |b| b.return_())).contains("left early"));
    assert!(refusal(&|b, open, c| b.break_if(open, c)).contains("left early"));
    assert!(refusal(&|b, open, c| b.repeat(|b, _| b.break_if(open, c))).contains("left early"));
    assert_eq!(refusal(&|b, _, c| b.repeat(|b, own| b.break_if(own, c))), "");

    let late = mapping(|b, x| {
        let open = b.begin_loop()?;
        b.end_loop_while(open, false)?;
        b.break_loop(open).map(|()| x)
    });
    assert!(late.unwrap_err().to_string().contains("has already ended"));
}

#[test]
#[ignore = "needs the reference tools"]
fn code_after_an_exit_is_dropped() -> Outcome {
    let mut module = Module::new(Target::VULKAN_1_1);
    let int = module.type_of::<i32>();
    let dead = |b: &Builder, x| {
        b.for_range(0, x, |b, i, _| b.mul(i, x).map(drop))?;
        b.if_else(b.equal(x, 0)?, |b| b.mul(x, x), |_| Ok(x))
    };
    let function = module.function("", int, &[int], |b, x| {
        let killing = |b: &Builder| b.kill().and_then(|()| dead(b, x[0]));
        let sum = b.if_else(b.equal(x[0], 1)?, killing, |b| b.add(x[0], 1))?;
        let (start, next, last) = (b.block()?, b.declare_block()?, b.declare_block()?);
        b.branch(last)?;
        b.label(next)?;
        b.return_value(0)?;
        dead(b, sum)?;
        b.branch(last)?;
        b.label(last)?;
        let phi = b.deferred_phi(int)?;
        b.add_incoming(phi, sum, start)?;
        b.return_value(phi)?;
        dead(b, phi).map(drop)
    })?;
    module.fragment("main", |b| b.call(function, 1).map(drop))?;
    let call = module.view(function).calls().next().unwrap().inst();
    let b = module.before(call);
    b.if_then(true, |b| b.kill().and_then(|()| dead(b, b.constant(2))).map(drop))?;
    drop(b);
    finish(&mut module, "vulkan1.1")?;
    assert!(module.insts().all(|view| !matches!(view.op(), Op::IMul | Op::LoopMerge)), "{module}");
    Ok(())
}
