//! The map that finds an existing type, constant or string by its content and decorations.
//!
//! It maps a hash to candidates and checks each against the graph, so an edit has only to note
//! which node changed; entries that no longer hold are dropped when they are next met.

use super::encoding::Encoding;
use crate::error::{Error, ErrorKind, Result};
use crate::grammar::Tag;
use crate::handle::{Inst, Type};
use crate::ir::storage::{Flags, Map, Module, Operand, Slot};
use crate::ir::view::{Annotation, DecorationView, TypeView, View};
use crate::spv::{Decoration, Op, Section};
use rustc_hash::{FxHashSet, FxHasher};
use std::collections::VecDeque;
use std::hash::{Hash, Hasher};

/// Other types may be declared only once, so decorations cannot tell two of them apart.
#[inline]
fn is_keyed_by_decorations(op: Op) -> bool {
    !op.is_type() || op.is_repeatable_type()
}

#[inline(always)]
fn is_candidate(view: View<'_>) -> bool {
    view.op().is_shareable()
        && (view.is_global() || view.op() == Op::String)
        && !view.node.flags.intersects(Flags::DOOMED)
        && !view.is_continued()
}

/// The hash of an opcode, a result type and operands.
#[inline(always)]
fn hash(op: Op, head: u8, words: &[u32]) -> u64 {
    let mut hasher = FxHasher::with_seed(op.0.into());
    hasher.write_u32(if head > 2 { words[1] } else { 0 });
    words[head.into()..].iter().for_each(|word| hasher.write_u32(*word));
    hasher.finish()
}

/// What a decoration adds to a hash. A sum is the same for any order.
#[inline]
fn share(member: Option<u32>, kind: Decoration, operands: impl Iterator<Item = Operand>) -> u64 {
    let mut hasher = FxHasher::with_seed(kind.0 as usize);
    hasher.write_u32(member.unwrap_or(u32::MAX));
    operands.for_each(|operand| match operand {
        Operand::Literal(word) => hasher.write_u32(word),
        other => other.hash(&mut hasher),
    });
    hasher.finish()
}

#[inline]
fn hash_of(view: View<'_>) -> u64 {
    let mut sum = hash(view.op(), view.node.head, view.raw().0);
    if is_keyed_by_decorations(view.op()) {
        for own in view.decorations() {
            sum = sum.wrapping_add(share(own.member(), own.kind(), own.operands()));
        }
    }
    sum
}

/// What is looked for.
#[derive(Clone, Copy)]
struct Wanted<'a> {
    encoding: &'a Encoding,
    annotations: &'a [Annotation],
    hash: u64,
}

impl<'a> Wanted<'a> {
    #[inline(always)]
    fn new(encoding: &'a Encoding, annotations: &'a [Annotation]) -> Wanted<'a> {
        let annotations = if is_keyed_by_decorations(encoding.op) { annotations } else { &[] };
        let shares =
            annotations.iter().map(|own| share(own.member, own.kind, own.operands.iter().cloned()));
        let hash =
            shares.fold(hash(encoding.op, encoding.head, encoding.raw().0), u64::wrapping_add);
        Wanted { encoding, annotations, hash }
    }

    #[inline(always)]
    fn is(self, view: View<'_>) -> bool {
        let ((words, tags), (own_words, own_tags)) = (view.raw(), self.encoding.raw());
        let mut pairs = words.iter().zip(tags).zip(own_words.iter().zip(own_tags)).skip(1);
        view.op() == self.encoding.op
            && words.len() == own_words.len()
            && pairs.all(|((a, tag), (b, other))| tag == other && (a == b || *tag == Tag::Result))
            && is_candidate(view)
            && match self.annotations {
                [] => !is_keyed_by_decorations(view.op()) || view.decorations().next().is_none(),
                annotations => has_exactly(view, annotations),
            }
    }
}

fn has_exactly(view: View<'_>, annotations: &[Annotation]) -> bool {
    let own: Vec<Annotation> = view.decorations().map(DecorationView::to_annotation).collect();
    let as_set = |all| FxHashSet::<&Annotation>::from_iter(all);
    own == annotations || as_set(&own[..]) == as_set(annotations)
}

