//! Structured control flow and SSA variables, on lavapipe against the same programs in Rust.

use crate::{mapping, run};
use spvgen::build::{Loop, Variable};
use spvgen::spv::{LoopControl, Scope};
use spvgen::{Builder, Inst, Module, Op, Result};
use testkit::{self, Outcome, Rng, corpus};

const VARIABLES: usize = 4;

enum Statement {
    /// `a = b * 3 + c + 1`
    Assign([usize; 3]),
    If(usize, Vec<Statement>, Vec<Statement>),
    /// A variable gets the value of one of two others.
    Choose([usize; 4]),
    For(i32, Vec<Statement>),
    Switch(usize, [Vec<Statement>; 3]),
    BreakIf(usize),
    ContinueIf(usize),
    Break,
}

fn program(rng: &mut Rng, depth: u32, in_loop: bool) -> Vec<Statement> {
    let mut all = Vec::new();
    for _ in 0..rng.usize(1..5) {
        let [a, b, c, d] = [(); 4].map(|()| rng.usize(..VARIABLES));
        let kind = rng.u32(..12);
        let mut inner = |in_loop| program(rng, depth - 1, in_loop);
        all.push(match kind {
            0 | 1 if depth > 0 => Statement::If(a, inner(in_loop), inner(in_loop)),
            2 | 3 if depth > 0 => Statement::For(a as i32, inner(true)),
            4 if depth > 0 => Statement::Switch(a, [(); 3].map(|()| inner(false))),
            5 if in_loop => Statement::BreakIf(a),
            6 if in_loop => Statement::ContinueIf(a),
            7 if in_loop => return all.into_iter().chain([Statement::Break]).collect(),
            8 => Statement::Choose([a, b, c, d]),
            _ => Statement::Assign([a, b, c]),
        });
    }
    all
}

/// `Err` leaves the loop's body, and says whether to leave the loop too.
fn interpret(program: &[Statement], v: &mut [i32; VARIABLES]) -> Result<(), bool> {
    for statement in program {
        let test = |at: &usize| v[*at] & 2 != 0;
        match statement {
            Statement::Assign([a, b, c]) => {
                v[*a] = v[*b].wrapping_mul(3).wrapping_add(v[*c]).wrapping_add(1)
            }
            Statement::If(on, then, otherwise) => {
                interpret(if test(on) { then } else { otherwise }, v)?
            }
            Statement::Choose([a, on, b, c]) => v[*a] = v[if test(on) { *b } else { *c }],
            Statement::For(count, body) => {
                _ = (0..*count).find(|_| interpret(body, v) == Err(true))
            }
            Statement::Switch(on, arms) => {
                interpret(&arms[[0, 1, 2, 1][(v[*on] & 3) as usize]], v)?
            }
            Statement::BreakIf(on) if test(on) => return Err(true),
            Statement::ContinueIf(on) if test(on) => return Err(false),
            Statement::Break => return Err(true),
            Statement::BreakIf(_) | Statement::ContinueIf(_) => {}
        }
    }
    Ok(())
}

fn translate(
    b: &Builder,
    program: &[Statement],
    v: &[Variable],
    around: Option<Loop>,
) -> Result<()> {
    let get = |at: &usize| b.get(v[*at]);
    let test = |at| b.not_equal(b.and(get(at)?, 2)?, 0);
    let inner = |body: &[Statement]| translate(b, body, v, around);
    program.iter().try_for_each(|statement| match statement {
        Statement::Assign([a, x, y]) => {
            b.set(v[*a], b.add(b.add(b.mul(get(x)?, 3)?, get(y)?)?, 1)?)
        }
        Statement::If(on, then, otherwise) => {
            b.if_else(test(on)?, |_| inner(then), |_| inner(otherwise))
        }
        Statement::Choose([a, on, x, y]) => {
            b.set(v[*a], b.if_else(test(on)?, |_| get(x), |_| get(y))?)
        }
        Statement::For(count, body) => {
            b.for_range(0, *count, |b, _, own| translate(b, body, v, Some(own)))
        }
        Statement::Switch(on, arms) => b.switch_on(b.and(get(on)?, 3)?, |b, switch| {
            b.case(switch, 0, |_| inner(&arms[0]))?;
            b.default_case(switch, |_| inner(&arms[2]))?;
            b.case(switch, [1, 3], |_| inner(&arms[1]))
        }),
        Statement::BreakIf(on) => b.break_if(around.unwrap(), test(on)?),
        Statement::ContinueIf(on) => b.continue_if(around.unwrap(), test(on)?),
        Statement::Break => b.break_loop(around.unwrap()),
    })
}

#[test]
#[ignore = "needs the reference tools"]
fn random_programs_compute_what_rust_does() {
    testkit::for_each(0..40u64, |seed| {
        let program = program(&mut Rng::with_seed(seed), 3, false);
        let mut module = mapping(|b, x| {
            let v =
                (0..VARIABLES).map(|_| b.declare(b.value_type(x)?)).collect::<Result<Vec<_>>>()?;
            (0..).zip(&v).try_for_each(|(n, variable)| b.set(*variable, b.add(x, n)?))?;
            translate(b, &program, &v, None)?;
            v.iter().try_fold(x, |sum, variable| b.add(b.mul(sum, 31)?, b.get(*variable)?))
        })?;
        let expected = |x: &i32| {
            let mut v = std::array::from_fn(|n| x + n as i32);
            interpret(&program, &mut v).unwrap();
            v.iter().fold(*x, |sum, value| sum.wrapping_mul(31).wrapping_add(*value))
        };
        let inputs: Vec<i32> = (-4..12).collect();
        assert_eq!(run(&mut module, &inputs)?, inputs.iter().map(expected).collect::<Vec<_>>());
        Ok(())
    });
}

