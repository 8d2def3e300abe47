//! Walking a module in binary order, and finding where an instruction is.

use super::handles::{BlockView, FunctionView, TypeView, View};
use crate::error::{ErrorKind, Result};
use crate::handle::Inst;
use crate::ir::storage::{Flags, Module, NONE, PENDING, SENTINELS, Slot};
use crate::spv::{Op, Section};

/// A run of instructions in binary order. Line and scope markers are not among them.
#[derive(Clone)]
pub struct Insts<'m> {
    module: &'m Module,
    front: Slot,
    /// The node after the last one.
    end: Slot,
}

impl<'m> Insts<'m> {
    #[inline]
    pub(in crate::ir) fn new(module: &'m Module, front: Slot, end: Slot) -> Insts<'m> {
        Insts { module, front, end }
    }

    /// Goes on after the end of a function whose start it has just given.
    #[inline]
    pub(crate) fn skip_past(&mut self, function: FunctionView<'_>) {
        self.front = self.module.store[function.end()].next;
    }

    /// The handles of the remaining instructions, to hold while editing.
    pub fn handles(self) -> Vec<Inst> {
        self.map(View::inst).collect()
    }
}

impl<'m> Iterator for Insts<'m> {
    type Item = View<'m>;

    #[inline]
    fn next(&mut self) -> Option<View<'m>> {
        while self.front != self.end {
            let view = self.module.at(self.front);
            self.front = view.node.next;
            if !view.node.flags.intersects(Flags::SENTINEL) {
                return Some(view);
            }
        }
        None
    }
}

impl DoubleEndedIterator for Insts<'_> {
    #[inline]
    fn next_back(&mut self) -> Option<Self::Item> {
        while self.front != self.end {
            self.end = self.module.store[self.end].prev;
            let view = self.module.at(self.end);
            if !view.node.flags.intersects(Flags::SENTINEL) {
                return Some(view);
            }
        }
        None
    }
}

impl std::fmt::Debug for Insts<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}

impl Module {
    /// The instructions from one sentinel up to another.
    #[inline]
    pub(crate) fn between(&self, first: usize, end: usize) -> Insts<'_> {
        Insts::new(self, self.sentinels[first], self.sentinels[end])
    }

    /// Every instruction in binary order, labels and `OpFunctionEnd` included.
    pub fn insts(&self) -> Insts<'_> {
        self.between(0, PENDING)
    }

    /// The instructions of one section.
    #[inline]
    pub fn section(&self, section: Section) -> Insts<'_> {
        self.between(section as usize, section as usize + 1)
    }

    /// The functions, declarations included.
    #[inline]
    pub fn functions(&self) -> impl Iterator<Item = FunctionView<'_>> + Clone {
        let mut rest = self.section(Section::Functions);
        std::iter::from_fn(move || {
            let function = rest.find_map(View::as_function)?;
            rest.skip_past(function);
            Some(function)
        })
    }

    /// The types.
    pub fn types(&self) -> impl Iterator<Item = TypeView<'_>> + Clone {
        self.section(Section::Globals).filter_map(View::as_type)
    }

    /// The variables outside functions.
    pub fn global_variables(&self) -> impl Iterator<Item = View<'_>> + Clone {
        self.section(Section::Globals).filter(|view| view.op().is_variable())
    }

    /// Calls `visit` on each instruction in binary order, and lets it edit the module.
    ///
    /// What is erased meanwhile is skipped, and what is added is not visited.
    pub fn walk_mut(
        &mut self,
        mut visit: impl FnMut(&mut Module, Inst) -> Result<()>,
    ) -> Result<()> {
        for inst in self.insts().handles() {
            if self.contains(inst) {
                visit(self, inst)?;
            }
        }
        Ok(())
    }

    /// Every node that has words: the list in order, then those outside it.
    pub(in crate::ir) fn all_slots(&self) -> Vec<Slot> {
        let mut slots = Vec::with_capacity(self.index_bound());
        slots.extend(self.between(0, SENTINELS - 1).map(|view| view.slot()));
        slots.extend(self.positions.markers.iter().chain(&self.stand_ins));
        slots
    }

    /// The instruction with this result id. [`View::as_type`] and its kin check what it is.
    pub fn by_id(&self, id: u32) -> Option<View<'_>> {
        let by_id = self.by_id.get_or_init(|| {
            self.store.ids.iter().copied().zip(0..).filter(|(id, _)| *id != 0).collect()
        });
        by_id.get(&id).map(|slot| self.at(*slot))
    }

    /// The first instruction with words that the grammar cannot explain.
    ///
    /// Such words may hide ids, so work that must see every use refuses while there is one.
    pub fn first_opaque(&self) -> Option<View<'_>> {
        let mut all = self.may_be_opaque.then(|| self.between(0, SENTINELS - 1))?;
        all.find(|view| view.is_opaque())
    }

    /// Refuses to do `work` ("renumber", say) if [`Module::first_opaque`] finds an instruction.
    pub fn refuse_opaque(&self, work: &str) -> Result<()> {
        let Some(view) = self.first_opaque() else { return Ok(()) };
        let what = match view.op().info() {
            None => format!("{} is not in the grammar", view.op()),
            Some(_) => format!("{} has operands that are not in the grammar", view.op()),
        };
        view.refuse(ErrorKind::Unsupported, format!("cannot {work}: {what}, and may hide ids"))
    }
}

impl<'m> View<'m> {
    #[inline]
    fn parent(self) -> Option<View<'m>> {
        (self.node.parent != NONE).then(|| self.module.at(self.node.parent))
    }

    /// The block that holds it. A label is not inside its own block.
    #[inline]
    pub fn block(self) -> Option<BlockView<'m>> {
        self.parent()?.as_block()
    }

    /// The function that it is part of. An `OpFunction` is part of itself.
    #[inline]
    pub fn function(self) -> Option<FunctionView<'m>> {
        let mut view = self;
        loop {
            match view.as_function() {
                None => view = view.parent()?,
                function => return function,
            }
        }
    }

    /// The section that it is in; `None` for a marker and for what is not yet placed.
    #[inline]
    pub fn section(self) -> Option<Section> {
        let root = std::iter::successors(self.parent(), |view| view.parent()).last()?;
        Section::ALL.get(root.node.link as usize).copied()
    }

    /// Whether it is among the types, constants and global variables.
    #[inline]
    pub fn is_global(self) -> bool {
        self.node.parent == self.module.sentinels[Section::Globals as usize]
    }

    /// The next instruction of the same block or section.
    #[inline]
    pub fn next(self) -> Option<View<'m>> {
        self.sibling(self.node.next)
    }

    /// The previous instruction of the same block or section.
    #[inline]
    pub fn prev(self) -> Option<View<'m>> {
        self.sibling(self.node.prev)
    }

    #[inline]
    fn sibling(self, slot: Slot) -> Option<View<'m>> {
        let view = (self.node.parent != NONE).then(|| self.module.at(slot))?;
        (view.node.parent == self.node.parent && view.op() != Op::FunctionEnd).then_some(view)
    }

    /// Whether it is a function, or stands outside all functions and blocks.
    pub(crate) fn is_outermost(self) -> bool {
        self.block().is_none() && self.function().is_none_or(|function| *function == self)
    }

    /// Whether the next instruction carries on its operands.
    #[inline]
    pub fn is_continued(self) -> bool {
        self.next().is_some_and(|next| next.op().is_continuation())
    }
}
