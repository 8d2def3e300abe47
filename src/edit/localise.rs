//! Making again the values that are [bound to their block](View::is_bound_to_block).

use crate::error::Result;
use crate::ir::{Block, Inst, Module, Place, View, operands};
use crate::semantics::MOST_COPIES;
use crate::spv::Op;
use rustc_hash::FxHashMap;

/// The stand-in that one block already has for each value of another.
pub(super) type StandIns = FxHashMap<Inst, Inst>;

/// Gives `block` a stand-in for each bound value that it uses from another block.
pub(crate) fn localise_block(module: &mut Module, block: Block) -> Result<()> {
    let insts = module.view(block).insts();
    let users = insts.filter(|user| user.args().any(View::is_bound_to_block));
    let mut stand_ins = StandIns::default();
    for user in users.map(View::inst).collect::<Vec<_>>() {
        localise_operands(module, user, &mut stand_ins)?;
    }
    Ok(())
}

/// [`localise_block`] for one instruction. Those in `stand_ins` come before it.
pub(super) fn localise_operands(
    module: &mut Module,
    user: Inst,
    stand_ins: &mut StandIns,
) -> Result<()> {
    // A stand-in may need stand-ins: a sampled image is made of loads, and either may be copied.
    let mut level = vec![user];
    for depth in 0..=2 * MOST_COPIES {
        // Further down, a stand-in that this call has made may stand after the one that needs it.
        let is_shared = depth == 0;
        for user in std::mem::take(&mut level) {
            let view = module.view(user);
            let Some(block) = view.block() else { continue };
            if view.op() == Op::Phi || view.debug_op().is_some() {
                continue;
            }
            let place = match view.op().is_terminator() {
                true => Place::BeforeExit(block.handle()),
                false => Place::Before(user),
            };
            let is_foreign = |arg: &View| arg.is_bound_to_block() && arg.block() != Some(block);
            for value in view.args().filter(is_foreign).map(View::inst).collect::<Vec<_>>() {
                let own = match stand_ins.get(&value).filter(|_| is_shared) {
                    Some(own) => *own,
                    None => {
                        let own = stand_in(module, value, place)?;
                        level.push(own);
                        stand_ins.extend(is_shared.then_some((value, own)));
                        own
                    }
                };
                module.remap_operands(user, |old| if old == value { own } else { old })?;
            }
        }
    }
    Ok(())
}

/// The value computed again at `place` or, if memory may have changed by then, a copy of it.
fn stand_in(module: &mut Module, value: Inst, place: Place) -> Result<Inst> {
    let view = module.view(value);
    let stand_in = if view.can_be_remade() {
        module.copy(value, place, |same| same)?
    } else {
        let ty = view.type_handle();
        module.insert(Place::After(value), Op::CopyObject, ty, operands![value])?
    };
    module.copy_decorations(value, stand_in)?;
    Ok(stand_in)
}
