//! Built-ins: applying the table of their rules to declarations and entry points.

use super::built_in_rules::{self, Clause};
use super::entry_points::Entry;
use super::modes::EMPTY;
use super::rule::Sentence;
use super::stated::Stated;
use super::{Rule, Verifier};
use crate::ir::{DecorationView, TypeView, View};
use crate::spv::{
    Arrangement, BuiltIn, BuiltInType, Component, Decoration, ExecutionMode, Op, Stages,
    StorageClass as Class,
};
use smallvec::SmallVec;

rules! {
    Vulkan FOREIGN (BuiltIn-04668): "a built-in must be one that Vulkan has";
    Vulkan PATCH (TessLevelInner-10880): "a variable that is a tessellation level must also be Patch";
    Vulkan WHOLE "built-in-variable": "a built-in of subgroups or heaps must be a variable, not a member";
    Vulkan INPUT_TWICE (OpEntryPoint-09658): "an entry point must have each built-in only once among its inputs";
    Vulkan OUTPUT_TWICE (OpEntryPoint-09659): "an entry point must have each built-in only once among its outputs";
    Core ONE_BLOCK "one-built-in-block": "outside mesh shaders, an entry point must have at most one input and one output block of built-ins";
}

fn clauses(built_in: BuiltIn) -> impl Iterator<Item = (&'static Rule, Clause)> + Clone {
    built_in_rules::of(built_in).iter().filter_map(|rule| match rule.sentence {
        Sentence::BuiltIn(_, clause) => Some((rule, clause)),
        Sentence::Plain(_) => None,
    })
}

fn is_per_vertex(built_in: BuiltIn) -> bool {
    matches!(
        built_in,
        BuiltIn::Position | BuiltIn::PointSize | BuiltIn::ClipDistance | BuiltIn::CullDistance
    )
}

