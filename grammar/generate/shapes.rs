//! Generates one `Shape` for each opcode: what the decoder needs to skip the grammar walk.

use super::model::Grammar;
use super::schema::{Instruction, Kind, Operand};

/// How many words a shape describes.
const WIDTH: usize = 16;
/// The opcodes below this are dense and common enough for a table that they index directly.
const COMMON: usize = 404;

pub fn generate(grammar: &Grammar) -> String {
    let mut counts: Vec<&Kind> = Vec::new();
    let mut out = String::from("static SHAPES: &[Shape] = &[Shape::UNKNOWN,\n");
    for instruction in &grammar.core.instructions {
        out += &shape(grammar, instruction, &mut counts);
    }
    out += &format!("];\nstatic BY_OPCODE: [Shape; {COMMON}] = [\n");
    for opcode in 0..COMMON {
        out += &match grammar.core.instructions.iter().find(|i| i.opcode as usize == opcode) {
            Some(instruction) => shape(grammar, instruction, &mut counts),
            None => "Shape::UNKNOWN,\n".into(),
        };
    }
    out += "];\nstatic PARAMETER_COUNTS: &[[u8; 64]] = &[\n";
    for kind in counts {
        let row: Vec<u8> = (0..64).map(|value| parameter_count(grammar, kind, value)).collect();
        out += &format!("{row:?},\n");
    }
    out + "];\n"
}

fn shape<'a>(
    grammar: &'a Grammar,
    instruction: &Instruction,
    counts: &mut Vec<&'a Kind>,
) -> String {
    let operands = &instruction.operands;
    let mut tags = vec!["Literal"];
    // Bit n is set if `tags` is the whole truth about an instruction of n words.
    let mut lengths = 0u32;
    let mut tail = String::from("None");
    let mut complete = true;
    for (i, operand) in operands.iter().enumerate() {
        let (kind, at, is_last) =
            (grammar.kind(&operand.kind), tags.len(), i + 1 == operands.len());
        if !operand.quantifier.is_empty() {
            lengths |= 1 << at;
        }
        let group = plain_tags(grammar, kind).filter(|_| !is_switch_cases(instruction, operand));
        match group {
            Some(group) if operand.quantifier == "*" => {
                while tags.len() < WIDTH {
                    tags.extend(&group);
                    lengths |= 1 << tags.len();
                }
            }
            Some(group) => tags.extend(group),
            None => {
                complete = false;
                match kind.category_name() {
                    "String" if is_last => {
                        tags.push("String");
                        tags.resize(WIDTH, "More");
                        tail = format!("String({at})");
                    }
                    "TypedNumber" => {
                        tags.extend(["Literal", "More"]);
                        lengths |= 0b110 << at;
                    }
                    "ExtInstNumber" => {
                        tags.push("Literal");
                        tags.resize(WIDTH, "Id");
                        tail = "Extended".into();
                    }
                    "Enum" | "Mask" if may_end_after(operands, i) => {
                        tags.push("Literal");
                        tags.resize(WIDTH.max(tags.len()), parameter_tag(kind));
                        let row = counts.iter().position(|known| known.kind == kind.kind);
                        let row = row.unwrap_or_else(|| {
                            counts.push(kind);
                            counts.len() - 1
                        });
                        tail = format!("Parameters({at}, {row})");
                    }
                    _ => {}
                }
                break;
            }
        }
    }
    if complete {
        lengths |= 1 << tags.len();
    }
    tags.resize(WIDTH, "Literal");
    let has = |kind: &str| operands.iter().any(|operand| operand.kind == kind);
    format!(
        "Shape::new(Op({}), {}, {}, {}, {:#x}, Tail::{tail}, [Tag::{}]),\n",
        instruction.opcode,
        has("IdResultType"),
        has("IdResult"),
        instruction.opname.starts_with("OpType"),
        lengths & ((1 << WIDTH) - 1),
        tags.join(", Tag::"),
    )
}

fn may_end_after(operands: &[Operand], i: usize) -> bool {
    operands.get(i + 1).is_none_or(|next| !next.quantifier.is_empty())
}

/// The width of a case's literal is that of the selector.
fn is_switch_cases(instruction: &Instruction, operand: &Operand) -> bool {
    instruction.opname == "OpSwitch" && operand.quantifier == "*"
}

/// The tags of a kind whose words do not depend on its value.
fn plain_tags(grammar: &Grammar, kind: &Kind) -> Option<Vec<&'static str>> {
    let has_parameters = kind.enumerants.iter().any(|enumerant| !enumerant.parameters.is_empty());
    match kind.category_name() {
        "ResultType" | "Id" => Some(vec!["Id"]),
        "Result" => Some(vec!["Result"]),
        "Integer" | "Float" => Some(vec!["Literal"]),
        "Enum" | "Mask" if !has_parameters => Some(vec!["Literal"]),
        "Pair" => {
            let parts = kind.bases.iter().map(|base| plain_tags(grammar, grammar.kind(base)));
            parts.collect::<Option<Vec<_>>>().map(|parts| parts.concat())
        }
        _ => None,
    }
}

/// What most parameters of a kind are.
fn parameter_tag(kind: &Kind) -> &'static str {
    if kind.kind == "ImageOperands" { "Id" } else { "Literal" }
}

/// The number of parameters of a small value if all have the kind's usual tag, or else 255.
fn parameter_count(grammar: &Grammar, kind: &Kind, value: u32) -> u8 {
    let selected: Vec<u32> = match kind.category_name() {
        "Mask" => (0..6).map(|bit| value & (1 << bit)).filter(|bit| *bit != 0).collect(),
        _ => vec![value],
    };
    let usual = Some(vec![parameter_tag(kind)]);
    let mut count = 0;
    for value in selected {
        let Some(enumerant) = kind.enumerants.iter().find(|e| e.value.0 == value) else {
            return 255;
        };
        for parameter in &enumerant.parameters {
            let tags = plain_tags(grammar, grammar.kind(&parameter.kind));
            if tags != usual || !parameter.quantifier.is_empty() {
                return 255;
            }
            count += 1;
        }
    }
    count
}
