//! Entry points: their inputs, outputs and workgroups, and what they use.

use super::bindings::{Binding, PushConstants};
use super::data::{Block, DataType, Describer};
use super::members::MemberUses;
use crate::analysis::{Access, CallGraph, Locations, MemoryUse, Span};
use crate::error::Result;
use crate::ir::{self, DecorationView, Function, Inst, Module, SideTable, TypeView, View};
use crate::semantics::Defaults;
use crate::spv::{BuiltIn, Decoration, ExecutionMode, ExecutionModel, Op, Section, StorageClass};
use serde::Serialize;

/// An entry point.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct EntryPoint {
    /// Its `OpEntryPoint`.
    #[serde(skip)]
    pub inst: Inst,
    /// The name that a pipeline asks for.
    pub name: String,
    /// The stage.
    pub stage: ExecutionModel,
    /// The size of a workgroup, for the stages that have one.
    pub workgroup_size: Option<[u32; 3]>,
    /// The `SpecId` of each size that is a specialisation constant.
    pub workgroup_size_spec_ids: [Option<u32>; 3],
    /// The inputs that it lists, by location, and then the built-ins.
    pub inputs: Vec<InterfaceVariable>,
    /// The outputs that it lists, by location, and then the built-ins.
    pub outputs: Vec<InterfaceVariable>,
    /// The descriptors that it lists or its call tree names, by set and binding.
    pub bindings: Vec<BindingUse>,
    /// The place in [`push_constants`](super::Reflection) of the block that it uses.
    pub push_constants: Option<usize>,
    /// The indices of the members of that block that it uses.
    pub push_constant_members: Vec<u32>,
    /// Its execution modes.
    pub execution_modes: Vec<Mode>,
}

/// An execution mode.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Mode {
    /// Which it is.
    pub mode: ExecutionMode,
    /// Each literal, or the value of each constant. `None` for any other operand, such as a type.
    pub operands: Vec<Option<u64>>,
}

/// How one entry point uses a descriptor.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct BindingUse {
    /// Its place in [`bindings`](super::Reflection).
    pub index: usize,
    /// Its descriptor set.
    pub set: u32,
    /// Its binding.
    pub binding: u32,
    /// The variable's name; empty if it has none.
    pub name: String,
    /// Whether the entry point may read its content.
    pub read: bool,
    /// Whether the entry point may write its content.
    pub written: bool,
    /// For a buffer, the indices of the members of its block that the entry point uses.
    pub members: Vec<u32>,
}

/// An input or output, or a member of one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct InterfaceVariable {
    /// The variable that it is, or is part of.
    #[serde(skip)]
    pub variable: Inst,
    /// Its name; empty if it has none.
    pub name: String,
    /// Its type.
    #[serde(rename = "type")]
    pub ty: DataType,
    /// Its first location. A member without one of its own follows the member before it.
    pub location: Option<u32>,
    /// How many locations it takes; zero for built-ins.
    pub location_count: u32,
    /// Its first component within the location.
    pub component: u32,
    /// For a fragment output, its input of the blend equation.
    pub index: u32,
    /// Which built-in it is.
    pub builtin: Option<BuiltIn>,
    /// Its HLSL semantic.
    pub semantic: Option<String>,
    /// Whether it is not interpolated.
    pub flat: bool,
    /// Whether there is one for each patch.
    pub patch: bool,
    /// Whether a mesh shader gives one for each primitive.
    pub per_primitive: bool,
    /// Whether its outermost array is over vertices or primitives, which share its locations.
    pub per_vertex: bool,
    /// Whether the entry point's call tree names the variable.
    pub used: bool,
    /// The members of a struct or block.
    pub members: Vec<InterfaceVariable>,
}

impl InterfaceVariable {
    fn note(&mut self, decoration: DecorationView<'_>) {
        match decoration.kind() {
            Decoration::Component => self.component = decoration.value().unwrap_or(0),
            Decoration::Index => self.index = decoration.value().unwrap_or(0),
            Decoration::UserSemantic => self.semantic = decoration.string(),
            Decoration::Flat => self.flat = true,
            Decoration::Patch => self.patch = true,
            Decoration::PerPrimitiveEXT => self.per_primitive = true,
            _ => {}
        }
    }

