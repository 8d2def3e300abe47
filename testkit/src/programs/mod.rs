//! Seeded random GLSL compute programs, for comparing results before and after a transformation.
//!
//! They have no undefined behaviour. Every variable is initialised, every index, shift and divisor
//! is brought into range, loops are bounded, and each invocation has its own part of each buffer.
//! Every float that is stored or compared is a multiple of 1/4 within ±16, so arithmetic on a few
//! of them is exact in any order. The sign of a zero is never observed.

mod copies;
mod expressions;
mod statements;
mod subgroups;
mod types;

use std::ops::Range;

use types::{Kind, Ty};

use super::vulkan::{Descriptor, Job, Output, Place};
use super::{Outcome, Rng, tools, uniformity};

const RESULTS: usize = 16;
/// The invocations in a work group of a divergent program.
const LANES: u32 = 8;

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
    groups: u32,
}

impl Program {
    /// A program whose invocations are each alone in their work group.
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let env = rng.choice(["vulkan1.0", "vulkan1.1", "vulkan1.3"]).unwrap();
        // With one invocation, addresses in the buffers can be constants.
        let groups = if rng.u8(..4) == 0 { 1 } else { 8 };
        let job = buffers(&mut rng, groups);
        let slot = if groups == 1 { "0" } else { "gl_WorkGroupID.x" };
        Program { source: Generator::new(rng, slot, false).program(), env, job, groups }
    }

    /// A program whose invocations share a subgroup and take different paths. It also has subgroup
    /// operations, waterfall loops, push constants, descriptor arrays and local copies of those.
    pub fn divergent(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let (env, groups) = (rng.choice(["vulkan1.1", "vulkan1.2", "vulkan1.3"]).unwrap(), 2);
        let job = copies::bind(buffers(&mut rng, groups * LANES), &mut rng);
        let source = Generator::new(rng, "gl_GlobalInvocationID.x", true).program();
        Program { source, env, job, groups }
    }

    /// The same with one more buffer, as binding 0 of set 1.
    pub fn with_buffer(self, words: &[u32]) -> Self {
        Program { job: self.job.bind(1, 0, Descriptor::storage(words)), ..self }
    }

    /// What glslang makes of it, given these further flags (such as `-gVS`).
    pub fn compile(&self, flags: &[&str]) -> Result<Vec<u32>, String> {
        tools::glslang(&self.source, "comp", &[&["--target-env", self.env], flags].concat())
    }

    /// Runs a module made from this program on the program's input.
    pub fn run(&self, words: &[u32]) -> Result<Output, String> {
        let mut output = self.job.dispatch(words, [self.groups, 1, 1])?;
        for binding in [0, 1] {
            let slots = output.0.get_mut(&Place::Descriptor { set: 0, binding, element: 0 });
            for (at, word) in slots.unwrap().as_chunks_mut().0.iter_mut().enumerate() {
                if is_float(at) && *word == (-0f32).to_le_bytes() {
                    *word = [0; 4];
                }
            }
        }
        Ok(output)
    }

    /// Checks that `transform` leaves the compiled program valid and its results the same.
    pub fn check(&self, transform: impl FnOnce(&[u32]) -> Outcome<Vec<u32>>) -> Outcome {
        let before = self.compile(&[])?;
        self.expect(&self.run(&before)?, &transform(&before)?)
    }

    /// Checks that a module made from this program is valid and gives these results.
    pub fn expect(&self, expected: &Output, words: &[u32]) -> Outcome {
        tools::validate(words, self.env)?;
        uniformity::check_push_constant_indices(words)?;
        let found = self.run(words)?;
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

fn buffers(rng: &mut Rng, invocations: u32) -> Job {
    let first = input(rng, invocations);
    let second = if rng.bool() { Descriptor::Alias(0, 0) } else { input(rng, invocations) };
    let results = Descriptor::storage(&vec![0u32; RESULTS * invocations as usize]);
    Job::new().bind(0, 0, first).bind(0, 1, second).bind(0, 2, results)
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

const SLOT_WORDS: usize = 24;

/// A slot has twelve integers, eleven floats and the record's integer.
fn is_float(word: usize) -> bool {
    (12..23).contains(&(word % SLOT_WORDS))
}

fn input(rng: &mut Rng, slots: u32) -> Descriptor {
    let word = |at| match is_float(at) {
        true => (rng.i32(-64..=64) as f32 / 4.0).to_bits(),
        false if rng.bool() => rng.i32(-4..12) as u32,
        false => rng.u32(..),
    };
    Descriptor::storage(&(0..SLOT_WORDS * slots as usize).map(word).collect::<Vec<_>>())
}

const DIVERGENT_EXTENSIONS: [&str; 5] = [
    "EXT_maximal_reconvergence",
    "EXT_nonuniform_qualifier",
    "KHR_shader_subgroup_arithmetic",
    "KHR_shader_subgroup_ballot",
    "KHR_shader_subgroup_vote",
];

const PRELUDE: &str = "\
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
    /// A local copy of something in a buffer, which is only read.
    Copy,
    Expression,
}

#[derive(Clone)]
struct Function {
    name: String,
    result: Option<Ty>,
    /// With the qualifier of each.
    parameters: Vec<(&'static str, Ty)>,
    cost: u32,
    uses_subgroup: bool,
}

/// Where the next statement stands.
#[derive(Clone, Default)]
struct Position {
    nesting: usize,
    /// The most times that it runs in one call of its function.
    repeats: u32,
    may_break: bool,
    may_continue: bool,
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
    is_divergent: bool,
    /// How many subgroup operations have been written, or calls that lead to one.
    subgroup_uses: u32,
}

impl Generator {
    fn new(rng: Rng, slot: &'static str, is_divergent: bool) -> Self {
        Generator {
            rng,
            source: String::new(),
            slot,
            names: 0,
            structs: vec![Ty::record()],
            functions: Vec::new(),
            scope: Vec::new(),
            position: Position::default(),
            cost: 0,
            constant: false,
            is_divergent,
            subgroup_uses: 0,
        }
    }

    fn prelude(&mut self) {
        self.line("#version 450\n#extension GL_EXT_control_flow_attributes : require");
        if self.is_divergent {
            for name in DIVERGENT_EXTENSIONS {
                self.line(format!("#extension GL_{name} : require"));
            }
            self.line(format!("layout(local_size_x = {LANES}) in;{}", copies::DECLARATIONS));
        }
        self.source += PRELUDE;
    }

    fn program(mut self) -> String {
        self.prelude();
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
