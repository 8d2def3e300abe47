//! Runs any compute, vertex or fragment shader on seeded data, with resources made from reflection.

use super::tolerance::Tolerance;
use super::vulkan::{
    Descriptor, Draw, Format, Image, Job, Output, Place, Sampler, Scalar, Shader, View, bytes,
};
use super::{Outcome, Rng};
use spvgen::Module;
use spvgen::reflect::{
    BaseType, Binding, DataType, DescriptorType, EntryPoint, InterfaceVariable, Member, Reflection,
};
use spvgen::spv::{BuiltIn, Dim, ExecutionModel};

/// Bytes after a block's fixed part, for its runtime array.
const TAIL: usize = 4096;
const MOST_TARGETS: usize = 8;

/// Everything around one shader. The same stage runs any module with that shader's interface.
pub struct Stage {
    job: Job,
    entry: EntryPoint,
    /// The other stage of a draw.
    partner: Vec<u32>,
    attributes: Vec<(u32, Format, Vec<u8>)>,
    targets: Vec<Format>,
    /// The bindings that the entry point uses.
    bindings: Vec<Binding>,
}

fn scalar(ty: &DataType) -> Option<Scalar> {
    match ty.base {
        _ if ty.width != 32 => None,
        BaseType::Float => Some(Scalar::Float),
        BaseType::Int => Some(Scalar::Int),
        BaseType::Uint => Some(Scalar::Uint),
        _ => None,
    }
}

/// Floats near one and small integers, so that loops end and most results are finite.
fn value(kind: Scalar, rng: &mut Rng) -> u32 {
    if kind == Scalar::Float { (0.1 + 0.9 * rng.f32()).to_bits() } else { rng.u32(1..4) }
}

fn values(kind: Scalar, count: usize, rng: &mut Rng) -> Vec<u32> {
    (0..count).map(|_| value(kind, rng)).collect()
}

/// Gives the integer members of a block integer values.
fn fill(words: &mut [u32], members: &[Member], base: usize, rng: &mut Rng) {
    for member in members {
        let start = base + member.offset as usize / 4;
        let end = if member.size == 0 {
            words.len()
        } else {
            words.len().min(start + member.size as usize / 4)
        };
        match (member.ty.base, member.array_stride) {
            (BaseType::Struct, Some(stride @ 4..)) => (start..end)
                .step_by(stride as usize / 4)
                .for_each(|at| fill(words, &member.members, at, rng)),
            (BaseType::Struct, _) => fill(words, &member.members, start, rng),
            (BaseType::Float, _) => {}
            _ => words
                .iter_mut()
                .take(end)
                .skip(start)
                .for_each(|word| *word = value(Scalar::Uint, rng)),
        }
    }
}

/// A vertex shader gets floats of both signs: positive matrices put every vertex in one spot.
fn block_data(members: &[Member], size: usize, stage: ExecutionModel, rng: &mut Rng) -> Vec<u32> {
    let mut words = values(Scalar::Float, size.div_ceil(4), rng);
    if stage == ExecutionModel::Vertex {
        words.iter_mut().for_each(|word| *word |= u32::from(rng.bool()) << 31);
    }
    fill(&mut words, members, 0, rng);
    words
}

fn image(binding: &Binding, rng: &mut Rng) -> Option<Image> {
    let info =
        binding.image.as_ref().filter(|info| !info.multisampled && info.depth != Some(true))?;
    let (view, extent) = match (info.dim, info.arrayed) {
        (Dim::Dim1D, false) => (View::D1, [8, 1, 1]),
        (Dim::Dim2D, false) => (View::D2, [8, 8, 1]),
        (Dim::Dim2D, true) => (View::D2Array, [8, 8, 1]),
        (Dim::Dim3D, false) => (View::D3, [4, 4, 4]),
        (Dim::Cube, false) => (View::Cube, [4, 4, 1]),
        (Dim::Cube, true) => (View::CubeArray, [4, 4, 1]),
        _ => return None,
    };
    let kind = scalar(&info.sampled_type)?;
    let image = Image::new(
        view,
        Format::of_image_format(info.format.0).unwrap_or(Format::vector(kind, 4)),
        extent,
    );
    let texels = values(kind, image.size().div_ceil(4), rng);
    let size = image.size();
    Some(image.with_data(&bytes(&texels)[..size]))
}

