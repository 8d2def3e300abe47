//! The options of `spirv-val`, spelt as it spells them.

use spvgen::verify::{DescriptorLayout, Options};

/// Each flag has the name of the library's option.
macro_rules! flags {
    (
        limits { $($limit:ident: $limit_help:literal,)* }
        switches { $($switch:ident: $switch_help:literal,)* }
        layouts { $($layout:ident: $layout_help:literal,)* }
    ) => {
        #[derive(clap::Args)]
        #[command(next_help_heading = "What the device allows")]
        pub struct Flags {
            $(#[arg(long, help = $switch_help)] $switch: bool,)*
            $(#[arg(long, help = $limit_help, value_name = "N")] $limit: Option<u32>,)*
            $(#[arg(long, help = $layout_help, value_name = "SIZE:ALIGN", value_parser = layout)]
            $layout: Option<DescriptorLayout>,)*
        }

        impl Flags {
            pub fn options(&self) -> Options {
                let options = Options::new()$(.$switch(self.$switch))*;
                $(let options = self.$limit.into_iter().fold(options, Options::$limit);)*
                $(let options = self.$layout.into_iter().fold(options, Options::$layout);)*
                options
            }
        }
    };
}

flags! {
    limits {
        max_struct_members: "The most members of a struct [default: 16383]",
        max_struct_depth: "How deeply structs may nest [default: 255]",
        max_local_variables: "The most variables in functions [default: 524287]",
        max_global_variables: "The most global variables [default: 65535]",
        max_switch_branches: "The most cases of a switch [default: 16383]",
        max_function_args: "The most parameters of a function [default: 255]",
        max_control_flow_nesting_depth: "How deeply control flow may nest [default: 1023]",
        max_access_chain_indexes: "The most indices of an access chain [default: 255]",
        max_id_bound: "The highest id bound [default: 4194303]",
    }
    switches {
        relax_logical_pointer: "Let variables hold, and functions take and return, any logical pointer",
        relax_block_layout: "Align vectors in blocks as their components, as Vulkan does from 1.1 on",
        uniform_buffer_standard_layout: "Lay uniform buffers out as storage buffers",
        scalar_block_layout: "Align everything in buffers and push constants as its components",
        workgroup_scalar_block_layout: "The same for blocks in Workgroup",
        skip_block_layout: "Do not check the values of offsets and strides",
        relax_struct_store: "Let a struct be stored as another with the same members and offsets",
        allow_localsizeid: "Allow LocalSizeId before Vulkan 1.3",
        allow_offset_texture_operand: "Allow the Offset image operand outside gathers in Vulkan",
        allow_vulkan_32_bit_bitwise: "Allow bit-field instructions on integers that do not have 32 bits in Vulkan",
        before_hlsl_legalization: "Allow what HLSL compilers emit and leave to an optimiser to mend",
    }
    layouts {
        buffer_descriptor_layout: "The layout of buffers and acceleration structures in a descriptor heap",
        image_descriptor_layout: "The layout of images in a descriptor heap",
        sampler_descriptor_layout: "The layout of samplers in a descriptor heap",
        tensor_descriptor_layout: "The layout of tensors in a descriptor heap",
    }
}

fn layout(argument: &str) -> Result<DescriptorLayout, &'static str> {
    let parts = argument.split_once(':').and_then(|(size, alignment)| {
        Some(DescriptorLayout { size: size.parse().ok()?, alignment: alignment.parse().ok()? })
    });
    let is_sound = |own: &DescriptorLayout| own.size > 0 && own.alignment.is_power_of_two();
    parts
        .filter(is_sound)
        .ok_or("expected a size, then :, then an alignment that is a power of two, as in 32:16")
}
