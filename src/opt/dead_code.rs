//! Mark and sweep within a function.
//!
//! Always kept: what writes memory that outlives the function or has any other effect, volatile
//! and coherent reads, and all that those use. A store to a variable is kept only if the variable is read. A
//! selection or loop is kept only if something kept is inside it, or a kept phi tells its paths
//! apart; loops are taken to end.

use super::Options;
use super::variables::only_user;
use smallvec::SmallVec;
use spvgen::analysis::{Construct, Constructs, Memories, Memory};
use spvgen::ir::{BlockView, FunctionView};
use spvgen::pass::{Changed, Context, ScratchTable, ScratchVec, Since};
use spvgen::spv::{DebugOp, Decoration, StorageClass};
use spvgen::{Block, Function, Inst, Module, Op, Result, View, operands};

struct Marker<'s> {
    memories: Memories,
    is_shader: bool,
    /// By index. Functions share nothing whose mark matters, so it is never cleared.
    live: ScratchVec<'s, bool>,
    /// What is live as soon as the key is: a variable's stores, and a header's own branches.
    dependents: ScratchTable<'s, SmallVec<[Inst; 2]>>,
    /// For each variable, whether only this function can read it.
    is_own: ScratchTable<'s, bool>,
    work: ScratchVec<'s, Inst>,
}

pub fn run(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    let (scratch, mut marker) = (cx.scratch(), None);
    cx.each_function_since(|module, function, since| {
        let has_branches = module.view(function).blocks().nth(1).is_some();
        if since == Since::OwnEdits && !has_branches {
            return Ok(());
        }
        let marker = marker.get_or_insert_with(|| Marker {
            memories: Memories::new(module),
            // In a kernel a merge instruction is a hint, and control may enter or leave anywhere.
            is_shader: module.is_structured(),
            live: ScratchVec::new_in(scratch),
            dependents: ScratchTable::new_in(scratch),
            is_own: ScratchTable::new_in(scratch),
            work: ScratchVec::with_capacity_in(128, scratch),
        });
        let is_structured = marker.is_shader
            && module.view(function).blocks().any(|block| block.merge_inst().is_some());
        let constructs = is_structured.then(|| module.analysis::<Constructs>(function));
        // A stray block may branch into any construct.
        let constructs = constructs.filter(|all| all.order().len() == all.cfg().blocks().len());
        marker.mark(module.view(function), constructs.as_deref());
        marker.sweep(module, function, constructs.as_deref())
    })
}

/// The construct that must run for `block`'s instructions to run as often as they do.
fn governor(block: BlockView<'_>, constructs: Option<&Constructs>) -> Option<Construct> {
    match block.continue_target() {
        Some(_) => constructs?.headed_by(block.handle()),
        None => constructs?.innermost(block.handle()),
    }
}

/// Debug information that describes a value, and so must not keep it.
fn is_description(inst: View<'_>) -> bool {
    matches!(inst.debug_op(), Some(DebugOp::DebugDeclare | DebugOp::DebugValue))
}