    /// What is said of the whole holds for each member, and what all members say, for the whole.
    fn share_qualifiers(&mut self) {
        for member in &mut self.members {
            (member.flat, member.patch) = (member.flat || self.flat, member.patch || self.patch);
            member.per_primitive |= self.per_primitive;
            member.share_qualifiers();
        }
        if !self.members.is_empty() {
            self.flat = self.members.iter().all(|member| member.flat);
            self.patch = self.members.iter().all(|member| member.patch);
            self.per_primitive = self.members.iter().all(|member| member.per_primitive);
        }
    }

    fn lowest_location(&self) -> Option<u32> {
        self.members.iter().filter_map(|member| member.location).chain(self.location).min()
    }
}

/// Describes the inputs and outputs of stages.
struct Interfaces<'a, 'm> {
    describer: &'a mut Describer<'m>,
    locations: Locations,
}

impl<'m> Interfaces<'_, 'm> {
    fn of(
        &mut self,
        entry: ir::EntryPoint<'m>,
        class: StorageClass,
        used: &SideTable<Access>,
    ) -> Result<Vec<InterfaceVariable>> {
        let mut all = Vec::new();
        // Before SPIR-V 1.4 a variable may be listed twice.
        let mut seen = rustc_hash::FxHashSet::default();
        for variable in entry.interface().filter(|view| view.storage_class() == Some(class)) {
            let Some(ty) = variable.data_type().filter(|_| seen.insert(variable.index())) else {
                continue;
            };
            let per_vertex = variable.per_vertex_type(entry.model());
            let span = Span {
                first: variable.decoration_value(Decoration::Location),
                count: self.locations.count(per_vertex.unwrap_or(ty)),
                builtin: variable.built_in(),
                ..Span::default()
            };
            let (name, owner) =
                (self.describer.name(variable)?, (variable.inst(), used.contains(variable)));
            let mut found = self.part(owner, name, ty, span, 0)?;
            variable.decorations().for_each(|decoration| found.note(decoration));
            found.share_qualifiers();
            self.describer.spend(variable, found.semantic.as_ref().map_or(0, String::len))?;
            all.push(InterfaceVariable { per_vertex: per_vertex.is_some(), ..found });
        }
        all.sort_by_cached_key(|found| {
            (found.lowest_location().unwrap_or(u32::MAX), found.component, found.index)
        });
        Ok(all)
    }

    fn part(
        &mut self,
        owner @ (variable, used): (Inst, bool),
        name: String,
        ty: TypeView<'m>,
        span: Span,
        depth: usize,
    ) -> Result<InterfaceVariable> {
        let (ty, inner) = self.describer.data_type(ty)?;
        let names = self.describer.member_names(inner, depth)?;
        let spans = self.locations.members(inner, span.first);
        let mut members = Vec::with_capacity(names.len());
        for ((name, span), ty) in names.into_iter().zip(spans).zip(inner.args()) {
            members.push(self.part(owner, name, ir::TypeView(ty), span, depth + 1)?);
        }
        for decoration in inner.decorations() {
            if let Some(member) = decoration.member().and_then(|at| members.get_mut(at as usize)) {
                member.note(decoration);
            }
        }
        let is_builtin = span.builtin.is_some() || members.iter().any(|m| m.builtin.is_some());
        Ok(InterfaceVariable {
            variable,
            name,
            ty,
            location: span.first,
            location_count: if is_builtin { 0 } else { span.count },
            component: 0,
            index: 0,
            builtin: span.builtin,
            semantic: None,
            flat: false,
            patch: false,
            per_primitive: false,
            per_vertex: false,
            used,
            members,
        })
    }
}

/// The size of a workgroup, and the `SpecId` of each dimension.
type Workgroup = (Option<[u32; 3]>, [Option<u32>; 3]);

