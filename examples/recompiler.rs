//! Translates a register machine's program into a compute shader for Vulkan 1.1, as an emulator would.
//!
//! A guest may jump anywhere, but a shader's control flow must be structured. So the guest's blocks
//! become the cases of a switch on its program counter, inside one loop. The registers travel round
//! that loop in phis, which must exist before the code that feeds them does.

use clap::Parser;
use spvgen::spv::{BuiltIn, LoopControl, SelectionControl};
use spvgen::{Binding, Block, Builder, Inst, Module, Result, Target};
use std::collections::BTreeSet;
use std::path::PathBuf;

const REGISTERS: usize = 4;
/// The program counter of a guest that has halted.
const HALTED: usize = u32::MAX as usize;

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
    Jump(usize),
    /// Jumps if the register is below the source.
    JumpIfBelow(usize, Source, usize),
    Halt,
}

/// Counts the steps of the Collatz sequence from register 0 down to one, and leaves them there.
pub const COLLATZ: &[Guest] = {
    use {Guest::*, Source::*};
    &[
        JumpIfBelow(0, Immediate(2), 10),
        Move(2, Register(0)),
        And(2, Immediate(1)),
        JumpIfBelow(2, Immediate(1), 7),
        Multiply(0, Immediate(3)),
        Add(0, Immediate(1)),
        Jump(8),
        ShiftRight(0, Immediate(1)),
        Add(1, Immediate(1)),
        Jump(0),
        Move(0, Register(1)),
        Halt,
    ]
};

/// The values of the guest's registers and program counter at one point of the shader.
#[derive(Clone)]
struct State {
    registers: Vec<Inst>,
    counter: Inst,
}

impl State {
    /// Empty phis in the builder's block.
    fn deferred(b: &Builder) -> Result<State> {
        let phi = || b.deferred_phi(b.type_of::<u32>());
        Ok(State {
            registers: (0..REGISTERS).map(|_| phi()).collect::<Result<_>>()?,
            counter: phi()?,
        })
    }

    /// Ends the builder's block with a branch to `target`, whose phis get this state.
    fn flow_into(&self, b: &Builder, target: Block, phis: &State) -> Result<()> {
        self.feed(b, phis)?;
        b.branch(target)
    }

    fn feed(&self, b: &Builder, phis: &State) -> Result<()> {
        let mut pairs =
            phis.registers.iter().zip(&self.registers).chain([(&phis.counter, &self.counter)]);
        pairs.try_for_each(|(phi, value)| b.add_incoming(*phi, *value, b.block()?))
    }
}

/// The addresses at which the guest's blocks start.
fn leaders(program: &[Guest]) -> BTreeSet<usize> {
    let after = |(address, guest): (usize, &Guest)| match *guest {
        Guest::Jump(target) => vec![target],
        Guest::JumpIfBelow(_, _, target) => vec![target, address + 1],
        _ => vec![],
    };
    program.iter().enumerate().flat_map(after).chain([0]).collect()
}

/// Translates the guest's block at `start`, and gives the state after it.
fn translate_block(
    b: &Builder,
    program: &[Guest],
    leaders: &BTreeSet<usize>,
    start: usize,
    before: &State,
) -> Result<State> {
    let (mut r, mut address) = (before.registers.clone(), start);
    let counter_at = |address: usize| b.constant(address as u32);
    let counter = loop {
        b.line("guest", address as u32, 0)?;
        let read = |source| match source {
            Source::Register(index) => r[index],
            Source::Immediate(number) => b.constant(number),
        };
        match program.get(address).copied().unwrap_or(Guest::Halt) {
            Guest::Move(to, from) => r[to] = read(from),
            Guest::Add(to, from) => r[to] = b.add(r[to], read(from))?,
            Guest::Multiply(to, from) => r[to] = b.mul(r[to], read(from))?,
            Guest::And(to, from) => r[to] = b.and(r[to], read(from))?,
            Guest::ShiftRight(to, from) => r[to] = b.shift_right(r[to], b.and(read(from), 31)?)?,
            Guest::Jump(target) => break counter_at(target),
            Guest::JumpIfBelow(left, right, target) => {
                break b.select(b.less_than(r[left], read(right))?, target, address + 1)?;
            }
            Guest::Halt => break counter_at(HALTED),
        }
        address += 1;
        if leaders.contains(&address) {
            break counter_at(address);
        }
    };
    b.no_line();
    Ok(State { registers: r, counter })
}

/// The body of a function that runs the program on register 0, and returns that register.
fn translate_program(b: &Builder, program: &[Guest], argument: Inst) -> Result<()> {
    let block = || b.declare_block();
    let (header, dispatch, join, latch, exit) = (block()?, block()?, block()?, block()?, block()?);
    let leaders = leaders(program);
    let cases =
        leaders.iter().map(|address| Ok((*address, block()?))).collect::<Result<Vec<_>>>()?;
    let zero = b.constant(0u32);
    let mut initial = State { registers: vec![zero; REGISTERS], counter: zero };
    initial.registers[0] = argument;

    let entry = b.block()?;
    b.label(header)?;
    let before = State::deferred(b)?;
    b.loop_merge(exit, latch, LoopControl::None, ())?;
    b.branch(dispatch)?;
    b.label(dispatch)?;
    b.selection_merge(join, SelectionControl::None)?;
    b.switch(before.counter, cases[0].1, &cases[1..])?;
    b.label(join)?;
    let after = State::deferred(b)?;
    b.branch(latch)?;
    b.label(latch)?;
    after.feed(b, &before)?;
    b.branch_conditional(b.equal(after.counter, HALTED)?, exit, header, ())?;
    b.label(exit)?;
    b.return_value(after.registers[0])?;

    // The frame is complete, so now go back and fill it.
    b.label(entry)?;
    initial.flow_into(b, header, &before)?;
    b.label(dispatch)?;
    for (address, case) in cases {
        b.label(case)?;
        translate_block(b, program, &leaders, address, &before)?.flow_into(b, join, &after)?;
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
