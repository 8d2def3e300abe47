//! Generates the builder's methods: one for each opcode and extended instruction.

use super::model::{Grammar, snake_case};
use super::schema::{Instruction, Operand};
use std::collections::BTreeSet;

/// The extended sets that get methods: our type, and the import.
const SETS: &[(&str, &str)] = &[("Glsl", "GLSL.std.450"), ("OpenCl", "OpenCL.std")];

/// Opcodes whose methods are written by hand, or that the module's structure stands for.
const BY_HAND: &str = "Function FunctionParameter FunctionEnd Label Line NoLine Constant \
    SpecConstant SpecConstantOp ExtInst CopyLogical";

/// Opcodes whose operands never determine the result type, which is therefore a parameter.
const TAKES_TYPE: &str = "UConvert SConvert FConvert Bitcast BitcastExtractEXT ConvertPtrToU \
    ConvertUToPtr GenericCastToPtr CompositeConstruct CompositeConstructReplicateEXT Undef PoisonKHR Variable \
    UntypedVariableKHR ConstantComposite ConstantCompositeReplicateEXT ConstantNull \
    ConstantSampler SpecConstantComposite SpecConstantCompositeReplicateEXT \
    CooperativeMatrixLoadKHR CooperativeMatrixLoadNV";

const VENDORS: &[&str] =
    &["KHR", "EXT", "NV", "AMD", "AMDX", "INTEL", "ALTERA", "ARM", "QCOM", "GOOGLE", "VALVE"];

const KEYWORDS: &str = "as async await box break const continue crate do dyn else enum extern \
    false final fn for gen if impl in let loop macro match mod move mut override priv pub ref \
    return self static struct super trait true try type typeof unsafe use virtual where while yield";

fn is_among(list: &str, name: &str) -> bool {
    list.split_whitespace().any(|listed| listed == name)
}

fn identifier(name: String) -> String {
    if is_among(KEYWORDS, &name) { name + "_" } else { name }
}

/// The name in snake case, with a vendor's suffix as a word of its own.
fn method_name(name: &str) -> String {
    let name = name.replace("NDrange", "NdRange").replace("2DBlock", "_2dBlock");
    let parts = VENDORS.iter().find_map(|vendor| Some((name.strip_suffix(vendor)?, vendor)));
    match parts {
        Some((stem, vendor)) => format!("{}_{}", snake_case(stem), vendor.to_lowercase()),
        None => identifier(snake_case(&name)),
    }
}

/// One method of the builder or of an extended set.
struct Method<'a> {
    owner: &'a str,
    name: String,
    instruction: &'a str,
    number: u32,
    /// `nothing`, `type`, `value`, or `given` for a value whose type is a parameter.
    result: &'a str,
    /// Each with its sort: `id`, `word`, `text`, `list`, or the kind of an enumerant.
    parameters: Vec<(String, &'a str)>,
}

/// A method for each name of each instruction, so that one that Khronos renames keeps its old method.
fn methods(grammar: &Grammar) -> Vec<Method<'_>> {
    let core =
        grammar.core.instructions.iter().filter(|each| !is_among(BY_HAND, &each.opname[2..]));
    let extended = SETS.iter().flat_map(|(owner, import)| {
        grammar.set(import).instructions.iter().map(move |instruction| (*owner, instruction))
    });
    let all = core.map(|instruction| ("Builder", instruction)).chain(extended);
    all.flat_map(|(owner, instruction)| {
        let names = std::iter::once(&instruction.opname).chain(&instruction.facts.aliases);
        names.map(move |name| method(grammar, owner, instruction, name))
    })
    .collect()
}

fn method<'a>(
    grammar: &'a Grammar,
    owner: &'a str,
    instruction: &'a Instruction,
    name: &'a str,
) -> Method<'a> {
    let Instruction { opname, opcode, operands, .. } = instruction;
    let is_core = owner == "Builder";
    let bare = if is_core { &opname[2..] } else { opname };
    let result = match operands.iter().any(|operand| operand.kind == "IdResult") {
        _ if !is_core => "value",
        false => "nothing",
        true if bare.starts_with("Type") => "type",
        true if is_among(TAKES_TYPE, bare) => "given",
        true => "value",
    };
    let mut parameters = Vec::new();
    let mut names = BTreeSet::from(["result_type".to_owned()]);
    let mut add = |stem: String, sort: &'a str| {
        let numbered = (2..).map(|number| format!("{stem}_{number}"));
        let name = [stem.clone()].into_iter().chain(numbered).find(|name| !names.contains(name));
        let name = name.expect("the numbers do not end");
        names.insert(name.clone());
        parameters.push((name, sort));
    };
    let inputs = operands.iter().filter(|operand| !operand.kind.starts_with("IdResult"));
    for operand in inputs.filter(|operand| operand.quantifier != "?") {
        let kind = grammar.kind(&operand.kind);
        let sort = match kind.category_name() {
            _ if operand.quantifier == "*" => "list",
            "Id" => "id",
            "String" => "text",
            "Enum" | "Mask" => &kind.kind,
            "Integer" | "ExtInstNumber" => "word",
            _ => "list",
        };
        add(parameter_name(operand), sort);
        if sort != "list" && kind.enumerants.iter().any(|each| !each.parameters.is_empty()) {
            add("parameters".into(), "list");
        }
    }
    let own = method_name(if is_core { &name[2..] } else { name });
    Method { owner, name: own, instruction: name, number: *opcode, result, parameters }
}

