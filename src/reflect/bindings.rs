//! Descriptors and push constants.

use super::data::{Block, DataType, Describer, Dimension, Member};
use crate::error::Result;
use crate::ir::{Inst, Module, View};
use crate::spv::{Capability, Decoration, Dim, Environment, ImageFormat, Op, StorageClass};
use rustc_hash::FxHashMap;
use serde::Serialize;
use std::fmt;

/// A kind of descriptor. It prints and serialises as Vulkan's name without `VK_DESCRIPTOR_TYPE_`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DescriptorType {
    /// `SAMPLER`.
    Sampler,
    /// `COMBINED_IMAGE_SAMPLER`.
    CombinedImageSampler,
    /// `SAMPLED_IMAGE`.
    SampledImage,
    /// `STORAGE_IMAGE`.
    StorageImage,
    /// `UNIFORM_TEXEL_BUFFER`.
    UniformTexelBuffer,
    /// `STORAGE_TEXEL_BUFFER`.
    StorageTexelBuffer,
    /// `UNIFORM_BUFFER`.
    UniformBuffer,
    /// `STORAGE_BUFFER`.
    StorageBuffer,
    /// `INPUT_ATTACHMENT`.
    InputAttachment,
    /// `ACCELERATION_STRUCTURE_KHR`.
    AccelerationStructure,
    /// `ACCELERATION_STRUCTURE_NV`, in a module that traces rays only by `SPV_NV_ray_tracing`.
    AccelerationStructureNv,
    /// `TENSOR_ARM`.
    Tensor,
    /// `SAMPLE_WEIGHT_IMAGE_QCOM`.
    SampleWeightImage,
    /// `BLOCK_MATCH_IMAGE_QCOM`.
    BlockMatchImage,
    /// `UNKNOWN`: something that Vulkan cannot bind, such as an atomic counter of OpenGL.
    Unknown,
}

impl DescriptorType {
    fn in_vulkan(self) -> (&'static str, Option<u32>) {
        match self {
            DescriptorType::Sampler => ("SAMPLER", Some(0)),
            DescriptorType::CombinedImageSampler => ("COMBINED_IMAGE_SAMPLER", Some(1)),
            DescriptorType::SampledImage => ("SAMPLED_IMAGE", Some(2)),
            DescriptorType::StorageImage => ("STORAGE_IMAGE", Some(3)),
            DescriptorType::UniformTexelBuffer => ("UNIFORM_TEXEL_BUFFER", Some(4)),
            DescriptorType::StorageTexelBuffer => ("STORAGE_TEXEL_BUFFER", Some(5)),
            DescriptorType::UniformBuffer => ("UNIFORM_BUFFER", Some(6)),
            DescriptorType::StorageBuffer => ("STORAGE_BUFFER", Some(7)),
            DescriptorType::InputAttachment => ("INPUT_ATTACHMENT", Some(10)),
            DescriptorType::AccelerationStructure => {
                ("ACCELERATION_STRUCTURE_KHR", Some(1_000_150_000))
            }
            DescriptorType::AccelerationStructureNv => {
                ("ACCELERATION_STRUCTURE_NV", Some(1_000_165_000))
            }
            DescriptorType::Tensor => ("TENSOR_ARM", Some(1_000_460_000)),
            DescriptorType::SampleWeightImage => ("SAMPLE_WEIGHT_IMAGE_QCOM", Some(1_000_440_000)),
            DescriptorType::BlockMatchImage => ("BLOCK_MATCH_IMAGE_QCOM", Some(1_000_440_001)),
            DescriptorType::Unknown => ("UNKNOWN", None),
        }
    }

    /// Its value as a `VkDescriptorType`.
    pub fn vulkan_value(self) -> Option<u32> {
        self.in_vulkan().1
    }

