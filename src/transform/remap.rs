//! Changing the numbers and names by which a pipeline finds things.

use crate::error::{ErrorKind, Result};
use crate::handle::{Inst, Type};
use crate::ir::{Annotation, EntryPoint, Module, Operand, TypeView, View};
use crate::operands;
use crate::spv::{Decoration, StorageClass};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

const CLSPV_KERNEL: u32 = 1;

/// The new `Location`s of a block's members, with a variable that wants them.
type MemberLocations = (Inst, Vec<Annotation>);

impl Module {
    /// Moves each descriptor to the set and binding that `remap` gives for its variable, set and
    /// binding. All move at once, so two can swap. Returns whether any moved.
    ///
    /// ```
    /// # let mut module = spvgen::Module::default();
    /// // Everything into set 0, a hundred bindings for each old set.
    /// module.remap_bindings(|_, set, binding| (0, 100 * set + binding))?;
    /// # Ok::<(), spvgen::Error>(())
    /// ```
    pub fn remap_bindings(
        &mut self,
        mut remap: impl FnMut(View<'_>, u32, u32) -> (u32, u32),
    ) -> Result<bool> {
        let mut edits = Vec::new();
        for variable in self.global_variables() {
            let Some(binding) = variable.decoration_value(Decoration::Binding) else { continue };
            let set = variable.decoration_value(Decoration::DescriptorSet).unwrap_or(0);
            let new = remap(variable, set, binding);
            edits.extend(
                (new.0 != set).then(|| (variable.inst(), Decoration::DescriptorSet, new.0)),
            );
            edits.extend((new.1 != binding).then(|| (variable.inst(), Decoration::Binding, new.1)));
        }
        edits
            .iter()
            .try_for_each(|&(inst, kind, value)| self.decorate(inst, kind, operands![value]))?;
        Ok(!edits.is_empty())
    }

    /// Changes each `Location` on the variables of `class`, and on the members of their blocks, to
    /// what `remap` gives for the variable and the old location. Returns whether any changed.
    ///
    /// A block whose variables disagree is given a twin, which is refused if it is loaded or stored
    /// whole.
    pub fn remap_locations(
        &mut self,
        class: StorageClass,
        mut remap: impl FnMut(View<'_>, u32) -> u32,
    ) -> Result<bool> {
        let mut edits = Vec::new();
        let mut blocks: IndexMap<Type, Vec<MemberLocations>, FxBuildHasher> = IndexMap::default();
        for variable in self.global_variables() {
            let is_chosen = variable.storage_class() == Some(class);
            let mut moved = |old: Option<u32>| {
                old.filter(|_| is_chosen)
                    .map(|old| remap(variable, old))
                    .filter(|new| Some(*new) != old)
            };
            let own = moved(variable.decoration_value(Decoration::Location));
            edits.extend(own.map(|location| (variable.inst(), location)));
            let is_joined = matches!(
                variable.storage_class(),
                Some(StorageClass::Input | StorageClass::Output)
            );
            let data = variable.data_type().filter(|_| is_joined);
            let Some(block) = data.and_then(|ty| ty.through_arrays().last()) else { continue };
            let locations =
                block.decorations().filter(|found| found.kind() == Decoration::Location);
            let members = locations.filter_map(|found| {
                let (member, new) = (found.member()?, moved(found.value())?);
                Some(Annotation::on_member(member, Decoration::Location, operands![new]))
            });
            blocks.entry(block.handle()).or_default().push((variable.inst(), members.collect()));
        }
        blocks.retain(|_, users| users.iter().any(|(_, members)| !members.is_empty()));

        let agree = |users: &Vec<MemberLocations>| users.iter().all(|(_, own)| *own == users[0].1);
        let (agreed, disputed): (Vec<_>, Vec<_>) =
            blocks.into_iter().partition(|(_, users)| agree(users));
        if !disputed.is_empty() {
            let mut edited = self.clone();
            let users = disputed.iter().flat_map(|(_, users)| users);
            for (variable, members) in users.filter(|(_, members)| !members.is_empty()) {
                edited.give_twin_block(*variable, members)?;
            }
            *self = edited;
        }
        for (block, users) in &agreed {
            for Annotation { member, kind, operands } in &users[0].1 {
                self.decorate_member(*block, member.unwrap_or(0), *kind, operands)?;
            }
        }
        for (variable, location) in &edits {
            self.decorate(*variable, Decoration::Location, operands![*location])?;
        }
        Ok(!(edits.is_empty() && agreed.is_empty() && disputed.is_empty()))
    }

    fn give_twin_block(&mut self, variable: Inst, members: &[Annotation]) -> Result<()> {
        let data = self.view(variable).data_type();
        let mut layers: Vec<Type> =
            data.into_iter().flat_map(TypeView::through_arrays).map(TypeView::handle).collect();
        let Some(block) = layers.pop() else { return Ok(()) };
        let mut twin = self.with_decorations(block, members)?;
        for array in layers.into_iter().rev() {
            twin = self.with_operand(array, 0, twin)?;
        }
        self.change_variable_type(variable, twin)
    }

    /// The type that is `ty` with `part` as operand `index`, and with the same decorations.
    pub(super) fn with_operand(&mut self, ty: Type, index: usize, part: Type) -> Result<Type> {
        let view = self.view(ty);
        let operand = |(at, old)| if at == index { part.into() } else { old };
        let operands: Vec<Operand> = view.operands().enumerate().map(operand).collect();
        let decorations: Vec<Annotation> = view.decorations().map(|d| d.to_annotation()).collect();
        self.intern_type(view.op(), &operands, &decorations)
    }

    /// Changes the name by which a pipeline asks for an entry point, given its `OpEntryPoint`.
    pub fn rename_entry_point(&mut self, entry_point: impl Into<Inst>, name: &str) -> Result<()> {
        let entry_point = self.entry_point_at(entry_point.into())?.inst();
        let entry = self.entry_point_at(entry_point)?;
        let is_rival = |other: &EntryPoint| {
            *other != entry && other.model() == entry.model() && other.name() == name
        };
        let name_at = entry.name_at;
        if let Some(taken) = self.entry_points().find(is_rival) {
            return Err(taken
                .view()
                .error(ErrorKind::Edit, "an entry point of this stage and name exists"));
        }
        // clspv's reflection repeats the name of each kernel.
        let names_kernel = |user: &View| {
            let set = user.arg(0).filter(|_| user.is_non_semantic()).and_then(|set| set.string(0));
            set.is_some_and(|set| set.starts_with("NonSemantic.ClspvReflection."))
                && user.literal(1) == Some(CLSPV_KERNEL)
                && user.arg(3).is_some_and(|old| old.string(0) == Some(entry.name()))
        };
        let kernels: Vec<Inst> =
            entry.function().users().filter(names_kernel).map(View::inst).collect();
        self.set_operand(entry_point, name_at, name)?;
        kernels.into_iter().try_for_each(|kernel| {
            let name = self.string(name)?;
            self.set_operand(kernel, 3, name)
        })
    }
}
