//! Seeded random OpenCL kernels, written as SPIR-V assembly, with pointer arithmetic and
//! irreducible flow.
//!
//! Their results are defined. All memory is 32-bit words without padding, and is written before it
//! is read. No pointer leaves its object, no address is observed, every cycle counts towards a
//! limit, and each work item has its own part of the buffer.

mod flow;
mod memory;
mod pointers;

use memory::{Class, Object};

use super::opencl::{Argument, Launch};
use super::{Outcome, Rng, tools};

const ENV: &str = "opencl2.0";
const WORK_ITEMS: u32 = 4;
/// The words of the buffer that belong to one work item. The last is its result.
const SLOT_WORDS: u32 = 16;
/// Values that live from block to block, in phis.
const REGISTERS: usize = 3;

const HEADER: &str = r#"OpCapability Addresses
OpCapability Kernel
OpCapability GenericPointer
OpCapability Int64
OpCapability Int8
OpMemoryModel Physical64 OpenCL
OpEntryPoint Kernel %main "main" %global_id
OpDecorate %global_id BuiltIn GlobalInvocationId
OpDecorate %global_id Constant
%void = OpTypeVoid
%bool = OpTypeBool
%true = OpConstantTrue %bool
%false = OpConstantFalse %bool
%byte = OpTypeInt 8 0
%uint = OpTypeInt 32 0
%ulong = OpTypeInt 64 0
%ulong3 = OpTypeVector %ulong 3
%input = OpTypePointer Input %ulong3
%global_id = OpVariable %input Input
"#;

const MAIN_BODY: &str = "%entry = OpLabel
%ids = OpLoad %ulong3 %global_id
%id = OpCompositeExtract %ulong %ids 0
%call = OpFunctionCall %void %work %given_buffer %given_argument %id
OpReturn
OpFunctionEnd
";

/// A kernel with its input.
pub struct Kernel {
    pub source: String,
    launch: Launch,
}

impl Kernel {
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let data = (0..WORK_ITEMS * SLOT_WORDS).map(|_| rng.u32(..)).collect();
        let arguments = [Argument::Buffer(data), Argument::Word(rng.u32(..))];
        let launch = Launch { work_items: WORK_ITEMS, ..Launch::new(arguments) };
        Kernel { source: Generator { rng, ..Generator::default() }.module(), launch }
    }

    pub fn assemble(&self) -> Result<Vec<u32>, String> {
        tools::assemble(&self.source, ENV)
    }

    /// Validates a module made from this kernel, and gives the buffer that it leaves.
    pub fn run(&self, words: &[u32]) -> Result<Vec<u32>, String> {
        tools::validate(words, ENV)?;
        Ok(self.launch.run(words)?.concat())
    }

    /// Checks that a module made from this kernel is valid, ends, and leaves this buffer.
    pub fn expect(&self, expected: &[u32], words: &[u32]) -> Outcome {
        let found = self.run(words)?;
        match expected.iter().zip(found).enumerate().find(|(_, (old, new))| *old != new) {
            Some((at, (old, new))) => {
                Err(format!("results differ: word {at} was {old:#x} and is {new:#x}").into())
            }
            None => Ok(()),
        }
    }
}

/// The name of a result, with its `%`.
type Id = String;

/// The values that the next instruction may use.
#[derive(Clone, Default)]
struct State {
    registers: [Id; REGISTERS],
    /// A hash of everything that was read, which becomes the result.
    digest: Id,
    /// How often a branch could have gone back.
    laps: Id,
    /// A pointer to a word of a local object, with another word after it.
    cursor: Option<Id>,
}

#[derive(Default)]
struct Generator {
    rng: Rng,
    names: u32,
    /// Types and constants, each with its definition.
    globals: Vec<(Id, String)>,
    helpers: String,
    variables: String,
    /// The instructions of the block being written.
    code: String,
    objects: Vec<Object>,
    state: State,
}

impl Generator {
    /// The work is in a function that is not inlined. The passes by which pocl makes a work group
    /// of a kernel crash on some irreducible flow, and they leave such a function alone.
    fn module(mut self) -> String {
        let buffer = self.pointer_type(Class::Global, "%uint");
        let main_type = self.global(format!("OpTypeFunction %void {buffer} %uint"));
        let work_type = self.global(format!("OpTypeFunction %void {buffer} %uint %ulong"));
        let slot = self.prologue(&buffer);
        let blocks = self.blocks(|g| g.epilogue(&slot, &buffer));
        let Generator { globals, helpers, variables, .. } = self;
        let globals = globals.iter().map(|(id, definition)| format!("{id} = {definition}\n"));
        let globals = String::from_iter(globals);
        format!(
            "{HEADER}{globals}{helpers}\
             %work = OpFunction %void DontInline {work_type}\n\
             %buffer = OpFunctionParameter {buffer}\n\
             %argument = OpFunctionParameter %uint\n\
             %item = OpFunctionParameter %ulong\n\
             %b0 = OpLabel\n\
             {variables}{blocks}OpFunctionEnd\n\
             %main = OpFunction %void None {main_type}\n\
             %given_buffer = OpFunctionParameter {buffer}\n\
             %given_argument = OpFunctionParameter %uint\n\
             {MAIN_BODY}"
        )
    }

