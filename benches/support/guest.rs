//! A seeded guest program, and its translation with the builder.

use spvgen::build::{Image, Vec2};
use spvgen::spv::{AddressingModel, Capability, Dim, GlslOp, MemoryModel};
use spvgen::{Binding, Builder, Module, Op, Target};
use testkit::Rng;

pub const REGISTERS: usize = 16;

/// What one guest instruction computes from its two source registers.
#[derive(Clone, Copy)]
pub enum Work {
    Arithmetic(Op),
    Scale(f32),
    Extended(GlslOp),
    Mask(u32),
    Choose,
    Load(u32),
    Store(u32),
    Sample(u32),
}

/// The work, the register that takes its result, and the two sources.
pub type Step = (Work, [usize; 3]);

/// A program that becomes about this many instructions.
pub fn program(instructions: usize) -> Vec<Step> {
    let mut rng = Rng::with_seed(1);
    let step = |_| {
        let work = match rng.u32(..12) {
            0..3 => Work::Arithmetic([Op::FAdd, Op::FSub, Op::FMul][rng.usize(..3)]),
            3..5 => Work::Scale(f32::from(rng.u8(..)) / 16.0),
            5 => Work::Extended([GlslOp::FMin, GlslOp::FMax, GlslOp::Pow][rng.usize(..3)]),
            6 => Work::Mask(u32::MAX << rng.u32(..32)),
            7 => Work::Choose,
            8..10 => Work::Load(rng.u32(..256)),
            10 => Work::Store(rng.u32(..256)),
            _ => Work::Sample(rng.u32(..4)),
        };
        (work, [(); 3].map(|()| rng.usize(..REGISTERS)))
    };
    (0..instructions * 4 / 7).map(step).collect()
}

/// The program as a fragment shader, from an empty module to words.
///
/// With `is_stepwise`, each step has a builder of its own, as in a pass that edits a module.
pub fn translate(program: &[Step], is_stepwise: bool) -> spvgen::Result<Vec<u32>> {
    let mut module = Module::new(Target::VULKAN_1_1);
    module.add_capability(Capability::Shader)?;
    module.set_memory_model(AddressingModel::Logical, MemoryModel::GLSL450)?;
    let (float, uint) = (module.type_of::<f32>(), module.type_of::<u32>());
    let (pair, floats) = (module.type_of::<Vec2>(), module.type_of::<[f32]>());
    let data = module.storage_buffer("", floats, Binding::new(0, 0))?;
    let texture =
        module.sampled_image("", Image::texture(float, Dim::Dim2D), Binding::new(0, 1))?;
    let mut registers = [module.constant(1f32); REGISTERS];
    let mut step = |b: &Builder<'_>, &(work, [target, x, y]): &Step| {
        let (x, y) = (registers[x], registers[y]);
        registers[target] = match work {
            Work::Arithmetic(op) => b.emit(op, (x, y))?,
            Work::Scale(factor) => b.f_mul(x, factor)?,
            Work::Extended(GlslOp::FMin) => b.glsl().f_min(x, y)?,
            Work::Extended(GlslOp::FMax) => b.glsl().f_max(x, y)?,
            Work::Extended(_) => b.glsl().pow(x, y)?,
            Work::Mask(mask) => b.bitcast(float, b.bitwise_and(b.bitcast(uint, x)?, mask)?)?,
            Work::Choose => b.select(b.f_ord_less_than(x, y)?, x, y)?,
            Work::Load(at) => b.load(b.access_chain(data, (0u32, at))?)?,
            Work::Store(at) => b.store(b.access_chain(data, (0u32, at))?, x).map(|()| x)?,
            Work::Sample(channel) => {
                let uv = b.composite_construct(pair, (x, y))?;
                b.composite_extract(b.image_sample_implicit_lod(b.load(texture)?, uv)?, channel)?
            }
        };
        Ok(())
    };
    if is_stepwise {
        let main = module.fragment("main", |_| Ok(()))?;
        let end = module.view(main).blocks().find_map(|block| block.terminator()).unwrap().inst();
        program.iter().try_for_each(|own| step(&module.before(end), own))?;
    } else {
        module.fragment("main", |b| program.iter().try_for_each(|own| step(b, own)))?;
    }
    module.to_words()
}
