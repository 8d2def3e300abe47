//! Where a pointer points: its root, its path, the resource behind it, and what it may alias.

use crate::ir::{Inst, TypeView, View};
use crate::spv::{Decoration, Op, StorageClass};
use rustc_hash::FxHashSet;

/// How many instructions are looked through. Past that, the root counts as unknown.
const MOST_STEPS: usize = 256;

/// A pointer as a root and the indices that lead from it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PointerPath<'m> {
    /// A variable or, where that is not known, a parameter, phi, load or other source.
    pub root: View<'m>,
    /// The indices of the access chains, outermost first.
    pub indices: Vec<View<'m>>,
    /// False if a cast or pointer arithmetic follows the indices.
    pub is_exact: bool,
}

/// The descriptor behind a buffer or image access.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Resource<'m> {
    /// The global variable.
    pub variable: View<'m>,
    /// Its descriptor set; zero if it has none.
    pub set: u32,
    /// Its binding.
    pub binding: u32,
    /// The index into an array of descriptors.
    pub index: Option<View<'m>>,
}

/// The pointer that `pointer` is derived from, and whether the step is plain indexing.
#[inline(always)]
fn base(pointer: View<'_>) -> Option<(View<'_>, bool)> {
    match pointer.op() {
        Op::Variable => None,
        Op::AccessChain | Op::InBoundsAccessChain | Op::CopyObject => Some((pointer.arg(0)?, true)),
        Op::PtrAccessChain | Op::InBoundsPtrAccessChain | Op::ImageTexelPointer => {
            Some((pointer.arg(0)?, false))
        }
        Op::Bitcast
        | Op::PtrCastToGeneric
        | Op::GenericCastToPtr
        | Op::GenericCastToPtrExplicit => pointer
            .arg(0)
            .filter(|source| source.storage_class().is_some())
            .map(|source| (source, false)),
        op if op.is_access_chain() => Some((pointer.arg(1)?, false)),
        _ => None,
    }
}

/// Whether an access chain may lead out of one part of an object into another.
///
/// That is undefined behaviour for a logical pointer, but ordinary arithmetic for an address. The
/// first index into a variable cannot reach another part of it.
pub(super) fn may_stray(chain: View<'_>) -> bool {
    let starts_at_variable = || chain.arg(0).is_some_and(|base| base.op().is_variable());
    !chain.is_logical_pointer() && !chain.stays_in_range(starts_at_variable().into())
}

impl TypeView<'_> {
    /// Whether it is an image, sampled or not, or an array of them.
    pub(crate) fn is_of_images(self) -> bool {
        self.through_arrays().last().is_some_and(|inner| inner.image().is_some())
    }
}

pub(super) fn holds_images(value: View<'_>) -> bool {
    value.ty().is_some_and(TypeView::is_of_images)
}

