//! Finds the value that each load of a local variable sees, and the phis that this needs.
//!
//! Phis are considered at the iterated dominance frontiers of the stores (Cytron et al., 1991). Only
//! those that a load reaches get operands, so the work follows the variables' live ranges.

use super::super::variables::is_plain_variable;
use smallvec::SmallVec;
use spvgen::analysis::{DominanceFrontiers, Dominators, PointerUseKind};
use spvgen::ir::{BlockView, SideTable, TypeView};
use spvgen::pass::Budget;
use spvgen::spv::DebugOp;
use spvgen::{Block, Function, Inst, Module, Op, Type, View};

/// How many joins are looked at for each block that stores, and for the function besides. A variable that
/// would need more stays in memory.
const JOINS_PER_STORING_BLOCK: usize = 64;
const JOINS_PER_FUNCTION: usize = 1 << 18;
/// Each costs a `DebugValue` at every store. Only the parameters of many inlined calls come to more.
const MOST_DECLARATIONS: usize = 16;
/// Many variables that are live where many ways meet need their product in phi entries. Each load
/// and store that goes pays for this many, and the rest come out of the module's budget.
const FREE_ENTRIES_PER_ACCESS: usize = 16;
const ENTRIES_PER_INSTRUCTION: usize = 2;
/// The most indices that an instruction may have.
const MOST_INDICES: usize = 255;

pub type Path = SmallVec<[u32; 2]>;

/// What a variable holds.
#[derive(Clone, Copy)]
pub enum Value {
    /// Its initialiser, or nothing yet.
    Initial,
    /// What it held after this one of [`Plan::accesses`].
    Stored(usize),
    /// This one of [`Plan::phis`].
    Phi(usize),
}

pub struct Variable {
    pub inst: Inst,
    pub ty: Type,
    pub chains: SmallVec<[Inst; 2]>,
    pub declarations: SmallVec<[Inst; 1]>,
    pub is_promoted: bool,
    /// The blocks that store to it.
    definitions: SmallVec<[Block; 2]>,
    /// The block of a whole store that comes before every other access, if there is one.
    home: Option<Block>,
    last_block: Option<Block>,
    /// Whether some block reads it before writing all of it.
    crosses_blocks: bool,
    allows_phi: Option<bool>,
    value: Value,
    /// If it may need phis: each value that it took, with the step of the walk.
    history: Option<Vec<(u32, Value)>>,
}

pub struct Access {
    pub inst: Inst,
    pub variable: usize,
    pub path: Path,
    /// What the variable holds just before.
    pub before: Value,
    block: Block,
    is_store: bool,
}

pub struct Phi {
    pub variable: usize,
    pub block: Block,
    /// Empty if no load needs the phi.
    pub incoming: SmallVec<[(Value, Block); 2]>,
}

#[derive(Default)]
pub struct Plan {
    pub variables: Vec<Variable>,
    /// The loads and stores, in the order of the dominator tree.
    pub accesses: Vec<Access>,
    pub phis: Vec<Phi>,
    /// The variable and path behind each pointer.
    pointers: SideTable<(usize, Path)>,
    phis_of: SideTable<SmallVec<[usize; 4]>>,
    /// For each block, the step of the walk that visited it.
    steps: Vec<u32>,
}

/// The blocks in the order of the dominator tree, and then those that nothing reaches.
fn walk_order(dominators: &Dominators) -> impl Iterator<Item = Block> {
    let cfg = dominators.cfg();
    let unreachable = cfg.blocks().iter().copied().filter(|block| !cfg.is_reachable(*block));
    dominators.preorder().chain(unreachable)
}

impl Plan {
    pub fn make(&mut self, module: &Module, function: Function, budget: &Budget) {
        self.variables.clear();
        self.accesses.clear();
        self.phis.clear();
        self.pointers.clear();
        self.phis_of.clear();
        module.view(function).variables().for_each(|variable| self.consider(variable));
        if self.variables.iter().any(|variable| variable.is_promoted) {
            let dominators = module.analysis::<Dominators>(function);
            self.find_accesses(module, &dominators);
            self.place_phis(module, function, &dominators);
            self.follow_values(&dominators);
            self.fill_needed_phis(module, &dominators, budget);
        }
    }

