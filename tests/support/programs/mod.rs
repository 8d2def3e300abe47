//! Seeded random GLSL compute programs, for comparing results before and after a transformation.
//!
//! They have no undefined behaviour. Every variable is initialised, every index, shift and divisor
//! is brought into range, loops are bounded, and each invocation has its own part of each buffer.
//! Every float that is stored or compared is a multiple of 1/4 within ±16, so arithmetic on a few
//! of them is exact in any order. The sign of a zero is never observed.

mod expressions;
mod statements;
mod types;

use std::ops::Range;

use types::{Kind, Ty};

use super::vulkan::{Descriptor, Job, Output};
use super::{Outcome, Rng, tools};

const RESULTS: usize = 16;

/// The seeds `0..count`, unless `SPVGEN_SEEDS` gives another range, as in `100..5000`.
pub fn seeds(count: u64) -> Range<u64> {
    let Ok(range) = std::env::var("SPVGEN_SEEDS") else { return 0..count };
    let parse = |(start, end): (&str, &str)| Some(start.parse().ok()?..end.parse().ok()?);
    range.split_once("..").and_then(parse).expect("SPVGEN_SEEDS must be like 100..5000")
}

/// A program with its input.
pub struct Program {
    pub source: String,
    /// The environment that it is compiled for.
    pub env: &'static str,
    job: Job,
    invocations: u32,
}

impl Program {
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let env = rng.choice(["vulkan1.0", "vulkan1.1", "vulkan1.3"]).unwrap();
        // With one invocation, addresses in the buffers can be constants.
        let invocations = if rng.u8(..4) == 0 { 1 } else { 8 };
        let first = input(&mut rng, invocations);
        let second =
            if rng.bool() { Descriptor::Alias(0, 0) } else { input(&mut rng, invocations) };
        let results = Descriptor::storage(&vec![0u32; RESULTS * invocations as usize]);
        let job = Job::new().bind(0, 0, first).bind(0, 1, second).bind(0, 2, results);
        let slot = if invocations == 1 { "0" } else { "gl_WorkGroupID.x" };
        Program { source: Generator::new(rng, slot).program(), env, job, invocations }
    }

    /// What glslang makes of it, given these further flags (such as `-gVS`).
    pub fn compile(&self, flags: &[&str]) -> Result<Vec<u32>, String> {
        tools::glslang(&self.source, "comp", &[&["--target-env", self.env], flags].concat())
    }

    /// Runs a module made from this program on the program's input.
    pub fn run(&self, words: &[u32]) -> Result<Output, String> {
        let mut output = self.job.dispatch(words, [self.invocations, 1, 1])?;
        // Negative zeros become positive. So does the least integer, which is the price.
        for word in output.0.values_mut().flat_map(|bytes| bytes.as_chunks_mut().0) {
            if *word == (-0f32).to_le_bytes() {
                *word = [0; 4];
            }
        }
        Ok(output)
    }

    /// Checks that `transform` leaves the compiled program valid and its results the same.
    pub fn check(&self, transform: impl FnOnce(&[u32]) -> Outcome<Vec<u32>>) -> Outcome {
        let before = self.compile(&[])?;
        let after = transform(&before)?;
        tools::validate(&after, self.env)?;
        let (expected, found) = (self.run(&before)?, self.run(&after)?);
        for &place in expected.0.keys() {
            let pairs = expected.get::<u32>(place).into_iter().zip(found.get::<u32>(place));
            if let Some((at, (old, new))) = pairs.enumerate().find(|(_, (old, new))| old != new) {
                let change = format!("word {at} of {place:?} was {old:#x} and is {new:#x}");
                return Err(format!("results differ: {change}").into());
            }
        }
        Ok(())
    }
}

