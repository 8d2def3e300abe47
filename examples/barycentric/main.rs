//! Generates the geometry shader that emulates fragment barycentrics on a device without them.

pub mod plan;
pub mod shader;

use clap::Parser;
use plan::{Device, Interpolation, Plan, Request, Scalar, Varying};
use spvgen::{Result, Version};
use std::path::PathBuf;

/// Writes a geometry shader that emulates fragment barycentrics, for a sample pair of stages.
#[derive(Parser)]
struct Arguments {
    /// The binary to write.
    #[arg(short)]
    output: PathBuf,
    /// The SPIR-V version.
    #[arg(long, default_value = "1.3", value_parser = ["1.3", "1.4", "1.5"])]
    spirv: String,
    /// Leave out the weights with perspective correction.
    #[arg(long)]
    no_smooth: bool,
    /// Leave out the weights without perspective correction.
    #[arg(long)]
    no_linear: bool,
}

/// A vertex stage with a colour, texture coordinates and a material, of which the fragment stage
/// wants all three vertices' texture coordinates.
pub fn sample() -> Request {
    let colour = Varying { location: 0, scalar: Scalar::Float, components: 4 };
    let coordinates = Varying { location: 1, scalar: Scalar::Float, components: 2 };
    let material = Varying { location: 2, scalar: Scalar::Uint, components: 1 };
    Request {
        version: Version::V1_3,
        exports: vec![colour, coordinates, material],
        inputs: vec![
            (0, Interpolation::Ordinary),
            (1, Interpolation::PerVertex),
            (2, Interpolation::Ordinary),
        ],
        smooth_weights: true,
        linear_weights: true,
        device: Device::LEAST,
    }
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let plan = Plan::new(&Request {
        version: Version::new(1, arguments.spirv.as_bytes()[2] - b'0'),
        smooth_weights: !arguments.no_smooth,
        linear_weights: !arguments.no_linear,
        ..sample()
    })?;
    std::fs::write(arguments.output, shader::generate(&plan)?.to_bytes()?)?;
    print!("{plan}");
    Ok(())
}
