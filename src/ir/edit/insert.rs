//! Making, moving and redefining single instructions.

use super::encoding::Encoding;
use super::place::{Gap, Place, misplaced};
use crate::error::{ErrorKind, Result};
use crate::grammar::{Role, Shape, Tag};
use crate::handle::{Inst, Type};
use crate::ir::storage::{Flags, Module, NONE, Node, Operand, PENDING, Slot, marker_effect};
use crate::spv::{Op, Section};

impl Module {
    /// Inserts an instruction exactly as given. Handles and the place are checked; types are not.
    #[inline]
    pub fn insert(
        &mut self,
        place: Place,
        op: Op,
        ty: Option<Type>,
        operands: &[Operand],
    ) -> Result<Inst> {
        let gap = self.gap(place)?;
        let encoding = self.encode(op, ty, operands)?;
        self.insert_encoded(gap, &encoding).map(|slot| self.handle(slot))
    }

    /// Appends an instruction to the section where its opcode belongs, or else to the globals.
    pub fn add_global(&mut self, op: Op, ty: Option<Type>, operands: &[Operand]) -> Result<Inst> {
        self.insert(Place::Section(op.section().unwrap_or(Section::Globals)), op, ty, operands)
    }

    /// Inserts a copy of `inst` with its source position, but not its name or decorations.
    ///
    /// `remap` is asked about the result type and each id operand.
    pub fn copy(
        &mut self,
        inst: impl Into<Inst>,
        place: Place,
        mut remap: impl FnMut(Inst) -> Inst,
    ) -> Result<Inst> {
        let original = self.anchor(inst.into())?;
        let gap = Gap { neighbour: original, ..self.gap(place)? };
        let mut encoding = self.encoding_of(original);
        let (words, tags) = self.at(original).raw();
        for (at, (word, tag)) in
            words.iter().zip(tags).enumerate().filter(|(_, own)| own.1.is_use())
        {
            encoding.set(at, self.value(remap(self.handle(*word)))?, *tag);
        }
        self.insert_encoded(gap, &encoding).map(|slot| self.handle(slot))
    }

    #[inline]
    pub(crate) fn insert_encoded(&mut self, gap: Gap, encoding: &Encoding) -> Result<Slot> {
        let slot = self.insert_unnoted(gap, encoding)?;
        self.content_changed(slot);
        Ok(slot)
    }

    /// [`Module::insert_encoded`] into a block, for an opcode that is known to belong there.
    #[inline(always)]
    pub(crate) fn insert_plain(&mut self, gap: Gap, encoding: &Encoding) -> Result<Slot> {
        let slot = self.create_in(gap, encoding)?;
        self.record_edit::<false>(slot);
        Ok(slot)
    }

    #[inline(always)]
    fn create_in(&mut self, gap: Gap, encoding: &Encoding) -> Result<Slot> {
        let Gap { prev, parent, neighbour } = gap;
        let next = self.store[prev].next;
        let slot = self.create_unnoted(encoding, Node { prev, next, parent, ..Node::BLANK })?;
        self.link_to(slot, gap, next);
        self.store.positions.set(slot, self.store.positions.get(neighbour));
        Ok(slot)
    }

    /// [`Module::insert_encoded`] without telling the interner.
    pub(super) fn insert_unnoted(&mut self, gap: Gap, encoding: &Encoding) -> Result<Slot> {
        self.check_encoded(encoding, gap.parent)?;
        let slot = self.create_in(gap, encoding)?;
        let view = self.at(slot);
        if !view.is_global() {
            self.order_is_stale |= view.has_id_operands();
            self.record_edit::<false>(slot);
            return Ok(slot);
        }
        // A global appended after all that it uses disturbs nothing.
        let is_last = self.store[view.node.next].parent != gap.parent;
        let has_pending = self.store[self.sentinels[PENDING]].next != self.sentinels[PENDING + 1];
        let is_early = || view.args().chain(view.ty().map(|ty| ty.0)).any(|arg| !arg.is_defined());
        self.order_is_stale |= !is_last || (has_pending && is_early());
        self.revision += 1;
        Ok(slot)
    }

    /// [`Module::insert`] for operands that are already words, in which ids are slots.
    #[inline]
    pub(crate) fn insert_tagged(&mut self, place: Place, encoding: &Encoding) -> Result<Slot> {
        self.insert_encoded(self.gap(place)?, encoding)
    }

    #[inline(always)]
    fn check_encoded(&self, encoding: &Encoding, parent: Slot) -> Result<()> {
        if encoding.op == Op::ExtInst
            && let ([set, number, ..], [Tag::Id, ..]) = encoding.raw_operands()
            && let Some(import) = self.at(*set).import()
            && marker_effect(import.family, *number).is_some()
        {
            return Err(misplaced(Op::Line));
        }
        self.check_place(encoding.op, parent)
    }

