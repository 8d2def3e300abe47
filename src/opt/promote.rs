//! Turns local variables into SSA values, by dominance frontiers (Cytron et al., 1991).
//!
//! A variable qualifies if it is only loaded and stored, whole or through constant indices. Phis
//! are planned for every frontier, but made only where a load comes to need one.

use super::Options;
use super::memory::{is_indexing, is_plain_access, is_plain_local};
use smallvec::SmallVec;
use spvgen::analysis::{DominanceFrontiers, Dominators};
use spvgen::ir::{SideTable, UseKind};
use spvgen::pass::{Changed, Context};
use spvgen::spv::{DebugOp, Decoration};
use spvgen::{Block, Function, Inst, Module, Op, Operand, Place, Result, Type, View, operands};

/// A phi takes two words for each predecessor.
const MOST_PREDECESSORS: usize = 32_000;
/// The most indices that an instruction may have.
const MOST_INDICES: usize = 255;

type Path = SmallVec<[u32; 2]>;

#[derive(Clone, Copy)]
enum Value {
    Undefined,
    Known(Inst),
    /// An index into the planned phis.
    Phi(usize),
}

struct Variable {
    inst: Inst,
    ty: Type,
    chains: SmallVec<[Inst; 2]>,
    declarations: SmallVec<[Inst; 1]>,
    /// The blocks that store to it.
    definitions: SmallVec<[Block; 2]>,
    /// The block of a whole store that comes before every other access, if there is one.
    home: Option<Block>,
    last_block: Option<Block>,
    /// Whether some block reads it before writing all of it.
    crosses_blocks: bool,
    is_promoted: bool,
    value: Value,
}

struct Phi {
    variable: usize,
    block: Block,
    incoming: SmallVec<[(Value, Block); 2]>,
    made: Option<Inst>,
}

#[derive(Default)]
struct Promoter {
    variables: Vec<Variable>,
    /// The variable and path behind each pointer.
    pointers: SideTable<(usize, Path)>,
    /// The loads and stores, in the order of the dominator tree.
    accesses: Vec<(Block, Inst)>,
    phis: Vec<Phi>,
    phis_of: SideTable<SmallVec<[usize; 4]>>,
    unfilled: Vec<usize>,
}

pub fn run(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    let mut promoter = Promoter::default();
    cx.each_function(|module, function| promoter.promote(module, function))
}

impl Promoter {
    fn promote(&mut self, module: &mut Module, function: Function) -> Result<()> {
        self.variables.clear();
        self.pointers.clear();
        self.accesses.clear();
        self.phis.clear();
        self.phis_of.clear();
        module.view(function).variables().for_each(|variable| _ = self.consider(variable));
        if self.variables.is_empty() {
            return Ok(());
        }
        let dominators = module.analysis::<Dominators>(function);
        self.find_accesses(module, &dominators);
        self.plan_phis(module, function, &dominators);
        self.rename(module, &dominators)?;
        while let Some(phi) = self.unfilled.pop() {
            self.fill(module, phi)?;
        }
        let promoted = self.variables.iter().filter(|variable| variable.is_promoted);
        let doomed: Vec<Inst> = promoted
            .flat_map(|variable| variable.chains.iter().copied().chain([variable.inst]))
            .collect();
        module.erase_all(&doomed)
    }

    /// Records the variable and its pointers, if it qualifies.
    fn consider(&mut self, variable: View<'_>) -> Option<()> {
        let ty = variable.ty()?.pointee().filter(|_| is_plain_local(variable))?;
        let mut pointers = SmallVec::<[(View, Path); 4]>::new();
        let (mut declarations, mut next) = (SmallVec::new(), 0);
        pointers.push((variable, Path::new()));
        while let Some((pointer, path)) = pointers.get(next).cloned() {
            next += 1;
            let pointee = pointer.ty()?.pointee()?;
            for found in pointer.uses() {
                let user = found.user();
                if found.kind() == UseKind::Debug {
                    let declares =
                        pointer == variable && user.debug_op() == Some(DebugOp::DebugDeclare);
                    declarations.extend(declares.then(|| user.inst()));
                } else if is_plain_access(user, pointer) {
                    let value = if user.op() == Op::Load { user } else { user.arg(1)? };
                    // A sampled image may not leave its block.
                    (value.ty() == Some(pointee) && value.op() != Op::SampledImage).then_some(())?;
                } else if (is_indexing(user.op()) || user.op() == Op::CopyObject)
                    && found.operand() == Some(0)
                {
                    let (mut path, mut part) = (path.clone(), pointee);
                    for index in user.args().skip(1) {
                        let index = u32::try_from(index.constant_bits()?).ok()?;
                        part = part
                            .member(index)
                            .filter(|_| part.member_count().is_some_and(|count| index < count))?;
                        path.push(index);
                    }
                    pointers.push((user, Some(path).filter(|path| path.len() <= MOST_INDICES)?));
                } else {
                    return None;
                }
            }
        }
        let chains = pointers[1..].iter().map(|(chain, _)| chain.inst()).collect();
        pointers.into_iter().for_each(|(pointer, path)| {
            _ = self.pointers.insert(pointer, (self.variables.len(), path))
        });
        self.variables.push(Variable {
            inst: variable.inst(),
            ty: ty.handle(),
            chains,
            declarations,
            definitions: SmallVec::new(),
            home: None,
            last_block: None,
            crosses_blocks: false,
            is_promoted: true,
            value: variable.arg(1).map_or(Value::Undefined, |initial| Value::Known(initial.inst())),
        });
        Some(())
    }

