//! Source positions: the line and scope that each instruction carries.
//!
//! The markers that set them (`OpLine`, `DebugLine`, `DebugScope` and their negations) are nodes
//! outside the module's list. A position names the three markers in force, and may hold a chain of
//! markers to write before the one instruction that leads it. Before writing an edited module,
//! chains that still have the right effect are kept, and the others are made again.

use super::lineage::Lineage;
use super::module::Module;
use super::node::{Flags, NONE, Slot};
use super::operand::{Encoding, Operand};
use super::view::View;
use crate::error::{Error, ErrorKind, Result};
use crate::grammar::{SetFamily, Tag};
use crate::handle::{Inst, Type};
use crate::operands;
use crate::spv::{DebugOp, Op, Section};
use std::fmt;

const LINE: usize = 0;
const DEBUG_LINE: usize = 1;
const SCOPE: usize = 2;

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
    marks: Marks,
    /// The first marker of the chain, which continues through `next`.
    pub(crate) chain: Slot,
}

#[derive(Clone, Default)]
pub(crate) struct Positions {
    /// Position `n` is record `n - 1`; zero is no position.
    records: Vec<Record>,
    lineage: Lineage,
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
        self.lineage.claim(self.records.len() as u32);
        self.records.len() as u32
    }

    pub(crate) fn need_settling(&self) -> bool {
        self.are_stale && !self.markers.is_empty()
    }
}

/// A source line and a debug scope, either of which may be absent, as a small `Copy` value.
///
/// An instruction keeps its position when it is moved or copied.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Position {
    index: u32,
    module: u32,
}

impl Position {
    /// No line and no scope.
    pub const NONE: Position = Position { index: 0, module: 0 };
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
    fn position_index(self) -> u32 {
        self.module.store.positions.get(self.slot)
    }

    /// Which of the [`Marks`] it changes as a marker, and whether it sets or clears it.
    fn effect(self) -> Option<(usize, bool)> {
        match self.op() {
            Op::Line => Some((LINE, true)),
            Op::NoLine => Some((LINE, false)),
            _ => marker_effect(self.import()?.family, self.literal(1)?),
        }
    }
}

impl Module {
    #[inline]
    fn position_handle(&self, index: u32) -> Position {
        let module = self.positions.lineage.tag_of(index).get();
        if index == 0 { Position::NONE } else { Position { index, module } }
    }

    #[inline]
    pub(super) fn resolve_position(&self, position: Position) -> Result<u32> {
        let is_known = position.index as usize <= self.positions.records.len();
        match is_known && self.position_handle(position.index) == position {
            true => Ok(position.index),
            false => Err(Error::new(ErrorKind::Handle, "the position belongs to another module")),
        }
    }

    /// Gives an instruction a line and scope.
    #[inline]
    pub fn set_position(&mut self, inst: impl Into<Inst>, position: Position) -> Result<()> {
        let (slot, index) = (self.resolve(inst)?, self.resolve_position(position)?);
        if self.store.positions.get(slot) != index {
            self.store.positions.set(slot, index);
            self.store[slot].flags.set(Flags::LEADS, false);
            self.positions.are_stale = true;
            self.touch(slot);
        }
        Ok(())
    }

    /// A position at a line of a file, which is written as `OpLine`.
    pub fn position_at(&mut self, file: &str, line: u32, column: u32) -> Result<Position> {
        let file = self.string(file)?;
        self.position_with(Position::NONE, Op::Line, None, operands![file, line, column])
    }

    /// The position after a marker follows `base`.
    ///
    /// The marker is an `OpLine`, `DebugLine` or `DebugScope`, or the negation of one.
    pub fn position_with(
        &mut self,
        base: Position,
        op: Op,
        ty: Option<Type>,
        operands: &[Operand],
    ) -> Result<Position> {
        let mut marks = self.live_marks(self.resolve_position(base)?);
        let effect = match (op, operands) {
            (Op::Line | Op::NoLine, _) => Some((LINE, op == Op::Line)),
            (Op::ExtInst, [Operand::Id(set), Operand::Literal(number), ..]) => self
                .try_view(*set)?
                .import()
                .and_then(|import| marker_effect(import.family, *number)),
            _ => None,
        };
        let Some((sort, sets)) = effect else {
            return Err(Error::new(
                ErrorKind::Edit,
                format!("this {op} is not a line or scope marker"),
            ));
        };
        marks[sort] =
            if sets { self.create_marker(&self.encode(op, ty, operands)?)? } else { NONE };
        let index = self.positions.add(marks, NONE);
        Ok(self.position_handle(index))
    }

    /// Removes the line and scope of every instruction.
    pub fn clear_positions(&mut self) {
        for marker in std::mem::take(&mut self.positions.markers) {
            self.void_marker(marker);
        }
        self.forget_marker_annotations();
        for slot in self.store.slots().collect::<Vec<_>>() {
            self.store[slot].flags.set(Flags::LEADS, false);
        }
        self.store.positions.clear();
        self.positions.records.fill(Record::default());
    }

    fn create_marker(&mut self, encoding: &Encoding) -> Result<Slot> {
        let slot = self.create(encoding)?;
        self.store[slot].flags.set(Flags::UNLISTED, true);
        self.positions.markers.push(slot);
        Ok(slot)
    }

    /// Makes a marker say nothing. Positions still name it, so its slot is not freed.
    pub(super) fn void_marker(&mut self, slot: Slot) {
        let mut void = Encoding::empty(Op::Nop, 1);
        void.push(0, Tag::Literal);
        self.write(slot, &void);
        self.positions.are_stale = true;
        self.touch_globals();
    }

