//! Building and writing a shader of 10,000 instructions, beside `rspirv::dr::Builder`.
//!
//! Both sides make their types and constants first, and free what they built. Ours infers every
//! result type and checks every operand; the peer is told the types and checks nothing.

mod support;

use rspirv::binary::Assemble;
use rspirv::dr::Operand;
use spvgen::build::Vec4;
use spvgen::spv::{AddressingModel, Capability, MemoryModel};
use spvgen::{Module, Section, Target};
use support::{Report, Row, race};

/// Each round is twenty instructions.
const ROUNDS: usize = 500;

fn ours() -> spvgen::Result<Vec<u32>> {
    let mut module = Module::new(Target::VULKAN_1_1);
    module.add_capability(Capability::Shader)?;
    module.set_memory_model(AddressingModel::Logical, MemoryModel::GLSL450)?;
    let table = module.type_of::<[Vec4; 64]>();
    let table = module.private("", table, ())?;
    let (half, one, mask) =
        (module.constant(0.5f32), module.constant(1u32), module.constant(63u32));
    module.compute("main", [1, 1, 1], |b| {
        let (mut index, mut x) = (one, half);
        for _ in 0..ROUNDS {
            index = b.bitwise_and(b.i_add(b.i_mul(index, index)?, one)?, mask)?;
            let slot = b.access_chain(table, index)?;
            let v = b.load(slot)?;
            let first = b.composite_extract(v, 0)?;
            let sum = b.f_add(b.f_mul(first, x)?, half)?;
            let difference = b.f_sub(sum, b.convert_u_to_f(index)?)?;
            x = b.select(b.f_ord_less_than(sum, x)?, sum, difference)?;
            let turned = b.vector_shuffle(v, v, [3, 2, 1, 0])?;
            let scaled = b.vector_times_scalar(turned, b.glsl().sqrt(x)?)?;
            let changed = b.composite_insert(b.dot(scaled, v)?, scaled, 1)?;
            b.store(slot, b.f_add(b.f_mul(changed, v)?, turned)?)?;
        }
        Ok(())
    })?;
    module.to_words()
}

fn peer() -> Result<Vec<u32>, rspirv::dr::Error> {
    use rspirv::spirv as spv;
    const SQRT: u32 = 31;
    let mut b = rspirv::dr::Builder::new();
    b.set_version(1, 3);
    b.capability(spv::Capability::Shader);
    b.memory_model(spv::AddressingModel::Logical, spv::MemoryModel::GLSL450);
    let glsl = b.ext_inst_import("GLSL.std.450");
    let (void, boolean) = (b.type_void(), b.type_bool());
    let (float, uint) = (b.type_float(32, None), b.type_int(32, 0));
    let [one, mask, length] = [1, 63, 64].map(|value| b.constant_bit32(uint, value));
    let (half, vec4) = (b.constant_bit32(float, 0.5f32.to_bits()), b.type_vector(float, 4));
    let array = b.type_array(vec4, length);
    let [to_array, to_vec4] =
        [array, vec4].map(|ty| b.type_pointer(None, spv::StorageClass::Private, ty));
    let table = b.variable(to_array, None, spv::StorageClass::Private, None);
    let signature = b.type_function(void, []);
    let main = b.begin_function(void, None, spv::FunctionControl::NONE, signature)?;
    b.begin_block(None)?;
    let (mut index, mut x) = (one, half);
    for _ in 0..ROUNDS {
        let square = b.i_mul(uint, None, index, index)?;
        let next = b.i_add(uint, None, square, one)?;
        index = b.bitwise_and(uint, None, next, mask)?;
        let slot = b.access_chain(to_vec4, None, table, [index])?;
        let v = b.load(vec4, None, slot, None, [])?;
        let first = b.composite_extract(float, None, v, [0])?;
        let product = b.f_mul(float, None, first, x)?;
        let sum = b.f_add(float, None, product, half)?;
        let converted = b.convert_u_to_f(float, None, index)?;
        let difference = b.f_sub(float, None, sum, converted)?;
        let is_less = b.f_ord_less_than(boolean, None, sum, x)?;
        x = b.select(float, None, is_less, sum, difference)?;
        let turned = b.vector_shuffle(vec4, None, v, v, [3, 2, 1, 0])?;
        let root = b.ext_inst(float, None, glsl, SQRT, [Operand::IdRef(x)])?;
        let scaled = b.vector_times_scalar(vec4, None, turned, root)?;
        let dot = b.dot(float, None, scaled, v)?;
        let changed = b.composite_insert(vec4, None, dot, scaled, [1])?;
        let product = b.f_mul(vec4, None, changed, v)?;
        let result = b.f_add(vec4, None, product, turned)?;
        b.store(slot, result, None, [])?;
    }
    b.ret()?;
    b.end_function()?;
    b.entry_point(spv::ExecutionModel::GLCompute, main, "main", []);
    b.execution_mode(main, spv::ExecutionMode::LocalSize, [1, 1, 1]);
    Ok(b.module().assemble())
}

fn main() {
    let opcodes = |words: Vec<u32>| -> Vec<_> {
        let module = Module::from_words(&words).unwrap();
        module.section(Section::Functions).map(|view| view.op()).collect()
    };
    let built = opcodes(ours().unwrap());
    assert!(built.len() >= 10_000 && built == opcodes(peer().unwrap()));

    let times = race(4000, || ours().unwrap(), || peer().unwrap());
    let row = Row::speedup("Build and write 10,000 instructions", "rspirv 0.13", times);
    Report::new("build").add(row.required(2.0));
}
