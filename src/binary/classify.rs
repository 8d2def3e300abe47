//! Splits one instruction into operands and gives each its kind.

use super::string::string_words;
use crate::grammar::{
    Category, Expected, ExtInstSet, OperandInfo, OperandKind, Quantifier, SetFamily, kind,
};
use crate::spv::{Enumerant, Op};
use std::ops::Range;

/// What an `OpExtInstImport` brought in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Import {
    pub(crate) family: SetFamily,
    pub(crate) grammar: Option<&'static ExtInstSet>,
}

impl Import {
    pub(crate) fn named(name: &[u8], extra: &[&'static ExtInstSet]) -> Import {
        Import { family: SetFamily::of(name), grammar: ExtInstSet::find(name, extra) }
    }
}

/// The facts about earlier instructions that decoding depends on.
pub(crate) trait Definitions {
    /// The import that `set` names.
    fn import(&self, set: u32) -> Result<Import, String>;
    /// The words in a literal of the type of `selector`, or `None` if an unknown opcode hides it.
    fn selector_words(&self, selector: u32) -> Result<Option<usize>, String>;
}

/// One operand of an instruction. The result type and the result count as operands here.
pub(crate) struct Piece {
    /// `None` for the rest of an instruction that the grammar cannot explain.
    pub(crate) kind: Option<&'static OperandKind>,
    pub(crate) words: Range<usize>,
}

pub(crate) static ANY_IDS: [OperandInfo; 1] =
    [OperandInfo { name: "", kind: &kind::ID_REF, quantifier: Quantifier::Repeated }];

/// Visits the operands of the instruction in `words`, or says why they do not fit the grammar.
pub(crate) fn classify(
    words: &[u32],
    definitions: &impl Definitions,
    mut visit: impl FnMut(Piece),
) -> Result<(), String> {
    let op = super::opcode(words[0]);
    let mut at = 1;
    // After a value newer than the grammar, words that do not fit are not damage.
    let mut met_unknown = false;
    if let Some(info) = op.info() {
        let mut expected = Expected::new(info.operands);
        loop {
            if at == words.len() {
                return expected.missing().map_or(Ok(()), |operand| Err(missing(operand)));
            }
            let Some(operand) = expected.take() else {
                if met_unknown {
                    break;
                }
                return Err(format!(
                    "it has {} words, but its operands end after {at}",
                    words.len()
                ));
            };
            let (mut kind, word) = (operand.kind, words[at]);
            let mut len = 1;
            let mut understood = true;
            match kind.category {
                Category::String => {
                    len = string_words(&words[at..]).ok_or("a string has no terminating NUL")?;
                }
                Category::TypedNumber => len = words.len() - at,
                Category::Integer if op == Op::Switch => {
                    let Some(width) = definitions.selector_words(words[1])? else { break };
                    if at + width > words.len() {
                        return Err("a case's literal is narrower than the selector".into());
                    }
                    (kind, len) = (&kind::LITERAL_CONTEXT_DEPENDENT_NUMBER, width);
                }
                Category::Enum | Category::Mask => {
                    let known = expected.push_parameters(kind, word);
                    met_unknown |= !known;
                    understood = known || !kind.has_parameters;
                }
                Category::ExtInstNumber => {
                    let import = definitions.import(words[at - 1])?;
                    match import.grammar.and_then(|set| set.instruction(word)) {
                        _ if import.family.is_non_semantic() => expected.replace(&ANY_IDS),
                        Some(info) => expected.replace(info.operands),
                        None => understood = false,
                    }
                }
                Category::SpecConstantOpcode => match Op::from_word(word) {
                    inner if is_self_describing(inner) => {
                        return Err(format!("{inner} cannot be a specialisation operation"));
                    }
                    inner => match inner.info() {
                        Some(info) => expected.replace(info.inputs()),
                        None => understood = false,
                    },
                },
                _ => {}
            }
            visit(Piece { kind: Some(kind), words: at..at + len });
            at += len;
            if !understood {
                break;
            }
        }
    }
    if at < words.len() {
        visit(Piece { kind: None, words: at..words.len() });
    }
    Ok(())
}

/// Opcodes whose operands depend on other instructions or on a further opcode.
pub(crate) fn is_self_describing(op: Op) -> bool {
    op.is_ext_inst() || matches!(op, Op::SpecConstantOp | Op::Switch)
}

/// Says that an instruction lacks `operand`.
pub(crate) fn missing(operand: &OperandInfo) -> String {
    match operand.name {
        "" => format!("it ends before its {} operand", operand.kind.name),
        name => format!("it ends before its operand {} ({})", name.trim(), operand.kind.name),
    }
}