    /// Moves an instruction. It keeps its source position.
    pub fn move_to(&mut self, inst: impl Into<Inst>, place: Place) -> Result<()> {
        let slot = self.anchor(inst.into())?;
        let gap = self.gap(place)?;
        self.check_place(self.store[slot].op, gap.parent)?;
        if gap.prev != slot {
            self.rewired(slot);
            self.vacate(slot);
            self.fill(gap, slot);
            self.content_changed(slot);
            self.rewired(slot);
        }
        Ok(())
    }

    /// Turns an instruction into another. It keeps its handle, id, uses, name and decorations.
    pub fn redefine(
        &mut self,
        inst: impl Into<Inst>,
        op: Op,
        ty: Option<Type>,
        operands: &[Operand],
    ) -> Result<()> {
        let slot = self.resolve(inst)?;
        let encoding = self.encode(op, ty, operands)?;
        let view = self.at(slot);
        let had_result = view.node.has_result();
        if op != view.op() || op.is_ext_inst() {
            self.anchor(view.inst())?;
            self.check_encoded(&encoding, view.node.parent)?;
        }
        if had_result && encoding.head == 1 {
            if let Some(found) = view.uses().chain(view.annotation_uses()).next() {
                let cause = format!("{op} has no result, but `{}` uses this one", found.user());
                return view.refuse(ErrorKind::Edit, cause);
            }
            self.drop_id(slot);
        } else if !had_result && encoding.head > 1 {
            self.check_room(1)?;
            self.give_id(slot);
        }
        // Both the old and the new opcode may matter to the flow graph and to markers.
        self.touch(slot);
        self.positions.are_stale = true;
        self.write(slot, &encoding);
        self.rewired(slot);
        Ok(())
    }

    /// Changes the opcode, and keeps the operands and, if the new opcode has one, the result type.
    pub fn set_op(&mut self, inst: impl Into<Inst>, op: Op) -> Result<()> {
        let view = self.try_view(inst.into())?;
        let keeps_type = op.has_result_type() || op.info().is_none();
        let ty = view.ty().filter(|_| keeps_type).map(|ty| ty.handle());
        let operands: Vec<Operand> = view.operands().collect();
        self.redefine(view.inst(), op, ty, &operands)
    }

    /// Changes the result type.
    pub fn set_type(&mut self, inst: impl Into<Inst>, ty: Type) -> Result<()> {
        let (view, ty) = (self.try_view(inst.into())?, self.resolve(ty)?);
        if !view.node.has_type() {
            return view.refuse(ErrorKind::Type, "it has no result type");
        }
        self.rewire(view.slot(), view.node.start as usize + 1, ty);
        Ok(())
    }

    /// A value or global of type `ty` that can be used now and defined later, with
    /// [`Module::define`] or [`Module::replace`]. Writing refuses until then.
    pub fn declare_value(&mut self, ty: Type) -> Result<Inst> {
        self.declare(Op::Undef, Some(ty))
    }

    /// A type that can be used now and given its content later, with [`Module::define`].
    ///
    /// Where that closes a cycle through a pointer, writing adds the `OpTypeForwardPointer`.
    pub fn declare_type(&mut self) -> Result<Type> {
        self.declare(Op::TypeStruct, None).map(Type)
    }

    pub(super) fn declare(&mut self, op: Op, ty: Option<Type>) -> Result<Inst> {
        let slot = self.create(&self.encode(op, ty, &[])?)?;
        // It is last in the pool. Room for an operand spares many definitions a move.
        self.store.words.push(0);
        self.store.tags.push(Tag::Literal);
        self.store[slot].capacity += 1;
        self.store[slot].flags.set(Flags::UNDEFINED, true);
        self.fill(self.end_of_section(PENDING), slot);
        self.revision += 1;
        Ok(self.handle(slot))
    }

    /// Gives a declared value or type its place and content. A value keeps its declared type.
    pub fn define(
        &mut self,
        declared: impl Into<Inst>,
        place: Place,
        op: Op,
        operands: &[Operand],
    ) -> Result<()> {
        let view = self.try_view(declared.into())?;
        if view.is_defined() || Shape::of(view.op()).role == Role::Structure {
            return view.refuse(ErrorKind::Edit, "it is not a declared value or type");
        }
        let encoding = self.encode(op, view.type_handle(), operands)?;
        if encoding.head == 1 {
            return view.refuse(ErrorKind::Edit, format!("{op} has no result to define it"));
        }
        let (slot, gap) = (view.slot(), self.gap(place)?);
        self.check_encoded(&encoding, gap.parent)?;
        self.vacate(slot);
        self.fill(gap, slot);
        self.store[slot].flags.set(Flags::UNDEFINED, false);
        if gap.neighbour != NONE {
            self.store.positions.set(slot, self.store.positions.get(gap.neighbour));
        }
        self.write(slot, &encoding);
        self.rewired(slot);
        Ok(())
    }
}
