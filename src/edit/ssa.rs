//! Restoring SSA form after definitions or edges were added.

use super::values::copy_value_decorations;
use crate::analysis::{Dominators, Placement, Reaching};
use crate::error::{ErrorKind, Result};
use crate::ir::{Block, Function, Inst, Module, Place, Type, Use, View, operands};
use crate::semantics::is_repeatable;
use crate::spv::Op;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// The block at whose end, or in which, a use needs its value.
pub(super) fn needed_in(found: Use<'_>) -> Option<Block> {
    let user = found.user();
    match user.op() {
        Op::Phi => Some(user.arg(found.operand()? + 1)?.as_block()?.handle()),
        _ => Some(user.block()?.handle()),
    }
}

/// [`Placement::of`] for an edit that cannot give up.
pub(crate) fn place_fully(
    module: &Module,
    function: Function,
    writers: &[Block],
    readers: &[Block],
) -> Placement {
    Placement::of(module, function, writers, readers, &mut { usize::MAX })
        .expect("the steps cannot run out")
}

/// The instructions for the writes and phis of a [`Placement`].
pub(crate) struct PlacedValues<'a> {
    pub(crate) ty: Type,
    pub(crate) written: &'a [Inst],
    pub(crate) phis: &'a [Inst],
}

impl PlacedValues<'_> {
    pub(crate) fn get(&self, module: &mut Module, reaching: Reaching) -> Result<Inst> {
        match reaching {
            Reaching::Nothing => module.undef(self.ty),
            Reaching::Write(at) => Ok(self.written[at]),
            Reaching::Phi(at) => Ok(self.phis[at]),
        }
    }

    pub(crate) fn fill_phis(&self, module: &mut Module, placement: &Placement) -> Result<()> {
        placement.phis.iter().zip(self.phis).try_for_each(|(placed, phi)| {
            placed.incoming.iter().try_for_each(|(reaching, from)| {
                let value = self.get(module, *reaching)?;
                module.push_operands(*phi, operands![value, *from])
            })
        })
    }
}

/// Refuses unless `value` has been computed whenever control reaches `user`.
pub(super) fn check_available(module: &Module, value: View<'_>, user: View<'_>) -> Result<()> {
    let is_available = match (value.function(), value.block().zip(user.block())) {
        (None, _) => true,
        (function, _) if function != user.function() => false,
        (_, None) => true,
        (_, Some((home, block))) if home == block => {
            std::iter::successors(Some(user), |at| at.next()).all(|later| later != value)
        }
        (Some(function), Some((home, block))) => {
            let dominators = module.analysis::<Dominators>(function.handle());
            dominators.dominates(home.handle(), block.handle())
                || !dominators.cfg().is_reachable(block.handle())
        }
    };
    match is_available {
        true => Ok(()),
        false => value.refuse(ErrorKind::Edit, format!("it is not computed before `{user}`")),
    }
}

pub(crate) fn repair_ssa(module: &mut Module, value: Inst, definitions: &[Inst]) -> Result<()> {
    let view = module.try_view(value)?;
    let (function, ty) = match (view.block().and_then(|block| block.function()), view.ty()) {
        (Some(function), Some(ty)) if ty.allows_phi() => (function, ty),
        _ => {
            return view.refuse(
                ErrorKind::Edit,
                "it is not a value in a block that can pass through a phi",
            );
        }
    };
    let mut all = FxHashSet::from_iter([value]);
    for other in definitions {
        let other = module.try_view(*other)?;
        if other.ty() != Some(ty) || other.block().is_none() || other.function() != Some(function) {
            return other.refuse(
                ErrorKind::Type,
                format!("it is not of the type and function of `{view}`"),
            );
        }
        all.insert(other.inst());
    }

    // For each user in a block with definitions, the last one before it.
    let (mut writers, mut local) =
        (IndexMap::<_, _, FxBuildHasher>::default(), FxHashMap::default());
    for block in [value].iter().chain(definitions).filter_map(|inst| module.view(*inst).block()) {
        writers.entry(block.handle()).or_insert_with(|| {
            let mut last = None;
            for inst in block.insts() {
                let reads = inst.op() != Op::Phi && inst.args().any(|arg| arg == view);
                local.extend(last.filter(|_| reads).map(|last| (inst.inst(), last)));
                last = all.get(&inst.inst()).copied().or(last);
            }
            last.unwrap_or(value)
        });
    }
    let (mut places, mut readers) = (Vec::new(), Vec::new());
    for found in view.uses() {
        let Some((operand, block)) = found.operand().zip(needed_in(found)) else { continue };
        let user = found.user();
        let own = if user.op() == Op::Phi { writers.get(&block) } else { local.get(&user.inst()) };
        places.push((user.inst(), operand, own.copied().ok_or(readers.len())));
        readers.extend(own.is_none().then_some(block));
    }

    let (blocks, written): (Vec<Block>, Vec<Inst>) = writers.into_iter().unzip();
    let (ty, placement) = (ty.handle(), place_fully(module, function.handle(), &blocks, &readers));
    let mut phis = Vec::new();
    for phi in &placement.phis {
        let phi = module.insert(Place::StartOf(phi.block), Op::Phi, Some(ty), &[])?;
        copy_value_decorations(module, value, phi)?;
        phis.push(phi);
    }
    let values = PlacedValues { ty, written: &written, phis: &phis };
    for (user, operand, own) in places {
        let seen = own.or_else(|read| values.get(module, placement.reads[read]))?;
        module.set_operand(user, operand, seen)?;
    }
    values.fill_phis(module, &placement)
}

pub(super) fn passes_through_phi(value: View<'_>) -> bool {
    value.ty().is_some_and(|ty| ty.allows_phi()) && !value.is_only_for_storing()
}

/// Mends every use in a function that its definition does not dominate.
///
/// A pointer or image, which cannot pass through a phi, is computed again beside its use.
pub(super) fn repair_dominance(module: &mut Module, function: Function) -> Result<()> {
    let dominators = module.analysis::<Dominators>(function);
    let is_broken = |value: View, found: Use| {
        value.block().zip(needed_in(found)).is_some_and(|(home, block)| {
            dominators.cfg().is_reachable(block) && !dominators.dominates(home.handle(), block)
        })
    };
    // Last first: computing a value again adds uses only to earlier ones.
    let values: Vec<Inst> = module
        .view(function)
        .insts()
        .rev()
        .filter(|view| view.ty().is_some())
        .map(View::inst)
        .collect();
    for value in values {
        let view = module.view(value);
        let broken = view.uses().filter(|found| is_broken(view, *found));
        let users: Vec<Inst> = broken.map(|found| found.user().inst()).collect();
        if users.is_empty() {
            continue;
        } else if passes_through_phi(view) {
            repair_ssa(module, value, &[])?;
            continue;
        }
        if !is_repeatable(view) || users.iter().any(|user| module.view(*user).op() == Op::Phi) {
            return view.refuse(
                ErrorKind::Unsupported,
                "it can neither pass through a phi nor be computed again",
            );
        }
        for user in users {
            let view = module.view(user);
            let place = match view.block().filter(|_| view.op().is_terminator()) {
                Some(block) => Place::BeforeExit(block.handle()),
                None => Place::Before(user),
            };
            let copy = module.copy(value, place, |same| same)?;
            module.copy_decorations(value, copy)?;
            module.remap_operands(user, |old| if old == value { copy } else { old })?;
        }
    }
    Ok(())
}
