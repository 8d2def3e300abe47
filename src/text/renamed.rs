//! Names that Khronos has changed since the vendored grammar. SPIRV-Tools prints the new ones.

/// The grammar's name, then the new one. All are vendors' opcodes or capabilities.
const RENAMED: &[(&str, &str)] = &[
    ("OpCooperativeMatrixConvertNV", "OpCooperativeMatrixConvertUseEXT"),
    ("OpCooperativeMatrixReduceNV", "OpCooperativeMatrixReduceEXT"),
    ("OpCooperativeMatrixPerElementOpNV", "OpCooperativeMatrixPerElementOpEXT"),
    ("OpControlBarrierArriveINTEL", "OpControlBarrierArriveEXT"),
    ("OpControlBarrierWaitINTEL", "OpControlBarrierWaitEXT"),
    ("RayTracingOpacityMicromapEXT", "RayTracingOpacityMicromapKHR"),
    ("CooperativeMatrixReductionsNV", "CooperativeMatrixReductionsEXT"),
    ("CooperativeMatrixPerElementOperationsNV", "CooperativeMatrixPerElementOperationsEXT"),
    ("SplitBarrierINTEL", "SplitBarrierEXT"),
];

/// Lower values belong to the core specification.
const FIRST_VENDOR_VALUE: u32 = 4096;

/// The name to print for an entry of the grammar.
#[inline]
pub(super) fn newest(name: &'static str, value: u32) -> &'static str {
    if value < FIRST_VENDOR_VALUE {
        return name;
    }
    RENAMED.iter().find(|(old, _)| *old == name).map_or(name, |(_, new)| new)
}

/// Looks `name` up, as it stands or else under the name that the grammar has for it.
#[inline]
pub(super) fn find<T>(name: &[u8], look_up: impl Fn(&str) -> Option<T>) -> Option<T> {
    let name = str::from_utf8(name).ok()?;
    look_up(name).or_else(|| look_up(RENAMED.iter().find(|(_, new)| *new == name)?.0))
}
