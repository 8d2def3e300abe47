//! Whether invocations work on the same descriptor.

use super::{Uniformity, Variation};
use crate::ir::{Inst, Module, SideTable, TypeView, View};
use crate::spv::{Op, StorageClass};

fn is_bound(pointer: View<'_>) -> bool {
    use StorageClass as C;
    matches!(pointer.storage_class(), Some(C::Uniform | C::UniformConstant | C::StorageBuffer))
}

/// Whether a variable is an array of descriptors.
fn is_array(variable: View<'_>) -> bool {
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
        if !self.choices.has_any || operand.module().is_kernel() {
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
        let mut is_dynamic = !root.op().is_variable() && !self.choices.is_of_one(root);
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

/// Where a module chooses among descriptors.
#[derive(Debug)]
pub(super) struct Choices {
    has_any: bool,
    /// For each phi or select of pointers, the one descriptor that they all lie in, if there is one.
    descriptors: SideTable<Option<Inst>>,
}

impl Choices {
    pub(super) fn new(module: &Module) -> Choices {
        let is_choice = |own: View| matches!(own.op(), Op::Phi | Op::Select);
        let mut has_any = module.global_variables().any(is_array);
        let (mut choosers, mut work) = (SideTable::new(), Vec::new());
        for inst in module.functions().flat_map(|function| function.insts()) {
            has_any |= match inst.op() {
                Op::Load | Op::FunctionCall => is_bound(inst),
                _ => is_choice(inst) && inst.ty().is_some_and(is_handle),
            };
            if !is_choice(inst) || !is_bound(inst) {
                continue;
            }
            for root in inst.args().filter(|own| is_bound(*own)).map(View::pointer_root) {
                if is_choice(root) {
                    choosers.get_or_insert_with(root, Vec::new).push(inst.inst());
                } else if !matches!(root.op(), Op::Undef | Op::ConstantNull) {
                    let is_single = root.op().is_variable() && !is_array(root);
                    work.push((inst.inst(), is_single.then(|| root.inst())));
                }
            }
        }
        let mut descriptors = SideTable::new();
        while let Some((choice, arriving)) = work.pop() {
            let known = descriptors.get(choice).copied();
            let joined = arriving.filter(|_| known.is_none_or(|known| known == arriving));
            if descriptors.insert(choice, joined) != Some(joined) {
                has_any |= joined.is_none();
                work.extend(choosers.get(choice).into_iter().flatten().map(|own| (*own, joined)));
            }
        }
        Choices { has_any, descriptors }
    }

    fn is_of_one(&self, choice: View<'_>) -> bool {
        self.descriptors.get(choice).is_some_and(Option::is_some)
    }
}
