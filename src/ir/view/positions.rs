//! The source line and scope that an instruction carries.

use super::handles::View;
use crate::error::{Error, ErrorKind, Result};
use crate::handle::{Inst, Stamp};
use crate::ir::storage::{
    DEBUG_LINE, Flags, LINE, Marks, Module, NONE, SCOPE, Slot, marker_effect,
};
use crate::spv::Op;
use std::fmt;

/// A source line and a debug scope, either of which may be absent, as a small `Copy` value.
///
/// An instruction keeps its position when it is moved or copied.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Position {
    index: u32,
    stamp: Option<Stamp>,
}

impl Position {
    /// No line and no scope.
    pub const NONE: Position = Position { index: 0, stamp: None };
}

/// A place in a source file, from `OpLine` or `DebugLine`. It prints as `file:line:column`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourceLocation {
    /// The file's name.
    pub file: String,
    /// The line.
    pub line: u32,
    /// The column.
    pub column: u32,
}

impl fmt::Display for SourceLocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for letter in self.file.chars() {
            match letter.is_control() {
                true => write!(f, "{}", letter.escape_default())?,
                false => write!(f, "{letter}")?,
            }
        }
        write!(f, ":{}:{}", self.line, self.column)
    }
}

/// The operands of the `DebugScope` in force.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DebugScope {
    /// The lexical scope, such as a `DebugFunction`.
    pub scope: Inst,
    /// The `DebugInlinedAt`, in inlined code.
    pub inlined_at: Option<Inst>,
}

impl<'m> View<'m> {
    /// Its line and scope, to give to another instruction.
    #[inline]
    pub fn position(self) -> Position {
        self.module.position_handle(self.position_index())
    }

    /// The `OpLine`, `DebugLine` and `DebugScope` that are in force at it.
    #[inline]
    pub fn markers(self) -> impl Iterator<Item = View<'m>> + use<'m> {
        let marks = self.module.live_marks(self.position_index());
        marks.into_iter().filter(|slot| *slot != NONE).map(|slot| self.module.at(slot))
    }

    fn marker(self, sort: usize) -> Option<View<'m>> {
        let slot = self.module.live_marks(self.position_index())[sort];
        (slot != NONE).then(|| self.module.at(slot))
    }

    /// The place in the source that it came from.
    pub fn source_location(self) -> Option<SourceLocation> {
        if let Some(marker) = self.marker(LINE) {
            let file = marker.arg(0)?.string(0)?;
            return Some(SourceLocation {
                file,
                line: marker.literal(1)?,
                column: marker.literal(2)?,
            });
        }
        let marker = self.marker(DEBUG_LINE)?;
        let number = |index: usize| marker.arg(index)?.literal(0);
        let file = marker.arg(2)?.arg(2)?.string(0)?;
        Some(SourceLocation { file, line: number(3)?, column: number(5)? })
    }

    /// The debug scope that it is in.
    pub fn debug_scope(self) -> Option<DebugScope> {
        let marker = self.marker(SCOPE)?;
        Some(DebugScope { scope: marker.arg(2)?.inst(), inlined_at: marker.arg(3).map(View::inst) })
    }

    #[inline]
    pub(in crate::ir) fn position_index(self) -> u32 {
        self.module.store.positions.get(self.slot())
    }

    /// Which of the [`Marks`] it changes as a marker, and whether it sets or clears it.
    pub(in crate::ir) fn effect(self) -> Option<(usize, bool)> {
        match self.op() {
            Op::Line => Some((LINE, true)),
            Op::NoLine => Some((LINE, false)),
            _ => marker_effect(self.import()?.family, self.literal(1)?),
        }
    }
}

impl Module {
    #[inline]
    pub(in crate::ir) fn position_handle(&self, index: u32) -> Position {
        Position {
            index,
            stamp: self.positions.makers.get((index as usize).wrapping_sub(1)).copied(),
        }
    }

    #[inline]
    pub(in crate::ir) fn resolve_position(&self, position: Position) -> Result<u32> {
        let is_known = position.index as usize <= self.positions.records.len();
        match is_known && self.position_handle(position.index) == position {
            true => Ok(position.index),
            false => Err(Error::new(ErrorKind::Handle, "the position belongs to another module")),
        }
    }

    #[inline]
    pub(in crate::ir) fn live_marks(&self, position: u32) -> Marks {
        let is_live = |slot: Slot| slot != NONE && self.store[slot].op != Op::Nop;
        self.positions.get(position).marks.map(|slot| if is_live(slot) { slot } else { NONE })
    }

    /// The markers that are written before a node.
    pub(crate) fn chain_of<'m>(&'m self, leader: View<'m>) -> impl Iterator<Item = View<'m>> {
        let at = |slot: Slot| (slot != NONE).then(|| self.at(slot));
        let leads = leader.node.flags.intersects(Flags::LEADS);
        let first =
            if leads { at(self.positions.get(leader.position_index()).chain) } else { None };
        std::iter::successors(first, move |marker| at(marker.node.next))
    }
}
