//! Translating a seeded guest program, from an empty module to words, beside `rspirv::dr::Builder`.
//!
//! Ours infers every result type and checks every operand. The peer is told the types, checks
//! nothing, and keeps a map of its constants.

#[path = "support/guest.rs"]
mod guest;
mod support;

use guest::{REGISTERS, Step, Work};
use rspirv::binary::Assemble;
use rspirv::dr::Operand;
use rspirv::spirv;
use rustc_hash::FxHashMap;
use spvgen::{Binding, Module, Op, Section, Target};
use support::{Report, Row, race};
use testkit::Rng;

fn peer(program: &[Step]) -> Result<Vec<u32>, rspirv::dr::Error> {
    use spirv::{Decoration, StorageClass};
    let mut b = rspirv::dr::Builder::new();
    b.set_version(1, 3);
    b.capability(spirv::Capability::Shader);
    b.memory_model(spirv::AddressingModel::Logical, spirv::MemoryModel::GLSL450);
    let glsl = b.ext_inst_import("GLSL.std.450");
    let (void, boolean) = (b.type_void(), b.type_bool());
    let (float, uint) = (b.type_float(32, None), b.type_int(32, 0));
    let (pair, texel) = (b.type_vector(float, 2), b.type_vector(float, 4));
    let floats = b.type_runtime_array(float);
    let block = b.type_struct([floats]);
    b.decorate(floats, Decoration::ArrayStride, [4u32.into()]);
    b.decorate(block, Decoration::Block, []);
    b.member_decorate(block, 0, Decoration::Offset, [0u32.into()]);
    let image =
        b.type_image(float, spirv::Dim::Dim2D, 0, 0, 0, 1, spirv::ImageFormat::Unknown, None);
    let sampled = b.type_sampled_image(image);
    let resources =
        [(block, StorageClass::StorageBuffer, 0u32), (sampled, StorageClass::UniformConstant, 1)];
    let [data, texture] = resources.map(|(ty, class, binding)| {
        let pointer = b.type_pointer(None, class, ty);
        let variable = b.variable(pointer, None, class, None);
        b.decorate(variable, Decoration::DescriptorSet, [0u32.into()]);
        b.decorate(variable, Decoration::Binding, [binding.into()]);
        variable
    });
    let to_float = b.type_pointer(None, StorageClass::StorageBuffer, float);
    let mut constants = FxHashMap::default();
    let mut constant = |b: &mut rspirv::dr::Builder, ty: u32, bits: u32| {
        *constants.entry((ty, bits)).or_insert_with(|| b.constant_bit32(ty, bits))
    };
    let mut registers = [constant(&mut b, float, 1f32.to_bits()); REGISTERS];
    let signature = b.type_function(void, []);
    let main = b.begin_function(void, None, spirv::FunctionControl::NONE, signature)?;
    b.begin_block(None)?;
    for &(work, [target, x, y]) in program {
        let (x, y) = (registers[x], registers[y]);
        registers[target] = match work {
            Work::Arithmetic(Op::FAdd) => b.f_add(float, None, x, y)?,
            Work::Arithmetic(Op::FSub) => b.f_sub(float, None, x, y)?,
            Work::Arithmetic(_) => b.f_mul(float, None, x, y)?,
            Work::Scale(factor) => {
                let factor = constant(&mut b, float, factor.to_bits());
                b.f_mul(float, None, x, factor)?
            }
            Work::Extended(op) => {
                b.ext_inst(float, None, glsl, op.0, [x, y].map(Operand::IdRef))?
            }
            Work::Mask(mask) => {
                let (bits, mask) = (b.bitcast(uint, None, x)?, constant(&mut b, uint, mask));
                let masked = b.bitwise_and(uint, None, bits, mask)?;
                b.bitcast(float, None, masked)?
            }
            Work::Choose => {
                let is_less = b.f_ord_less_than(boolean, None, x, y)?;
                b.select(float, None, is_less, x, y)?
            }
            Work::Load(at) | Work::Store(at) => {
                let indices = [0, at].map(|index| constant(&mut b, uint, index));
                let slot = b.access_chain(to_float, None, data, indices)?;
                match work {
                    Work::Load(_) => b.load(float, None, slot, None, [])?,
                    _ => b.store(slot, x, None, []).map(|()| x)?,
                }
            }
            Work::Sample(channel) => {
                let uv = b.composite_construct(pair, None, [x, y])?;
                let loaded = b.load(sampled, None, texture, None, [])?;
                let colour = b.image_sample_implicit_lod(texel, None, loaded, uv, None, [])?;
                b.composite_extract(float, None, colour, [channel])?
            }
        };
    }
    b.ret()?;
    b.end_function()?;
    b.entry_point(spirv::ExecutionModel::Fragment, main, "main", []);
    b.execution_mode(main, spirv::ExecutionMode::OriginUpperLeft, []);
    Ok(b.module().assemble())
}

/// Guest registers under many conditionals, as variables or as locals that are then promoted.
fn registers(declares: bool) -> spvgen::Result<Module> {
    const COUNT: usize = 256;
    let (mut module, mut rng) = (Module::new(Target::VULKAN_1_1), Rng::with_seed(1));
    let (uint, words) = (module.type_of::<u32>(), module.type_of::<[u32]>());
    let data = module.storage_buffer("", words, Binding::new(0, 0))?;
    module.compute("main", [1, 1, 1], |b| {
        let declare = |_| match declares {
            true => b.declare(uint).map(Ok),
            false => b.local("", uint, ()).map(Err),
        };
        let all = (0..COUNT).map(declare).collect::<spvgen::Result<Vec<_>>>()?;
        let get = |at: usize| all[at].map_or_else(|local| b.load(local), |own| b.get(own));
        let set =
            |at: usize, x| all[at].map_or_else(|local| b.store(local, x), |own| b.set(own, x));
        (0..COUNT).try_for_each(|at| set(at, b.load_at(data, (0, at))?))?;
        for _ in 0..4_000 {
            let [tested, target, x, y] = [(); 4].map(|()| rng.usize(..COUNT));
            b.if_then(b.less_than(get(tested)?, 7)?, |b| set(target, b.add(get(x)?, get(y)?)?))?;
        }
        (0..COUNT).try_for_each(|at| b.store_at(data, (0, at), get(at)?))
    })?;
    if !declares {
        let promote = spvgen::opt::pass("promote", &Default::default())?;
        spvgen::pass::Pipeline::new().then(promote).run(&mut module)?;
    }
    module.finalize().map(|()| module)
}

fn main() {
    let opcodes = |words: Vec<u32>| -> Vec<_> {
        let module = Module::from_words(&words).unwrap();
        module.section(Section::Functions).map(|view| view.op()).collect()
    };
    let mut report = Report::new("build");
    for (size, name) in [(100, "100"), (1_000, "1,000"), (10_000, "10,000")] {
        let program = guest::program(size);
        for (is_stepwise, how) in [(false, "one builder"), (true, "a builder for each step")] {
            let ours = || guest::translate(&program, is_stepwise).unwrap();
            assert_eq!(opcodes(ours()), opcodes(peer(&program).unwrap()));
            let times = race(2_000_000 / size, ours, || peer(&program).unwrap());
            let row = Row::speedup(&format!("Build {name} instructions, {how}"), "rspirv", times);
            report.add(row.required(1.0).aim(2.0).headline());
        }
    }
    let [variables, locals] = [true, false].map(|declares| move || registers(declares).unwrap());
    let times = race(20, variables, locals);
    let name = "Build 4,000 conditionals on 256 variables";
    report.add(Row::speedup(name, "locals and `promote`", times).aim(1.0));
}
