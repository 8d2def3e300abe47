//! Finds the instructions that the rules apply to. It sees each once, in binary order, and carries
//! what it learns of a type to the values of that type as [`Marks`].

mod built_ins;
mod descriptors;
mod images;
mod narrow;
mod operations;
mod pointers;
mod types;

use super::rules;
use super::scan::Scan;
use crate::grammar::Tag;
use crate::ir::{Slot, View};
use crate::spv::{BuiltIn, Decoration, Op, Section, StorageClass};
use smallvec::SmallVec;

bitflags::bitflags! {
    /// Facts about a type, or about a value and its type.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub(super) struct Marks: u16 {
        /// Is or holds such a number, not counting what lies behind pointers.
        const INT8 = 1;
        const INT16 = 1 << 1;
        const FLOAT16 = 1 << 2;
        /// Floats other than IEEE 754's, whose encoding's capability covers all but their storage.
        const ENCODED8 = 1 << 13;
        const ENCODED16 = 1 << 14;
        const NARROW = 0b111 | 0b11 << 13;
        /// A pointer that has no address.
        const LOGICAL_POINTER = 1 << 3;
        /// A pointer to an array of descriptors.
        const DESCRIPTORS = 1 << 4;
        /// Is, holds or points at a built-in that needs a capability only when it is accessed.
        const WATCHED = 1 << 5;
        /// Has or holds an offset, a stride or a block decoration.
        const LAYOUT = 1 << 6;
        /// Is such a struct, or an array of them.
        const BLOCK = 1 << 7;
        const BUFFER_BLOCK = 1 << 8;
        /// An image, sampler or tensor, or an array of them.
        const HANDLE = 1 << 9;
        const NON_WRITABLE = 1 << 10;
        /// Decorated `NonUniform`, or on the way from a descriptor to something that is.
        const NON_UNIFORM = 1 << 11;
        const FORWARD_POINTER = 1 << 12;
    }
}

/// What can be judged only after the whole module is seen.
#[derive(Default)]
pub(super) struct Pending<'m> {
    pub(super) device_scope: Option<View<'m>>,
    pub(super) subgroup_scope: Option<View<'m>>,
    pub(super) has_device_addresses: bool,
    /// The narrow types that are declared and not yet known to need their own capability.
    narrow: Marks,
    built_ins: SmallVec<[built_ins::Decorated<'m>; 4]>,
    built_ins_are_sorted: bool,
    /// Access chains with an index into descriptors that is not constant.
    indexed: Vec<View<'m>>,
    non_uniform: Vec<View<'m>>,
    /// Selects and phis of storage buffer pointers.
    chosen_pointers: Vec<View<'m>>,
    barriers: Vec<View<'m>>,
}

