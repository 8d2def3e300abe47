//! Generated modules whose shapes make careless algorithms quadratic.

use std::fmt::Write;

pub struct Shape {
    pub name: &'static str,
    /// The largest size that is measured.
    pub size: usize,
    write: fn(&mut Parts, usize),
}

#[derive(Default)]
struct Parts {
    annotations: String,
    globals: String,
    body: String,
    functions: String,
}

macro_rules! add {
    ($part:expr, $($format:tt)*) => { writeln!($part, $($format)*).unwrap() };
}

mod growth;
mod tangles;

pub const ALL: &[Shape] = &[
    Shape { name: "one block", size: 200_000, write: one_block },
    Shape { name: "conditionals over variables", size: 2_000, write: conditionals },
    Shape { name: "nested selections", size: 1_000, write: nested },
    Shape { name: "functions side by side", size: 10_000, write: side_by_side },
    Shape { name: "chain of calls", size: 10_000, write: chain },
    Shape { name: "constants", size: 100_000, write: constants },
    Shape { name: "uses of one constant", size: 100_000, write: uses },
    Shape { name: "types", size: 10_000, write: types },
    Shape { name: "nested types", size: 10_000, write: nested_types },
    Shape { name: "switch", size: 16_000, write: switch },
    Shape { name: "decorated values", size: 100_000, write: decorated },
    Shape { name: "loops with early returns", size: 2_000, write: loops },
    Shape { name: "temporaries in a switch", size: 9_000, write: growth::temporaries },
    Shape { name: "registers across a switch", size: 9_000, write: growth::registers },
    Shape { name: "loops to unroll", size: 2_000, write: growth::unrolled },
    Shape { name: "nest of loops to unroll", size: 1_000, write: growth::unrolled_nest },
    Shape { name: "copies of an array", size: 12_000, write: growth::array_copies },
    Shape { name: "array filled by element", size: 32_000, write: growth::array_fill },
    Shape { name: "row of loops that return", size: 8_000, write: growth::returning_loops },
    Shape { name: "values that pass many returns", size: 2_000, write: growth::passing_values },
    Shape { name: "cases that fall through", size: 4_000, write: growth::falling_cases },
    Shape {
        name: "cases that fall through in a loop",
        size: 4_000,
        write: growth::falling_cases_in_loop,
    },
    Shape { name: "decoration group", size: 6_000, write: growth::grouped },
    Shape { name: "arms that do the same", size: 30_000, write: growth::equal_arms },
    Shape { name: "chain of needless masks", size: 30_000, write: growth::masks },
];

/// Shapes without merge instructions, which are valid only after `structurize`.
pub const UNSTRUCTURED: &[Shape] = &[
    Shape { name: "row of diamonds", size: 10_000, write: tangles::diamonds },
    Shape { name: "ladder with crossed rungs", size: 10_000, write: tangles::ladder },
    Shape { name: "overlapping jumps", size: 10_000, write: tangles::overlaps },
    Shape { name: "jumps to one end", size: 10_000, write: tangles::early_ends },
    // A tenth of these two is also past the limit on nesting, which takes a second attempt.
    Shape { name: "chain of cleanups", size: 40_000, write: tangles::cleanups },
    Shape { name: "nest of conditionals", size: 40_000, write: tangles::conditionals },
    Shape { name: "nest of loops with far exits", size: 10_000, write: tangles::loops },
    Shape { name: "values that leave many loops", size: 10_000, write: tangles::far_uses },
    Shape { name: "row of irreducible loops", size: 10_000, write: tangles::irreducible_row },
    Shape { name: "nest of irreducible loops", size: 10_000, write: tangles::irreducible_nest },
    Shape { name: "random jumps", size: 10_000, write: tangles::random },
];

impl Shape {
    /// A compute shader. Its body starts from the value `%v0`, and stores `%result`.
    pub fn text(&self, size: usize) -> String {
        let mut parts = Parts::default();
        (self.write)(&mut parts, size);
        let Parts { annotations, globals, body, functions } = parts;
        let (variables, body): (Vec<&str>, Vec<&str>) =
            body.lines().partition(|line| line.contains("OpVariable"));
        let (variables, body) = (variables.join("\n"), body.join("\n"));
        format!(
            r#"OpCapability Shader
            OpMemoryModel Logical GLSL450
            OpEntryPoint GLCompute %main "main"
            OpExecutionMode %main LocalSize 1 1 1
            OpDecorate %Buffer BufferBlock
            OpMemberDecorate %Buffer 0 Offset 0
            OpDecorate %buffer DescriptorSet 0
            OpDecorate %buffer Binding 0
            {annotations}
            %void = OpTypeVoid
            %bool = OpTypeBool
            %uint = OpTypeInt 32 0
            %zero = OpConstant %uint 0
            %seven = OpConstant %uint 7
            %action = OpTypeFunction %void
            %unary = OpTypeFunction %uint %uint
            %Buffer = OpTypeStruct %uint
            %buffer_pointer = OpTypePointer Uniform %Buffer
            %word_pointer = OpTypePointer Uniform %uint
            %local_pointer = OpTypePointer Function %uint
            %buffer = OpVariable %buffer_pointer Uniform
            {globals}
            %main = OpFunction %void None %action
            %entry = OpLabel
            {variables}
            %word = OpAccessChain %word_pointer %buffer %zero
            %v0 = OpLoad %uint %word
            {body}
            OpStore %word %result
            OpReturn
            OpFunctionEnd
            {functions}"#
        )
    }

