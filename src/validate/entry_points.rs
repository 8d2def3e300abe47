//! Entry points: their functions, and the variables that they list and use.

use super::Verifier;
use super::modes::Modes;
use super::stages::Reach;
use crate::analysis::CallGraph;
use crate::ir::View;
use crate::spv::{Capability, Decoration, Op, Section, Stages, StorageClass as Class, Version};
use crate::target::requirements::{Interface, may_list};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

rules! {
    Core FUNCTION "entry-function": "an entry point must name a function that is neither called nor linked";
    Core SIGNATURE (None-04633): "an entry point's function must return void and, outside kernels, have no parameters";
    Core NAME "entry-name": "entry points of one stage must have different names";
    Vulkan RECURSION (None-04634): "an entry point must reach no function that calls itself";
    Core LISTED "interface-list":
        "an entry point must list each global variable that it uses, once; before SPIR-V 1.4, only inputs and outputs";
    Vulkan MIXED_MESH (MeshEXT-07102): "a module must not mix the EXT and NV forms of task and mesh stages";
    Vulkan PUSH_LISTED (OpVariable-06673): "an entry point must list at most one variable in PushConstant";
    Vulkan PUSH_USED (OpEntryPoint-06674): "an entry point must use at most one variable in PushConstant";
    Vulkan ONE_PAYLOAD (IncomingRayPayloadKHR-04700): "an entry point must list at most one variable in IncomingRayPayloadKHR";
    Vulkan ONE_ATTRIBUTE (HitAttributeKHR-04702): "an entry point must list at most one variable in HitAttributeKHR";
    Vulkan ONE_CALLABLE (IncomingCallableDataKHR-04706): "an entry point must list at most one variable in IncomingCallableDataKHR";
    Core ONE_TASK_PAYLOAD "one-task-payload": "an entry point must list at most one variable in TaskPayloadWorkgroupEXT";
    Core WORKGROUP_BLOCKS "workgroup-blocks":
        "if one Workgroup variable of an entry point is a Block, all must be, and if there are several, all must be Aliased";
    Vulkan TILE_SHADING (TileShadingQCOM-10686): "a module with TileShadingQCOM must have only compute and fragment entry points";
}

/// An entry point while it is checked.
pub(super) struct Entry<'a, 'm> {
    pub(super) view: View<'m>,
    pub(super) interface: &'a Interface<'m>,
    pub(super) stage: Stages,
    pub(super) modes: Modes<'a, 'm>,
    /// The global variables that it lists. Only built-ins are repeated.
    pub(super) listed: SmallVec<[(View<'m>, Class); 16]>,
}

impl<'m> Entry<'_, 'm> {
    pub(super) fn listed_in(&self, class: Class) -> impl Iterator<Item = View<'m>> + Clone {
        self.listed.iter().filter(move |(_, own)| *own == class).map(|(variable, _)| *variable)
    }
}

