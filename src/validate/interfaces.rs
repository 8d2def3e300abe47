//! The inputs and outputs of a stage: their locations and interpolation.

use super::decorations::{INDEX, PER_VERTEX};
use super::entry_points::Entry;
use super::holds::Holds;
use super::stated::Kinds;
use super::{Rule, Verifier};
use crate::analysis::Locations;
use crate::ir::{TypeView, View};
use crate::semantics::Defaults;
use crate::spv::{Capability, Decoration as D, ExecutionMode, Op, Stages, StorageClass as Class};
use smallvec::SmallVec;

rules! {
    Vulkan LOCATION (Location-04916): "an input or output that is no built-in must have a Location";
    Vulkan STRUCT_LOCATION (Location-04917): "an input or output struct that is no Block must have a Location";
    Vulkan TWO_LOCATIONS (Location-04918): "if a variable or a member has a Location, its own members must have none";
    Vulkan MEMBER_LOCATION (Location-04919): "if the variable of a Block has no Location, each member must have one";
    Vulkan LOCATED_TYPE "located-type": "an input or output must be made of numbers";
    Vulkan INPUT_CLASH (OpEntryPoint-08721): "two inputs must not share a component of a location";
    Vulkan OUTPUT_CLASH (OpEntryPoint-08722): "two outputs must not share a component of a location";
    Vulkan TILE_LOCATION (TileImageEXT-08723): "each tile image must have a Location of its own";
    Vulkan FLAT (Flat-04744): "a fragment shader's input of integers or doubles must be Flat";
    Vulkan FRAGMENT_OUTPUT (Flat-06201): "a fragment shader's output must not be Flat, NoPerspective, Sample or Centroid";
    Vulkan VERTEX_INPUT (Flat-06202): "a vertex shader's input must not be Flat, NoPerspective, Sample or Centroid";
    Vulkan PER_VERTEX_ARRAY (Input-06778): "an input that is PerVertexKHR must be an array";
    Core FEEDBACK (Offset-04716): "an output must have an Offset only for transform feedback";
    Core BUILT_IN_BLOCK "built-in-block": "an input or output struct of built-ins must be a Block";
    Vulkan MESH_OUTPUT "mesh-output": "each output of a mesh shader must be an array";
    Core PER_PRIMITIVE "per-primitive": "PerPrimitiveEXT must be on an output of a mesh shader or an input of a fragment shader";
}

const INTERPOLATIONS: Kinds = Kinds::of(&[D::Flat, D::NoPerspective, D::Sample, D::Centroid]);

impl<'m> Verifier<'m> {
    pub(super) fn check_interface(&mut self, entry: &Entry<'_, 'm>) {
        let mut located: SmallVec<[(View, Class); 16]> = SmallVec::new();
        for &(variable, class) in &entry.listed {
            let (stated, stage) = (self.stated(variable), entry.stage);
            if stated.has(D::PerPrimitiveEXT)
                && stage.intersects(Stages::FRAGMENT | Stages::MESH_EXT)
            {
                let wanted = if stage == Stages::FRAGMENT { Class::Input } else { Class::Output };
                self.require(class == wanted, variable, PER_PRIMITIVE);
            }
            let Some(data) = variable.data_type() else { continue };
            if class.is_input_or_output() {
                self.check_interface_block(entry, variable, class, data);
            }
            if !self.is_vulkan {
                continue;
            }
            if class == Class::TileImageEXT {
                self.require(stated.has(D::Location), variable, TILE_LOCATION);
                located.push((variable, class));
            } else if class.is_input_or_output() {
                self.check_interpolation(variable, class, data, stage);
                let has_locations = (Stages::SHAPING - Stages::MESH) | Stages::FRAGMENT;
                if stage.intersects(has_locations) && self.check_location(entry, variable, data) {
                    located.push((variable, class));
                }
            }
        }
        self.check_clashes(entry, &located);
    }

    fn check_interface_block(
        &mut self,
        entry: &Entry<'_, 'm>,
        variable: View<'m>,
        class: Class,
        data: TypeView<'m>,
    ) {
        let element = data.through_arrays().last().unwrap_or(data);
        let (stated, block) = (self.stated(variable), self.stated(*element));
        if block.members.has(D::BuiltIn) && !block.has(D::Block) {
            self.advising(element != data, |verifier| verifier.fault(variable, BUILT_IN_BLOCK));
        }
        let has_offsets = block.members.has(D::Offset) || block.has(D::Offset);
        if class == Class::Output && (stated.has(D::Offset) || has_offsets) {
            let is_captured = entry.modes.get(ExecutionMode::Xfb).is_some()
                || self.has(Capability::TransformFeedback);
            // What its task shaders hand on is an output with a layout.
            let is_handed_on = self.has(Capability::MeshShadingNV);
            self.advising(element != data || !has_offsets, |verifier| {
                verifier.require(is_captured || is_handed_on, variable, FEEDBACK)
            });
        }
    }

