//! What the passes may assume about the memory behind a pointer.

use spvgen::ir::{FunctionView, SideTable};
use spvgen::spv::{BuiltIn, Decoration, StorageClass};
use spvgen::{Inst, Module, Op, Section, View};

#[derive(Clone, Copy, PartialEq, Eq)]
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
pub struct Memories {
    /// The types and variables that are, or hold something, volatile or coherent.
    ordered: SideTable<()>,
    roots: SideTable<Memory>,
}

fn is_ordering(kind: Decoration) -> bool {
    matches!(kind, Decoration::Volatile | Decoration::Coherent)
}

impl Memories {
    pub fn new(module: &Module) -> Memories {
        let mut ordered = SideTable::new();
        let states_ordering = |annotation: View| {
            let at = usize::from(annotation.op() == Op::MemberDecorate) + 1;
            annotation.enumerant(at).is_some_and(is_ordering)
        };
        if let Some(first) =
            module.section(Section::Annotations).find(|annotation| states_ordering(*annotation))
        {
            // Marks the table as in use even if only a parameter or a local is decorated.
            ordered.insert(first, ());
            for ty in module.types() {
                if ty.decorations().any(|found| is_ordering(found.kind()))
                    || ty.args().any(|part| ordered.contains(part))
                {
                    ordered.insert(ty, ());
                }
            }
        }
        Memories { ordered, roots: SideTable::new() }
    }

    /// Whether accesses through the pointer must stay as they are because of a decoration.
    pub fn is_ordered(&self, pointer: View<'_>) -> bool {
        if self.ordered.is_empty() {
            return false;
        }
        let root = pointer.pointer_root();
        let pointee = root.ty().and_then(|ty| ty.pointee());
        let is_decorated = |value: View| value.decorations().any(|found| is_ordering(found.kind()));
        !root.op().is_variable()
            || is_decorated(root)
            || is_decorated(pointer)
            || pointee.is_some_and(|ty| self.ordered.contains(ty))
    }

    #[inline]
    pub fn of(&mut self, pointer: View<'_>) -> Memory {
        let root = pointer.pointer_root();
        if self.is_ordered(pointer) {
            return Memory::Unknown;
        }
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
fn is_block(variable: View<'_>) -> bool {
    let element =
        |ty: spvgen::ir::TypeView<'_>| matches!(ty.op(), Op::TypeArray | Op::TypeRuntimeArray);
    let levels = std::iter::successors(variable.ty().and_then(|ty| ty.pointee()), |ty| {
        ty.member(0).filter(|_| element(*ty))
    });
    levels.take(8).any(|ty| ty.has(Decoration::Block))
}

/// Built-ins that change after a demotion, a reported intersection or a ray call.
fn can_change(input: View<'_>) -> bool {
    let built_in = input.decoration(Decoration::BuiltIn).and_then(|found| found.enumerant());
    matches!(
        built_in,
        Some(BuiltIn::HelperInvocation | BuiltIn::RayTmaxKHR | BuiltIn::SMIDNV | BuiltIn::WarpIDNV)
    ) || (built_in.is_some_and(|own| {
        (BuiltIn::SubgroupSize..=BuiltIn::SubgroupLocalInvocationId).contains(&own)
            || (BuiltIn::SubgroupEqMask..=BuiltIn::SubgroupLtMask).contains(&own)
    }) && input.module().capabilities().any(|declared| {
        matches!(
            declared,
            spvgen::spv::Capability::RayTracingKHR | spvgen::spv::Capability::RayTracingNV
        )
    }))
}

/// The one function that holds every use of a global, if there is one.
pub fn only_user(variable: View<'_>) -> Option<FunctionView<'_>> {
    let mut functions = variable.users().map(View::function);
    let first = functions.next()??;
    functions.all(|other| other == Some(first)).then_some(first)
}

/// Whether a local variable has no decoration that gives its memory a meaning.
pub fn is_plain_local(variable: View<'_>) -> bool {
    let is_harmless = |kind: Decoration| {
        matches!(
            kind,
            Decoration::RelaxedPrecision
                | Decoration::NonUniform
                | Decoration::NoContraction
                | Decoration::Invariant
                | Decoration::Restrict
                | Decoration::Aliased
                | Decoration::RestrictPointer
                | Decoration::AliasedPointer
                | Decoration::NonWritable
                | Decoration::Alignment
                | Decoration::AlignmentId
        )
    };
    variable.op() == Op::Variable && variable.decorations().all(|found| is_harmless(found.kind()))
}

/// Whether `user` is an ordinary load from `pointer` or store to it.
#[inline]
pub fn is_plain_access(user: View<'_>, pointer: View<'_>) -> bool {
    match user.op() {
        Op::Load => !user.effects().writes(),
        Op::Store => !user.effects().reads() && user.arg(1) != Some(pointer),
        _ => false,
    }
}

#[inline]
pub fn is_indexing(op: Op) -> bool {
    matches!(op, Op::AccessChain | Op::InBoundsAccessChain)
}
