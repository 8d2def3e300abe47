//! Loads, stores and copies, and their memory operands.

use super::Verifier;
use super::holds::{Holds, is_descriptor};
use crate::ir::{Constant, TypeView, View};
use crate::spv::{
    BuiltIn, Capability, Decoration, MemoryAccess as Access, Op, Stages, StorageClass as Class,
};

rules! {
    Core UNSIZED "unsized-load": "what is loaded must hold no runtime array";
    Core READ_ONLY "read-only-class": "a shader record must not be written";
    Vulkan UNIFORM_STORE (Uniform-06925): "a uniform block must not be written";
    Vulkan DESCRIPTOR_STORE (OpTypeImage-06924): "a descriptor must not be stored";
    Core ATTRIBUTE_STORE (HitAttributeKHR-04703): "only an intersection shader may write hit attributes";
    Vulkan MESH_LOAD (MeshEXT-07107): "a mesh shader must not read its outputs";
    Vulkan SAMPLER_SOURCE (Result-11336): "a sampler must be loaded from a bound variable or the sampler heap";
    Vulkan IMAGE_SOURCE (Result-11337): "an image must be loaded from a bound variable or the resource heap";
    Vulkan STRUCTURE_SOURCE (Result-11339): "an acceleration structure must be loaded from a bound variable or the resource heap";
    Core BUFFER_SOURCE "buffer-pointer": "OpBufferPointerEXT must make a Uniform or StorageBuffer pointer from the resource heap";
    Core AVAILABILITY "memory-operands":
        "MakePointerAvailable must be on a write and MakePointerVisible on a read, each with NonPrivatePointer, which must be on shared memory";
    Core ALIGNED (PhysicalStorageBuffer64-04708): "an access by buffer address must be Aligned";
    Core POWER_OF_TWO "alignment-operand": "the Aligned operand must be a power of two";
    Core SCALAR_ALIGNED (PhysicalStorageBuffer64-06314): "an access by buffer address must be Aligned to its largest scalar at least";
    Core COPY "copy-memory": "a copy must have a size that is not zero or negative, or else a typed pointer to data";
    Core COPY_UNIT "VUID-RuntimeSpirv-Size-11165":
        "a shader must copy a multiple of four bytes, unless both storage classes take 16-bit or 8-bit data";
    Core LIFETIME "lifetime": "a lifetime must be that of memory in Function";
    Core PREDICATED "predicated-access": "a predicated access must not be Volatile, and must have the type that its pointer points at";
}

/// What an instruction does through the pointers that one memory operand is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Read,
    Write,
    Both,
}

fn is_shared(class: Class) -> bool {
    matches!(class, Class::Uniform | Class::Workgroup | Class::CrossWorkgroup | Class::Generic)
        || matches!(class, Class::Image | Class::StorageBuffer | Class::PhysicalStorageBuffer)
        || class == Class::TaskPayloadWorkgroupEXT
}

impl<'m> Verifier<'m> {
    #[inline]
    pub(super) fn check_load(&mut self, view: View<'m>) {
        let (Some(pointer), Some(ty)) = (view.arg(0), view.ty()) else { return };
        let Some(class) = pointer.storage_class() else { return };
        let is_plain = view.node.len == 4
            && !matches!(class, Class::PhysicalStorageBuffer | Class::Output)
            && !self
                .holds(ty)
                .intersects(Holds::RUNTIME_ARRAY | Holds::LOGICAL_POINTER | Holds::ADDRESS)
            && !self.has_untyped_pointers;
        if is_plain {
            return;
        }
        self.check_access(view, 1, &[pointer], Direction::Read, Some(ty));
        self.check_pointer_result(view);
        if ty.storage_class() == Some(Class::PhysicalStorageBuffer) {
            self.check_pointee_layout(view);
        }
        let is_unsized = self.holds(ty).contains(Holds::RUNTIME_ARRAY);
        self.require(!is_unsized || self.options.before_hlsl_legalization, view, UNSIZED);
        if class == Class::Output {
            self.require_stage(!Stages::MESH_EXT, view, MESH_LOAD);
        }
        if class == Class::UniformConstant && self.has(Capability::DescriptorHeapEXT) {
            self.check_heap_load(view, pointer, ty);
        }
    }