    fn check_interpolation(
        &mut self,
        variable: View<'m>,
        class: Class,
        data: TypeView<'m>,
        stage: Stages,
    ) {
        let stated = self.stated(variable);
        let is_interpolated = stated.kinds.meets(INTERPOLATIONS);
        match (stage, class) {
            (Stages::FRAGMENT, Class::Input) => {
                let needs_flat = self.holds(data).contains(Holds::UNINTERPOLATED);
                if needs_flat && !stated.has(D::Flat) {
                    self.check_flat_parts(variable, data);
                }
            }
            (Stages::FRAGMENT, _) => self.require(!is_interpolated, variable, FRAGMENT_OUTPUT),
            (Stages::VERTEX, Class::Input) => {
                self.require(!is_interpolated, variable, VERTEX_INPUT)
            }
            (Stages::MESH_EXT, Class::Output) => {
                self.require(data.op() == Op::TypeArray, variable, MESH_OUTPUT)
            }
            _ => {}
        }
        if stated.has(D::PerVertexKHR) {
            self.require(stage == Stages::FRAGMENT, variable, PER_VERTEX);
            self.require(data.op() == Op::TypeArray, variable, PER_VERTEX_ARRAY);
        }
        if stated.has(D::Index) && stage != Stages::FRAGMENT {
            self.advising(stated.has(D::BuiltIn), |verifier| verifier.fault(variable, INDEX));
        }
    }

    fn check_flat_parts(&mut self, variable: View<'m>, data: TypeView<'m>) {
        if data.component().is_int() || data.is_float() {
            return self.fault(variable, FLAT);
        }
        let (stated, element) =
            (self.stated(variable), data.through_arrays().last().unwrap_or(data));
        let is_flat = |(at, member)| {
            !self.holds(TypeView(member)).contains(Holds::UNINTERPOLATED)
                || self.stated_of_member(*element, at).has(D::Flat)
        };
        let are_flat = element.op() == Op::TypeStruct && element.args().enumerate().all(is_flat);
        self.advise(
            are_flat || stated.has(D::BuiltIn) || stated.has(D::PerVertexKHR),
            variable,
            FLAT,
        );
    }

    /// Whether it is no built-in, and is well enough placed to take locations.
    fn check_location(
        &mut self,
        entry: &Entry<'_, 'm>,
        variable: View<'m>,
        data: TypeView<'m>,
    ) -> bool {
        let (stated, faults) = (self.stated(variable), self.fault_count);
        let is_array = data.op() == Op::TypeArray;
        let inner =
            is_array.then(|| variable.per_vertex_type(entry.interface.entry.model())).flatten();
        let ty = inner.unwrap_or(data);
        let element = ty.through_arrays().last().unwrap_or(ty);
        let block = self.stated(*element);
        if stated.has(D::BuiltIn) || block.members.has(D::BuiltIn) {
            return false;
        }
        let is_block = ty.op() == Op::TypeStruct && block.has(D::Block);
        if stated.has(D::Location) {
            self.require(!block.members.has(D::Location), variable, TWO_LOCATIONS);
        } else if is_block {
            let are_placed =
                (0..ty.operand_count()).all(|at| self.stated_of_member(*ty, at).has(D::Location));
            self.require(are_placed, variable, MEMBER_LOCATION);
        } else {
            self.fault(
                variable,
                if ty.op() == Op::TypeStruct { STRUCT_LOCATION } else { LOCATION },
            );
        }
        let is_placed = |member: View| self.holds(TypeView(member)).contains(Holds::LOCATION);
        self.require(
            element.op() != Op::TypeStruct || !element.args().any(is_placed),
            variable,
            TWO_LOCATIONS,
        );
        let unlocated = Holds::OPAQUE | Holds::LOGICAL_POINTER | Holds::RUNTIME_ARRAY;
        self.require(!self.holds(ty).intersects(unlocated), variable, LOCATED_TYPE);
        faults == self.fault_count
    }

    fn check_clashes(&mut self, entry: &Entry<'_, 'm>, located: &[(View<'m>, Class)]) {
        let module = self.module;
        // The set of locations that it is in, its locations, its components and its variable.
        let mut taken: SmallVec<[_; 16]> = SmallVec::new();
        for &(variable, class) in located {
            let Some(data) = variable.data_type() else { continue };
            let stated = self.stated(variable);
            let stream = stated
                .has(D::Stream)
                .then(|| variable.decoration_value(D::Stream))
                .flatten()
                .unwrap_or(0);
            let set =
                (class, stated.has(D::Patch), stated.has(D::Index) && stated.step == 1, stream);
            let first = u64::from(stated.location);
            if data.scalar().width().is_some_and(|width| width <= 32) {
                let components = stated.component..stated.component.saturating_add(data.lanes());
                taken.push((set, first..first + 1, components, variable));
                continue;
            }
            let counts =
                self.locations.get_or_insert_with(|| Locations::of(module, &Defaults::of(module)));
            let slots = counts.slots(variable, entry.interface.entry.model()).into_iter();
            taken.extend(slots.map(|slots| (set, slots.locations, slots.components, variable)));
        }
        taken.sort_by_key(|(set, locations, ..)| (*set, locations.start));
        for group in taken.chunk_by(|a, b| a.0 == b.0) {
            let mut ends = [0; 4];
            for ((class, ..), locations, components, variable) in group {
                for component in components.start..components.end.min(4) {
                    let end = &mut ends[component as usize];
                    if locations.start < *end {
                        let found = format_args!(
                            "component {component} of location {} is taken",
                            locations.start
                        );
                        self.fault_with(*variable, clash_rule(*class), found);
                    }
                    *end = locations.end.max(*end);
                }
            }
        }
    }
}

fn clash_rule(class: Class) -> &'static Rule {
    match class {
        Class::Input => INPUT_CLASH,
        Class::Output => OUTPUT_CLASH,
        _ => TILE_LOCATION,
    }
}
