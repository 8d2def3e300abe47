//! The map that finds an existing type, constant or string by its content and decorations.
//!
//! It maps a hash to candidates and checks each against the graph, so an edit has only to note
//! which node changed; entries that no longer hold are dropped when they are next met.

use super::encoding::Encoding;
use crate::error::{Error, ErrorKind, Result};
use crate::grammar::Tag;
use crate::handle::{Inst, Type};
use crate::ir::storage::{Flags, Map, Module, Operand, Slot};
use crate::ir::view::{Annotation, DecorationView, View};
use crate::spv::{Op, Section};
use rustc_hash::{FxBuildHasher, FxHashSet, FxHasher};
use smallvec::SmallVec;
use std::collections::VecDeque;
use std::hash::{BuildHasher, Hasher};

/// Other types may be declared only once, so decorations cannot tell two of them apart.
fn is_keyed_by_decorations(op: Op) -> bool {
    !op.is_type() || op.is_repeatable_type()
}

fn is_candidate(view: View<'_>) -> bool {
    view.op().is_shareable()
        && (view.is_global() || view.op() == Op::String)
        && !view.node.flags.intersects(Flags::DOOMED)
        && !view.is_continued()
}

/// The same for any order of decorations.
fn hash(op: Op, words: &[u32], tags: &[Tag], annotations: &[Annotation]) -> u64 {
    let mut hasher = FxHasher::with_seed(op.0.into());
    let content = words.iter().zip(tags).skip(1).filter(|(_, tag)| **tag != Tag::Result);
    content.for_each(|(word, _)| hasher.write_u32(*word));
    annotations
        .iter()
        .fold(hasher.finish(), |sum, each| sum.wrapping_add(FxBuildHasher.hash_one(each)))
}

fn key_annotations(view: View<'_>) -> Vec<Annotation> {
    match is_keyed_by_decorations(view.op()) {
        true => view.decorations().map(DecorationView::to_annotation).collect(),
        false => Vec::new(),
    }
}

fn hash_of(view: View<'_>) -> u64 {
    let (words, tags) = view.raw();
    hash(view.op(), words, tags, &key_annotations(view))
}

fn matches(view: View<'_>, wanted: &Encoding, annotations: &[Annotation]) -> bool {
    let (words, tags) = view.raw();
    let same_words = view.op() == wanted.op
        && *tags == *wanted.tags
        && (1..words.len()).all(|at| tags[at] == Tag::Result || words[at] == wanted.words[at]);
    same_words && {
        let own = key_annotations(view);
        let as_set = |all| FxHashSet::<&Annotation>::from_iter(all);
        own == annotations || as_set(&own[..]) == as_set(annotations)
    }
}

impl Map {
    fn add(&mut self, view: View<'_>) {
        if is_candidate(view) {
            let inst = view.inst();
            let (first, twins) =
                self.buckets.entry(hash_of(view)).or_insert((inst, VecDeque::new()));
            if *first != inst && twins.back() != Some(&inst) {
                twins.push_back(inst);
            }
        }
    }

    fn of(module: &Module) -> Map {
        let mut map = Map::default();
        module
            .section(Section::Sources)
            .chain(module.section(Section::Globals))
            .for_each(|v| map.add(v));
        map
    }

    fn find(
        &mut self,
        module: &Module,
        wanted: &Encoding,
        annotations: &[Annotation],
    ) -> Option<Inst> {
        if !self.changed.is_empty() {
            let (mut changed, mut seen) = (std::mem::take(&mut self.changed), FxHashSet::default());
            let is_single = changed.len() == 1;
            let fresh = changed.drain(..).filter(|inst| is_single || seen.insert(*inst));
            fresh.filter_map(|inst| module.get(inst)).for_each(|view| self.add(view));
            self.changed = changed;
        }
        let annotations = if is_keyed_by_decorations(wanted.op) { annotations } else { &[] };
        let key = hash(wanted.op, &wanted.words, &wanted.tags, annotations);
        let (first, twins) = self.buckets.get_mut(&key)?;
        let live = |inst: Inst| module.get(inst).filter(|view| is_candidate(*view));
        let is_wanted =
            |inst: &Inst| live(*inst).is_some_and(|view| matches(view, wanted, annotations));
        while !is_wanted(first) {
            let still_belongs = module.get(*first).is_some_and(|view| hash_of(view) == key);
            if still_belongs {
                return twins.iter().copied().find(is_wanted);
            }
            *first = twins.pop_front()?;
        }
        Some(*first)
    }
}

impl Module {
    /// Notes that a node's opcode, operands or place changed.
    #[inline]
    pub(super) fn content_changed(&mut self, slot: Slot) {
        if self.interner.get_mut().is_none() {
            return;
        }
        let (view, inst) = (self.at(slot), self.handle(slot));
        if view.op().is_shareable() {
            let changed = self.interner.get_mut().as_mut().map(|map| &mut map.changed);
            changed
                .filter(|changed| changed.last() != Some(&inst))
                .into_iter()
                .for_each(|c| c.push(inst));
        } else if view.op().section() == Some(Section::Annotations) {
            let (words, tags) = view.raw();
            let targets = words.iter().zip(tags).filter(|(_, tag)| **tag == Tag::Target);
            let targets: SmallVec<[Slot; 2]> = targets.map(|(target, _)| *target).collect();
            targets.into_iter().for_each(|target| self.annotations_changed(target));
        }
    }

    /// Notes that a name or decoration of `target` came, went or changed.
    #[inline]
    pub(super) fn annotations_changed(&mut self, target: Slot) {
        match self.store[target].op {
            Op::DecorationGroup => *self.interner.get_mut() = None,
            op if op.is_shareable() => self.content_changed(target),
            _ => {}
        }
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
        self.interner.lock().get_or_insert_with(|| Map::of(self)).find(self, &wanted, decorations)
    }

    /// [`Module::find_global`], or else a new global. Specialisation constants are always new.
    pub fn intern(
        &mut self,
        op: Op,
        ty: Option<Type>,
        operands: &[Operand],
        decorations: &[Annotation],
    ) -> Result<Inst> {
        let wanted = self.encode(op, ty, operands)?;
        let mut map = self.interner.get_mut().take().unwrap_or_else(|| Map::of(self));
        let found = map.find(self, &wanted, decorations);
        *self.interner.get_mut() = Some(map);
        if let Some(found) = found {
            return Ok(found);
        }
        let width = ty
            .filter(|_| matches!(op, Op::Constant | Op::SpecConstant))
            .and_then(|ty| self.view(ty).width());
        if let Some(width) =
            width.filter(|width| width.div_ceil(32) as usize != wanted.words.len() - 3)
        {
            let message = format!("{op}: the literal does not have the {width} bits of its type");
            return Err(Error::new(ErrorKind::Type, message));
        }
        let gap = self.end_of_section(op.section().unwrap_or(Section::Globals) as usize);
        let slot = self.insert_encoded(gap, &wanted)?;
        let inst = self.handle(slot);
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