fn descriptor(binding: &Binding, stage: ExecutionModel, rng: &mut Rng) -> Option<Descriptor> {
    let sampler = Sampler {
        linear: binding.image.as_ref().is_none_or(|info| info.sampled_type.base == BaseType::Float),
        ..Sampler::default()
    };
    let mut data = |tail: usize| {
        binding
            .block
            .as_ref()
            .map(|block| block_data(&block.members, block.size as usize + tail, stage, rng))
    };
    Some(match binding.descriptor_type {
        DescriptorType::UniformBuffer => {
            Descriptor::uniform(&data(16).filter(|words| words.len() <= 16_384)?)
        }
        DescriptorType::StorageBuffer => Descriptor::storage(&data(TAIL)?),
        DescriptorType::Sampler => Descriptor::Sampler(sampler),
        DescriptorType::CombinedImageSampler => {
            Descriptor::CombinedImageSampler(image(binding, rng)?, sampler)
        }
        DescriptorType::SampledImage => Descriptor::SampledImage(image(binding, rng)?),
        DescriptorType::StorageImage => Descriptor::StorageImage(image(binding, rng)?),
        _ => return None,
    })
}

fn resources(reflection: &Reflection, entry: &EntryPoint, rng: &mut Rng) -> Option<Job> {
    let mut job = Job::new();
    let mut taken = std::collections::BTreeSet::new();
    for binding in entry.bindings.iter().map(|used| &reflection.bindings[used.index]) {
        (taken.insert((binding.set, binding.binding))
            && binding.set < 4
            && (1..=16).contains(&binding.count))
        .then_some(())?;
        let all: Vec<Descriptor> = (0..binding.count)
            .map(|_| descriptor(binding, entry.stage, rng))
            .collect::<Option<_>>()?;
        job = job.bind_array(binding.set, binding.binding, all);
    }
    Some(match entry.push_constants.map(|index| &reflection.push_constants[index].block) {
        Some(block) => job.push_constants(&block_data(&block.members, 128, entry.stage, rng)),
        None => job,
    })
}

/// The scalars and vectors that have a location; `None` if something else has one.
fn located(variables: &[InterfaceVariable]) -> Option<Vec<(u32, Scalar, u32)>> {
    let plain = |variable: &InterfaceVariable| {
        variable.location_count == 1
            && variable.component == 0
            && variable.index == 0
            && !variable.per_vertex
            && variable.ty.dimensions.is_empty()
    };
    let user = variables.iter().filter(|variable| {
        variable.builtin.is_none() && variable.members.iter().all(|member| member.builtin.is_none())
    });
    user.map(|variable| {
        Some((
            variable.location.filter(|_| plain(variable))?,
            scalar(&variable.ty)?,
            variable.ty.components,
        ))
    })
    .collect()
}

fn glsl_type(kind: Scalar, count: u32) -> String {
    let (scalar, prefix) = match kind {
        Scalar::Float => ("float", ""),
        Scalar::Int => ("int", "i"),
        Scalar::Uint => ("uint", "u"),
    };
    if count == 1 { scalar.into() } else { format!("{prefix}vec{count}") }
}

/// A triangle over the whole target, with a smooth ramp in each input of the fragment shader.
fn vertex_partner(inputs: &[(u32, Scalar, u32)]) -> Outcome<Vec<u32>> {
    let (mut declarations, mut body) = (String::new(), String::new());
    for (location, kind, count) in inputs {
        let ty = glsl_type(*kind, *count);
        declarations += &format!("layout(location = {location}) out {ty} v{location};\n");
        let ramp = if *kind == Scalar::Float {
            format!("vec4(0.3 * p + 0.1, 0.7 - 0.2 * p.yx) + {location}.0 / 16.0")
        } else {
            "vec4(1)".into()
        };
        body += &format!("v{location} = {ty}({ramp});\n");
    }
    let position = "vec2 p = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2.0; gl_Position = vec4(p * 2.0 - 1.0, 0.5, 1);";
    Ok(super::glslang(
        &format!("#version 450\n{declarations}void main() {{ {position}\n{body}}}"),
        "vert",
        &[],
    )?)
}

/// Shows the first outputs of the vertex shader, one in each target.
fn fragment_partner(outputs: &[(u32, Scalar, u32)]) -> Outcome<Vec<u32>> {
    let (mut declarations, mut body) =
        ("layout(location = 0) out vec4 depth;\n".to_string(), "depth = gl_FragCoord;".to_string());
    for ((location, kind, count), target) in outputs.iter().zip(1..MOST_TARGETS) {
        let texel = glsl_type(*kind, 4);
        declarations += &format!(
            "layout(location = {location}) flat in {} v{location}; layout(location = {target}) out {texel} t{target};\n",
            glsl_type(*kind, *count)
        );
        body +=
            &format!("t{target} = {texel}(v{location}{});\n", ", 0".repeat(4 - *count as usize));
    }
    Ok(super::glslang(
        &format!("#version 450\n{declarations}void main() {{ {body} }}"),
        "frag",
        &[],
    )?)
}

