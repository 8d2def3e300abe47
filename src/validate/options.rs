//! What a device allows beyond its client API's least, and its limits.

use crate::spv::Op;
use crate::spv::limits::{MOST_CASES, MOST_NESTED};

/// The size and alignment of one kind of descriptor in a heap, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DescriptorLayout {
    /// How much room one takes.
    pub size: u32,
    /// What its offset must be a multiple of.
    pub alignment: u32,
}

const UNKNOWN: DescriptorLayout = DescriptorLayout { size: 0, alignment: 1 };

macro_rules! options {
    ($($(#[$doc:meta])* $name:ident: $ty:ty = $default:expr;)*) => {
        /// Settings for [`Module::verify_with`](crate::Module::verify_with). They have the names and
        /// defaults of `spirv-val`'s options.
        ///
        /// ```
        /// use spvgen::verify::Options;
        ///
        /// let options = Options::new().scalar_block_layout(true).max_struct_depth(16);
        /// # let _ = spvgen::Module::default().verify_with(&spvgen::Target::VULKAN_1_2, &options);
        /// ```
        #[derive(Clone, Debug, PartialEq, Eq)]
        #[must_use]
        pub struct Options {
            $(pub(super) $name: $ty,)*
            /// What a device's own extensions may add to its client API is allowed.
            pub(super) is_any_device: bool,
        }

        impl Options {
            /// The defaults: only what every device of the environment must allow.
            pub const fn new() -> Options {
                Options { $($name: $default,)* is_any_device: false }
            }

            $($(#[$doc])*
            pub const fn $name(mut self, value: $ty) -> Options {
                self.$name = value;
                self
            })*
        }
    };
}

options! {
    /// The most members of a struct. The default is 16,383.
    max_struct_members: u32 = 16_383;
    /// How deeply structs may nest. The default is 255.
    max_struct_depth: u32 = 255;
    /// The most variables in functions. The default is 524,287.
    max_local_variables: u32 = 524_287;
    /// The most global variables. The default is 65,535.
    max_global_variables: u32 = 65_535;
    /// The most cases of a switch. The default is 16,383.
    max_switch_branches: u32 = MOST_CASES as u32;
    /// The most parameters of a function. The default is 255.
    max_function_args: u32 = 255;
    /// How deeply control flow may nest. The default is 1,023.
    max_control_flow_nesting_depth: u32 = MOST_NESTED as u32;
    /// The most indices of an access chain. The default is 255.
    max_access_chain_indexes: u32 = 255;
    /// The highest id bound. The default is 4,194,303.
    max_id_bound: u32 = 0x3F_FFFF;
    /// Lets variables hold, and functions take and return, any logical pointer.
    relax_logical_pointer: bool = false;
    /// Aligns vectors in blocks as their components, as Vulkan does from 1.1 on.
    relax_block_layout: bool = false;
    /// Lays uniform buffers out as storage buffers.
    uniform_buffer_standard_layout: bool = false;
    /// Aligns everything in buffers and push constants as its components.
    scalar_block_layout: bool = false;
    /// The same for blocks in `Workgroup`.
    workgroup_scalar_block_layout: bool = false;
    /// Does not check the values of offsets and strides.
    skip_block_layout: bool = false;
    /// Lets a struct be stored as another with the same members and offsets.
    relax_struct_store: bool = false;
    /// Allows `LocalSizeId` before Vulkan 1.3.
    allow_localsizeid: bool = false;
    /// Allows Vulkan's `Offset` image operand outside gathers.
    allow_offset_texture_operand: bool = false;
    /// Allows Vulkan's bit-field instructions on integers that do not have 32 bits.
    allow_vulkan_32_bit_bitwise: bool = false;
    /// Allows what HLSL compilers emit and leave to an optimiser to mend.
    before_hlsl_legalization: bool = false;
    /// The layout of buffers and acceleration structures in a descriptor heap.
    buffer_descriptor_layout: DescriptorLayout = UNKNOWN;
    /// The layout of images in a descriptor heap.
    image_descriptor_layout: DescriptorLayout = UNKNOWN;
    /// The layout of samplers in a descriptor heap.
    sampler_descriptor_layout: DescriptorLayout = UNKNOWN;
    /// The layout of tensors in a descriptor heap.
    tensor_descriptor_layout: DescriptorLayout = UNKNOWN;
    /// Allows the capability `Linkage` in any environment, as a library needs.
    allow_linkage: bool = false;
    /// Warns of what is undefined in a valid module if invocations differ as they may: derivatives
    /// and barriers in divergent flow, and indices that must be uniform.
    lint: bool = false;
}

impl Options {
    /// Allows whatever some device allows: scalar layout, the features that the other options
    /// name, and more than the universal limits.
    pub const fn any_device() -> Options {
        Options { is_any_device: true, ..Options::new() }
            .scalar_block_layout(true)
            .workgroup_scalar_block_layout(true)
            .allow_localsizeid(true)
            .allow_offset_texture_operand(true)
            .allow_vulkan_32_bit_bitwise(true)
            .max_struct_members(u32::MAX)
            .max_struct_depth(u32::MAX)
            .max_local_variables(u32::MAX)
            .max_global_variables(u32::MAX)
            .max_switch_branches(u32::MAX)
            .max_function_args(u32::MAX)
            .max_control_flow_nesting_depth(u32::MAX)
            .max_access_chain_indexes(u32::MAX)
            .max_id_bound(u32::MAX)
    }

    /// The layout of the descriptors of the type with this opcode.
    pub(super) fn descriptor_layout(&self, op: Op) -> Option<DescriptorLayout> {
        Some(match op {
            Op::TypeBufferEXT | Op::TypeAccelerationStructureKHR => self.buffer_descriptor_layout,
            Op::TypeImage | Op::TypeSampledImage => self.image_descriptor_layout,
            Op::TypeSampler => self.sampler_descriptor_layout,
            Op::TypeTensorARM => self.tensor_descriptor_layout,
            _ => return None,
        })
    }

    pub(super) fn relaxes_pointers(&self) -> bool {
        self.relax_logical_pointer || self.before_hlsl_legalization
    }
}

impl Default for Options {
    fn default() -> Options {
        Options::new()
    }
}
