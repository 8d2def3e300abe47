//! Type declarations.

use super::Marks;
use crate::ir::{TypeKind, TypeView, View};
use crate::spv::{AddressingModel, FPEncoding, Op, StorageClass};
use crate::target::requirements::rules::{self, Strength};
use crate::target::requirements::scan::Scan;

impl<'m> Scan<'_, 'm> {
    pub(super) fn type_declaration(&mut self, view: View<'m>) {
        let ty = TypeView(view);
        let first = view.arg(0).map_or(Marks::empty(), |part| self.marks_of(part));
        let marks = match view.op() {
            Op::TypeInt | Op::TypeFloat => self.number(ty),
            Op::TypeVector => {
                match ty.lanes() {
                    2..=4 => {}
                    8 | 16 => self.need(view, rules::VECTOR16),
                    _ => self.need(view, rules::LONG_VECTOR),
                }
                if ty.scalar().storage_class().is_some() {
                    self.need(view, rules::POINTER_VECTOR);
                }
                first.intersection(Marks::NARROW)
            }
            Op::TypeArray | Op::TypeRuntimeArray => {
                let passed = Marks::BLOCK | Marks::BUFFER_BLOCK | Marks::HANDLE | Marks::WATCHED;
                view.arg(0).map_or(Marks::empty(), |part| self.held(view, part))
                    | first.intersection(passed)
            }
            Op::TypeStruct => {
                view.args().fold(Marks::empty(), |all, part| all | self.held(view, part))
            }
            Op::TypePointer | Op::TypeUntypedPointerKHR => self.pointer(ty),
            Op::TypeImage | Op::TypeSampledImage | Op::TypeSampler => {
                self.image_type(ty);
                first.intersection(Marks::NARROW) | Marks::HANDLE
            }
            Op::TypeTensorARM => Marks::HANDLE,
            Op::TypeCooperativeMatrixKHR => {
                self.cooperative_matrix(ty);
                first.intersection(Marks::NARROW)
            }
            Op::TypeFunction => Marks::empty(),
            _ => first.intersection(Marks::NARROW),
        };
        self.mark(view.slot(), marks);
    }

    /// What an aggregate inherits from one of its parts.
    fn held(&mut self, aggregate: View<'m>, part: View<'m>) -> Marks {
        let marks = self.marks_of(part);
        let Some(pointee) = TypeView(part).pointee() else {
            return marks.intersection(Marks::NARROW | Marks::LAYOUT);
        };
        if !marks.intersects(Marks::FORWARD_POINTER)
            && self.marks_of(pointee.0).intersects(Marks::NARROW)
        {
            self.need(aggregate, rules::NARROW_BEHIND_POINTER);
        }
        if marks.intersects(Marks::LOGICAL_POINTER) {
            self.need(aggregate, rules::VARIABLE_POINTER.with(Strength::Possible));
        }
        Marks::empty()
    }

    fn number(&mut self, ty: TypeView<'m>) -> Marks {
        let is_kernel = self.needs.is_kernel;
        let (rule, marks) = match ty.kind() {
            TypeKind::Int { width: 32, .. } => return Marks::empty(),
            TypeKind::Int { width: 64, .. } => (rules::INT64, Marks::empty()),
            TypeKind::Int { width: 16, .. } if is_kernel => (rules::INT16, Marks::empty()),
            TypeKind::Int { width: 16, .. } => (rules::INT16_TYPE, Marks::INT16),
            TypeKind::Int { width: 8, .. } if is_kernel => (rules::INT8, Marks::empty()),
            TypeKind::Int { width: 8, .. } => (rules::INT8_TYPE, Marks::INT8),
            TypeKind::Int { width: 4, .. } => (rules::INT4, Marks::empty()),
            TypeKind::Int { .. } => (rules::ODD_INT, Marks::empty()),
            TypeKind::Float { width: 64, encoding: None } => (rules::FLOAT64, Marks::empty()),
            TypeKind::Float { width: 16, encoding: None } if is_kernel => {
                self.need(ty.0, rules::KERNEL_FLOAT16_TYPE.with(Strength::Possible));
                (rules::KERNEL_FLOAT16_TYPE, Marks::FLOAT16)
            }
            TypeKind::Float { width: 16, encoding: None } => {
                let amd = ["SPV_AMD_gpu_shader_half_float", "SPV_AMD_gpu_shader_half_float_fetch"];
                if amd.iter().any(|extension| self.module.declares_extension(extension)) {
                    self.pending.narrow |= Marks::FLOAT16;
                    return Marks::FLOAT16;
                }
                (rules::FLOAT16_TYPE, Marks::FLOAT16)
            }
            TypeKind::Float { width: 16, .. } => return Marks::ENCODED16,
            TypeKind::Float { width: 8, .. } => return Marks::ENCODED8,
            _ => return Marks::empty(),
        };
        self.need(ty.0, rule);
        self.pending.narrow |= marks;
        marks
    }

    fn pointer(&mut self, ty: TypeView<'m>) -> Marks {
        let Some(class) = ty.storage_class() else { return Marks::empty() };
        let pointee = ty.pointee();
        if pointee.is_none() && class == StorageClass::Workgroup {
            self.need(ty.0, rules::WORKGROUP_BLOCK.with(Strength::Possible));
        }
        let data = pointee.map_or(Marks::empty(), |pointee| self.marks_of(pointee.0));
        if class == StorageClass::PhysicalStorageBuffer {
            self.pending.has_device_addresses = true;
            self.narrow_storage(ty.0, class, data);
            return Marks::empty();
        }
        let mut marks = data.intersection(Marks::WATCHED);
        if !matches!(self.needs.models.0, AddressingModel::Physical32 | AddressingModel::Physical64)
        {
            marks |= Marks::LOGICAL_POINTER;
        }
        if pointee.is_some_and(|pointee| self.is_descriptor_array(class, pointee)) {
            marks |= Marks::DESCRIPTORS;
        }
        marks
    }

    fn cooperative_matrix(&mut self, ty: TypeView<'m>) {
        if !self.needs.is_kernel {
            self.need(ty.0, rules::VULKAN_MEMORY_MODEL);
        }
        match ty.member(0).map(TypeView::kind) {
            Some(TypeKind::Float { encoding: Some(FPEncoding::BFloat16KHR), .. }) => {
                self.need(ty.0, rules::BFLOAT16_MATRIX);
            }
            Some(TypeKind::Float { width: 8, .. }) => self.need(ty.0, rules::FLOAT8_MATRIX),
            Some(TypeKind::Int { width: 4, .. }) => self.need(ty.0, rules::INT4_MATRIX),
            _ => {}
        }
    }
}