impl Stage {
    /// `None` if the module is not a compute, vertex or fragment shader. It is an error if the
    /// shader needs something that the runner lacks.
    pub fn new(words: &[u32], rng: &mut Rng) -> Outcome<Option<Stage>> {
        let reflection = Module::from_words(words)?.reflect()?;
        let entry = reflection.entry_points.first().cloned();
        let models = [ExecutionModel::GLCompute, ExecutionModel::Vertex, ExecutionModel::Fragment];
        let Some(entry) = entry.filter(|entry| models.contains(&entry.stage)) else {
            return Ok(None);
        };
        if !reflection.buffer_references.is_empty() {
            return Err("the runner lacks buffer references".into());
        }
        let job = resources(&reflection, &entry, rng).ok_or("the runner lacks a resource")?;
        let interface = located(&entry.inputs).zip(located(&entry.outputs));
        let (inputs, outputs) = interface.ok_or("the runner lacks a kind of input or output")?;
        let (mut attributes, mut targets) = (Vec::new(), Vec::new());
        let partner = match entry.stage {
            ExecutionModel::GLCompute => Vec::new(),
            ExecutionModel::Vertex
                if entry.inputs.iter().all(|input| input.builtin != Some(BuiltIn::ViewIndex)) =>
            {
                for (location, kind, count) in inputs {
                    attributes.push((
                        location,
                        Format::vector(kind, count),
                        bytes(&values(kind, (Stage::VERTICES * count) as usize, rng)),
                    ));
                }
                let shown = outputs.iter().map(|(_, kind, _)| Format::vector(*kind, 4));
                targets.extend([Format::RGBA32F].into_iter().chain(shown).take(MOST_TARGETS));
                fragment_partner(&outputs)?
            }
            ExecutionModel::Fragment
                if outputs.iter().all(|(location, ..)| (*location as usize) < MOST_TARGETS) =>
            {
                for (location, kind, count) in outputs {
                    targets.resize(targets.len().max(location as usize + 1), Format::RGBA32F);
                    targets[location as usize] =
                        Format::vector(kind, if count == 3 { 4 } else { count });
                }
                vertex_partner(&inputs)?
            }
            _ => return Err("the runner lacks views or targets".into()),
        };
        let bindings = entry.bindings.iter().map(|used| reflection.bindings[used.index].clone());
        let bindings = bindings.collect();
        Ok(Some(Stage { job, entry, partner, attributes, targets, bindings }))
    }

    const VERTICES: u32 = 48;

    /// Checks that two runs agree: in floats nearly, and in everything else exactly.
    pub fn compare(&self, before: &Output, after: &Output) -> Result<(), String> {
        before.0.iter().try_for_each(|(place, old)| {
            let verdict = self.tolerance(*place, old.len()).compare(old, &after.0[place]);
            verdict.map_err(|difference| format!("in {place:?}, {difference}"))
        })
    }

    fn tolerance(&self, place: Place, size: usize) -> Tolerance {
        let declared = match place {
            Place::Target(at) if !self.targets[at as usize].is_of_floats() => {
                return Tolerance::default();
            }
            Place::Target(_) | Place::Depth => return Tolerance::of_floats(size),
            Place::Descriptor { set, binding, .. } => {
                self.bindings.iter().find(|own| (own.set, own.binding) == (set, binding)).unwrap()
            }
        };
        match (&declared.block, &declared.image) {
            (Some(block), _) => Tolerance::of_block(&block.members, size),
            (_, Some(image)) if image.sampled_type.base == BaseType::Float => {
                Tolerance::of_texels(image.format, size)
            }
            _ => Tolerance::default(),
        }
    }

    pub fn run(&self, words: &[u32]) -> Result<Output, String> {
        let shader = Shader { words, entry: &self.entry.name };
        let mut draw = match self.entry.stage {
            ExecutionModel::GLCompute => return self.job.dispatch(shader, [1, 1, 1]),
            ExecutionModel::Vertex => Draw {
                vertices: Stage::VERTICES,
                size: [32, 32],
                ..Draw::new(shader, &self.partner)
            },
            _ => Draw::new(&self.partner, shader),
        };
        draw.targets.clone_from(&self.targets);
        draw.attributes.extend(
            self.attributes
                .iter()
                .map(|(location, format, data)| (*location, (*format, data.clone()))),
        );
        self.job.draw(&draw)
    }
}
