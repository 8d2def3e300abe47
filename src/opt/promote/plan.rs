//! Finds the value that each load of a local variable sees, and the phis that this needs.

use super::super::dominance::Dominance;
use super::super::variables::is_plain_variable;
use smallvec::SmallVec;
use spvgen::analysis::{Placement, PointerUseKind, Reaching};
use spvgen::ir::BlockView;
use spvgen::pass::{Budget, ScratchTable, ScratchVec};
use spvgen::spv::DebugOp;
use spvgen::{Block, Function, Inst, Module, Op, Type, View};

/// How many edges are looked at for each block that accesses a variable, and for the function
/// besides. A variable that would need more stays in memory.
const STEPS_PER_BLOCK: usize = 64;
const STEPS_PER_FUNCTION: usize = 1 << 18;
/// Each costs a `DebugValue` at every store. Only the parameters of many inlined calls come to more.
const MOST_DECLARATIONS: usize = 16;
/// Many variables that are live where many ways meet need their product in phi entries. Each load
/// and store that goes pays for this many, and the rest come out of the module's budget.
const FREE_ENTRIES_PER_ACCESS: usize = 16;
const ENTRIES_PER_INSTRUCTION: usize = 2;
/// The most indices that an instruction may have.
const MOST_INDICES: usize = 255;

pub type Path = SmallVec<[u32; 2]>;

/// What a variable holds just before an access.
#[derive(Clone, Copy)]
pub enum Value {
    /// What it held after this one of [`Plan::accesses`].
    Stored(usize),
    /// This one of its [`Placement::reads`].
    OnEntry(usize),
}

pub struct Variable {
    pub inst: Inst,
    pub ty: Type,
    pub chains: SmallVec<[Inst; 2]>,
    pub declarations: SmallVec<[Inst; 1]>,
    pub is_promoted: bool,
    pub placement: Placement,
    /// For each writer, its last store among [`Plan::accesses`].
    pub last_stores: SmallVec<[usize; 2]>,
    writers: SmallVec<[Block; 2]>,
    readers: SmallVec<[Block; 2]>,
}

pub struct Access {
    pub inst: Inst,
    pub variable: usize,
    pub path: Path,
    pub before: Value,
}

pub struct Plan<'s> {
    pub variables: Vec<Variable>,
    /// The loads and stores, in the order of the dominator tree.
    pub accesses: ScratchVec<'s, Access>,
    /// The variable and path behind each pointer.
    pub pointers: ScratchTable<'s, (usize, Path)>,
}

impl Plan<'_> {
    pub fn make(&mut self, module: &Module, function: Function, budget: &Budget) {
        self.variables.clear();
        self.accesses.clear();
        self.pointers.clear();
        module.view(function).variables().for_each(|variable| self.consider(variable));
        if self.variables.iter().any(|variable| variable.is_promoted) {
            let dominance = Dominance::of(module.view(function));
            let unreachable =
                dominance.tree().map(|tree| tree.cfg()).into_iter().flat_map(|cfg| {
                    cfg.blocks().iter().copied().filter(|own| !cfg.is_reachable(*own))
                });
            for block in dominance.preorder().chain(unreachable) {
                self.find_accesses(module.view(block));
            }
            self.place_phis(module, function, budget);
        }
    }

    fn consider(&mut self, variable: View<'_>) {
        let Some(ty) = variable.pointee().filter(|_| is_plain_variable(variable)) else { return };
        let mut found = Variable {
            inst: variable.inst(),
            ty: ty.handle(),
            chains: SmallVec::new(),
            declarations: SmallVec::new(),
            is_promoted: false,
            placement: Placement::default(),
            last_stores: SmallVec::new(),
            writers: SmallVec::new(),
            readers: SmallVec::new(),
        };
        found.is_promoted = self.find_pointers(variable, &mut found).is_some();
        self.variables.push(found);
    }

    /// Succeeds if the variable is only loaded and stored, whole or through constant indices.
    fn find_pointers(&mut self, view: View<'_>, variable: &mut Variable) -> Option<()> {
        self.pointers.insert(view, (self.variables.len(), Path::new()));
        for found in view.pointer_uses() {
            let (user, pointee) = (found.user, found.pointer.pointee()?);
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

    fn find_accesses(&mut self, block: BlockView<'_>) {
        let (insts, block) = (block.insts(), block.handle());
        for access in insts.filter(|inst| matches!(inst.op(), Op::Load | Op::Store)) {
            let found = access.arg(0).and_then(|pointer| self.pointers.get(pointer));
            let Some((index, path)) = found.filter(|own| self.variables[own.0].is_promoted) else {
                continue;
            };
            let (variable, is_store) = (&mut self.variables[*index], access.op() == Op::Store);
            let was_stored = variable.writers.last() == Some(&block);
            let reads = !is_store || !path.is_empty();
            if reads && !was_stored && variable.readers.last() != Some(&block) {
                variable.readers.push(block);
            }
            let before = match variable.last_stores.last() {
                Some(store) if was_stored => Value::Stored(*store),
                _ => Value::OnEntry(variable.readers.len().saturating_sub(1)),
            };
            if is_store {
                variable.writers.extend((!was_stored).then_some(block));
                variable.last_stores.truncate(variable.writers.len() - 1);
                variable.last_stores.push(self.accesses.len());
            }
            self.accesses.push(Access {
                inst: access.inst(),
                variable: *index,
                path: path.clone(),
                before,
            });
        }
    }

    /// Gives up the variables whose phis are impossible or too many.
    fn place_phis(&mut self, module: &Module, function: Function, budget: &Budget) {
        let (mut steps, mut free) =
            (STEPS_PER_FUNCTION, FREE_ENTRIES_PER_ACCESS * self.accesses.len());
        for variable in self.variables.iter_mut().filter(|own| !own.readers.is_empty()) {
            let Variable { writers, readers, .. } = variable;
            steps += STEPS_PER_BLOCK * (writers.len() + readers.len());
            let Some(placement) = Placement::of(module, function, writers, readers, &mut steps)
            else {
                variable.is_promoted = false;
                continue;
            };
            let is_undefined = || {
                placement.reads.contains(&Reaching::Nothing)
                    && module.view(variable.inst).arg(1).is_none()
            };
            let mut entries = placement.phis.iter().map(|phi| phi.incoming.len());
            let total: usize = entries.clone().sum();
            let paid = total.min(free);
            variable.is_promoted = ((total == 0 && !is_undefined())
                || module.view(variable.ty).allows_phi())
                && entries.all(|count| count <= BlockView::MOST_PHI_ENTRIES)
                && budget.spend((total - paid).div_ceil(ENTRIES_PER_INSTRUCTION));
            if variable.is_promoted {
                (variable.placement, free) = (placement, free - paid);
            }
        }
    }
}
