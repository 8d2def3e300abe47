//! An instruction on its way into the module: its arguments as words, and then its type.

use super::arg::{Arg, Kind, Number};
use crate::binary::{Definitions, MAX_INSTRUCTION_WORDS, missing};
use crate::error::{Error, ErrorKind, Result};
use crate::grammar::{Category, Expected, SetFamily, Shape, Tag};
use crate::ir::{Encoding, Flags, Inst, Module, Operand, Slot, Type};
use crate::semantics::typing::{ANY, Fault, HOLE, Outcome, Site, UNDETERMINED, Wish, Wishes};
use crate::spv::{Enumerant, Op};
use smallvec::SmallVec;

pub(super) struct Draft {
    pub(super) encoding: Encoding,
    /// The numbers that are to become constants, by operand index.
    holes: SmallVec<[(usize, Number); 4]>,
}

impl Draft {
    /// An unknown opcode has a result exactly if it is given a type.
    #[inline(always)]
    pub(super) fn new(op: Op, shape: &Shape, is_typed: bool) -> Draft {
        let head = if is_typed && op.info().is_none() { 3 } else { shape.head };
        Draft { encoding: Encoding::new(op, head), holes: SmallVec::new() }
    }

    #[inline]
    fn head(&self) -> usize {
        self.encoding.head.into()
    }

    #[inline]
    pub(super) fn raw_operands(&self) -> (&[u32], &[Tag]) {
        self.encoding.raw_operands()
    }

    /// An error that starts with the instruction's name.
    #[cold]
    pub(super) fn error(&self, module: &Module, kind: ErrorKind, cause: &str) -> Error {
        let name = match self.raw_operands() {
            ([set, number, ..], [Tag::Id, Tag::Literal, ..]) if self.encoding.op.is_ext_inst() => {
                module
                    .at(*set)
                    .ext_inst_set()
                    .and_then(|set| Some(set.instruction(*number)?.name()))
            }
            _ => None,
        };
        let name = name.map_or_else(|| self.encoding.op.to_string(), String::from);
        Error::new(kind, format!("{name}: {cause}"))
    }

    #[inline]
    fn push_hole(&mut self, number: Number) {
        self.holes.push((self.encoding.len() - self.head(), number));
        self.encoding.push(number.word().unwrap_or(u32::MAX), HOLE);
    }

    /// Appends the arguments, each as the grammar wants it in its place.
    #[inline(always)]
    pub(super) fn extend(
        &mut self,
        module: &mut Module,
        shape: &Shape,
        args: &[Arg],
    ) -> Result<()> {
        let len = self.head() + args.len();
        if shape.fits(len)
            || (self.encoding.op == Op::ExtInst
                && len <= Shape::WIDTH
                && takes_only_ids(module, args))
        {
            if self.extend_by_shape(module, shape, args)? {
                return Ok(());
            }
            self.encoding = Encoding::new(self.encoding.op, self.encoding.head);
            self.holes.clear();
        }
        self.extend_slowly(module, args)
    }

    #[inline(never)]
    fn extend_slowly(&mut self, module: &mut Module, args: &[Arg]) -> Result<()> {
        match with_strings(module, self.encoding.op, args)? {
            Some(args) => self.extend_by_grammar(module, &args),
            None => self.extend_by_grammar(module, args),
        }
    }

    /// False if some argument is not plainly what the shape says.
    #[inline(always)]
    fn extend_by_shape(&mut self, module: &Module, shape: &Shape, args: &[Arg]) -> Result<bool> {
        for (arg, tag) in args.iter().zip(&shape.tags[self.head()..]) {
            match (arg.0, *tag) {
                (Kind::Value(inst), Tag::Id) => self.encoding.push(module.value(inst)?, Tag::Id),
                (Kind::Number(number), Tag::Id) => self.push_hole(number),
                (Kind::Word(word, Tag::Literal), Tag::Literal) => self.encoding.push(word, *tag),
                (Kind::Number(number), Tag::Literal) => match number.word() {
                    Some(word) => self.encoding.push(word, Tag::Literal),
                    None => return Ok(false),
                },
                _ => return Ok(false),
            }
        }
        Ok(true)
    }