impl Marker<'_> {
    #[inline(always)]
    fn keep(&mut self, inst: impl Into<Inst>) {
        let inst = inst.into();
        if !std::mem::replace(&mut self.live[inst.index()], true) {
            self.work.push(inst);
        }
    }

    fn keep_with(&mut self, key: impl Into<Inst>, inst: View<'_>) {
        self.dependents.get_or_insert_with(key, SmallVec::new).push(inst.inst());
    }

    fn mark(&mut self, function: FunctionView<'_>, constructs: Option<&Constructs>) {
        self.live.resize(function.module().index_bound(), false);
        self.dependents.clear();
        self.is_own.clear();
        for block in function.blocks() {
            for inst in block.insts() {
                match inst.op() {
                    Op::Branch | Op::BranchConditional | Op::Switch => {
                        self.note_branch(block, inst, constructs)
                    }
                    Op::SelectionMerge | Op::LoopMerge => {}
                    _ => self.note(inst, function),
                }
            }
        }
        let module = function.module();
        while let Some(inst) = self.work.pop() {
            let view = module.view(inst);
            let is_key = view.op().is_variable() || view.op().is_branch();
            if let Some(dependents) = is_key.then(|| self.dependents.get_mut(inst)).flatten() {
                std::mem::take(dependents).into_iter().for_each(|dependent| self.keep(dependent));
            }
            if let Some(block) = view.as_block() {
                self.keep_construct(governor(block, constructs), module);
                continue;
            }
            let Some(block) = view.block() else { continue };
            if constructs.is_some() {
                self.keep(block);
            }
            for arg in view.args() {
                match arg.as_block() {
                    None if self.live[arg.index()] => {}
                    Some(source) if view.op() == Op::Phi => {
                        source.terminator().into_iter().for_each(|branch| self.keep(branch))
                    }
                    None if !arg.is_global() || arg.op().is_variable() => self.keep(arg),
                    _ => {}
                }
            }
            // A loop header's own instructions are inside the loop, but the loop is inside its parent.
            if view.op().is_terminator() && block.merge_inst().is_some() {
                self.keep_construct(
                    constructs.and_then(|constructs| constructs.innermost(block.handle())),
                    module,
                );
            }
        }
    }

    /// A construct is live exactly if its header's terminator is.
    fn keep_construct(&mut self, construct: Option<Construct>, module: &Module) {
        if let Some(branch) =
            construct.and_then(|construct| module.view(construct.header).terminator())
        {
            self.keep(branch);
        }
    }

    fn note_branch(
        &mut self,
        block: BlockView<'_>,
        branch: View<'_>,
        constructs: Option<&Constructs>,
    ) {
        let Some(constructs) = constructs else { return self.keep(branch) };
        let header_branch =
            |construct: Construct| block.module().view(construct.header).terminator();
        let own = constructs.headed_by(block.handle());
        match own {
            Some(own) if constructs.cfg().is_reachable(own.merge) => {}
            Some(_) => self.keep(branch),
            None => match constructs.innermost(block.handle()).and_then(header_branch) {
                Some(header) => self.keep_with(header, branch),
                None => self.keep(branch),
            },
        }
        // A break or continue matters as soon as the construct that it leaves does.
        let outer = [
            constructs.enclosing_breakable(block.handle()),
            constructs.enclosing_loop(block.handle()),
        ];
        for outer in outer.into_iter().flatten() {
            let is_exit = |target: BlockView| {
                target.handle() == outer.merge || Some(target.handle()) == outer.continue_target
            };
            if let Some(header) = header_branch(outer).filter(|_| block.successors().any(is_exit)) {
                self.keep_with(header, branch);
            }
        }
    }

    fn note(&mut self, inst: View<'_>, function: FunctionView<'_>) {
        let effects = inst.effects();
        if effects.is_pure() {
            return;
        }
        let pointer = inst.arg(0).filter(|_| matches!(inst.op(), Op::Load | Op::Store));
        if let Some(pointer) = pointer.filter(|_| effects.reads() != effects.writes()) {
            if inst.op() == Op::Load && !self.memories.is_ordered(inst) {
                return;
            }
            match (inst.op(), self.memories.of(pointer)) {
                (Op::Store, Memory::Variable(variable))
                    if self.is_own(inst.module().view(variable), function) =>
                {
                    self.keep_with(variable, inst)
                }
                _ => self.keep(inst),
            }
        } else if (effects.writes() && !is_description(inst)) || self.memories.is_ordered(inst) {
            self.keep(inst);
        }
    }

    fn is_own(&mut self, variable: View<'_>, function: FunctionView<'_>) -> bool {
        *self.is_own.get_or_insert_with(variable, || match variable.storage_class() {
            Some(StorageClass::Function) => true,
            Some(StorageClass::Private | StorageClass::Workgroup) => {
                only_user(variable) == Some(function)
                    && !variable.has(Decoration::LinkageAttributes)
            }
            _ => false,
        })
    }

    fn sweep(
        &self,
        module: &mut Module,
        function: Function,
        constructs: Option<&Constructs>,
    ) -> Result<()> {
        let is_dead = |construct: &Construct| {
            module
                .view(construct.header)
                .terminator()
                .is_some_and(|branch| !self.live[branch.index()])
        };
        let (mut doomed, mut shortcuts) =
            (ScratchVec::with_capacity_in(32, self.work.bump()), Vec::<(Inst, Block)>::new());
        for block in module.view(function).blocks() {
            if constructs
                .and_then(|constructs| constructs.innermost(block.handle()))
                .is_some_and(|around| is_dead(&around))
            {
                doomed.push(block.inst());
                continue;
            }
            let skipped = constructs
                .and_then(|constructs| constructs.headed_by(block.handle()))
                .filter(is_dead);
            for inst in
                block.insts().filter(|inst| !self.live[inst.index()] && !is_description(*inst))
            {
                match skipped {
                    Some(skipped) if inst.op().is_terminator() => {
                        shortcuts.push((inst.inst(), skipped.merge))
                    }
                    None if inst.op().is_merge() => {}
                    _ => doomed.push(inst.inst()),
                }
            }
        }
        for (branch, merge) in &shortcuts {
            module.redefine(*branch, Op::Branch, None, operands![*merge])?;
        }
        module.erase_all(&doomed)?;
        if shortcuts.is_empty() { Ok(()) } else { module.sort_blocks(function) }
    }
}