    pub(crate) fn of(variable: View<'_>) -> DescriptorType {
        let Some(ty) = variable.element_type() else { return DescriptorType::Unknown };
        if let Some(image) = ty.image() {
            return match (image.dim, image.sampled) {
                (Dim::Buffer, Some(false)) => DescriptorType::StorageTexelBuffer,
                (Dim::Buffer, _) => DescriptorType::UniformTexelBuffer,
                (Dim::SubpassData, _) => DescriptorType::InputAttachment,
                _ if ty.op() == Op::TypeSampledImage => DescriptorType::CombinedImageSampler,
                _ if variable.has(Decoration::WeightTextureQCOM) => {
                    DescriptorType::SampleWeightImage
                }
                _ if variable.has(Decoration::BlockMatchTextureQCOM) => {
                    DescriptorType::BlockMatchImage
                }
                (_, Some(false)) => DescriptorType::StorageImage,
                _ => DescriptorType::SampledImage,
            };
        }
        match (ty.op(), variable.storage_class()) {
            (Op::TypeSampler, _) => DescriptorType::Sampler,
            (Op::TypeAccelerationStructureKHR, _) if traces_only_by_nv(variable.module()) => {
                DescriptorType::AccelerationStructureNv
            }
            (Op::TypeAccelerationStructureKHR, _) => DescriptorType::AccelerationStructure,
            (Op::TypeTensorARM, _) => DescriptorType::Tensor,
            (_, Some(StorageClass::StorageBuffer)) => DescriptorType::StorageBuffer,
            (_, Some(StorageClass::Uniform)) if ty.has(Decoration::BufferBlock) => {
                DescriptorType::StorageBuffer
            }
            (_, Some(StorageClass::Uniform)) => DescriptorType::UniformBuffer,
            _ => DescriptorType::Unknown,
        }
    }

    pub(super) fn is_writable(self) -> bool {
        use DescriptorType::*;
        matches!(self, StorageImage | StorageTexelBuffer | StorageBuffer | Tensor | Unknown)
    }
}

/// Whether each kind of descriptor has bindings of its own, as in OpenGL.
pub(crate) fn binds_kinds_apart(module: &Module) -> bool {
    matches!(module.target().environment(), Environment::OpenGl(..))
}

fn traces_only_by_nv(module: &Module) -> bool {
    module.has_capability(Capability::RayTracingNV)
        && !module.has_capability(Capability::RayTracingKHR)
        && !module.has_capability(Capability::RayQueryKHR)
}

impl fmt::Display for DescriptorType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.in_vulkan().0)
    }
}

impl Serialize for DescriptorType {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// A variable with a `Binding`. Several may share one set and binding.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Binding {
    /// The variable.
    #[serde(skip)]
    pub variable: Inst,
    /// Its descriptor set; zero if it has none.
    pub set: u32,
    /// Its binding.
    pub binding: u32,
    /// The variable's name; empty if it has none.
    pub name: String,
    /// The kind of descriptor.
    pub descriptor_type: DescriptorType,
    /// The number of descriptors; zero for a runtime array.
    pub count: u64,
    /// The arrays of descriptors, outermost first.
    pub dimensions: Vec<Dimension>,
    /// Whether an entry point names or lists it, or any function if there is no entry point.
    pub used: bool,
    /// Whether its content may be read.
    pub read: bool,
    /// Whether its content may be written.
    pub written: bool,
    /// Whether it, or every member of its block, is decorated `NonWritable`.
    pub non_writable: bool,
    /// Whether it, or every member of its block, is decorated `NonReadable`.
    pub non_readable: bool,
    /// For an HLSL buffer with a counter, the counter's place in [`bindings`](super::Reflection).
    pub counter: Option<usize>,
    /// Its type in HLSL, such as `rwstructuredbuffer:<float>`, if the module says.
    pub user_type: Option<String>,
    /// For an image or texel buffer, its type.
    pub image: Option<Image>,
    /// For an input attachment, its index.
    pub input_attachment_index: Option<u32>,
    /// For a uniform or storage buffer, its content.
    pub block: Option<Block>,
}

/// The type of an image or texel buffer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Image {
    /// The dimensionality.
    pub dim: Dim,
    /// The type of a texel's components.
    pub sampled_type: DataType,
    /// Whether it is a depth image; `None` if the module does not say.
    pub depth: Option<bool>,
    /// Whether it has layers.
    pub arrayed: bool,
    /// Whether it is multisampled.
    pub multisampled: bool,
    /// The texel format.
    pub format: ImageFormat,
}

/// A variable of the storage class `PushConstant`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct PushConstants {
    /// The variable.
    #[serde(skip)]
    pub variable: Inst,
    /// The variable's name; empty if it has none.
    pub name: String,
    /// Where its range starts: the lowest offset of a member, rounded down to a multiple of 4.
    pub offset: u32,
    /// The bytes of its range, from `offset` to the end of the last member, rounded up to a
    /// multiple of 4.
    pub size: u64,
    /// Whether an entry point names or lists it, or any function if there is no entry point.
    pub used: bool,
    /// Its content.
    pub block: Block,
}

