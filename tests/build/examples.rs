//! The examples, judged by `spirv-val` and on lavapipe.

// Their `main` functions are not called here.
#![allow(dead_code)]

#[path = "../../examples/barycentric/main.rs"]
mod barycentric;
#[path = "../../examples/compute.rs"]
mod compute;
#[path = "../../examples/opencl_kernel.rs"]
mod opencl_kernel;
#[path = "../../examples/recompiler.rs"]
mod recompiler;

use barycentric::plan::{Device, Interpolation, Plan, Request, Scalar, Varying};
use spvgen::spv::OpenClOp;
use spvgen::{Module, Version};
use testkit::vulkan::{Descriptor, Draw, Format, Job};
use testkit::{self, Outcome};

fn valid(module: &Module, env: &str) -> Outcome<Vec<u32>> {
    let words = module.to_words()?;
    testkit::validate(&words, env)?;
    Ok(words)
}

#[test]
#[ignore = "needs the reference tools"]
fn compute_sums_squares() -> Outcome {
    let numbers: Vec<f32> = (0..100).map(|n| n as f32 / 4.0 - 9.0).collect();
    let job = Job::new().bind(0, 0, Descriptor::storage(&numbers));
    let job = job.bind(0, 1, Descriptor::storage(&[-1f32; 101]));
    let output = job.dispatch(&valid(&compute::build()?, "vulkan1.1")?, [2, 1, 1])?;
    let sums = (1..=100).map(|count| numbers[..count].iter().map(|n| n * n).sum());
    assert_eq!(output.binding::<f32>(0, 1), sums.chain([-1.0]).collect::<Vec<f32>>());
    Ok(())
}

#[test]
#[ignore = "needs the reference tools"]
fn the_kernel_is_valid_opencl() -> Outcome {
    let module = opencl_kernel::build()?;
    valid(&module, "opencl1.2")?;
    let calls: Vec<_> = module.insts().filter_map(|view| view.opencl_op()).collect();
    assert_eq!(calls, [OpenClOp::hypot, OpenClOp::fma]);
    Ok(())
}

#[test]
#[ignore = "needs the reference tools"]
fn the_recompiled_program_counts_collatz_steps() -> Outcome {
    let next = |n: &u32| Some(if n.is_multiple_of(2) { n / 2 } else { 3 * n + 1 });
    let steps = |n| std::iter::successors(Some(n), next).take_while(|n| *n > 1).count() as u32;
    let inputs: Vec<u32> = (0..100).collect();
    let words = valid(&recompiler::translate(recompiler::COLLATZ)?, "vulkan1.1")?;
    let output = Job::new().bind(0, 0, Descriptor::storage(&inputs)).dispatch(&words, [2, 1, 1])?;
    let steps: Vec<u32> = inputs.into_iter().map(steps).collect();
    let expected = |width: usize| {
        let subgroups = steps.chunks(width).flat_map(|subgroup| {
            let long = subgroup.iter().filter(|own| **own >= 20).count() as u32;
            subgroup.iter().map(move |own| if *own >= 20 { own + (long << 16) } else { *own })
        });
        subgroups.collect::<Vec<_>>()
    };
    // The width of lavapipe's subgroups is that of the processor's vectors.
    let actual = output.binding::<u32>(0, 0);
    assert!([4, 8, 16].map(expected).contains(&actual), "{actual:x?}");
    Ok(())
}