    fn heap_of(&self, pointer: View<'m>) -> Option<BuiltIn> {
        self.stated(pointer.pointer_root()).built_in()
    }

    fn check_heap_load(&mut self, view: View<'m>, pointer: View<'m>, ty: TypeView<'m>) {
        let (heap, rule) = match ty.op() {
            Op::TypeSampler => (BuiltIn::SamplerHeapEXT, SAMPLER_SOURCE),
            Op::TypeImage => (BuiltIn::ResourceHeapEXT, IMAGE_SOURCE),
            Op::TypeAccelerationStructureKHR => (BuiltIn::ResourceHeapEXT, STRUCTURE_SOURCE),
            _ => return,
        };
        let root = pointer.pointer_root();
        let fits =
            !root.op().is_variable() || self.is_bound(root) || self.heap_of(root) == Some(heap);
        self.require(fits, view, rule);
    }

    #[inline]
    pub(super) fn check_store(&mut self, view: View<'m>) {
        let (Some(pointer), Some(ty)) = (view.arg(0), view.arg(1).and_then(View::ty)) else {
            return;
        };
        let Some(class) = pointer.storage_class() else { return };
        let is_plain = view.node.len == 3
            && matches!(class, Class::Function | Class::Output | Class::Private)
            && !self.holds(ty).intersects(Holds::DESCRIPTOR | Holds::LOGICAL_POINTER);
        if is_plain {
            return;
        }
        self.check_access(view, 2, &[pointer], Direction::Write, Some(ty));
        self.check_pointer_use(view);
        match class {
            Class::ShaderRecordBufferKHR => self.fault(view, READ_ONLY),
            Class::HitAttributeKHR => self.require_stage(!Stages::HIT, view, ATTRIBUTE_STORE),
            Class::Uniform if self.is_vulkan => {
                let block = Some(pointer.pointer_root()).filter(|root| root.op().is_variable());
                let block = block.and_then(View::element_type);
                self.require(
                    !block.is_some_and(|own| self.stated(*own).has(Decoration::Block)),
                    view,
                    UNIFORM_STORE,
                );
            }
            _ => {}
        }
        let is_handle = ty.through_arrays().last().is_some_and(is_descriptor);
        let may_store =
            self.options.before_hlsl_legalization || self.has(Capability::BindlessTextureNV);
        self.require(!is_handle || may_store, view, DESCRIPTOR_STORE);
    }

