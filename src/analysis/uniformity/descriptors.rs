//! Whether invocations work on the same descriptor.

use super::{Uniformity, Variation};
use crate::ir::{TypeView, View};
use crate::spv::{Op, StorageClass};

fn is_bound(pointer: View<'_>) -> bool {
    use StorageClass as C;
    matches!(pointer.storage_class(), Some(C::Uniform | C::UniformConstant | C::StorageBuffer))
}

/// Whether a variable is an array of descriptors.
pub(super) fn is_array(variable: View<'_>) -> bool {
    is_bound(variable) && variable.data_type() != variable.element_type()
}

fn is_handle(ty: TypeView<'_>) -> bool {
    ty.is_descriptor() || ty.op() == Op::TypeTensorARM
}

impl Uniformity {
    /// Which descriptor an operand stands for or points into, among the invocations that execute
    /// its user together. `None` if it has no descriptor, or the module chooses among none.
    pub fn of_descriptor(&self, user: View<'_>, operand: View<'_>) -> Option<Variation<'_>> {
        let is_handle = operand.ty().is_some_and(is_handle);
        let is_texel = operand.storage_class() == Some(StorageClass::Image);
        let root = (is_handle || is_texel || is_bound(operand)).then(|| operand.pointer_root())?;
        let is_chosen = self.has_descriptor_arrays || matches!(root.op(), Op::Phi | Op::Select);
        if !is_chosen || operand.module().is_kernel() {
            return None;
        }
        if is_handle || operand.storage_class() == Some(StorageClass::UniformConstant) {
            return Some(self.of_operand(user, operand));
        }
        // Only the first indices choose the descriptor. The others lead into its memory.
        let mut steps: Vec<View> = std::iter::once(user).chain(operand.pointer_sources()).collect();
        let mut variation = self.variation([]);
        let arrays = root.data_type().filter(|_| root.op().is_variable());
        let mut levels = arrays.map_or(0, |ty| ty.through_arrays().count() - 1);
        let mut is_dynamic = !root.op().is_variable() && !is_one_buffer(root);
        variation.parts.extend(is_dynamic.then(|| self.node(root)));
        while let (Some(pointer), Some(&next)) = (steps.pop(), steps.last()) {
            for (_, index) in pointer.indexed_types().take(levels) {
                variation.parts.extend(self.of_operand(pointer, index).parts);
                (levels, is_dynamic) = (levels - 1, is_dynamic || !index.is_global());
            }
            variation.parts.extend(self.crossing(next, pointer).filter(|_| is_dynamic));
        }
        Some(variation)
    }
}

/// Whether all that a phi or select chooses among lies in the same buffer.
fn is_one_buffer(root: View<'_>) -> bool {
    let mut origins =
        root.origins().filter(|own| !matches!(own.op(), Op::Undef | Op::ConstantNull));
    origins.next().is_some_and(|only| only.op().is_variable() && !is_array(only))
        && origins.next().is_none()
}
