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

/// The most that has happened to a function since a repeated pass last began.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Since {
    /// Only the pass itself has edited it.
    OwnEdits,
    /// Other passes have erased instructions, and left the flow graph as it was.
    Erasures,
    /// Anything may have, or the pass has not seen it yet.
    Rewrites,
}

/// The module, its analyses and scratch memory, for one run of a pass.
#[derive(Debug)]
pub struct Context<'a> {
    module: &'a mut Module,
    scratch: &'a Bump,
    /// The module's revisions when this pass last began and ended, if a pipeline is repeating it.
    last_run: Option<[u64; 2]>,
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
        last_run: Option<[u64; 2]>,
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
        self.each_function_since(|module, function, _| visit(module, function))
    }

    /// [`Context::each_function`] for a pass that knows which edits can give it new work.
    pub fn each_function_since(
        &mut self,
        mut visit: impl FnMut(&mut Module, Function, Since) -> Result<()>,
    ) -> Result<Changed> {
        let (began, ended) = self.last_run.map(|[began, ended]| (began, ended)).unzip();
        let (mut changed, mut functions) = (Changed::No, smallvec::SmallVec::<[_; 4]>::new());
        let defined = self.module.functions().filter(|own| own.entry_block().is_some());
        defined.for_each(|own| functions.push(own.handle()));
        for function in functions {
            let record = |module: &Module| module.get(function).map(|view| *view.record());
            let Some(before) = record(self.module).filter(|own| Some(own.revision) > began) else {
                continue;
            };
            let since = match () {
                _ if Some(before.rewrite_revision) > ended => Since::Rewrites,
                _ if Some(before.revision) > ended => Since::Erasures,
                _ => Since::OwnEdits,
            };
            visit(self.module, function, since)?;
            changed |= record(self.module).is_none_or(|own| own.revision != before.revision).into();
        }
        Ok(changed)
    }
}
