//! Translates a register machine's program into a compute shader for Vulkan 1.1, as an emulator would.
//!
//! A guest may jump anywhere, but a shader's control flow must be structured. The translator writes
//! a block for each of the guest's and a branch for each jump, and leaves the rest to the builder.

use clap::Parser;
use spvgen::build::Variable;
use spvgen::spv::{BuiltIn, GroupOperation, Scope};
use spvgen::{Binding, Block, Builder, Inst, Module, Result, Target};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

const REGISTERS: usize = 4;

/// What a guest instruction reads.
#[derive(Clone, Copy)]
pub enum Source {
    /// A register.
    Register(usize),
    /// A number in the instruction.
    Immediate(u32),
}

/// A guest instruction. Arithmetic updates its register, and wraps.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub enum Guest {
    Move(usize, Source),
    Add(usize, Source),
    Multiply(usize, Source),
    And(usize, Source),
    ShiftRight(usize, Source),
    /// Adds up the source over the threads that are here together.
    Sum(usize, Source),
    Jump(usize),
    /// Jumps if the register is below the source.
    JumpIfBelow(usize, Source, usize),
    Halt,
}

/// Counts the steps of the Collatz sequence from register 0 down to one, and leaves them there.
/// Threads that took 20 or more add, in the upper half, how many of their subgroup did.
pub const COLLATZ: &[Guest] = {
    use {Guest::*, Source::*};
    &[
        JumpIfBelow(0, Immediate(2), 14),
        Move(2, Register(0)),
        And(2, Immediate(1)),
        JumpIfBelow(2, Immediate(1), 7),
        // 4: The loop is entered here for an odd number,
        Multiply(0, Immediate(3)),
        Add(0, Immediate(1)),
        Add(1, Immediate(1)),
        // 7: and here for an even one, so it is irreducible.
        ShiftRight(0, Immediate(1)),
        Add(1, Immediate(1)),
        JumpIfBelow(0, Immediate(2), 14),
        Move(2, Register(0)),
        And(2, Immediate(1)),
        JumpIfBelow(2, Immediate(1), 7),
        Jump(4),
        // 14: Threads leave the loop at different times, and must meet before some take the sum.
        Move(0, Register(1)),
        JumpIfBelow(1, Immediate(20), 18),
        Sum(2, Immediate(1 << 16)),
        Add(0, Register(2)),
        Halt,
    ]
};

/// The addresses at which the guest's blocks start.
fn leaders(program: &[Guest]) -> BTreeSet<usize> {
    let after = |(address, guest): (usize, &Guest)| match *guest {
        Guest::Jump(target) | Guest::JumpIfBelow(_, _, target) => vec![target, address + 1],
        _ => vec![],
    };
    program.iter().enumerate().flat_map(after).chain([0]).collect()
}

/// Translates the guest's block at `start`. Beyond its program, a guest halts.
fn translate_block(
    b: &Builder,
    program: &[Guest],
    blocks: &BTreeMap<usize, Block>,
    r: &[Variable],
    start: usize,
) -> Result<()> {
    let read = |source| match source {
        Source::Register(index) => b.get(r[index]),
        Source::Immediate(number) => Ok(b.constant(number)),
    };
    let mut address = start;
    loop {
        b.line("guest", address as u32, 0)?;
        let (to, value) = match program.get(address).copied().unwrap_or(Guest::Halt) {
            Guest::Move(to, from) => (to, read(from)?),
            Guest::Add(to, from) => (to, b.add(b.get(r[to])?, read(from)?)?),
            Guest::Multiply(to, from) => (to, b.mul(b.get(r[to])?, read(from)?)?),
            Guest::And(to, from) => (to, b.and(b.get(r[to])?, read(from)?)?),
            Guest::ShiftRight(to, from) => {
                (to, b.shift_right(b.get(r[to])?, b.and(read(from)?, 31)?)?)
            }
            Guest::Sum(to, from) => (
                to,
                b.group_non_uniform_i_add(Scope::Subgroup, GroupOperation::Reduce, read(from)?)?,
            ),
            Guest::Jump(target) => return b.branch(blocks[&target]),
            Guest::JumpIfBelow(left, right, target) => {
                let is_below = b.less_than(b.get(r[left])?, read(right)?)?;
                return b.branch_conditional(is_below, blocks[&target], blocks[&(address + 1)], ());
            }
            Guest::Halt => return b.return_value(b.get(r[0])?),
        };
        b.set(r[to], value)?;
        address += 1;
        if let Some(next) = blocks.get(&address) {
            return b.branch(*next);
        }
    }
}

/// The body of a function that runs the program on register 0, and returns that register.
fn translate_program(b: &Builder, program: &[Guest], argument: Inst) -> Result<()> {
    b.structurize_on_finish()?;
    let blocks = leaders(program).into_iter().map(|address| Ok((address, b.declare_block()?)));
    let blocks: BTreeMap<usize, Block> = blocks.collect::<Result<_>>()?;
    let registers = (0..REGISTERS).map(|_| b.declare(b.type_of::<u32>()));
    let registers: Vec<Variable> = registers.collect::<Result<_>>()?;
    registers.iter().try_for_each(|register| b.set(*register, 0))?;
    b.set(registers[0], argument)?;
    b.branch(blocks[&0])?;
    for (address, block) in &blocks {
        b.label(*block)?;
        translate_block(b, program, &blocks, &registers, *address)?;
    }
    Ok(())
}

/// A shader that replaces each number at binding 0 with what the program makes of it.
pub fn translate(program: &[Guest]) -> Result<Module> {
    let mut module = Module::new(Target::VULKAN_1_1);
    let (word, words) = (module.type_of::<u32>(), module.type_of::<[u32]>());
    let memory = module.storage_buffer("memory", words, Binding::new(0, 0))?;
    let id = module.builtin(BuiltIn::GlobalInvocationId)?;

    let guest = module.declare_function("guest", word, &[word])?;
    module.compute("main", [64, 1, 1], |b| {
        let index = b.load_at(id, 0)?;
        b.if_then(b.less_than(index, b.array_length(memory, 0)?)?, |b| {
            let slot = b.access(memory, (0, index))?;
            b.store(slot, b.call(guest, b.load(slot)?)?)
        })
    })?;
    module.define_function(guest, |b, arguments| translate_program(b, program, arguments[0]))?;
    module.finalize()?;
    Ok(module)
}

/// Writes a compute shader that is translated from a register machine's program.
#[derive(Parser)]
struct Arguments {
    /// The binary to write.
    #[arg(short)]
    output: PathBuf,
}

fn main() -> Result<()> {
    Ok(std::fs::write(Arguments::parse().output, translate(COLLATZ)?.to_bytes()?)?)
}
