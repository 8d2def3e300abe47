//! Changing the numbers and names by which a pipeline finds things.

use super::clashes::{Move, check_bindings, check_locations};
use super::clspv;
use crate::build::change_variable_type;
use crate::error::Result;
use crate::ir::{Annotation, Inst, Module, Type, TypeView, View, operands};
use crate::spv::{Decoration, StorageClass};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

/// The new `Location`s of a block's members, with a variable that wants them.
type MemberLocations = (Inst, Vec<Annotation>);

pub(crate) fn remap_bindings(
    module: &mut Module,
    mut remap: impl FnMut(View<'_>, u32, u32) -> (u32, u32),
) -> Result<bool> {
    let (mut moves, mut edits) = (Vec::new(), Vec::new());
    for variable in module.global_variables() {
        let Some(binding) = variable.decoration_value(Decoration::Binding) else { continue };
        let set = variable.decoration_value(Decoration::DescriptorSet).unwrap_or(0);
        let new = remap(variable, set, binding);
        moves.push(Move { variable, from: (set, binding), to: new });
        edits.extend((new.0 != set).then(|| (variable.inst(), Decoration::DescriptorSet, new.0)));
        edits.extend((new.1 != binding).then(|| (variable.inst(), Decoration::Binding, new.1)));
    }
    check_bindings(module, &moves)?;
    let records = clspv::follow_moves(module, &moves, remap)?;
    records.iter().try_for_each(|record| record.apply(module))?;
    edits
        .iter()
        .try_for_each(|&(inst, kind, value)| module.decorate(inst, kind, operands![value]))?;
    Ok(!(edits.is_empty() && records.is_empty()))
}

pub(crate) fn remap_locations(
    module: &mut Module,
    class: StorageClass,
    mut remap: impl FnMut(View<'_>, u32) -> u32,
) -> Result<bool> {
    let mut edits = Vec::new();
    let mut blocks: IndexMap<Type, Vec<MemberLocations>, FxBuildHasher> = IndexMap::default();
    for variable in module.global_variables() {
        let is_chosen = variable.storage_class() == Some(class);
        let mut moved = |old: Option<u32>| {
            old.filter(|_| is_chosen)
                .map(|old| remap(variable, old))
                .filter(|new| Some(*new) != old)
        };
        let own = moved(variable.decoration_value(Decoration::Location));
        edits.extend(own.map(|location| (variable.inst(), location)));
        let is_joined = variable.storage_class().is_some_and(StorageClass::is_input_or_output);
        let data = variable.data_type().filter(|_| is_joined);
        let Some(block) = data.and_then(|ty| ty.through_arrays().last()) else { continue };
        let locations = block.decorations().filter(|found| found.kind() == Decoration::Location);
        let members = locations.filter_map(|found| {
            let (member, new) = (found.member()?, moved(found.value())?);
            Some(Annotation::on_member(member, Decoration::Location, operands![new]))
        });
        blocks.entry(block.handle()).or_default().push((variable.inst(), members.collect()));
    }
    blocks.retain(|_, users| users.iter().any(|(_, members)| !members.is_empty()));
    if edits.is_empty() && blocks.is_empty() {
        return Ok(false);
    }

    let agree = |users: &Vec<MemberLocations>| users.iter().all(|(_, own)| *own == users[0].1);
    let (agreed, disputed): (Vec<_>, Vec<_>) =
        blocks.into_iter().partition(|(_, users)| agree(users));
    let mut edited = module.clone();
    let users = disputed.iter().flat_map(|(_, users)| users);
    for (variable, members) in users.filter(|(_, members)| !members.is_empty()) {
        give_twin_block(&mut edited, *variable, members)?;
    }
    for (block, users) in &agreed {
        for Annotation { member, kind, operands } in &users[0].1 {
            edited.decorate_member(*block, member.unwrap_or(0), *kind, operands)?;
        }
    }
    for (variable, location) in &edits {
        edited.decorate(*variable, Decoration::Location, operands![*location])?;
    }
    check_locations(module, &edited)?;
    *module = edited;
    Ok(true)
}

fn give_twin_block(module: &mut Module, variable: Inst, members: &[Annotation]) -> Result<()> {
    let data = module.view(variable).data_type();
    let mut layers: Vec<Type> =
        data.into_iter().flat_map(TypeView::through_arrays).map(TypeView::handle).collect();
    let Some(block) = layers.pop() else { return Ok(()) };
    let mut twin = module.with_decorations(block, members)?;
    for array in layers.into_iter().rev() {
        twin = module.with_operand(array, 0, twin)?;
    }
    change_variable_type(module, variable, twin)
}

pub(crate) fn rename_entry_point(module: &mut Module, entry_point: Inst, name: &str) -> Result<()> {
    let entry_point = module.entry_point_at(entry_point)?.inst();
    let entry = module.entry_point_at(entry_point)?;
    let name_at = entry.name_at;
    module.check_entry_name(entry.model(), name, Some(entry_point))?;
    let records = clspv::kernel_names(*entry.function(), &entry.name());
    module.set_operand(entry_point, name_at, name)?;
    records.into_iter().try_for_each(|(record, at)| {
        let name = module.string(name)?;
        module.set_operand(record, at, name)
    })
}
