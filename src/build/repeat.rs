//! Adding an instruction whose signature has been checked before.
//!
//! Generated code has few mixes of opcode and operand types. The first of each goes through the
//! typing rules, and the others take its conclusion.

use super::arg::{Arg, Kind, Number};
use super::draft::{constant_of_type, ignores_sign};
use crate::grammar::{SetFamily, Shape, Tag};
use crate::ir::{
    Conclusion, Encoding, Inst, MOST_OPERANDS, Module, NONE, Signature, Slot, Type, TypeView, View,
};
use crate::semantics::typing::Natural;
use crate::spv::{Op, StorageClass};
use rustc_hash::FxHasher;
use std::hash::Hasher;

/// What the upper half of a signature's operand says of the lower.
const TYPE: u64 = 1 << 32;
const VALUE: u64 = 2 << 32;
const LITERAL: u64 = 3 << 32;
const ANY_NUMBER: u64 = 4 << 32;
const THIS_NUMBER: u64 = 5 << 32;
const SORT: u64 = 7 << 32;

/// How many signatures a small shader has.
const FEW: usize = 28;

/// A call of the builder, as far as it is known without the typing rules.
pub(super) struct Call {
    signature: Signature,
    hash: u64,
    /// The instruction, at first without its result type and its constants.
    pub(super) encoding: Encoding,
    /// A bit for each number that is to become a constant.
    numbers: u32,
    /// Whether some operand is neither global nor from the block of the call.
    pub(super) is_far: bool,
}

/// Whether types alone decide if it is right, the indices into a struct aside.
#[inline(always)]
fn is_typed_plainly(op: Op, count: usize) -> bool {
    op.is_typed_by_operand_types() || (op.is_sample() && count == 2)
}

#[inline(always)]
fn natural(number: Number) -> u64 {
    let code = match number.natural {
        Natural::Bool => 1,
        Natural::Float => 2,
        Natural::Int { width, signed } => 4 | u64::from(signed) | u64::from(width) << 3,
    };
    code << 35
}

impl Call {
    #[inline(always)]
    pub(super) fn new(op: Op, shape: &Shape, count: usize) -> Call {
        let signature = Signature { op, given: NONE, operands: [0; _] };
        let encoding =
            Encoding::of_shape(op, shape, usize::from(shape.head) + count.min(MOST_OPERANDS));
        Call { signature, hash: 0, encoding, numbers: 0, is_far: false }
    }

    /// Fills it in. `None` if no conclusion about another call can hold for this one.
    #[inline(always)]
    pub(super) fn describe(
        &mut self,
        module: &Module,
        shape: &Shape,
        given: Option<Type>,
        args: &[Arg],
        block: Slot,
    ) -> Option<()> {
        let op = self.signature.op;
        if args.len() > MOST_OPERANDS || !is_typed_plainly(op, args.len()) {
            return None;
        }
        let given = given.map_or(Some(NONE), |ty| module.contains(ty).then(|| ty.0.slot()))?;
        self.signature.given = given;
        match op.is_indexing() {
            true => self.describe_operands::<true>(module, shape, args, block),
            false => self.describe_operands::<false>(module, shape, args, block),
        }
    }

    #[inline(always)]
    fn describe_operands<const INDEXES: bool>(
        &mut self,
        module: &Module,
        shape: &Shape,
        args: &[Arg],
        block: Slot,
    ) -> Option<()> {
        let Signature { op, given, .. } = self.signature;
        let mut hasher = FxHasher::with_seed((given as usize) << 16 | usize::from(op.0));
        // What the next index of an access chain chooses a part of.
        let (head, mut whole) = (usize::from(shape.head).min(3), None::<TypeView>);
        for (at, arg) in args.iter().enumerate() {
            let names_member = INDEXES && whole.is_some_and(|ty| ty.op() == Op::TypeStruct);
            let (word, operand, index) = match (arg.0, shape.tags[head + at]) {
                (Kind::Value(value), Tag::Id) => {
                    let (view, slot) = (module.get(value)?, value.slot());
                    self.is_far |=
                        view.node.parent != block && !view.is_global() && view.node.has_type();
                    match view.ty().filter(|_| view.op() != Op::Function) {
                        Some(ty) if !names_member => (slot, TYPE | u64::from(ty.slot()), 0),
                        Some(_) => {
                            (slot, VALUE | u64::from(slot), view.constant_bits()?.try_into().ok()?)
                        }
                        None if view.op() == Op::ExtInstImport => {
                            (slot, VALUE | u64::from(slot), 0)
                        }
                        None => return None,
                    }
                }
                (Kind::Number(number), Tag::Id) => {
                    self.numbers |= 1 << at;
                    match names_member {
                        true => (
                            0,
                            THIS_NUMBER | natural(number) | u64::from(number.word()?),
                            number.word()?,
                        ),
                        false => (0, ANY_NUMBER | natural(number), 0),
                    }
                }
                (Kind::Word(word, Tag::Literal), Tag::Literal) => {
                    (word, LITERAL | u64::from(word), 0)
                }
                (Kind::Number(number), Tag::Literal) => {
                    (number.word()?, LITERAL | u64::from(number.word()?), 0)
                }
                _ => return None,
            };
            if INDEXES {
                whole =
                    if at == 0 { module.get(arg.inst()?)?.pointee() } else { whole?.member(index) };
            }
            (self.encoding.short_words()[head + at], self.signature.operands[at]) = (word, operand);
            hasher.write_u64(operand);
        }
        self.hash = hasher.finish();
        Some(())
    }

