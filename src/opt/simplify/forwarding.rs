//! Forwards loaded and stored values to later loads, and removes stores that are overwritten.
//!
//! The walk meets a block only after every path that leads to it, back edges aside. So a value is
//! still in memory if its access dominates, no write that the walk has met since may overlap it,
//! and no loop has begun since while writes to that memory are still to come.

use super::Dominance;
use smallvec::SmallVec;
use spvgen::analysis::{Memories, Memory};
use spvgen::bumpalo::Bump;
use spvgen::pass::ScratchTable;
use spvgen::spv::{BuiltIn, Decoration, StorageClass};
use spvgen::{Block, Inst, Module, Op, Place, Result, View, operands};

/// How many writes to one memory are told apart. Values older than those are forgotten.
const REMEMBERED_WRITES: usize = 16;

/// The last access through one pointer.
#[derive(Clone, Copy)]
struct Known {
    access: Inst,
    block: Block,
    time: u32,
}

#[derive(Default)]
struct History {
    writes: SmallVec<[(u32, Inst); 4]>,
    /// The time of the latest write that is no longer in `writes`.
    forgotten: u32,
    last_read: u32,
    writes_to_come: u32,
}

pub(super) struct Forwarding<'s> {
    known: ScratchTable<'s, Known>,
    variables: ScratchTable<'s, History>,
    buffers: History,
    /// Accesses that may touch anything: calls, atomics, barriers and unknown pointers.
    anything: History,
    visited: ScratchTable<'s, ()>,
    last_loop: u32,
    time: u32,
}

/// What an instruction may touch, with the pointer if it is a plain load or store.
fn touched<'m>(inst: View<'m>, memories: &mut Memories) -> Option<(Memory, View<'m>)> {
    let effects = inst.effects();
    if inst.op().is_terminator() || inst.op().is_merge() || inst.debug_op().is_some() {
        return None;
    }
    match inst.arg(0).filter(|_| {
        matches!(inst.op(), Op::Load | Op::Store) && effects.reads() != effects.writes()
    }) {
        Some(pointer) => Some((memories.of(pointer), pointer)),
        None => (effects.reads() || effects.writes()).then_some((Memory::Unknown, inst)),
    }
}

