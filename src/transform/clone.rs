//! Copying blocks and functions, and changing a function's parameters at every call.

use crate::error::{ErrorKind, Result};
use crate::handle::{Block, Function, Inst, Type};
use crate::ir::{Annotation, BlockPlace, BlockView, Module, Place, SideTable, View};
use crate::operands;
use crate::spv::{DebugOp, Decoration, Op};
use smallvec::SmallVec;

impl Module {
    /// Copies blocks, with their decorations and positions, to `place` in the order given.
    ///
    /// `copies` receives the copy of each label and value, and operands are looked up in it. An
    /// instruction that it already maps is not copied. Returns the new blocks.
    pub fn clone_blocks(
        &mut self,
        blocks: &[Block],
        place: BlockPlace,
        copies: &mut SideTable<Inst>,
    ) -> Result<Vec<Block>> {
        blocks.iter().try_for_each(|block| self.try_view(*block).map(drop))?;
        let (mut place, mut clones) = (place, Vec::with_capacity(blocks.len()));
        for block in blocks {
            let clone = self.add_block(place)?;
            self.set_position(clone, self.view(*block).position())?;
            copies.insert(*block, clone.inst());
            clones.push(clone);
            place = BlockPlace::After(clone);
        }
        let mut looking_ahead = Vec::new();
        for (block, clone) in blocks.iter().zip(&clones) {
            let mut next = self.view(*block).insts().next().map(View::inst);
            while let Some(inst) = next {
                let view = self.view(inst);
                next = view.next().map(View::inst);
                if copies.contains(inst)
                    || view.debug_op() == Some(DebugOp::DebugFunctionDefinition)
                {
                    continue;
                }
                let is_uncopied = |arg: View| {
                    arg.block().is_some_and(|home| copies.contains(home)) && !copies.contains(arg)
                };
                let looks_ahead = view.args().any(is_uncopied);
                let copy = self.copy(inst, Place::EndOf(*clone), |old| {
                    copies.get(old).copied().unwrap_or(old)
                })?;
                self.copy_decorations(inst, copy)?;
                self.shield_new_constants(inst, copy)?;
                copies.insert(inst, copy);
                looking_ahead.extend(looks_ahead.then_some(copy));
            }
        }
        for copy in looking_ahead {
            self.remap_operands(copy, |old| copies.get(old).copied().unwrap_or(old))?;
        }
        Ok(clones)
    }

    fn shield_new_constants(&mut self, original: Inst, copy: Inst) -> Result<()> {
        let (original, view) = (self.view(original), self.view(copy));
        let is_new = |(old, new): (View, View)| old != new && new.op().is_constant();
        if view.op() == Op::Phi || !original.args().zip(view.args()).any(is_new) {
            return Ok(());
        }
        let changed = (0..view.operand_count()).filter(|at| original.arg(*at) != view.arg(*at));
        let changed: SmallVec<[usize; 4]> = changed.collect();
        changed.into_iter().try_for_each(|index| self.shield_constant(copy, index))
    }

    /// Adds a copy of a function that has a body, with its name and decorations but no linkage.
    pub fn clone_function(&mut self, function: Function) -> Result<Function> {
        let view = self.try_view(function)?;
        let Some(ty) = view.function_type().filter(|_| view.entry_block().is_some()) else {
            return Err(view.error(ErrorKind::Edit, "it has no body to copy"));
        };
        let blocks: Vec<Block> = view.blocks().map(BlockView::handle).collect();
        let clone = self.add_function(ty.handle(), view.control())?;
        let head = |function: Function| {
            let view = self.view(function);
            std::iter::once(*view).chain(view.parameters()).map(View::inst)
        };
        let pairs: Vec<(Inst, Inst)> = head(function).zip(head(clone)).collect();
        let mut copies = SideTable::new();
        for (old, new) in pairs {
            let view = self.view(old);
            let name = view.name();
            self.set_position(new, view.position())?;
            self.copy_all_but_linkage(old, new)?;
            name.map_or(Ok(()), |name| self.set_name(new, &name))?;
            if old != function {
                copies.insert(old, new);
            }
        }
        self.clone_blocks(&blocks, BlockPlace::EndOf(clone), &mut copies)?;
        Ok(clone)
    }

    /// Gives `new` the decorations of `old`. What comes from a group comes from it again.
    fn copy_all_but_linkage(&mut self, old: Inst, new: Inst) -> Result<()> {
        let (mut direct, mut groups) = (Vec::<Annotation>::new(), Vec::new());
        let view = self.view(old);
        for found in
            view.decorations().filter(|found| found.kind() != Decoration::LinkageAttributes)
        {
            match found.source().arg(0).filter(|target| *target != view) {
                Some(group) if !group.has(Decoration::LinkageAttributes) => {
                    groups.push(group.inst())
                }
                _ => direct.push(found.to_annotation()),
            }
        }
        groups.dedup();
        for group in groups {
            self.add_global(Op::GroupDecorate, None, operands![group, new])?;
        }
        direct.iter().try_for_each(|annotation| self.annotate(new, annotation))
    }

    /// The calls of a function, if they are its only users and it is not linked by name.
    fn all_calls(&self, function: Function) -> Result<Vec<Inst>> {
        let view = self.try_view(function)?;
        let calls: Vec<View> = view.calls().collect();
        let arity = view.parameters().count() + 1;
        let is_private =
            !view.has(Decoration::LinkageAttributes) && view.users().count() == calls.len();
        if !is_private || calls.iter().any(|call| call.operand_count() != arity) {
            return Err(view.error(
                ErrorKind::Edit,
                "its signature is fixed by an entry point, linkage or another use",
            ));
        }
        Ok(calls.into_iter().map(View::inst).collect())
    }

    /// Appends a parameter. `argument` gives the value for each call, and may add code before it.
    ///
    /// Refuses for an entry point, a linked function, or one that is used other than by calls.
    /// After an error, nothing but what `argument` added has changed.
    pub fn add_parameter(
        &mut self,
        function: Function,
        ty: Type,
        mut argument: impl FnMut(&mut Module, Inst) -> Result<Inst>,
    ) -> Result<Inst> {
        if self.try_view(ty)?.op() == Op::TypeVoid {
            return Err(self.view(ty).error(ErrorKind::Type, "a parameter cannot be void"));
        }
        let mut arguments = Vec::new();
        for call in self.all_calls(function)? {
            let value = argument(self, call)?;
            let value = self.try_view(value)?;
            if value.ty() != Some(self.try_view(ty)?) {
                return Err(value.error(
                    ErrorKind::Type,
                    format!("it is not of the parameter's type, `{}`", *self.view(ty)),
                ));
            }
            self.check_available(value, self.try_view(call)?)?;
            arguments.push((call, value.inst()));
        }
        let parameter =
            self.insert_parameter(function, self.try_view(function)?.parameters().count(), ty)?;
        arguments
            .into_iter()
            .try_for_each(|(call, value)| self.push_operands(call, &[value.into()]))?;
        Ok(parameter)
    }

    /// Removes an unused parameter, and its argument from every call.
    pub fn remove_parameter(&mut self, function: Function, index: usize) -> Result<()> {
        let calls = self.all_calls(function)?;
        self.erase_parameter(function, index)?;
        calls.into_iter().try_for_each(|call| self.remove_operand(call, index + 1))
    }
}
