//! Generates `spv`: one open type for each vocabulary, with a constant for each name.

use super::model::{Grammar, snake_case};
use super::schema::{File, Kind};

/// A Rust type and its constants.
struct Vocabulary {
    name: String,
    /// The macro call that declares the type.
    declaration: String,
    constants: Vec<(String, u32)>,
}

/// The types that the `spirv` crate 0.4 has, as of its grammar. Later kinds have no counterpart.
const IN_SPIRV_CRATE: &str = "ImageOperands FPFastMathMode SelectionControl LoopControl \
    FunctionControl MemorySemantics MemoryAccess KernelProfilingInfo RayFlags FragmentShadingRate \
    RawAccessChainOperands SourceLanguage ExecutionModel AddressingModel MemoryModel ExecutionMode \
    StorageClass Dim SamplerAddressingMode SamplerFilterMode ImageFormat ImageChannelOrder \
    ImageChannelDataType FPRoundingMode FPDenormMode QuantizationModes FPOperationMode \
    OverflowModes LinkageType AccessQualifier HostAccessQualifier FunctionParameterAttribute \
    Decoration BuiltIn Scope GroupOperation KernelEnqueueFlags Capability RayQueryIntersection \
    RayQueryCommittedIntersectionType RayQueryCandidateIntersectionType PackedVectorFormat \
    CooperativeMatrixOperands CooperativeMatrixLayout CooperativeMatrixUse CooperativeMatrixReduce \
    TensorClampMode TensorAddressingOperands InitializationModeQualifier LoadCacheControl \
    StoreCacheControl NamedMaximumNumberOfRegisters MatrixMultiplyAccumulateOperands FPEncoding \
    CooperativeVectorMatrixLayout ComponentType TensorOperands";

/// The extended sets whose instructions get constants: our type, the import, the `spirv` type.
const NAMED_SETS: &[(&str, &str, &str)] = &[
    ("GlslOp", "GLSL.std.450", "GlslStd450Op"),
    ("OpenClOp", "OpenCL.std", "OpenclStd100Op"),
    ("DebugOp", "NonSemantic.Shader.DebugInfo.", "NonsemanticShaderDebuginfo100Op"),
];

pub fn generate(grammar: &Grammar) -> String {
    let mut out = String::new();
    for Vocabulary { name, declaration, constants } in vocabularies(grammar) {
        out += &format!("{declaration}\n#[allow(non_upper_case_globals)]\nimpl {name} {{\n");
        for (constant, value) in constants {
            out += &format!("#[doc = \"`{value}`\"] pub const {constant}: Self = Self({value});\n");
        }
        out += "}\n";
    }
    out
}

fn vocabularies(grammar: &Grammar) -> Vec<Vocabulary> {
    let mut all = vec![instructions("Op", String::new(), &grammar.core, "Op")];
    for (name, import, peer) in NAMED_SETS {
        let declaration = format!("extended_opcodes!({name}, {import:?}, {peer});");
        all.push(instructions(name, declaration, grammar.set(import), ""));
    }
    let kinds = grammar.core.operand_kinds.iter();
    all.extend(kinds.filter(|kind| !kind.enumerants.is_empty()).map(enumeration));
    all
}

fn instructions(name: &str, declaration: String, file: &File, prefix: &str) -> Vocabulary {
    let mut constants = Vec::new();
    for instruction in &file.instructions {
        for spelling in std::iter::once(&instruction.opname).chain(&instruction.facts.aliases) {
            let bare = spelling.strip_prefix(prefix).unwrap_or(spelling);
            constants.push((bare.to_owned(), instruction.opcode));
        }
    }
    Vocabulary { name: name.into(), declaration, constants }
}

fn enumeration(kind: &Kind) -> Vocabulary {
    let name = kind.kind.clone();
    let table = snake_case(&name).to_uppercase();
    let form = if kind.category == "BitEnum" { "mask" } else { "enumeration" };
    let mut declaration = format!("{form}!({name}, {table});");
    if IN_SPIRV_CRATE.split_whitespace().any(|peer| peer == name) {
        declaration += &format!(" {form}_peer!({name}, {name});");
    }
    let mut constants = Vec::new();
    for enumerant in &kind.enumerants {
        for spelling in std::iter::once(&enumerant.enumerant).chain(&enumerant.facts.aliases) {
            let numeric = spelling.starts_with(|letter: char| letter.is_ascii_digit());
            let prefix = if numeric { name.as_str() } else { "" };
            constants.push((format!("{prefix}{spelling}"), enumerant.value.0));
        }
    }
    Vocabulary { name, declaration, constants }
}
