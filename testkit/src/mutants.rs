//! Seeded changes to one instruction of a module that keep to the grammar, made in its words.

use crate::Rng;
use spvgen::grammar::{self, Category, EnumerantInfo, InstructionInfo, OperandKind};
use spvgen::{Module, Op, Operand, Section, View};
use std::ops::Range;

#[derive(Clone, Copy, Debug)]
enum Change {
    Opcode,
    Enumerant,
    Literal,
    /// A type becomes another.
    Type,
    /// An id becomes another of the same sort: a value nearby, a block, or a global.
    Operand,
    /// An id becomes any other.
    AnyId,
    AddDecoration,
    DropOperand,
    Drop,
    Move,
}

const CHANGES: [Change; 10] = {
    use Change::*;
    [Opcode, Enumerant, Literal, Type, Operand, AnyId, AddDecoration, DropOperand, Drop, Move]
};

/// Makes mutants of one module that was read from `words`.
pub struct Mutator<'m> {
    words: &'m [u32],
    all: Vec<View<'m>>,
    /// The instructions by opcode, so that rare ones are changed as often as common ones.
    by_opcode: Vec<Vec<View<'m>>>,
}

fn extent(view: View<'_>) -> Range<usize> {
    let start = view.word_offset().unwrap();
    start..start + view.to_words().len()
}

/// An operand or result type, and where it starts in the binary.
struct Place<'m> {
    at: usize,
    kind: Option<&'static OperandKind>,
    named: Option<View<'m>>,
}

