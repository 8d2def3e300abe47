//! Workgroup memory holds still between two barriers if nothing between them writes to it.

use crate::analysis::{Cfg, Memories, Memory, MemoryUse};
use crate::ir::{Function, FunctionView, Inst, Module, SideTable, View};
use crate::spv::{MemorySemantics, Op, Scope, StorageClass};
use disjoint::DisjointSet;
use rustc_hash::FxHashSet;

/// The loads from workgroup variables that barriers part from every write to the variable.
pub(super) fn settled_loads(
    module: &Module,
    uses: &MemoryUse,
    memories: &mut Memories,
) -> SideTable<()> {
    let mut settled = SideTable::new();
    for function in module.functions().filter(|own| own.insts().any(is_barrier)) {
        let phases = Phases::of(function, memories);
        let find = |phase| phases.sets.root_of(phase);
        let mut written =
            FxHashSet::from_iter(phases.writes.iter().map(|(at, to)| (find(*at), *to)));
        let calls = FxHashSet::from_iter(phases.calls.iter().map(|(at, own)| (find(*at), *own)));
        for (phase, inner) in calls.into_iter().filter_map(|(at, own)| Some((at, uses.of(own)?))) {
            let globals = inner.globals().filter(|(_, access)| access.writes);
            written.extend(globals.map(|(variable, _)| (phase, Some(variable))));
            written.extend(inner.unknown().writes.then_some((phase, None)));
        }
        for (phase, load, variable) in &phases.loads {
            if [None, Some(*variable)].iter().all(|to| !written.contains(&(find(*phase), *to))) {
                settled.insert(*load, ());
            }
        }
    }
    settled
}

fn is_barrier(inst: View<'_>) -> bool {
    let constant = |at| u32::try_from(inst.arg(at)?.constant_bits()?).ok();
    inst.op() == Op::ControlBarrier
        && constant(0) == Some(Scope::Workgroup.0)
        && constant(2)
            .is_some_and(|bits| MemorySemantics(bits).contains(MemorySemantics::WorkgroupMemory))
}

/// A phase is all the code that is connected without passing a barrier.
struct Phases {
    sets: DisjointSet,
    /// With the variable, if that is known.
    writes: Vec<(usize, Option<Inst>)>,
    loads: Vec<(usize, Inst, Inst)>,
    calls: Vec<(usize, Function)>,
}

impl Phases {
    fn of(function: FunctionView<'_>, memories: &mut Memories) -> Phases {
        let cfg = function.module().analysis::<Cfg>(function.handle());
        let sets = DisjointSet::with_len(cfg.blocks().len());
        let mut phases = Phases { sets, writes: Vec::new(), loads: Vec::new(), calls: Vec::new() };
        // The first and the last phase go on in the callers.
        let is_called = function.calls().next().is_some() || function.linkage().is_some();
        phases.writes.extend(is_called.then_some((0, None)));
        for (block, number) in function.blocks().zip(0..) {
            let mut phase = number as usize;
            for inst in block.insts() {
                match inst.op() {
                    _ if is_barrier(inst) => phase = phases.sets.add_singleton(),
                    op if op.is_return() && is_called => phases.writes.push((phase, None)),
                    _ => phases.note(phase, inst, memories),
                }
            }
            cfg.successors
                .of(number)
                .iter()
                .for_each(|next| _ = phases.sets.join(phase, *next as usize));
        }
        phases
    }

    fn note(&mut self, phase: usize, inst: View<'_>, memories: &mut Memories) {
        let may_be_shared = |pointer: &View| {
            matches!(pointer.storage_class(), Some(StorageClass::Workgroup | StorageClass::Generic))
        };
        for pointer in inst.args().filter(may_be_shared) {
            let variable = match memories.of(pointer) {
                Memory::Variable(variable) => Some(variable),
                _ => None,
            };
            match variable {
                _ if inst.effects().writes() && !inst.is_non_semantic() => {
                    self.writes.push((phase, variable))
                }
                Some(variable) if inst.op() == Op::Load => {
                    self.loads.push((phase, inst.inst(), variable))
                }
                _ => {}
            }
        }
        self.calls.extend(inst.callee().map(|callee| (phase, callee.handle())));
    }
}
