//! Comparing two modules whose counterparts have the same ids.

use super::{Change, Line, align};
use crate::binary::{self, HEADER_WORDS};
use crate::error::Result;
use crate::grammar::Shape;
use crate::spv::{Op, Section};
use crate::text::Disassembler;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

struct Instruction<'w> {
    words: &'w [u32],
    text: String,
}

impl Instruction<'_> {
    fn op(&self) -> Op {
        binary::opcode(self.words[0])
    }

    fn id(&self) -> Option<u32> {
        let shape = Shape::of(self.op());
        self.words.get(usize::from(shape.head) - 1).copied().filter(|_| shape.has_result)
    }

    /// What stays the same when the instruction is changed.
    fn subject(&self) -> Option<(Op, &[u32])> {
        let length = match self.op() {
            _ if self.id().is_some() => {
                return Some((
                    Op::Nop,
                    &self.words[usize::from(Shape::of(self.op()).head) - 1..][..1],
                ));
            }
            Op::Name => 1,
            Op::Decorate | Op::MemberName | Op::EntryPoint | Op::ExecutionMode => 2,
            Op::MemberDecorate => 3,
            _ => 0,
        };
        Some((self.op(), self.words.get(1..1 + length)?))
    }

    fn line(&self, change: Change) -> Line {
        Line { change, text: self.text.clone() }
    }
}

fn instructions(words: &[u32], texts: Vec<String>) -> Result<Vec<Instruction<'_>>> {
    let mut offset = HEADER_WORDS;
    let next = |text| {
        let words = binary::instruction_at(words, offset)?;
        offset += words.len();
        Ok(Instruction { words, text })
    };
    texts.into_iter().map(next).collect()
}

pub(super) fn compare(disassembler: &Disassembler, old: &[u32], new: &[u32]) -> Result<Vec<Line>> {
    let ((old_header, old_texts), (new_header, new_texts)) =
        (disassembler.lines(old)?, disassembler.lines(new)?);
    let mut lines = Vec::new();
    // Who wrote a module, and with what ids, is not part of it.
    for (own, other) in old_header.lines().zip(new_header.lines()) {
        let differs = own != other && own.starts_with("; Version");
        lines.push(Line {
            change: if differs { Change::Removed } else { Change::Same },
            text: own.into(),
        });
        lines.extend(differs.then(|| Line { change: Change::Added, text: other.into() }));
    }
    if old[1] != new[1] && old_header.is_empty() {
        let version = |change, words: &[u32]| Line {
            change,
            text: format!("; Version: {}", crate::spv::Version(words[1])),
        };
        lines.extend([version(Change::Removed, old), version(Change::Added, new)]);
    }
    let (old, new) = (instructions(old, old_texts)?, instructions(new, new_texts)?);
    let [(old_globals, old_code), (new_globals, new_code)] = [&old, &new].map(|all| {
        all.split_at(all.iter().position(|own| own.op() == Op::Function).unwrap_or(all.len()))
    });
    compare_as_sets(old_globals, new_globals, &mut lines);

    let [old_functions, new_functions] = [old_code, new_code]
        .map(|all| Vec::from_iter(all.chunk_by(|_, next| next.op() != Op::Function)));
    let mut unpaired: FxHashMap<_, _> =
        new_functions.iter().map(|own| (own[0].id(), *own)).collect();
    for function in old_functions {
        compare_in_order(
            function,
            unpaired.remove(&function[0].id()).unwrap_or_default(),
            &mut lines,
        );
    }
    for function in new_functions.into_iter().filter(|own| unpaired.contains_key(&own[0].id())) {
        compare_in_order(&[], function, &mut lines);
    }
    Ok(lines)
}

fn compare_in_order<'w>(old: &[Instruction<'w>], new: &[Instruction<'w>], lines: &mut Vec<Line>) {
    let common = align::common(old.iter().map(|own| own.words), new.iter().map(|own| own.words));
    for ([removed, added], same) in align::stretches(&common, [old, new]) {
        lines.extend(removed.iter().map(|own| own.line(Change::Removed)));
        lines.extend(added.iter().map(|own| own.line(Change::Added)));
        lines.extend(same.map(|[own, _]| own.line(Change::Same)));
    }
}

/// An added line follows the one that it replaces, or else the one before it in the new module.
fn compare_as_sets(old: &[Instruction<'_>], new: &[Instruction<'_>], lines: &mut Vec<Line>) {
    let mut places = FxHashMap::<&[u32], VecDeque<usize>>::default();
    old.iter().enumerate().for_each(|(at, own)| places.entry(own.words).or_default().push_back(at));
    let found: Vec<Option<usize>> =
        new.iter().map(|own| places.get_mut(own.words)?.pop_front()).collect();
    let mut changes = vec![Change::Removed; old.len()];
    found.iter().flatten().for_each(|at| changes[*at] = Change::Same);
    let removed = old.iter().enumerate().filter(|(at, _)| changes[*at] == Change::Removed);
    let replaced: FxHashMap<_, usize> =
        removed.filter_map(|(at, own)| Some((own.subject()?, at))).collect();

    let section = |own: &Instruction| own.op().section().unwrap_or(Section::Globals);
    let (mut added, mut gap) = (vec![Vec::new(); old.len() + 1], 0);
    for (own, place) in new.iter().zip(found) {
        match place.or_else(|| replaced.get(&own.subject()?).copied()) {
            Some(at) => gap = at + 1,
            None => {
                gap += old[gap..].iter().take_while(|other| section(other) < section(own)).count()
            }
        }
        added[gap].extend(place.is_none().then(|| own.line(Change::Added)));
    }
    for (at, before) in added.into_iter().enumerate() {
        lines.extend(before.into_iter().chain(old.get(at).map(|own| own.line(changes[at]))));
    }
}