    pub fn words(&self, size: usize) -> Vec<u32> {
        spvgen::text::Assembler::new()
            .version(spvgen::Version::V1_3)
            .assemble(self.text(size))
            .unwrap()
    }
}

/// `%v1` to `%vN`, each from the one before by operations that do not fold together.
fn steps(parts: &mut Parts, count: usize, operand: impl Fn(usize) -> String) {
    for i in 1..=count {
        let op = ["OpIAdd", "OpIMul", "OpBitwiseXor"][i % 3];
        add!(parts.body, "%v{i} = {op} %uint %v{} {}", i - 1, operand(i));
    }
    add!(parts.body, "%result = OpCopyObject %uint %v{count}");
}

fn one_block(parts: &mut Parts, size: usize) {
    add!(parts.body, "%x = OpVariable %local_pointer Function\nOpStore %x %v0");
    for i in 0..size / 4 {
        add!(parts.body, "%a{i} = OpLoad %uint %x\n%b{i} = OpIMul %uint %a{i} %a{i}");
        add!(parts.body, "%c{i} = OpIAdd %uint %b{i} %v0\nOpStore %x %c{i}");
    }
    add!(parts.body, "%result = OpLoad %uint %x");
}

fn conditionals(parts: &mut Parts, size: usize) {
    let variables = size / 4;
    for i in 0..variables {
        add!(parts.body, "%x{i} = OpVariable %local_pointer Function\nOpStore %x{i} %v0");
    }
    for i in 0..size {
        let (read, written) = (i * 7 % variables, i % variables);
        add!(parts.body, "%a{i} = OpLoad %uint %x{read}\n%c{i} = OpULessThan %bool %seven %a{i}");
        add!(
            parts.body,
            "OpSelectionMerge %merge{i} None\nOpBranchConditional %c{i} %then{i} %merge{i}"
        );
        add!(
            parts.body,
            "%then{i} = OpLabel\n%b{i} = OpUDiv %uint %v0 %a{i}\nOpStore %x{written} %b{i}"
        );
        add!(parts.body, "OpBranch %merge{i}\n%merge{i} = OpLabel");
    }
    (0..variables).for_each(|i| add!(parts.body, "%last{} = OpLoad %uint %x{i}", i + 1));
    steps(parts, variables, |i| format!("%last{i}"));
}

fn nested(parts: &mut Parts, size: usize) {
    add!(parts.body, "%x = OpVariable %local_pointer Function\nOpStore %x %v0");
    for i in 0..size {
        add!(parts.body, "%a{i} = OpLoad %uint %x\n%c{i} = OpULessThan %bool %seven %a{i}");
        add!(
            parts.body,
            "OpSelectionMerge %merge{i} None\nOpBranchConditional %c{i} %then{i} %merge{i}"
        );
        add!(parts.body, "%then{i} = OpLabel\n%b{i} = OpIMul %uint %a{i} %a{i}\nOpStore %x %b{i}");
    }
    (0..size).rev().for_each(|i| add!(parts.body, "OpBranch %merge{i}\n%merge{i} = OpLabel"));
    add!(parts.body, "%result = OpLoad %uint %x");
}

fn function(parts: &mut Parts, i: usize, body: &str) {
    add!(
        parts.functions,
        "%f{i} = OpFunction %uint None %unary\n%p{i} = OpFunctionParameter %uint\n%entry{i} = OpLabel"
    );
    add!(parts.functions, "{body}\nOpReturnValue %r{i}\nOpFunctionEnd");
}

fn call_each(parts: &mut Parts, count: usize) {
    (0..count).for_each(|i| add!(parts.body, "%v{} = OpFunctionCall %uint %f{i} %v{i}", i + 1));
    add!(parts.body, "%result = OpCopyObject %uint %v{count}");
}

fn side_by_side(parts: &mut Parts, size: usize) {
    (0..size).for_each(|i| function(parts, i, &format!("%r{i} = OpIMul %uint %p{i} %p{i}")));
    call_each(parts, size);
}