    fn consider(&mut self, variable: View<'_>) {
        let pointee = variable.ty().and_then(TypeView::pointee);
        let Some(ty) = pointee.filter(|_| is_plain_variable(variable)) else { return };
        let mut found = Variable {
            inst: variable.inst(),
            ty: ty.handle(),
            chains: SmallVec::new(),
            declarations: SmallVec::new(),
            is_promoted: false,
            definitions: SmallVec::new(),
            home: None,
            last_block: None,
            crosses_blocks: false,
            allows_phi: None,
            value: Value::Initial,
            history: None,
        };
        found.is_promoted = self.find_pointers(variable, &mut found).is_some();
        self.variables.push(found);
    }

    /// Succeeds if the variable is only loaded and stored, whole or through constant indices.
    fn find_pointers(&mut self, view: View<'_>, variable: &mut Variable) -> Option<()> {
        self.pointers.insert(view, (self.variables.len(), Path::new()));
        for found in view.pointer_uses() {
            let (user, pointee) = (found.user, found.pointer.ty()?.pointee()?);
            match found.kind {
                PointerUseKind::Mention => {
                    let declares = found.pointer == view
                        && user.debug_op() == Some(DebugOp::DebugDeclare)
                        && variable.declarations.len() < MOST_DECLARATIONS;
                    variable.declarations.extend(declares.then(|| user.inst()));
                }
                PointerUseKind::Load if user.ty() == Some(pointee) => {}
                PointerUseKind::Store if user.arg(1)?.ty() == Some(pointee) => {}
                PointerUseKind::Derive => {
                    let (mut path, mut part) =
                        (self.pointers.get(found.pointer)?.1.clone(), pointee);
                    for index in user.args().skip(1) {
                        let index = u32::try_from(index.constant_bits()?).ok()?;
                        part = part.member(index).filter(|_| Some(index) < part.member_count())?;
                        path.push(index);
                    }
                    let path = Some(path).filter(|path| path.len() <= MOST_INDICES)?;
                    self.pointers.insert(user, (self.variables.len(), path));
                    variable.chains.push(user.inst());
                }
                _ => return None,
            }
        }
        Some(())
    }

    fn find_accesses(&mut self, module: &Module, dominators: &Dominators) {
        for block in walk_order(dominators) {
            let insts = module.view(block).insts();
            for access in insts.filter(|inst| matches!(inst.op(), Op::Load | Op::Store)) {
                let found = access.arg(0).and_then(|pointer| self.pointers.get(pointer));
                let Some((index, path)) = found.filter(|own| self.variables[own.0].is_promoted)
                else {
                    continue;
                };
                let (variable, is_store) = (&mut self.variables[*index], access.op() == Op::Store);
                let overwrites = is_store && path.is_empty();
                match variable.last_block.replace(block) {
                    None if overwrites => variable.home = Some(block),
                    Some(last) if last == block => {}
                    _ => {
                        variable.crosses_blocks |= !overwrites;
                        variable.home =
                            variable.home.filter(|home| dominators.dominates(*home, block));
                    }
                }
                if is_store && variable.definitions.last() != Some(&block) {
                    variable.definitions.push(block);
                }
                self.accesses.push(Access {
                    inst: access.inst(),
                    variable: *index,
                    path: path.clone(),
                    before: Value::Initial,
                    block,
                    is_store,
                });
            }
        }
    }

    fn place_phis(&mut self, module: &Module, function: Function, dominators: &Dominators) {
        let cfg = dominators.cfg();
        if cfg.blocks().len() == 1 || !self.variables.iter().any(|own| own.crosses_blocks) {
            return;
        }
        let frontiers = module.analysis::<DominanceFrontiers>(function);
        let mut last_variable = vec![usize::MAX; cfg.blocks().len()];
        let mut allowed = JOINS_PER_FUNCTION;
        for (index, variable) in self.variables.iter_mut().enumerate() {
            let mut work = std::mem::take(&mut variable.definitions);
            allowed += JOINS_PER_STORING_BLOCK * work.len();
            while let Some(block) = work.pop().filter(|_| variable.crosses_blocks) {
                let Some(rest) = allowed.checked_sub(frontiers.of(block).len()) else {
                    variable.is_promoted = false;
                    break;
                };
                allowed = rest;
                let home = variable.home;
                let is_inside = |join: &Block| {
                    home.is_none_or(|home| home != *join && dominators.dominates(home, *join))
                };
                for join in frontiers.of(block).filter(is_inside) {
                    let last = cfg.index(join).map(|at| &mut last_variable[at]);
                    if last.is_some_and(|last| std::mem::replace(last, index) != index) {
                        work.push(join);
                        variable.history.get_or_insert_default();
                        self.phis_of.get_or_insert_with(join, SmallVec::new).push(self.phis.len());
                        self.phis.push(Phi {
                            variable: index,
                            block: join,
                            incoming: SmallVec::new(),
                        });
                    }
                }
            }
        }
    }

