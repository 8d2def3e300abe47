//! Restoring SSA form after definitions or edges were added.

use crate::analysis::{Cfg, DominanceFrontiers, Dominators, NearestDominator};
use crate::error::{ErrorKind, Result};
use crate::handle::{Block, Function, Inst, Type};
use crate::ir::{Module, Place, Use, View};
use crate::operands;
use crate::spv::Op;
use rustc_hash::{FxHashMap, FxHashSet};

/// The block at whose end, or in which, a use needs its value.
pub(super) fn needed_in(found: Use<'_>) -> Option<Block> {
    let user = found.user();
    match user.op() {
        Op::Phi => Some(user.arg(found.operand()? + 1)?.as_block()?.handle()),
        _ => Some(user.block()?.handle()),
    }
}

/// Finds the definition that reaches a block, and makes phis only where one is asked for.
struct Reaching<'a> {
    dominators: &'a Dominators,
    original: Inst,
    ty: Type,
    /// The blocks where different definitions meet.
    joins: FxHashSet<Block>,
    last_definitions: FxHashMap<Block, Inst>,
    /// The joins and the blocks with definitions.
    sources: NearestDominator<'a>,
    phis: FxHashMap<Block, Inst>,
    unfilled: Vec<(Block, Inst)>,
}

impl Reaching<'_> {
    fn at_end(&mut self, module: &mut Module, block: Block) -> Result<Inst> {
        match self.last_definitions.get(&block) {
            Some(value) => Ok(*value),
            None => self.at_start(module, block),
        }
    }

    fn at_start(&mut self, module: &mut Module, block: Block) -> Result<Inst> {
        let join = match self.joins.contains(&block) {
            true => block,
            false => {
                match self.dominators.immediate(block).and_then(|above| self.sources.above(above)) {
                    Some(source) if self.last_definitions.contains_key(&source) => {
                        return self.at_end(module, source);
                    }
                    Some(join) => join,
                    None => return module.undef(self.ty),
                }
            }
        };
        if let Some(phi) = self.phis.get(&join) {
            return Ok(*phi);
        }
        let phi = module.insert(Place::StartOf(join), Op::Phi, Some(self.ty), &[])?;
        module.copy_value_decorations(self.original, phi)?;
        self.unfilled.push((join, phi));
        self.phis.insert(join, phi);
        Ok(phi)
    }

    fn fill_phis(&mut self, module: &mut Module, cfg: &Cfg) -> Result<()> {
        while let Some((block, phi)) = self.unfilled.pop() {
            for source in cfg.predecessors(block) {
                let value = self.at_end(module, source)?;
                module.push_operands(phi, operands![value, source])?;
            }
        }
        Ok(())
    }
}

impl Module {
    /// Refuses unless `value` has been computed whenever control reaches `user`.
    pub(super) fn check_available(&self, value: View<'_>, user: View<'_>) -> Result<()> {
        let is_available = match (value.function(), value.block().zip(user.block())) {
            (None, _) => true,
            (function, _) if function != user.function() => false,
            (_, None) => true,
            (_, Some((home, block))) if home == block => {
                std::iter::successors(Some(user), |at| at.next()).all(|later| later != value)
            }
            (Some(function), Some((home, block))) => {
                let dominators = self.analysis::<Dominators>(function.handle());
                dominators.dominates(home.handle(), block.handle())
                    || !dominators.cfg().is_reachable(block.handle())
            }
        };
        match is_available {
            true => Ok(()),
            false => {
                Err(value.error(ErrorKind::Edit, format!("it is not computed before `{user}`")))
            }
        }
    }

