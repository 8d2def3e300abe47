//! Inlining calls.

use super::clone::{clone_blocks, clone_function};
use super::inline_scopes::InlinedScopes;
use super::localise::localise_block;
use super::prune::remove_unreachable_blocks;
use super::returns::{check_returns, has_single_exit, merge_returns};
use super::split::{add_selection_merge, append_branch, check_splittable, split_only};
use super::values::{copy_value_decorations, forward_value, non_uniform_copy};
use crate::analysis::Constructs;
use crate::error::{ErrorKind, Result};
use crate::ir::{
    Block, BlockPlace, BlockView, Function, FunctionView, Inst, Module, Place, SideTable, UseKind,
    View, operands,
};
use crate::spv::limits::MOST_NESTED;
use crate::spv::{
    DebugOp, Decoration, DecorationRole, FunctionControl, FunctionParameterAttribute, Op,
};
use rustc_hash::FxHashMap;

/// What [`Module::inline_calls`] does with one call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Inlining {
    /// Leaves the call.
    Keep,
    /// Copies the callee's body, and keeps the callee.
    Copy,
    /// Takes the callee's body and erases the callee. If anything else uses it, this copies instead.
    Move,
}

/// Whether control leaves the function here other than by returning.
fn aborts(last: &View<'_>) -> bool {
    !last.op().is_branch() && !last.op().is_return()
}

