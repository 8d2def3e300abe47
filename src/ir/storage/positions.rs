//! Source positions: the line and scope that each instruction carries.
//!
//! The markers that set them (`OpLine`, `DebugLine`, `DebugScope` and their negations) are nodes
//! outside the module's list. A position names the three markers in force, and may hold a chain of
//! markers to write before the one instruction that leads it. Before writing an edited module,
//! chains that still have the right effect are kept, and the others are made again.

use super::node::Slot;
use super::stamps::Stamps;
use crate::grammar::SetFamily;
use crate::handle::Stamp;
use crate::spv::DebugOp;

pub(in crate::ir) const LINE: usize = 0;
pub(in crate::ir) const DEBUG_LINE: usize = 1;
pub(in crate::ir) const SCOPE: usize = 2;

/// The marker of each sort that is in force, or `NONE`.
pub(crate) type Marks = [Slot; 3];

/// Which of the [`Marks`] an extended instruction changes, and whether it sets or clears it.
#[inline]
pub(crate) fn marker_effect(family: SetFamily, number: u32) -> Option<(usize, bool)> {
    match DebugOp(number) {
        _ if !family.is_debug_info() => None,
        DebugOp::DebugScope => Some((SCOPE, true)),
        DebugOp::DebugNoScope => Some((SCOPE, false)),
        _ if family != SetFamily::ShaderDebugInfo => None,
        DebugOp::DebugLine => Some((DEBUG_LINE, true)),
        DebugOp::DebugNoLine => Some((DEBUG_LINE, false)),
        _ => None,
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Record {
    pub(in crate::ir) marks: Marks,
    /// The first marker of the chain, which continues through `next`.
    pub(crate) chain: Slot,
}

#[derive(Clone, Default)]
pub(crate) struct Positions {
    /// Position `n` is record `n - 1`; zero is no position.
    pub(in crate::ir) records: Vec<Record>,
    /// The stamp of each record.
    pub(in crate::ir) makers: Vec<Stamp>,
    pub(in crate::ir) stamps: Stamps,
    pub(crate) markers: Vec<Slot>,
    /// Instructions were added, moved or erased since the chains were last right.
    pub(crate) are_stale: bool,
}

impl Positions {
    #[inline]
    pub(crate) fn get(&self, position: u32) -> Record {
        self.records.get((position as usize).wrapping_sub(1)).copied().unwrap_or_default()
    }

    pub(crate) fn add(&mut self, marks: Marks, chain: Slot) -> u32 {
        self.records.push(Record { marks, chain });
        self.makers.push(self.stamps.current());
        self.records.len() as u32
    }

    pub(crate) fn need_settling(&self) -> bool {
        self.are_stale && !self.markers.is_empty()
    }
}