    fn find_accesses(&mut self, module: &Module, dominators: &Dominators) {
        let cfg = dominators.cfg();
        let unreachable = cfg.blocks().iter().copied().filter(|block| !cfg.is_reachable(*block));
        for block in dominators.preorder().chain(unreachable) {
            for access in
                module.view(block).insts().filter(|inst| matches!(inst.op(), Op::Load | Op::Store))
            {
                let Some((index, path)) =
                    access.arg(0).and_then(|pointer| self.pointers.get(pointer))
                else {
                    continue;
                };
                let variable = &mut self.variables[*index];
                let overwrites = access.op() == Op::Store && path.is_empty();
                match variable.last_block.replace(block) {
                    None if overwrites => variable.home = Some(block),
                    Some(last) if last == block => {}
                    _ => {
                        variable.crosses_blocks |= !overwrites;
                        variable.home =
                            variable.home.filter(|home| dominators.dominates(*home, block));
                    }
                }
                if access.op() == Op::Store && variable.definitions.last() != Some(&block) {
                    variable.definitions.push(block);
                }
                self.accesses.push((block, access.inst()));
            }
        }
    }

    fn plan_phis(&mut self, module: &Module, function: Function, dominators: &Dominators) {
        let cfg = dominators.cfg();
        let frontiers =
            (cfg.blocks().len() > 1).then(|| module.analysis::<DominanceFrontiers>(function));
        let mut last_variable = vec![usize::MAX; cfg.blocks().len()];
        let mut joins = Vec::new();
        for (index, variable) in self.variables.iter_mut().enumerate() {
            // A debugger reads the variable everywhere, so it needs every phi.
            let needs_phis = variable.crosses_blocks || !variable.declarations.is_empty();
            let mut work = std::mem::take(&mut variable.definitions);
            while let Some((block, frontiers)) =
                work.pop().zip(frontiers.as_ref().filter(|_| needs_phis))
            {
                let is_inside = |join: &Block| {
                    variable
                        .home
                        .is_none_or(|home| home != *join && dominators.dominates(home, *join))
                };
                for join in frontiers.of(block).filter(is_inside) {
                    if cfg
                        .index(join)
                        .is_some_and(|i| std::mem::replace(&mut last_variable[i], index) != index)
                    {
                        joins.push(join);
                        work.push(join);
                    }
                }
            }
            let is_always_set = variable.home.is_some() || !variable.crosses_blocks;
            variable.is_promoted = (joins.is_empty() && is_always_set)
                || (module.view(variable.ty).allows_phi()
                    && joins.iter().all(|join| cfg.predecessors(*join).len() <= MOST_PREDECESSORS));
            for block in joins.drain(..).filter(|_| variable.is_promoted) {
                self.phis_of.get_or_insert_with(block, SmallVec::new).push(self.phis.len());
                self.phis.push(Phi {
                    variable: index,
                    block,
                    incoming: SmallVec::new(),
                    made: None,
                });
            }
        }
    }

    /// Walks the dominator tree with each variable's current value, and removes the accesses.
    fn rename(&mut self, module: &mut Module, dominators: &Dominators) -> Result<()> {
        let cfg = dominators.cfg();
        let accesses = std::mem::take(&mut self.accesses);
        let mut rest = accesses.iter().peekable();
        // The values to put back when the walk leaves each open block.
        let (mut open, mut undo) = (Vec::<(Block, usize)>::new(), Vec::<(usize, Value)>::new());
        let unreachable = cfg.blocks().iter().copied().filter(|block| !cfg.is_reachable(*block));
        for block in dominators.preorder().chain(unreachable) {
            let parent = dominators.immediate(block);
            while let Some((_, mark)) = open.pop_if(|(above, _)| Some(*above) != parent) {
                undo.drain(mark..)
                    .rev()
                    .for_each(|(variable, value)| self.variables[variable].value = value);
            }
            open.push((block, undo.len()));
            for phi in self.phis_of.get(block).cloned().unwrap_or_default() {
                let variable = self.phis[phi].variable;
                undo.push((
                    variable,
                    std::mem::replace(&mut self.variables[variable].value, Value::Phi(phi)),
                ));
                self.describe(module, variable, Place::BodyOf(block))?;
            }
            while let Some((_, access)) = rest.next_if(|(home, _)| *home == block) {
                undo.extend(self.remove_access(module, *access)?);
            }
            for phi in cfg.successors(block).filter_map(|next| self.phis_of.get(next)).flatten() {
                let phi = &mut self.phis[*phi];
                phi.incoming.push((self.variables[phi.variable].value, block));
            }
        }
        self.accesses = accesses;
        Ok(())
    }