    fn extend_by_grammar(&mut self, module: &Module, args: &[Arg]) -> Result<()> {
        let refuse = |draft: &Draft, cause: &str| draft.error(module, ErrorKind::Type, cause);
        let op = self.encoding.op;
        // `None` once the grammar cannot say what comes next.
        let mut expected = op.info().map(|info| Expected::new(info.inputs()));
        for (index, arg) in args.iter().enumerate() {
            if let Kind::Word(word, tag @ (Tag::More | Tag::Opaque)) = arg.0 {
                self.push_odd(word, tag);
                expected = expected.filter(|_| tag == Tag::More);
                continue;
            }
            let kind = match expected.as_mut().map(Expected::take) {
                Some(None) => return Err(refuse(self, &format!("it takes only {index} operands"))),
                operand => operand.flatten().map(|operand| operand.kind),
            };
            let category = kind.map(|kind| kind.category);
            if !self.push_as(module, *arg, category)? {
                let wanted = kind.map_or("a word", |kind| kind.name);
                let cause = match arg.0 {
                    Kind::BadText => "a string cannot contain NUL".into(),
                    _ => format!("operand {} cannot be used as {wanted}", index + 1),
                };
                return Err(refuse(self, &cause));
            }
            let (Some(kind), Some(rest)) = (kind, &mut expected) else { continue };
            let (words, _) = self.raw_operands();
            let word = words[words.len() - 1];
            let next = match kind.category {
                Category::Enum | Category::Mask if !rest.push_parameters(kind, word) => None,
                Category::SpecConstantOpcode => Op::from_word(word).info().map(|op| op.inputs()),
                Category::ExtInstNumber => (self.raw_operands().1[0] == Tag::Id)
                    .then(|| module.at(words[0]).import())
                    .flatten()
                    .filter(|import| !import.family.is_non_semantic())
                    .and_then(|import| Some(import.grammar?.instruction(word)?.operands)),
                _ => continue,
            };
            match next {
                Some(operands) => rest.replace(operands),
                None => expected = None,
            }
        }
        if self.encoding.len() > MAX_INSTRUCTION_WORDS {
            let cause = "an instruction can have 65,535 words at most";
            return Err(self.error(module, ErrorKind::Limit, cause));
        }
        let absent = expected.and_then(|expected| expected.missing());
        absent.map_or(Ok(()), |operand| Err(refuse(self, &missing(operand))))
    }

    fn push_odd(&mut self, word: u32, tag: Tag) {
        self.encoding.push(word, tag);
        self.encoding.flags.set(if tag == Tag::More { Flags::WIDE } else { Flags::OPAQUE }, true);
    }

