//! Moves descriptors up until no two that one entry point uses share a binding.

use super::super::Options;
use super::slot_of;
use rustc_hash::FxHashMap;
use spvgen::analysis::CallGraph;
use spvgen::ir::SideTable;
use spvgen::pass::{Changed, Context};
use spvgen::spv::Decoration;
use spvgen::{ErrorKind, Op, Result, View, operands};

pub fn run(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    let module = cx.module_mut();
    let calls = module.module_analysis::<CallGraph>();
    let mut users = SideTable::<Vec<usize>>::new();
    for (number, entry) in module.entry_points().enumerate() {
        for variable in calls.reachable_variables([entry.function().handle()]) {
            users.get_or_insert_with(variable, Vec::new).push(number);
        }
    }
    let is_sampler = |variable: View| {
        let element = variable.pointee().and_then(|ty| ty.through_arrays().last());
        element.is_some_and(|ty| ty.op() == Op::TypeSampler)
    };
    let mut variables =
        Vec::from_iter(module.global_variables().filter_map(|own| Some((own, slot_of(own)?))));
    variables.sort_by_key(|(own, slot)| (*slot, is_sampler(*own), own.id()));

    // The lowest binding that each entry point still has free in each set.
    let (mut free, mut moves) = (FxHashMap::<(usize, u32), u64>::default(), Vec::new());
    for (variable, (set, binding)) in variables {
        let entries = users.get(variable).into_iter().flatten();
        let lowest = entries.clone().filter_map(|entry| free.get(&(*entry, set)).copied());
        let Ok(new) = u32::try_from(lowest.fold(binding.into(), u64::max)) else {
            return variable.refuse(ErrorKind::Limit, "no binding is left for it");
        };
        free.extend(entries.map(|entry| ((*entry, set), u64::from(new) + 1)));
        moves.extend((new != binding).then(|| (variable.inst(), new)));
    }
    for (variable, binding) in &moves {
        module.decorate(*variable, Decoration::Binding, operands![*binding])?;
    }
    Ok((!moves.is_empty()).into())
}