impl<'m> Scan<'_, 'm> {
    #[inline]
    fn marks_of(&self, view: View<'m>) -> Marks {
        self.marks[view.index()]
    }

    #[inline]
    fn mark(&mut self, slot: Slot, marks: Marks) {
        let own = &mut self.marks[slot as usize];
        *own |= marks;
    }

    #[inline(always)]
    pub(super) fn apply_rules(&mut self, view: View<'m>) {
        let (store, start) = (&self.module.store, view.node.start as usize);
        let marks_at = |marks: &[Marks], at: usize| {
            let is_id = at < usize::from(view.node.len) && store.tags[start + at] == Tag::Id;
            if is_id { marks[store.words[start + at] as usize] } else { Marks::empty() }
        };
        let has_type = view.node.has_type();
        let result =
            if has_type { self.marks[store.words[start + 1] as usize] } else { Marks::empty() };
        self.mark(view.slot(), result);
        if self.pending.narrow != Marks::empty() {
            self.narrow_values(view, result);
        }
        match view.op() {
            Op::Load => {
                if result.intersects(Marks::LOGICAL_POINTER) {
                    self.variable_pointer(view, view);
                }
                if marks_at(&self.marks, 3).intersects(Marks::WATCHED) {
                    self.whole_access(view);
                }
                if result.intersects(Marks::NARROW) {
                    self.narrow_access(view, result);
                }
            }
            Op::Store => {
                let (pointer, value) = (marks_at(&self.marks, 1), marks_at(&self.marks, 2));
                if value.intersects(Marks::LOGICAL_POINTER) {
                    view.arg(1).into_iter().for_each(|value| self.variable_pointer(view, value));
                }
                if pointer.intersects(Marks::WATCHED) {
                    self.whole_access(view);
                }
                if value.intersects(Marks::NARROW) {
                    self.narrow_access(view, value);
                }
            }
            Op::AccessChain | Op::InBoundsAccessChain => {
                let base = marks_at(&self.marks, 3);
                if base.intersects(Marks::WATCHED) {
                    self.member_access(view);
                }
                if base.intersects(Marks::DESCRIPTORS) {
                    self.descriptor_access(view);
                }
            }
            Op::Decorate => self.decoration(view, None),
            Op::MemberDecorate => self.decoration(view, view.literal(1)),
            Op::Variable | Op::UntypedVariableKHR => self.variable(view),
            Op::ExtInst => self.note_extended(view),
            Op::Label | Op::Constant | Op::Branch => {}
            op if op.is_composite_operation() => {}
            op if op.is_plain_arithmetic() => {}
            op if op.is_type() => self.type_declaration(view),
            _ => self.operation(view, result),
        }
    }

    #[inline(never)]
    fn decoration(&mut self, view: View<'m>, member: Option<u32>) {
        let at = 1 + usize::from(member.is_some());
        let (Some(target), Some(kind)) = (view.arg(0), view.enumerant(at)) else { return };
        let marks = match kind {
            Decoration::Offset | Decoration::ArrayStride | Decoration::MatrixStride => {
                Marks::LAYOUT
            }
            Decoration::Block => Marks::BLOCK | Marks::LAYOUT,
            Decoration::BufferBlock => Marks::BUFFER_BLOCK | Marks::LAYOUT,
            Decoration::NonWritable if member.is_none() => Marks::NON_WRITABLE,
            Decoration::NonUniform => {
                self.pending.non_uniform.push(target);
                Marks::empty()
            }
            Decoration::BuiltIn => {
                let built_in = view.enumerant(at + 1).unwrap_or(BuiltIn::Position);
                return self.built_in(view, target, member, built_in);
            }
            _ => return,
        };
        self.mark(target.slot(), marks);
    }

    /// Treats each target of a decoration group as if it were decorated directly.
    fn group_decoration(&mut self, view: View<'m>) {
        let Some(group) = view.arg(0) else { return };
        let is_for_members = view.op() == Op::GroupMemberDecorate;
        let built_in = group.built_in();
        let is_non_uniform = group.has(Decoration::NonUniform);
        let mut members = view.literals();
        for target in view.args().skip(1) {
            let kept = if is_for_members { Marks::LAYOUT } else { !Marks::WATCHED };
            self.mark(target.slot(), self.marks_of(group).intersection(kept));
            self.pending.non_uniform.extend(is_non_uniform.then_some(target));
            let member = members.next();
            built_in.into_iter().for_each(|built_in| self.built_in(view, target, member, built_in));
        }
    }

    #[inline(never)]
    fn variable(&mut self, view: View<'m>) {
        let data = match view.op() {
            Op::Variable => view.pointee().map(|ty| ty.0),
            _ => view.arg(1),
        };
        let (Some(class), Some(data)) = (view.enumerant(0), data) else { return };
        let (own, marks) = (self.marks_of(view), self.marks_of(data));
        if marks.intersects(Marks::NARROW) {
            self.narrow_storage(view, class, marks);
        }
        if marks.intersects(Marks::LOGICAL_POINTER) {
            self.pointer_type_varies(view, data);
        }
        if own.intersects(Marks::WATCHED) && view.op() == Op::Variable && view.arg(1).is_some() {
            self.whole_access_to(view, view);
        }
        match class {
            StorageClass::Function | StorageClass::Private => {
                if own.intersects(Marks::NON_WRITABLE) {
                    self.need(view, rules::NON_WRITABLE_LOCAL);
                }
                if marks.intersects(Marks::LAYOUT)
                    && data.op() != Op::TypePointer
                    && self.is_vulkan()
                {
                    self.need(view, rules::LAYOUT_ON_LOCAL);
                }
            }
            StorageClass::Workgroup if marks.intersects(Marks::BLOCK) => {
                self.need(view, rules::WORKGROUP_BLOCK);
            }
            StorageClass::Workgroup if marks.intersects(Marks::LAYOUT) => {
                self.need(view, rules::WORKGROUP_BLOCK.with(rules::Strength::Possible));
            }
            _ if data.op() == Op::TypeRuntimeArray && !self.needs.is_kernel => {
                self.need(view, rules::RUNTIME_DESCRIPTOR_ARRAY);
            }
            _ => {}
        }
    }

    fn is_vulkan(&self) -> bool {
        matches!(self.target.environment(), crate::spv::Environment::Vulkan(..))
    }

    pub(super) fn apply_pending_rules(&mut self) {
        let is_graph_entry = |view: View| view.op() == Op::GraphEntryPointARM;
        if self.module.section(Section::EntryPoints).next().is_none()
            && !self.module.section(Section::Graphs).any(is_graph_entry)
        {
            self.module_needs(rules::NO_ENTRY_POINT);
        }
        self.built_ins_by_stage();
        self.descriptor_indexing();
        self.pointers_into_two_buffers();
        self.barriers_by_stage();
        self.subgroup_memory_scope();
    }
}
