//! SPIR-V versions.

use std::fmt;

/// A SPIR-V version, as the header's second word holds it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version(pub(crate) u32);

shown_as_text!(Version);

impl Version {
    /// SPIR-V 1.0.
    pub const V1_0: Version = Version::new(1, 0);
    /// SPIR-V 1.1.
    pub const V1_1: Version = Version::new(1, 1);
    /// SPIR-V 1.2.
    pub const V1_2: Version = Version::new(1, 2);
    /// SPIR-V 1.3.
    pub const V1_3: Version = Version::new(1, 3);
    /// SPIR-V 1.4.
    pub const V1_4: Version = Version::new(1, 4);
    /// SPIR-V 1.5.
    pub const V1_5: Version = Version::new(1, 5);
    /// SPIR-V 1.6.
    pub const V1_6: Version = Version::new(1, 6);

    /// The version `major.minor`.
    pub const fn new(major: u8, minor: u8) -> Version {
        Version((major as u32) << 16 | (minor as u32) << 8)
    }

    /// The number before the dot.
    pub const fn major(self) -> u8 {
        (self.0 >> 16) as u8
    }

    /// The number after the dot.
    pub const fn minor(self) -> u8 {
        (self.0 >> 8) as u8
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major(), self.minor())
    }
}
