//! What the format of an image says about its texels.

use super::ImageFormat;

impl ImageFormat {
    /// The width of its components as the shader sees them, and for integers their signedness.
    pub(crate) fn texel(self) -> Option<(u32, Option<bool>)> {
        Some(match self {
            Self::Unknown => return None,
            Self::R64ui | Self::R64i => (64, Some(self == Self::R64i)),
            _ if self <= Self::R8Snorm => (32, None),
            _ if self <= Self::R8ui => (32, Some(self <= Self::R8i)),
            _ => return None,
        })
    }

    /// Whether Vulkan has atomics on scalars for it.
    pub(crate) fn allows_atomics(self) -> bool {
        matches!(self, Self::R32f | Self::R32i | Self::R32ui | Self::R64i | Self::R64ui)
    }
}
