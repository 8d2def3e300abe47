//! Changing the operands of an instruction.

use super::encoding::{Encoding, id_for_number, number_for_id};
use crate::error::{ErrorKind, Result};
use crate::grammar::Tag;
use crate::handle::Inst;
use crate::ir::storage::{Flags, Module, Node, Operand, Slot};
use crate::ir::view::View;
use crate::spv::Op;
use smallvec::SmallVec;
use std::ops::Range;

impl View<'_> {
    fn is_literal(self, index: usize) -> bool {
        let tag = self.operand_start(index).map(|at| self.module.store.tags[at]);
        matches!(tag, Some(Tag::Literal | Tag::String))
    }
}

impl Module {
    /// Replaces one operand. A number cannot replace an instruction, nor an instruction a number.
    ///
    /// The types may disagree for a while: [`Module::finalize`] checks them.
    #[inline]
    pub fn set_operand(
        &mut self,
        inst: impl Into<Inst>,
        index: usize,
        operand: impl Into<Operand>,
    ) -> Result<()> {
        let (view, operand) = (self.try_view(inst.into())?, operand.into());
        match (&operand, view.operand_start(index).filter(|at| self.store.tags[*at].is_id())) {
            (Operand::Id(value), Some(at)) => {
                let (inst, old, new) = (view.inst(), self.store.words[at], self.value(*value)?);
                if self.at(old).ty() != self.at(new).ty() {
                    self.drafts.retyped.insert(inst);
                }
                self.rewire(inst.slot(), at, new);
                Ok(())
            }
            (Operand::Id(_), None) if view.is_literal(index) => {
                Err(id_for_number(view.op(), index))
            }
            (Operand::Literal(_) | Operand::Literal64(_), Some(_)) => {
                Err(number_for_id(view.op(), index))
            }
            _ => self.splice_operands(view.inst(), index..index.saturating_add(1), &[operand]),
        }
    }

    /// Replaces all operands.
    pub fn set_operands(&mut self, inst: impl Into<Inst>, operands: &[Operand]) -> Result<()> {
        let view = self.try_view(inst.into())?;
        self.splice_operands(view.inst(), 0..view.operand_count(), operands)
    }

    /// Inserts an operand before the one at `index`.
    pub fn insert_operand(
        &mut self,
        inst: impl Into<Inst>,
        index: usize,
        operand: impl Into<Operand>,
    ) -> Result<()> {
        self.splice_operands(inst, index..index, &[operand.into()])
    }

    /// Removes one operand.
    pub fn remove_operand(&mut self, inst: impl Into<Inst>, index: usize) -> Result<()> {
        self.splice_operands(inst, index..index.saturating_add(1), &[])
    }

    /// Appends operands, in time proportional to their number.
    pub fn push_operands(&mut self, inst: impl Into<Inst>, operands: &[Operand]) -> Result<()> {
        let slot = self.resolve(inst)?;
        let node = self.store[slot];
        let mut tail = Encoding::new(node.op, 0);
        tail.extend(self, operands, node.len.into())?;
        let added = node.words().end..node.words().end + tail.len();
        let len = added.end - node.start as usize;
        if len > usize::from(node.capacity) || matches!(node.op, Op::ExtInstImport | Op::Decorate) {
            let count = self.at(slot).operand_count();
            return self.splice_operands(self.handle(slot), count..count, operands);
        }
        self.store.words[added.clone()].copy_from_slice(tail.raw().0);
        self.store.tags[added.clone()].copy_from_slice(tail.raw().1);
        self.store.words[node.start as usize] += (tail.len() as u32) << 16;
        self.store[slot] = Node { len: len as u16, flags: node.flags | tail.flags, ..node };
        self.may_be_opaque |= tail.flags.intersects(Flags::OPAQUE);
        self.link_uses(slot, added);
        self.content_changed(slot);
        self.rewired(slot);
        Ok(())
    }

    /// Replaces a range of operands with any number of others.
    pub fn splice_operands(
        &mut self,
        inst: impl Into<Inst>,
        range: Range<usize>,
        operands: &[Operand],
    ) -> Result<()> {
        let view = self.try_view(inst.into())?;
        let count = view.operand_count();
        if range.start > range.end || range.end > count {
            let cause = format!("it has {count} operands, so {range:?} is out of range");
            return view.refuse(ErrorKind::Edit, cause);
        }
        if view.is_opaque() && view.node.flags.intersects(Flags::UNLISTED) {
            return view.refuse(ErrorKind::Edit, "an unknown instruction defines it");
        }
        let (before, after) = (view.operands().take(range.start), view.operands().skip(range.end));
        let all: SmallVec<[Operand; 8]> =
            before.chain(operands.iter().cloned()).chain(after).collect();
        let encoding = self.encode(view.op(), view.type_handle(), &all)?;
        let slot = view.slot();
        self.write(slot, &encoding);
        self.rewired(slot);
        Ok(())
    }

    /// Passes the result type and each id operand through `remap`.
    pub fn remap_operands(
        &mut self,
        inst: impl Into<Inst>,
        mut remap: impl FnMut(Inst) -> Inst,
    ) -> Result<()> {
        let slot = self.resolve(inst)?;
        let mut changes = SmallVec::<[(usize, Slot); 8]>::new();
        for at in self.store[slot].words().filter(|at| self.store.tags[*at].is_use()) {
            let old = self.handle(self.store.words[at]);
            let new = remap(old);
            if new != old {
                changes.push((at, self.value(new)?));
            }
        }
        for (at, value) in changes {
            self.rewire(slot, at, value);
        }
        Ok(())
    }
}