impl<'m> Verifier<'m> {
    pub(super) fn check_entry_points(&mut self, interfaces: &[Interface<'m>], calls: &CallGraph) {
        for view in self.module.section(Section::EntryPoints) {
            self.require(view.as_entry_point().is_some() || view.is_opaque(), view, FUNCTION);
        }
        let all_modes = self.gather_modes();
        let (mut names, mut stages) = (FxHashSet::default(), Stages::empty());
        for (interface, number) in interfaces.iter().zip(1..) {
            let (point, view) = (interface.entry, interface.entry.view());
            let (function, stage) = (point.function(), Stages::of(point.model()));
            if interfaces.len() > 1 && view.op() == Op::EntryPoint {
                self.require(names.insert((point.model(), point.name())), view, NAME);
            }
            let is_bare = function.parameters().next().is_none() || stage == Stages::KERNEL;
            self.require(is_bare && function.return_type().op() == Op::TypeVoid, view, SIGNATURE);
            let is_called = calls.callers(function.handle()).next().is_some()
                && function.calls().next().is_some();
            let is_linked = self.stated(*function).has(Decoration::LinkageAttributes);
            self.require(!is_called && !is_linked, view, FUNCTION);

            stages |= stage;
            self.check_stage_mix(view, stage, stages);
            let listed = self.check_listing(interface, number);
            let entry =
                Entry { view, interface, stage, modes: Modes::of(&all_modes, function), listed };
            let traits = self.check_modes(&entry);
            self.spread(function, Reach::new(stage, traits), calls);
            self.check_variables_of(&entry);
            self.check_interface(&entry);
            self.check_built_ins_of(&entry);
        }
        self.check_mode_targets(&all_modes, interfaces);
        if self.is_vulkan {
            for function in calls.bottom_up().filter(|function| calls.is_recursive(*function)) {
                let function = self.module.view(function);
                self.require(self.reach_of(function) == Reach::default(), *function, RECURSION);
            }
        }
    }

    fn check_stage_mix(&mut self, view: View<'m>, stage: Stages, so_far: Stages) {
        let forms = [Stages::TASK_EXT | Stages::MESH_EXT, Stages::TASK_NV | Stages::MESH_NV];
        let is_mixed = forms.iter().all(|form| so_far.intersects(*form));
        self.require(!is_mixed || !stage.intersects(Stages::TASK | Stages::MESH), view, MIXED_MESH);
        let has_tiles = self.has(Capability::TileShadingQCOM);
        self.require(
            !has_tiles || stage.intersects(Stages::COMPUTE | Stages::FRAGMENT),
            view,
            TILE_SHADING,
        );
    }

    /// A global variable's note holds the `number` of the last entry point that lists it.
    fn check_listing(
        &mut self,
        interface: &Interface<'m>,
        number: u32,
    ) -> SmallVec<[(View<'m>, Class); 16]> {
        let (view, version) = (interface.entry.view(), self.module.version());
        let mut listed = SmallVec::new();
        for variable in interface.entry.interface() {
            let class = variable.enumerant(0).filter(|_| may_list(variable, Version::V1_4));
            let is_new = class.is_some()
                && std::mem::replace(&mut self.notes[variable.index()].number, number) != number;
            let is_counted = is_new || self.is_built_in(variable);
            listed.extend(class.filter(|_| is_counted).map(|class| (variable, class)));
            let found = match class {
                None => "is not a global variable",
                _ if !may_list(variable, version) => "is not an input or output",
                _ if !is_new && version >= Version::V1_4 => "is listed twice",
                _ => continue,
            };
            self.fault_with(view, LISTED, format_args!("{} {found}", variable.mention()));
        }
        let is_missing =
            |own: &&View| self.notes[own.index()].number != number && may_list(**own, version);
        let missing: Vec<View> = interface.used.iter().filter(is_missing).copied().collect();
        if !missing.is_empty() {
            let names: Vec<String> = missing.iter().map(|variable| variable.mention()).collect();
            self.fault_with(
                view,
                LISTED,
                format_args!("it uses {} without listing it", names.join(", ")),
            );
        }
        listed
    }

    fn check_variables_of(&mut self, entry: &Entry<'_, 'm>) {
        let mut pushed = 0;
        for variable in entry.interface.used.iter().copied() {
            let Some(class) = variable.enumerant(0) else { continue };
            self.check_class_stage(variable, class, entry.stage);
            self.check_binding(variable, class);
            pushed += usize::from(class == Class::PushConstant);
        }
        let has_banks = self.has(Capability::PushConstantBanksNV);
        self.require(pushed < 2 || has_banks, entry.view, PUSH_USED);
        if entry.listed.iter().all(|(_, class)| class.is_input_or_output()) {
            return;
        }
        for (class, rule) in [
            (Class::PushConstant, PUSH_LISTED),
            (Class::IncomingRayPayloadKHR, ONE_PAYLOAD),
            (Class::HitAttributeKHR, ONE_ATTRIBUTE),
            (Class::IncomingCallableDataKHR, ONE_CALLABLE),
            (Class::TaskPayloadWorkgroupEXT, ONE_TASK_PAYLOAD),
        ] {
            let is_single = entry.listed_in(class).nth(1).is_none();
            self.require(
                is_single || (has_banks && class == Class::PushConstant),
                entry.view,
                rule,
            );
        }
        if self.has(Capability::WorkgroupMemoryExplicitLayoutKHR)
            && !self.has(Capability::UntypedPointersKHR)
        {
            let shared = entry.listed_in(Class::Workgroup);
            let is_block = |own: &View| {
                own.data_type().is_some_and(|ty| self.stated(*ty).has(Decoration::Block))
            };
            let (count, blocks) = (shared.clone().count(), shared.clone().filter(is_block).count());
            let are_aliased = shared.clone().all(|own| self.stated(own).has(Decoration::Aliased));
            let fits = blocks == 0 || (blocks == count && (count == 1 || are_aliased));
            self.require(fits, entry.view, WORKGROUP_BLOCKS);
        }
    }
}
