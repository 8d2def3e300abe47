//! The stages of one pipeline together: whether they fit, and the layout that they need.

use super::vertex_inputs::{self, VertexInput};
use super::{Binding, DescriptorType, EntryPoint, Reflection, matching};
use crate::error::Result;
use crate::ir::Module;
use crate::spv::{ExecutionModel, Version};
use serde::Serialize;
use std::collections::BTreeMap;
use std::fmt;

/// Each stage with its bit of `VkShaderStageFlagBits`, and that bit's name.
const STAGES: [(&[ExecutionModel], &str); 14] = {
    use ExecutionModel as M;
    [
        (&[M::Vertex], "VERTEX"),
        (&[M::TessellationControl], "TESSELLATION_CONTROL"),
        (&[M::TessellationEvaluation], "TESSELLATION_EVALUATION"),
        (&[M::Geometry], "GEOMETRY"),
        (&[M::Fragment], "FRAGMENT"),
        (&[M::GLCompute], "COMPUTE"),
        (&[M::TaskEXT, M::TaskNV], "TASK_EXT"),
        (&[M::MeshEXT, M::MeshNV], "MESH_EXT"),
        (&[M::RayGenerationKHR], "RAYGEN_KHR"),
        (&[M::AnyHitKHR], "ANY_HIT_KHR"),
        (&[M::ClosestHitKHR], "CLOSEST_HIT_KHR"),
        (&[M::MissKHR], "MISS_KHR"),
        (&[M::IntersectionKHR], "INTERSECTION_KHR"),
        (&[M::CallableKHR], "CALLABLE_KHR"),
    ]
};

/// A `VkShaderStageFlags`. It prints as `VERTEX|FRAGMENT`, and serialises as its number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct StageFlags(pub u32);

impl StageFlags {
    const CLASSIC: u32 = 0x0F;
    const FRAGMENT: u32 = 0x10;
    const COMPUTE: u32 = 0x20;
    const TASK: u32 = 0x40;
    const MESH: u32 = 0x80;
    const RAY_TRACING: u32 = 0x3F00;

    /// The flag of one stage, or none for a stage that Vulkan lacks.
    pub fn of(stage: ExecutionModel) -> StageFlags {
        StageFlags(
            STAGES.iter().position(|(models, _)| models.contains(&stage)).map_or(0, |bit| 1 << bit),
        )
    }
}

impl fmt::Display for StageFlags {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let set = STAGES.iter().enumerate().filter(|(bit, _)| self.0 >> bit & 1 == 1);
        f.pad(&Vec::from_iter(set.map(|(_, (_, name))| *name)).join("|"))
    }
}

/// What the entry points of some modules need when they are one pipeline.
///
/// ```
/// let module = spvgen::Module::from_bytes(&std::fs::read("examples/shader.spv")?)?;
/// let pipeline = spvgen::reflect::Pipeline::of(&[&module], false)?;
/// assert!(pipeline.mismatches.is_empty() && pipeline.conflicts.is_empty());
/// assert_eq!(pipeline.sets[0].bindings[0].stage_flags.to_string(), "FRAGMENT");
/// # Ok::<(), spvgen::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Pipeline {
    /// The stages, in the order in which they run.
    pub stages: Vec<Stage>,
    /// The descriptors that any stage uses, by set.
    pub sets: Vec<SetLayout>,
    /// The push constants. No stage is in two ranges.
    pub push_constant_ranges: Vec<PushConstantRange>,
    /// The attributes that the vertex shader declares, by location.
    pub vertex_inputs: Vec<VertexInput>,
    /// The inputs that the stage before does not provide, and the stages that cannot be together.
    pub mismatches: Vec<Problem>,
    /// The bindings that no one type of descriptor can serve.
    pub conflicts: Vec<Problem>,
}

/// One entry point of a pipeline.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Stage {
    /// The place of its module among those given.
    pub module: usize,
    /// Its name.
    pub name: String,
    /// Its execution model.
    pub stage: ExecutionModel,
}

/// What a `VkDescriptorSetLayout` is made from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SetLayout {
    /// The number of the set.
    pub set: u32,
    /// Its bindings, in order.
    pub bindings: Vec<LayoutBinding>,
}

