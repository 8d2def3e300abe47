//! Copying functions and source positions.

use super::Run;
use super::globals::refuse_opaque;
use crate::error::{ErrorKind, Result};
use crate::ir::{
    Block, BlockPlace, Function, FunctionView, Inst, Operand, Place, Position, Type, View,
};
use crate::spv::{AddressingModel, Decoration, MemoryModel, Op};

impl<'s> Run<'_, 's> {
    /// Adds a function without its body, so that it can be called.
    pub(super) fn declare_function(&mut self, function: FunctionView<'s>) -> Result<Inst> {
        let dialect = |(addressing, memory): (AddressingModel, MemoryModel)| {
            (memory == MemoryModel::OpenCL, addressing == AddressingModel::Physical32)
        };
        if let (Some(from), Some(to)) = (function.module().memory_model(), self.dest.memory_model())
            && dialect(from) != dialect(to)
        {
            let cause =
                format!("cannot import it from {} {} into {} {}", from.0, from.1, to.0, to.1);
            return function.refuse(ErrorKind::Unsupported, cause);
        }
        let Some(ty) = function.function_type().and_then(|ty| self.counterpart(*ty)) else {
            return function.refuse(ErrorKind::Invalid, "it has no function type");
        };
        let copy = self.dest.add_function(Type(ty), function.control())?;
        self.functions.push((function, copy));
        Ok(copy.inst())
    }

    pub(super) fn copy_body(&mut self, function: FunctionView<'s>, copy: Function) -> Result<()> {
        self.importer.locals.clear();
        let parameters: Vec<Inst> =
            self.dest.try_view(copy)?.parameters().map(View::inst).collect();
        if parameters.len() != function.parameters().count() {
            return function.refuse(ErrorKind::Invalid, "its parameters do not suit its type");
        }
        if function.entry_block().is_none() && !function.has(Decoration::LinkageAttributes) {
            return function.refuse(ErrorKind::Undefined, "it has no blocks and is not an import");
        }
        for (parameter, own) in function.parameters().zip(parameters) {
            self.finish_local(parameter, own)?;
            let bound = self.counterpart(parameter);
            self.importer.locals.insert(parameter, bound.unwrap_or(own));
        }
        let mut blocks = Vec::new();
        for block in function.blocks() {
            let own = self.dest.add_block(BlockPlace::EndOf(copy))?;
            self.finish_local(*block, own.inst())?;
            blocks.push((block, own));
        }

        let (mut operands, mut looking_ahead) = (Vec::new(), Vec::new());
        for &(block, own) in &blocks {
            for view in block.insts() {
                self.copy_local(view, own, Place::EndOf, &mut operands, &mut looking_ahead)?;
            }
            if block.terminator().is_none() {
                return block.refuse(ErrorKind::Invalid, "the block has no terminator");
            }
        }
        // Debug information among the parameters means the same at the start of the body.
        if let Some(&(_, entry)) = blocks.first() {
            let head = function.insts().take_while(|view| view.op() != Op::Label);
            let notes: Vec<View> = head.filter(|view| view.op() == Op::ExtInst).collect();
            for view in notes.into_iter().rev() {
                self.copy_local(view, entry, Place::BodyOf, &mut operands, &mut looking_ahead)?;
            }
        }
        for (view, own) in looking_ahead {
            if !self.translate_local(view, own, &mut operands)? {
                return view.refuse(ErrorKind::Invalid, "an operand is outside every block");
            }
            self.dest.set_operands(own, &operands)?;
        }
        Ok(())
    }

    #[inline]
    fn copy_local(
        &mut self,
        view: View<'s>,
        block: Block,
        place: impl Fn(Block) -> Place,
        operands: &mut Vec<Operand>,
        looking_ahead: &mut Vec<(View<'s>, Inst)>,
    ) -> Result<()> {
        if let Some(bound) = self.counterpart(view) {
            self.importer.locals.insert(view, bound);
            return Ok(());
        }
        refuse_opaque(view)?;
        let ty = view.ty().map(|ty| self.global(*ty).map(Type)).transpose()?;
        let is_complete = self.translate_local(view, block.inst(), operands)?;
        let is_same_type = |id: Inst| self.dest.view(id).type_handle() == ty;
        let op = match view.op() {
            // Twin types may have become one.
            Op::CopyLogical if operands.first().and_then(Operand::id).is_some_and(is_same_type) => {
                Op::CopyObject
            }
            op => op,
        };
        let own = self.dest.insert(place(block), op, ty, operands)?;
        looking_ahead.extend((!is_complete).then_some((view, own)));
        self.finish_local(view, own)
    }

    /// Fills `operands`, with `stand_in` for each local that has no copy yet. False if there is one.
    #[inline]
    fn translate_local(
        &mut self,
        view: View<'s>,
        stand_in: Inst,
        operands: &mut Vec<Operand>,
    ) -> Result<bool> {
        operands.clear();
        operands.extend(view.operands());
        let mut is_complete = true;
        let ids = operands.iter_mut().filter(|operand| operand.id().is_some());
        for (operand, value) in ids.zip(view.args()) {
            *operand = Operand::Id(match self.importer.locals.get(value) {
                Some(own) => *own,
                None if value.block().is_some() && value.function() == view.function() => {
                    is_complete = false;
                    stand_in
                }
                None => self.global(value)?,
            });
        }
        Ok(is_complete)
    }

    #[inline]
    fn finish_local(&mut self, view: View<'s>, own: Inst) -> Result<()> {
        self.copy_position(view, own)?;
        if view.id().is_none() {
            return Ok(());
        }
        self.importer.locals.insert(view, own);
        self.copy_annotations(view, own)
    }

    #[inline]
    pub(super) fn copy_position(&mut self, view: View<'s>, own: Inst) -> Result<()> {
        let position = match view.position() {
            Position::NONE => Position::NONE,
            original => match self.positions.get(&original) {
                Some(position) => *position,
                None => self.new_position(view)?,
            },
        };
        self.dest.set_position(own, position)
    }

    fn new_position(&mut self, view: View<'s>) -> Result<Position> {
        let mut position = Position::NONE;
        for marker in view.markers() {
            let ty = marker.ty().map(|ty| self.global(*ty).map(Type)).transpose()?;
            let mut operands: Vec<Operand> = marker.operands().collect();
            let ids = operands.iter_mut().filter(|operand| operand.id().is_some());
            for (operand, value) in ids.zip(marker.args()) {
                *operand = self.global(value)?.into();
            }
            position = self.dest.position_with(position, marker.op(), ty, &operands)?;
        }
        self.positions.insert(view.position(), position);
        Ok(position)
    }
}