#[test]
#[ignore = "needs the reference tools"]
fn barycentrics_reach_the_pixels() -> Outcome {
    let compile = |stage, body: &str| {
        testkit::glslang(&format!("#version 460\n{body}"), stage, &["--target-env", "vulkan1.1"])
    };
    let vertex = compile(
        "vert",
        "layout(location = 0) out vec4 colour;
        layout(location = 1) out vec2 coordinates;
        layout(location = 2) out uint material;
        void main() {
            int i = gl_VertexIndex;
            gl_Position = vec4(vec2(i == 1, i == 2) * 2 - 1, 0, 1) * (1 << i);
            colour = vec4(10 * i);
            coordinates = vec2(i + 1, i + 5);
            material = 7 + i;
        }",
    )?;
    let fragment = compile(
        "frag",
        "layout(location = 0) in vec4 colour;
        layout(location = 1) in vec3 smooth_weights;
        layout(location = 2) flat in uint material;
        layout(location = 3) noperspective in vec3 linear_weights;
        layout(location = 4) flat in vec2 a;
        layout(location = 5) flat in vec2 b;
        layout(location = 6) flat in vec2 c;
        layout(location = 0) out vec4 first;
        layout(location = 1) out vec4 second;
        layout(location = 2) out vec4 third;
        void main() {
            first = vec4(smooth_weights, colour.x);
            second = vec4(linear_weights, material);
            third = vec4(a.x, b.y, c);
        }",
    )?;
    let versions = [(3, "vulkan1.1"), (4, "vulkan1.1spv1.4"), (5, "vulkan1.2")];
    for (minor, env) in versions {
        let plan =
            Plan::new(&Request { version: Version::new(1, minor), ..barycentric::sample() })?;
        let geometry = valid(&barycentric::shader::generate(&plan)?, env)?;
        let draw = Draw::new(&vertex, &fragment).geometry(&geometry);
        let output = Job::new().draw(&Draw { targets: vec![Format::RGBA32F; 3], ..draw })?;
        for (x, y) in [(0, 0), (9, 2), (3, 11)] {
            let [u, v] = [x, y].map(|at| (at as f32 + 0.5) / 16.0);
            let divided = [1.0 - u - v, u / 2.0, v / 4.0];
            let [p, q, r] = divided.map(|weight| weight / divided.iter().sum::<f32>());
            let expected =
                [[p, q, r, 10.0 * q + 20.0 * r], [1.0 - u - v, u, v, 7.0], [1.0, 6.0, 3.0, 7.0]];
            for (target, expected) in (0..).zip(expected) {
                let found = output.pixels::<[f32; 4]>(target)[y * 16 + x];
                let is_near = found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-4);
                assert!(is_near, "target {target} at {x}, {y}: {found:?}, not {expected:?}");
            }
        }
    }
    Ok(())
}

#[test]
fn the_weights_are_optional_and_take_the_first_free_locations() -> Outcome {
    let places = |smooth_weights, linear_weights| {
        let plan = Plan::new(&Request { smooth_weights, linear_weights, ..barycentric::sample() })?;
        barycentric::shader::generate(&plan)?;
        spvgen::Result::<_>::Ok((plan.smooth_weights, plan.linear_weights, plan.per_vertex[0].1))
    };
    assert_eq!(places(true, true)?, (Some(1), Some(3), 4));
    assert_eq!(places(false, true)?, (None, Some(1), 3));
    assert_eq!(places(false, false)?, (None, None, 3));
    Ok(())
}

#[test]
fn barycentric_refuses_with_the_reason() {
    let sample = barycentric::sample;
    let on = |device| Request { device, ..sample() };
    let export = |location| Varying { location, scalar: Scalar::Int, components: 4 };
    let crowded = Request {
        exports: (0..11).map(export).collect(),
        inputs: (0..11).map(|location| (location, Interpolation::PerVertex)).collect(),
        ..sample()
    };
    let least = Device::LEAST;
    for (request, reason) in [
        (crowded, "more than 32 locations"),
        (
            Request { inputs: vec![(9, Interpolation::Ordinary)], ..sample() },
            "not export location 9",
        ),
        (on(Device { has_geometry_shaders: false, ..least }), "no geometry shaders"),
        (on(Device { max_input_components: 15, ..least }), "16 input components"),
        (on(Device { max_output_components: 31, ..least }), "32 output components"),
        (on(Device { max_total_output_components: 95, ..least }), "96 total output components"),
    ] {
        let error = Plan::new(&request).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
}