/// Each is given as unused.
pub(super) fn descriptors<'m>(
    module: &'m Module,
    describer: &mut Describer<'m>,
) -> Result<Vec<Binding>> {
    let mut all = Vec::new();
    for variable in module.global_variables() {
        let (Some(binding), Some(ty)) =
            (variable.decoration_value(Decoration::Binding), variable.data_type())
        else {
            continue;
        };
        let (DataType { dimensions, .. }, ty) = describer.data_type(ty)?;
        let descriptor_type = DescriptorType::of(variable);
        let is_buffer = matches!(
            descriptor_type,
            DescriptorType::UniformBuffer | DescriptorType::StorageBuffer
        );
        let image = match ty.image() {
            None => None,
            Some(image) => Some(Image {
                dim: image.dim,
                sampled_type: describer.data_type(image.sampled_type)?.0,
                depth: image.depth,
                arrayed: image.arrayed,
                multisampled: image.multisampled,
                format: image.format,
            }),
        };
        let block = is_buffer.then(|| describer.block(ty)).transpose()?;
        let all_are = |is: fn(&Member) -> bool| {
            block.as_ref().is_some_and(|own| !own.members.is_empty() && own.members.iter().all(is))
        };
        let user_type =
            variable.decoration(Decoration::UserTypeGOOGLE).and_then(|own| own.string());
        describer.spend(variable, user_type.as_ref().map_or(0, String::len))?;
        all.push(Binding {
            variable: variable.inst(),
            set: variable.decoration_value(Decoration::DescriptorSet).unwrap_or(0),
            binding,
            name: describer.name(variable)?,
            descriptor_type,
            count: dimensions.iter().fold(1, |count, each| each.length.saturating_mul(count)),
            dimensions,
            used: false,
            read: false,
            written: false,
            non_writable: variable.has(Decoration::NonWritable) || all_are(|own| own.non_writable),
            non_readable: variable.has(Decoration::NonReadable) || all_are(|own| own.non_readable),
            counter: None,
            user_type,
            image,
            input_attachment_index: variable.decoration_value(Decoration::InputAttachmentIndex),
            block,
        });
    }
    all.sort_by_key(|found| (found.set, found.binding));
    pair_counters(module, &mut all);
    Ok(all)
}

/// Without the decoration, DXC and glslang each give the counter a name made from its buffer's.
fn pair_counters(module: &Module, all: &mut [Binding]) {
    let buffers = || {
        all.iter()
            .enumerate()
            .filter(|(_, own)| own.descriptor_type == DescriptorType::StorageBuffer)
    };
    let by_variable: FxHashMap<Inst, usize> =
        buffers().map(|(at, own)| (own.variable, at)).collect();
    let named = buffers().filter_map(|(at, own)| {
        Some((own.name.strip_prefix("counter.var.").or(own.name.strip_suffix("@count"))?, at))
    });
    let by_name: FxHashMap<&str, usize> = named.collect();
    let counter =
        |own: &Binding| match module.view(own.variable).decoration(Decoration::CounterBuffer) {
            Some(stated) => by_variable.get(&stated.operands().next()?.id()?).copied(),
            None => by_name.get(own.name.as_str()).copied(),
        };
    for (at, counter) in Vec::from_iter(buffers().map(|(at, own)| (at, counter(own)))) {
        all[at].counter = counter;
    }
}

/// Each is given as unused.
pub(super) fn push_constants<'m>(
    module: &'m Module,
    describer: &mut Describer<'m>,
) -> Result<Vec<PushConstants>> {
    let is_pushed = |variable: &View| variable.storage_class() == Some(StorageClass::PushConstant);
    let typed =
        module.global_variables().filter(is_pushed).filter_map(|v| Some((v, v.data_type()?)));
    let described = typed.map(|(variable, ty)| {
        let (name, block) = (describer.name(variable)?, describer.block(ty)?);
        let offset = block.members.iter().map(|member| member.offset).min().unwrap_or(0);
        // Vulkan counts a range in whole words.
        let offset = offset - offset % 4;
        let size = block.size.saturating_sub(offset.into()).saturating_add(3) & !3;
        Ok(PushConstants { variable: variable.inst(), name, offset, size, used: false, block })
    });
    described.collect()
}
