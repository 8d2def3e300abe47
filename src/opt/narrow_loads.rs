//! Loads only the parts of a struct or array that are used.

use super::{Options, emit};
use rustc_hash::{FxHashMap, FxHashSet};
use spvgen::ir::UseKind;
use spvgen::pass::{Changed, Context};
use spvgen::spv::Decoration;
use spvgen::{Inst, Module, Op, Place, Result, View};
use std::collections::hash_map::Entry;

const DEFAULT_SHARE: f64 = 0.9;

pub fn run(cx: &mut Context<'_>, options: &Options) -> Result<Changed> {
    let share = options.load_share.unwrap_or(DEFAULT_SHARE);
    let memories = spvgen::analysis::Memories::new(cx.module());
    cx.each_function(|module, function| {
        let is_plain = |load: &View| {
            load.op() == Op::Load && load.operand_count() == 1 && !memories.is_ordered(*load)
        };
        let loads = module.view(function).insts().filter(is_plain);
        let mut work: Vec<Inst> = loads.map(View::inst).collect();
        while let Some(load) = work.pop() {
            if used_share(module.view(load)).is_some_and(|own| own < share || share > 1.0) {
                work.extend(narrow(module, load)?);
            }
        }
        Ok(())
    })
}

/// How many of its members are extracted, if nothing else is done with it.
fn used_share(load: View<'_>) -> Option<f64> {
    let ty = load.ty().filter(|ty| matches!(ty.op(), Op::TypeStruct | Op::TypeArray))?;
    let real = load.uses().filter(|found| found.kind() == UseKind::Real).map(|found| found.user());
    let index = |user: View| user.literal(1).filter(|_| user.op() == Op::CompositeExtract);
    let used: FxHashSet<u32> = real.map(index).collect::<Option<_>>()?;
    let count = ty.member_count().unwrap_or(u32::MAX);
    (!used.is_empty()).then(|| used.len() as f64 / f64::from(count))
}

/// Returns the new loads. They stand where the old one did, since memory may change after it.
fn narrow(module: &mut Module, load: Inst) -> Result<Vec<Inst>> {
    let view = module.view(load);
    let (pointer, place) = (emit::operand(view, 0)?, Place::Before(load));
    let is_non_uniform = view.has(Decoration::NonUniform) || pointer.has(Decoration::NonUniform);
    let extracts = view.users().filter(|user| user.op() == Op::CompositeExtract);
    let extracts: Vec<(Inst, Vec<u32>)> =
        extracts.map(|own| (own.inst(), own.literals().collect())).collect();
    let (pointer, mut parts, mut loads) = (pointer.inst(), FxHashMap::default(), Vec::new());
    for (extract, path) in extracts {
        if let Entry::Vacant(unloaded) = parts.entry(path[0]) {
            let index = emit::uint(module, path[0])?;
            let chain = emit::chain(module, place, pointer, &[index])?;
            let part = emit::load(module, place, chain)?;
            module.copy_decorations(load, part)?;
            if is_non_uniform {
                emit::mark_non_uniform(module, chain)?;
            }
            loads.push(*unloaded.insert(part));
        }
        match path.len() {
            1 => drop(module.forward_value(extract, parts[&path[0]])?),
            _ => module.splice_operands(extract, 0..2, &[parts[&path[0]].into()])?,
        }
    }
    module.erase(load).map(|()| loads)
}