impl Map {
    #[inline]
    fn enter(&mut self, hash: u64, inst: Inst) {
        if *self.first.entry(hash).or_insert(inst) != inst {
            let twins = self.twins.entry(hash).or_default();
            twins.extend((twins.back() != Some(&inst)).then_some(inst));
        }
    }

    fn add(&mut self, view: View<'_>) {
        if is_candidate(view) {
            self.enter(hash_of(view), view.inst());
        }
    }

    #[cold]
    fn of(module: &Module) -> Box<Map> {
        let mut map = Box::<Map>::default();
        map.first.reserve(112);
        for section in [Section::Sources, Section::Globals] {
            module.section(section).for_each(|view| map.add(view));
        }
        map
    }

    fn catch_up(&mut self, module: &Module) {
        let (mut changed, mut seen) = (std::mem::take(&mut self.changed), FxHashSet::default());
        let is_single = changed.len() == 1;
        let fresh = changed.drain(..).filter(|inst| is_single || seen.insert(*inst));
        fresh.filter_map(|inst| module.get(inst)).for_each(|view| self.add(view));
        self.changed = changed;
    }

    #[inline(always)]
    fn find(&mut self, module: &Module, wanted: Wanted<'_>) -> Option<Inst> {
        if !self.changed.is_empty() {
            self.catch_up(module);
        }
        let first = *self.first.get(&wanted.hash)?;
        match module.get(first).is_some_and(|view| wanted.is(view)) {
            true => Some(first),
            false => self.find_twin(module, wanted),
        }
    }

    /// Looks past a first candidate that is not the one, and drops it if it no longer belongs.
    #[cold]
    fn find_twin(&mut self, module: &Module, wanted: Wanted<'_>) -> Option<Inst> {
        let is_wanted = |inst: &Inst| module.get(*inst).is_some_and(|view| wanted.is(view));
        let first = self.first.get_mut(&wanted.hash)?;
        while !is_wanted(first) {
            let twins = self.twins.get_mut(&wanted.hash);
            if module.get(*first).is_some_and(|view| hash_of(view) == wanted.hash) {
                return twins?.iter().copied().find(is_wanted);
            }
            let Some(next) = twins.and_then(VecDeque::pop_front) else {
                self.first.remove(&wanted.hash);
                return None;
            };
            *first = next;
        }
        Some(*first)
    }
}

impl Module {
    /// Notes that a node's opcode, operands or place changed.
    #[inline(always)]
    pub(super) fn content_changed(&mut self, slot: Slot) {
        if self.interner.get_mut().is_some() && self.at(slot).block().is_none() {
            self.global_changed(slot);
        }
    }

    fn global_changed(&mut self, slot: Slot) {
        let (view, inst) = (self.at(slot), self.handle(slot));
        if view.op().is_shareable() {
            let changed = self.interner.get_mut().as_mut().map(|map| &mut map.changed);
            changed
                .filter(|changed| changed.last() != Some(&inst))
                .into_iter()
                .for_each(|c| c.push(inst));
        } else if view.op().section() == Some(Section::Annotations) {
            for at in view.node.words() {
                if self.store.tags[at] == Tag::Target {
                    self.annotations_changed(self.store.words[at]);
                }
            }
        }
    }

    /// Notes that a name or decoration of `target` came, went or changed.
    #[inline]
    pub(super) fn annotations_changed(&mut self, target: Slot) {
        match self.store[target].op {
            Op::DecorationGroup => *self.interner.get_mut() = None,
            op if op.is_shareable() => self.content_changed(target),
            _ => return,
        }
        self.touch_globals();
    }

    /// The first type, constant, global `OpUndef` or `OpString` with this content and exactly these
    /// decorations. Floats compare by their bits, and names do not count.
    pub fn find_global(
        &self,
        op: Op,
        ty: Option<Type>,
        operands: &[Operand],
        decorations: &[Annotation],
    ) -> Option<Inst> {
        let wanted = self.encode(op, ty, operands).ok()?;
        let wanted = Wanted::new(&wanted, decorations);
        self.interner.lock().get_or_insert_with(|| Map::of(self)).find(self, wanted)
    }

