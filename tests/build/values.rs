//! Generic operations, literals and constants.

use crate::{finish, mapping, run};
use spvgen::build::{Matrix, Vec3, Vector};
use spvgen::ir::Constant;
use spvgen::spv::{GroupOperation, MemorySemantics, Scope};
use spvgen::{Builder, Inst, Module, Op, Result};
use testkit::Outcome;

type Case = (fn(&Builder, Inst) -> Result<Inst>, fn(i32) -> i32);

#[test]
#[ignore = "needs the reference tools"]
fn generic_operations_compute_what_rust_does() -> Outcome {
    let cases: &[Case] = &[
        (|b, x| b.add(b.div(x, 4)?, b.shift_right(x, 1)?), |x| x / 4 + (x >> 1)),
        (|b, x| b.clamp(b.invert(x)?, -3, b.max(x, 9)?), |x| (!x).clamp(-3, x.max(9))),
        (|b, x| b.div(b.convert(b.type_of::<u32>(), x)?, 7), |x| (x as u32 / 7) as i32),
        (|b, x| b.div(b.convert(b.type_of::<f32>(), x)?, -2), |x| (x as f32 / -2.0) as i32),
        (|b, x| b.convert(b.type_of::<i8>(), x), |x| (x as i8).into()),
        (|b, x| b.convert(b.type_of::<u8>(), x), |x| (x as u8).into()),
        (|b, x| b.shift_right(b.convert(b.type_of::<u64>(), x)?, 40), |x| (x as u64 >> 40) as i32),
        (
            |b, x| b.xor(b.convert(b.type_of::<bool>(), x)?, b.greater_than(x, 5)?),
            |x| ((x != 0) ^ (x > 5)).into(),
        ),
        (
            |b, x| b.swizzle(b.select(b.less_than(x, 0)?, b.sub(b.vector((x, 2, 3))?, x)?, 8)?, 1),
            |x| if x < 0 { 2 - x } else { 8 },
        ),
        (
            |b, x| {
                let (x, m) = (
                    b.convert(b.type_of::<f32>(), x)?,
                    b.constant(Matrix([[1f32, 2.0], [3.0, 4.0]])),
                );
                let v = b.mul(2, b.vector((x, 1))?)?;
                b.dot(b.mul(b.mul(m, m)?, v)?, b.mul(v, b.mul(m, 0.5)?)?)
            },
            |x| (14 * x + 30) * (x + 2) + (20 * x + 44) * (3 * x + 4),
        ),
    ];
    let inputs = [-200, -7, 0, 3, 130];
    for (index, (built, expected)) in cases.iter().enumerate() {
        let mut module = mapping(|b, x| b.convert(b.value_type(x)?, built(b, x)?))?;
        assert_eq!(run(&mut module, &inputs)?, inputs.map(expected), "case {index}");
    }
    Ok(())
}

#[test]
#[ignore = "needs the reference tools"]
fn specialisation_constants_combine() -> Outcome {
    let mut module = mapping(|b, x| {
        let (width, flag) = (b.spec_constant(0, 3)?, b.spec_constant(1, true)?);
        let (length, array) = b.edit(|module| {
            let b = module.spec_builder();
            let length = b.select(flag, b.mul(width, 2)?, 1)?;
            Ok((length, module.array_type(module.view(x).ty().unwrap().handle(), length)?))
        })?;
        let local = b.local("scratch", array, ())?;
        b.store_at(local, 5, x)?;
        b.add(b.load_at(local, 5)?, length)
    })?;
    assert_eq!(run(&mut module, &[10])?, [16]);
    Ok(())
}

#[test]
#[ignore = "needs the reference tools"]
fn scopes_and_semantics_become_constants() -> Outcome {
    let mut module = mapping(|b, x| {
        let shared = b.edit(|module| {
            let int = module.type_of::<i32>();
            module.workgroup("total", int)
        })?;
        let semantics = MemorySemantics::AcquireRelease | MemorySemantics::WorkgroupMemory;
        b.line("shader.txt", 12, 3)?;
        b.store(shared, x)?;
        b.control_barrier(Scope::Workgroup, Scope::Workgroup, semantics)?;
        b.atomic_i_add(shared, Scope::Workgroup, MemorySemantics::Relaxed, 5)?;
        b.group_non_uniform_i_add(Scope::Subgroup, GroupOperation::Reduce, b.load(shared)?)
    })?;
    assert_eq!(run(&mut module, &[1, 2])?, [6, 7]);
    let atomic = module.insts().find(|view| view.op() == Op::AtomicIAdd).unwrap();
    assert_eq!(atomic.source_location().unwrap().to_string(), "shader.txt:12:3");
    Ok(())
}

