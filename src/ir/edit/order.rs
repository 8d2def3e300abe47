//! Restoring the order that the binary form demands, after edits that disturbed it.

use crate::error::{ErrorKind, Result};
use crate::grammar::SetFamily;
use crate::handle::Inst;
use crate::ir::storage::{Module, PENDING, Slot};
use crate::ir::view::View;
use crate::operands;
use crate::spv::{Decoration, Op, Section, StorageClass};
use rustc_hash::FxHashMap;
use std::borrow::Cow;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Waiting,
    Open,
    Placed,
}

/// A stable sort of the globals: each goes out in its turn, after whatever it needs.
struct Sorter<'m> {
    module: &'m Module,
    states: Vec<State>,
    /// Pointers that types may use early, each with the declaration that allows it, if it exists.
    forwarded: FxHashMap<Slot, Option<Slot>>,
    /// Each entry is a node, or the forward declaration that a pointer still needs.
    order: Vec<(Slot, bool)>,
    /// The ids in each global's decorations that have not been looked at. They must come before it.
    decorating: FxHashMap<Slot, Vec<View<'m>>>,
    /// The open nodes, each with the next of its words to look at.
    stack: Vec<(View<'m>, usize)>,
}

impl<'m> Sorter<'m> {
    fn place(&mut self, root: View<'m>) {
        self.open(root);
        while let Some((user, at)) = self.stack.last_mut() {
            let (user, (words, tags)) = (*user, user.raw());
            let Some(word) = (*at..words.len()).find(|word| tags[*word].is_use()) else {
                match self.decorating.get_mut(&user.slot()).and_then(Vec::pop) {
                    Some(needed) => self.open(needed),
                    None => {
                        self.stack.pop();
                        self.close(user);
                    }
                }
                continue;
            };
            *at = word + 1;
            let Some(needed) = self.prerequisite(user, self.module.at(words[word])) else {
                continue;
            };
            match self.states[needed.index()] {
                State::Open => self.break_cycle(needed),
                _ => self.open(needed),
            }
        }
    }

    fn open(&mut self, view: View<'m>) {
        if self.states[view.index()] == State::Waiting {
            self.states[view.index()] = State::Open;
            self.stack.push((view, 0));
        }
    }

    fn close(&mut self, view: View<'m>) {
        let rest = std::iter::successors(view.next(), |view| view.next());
        for part in std::iter::once(view).chain(rest.take_while(|next| next.op().is_continuation()))
        {
            if std::mem::replace(&mut self.states[part.index()], State::Placed) != State::Placed {
                self.order.push((part.slot(), false));
            }
        }
    }

    /// What must be written before `user` can name `value`.
    fn prerequisite(&self, user: View<'m>, value: View<'m>) -> Option<View<'m>> {
        let may_look_ahead = match user.op() {
            Op::TypeForwardPointer => true,
            Op::ExtInstWithForwardRefsKHR => value.op().is_ext_inst(),
            Op::ExtInst => {
                let is_old_set =
                    user.import().is_some_and(|set| set.family == SetFamily::KernelDebugInfo);
                is_old_set && value.op().is_ext_inst()
            }
            _ => false,
        };
        match self.forwarded.get(&value.slot()) {
            _ if may_look_ahead || !value.is_global() => None,
            Some(declaration) if user.op().is_type() => {
                declaration.map(|slot| self.module.at(slot))
            }
            _ => Some(value),
        }
    }

    /// Declares a pointer of the cycle forward. A cycle without one is invalid, and is left alone.
    fn break_cycle(&mut self, target: View<'m>) {
        let mut cycle = self.stack.iter().enumerate().rev();
        let found = cycle.find(|(_, (view, _))| view.op() == Op::TypePointer || *view == target);
        let Some((at, (pointer, _))) = found.filter(|(_, (view, _))| view.op() == Op::TypePointer)
        else {
            return;
        };
        let pointer = *pointer;
        if self.forwarded.contains_key(&pointer.slot()) {
            return;
        }
        self.forwarded.insert(pointer.slot(), None);
        self.order.push((pointer.slot(), true));
        if pointer != target {
            for (view, _) in self.stack.drain(at..) {
                self.states[view.index()] = State::Waiting;
            }
        }
    }
}

impl Module {
    /// Whether [`Module::settle`] has anything to do.
    pub(crate) fn is_settled(&self) -> bool {
        !self.order_is_stale
            && !self.positions.need_settling()
            && self.late_declarations().is_empty()
    }

