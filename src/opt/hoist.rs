//! Moves what is the same in every iteration out of as many loops as it can.

use super::Options;
use spvgen::analysis::{Dominators, Loop, Loops, Memories, Memory};
use spvgen::pass::{Changed, Context};
use spvgen::spv::StorageClass;
use spvgen::{Op, Place, Result, View};

pub fn run(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    let mut memories = Memories::new(cx.module());
    cx.each_function(|module, function| {
        let loops = module.analysis::<Loops>(function);
        for block in module.analysis::<Dominators>(function).preorder() {
            let Some(innermost) = loops.innermost(block) else { continue };
            for inst in module.view(block).insts().handles() {
                let view = module.view(inst);
                if !view.is_speculatable() && !reads_what_is_always_there(view, &mut memories) {
                    continue;
                }
                let is_invariant = |around: &Loop| {
                    view.args().filter_map(View::block).all(|home| !around.contains(home.handle()))
                };
                let left = std::iter::successors(Some(innermost), |around| around.parent());
                let entrance = left.take_while(is_invariant).filter_map(|own| own.entering_block());
                if let Some(entrance) = entrance.last() {
                    module.move_to(inst, Place::BeforeExit(entrance))?;
                }
            }
        }
        Ok(())
    })
}

/// A descriptor need not be bound if the loop never runs, but inputs and push constants exist.
fn reads_what_is_always_there(load: View<'_>, memories: &mut Memories) -> bool {
    let Some([pointer]) = load.views_of(Op::Load) else { return false };
    let is_in_range = pointer.op() == Op::Variable
        || (pointer.is_speculatable()
            && pointer.arg(0).is_some_and(|own| own.op() == Op::Variable));
    matches!(pointer.storage_class(), Some(StorageClass::Input | StorageClass::PushConstant))
        && is_in_range
        && !load.effects().writes()
        && memories.of(pointer) == Memory::ReadOnly
}