    /// Appends an argument as an operand of this category, if it can be one.
    fn push_as(&mut self, module: &Module, arg: Arg, category: Option<Category>) -> Result<bool> {
        let op = self.encoding.op;
        let is_id = category == Some(Category::Id);
        let is_text = category == Some(Category::String);
        match arg.0 {
            Kind::Value(inst) if is_id || category.is_none() => {
                self.encoding.push(module.value(inst)?, Tag::of_id(op, self.encoding.len()));
            }
            Kind::Number(number) if is_id || (category.is_none() && op.is_ext_inst()) => {
                self.push_hole(number);
            }
            Kind::Word(word, tag)
                if category.is_none() || (!is_id && is_text == (tag == Tag::String)) =>
            {
                self.encoding.push(word, tag);
            }
            Kind::Number(number) if op == Op::Switch => return self.push_case(module, number),
            Kind::Number(number) if !is_text => {
                let word = match (category, number.integer()) {
                    (Some(Category::Float), None) => {
                        Some((f64::from_bits(number.bits) as f32).to_bits())
                    }
                    (Some(Category::Float), Some(integer)) => Some((integer as f32).to_bits()),
                    (_, Some(negative @ ..0)) => i32::try_from(negative).ok().map(|n| n as u32),
                    _ => number.word(),
                };
                let Some(word) = word else { return Ok(false) };
                self.encoding.push(word, Tag::Literal);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn push_case(&mut self, module: &Module, number: Number) -> Result<bool> {
        let selector = self.raw_operands().0[0];
        if self.raw_operands().1[0] != Tag::Id || module.selector_words(selector).is_err() {
            return Ok(false);
        }
        match super::constants::case_literal(module.at(selector), number)? {
            Operand::Literal64(bits) => {
                self.encoding.push(bits as u32, Tag::Literal);
                self.push_odd((bits >> 32) as u32, Tag::More);
            }
            narrow => self.encoding.push(narrow.literal().unwrap_or(0), Tag::Literal),
        }
        Ok(true)
    }

    /// Checks the operands, turns numbers into constants, and settles the result type.
    #[inline(always)]
    pub(super) fn settle(
        &mut self,
        module: &mut Module,
        given: Option<Type>,
        parent: Slot,
    ) -> Result<()> {
        let given = given.filter(|_| self.head() > 2);
        let outcome = loop {
            let ty = given.map(|ty| module.try_view(ty)).transpose()?;
            let mut site = Site::new(module, self.encoding.op, self.raw_operands(), ty, parent);
            let outcome = match site.run() {
                Ok(outcome) if self.holes.is_empty() => break outcome,
                Ok(outcome) => Some(outcome),
                Err(Fault::Pending) => None,
                Err(Fault::Wrong(cause)) => {
                    return Err(self.error(module, ErrorKind::Type, &cause));
                }
            };
            let wishes = site.wishes;
            self.fill_holes(module, &wishes, outcome.is_some())?;
            if let Some(outcome) = outcome {
                break outcome;
            }
        };
        if self.head() > 2 {
            let ty = match (given, outcome) {
                (Some(ty), _) => ty.0.slot(),
                (_, Outcome::Is(ty) | Outcome::Like(ty, _)) => ty,
                _ => match outcome.declare(module)? {
                    Some(ty) => ty.0.slot(),
                    None => return Err(self.error(module, ErrorKind::Type, UNDETERMINED)),
                },
            };
            self.encoding.set(1, ty, Tag::Id);
        }
        Ok(())
    }

    fn ignores_sign(&self, index: usize) -> bool {
        let (op, index) = match self.encoding.op {
            Op::SpecConstantOp => (Op::from_word(self.raw_operands().0[0]), index.wrapping_sub(1)),
            op => (op, index),
        };
        ignores_sign(op, index)
    }

    /// Grants the wishes. The other numbers keep their own types if no wish for them will come.
    fn fill_holes(&mut self, module: &mut Module, wishes: &Wishes, is_last: bool) -> Result<()> {
        let (head, is_last) = (self.head(), is_last || wishes.is_empty());
        let own_types =
            self.holes.iter().filter(|_| is_last).map(|(index, _)| (*index, Wish::Fits(ANY)));
        for (index, wish) in wishes.iter().copied().chain(own_types) {
            if self.raw_operands().1[index] != HOLE {
                continue;
            }
            let Ok(found) = self.holes.binary_search_by_key(&index, |(index, _)| *index) else {
                continue;
            };
            let constant = constant(module, self.holes[found].1, wish, self.ignores_sign(index))
                .map_err(|error| self.error(module, error.kind(), &error.to_string()))?;
            self.encoding.set(head + index, constant.slot(), Tag::Id);
        }
        match is_last {
            true => self.holes.clear(),
            false => self.holes.retain(|(index, _)| self.encoding.raw_operands().1[*index] == HOLE),
        }
        Ok(())
    }
}

/// Whether these are a set, the number of one of its instructions, and as many ids as that takes.
#[inline]
fn takes_only_ids(module: &Module, args: &[Arg]) -> bool {
    let [Arg(Kind::Value(set)), Arg(Kind::Word(number, _)), rest @ ..] = args else { return false };
    let grammar = module.get(*set).and_then(|set| set.import()?.grammar);
    grammar.is_some_and(|set| set.takes_only_ids(*number, rest.len()))
}

/// The arguments with each text that stands for an `OpString` replaced by one, if there is any.
fn with_strings(module: &mut Module, op: Op, args: &[Arg]) -> Result<Option<Vec<Arg>>> {
    let is_text = |arg: &Arg| matches!(arg.0, Kind::Word(_, Tag::String));
    let set = || module.get(args.first()?.inst()?)?.import();
    let count = match op {
        // The second text of `OpSource` is the source itself.
        Op::Source if args.get(2).is_some_and(is_text) => 1,
        _ if op.is_ext_inst() && args.iter().any(is_text) => {
            let takes_ids = |family: SetFamily| family.is_non_semantic() || family.is_debug_info();
            if set().is_some_and(|set| takes_ids(set.family)) { usize::MAX } else { 0 }
        }
        _ => return Ok(None),
    };
    let (mut all, mut made) = (Vec::new(), 0);
    for operand in args.chunk_by(|_, next| matches!(next.0, Kind::Word(_, Tag::More))) {
        if !is_text(&operand[0]) || made == count {
            all.extend_from_slice(operand);
            continue;
        }
        all.push(module.build_global(Op::String, None, operand)?.into());
        made += 1;
    }
    Ok(Some(all))
}

fn constant(module: &mut Module, number: Number, wish: Wish, ignores_sign: bool) -> Result<Inst> {
    let ty = match wish {
        Wish::Is(ty) => Type(module.handle(ty)),
        Wish::Fits(want) => want.declare(module, Some(number.natural))?,
    };
    constant_of_type(module, number, ty, ignores_sign)
}

pub(super) fn constant_of_type(
    module: &mut Module,
    number: Number,
    ty: Type,
    ignores_sign: bool,
) -> Result<Inst> {
    let number = if ignores_sign { number.wrapped_for(module.view(ty).scalar()) } else { number };
    module.constant_from_number(ty, number)
}

/// Whether only the bits of an operand matter, and not the number that they stand for.
#[inline]
pub(super) fn ignores_sign(op: Op, index: usize) -> bool {
    match op {
        Op::IAdd | Op::ISub | Op::IMul | Op::IEqual | Op::INotEqual => true,
        Op::BitwiseAnd | Op::BitwiseOr | Op::BitwiseXor | Op::Not => true,
        Op::ShiftLeftLogical => index == 0,
        Op::BitFieldInsert => index < 2,
        Op::AtomicIAdd | Op::AtomicISub | Op::AtomicAnd | Op::AtomicOr | Op::AtomicXor => {
            index == 3
        }
        _ => false,
    }
}