    /// False if no two types, constants or strings are equal in content and decorations, which is
    /// quicker to know than [finding](Module::find_global) each.
    pub fn may_have_equal_globals(&self) -> bool {
        let mut map = self.interner.lock();
        if map.is_none() && self.has_distinct_contents() {
            return false;
        }
        let map = map.get_or_insert_with(|| Map::of(self));
        map.catch_up(self);
        map.twins.values().any(|twins| !twins.is_empty())
    }

    /// True only if no two have the same content. A small module is spared the map.
    fn has_distinct_contents(&self) -> bool {
        let mut seen = [0u64; 256];
        [Section::Sources, Section::Globals].into_iter().all(|section| {
            self.section(section).filter(|view| view.op().is_shareable()).all(|view| {
                let hash = hash(view.op(), view.node.head, view.raw().0) as usize;
                let (word, bit) = (&mut seen[hash / 64 % 256], 1 << (hash % 64));
                std::mem::replace(word, *word | bit) & bit == 0
            })
        })
    }

    /// [`Module::find_global`], or else a new global. Specialisation constants are always new.
    pub fn intern(
        &mut self,
        op: Op,
        ty: Option<Type>,
        operands: &[Operand],
        decorations: &[Annotation],
    ) -> Result<Inst> {
        self.intern_encoded(&self.encode(op, ty, operands)?, decorations)
    }

    /// [`Module::intern`] for operands that are already words.
    pub(crate) fn intern_encoded(
        &mut self,
        encoding: &Encoding,
        decorations: &[Annotation],
    ) -> Result<Inst> {
        self.intern_in_line(encoding, decorations)
    }

    /// A copy of [`Module::intern_encoded`] for a caller whose encoding has a known length.
    #[inline(always)]
    pub(super) fn intern_in_line(
        &mut self,
        encoding: &Encoding,
        decorations: &[Annotation],
    ) -> Result<Inst> {
        let wanted = Wanted::new(encoding, decorations);
        let mut map = self.interner.get_mut().take().unwrap_or_else(|| Map::of(self));
        let found = map.find(self, wanted);
        *self.interner.get_mut() = Some(map);
        found.map_or_else(|| self.add_wanted(wanted, decorations), Ok)
    }

    #[inline(never)]
    fn add_wanted(&mut self, wanted: Wanted<'_>, decorations: &[Annotation]) -> Result<Inst> {
        let (op, words) = (wanted.encoding.op, wanted.encoding.raw().0);
        let ty = matches!(op, Op::Constant | Op::SpecConstant).then(|| self.at(words[1]));
        let width = ty.and_then(|ty| TypeView(ty).width());
        if let Some(width) = width.filter(|width| width.div_ceil(32) as usize != words.len() - 3) {
            let message = format!("{op}: the literal does not have the {width} bits of its type");
            return Err(Error::new(ErrorKind::Type, message));
        }
        let gap = self.end_of_section(op.section().unwrap_or(Section::Globals) as usize);
        let slot = self.insert_unnoted(gap, wanted.encoding)?;
        let inst = self.handle(slot);
        match self.interner.get_mut() {
            Some(map) if op.is_shareable() && decorations.is_empty() => {
                map.enter(wanted.hash, inst)
            }
            _ => self.content_changed(slot),
        }
        match decorations.iter().try_for_each(|decoration| self.annotate(inst, decoration)) {
            Ok(()) => Ok(inst),
            Err(error) => self.erase(inst).and(Err(error)),
        }
    }

    /// [`Module::intern`] for a type.
    pub fn intern_type(
        &mut self,
        op: Op,
        operands: &[Operand],
        decorations: &[Annotation],
    ) -> Result<Type> {
        if !op.is_type() {
            return Err(Error::new(ErrorKind::Type, format!("{op} does not declare a type")));
        }
        self.intern(op, None, operands, decorations).map(Type)
    }
}
