//! The parts of `spvgen.hpp` that come from the grammar.

use crate::model::Grammar;
use crate::schema::{File, Instruction};

const PREAMBLE: &str = "// Generated from the grammar by capi/tests/headers.\n\n#pragma once\n\n";

/// Keywords of C++, and names that common headers define as macros.
const RESERVED: &str = "and or xor not switch case default class union signed unsigned register \
    int float double long short char bool void delete new operator template this namespace \
    export private public const volatile interface near far small min max printf isnan isinf \
    asm auto isfinite isnormal signbit unreachable";

/// What Xlib defines as macros, and the grammar has as names.
const X11_MACROS: &[&str] = &["None"];

fn identifier(name: &str) -> String {
    let is_reserved = RESERVED.split_whitespace().any(|own| own == name);
    if is_reserved { format!("{name}_") } else { name.into() }
}

fn enumeration(name: &str, members: impl Iterator<Item = (String, u32)>) -> String {
    let members: String = members.map(|(name, value)| format!("    {name} = {value},\n")).collect();
    format!("enum class {name} : uint32_t {{\n{members}}};\n\n")
}

fn opcodes(name: &str, file: &File, prefix: &str) -> String {
    let members = file.instructions.iter().flat_map(|own| {
        let names = std::iter::once(&own.opname).chain(&own.facts.aliases);
        names.map(|name| (identifier(name.strip_prefix(prefix).unwrap_or(name)), own.opcode))
    });
    enumeration(name, members)
}

pub fn enumerations(grammar: &Grammar) -> String {
    let mut out = format!("{PREAMBLE}#include <cstdint>\n\n");
    out.extend(
        X11_MACROS.iter().map(|name| format!("#pragma push_macro(\"{name}\")\n#undef {name}\n")),
    );
    out += "\nnamespace spvgen {\n\n";
    out += &opcodes("Op", &grammar.core, "Op");
    out += &opcodes("GlslOp", grammar.set("GLSL.std.450"), "");
    out += &opcodes("OpenClOp", grammar.set("OpenCL.std"), "");
    for kind in grammar.core.operand_kinds.iter().filter(|kind| !kind.enumerants.is_empty()) {
        let name = &kind.kind;
        let members = kind.enumerants.iter().flat_map(|own| {
            std::iter::once(&own.enumerant).chain(&own.facts.aliases).map(move |spelling| {
                let is_numeric = spelling.starts_with(|letter: char| letter.is_ascii_digit());
                (format!("{}{spelling}", if is_numeric { name } else { "" }), own.value.0)
            })
        });
        out += &enumeration(name, members);
        if kind.category == "BitEnum" {
            out += &format!(
                "constexpr {name} operator|({name} a, {name} b) {{\n    \
                 return static_cast<{name}>(static_cast<uint32_t>(a) | static_cast<uint32_t>(b));\n}}\n\n"
            );
        }
    }
    out += "} // namespace spvgen\n\n";
    out.extend(X11_MACROS.iter().map(|name| format!("#pragma pop_macro(\"{name}\")\n")));
    out
}

fn between<'t>(text: &'t str, start: &str, end: &str) -> &'t str {
    text.split_once(start).and_then(|(_, rest)| rest.split_once(end)).unwrap().0
}

/// The C++ twin of one of the Rust builder's methods. From the first list on, and for optional
/// operands, it takes a pack.
fn method(rust: &str, instructions: &[Instruction]) -> String {
    let opname = between(rust, "`", "`");
    let has_name = |own: &&Instruction| {
        own.opname == opname || own.facts.aliases.iter().any(|alias| alias == opname)
    };
    let instruction = instructions.iter().find(has_name).unwrap();
    let mut is_open = instruction.operands.iter().any(|operand| operand.quantifier == "?");
    let (mut parameters, mut operands, mut ty) = (Vec::new(), String::new(), "this->given_type()");
    for parameter in between(rust, "(&self", ")").split(", ").skip(1) {
        let (name, rust_type) = parameter.split_once(": ").unwrap();
        let name = identifier(name);
        let cpp_type = match rust_type {
            "impl Args" => {
                is_open = true;
                break;
            }
            "Type" => "Type",
            "impl Into<Arg>" => "Arg",
            "&str" => "Text",
            _ => "Word",
        };
        parameters.push(format!("{cpp_type} {name}"));
        match cpp_type {
            "Type" => ty = "result_type",
            _ => operands += &format!(", {name}"),
        }
    }
    let mut template = "";
    if is_open {
        template = "template <class... More> ";
        parameters.push("const More &...more".into());
        operands += ", more...";
    }
    let call = format!("this->build({}, {ty}{operands})", instruction.opcode);
    let (returned, result) = match between(rust, "-> Result<", ">") {
        "Type" => ("Type", format!("Type({call})")),
        _ => ("Inst", call),
    };
    let (name, parameters) = (identifier(between(rust, "pub fn ", "(")), parameters.join(", "));
    format!(
        "    {template}{returned} {name}({parameters}) const {{ return {result}; }} ///< {opname}\n"
    )
}

pub fn methods(grammar: &Grammar) -> String {
    let rust = crate::builder::generate(grammar);
    let owners = [
        ("Builder", "CoreOpcodes", &grammar.core),
        ("Glsl", "GlslOpcodes", grammar.set("GLSL.std.450")),
        ("OpenCl", "OpenClOpcodes", grammar.set("OpenCL.std")),
    ];
    let mut out = format!("{PREAMBLE}#include \"operands.hpp\"\n\nnamespace spvgen::detail {{\n\n");
    for (owner, class, file) in owners {
        out += "/// A method for each instruction. `more` is its lists and optional operands.\n";
        out += &format!("template <class Emitter> class {class} : public Emitter {{\npublic:\n");
        out += "    using Emitter::Emitter;\n\n";
        let lines = between(&rust, &format!("impl {owner}<'_> {{\n"), "\n}\n").lines();
        out.extend(lines.map(|line| method(line, &file.instructions)));
        out += "};\n\n";
    }
    out + "} // namespace spvgen::detail\n"
}
