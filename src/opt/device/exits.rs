//! Ways out of a function that some drivers and inliners cannot take.

use super::super::Options;
use rustc_hash::FxHashMap;
use spvgen::analysis::{CallGraph, Constructs};
use spvgen::ir::{BlockPlace, BlockView};
use spvgen::pass::{Changed, Context};
use spvgen::spv::FunctionControl;
use spvgen::{Function, Inst, Module, Op, Place, Result, View, operands};

/// Gives each kill that a continue construct can reach a function of its own.
pub fn wrap_kills(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    let module = cx.module_mut();
    let is_continuing = |call: View| {
        let place = call.block().zip(call.function());
        place.is_some_and(|(block, function)| {
            module
                .analysis::<Constructs>(function.handle())
                .continuing_loop(block.handle())
                .is_some()
        })
    };
    let called = module.functions().filter(|own| own.calls().any(is_continuing));
    let reached =
        module.module_analysis::<CallGraph>().reachable_functions(called.map(|own| own.handle()));
    let blocks = reached.into_iter().flat_map(|own| module.view(own).blocks());
    // A function that does nothing else is a wrapper already.
    let is_wrapped = |block: &BlockView| {
        block.insts().count() == 1
            && block.function().and_then(|own| own.entry_block()) == Some(*block)
    };
    let exits = blocks.filter(|own| !is_wrapped(own)).filter_map(BlockView::terminator);
    let kills = exits.filter(|own| matches!(own.op(), Op::Kill | Op::TerminateInvocation));
    let kills: Vec<(Inst, Op)> = kills.map(|own| (own.inst(), own.op())).collect();
    let mut wrappers = FxHashMap::<Op, Function>::default();
    for &(kill, op) in &kills {
        let void = module.void_type()?;
        if let std::collections::hash_map::Entry::Vacant(place) = wrappers.entry(op) {
            let ty = module.function_type(void, &[])?;
            let wrapper = *place.insert(module.add_function(ty, FunctionControl::None)?);
            let block = module.add_block(BlockPlace::EndOf(wrapper))?;
            module.insert(Place::EndOf(block), op, None, &[])?;
        }
        module.insert(
            Place::Before(kill),
            Op::FunctionCall,
            Some(void),
            operands![wrappers[&op]],
        )?;
        if !make_return(module, kill)? {
            module.redefine(kill, Op::Unreachable, None, &[])?;
        }
    }
    Ok((!kills.is_empty()).into())
}

/// Makes each `OpUnreachable` in a loop a return, which is as good where nothing comes.
pub fn replace_unreachable(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    cx.each_function(|module, function| {
        let constructs = module.analysis::<Constructs>(function);
        let in_loops = constructs.order().filter(|own| {
            constructs.enclosing_loop(*own).is_some() && constructs.continuing_loop(*own).is_none()
        });
        let exits = in_loops.filter_map(|own| module.view(own).terminator());
        let dead_ends: Vec<Inst> =
            exits.filter(|own| own.op() == Op::Unreachable).map(View::inst).collect();
        dead_ends.into_iter().try_for_each(|own| make_return(module, own).map(drop))
    })
}

/// Turns a terminator into a return of nothing in particular, if the function's type has that.
fn make_return(module: &mut Module, exit: Inst) -> Result<bool> {
    match module.view(exit).function().map(|own| own.return_type()) {
        Some(ty) if ty.op() == Op::TypeVoid => module.redefine(exit, Op::Return, None, &[])?,
        Some(ty) if ty.allows_phi() => {
            let value = module.undef(ty.handle())?;
            module.redefine(exit, Op::ReturnValue, None, operands![value])?;
        }
        _ => return Ok(false),
    }
    Ok(true)
}
