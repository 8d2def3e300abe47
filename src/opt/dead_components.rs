//! Finds which components of each vector are read, and stops supplying the others.

use super::Options;
use super::simplify::{Freedom, freedom};
use spvgen::pass::{Changed, Context, ScratchTable, ScratchVec, Since};
use spvgen::spv::DecorationRole;
use spvgen::{Function, Inst, Module, Op, Result, View};

/// One bit for each component.
type Mask = u32;

struct Demand<'s> {
    masks: ScratchTable<'s, Mask>,
    work: ScratchVec<'s, Inst>,
}

pub fn run(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    let mut demand = Demand { masks: cx.table(), work: cx.vec() };
    cx.each_function_since(|module, function, since| match since {
        Since::OwnEdits => Ok(()),
        _ => demand.trim(module, function),
    })
}

/// The number of components, if the value is a vector with a bit for each.
fn lanes(value: View<'_>) -> Option<u32> {
    value
        .ty()
        .filter(|ty| ty.op() == Op::TypeVector)
        .map(|ty| ty.lanes())
        .filter(|count| (1..Mask::BITS).contains(count))
}

#[inline]
fn assembles_vector(inst: View<'_>) -> bool {
    matches!(inst.op(), Op::CompositeInsert | Op::CompositeConstruct | Op::VectorShuffle)
        && has_fixed_lanes(inst)
}

/// Where an operand's length is specialised, so is the place of each later component.
fn has_fixed_lanes(inst: View<'_>) -> bool {
    lanes(inst).is_some()
        && inst.args().all(|arg| arg.ty().is_some_and(|ty| ty.op() != Op::TypeVectorIdEXT))
}

fn is_lanewise(inst: View<'_>) -> bool {
    // A promise not to overflow holds for every component.
    inst.op().is_lanewise()
        && has_fixed_lanes(inst)
        && !inst.has_role(DecorationRole::Promise)
        && freedom(inst) != Freedom::None
}

/// What `inst` needs of each of its arguments, given what is needed of it.
fn needs(inst: View<'_>, wanted: Mask, mut each: impl FnMut(usize, View<'_>, Mask)) {
    let bit = |index: Option<u32>| index.and_then(|index| 1u32.checked_shl(index)).unwrap_or(0);
    let wanted = match inst.op() {
        Op::VectorShuffle => {
            let picks = inst.literals().zip(0..Mask::BITS).filter(|(_, at)| wanted >> at & 1 != 0);
            picks.fold(0u64, |mask, (index, _)| mask | 1u64.checked_shl(index).unwrap_or(0))
        }
        _ => wanted.into(),
    };
    let mut offset = 0u32;
    for (at, arg) in inst.args().enumerate() {
        let mask = match inst.op() {
            Op::CompositeInsert if at == 0 => {
                Mask::from(wanted as Mask & bit(inst.literal(2)) != 0)
            }
            Op::CompositeInsert => wanted as Mask & !bit(inst.literal(2)),
            Op::CompositeConstruct | Op::VectorShuffle => {
                let count = arg.ty().map_or(1, |ty| ty.lanes());
                let mask = wanted.unbounded_shr(offset) as Mask & !Mask::MAX.unbounded_shl(count);
                offset = offset.saturating_add(count);
                if count < Mask::BITS && offset <= u64::BITS { mask } else { Mask::MAX }
            }
            _ => wanted as Mask,
        };
        each(at, arg, mask);
    }
}

impl Demand<'_> {
    fn add(&mut self, value: View<'_>, mask: Mask) {
        if let Some(known) = self.masks.get_mut(value).filter(|known| mask & !**known != 0) {
            *known |= mask;
            self.work.push(value.inst());
        }
    }

    /// Notes what the users of a value need of it, where that does not depend on their own users.
    /// Unless that is everything, the others are put on `open`.
    fn ask_users<'m>(&mut self, value: View<'m>, open: &mut ScratchVec<'_, View<'m>>) {
        let (mut mask, count) = (0, open.len());
        for user in value.uses().map(|found| found.user()) {
            let picked = user.literal(1).filter(|_| user.op() == Op::CompositeExtract);
            match picked.and_then(|index| 1u32.checked_shl(index)) {
                Some(bit) => mask |= bit,
                None if assembles_vector(user) || is_lanewise(user) => open.push(user),
                None => {
                    mask = Mask::MAX;
                    open.truncate(count);
                    break;
                }
            }
        }
        self.masks.insert(value, mask);
        self.work.extend((mask != 0).then(|| value.inst()));
    }

    fn trim(&mut self, module: &mut Module, function: Function) -> Result<()> {
        let scratch = self.work.bump();
        let (mut candidates, mut open) = (ScratchVec::new_in(scratch), ScratchVec::new_in(scratch));
        self.masks.clear();
        for inst in module.view(function).insts().filter(|inst| assembles_vector(*inst)) {
            candidates.push(inst.inst());
            open.push(inst);
            while let Some(value) = open.pop() {
                if !self.masks.contains(value) {
                    self.ask_users(value, &mut open);
                }
            }
        }
        drop(open);
        while let Some(inst) = self.work.pop() {
            let wanted = self.masks.get(inst).copied().unwrap_or(0);
            needs(module.view(inst), wanted, |_, arg, mask| self.add(arg, mask));
        }

        for inst in candidates {
            // What nothing needs at all is left for `dead-code`.
            let Some(wanted) = self.masks.get(inst).copied().filter(|mask| *mask != 0) else {
                continue;
            };
            let all = !Mask::MAX.unbounded_shl(lanes(module.view(inst)).unwrap_or(0));
            if wanted & all == all && module.view(inst).op() != Op::VectorShuffle {
                continue;
            }
            let mut unneeded = smallvec::SmallVec::<[(usize, spvgen::Type); 4]>::new();
            let view = module.view(inst);
            needs(view, wanted & all, |at, arg, mask| {
                let is_shared = view.op() == Op::VectorShuffle && view.arg(0) == view.arg(1);
                let ty = arg.ty().filter(|_| mask == 0 && arg.block().is_some() && !is_shared);
                unneeded.extend(ty.map(|ty| (at, ty.handle())));
            });
            for (at, ty) in unneeded {
                let undefined = module.undef(ty)?;
                module.set_operand(inst, at, undefined)?;
            }
        }
        Ok(())
    }
}
