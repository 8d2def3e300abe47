//! Built-ins whose needs depend on the stage, or on whether they are accessed.

use super::Marks;
use crate::ir::{Slot, View};
use crate::spv::{BuiltIn, ExecutionModel, Op};
use crate::target::requirements::rules::{self, Rule};
use crate::target::requirements::scan::Scan;

/// A variable, or a member of a struct, that is a built-in.
pub(super) struct Decorated<'m> {
    target: Slot,
    member: Option<u32>,
    built_in: BuiltIn,
    /// The instruction that makes it count: its decoration, or the first access to it.
    cause: Option<View<'m>>,
}

fn rule_for(built_in: BuiltIn, stage: ExecutionModel) -> Option<Rule> {
    use ExecutionModel as Stage;
    Some(match (built_in, stage) {
        (BuiltIn::PointSize, Stage::TessellationControl | Stage::TessellationEvaluation) => {
            rules::TESSELLATION_POINT_SIZE
        }
        (BuiltIn::PointSize, Stage::Geometry) => rules::GEOMETRY_POINT_SIZE,
        (BuiltIn::Layer, Stage::Vertex | Stage::TessellationEvaluation) => rules::EARLY_LAYER,
        (BuiltIn::ViewportIndex, Stage::Vertex | Stage::TessellationEvaluation) => {
            rules::EARLY_VIEWPORT_INDEX
        }
        (BuiltIn::ViewportIndex, Stage::Geometry) => rules::GEOMETRY_VIEWPORT_INDEX,
        (BuiltIn::PrimitiveId, Stage::Fragment) => rules::FRAGMENT_PRIMITIVE_ID,
        (BuiltIn::DrawIndex, Stage::Vertex) => rules::VERTEX_DRAW_INDEX,
        _ => return None,
    })
}

impl<'m> Scan<'_, 'm> {
    pub(super) fn built_in(
        &mut self,
        decoration: View<'m>,
        target: View<'m>,
        member: Option<u32>,
        built_in: BuiltIn,
    ) {
        let cause = match built_in {
            BuiltIn::ClipDistance | BuiltIn::CullDistance | BuiltIn::PointSize => {
                self.mark(target.slot(), Marks::WATCHED);
                None
            }
            BuiltIn::Layer | BuiltIn::ViewportIndex | BuiltIn::PrimitiveId | BuiltIn::DrawIndex => {
                Some(decoration)
            }
            BuiltIn::ResourceHeapEXT | BuiltIn::SamplerHeapEXT => {
                return self.need(decoration, rules::ANY_INDEXING);
            }
            _ => return,
        };
        self.pending.built_ins.push(Decorated { target: target.slot(), member, built_in, cause });
        self.pending.built_ins_are_sorted = false;
    }

    /// The built-ins of one variable or struct.
    fn built_ins_of(&mut self, target: Slot) -> impl Iterator<Item = &mut Decorated<'m>> {
        let all = &mut self.pending.built_ins;
        if !std::mem::replace(&mut self.pending.built_ins_are_sorted, true) {
            all.sort_by_key(|each| (each.target, each.built_in));
            all.dedup_by_key(|each| (each.target, each.built_in));
        }
        let first = all.partition_point(|each| each.target < target);
        all[first..].iter_mut().take_while(move |each| each.target == target)
    }

    fn accessed(&mut self, view: View<'m>, target: Slot, member: Option<u32>) {
        for each in
            self.built_ins_of(target).filter(|each| member.is_none() || each.member == member)
        {
            each.cause.get_or_insert(view);
        }
    }

    /// An instruction reads or writes all that its pointers point at.
    pub(super) fn whole_access(&mut self, view: View<'m>) {
        for pointer in view.args() {
            if self.marks_of(pointer).intersects(Marks::WATCHED) {
                self.whole_access_to(view, pointer);
            }
        }
    }

    pub(super) fn whole_access_to(&mut self, view: View<'m>, pointer: View<'m>) {
        self.accessed(view, pointer.slot(), None);
        let data = pointer.pointee().and_then(|ty| ty.through_arrays().last());
        data.into_iter().for_each(|data| self.accessed(view, data.slot(), None));
    }

    pub(super) fn member_access(&mut self, chain: View<'m>) {
        let Some(base) = chain.arg(0) else { return };
        self.accessed(chain, base.slot(), None);
        let Some(data) = base.pointee() else { return };
        let mut levels = data.through_arrays().zip(chain.args().skip(1));
        if let Some((block, index)) = levels.find(|(ty, _)| ty.op() == Op::TypeStruct) {
            self.accessed(chain, block.slot(), index.constant_bits().map(|bits| bits as u32));
        }
    }

    pub(super) fn built_ins_by_stage(&mut self) {
        let mut is_staged = false;
        for at in 0..self.pending.built_ins.len() {
            match self.pending.built_ins[at] {
                Decorated { cause: None, .. } => {}
                Decorated { built_in: BuiltIn::ClipDistance, cause: Some(view), .. } => {
                    self.need(view, rules::CLIP_DISTANCE);
                }
                Decorated { built_in: BuiltIn::CullDistance, cause: Some(view), .. } => {
                    self.need(view, rules::CULL_DISTANCE);
                }
                _ => is_staged = true,
            }
        }
        for interface in self.interfaces.iter().filter(|_| is_staged) {
            let stage = interface.entry.model();
            for variable in interface.used.iter().copied().chain(interface.entry.interface()) {
                let data = variable.pointee().and_then(|ty| ty.through_arrays().last());
                for target in [variable.slot()].into_iter().chain(data.map(|data| data.slot())) {
                    let found = self.built_ins_of(target);
                    let found =
                        found.filter_map(|each| each.cause.zip(rule_for(each.built_in, stage)));
                    for (view, rule) in found.collect::<Vec<_>>() {
                        self.need(view, rule);
                    }
                }
            }
        }
    }
}
