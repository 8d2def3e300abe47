//! The locations that the inputs and outputs of a stage occupy.

use crate::ir::{Module, SideTable, TypeKind, TypeView, View};
use crate::semantics::Defaults;
use crate::spv::{BuiltIn, Decoration, ExecutionModel, Op, StorageClass};
use std::ops::Range;

/// How many locations each type of a module takes.
pub(crate) struct Locations(SideTable<u32>);

/// The locations of a variable, or of one member of its block.
#[derive(Clone, Copy, Default)]
pub(crate) struct Span {
    pub(crate) first: Option<u32>,
    pub(crate) count: u32,
    pub(crate) component: Option<u32>,
    pub(crate) builtin: Option<BuiltIn>,
}

/// Locations, and the components that are taken in each.
pub(crate) struct Slots {
    pub(crate) locations: Range<u64>,
    pub(crate) components: Range<u32>,
}

impl Locations {
    /// An array whose length is a specialisation constant counts with its default.
    pub(crate) fn of(module: &Module, defaults: &Defaults) -> Locations {
        let mut counts = Locations(SideTable::new());
        for ty in module.in_order().types() {
            let count = match ty.kind() {
                _ if ty.component() != ty => {
                    let is_long = ty.component_count().is_none_or(|count| count > 2);
                    1 + u32::from(is_long && ty.component().width() == Some(64))
                }
                TypeKind::Matrix { column, count } => counts.count(column).saturating_mul(count),
                TypeKind::Array { element, length } => {
                    let length = defaults.bits(length).and_then(|bits| bits.try_into().ok());
                    counts.count(element).saturating_mul(length.unwrap_or(u32::MAX))
                }
                TypeKind::Struct { members } => {
                    members.iter().fold(0u32, |sum, ty| sum.saturating_add(counts.count(ty)))
                }
                _ => continue,
            };
            counts.0.insert(ty, count);
        }
        counts
    }

    pub(crate) fn count(&self, ty: TypeView<'_>) -> u32 {
        self.0.get(ty).copied().unwrap_or(1)
    }

    /// The span of each member of a struct that starts at `first`.
    pub(crate) fn members(&self, ty: TypeView<'_>, first: Option<u32>) -> Vec<Span> {
        let TypeKind::Struct { members } = ty.kind() else { return Vec::new() };
        let mut spans: Vec<Span> =
            members.iter().map(|ty| Span { count: self.count(ty), ..Span::default() }).collect();
        for found in ty.decorations() {
            let Some(span) = found.member().and_then(|at| spans.get_mut(at as usize)) else {
                continue;
            };
            match found.kind() {
                Decoration::Location => span.first = found.value(),
                Decoration::Component => span.component = found.value(),
                Decoration::BuiltIn => span.builtin = found.enumerant(),
                _ => {}
            }
        }
        let mut next = first;
        for span in spans.iter_mut().filter(|span| span.builtin.is_none()) {
            span.first = span.first.or(next);
            next = span.first.map(|first| first.saturating_add(span.count));
        }
        spans
    }

    /// What an input or output of `stage` occupies. Nothing for built-ins.
    pub(crate) fn slots(&self, variable: View<'_>, stage: ExecutionModel) -> Vec<Slots> {
        let Some(ty) = variable.per_vertex_type(stage).or(variable.data_type()) else {
            return vec![];
        };
        let first = variable.decoration_value(Decoration::Location);
        let span = |first: u32, count: u32| u64::from(first)..u64::from(first) + u64::from(count);
        let inner = ty.through_arrays().last().unwrap_or(ty);
        let start = variable.decoration_value(Decoration::Component).unwrap_or(0);
        // An array of blocks takes the locations of its first element, and at most its size more.
        let rest = self.count(ty).saturating_sub(self.count(inner));
        let members = self.members(inner, first).into_iter().zip(inner.args());
        let mut all = Vec::new();
        let is_whole = inner.op() != Op::TypeStruct || (rest > 0 && first.is_some());
        for (member, ty) in members.filter(|_| !is_whole) {
            let Some(first) = member.first else { continue };
            let locations = span(first, member.count.saturating_add(rest));
            match rest {
                0 => occupy(&mut all, locations, member.component.unwrap_or(0), TypeView(ty)),
                _ => all.push(Slots { locations, components: 0..4 }),
            }
        }
        if let Some(first) = first.filter(|_| is_whole) {
            occupy(&mut all, span(first, self.count(ty)), start, ty);
        }
        all
    }
}

fn occupy(all: &mut Vec<Slots>, mut locations: Range<u64>, start: u32, ty: TypeView<'_>) {
    // Three doubles leave half of their second location free.
    if ty.component_count() == Some(3) && ty.component().width() == Some(64) {
        locations.end -= 1;
        all.push(Slots { locations: locations.end..locations.end + 1, components: 0..2 });
    }
    all.push(Slots { locations, components: components_from(start, ty) });
}

/// The components that a type takes in each of its locations.
fn components_from(start: u32, ty: TypeView<'_>) -> Range<u32> {
    let inner = ty.through_arrays().last().unwrap_or(ty);
    match (inner.component().width(), inner.component_count()) {
        (Some(..=32), Some(lanes)) => start..start.saturating_add(lanes),
        (Some(64), Some(1)) => start..start.saturating_add(2),
        _ => 0..4,
    }
}

impl<'m> View<'m> {
    /// If this input or output of `stage` has an element for each vertex or primitive, its type.
    pub(crate) fn per_vertex_type(self, stage: ExecutionModel) -> Option<TypeView<'m>> {
        let array = self.data_type().filter(|ty| ty.op() == Op::TypeArray)?;
        let element = array.member(0)?;
        let is_per_patch = || {
            self.built_in().is_some_and(BuiltIn::is_per_patch)
                || self
                    .interface_decorations()
                    .any(|found| matches!(found.kind(), Decoration::Patch | Decoration::PerTaskNV))
        };
        let is_input = self.storage_class() == Some(StorageClass::Input);
        let is_arrayed = match stage {
            ExecutionModel::TessellationControl => true,
            ExecutionModel::TessellationEvaluation | ExecutionModel::Geometry => is_input,
            ExecutionModel::MeshEXT | ExecutionModel::MeshNV => !is_input,
            ExecutionModel::Fragment => self.has(Decoration::PerVertexKHR),
            _ => false,
        };
        (is_arrayed && !is_per_patch()).then_some(element)
    }
}