    /// Gives the start of the work item's part of the buffer.
    fn prologue(&mut self, buffer: &str) -> Id {
        let stride = self.long(SLOT_WORDS.into());
        let start = self.emit(format!("OpIMul %ulong %item {stride}"));
        let slot = self.emit(format!("OpInBoundsPtrAccessChain {buffer} %buffer {start}"));
        let registers = [
            self.emit("OpUConvert %uint %item"),
            self.emit(format!("OpLoad %uint {slot}")),
            self.small_constant(),
        ];
        self.state = State { registers, digest: self.word(1), laps: self.word(0), cursor: None };
        self.declare_objects(&slot);
        slot
    }

    fn epilogue(&mut self, slot: &str, buffer: &str) {
        self.observe_objects();
        for value in self.state.registers.clone().into_iter().chain([self.state.laps.clone()]) {
            self.observe(&value);
        }
        let last = self.word(SLOT_WORDS - 1);
        let result = self.emit(format!("OpInBoundsPtrAccessChain {buffer} {slot} {last}"));
        self.line(format!("OpStore {result} {}", self.state.digest));
    }

    fn statement(&mut self) {
        let value = match self.below(8) {
            0 | 1 => self.arithmetic(),
            2..5 => self.read(),
            _ => return self.write(),
        };
        self.observe(&value);
        if self.rng.bool() {
            let register = self.below(REGISTERS);
            self.state.registers[register] = value;
        }
    }

    fn observe(&mut self, value: &str) {
        let factor = self.word(31);
        let scaled = self.emit(format!("OpIMul %uint {} {factor}", self.state.digest));
        self.state.digest = self.emit(format!("OpIAdd %uint {scaled} {value}"));
    }

    fn arithmetic(&mut self) -> Id {
        let op = self.pick(&["IAdd", "IAdd", "ISub", "IMul", "BitwiseXor", "BitwiseAnd"]);
        let (left, right) = (self.value(), self.value());
        self.emit(format!("Op{op} %uint {left} {right}"))
    }

    fn value(&mut self) -> Id {
        match self.below(6) {
            0 => self.small_constant(),
            1 => "%argument".into(),
            _ => self.pick(&self.state.registers.clone()),
        }
    }

    fn small_constant(&mut self) -> Id {
        let value = self.rng.u32(..100);
        self.word(value)
    }

    /// A `uint` less than `count`, which half of the time is a constant.
    fn index(&mut self, count: u32) -> Id {
        if self.rng.bool() {
            let index = self.rng.u32(..count);
            return self.word(index);
        }
        let (value, count) = (self.value(), self.word(count));
        self.emit(format!("OpUMod %uint {value} {count}"))
    }

    fn condition(&mut self) -> Id {
        if self.below(3) == 0 {
            return self.pick(&["%true", "%false"]).into();
        }
        let (index, zero) = (self.index(2), self.word(0));
        self.emit(format!("OpIEqual %bool {index} {zero}"))
    }

    fn word(&mut self, value: u32) -> Id {
        self.global(format!("OpConstant %uint {value}"))
    }

    fn long(&mut self, value: u64) -> Id {
        self.global(format!("OpConstant %ulong {value}"))
    }

    fn global(&mut self, definition: String) -> Id {
        if let Some((id, _)) = self.globals.iter().find(|(_, known)| *known == definition) {
            return id.clone();
        }
        let id = self.name();
        self.globals.push((id.clone(), definition));
        id
    }

    fn emit(&mut self, instruction: impl AsRef<str>) -> Id {
        let id = self.name();
        self.line(format!("{id} = {}", instruction.as_ref()));
        id
    }

    fn line(&mut self, text: impl AsRef<str>) {
        self.code.extend([text.as_ref(), "\n"]);
    }

    fn name(&mut self) -> Id {
        self.names += 1;
        format!("%v{}", self.names)
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    fn below(&mut self, count: usize) -> usize {
        self.rng.usize(..count)
    }
}
