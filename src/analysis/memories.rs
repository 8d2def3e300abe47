//! What may be assumed about the memory behind a pointer.

use crate::ir::{Inst, Module, SideTable, View};
use crate::spv::{BuiltIn, Capability, Decoration, DecorationRole, Op, Section, StorageClass};

/// The memory behind a pointer. Two of these overlap only if they are equal or one is unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Memory {
    /// Nothing changes it while the invocation runs.
    ReadOnly,
    /// One variable, which nothing else overlaps.
    Variable(Inst),
    /// Buffers, any two of which may be the same memory.
    Buffers,
    /// Volatile, coherent, or of unknown origin: every access counts.
    Unknown,
}

/// Classifies pointers, and remembers the answer for each root.
///
/// It stays right until the decorations or the type of a variable change.
#[derive(Debug)]
pub struct Memories {
    /// Whether the module has a decoration that orders accesses.
    has_ordering: bool,
    /// The types that hold something with such a decoration.
    ordered_types: SideTable<()>,
    roots: SideTable<Memory>,
}

fn is_ordering(kind: Decoration) -> bool {
    matches!(kind.role(), DecorationRole::Ordering | DecorationRole::Undecided)
}

fn is_decorated(value: View<'_>) -> bool {
    value.decorations().any(|found| is_ordering(found.kind()))
}

impl Memories {
    /// Reads the module's decorations.
    pub fn new(module: &Module) -> Memories {
        let mut stated = module.section(Section::Annotations).filter_map(View::as_decoration);
        let has_ordering = stated.any(|found| is_ordering(found.kind()));
        let mut ordered_types = SideTable::new();
        for ty in module.types().take_while(|_| has_ordering) {
            if is_decorated(*ty) || ty.args().any(|part| ordered_types.contains(part)) {
                ordered_types.insert(ty, ());
            }
        }
        Memories { has_ordering, ordered_types, roots: SideTable::new() }
    }

    /// Whether an access must stay as it is because its memory is `Volatile` or `Coherent`, which
    /// [`View::effects`] does not see. The access is a load, a store or a read of an image.
    pub fn is_ordered(&self, access: View<'_>) -> bool {
        let touches_memory =
            matches!(access.op(), Op::Load | Op::Store | Op::ImageRead | Op::ImageSparseRead);
        self.has_ordering
            && touches_memory
            && access.accessed_pointer().is_none_or(|pointer| {
                // An image that was copied to another variable has left its decorations behind.
                let is_copy = !matches!(access.op(), Op::Load | Op::Store)
                    && pointer.storage_class() != Some(StorageClass::UniformConstant);
                is_copy || self.orders(pointer)
            })
    }

    fn orders(&self, pointer: View<'_>) -> bool {
        let root = pointer.pointer_root();
        !root.op().is_variable()
            || pointer.pointer_sources().any(is_decorated)
            || root.data_type().is_some_and(|ty| self.ordered_types.contains(ty))
    }

    /// The memory behind a pointer.
    #[inline]
    pub fn of(&mut self, pointer: View<'_>) -> Memory {
        if self.has_ordering && self.orders(pointer) {
            return Memory::Unknown;
        }
        let root = pointer.pointer_root();
        *self.roots.get_or_insert_with(root, || classify(root))
    }
}

fn classify(root: View<'_>) -> Memory {
    let is_variable = root.op() == Op::Variable;
    match root.storage_class() {
        Some(StorageClass::Input) if is_variable && !can_change(root) => Memory::ReadOnly,
        Some(StorageClass::UniformConstant | StorageClass::PushConstant) => Memory::ReadOnly,
        Some(StorageClass::Uniform)
            if is_variable && is_block(root) && !root.has(Decoration::Aliased) =>
        {
            Memory::ReadOnly
        }
        Some(
            StorageClass::Uniform
            | StorageClass::StorageBuffer
            | StorageClass::PhysicalStorageBuffer
            | StorageClass::CrossWorkgroup,
        ) => Memory::Buffers,
        Some(StorageClass::Function | StorageClass::Private | StorageClass::Output)
            if is_variable =>
        {
            Memory::Variable(root.inst())
        }
        // Workgroup blocks all start at the same address.
        Some(StorageClass::Workgroup) if is_variable && !is_block(root) => {
            Memory::Variable(root.inst())
        }
        _ => Memory::Unknown,
    }
}

/// Whether a variable holds a `Block`, or an array of them.
pub(super) fn is_block(variable: View<'_>) -> bool {
    variable.element_type().is_some_and(|ty| ty.has(Decoration::Block))
}

fn can_change(input: View<'_>) -> bool {
    let traces_rays = || {
        let mut declared = input.module().capabilities();
        declared.any(|own| matches!(own, Capability::RayTracingKHR | Capability::RayTracingNV))
    };
    input
        .built_in()
        .is_some_and(|own| own.can_change() || (own.follows_subgroup() && traces_rays()))
}

impl View<'_> {
    /// Whether a variable has an effect even if nothing reads or writes it.
    ///
    /// An input can turn on shading for each sample, or pass through a geometry shader. A
    /// workgroup block can zero the blocks that share its memory.
    pub fn acts_by_existing(self) -> bool {
        let is_input = self.storage_class() == Some(StorageClass::Input);
        let element = self.element_type();
        let of_members = element.filter(|_| is_input).into_iter().flat_map(|ty| ty.decorations());
        let is_active = self.decorations().chain(of_members).any(|found| match found.kind() {
            Decoration::BuiltIn => found.enumerant().is_some_and(BuiltIn::shades_each_sample),
            kind => matches!(kind.role(), DecorationRole::Presence | DecorationRole::Undecided),
        });
        let has_initialiser = self.args().next_back().is_some_and(|last| last.ty().is_some());
        let is_shared = self.storage_class() == Some(StorageClass::Workgroup) && is_block(self);
        is_active || (is_shared && has_initialiser)
    }
}
