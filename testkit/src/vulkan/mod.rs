//! Runs shaders on lavapipe. Each thread has a driver process of its own (`c/vulkan.c`), so a
//! crash or a hang is an `Err` and the next job starts afresh.
//!
//! Robust access is on: a read out of range gives zero and a write there is dropped. Work groups
//! run one after another, so atomics happen in the same order every time.

mod request;
mod resources;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use bytemuck::{NoUninit, Pod};
pub use resources::{Descriptor, Format, Image, Sampler, Scalar, View, bytes};

use super::native::{self, Server};
use super::tools;

/// A module and the name of an entry point. Plain words stand for their `main`.
#[derive(Clone, Copy)]
pub struct Shader<'a> {
    pub words: &'a [u32],
    pub entry: &'a str,
}

impl<'a, W: AsRef<[u32]> + ?Sized> From<&'a W> for Shader<'a> {
    fn from(words: &'a W) -> Self {
        Shader { words: words.as_ref(), entry: "main" }
    }
}

/// One draw of a triangle list, with no culling, blending or depth test.
#[derive(Clone)]
pub struct Draw<'a> {
    pub vertex: Shader<'a>,
    pub geometry: Option<Shader<'a>>,
    pub fragment: Shader<'a>,
    pub vertices: u32,
    /// By location: the format, and the values of all vertices packed tightly.
    pub attributes: BTreeMap<u32, (Format, Vec<u8>)>,
    pub size: [u32; 2],
    /// The colour attachments, by location. They and the depth start as zero.
    pub targets: Vec<Format>,
}

impl<'a> Draw<'a> {
    /// One triangle, into one `RGBA32F` target of 16 by 16 pixels.
    pub fn new(vertex: impl Into<Shader<'a>>, fragment: impl Into<Shader<'a>>) -> Self {
        Draw {
            vertex: vertex.into(),
            geometry: None,
            fragment: fragment.into(),
            vertices: 3,
            attributes: BTreeMap::new(),
            size: [16, 16],
            targets: vec![Format::RGBA32F],
        }
    }

    pub fn geometry(self, shader: impl Into<Shader<'a>>) -> Self {
        Draw { geometry: Some(shader.into()), ..self }
    }

    pub fn attribute<T: NoUninit>(mut self, location: u32, format: Format, data: &[T]) -> Self {
        self.attributes.insert(location, (format, bytes(data)));
        self
    }
}

/// Everything that shaders read besides their vertices. It can be run any number of times.
#[derive(Clone, Debug, Default)]
pub struct Job {
    bindings: BTreeMap<(u32, u32), Vec<Descriptor>>,
    specialisation: BTreeMap<u32, Vec<u8>>,
    push_constants: Vec<u8>,
    push_addresses: Vec<(u32, (u32, u32))>,
}

impl Job {
    pub fn new() -> Self {
        Job::default()
    }

    pub fn bind(self, set: u32, binding: u32, descriptor: Descriptor) -> Self {
        self.bind_array(set, binding, [descriptor])
    }

    pub fn bind_array(
        mut self,
        set: u32,
        binding: u32,
        descriptors: impl IntoIterator<Item = Descriptor>,
    ) -> Self {
        self.bindings.insert((set, binding), descriptors.into_iter().collect());
        self
    }

    /// Sets a specialisation constant in every stage. A Boolean is a `u32`.
    pub fn specialise<T: NoUninit>(mut self, id: u32, value: T) -> Self {
        self.specialisation.insert(id, bytes(&[value]));
        self
    }

    /// Sets the first push constants. The rest are zero.
    pub fn push_constants<T: NoUninit>(self, data: &[T]) -> Self {
        Job { push_constants: bytes(data), ..self }
    }

    /// Puts the device address of a bound buffer at a byte offset of the push constants.
    pub fn push_address(mut self, offset: u32, set: u32, binding: u32) -> Self {
        self.push_addresses.push((offset, (set, binding)));
        self
    }

    pub fn dispatch<'a>(
        &self,
        shader: impl Into<Shader<'a>>,
        groups: [u32; 3],
    ) -> Result<Output, String> {
        execute(request::dispatch(self, shader.into(), groups))
    }

    pub fn draw(&self, draw: &Draw) -> Result<Output, String> {
        execute(request::draw(self, draw))
    }
}

/// Something that shaders can write.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    Descriptor { set: u32, binding: u32, element: u32 },
    Target(u32),
    Depth,
}

/// The final bytes of every storage buffer, storage image and attachment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Output(pub BTreeMap<Place, Vec<u8>>);

impl Output {
    pub fn get<T: Pod>(&self, place: Place) -> Vec<T> {
        let bytes = self.0.get(&place).unwrap_or_else(|| panic!("{place:?} is not an output"));
        bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect()
    }

    /// The buffer or image at a binding, or the first of an array of them.
    pub fn binding<T: Pod>(&self, set: u32, binding: u32) -> Vec<T> {
        self.get(Place::Descriptor { set, binding, element: 0 })
    }

    /// The pixels of a target, row by row from the top, such as `[f32; 4]` each.
    pub fn pixels<T: Pod>(&self, location: u32) -> Vec<T> {
        self.get(Place::Target(location))
    }
}

fn execute(encoded: request::Encoded) -> Result<Output, String> {
    thread_local! {
        static DRIVER: RefCell<Server> = RefCell::new(driver());
    }
    let reply = DRIVER.with_borrow_mut(|driver| driver.ask(&encoded.request));
    let objects = reply.map_err(|end| format!("lavapipe failed: {end}"))?;
    let outputs = encoded.outputs.into_iter();
    Ok(Output(outputs.map(|(place, index)| (place, objects[index as usize].clone())).collect()))
}

fn driver() -> Server {
    static PROGRAM: LazyLock<PathBuf> =
        LazyLock::new(|| native::build("testkit/c/vulkan.c", &["vulkan"]));
    let manifest = format!("lavapipe/share/vulkan/icd.d/lvp_icd.{}.json", std::env::consts::ARCH);
    let mut command = Command::new(&*PROGRAM);
    command
        .env("VK_ICD_FILENAMES", tools::find(&manifest))
        .env_remove("VK_DRIVER_FILES")
        .env("VK_LOADER_LAYERS_DISABLE", "~all~")
        .env("MESA_SHADER_CACHE_DISABLE", "true")
        .env("LP_NUM_THREADS", "0");
    // Without it, drivers that start together race to make one folder, and the loser crashes.
    Server::new(command).with_scratch_folder("XDG_RUNTIME_DIR")
}