fn terminators(function: FunctionView<'_>) -> impl Iterator<Item = View<'_>> {
    function.blocks().filter_map(BlockView::terminator)
}

fn lead_to(module: &mut Module, block: Block, target: Block) -> Result<()> {
    let branch = module.view(block).terminator().map(View::inst);
    branch.map_or(Ok(()), |branch| module.set_operand(branch, 0, target))
}

/// Whether a decoration that matters would go with the call, the callee or its parameters.
fn loses_decoration(call: View<'_>, callee: FunctionView<'_>) -> bool {
    let is_lost = |(parameter, argument): (View, View)| {
        parameter.decorations().any(|found| {
            let root = argument.pointer_root();
            match found.kind() {
                Decoration::FuncParamAttr => {
                    found.enumerant() == Some(FunctionParameterAttribute::ByVal)
                }
                Decoration::Aliased => {
                    root.has(Decoration::Binding) && !root.has(Decoration::Aliased)
                }
                kind if kind.role() == DecorationRole::Ordering => !root.has(kind),
                kind => {
                    matches!(kind.role(), DecorationRole::Conversion | DecorationRole::Undecided)
                }
            }
        })
    };
    let pairs = callee.parameters().zip(call.args().skip(1));
    pairs.chain([(*callee, call), (call, call)]).any(is_lost)
}

/// `DebugDeclare` takes only a variable or a parameter, which an argument need not be.
fn mend_declarations(module: &mut Module, blocks: &[Block]) -> Result<()> {
    let insts = blocks.iter().flat_map(|block| module.view(*block).insts());
    let declarations = insts.filter(|inst| inst.debug_op() == Some(DebugOp::DebugDeclare));
    let broken = declarations.filter_map(|declaration| {
        let declared = declaration.arg(3).filter(|own| own.debug_op().is_none())?;
        let is_object = declared.op().is_variable() || declared.op() == Op::FunctionParameter;
        (!is_object).then(|| (declaration.inst(), declared.storage_class().is_some()))
    });
    broken.collect::<Vec<_>>().into_iter().try_for_each(|(inst, is_pointer)| match is_pointer {
        true => module.erase(inst),
        false => module.splice_operands(inst, 1..2, operands![DebugOp::DebugValue]),
    })
}

/// Fewer blocks than this, with the constructs around the call, need no closer look.
const FEW_BLOCKS: usize = 64;

/// A call, and what surrounds it once all the calls around it are inlined.
#[derive(Clone, Copy)]
struct Site {
    call: Inst,
    in_continue: bool,
    depth: usize,
}

impl Site {
    /// Adds what surrounds the call within its own function.
    fn inside(self, module: &Module, call: View<'_>) -> Site {
        let block = call
            .block()
            .filter(|block| block.function().and_then(FunctionView::entry_block) != Some(*block));
        let Some((block, function)) =
            block.and_then(|block| Some((block.handle(), block.function()?.handle())))
        else {
            return Site { call: call.inst(), ..self };
        };
        let constructs = module.analysis::<Constructs>(function);
        Site {
            call: call.inst(),
            in_continue: self.in_continue || constructs.continuing_loop(block).is_some(),
            depth: self.depth
                + constructs.depth(block)
                + usize::from(module.view(block).continue_target().is_some()),
        }
    }

    fn of(module: &Module, call: View<'_>) -> Site {
        Site { call: call.inst(), in_continue: false, depth: 0 }.inside(module, call)
    }
}

/// What was found by reading the whole of each callee, which its many calls must not repeat.
#[derive(Default)]
struct Checked {
    nesting: FxHashMap<Function, usize>,
    /// Why it cannot be inlined, outside a continue construct or inside one.
    obstacles: FxHashMap<(Function, bool), Option<String>>,
}

/// The state of inlining into one function.
#[derive(Default)]
struct Inliner {
    copies: SideTable<Inst>,
    checked: Checked,
    /// For each terminator that a continue construct may not hold, a function that holds it.
    wrappers: FxHashMap<Op, Function>,
    /// An image or sampler crossed a call, so it may now be used outside its block.
    moved_images: bool,
    /// A continue construct gained an `OpUnreachable`, which it may not keep.
    has_dead_ends: bool,
}

pub(crate) fn inline_call(module: &mut Module, call: Inst) -> Result<()> {
    let site = Site::of(module, module.try_view(call)?);
    let mut inliner = Inliner::default();
    let caller = check_inlinable(module, site, &mut inliner.checked)?;
    inliner.inline(module, site, Inlining::Copy)?;
    inliner.finish(module, caller)
}

pub(crate) fn inline_calls(
    module: &mut Module,
    caller: Function,
    mut decide: impl FnMut(View<'_>) -> Inlining,
) -> Result<bool> {
    let calls = module.try_view(caller)?.insts().filter(|inst| inst.op() == Op::FunctionCall);
    let mut work: Vec<Site> = calls.map(|call| Site::of(module, call)).collect();
    let (mut inliner, mut changed) = (Inliner::default(), false);
    // The last call goes first, so that splitting a block moves each instruction only once.
    while let Some(site) = work.pop() {
        if check_inlinable(module, site, &mut inliner.checked).is_err() {
            continue;
        }
        let how = decide(module.view(site.call));
        if how != Inlining::Keep {
            work.extend(inliner.inline(module, site, how)?);
            changed = true;
        }
    }
    inliner.finish(module, caller)?;
    Ok(changed)
}

/// How deep the constructs of a function may be once it has a single return.
fn nesting(module: &Module, function: FunctionView<'_>) -> usize {
    let constructs = module.analysis::<Constructs>(function.handle());
    constructs.order().map(|block| constructs.depth(block)).max().unwrap_or(0) + 2
}

/// The caller, if the call can be inlined.
fn check_inlinable(
    module: &Module,
    Site { call, in_continue, depth }: Site,
    checked: &mut Checked,
) -> Result<Function> {
    let view = module.try_view(call)?;
    let refuse =
        |cause: &str| view.refuse(ErrorKind::Unsupported, format!("cannot inline it: {cause}"));
    let (Some(callee), Some(caller)) = (view.callee(), check_splittable(module, call)?.function())
    else {
        return refuse("it is not a call");
    };
    match callee.entry_block() {
        None => refuse("the callee has no body"),
        _ if callee == caller => refuse("it is recursive"),
        Some(entry) if entry.predecessors().next().is_some() => {
            refuse("the callee branches to its first block")
        }
        _ if view.ty() != callee.ty()
            || !view.args().skip(1).map(View::ty).eq(callee.parameters().map(View::ty)) =>
        {
            refuse("its types differ from the callee's")
        }
        _ if loses_decoration(view, callee) => {
            refuse("a decoration of the call, the callee or a parameter would be lost")
        }
        _ if depth + callee.blocks().take(FEW_BLOCKS).count() >= FEW_BLOCKS
            && depth
                + *checked
                    .nesting
                    .entry(callee.handle())
                    .or_insert_with(|| nesting(module, callee))
                > MOST_NESTED =>
        {
            refuse("constructs would nest too deeply")
        }
        _ => {
            let known = checked.obstacles.entry((callee.handle(), in_continue));
            match known.or_insert_with(|| obstacle(module, callee, in_continue)) {
                Some(cause) => refuse(cause),
                None => Ok(caller.handle()),
            }
        }
    }
}

/// What in the callee's body keeps it from being inlined.
fn obstacle(module: &Module, callee: FunctionView<'_>, in_continue: bool) -> Option<String> {
    if module.may_be_opaque && callee.insts().any(View::is_opaque) {
        return Some("the callee has unknown instructions".into());
    }
    let returns = terminators(callee).any(|last| last.op().is_return());
    let result = callee.return_type();
    if !returns && result.op() != Op::TypeVoid && !result.allows_phi() {
        return Some("the callee never returns, and its result cannot be undefined".into());
    }
    let wraps_aborts = in_continue && terminators(callee).any(|last| aborts(&last));
    if wraps_aborts {
        let is_plain = |last: View| !aborts(&last) || last.operand_count() == 0;
        if !returns || !terminators(callee).all(is_plain) {
            return Some("the callee's way out cannot be in a continue construct".into());
        }
    } else if has_single_exit(module, callee.handle()) {
        return None;
    }
    check_returns(module, callee.handle(), wraps_aborts).err().map(|error| error.to_string())
}

impl Inliner {
    /// Returns the calls that the body brings.
    fn inline(&mut self, module: &mut Module, site: Site, how: Inlining) -> Result<Vec<Site>> {
        let Site { call, in_continue, .. } = site;
        let Some(callee) = module.view(call).callee() else { return Ok(Vec::new()) };
        let wraps_aborts = in_continue && terminators(callee).any(|last| aborts(&last));
        let mut is_owned = how == Inlining::Move
            && callee.users().nth(1).is_none()
            && !callee.has(Decoration::LinkageAttributes);
        let mut callee = callee.handle();
        if !is_owned && (wraps_aborts || !has_single_exit(module, callee)) {
            (callee, is_owned) = (clone_function(module, callee)?, true);
        }
        if wraps_aborts {
            self.wrap_aborts(module, callee)?;
        }
        merge_returns(module, callee)?;
        self.has_dead_ends |=
            in_continue && terminators(module.view(callee)).any(|last| aborts(&last));

        let calls = module.view(callee).insts().filter(|inst| inst.op() == Op::FunctionCall);
        let mut calls: Vec<Site> = calls.map(|call| site.inside(module, call)).collect();
        let is_described =
            |parameter: View| parameter.uses().any(|found| found.kind() == UseKind::Debug);
        let declares_parameters = module.view(callee).parameters().any(is_described);
        let blocks = self.bring_body(module, call, callee, is_owned)?;
        if !is_owned {
            calls.iter_mut().for_each(|inner| {
                inner.call = self.copies.get(inner.call).copied().unwrap_or(inner.call)
            });
        }
        if declares_parameters {
            mend_declarations(module, &blocks)?;
        }
        InlinedScopes::apply(module, call, &blocks)?;
        self.connect(module, call, &blocks)?;
        if is_owned {
            module.erase(callee)?;
        }
        Ok(calls)
    }

    /// Puts the callee's blocks, or copies of them, after the call's block, using its arguments.
    fn bring_body(
        &mut self,
        module: &mut Module,
        call: Inst,
        callee: Function,
        is_owned: bool,
    ) -> Result<Vec<Block>> {
        let home = check_splittable(module, call)?.handle();
        let (view, function) = (module.view(call), module.view(callee));
        let blocks: Vec<Block> = function.blocks().map(BlockView::handle).collect();
        let pairs: Vec<(Inst, Inst)> = function
            .parameters()
            .zip(view.args().skip(1))
            .map(|(p, a)| (p.inst(), a.inst()))
            .collect();
        self.copies.clear();
        for (parameter, mut argument) in pairs {
            self.moved_images |= module.view(argument).is_bound_to_block();
            if module.view(parameter).has(Decoration::NonUniform)
                && !module.view(argument).has(Decoration::NonUniform)
            {
                argument = non_uniform_copy(module, argument, Place::Before(call))?;
            }
            match is_owned {
                true => module.replace_uses(parameter, argument)?,
                false => drop(self.copies.insert(parameter, argument)),
            }
        }
        if !is_owned {
            return clone_blocks(module, &blocks, BlockPlace::After(home), &mut self.copies);
        }
        let is_definition = |inst: &View| inst.debug_op() == Some(DebugOp::DebugFunctionDefinition);
        let definitions: Vec<Inst> =
            module.view(callee).insts().filter(is_definition).map(View::inst).collect();
        module.erase_all(&definitions)?;
        blocks
            .iter()
            .rev()
            .try_for_each(|block| module.move_block(*block, BlockPlace::After(home)))?;
        Ok(blocks)
    }

    /// Leads control through `blocks` where the call was, and erases the call.
    fn connect(&mut self, module: &mut Module, call: Inst, blocks: &[Block]) -> Result<()> {
        let (Some(&first), Some(&last)) = (blocks.first(), blocks.last()) else { return Ok(()) };
        self.hoist_variables(module, call, first)?;
        let mut lasts = blocks.iter().filter_map(|block| module.view(*block).terminator());
        let exit = lasts.find(|last| last.op().is_return());
        let (exit, mut value) =
            (exit.map(View::inst), exit.and_then(|exit| exit.arg(0)).map(View::inst));

        if let (Some(exit), true) = (exit, blocks.len() == 1) {
            while let Some(inst) =
                module.view(first).insts().next().map(View::inst).filter(|inst| *inst != exit)
            {
                module.move_to(inst, Place::Before(call))?;
            }
            module.erase(first)?;
        } else {
            let home = check_splittable(module, call)?.handle();
            let tail = split_only(module, call)?;
            module.move_block(tail, BlockPlace::After(last))?;
            lead_to(module, home, first)?;
            localise_block(module, tail)?;
            match exit {
                Some(exit) => module.redefine(exit, Op::Branch, None, operands![tail])?,
                None => self.keep_reachable(module, home, first, tail)?,
            }
        }
        if let Some(ty) =
            module.view(call).ty().filter(|_| value.is_none() && module.view(call).is_used())
        {
            value = Some(module.undef(ty.handle())?);
        }
        match value {
            Some(value) => {
                let view = module.view(value);
                // Only a phi computes nothing that a lower precision could change.
                if view.op() == Op::Phi && !view.is_used() && blocks.len() > 1 {
                    copy_value_decorations(module, call, value)?;
                }
                forward_value(module, call, value).map(drop)
            }
            None => module.erase(call),
        }
    }

    /// After a body that never returns, the rest must stay part of the structure around it.
    fn keep_reachable(
        &mut self,
        module: &mut Module,
        home: Block,
        body: Block,
        tail: Block,
    ) -> Result<()> {
        if !module.is_structured() {
            return Ok(());
        }
        let bool = module.bool_type()?;
        let always = module.constant_from_bits(bool, 1)?;
        let header = module.add_block(BlockPlace::Before(body))?;
        // The rest may be a continue target, which cannot be a merge block too.
        let merge = module.add_block(BlockPlace::Before(tail))?;
        append_branch(module, merge, tail)?;
        module.insert(
            Place::EndOf(header),
            Op::BranchConditional,
            None,
            operands![always, body, merge],
        )?;
        add_selection_merge(module, header, merge)?;
        lead_to(module, home, header)
    }

    /// Moves the body's variables to the caller's first block. An initialiser must run at each call.
    fn hoist_variables(&mut self, module: &mut Module, call: Inst, first: Block) -> Result<()> {
        let entry = module.view(call).function().and_then(FunctionView::entry_block);
        let Some(entry) = entry.map(BlockView::handle) else { return Ok(()) };
        let variables = module.view(first).insts().rev().filter(|inst| inst.op().is_variable());
        for variable in variables.map(View::inst).collect::<Vec<_>>() {
            let at = if module.view(variable).op() == Op::Variable { 1 } else { 2 };
            if let Some(value) = module.view(variable).arg(at).map(View::inst) {
                module.insert(
                    Place::After(variable),
                    Op::Store,
                    None,
                    operands![variable, value],
                )?;
                module.remove_operand(variable, at)?;
            }
            module.move_to(variable, Place::StartOf(entry))?;
        }
        Ok(())
    }

    /// Turns each way out of `function` other than a return into a call and a return.
    fn wrap_aborts(&mut self, module: &mut Module, function: Function) -> Result<()> {
        let view = module.view(function);
        let result =
            Some(view.return_type()).filter(|ty| ty.op() != Op::TypeVoid).map(|ty| ty.handle());
        let exits: Vec<(Inst, Op)> =
            terminators(view).filter(aborts).map(|last| (last.inst(), last.op())).collect();
        for (exit, op) in exits {
            if op != Op::Unreachable {
                let (void, wrapper) = (module.void_type()?, self.wrapper(module, op)?);
                module.insert(
                    Place::Before(exit),
                    Op::FunctionCall,
                    Some(void),
                    operands![wrapper],
                )?;
            }
            match result.map(|ty| module.undef(ty)).transpose()? {
                Some(value) => module.redefine(exit, Op::ReturnValue, None, operands![value])?,
                None => module.redefine(exit, Op::Return, None, &[])?,
            }
        }
        Ok(())
    }

    fn wrapper(&mut self, module: &mut Module, op: Op) -> Result<Function> {
        if let Some(wrapper) = self.wrappers.get(&op) {
            return Ok(*wrapper);
        }
        let void = module.void_type()?;
        let ty = module.function_type(void, &[])?;
        let wrapper = module.add_function(ty, FunctionControl::DontInline)?;
        let block = module.add_block(BlockPlace::EndOf(wrapper))?;
        module.insert(Place::EndOf(block), op, None, &[])?;
        self.wrappers.insert(op, wrapper);
        Ok(wrapper)
    }

    fn finish(self, module: &mut Module, caller: Function) -> Result<()> {
        if self.has_dead_ends {
            remove_unreachable_blocks(module, caller)?;
        }
        let blocks = module.view(caller).blocks().take_while(|_| self.moved_images);
        let blocks: Vec<Block> = blocks.map(BlockView::handle).collect();
        blocks.into_iter().try_for_each(|block| localise_block(module, block))
    }
}
