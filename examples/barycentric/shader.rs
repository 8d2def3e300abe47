//! Builds the geometry shader that a plan describes.

use super::plan::{Plan, Scalar, Varying};
use spvgen::build::{Vec3, Vec4, Vector};
use spvgen::spv::{BuiltIn, Decoration, ExecutionMode, ExecutionModel, StorageClass};
use spvgen::{Inst, Module, Result, Target, Type, Version, operands};
use std::collections::BTreeMap;

const MODES: &[(ExecutionMode, &[u32])] = &[
    (ExecutionMode::Triangles, &[]),
    (ExecutionMode::Invocations, &[1]),
    (ExecutionMode::OutputTriangleStrip, &[]),
    (ExecutionMode::OutputVertices, &[3]),
];

/// The finished, optimised and verified shader.
pub fn generate(plan: &Plan) -> Result<Module> {
    let vulkan =
        if plan.version == Version::V1_3 { Target::VULKAN_1_1 } else { Target::VULKAN_1_2 };
    let mut module = Module::new(vulkan.with_version(plan.version));
    build(&mut module, plan)?;
    module.finalize()?;
    spvgen::opt::optimize(&mut module, &spvgen::opt::Options::new().preserve_interface(true))?;
    module.verify()?;
    Ok(module)
}

fn type_of(module: &mut Module, varying: Varying) -> Result<Type> {
    let scalar = match varying.scalar {
        Scalar::Float => module.type_of::<f32>(),
        Scalar::Int => module.type_of::<i32>(),
        Scalar::Uint => module.type_of::<u32>(),
    };
    if varying.components == 1 {
        Ok(scalar)
    } else {
        module.vector_type(scalar, varying.components)
    }
}

/// The block that holds each of the three vertices' positions.
fn input_positions(module: &mut Module) -> Result<Inst> {
    let position = module.type_of::<Vec4>();
    let vertex = module.struct_type("gl_PerVertex", &[("gl_Position", position)])?;
    module.decorate(vertex, Decoration::Block, &[])?;
    module.decorate_member(vertex, 0, Decoration::BuiltIn, operands![BuiltIn::Position])?;
    let triangle = module.array_type(vertex, 3)?;
    module.variable("gl_in", StorageClass::Input, triangle, ())
}

fn build(module: &mut Module, plan: &Plan) -> Result<()> {
    let (positions, position) = (input_positions(module)?, module.builtin(BuiltIn::Position)?);
    let mut inputs = BTreeMap::new();
    for varying @ Varying { location, .. } in plan.inputs() {
        let ty = type_of(module, varying)?;
        let triangle = module.array_type(ty, 3)?;
        inputs.insert(location, module.input(&format!("in{location}"), triangle, location)?);
    }

    // Each output with its input, and the vertex that it always shows, if there is one.
    let mut copies = Vec::new();
    for varying @ Varying { location, .. } in plan.passed.iter().copied() {
        let ty = type_of(module, varying)?;
        copies.push((
            module.output(&format!("out{location}"), ty, location)?,
            inputs[&location],
            None,
        ));
    }
    for (varying @ Varying { location, .. }, first) in plan.per_vertex.iter().copied() {
        let ty = type_of(module, varying)?;
        for vertex in 0..3 {
            let output = module.output(&format!("in{location}_of{vertex}"), ty, first + vertex)?;
            module.decorate(output, Decoration::Flat, &[])?;
            copies.push((output, inputs[&location], Some(vertex)));
        }
    }

    let (vec3, mut weights) = (module.type_of::<Vec3>(), Vec::new());
    if let Some(location) = plan.smooth_weights {
        weights.push(module.output("smooth_weights", vec3, location)?);
    }
    if let Some(location) = plan.linear_weights {
        let output = module.output("linear_weights", vec3, location)?;
        module.decorate(output, Decoration::NoPerspective, &[])?;
        weights.push(output);
    }

    module.shader(ExecutionModel::Geometry, "main", MODES, |b| {
        // Emitting a vertex leaves every output undefined, so all are written each time.
        for vertex in 0..3u32 {
            b.store(position, b.load_at(positions, (vertex, 0))?)?;
            for (output, input, fixed) in &copies {
                b.store(*output, b.load_at(*input, fixed.unwrap_or(vertex))?)?;
            }
            let corner = b.constant(Vector([0, 1, 2].map(|axis| f32::from(axis == vertex))));
            weights.iter().try_for_each(|output| b.store(*output, corner))?;
            b.emit_vertex()?;
        }
        b.end_primitive()
    })?;
    Ok(())
}