    /// Checks the memory operand at `at`, which may be absent, and says where the next one starts.
    pub(super) fn check_access(
        &mut self,
        view: View<'m>,
        at: usize,
        pointers: &[View<'m>],
        direction: Direction,
        data: Option<TypeView<'m>>,
    ) -> usize {
        let mask = view.enumerant(at).unwrap_or(Access::None);
        let mut classes = pointers.iter().filter_map(|pointer| pointer.storage_class());
        let is_by_address = classes.clone().any(|class| class == Class::PhysicalStorageBuffer);
        let mut next = at + 1;
        if mask.contains(Access::Aligned) {
            let alignment = view.literal(next).unwrap_or(1);
            next += 1;
            self.require(alignment.is_power_of_two(), view, POWER_OF_TWO);
            let widest = data.map_or(1, |data| self.holds(data).widest_scalar());
            self.require(!is_by_address || alignment >= widest, view, SCALAR_ALIGNED);
        } else {
            self.require(!is_by_address, view, ALIGNED);
        }
        let is_public = mask.contains(Access::NonPrivatePointer);
        self.require(!is_public || classes.all(is_shared), view, AVAILABILITY);
        for (bit, barred) in [
            (Access::MakePointerAvailable, Direction::Read),
            (Access::MakePointerVisible, Direction::Write),
        ] {
            if mask.contains(bit) {
                self.require(is_public && direction != barred, view, AVAILABILITY);
                self.check_memory_scope(view, next);
                next += 1;
            }
        }
        for pointer in pointers
            .iter()
            .filter(|_| self.is_vulkan)
            .copied()
            .collect::<smallvec::SmallVec<[_; 2]>>()
        {
            let is_loose = pointer.pointee().is_none() || is_by_address;
            if let (Some(class), Some(data), true) = (pointer.storage_class(), data, is_loose) {
                self.check_memory_layout(view, class, data);
            }
        }
        next + (mask & (Access::AliasScopeINTELMask | Access::NoAliasINTELMask)).0.count_ones()
            as usize
    }

    pub(super) fn check_memory_operation(&mut self, view: View<'m>) {
        match view.op() {
            Op::CopyMemory | Op::CopyMemorySized => self.check_copy(view),
            Op::LifetimeStart | Op::LifetimeStop => {
                let class = view.arg(0).and_then(View::storage_class);
                self.require(class == Some(Class::Function), view, LIFETIME);
            }
            Op::PredicatedLoadINTEL | Op::PredicatedStoreINTEL => {
                let data = view.ty().or_else(|| view.arg(1)?.ty());
                let fits = view.arg(0).and_then(View::pointee).is_none_or(|own| Some(own) == data);
                let is_volatile =
                    view.enumerant(3).is_some_and(|mask: Access| mask.contains(Access::Volatile));
                self.require(fits && !is_volatile, view, PREDICATED);
            }
            Op::BufferPointerEXT => {
                let is_buffer =
                    matches!(view.storage_class(), Some(Class::Uniform | Class::StorageBuffer));
                let heap = view.arg(0).and_then(|pointer| self.heap_of(pointer));
                self.require(
                    is_buffer && heap == Some(BuiltIn::ResourceHeapEXT),
                    view,
                    BUFFER_SOURCE,
                );
                self.check_pointee_layout(view);
            }
            Op::RawAccessChainNV => self.check_raw_chain(view),
            _ => {}
        }
    }

    fn check_copy(&mut self, view: View<'m>) {
        let (Some(target), Some(source)) = (view.arg(0), view.arg(1)) else { return };
        let data = target.pointee().or(source.pointee());
        let size = view.arg(2).filter(|_| view.op() == Op::CopyMemorySized);
        let fits = match size {
            Some(size) => !matches!(size.constant(), Some(Constant::Uint(0) | Constant::Int(..=0))),
            None => data.is_some_and(|data| data.op() != Op::TypeVoid),
        };
        self.require(fits, view, COPY);
        if let Some(bytes) = size.and_then(View::constant_bits).filter(|_| self.is_shader) {
            let unit = [target, source]
                .map(|own| own.storage_class().map_or(4, |class| self.least_access(class)));
            self.require(bytes % unit[0].max(unit[1]) == 0, view, COPY_UNIT);
        }
        let first = 2 + usize::from(size.is_some());
        let masks =
            view.operand_kinds().into_iter().flatten().filter(|kind| kind.name() == "MemoryAccess");
        if masks.count() > 1 {
            let second = self.check_access(view, first, &[target], Direction::Write, data);
            self.check_access(view, second, &[source], Direction::Read, data);
        } else {
            self.check_access(view, first, &[target, source], Direction::Both, data);
        }
    }

    /// The fewest bytes that the declared capabilities let a shader access in a class.
    fn least_access(&self, class: Class) -> u64 {
        use Capability as C;
        let (bytes, halves): (&[C], &[C]) = match class {
            Class::StorageBuffer | Class::PhysicalStorageBuffer => {
                (&[C::StorageBuffer8BitAccess], &[C::StorageBuffer16BitAccess])
            }
            Class::Uniform => {
                (&[C::UniformAndStorageBuffer8BitAccess], &[C::UniformAndStorageBuffer16BitAccess])
            }
            Class::PushConstant => (&[C::StoragePushConstant8], &[C::StoragePushConstant16]),
            Class::Workgroup => (
                &[C::WorkgroupMemoryExplicitLayout8BitAccessKHR],
                &[C::WorkgroupMemoryExplicitLayout16BitAccessKHR],
            ),
            Class::Input | Class::Output => (&[], &[C::StorageInputOutput16]),
            _ => (&[], &[]),
        };
        let has_any = |all: &[C]| all.iter().any(|own| self.has(*own));
        match (has_any(bytes) || self.has(C::Int8), has_any(halves) || self.has(C::Int16)) {
            (true, _) => 1,
            (_, true) => 2,
            _ => 4,
        }
    }
}
