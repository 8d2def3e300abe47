//! What a module is meant to run on.

use super::{Capability, Version};
use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

/// A client API, with its major and minor version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Environment {
    /// The rules of SPIR-V alone.
    Universal,
    /// Vulkan.
    Vulkan(u8, u8),
    /// OpenCL's full profile.
    OpenCl(u8, u8),
    /// OpenCL's embedded profile.
    OpenClEmbedded(u8, u8),
    /// OpenGL.
    OpenGl(u8, u8),
}

impl Environment {
    /// Whether some implementation of it takes modules of this version.
    pub(crate) fn accepts(self, version: Version) -> bool {
        let mut named = NAMED.iter().filter(|(_, environment, _)| *environment == self);
        named.any(|(.., newest)| version <= *newest)
    }
}

/// A SPIR-V version and an environment, optionally with what one device supports.
///
/// It parses from the names that SPIRV-Tools uses. The default is the universal environment with
/// the lowest version that fits the module.
///
/// ```
/// use spvgen::{Target, Version};
///
/// let target: Target = "vulkan1.2".parse()?;
/// assert_eq!(target, Target::VULKAN_1_2);
/// assert_eq!(target.version(), Version::V1_5);
/// # Ok::<(), spvgen::spv::UnknownTarget>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    environment: Environment,
    version: Version,
    version_is_fixed: bool,
    device: Option<Arc<Device>>,
}

#[derive(Debug, PartialEq, Eq)]
struct Device {
    capabilities: BTreeSet<Capability>,
    extensions: BTreeSet<String>,
}

/// Every target that has a name.
const NAMED: &[(&str, Environment, Version)] = {
    use Environment::*;
    &[
        ("spv1.0", Universal, Version::V1_0),
        ("spv1.1", Universal, Version::V1_1),
        ("spv1.2", Universal, Version::V1_2),
        ("spv1.3", Universal, Version::V1_3),
        ("spv1.4", Universal, Version::V1_4),
        ("spv1.5", Universal, Version::V1_5),
        ("spv1.6", Universal, Version::V1_6),
        ("vulkan1.0", Vulkan(1, 0), Version::V1_0),
        ("vulkan1.1", Vulkan(1, 1), Version::V1_3),
        ("vulkan1.1spv1.4", Vulkan(1, 1), Version::V1_4),
        ("vulkan1.2", Vulkan(1, 2), Version::V1_5),
        ("vulkan1.3", Vulkan(1, 3), Version::V1_6),
        ("vulkan1.4", Vulkan(1, 4), Version::V1_6),
        ("opencl1.2", OpenCl(1, 2), Version::V1_0),
        ("opencl2.0", OpenCl(2, 0), Version::V1_0),
        ("opencl2.1", OpenCl(2, 1), Version::V1_0),
        ("opencl2.2", OpenCl(2, 2), Version::V1_2),
        ("opencl1.2embedded", OpenClEmbedded(1, 2), Version::V1_0),
        ("opencl2.0embedded", OpenClEmbedded(2, 0), Version::V1_0),
        ("opencl2.1embedded", OpenClEmbedded(2, 1), Version::V1_0),
        ("opencl2.2embedded", OpenClEmbedded(2, 2), Version::V1_2),
        ("opengl4.0", OpenGl(4, 0), Version::V1_0),
        ("opengl4.1", OpenGl(4, 1), Version::V1_0),
        ("opengl4.2", OpenGl(4, 2), Version::V1_0),
        ("opengl4.3", OpenGl(4, 3), Version::V1_0),
        ("opengl4.5", OpenGl(4, 5), Version::V1_0),
    ]
};