impl<'s> Forwarding<'s> {
    pub(super) fn new(scratch: &'s Bump) -> Forwarding<'s> {
        let (known, variables) = (ScratchTable::new_in(scratch), ScratchTable::new_in(scratch));
        let visited = ScratchTable::new_in(scratch);
        let (buffers, anything, last_loop, time) = Default::default();
        Forwarding { known, variables, buffers, anything, visited, last_loop, time }
    }

    pub(super) fn begin_function(
        &mut self,
        module: &Module,
        dominance: &Dominance,
        memories: &mut Memories,
    ) {
        self.known.clear();
        self.variables.clear();
        self.visited.clear();
        (self.buffers, self.anything, self.last_loop, self.time) = Default::default();
        let Some(tree) = dominance.tree() else { return };
        for inst in tree
            .preorder()
            .flat_map(|block| module.view(block).insts())
            .filter(|inst| inst.effects().writes())
        {
            if let Some((memory, _)) = touched(inst, memories) {
                self.history(memory).writes_to_come += 1;
            }
        }
    }

    pub(super) fn begin_block(&mut self, block: Block, dominance: &Dominance) {
        let Some(cfg) = dominance.tree().map(|tree| tree.cfg()) else { return };
        self.time += 1;
        if cfg
            .predecessors(block)
            .any(|source| !self.visited.contains(source) && cfg.is_reachable(source))
        {
            self.last_loop = self.time;
        }
        self.visited.insert(block, ());
    }

    fn history(&mut self, memory: Memory) -> &mut History {
        match memory {
            Memory::Variable(variable) => {
                self.variables.get_or_insert_with(variable, History::default)
            }
            Memory::Buffers => &mut self.buffers,
            _ => &mut self.anything,
        }
    }

    /// Takes note of an instruction with effects. Says whether it was erased or made pure.
    pub(super) fn visit(
        &mut self,
        module: &mut Module,
        inst: Inst,
        block: Block,
        dominance: &Dominance,
        memories: &mut Memories,
    ) -> Result<bool> {
        let view = module.view(inst);
        let Some((memory, pointer)) = touched(view, memories) else { return Ok(false) };
        self.time += 1;
        let (now, effects) = (self.time, view.effects());
        let history = self.history(memory);
        history.writes_to_come = history.writes_to_come.saturating_sub(effects.writes().into());
        if memory == Memory::Unknown || (memory == Memory::ReadOnly && effects.writes()) {
            history.last_read = now;
            history.forgotten = if effects.writes() { now } else { history.forgotten };
            return Ok(false);
        }
        let earlier = self.still_valid(pointer, memory, block, dominance);
        let (pointer, this) = (pointer.inst(), Known { access: inst, block, time: now });
        let is_gone = match view.op() {
            Op::Load => self.load(module, this, earlier, memory, dominance)?,
            _ => self.store(module, this, earlier, memory)?,
        };
        if !is_gone {
            self.known.insert(pointer, this);
        }
        Ok(is_gone)
    }

    /// The last access through `pointer`, if memory still holds what it saw or wrote.
    fn still_valid(
        &mut self,
        pointer: View<'_>,
        memory: Memory,
        block: Block,
        dominance: &Dominance,
    ) -> Option<Known> {
        let module = pointer.module();
        let known = *self.known.get(pointer).filter(|known| module.contains(known.access))?;
        if known.block != block && !dominance.dominates(known.block, block) {
            return None;
        } else if memory == Memory::ReadOnly {
            return Some(known);
        }
        let in_new_loop = self.last_loop > known.time;
        let is_lost = |history: &History| {
            history.forgotten > known.time || (in_new_loop && history.writes_to_come > 0)
        };
        let is_disturbed = is_lost(&self.anything) || {
            let history = self.history(memory);
            let mut since = history.writes.iter().filter(|(time, _)| *time > known.time);
            is_lost(history)
                || since.any(|(_, written)| {
                    module.get(*written).is_none_or(|written| written.may_alias(pointer))
                })
        };
        (!is_disturbed).then_some(known)
    }

    fn load(
        &mut self,
        module: &mut Module,
        this: Known,
        earlier: Option<Known>,
        memory: Memory,
        dominance: &Dominance,
    ) -> Result<bool> {
        if memory == Memory::ReadOnly && earlier.is_none() {
            self.load_whole_input(module, this, dominance)?;
        }
        let load = module.view(this.access);
        let value_of = |known: Option<Known>| {
            let access = module.view(known?.access);
            // A store outside a buffer's bounds may be dropped, and then a load does not see it.
            let value = if access.op() == Op::Load {
                access
            } else {
                access.arg(1).filter(|_| memory != Memory::Buffers)?
            };
            let is_coarser =
                value.has(Decoration::RelaxedPrecision) && !load.has(Decoration::RelaxedPrecision);
            let is_out_of_reach = value.is_bound_to_block() && known?.block != this.block;
            let is_no_gain = value == access && (is_coarser || is_out_of_reach);
            Some(value).filter(|value| !is_no_gain && !value.is_only_for_storing())
        };
        if earlier.is_none() && load.arg(0).is_some_and(|own| own.op().is_variable()) {
            self.note_read(memory, this);
            return Ok(false);
        }
        let is_plain = super::freedom(load) == super::Freedom::Rewrite;
        if let Some(value) = value_of(earlier).filter(|value| is_plain && value.ty() == load.ty()) {
            return module.forward_value(this.access, value.inst()).map(|_| true);
        }
        // A part of what is known whole is an extract.
        let part =
            load.arg(0).filter(|chain| is_plain && chain.op().is_indexing()).and_then(|chain| {
                let whole =
                    value_of(self.still_valid(chain.arg(0)?, memory, this.block, dominance))?;
                let index = u32::try_from(
                    chain.arg(1).filter(|_| chain.operand_count() == 2)?.constant_bits()?,
                )
                .ok()?;
                let ty = whole.ty().filter(|ty| {
                    Some(index) < ty.member_count()
                        && ty.member(index) == load.ty()
                        && ty.allows_phi()
                });
                ty.and(Some((whole.inst(), index, load.ty()?.handle())))
            });
        if let Some((whole, index, ty)) = part {
            return module
                .redefine(this.access, Op::CompositeExtract, Some(ty), operands![whole, index])
                .map(|()| true);
        }
        self.note_read(memory, this);
        Ok(false)
    }

    fn note_read(&mut self, memory: Memory, load: Known) {
        if memory != Memory::ReadOnly {
            self.history(memory).last_read = load.time;
        }
    }

    /// Loads an input vector whole for a load of one component, so that the others can share it.
    fn load_whole_input(
        &mut self,
        module: &mut Module,
        this: Known,
        dominance: &Dominance,
    ) -> Result<()> {
        let load = module.view(this.access);
        let chain = load
            .arg(0)
            .filter(|chain| chain.op().is_indexing() && load.decorations().next().is_none());
        let Some([input, index]) = chain.and_then(|chain| chain.views_of(chain.op())) else {
            return Ok(());
        };
        let is_input =
            input.op() == Op::Variable && input.storage_class() == Some(StorageClass::Input);
        let vector = input
            .pointee()
            .filter(|ty| is_input && ty.op() == Op::TypeVector && ty.allows_arithmetic());
        if let Some(ty) = vector.filter(|_| index.constant_bits().is_some())
            && self.still_valid(input, Memory::ReadOnly, this.block, dominance).is_none()
        {
            let input = input.inst();
            let access = module.insert(
                Place::Before(this.access),
                Op::Load,
                Some(ty.handle()),
                operands![input],
            )?;
            self.known.insert(input, Known { access, ..this });
        }
        Ok(())
    }

    fn store(
        &mut self,
        module: &mut Module,
        this: Known,
        earlier: Option<Known>,
        memory: Memory,
    ) -> Result<bool> {
        let store = module.view(this.access);
        let (Some(pointer), Some(value)) = (store.arg(0), store.arg(1)) else { return Ok(false) };
        let earlier = earlier.map(|known| (known, module.view(known.access)));
        let is_there =
            earlier.is_some_and(|(_, access)| access == value || access.arg(1) == Some(value));
        // With `DepthReplacing`, not to write the depth is undefined behaviour.
        let is_depth = || pointer.built_in() == Some(BuiltIn::FragDepth);
        if memory != Memory::Buffers && (is_there || value.op() == Op::Undef) && !is_depth() {
            return module.erase(this.access).map(|()| true);
        }
        let last_read = self.anything.last_read.max(self.history(memory).last_read);
        let overwritten = earlier.filter(|(known, access)| {
            known.block == this.block
                && known.time > last_read
                && access.op() == Op::Store
                && access.arg(1).and_then(View::ty) == value.ty()
        });
        let (pointer, overwritten) = (pointer.inst(), overwritten.map(|(known, _)| known.access));
        let history = self.history(memory);
        if history.writes.len() == REMEMBERED_WRITES {
            history.forgotten = history.writes.remove(0).0;
        }
        history.writes.push((this.time, pointer));
        module.erase_all(overwritten.as_slice()).map(|()| false)
    }
}
