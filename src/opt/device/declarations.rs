//! Passes over what a module declares, which leave its code alone.

use super::super::Options;
use rustc_hash::FxHashSet;
use spvgen::analysis::CallGraph;
use spvgen::ir::{Annotation, SideTable};
use spvgen::pass::{Changed, Context};
use spvgen::spv::{Capability, ExecutionMode, ExecutionModel};
use spvgen::{ErrorKind, Inst, Op, Result, Section, View};

const RECONVERGENCE: &str = "SPV_KHR_maximal_reconvergence";

pub fn add_reconvergence(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    let (module, mode) = (cx.module_mut(), ExecutionMode::MaximallyReconvergesKHR);
    let lacking = module.entry_points().filter(|entry| entry.mode(mode).is_none());
    let functions = Vec::from_iter(lacking.map(|entry| entry.function().handle()));
    if let Some(kernel) = module.entry_points().find(|own| own.model() == ExecutionModel::Kernel) {
        return kernel
            .function()
            .refuse(ErrorKind::Unsupported, "a kernel cannot reconverge maximally");
    }
    let mut trial = module.clone();
    for function in &functions {
        trial.set_execution_mode(*function, mode, &[])?;
        trial.add_extension(RECONVERGENCE)?;
        if !trial.has_capability(Capability::Shader) {
            trial.add_capability(Capability::Shader)?;
        }
    }
    // The mode forbids some flow graphs and instructions, and no pass may guess what they meant.
    if let Err(fault) = trial.verify_result()
        && module.verify_result().is_ok()
    {
        return Err(fault.context("it cannot reconverge maximally"));
    }
    *module = trial;
    Ok((!functions.is_empty()).into())
}

pub fn remove_reconvergence(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    let module = cx.module_mut();
    let modes = module.section(Section::ExecutionModes);
    let modes =
        modes.filter(|own| own.enumerant(1) == Some(ExecutionMode::MaximallyReconvergesKHR));
    let modes: Vec<Inst> = modes.map(View::inst).collect();
    module.erase_all(&modes)?;
    Ok((module.remove_extension(RECONVERGENCE) || !modes.is_empty()).into())
}

pub fn trim_capabilities(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    let declared = |own: &spvgen::Module| {
        (Vec::from_iter(own.capabilities()), Vec::from_iter(own.extensions()))
    };
    let before = declared(cx.module());
    cx.module_mut().trim_requirements()?;
    Ok((declared(cx.module()) != before).into())
}

/// Takes what an entry point never names off its list.
pub fn trim_interfaces(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    let module = cx.module_mut();
    let calls = module.module_analysis::<CallGraph>();
    let (mut used, mut shorter) = (SideTable::new(), Vec::new());
    for entry in module.entry_points() {
        used.clear();
        for variable in calls.reachable_variables([entry.function().handle()]) {
            used.insert(variable, ());
        }
        // An initialiser writes an output.
        let stays =
            |own: &View| used.contains(*own) || own.acts_by_existing() || own.arg(1).is_some();
        let kept: Vec<Inst> = entry.interface().filter(stays).map(View::inst).collect();
        shorter.extend((kept.len() < entry.interface().count()).then_some((entry.inst(), kept)));
    }
    shorter.iter().try_for_each(|(entry, kept)| module.set_interface(*entry, kept))?;
    Ok((!shorter.is_empty()).into())
}

pub fn flatten_decorations(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    let module = cx.module_mut();
    let applies = |op: Op| matches!(op, Op::GroupDecorate | Op::GroupMemberDecorate);
    let (mut doomed, mut direct) = (Vec::new(), SideTable::<Vec<Annotation>>::new());
    for inst in module.section(Section::Annotations) {
        doomed
            .extend((applies(inst.op()) || inst.op() == Op::DecorationGroup).then(|| inst.inst()));
        for target in inst.args().skip(1).filter(|_| applies(inst.op())) {
            direct.get_or_insert_with(target, || {
                let shared = target.decorations().filter(|own| own.source().arg(0) != Some(target));
                let stated = target.decorations().filter(|own| own.source().arg(0) == Some(target));
                // A group may say again what the target or another group says.
                let mut seen = FxHashSet::from_iter(stated.map(|own| own.to_annotation()));
                shared
                    .map(|own| own.to_annotation())
                    .filter(|own| seen.insert(own.clone()))
                    .collect()
            });
        }
    }
    module.erase_all(&doomed)?;
    for (target, annotations) in direct.iter() {
        annotations.iter().try_for_each(|own| module.annotate(target, own))?;
    }
    Ok((!doomed.is_empty()).into())
}

pub fn mark_volatile(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    cx.module_mut().mark_changing_built_ins().map(Changed::from)
}
