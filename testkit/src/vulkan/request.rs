//! Turns a job into the request that `c/vulkan.c` reads.

use std::collections::BTreeMap;

use super::super::native::Request;
use super::super::to_bytes;
use super::{Descriptor, Draw, Format, Image, Job, Place, Sampler, Shader, View};

const NONE: u32 = u32::MAX;

// VkImageUsageFlagBits
const SAMPLED: u32 = 0x4;
const STORAGE: u32 = 0x8;
const COLOUR_ATTACHMENT: u32 = 0x10;
const DEPTH_ATTACHMENT: u32 = 0x20;
const INPUT_ATTACHMENT: u32 = 0x80;

// VkShaderStageFlagBits
const VERTEX: u32 = 0x1;
const GEOMETRY: u32 = 0x8;
const FRAGMENT: u32 = 0x10;
const COMPUTE: u32 = 0x20;

pub struct Encoded {
    pub request: Request,
    /// Which object of the reply holds each output.
    pub outputs: Vec<(Place, u32)>,
}

pub fn dispatch(job: &Job, shader: Shader, groups: [u32; 3]) -> Encoded {
    let mut encoder = Encoder::new(job, 0);
    encoder.stage(COMPUTE, shader);
    encoder.body.words(groups);
    encoder.finish()
}

pub fn draw(job: &Job, draw: &Draw) -> Encoded {
    let mut encoder = Encoder::new(job, 2 + u32::from(draw.geometry.is_some()));
    encoder.stage(VERTEX, draw.vertex);
    if let Some(geometry) = draw.geometry {
        encoder.stage(GEOMETRY, geometry);
    }
    encoder.stage(FRAGMENT, draw.fragment);

    encoder.body.words([draw.attributes.len() as u32]);
    for (&location, (format, data)) in &draw.attributes {
        let buffer = encoder.buffer(None, data);
        encoder.body.words([location, format.code, format.bytes, buffer]);
    }

    let [width, height] = draw.size;
    let inputs = encoder.input_attachments.keys().last().map_or(0, |last| last + 1);
    encoder.body.words([draw.vertices, width, height, draw.targets.len() as u32, inputs]);
    let colours = (0..)
        .zip(&draw.targets)
        .map(|(at, &format)| (Place::Target(at), format, COLOUR_ATTACHMENT));
    for (place, format, usage) in
        colours.chain([(Place::Depth, Format::DEPTH32F, DEPTH_ATTACHMENT)])
    {
        let image =
            encoder.image(&Image::new(View::D2, format, [width, height, 1]).zeroed(), usage);
        encoder.body.words([image]);
        encoder.outputs.push((place, image));
    }
    let input = |index| encoder.input_attachments.get(&index).copied().unwrap_or(NONE);
    encoder.body.words((0..inputs).map(input));
    encoder.finish()
}

/// A request is a table of objects (buffers and images), then a body that names them by index.
#[derive(Default)]
struct Encoder {
    objects: Request,
    object_count: u32,
    body: Request,
    outputs: Vec<(Place, u32)>,
    first_objects: BTreeMap<(u32, u32), u32>,
    input_attachments: BTreeMap<u32, u32>,
}

impl Encoder {
    fn new(job: &Job, graphics_stages: u32) -> Self {
        let mut encoder = Encoder::default();
        let sets = job.bindings.keys().last().map_or(0, |(set, _)| set + 1);
        encoder.body.words([graphics_stages, sets]);
        for set in 0..sets {
            encoder.set(job, set);
        }

        let Encoder { body, first_objects, .. } = &mut encoder;
        body.blob(&job.push_constants).words([job.push_addresses.len() as u32]);
        for (offset, binding) in &job.push_addresses {
            body.words([*offset, first_objects[binding]]);
        }

        body.words([job.specialisation.len() as u32]);
        body.words(job.specialisation.iter().flat_map(|(&id, value)| [id, value.len() as u32]));
        body.blob(&job.specialisation.values().flatten().copied().collect::<Vec<_>>());
        encoder
    }

