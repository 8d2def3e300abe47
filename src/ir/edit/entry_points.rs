//! Adding and changing entry points and their execution modes.

use crate::error::Result;
use crate::handle::{Function, Inst};
use crate::ir::storage::{Module, Operand};
use crate::ir::view::View;
use crate::spv::{ExecutionMode, ExecutionModel, Op, Section};

impl Module {
    /// Adds an entry point.
    pub fn add_entry_point(
        &mut self,
        model: ExecutionModel,
        function: Function,
        name: &str,
        interface: &[Inst],
    ) -> Result<Inst> {
        self.check_entry_name(model, name, None)?;
        let mut operands: Vec<Operand> = vec![model.into(), function.into(), name.into()];
        operands.extend(interface.iter().copied().map(Operand::Id));
        self.add_global(Op::EntryPoint, None, &operands)
    }

    /// Replaces an entry point's interface.
    pub fn set_interface(
        &mut self,
        entry_point: impl Into<Inst>,
        interface: &[Inst],
    ) -> Result<()> {
        let entry_point = self.entry_point_at(entry_point.into())?.inst();
        let entry = self.entry_point_at(entry_point)?;
        let count = entry.view().operand_count();
        let operands: Vec<Operand> = interface.iter().copied().map(Operand::Id).collect();
        self.splice_operands(entry_point, count.min(entry.name_at + 1)..count, &operands)
    }

    /// Removes an entry point, and its execution modes unless another shares its function.
    pub fn remove_entry_point(&mut self, entry_point: impl Into<Inst>) -> Result<()> {
        let entry_point = self.entry_point_at(entry_point.into())?.inst();
        let entry = self.entry_point_at(entry_point)?;
        let mut doomed = vec![entry_point];
        if !self.entry_points().any(|other| other != entry && other.function() == entry.function())
        {
            doomed.extend(entry.modes().map(|mode| mode.view().inst()));
        }
        self.erase_all(&doomed)
    }

    /// Sets an execution mode of an entry point's function, replacing any of the same kind.
    ///
    /// The float-control modes are of the same kind only if they are for the same width or type.
    pub fn set_execution_mode(
        &mut self,
        function: Function,
        mode: ExecutionMode,
        operands: &[Operand],
    ) -> Result<()> {
        let first_parameter = mode.info().and_then(|info| info.parameters().first());
        let is_per_target =
            first_parameter.is_some_and(|parameter| parameter.name().contains("Target"));
        let old = self.section(Section::ExecutionModes).find(|view| {
            view.operand(0) == Some(function.into())
                && view.enumerant(1) == Some(mode)
                && (!is_per_target || view.operand(2).as_ref() == operands.first())
        });
        let has_ids = operands.iter().any(|operand| operand.id().is_some());
        let op = if has_ids { Op::ExecutionModeId } else { Op::ExecutionMode };
        let all = [&[function.into(), mode.into()], operands].concat();
        Module::check_whole(&mut self.encode(op, None, &all)?)?;
        match old.map(View::inst) {
            Some(old) => self.redefine(old, op, None, &all),
            None => self.add_global(op, None, &all).map(drop),
        }
    }
}
