//! What differs between two modules, whatever their ids.
//!
//! ```
//! use spvgen::diff::{Change, Differ};
//! use spvgen::Module;
//!
//! let old = Module::from_text("%float = OpTypeFloat 32\n%half = OpConstant %float 0.5")?;
//! let new = Module::from_text("%9 = OpTypeBool\n%7 = OpTypeFloat 32\n%8 = OpConstant %7 0.5")?;
//! let found = Differ::new().compare(&old, &new)?;
//! let changed: Vec<_> = found.lines.iter().filter(|line| line.change != Change::Same).collect();
//! assert_eq!((changed.len(), changed[0].text.trim()), (1, "%bool = OpTypeBool"));
//! # Ok::<(), spvgen::Error>(())
//! ```

mod align;
mod lines;
mod pairs;

use crate::error::Result;
use crate::ir::{Inst, Module, SideTable, View};
use crate::text::Disassembler;
use rustc_hash::FxHashMap;

/// How to compare two modules.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Differ {
    ignores_bindings: bool,
    ignores_locations: bool,
    disassembler: Disassembler,
}

/// Which of the two modules has a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// Both.
    Same,
    /// Only the old one.
    Removed,
    /// Only the new one.
    Added,
}

/// An instruction, or a line of the header.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// Which module has it.
    pub change: Change,
    /// Its assembly, in which an id is the old module's if that has a counterpart.
    pub text: String,
}

/// The old module, with what the new one removes and adds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// Every line. Globals, annotations and whole functions that only moved count as the same.
    pub lines: Vec<Line>,
    /// Each old id that has a counterpart, in order, with the counterpart's id.
    pub ids: Vec<(u32, u32)>,
}

impl Difference {
    /// Whether no line differs.
    pub fn is_empty(&self) -> bool {
        self.lines.iter().all(|line| line.change == Change::Same)
    }
}

impl Differ {
    /// Pairs variables by content, binding, location and name, and prints friendly names.
    pub fn new() -> Differ {
        Differ::default()
    }

    /// Does not take two variables for one because they have the same set and binding.
    pub fn ignore_bindings(self, ignores_bindings: bool) -> Differ {
        Differ { ignores_bindings, ..self }
    }

    /// Does not take two variables for one because they have the same location.
    pub fn ignore_locations(self, ignores_locations: bool) -> Differ {
        Differ { ignores_locations, ..self }
    }

    /// Prints with these settings, of which those for comments and blocks do not count.
    pub fn disassembler(self, disassembler: Disassembler) -> Differ {
        let disassembler = disassembler.comments(false).nested_indent(false).reorder_blocks(false);
        Differ { disassembler, ..self }
    }

    /// Refuses a module with words that the grammar cannot explain, since they may be ids.
    pub fn compare(&self, old: &Module, new: &Module) -> Result<Difference> {
        old.refuse_opaque("compare")?;
        new.refuse_opaque("compare")?;
        let counterparts = pairs::find(self, old, new);
        let ids = counterparts
            .iter()
            .filter_map(|(own, other)| old.view(*other).id().zip(new.view(own).id()));
        let mut ids: Vec<(u32, u32)> = ids.collect();
        ids.sort_unstable();

        let (mut renumbered, mut last) = (new.clone(), old.bound().saturating_sub(1));
        order_interfaces(&mut renumbered, old, &counterparts)?;
        renumbered.assign_ids_with(|own| {
            counterparts.get(own).and_then(|other| old.view(*other).id()).or_else(|| {
                last = last.checked_add(1)?;
                Some(last)
            })
        })?;
        let lines = lines::compare(&self.disassembler, &old.to_words()?, &renumbered.to_words()?)?;
        Ok(Difference { lines, ids })
    }
}

/// Lists each entry point's variables in the old order, which means nothing.
fn order_interfaces(new: &mut Module, old: &Module, counterparts: &SideTable<Inst>) -> Result<()> {
    let mut places = FxHashMap::<(Inst, Inst), usize>::default();
    for entry in old.entry_points() {
        places.extend(
            entry
                .interface()
                .enumerate()
                .map(|(at, own)| ((entry.function().inst(), own.inst()), at)),
        );
    }
    let lists = new.entry_points().filter_map(|entry| {
        let function = *counterparts.get(entry.function())?;
        let mut listed = Vec::from_iter(entry.interface().map(View::inst));
        listed.sort_by_key(|own| {
            counterparts
                .get(*own)
                .and_then(|old| places.get(&(function, *old)).copied())
                .unwrap_or(usize::MAX)
        });
        Some((entry.inst(), listed))
    });
    Vec::from_iter(lists)
        .into_iter()
        .try_for_each(|(entry, listed)| new.set_interface(entry, &listed))
}
