//! Indices into arrays of descriptors.

use super::Marks;
use crate::ir::{TypeView, View};
use crate::spv::{Dim, Op, StorageClass};
use crate::target::requirements::rules::{self, Rule, Strength};
use crate::target::requirements::scan::Scan;

fn is_array(ty: TypeView<'_>) -> bool {
    matches!(ty.op(), Op::TypeArray | Op::TypeRuntimeArray)
}

/// The type that an access chain indexes, and its indices.
fn indexed<'m>(chain: View<'m>) -> Option<(TypeView<'m>, impl Iterator<Item = View<'m>>)> {
    match chain.op() {
        Op::AccessChain | Op::InBoundsAccessChain => {
            Some((chain.arg(0)?.pointee()?, chain.args().skip(1)))
        }
        _ => Some((chain.arg(0)?.as_type()?, chain.args().skip(2))),
    }
}

/// The indices that choose a descriptor, and are not constant.
fn dynamic_indices(chain: View<'_>) -> impl Iterator<Item = View<'_>> {
    let levels = indexed(chain).into_iter().flat_map(|(ty, all)| ty.through_arrays().zip(all));
    let indices = levels.filter(|(ty, _)| is_array(*ty)).map(|(_, index)| index);
    indices.filter(|index| !index.op().is_constant() && !index.op().is_spec_constant())
}

impl<'m> Scan<'_, 'm> {
    pub(super) fn is_descriptor_array(&self, class: StorageClass, ty: TypeView<'m>) -> bool {
        let wanted = match class {
            StorageClass::UniformConstant => Marks::HANDLE,
            StorageClass::Uniform | StorageClass::StorageBuffer => {
                Marks::BLOCK | Marks::BUFFER_BLOCK
            }
            _ => return false,
        };
        is_array(ty) && self.marks_of(ty.0).intersects(wanted)
    }

    pub(super) fn descriptor_access(&mut self, chain: View<'m>) {
        if dynamic_indices(chain).next().is_some() {
            self.pending.indexed.push(chain);
        }
    }

    pub(super) fn untyped_access(&mut self, chain: View<'m>) {
        let class = chain.ty().and_then(TypeView::storage_class);
        if let (Some(class), Some((ty, _))) = (class, indexed(chain))
            && self.is_descriptor_array(class, ty)
        {
            self.descriptor_access(chain);
        }
    }

    pub(super) fn descriptor_indexing(&mut self) {
        if self.pending.indexed.is_empty() {
            return;
        }
        let has_non_uniform = !self.pending.non_uniform.is_empty();
        self.trace_non_uniform();
        for chain in std::mem::take(&mut self.pending.indexed) {
            let Some((dynamic, non_uniform)) = self.indexing_rules(chain) else { continue };
            let mut places = dynamic_indices(chain).chain([chain]);
            if places.any(|place| self.marks_of(place).intersects(Marks::NON_UNIFORM)) {
                self.need(chain, non_uniform);
                self.need(chain, dynamic.with(Strength::Possible));
            } else {
                self.need(chain, dynamic);
                // The decoration may sit beyond a call or a variable, where it cannot be traced.
                if has_non_uniform {
                    self.need(chain, non_uniform.with(Strength::Possible));
                }
            }
        }
    }

    /// Marks each decorated value, and the pointers and handles that it comes from.
    fn trace_non_uniform(&mut self) {
        let mut work = std::mem::take(&mut self.pending.non_uniform);
        while let Some(view) = work.pop() {
            let marks = self.marks_of(view);
            if marks.intersects(Marks::NON_UNIFORM) {
                continue;
            }
            self.mark(view.slot(), Marks::NON_UNIFORM);
            match view.op() {
                Op::SampledImage => work.extend(view.args()),
                Op::Load if marks.intersects(Marks::HANDLE) => work.extend(view.arg(0)),
                Op::CopyObject if marks.intersects(Marks::HANDLE | Marks::LOGICAL_POINTER) => {
                    work.extend(view.arg(0));
                }
                Op::AccessChain | Op::InBoundsAccessChain | Op::Image | Op::ImageTexelPointer => {
                    work.extend(view.arg(0));
                }
                Op::UntypedAccessChainKHR | Op::UntypedInBoundsAccessChainKHR => {
                    work.extend(view.arg(1));
                }
                _ => {}
            }
        }
    }

    /// The rules for a dynamic and for a non-uniform index.
    fn indexing_rules(&self, chain: View<'m>) -> Option<(Rule, Rule)> {
        use rules::*;
        let element = indexed(chain)?.0.through_arrays().last()?;
        Some(match (chain.ty()?.storage_class()?, element.image()) {
            (StorageClass::Uniform, _)
                if !self.marks_of(element.0).intersects(Marks::BUFFER_BLOCK) =>
            {
                (DYNAMIC_UNIFORM_BUFFER, NON_UNIFORM_UNIFORM_BUFFER)
            }
            (StorageClass::Uniform | StorageClass::StorageBuffer, _) => {
                (DYNAMIC_STORAGE_BUFFER, NON_UNIFORM_STORAGE_BUFFER)
            }
            _ if element.op() == Op::TypeTensorARM => (DYNAMIC_TENSOR, NON_UNIFORM_TENSOR),
            (_, image) => match image.map(|image| (image.dim, image.sampled)) {
                Some((Dim::SubpassData, _)) => {
                    (DYNAMIC_INPUT_ATTACHMENT, NON_UNIFORM_INPUT_ATTACHMENT)
                }
                Some((Dim::Buffer, Some(false))) => {
                    (DYNAMIC_STORAGE_TEXELS, NON_UNIFORM_STORAGE_TEXELS)
                }
                Some((Dim::Buffer, _)) => (DYNAMIC_UNIFORM_TEXELS, NON_UNIFORM_UNIFORM_TEXELS),
                Some((_, Some(false))) => (DYNAMIC_STORAGE_IMAGE, NON_UNIFORM_STORAGE_IMAGE),
                _ => (DYNAMIC_SAMPLED_IMAGE, NON_UNIFORM_SAMPLED_IMAGE),
            },
        })
    }
}
