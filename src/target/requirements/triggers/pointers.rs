//! Variable pointers: logical pointers that are treated as values.

use super::Marks;
use crate::ir::{Slot, TypeView, View};
use crate::spv::{Op, StorageClass};
use crate::target::requirements::rules::{self, Strength};
use crate::target::requirements::scan::Scan;
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;

impl<'m> Scan<'_, 'm> {
    /// `view` treats `value` as data. Nothing is needed unless that is a logical pointer.
    pub(super) fn variable_pointer(&mut self, view: View<'m>, value: View<'m>) {
        if let Some(ty) =
            value.ty().filter(|ty| self.marks_of(ty.0).intersects(Marks::LOGICAL_POINTER))
        {
            self.pointer_type_varies(view, ty.0);
        }
    }

    pub(super) fn pointer_type_varies(&mut self, view: View<'m>, ty: View<'m>) {
        match TypeView(ty).storage_class() {
            Some(StorageClass::StorageBuffer) => {
                self.need(view, rules::VARIABLE_BUFFER_POINTER);
                if matches!(view.op(), Op::Select | Op::Phi) {
                    self.pending.chosen_pointers.push(view);
                }
            }
            Some(StorageClass::Workgroup) => self.need(view, rules::VARIABLE_POINTER),
            _ => self.need(view, rules::VARIABLE_POINTER.with(Strength::Possible)),
        }
    }

    pub(super) fn call(&mut self, view: View<'m>) {
        self.variable_pointer(view, view);
        for argument in view.args().skip(1) {
            let marks = self.marks_of(argument);
            if marks.intersects(Marks::WATCHED) {
                self.whole_access_to(view, argument);
            }
            if !marks.intersects(Marks::LOGICAL_POINTER) {
                continue;
            }
            let is_declaration =
                argument.op().is_variable() || argument.op() == Op::FunctionParameter;
            match argument.ty().and_then(TypeView::storage_class) {
                Some(StorageClass::UniformConstant) => {}
                Some(class) if is_declaration && class != StorageClass::StorageBuffer => {}
                _ => self.variable_pointer(view, argument),
            }
        }
    }

    /// Follows each choice of pointers back to its variables. Two choices that share a pointer
    /// share its variable, so each pointer is visited once and remembers the first choice to meet it.
    pub(super) fn pointers_into_two_buffers(&mut self) {
        let choices = std::mem::take(&mut self.pending.chosen_pointers);
        let mut met_by: FxHashMap<Slot, usize> = FxHashMap::default();
        let mut buffers: Vec<Option<View>> = Vec::new();
        for (number, choice) in choices.into_iter().enumerate() {
            let (mut work, mut buffer) = (vec![choice], None);
            while let Some(pointer) = work.pop() {
                let found = match (pointer.op(), met_by.entry(pointer.slot())) {
                    (Op::ConstantNull | Op::Undef | Op::Label, _) => None,
                    (op, _) if op.is_variable() && !self.holds_pointer(pointer) => Some(pointer),
                    (_, Entry::Occupied(earlier)) => buffers.get(*earlier.get()).copied().flatten(),
                    (_, Entry::Vacant(unmet)) => {
                        unmet.insert(number);
                        if !pointer.push_pointer_sources(&mut work) {
                            self.need(choice, rules::VARIABLE_POINTER.with(Strength::Possible));
                        }
                        None
                    }
                };
                let Some(found) = found else { continue };
                if *buffer.get_or_insert(found) != found {
                    self.need(choice, rules::POINTER_INTO_TWO_BUFFERS);
                } else if self.marks_of(found).intersects(Marks::DESCRIPTORS) {
                    self.need(choice, rules::VARIABLE_POINTER.with(Strength::Possible));
                }
            }
            buffers.push(buffer);
        }
    }

    fn holds_pointer(&self, variable: View<'m>) -> bool {
        let data = variable.pointee();
        data.is_some_and(|data| self.marks_of(data.0).intersects(Marks::LOGICAL_POINTER))
    }
}