/// A `VkDescriptorSetLayoutBinding`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct LayoutBinding {
    /// Its number.
    pub binding: u32,
    /// The first name that a stage has for it.
    pub name: String,
    /// The kind. An image and a sampler at one binding need a combined image sampler.
    pub descriptor_type: DescriptorType,
    /// The most descriptors that a stage declares; zero if one has a runtime array.
    pub count: u64,
    /// The stages that use it.
    pub stage_flags: StageFlags,
}

/// A `VkPushConstantRange`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct PushConstantRange {
    /// Its first byte.
    pub offset: u32,
    /// Its bytes.
    pub size: u64,
    /// The stages that use it.
    pub stage_flags: StageFlags,
}

/// Something that keeps stages from being one pipeline.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Problem {
    /// The places in [`Pipeline::stages`] of the stages that disagree.
    pub stages: Vec<usize>,
    /// What is wrong.
    pub message: String,
}

impl Pipeline {
    /// Describes every entry point of these modules.
    ///
    /// An output vector may be longer than its input only with the feature `maintenance4`. Every
    /// device that takes SPIR-V 1.6 has that.
    pub fn of(modules: &[&Module], maintenance4: bool) -> Result<Pipeline> {
        let reflections: Vec<Reflection> =
            modules.iter().map(|own| super::reflect(own)).collect::<Result<_>>()?;
        let each = reflections
            .iter()
            .enumerate()
            .flat_map(|(at, all)| all.entry_points.iter().map(move |own| (at, own)));
        let mut entries: Vec<(usize, &EntryPoint)> = each.collect();
        entries.sort_by_key(|(_, own)| {
            (
                StageFlags::of(own.stage).0 != StageFlags::TASK,
                own.stage.graphics_rank().unwrap_or(u32::MAX),
            )
        });
        let stages = Vec::from_iter(entries.iter().map(|(module, own)| Stage {
            module: *module,
            name: own.name.clone(),
            stage: own.stage,
        }));

        let mut mismatches = misfits(&stages);
        if mismatches.is_empty() {
            let maintenance4 =
                maintenance4 || modules.iter().any(|own| own.version() >= Version::V1_6);
            let neighbours = entries.array_windows().zip(0..).filter(|([a, b], _)| {
                [a, b].iter().all(|own| own.1.stage.graphics_rank().is_some())
            });
            for ([(_, writer), (_, reader)], at) in neighbours {
                let messages = matching::mismatches(writer, reader, maintenance4).into_iter();
                mismatches
                    .extend(messages.map(|message| Problem { stages: vec![at, at + 1], message }));
            }
        }
        let vertex = entries.iter().find(|(_, own)| own.stage == ExecutionModel::Vertex);
        let vertex_inputs = vertex.map_or(Ok(Vec::new()), |(_, own)| vertex_inputs::of(own))?;
        let entries =
            Vec::from_iter(entries.into_iter().map(|(module, own)| (&reflections[module], own)));
        let (sets, conflicts) = merge_sets(&entries);
        let push_constant_ranges = merge_ranges(&entries);
        Ok(Pipeline { stages, sets, push_constant_ranges, vertex_inputs, mismatches, conflicts })
    }
}

/// The stages that cannot be in one pipeline, or not without another.
fn misfits(stages: &[Stage]) -> Vec<Problem> {
    use StageFlags as F;
    let first = |flags: u32| stages.iter().position(|own| F::of(own.stage).0 & flags != 0);
    let problem = |places: &[usize], what: &str| {
        let names = places.iter().map(|at| format!("{} {:?}", stages[*at].stage, stages[*at].name));
        Problem {
            stages: places.to_vec(),
            message: format!("{} {what}", Vec::from_iter(names).join(" and ")),
        }
    };
    let mut all = Vec::new();
    for (at, own) in stages.iter().enumerate() {
        match F::of(own.stage).0 {
            0 => all.push(problem(&[at], "is no stage of Vulkan")),
            flag if flag & F::RAY_TRACING != 0 => {}
            flag => all.extend(
                first(flag)
                    .filter(|own| *own != at)
                    .map(|own| problem(&[own, at], "are the same stage")),
            ),
        }
    }
    let graphics = F::CLASSIC | F::FRAGMENT | F::TASK | F::MESH;
    for (some, others) in [
        (F::CLASSIC, F::TASK | F::MESH),
        (graphics, F::COMPUTE),
        (graphics | F::COMPUTE, F::RAY_TRACING),
    ] {
        all.extend(
            first(some)
                .zip(first(others))
                .map(|(a, b)| problem(&[a, b], "cannot be in one pipeline")),
        );
    }
    let [control, evaluation] =
        [ExecutionModel::TessellationControl, ExecutionModel::TessellationEvaluation]
            .map(|own| first(F::of(own).0));
    // A list may start or end anywhere, but it has no gap.
    let is_inner = |at: &usize| if control.is_some() { at + 1 < stages.len() } else { *at > 0 };
    all.extend(
        control
            .xor(evaluation)
            .filter(is_inner)
            .map(|at| problem(&[at], "lacks the other tessellation stage")),
    );
    let ends = first(F::TASK).zip(first(F::FRAGMENT)).filter(|_| first(F::MESH).is_none());
    all.extend(ends.map(|(a, b)| problem(&[a, b], "lack a mesh stage between them")));
    all
}