fn chain(parts: &mut Parts, size: usize) {
    for i in 0..size {
        let inner = if i + 1 < size {
            format!("OpFunctionCall %uint %f{}", i + 1)
        } else {
            "OpNot %uint".into()
        };
        function(
            parts,
            i,
            &format!(
                "%s{i} = OpIMul %uint %p{i} %p{i}\n%t{i} = {inner} %s{i}\n%r{i} = OpIAdd %uint %t{i} %p{i}"
            ),
        );
    }
    call_each(parts, 1);
}

fn constants(parts: &mut Parts, size: usize) {
    (1..=size).for_each(|i| add!(parts.globals, "%k{i} = OpConstant %uint {}", i + 7));
    steps(parts, size, |i| format!("%k{i}"));
}

fn uses(parts: &mut Parts, size: usize) {
    steps(parts, size, |_| "%seven".into());
}

fn types(parts: &mut Parts, size: usize) {
    for i in 1..=size {
        add!(parts.globals, "%n{i} = OpConstant %uint {}\n%t{i} = OpTypeArray %uint %n{i}", i + 7);
        add!(
            parts.globals,
            "%pointer{i} = OpTypePointer Private %t{i}\n%g{i} = OpVariable %pointer{i} Private"
        );
        add!(
            parts.body,
            "%e{i} = OpAccessChain %private_pointer %g{i} %seven\nOpStore %e{i} %v0\n%l{i} = OpLoad %uint %e{i}"
        );
    }
    add!(parts.globals, "%private_pointer = OpTypePointer Private %uint");
    steps(parts, size, |i| format!("%l{i}"));
}

/// Deeper than the specification allows structs to nest, which must not matter.
fn nested_types(parts: &mut Parts, size: usize) {
    add!(parts.globals, "%one = OpConstant %uint 1\n%t0 = OpTypeStruct %uint");
    for i in 1..=size {
        match i % 2 {
            0 => add!(parts.globals, "%t{i} = OpTypeStruct %t{}", i - 1),
            _ => add!(parts.globals, "%t{i} = OpTypeArray %t{} %one", i - 1),
        }
    }
    add!(
        parts.globals,
        "%deep_pointer = OpTypePointer Function %t{size}\n%null = OpConstantNull %t{size}"
    );
    add!(
        parts.globals,
        "%shared_pointer = OpTypePointer Workgroup %t{size}\n%shared = OpVariable %shared_pointer Workgroup"
    );
    add!(
        parts.body,
        "%deep = OpVariable %deep_pointer Function %null\n%whole = OpLoad %t{size} %shared"
    );
    add!(
        parts.body,
        "OpStore %deep %whole\n%again = OpLoad %t{size} %deep\nOpStore %shared %again"
    );
    steps(parts, 1, |_| "%seven".into());
}

fn switch(parts: &mut Parts, size: usize) {
    add!(
        parts.body,
        "%x = OpVariable %local_pointer Function\nOpStore %x %v0\nOpSelectionMerge %merge None"
    );
    let cases: Vec<String> = (0..size).map(|i| format!("{i} %case{i}")).collect();
    add!(parts.body, "OpSwitch %v0 %merge {}", cases.join(" "));
    for i in 0..size {
        add!(parts.globals, "%k{i} = OpConstant %uint {}", i + 8);
        add!(
            parts.body,
            "%case{i} = OpLabel\n%b{i} = OpIMul %uint %v0 %k{i}\nOpStore %x %b{i}\nOpBranch %merge"
        );
    }
    add!(parts.body, "%merge = OpLabel\n%result = OpLoad %uint %x");
}

fn decorated(parts: &mut Parts, size: usize) {
    (1..=size).for_each(|i| add!(parts.annotations, "OpDecorate %v{i} RelaxedPrecision"));
    steps(parts, size, |_| "%v0".into());
}

fn loops(parts: &mut Parts, size: usize) {
    for i in 0..size {
        let body = "OpBranch %head#\n%head# = OpLabel\n%r# = OpPhi %uint %p# %entry# %next# %latch#\n\
            %more# = OpULessThan %bool %seven %r#\nOpLoopMerge %exit# %latch# None\nOpBranchConditional %more# %test# %exit#\n\
            %test# = OpLabel\n%next# = OpUDiv %uint %r# %seven\n%found# = OpIEqual %bool %next# %seven\n\
            OpSelectionMerge %stay# None\nOpBranchConditional %found# %leave# %stay#\n%leave# = OpLabel\nOpReturnValue %p#\n\
            %stay# = OpLabel\nOpBranch %latch#\n%latch# = OpLabel\nOpBranch %head#\n%exit# = OpLabel";
        function(parts, i, &body.replace('#', &i.to_string()));
    }
    call_each(parts, size);
}