/// Reads a workgroup's size from three literals or constants, which start at operand `first`.
fn workgroup(view: View<'_>, first: usize, defaults: &Defaults) -> Workgroup {
    let size = |at| view.literal(at).or_else(|| defaults.bits(view.arg(at)?)?.try_into().ok());
    let sizes = || Some([size(first)?, size(first + 1)?, size(first + 2)?]);
    (sizes(), [0, 1, 2].map(|at| view.arg(first + at)?.decoration_value(Decoration::SpecId)))
}

/// The workgroup of each function that has one, and that of the constant that overrides them all.
fn workgroups(module: &Module, defaults: &Defaults) -> (SideTable<Workgroup>, Option<Workgroup>) {
    let mut declared = SideTable::new();
    for mode in module.section(Section::ExecutionModes) {
        if let (Some(function), Some(ExecutionMode::LocalSize | ExecutionMode::LocalSizeId)) =
            (mode.arg(0), mode.enumerant(1))
        {
            declared.insert(function, workgroup(mode, 2, defaults));
        }
    }
    let constant = module.workgroup_constants().next();
    (declared, constant.map(|constant| workgroup(constant, 0, defaults)))
}

fn modes(module: &Module, defaults: &Defaults) -> SideTable<Vec<Mode>> {
    let mut all = SideTable::new();
    for stated in module.section(Section::ExecutionModes) {
        let Some((function, mode)) = stated.arg(0).zip(stated.enumerant(1)) else { continue };
        let value =
            |at| stated.literal(at).map(u64::from).or_else(|| defaults.bits(stated.arg(at)?));
        let operands = (2..stated.operand_count()).map(value).collect();
        all.get_or_insert_with(function, Vec::new).push(Mode { mode, operands });
    }
    all
}

/// Finds what call trees use, and notes it in the module's descriptors and push constants.
struct Uses<'a> {
    module: &'a Module,
    bindings: &'a mut [Binding],
    push_constants: &'a mut [PushConstants],
    /// The place of each variable in the one of those two lists that has it.
    places: SideTable<usize>,
    /// A call's result or a struct may lead to a descriptor, so an access of unknown origin may
    /// be to any.
    loses_track: bool,
    /// The variables that the last call tree names.
    used: SideTable<Access>,
}

impl<'a> Uses<'a> {
    fn new(
        module: &'a Module,
        bindings: &'a mut [Binding],
        push_constants: &'a mut [PushConstants],
    ) -> Uses<'a> {
        let mut places = SideTable::new();
        let descriptors = bindings.iter().map(|found| found.variable).enumerate();
        let pushed = push_constants.iter().map(|found| found.variable).enumerate();
        descriptors.chain(pushed).for_each(|(place, variable)| _ = places.insert(variable, place));
        let mut results = module.functions().map(|function| function.return_type());
        let structs = module.types().filter(|ty| ty.op() == Op::TypeStruct);
        let mut members = structs.flat_map(|ty| ty.args().filter_map(View::as_type));
        let loses_track = members.any(TypeView::is_of_images)
            || results.any(|ty| {
                ty.is_of_images() || ty.storage_class() == Some(StorageClass::StorageBuffer)
            });
        Uses { module, bindings, push_constants, places, loses_track, used: SideTable::new() }
    }

    /// Vulkan counts what is `listed` as used, though no instruction names it.
    fn of(&mut self, roots: &[Function], listed: &[View<'_>]) -> (Vec<BindingUse>, Option<usize>) {
        let (calls, memory) = (
            self.module.module_analysis::<CallGraph>(),
            self.module.module_analysis::<MemoryUse>(),
        );
        let summaries = roots.iter().filter_map(|root| memory.of(*root));
        let mut unknown = Access::default();
        if self.loses_track {
            summaries.clone().for_each(|summary| unknown.add(summary.unknown()));
        }
        self.used.clear();
        for variable in calls.reachable_variables(roots.iter().copied()) {
            self.used.insert(variable, unknown);
        }
        for (variable, access) in summaries.flat_map(|summary| summary.globals()) {
            self.used.get_or_insert_with(variable, Access::default).add(access);
        }

        let (mut found, mut pushed) = (Vec::new(), None);
        let mut idle = SideTable::new();
        for variable in listed.iter().filter(|variable| !self.used.contains(**variable)) {
            idle.insert(*variable, Access::default());
        }
        for (variable, access) in idle.iter().chain(self.used.iter()) {
            let Some(&index) = self.places.get(variable) else { continue };
            let Some(own) = self.bindings.get_mut(index).filter(|own| own.variable == variable)
            else {
                self.push_constants[index].used = true;
                pushed = Some(index);
                continue;
            };
            let (read, written) =
                (access.reads, access.writes && own.descriptor_type.is_writable());
            (own.used, own.read, own.written) = (true, own.read || read, own.written || written);
            let (set, binding, name) = (own.set, own.binding, own.name.clone());
            found.push(BindingUse {
                index,
                set,
                binding,
                name,
                read,
                written,
                members: Vec::new(),
            });
        }
        found.sort_by_key(|found| found.index);
        (found, pushed)
    }
}

