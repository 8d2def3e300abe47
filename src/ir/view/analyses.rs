//! What an analysis is, and asking a module for one.

use crate::handle::Function;
use crate::ir::storage::Module;
use std::any::Any;
use std::sync::Arc;

/// The edits that outdate an [`Analysis`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Invalidation {
    /// Any edit to the module.
    AnyEdit,
    /// An edit inside the function, or to a global, name or decoration.
    FunctionEdit,
    /// An edit to the function's blocks, terminators or merge instructions.
    FlowEdit,
}

/// Something that is worked out for one function and cached.
pub trait Analysis: Any + Send + Sync + Sized {
    /// The edits after which it must be computed again.
    const INVALIDATED_BY: Invalidation = Invalidation::AnyEdit;

    /// Works it out.
    fn compute(module: &Module, function: Function) -> Self;
}

/// Something that is worked out for the whole module, and cached until any edit.
pub trait ModuleAnalysis: Any + Send + Sync + Sized {
    /// Works it out.
    fn compute(module: &Module) -> Self;
}

impl Module {
    /// The analysis `A` of a function as it is now, from the cache if no edit has outdated it.
    ///
    /// # Panics
    /// If the handle is stale or belongs to another module.
    #[track_caller]
    pub fn analysis<A: Analysis>(&self, function: Function) -> Arc<A> {
        let data = self.view(function).record();
        let revision = match A::INVALIDATED_BY {
            Invalidation::AnyEdit => self.revision,
            Invalidation::FunctionEdit => data.revision.max(self.globals_revision),
            Invalidation::FlowEdit => data.flow_revision,
        };
        self.cache.get(Some(function), revision, || A::compute(self, function))
    }

    /// The analysis `A` of the module as it is now, from the cache if nothing was edited since.
    pub fn module_analysis<A: ModuleAnalysis>(&self) -> Arc<A> {
        self.cache.get(None, self.revision, || A::compute(self))
    }
}