fn element_of(ty: TypeView<'_>) -> Option<TypeView<'_>> {
    ty.member(0).filter(|_| ty.op() == Op::TypeArray)
}

fn has_type(ty: TypeView<'_>, wanted: BuiltInType) -> bool {
    let element = match wanted.length {
        None => Some(ty),
        Some(length) => element_of(ty).filter(|_| length.is_none() || length == ty.member_count()),
    };
    let Some(element) = element else { return false };
    let (vector, lanes) = match wanted.element {
        Arrangement::Matrix { columns, rows } if element.op() == Op::TypeMatrix => {
            (element.member(0).filter(|_| element.member_count() == Some(columns)), rows)
        }
        Arrangement::Matrix { .. } => return false,
        Arrangement::Vector(lanes) => (Some(element), lanes),
        _ => (Some(element), 1),
    };
    vector
        .filter(|vector| vector.component_count() == Some(lanes))
        .map(TypeView::component)
        .is_some_and(|scalar| match wanted.component {
            Component::Bool => scalar.is_bool(),
            Component::Float => scalar.is_float() && scalar.width() == Some(32),
            _ => scalar.is_int() && scalar.width() == Some(32),
        })
}

/// Whether a built-in variable is an array of its proper type, in a stage that has only one.
fn is_arrayed_for_nothing(entry: &Entry<'_, '_>, variable: View<'_>, stated: &Stated) -> bool {
    let types = variable
        .data_type()
        .and_then(element_of)
        .zip(stated.built_in().and_then(BuiltIn::required_type));
    types.is_some_and(|(element, wanted)| has_type(element, wanted))
        && variable.per_vertex_type(entry.interface.entry.model()).is_none()
}

impl<'m> Verifier<'m> {
    /// Checks what holds wherever the built-in is used.
    pub(super) fn check_built_in(
        &mut self,
        found: DecorationView<'m>,
        target: View<'m>,
        member: Option<u32>,
    ) {
        use BuiltIn as B;
        let (view, Some(built_in)) = (found.source(), found.enumerant::<BuiltIn>()) else { return };
        if built_in == B::WorkgroupSize && member.is_none() && !target.op().is_variable() {
            self.workgroup_size = Some(target);
            let sides = target.args().map(View::constant_bits);
            let is_empty = target.op() == Op::ConstantComposite
                && sides.into_iter().any(|side| side == Some(0));
            self.require(!is_empty, target, EMPTY);
        }
        if !self.is_vulkan {
            return;
        }
        self.require(built_in != B::VertexId, view, FOREIGN);
        let is_whole = built_in.follows_subgroup()
            || matches!(
                built_in,
                B::SubgroupId | B::NumSubgroups | B::SamplerHeapEXT | B::ResourceHeapEXT
            );
        self.require(!is_whole || member.is_none(), view, WHOLE);
        if built_in.is_per_patch() && member.is_none() {
            self.require(self.stated(target).has(Decoration::Patch), view, PATCH);
        }
        let ty = match member {
            Some(member) => TypeView(target).member(member),
            None => target.data_type().or(target.ty()),
        };
        let (Some(ty), Some(wanted)) = (ty, built_in.required_type()) else { return };
        for (rule, clause) in clauses(built_in) {
            let may_be_arrayed = match clause {
                Clause::Typed => is_per_vertex(built_in),
                Clause::TypedForMesh => true,
                _ => continue,
            };
            let element = element_of(ty).filter(|_| may_be_arrayed && member.is_none());
            let is_reference = built_in == B::FragStencilRefEXT && ty.is_int();
            if !is_reference
                && !has_type(ty, wanted)
                && !element.is_some_and(|element| has_type(element, wanted))
            {
                self.fault_with(view, rule, format_args!("it is {}", ty.describe()));
            }
        }
    }

    /// Whether a variable is a built-in, or holds a block of them.
    pub(super) fn is_built_in(&self, variable: View<'m>) -> bool {
        !self.built_ins_in(variable).is_empty()
    }

    /// What is stated of each built-in that a variable is, or that its block has as a member.
    fn built_ins_in(&self, variable: View<'m>) -> SmallVec<[Stated; 4]> {
        let own = self.stated(variable);
        if own.has(Decoration::BuiltIn) {
            return SmallVec::from_elem(own, 1);
        }
        match variable
            .element_type()
            .filter(|ty| self.stated(**ty).members.has(Decoration::BuiltIn))
        {
            Some(block) => {
                (0..block.operand_count()).map(|at| self.stated_of_member(*block, at)).collect()
            }
            None => SmallVec::new(),
        }
    }

    pub(super) fn check_built_in_class(&mut self, variable: View<'m>, class: Class) {
        for stated in self.built_ins_in(variable) {
            let mut all = stated.built_in().into_iter().flat_map(clauses);
            let everywhere = all.clone().find_map(|(rule, clause)| match clause {
                Clause::Class(classes) => Some((rule, classes.contains(&class))),
                _ => None,
            });
            let by_stage = || {
                all.find(|(_, clause)| matches!(clause, Clause::ClassIn(..)))
                    .map(|(rule, _)| (rule, class.is_input_or_output()))
            };
            if let Some((rule, fits)) = everywhere.or_else(by_stage) {
                self.require(fits, self.module.at(stated.built_in_source), rule);
            }
        }
    }

    pub(super) fn check_built_ins_of(&mut self, entry: &Entry<'_, 'm>) {
        let mut blocks: SmallVec<[Class; 2]> = SmallVec::new();
        let mut seen: SmallVec<[(BuiltIn, Class); 16]> = SmallVec::new();
        for &(variable, class) in
            entry.listed.iter().filter(|(_, class)| class.is_input_or_output())
        {
            let all = self.built_ins_in(variable);
            let is_member = !self.stated(variable).has(Decoration::BuiltIn);
            if is_member && !all.is_empty() && !entry.stage.intersects(Stages::MESH) {
                self.require(!blocks.contains(&class), entry.view, ONE_BLOCK);
                blocks.extend((!blocks.contains(&class)).then_some(class));
            }
            for stated in if self.is_vulkan { &all[..] } else { &[] } {
                let Some(built_in) = stated.built_in().filter(|own| own.info().is_some()) else {
                    continue;
                };
                if seen.contains(&(built_in, class)) {
                    let rule = if class == Class::Input { INPUT_TWICE } else { OUTPUT_TWICE };
                    self.fault_with(variable, rule, format_args!("it is a second {built_in}"));
                } else {
                    seen.push((built_in, class));
                }
                for (rule, clause) in clauses(built_in) {
                    let fits = self.fits_entry(clause, entry, variable, is_member, stated);
                    let source = self.module.at(stated.built_in_source);
                    if !fits {
                        let is_idle = matches!(clause, Clause::Only(_) | Clause::ClassIn(..))
                            && !entry.interface.used.contains(&variable);
                        self.advising(is_idle, |verifier| verifier.fault(source, rule));
                        // What follows from the wrong stage or class is not worth saying.
                        if !is_idle && matches!(clause, Clause::Only(_) | Clause::ClassIn(..)) {
                            break;
                        }
                    } else if matches!(clause, Clause::Typed | Clause::TypedForMesh) && !is_member {
                        self.advise(!is_arrayed_for_nothing(entry, variable, stated), source, rule);
                    }
                }
            }
        }
    }

    fn fits_entry(
        &self,
        clause: Clause,
        entry: &Entry<'_, 'm>,
        variable: View<'m>,
        is_member: bool,
        stated: &Stated,
    ) -> bool {
        let has_length = || {
            let wanted = entry
                .modes
                .get(ExecutionMode::OutputPrimitivesEXT)
                .and_then(|mode| mode.literal(2));
            let length = variable
                .data_type()
                .filter(|ty| ty.op() == Op::TypeArray)
                .and_then(TypeView::member_count);
            wanted.zip(length).is_none_or(|(wanted, length)| wanted == length)
        };
        match clause {
            Clause::Only(stages) => stages.contains(entry.stage),
            Clause::ClassIn(stages, class) => {
                !stages.intersects(entry.stage) || variable.enumerant(0) == Some(class)
            }
            Clause::Mode(mode) => {
                entry.modes.get(mode).is_some() || !entry.interface.used.contains(&variable)
            }
            Clause::Typed if stated.built_in().is_some_and(is_per_vertex) => {
                is_member
                    || entry.stage != Stages::VERTEX
                    || !is_arrayed_for_nothing(entry, variable, stated)
            }
            _ if entry.stage != Stages::MESH_EXT => true,
            Clause::PerPrimitive if variable.enumerant(0) != Some(Class::Output) => true,
            Clause::PerPrimitive => {
                stated.has(Decoration::PerPrimitiveEXT)
                    || self.stated(variable).has(Decoration::PerPrimitiveEXT)
            }
            Clause::VariableLength => is_member || has_length(),
            Clause::BlockLength => !is_member || has_length(),
            Clause::Class(_) | Clause::Typed | Clause::TypedForMesh => true,
        }
    }

    /// `WorkgroupSize` is a constant, which no entry point lists.
    pub(super) fn check_workgroup_size_use(&mut self, function: crate::ir::FunctionView<'m>) {
        let Some(size) = self.workgroup_size else { return };
        for (rule, clause) in clauses(BuiltIn::WorkgroupSize) {
            if let Clause::Only(stages) = clause
                && !stages.contains(self.reach.stages())
                && let Some(user) = function.insts().find(|view| view.args().any(|arg| arg == size))
            {
                self.require_stage(stages, user, rule);
            }
        }
    }
}