/// Also marks what is used, read and written.
pub(super) fn entry_points<'m>(
    module: &'m Module,
    describer: &mut Describer<'m>,
    bindings: &mut [Binding],
    push_constants: &mut [PushConstants],
) -> Result<Vec<EntryPoint>> {
    let (declared, overriding) = workgroups(module, describer.defaults);
    let locations = Locations::of(module, describer.defaults);
    let mut interfaces = Interfaces { describer, locations };
    let buffers = bindings.iter().filter(|own| own.block.is_some()).map(|own| own.variable);
    let members =
        MemberUses::of(module, buffers.chain(push_constants.iter().map(|own| own.variable)));
    let (calls, modes) =
        (module.module_analysis::<CallGraph>(), modes(module, interfaces.describer.defaults));
    let mut uses = Uses::new(module, bindings, push_constants);
    let mut all = Vec::new();
    for entry in module.entry_points() {
        let (mut bindings, push_constants) =
            uses.of(&[entry.function().handle()], &Vec::from_iter(entry.interface()));
        let members = members.by(&calls.reachable_functions([entry.function().handle()]));
        let members_of =
            |variable: Inst, block: Option<&Block>| match members.get(&variable).zip(block) {
                Some((used, block)) if used.contains(&None) => {
                    (0..block.members.len() as u32).collect()
                }
                used => Vec::from_iter(
                    used.into_iter().flat_map(|(used, _)| used.iter().flatten().copied()),
                ),
            };
        for found in &mut bindings {
            let own = &uses.bindings[found.index];
            found.members = members_of(own.variable, own.block.as_ref());
        }
        let pushed = push_constants.map(|at| &uses.push_constants[at]);
        let push_constant_members =
            pushed.map_or(Vec::new(), |own| members_of(own.variable, Some(&own.block)));
        let execution_modes: Vec<Mode> = modes.get(entry.function()).cloned().unwrap_or_default();
        let bytes = bindings
            .iter()
            .map(|found| size_of::<BindingUse>() + found.name.len() + 4 * found.members.len());
        let of_modes =
            execution_modes.iter().map(|own| size_of::<Mode>() + 16 * own.operands.len());
        interfaces.describer.spend(
            entry.view(),
            bytes.chain(of_modes).sum::<usize>() + 4 * push_constant_members.len(),
        )?;
        let workgroup = overriding.or(declared.get(entry.function()).copied());
        let (workgroup_size, workgroup_size_spec_ids) =
            workgroup.filter(|_| entry.has_workgroups()).unwrap_or_default();
        all.push(EntryPoint {
            inst: entry.inst(),
            name: entry.name(),
            stage: entry.model(),
            workgroup_size,
            workgroup_size_spec_ids,
            inputs: interfaces.of(entry, StorageClass::Input, &uses.used)?,
            outputs: interfaces.of(entry, StorageClass::Output, &uses.used)?,
            bindings,
            push_constants,
            push_constant_members,
            execution_modes,
        });
    }
    if all.is_empty() && !uses.places.is_empty() {
        uses.of(&Vec::from_iter(module.functions().map(|function| function.handle())), &[]);
    }
    Ok(all)
}