    /// The module, or a clone with the same handles, whose globals come after what they use.
    pub(crate) fn in_order(&self) -> Cow<'_, Module> {
        let mut ordered = Cow::Borrowed(self);
        if self.order_is_stale && ordered.to_mut().settle().is_err() {
            return Cow::Borrowed(self);
        }
        ordered
    }

    /// Brings the list into the order in which it is written, and its markers up to date.
    pub(crate) fn settle(&mut self) -> Result<()> {
        if self.order_is_stale {
            self.sort_globals()?;
        }
        let mut prev = self.sentinels[Section::Functions as usize];
        for (function, end) in self.late_declarations() {
            self.store.cut(function, end);
            self.store.paste(function, end, std::mem::replace(&mut prev, end));
            self.positions.are_stale = true;
        }
        if self.positions.need_settling() {
            self.settle_positions()?;
        }
        Ok(())
    }

    /// The first and last node of each function without a body that follows one with a body.
    fn late_declarations(&self) -> Vec<(Slot, Slot)> {
        if self.revision == 0 {
            return Vec::new();
        }
        let late = self.functions().skip_while(|function| function.entry_block().is_none());
        late.filter(|f| f.entry_block().is_none()).map(|f| (f.slot(), f.end())).collect()
    }

    fn sort_globals(&mut self) -> Result<()> {
        let globals = self.section(Section::Globals);
        let declarations = globals.clone().filter(|view| view.op() == Op::TypeForwardPointer);
        let mut decorating = FxHashMap::<Slot, Vec<View>>::default();
        for decoration in self.section(Section::Annotations).filter(|view| view.has_id_operands()) {
            if let Some(target) = decoration.arg(0) {
                let needed = decoration.args().skip(1).filter(|needed| needed.is_global());
                decorating.entry(target.slot()).or_default().extend(needed);
            }
        }
        let mut sorter = Sorter {
            decorating,
            module: self,
            states: vec![State::Waiting; self.index_bound()],
            forwarded: declarations
                .filter_map(|d| Some((d.arg(0)?.slot(), Some(d.slot()))))
                .collect(),
            order: Vec::new(),
            stack: Vec::new(),
        };
        // The second round takes the nodes that breaking a cycle put back.
        globals.clone().chain(globals).for_each(|root| sorter.place(root));

        let order = sorter.order;
        let mut prev = self.sentinels[Section::Globals as usize];
        for (mut slot, is_declaration) in order {
            if is_declaration {
                let pointer: Inst = self.handle(slot);
                let class = self.at(slot).enumerant(0).unwrap_or(StorageClass::Generic);
                slot = self
                    .add_global(Op::TypeForwardPointer, None, operands![pointer, class])?
                    .slot();
            }
            if self.store[prev].next != slot {
                self.store.cut(slot, slot);
                self.store.paste(slot, slot, prev);
                self.positions.are_stale = true;
            }
            prev = slot;
        }
        self.order_is_stale = false;
        Ok(())
    }

    /// Refuses a module in which something was declared or begun and not finished.
    pub(crate) fn check_complete(&self) -> Result<()> {
        if self.revision == 0 {
            return Ok(());
        }
        if let Some(view) = self.between(PENDING, PENDING + 1).next() {
            let user = view.users().next().map(|user| format!("; `{user}` uses it"));
            let state = if view.op() == Op::Label { "placed" } else { "defined" };
            let cause = format!("it was declared and never {state}{}", user.unwrap_or_default());
            return view.refuse(ErrorKind::Undefined, cause);
        }
        let mut deferred = self.drafts.deferred_phis.iter().filter_map(|phi| self.get(*phi));
        if let Some(phi) = deferred.find(|phi| phi.op() == Op::Phi && phi.operand_count() == 0) {
            let block = phi.block().and_then(|block| block.id()).unwrap_or(0);
            let cause = format!("the deferred phi in the block %{block} was never filled in");
            return phi.refuse(ErrorKind::Undefined, cause);
        }
        for function in self.functions() {
            if function.entry_block().is_none()
                && function.word_offset().is_none()
                && !function.has(Decoration::LinkageAttributes)
            {
                return function
                    .refuse(ErrorKind::Undefined, "it has no blocks and is not an import");
            }
            let is_open = |last: Op| !last.is_terminator() && last.info().is_some();
            if let Some(block) =
                function.blocks().find(|block| is_open(self.store[block.node.link].op))
            {
                return block.refuse(ErrorKind::Undefined, "the block has no terminator");
            }
        }
        Ok(())
    }

    pub(crate) fn settle_for_scan(&mut self) -> Result<()> {
        if self.order_is_stale { self.settle() } else { Ok(()) }
    }
}