    #[inline]
    fn live_marks(&self, position: u32) -> Marks {
        let is_live = |slot: Slot| slot != NONE && self.store[slot].op != Op::Nop;
        self.positions.get(position).marks.map(|slot| if is_live(slot) { slot } else { NONE })
    }

    /// The markers that are written before a node.
    pub(crate) fn chain_of<'m>(&'m self, leader: View<'m>) -> impl Iterator<Item = View<'m>> {
        let at = |slot: Slot| (slot != NONE).then(|| self.at(slot));
        let leads = leader.node.flags.has(Flags::LEADS);
        let first =
            if leads { at(self.positions.get(leader.position_index()).chain) } else { None };
        std::iter::successors(first, move |marker| at(marker.node.next))
    }

    fn say_the_same(&self, a: Slot, b: Slot) -> bool {
        a == b || (a != NONE && b != NONE && self.at(a).raw_operands() == self.at(b).raw_operands())
    }

    /// Makes the chains write exactly the positions that the instructions have.
    pub(super) fn settle_positions(&mut self) -> Result<()> {
        let mut state: Marks = [NONE; 3];
        let mut slot = self.sentinels[Section::Globals as usize];
        let end = self.sentinels[super::module::PENDING];
        let (mut after_merge, mut in_opening) = (false, false);
        while slot != end {
            let view = self.at(slot);
            let (op, next) = (view.op(), view.node.next);
            // Nothing may part a merge or a continued global from its other half, and extended
            // markers may not come before phis and variables.
            in_opening = match op {
                Op::Label => true,
                _ if op == Op::Phi || op.is_variable() => in_opening,
                _ => in_opening && view.debug_op().is_some() && opening_continues(view),
            };
            let is_free = !after_merge && !op.is_continuation() && view.node.len > 0;
            let is_inside = op != Op::Label && op != Op::FunctionEnd;
            let in_body = is_free && is_inside && view.block().is_some() && !in_opening;
            let allowed = [is_free && op != Op::FunctionEnd, in_body, in_body];
            self.settle_chain(slot, allowed, &mut state)?;
            if op.is_terminator() {
                state = [NONE; 3];
            }
            (after_merge, slot) = (op.is_merge(), next);
        }
        if self.chain_of(self.at(end)).any(|marker| marker.effect().is_none()) {
            self.store[end].flags.set(Flags::LEADS, false);
        }
        self.forget_marker_annotations();
        self.positions.are_stale = false;
        Ok(())
    }

    /// Keeps, drops or makes the chain of one node, and advances `state` over it.
    fn settle_chain(&mut self, slot: Slot, allowed: [bool; 3], state: &mut Marks) -> Result<()> {
        let view = self.at(slot);
        let wanted = self.live_marks(view.position_index());
        let differs = |marks: &Marks, sort: usize| {
            allowed[sort] && !self.say_the_same(marks[sort], wanted[sort])
        };
        // The sets for kernels predate the rule about phis and variables, and allow parameters.
        let is_in_function = || {
            view.op() == Op::FunctionParameter || (view.op() != Op::Label && view.block().is_some())
        };
        let is_for_kernels = |marker: View<'_>| {
            marker.import().is_some_and(|import| import.family == SetFamily::KernelDebugInfo)
        };
        let mut after = *state;
        let is_legal = self.chain_of(view).all(|marker| {
            marker.effect().is_some_and(|(sort, sets)| {
                after[sort] = if sets { marker.slot } else { NONE };
                allowed[sort] || (allowed[LINE] && is_for_kernels(marker) && is_in_function())
            })
        });
        if is_legal && !(0..3).any(|sort| differs(&after, sort)) {
            *state = after;
            return Ok(());
        }
        let changed = [LINE, DEBUG_LINE, SCOPE].map(|sort| differs(state, sort));
        let mut chain = NONE;
        for sort in (0..3).filter(|sort| changed[*sort]) {
            let encoding = match wanted[sort] {
                NONE => self.negation(state[sort], sort)?,
                marker => self.encoding_of(marker),
            };
            let marker = self.create_marker(&encoding)?;
            self.store[marker].next = std::mem::replace(&mut chain, marker);
            state[sort] = wanted[sort];
        }
        if chain != NONE {
            self.store.positions.set(slot, self.positions.add(wanted, chain));
        }
        self.store[slot].flags.set(Flags::LEADS, chain != NONE);
        Ok(())
    }

    /// The marker that ends the effect of `marker`.
    fn negation(&self, marker: Slot, sort: usize) -> Result<Encoding> {
        let marker = self.at(marker);
        let (Some(ty), Some(set)) = (marker.ty(), marker.arg(0)) else {
            return self.encode(Op::NoLine, None, &[]);
        };
        let number = if sort == SCOPE { DebugOp::DebugNoScope } else { DebugOp::DebugNoLine };
        self.encode(Op::ExtInst, Some(ty.handle()), operands![set, number])
    }

    /// A marker may no longer be written, so nothing may name or decorate it.
    fn forget_marker_annotations(&mut self) {
        let names_marker = |view: &View| {
            view.arg(0)
                .is_some_and(|target| target.node.flags.has(Flags::UNLISTED) && !target.is_opaque())
        };
        let annotations = self.between(Section::Names as usize, Section::Globals as usize);
        let stale: Vec<Slot> = annotations
            .filter(|view| view.id().is_none())
            .filter(names_marker)
            .map(|view| view.slot)
            .collect();
        self.erase_slots(stale.into_iter()).expect("an instruction without a result has no uses");
    }
}

/// Whether a phi or variable directly follows this debug instruction.
fn opening_continues(view: View<'_>) -> bool {
    view.next().is_some_and(|next| next.op() == Op::Phi || next.op().is_variable())
}
