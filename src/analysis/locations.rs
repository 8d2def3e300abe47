//! The locations that the inputs and outputs of a stage occupy.

use crate::ir::{Module, SideTable, TypeKind, TypeView, View};
use crate::semantics::Defaults;
use crate::spv::{BuiltIn, Decoration, ExecutionModel, Op, StorageClass};

/// How many locations each type of a module takes.
pub(crate) struct Locations(SideTable<u32>);

/// The locations of a variable, or of one member of its block.
#[derive(Clone, Copy, Default)]
pub(crate) struct Span {
    pub(crate) first: Option<u32>,
    pub(crate) count: u32,
    pub(crate) builtin: Option<BuiltIn>,
}

impl Locations {
    /// An array whose length is a specialisation constant counts with its default.
    pub(crate) fn of(module: &Module, defaults: &Defaults) -> Locations {
        let mut counts = Locations(SideTable::new());
        for ty in module.in_order().types() {
            let count = match ty.kind() {
                TypeKind::Vector { component, count } => {
                    1 + u32::from(count > 2 && component.width() == Some(64))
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
}

impl<'m> View<'m> {
    /// What a typed or untyped variable holds.
    pub(crate) fn data_type(self) -> Option<TypeView<'m>> {
        match self.op() {
            Op::UntypedVariableKHR => self.arg(1)?.as_type(),
            _ => self.ty()?.pointee(),
        }
    }

    /// If this input or output of `stage` has an element for each vertex or primitive, its type.
    pub(crate) fn per_vertex_type(self, stage: ExecutionModel) -> Option<TypeView<'m>> {
        let array = self.data_type().filter(|ty| ty.op() == Op::TypeArray)?;
        let element = array.member(0)?;
        let is_per_patch = || {
            let builtin = self.decoration_value(Decoration::BuiltIn).map(BuiltIn);
            matches!(builtin, Some(BuiltIn::TessLevelOuter | BuiltIn::TessLevelInner))
                || self
                    .decorations()
                    .chain(element.decorations())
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