#[test]
fn a_literal_takes_the_type_of_its_context() -> Outcome {
    mapping(|b, x| {
        let vector = b.constant(Vector([2f64; 3]));
        let quotient = b.f_div(1.0, vector)?;
        assert_eq!(b.value_type(quotient)?, b.type_of::<Vec3<f64>>());
        assert_eq!(b.value_type(b.f_add(1.0, 2)?)?, b.type_of::<f32>());
        assert_eq!(b.value_type(b.add(1u64, 2)?)?, b.type_of::<u64>());
        assert_eq!(b.value_type(b.typed(b.type_of::<i16>()).add(1, 2)?)?, b.type_of::<i16>());
        let (ones, tenth) =
            (b.constant(Vector([1f64; 3])), b.constant_of(b.type_of::<f64>(), 0.1)?);
        b.edit(|module| {
            assert_eq!(module.view(quotient).arg(0).map(Inst::from), Some(ones));
            assert_eq!(module.view(tenth).constant(), Some(Constant::Float(0.1)));
            Ok(x)
        })
    })?;
    Ok(())
}

#[test]
#[ignore = "needs the reference tools"]
fn raw_words_and_a_read_module_can_be_built_on() -> Outcome {
    let mut built = mapping(|b, x| b.convert(b.value_type(x)?, b.f_div(b.convert_s_to_f(x)?, 4)?))?;
    let mut module = Module::from_words(&finish(&mut built, "vulkan1.1")?)?;
    module.walk_mut(|module, inst| {
        let Some([x, y]) = module.view(inst).args_of(Op::FDiv) else { return Ok(()) };
        let b = module.before(inst);
        let product = b.f_mul(x, b.f_div(1.0, y)?)?;
        let mut words = b.edit(|module| Ok(module.view(product).to_words()))?;
        words[0] = Op::FSub.0.into();
        let difference = b.emit_words(&words)?;
        let sum = b.add(product, difference)?;
        module.replace(inst, sum)
    })?;
    assert_eq!(run(&mut module, &[8])?, [9]);
    Ok(())
}

#[test]
fn one_builder_gives_what_a_new_one_for_each_call_does() -> Outcome {
    let build = |is_always_new: bool| -> Result<Vec<u32>> {
        let mut module = Module::new(spvgen::Target::VULKAN_1_1);
        let (void, record) = (module.type_of::<()>(), module.type_of::<(f32, u32, [Vec3; 2])>());
        let mut pool = vec![module.private("", record, ())?, module.constant(Vector([1f32; 3]))];
        pool.extend([0, 1, 2u32].map(|index| module.constant(index)));
        let function = module.declare_function("", void, &[])?;
        let (mut b, mut rng) = (module.begin_function(function)?, testkit::Rng::with_seed(1));
        let line = b.edit(|module| module.position_at("a.c", 1, 1))?;
        for step in 0..20_000 {
            if step >= 10_000 && (is_always_new || step % 8 == 0) {
                b.set_position(if step / 8 % 2 == 0 { line } else { Default::default() });
            }
            let [x, y] = [(); 2].map(|()| pool[rng.usize(..pool.len())]);
            let made = match rng.u32(..12) {
                0 => b.access(x, y),
                1 => b.access(x, rng.i32(0..4)),
                2 => b.load(x),
                3 => b.store(x, y).map(|()| x),
                4 => b.add(x, y),
                5 => b.mul(x, f64::from(rng.u8(..3)) / 10.0),
                6 => b.typed(b.value_type(y)?).i_add(rng.u8(..2), rng.i64(0..2)),
                7 => b.composite_extract(x, rng.u32(..4)),
                8 => b.select(b.constant(true), x, y),
                9 => b.glsl().f_max(x, y),
                10 => b.non_uniform(x),
                _ => b.less_than(x, y),
            };
            pool.extend(made);
            if pool.len() > 40 {
                pool.swap_remove(rng.usize(5..40));
            }
            if is_always_new {
                let place = b.place();
                b = module.builder(place);
            }
        }
        b.finish()?;
        module.assert_consistent();
        module.insts().try_for_each(|view| view.check_types())?;
        module.to_words()
    };
    let words = build(true)?;
    assert!(words.len() > 20_000 && words == build(false)?);
    Ok(())
}

#[test]
fn a_member_of_the_wrong_type_is_not_extracted() -> Outcome {
    let mut module = Module::from_text(
        "%uint = OpTypeInt 32 0
         %float = OpTypeFloat 32
         %box = OpTypeStruct %uint
         %one = OpConstant %float 1
         %wrong = OpConstantComposite %box %one
         %part = OpSpecConstantOp %uint CompositeExtract %wrong 0",
    )?;
    let part = module.insts().last().unwrap().inst();
    assert_eq!(module.evaluate_inst(part)?, None);
    Ok(())
}