fn merge_types(a: DescriptorType, b: DescriptorType) -> Option<DescriptorType> {
    use DescriptorType::{CombinedImageSampler, SampledImage, Sampler};
    let are_combinable =
        [a, b].iter().all(|own| matches!(own, CombinedImageSampler | SampledImage | Sampler));
    if a == b { Some(a) } else { are_combinable.then_some(CombinedImageSampler) }
}

fn name_of(found: &Binding) -> &str {
    found.block.as_ref().filter(|_| found.name.is_empty()).map_or(&found.name, |block| &block.name)
}

fn merge_sets(entries: &[(&Reflection, &EntryPoint)]) -> (Vec<SetLayout>, Vec<Problem>) {
    let (mut merged, mut conflicts) = (BTreeMap::<u32, BTreeMap<u32, _>>::new(), Vec::new());
    for (at, (module, entry)) in entries.iter().enumerate() {
        for own in entry.bindings.iter().map(|used| &module.bindings[used.index]) {
            let Binding { set, binding, descriptor_type, count, .. } = *own;
            let new = LayoutBinding {
                binding,
                name: String::new(),
                descriptor_type,
                count,
                stage_flags: StageFlags(0),
            };
            let (layout, first_at, first) =
                merged.entry(set).or_default().entry(binding).or_insert((new, at, own));
            layout.stage_flags.0 |= StageFlags::of(entry.stage).0;
            layout.count = if layout.count.min(count) == 0 { 0 } else { layout.count.max(count) };
            if layout.name.is_empty() {
                layout.name = name_of(own).into();
            }
            match merge_types(layout.descriptor_type, descriptor_type) {
                Some(both) => layout.descriptor_type = both,
                None => {
                    let [a, b] = [(*first, *first_at), (own, at)].map(|(own, at)| {
                        format!(
                            "the {} {:?} in the {} stage",
                            own.descriptor_type,
                            name_of(own),
                            entries[at].1.stage
                        )
                    });
                    conflicts.push(Problem {
                        stages: vec![*first_at, at],
                        message: format!("set {set}, binding {binding} is {a}, and {b}"),
                    });
                }
            }
        }
    }
    let sets = merged.into_iter().map(|(set, all)| SetLayout {
        set,
        bindings: all.into_values().map(|(own, ..)| own).collect(),
    });
    (sets.collect(), conflicts)
}

fn merge_ranges(entries: &[(&Reflection, &EntryPoint)]) -> Vec<PushConstantRange> {
    let mut of_stages = BTreeMap::<StageFlags, (u32, u64)>::new();
    for (module, entry) in entries {
        let Some(own) =
            entry.push_constants.map(|at| &module.push_constants[at]).filter(|own| own.size > 0)
        else {
            continue;
        };
        let (start, end) = of_stages.entry(StageFlags::of(entry.stage)).or_insert((own.offset, 0));
        (*start, *end) =
            (own.offset.min(*start), own.size.saturating_add(own.offset.into()).max(*end));
    }
    let mut ranges = BTreeMap::<(u32, u64), StageFlags>::new();
    of_stages.into_iter().for_each(|(stage, range)| ranges.entry(range).or_default().0 |= stage.0);
    let range = |((offset, end), stage_flags): ((u32, u64), _)| PushConstantRange {
        offset,
        size: end - u64::from(offset),
        stage_flags,
    };
    ranges.into_iter().map(range).collect()
}
