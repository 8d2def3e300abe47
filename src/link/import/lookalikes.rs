//! Finding what the destination already has, where its map of types and constants cannot.

use crate::ir::{Inst, Module, Operand, Type, View};
use crate::semantics::names_hash;
use crate::spv::{Decoration, Op, Section, StorageClass};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;
use std::hash::BuildHasher;

/// To miss a lookalike costs only a duplicate, so a search may give up.
const MOST_CANDIDATES: usize = 16;

/// A hash that an instruction shares with those that may stand for it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Key {
    Struct(u64),
    Outline(u64),
    BuiltIn(u64),
}

impl Key {
    /// For a struct with the names of `view`, and these members in the destination.
    pub(super) fn of_struct(view: View<'_>, members: &[Operand]) -> Key {
        Key::Struct(FxBuildHasher.hash_one((names_hash(view), members)))
    }

    /// For a type that may be part of a cycle, so that its parts have no copies yet.
    pub(super) fn of_outline(view: View<'_>) -> Key {
        let outline = |view: View| (view.op().0, view.operand_count(), names_hash(view));
        Key::Outline(FxBuildHasher.hash_one((outline(view), view.args().next().map(outline))))
    }

    /// For a built-in variable, or a block of built-ins, that has the type `ty` in the destination.
    pub(super) fn of_builtin(view: View<'_>, ty: Type) -> Option<Key> {
        if view.op() != Op::Variable || view.operand_count() != 1 {
            return None;
        }
        let is_joined = view.storage_class().is_some_and(StorageClass::is_input_or_output);
        let mut all = view.interface_decorations();
        let builtin =
            is_joined.then(|| all.find(|found| found.kind() == Decoration::BuiltIn))??;
        Some(Key::BuiltIn(FxBuildHasher.hash_one((builtin.value(), ty))))
    }
}

/// An index of the destination, built when it is first needed.
#[derive(Default)]
pub(super) struct Lookalikes {
    index: Option<FxHashMap<Key, SmallVec<[Inst; 1]>>>,
    /// The revision of the destination when the importer last left it.
    pub(super) revision: u64,
}

impl Lookalikes {
    pub(super) fn forget_unless(&mut self, revision: u64) {
        self.index.take_if(|_| self.revision != revision);
    }

    /// Enters a global of the destination, which has its names and decorations by now.
    pub(super) fn note(&mut self, view: View<'_>) {
        let Some(index) = &mut self.index else { return };
        let keys = match view.op() {
            Op::TypeStruct => {
                let members: Vec<Operand> = view.operands().collect();
                [Some(Key::of_struct(view, &members)), Some(Key::of_outline(view))]
            }
            Op::TypePointer | Op::TypeArray | Op::TypeRuntimeArray => {
                [Some(Key::of_outline(view)), None]
            }
            _ => [view.type_handle().and_then(|ty| Key::of_builtin(view, ty)), None],
        };
        for key in keys.into_iter().flatten() {
            let bucket = index.entry(key).or_default();
            bucket.extend((bucket.len() < MOST_CANDIDATES).then(|| view.inst()));
        }
    }

    /// Enters again the types that were entered before this part of theirs was defined.
    pub(super) fn note_users_of(&mut self, defined: View<'_>) {
        if self.index.is_some() {
            defined.users().filter(|user| user.op().is_type()).for_each(|user| self.note(user));
        }
    }

    pub(super) fn find<'d>(&mut self, dest: &'d Module, key: Key) -> SmallVec<[View<'d>; 2]> {
        if self.index.is_none() {
            self.index = Some(FxHashMap::default());
            dest.section(Section::Globals).for_each(|view| self.note(view));
        }
        let bucket = self.index.as_ref().and_then(|index| index.get(&key));
        bucket.into_iter().flatten().filter_map(|inst| dest.get(*inst)).collect()
    }
}