    /// Walks the dominator tree with each variable's current value.
    fn follow_values(&mut self, dominators: &Dominators) {
        let cfg = dominators.cfg();
        self.steps.resize(cfg.blocks().len(), 0);
        let mut accesses = self.accesses.iter_mut().enumerate().peekable();
        // The values to put back when the walk leaves each open block.
        let (mut open, mut undo) = (Vec::<(Block, usize)>::new(), Vec::<(usize, Value)>::new());
        for (block, step) in walk_order(dominators).zip(0..) {
            let parent = dominators.immediate(block);
            while let Some((_, mark)) = open.pop_if(|(above, _)| Some(*above) != parent) {
                for (variable, value) in undo.drain(mark..).rev() {
                    self.variables[variable].set(step, value);
                }
            }
            open.push((block, undo.len()));
            cfg.index(block).into_iter().for_each(|at| self.steps[at] = step);
            for phi in self.phis_of.get(block).into_iter().flatten() {
                let variable = self.phis[*phi].variable;
                undo.push((variable, self.variables[variable].set(step, Value::Phi(*phi))));
            }
            while let Some((at, access)) = accesses.next_if(|(_, next)| next.block == block) {
                let variable = &mut self.variables[access.variable];
                access.before = variable.value;
                if access.is_store {
                    undo.push((access.variable, variable.set(step, Value::Stored(at))));
                }
            }
        }
    }

    /// Gives operands to the phis that are read, or gives up their variable.
    fn fill_needed_phis(&mut self, module: &Module, dominators: &Dominators, budget: &Budget) {
        let cfg = dominators.cfg();
        let mut free = FREE_ENTRIES_PER_ACCESS * self.accesses.len();
        let mut affords = |entries: usize| match free.checked_sub(entries) {
            Some(rest) => {
                free = rest;
                true
            }
            None => budget.spend(entries.div_ceil(ENTRIES_PER_INSTRUCTION)),
        };
        let reads = self.accesses.iter().filter(|own| !own.is_store || !own.path.is_empty());
        let unstored = reads.filter(|read| !matches!(read.before, Value::Stored(_)));
        let mut work: Vec<_> = unstored.map(|read| (read.variable, read.before)).collect();
        while let Some((index, value)) = work.pop() {
            let variable = &mut self.variables[index];
            match value {
                Value::Initial if module.view(variable.inst).arg(1).is_none() => {
                    variable.is_promoted &= variable.allows_phi(module)
                }
                Value::Phi(phi) if self.phis[phi].incoming.is_empty() => {
                    let phi = &mut self.phis[phi];
                    let sources = cfg.predecessors(phi.block);
                    variable.is_promoted = variable.is_promoted
                        && variable.allows_phi(module)
                        && sources.len() <= BlockView::MOST_PHI_ENTRIES
                        && affords(sources.len());
                    if variable.is_promoted {
                        let step = |source| cfg.index(source).map_or(0, |at| self.steps[at]);
                        phi.incoming.extend(sources.map(|from| (variable.after(step(from)), from)));
                        work.extend(phi.incoming.iter().map(|(value, _)| (index, *value)));
                    }
                }
                _ => {}
            }
        }
    }
}

impl Variable {
    /// Returns the former value.
    fn set(&mut self, step: u32, value: Value) -> Value {
        if let Some(history) = &mut self.history {
            history.push((step, value));
        }
        std::mem::replace(&mut self.value, value)
    }

    /// What it holds at the end of the block that the walk visited in this step.
    fn after(&self, step: u32) -> Value {
        let history = self.history.as_deref().unwrap_or_default();
        let until_then = &history[..history.partition_point(|(when, _)| *when <= step)];
        until_then.last().map_or(Value::Initial, |(_, value)| *value)
    }

    fn allows_phi(&mut self, module: &Module) -> bool {
        *self.allows_phi.get_or_insert_with(|| module.view(self.ty).allows_phi())
    }
}
