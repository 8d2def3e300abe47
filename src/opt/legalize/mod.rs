//! Making valid what HLSL front ends emit.
//!
//! HLSL lets a texture or a buffer be held in a variable, and SPIR-V wants each use to name its
//! descriptor. So such resources become [handles](handles), which are plain numbers. The ordinary
//! passes then bring each handle to its uses, with whatever inlining and unrolling that
//! [demands](demands), and there it becomes [the descriptor](resolve) again.

pub mod arguments;
mod demands;
pub mod forward_references;
mod handles;
mod holders;
pub mod interlocks;
pub mod interpolants;
pub mod pointers;
mod resolve;
mod search;
mod sites;

use super::{Options, dead_globals, emit, inline, masks, table, unroll};
use demands::Demands;
use holders::Holders;
use sites::Sites;
use spvgen::pass::{Changed, Context};
use spvgen::spv::{Capability, ImageOperands};
use spvgen::{ErrorKind, Inst, Module, Op, Result, View};

/// Each round can unroll only the loops whose bounds the last made known.
const MOST_ROUNDS: usize = 32;

pub fn run(cx: &mut Context<'_>, options: &Options) -> Result<Changed> {
    let module = cx.module_mut();
    let changed = match Holders::of(module) {
        Some(holders) => with_handles(module, holders, options).map(|()| true)?,
        None => legalize(module, None, options)?,
    };
    Ok((forget_lost_values(module)? || changed).into())
}

/// Does nothing unless resources are held in variables, or if one of them cannot be resolved.
pub fn where_possible(cx: &mut Context<'_>, options: &Options) -> Result<Changed> {
    let module = cx.module_mut();
    if !Holders::may_be_in(module) {
        return Ok(Changed::No);
    }
    let outcome = Holders::of(module).map(|holders| with_handles(module, holders, options));
    if let Some(Err(error)) = &outcome {
        log::warn!("cannot legalise the module: {error}");
    }
    Ok((forget_lost_values(module)? || matches!(outcome, Some(Ok(())))).into())
}

/// Changes nothing if it fails.
fn with_handles(module: &mut Module, holders: Holders, options: &Options) -> Result<()> {
    let mut trial = module.clone();
    if let Err(error) = legalize(&mut trial, Some(holders), options) {
        // What no handle can stand for, such as a sampled image, may yet be promoted.
        trial = module.clone();
        if error.kind() == ErrorKind::Invalid || !inline_everything(&mut trial, options)? {
            return Err(error);
        }
        let holders = Holders::of(&trial);
        legalize(&mut trial, holders, options)?;
    }
    // The old types and those of the stand-ins are invalid even if nothing has them.
    let is_leftover = |own: View| own.op().is_shareable();
    dead_globals::erase_unused(&mut trial, options, is_leftover)?;
    *module = trial;
    Ok(())
}

fn inline_everything(module: &mut Module, options: &Options) -> Result<bool> {
    let changed = inline::force(module, |_| true)?;
    table::settle(module, options).map(|_| changed)
}

/// Erases the debug information that says that a struct with resources has no value, since Vulkan
/// forbids even the type.
fn forget_lost_values(module: &mut Module) -> Result<bool> {
    let is_lost = |own: &View| own.op() == Op::Undef && own.ty().is_some_and(|ty| !ty.allows_phi());
    let users = module
        .section(spvgen::Section::Globals)
        .filter(is_lost)
        .flat_map(View::uses)
        .map(|own| own.user());
    let doomed = Vec::from_iter(
        users.filter(|own| own.debug_op().is_some() && own.block().is_some()).map(View::inst),
    );
    module.erase_all(&doomed).map(|()| !doomed.is_empty())
}

fn legalize(module: &mut Module, holders: Option<Holders>, options: &Options) -> Result<bool> {
    if !module.has_capability(Capability::Shader) {
        return Ok(false);
    }
    let mut changed = interpolants::load_copies(module)? || holders.is_some();
    let sites = holders.map_or(Ok(Sites::default()), |own| handles::introduce(module, &own))?;
    let holds_pointer = |own: View| {
        own.op() == Op::Variable && own.pointee().is_some_and(holders::is_forbidden_data)
    };
    if module.insts().any(holds_pointer) {
        changed |= inline_everything(module, options)?;
    }
    changed |= inline::force(module, arguments::is_invalid_call)?;
    let mut unrolling_left = unroll::MOST_FORCED;
    if changed || !open_questions(module, &sites).is_empty() {
        for _ in 0..MOST_ROUNDS {
            changed |= table::settle(module, options)?;
            let demands = Demands::of(module, &open_questions(module, &sites));
            let is_needed = |call: View| {
                call.callee().is_some_and(|own| demands.functions.contains(own))
                    || arguments::is_invalid_call(call)
            };
            // Inlining copies loops, so they wait for the next round.
            if !inline::force(module, is_needed)?
                && !unroll::force(module, &demands.loops, &mut unrolling_left)?
            {
                break;
            }
            changed = true;
        }
    }
    if resolve::run(module, sites)? {
        // A local's type may say less of an image than its descriptor's does.
        pointers::mend_all(module)?;
    }
    changed |= interpolants::restore_pointers(module)?;
    if changed {
        table::settle(module, options)?;
    }
    for inst in emit::find(module, |inst| inst.op().reads_texels()) {
        let before = module.view(inst).literals().next();
        masks::fix_offset(module, inst)?;
        changed |= module.view(inst).literals().next() != before;
    }
    Ok(changed)
}

/// The values that must become known, or better known, for the module to be valid.
fn open_questions(module: &Module, sites: &Sites) -> Vec<Inst> {
    let mut open = resolve::undecided(module, sites);
    for inst in module.section(spvgen::Section::Functions) {
        if inst.op().reads_texels() {
            // Only a gather may compute its offset.
            let bits =
                [ImageOperands::ConstOffset, ImageOperands::ConstOffsets, ImageOperands::Offset];
            let fixed = bits.iter().take(if inst.op().is_gather() { 2 } else { 3 });
            let offsets = fixed.filter_map(|bit| masks::parameter(inst, *bit));
            open.extend(offsets.filter(|own| !own.is_global()).map(View::inst));
        }
        open.extend(interpolants::untraced(inst).map(View::inst));
    }
    open
}
