//! Entry points and their execution modes.

use super::module::Module;
use super::operand::Operand;
use super::structure_views::FunctionView;
use super::view::View;
use crate::error::{ErrorKind, Result};
use crate::handle::{Function, Inst};
use crate::spv::{BuiltIn, Decoration, ExecutionMode, ExecutionModel, Op, Section};

/// An `OpEntryPoint` together with its module.
///
/// A method that takes an entry point accepts [its handle](EntryPoint::inst), or a function that
/// has just one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EntryPoint<'m> {
    view: View<'m>,
    model: ExecutionModel,
    function: FunctionView<'m>,
    /// The index of the name operand.
    pub(crate) name_at: usize,
}

impl<'m> EntryPoint<'m> {
    /// The handle of its `OpEntryPoint`.
    pub fn inst(self) -> Inst {
        self.view.inst()
    }

    /// A view of its `OpEntryPoint`.
    pub fn view(self) -> View<'m> {
        self.view
    }

    /// The stage.
    pub fn model(self) -> ExecutionModel {
        self.model
    }

    /// Whether its stage runs in workgroups.
    pub(crate) fn has_workgroups(self) -> bool {
        use ExecutionModel as M;
        [M::GLCompute, M::Kernel, M::TaskEXT, M::MeshEXT, M::TaskNV, M::MeshNV]
            .contains(&self.model)
    }

    /// The function that it runs.
    pub fn function(self) -> FunctionView<'m> {
        self.function
    }

    /// The name that a pipeline asks for.
    pub fn name(self) -> String {
        self.view.string(self.name_at).unwrap_or_default()
    }

    /// The global variables that it lists.
    pub fn interface(self) -> impl Iterator<Item = View<'m>> + Clone {
        self.view.args().skip(self.name_at - 1)
    }

    /// The execution modes of its function.
    pub fn modes(self) -> impl Iterator<Item = ExecutionModeView<'m>> + Clone {
        let all = self.view.module.section(Section::ExecutionModes);
        let own = all.filter(move |view| view.arg(0) == Some(self.function.0));
        own.filter_map(|view| Some(ExecutionModeView { view, mode: view.enumerant(1)? }))
    }

    /// One execution mode of its function.
    pub fn mode(self, mode: ExecutionMode) -> Option<ExecutionModeView<'m>> {
        self.modes().find(|found| found.mode == mode)
    }
}

/// An `OpExecutionMode` or `OpExecutionModeId` together with its module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ExecutionModeView<'m> {
    view: View<'m>,
    mode: ExecutionMode,
}

impl<'m> ExecutionModeView<'m> {
    /// A view of the instruction.
    pub fn view(self) -> View<'m> {
        self.view
    }

    /// Which mode it is.
    pub fn mode(self) -> ExecutionMode {
        self.mode
    }

    /// The mode's operands.
    pub fn operands(self) -> impl Iterator<Item = Operand> + use<'m> {
        self.view.operands().skip(2)
    }
}

impl<'m> View<'m> {
    /// The instruction as an entry point, if it declares one.
    pub fn as_entry_point(self) -> Option<EntryPoint<'m>> {
        let first = match self.op() {
            Op::EntryPoint => 0,
            Op::ConditionalEntryPointINTEL => 1,
            _ => return None,
        };
        let (model, function) = (self.enumerant(first)?, self.arg(first + 1)?.as_function()?);
        Some(EntryPoint { view: self, model, function, name_at: first + 2 })
    }
}

impl Module {
    /// The entry points.
    pub fn entry_points(&self) -> impl Iterator<Item = EntryPoint<'_>> + Clone {
        self.section(Section::EntryPoints).filter_map(View::as_entry_point)
    }

    /// The first entry point of this name.
    pub fn entry_point(&self, name: &str) -> Option<EntryPoint<'_>> {
        self.entry_points().find(|entry| entry.view.string_is(entry.name_at, name))
    }

    /// The constants decorated `WorkgroupSize`, which override the size of every entry point.
    pub(crate) fn workgroup_constants(&self) -> impl Iterator<Item = View<'_>> {
        self.section(Section::Globals).filter(|view| {
            matches!(view.op(), Op::ConstantComposite | Op::SpecConstantComposite)
                && view.decoration_value(Decoration::BuiltIn) == Some(BuiltIn::WorkgroupSize.0)
        })
    }

    /// The entry point that an `OpEntryPoint` declares, or the only one of a function.
    pub(crate) fn entry_point_at(&self, inst: Inst) -> Result<EntryPoint<'_>> {
        let view = self.try_view(inst)?;
        if let Some(entry) = view.as_entry_point() {
            return Ok(entry);
        }
        let mut own = self.entry_points().filter(|entry| entry.function.0 == view);
        match (own.next(), own.next()) {
            (Some(entry), None) => Ok(entry),
            (None, _) => Err(view.error(ErrorKind::Edit, "it is not an entry point")),
            _ => Err(view.error(ErrorKind::Edit, "it is the function of several entry points")),
        }
    }

    /// Adds an entry point.
    pub fn add_entry_point(
        &mut self,
        model: ExecutionModel,
        function: Function,
        name: &str,
        interface: &[Inst],
    ) -> Result<Inst> {
        let is_taken =
            |entry: &EntryPoint| entry.model == model && entry.view.string_is(entry.name_at, name);
        if let Some(taken) = self.entry_points().find(is_taken) {
            return Err(taken
                .view
                .error(ErrorKind::Edit, "an entry point of this stage and name exists"));
        }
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
        let count = entry.view.operand_count();
        let operands: Vec<Operand> = interface.iter().copied().map(Operand::Id).collect();
        self.splice_operands(entry_point, count.min(entry.name_at + 1)..count, &operands)
    }

    /// Removes an entry point, and its execution modes unless another shares its function.
    pub fn remove_entry_point(&mut self, entry_point: impl Into<Inst>) -> Result<()> {
        let entry_point = self.entry_point_at(entry_point.into())?.inst();
        let entry = self.entry_point_at(entry_point)?;
        let mut doomed = vec![entry_point];
        if !self.entry_points().any(|other| other != entry && other.function == entry.function) {
            doomed.extend(entry.modes().map(|mode| mode.view.inst()));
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
        match old.map(View::inst) {
            Some(old) => self.redefine(old, op, None, &all),
            None => self.add_global(op, None, &all).map(drop),
        }
    }
}