fn places(view: View<'_>) -> Vec<Place<'_>> {
    let start = extent(view).start;
    let mut found =
        Vec::from_iter(view.ty().map(|ty| Place { at: start + 1, kind: None, named: Some(*ty) }));
    let mut at = start + 1 + found.len() + usize::from(view.id().is_some());
    for (operand, kind) in view.operands().zip(view.operand_kinds()) {
        found.push(Place { at, kind, named: operand.id().map(|inst| view.module().view(inst)) });
        at += match operand {
            Operand::Literal64(_) => 2,
            Operand::LongLiteral(words) => words.len(),
            Operand::String(bytes) => bytes.len() / 4 + 1,
            _ => 1,
        };
    }
    found
}

fn kinds_of(operands: &'static [grammar::OperandInfo]) -> Vec<(&'static str, grammar::Quantifier)> {
    operands.iter().map(|operand| (operand.kind().name(), operand.quantifier())).collect()
}

/// One of the first, which need no extension, more often than one of the rest.
fn favour_early<T: Copy>(rng: &mut Rng, all: &[T], is_early: impl Fn(&T) -> bool) -> Option<T> {
    let early = all.iter().take_while(|own| is_early(own)).count();
    let count = if early > 0 && rng.u8(..4) > 0 { early } else { all.len() };
    rng.choice(&all[..count]).copied()
}

impl<'m> Mutator<'m> {
    pub fn new(module: &'m Module, words: &'m [u32]) -> Mutator<'m> {
        let all: Vec<View> = module.insts().collect();
        let mut sorted = all.clone();
        sorted
            .retain(|view| !matches!(view.section(), Some(Section::Sources | Section::Processes)));
        let key = |view: &View| (view.op(), view.as_decoration().map(|own| own.kind()));
        sorted.sort_by_key(key);
        let by_opcode = sorted.chunk_by(|a, b| key(a) == key(b)).map(<[_]>::to_vec).collect();
        Mutator { words, all, by_opcode }
    }

    /// A mutant's words, and what was done.
    pub fn mutant(&self, rng: &mut Rng) -> (Vec<u32>, String) {
        let change = CHANGES[rng.usize(..CHANGES.len())];
        for attempt in 0.. {
            let change = if attempt < 50 { change } else { Change::AddDecoration };
            let group = &self.by_opcode[rng.usize(..self.by_opcode.len())];
            let (victim, mut words) = (group[rng.usize(..group.len())], self.words.to_vec());
            if let Some(what) =
                self.apply(change, victim, &mut words, rng).filter(|_| words != self.words)
            {
                return (words, format!("`{}`: {what}", victim.to_string().trim()));
            }
        }
        unreachable!("any module can be decorated")
    }

    fn pick(&self, rng: &mut Rng, keep: impl Fn(View<'m>) -> bool) -> Option<View<'m>> {
        rng.choice(self.all.iter().copied().filter(|view| keep(*view)).collect::<Vec<_>>())
    }

    fn apply(
        &self,
        change: Change,
        victim: View<'m>,
        words: &mut Vec<u32>,
        rng: &mut Rng,
    ) -> Option<String> {
        let (own, mut places) = (extent(victim), places(victim));
        match change {
            Change::Opcode => {
                let info = victim.op().info()?;
                let is_alike = |other: &&InstructionInfo| {
                    kinds_of(other.operands()) == kinds_of(info.operands())
                };
                let all: Vec<_> = grammar::instructions().iter().filter(is_alike).collect();
                let near: Vec<_> =
                    all.iter().copied().filter(|other| other.class() == info.class()).collect();
                let from = if rng.bool() { near } else { all };
                let other = favour_early(rng, &from, |own| own.number() < 4000)?;
                words[own.start] = words[own.start] & !0xFFFF | other.number();
                Some(format!("became {}", other.name()))
            }
            Change::Enumerant => {
                places.retain(|place| place.kind.is_some_and(|kind| !kind.enumerants().is_empty()));
                let place = rng.choice(places)?;
                let (kind, old) = (place.kind?, words[place.at]);
                let is_mask = kind.category() == Category::Mask;
                let shape =
                    if is_mask { Vec::new() } else { kinds_of(kind.enumerant(old)?.parameters()) };
                let all: Vec<&EnumerantInfo> = kind
                    .enumerants()
                    .iter()
                    .filter(|own| kinds_of(own.parameters()) == shape)
                    .collect();
                let new = favour_early(rng, &all, |own| own.value() < 4000)?;
                words[place.at] = if is_mask { old ^ new.value() } else { new.value() };
                Some(format!("word {} got {}", place.at - own.start, new.name()))
            }
            Change::Literal => {
                let is_number = |kind: &OperandKind| {
                    matches!(
                        kind.category(),
                        Category::Integer | Category::TypedNumber | Category::ExtInstNumber
                    )
                };
                places.retain(|place| place.kind.is_some_and(is_number));
                let at = rng.choice(places)?.at;
                let old = words[at];
                words[at] =
                    rng.choice([0, 1, 2, 3, 4, 8, 16, 64, old ^ 1, old.wrapping_add(4), old / 2])?;
                Some(format!("word {} became {}", at - own.start, words[at]))
            }
            Change::Type | Change::Operand | Change::AnyId => {
                let is_type = matches!(change, Change::Type);
                let is_any = matches!(change, Change::AnyId);
                places.retain(|place| {
                    place.named.is_some_and(|old| is_any || old.op().is_type() == is_type)
                });
                let place = rng.choice(places)?;
                let (old, is_picky) = (place.named?, rng.bool());
                let new = self.pick(rng, |new| match new.id() {
                    None => false,
                    _ if is_any => true,
                    _ if is_type => new.op().is_type() && (!is_picky || new.op() == old.op()),
                    _ if new.function().is_some_and(|own| Some(own) != victim.function()) => {
                        new.op() == old.op()
                    }
                    _ if old.ty().is_none() => new.op() == old.op(),
                    _ => {
                        new.ty().is_some()
                            && (!is_picky
                                || new.ty().map(|ty| ty.op()) == old.ty().map(|ty| ty.op()))
                    }
                })?;
                words[place.at] = new.id()?;
                Some(format!("word {} became `{}`", place.at - own.start, new.to_string().trim()))
            }
            Change::AddDecoration => self.decorate(victim, words, rng),
            Change::DropOperand => {
                let last = places.pop().filter(|_| victim.operand_count() > 0)?;
                words[own.start] -= ((own.end - last.at) as u32) << 16;
                words.drain(last.at..own.end);
                Some("lost its last operand".into())
            }
            Change::Drop => {
                victim.uses().next().is_none().then(|| words.drain(own))?;
                Some("was dropped".into())
            }
            Change::Move => {
                let is_beside = |view: View| {
                    view.function() == victim.function() && view.section() == victim.section()
                };
                let other = self.pick(rng, is_beside)?;
                let to = extent(other).start;
                match to < own.start {
                    true => words[to..own.end].rotate_right(own.len()),
                    false => words[own.start..to.max(own.end)].rotate_left(own.len()),
                }
                Some(format!("moved before `{}`", other.to_string().trim()))
            }
        }
    }

    fn decorate(&self, target: View<'m>, words: &mut Vec<u32>, rng: &mut Rng) -> Option<String> {
        let kind = grammar::operand_kinds().iter().find(|kind| kind.name() == "Decoration")?;
        let is_plain = |own: &&EnumerantInfo| {
            own.parameters()
                .iter()
                .all(|each| matches!(each.kind().category(), Category::Integer | Category::Enum))
        };
        let all: Vec<&EnumerantInfo> = kind.enumerants().iter().filter(is_plain).collect();
        let new = favour_early(rng, &all, |own| own.value() < 4000)?;
        let on_member = target.op() == Op::TypeStruct && target.operand_count() > 0 && rng.bool();
        let op = if on_member { Op::MemberDecorate } else { Op::Decorate };
        let mut added = vec![op.0.into(), target.id()?];
        added.extend(on_member.then(|| rng.u32(..target.operand_count() as u32)));
        added.push(new.value());
        for parameter in new.parameters() {
            let values: Vec<u32> =
                parameter.kind().enumerants().iter().map(EnumerantInfo::value).collect();
            added.push(
                favour_early(rng, &values, |own| *own < 4000)
                    .or_else(|| rng.choice([0, 1, 2, 4, 16]))?,
            );
        }
        added[0] |= (added.len() as u32) << 16;
        let at = self.all.iter().find(|view| view.op().is_type())?.word_offset()?;
        let what = format!("got {} {:?}", new.name(), &added[2..]);
        words.splice(at..at, added);
        Some(what)
    }
}
