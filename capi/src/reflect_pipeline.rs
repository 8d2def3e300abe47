//! The layout of a Vulkan pipeline

use crate::boundary::{New, create};
use crate::link::NamedModule;
use crate::memory::Backing;
use crate::pointers::{Array, Text};
use crate::reflect::ABSENT;
use crate::status::Status;
use spvgen::reflect;

/// A `VkDescriptorSetLayoutBinding`, with its set.
#[repr(C)]
pub struct LayoutBinding {
    name: Text,
    set: u32,
    binding: u32,
    /// A `VkDescriptorType`, or `SPVGEN_ABSENT`.
    descriptor_type: u32,
    stage_flags: u32,
    /// 0 for a runtime array.
    count: u64,
}

/// A `VkPushConstantRange`.
#[repr(C)]
pub struct PushRange {
    stage_flags: u32,
    offset: u32,
    size: u64,
}

/// An attribute that the vertex stage takes.
#[repr(C)]
pub struct VertexInput {
    name: Text,
    location: u32,
    /// A `VkFormat`.
    format: u32,
    used: bool,
}

/// What the stages of a pipeline need together.
#[repr(C)]
pub struct PipelineLayout {
    /// By set, and then by binding.
    bindings: Array<LayoutBinding>,
    push_constant_ranges: Array<PushRange>,
    vertex_inputs: Array<VertexInput>,
    /// Inputs that the stage before does not supply as they are declared.
    mismatches: Array<Text>,
    /// Descriptors and push constants on which the stages disagree.
    conflicts: Array<Text>,
}

fn layout(backing: &mut Backing, pipeline: &reflect::Pipeline) -> PipelineLayout {
    let bindings =
        pipeline.sets.iter().flat_map(|set| set.bindings.iter().map(|own| (set.set, own)));
    PipelineLayout {
        bindings: backing.each(bindings, |backing, (set, own)| LayoutBinding {
            name: backing.text(&own.name),
            set,
            binding: own.binding,
            descriptor_type: own.descriptor_type.vulkan_value().unwrap_or(ABSENT),
            stage_flags: own.stage_flags.0,
            count: own.count,
        }),
        push_constant_ranges: backing.each(&pipeline.push_constant_ranges, |_, own| PushRange {
            stage_flags: own.stage_flags.0,
            offset: own.offset,
            size: own.size,
        }),
        vertex_inputs: backing.each(&pipeline.vertex_inputs, |backing, own| VertexInput {
            name: backing.text(&own.name),
            location: own.location,
            format: own.format_value,
            used: own.used,
        }),
        mismatches: backing.each(&pipeline.mismatches, |backing, own| backing.text(&own.message)),
        conflicts: backing.each(&pipeline.conflicts, |backing, own| backing.text(&own.message)),
    }
}

/// Describes every entry point of these modules as one pipeline. With `maintenance4`, an output may
/// have more components than the input that reads it.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_reflect_pipeline(
    modules: Array<NamedModule>,
    maintenance4: bool,
    out: New<PipelineLayout>,
) -> Status {
    create(out, || {
        let modules = modules.map(|own| Ok(own.get()?.1))?;
        let mut backing = Backing::default();
        let layout = layout(&mut backing, &reflect::Pipeline::of(&modules, maintenance4)?);
        Ok(backing.own(layout))
    })
}
