//! Erasing instructions, and tidying away what only described them.

use super::place::Place;
use crate::error::{ErrorKind, Result};
use crate::grammar::Tag;
use crate::handle::{Function, Inst};
use crate::ir::storage::{Flags, Module, Operand, Slot};
use crate::ir::view::{Use, UseKind, View};
use crate::operands;
use crate::spv::{DebugOp, Op, Section};
use smallvec::SmallVec;

type Slots = SmallVec<[Slot; 32]>;

impl Module {
    /// Erases an instruction, or a block or function with all that is in it.
    ///
    /// Refuses while a [real](UseKind::Real) use remains. Names, decorations, interface entries
    /// and debug information that mention it are tidied away.
    #[inline]
    pub fn erase(&mut self, inst: impl Into<Inst>) -> Result<()> {
        self.erase_one(inst.into())
    }

    fn erase_one(&mut self, inst: Inst) -> Result<()> {
        let view = self.try_view(inst)?;
        let is_named = || view.uses().next().is_some() || view.annotation_uses().next().is_some();
        if view.block().is_none() || (view.node.has_result() && is_named()) {
            return self.erase_all(&[inst]);
        }
        self.erase_unnamed(&[inst.slot()]);
        Ok(())
    }

    /// Erases nodes that nothing else names.
    #[inline(always)]
    fn erase_unnamed(&mut self, slots: &[Slot]) {
        for slot in slots {
            self.record_edit::<true>(*slot);
            self.unlink_uses(self.store[*slot].words());
        }
        for slot in slots {
            self.vacate(*slot);
        }
        for slot in slots {
            self.drop_id(*slot);
            self.store.remove(*slot);
        }
    }

    /// [`Module::erase`] for instructions that may use each other.
    pub fn erase_all(&mut self, insts: &[Inst]) -> Result<()> {
        if insts.is_empty() {
            return Ok(());
        }
        for inst in insts {
            let view = self.try_view(*inst)?;
            if view.node.flags.intersects(Flags::UNLISTED)
                || matches!(view.op(), Op::FunctionParameter | Op::FunctionEnd)
            {
                return view.refuse(ErrorKind::Edit, "it cannot be erased on its own");
            }
        }
        self.erase_slots(insts.iter().map(|inst| inst.slot()))
    }

    /// Removes a function. Its uses go to `replacement`; without one, the error lists its callers.
    pub fn remove_function(
        &mut self,
        function: Function,
        replacement: Option<Function>,
    ) -> Result<()> {
        let view = self.try_view(function)?;
        let Some(replacement) = replacement else {
            let callers = view.calls().filter_map(View::function).filter(|caller| *caller != view);
            let mut callers: Vec<String> =
                callers.map(|own| own.name().unwrap_or_else(|| own.mention())).collect();
            callers.dedup();
            return match callers.is_empty() {
                true => self.erase(function),
                false => view.refuse(ErrorKind::Edit, format!("it is still called by {callers:?}")),
            };
        };
        let new = self.try_view(replacement)?;
        if new == view || new.function_type() != view.function_type() {
            let cause = format!("`{}` is not another function of the same type", new.0);
            return view.refuse(ErrorKind::Type, cause);
        }
        let escapes = |inst: View| inst.users().any(|user| user.function() != Some(view));
        if let Some(inst) = view.insts().skip(1).find(|inst| escapes(*inst)) {
            return inst.refuse(ErrorKind::Edit, "it is used outside its function");
        }
        self.replace_uses_where(function, replacement, |found| found.kind() == UseKind::Real)?;
        self.erase(function)
    }