/// The members of `Slot`, which [`PRELUDE`] declares.
fn slot_members() -> [(&'static str, Ty); 6] {
    [
        ("i", Ty::Vector(Kind::Int, 4)),
        ("u", Ty::Vector(Kind::Uint, 4)),
        ("list", Ty::Array(Ty::INT.into(), 4)),
        ("f", Ty::Vector(Kind::Float, 4)),
        ("m", Ty::Matrix(2)),
        ("record", Ty::record()),
    ]
}

/// Random slots: twelve integers, eleven floats and the record's integer each.
fn input(rng: &mut Rng, slots: u32) -> Descriptor {
    let word = |at| match at % 24 {
        12..23 => (rng.i32(-64..=64) as f32 / 4.0).to_bits(),
        _ if rng.bool() => rng.i32(-4..12) as u32,
        _ => rng.u32(..),
    };
    Descriptor::storage(&(0..24 * slots).map(word).collect::<Vec<_>>())
}

const PRELUDE: &str = "#version 450
#extension GL_EXT_control_flow_attributes : require
struct Record { float[3] m0; uint m1; };
struct Slot { ivec4 i; uvec4 u; int list[4]; vec4 f; mat2 m; Record record; };
layout(std430, binding = 0) buffer First { Slot first[]; };
layout(std430, binding = 1) buffer Second { Slot second[]; };
int next(int i) { return i + 1; }
mat2 tame(mat2 m) { return mat2(clamp(trunc(m[0]), -16, 16), mod(floor(m[1]), 16)); }
mat3 tame(mat3 m) {
    for (int i = 0; i < 3; i++) m[i] = mod(floor(m[i] * 4), 64) / 4 - 8;
    return m;
}
";

/// Something in scope: a variable, or an expression that can be written again.
#[derive(Clone)]
struct Value {
    text: String,
    ty: Ty,
    role: Role,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Variable,
    /// A loop counter, which only its loop may change.
    Counter,
    /// A variable that keeps its constant initialiser, so glslang leaves the folding undone.
    Known,
    Expression,
}

#[derive(Clone)]
struct Function {
    name: String,
    result: Option<Ty>,
    /// With the qualifier of each.
    parameters: Vec<(&'static str, Ty)>,
    cost: u32,
}

/// Where the next statement stands.
#[derive(Clone, Default)]
struct Position {
    nesting: usize,
    /// The most times that it runs in one call of its function.
    repeats: u32,
    in_loop: bool,
    in_switch: bool,
    result: Option<Ty>,
}

struct Generator {
    rng: Rng,
    source: String,
    /// The index of this invocation's part of the buffers.
    slot: &'static str,
    names: u32,
    structs: Vec<Ty>,
    functions: Vec<Function>,
    scope: Vec<Value>,
    position: Position,
    /// Statements executed by the current function so far. Bounds both running and inlining.
    cost: u32,
    /// Whether the expression being made may use only what is known at compile time.
    constant: bool,
}

impl Generator {
    fn new(rng: Rng, slot: &'static str) -> Self {
        Generator {
            rng,
            source: PRELUDE.to_owned(),
            slot,
            names: 0,
            structs: vec![Ty::record()],
            functions: Vec::new(),
            scope: Vec::new(),
            position: Position::default(),
            cost: 0,
            constant: false,
        }
    }

    fn program(mut self) -> String {
        self.line(format!(
            "layout(std430, binding = 2) buffer R {{ uint results[][{RESULTS}]; }};"
        ));
        for buffer in ["first", "second"] {
            for (member, ty) in slot_members() {
                self.introduce(format!("{buffer}[{}].{member}", self.slot), ty, Role::Variable);
            }
        }
        for _ in 0..self.rng.u8(1..3) {
            self.declare_struct();
        }
        for _ in 0..self.rng.u8(1..5) {
            let ty = self.any_type();
            let value = self.literal(&ty);
            self.declare(ty, value, Role::Variable);
        }
        for _ in 0..self.rng.u8(1..5) {
            self.function();
        }
        self.main();
        self.source
    }

    fn line(&mut self, text: impl AsRef<str>) {
        self.source += &format!("{}{}\n", "    ".repeat(self.position.nesting), text.as_ref());
    }

    fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn introduce(&mut self, text: String, ty: Ty, role: Role) {
        self.scope.push(Value { text, ty, role });
    }

    fn one_in(&mut self, odds: u32) -> bool {
        self.rng.u32(..odds) == 0
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    fn below(&mut self, count: usize) -> usize {
        self.rng.usize(..count)
    }
}
