//! Variables: what each storage class may hold, and how it must be decorated.

use super::Verifier;
use super::holds::{Holds, is_descriptor};
use super::types::RUNTIME_ARRAY;
use crate::ir::{TypeView, View};
use crate::spv::{BuiltIn, Capability, Decoration, Dim, LinkageType, Op, StorageClass as Class};

rules! {
    Core PLACE "variable-class":
        "a variable must be in Function exactly if it is in a function, and never in Generic or PhysicalStorageBuffer";
    Core INITIALISER "initialiser": "an input, an import or memory that others fill must have no initialiser";
    Vulkan INITIALISED_CLASS (OpVariable-04651):
        "a variable with an initialiser must be in Output, Private, Function or Workgroup";
    Vulkan WORKGROUP_INITIALISER (OpVariable-04734): "the initialiser of a Workgroup variable must be OpConstantNull";
    Core BOOL "visible-bool": "memory that is visible outside the shader must hold no boolean";
    Core INTERFACE_BOOL (Input-07290): "an input or output with a boolean must be a built-in";
    Core POINTER "stored-pointer":
        "a logical pointer in memory must point into StorageBuffer or Workgroup, and be kept in Function or Private";
    Core COOPERATIVE "cooperative-class": "a cooperative matrix or vector must be kept in Function or Private";
    Core SUB_BYTE "sub-byte-class": "a float of fewer than eight bits must be kept in Function or Private";
    Core UNTYPED "untyped-variable":
        "an untyped variable in Function, Private or Workgroup must have a data type; in a Workgroup with explicit layout, a block";
    Vulkan UNTYPED_DATA (OpUntypedVariableKHR-11167): "an untyped variable outside UniformConstant must have a data type";
    Vulkan UNTYPED_HEAP (OpUntypedVariableKHR-11347): "an untyped variable without a data type must be a descriptor heap";
    Vulkan DESCRIPTOR_TYPE (UniformConstant-04655): "a variable in UniformConstant must hold a descriptor or an array of them";
    Vulkan BUFFER_TYPE (Uniform-06807): "a variable in Uniform or StorageBuffer must hold a struct or an array of them";
    Vulkan PUSH_TYPE (PushConstant-06808): "a variable in PushConstant must hold a struct";
    Vulkan BLOCK (PushConstant-06675): "the struct of a variable in PushConstant or StorageBuffer must be a Block";
    Vulkan UNIFORM_BLOCK (Uniform-06676): "the struct of a variable in Uniform must be a Block or BufferBlock";
    Vulkan BOUND (UniformConstant-06677): "a buffer or descriptor must have a DescriptorSet and a Binding";
    Vulkan INVARIANT (Invariant-04677): "what is Invariant must be an input or an output";
    Vulkan BFLOAT_INTERFACE (OpTypeFloat-10370): "an input or output must hold no bfloat16";
    Vulkan FLOAT8_INTERFACE (OpTypeFloat-10823): "an input or output must hold no float of eight bits or fewer";
    Vulkan ADDRESS_INTERFACE (Input-09557): "an input or output must hold a buffer's address as integers, not as a pointer";
    Vulkan LONG_VECTOR (Type-12297): "a vector of more than four components must be in a buffer, Workgroup, Private or Function";
    Vulkan SPECIALISED_VECTOR (Function-12294): "a vector whose length is specialised must not be in memory with an explicit layout";
    Vulkan TILE_IMAGE (None-08724): "a variable in TileImageEXT must hold images of Dim TileImageDataEXT";
    Vulkan TILE_DIM (OpTypeImage-10693): "an image in TileAttachmentQCOM must be 2D";
    Vulkan TILE_BOUND (TileAttachmentQCOM-10695): "a variable in TileAttachmentQCOM must have a DescriptorSet and a Binding";
    Core GLOBALS "limit-global-variables": "the global variables must be within the limit";
    Core LOCALS "limit-local-variables": "the variables in functions must be within the limit";
}

/// Whether something is imported from another module.
pub(super) fn is_import(view: View<'_>) -> bool {
    view.linkage().is_some_and(|own| own.kind == LinkageType::Import)
}

fn is_own_memory(class: Class) -> bool {
    matches!(class, Class::Function | Class::Private)
}

