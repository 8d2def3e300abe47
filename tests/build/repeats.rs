//! A call that is like an earlier one gives what it would have given as the first.

use spvgen::build::{Arg, Image, Mat4, Vec2, Vec4};
use spvgen::spv::{Decoration, Dim};
use spvgen::{Binding, Inst, Module, Op, Result, Target};
use testkit::Rng;

const OPS: [(Op, usize); 18] = [
    (Op::FAdd, 2),
    (Op::IAdd, 2),
    (Op::UDiv, 2),
    (Op::ShiftLeftLogical, 2),
    (Op::FOrdLessThan, 2),
    (Op::Select, 3),
    (Op::ConvertFToU, 1),
    (Op::VectorTimesScalar, 2),
    (Op::MatrixTimesVector, 2),
    (Op::CompositeExtract, 2),
    (Op::CompositeInsert, 3),
    (Op::VectorShuffle, 4),
    (Op::AccessChain, 2),
    (Op::AccessChain, 3),
    (Op::Load, 1),
    (Op::Store, 2),
    (Op::ImageSampleImplicitLod, 2),
    (Op::CopyObject, 1),
];

/// Makes random calls, most of them wrong, and gives what each said and the module that results.
fn transcript(seed: u64, checks_each_call: bool) -> Result<(Vec<String>, String)> {
    let mut m = Module::new(Target::VULKAN_1_1);
    if checks_each_call {
        // No conclusion is kept in a module that has a rule of the user's.
        m.add_typing_rule(Op(60_000), |_, _| unreachable!());
    }
    let block = m.type_of::<(f32, u32, Vec4, [i32; 4])>();
    let texture = Image::texture(m.type_of::<f32>(), Dim::Dim2D);
    let (vec2, mat4) = (m.type_of::<Vec2>(), m.type_of::<Mat4>());
    let mut values = vec![
        m.uniform_buffer("fixed", block, Binding::new(0, 0))?,
        m.storage_buffer("changed", block, Binding::new(0, 1))?,
        m.sampled_image("texture", texture, Binding::new(0, 2))?,
        m.input("uv", vec2, 0)?,
        m.private("matrix", mat4, ())?,
        m.constant(1u32),
        m.constant(2u32),
        m.constant(-1i32),
        m.constant(7u8),
        m.constant(0.5f32),
    ];
    let (mut rng, mut said) = (Rng::with_seed(seed), Vec::new());
    m.fragment("main", |b| {
        for _ in 0..3000 {
            let (op, count) = OPS[rng.usize(..OPS.len())];
            let mut arg = |at: usize| match rng.u32(..if at == 0 { 4 } else { 8 }) {
                0..2 => Arg::from(values[rng.usize(..10)]),
                2..4 => Arg::from(values[rng.usize(..values.len())]),
                4 | 5 => Arg::from(rng.u32(..5)),
                6 => Arg::from([-1, 1, 300][rng.usize(..3)]),
                _ => Arg::from([0.5, 2.0, 1e300][rng.usize(..3)]),
            };
            let made = b.emit_as(op, None, &(0..count).map(&mut arg).collect::<Vec<_>>());
            said.push(made.as_ref().map_or_else(ToString::to_string, |_| "ok".into()));
            values.extend(made.ok().filter(|_| op != Op::Store));
        }
        Ok(())
    })?;
    Ok((said, m.to_string()))
}

#[test]
fn random_calls_give_the_same_with_and_without_kept_conclusions() -> Result<()> {
    for seed in 0..6 {
        let (kept, checked) = (transcript(seed, false)?, transcript(seed, true)?);
        assert!(kept.0.iter().filter(|said| *said == "ok").count() > 200);
        assert!(kept == checked, "seed {seed}");
    }
    Ok(())
}

#[test]
fn a_type_that_is_edited_is_looked_at_again() -> Result<()> {
    let mut m = Module::new(Target::VULKAN_1_1);
    let (pair, uint) = (m.type_of::<(f32, f32)>(), m.type_of::<u32>());
    let variable = m.private("pair", pair, ())?;
    let main = m.compute("main", [1, 1, 1], |_| Ok(()))?;
    let end = m.view(main).blocks().find_map(|block| block.terminator()).unwrap().inst();
    let second = |m: &mut Module| -> Result<Inst> { m.before(end).access_chain(variable, 1u32) };
    let (_, again) = (second(&mut m)?, second(&mut m)?);
    assert!(m.view(again).pointee().unwrap().is_float());

    m.set_operand(pair, 1, uint)?;
    let after = second(&mut m)?;
    assert_eq!(m.view(after).pointee().unwrap().handle(), uint);
    Ok(())
}

#[test]
fn non_uniform_reaches_a_repeated_access() -> Result<()> {
    let mut m = Module::new(Target::VULKAN_1_2);
    let uint = m.type_of::<u32>();
    let buffers = m.storage_buffer("buffers", uint, Binding::new(0, 0).array(4))?;
    m.compute("main", [1, 1, 1], |b| {
        let index = b.load(b.access_chain(buffers, (0u32, 0u32))?)?;
        let plain = b.access_chain(buffers, (index, 0u32))?;
        let marked = b.access_chain(buffers, (b.non_uniform(index)?, 0u32))?;
        let has = |inst: Inst| b.edit(|m| Ok(m.view(inst).has(Decoration::NonUniform)));
        assert_eq!((has(plain)?, has(marked)?), (false, true));
        Ok(())
    })?;
    Ok(())
}