    /// Completes the instruction, if its signature is known and its numbers fit their types.
    #[inline(always)]
    pub(super) fn repeat(
        &mut self,
        module: &mut Module,
        shape: &Shape,
        args: &[Arg],
    ) -> Option<()> {
        let (own, signatures) = (&self.signature, &module.signatures);
        let known = signatures
            .known
            .get(&self.hash)
            .filter(|_| signatures.revision == module.types_revision)?;
        let other = &known.signature;
        // By index, since a `zip` is not unrolled here.
        let differences =
            (0..MOST_OPERANDS).fold(0, |all, at| all | own.operands[at] ^ other.operands[at]);
        if differences != 0 || (own.op, own.given) != (other.op, other.given) {
            return None;
        }
        let (head, Conclusion { result, numbers, .. }) = (usize::from(shape.head).min(3), *known);
        let (words, mut rest) = (self.encoding.short_words(), self.numbers);
        if shape.has_type {
            words[1] = result;
        }
        while let at @ ..MOST_OPERANDS = rest.trailing_zeros() as usize {
            words[head + at] = match args[at].0 {
                Kind::Number(number) if own.operands[at] & SORT == ANY_NUMBER => {
                    let ty = Type(module.handle(numbers[at]));
                    constant_of_type(module, number, ty, ignores_sign(own.op, at)).ok()?.slot()
                }
                _ => numbers[at],
            };
            rest &= rest - 1;
        }
        Some(())
    }

    /// Keeps the conclusion that the typing rules came to, if it follows from the signature alone.
    pub(super) fn remember(&self, module: &mut Module, made: Inst, count: usize) {
        let (view, signature) = (module.view(made), self.signature);
        let ((words, tags), shape) = (view.raw_operands(), Shape::of(signature.op));
        let head = usize::from(shape.head);
        // The builder may have added an operand, or put one in another's place.
        let is_as_asked = view.op() == signature.op
            && words.len() == count
            && *tags == shape.tags[head..head + count]
            && (0..count).all(|at| {
                self.numbers >> at & 1 != 0 || words[at] == self.encoding.raw().0[head + at]
            });
        let is_plain = match view.op() {
            Op::ExtInst => view.import().is_some_and(|set| set.family == SetFamily::Glsl),
            // Whether such memory can be written depends on the variable.
            Op::Store => view.arg(0).and_then(View::storage_class) != Some(StorageClass::Uniform),
            _ => true,
        };
        if !is_as_asked || !is_plain || !module.typing_rules.is_empty() {
            return;
        }
        let mut numbers = [NONE; MOST_OPERANDS];
        for at in (0..count).filter(|at| self.numbers >> at & 1 != 0) {
            let ty =
                module.at(words[at]).ty().filter(|_| signature.operands[at] & SORT == ANY_NUMBER);
            numbers[at] = ty.map_or(words[at], |ty| ty.slot());
        }
        let conclusion =
            Conclusion { signature, result: view.ty().map_or(NONE, |ty| ty.slot()), numbers };
        let signatures = &mut module.signatures;
        if std::mem::replace(&mut signatures.revision, module.types_revision)
            != module.types_revision
        {
            signatures.known.clear();
            signatures.known.shrink_to(FEW);
        }
        signatures.known.reserve(FEW.saturating_sub(signatures.known.len()));
        signatures.known.insert(self.hash, conclusion);
    }
}