    /// Returns the variable and its former value if the access was a store.
    fn remove_access(
        &mut self,
        module: &mut Module,
        access: Inst,
    ) -> Result<Option<(usize, Value)>> {
        let view = module.view(access);
        let found = view.arg(0).and_then(|pointer| self.pointers.get(pointer));
        let Some((index, path)) =
            found.filter(|(index, _)| self.variables[*index].is_promoted).cloned()
        else {
            return Ok(None);
        };
        let indices = path.iter().map(|index| Operand::Literal(*index));
        let (Variable { ty, value: old, .. }, loaded) =
            (&self.variables[index], view.ty().map(|ty| ty.handle()));
        let (ty, old) = (*ty, *old);
        let Some(mut stored) = view.arg(1).filter(|_| view.op() == Op::Store).map(View::inst)
        else {
            let whole = self.resolve(module, old, ty)?;
            if path.is_empty() {
                module.forward_value(access, whole)?;
            } else {
                let operands: SmallVec<[Operand; 4]> =
                    [whole.into()].into_iter().chain(indices).collect();
                module.redefine(access, Op::CompositeExtract, loaded, &operands)?;
            }
            return Ok(None);
        };
        if !path.is_empty() {
            let whole = self.resolve(module, old, ty)?;
            let operands: SmallVec<[Operand; 4]> =
                [stored.into(), whole.into()].into_iter().chain(indices).collect();
            stored =
                module.insert(Place::Before(access), Op::CompositeInsert, Some(ty), &operands)?;
            self.pass_on_precision(module, index, stored)?;
        }
        self.variables[index].value = Value::Known(stored);
        self.describe(module, index, Place::Before(access))?;
        module.erase(access)?;
        Ok(Some((index, old)))
    }

    fn resolve(&mut self, module: &mut Module, value: Value, ty: Type) -> Result<Inst> {
        match value {
            Value::Undefined => module.undef(ty),
            // In unreachable code a stored value can be a load that is already gone.
            Value::Known(value) if !module.contains(value) => module.undef(ty),
            Value::Known(value) => Ok(value),
            Value::Phi(index) => {
                let Phi { variable, block, made, .. } = self.phis[index];
                if let Some(made) = made {
                    return Ok(made);
                }
                let made = module.insert(Place::StartOf(block), Op::Phi, Some(ty), &[])?;
                self.pass_on_precision(module, variable, made)?;
                self.phis[index].made = Some(made);
                self.unfilled.push(index);
                Ok(made)
            }
        }
    }

    fn fill(&mut self, module: &mut Module, index: usize) -> Result<()> {
        let Phi { variable, made: Some(phi), .. } = self.phis[index] else { return Ok(()) };
        let mut operands = SmallVec::<[Operand; 4]>::new();
        for (value, source) in std::mem::take(&mut self.phis[index].incoming) {
            operands.extend([
                self.resolve(module, value, self.variables[variable].ty)?.into(),
                source.into(),
            ]);
        }
        module.push_operands(phi, &operands)
    }

    fn pass_on_precision(&self, module: &mut Module, variable: usize, value: Inst) -> Result<()> {
        match module.view(self.variables[variable].inst).has(Decoration::RelaxedPrecision) {
            true => module.decorate(value, Decoration::RelaxedPrecision, &[]),
            false => Ok(()),
        }
    }

    /// Tells a debugger of the variable's current value: each `DebugDeclare` gives a `DebugValue`.
    fn describe(&mut self, module: &mut Module, index: usize, place: Place) -> Result<()> {
        for declaration in self.variables[index].declarations.clone() {
            let Variable { inst, ty, value, .. } = self.variables[index];
            let value = self.resolve(module, value, ty)?;
            let copy =
                module.copy(declaration, place, |old| if old == inst { value } else { old })?;
            module.splice_operands(copy, 1..2, operands![DebugOp::DebugValue])?;
        }
        Ok(())
    }
}