    pub(super) fn erase_slots(&mut self, roots: impl Iterator<Item = Slot>) -> Result<()> {
        let mut doomed = Slots::new();
        for root in roots {
            let view = self.at(root);
            let last = match view.op() {
                Op::Label => view.node.link,
                _ => view.as_function().map_or(root, |function| function.end()),
            };
            let mut slot = root;
            while self.doom(slot, &mut doomed) != last {
                slot = self.store[slot].next;
            }
        }
        match self.find_mentions(&mut doomed) {
            Ok((mut mentions, grouped)) => {
                for slot in grouped {
                    self.leave_groups(slot, &mut mentions, &mut doomed);
                }
                self.tidy(mentions, &mut doomed)?
            }
            Err(error) => {
                doomed.iter().for_each(|slot| self.store[*slot].flags.set(Flags::DOOMED, false));
                return Err(error);
            }
        }
        self.erase_unnamed(&doomed);
        Ok(())
    }

    #[inline]
    fn doom(&mut self, slot: Slot, doomed: &mut Slots) -> Slot {
        let flags = &mut self.store[slot].flags;
        if !flags.intersects(Flags::DOOMED) {
            flags.set(Flags::DOOMED, true);
            doomed.push(slot);
        }
        slot
    }

    /// Dooms what only describes the doomed, and returns the survivors that mention them, and those
    /// of the doomed that an `OpGroupDecorate` lists.
    fn find_mentions(&mut self, doomed: &mut Slots) -> Result<(Slots, Slots)> {
        let (mut mentions, mut grouped, mut dependents) = <(Slots, Slots, Slots)>::default();
        let mut next = 0;
        while let Some(view) = doomed.get(next).map(|slot| self.at(*slot)) {
            next += 1;
            if view.id().is_none() {
                continue;
            }
            let survives = |found: Use| !is_doomed(found.user());
            if !view.uses().any(survives) && !view.annotation_uses().any(survives) {
                continue;
            }
            for found in view.uses().chain(view.annotation_uses()).filter(|found| survives(*found))
            {
                let user = found.user();
                let decorates_doomed =
                    || user.as_decoration().and(user.arg(0)).is_some_and(is_doomed);
                let goes_too = match found.kind() {
                    UseKind::Real if decorates_doomed() => true,
                    UseKind::Annotation if user.op() == Op::GroupDecorate => {
                        grouped.push(view.slot());
                        continue;
                    }
                    UseKind::Real => {
                        return view
                            .refuse(ErrorKind::Edit, format!("it is still used by `{user}`"));
                    }
                    UseKind::Annotation => user.op() != Op::GroupMemberDecorate,
                    UseKind::Interface => false,
                    UseKind::Debug => match user.debug_op() {
                        _ if user.node.flags.intersects(Flags::UNLISTED) => false,
                        Some(DebugOp::DebugValue) => {
                            view.ty().is_none_or(|ty| is_doomed(ty.0)) || view.op() == Op::Undef
                        }
                        Some(DebugOp::DebugDeclare | DebugOp::DebugFunctionDefinition) => true,
                        _ => view.debug_op() == Some(DebugOp::DebugInfoNone),
                    },
                };
                if goes_too { &mut dependents } else { &mut mentions }.push(user.slot());
            }
            for slot in dependents.drain(..) {
                self.doom(slot, doomed);
            }
        }
        if !mentions.is_empty() {
            self.check_room(mentions.len())?;
        }
        Ok((mentions, grouped))
    }

    /// Takes a target off each `OpGroupDecorate` in constant time: the last one gets its place.
    /// A list that an edit has left ending in something else joins the `mentions`.
    fn leave_groups(&mut self, target: Slot, mentions: &mut Slots, doomed: &mut Slots) {
        loop {
            let is_list = |user: View| user.op() == Op::GroupDecorate && !is_doomed(user);
            let entries = || self.at(target).annotation_uses().filter(|own| is_list(own.user()));
            let ends_in_target = |entry: &Use| entry.user().raw().1.last() == Some(&Tag::Target);
            let Some(entry) = entries().find(ends_in_target) else {
                return mentions.extend(entries().map(|entry| entry.user().slot()));
            };
            let (list, at) = (entry.user().slot(), entry.at as usize);
            if entry.user().operand_count() <= 2 {
                self.doom(list, doomed);
                continue;
            }
            let (start, last) = (self.store[list].start as usize, self.store[list].words().end - 1);
            self.unlink_uses(last..last + 1);
            if at != last {
                self.unlink_uses(at..at + 1);
                self.store.words[at] = self.store.words[last];
                self.link_uses(list, at..at + 1);
            }
            self.rewired(list);
            self.store.words[start] -= 1 << 16;
            self.store[list].len -= 1;
        }
    }

