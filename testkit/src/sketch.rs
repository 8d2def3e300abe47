//! Small modules from a few lines of assembly, with everything routine filled in.

use spvgen::Module;

/// What a sketch may use without defining it. Each comes after what it uses.
const STOCK: &str = "%void = OpTypeVoid; %fn = OpTypeFunction %void; %bool = OpTypeBool
    %u8 = OpTypeInt 8 0; %u16 = OpTypeInt 16 0; %u32 = OpTypeInt 32 0; %u64 = OpTypeInt 64 0
    %i32 = OpTypeInt 32 1; %f16 = OpTypeFloat 16; %f32 = OpTypeFloat 32; %f64 = OpTypeFloat 64
    %v2u32 = OpTypeVector %u32 2; %v3u32 = OpTypeVector %u32 3; %v4u32 = OpTypeVector %u32 4
    %v2f32 = OpTypeVector %f32 2; %v3f32 = OpTypeVector %f32 3; %v4f32 = OpTypeVector %f32 4
    %true = OpConstantTrue %bool; %one = OpConstant %f32 1; %n = OpUndef %u32
    %c0 = OpConstant %u32 0; %c1 = OpConstant %u32 1; %c2 = OpConstant %u32 2
    %c3 = OpConstant %u32 3; %c4 = OpConstant %u32 4; %c16 = OpConstant %u32 16
    %xy = OpConstantNull %v2u32; %xyz = OpConstantNull %v3f32; %rgba = OpConstantNull %v4f32
    %uv = OpConstantNull %v2f32";

/// The debug instructions that are no globals.
const IN_FUNCTIONS: [&str; 6] =
    ["DebugDeclare", "DebugValue", "DebugScope", "DebugLine", "DebugNo", "DebugFunctionDefinition"];

fn lines(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split([';', '\n']).map(str::trim).filter(|line| !line.is_empty())
}

/// Where a line goes. The entry function starts at 7 and ends at 10; other functions are 11.
fn rank(line: &str) -> u8 {
    let op = line.split(' ').find(|word| word.starts_with("Op")).unwrap();
    match op {
        "OpCapability" => 0,
        "OpExtension" => 1,
        "OpExtInstImport" => 2,
        "OpMemoryModel" => 3,
        "OpEntryPoint" | "OpExecutionMode" | "OpExecutionModeId" | "OpString" | "OpSource" => 4,
        "OpName" | "OpMemberName" => 4,
        _ if op.contains("Decorat") => 5,
        "OpVariable" if line.split(' ').nth(4) == Some("Function") => 8,
        "OpVariable" | "OpUntypedVariableKHR" | "OpUndef" => 6,
        "OpExtInst"
            if line.contains(" Debug") && !IN_FUNCTIONS.iter().any(|op| line.contains(op)) =>
        {
            6
        }
        _ if op.starts_with("OpType") || op.contains("Constant") => 6,
        _ => 9,
    }
}

/// The assembly of a module whose function `%main` starts with the block `%entry`.
///
/// Lines end at `;` too, and may come in any order of sections. From an `OpFunction` on they stay
/// as they are. The entry point is a compute shader unless one is given or `%main` is exported.
pub fn text(sketch: &str) -> String {
    text_with(STOCK, sketch)
}

/// [`text`] with another stock, which may also hold decorations and lines of the body.
pub fn text_with(stock: &str, sketch: &str) -> String {
    let mut all: Vec<(u8, &str)> = Vec::new();
    for line in lines(sketch) {
        let is_other = line.contains("OpFunction ") || all.last().is_some_and(|last| last.0 == 11);
        all.push((if is_other { 11 } else { rank(line) }, line));
    }
    if !sketch.contains("OpEntryPoint") && !sketch.contains("Export") {
        all.insert(0, (4, "OpEntryPoint GLCompute %main \"main\""));
        if !sketch.contains("LocalSize") {
            all.insert(1, (4, "OpExecutionMode %main LocalSize 1 1 1"));
        }
    }
    all.extend([(7, "%main = OpFunction %void None %fn"), (7, "%entry = OpLabel")]);
    all.extend([(10, "OpReturn"), (10, "OpFunctionEnd")]);
    for line in lines(stock).rev() {
        let name = line.split(' ').find(|word| word.starts_with('%')).unwrap();
        let is_own = lines(sketch).any(|own| own.split(' ').next() == Some(name));
        if !is_own && all.iter().any(|(_, user)| user.split(' ').any(|word| word == name)) {
            all.insert(0, (rank(line), line));
        }
    }
    all.sort_by_key(|line| line.0);
    all.iter().flat_map(|(_, line)| [line, "\n"]).collect()
}

/// The module of [`text`] for a target, without capabilities or a memory model unless it has them.
pub fn module(env: &str, sketch: &str) -> Module {
    let target: spvgen::Target = env.parse().unwrap();
    let text = text(sketch);
    let mut module = Module::from_text(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    module.set_version(target.version());
    module.set_target(target);
    module
}
