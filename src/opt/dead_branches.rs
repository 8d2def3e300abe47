//! Folds branches whose outcome is known, and dissolves loops that cannot repeat.

use super::Options;
use spvgen::analysis::{Construct, ConstructKind, Constructs};
use spvgen::ir::BlockView;
use spvgen::pass::{Changed, Context};
use spvgen::spv::SelectionControl;
use spvgen::{Block, Function, Inst, Module, Op, Operand, Result, View, operands};

pub fn run(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    cx.each_function(|module, function| {
        if module.view(function).blocks().nth(1).is_none() {
            return Ok(());
        }
        if !module.fold_branches(function, known_target)? {
            module.remove_unreachable_blocks(function)?;
        }
        if dissolve_loops(module, function)? {
            module.remove_unreachable_blocks(function)?;
            module.fold_branches(function, known_target)?;
        }
        Ok(())
    })
}

/// Where a conditional branch or switch goes if its first operand has these bits.
pub fn target_for(branch: View<'_>, bits: u64) -> Option<Block> {
    let target = match branch.op() {
        Op::BranchConditional => branch.arg(if bits != 0 { 1 } else { 2 })?,
        Op::Switch => {
            let wanted = branch.arg(0)?.ty()?.literal_for(bits)?;
            let mut rest = branch.operands().skip(2).skip_while(|operand| *operand != wanted);
            match rest.nth(1).as_ref().and_then(Operand::id) {
                Some(case) => branch.module().view(case),
                None => branch.arg(1)?,
            }
        }
        _ => return None,
    };
    target.as_block().map(BlockView::handle)
}

fn known_target(block: BlockView<'_>) -> Option<Block> {
    let first = block.successors().next()?;
    if block.successors().all(|target| target == first) {
        return Some(first.handle());
    }
    let branch = block.terminator()?;
    target_for(branch, branch.arg(0)?.constant_bits()?)
}

/// A loop whose back edge is never taken.
struct Once {
    header: Block,
    latch: Block,
    /// The block that exits from nested constructs lead to: the merge block or the continue target.
    landing: Block,
    exit: Block,
}

fn dissolve_loops(module: &mut Module, function: Function) -> Result<bool> {
    let has_loops = module.view(function).blocks().any(|block| block.continue_target().is_some());
    if !has_loops || !module.is_structured() {
        return Ok(false);
    }
    let constructs = module.analysis::<Constructs>(function);
    let loops = constructs
        .order()
        .filter_map(|block| constructs.headed_by(block))
        .filter(|own| own.kind == ConstructKind::Loop);
    // Such a function keeps its unreachable blocks, which dissolving would leave invalid.
    let never_closes = |own: Construct| {
        let is_reached = |block| constructs.cfg().is_reachable(block);
        own.continue_target.is_some_and(is_reached)
            && !latch(&constructs, own).is_some_and(is_reached)
    };
    if loops.clone().any(never_closes) {
        return Ok(false);
    }
    let found: Vec<Once> = loops.filter_map(|own| runs_once(module, &constructs, own)).collect();
    for once in &found {
        dissolve(module, once)?;
    }
    Ok(!found.is_empty())
}

fn latch(constructs: &Constructs, own: Construct) -> Option<Block> {
    constructs.cfg().predecessors(own.header).find(|source| constructs.contains(own, *source))
}

fn runs_once(module: &Module, constructs: &Constructs, own: Construct) -> Option<Once> {
    let (cfg, continue_target) = (constructs.cfg(), own.continue_target?);
    let latch = latch(constructs, own)?;
    if cfg.is_reachable(latch) && known_target(module.view(latch)) != Some(own.merge) {
        return None;
    }
    let sources = |target: Block| {
        cfg.predecessors(target).filter(move |source| {
            *source != latch && cfg.is_reachable(*source) && constructs.contains(own, *source)
        })
    };
    let falls_through = |source: Block| {
        cfg.successors(source).len() == 1
            && (source == own.header || constructs.innermost(source) == Some(own))
    };
    // A switch has one landing place, so breaks and continues cannot both be kept.
    let landing = match continue_target {
        _ if sources(continue_target).all(falls_through) => own.merge,
        _ if sources(own.merge).next().is_none() => continue_target,
        _ => return None,
    };
    // From inside another switch, it could no longer be reached.
    let is_direct = |source: Block| {
        source == own.header
            || (constructs.enclosing_breakable(source) == Some(own)
                && module.view(source).terminator().is_some_and(|last| last.op() != Op::Switch))
    };
    sources(landing).all(is_direct).then_some(Once {
        header: own.header,
        latch,
        landing,
        exit: own.merge,
    })
}

/// Makes the loop a switch with only a default, which folding removes if nothing breaks out of it.
fn dissolve(module: &mut Module, once: &Once) -> Result<()> {
    let terminator =
        |module: &Module, block: Block| module.view(block).terminator().map(View::inst);
    let (Some(back_edge), Some(first_branch)) =
        (terminator(module, once.latch), terminator(module, once.header))
    else {
        return Ok(());
    };
    let reaches_exit = module.view(once.latch).successors().any(|next| next.handle() == once.exit);
    match reaches_exit {
        true => module.redefine(back_edge, Op::Branch, None, operands![once.exit])?,
        false => module.redefine(back_edge, Op::Unreachable, None, &[])?,
    }
    let body = module.split_block(first_branch)?;
    let merge: Option<Inst> = module.view(once.header).merge_inst().map(View::inst);
    let (Some(merge), Some(branch)) = (merge, terminator(module, once.header)) else {
        return Ok(());
    };
    let uint = module.int_type(32, false)?;
    let zero = module.constant_from_bits(uint, 0)?;
    module.redefine(
        merge,
        Op::SelectionMerge,
        None,
        operands![once.landing, SelectionControl::None],
    )?;
    module.redefine(branch, Op::Switch, None, operands![zero, body])
}