impl<'m> View<'m> {
    /// The root of [`View::pointer_path`], without the cost of the path.
    #[inline]
    pub fn pointer_root(self) -> View<'m> {
        let mut root = self;
        for _ in 1..MOST_STEPS {
            let Some((source, _)) = base(root) else { break };
            root = source;
        }
        root
    }

    /// The pointer and those that it is derived from, back to its root.
    #[inline]
    pub(super) fn pointer_sources(self) -> impl Iterator<Item = View<'m>> {
        std::iter::successors(Some(self), |pointer| Some(base(*pointer)?.0)).take(MOST_STEPS)
    }

    /// Each index of an access chain, with the type that it chooses a part of. The element index of
    /// a pointer access chain is not among them.
    pub(crate) fn indexed_types(self) -> impl Iterator<Item = (TypeView<'m>, View<'m>)> {
        let (first, skipped) = match self.op() {
            Op::AccessChain | Op::InBoundsAccessChain => (self.arg(0).and_then(View::pointee), 1),
            Op::PtrAccessChain | Op::InBoundsPtrAccessChain => {
                (self.arg(0).and_then(View::pointee), 2)
            }
            Op::UntypedAccessChainKHR | Op::UntypedInBoundsAccessChainKHR => {
                (self.arg(0).and_then(View::as_type), 2)
            }
            op => (self.arg(0).and_then(View::as_type).filter(|_| op.is_access_chain()), 3),
        };
        self.args().skip(skipped).scan(first, |inner, index| {
            let outer = (*inner)?;
            let member = index.constant_bits().filter(|_| outer.op() == Op::TypeStruct);
            *inner = outer.member(member.unwrap_or(0).try_into().ok()?);
            Some((outer, index))
        })
    }

    /// Everything that a pointer or image may come from: the roots behind its phis and selects, and
    /// behind the loads of an image and the arrays that it is taken from.
    pub fn origins(self) -> impl Iterator<Item = View<'m>> {
        let mut seen = FxHashSet::default();
        self.new_origins(move |step| seen.insert(step))
    }

    /// [`View::origins`], going on only from the steps that `is_new` accepts.
    pub(super) fn new_origins(
        self,
        mut is_new: impl FnMut(Inst) -> bool,
    ) -> impl Iterator<Item = View<'m>> {
        let mut work = vec![self];
        std::iter::from_fn(move || {
            loop {
                let root = work.pop()?.pointer_root();
                match root.op() {
                    _ if !is_new(root.inst()) => {}
                    Op::Phi => work.extend(root.incoming().map(|(value, _)| value)),
                    Op::Select => work.extend(root.args().skip(1)),
                    _ if !holds_images(root) => return Some(root),
                    Op::Load | Op::SampledImage | Op::Image | Op::CopyLogical => {
                        work.extend(root.arg(0))
                    }
                    Op::CompositeExtract | Op::CompositeInsert | Op::CompositeConstruct => {
                        work.extend(root.args())
                    }
                    _ => return Some(root),
                }
            }
        })
    }

    /// The root and indices of a pointer, through access chains, copies and casts.
    pub fn pointer_path(self) -> PointerPath<'m> {
        let mut path = PointerPath { root: self, indices: Vec::new(), is_exact: true };
        for _ in 1..MOST_STEPS {
            let Some((source, is_indexing)) = base(path.root) else { break };
            if is_indexing {
                let own = path.root.operand_count().saturating_sub(1);
                path.indices.extend(path.root.args().rev().take(own));
            } else {
                path.indices.clear();
                path.is_exact = false;
            }
            path.root = source;
        }
        path.indices.reverse();
        path
    }

    /// The descriptor that a load, store, atomic or image instruction works on, or that a pointer,
    /// image or sampler comes from. `None` if it comes through a parameter, phi or select.
    pub fn resource(self) -> Option<Resource<'m>> {
        let path = self.accessed_pointer()?.pointer_path();
        let variable = path.root;
        let pointee = variable.pointee();
        let is_array =
            pointee.is_some_and(|ty| matches!(ty.op(), Op::TypeArray | Op::TypeRuntimeArray));
        Some(Resource {
            variable,
            set: variable.decoration_value(Decoration::DescriptorSet).unwrap_or(0),
            binding: variable.decoration_value(Decoration::Binding)?,
            index: path.indices.first().copied().filter(|_| is_array),
        })
    }

    /// The first pointer on the way back through first operands that are pointers or images.
    pub(super) fn accessed_pointer(self) -> Option<View<'m>> {
        let is_handle = |ty: TypeView| ty.image().is_some() || ty.op() == Op::TypeSampler;
        let leads_on =
            |view: &View| view.storage_class().is_some() || view.ty().is_some_and(is_handle);
        // A load works on its operand, even where its result is a pointer too.
        let start = if self.op() == Op::Load { self.arg(0) } else { Some(self) };
        let steps = std::iter::successors(start, |view| match view.op() {
            Op::Phi | Op::FunctionCall => None,
            _ => view.arg(0).filter(leads_on),
        });
        steps.take(MOST_STEPS).find(|view| view.storage_class().is_some())
    }

    /// Whether two pointers may point at overlapping memory.
    ///
    /// Two buffers may be bound to the same memory, unless one of them is `Restrict`.
    pub fn may_alias(self, other: View<'m>) -> bool {
        let (a, b) = (self.pointer_path(), other.pointer_path());
        if a.root != b.root {
            return roots_may_alias(a.root, b.root);
        }
        let differ = |(a, b): (&View, &View)| {
            a.constant_bits().zip(b.constant_bits()).is_some_and(|(a, b)| a != b)
        };
        let pairs = a.indices.iter().zip(&b.indices);
        // Elements of a descriptor array are different bindings, which may overlap in any way.
        let is_array = || a.root.pointee().is_some_and(|ty| ty.op() != Op::TypeStruct);
        let same_descriptor = a.indices.first() == b.indices.first()
            || !(a.root.storage_class().is_some_and(StorageClass::is_shared_with_host)
                && is_array());
        let strays = |step: View| step.op().is_indexing() && may_stray(step);
        !(a.is_exact && b.is_exact && same_descriptor && pairs.into_iter().any(differ))
            || self.pointer_sources().chain(other.pointer_sources()).any(strays)
    }
}

fn roots_may_alias(a: View<'_>, b: View<'_>) -> bool {
    let (Some(class_a), Some(class_b)) = (a.storage_class(), b.storage_class()) else {
        return true;
    };
    let are_variables = a.op().is_variable() && b.op().is_variable();
    if class_a == StorageClass::Generic || class_b == StorageClass::Generic {
        true
    } else if class_a.is_shared_with_host() && class_b.is_shared_with_host() {
        !(are_variables && (a.has(Decoration::Restrict) || b.has(Decoration::Restrict)))
    } else {
        // Workgroup variables with an explicit layout all start at the same address.
        let is_block = |root: View| root.op() != Op::Variable || super::memories::is_block(root);
        class_a == class_b
            && (!are_variables
                || (class_a == StorageClass::Workgroup && is_block(a) && is_block(b)))
    }
}
