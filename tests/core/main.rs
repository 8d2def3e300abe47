//! The graph: reading, writing, renumbering, queries and edits.

mod bad_input;
mod corpus;
mod edits;
mod positions;
mod queries;
mod random_edits;
mod vocabulary;

use spvgen::{Inst, Module};

/// A module from assembly in which every `%name` is also an `OpName`.
fn module(text: &str) -> Module {
    testkit::named::module(text)
}

fn named(module: &Module, name: &str) -> Inst {
    module.by_name(name).unwrap_or_else(|| panic!("nothing is named {name}")).inst()
}

fn case(name: &str) -> Module {
    let path = format!("{}/tests/cases/{name}.spvasm", env!("CARGO_MANIFEST_DIR"));
    module(&std::fs::read_to_string(path).unwrap())
}

/// The module after writing and reading, which proves that it can be written.
fn reread(module: &Module) -> Module {
    module.assert_consistent();
    Module::from_words(&module.to_words().unwrap()).unwrap()
}

const SHADER: &str = r#"
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint Fragment %main "main" %input %output
    OpExecutionMode %main OriginUpperLeft
    OpDecorate %input Location 0
    OpDecorate %output Location 0
    OpDecorate %half RelaxedPrecision
    %void = OpTypeVoid
    %float = OpTypeFloat 32
    %vec4 = OpTypeVector %float 4
    %two = OpConstant %float 2
    %action = OpTypeFunction %void
    %unary = OpTypeFunction %float %float
    %in_ptr = OpTypePointer Input %float
    %out_ptr = OpTypePointer Output %float
    %input = OpVariable %in_ptr Input
    %output = OpVariable %out_ptr Output
    %main = OpFunction %void None %action
    %entry = OpLabel
    %x = OpLoad %float %input
    %half = OpFDiv %float %x %two
    %result = OpFunctionCall %float %square %half
    OpStore %output %result
    OpReturn
    OpFunctionEnd
    %square = OpFunction %float None %unary
    %a = OpFunctionParameter %float
    %body = OpLabel
    %aa = OpFMul %float %a %a
    OpReturnValue %aa
    OpFunctionEnd
"#;
