//! Which types hold resources, and whether a module has values of them that Vulkan forbids.

use super::super::emit;
use spvgen::ir::{SideTable, TypeView};
use spvgen::spv::{Capability, StorageClass};
use spvgen::{Module, Op, Section, View};

pub struct Holders {
    /// Images, samplers and acceleration structures, and the pointers to buffers that are held.
    resources: SideTable<()>,
    /// Those, and the arrays and structs with one among their parts.
    all: SideTable<()>,
    /// The arrays that are put together from their elements, and so are not just a descriptor array.
    assembled: SideTable<()>,
}

/// Whether it is a pointer into a variable of the invocation's own.
pub fn is_local(ty: TypeView<'_>) -> bool {
    matches!(ty.storage_class(), Some(StorageClass::Function | StorageClass::Private))
}

pub fn is_array(ty: TypeView<'_>) -> bool {
    matches!(ty.op(), Op::TypeArray | Op::TypeRuntimeArray)
}

/// Whether it is a pointer that the module may not treat as data.
pub fn is_forbidden_data(ty: TypeView<'_>) -> bool {
    let lacks = |capability| !ty.module().has_capability(capability);
    match ty.pointee().and(ty.storage_class()) {
        None | Some(StorageClass::PhysicalStorageBuffer) => false,
        Some(StorageClass::StorageBuffer) => lacks(Capability::VariablePointersStorageBuffer),
        Some(StorageClass::Workgroup) => lacks(Capability::VariablePointers),
        Some(_) => lacks(Capability::Addresses),
    }
}

/// Whether it is such a pointer to what a pipeline binds.
fn is_alias(ty: TypeView<'_>) -> bool {
    use StorageClass as C;
    let bound = [
        C::StorageBuffer,
        C::Uniform,
        C::UniformConstant,
        C::PushConstant,
        C::ShaderRecordBufferKHR,
    ];
    ty.storage_class().is_some_and(|own| bound.contains(&own)) && is_forbidden_data(ty)
}

/// The types that a type has values of: as members, in a local variable or as a result.
fn held_by(ty: TypeView<'_>) -> impl Iterator<Item = TypeView<'_>> {
    let count = match ty.op() {
        Op::TypeStruct => usize::MAX,
        Op::TypePointer => is_local(ty).into(),
        Op::TypeArray | Op::TypeRuntimeArray | Op::TypeFunction => 1,
        _ => 0,
    };
    ty.args().take(count).filter_map(View::as_type)
}

impl Holders {
    /// A quick look at the types alone, which most modules fail.
    pub fn may_be_in(module: &Module) -> bool {
        let is_resource = |ty: TypeView| {
            ty.through_arrays().last().is_some_and(|own| own.is_descriptor() || is_alias(own))
        };
        module.types().any(|ty| !is_array(ty) && held_by(ty).any(is_resource))
    }

    /// `None` if there is nothing to do, or the signature of an export or import would change.
    pub fn of(module: &Module) -> Option<Holders> {
        if !module.has_capability(Capability::Shader)
            || module.has_capability(Capability::BindlessTextureNV)
        {
            return None;
        }
        let (resources, all, assembled) = Default::default();
        let mut holders = Holders { resources, all, assembled };
        let code = || module.section(Section::Functions);
        let joined =
            code().filter(|own| matches!(own.op(), Op::Phi | Op::Select)).filter_map(View::ty);
        let aliases = module.types().flat_map(held_by).chain(joined).filter(|ty| is_alias(*ty));
        for ty in aliases.chain(module.types().filter(|ty| ty.is_descriptor())) {
            holders.resources.insert(ty, ());
        }
        for ty in module.types() {
            let is_aggregate = is_array(ty) || ty.op() == Op::TypeStruct;
            if holders.resources.contains(ty)
                || (is_aggregate && held_by(ty).any(|own| holders.holds(own)))
            {
                holders.all.insert(ty, ());
            }
        }
        let is_forbidden = |inst: View| match inst.ty() {
            Some(ty) if holders.is_resource(ty) => {
                matches!(inst.op(), Op::Phi | Op::Select | Op::Function)
            }
            ty => ty.is_some_and(|ty| holders.holds(ty) || holders.points_at_local(ty)),
        };
        let changes_type =
            |own: View| own.ty().is_some_and(|ty| holders.holds(ty) || holders.points_at_local(ty));
        let mut linked = module.functions().filter(|own| own.linkage().is_some());
        if !module.global_variables().chain(code()).any(is_forbidden)
            || linked.any(|own| changes_type(*own) || own.parameters().any(changes_type))
        {
            return None;
        }
        code().for_each(|inst| holders.note_assembly(inst));
        for ty in module.types().filter(|ty| is_array(*ty)) {
            if ty.member(0).is_some_and(|own| !holders.is_one_handle(own)) {
                holders.assembled.insert(ty, ());
            }
        }
        Some(holders)
    }

    fn note_assembly(&mut self, inst: View<'_>) {
        let mut note = |ty: TypeView| _ = self.assembled.insert(ty, ());
        match inst.op() {
            Op::CompositeConstruct | Op::CopyLogical => inst
                .ty()
                .into_iter()
                .chain(inst.arg(0).filter(|_| inst.op() == Op::CopyLogical).and_then(View::ty))
                .for_each(note),
            Op::CompositeInsert => {
                _ = inst.literals().try_fold(inst.ty(), |ty, index| {
                    note(ty?);
                    Some(ty?.member(index))
                })
            }
            op if op.is_indexing() && inst.ty().is_some_and(is_local) => {
                let reads = |user: View| {
                    matches!(user.op(), Op::Load | Op::ImageTexelPointer)
                        || user.op().is_indexing()
                        || user.is_non_semantic()
                };
                if !inst.users().all(reads) {
                    let path = inst.pointer_path();
                    _ = path.indices.iter().try_fold(path.root.pointee(), |ty, index| {
                        note(ty?);
                        Some(emit::part(ty?, *index))
                    });
                }
            }
            _ => {}
        }
    }

    pub fn is_resource(&self, ty: TypeView<'_>) -> bool {
        self.resources.contains(ty)
    }

    pub fn holds(&self, ty: TypeView<'_>) -> bool {
        self.all.contains(ty)
    }

    /// Whether one handle stands for a value of this type: a resource, or a whole descriptor array.
    pub fn is_one_handle(&self, ty: TypeView<'_>) -> bool {
        self.is_resource(ty) || (is_array(ty) && self.holds(ty) && !self.assembled.contains(ty))
    }

    pub fn points_at_local(&self, ty: TypeView<'_>) -> bool {
        is_local(ty) && ty.pointee().is_some_and(|own| self.holds(own))
    }
}
