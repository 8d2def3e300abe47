//! Runs both arms of a small selection, and chooses between their results with `OpSelect`.

use super::Options;
use smallvec::SmallVec;
use spvgen::ir::{BlockView, TypeView};
use spvgen::pass::{Changed, Context};
use spvgen::spv::SelectionControl;
use spvgen::{Block, Inst, Module, Op, Operand, Place, Result, Version, View, operands};

/// The most instructions that are run whichever way the branch would go.
const MOST_HOISTED: usize = 8;
const MOST_HOISTED_IF_FLATTENED: usize = 64;
const MOST_BLOCKS: usize = 32;

/// A selection whose arms are straight lines to its merge block.
struct Diamond {
    merge: Block,
    condition: Inst,
    /// The block from which the true arm enters the merge block.
    true_exit: Block,
    blocks: SmallVec<[Inst; 2]>,
    hoisted: SmallVec<[Inst; 8]>,
}

pub fn run(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    cx.each_function(|module, function| {
        let headers = module.view(function).blocks().filter(|block| block.merge_inst().is_some());
        // Inner selections first, which straightens the arms of the outer ones.
        for header in headers.map(BlockView::handle).collect::<Vec<_>>().into_iter().rev() {
            if let Some(diamond) = module.get(header).and_then(find) {
                convert(module, header, &diamond)?;
            }
        }
        Ok(())
    })
}

fn is_selectable(ty: TypeView<'_>) -> bool {
    let is_simple = matches!(ty.scalar().op(), Op::TypeBool | Op::TypeInt | Op::TypeFloat);
    (is_simple
        || (ty.module().version() >= Version::V1_4
            && matches!(ty.op(), Op::TypeMatrix | Op::TypeStruct | Op::TypeArray)))
        && ty.allows_phi()
}

fn find(header: BlockView<'_>) -> Option<Diamond> {
    let control: SelectionControl =
        header.merge_inst().filter(|merge| merge.op() == Op::SelectionMerge)?.enumerant(1)?;
    let [condition, yes, no] = header.terminator()?.views_of(Op::BranchConditional)?;
    let merge = header
        .merge_block()
        .filter(|merge| *merge != header && merge.predecessors().take(3).count() == 2)?;
    let most = if control.contains(SelectionControl::Flatten) {
        MOST_HOISTED_IF_FLATTENED
    } else {
        MOST_HOISTED
    };
    if control.contains(SelectionControl::DontFlatten)
        || yes == no
        || !merge.phis().all(|phi| phi.ty().is_some_and(is_selectable) && phi.operand_count() == 4)
    {
        return None;
    }
    let (mut blocks, mut hoisted) = (SmallVec::new(), SmallVec::new());
    let mut follow = |first: View| {
        let (mut last, mut block) = (header, first.as_block()?);
        while block != merge {
            let [next] = block.terminator()?.views_of(Op::Branch).filter(|_| {
                block.users().all(|user| user.op() == Op::Phi || user.block() == Some(last))
            })?;
            for inst in block.insts().filter(|inst| !inst.op().is_terminator()) {
                (hoisted.len() < most && inst.is_speculatable())
                    .then(|| hoisted.push(inst.inst()))?;
            }
            (blocks.len() < MOST_BLOCKS && block != header).then(|| blocks.push(block.inst()))?;
            (last, block) = (block, next.as_block()?);
        }
        Some(last.handle())
    };
    let true_exit = follow(yes)?;
    follow(no)?;
    Some(Diamond { merge: merge.handle(), condition: condition.inst(), true_exit, blocks, hoisted })
}

fn convert(module: &mut Module, header: Block, diamond: &Diamond) -> Result<()> {
    let place = Place::BeforeExit(header);
    diamond.hoisted.iter().try_for_each(|inst| module.move_to(*inst, place))?;
    for phi in module.view(diamond.merge).phis().map(View::inst).collect::<Vec<_>>() {
        let view = module.view(phi);
        let (Some(ty), Some(first), Some(second)) = (view.ty(), view.arg(0), view.arg(2)) else {
            continue;
        };
        let [yes, no] = if view.operand(1) == Some(diamond.true_exit.into()) {
            [first, second]
        } else {
            [second, first]
        }
        .map(View::inst);
        let (lanes, ty, mut condition) = (ty.lanes(), ty.handle(), diamond.condition);
        if lanes > 1 && module.version() < Version::V1_4 {
            let bool = module.bool_type()?;
            let bools = module.vector_type(bool, lanes)?;
            let copies = vec![Operand::Id(condition); lanes.min(u16::MAX.into()) as usize];
            condition = module.insert(place, Op::CompositeConstruct, Some(bools), &copies)?;
        }
        module.redefine(phi, Op::Select, Some(ty), operands![condition, yes, no])?;
        module.move_to(phi, place)?;
    }
    let view = module.view(header);
    let (Some(merge), Some(branch)) =
        (view.merge_inst().map(View::inst), view.terminator().map(View::inst))
    else {
        return Ok(());
    };
    module.redefine(branch, Op::Branch, None, operands![diamond.merge])?;
    module.erase(merge)?;
    module.erase_all(&diamond.blocks)
}
