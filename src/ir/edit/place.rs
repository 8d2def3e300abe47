//! Where new and moved instructions go.

use crate::error::{Error, ErrorKind, Result};
use crate::grammar::{Role, Shape};
use crate::handle::{Block, Function, Inst};
use crate::ir::storage::{Flags, Module, NONE, PENDING, Slot};
use crate::ir::view::BlockView;
use crate::spv::{Op, Section};

/// A place for an instruction. Inside a function, a new one inherits the source position there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
// Whole words are quicker to copy than a tag beside a one-byte section.
#[repr(u64)]
pub enum Place {
    /// Directly before this instruction.
    Before(Inst),
    /// Directly after this instruction.
    After(Inst),
    /// First in the block, where phis and variables go.
    StartOf(Block),
    /// After the block's phis and variables.
    BodyOf(Block),
    /// Before the block's merge instruction and terminator, or last if it has none.
    BeforeExit(Block),
    /// Last in the block.
    EndOf(Block),
    /// Last in the section.
    Section(Section),
}

/// A place for a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BlockPlace {
    /// Directly before this block.
    Before(Block),
    /// Directly after this block.
    After(Block),
    /// Last in the function.
    EndOf(Function),
}

/// A place as the list sees it.
#[derive(Clone, Copy)]
pub(crate) struct Gap {
    pub(crate) prev: Slot,
    pub(crate) parent: Slot,
    /// The node whose source position a new instruction inherits.
    pub(super) neighbour: Slot,
}

impl Gap {
    #[inline(always)]
    fn at_end(block: BlockView<'_>) -> Gap {
        Gap { prev: block.node.link, parent: block.slot(), neighbour: block.node.link }
    }
}

impl Module {
    #[inline(always)]
    pub(crate) fn gap(&self, place: Place) -> Result<Gap> {
        match place {
            Place::EndOf(block) => self.try_view(block).map(Gap::at_end),
            Place::Before(inst) => self.anchor(inst).map(|slot| self.gap_before(slot)),
            _ => self.other_gap(place),
        }
    }

    #[inline(always)]
    fn gap_before(&self, slot: Slot) -> Gap {
        let node = &self.store[slot];
        Gap { prev: node.prev, parent: node.parent, neighbour: slot }
    }

    fn other_gap(&self, place: Place) -> Result<Gap> {
        let before = |slot: Slot| self.gap_before(slot);
        let end = Gap::at_end;
        Ok(match place {
            Place::Before(inst) => before(self.anchor(inst)?),
            Place::After(inst) => Gap { prev: inst.slot(), ..before(self.anchor(inst)?) },
            Place::StartOf(block) => {
                let slot = self.resolve(block)?;
                Gap { prev: slot, parent: slot, neighbour: slot }
            }
            Place::BodyOf(block) => {
                let block = self.try_view(block)?;
                let is_opening = |op: Op| op == Op::Phi || op.is_variable();
                let leading =
                    block.insts().take_while(|v| is_opening(v.op()) || v.debug_op().is_some());
                let last = leading.filter(|view| is_opening(view.op())).last().unwrap_or(block.0);
                if last.slot() == block.node.link { end(block) } else { before(last.node.next) }
            }
            Place::BeforeExit(block) => {
                let block = self.try_view(block)?;
                block
                    .merge_inst()
                    .or(block.terminator())
                    .map_or(end(block), |exit| before(exit.slot()))
            }
            Place::EndOf(block) => end(self.try_view(block)?),
            Place::Section(section) => self.end_of_section(section as usize),
        })
    }

    /// The block or section that a place is in.
    #[inline]
    pub(crate) fn parent_of(&self, place: Place) -> Result<Slot> {
        match place {
            Place::EndOf(block) | Place::BodyOf(block) => self.resolve(block),
            _ => self.gap(place).map(|gap| gap.parent),
        }
    }

    /// The instruction that follows a place within its block or section.
    pub(crate) fn first_after(&self, place: Place) -> Result<Option<Inst>> {
        let gap = self.gap(place)?;
        let next = self.at(self.store[gap.prev].next);
        Ok((next.node.parent == gap.parent).then(|| next.inst()))
    }

