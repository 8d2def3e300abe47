//! Entry points and their execution modes.

use super::handles::{FunctionView, View};
use crate::error::{ErrorKind, Result};
use crate::handle::Inst;
use crate::ir::storage::{Module, Operand};
use crate::spv::{BuiltIn, ExecutionMode, ExecutionModel, Op, Section};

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
                && view.built_in() == Some(BuiltIn::WorkgroupSize)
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
            (None, _) => view.refuse(ErrorKind::Edit, "it is not an entry point"),
            _ => view.refuse(ErrorKind::Edit, "it is the function of several entry points"),
        }
    }

    /// Refuses a stage and name that an entry point other than `own` has.
    pub(crate) fn check_entry_name(
        &self,
        model: ExecutionModel,
        name: &str,
        own: Option<Inst>,
    ) -> Result<()> {
        let mut others = self.entry_points().filter(|entry| Some(entry.inst()) != own);
        let rival =
            others.find(|entry| entry.model == model && entry.view.string_is(entry.name_at, name));
        let cause = "an entry point of this stage and name exists";
        rival.map_or(Ok(()), |rival| rival.view.refuse(ErrorKind::Edit, cause))
    }
}