    /// Rewrites each survivor, once, so that it no longer mentions the doomed.
    fn tidy(&mut self, mentions: Slots, doomed: &mut Slots) -> Result<()> {
        let mut last_none: Option<Inst> = None;
        let mut seen = rustc_hash::FxHashSet::default();
        for slot in mentions.into_iter().filter(|slot| seen.insert(*slot)) {
            let user = self.at(slot);
            let inst = user.inst();
            if is_doomed(user) {
                continue;
            } else if user.node.flags.intersects(Flags::UNLISTED) {
                self.void_marker(slot);
            } else if let Some(index) = user.described_operand() {
                let ty = user.arg(index).and_then(View::ty).filter(|ty| !is_doomed(ty.0));
                let stand_in = match (user.debug_op(), ty) {
                    // The variable has lost its value, which is not the same as keeping the old one.
                    (Some(DebugOp::DebugValue), Some(ty)) => self.undef(ty.handle())?,
                    _ => self.debug_info_none(slot, &mut last_none)?,
                };
                self.set_operand(inst, index, stand_in)?;
            } else {
                let kept = surviving_operands(user);
                if kept.len() == 1 {
                    self.doom(slot, doomed);
                } else {
                    self.set_operands(inst, &kept)?;
                }
            }
        }
        Ok(())
    }

    /// Makes global debug information stop naming a variable that has moved into a function.
    pub(crate) fn hide_from_global_debug_info(&mut self, variable: Inst) -> Result<()> {
        let uses = self.view(variable).uses().filter(|found| found.kind() == UseKind::Debug);
        let users = uses.map(|found| found.user()).filter(|user| user.is_global());
        let places: Vec<_> =
            users.filter_map(|user| Some((user.slot(), user.described_operand()?))).collect();
        for (user, index) in places {
            let none = self.debug_info_none(user, &mut None)?;
            self.set_operand(self.handle(user), index, none)?;
        }
        Ok(())
    }

    /// The `DebugInfoNone` of the set of the debug instruction `user`.
    fn debug_info_none(&mut self, user: Slot, last: &mut Option<Inst>) -> Result<Inst> {
        let user = self.at(user);
        let fits = |view: &View| {
            view.debug_op() == Some(DebugOp::DebugInfoNone)
                && view.arg(0) == user.arg(0)
                && !is_doomed(*view)
        };
        let cached = last.map(|inst| self.view(inst)).filter(fits);
        let none = match cached.or_else(|| self.section(Section::Globals).find(fits)) {
            Some(none) => none.inst(),
            None => {
                let place = match user.is_global() {
                    true => Place::Before(user.inst()),
                    false => Place::Section(Section::Globals),
                };
                let (ty, set) = (user.type_handle(), user.arg(0).unwrap_or(user).inst());
                self.insert(place, Op::ExtInst, ty, operands![set, DebugOp::DebugInfoNone])?
            }
        };
        Ok(*last.insert(none))
    }
}

#[inline]
fn is_doomed(view: View<'_>) -> bool {
    view.node.flags.intersects(Flags::DOOMED)
}

/// The operands of an entry point or a group's list, less the entries for what is doomed.
fn surviving_operands(list: View<'_>) -> Vec<Operand> {
    let operands: Vec<Operand> = list.operands().collect();
    let width = if list.op() == Op::GroupMemberDecorate { 2 } else { 1 };
    let survives = |entry: &&[Operand]| {
        !entry.iter().filter_map(Operand::id).any(|id| is_doomed(list.module.view(id)))
    };
    operands[..1]
        .iter()
        .chain(operands[1..].chunks(width).filter(survives).flatten())
        .cloned()
        .collect()
}
