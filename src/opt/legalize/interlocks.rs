//! A fragment shader must begin and end its critical section exactly once, and HLSL front ends put
//! one around every access to a rasterizer-ordered view.

use super::super::{Options, emit, inline};
use spvgen::analysis::{CallGraph, Constructs};
use spvgen::ir::SideTable;
use spvgen::pass::{Changed, Context};
use spvgen::{Block, Function, Inst, Module, Op, Place, Result, View};

const BEGIN: Op = Op::BeginInvocationInterlockEXT;
const END: Op = Op::EndInvocationInterlockEXT;

fn is_interlock(inst: View<'_>) -> bool {
    matches!(inst.op(), BEGIN | END)
}

pub fn run(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    let module = cx.module_mut();
    let all = emit::find(module, is_interlock);
    if all.is_empty() {
        return Ok(Changed::No);
    }
    let (calls, mut locking) = (module.module_analysis::<CallGraph>(), SideTable::new());
    let mut work =
        Vec::from_iter(all.iter().filter_map(|own| Some(module.view(*own).function()?.handle())));
    while let Some(function) = work.pop() {
        if locking.insert(function, ()).is_none() {
            work.extend(calls.callers(function));
        }
    }
    let mut changed =
        inline::force(module, |call| call.callee().is_some_and(|own| locking.contains(own)))?;
    for function in Vec::from_iter(module.entry_points().map(|entry| entry.function().handle())) {
        changed |= locking.contains(function) && enclose(module, function)?;
    }
    Ok(changed.into())
}

/// The blocks in structured order, each with whether every invocation runs it just once.
fn blocks_in_order(module: &Module, function: Function) -> Vec<(Block, bool)> {
    let constructs = module.analysis::<Constructs>(function);
    let runs_once =
        |own| constructs.innermost(own).is_none() && module.view(own).continue_target().is_none();
    constructs.order().map(|own| (own, runs_once(own))).collect()
}

/// Each interlock, with the place of its block.
fn interlocks(module: &Module, blocks: &[(Block, bool)]) -> Vec<(Inst, Op, usize)> {
    let insts = blocks
        .iter()
        .enumerate()
        .flat_map(|(at, (block, _))| module.view(*block).insts().map(move |own| (own, at)));
    insts
        .filter(|(own, _)| is_interlock(*own))
        .map(|(own, at)| (own.inst(), own.op(), at))
        .collect()
}

/// Makes one critical section that covers them all.
fn enclose(module: &mut Module, function: Function) -> Result<bool> {
    let blocks = blocks_in_order(module, function);
    let returns = |(block, _): &(Block, bool)| {
        module.view(*block).terminator().is_some_and(|own| own.op().is_return())
    };
    if let [(_, BEGIN, first), (_, END, last)] = interlocks(module, &blocks)[..]
        && blocks[first].1
        && blocks[last].1
        && !blocks[..last].iter().any(returns)
    {
        return Ok(false);
    }
    module.merge_returns(function)?;
    let blocks = blocks_in_order(module, function);
    let all = interlocks(module, &blocks);
    let (Some(&(first, _, from)), Some(&(last, _, to))) = (all.first(), all.last()) else {
        return Ok(true);
    };
    let before = blocks[..from].iter().rfind(|(_, once)| *once).filter(|_| !blocks[from].1);
    let after = blocks[to..].iter().find(|(_, once)| *once).filter(|_| !blocks[to].1);
    module.insert(
        before.map_or(Place::Before(first), |(own, _)| Place::BeforeExit(*own)),
        BEGIN,
        None,
        &[],
    )?;
    module.insert(
        after.map_or(Place::After(last), |(own, _)| Place::BodyOf(*own)),
        END,
        None,
        &[],
    )?;
    module.erase_all(&Vec::from_iter(all.iter().map(|(own, ..)| *own))).map(|()| true)
}