/// What few variables hold.
const RARE: Holds = Holds::all().difference(
    Holds::UNINTERPOLATED
        .union(Holds::MATRIX)
        .union(Holds::BITS_16)
        .union(Holds::BITS_32)
        .union(Holds::BITS_64),
);

impl<'m> Verifier<'m> {
    pub(super) fn check_variable(&mut self, view: View<'m>, is_global: bool) {
        let Some(class) = view.enumerant::<Class>(0) else { return };
        let can_hold = !matches!(class, Class::Generic | Class::PhysicalStorageBuffer);
        self.require(can_hold && is_global != (class == Class::Function), view, PLACE);
        if let Some(value) = view.arg(if view.op() == Op::Variable { 1 } else { 2 }) {
            self.check_initialiser(view, class, value);
        }
        let Some(data) = view.data_type() else { return self.check_without_data(view, class) };
        if self.holds(data).intersects(RARE) {
            self.check_contents(view, class, data);
        }
        if is_global {
            self.check_global_variable(view, class, data);
        }
        if self.is_vulkan {
            let stated = self.stated(view);
            self.require(
                class.is_input_or_output() || !stated.has(Decoration::Invariant),
                view,
                INVARIANT,
            );
            if is_global || stated.has(Decoration::BuiltIn) {
                self.check_built_in_class(view, class);
            }
            self.advising(class == Class::ShaderRecordBufferKHR, |verifier| {
                verifier.check_memory_layout(view, class, data)
            });
        }
    }

    fn check_initialiser(&mut self, view: View<'m>, class: Class, value: View<'m>) {
        let is_filled = matches!(class, Class::Input | Class::TaskPayloadWorkgroupEXT)
            || matches!(
                class,
                Class::RayPayloadKHR | Class::IncomingRayPayloadKHR | Class::HitAttributeKHR
            )
            || matches!(class, Class::CallableDataKHR | Class::IncomingCallableDataKHR)
            || matches!(class, Class::ShaderRecordBufferKHR | Class::PushConstant);
        let is_linked = self.stated(view).has(Decoration::LinkageAttributes);
        self.require(!(is_filled || is_linked && is_import(view)), view, INITIALISER);
        match class {
            Class::Workgroup => {
                self.require(value.op() == Op::ConstantNull, view, WORKGROUP_INITIALISER)
            }
            _ => self.require(
                class == Class::Output || is_own_memory(class),
                view,
                INITIALISED_CLASS,
            ),
        }
    }

    fn check_without_data(&mut self, view: View<'m>, class: Class) {
        let is_heap = matches!(
            self.stated(view).built_in(),
            Some(BuiltIn::SamplerHeapEXT | BuiltIn::ResourceHeapEXT)
        );
        match class {
            _ if view.op() == Op::Variable => {}
            Class::Function | Class::Private | Class::Workgroup => self.fault(view, UNTYPED),
            Class::UniformConstant => self.require(is_heap, view, UNTYPED_HEAP),
            _ => self.fault(view, UNTYPED_DATA),
        }
    }

    fn check_contents(&mut self, view: View<'m>, class: Class, data: TypeView<'m>) {
        let holds = self.holds(data);

        if holds.contains(Holds::BOOL) {
            if class.is_input_or_output() {
                self.require(self.is_built_in(view), view, INTERFACE_BOOL);
            } else {
                let is_visible = class.is_laid_out()
                    || matches!(
                        class,
                        Class::ShaderRecordBufferKHR | Class::AtomicCounter | Class::Image
                    );
                self.require(!is_visible, view, BOOL);
            }
        }
        if holds.contains(Holds::LOGICAL_POINTER) && !self.options.relaxes_pointers() {
            self.require(
                is_own_memory(class) && !holds.contains(Holds::FIXED_POINTER),
                view,
                POINTER,
            );
        }
        let is_cooperative = holds.contains(Holds::COOPERATIVE_MATRIX)
            || (holds.contains(Holds::VECTOR_ID) && !self.has(Capability::LongVectorEXT));
        self.require(!is_cooperative || is_own_memory(class), view, COOPERATIVE);
        self.require(!holds.contains(Holds::SUB_BYTE) || is_own_memory(class), view, SUB_BYTE);
        if !self.is_vulkan {
            return;
        }
        if class.is_input_or_output() {
            self.require(!holds.contains(Holds::BFLOAT), view, BFLOAT_INTERFACE);
            self.require(
                !holds.intersects(Holds::FLOAT8 | Holds::MICROSCALING),
                view,
                FLOAT8_INTERFACE,
            );
            self.require(!holds.contains(Holds::ADDRESS), view, ADDRESS_INTERFACE);
        } else {
            let is_deep = !self.stated(*data).members.has(Decoration::Invariant);
            self.advising(is_deep, |verifier| {
                verifier.require(!holds.contains(Holds::INVARIANT), view, INVARIANT)
            });
        }
        let is_laid_out = self.is_laid_out(class, data);
        let is_roomy = is_laid_out || is_own_memory(class) || class == Class::Workgroup;
        self.require(is_roomy || !holds.contains(Holds::LONG_VECTOR), view, LONG_VECTOR);
        let varies = holds.contains(Holds::SPECIALISED_VECTOR);
        self.require(!(is_laid_out && varies), view, SPECIALISED_VECTOR);
        if holds.contains(Holds::RUNTIME_ARRAY) {
            let is_bound =
                matches!(class, Class::StorageBuffer | Class::Uniform | Class::UniformConstant);
            let fits = is_bound
                || data.op() == Op::TypeArray
                || class == Class::NodePayloadAMDX
                || (class == Class::ShaderRecordBufferKHR && data.op() == Op::TypeStruct);
            self.require(fits, view, RUNTIME_ARRAY);
        }
    }