impl Target {
    /// Vulkan 1.0 with SPIR-V 1.0.
    pub const VULKAN_1_0: Target = Target::new(Environment::Vulkan(1, 0), Version::V1_0);
    /// Vulkan 1.1 with SPIR-V 1.3.
    pub const VULKAN_1_1: Target = Target::new(Environment::Vulkan(1, 1), Version::V1_3);
    /// Vulkan 1.2 with SPIR-V 1.5.
    pub const VULKAN_1_2: Target = Target::new(Environment::Vulkan(1, 2), Version::V1_5);
    /// Vulkan 1.3 with SPIR-V 1.6.
    pub const VULKAN_1_3: Target = Target::new(Environment::Vulkan(1, 3), Version::V1_6);
    /// Vulkan 1.4 with SPIR-V 1.6.
    pub const VULKAN_1_4: Target = Target::new(Environment::Vulkan(1, 4), Version::V1_6);
    /// OpenCL 1.2 with SPIR-V 1.0.
    pub const OPENCL_1_2: Target = Target::new(Environment::OpenCl(1, 2), Version::V1_0);
    /// OpenCL 2.0 with SPIR-V 1.0.
    pub const OPENCL_2_0: Target = Target::new(Environment::OpenCl(2, 0), Version::V1_0);
    /// OpenCL 2.1 with SPIR-V 1.0.
    pub const OPENCL_2_1: Target = Target::new(Environment::OpenCl(2, 1), Version::V1_0);
    /// OpenCL 2.2 with SPIR-V 1.2.
    pub const OPENCL_2_2: Target = Target::new(Environment::OpenCl(2, 2), Version::V1_2);
    /// OpenGL 4.5 with SPIR-V 1.0.
    pub const OPENGL_4_5: Target = Target::new(Environment::OpenGl(4, 5), Version::V1_0);

    /// Exactly `version` in `environment`, on a device that supports everything.
    pub const fn new(environment: Environment, version: Version) -> Target {
        Target { environment, version, version_is_fixed: true, device: None }
    }

    /// Exactly `version`, under the rules of SPIR-V alone.
    pub const fn universal(version: Version) -> Target {
        Target::new(Environment::Universal, version)
    }

    /// The same target with exactly this version.
    pub fn with_version(self, version: Version) -> Target {
        Target { version, version_is_fixed: true, ..self }
    }

    /// The same target with its version as a ceiling: a module gets the lowest that fits.
    pub fn with_lowest_version(self) -> Target {
        Target { version_is_fixed: false, ..self }
    }

    /// The same target on a device that supports only these capabilities and extensions.
    pub fn with_device<'a>(
        self,
        capabilities: impl IntoIterator<Item = Capability>,
        extensions: impl IntoIterator<Item = &'a str>,
    ) -> Target {
        let capabilities = capabilities.into_iter().flat_map(Capability::with_implied).collect();
        let extensions = extensions.into_iter().map(String::from).collect();
        Target { device: Some(Arc::new(Device { capabilities, extensions })), ..self }
    }

    /// The client API.
    pub fn environment(&self) -> Environment {
        self.environment
    }

    /// The SPIR-V version, or the highest allowed if it is not fixed.
    pub fn version(&self) -> Version {
        self.version
    }

    /// False after [`Target::with_lowest_version`].
    pub fn version_is_fixed(&self) -> bool {
        self.version_is_fixed
    }

    pub(crate) fn has_device(&self) -> bool {
        self.device.is_some()
    }

    /// Whether the device has the capability, or one that implies it. True without a device.
    pub fn supports_capability(&self, capability: Capability) -> bool {
        self.device.as_ref().is_none_or(|device| device.capabilities.contains(&capability))
    }

    /// Whether the device has the extension. True without a device.
    pub fn supports_extension(&self, extension: &str) -> bool {
        self.device.as_ref().is_none_or(|device| device.extensions.contains(extension))
    }
}

impl Default for Target {
    fn default() -> Target {
        Target::universal(Version::V1_6).with_lowest_version()
    }
}

impl FromStr for Target {
    type Err = UnknownTarget;

    fn from_str(name: &str) -> Result<Target, UnknownTarget> {
        let found = NAMED.iter().find(|(known, ..)| *known == name);
        let (_, environment, version) = found.ok_or_else(|| UnknownTarget(name.into()))?;
        Ok(Target::new(*environment, *version))
    }
}

/// The name that parses to the target, with `spvX.Y` appended where the version is not the usual.
impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut same_api = NAMED.iter().filter(|(_, known, _)| *known == self.environment);
        if let Some((name, ..)) = same_api.clone().find(|(.., version)| *version == self.version) {
            return f.pad(name);
        }
        let api = same_api.next().filter(|_| self.environment != Environment::Universal);
        write!(f, "{}spv{}", api.map_or("", |(name, ..)| name), self.version)
    }
}

/// A name that is not that of a [`Target`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownTarget(String);

impl fmt::Display for UnknownTarget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<&str> = NAMED.iter().map(|(name, ..)| *name).collect();
        write!(f, "unknown target environment {:?}; use one of {}", self.0, names.join(", "))
    }
}

impl std::error::Error for UnknownTarget {}
