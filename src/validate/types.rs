//! Type declarations.

use super::Verifier;
use super::holds::Holds;
use crate::ir::{TypeView, View};
use crate::spv::{Capability, Decoration, FPEncoding, Op, StorageClass};

rules! {
    Core INT "integer-type":
        "an integer type must have some bits and a signedness of 0 or 1, which is 0 with the capability Kernel";
    Core FLOAT "float-type": "a float type must have the width of its encoding, or else 16, 32 or 64 bits";
    Core FORWARD "forward-pointer":
        "OpTypeForwardPointer must name a pointer type of its storage class, to a struct";
    Vulkan FORWARD_CLASS (OpTypeForwardPointer-04711): "a forward pointer must be into PhysicalStorageBuffer";
    Vulkan CLASS (None-04643): "a storage class must be one that Vulkan has";
    Vulkan UNTYPED_CLASS (OpTypeUntypedPointerKHR-11417):
        "an untyped pointer must be into a storage class with an explicit layout, or to descriptors";
    Vulkan RUNTIME_ARRAY (OpTypeRuntimeArray-04680):
        "a runtime array must be the last member of a buffer's block, or an array of descriptors";
    Vulkan OPAQUE_MEMBER (None-04667): "a struct must hold nothing opaque";
    Vulkan HEAP_MEMBER (DescriptorHeapEXT-11482): "a struct must hold nothing opaque but descriptors";
    Core NESTED_BLOCK "nested-block": "a block must not be inside another block";
    Core BUILT_IN_STRUCT "built-in-struct":
        "a struct with a built-in must have only built-ins, and must not be a member of another";
    Core BUFFER_TYPE "buffer-type": "a buffer descriptor must be for Uniform or StorageBuffer";
    Core MEMBERS "limit-struct-members": "the members of a struct must be within the limit";
    Core DEPTH "limit-struct-depth": "the depth of structs must be within the limit";
    Core PARAMETERS "limit-function-args": "the parameters of a function must be within the limit";
}

fn is_in_vulkan(class: StorageClass) -> bool {
    use StorageClass as C;
    !matches!(class, C::CrossWorkgroup | C::Generic | C::AtomicCounter | C::CodeSectionINTEL)
        && !matches!(class, C::DeviceOnlyALTERA | C::HostOnlyALTERA)
}

fn encoded_width(encoding: FPEncoding) -> Option<u32> {
    Some(match encoding {
        FPEncoding::BFloat16KHR => 16,
        FPEncoding::Float6E2M3EXT | FPEncoding::Float6E3M2EXT => 6,
        FPEncoding::Float4E2M1EXT => 4,
        _ => encoding.info().map(|_| 8)?,
    })
}

impl<'m> Verifier<'m> {
    pub(super) fn check_forward_pointer(&mut self, view: View<'m>) {
        let Some(pointer) = view.arg(0).map(TypeView) else { return };
        let class = view.enumerant(1);
        let is_to_struct = pointer.pointee().is_some_and(|data| data.op() == Op::TypeStruct);
        self.require(pointer.storage_class() == class && is_to_struct, view, FORWARD);
        self.require(class == Some(StorageClass::PhysicalStorageBuffer), view, FORWARD_CLASS);
        self.notes[pointer.index()].holds = self.of_pointer(pointer);
    }

    pub(super) fn check_type(&mut self, ty: TypeView<'m>) {
        let view = *ty;
        match ty.op() {
            Op::TypeInt => {
                let most = u32::from(!self.has(Capability::Kernel));
                self.require(ty.width() != Some(0), view, INT);
                self.advising(ty.width() != Some(32), |verifier| {
                    verifier.require(ty.literal(1) <= Some(most), view, INT)
                });
            }
            Op::TypeFloat => {
                let fits = match ty.enumerant(1) {
                    Some(encoding) => {
                        encoded_width(encoding).is_none_or(|own| ty.width() == Some(own))
                    }
                    None => matches!(ty.width(), Some(16 | 32 | 64)),
                };
                self.require(fits, view, FLOAT);
            }
            Op::TypePointer | Op::TypeUntypedPointerKHR => self.check_pointer_type(ty),
            Op::TypeStruct => self.check_struct(ty),
            Op::TypeArray | Op::TypeRuntimeArray => {
                let is_sized = ty.arg(0).is_none_or(|own| own.op() != Op::TypeRuntimeArray);
                self.require(is_sized, view, RUNTIME_ARRAY);
            }
            Op::TypeFunction => {
                let count = ty.operand_count().saturating_sub(1);
                self.limit(view, PARAMETERS, count, self.options.max_function_args);
            }
            Op::TypeImage => self.check_image_type(ty),
            Op::TypeBufferEXT => {
                let fits = matches!(
                    ty.enumerant(0),
                    Some(StorageClass::Uniform | StorageClass::StorageBuffer)
                );
                self.require(fits, view, BUFFER_TYPE);
            }
            Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV => {
                self.check_matrix_type(ty)
            }
            Op::TypeTensorARM | Op::TypeTensorLayoutNV | Op::TypeTensorViewNV => {
                self.check_tensor_type(ty);
            }
            Op::TypeGraphARM => self.check_graph_type(ty),
            _ => {}
        }
    }

    fn check_pointer_type(&mut self, ty: TypeView<'m>) {
        let Some(class) = ty.storage_class() else { return };
        self.require(is_in_vulkan(class), *ty, CLASS);
        if ty.op() == Op::TypeUntypedPointerKHR {
            let fits = match class {
                StorageClass::Workgroup => self.has(Capability::WorkgroupMemoryExplicitLayoutKHR),
                StorageClass::UniformConstant | StorageClass::Image => true,
                _ => class.is_laid_out(),
            };
            self.require(fits, *ty, UNTYPED_CLASS);
        }
    }

    fn check_struct(&mut self, ty: TypeView<'m>) {
        let (view, stated, count) = (*ty, self.stated(*ty), ty.operand_count());
        self.limit(view, MEMBERS, count, self.options.max_struct_members);
        let depth = self.notes[ty.index()].number;
        // The structs around one that is too deep are not at fault.
        if depth.checked_sub(1) == Some(self.options.max_struct_depth) {
            self.limit(view, DEPTH, depth as usize, self.options.max_struct_depth);
        }
        let has_built_ins = stated.members.has(Decoration::BuiltIn);
        for (at, member) in ty.args().enumerate() {
            if member.op() == Op::TypeRuntimeArray {
                self.require(at + 1 == count && stated.is_block(), view, RUNTIME_ARRAY);
            }
            if stated.is_block() && self.holds(TypeView(member)).contains(Holds::BLOCK) {
                self.fault(view, NESTED_BLOCK);
            }
            let is_mixed =
                has_built_ins && !self.stated_of_member(view, at).has(Decoration::BuiltIn);
            let nests = member.op() == Op::TypeStruct
                && self.stated(member).members.has(Decoration::BuiltIn);
            self.require(!is_mixed && !nests, view, BUILT_IN_STRUCT);
        }
        let holds = self.holds(ty);
        if holds.intersects(Holds::OPAQUE) && !self.options.before_hlsl_legalization {
            let has_others = holds.contains(Holds::HANDLE);
            match self.has(Capability::DescriptorHeapEXT) {
                true => self.require(
                    !has_others && !holds.contains(Holds::SAMPLED_IMAGE),
                    view,
                    HEAP_MEMBER,
                ),
                false if self.has(Capability::BindlessTextureNV) => {
                    self.require(!has_others, view, OPAQUE_MEMBER);
                }
                false => self.fault(view, OPAQUE_MEMBER),
            }
        }
    }
}