    #[inline]
    pub(super) fn end_of_section(&self, section: usize) -> Gap {
        let prev = self.store[self.sentinels[section + 1]].prev;
        Gap { prev, parent: self.sentinels[section], neighbour: NONE }
    }

    /// Resolves an instruction that others can stand beside.
    #[inline(always)]
    pub(super) fn anchor(&self, inst: Inst) -> Result<Slot> {
        let view = self.try_view(inst)?;
        if view.node.flags.intersects(Flags::UNLISTED | Flags::UNDEFINED) {
            return view.refuse(ErrorKind::Edit, "it has no place in the module");
        }
        if Shape::of(view.op()).role == Role::Structure {
            let cause = "it is part of a function's structure, not an instruction in a block";
            return view.refuse(ErrorKind::Edit, cause);
        }
        Ok(view.slot())
    }

    /// Refuses an opcode that the layout forbids under `parent`.
    #[inline(always)]
    pub(super) fn check_place(&self, op: Op, parent: Slot) -> Result<()> {
        let (shape, parent) = (Shape::of(op), &self.store[parent]);
        let in_block = parent.op == Op::Label;
        let is_in = |section: Section| {
            parent.flags.intersects(Flags::SENTINEL) && parent.link == section as u32
        };
        let in_body = in_block || is_in(Section::Graphs);
        let fits = match shape.role {
            Role::Body => in_body,
            Role::Terminator => in_block,
            Role::BodyOrGlobal => in_body || is_in(Section::Globals),
            Role::Extended => in_body || is_in(Section::Globals) || is_in(Section::Functions),
            Role::Global => shape.section.is_some_and(is_in),
            Role::Unknown => true,
            Role::Line | Role::Structure => false,
        };
        if fits { Ok(()) } else { Err(misplaced(op)) }
    }

    /// Puts a node that is in no list into the gap.
    #[inline]
    pub(super) fn fill(&mut self, gap: Gap, slot: Slot) {
        let next = self.store[gap.prev].next;
        let node = &mut self.store[slot];
        (node.prev, node.next, node.parent) = (gap.prev, next, gap.parent);
        self.link_to(slot, gap, next);
    }

    /// Points the nodes around a gap at a node that already points at them.
    #[inline(always)]
    pub(super) fn link_to(&mut self, slot: Slot, gap: Gap, next: Slot) {
        self.store[gap.prev].next = slot;
        self.store[next].prev = slot;
        let parent = &mut self.store[gap.parent];
        if parent.op == Op::Label && parent.link == gap.prev {
            parent.link = slot;
        }
        self.positions.are_stale = true;
    }

    /// Takes a node out of the list.
    #[inline]
    pub(super) fn vacate(&mut self, slot: Slot) {
        self.store.cut(slot, slot);
        let node = self.store[slot];
        let parent = &mut self.store[node.parent];
        if parent.op == Op::Label && parent.link == slot {
            parent.link = node.prev;
        }
        self.positions.are_stale = true;
    }

    /// The gap for a block.
    pub(super) fn block_gap(&self, place: BlockPlace) -> Result<Gap> {
        let (prev, parent) = match place {
            BlockPlace::Before(block) => {
                let node = self.try_view(block)?.node;
                (node.prev, node.parent)
            }
            BlockPlace::After(block) => {
                let node = self.try_view(block)?.node;
                (node.link, node.parent)
            }
            BlockPlace::EndOf(function) => {
                let function = self.try_view(function)?;
                (self.store[function.end()].prev, function.slot())
            }
        };
        if parent == self.sentinels[PENDING] {
            let message = "a block cannot be placed beside one that has no place yet";
            return Err(Error::new(ErrorKind::Edit, message));
        }
        Ok(Gap { prev, parent, neighbour: NONE })
    }
}

#[cold]
pub(super) fn misplaced(op: Op) -> Error {
    let shape = Shape::of(op);
    let cause = match (shape.role, shape.section) {
        (_, Some(section)) => format!("it belongs in the section {section:?}"),
        (Role::Line, _) => "source lines are set as an instruction's position".into(),
        (Role::Structure, _) => "blocks, functions and parameters have edits of their own".into(),
        (Role::Body | Role::Terminator, _) => "it belongs in a block".into(),
        _ => "it belongs in a block or among the globals".into(),
    };
    Error::new(ErrorKind::Edit, format!("{op} cannot go there: {cause}"))
}
