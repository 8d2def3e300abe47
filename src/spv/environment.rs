//! The capabilities that each client API takes.

use super::{Capability, Environment};

impl Environment {
    /// The capabilities that belong to another client API, as do all that imply one of them.
    pub(crate) fn foreign_capabilities(self) -> &'static [Capability] {
        use Capability as C;
        match self {
            Environment::Universal => &[],
            Environment::Vulkan(..) => &[C::Kernel, C::Addresses, C::AtomicStorage, C::SampledRect],
            Environment::OpenGl(..) => &[C::Kernel, C::Addresses],
            Environment::OpenCl(..) | Environment::OpenClEmbedded(..) => &[C::Shader],
        }
    }

    pub(crate) fn finds_foreign(self, capability: Capability) -> bool {
        capability.with_implied().iter().any(|own| self.foreign_capabilities().contains(own))
    }

    /// Whether the client API takes the capability in a module that `declares` some extensions,
    /// and may have `ImageBasic`.
    ///
    /// Whether the module's version has the capability is another question.
    pub(crate) fn takes(
        self,
        capability: Capability,
        has_images: bool,
        declares: impl Fn(&str) -> bool,
    ) -> bool {
        use Capability as C;
        let extensions = capability.info().map(|info| info.availability.extensions);
        let is_extended = || extensions.is_none_or(|all| all.iter().any(|name| declares(name)));
        match self {
            Environment::Universal | Environment::OpenGl(..) => true,
            Environment::Vulkan(..) => match capability {
                C::Groups => is_extended(),
                C::Linkage | C::UniformDecoration => false,
                _ => {
                    extensions.is_none_or(|all| !all.is_empty()) || !self.finds_foreign(capability)
                }
            },
            Environment::OpenCl(major, minor) | Environment::OpenClEmbedded(major, minor) => {
                let is_own = match capability {
                    C::Addresses | C::Kernel | C::Linkage | C::Vector16 => true,
                    C::Int8 | C::Int16 | C::Float16 | C::Float16Buffer | C::Float64 => true,
                    C::Int64 => matches!(self, Environment::OpenCl(..)),
                    C::ImageBasic | C::LiteralSampler => true,
                    C::Sampled1D | C::Image1D | C::SampledBuffer | C::ImageBuffer => has_images,
                    C::DeviceEnqueue | C::GenericPointer | C::Groups | C::Pipes => major >= 2,
                    C::ImageReadWrite => major >= 2,
                    C::SubgroupDispatch | C::PipeStorage => (major, minor) >= (2, 2),
                    _ => false,
                };
                is_own || is_extended()
            }
        }
    }
}