    fn check_global_variable(&mut self, view: View<'m>, class: Class, data: TypeView<'m>) {
        let is_array = matches!(data.op(), Op::TypeArray | Op::TypeRuntimeArray);
        let element = data.member(0).filter(|_| is_array).unwrap_or(data);
        let (stated, block) = (self.stated(view), self.stated(*element));
        let is_struct = element.op() == Op::TypeStruct;
        if class == Class::Workgroup
            && view.op() != Op::Variable
            && self.has(Capability::WorkgroupMemoryExplicitLayoutKHR)
        {
            self.require(self.stated(*data).has(Decoration::Block), view, UNTYPED);
        }
        if !self.is_vulkan {
            return;
        }

        if matches!(class, Class::Uniform | Class::UniformConstant | Class::StorageBuffer) {
            self.require(
                stated.has(Decoration::Binding) == stated.has(Decoration::DescriptorSet),
                view,
                BOUND,
            );
        }
        // `spirv-val` is content with a block anywhere inside.
        let has_inner_block = self.holds(data).contains(Holds::BLOCK) && !block.is_block();
        let dim = || data.through_arrays().last()?.image().map(|image| image.dim);
        match class {
            Class::UniformConstant => {
                let is_heap = stated.has(Decoration::BuiltIn);
                self.require(is_descriptor(element) || is_heap, view, DESCRIPTOR_TYPE);
            }
            Class::Uniform | Class::StorageBuffer if !is_struct => self.fault(view, BUFFER_TYPE),
            Class::PushConstant if data.op() != Op::TypeStruct => self.fault(view, PUSH_TYPE),
            Class::Uniform => self.advising(has_inner_block, |verifier| {
                verifier.require(block.is_block(), view, UNIFORM_BLOCK)
            }),
            Class::StorageBuffer | Class::PushConstant => {
                self.advising(has_inner_block, |verifier| {
                    verifier.require(block.has(Decoration::Block), view, BLOCK)
                });
            }
            Class::TileImageEXT => {
                self.require(dim() == Some(Dim::TileImageDataEXT), view, TILE_IMAGE)
            }
            Class::TileAttachmentQCOM => {
                self.require(dim().is_none_or(|dim| dim == Dim::Dim2D), view, TILE_DIM);
                self.require(self.is_bound(view), view, TILE_BOUND);
            }
            _ => {}
        }
    }

    pub(super) fn is_bound(&self, variable: View<'m>) -> bool {
        let stated = self.stated(variable);
        stated.has(Decoration::Binding) && stated.has(Decoration::DescriptorSet)
    }

    /// Checks a global variable that an entry point uses.
    pub(super) fn check_binding(&mut self, variable: View<'m>, class: Class) {
        if matches!(class, Class::Uniform | Class::UniformConstant | Class::StorageBuffer) {
            let is_heap = self.stated(variable).has(Decoration::BuiltIn);
            self.require(self.is_bound(variable) || is_heap, variable, BOUND);
        }
    }
}
