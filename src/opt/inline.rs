//! Inlining, from the top down so that a chain of calls costs its length and no more.

use super::Options;
use spvgen::analysis::CallGraph;
use spvgen::ir::{FunctionView, SideTable};
use spvgen::pass::{Changed, Context};
use spvgen::spv::{Decoration, FunctionControl, LinkageType};
use spvgen::transform::Inlining;
use spvgen::{ErrorKind, Function, Module, Result, View};

const DEFAULT_BUDGET: usize = 50_000;
/// Past this, no driver would take the result.
pub const MOST_FORCED: usize = 1 << 22;

pub fn run(cx: &mut Context<'_>, options: &Options) -> Result<Changed> {
    let module = cx.module_mut();
    if module.functions().nth(1).is_none() {
        return Ok(Changed::No);
    }
    let calls = module.module_analysis::<CallGraph>();
    let is_wanted = |callee: FunctionView| {
        let kept_apart = FunctionControl::DontInline | FunctionControl::OptNoneEXT;
        // A linker may yet replace a weak definition.
        callee.control() & kept_apart == FunctionControl::None
            && callee.linkage().is_none_or(|own| own.kind != LinkageType::WeakAMD)
            && !calls.is_recursive(callee.handle())
    };
    let mut changed = false;
    // Done once here, this need not be done to every copy.
    for function in calls.bottom_up() {
        let view = module.view(function);
        if is_wanted(view) && view.calls().nth(1).is_some() {
            changed |= try_merge_returns(module, function)?;
        }
    }
    let budget = options.inline_budget.unwrap_or(DEFAULT_BUDGET);
    let inlined = top_down(module, &calls, budget, |call| call.callee().is_some_and(is_wanted))?;
    Ok((changed || inlined).into())
}

/// Inlines the calls that another pass cannot do without, whatever the budget and `DontInline` say.
pub fn force(module: &mut Module, is_needed: impl Fn(View<'_>) -> bool) -> Result<bool> {
    if !module.functions().any(|function| function.calls().any(&is_needed)) {
        return Ok(false);
    }
    let calls = module.module_analysis::<CallGraph>();
    top_down(module, &calls, MOST_FORCED, |call| {
        is_needed(call) && call.callee().is_some_and(|own| !calls.is_recursive(own.handle()))
    })
}

fn top_down(
    module: &mut Module,
    calls: &CallGraph,
    mut budget: usize,
    is_wanted: impl Fn(View<'_>) -> bool,
) -> Result<bool> {
    let (mut sizes, mut changed) = (SideTable::new(), false);
    for caller in calls.bottom_up().rev() {
        let Some(view) = module.get(caller) else { continue };
        if sizes.contains(caller) && !view.is_used() && !view.has(Decoration::LinkageAttributes) {
            module.erase(caller)?;
            continue;
        }
        changed |= module.inline_calls(caller, |call| {
            let Some(callee) = call.callee().filter(|_| is_wanted(call)) else {
                return Inlining::Keep;
            };
            if callee.users().nth(1).is_none() && !callee.has(Decoration::LinkageAttributes) {
                return Inlining::Move;
            }
            let size = *sizes.get_or_insert_with(callee, || callee.insts().count());
            let Some(rest) = budget.checked_sub(size) else { return Inlining::Keep };
            budget = rest;
            Inlining::Copy
        })?;
    }
    Ok(changed)
}

pub fn remove_dont_inline(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    let module = cx.module_mut();
    let marked =
        module.functions().filter(|own| own.control().contains(FunctionControl::DontInline));
    let marked: Vec<_> = marked.map(|own| (own.inst(), own.control())).collect();
    for (function, control) in &marked {
        module.set_operand(*function, 0, control.without(FunctionControl::DontInline))?;
    }
    Ok((!marked.is_empty()).into())
}

pub fn merge_returns(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    cx.each_function(|module, function| try_merge_returns(module, function).map(drop))
}

fn try_merge_returns(module: &mut Module, function: Function) -> Result<bool> {
    match module.merge_returns(function) {
        Err(error) if error.kind() == ErrorKind::Unsupported => Ok(false),
        outcome => outcome,
    }
}