#[test]
#[ignore = "needs the reference tools"]
fn begin_and_end_calls_work_across_builders() -> Outcome {
    let mut module = mapping(|_, x| Ok(x))?;
    let store = module.insts().find(|view| view.op() == Op::Store).unwrap();
    let (store, x) = (store.inst(), store.arg(1).unwrap().inst());

    // do { if (n < 0) n = -n; else n *= 2; } while (n < 20);
    let b = module.before(store);
    let n = b.declare(b.value_type(x)?)?;
    b.set(n, x)?;
    let round = b.begin_loop()?;
    b.set_loop_control(round, LoopControl::DontUnroll, ())?;
    let sign = b.begin_if(b.less_than(b.get(n)?, 0)?)?;
    b.set(n, b.negate(b.get(n)?)?)?;
    let place = b.place();

    let b = module.builder(place);
    b.begin_else(sign)?;
    b.set(n, b.mul(b.get(n)?, 2)?)?;
    b.end_if(sign)?;
    b.end_loop_while(round, b.less_than(b.get(n)?, 20)?)?;
    let result = b.get(n)?;
    module.set_operand(store, 1, result)?;
    assert_eq!(run(&mut module, &[-30, -3, 1, 25])?, [30, 24, 32, 50]);
    Ok(())
}

#[test]
#[ignore = "needs the reference tools"]
fn functions_may_return_from_every_arm() -> Outcome {
    let mut module = mapping(|b, x| {
        let int = b.value_type(x)?;
        let sign = b.edit(|module| {
            module.function("sign", int, &[int], |b, x| {
                b.if_else(b.less_than(x[0], 0)?, |b| b.return_value(-1), |b| b.return_value(1))
            })
        })?;
        let later = b.declare_value(int)?;
        let product = b.mul(b.call(sign, x)?, later)?;
        b.define_value(later, 7).map(|()| product)
    })?;
    assert_eq!(run(&mut module, &[-5, 5])?, [-7, 7]);
    Ok(())
}

#[test]
fn only_variables_that_differ_get_phis() -> Outcome {
    let module = mapping(|b, x| {
        let (kept, changed) = (b.declare(b.value_type(x)?)?, b.declare(b.value_type(x)?)?);
        b.set(kept, x).and(b.set(changed, 0))?;
        // Deep enough that a recursive search would overflow the stack.
        let loops =
            (0..testkit::effort(5000)).map(|_| b.begin_loop()).collect::<Result<Vec<_>>>()?;
        b.get(kept)?;
        loops.into_iter().rev().try_for_each(|open| b.end_loop_while(open, false))?;
        b.if_then(b.equal(x, 0)?, |b| b.set(changed, 1))?;
        b.add(b.get(kept)?, b.get(changed)?)
    })?;
    assert_eq!(module.insts().filter(|view| view.op() == Op::Phi).count(), 1);
    Ok(())
}

#[test]
#[ignore = "needs the corpus and the reference tools"]
fn control_flow_can_begin_anywhere_in_a_real_shader() {
    testkit::for_each(corpus::shaders().filter(|entry| entry.valid).step_by(8), |entry| {
        let (mut module, mut rng) = (Module::from_words(&entry.words)?, entry.rng(0));
        let places: Vec<Inst> =
            module.insts().filter(|v| v.block().is_some()).map(Inst::from).collect();
        for (round, inst) in rng.choose_multiple(places, 8).into_iter().enumerate() {
            let b = module.before(inst);
            match round % 2 {
                0 => b.if_then(true, |_| Ok(()))?,
                _ => b.for_range(0, 2, |_, _, _| Ok(()))?,
            }
        }
        Ok(entry.validate(&module.to_words()?)?)
    });
}

#[test]
fn a_constant_passes_through_a_variable_in_unreachable_code() -> Outcome {
    for is_set_before in [false, true] {
        let mut module = mapping(|b, x| {
            let scope = b.declare(b.edit(|module| module.int_type(32, false))?)?;
            b.set(scope, if is_set_before { Scope::Subgroup.0 } else { Scope::Device.0 })?;
            b.return_()?;
            b.label(b.declare_block()?)?;
            if !is_set_before {
                b.set(scope, Scope::Subgroup.0)?;
            }
            b.if_then(b.equal(x, 0)?, |_| Ok(()))?;
            b.group_non_uniform_broadcast_first(b.get(scope)?, x)
        })?;
        module.finalize()?;
        module.verify()?;
        let user = module.insts().find(|view| view.op() == Op::GroupNonUniformBroadcastFirst);
        assert!(user.unwrap().arg(0).unwrap().equals_int(Scope::Subgroup.0.into()));
    }
    Ok(())
}

#[test]
fn a_read_that_needs_no_phi_stays_below_those_that_do() -> Outcome {
    let mut module = mapping(|b, x| {
        let (changed, same) = (b.declare(b.value_type(x)?)?, b.declare(b.value_type(x)?)?);
        b.set(changed, x).and(b.set(same, x))?;
        b.if_then(b.equal(x, 0)?, |b| b.set(changed, 1).and(b.set(same, x)))?;
        b.add(b.get(changed)?, b.named("same", b.get(same)?)?)
    })?;
    module.finalize()?;
    Ok(module.verify()?)
}