fn parameter_name(operand: &Operand) -> String {
    let is_plain = !operand.name.is_empty() && !operand.name.contains([',', '\n']);
    let name = match is_plain {
        true => operand.name.replace(['~', '\''], ""),
        false if operand.quantifier == "*" => "operands".into(),
        false => operand.kind.clone(),
    };
    let words = name.split(|letter: char| !letter.is_ascii_alphanumeric());
    let words: Vec<String> = words.filter(|word| !word.is_empty()).map(snake_case).collect();
    let name = words.join("_");
    identifier(if name.starts_with(char::is_alphabetic) { name } else { format!("operand_{name}") })
}

pub fn generate(grammar: &Grammar) -> String {
    let (all, mut out) = (methods(grammar), String::new());
    for owner in ["Builder", "Glsl", "OpenCl"] {
        out += "/// One method for each instruction, which takes its required operands.\n";
        out += &format!("#[allow(clippy::too_many_arguments)]\nimpl {owner}<'_> {{\n");
        out.extend(all.iter().filter(|method| method.owner == owner).map(definition));
        out += "}\n";
    }
    out
}

/// A shim that only gathers its arguments, so that the crate compiles none of it to code.
fn definition(method: &Method<'_>) -> String {
    let Method { ref name, instruction, number, result, ref parameters, .. } = *method;
    let mut declared = String::from(if result == "given" { ", result_type: Type" } else { "" });
    let (mut groups, mut singles) = (Vec::new(), Vec::new());
    for (name, sort) in parameters {
        let (ty, single) = match *sort {
            "id" => ("impl Into<Arg>".into(), Some(format!("{name}.into()"))),
            "word" => ("u32".into(), Some(format!("Arg::word({name})"))),
            "text" => ("&str".into(), None),
            "list" => ("impl Args".into(), None),
            kind => (format!("spv::{kind}"), Some(format!("Arg::word({name}.0)"))),
        };
        declared += &format!(", {name}: {ty}");
        if single.is_none() {
            groups.extend((!singles.is_empty()).then(|| format!("[{}]", singles.join(", "))));
            groups.push(name.to_owned());
            singles.clear();
        }
        singles.extend(single);
    }
    let mut args = format!("[{}]", singles.join(", "));
    if !groups.is_empty() {
        groups.extend((!singles.is_empty()).then_some(args));
        args = format!("list(({},))", groups.join(", "));
    }
    let (returned, call) = match result {
        "nothing" => ("()", "statement("),
        "type" => ("Type", "declaration("),
        "given" => ("Inst", "value_of_type(result_type, "),
        _ => ("Inst", "value("),
    };
    format!(
        "#[doc = \"`{instruction}`\"] #[inline] pub fn {name}(&self{declared}) \
         -> Result<{returned}> {{ self.{call}{number}, &{args}) }}\n"
    )
}

/// An expression for the tests: an array of each method's owner and number, and a closure that
/// calls it with arguments from a `Supply`.
pub fn calls(grammar: &Grammar) -> String {
    let mut out = String::from("[\n");
    for Method { owner, name, number, result, parameters, .. } in methods(grammar) {
        let ty = (result == "given").then_some("result_type");
        let sorts = parameters.iter().map(|(_, sort)| match *sort {
            "id" | "word" | "text" | "list" => sort,
            _ => "enumerant",
        });
        let args: Vec<String> = ty.into_iter().chain(sorts).map(|of| format!("s.{of}()")).collect();
        let path =
            if owner == "Builder" { String::new() } else { format!(".{}()", owner.to_lowercase()) };
        let (supply, args) = (if args.is_empty() { "_" } else { "s" }, args.join(", "));
        let finish = if result == "nothing" { "" } else { ".map(drop)" };
        out += &format!("({owner:?}, {number}, |b, {supply}| b{path}.{name}({args}){finish}),\n");
    }
    out + "]\n"
}
