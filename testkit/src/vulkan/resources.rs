//! What can be bound to a pipeline.

use bytemuck::NoUninit;

/// The kind of a 32-bit component, in the order of Vulkan's formats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Uint,
    Int,
    Float,
}

/// A `VkFormat` and the size of one texel or vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    pub code: u32,
    pub bytes: u32,
}

impl Format {
    pub const RGBA32F: Format = Format::vector(Scalar::Float, 4);
    pub const RGBA32I: Format = Format::vector(Scalar::Int, 4);
    pub const RGBA32UI: Format = Format::vector(Scalar::Uint, 4);
    pub const RGBA8: Format = Format { code: 37, bytes: 4 };
    pub const DEPTH32F: Format = Format { code: 126, bytes: 4 };

    /// One to four 32-bit components.
    pub const fn vector(scalar: Scalar, count: u32) -> Format {
        Format { code: 98 + 3 * (count - 1) + scalar as u32, bytes: 4 * count }
    }

    /// Whether its components are 32-bit floats.
    pub fn is_of_floats(self) -> bool {
        (1..=4).any(|count| self == Format::vector(Scalar::Float, count))
    }

    /// The format that a SPIR-V `ImageFormat` value stands for. `Unknown` has none.
    pub fn of_image_format(value: u32) -> Option<Format> {
        #[rustfmt::skip]
        const FORMATS: [(u32, u32); 41] = [
            // Rgba32f to R8Snorm
            (109, 16), (97, 8), (100, 4), (37, 4), (38, 4), (103, 8), (83, 4), (122, 4), (76, 2),
            (91, 8), (64, 4), (77, 4), (16, 2), (70, 2), (9, 1), (92, 8), (78, 4), (17, 2),
            (71, 2), (10, 1),
            // Rgba32i to R8i
            (108, 16), (96, 8), (42, 4), (99, 4), (102, 8), (82, 4), (21, 2), (75, 2), (14, 1),
            // Rgba32ui to R8ui
            (107, 16), (95, 8), (41, 4), (98, 4), (68, 4), (101, 8), (81, 4), (20, 2), (74, 2),
            (13, 1),
            // R64ui, R64i
            (110, 8), (111, 8),
        ];
        FORMATS.get(value.checked_sub(1)? as usize).map(|&(code, bytes)| Format { code, bytes })
    }
}

/// How a shader sees an image, in the order of `VkImageViewType`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    D1,
    D2,
    D3,
    Cube,
    D1Array,
    D2Array,
    CubeArray,
}

/// An image and its texels: level after level, and in each level layer after layer.
#[derive(Clone, Debug)]
pub struct Image {
    pub view: View,
    pub format: Format,
    pub extent: [u32; 3],
    /// Six for each cube.
    pub layers: u32,
    pub levels: u32,
    /// With more than one (lavapipe has four), the format must have 32-bit colour components.
    /// Every sample then starts as the first texel, and none is read back.
    pub samples: u32,
    pub data: Vec<u8>,
}

impl Image {
    /// An image of one level and one layer (or one cube), still without data.
    pub fn new(view: View, format: Format, extent: [u32; 3]) -> Self {
        let layers = if matches!(view, View::Cube | View::CubeArray) { 6 } else { 1 };
        Image { view, format, extent, layers, levels: 1, samples: 1, data: Vec::new() }
    }

    pub fn with_data<T: NoUninit>(self, data: &[T]) -> Self {
        Image { data: bytes(data), ..self }
    }

    pub fn zeroed(self) -> Self {
        Image { data: vec![0; self.size()], ..self }
    }

    /// How many bytes of data it needs.
    pub fn size(&self) -> usize {
        self.level_offset(self.levels) as usize
    }

    pub(super) fn level_extent(&self, level: u32) -> [u32; 3] {
        self.extent.map(|side| (side >> level).max(1))
    }

    pub(super) fn level_offset(&self, level: u32) -> u32 {
        let texels = |level| self.level_extent(level).iter().product::<u32>();
        (0..level).map(texels).sum::<u32>() * self.layers * self.format.bytes
    }
}

/// By default it takes the nearest texel and repeats.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sampler {
    pub linear: bool,
    pub clamp: bool,
    /// For depth images: gives 1 where the reference is less than the texel.
    pub compare: bool,
}

/// One element of a binding.
#[derive(Clone, Debug)]
pub enum Descriptor {
    Sampler(Sampler),
    CombinedImageSampler(Image, Sampler),
    SampledImage(Image),
    StorageImage(Image),
    UniformTexelBuffer(Format, Vec<u8>),
    StorageTexelBuffer(Format, Vec<u8>),
    UniformBuffer(Vec<u8>),
    StorageBuffer(Vec<u8>),
    /// With its `InputAttachmentIndex`. The image must cover the whole target.
    InputAttachment(u32, Image),
    /// A storage buffer that is the same memory as the buffer at an earlier set and binding.
    Alias(u32, u32),
}

impl Descriptor {
    pub fn uniform<T: NoUninit>(data: &[T]) -> Self {
        Descriptor::UniformBuffer(bytes(data))
    }

    pub fn storage<T: NoUninit>(data: &[T]) -> Self {
        Descriptor::StorageBuffer(bytes(data))
    }
}

/// The bytes of some numbers.
pub fn bytes<T: NoUninit>(data: &[T]) -> Vec<u8> {
    bytemuck::cast_slice(data).to_vec()
}
