//! Setting source positions, and making the markers that write them.

use super::encoding::Encoding;
use crate::error::{Error, ErrorKind, Result};
use crate::grammar::SetFamily;
use crate::handle::{Inst, Type};
use crate::ir::storage::{
    DEBUG_LINE, Flags, LINE, Marks, Module, NONE, Operand, PENDING, Record, SCOPE, Slot,
    marker_effect,
};
use crate::ir::view::{Position, View};
use crate::operands;
use crate::spv::{DebugOp, Op, Section};

impl Module {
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
        self.write(slot, &Encoding::new(Op::Nop, 1));
        self.positions.are_stale = true;
        self.touch_globals();
    }

    fn say_the_same(&self, a: Slot, b: Slot) -> bool {
        a == b || (a != NONE && b != NONE && self.at(a).raw_operands() == self.at(b).raw_operands())
    }

    /// Makes the chains write exactly the positions that the instructions have.
    pub(super) fn settle_positions(&mut self) -> Result<()> {
        let mut state: Marks = [NONE; 3];
        let mut slot = self.sentinels[Section::Globals as usize];
        let end = self.sentinels[PENDING];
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
                after[sort] = if sets { marker.slot() } else { NONE };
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
            view.arg(0).is_some_and(|target| {
                target.node.flags.intersects(Flags::UNLISTED) && !target.is_opaque()
            })
        };
        let annotations = self.between(Section::Names as usize, Section::Globals as usize);
        let stale: Vec<Slot> = annotations
            .filter(|view| view.id().is_none())
            .filter(names_marker)
            .map(|view| view.slot())
            .collect();
        self.erase_slots(stale.into_iter()).expect("an instruction without a result has no uses");
    }
}

/// Whether a phi or variable directly follows this debug instruction.
fn opening_continues(view: View<'_>) -> bool {
    view.next().is_some_and(|next| next.op() == Op::Phi || next.op().is_variable())
}
