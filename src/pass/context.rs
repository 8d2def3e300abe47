//! What a running pass is given.

use super::{Budget, Changed};
use crate::analysis::Analysis;
use crate::error::Result;
use crate::ir::{Function, FunctionView, Module, SideTable};
use bumpalo::Bump;
use std::sync::Arc;

/// A [`SideTable`] in a pass's scratch memory.
pub type ScratchTable<'s, T> = SideTable<T, &'s Bump>;

/// A vector in a pass's scratch memory.
pub type ScratchVec<'s, T> = bumpalo::collections::Vec<'s, T>;

/// The module, its analyses and scratch memory, for one run of a pass.
#[derive(Debug)]
pub struct Context<'a> {
    module: &'a mut Module,
    scratch: &'a Bump,
    /// The module's revision when this pass last began, if a pipeline is repeating it.
    last_run: Option<u64>,
    budget: Budget,
}

impl<'a> Context<'a> {
    /// A context for running a pass without a pipeline.
    pub fn new(module: &'a mut Module, scratch: &'a Bump) -> Context<'a> {
        let budget = Budget::for_module(module);
        Context::resume(module, scratch, None, budget)
    }

    pub(super) fn resume(
        module: &'a mut Module,
        scratch: &'a Bump,
        last_run: Option<u64>,
        budget: Budget,
    ) -> Context<'a> {
        Context { module, scratch, last_run, budget }
    }

    /// How much the module may still grow in this run of the pipeline.
    pub fn budget(&self) -> Budget {
        self.budget.clone()
    }

    /// The module.
    #[inline]
    pub fn module(&self) -> &Module {
        self.module
    }

    /// The module, to edit.
    #[inline]
    pub fn module_mut(&mut self) -> &mut Module {
        self.module
    }

    /// An arena that is reset after the pass. What is in it can be held across edits.
    #[inline]
    pub fn scratch(&self) -> &'a Bump {
        self.scratch
    }

    /// An empty table in the scratch memory, which is cheaper to fill than one on the heap.
    pub fn table<T>(&self) -> ScratchTable<'a, T> {
        SideTable::new_in(self.scratch)
    }

    /// An empty vector in the scratch memory.
    pub fn vec<T>(&self) -> ScratchVec<'a, T> {
        ScratchVec::new_in(self.scratch)
    }

    /// [`Module::analysis`].
    #[track_caller]
    pub fn analysis<A: Analysis>(&self, function: Function) -> Arc<A> {
        self.module.analysis(function)
    }

    /// A snapshot of the functions that have a body.
    pub fn functions(&self) -> Vec<Function> {
        self.module
            .functions()
            .filter(|function| function.entry_block().is_some())
            .map(FunctionView::handle)
            .collect()
    }

    /// Calls `visit` on each function with a body, and reports whether any of them was edited.
    ///
    /// When a pipeline repeats the pass, it skips the functions that neither it nor another pass
    /// has edited since it last looked at them.
    pub fn each_function(
        &mut self,
        mut visit: impl FnMut(&mut Module, Function) -> Result<()>,
    ) -> Result<Changed> {
        let revision = |module: &Module, function: Function| {
            module.get(function).map(|view| view.record().revision)
        };
        let mut changed = Changed::No;
        for function in self.functions() {
            let before = revision(self.module, function);
            if before.is_some() && before > self.last_run {
                visit(self.module, function)?;
                changed |= Changed::from(revision(self.module, function) != before);
            }
        }
        Ok(changed)
    }
}
