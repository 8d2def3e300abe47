//! The cache of analyses, which edits invalidate by advancing the module's revisions.

use crate::handle::Function;
use crate::ir::{Module, Revision};
use rustc_hash::FxHashMap;
use std::any::{Any, TypeId};
use std::sync::{Arc, Mutex, PoisonError};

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

    /// Works it out. `analyses` supplies those that it builds on.
    fn compute(module: &Module, function: Function, analyses: &Analyses) -> Self;
}

/// Something that is worked out for the whole module, and cached until any edit.
pub trait ModuleAnalysis: Any + Send + Sync + Sized {
    /// Works it out. `analyses` supplies those that it builds on.
    fn compute(module: &Module, analyses: &Analyses) -> Self;
}

type Key = (TypeId, Option<Function>);
type Entry = (Revision, Arc<dyn Any + Send + Sync>);

/// A cache of analyses. It never gives a stale answer, whichever module it is used with.
#[derive(Default)]
pub struct Analyses {
    entries: Mutex<FxHashMap<Key, Entry>>,
}

impl Analyses {
    /// An empty cache.
    pub fn new() -> Analyses {
        Analyses::default()
    }

    /// The analysis `A` of a function as it is now.
    ///
    /// # Panics
    /// If the handle is stale or belongs to another module.
    #[track_caller]
    pub fn get<A: Analysis>(&self, module: &Module, function: Function) -> Arc<A> {
        let data = &module.functions[module.view(function).node.link as usize];
        let revision = match A::INVALIDATED_BY {
            Invalidation::AnyEdit => module.revision,
            Invalidation::FunctionEdit => data.revision.max(module.globals_revision),
            Invalidation::FlowEdit => data.flow_revision,
        };
        self.cached(Some(function), module.stamp(revision), || A::compute(module, function, self))
    }

    /// The analysis `A` of the module as it is now.
    pub fn get_module<A: ModuleAnalysis>(&self, module: &Module) -> Arc<A> {
        self.cached(None, module.stamp(module.revision), || A::compute(module, self))
    }

    /// Frees every cached answer.
    pub fn clear(&mut self) {
        self.entries.get_mut().unwrap_or_else(PoisonError::into_inner).clear();
    }

    fn cached<A: Any + Send + Sync>(
        &self,
        subject: Option<Function>,
        now: Revision,
        compute: impl FnOnce() -> A,
    ) -> Arc<A> {
        let key = (TypeId::of::<A>(), subject);
        let entries = || self.entries.lock().unwrap_or_else(PoisonError::into_inner);
        let current =
            entries().get(&key).filter(|(then, _)| *then == now).map(|(_, any)| any.clone());
        current.and_then(|any| any.downcast().ok()).unwrap_or_else(|| {
            let fresh = Arc::new(compute());
            entries().insert(key, (now, fresh.clone()));
            fresh
        })
    }
}

impl std::fmt::Debug for Analyses {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Analyses").finish_non_exhaustive()
    }
}
