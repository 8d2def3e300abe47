//! Adding and moving blocks, functions and parameters.

use super::place::{BlockPlace, Gap};
use crate::error::{Error, ErrorKind, Result};
use crate::handle::{Block, Function, Inst, Type};
use crate::ir::storage::{Flags, FunctionData, Module, Slot};
use crate::ir::view::TypeKind;
use crate::operands;
use crate::spv::{FunctionControl, Op, Section};

impl Module {
    /// Appends a function of this `OpTypeFunction`, with its parameters and no blocks.
    ///
    /// It can be called at once. Writing refuses until it has blocks or is an import.
    pub fn add_function(
        &mut self,
        function_type: Type,
        control: FunctionControl,
    ) -> Result<Function> {
        let ty = self.try_view(function_type)?;
        let TypeKind::Function { result, parameters } = ty.kind() else {
            return ty.refuse(ErrorKind::Type, "it is not a function type");
        };
        let mut parts =
            vec![self.encode(Op::Function, Some(result.handle()), operands![control, ty])?];
        for parameter in parameters.iter() {
            parts.push(self.encode(Op::FunctionParameter, Some(parameter.handle()), &[])?);
        }
        parts.push(self.encode(Op::FunctionEnd, None, &[])?);
        self.check_room(parts.len())?;

        let mut gap = self.end_of_section(Section::Functions as usize);
        for (i, part) in parts.iter().enumerate() {
            let slot = self.create(part)?;
            self.fill(gap, slot);
            gap = Gap { prev: slot, parent: if i == 0 { slot } else { gap.parent }, ..gap };
        }
        self.touch_beside_types();
        self.store[gap.parent].link = self.functions.len() as u32;
        self.functions.push(FunctionData::new(gap.prev, self.revision));
        Ok(Function(self.handle(gap.parent)))
    }

    /// Inserts a parameter and updates the function's type. Calls are left as they are.
    pub fn insert_parameter(&mut self, function: Function, index: usize, ty: Type) -> Result<Inst> {
        let view = self.try_view(function)?;
        let Some(prev) = std::iter::once(view.0).chain(view.parameters()).nth(index) else {
            return view.refuse(ErrorKind::Edit, format!("it has no parameter before {index}"));
        };
        let gap = Gap { prev: prev.slot(), parent: view.slot(), neighbour: view.slot() };
        let encoding = self.encode(Op::FunctionParameter, Some(ty), &[])?;
        self.check_room(2)?;
        let slot = self.create(&encoding)?;
        self.fill(gap, slot);
        self.update_function_type(function)?;
        Ok(self.handle(slot))
    }

    /// Erases an unused parameter and updates the function's type. Calls are left as they are.
    pub(crate) fn erase_parameter(&mut self, function: Function, index: usize) -> Result<()> {
        let view = self.try_view(function)?;
        let Some(parameter) = view.parameters().nth(index) else {
            return view.refuse(ErrorKind::Edit, format!("it has no parameter {index}"));
        };
        self.check_room(1)?;
        self.erase_slots([parameter.slot()].into_iter())?;
        self.update_function_type(function)
    }

    /// Gives a function the `OpTypeFunction` that its result type and parameters now call for.
    pub(crate) fn update_function_type(&mut self, function: Function) -> Result<()> {
        let view = self.try_view(function)?;
        let parameters: Vec<Type> =
            view.parameters().filter_map(|p| Some(p.ty()?.handle())).collect();
        let control = view.control();
        let ty = self.function_type(view.return_type().handle(), &parameters)?;
        self.set_operands(function, operands![control, ty])
    }

    /// Adds an empty block.
    pub fn add_block(&mut self, place: BlockPlace) -> Result<Block> {
        self.block_gap(place)?;
        let block = self.declare_block()?;
        self.move_block(block, place)?;
        Ok(block)
    }

    /// A block that can be branched to and filled now, and placed later with
    /// [`Module::move_block`]. Writing refuses until then.
    pub fn declare_block(&mut self) -> Result<Block> {
        let label = self.declare(Op::Label, None)?;
        self.store[label.slot()].link = label.slot();
        Ok(Block(label))
    }

    /// Moves a block with its instructions, within a function or to another one.
    pub fn move_block(&mut self, block: Block, place: BlockPlace) -> Result<()> {
        let (label, gap) = (self.resolve(block)?, self.block_gap(place)?);
        let last = self.store[label].link;
        if gap.prev != last {
            if self.at(label).is_defined() {
                self.touch(label);
            }
            self.store.cut(label, last);
            self.store.paste(label, last, gap.prev);
            let node = &mut self.store[label];
            node.parent = gap.parent;
            node.flags.set(Flags::UNDEFINED, false);
            self.positions.are_stale = true;
            self.touch(label);
        }
        Ok(())
    }

    /// Moves `first` and the rest of its block to the end of `block`. Phis are left as they are.
    pub fn move_tail(&mut self, first: impl Into<Inst>, block: Block) -> Result<()> {
        let (first, target) = (self.at(self.anchor(first.into())?), self.resolve(block)?);
        let Some(source) = first.block() else {
            return first.refuse(ErrorKind::Edit, "it is not in a block");
        };
        if source.slot() == target {
            return Err(Error::new(
                ErrorKind::Edit,
                "a block's tail cannot move to the same block",
            ));
        }
        let (first, last, source): (Slot, Slot, Slot) =
            (first.slot(), source.node.link, source.slot());
        self.store[source].link = self.store[first].prev;
        self.store.cut(first, last);
        let prev = std::mem::replace(&mut self.store[target].link, last);
        self.store.paste(first, last, prev);
        let mut slot = prev;
        while slot != last {
            slot = self.store[slot].next;
            self.store[slot].parent = target;
        }
        self.positions.are_stale = true;
        self.touch(source);
        self.touch(target);
        Ok(())
    }
}
