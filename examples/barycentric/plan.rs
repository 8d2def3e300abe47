//! Decides which location holds what, or refuses with the reason.

use spvgen::{Error, Result, Version};
use std::fmt;

const LOCATIONS: u32 = 32;
/// The position's components count against the device's limits too.
const POSITION: u32 = 4;

/// The kind of a varying's 32-bit components.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Scalar {
    Float,
    Int,
    Uint,
}

/// An output of the vertex stage.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Varying {
    pub location: u32,
    pub scalar: Scalar,
    /// One to four.
    pub components: u32,
}

/// How the fragment stage reads a varying.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Interpolation {
    /// As one value, interpolated or flat.
    Ordinary,
    /// As the values of all three vertices.
    PerVertex,
}

/// What Vulkan reports about geometry shaders.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Device {
    pub has_geometry_shaders: bool,
    pub max_input_components: u32,
    pub max_output_components: u32,
    pub max_total_output_components: u32,
}

impl Device {
    /// The lowest limits that Vulkan allows a device with geometry shaders.
    pub const LEAST: Device = Device {
        has_geometry_shaders: true,
        max_input_components: 64,
        max_output_components: 64,
        max_total_output_components: 1024,
    };
}

/// The stages on either side of the geometry shader, and what it is to run on.
#[derive(Clone, Debug)]
pub struct Request {
    /// From 1.3 to 1.5.
    pub version: Version,
    /// What the vertex stage exports.
    pub exports: Vec<Varying>,
    /// The locations that the fragment stage reads.
    pub inputs: Vec<(u32, Interpolation)>,
    /// Whether it wants weights with perspective correction.
    pub smooth_weights: bool,
    /// Whether it wants weights without.
    pub linear_weights: bool,
    /// The device.
    pub device: Device,
}

/// The geometry shader's interface. The fragment stage must read from these locations.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    /// The SPIR-V version.
    pub version: Version,
    /// The varyings that keep their locations.
    pub passed: Vec<Varying>,
    /// The location of the weights with perspective correction.
    pub smooth_weights: Option<u32>,
    /// The location of the weights without.
    pub linear_weights: Option<u32>,
    /// Each per-vertex parameter, with the first of its three locations.
    pub per_vertex: Vec<(Varying, u32)>,
}

/// The output locations, one bit each.
struct Taken(u64);

impl Taken {
    fn first_free(&mut self, count: u32) -> Result<u32> {
        let run = (1u64 << count) - 1;
        let first = (0..=LOCATIONS - count).find(|first| self.0 & run << first == 0);
        let first = first.ok_or_else(|| Error::other("the outputs need more than 32 locations"))?;
        self.0 |= run << first;
        Ok(first)
    }
}

fn require(holds: bool, reason: impl FnOnce() -> String) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::other(reason())) }
}

impl Request {
    /// The exports that the fragment stage reads in this way, by location.
    fn read_as(&self, wanted: Interpolation) -> Result<Vec<Varying>> {
        let mut found = Vec::new();
        for (location, _) in self.inputs.iter().filter(|(_, how)| *how == wanted) {
            require(*location < LOCATIONS, || {
                format!("location {location} needs more than 32 locations")
            })?;
            let export = self.exports.iter().find(|export| export.location == *location);
            let absent = || format!("the vertex stage does not export location {location}");
            let export = export.ok_or_else(|| Error::other(absent()))?;
            require((1..=4).contains(&export.components), || {
                format!("location {location} must have one to four components")
            })?;
            found.push(*export);
        }
        found.sort_by_key(|varying| varying.location);
        found.dedup();
        Ok(found)
    }
}

impl Plan {
    /// Gives the weights and the per-vertex parameters the first free locations.
    pub fn new(request: &Request) -> Result<Plan> {
        let Request { version, device, .. } = *request;
        require(device.has_geometry_shaders, || "the device has no geometry shaders".into())?;
        require((Version::V1_3..=Version::V1_5).contains(&version), || {
            format!("SPIR-V {version} is not among the versions 1.3 to 1.5")
        })?;
        let passed = request.read_as(Interpolation::Ordinary)?;
        let mut taken = Taken(passed.iter().map(|varying| 1 << varying.location).sum());
        let smooth_weights = request.smooth_weights.then(|| taken.first_free(1)).transpose()?;
        let linear_weights = request.linear_weights.then(|| taken.first_free(1)).transpose()?;
        let parameters = request.read_as(Interpolation::PerVertex)?.into_iter();
        let per_vertex =
            parameters.map(|each| Ok((each, taken.first_free(3)?))).collect::<Result<_>>()?;
        let plan = Plan { version, passed, smooth_weights, linear_weights, per_vertex };

        // A location counts as four components, however many it uses.
        let inputs = POSITION + 4 * plan.inputs().len() as u32;
        let outputs = POSITION + 4 * taken.0.count_ones();
        for (what, needed, limit) in [
            ("input", inputs, device.max_input_components),
            ("output", outputs, device.max_output_components),
            ("total output", 3 * outputs, device.max_total_output_components),
        ] {
            require(needed <= limit, || {
                format!("the shader needs {needed} {what} components, but the device has {limit}")
            })?;
        }
        Ok(plan)
    }

    /// Each export that the geometry shader reads, once.
    pub fn inputs(&self) -> Vec<Varying> {
        let parameters = self.per_vertex.iter().map(|(varying, _)| *varying);
        let only_per_vertex = parameters.filter(|varying| !self.passed.contains(varying));
        self.passed.iter().copied().chain(only_per_vertex).collect()
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, location) in [("smooth", self.smooth_weights), ("linear", self.linear_weights)] {
            location.map_or(Ok(()), |at| writeln!(f, "{name} weights: location {at}"))?;
        }
        self.per_vertex.iter().try_for_each(|(Varying { location, .. }, first)| {
            writeln!(f, "each vertex's location {location}: locations {first} to {}", first + 2)
        })
    }
}
