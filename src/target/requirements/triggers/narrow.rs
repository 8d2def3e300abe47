//! 8-bit and 16-bit numbers: where they are kept, and whether anything computes with them.

use super::Marks;
use crate::ir::View;
use crate::spv::{Capability, Op, StorageClass};
use crate::target::requirements::rules::{self, Rule, Strength};
use crate::target::requirements::scan::Scan;

impl<'m> Scan<'_, 'm> {
    /// Notes the narrow values that an instruction does more with than a storage capability allows.
    pub(super) fn narrow_values(&mut self, view: View<'m>, result: Marks) {
        if self.needs.is_kernel {
            if result.intersects(Marks::FLOAT16) {
                self.need(view, rules::FLOAT16.with(Strength::Advised));
                self.pending.narrow = Marks::empty();
            }
            return;
        }
        let is_plain =
            |op: Op| matches!(op, Op::TypeInt | Op::TypeFloat | Op::TypeVector | Op::TypeMatrix);
        let marks = match view.op() {
            Op::Store => return,
            Op::FunctionParameter => {
                return self.may_compute_with(view, result, |_| Strength::Advised);
            }
            Op::Load if !view.ty().is_some_and(|ty| is_plain(ty.op())) => result,
            Op::Load | Op::CopyObject | Op::FConvert | Op::SConvert | Op::UConvert => {
                // A validator counts even a name as a use.
                if !result.intersects(self.pending.narrow) || view.name().is_none() {
                    return;
                }
                result
            }
            Op::CopyMemory => {
                let pointees = view.args().filter_map(|pointer| pointer.pointee());
                pointees.fold(Marks::empty(), |all, pointee| all | self.marks_of(pointee.0))
            }
            _ if view.op().section().is_some() && !view.node.has_type() => return,
            _ => {
                let values = view.args().filter(|arg| arg.node.has_type());
                values.fold(result, |all, value| all | self.marks_of(value))
            }
        };
        self.computes_with(view, marks);
    }

    fn computes_with(&mut self, view: View<'m>, marks: Marks) {
        self.may_compute_with(view, marks, |_| Strength::Always);
        self.pending.narrow = self.pending.narrow.difference(marks);
    }

    fn may_compute_with(&mut self, view: View<'m>, marks: Marks, strength: fn(Marks) -> Strength) {
        let all = [
            (Marks::INT8, rules::INT8),
            (Marks::INT16, rules::INT16),
            (Marks::FLOAT16, rules::FLOAT16),
        ];
        for (mark, rule) in all {
            if marks.intersection(self.pending.narrow).intersects(mark) {
                self.need(view, rule.with(strength(mark)));
            }
        }
    }

    /// A load or store. Only an untyped pointer hides the data's width from its variable and type.
    pub(super) fn narrow_access(&mut self, view: View<'m>, marks: Marks) {
        let pointer = view.arg(0).and_then(View::ty);
        let untyped = pointer.filter(|ty| ty.op() == Op::TypeUntypedPointerKHR);
        match untyped.and_then(|ty| ty.storage_class()) {
            Some(StorageClass::Workgroup) => {
                self.narrow_storage(view, StorageClass::Workgroup, marks | Marks::BLOCK);
            }
            Some(class) => self.narrow_storage(view, class, marks),
            None => {}
        }
    }

    /// Memory of this class holds data with these marks.
    pub(super) fn narrow_storage(&mut self, view: View<'m>, class: StorageClass, data: Marks) {
        if self.needs.is_kernel {
            return;
        }
        let (bytes, halves): (Option<Rule>, Option<Rule>) = match class {
            StorageClass::StorageBuffer
            | StorageClass::PhysicalStorageBuffer
            | StorageClass::ShaderRecordBufferKHR => (Some(rules::BUFFER8), Some(rules::BUFFER16)),
            StorageClass::Uniform if data.intersects(Marks::BUFFER_BLOCK) => {
                (Some(rules::BUFFER8), Some(rules::BUFFER16))
            }
            StorageClass::Uniform => (Some(rules::UNIFORM8), Some(rules::UNIFORM16)),
            StorageClass::PushConstant => {
                (Some(rules::PUSH_CONSTANT8), Some(rules::PUSH_CONSTANT16))
            }
            StorageClass::Input | StorageClass::Output => (None, Some(rules::INPUT_OUTPUT16)),
            StorageClass::Workgroup if data.intersects(Marks::BLOCK) => {
                (Some(rules::WORKGROUP8), Some(rules::WORKGROUP16))
            }
            _ => (None, None),
        };
        // A validator knows no storage capability for shader records, nor looks behind addresses.
        if class == StorageClass::ShaderRecordBufferKHR {
            self.computes_with(view, data);
        }
        let unless = |own| match view.op().is_variable() {
            true => Strength::Unless(own),
            false => Strength::Advised,
        };
        for (mark, rule, strength) in [
            (Marks::INT8, bytes, unless(Capability::Int8)),
            (Marks::INT16, halves, unless(Capability::Int16)),
            (Marks::FLOAT16, halves, unless(Capability::Float16)),
            (Marks::ENCODED8, bytes, Strength::Advised),
            (Marks::ENCODED16, halves, Strength::Advised),
        ] {
            match rule {
                _ if !data.intersects(mark) => {}
                Some(rule) => self.need(view, rule.with(strength)),
                // A validator does not ask whether the variable is a block.
                None if class == StorageClass::Workgroup => {
                    self.may_compute_with(view, mark, |mark| match mark {
                        Marks::INT8 => {
                            Strength::Unless(Capability::WorkgroupMemoryExplicitLayout8BitAccessKHR)
                        }
                        _ => Strength::Unless(
                            Capability::WorkgroupMemoryExplicitLayout16BitAccessKHR,
                        ),
                    })
                }
                None => self.computes_with(view, mark),
            }
        }
    }
}
