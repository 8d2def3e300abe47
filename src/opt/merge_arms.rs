//! Does once what both arms of a selection do: computing before it, and storing after it.

use super::Options;
use rustc_hash::{FxHashMap, FxHashSet, FxHasher};
use spvgen::analysis::{Cfg, Memories, Memory};
use spvgen::ir::BlockView;
use spvgen::pass::{Changed, Context};
use spvgen::spv::{SelectionControl, StorageClass};
use spvgen::{Block, Inst, Module, Op, Place, Result, View, operands};
use std::hash::Hasher;

/// An instruction is hashed again for each operand that moves, so wider ones are left alone.
const MOST_OPERANDS: usize = 16;

pub fn run(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    let mut memories = None;
    cx.each_function(|module, function| {
        let headers = module.view(function).blocks().filter(|block| arms(*block).is_some());
        // Inner selections first, whose work may then be common to the outer arms.
        for header in Vec::from_iter(headers.map(BlockView::handle)).into_iter().rev() {
            let memories = memories.get_or_insert_with(|| Memories::new(module));
            // Where nothing leads, a value may be used before its definition.
            let cfg = module.analysis::<Cfg>(function);
            if cfg.is_reachable(header) {
                hoist(module, header, memories)?;
            }
            if module.view(header).merge_block().is_some_and(|own| cfg.is_reachable(own.handle())) {
                let mut sunk = None;
                while let Some(store) = sink(module, header, sunk, memories)? {
                    sunk = Some(store);
                }
            }
        }
        Ok(())
    })
}

/// The first blocks of a selection's two arms, if only its header leads to them.
fn arms(header: BlockView<'_>) -> Option<[BlockView<'_>; 2]> {
    let merge = header.merge_inst().filter(|merge| merge.op() == Op::SelectionMerge)?;
    let [_, yes, no] = header.terminator()?.views_of(Op::BranchConditional)?;
    let is_kept = merge.enumerant::<SelectionControl>(1)?.contains(SelectionControl::DontFlatten);
    let is_own = |arm: &BlockView| {
        arm.users().all(|user| user.op() == Op::Phi || Some(user) == header.terminator())
    };
    Some([yes.as_block()?, no.as_block()?])
        .filter(|arms| !is_kept && yes != no && arms.iter().all(is_own))
}

/// Whether it gives the same result before the branch, and says nothing of itself.
fn is_movable(inst: View<'_>, memories: &mut Memories) -> bool {
    let is_fixed_load = |[pointer]: [View; 1]| {
        let base = pointer.arg(0).filter(|_| pointer.is_speculatable()).unwrap_or(pointer);
        base.op() == Op::Variable
            && !inst.effects().writes()
            && inst.ty().is_some_and(|ty| ty.allows_phi())
            && memories.of(pointer) == Memory::ReadOnly
    };
    inst.decorations().next().is_none()
        && (inst.is_speculatable() || inst.views_of(Op::Load).is_some_and(is_fixed_load))
}

fn key(inst: View<'_>) -> u64 {
    let mut hasher = FxHasher::with_seed(inst.op().0.into());
    inst.hash_operands(&mut hasher);
    hasher.finish()
}

fn hoist(module: &mut Module, header: Block, memories: &mut Memories) -> Result<()> {
    let Some([yes, no]) = arms(module.view(header)) else { return Ok(()) };
    // What follows a call may never run.
    let certain = |arm: BlockView| {
        let insts = arm.insts().take_while(|own| own.op() != Op::FunctionCall);
        Vec::from_iter(insts.filter(|own| own.operand_count() <= MOST_OPERANDS).map(View::inst))
    };
    let (firsts, seconds, yes) = (certain(yes), certain(no), yes.handle());
    let is_certain: FxHashSet<Inst> = seconds.iter().copied().collect();
    let is_ready =
        |own: View| own.args().all(|arg| arg.block().is_none_or(|it| it.handle() != yes));
    let mut by_key: FxHashMap<u64, Inst> =
        seconds.iter().map(|own| (key(module.view(*own)), *own)).collect();
    for first in firsts {
        let view = module.view(first);
        let twin = by_key.get(&key(view)).and_then(|own| module.get(*own)).filter(|twin| {
            (twin.op(), twin.ty()) == (view.op(), view.ty()) && twin.has_operands_of(view)
        });
        let Some(twin) = twin.filter(|twin| {
            is_ready(view) && is_movable(view, memories) && is_movable(*twin, memories)
        }) else {
            continue;
        };
        let users = twin.users().filter(|user| is_certain.contains(&user.inst()));
        let (users, twin) = (Vec::from_iter(users.map(View::inst)), twin.inst());
        module.move_to(first, Place::BeforeExit(header))?;
        module.replace(twin, first)?;
        // Their operands have changed, and so may now be those of the other arm.
        by_key.extend(users.into_iter().map(|user| (key(module.view(user)), user)));
    }
    Ok(())
}

/// Makes one store, before the one that was `sunk` last, of two that end the arms and go to one place.
fn sink(
    module: &mut Module,
    header: Block,
    sunk: Option<Inst>,
    memories: &mut Memories,
) -> Result<Option<Inst>> {
    let Some((merge, [first, second])) = last_stores(module.view(header), memories) else {
        return Ok(None);
    };
    let (Some([pointer, yes]), Some([_, no])) =
        (first.args_of(Op::Store), second.args_of(Op::Store))
    else {
        return Ok(None);
    };
    let (Some(from_yes), Some(from_no)) = (first.block(), second.block()) else { return Ok(None) };
    let (ty, entries) = (module.view(yes).type_handle(), operands![yes, from_yes, no, from_no]);
    let (first, second) = (first.inst(), second.inst());
    let value =
        if yes == no { yes } else { module.insert(Place::StartOf(merge), Op::Phi, ty, entries)? };
    let place = sunk.map_or(Place::BodyOf(merge), Place::Before);
    let store = module.insert(place, Op::Store, None, operands![pointer, value])?;
    module.erase_all(&[first, second]).map(|()| Some(store))
}

/// The merge block, and the plain stores to one private place with which both ways to it end.
fn last_stores<'m>(
    header: BlockView<'m>,
    memories: &mut Memories,
) -> Option<(Block, [View<'m>; 2])> {
    let merge = header.merge_block().filter(|own| own.continue_target().is_none())?;
    let mut stores = merge.predecessors().map(|source| {
        let last = source.terminator().filter(|own| own.op() == Op::Branch)?;
        last.prev().filter(|own| own.op() == Op::Store && own.operand_count() == 2)
    });
    let (Some(Some(first)), Some(Some(second)), None) =
        (stores.next(), stores.next(), stores.next())
    else {
        return None;
    };
    let pointer = first.arg(0).filter(|own| Some(*own) == second.arg(0))?;
    let is_plain = |store: View| {
        store.arg(1).is_some_and(|value| {
            value.ty() == pointer.pointee()
                && value.ty().is_some_and(|ty| ty.allows_phi())
                && value.decorations().next().is_none()
        })
    };
    let is_private = matches!(
        pointer.storage_class()?,
        StorageClass::Function | StorageClass::Private | StorageClass::Output
    );
    (is_private
        && is_plain(first)
        && is_plain(second)
        && matches!(memories.of(pointer), Memory::Variable(_)))
    .then(|| (merge.handle(), [first, second]))
}