    fn set(&mut self, job: &Job, set: u32) {
        let bindings = job.bindings.range((set, 0)..=(set, u32::MAX));
        self.body.words([bindings.clone().count() as u32]);
        for (&(_, binding), array) in bindings.clone() {
            let kind = descriptor_type(array.first().expect("a binding needs a descriptor"));
            assert!(array.iter().all(|one| descriptor_type(one) == kind), "an array mixes types");
            self.body.words([binding, kind, array.len() as u32]);
        }
        for (&(_, binding), array) in bindings {
            for (element, descriptor) in (0..).zip(array) {
                let object = self.descriptor(descriptor);
                self.first_objects.entry((set, binding)).or_insert(object);
                if is_writable(descriptor) {
                    self.outputs.push((Place::Descriptor { set, binding, element }, object));
                }
            }
        }
    }

    fn descriptor(&mut self, descriptor: &Descriptor) -> u32 {
        use Descriptor as D;
        let object = match descriptor {
            D::Sampler(_) => NONE,
            D::CombinedImageSampler(image, _) | D::SampledImage(image) => {
                self.image(image, SAMPLED)
            }
            D::StorageImage(image) => self.image(image, STORAGE),
            D::UniformTexelBuffer(format, data) | D::StorageTexelBuffer(format, data) => {
                self.buffer(Some(*format), data)
            }
            D::UniformBuffer(data) | D::StorageBuffer(data) => self.buffer(None, data),
            D::InputAttachment(index, image) => {
                let object = self.image(image, INPUT_ATTACHMENT);
                *self.input_attachments.entry(*index).or_insert(object)
            }
            D::Alias(set, binding) => *self
                .first_objects
                .get(&(*set, *binding))
                .expect("an alias needs an earlier buffer"),
        };
        self.body.words([object]);
        match descriptor {
            D::Sampler(sampler) | D::CombinedImageSampler(_, sampler) => {
                let Sampler { linear, clamp, compare } = *sampler;
                self.body.words([true, linear, clamp, compare].map(u32::from))
            }
            _ => self.body.words([0]),
        };
        object
    }

    fn object(&mut self, data: &[u8], format: u32, image_usage: u32) -> u32 {
        self.objects.blob(data).words([format, image_usage]);
        self.object_count += 1;
        self.object_count - 1
    }

    fn buffer(&mut self, texel_format: Option<Format>, data: &[u8]) -> u32 {
        self.object(data, texel_format.map_or(0, |format| format.code), 0)
    }

    fn image(&mut self, image: &Image, usage: u32) -> u32 {
        assert_eq!(image.data.len(), image.size(), "an image has the wrong number of bytes");
        let object = self.object(&image.data, image.format.code, usage);
        self.objects.words([image.view as u32, image.samples, image.layers, image.levels]);
        for level in 0..image.levels {
            self.objects.words([image.level_offset(level)]).words(image.level_extent(level));
        }
        object
    }

    fn stage(&mut self, stage: u32, shader: Shader) {
        self.body.words([stage]).string(shader.entry).blob(&to_bytes(shader.words));
    }

    fn finish(self) -> Encoded {
        let mut request = Request::default();
        request.words([self.object_count]).append(&self.objects).append(&self.body);
        Encoded { request, outputs: self.outputs }
    }
}

fn is_writable(descriptor: &Descriptor) -> bool {
    use Descriptor as D;
    matches!(
        descriptor,
        D::StorageImage(_) | D::StorageTexelBuffer(..) | D::StorageBuffer(_) | D::Alias(..)
    )
}

/// The `VkDescriptorType`.
fn descriptor_type(descriptor: &Descriptor) -> u32 {
    match descriptor {
        Descriptor::Sampler(_) => 0,
        Descriptor::CombinedImageSampler(..) => 1,
        Descriptor::SampledImage(_) => 2,
        Descriptor::StorageImage(_) => 3,
        Descriptor::UniformTexelBuffer(..) => 4,
        Descriptor::StorageTexelBuffer(..) => 5,
        Descriptor::UniformBuffer(_) => 6,
        Descriptor::StorageBuffer(_) | Descriptor::Alias(..) => 7,
        Descriptor::InputAttachment(..) => 10,
    }
}
