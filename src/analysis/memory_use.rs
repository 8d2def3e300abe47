//! Which parameters and globals each function reads and writes, through its callees.

use super::calls::CallGraph;
use super::pointers::holds_images;
use crate::ir::{Function, Inst, ModuleAnalysis};
use crate::ir::{FunctionView, Module, TypeView, View};
use crate::spv::Op;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// Whether something may be read, written or both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Access {
    /// It may be read.
    pub reads: bool,
    /// It may be written.
    pub writes: bool,
}

impl Access {
    const READ: Access = Access { reads: true, writes: false };

    const WRITE: Access = Access { reads: false, writes: true };

    const BOTH: Access = Access { reads: true, writes: true };

    pub(crate) fn add(&mut self, other: Access) {
        self.reads |= other.reads;
        self.writes |= other.writes;
    }
}

/// What one function and its callees do to memory outside it.
///
/// For an image, the access is that to its texels; loading the handle does not count.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FunctionMemoryUse {
    parameters: Vec<Access>,
    globals: IndexMap<Inst, Access, FxBuildHasher>,
    unknown: Access,
}

impl FunctionMemoryUse {
    /// The access through each parameter. One that is not a pointer or image has none.
    pub fn parameters(&self) -> &[Access] {
        &self.parameters
    }

    /// The access to a global variable.
    pub fn global(&self, variable: Inst) -> Access {
        self.globals.get(&variable).copied().unwrap_or_default()
    }

    /// The global variables that are accessed, in the order in which they are first met.
    pub fn globals(&self) -> impl Iterator<Item = (Inst, Access)> + Clone {
        self.globals.iter().map(|(variable, access)| (*variable, *access))
    }

    /// The access through pointers of unknown origin, by functions without a body, or by
    /// instructions that the grammar lacks.
    pub fn unknown(&self) -> Access {
        self.unknown
    }
}

/// The [`FunctionMemoryUse`] of every function.
#[derive(Debug)]
pub struct MemoryUse {
    functions: FxHashMap<Function, FunctionMemoryUse>,
}

impl ModuleAnalysis for MemoryUse {
    fn compute(module: &Module) -> MemoryUse {
        let calls = module.module_analysis::<CallGraph>();
        let mut all = MemoryUse { functions: FxHashMap::default() };
        let is_recursive = calls.bottom_up().any(|function| calls.is_recursive(function));
        loop {
            let mut changed = false;
            for function in calls.bottom_up() {
                let summary = all.summarise(module.view(function));
                changed |= all.functions.get(&function) != Some(&summary);
                all.functions.insert(function, summary);
            }
            if !changed || !is_recursive {
                return all;
            }
        }
    }
}

impl MemoryUse {
    /// What `function` does; `None` if it was not in the module.
    pub fn of(&self, function: Function) -> Option<&FunctionMemoryUse> {
        self.functions.get(&function)
    }

    fn summarise(&self, function: FunctionView<'_>) -> FunctionMemoryUse {
        let places: FxHashMap<Inst, usize> =
            function.parameters().map(View::inst).zip(0..).collect();
        let mut summary = Summariser { places, ..Summariser::default() };
        summary.found.parameters.resize(summary.places.len(), Access::default());
        if function.entry_block().is_none() {
            function.parameters().for_each(|parameter| summary.note(parameter, Access::BOTH));
            summary.found.unknown = Access::BOTH;
        }
        let mut merged = FxHashSet::default();
        for inst in function.insts() {
            let Some(callee) = inst.callee() else {
                summary.visit(inst);
                continue;
            };
            let Some(inner) = self.functions.get(&callee.handle()) else { continue };
            inst.args()
                .skip(1)
                .zip(&inner.parameters)
                .for_each(|(arg, access)| summary.note(arg, *access));
            if merged.insert(callee.handle()) {
                inner.globals().for_each(|(global, access)| {
                    summary.found.globals.entry(global).or_default().add(access)
                });
                summary.found.unknown.add(inner.unknown);
            }
        }
        summary.found
    }
}

#[derive(Default)]
struct Summariser {
    places: FxHashMap<Inst, usize>,
    /// Each step is followed once for each kind of access, so that chains of phis take linear time.
    followed: FxHashSet<(Inst, [bool; 3])>,
    found: FunctionMemoryUse,
}

fn points_at_images(pointer: View<'_>) -> bool {
    pointer.pointee().is_some_and(TypeView::is_of_images)
}

impl Summariser {
    fn visit(&mut self, inst: View<'_>) {
        let effects = inst.effects();
        if inst.is_opaque() {
            self.found.unknown = Access::BOTH;
        }
        let (first, rest) = match inst.op() {
            Op::Load if holds_images(inst) => return,
            Op::Load | Op::AtomicLoad => (Access::READ, Access::default()),
            // A pointer that is stored may be used for anything later.
            Op::Store | Op::AtomicStore => (Access::WRITE, Access::BOTH),
            Op::CopyMemory if inst.args().any(points_at_images) => (Access::WRITE, Access::BOTH),
            Op::CopyMemory | Op::CopyMemorySized => (Access::WRITE, Access::READ),
            Op::Function | Op::ReturnValue => return,
            _ if effects.is_pure() || inst.debug_op().is_some() => return,
            _ => {
                let access = Access { reads: effects.reads(), writes: effects.writes() };
                (access, access)
            }
        };
        for (i, arg) in inst.args().enumerate() {
            self.note(arg, if i == 0 { first } else { rest });
        }
    }

    /// Records an access through a pointer or image, to whatever it may come from.
    fn note(&mut self, value: View<'_>, access: Access) {
        if access == Access::default() || (value.storage_class().is_none() && !holds_images(value))
        {
            return;
        }
        let is_of_images = holds_images(value) || points_at_images(value);
        let kind = [access.reads, access.writes, is_of_images];
        for root in value.new_origins(|step| self.followed.insert((step, kind))) {
            match root.op() {
                Op::Undef | Op::ConstantNull => {}
                op if op.is_variable() && root.is_global() => {
                    self.found.globals.entry(root.inst()).or_default().add(access)
                }
                op if op.is_variable() && !is_of_images => {}
                _ => match self.places.get(&root.inst()) {
                    Some(place) => self.found.parameters[*place].add(access),
                    None => self.found.unknown.add(access),
                },
            }
        }
    }
}