    /// Makes each use of `value` see the latest of `value` and `definitions`, through new phis.
    ///
    /// Where none has run, the use gets an undefined value. With no `definitions`, this mends uses
    /// that `value` no longer dominates after an edit to the flow graph.
    pub fn repair_ssa(&mut self, value: impl Into<Inst>, definitions: &[Inst]) -> Result<()> {
        let value = value.into();
        let view = self.try_view(value)?;
        let (function, ty) = match (view.block().and_then(|block| block.function()), view.ty()) {
            (Some(function), Some(ty)) if ty.allows_phi() => (function, ty),
            _ => {
                return Err(view.error(
                    ErrorKind::Edit,
                    "it is not a value in a block that can pass through a phi",
                ));
            }
        };
        let mut all = FxHashSet::from_iter([value]);
        for other in definitions {
            let other = self.try_view(*other)?;
            if other.ty() != Some(ty)
                || other.block().is_none()
                || other.function() != Some(function)
            {
                return Err(other.error(
                    ErrorKind::Type,
                    format!("it is not of the type and function of `{view}`"),
                ));
            }
            all.insert(other.inst());
        }

        // For each user in a block with definitions, the last one before it.
        let (mut last_definitions, mut local) = (FxHashMap::default(), FxHashMap::default());
        let mut work: Vec<Block> = Vec::new();
        for block in [value].iter().chain(definitions).filter_map(|inst| self.view(*inst).block()) {
            if last_definitions.contains_key(&block.handle()) {
                continue;
            }
            let mut last = None;
            for inst in block.insts() {
                local.extend(
                    last.filter(|_| inst.op() != Op::Phi && inst.args().any(|arg| arg == view))
                        .map(|last| (inst.inst(), last)),
                );
                last = all.get(&inst.inst()).copied().or(last);
            }
            last_definitions.extend(last.map(|last| (block.handle(), last)));
            work.push(block.handle());
        }
        let frontiers = self.analysis::<DominanceFrontiers>(function.handle());
        let mut joins = FxHashSet::default();
        while let Some(block) = work.pop() {
            work.extend(frontiers.of(block).filter(|join| joins.insert(*join)));
        }
        let uses = view
            .uses()
            .filter_map(|found| Some((found.user().inst(), found.operand()?, needed_in(found)?)));
        let uses: Vec<(Inst, usize, Block)> = uses.collect();

        let dominators = self.analysis::<Dominators>(function.handle());
        let sources = joins.iter().chain(last_definitions.keys()).copied();
        let sources = NearestDominator::among(&dominators, sources);
        let (phis, unfilled) = Default::default();
        let mut reaching = Reaching {
            dominators: &dominators,
            original: value,
            ty: ty.handle(),
            joins,
            last_definitions,
            sources,
            phis,
            unfilled,
        };
        for (user, operand, block) in uses {
            let seen = match local.get(&user) {
                Some(definition) => *definition,
                None if self.view(user).op() == Op::Phi => reaching.at_end(self, block)?,
                None => reaching.at_start(self, block)?,
            };
            self.set_operand(user, operand, seen)?;
        }
        reaching.fill_phis(self, dominators.cfg())
    }

    /// Mends every use in a function that its definition does not dominate.
    ///
    /// A pointer or image, which cannot pass through a phi, is computed again beside its use.
    pub(super) fn repair_dominance(&mut self, function: Function) -> Result<()> {
        let dominators = self.analysis::<Dominators>(function);
        let is_broken = |value: View, found: Use| {
            value.block().zip(needed_in(found)).is_some_and(|(home, block)| {
                dominators.cfg().is_reachable(block) && !dominators.dominates(home.handle(), block)
            })
        };
        // Last first: computing a value again adds uses only to earlier ones.
        let values: Vec<Inst> = self
            .view(function)
            .insts()
            .rev()
            .filter(|view| view.ty().is_some())
            .map(View::inst)
            .collect();
        for value in values {
            let view = self.view(value);
            let broken = view.uses().filter(|found| is_broken(view, *found));
            let users: Vec<Inst> = broken.map(|found| found.user().inst()).collect();
            if users.is_empty() {
                continue;
            } else if view.ty().is_some_and(|ty| ty.allows_phi()) && !view.is_only_for_storing() {
                self.repair_ssa(value, &[])?;
                continue;
            }
            if !is_repeatable(view) || users.iter().any(|user| self.view(*user).op() == Op::Phi) {
                return Err(view.error(
                    ErrorKind::Unsupported,
                    "it can neither pass through a phi nor be computed again",
                ));
            }
            for user in users {
                let view = self.view(user);
                let place = match view.block().filter(|_| view.op().is_terminator()) {
                    Some(block) => Place::BeforeExit(block.handle()),
                    None => Place::Before(user),
                };
                let copy = self.copy(value, place, |same| same)?;
                self.copy_decorations(value, copy)?;
                self.remap_operands(user, |old| if old == value { copy } else { old })?;
            }
        }
        Ok(())
    }
}

/// Whether computing the value again elsewhere gives the same.
pub(super) fn is_repeatable(value: View<'_>) -> bool {
    match value.op() {
        Op::Load => value.loads_uniform_constant(),
        Op::Phi => false,
        _ => value.effects().is_pure(),
    }
}
