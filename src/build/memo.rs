//! What the typing rules said lately. A shader repeats a few combinations of opcode and operand
//! types thousands of times, and a repeat needs no second opinion.

use super::arg::{Arg, Kind};
use crate::handle::{Inst, Type};
use crate::ir::{Cursor, Encoding, Flags, Module, Short, Slot};
use crate::semantics::typing::Natural;
use crate::spv::Op;

const MOST_ARGS: usize = Short::WORDS - 3;
const ROW_BITS: u32 = 7;
const WAYS: usize = 4;
/// A builder that makes only a few instructions does not pay for the table.
const WARM_UP: u32 = 64;

/// All that a rule can know of one call.
#[derive(Clone, Copy)]
pub(super) struct Question {
    /// Each argument, whose low byte says what it is, and last the opcode, count and given type.
    key: [u64; MOST_ARGS + 1],
    row: usize,
    /// The slots of the arguments that are values; zero for the rest.
    values: [Slot; MOST_ARGS],
}

/// Whether the opcode's rule looks at nothing that [`Question`] leaves out.
pub(super) fn depends_on_types(op: Op) -> bool {
    (Op::ConvertFToU..=Op::FwidthCoarse).contains(&op)
        || (Op::VectorExtractDynamic..=Op::CompositeInsert).contains(&op)
        || matches!(op, Op::Load | Op::Store | Op::AccessChain | Op::ExtInst)
}

#[inline]
fn literal_key(literal: Kind) -> Option<u64> {
    if let Kind::Word(word, tag) = literal {
        return Some(u64::from(word) << 16 | (tag as u64) << 8 | 3);
    }
    let Kind::Number(number) = literal else { return None };
    match number.natural {
        Natural::Float if number.bits as u8 == 0 => Some(number.bits | 4),
        Natural::Int { width, signed } => {
            Some(u64::from(number.word()?) << 16 | u64::from(width | u8::from(signed)) << 8 | 5)
        }
        _ => None,
    }
}

impl Question {
    /// `None` for a call that has no key, or that has a bad handle.
    #[inline(always)]
    pub(super) fn new(module: &Module, op: Op, ty: Option<Type>, args: &[Arg]) -> Option<Question> {
        if args.len() > MOST_ARGS {
            return None;
        }
        let given = ty.map_or(Some(0), |ty| module.get(ty).map(|ty| ty.slot))?;
        let mut question = Question { key: [0; _], row: 0, values: [0; _] };
        question.key[MOST_ARGS] =
            u64::from(given) << 32 | (args.len() as u64) << 16 | u64::from(op.0);
        let mut factor = 0x9e37_79b9_7f4a_7c15_u64;
        let mut hash = question.key[MOST_ARGS].wrapping_mul(factor);
        for ((arg, key), value) in args.iter().zip(&mut question.key).zip(&mut question.values) {
            *key = match arg.0 {
                Kind::Value(inst) => {
                    let node = module.get(inst)?.node;
                    *value = inst.slot;
                    // Which constant it is can matter, as an index into a struct does.
                    let is_plain = node.has_type()
                        && node.op != Op::Function
                        && !(op == Op::AccessChain && node.op.is_constant());
                    match is_plain {
                        true => u64::from(module.store.words[node.start as usize + 1]) << 8 | 1,
                        false => u64::from(inst.slot) << 8 | 2,
                    }
                }
                literal => literal_key(literal)?,
            };
            // No product waits for another, and the next call often waits for this one.
            factor = factor.wrapping_mul(factor);
            hash = hash.wrapping_add(key.wrapping_mul(factor));
        }
        question.row = (hash >> (u64::BITS - ROW_BITS)) as usize;
        Some(question)
    }
}

/// A key, and its instruction with zero in place of each value.
type Row = ([u64; MOST_ARGS + 1], Short);

#[derive(Default)]
pub(super) struct Memo {
    /// The latest of those with the same hash comes first.
    rows: Vec<[Row; WAYS]>,
    answers: u32,
    /// The builder's place and position, if neither has been set since.
    pub(super) cursor: Option<Cursor>,
}

impl Memo {
    /// Inserts what a like call gave, if there was one.
    #[inline(always)]
    pub(super) fn repeat<const N: usize>(
        &mut self,
        module: &mut Module,
        look_up: impl FnOnce(&Module) -> Option<Cursor>,
        (op, ty, args): (Op, Option<Type>, &[Arg; N]),
    ) -> Option<Inst> {
        let question = Question::new(module, op, ty, args)?;
        let is_like = |(key, _): &&Row| {
            key[MOST_ARGS] == question.key[MOST_ARGS]
                && (0..N).all(|at| key[at] == question.key[at])
        };
        let (_, short) = self.rows.get(question.row)?.iter().find(is_like)?;
        let cursor = match &mut self.cursor {
            Some(cursor) if cursor.revision == module.revision => cursor,
            stale => stale.insert(look_up(module)?),
        };
        module.insert_short(cursor, short, &question.values[..N])
    }

    /// Notes an instruction that [`depends_on_types`] and has one word for each of the question's
    /// arguments.
    pub(super) fn remember(&mut self, question: &Question, encoding: &Encoding) {
        let Encoding { op, head, flags, ref words, ref tags } = *encoding;
        self.answers = self.answers.saturating_add(1);
        // The rules for memory operands look at the values of scopes.
        let has_memory_operands = matches!((op, words.len()), (Op::Load, 5..) | (Op::Store, 4..));
        if self.answers < WARM_UP || flags != Flags::EMPTY || has_memory_operands {
            return;
        }
        let len = words.len();
        let mut short = Short { op, len: len as u8, head, words: [0; _], tags: [tags[0]; _] };
        short.words[..len].copy_from_slice(words);
        short.words[0] = (len as u32) << 16 | u32::from(op.0);
        short.tags[..len].copy_from_slice(tags);
        let operands = short.words[head.into()..].iter_mut().zip(question.values);
        operands.filter(|(_, value)| *value != 0).for_each(|(word, _)| *word = 0);
        self.rows.resize(1 << ROW_BITS, [([0; _], short); _]);
        let ways = &mut self.rows[question.row];
        ways.rotate_right(1);
        ways[0] = (question.key, short);
    }
}
