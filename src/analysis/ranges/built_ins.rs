//! The bounds that built-in inputs have in every entry point of a module.

use crate::ir::{Module, ModuleAnalysis, SideTable, View};
use crate::spv::{BuiltIn, ExecutionMode, Section};

/// Vulkan's limit, and the number of bits in a ballot.
pub(super) const LARGEST_SUBGROUP: i128 = 128;

pub(super) struct Bounds {
    /// The largest size along each axis, unless specialisation or the host chooses it.
    workgroup: [Option<u32>; 3],
    is_kernel: bool,
}

fn fixed_sizes(view: View<'_>, first: usize) -> [Option<u32>; 3] {
    [0, 1, 2].map(|axis| {
        view.literal(first + axis)
            .or_else(|| view.arg(first + axis)?.constant_bits()?.try_into().ok())
    })
}

impl ModuleAnalysis for Bounds {
    fn compute(module: &Module) -> Bounds {
        let mut declared = SideTable::new();
        for mode in module.section(Section::ExecutionModes) {
            if let (Some(function), Some(ExecutionMode::LocalSize | ExecutionMode::LocalSizeId)) =
                (mode.arg(0), mode.enumerant(1))
            {
                declared.insert(function, fixed_sizes(mode, 2));
            }
        }
        let entries = module.entry_points().filter(|entry| entry.has_workgroups());
        let mut sizes: Vec<_> =
            module.workgroup_constants().map(|own| fixed_sizes(own, 0)).collect();
        if sizes.is_empty() {
            sizes.extend(
                entries.map(|entry| declared.get(entry.function()).copied().unwrap_or_default()),
            );
        }
        // What is exported may run in an entry point of another module.
        let is_closed = !module.functions().any(|own| own.linkage().is_some());
        let largest =
            |axis: usize| sizes.iter().try_fold(0, |most, own| Some(own[axis]?.max(most)));
        let workgroup = [0, 1, 2].map(|axis| largest(axis).filter(|size| is_closed && *size > 0));
        Bounds { workgroup, is_kernel: module.is_kernel() }
    }
}

impl Bounds {
    /// The least and the greatest value of one component.
    pub(super) fn of(&self, built_in: BuiltIn, component: usize) -> Option<[i128; 2]> {
        let size = || self.workgroup.get(component).copied()?.map(i128::from);
        let count =
            || self.workgroup.iter().try_fold(1, |count, size| Some(count * i128::from((*size)?)));
        Some(match built_in {
            BuiltIn::LocalInvocationId => [0, size()? - 1],
            BuiltIn::LocalInvocationIndex | BuiltIn::SubgroupId => [0, count()? - 1],
            BuiltIn::NumSubgroups => [1, count()?],
            BuiltIn::SubgroupSize if !self.is_kernel => [1, LARGEST_SUBGROUP],
            BuiltIn::SubgroupLocalInvocationId if !self.is_kernel => [0, LARGEST_SUBGROUP - 1],
            _ => return None,
        })
    }
}
