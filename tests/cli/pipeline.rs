//! `spvgen pipeline`.

use crate::Sandbox;
use serde_json::{Value, json};
use spvgen::build::{Image, Mat4, Vec2, Vec3, Vec4};
use spvgen::spv::{BuiltIn, Dim};
use spvgen::{Binding, Module, Target, Type};
use testkit::corpus;
use testkit::vulkan::{Draw, Format, Job};

type MakeType = fn(&mut Module) -> Type;

/// It writes `outputs`, each computed from an attribute.
fn vertex(outputs: &[(u32, MakeType)]) -> Vec<u8> {
    let mut module = Module::new(Target::VULKAN_1_1);
    let (vec4, mat4) = (module.type_of::<Vec4>(), module.type_of::<Mat4>());
    let corner = module.input("corner", vec4, 0).unwrap();
    let pose = module.input("pose", mat4, 1).unwrap();
    let scale = module.uniform_buffer("scale", vec4, Binding::new(0, 0)).unwrap();
    let shift = module.push_constants("shift", vec4).unwrap();
    let position = module.builtin(BuiltIn::Position).unwrap();
    let mut output = |(location, ty): &(u32, fn(&mut Module) -> Type)| {
        let ty = ty(&mut module);
        (module.output(&format!("out{location}"), ty, *location).unwrap(), module.view(ty).lanes())
    };
    let outputs = Vec::from_iter(outputs.iter().map(&mut output));
    let built = module.vertex("main", |b| {
        let placed = b.mul(b.load(pose)?, b.mul(b.load(corner)?, b.load_at(scale, 0)?)?)?;
        b.store(position, b.add(placed, b.load_at(shift, 0)?)?)?;
        outputs.iter().try_for_each(|(output, lanes)| {
            b.store(*output, b.swizzle(b.glsl().sin(placed)?, &[0, 1, 2, 3][..*lanes as usize])?)
        })
    });
    built.and_then(|_| module.finalize()).and_then(|()| module.to_bytes()).unwrap()
}

/// It samples at location 0, and only loads location 1.
fn fragment(binding: u32) -> Vec<u8> {
    let mut module = Module::new(Target::VULKAN_1_1);
    let (float, vec2, vec4) =
        (module.type_of::<f32>(), module.type_of::<Vec2>(), module.type_of::<Vec4>());
    let (uv, idle) = (module.input("uv", vec2, 0).unwrap(), module.input("idle", vec4, 1).unwrap());
    let color = module.output("color", vec4, 0).unwrap();
    let texture = module
        .sampled_image("albedo", Image::texture(float, Dim::Dim2D), Binding::new(0, binding))
        .unwrap();
    let tint = module.push_constants("tint", vec4).unwrap();
    let built = module.fragment("main", |b| {
        b.load(idle)?;
        b.store(
            color,
            b.mul(
                b.image_sample_implicit_lod(b.load(texture)?, b.load(uv)?)?,
                b.load_at(tint, 0)?,
            )?,
        )
    });
    built.and_then(|_| module.finalize()).and_then(|()| module.to_bytes()).unwrap()
}

fn stages() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(
        "v.spv",
        vertex(&[
            (0, Module::type_of::<Vec2>),
            (1, Module::type_of::<Vec4>),
            (2, Module::type_of::<Vec4>),
        ]),
    );
    sandbox.write("f.spv", fragment(1));
    sandbox
}

#[test]
fn the_layout_is_merged_whatever_the_order_of_the_stages() {
    let sandbox = stages();
    let found: Value =
        serde_json::from_str(&sandbox.run("pipeline f.spv v.spv --json").ok()).unwrap();
    assert_eq!(found["stages"][0], json!({ "module": 1, "name": "main", "stage": "Vertex" }));
    let binding = |binding, name, kind, flags| json!({ "binding": binding, "name": name, "descriptor_type": kind, "count": 1, "stage_flags": flags });
    let bindings = [
        binding(0, "scale", "UNIFORM_BUFFER", 1),
        binding(1, "albedo", "COMBINED_IMAGE_SAMPLER", 16),
    ];
    assert_eq!(found["sets"], json!([{ "set": 0, "bindings": bindings }]));
    assert_eq!(
        found["push_constant_ranges"],
        json!([{ "offset": 0, "size": 16, "stage_flags": 17 }])
    );
    let inputs = found["vertex_inputs"].as_array().unwrap();
    assert_eq!(
        (inputs.len(), &inputs[4]["format"], &inputs[4]["format_value"]),
        (5, &json!("R32G32B32A32_SFLOAT"), &json!(109))
    );
    assert!(sandbox.run("pipeline v.spv f.spv").ok().contains("VERTEX|FRAGMENT"));
}

#[test]
fn each_mismatch_and_conflict_is_named() {
    let sandbox = stages();
    sandbox
        .write("long.spv", vertex(&[(0, Module::type_of::<Vec3>), (1, Module::type_of::<Vec4>)]));
    sandbox.write("short.spv", vertex(&[(1, Module::type_of::<Vec3>)]));
    sandbox.write("clash.spv", fragment(0));
    sandbox.run("pipeline long.spv f.spv").fails(1, "needs the feature maintenance4");
    sandbox.run("pipeline long.spv f.spv --maintenance4").ok();
    let run = sandbox.run("pipeline short.spv f.spv -O --out-dir out");
    run.fails(1, "input \"uv\" (float32x2 at location 0) has no output in the Vertex stage");
    run.fails(
        1,
        "does not match the Vertex output \"out1\" (float32x3 at location 1): their types differ",
    );
    assert!(!sandbox.path("out").exists());
    sandbox
        .run("pipeline v.spv clash.spv")
        .fails(1, "set 0, binding 0 is the UNIFORM_BUFFER \"scale\"");
    sandbox.run("pipeline v.spv long.spv").fails(1, "are the same stage");
    sandbox.run("pipeline v.spv f.spv -O").fails(2, "--out-dir");
}

#[test]
fn varyings_that_nothing_reads_go_from_both_sides() {
    let sandbox = stages();
    sandbox.run("pipeline v.spv f.spv -O --out-dir out").ok();
    let entry = |name: &str| {
        Module::from_bytes(&sandbox.read(name)).unwrap().reflect().unwrap().entry_points.remove(0)
    };
    let locations = |all: Vec<spvgen::reflect::InterfaceVariable>| {
        Vec::from_iter(all.iter().filter_map(|own| own.location))
    };
    assert_eq!(
        (locations(entry("out/v.spv").outputs), locations(entry("out/f.spv").inputs)),
        (vec![0], vec![0])
    );
}

#[test]
#[ignore = "needs the reference tools"]
fn optimised_stages_draw_the_same() {
    let compile = |stage, source: &str| {
        testkit::glslang(&format!("#version 450\n{source}"), stage, &[]).unwrap()
    };
    let before = [
        compile("vert", "layout(location = 0) in vec4 corner; layout(location = 0) out vec4 idle; layout(location = 1) out vec4 shade;
            void main() { gl_Position = corner; idle = exp(corner); shade = idle * 0.25; }"),
        compile("frag", "layout(location = 0) in vec4 idle; layout(location = 1) in vec4 shade; layout(location = 0) out vec4 color;
            void main() { color = false ? idle : shade; }"),
    ];
    let mut modules = before.clone().map(|words| Module::from_words(&words).unwrap());
    spvgen::opt::optimize_stages(&mut modules, |own| {
        spvgen::opt::optimize(own, &Default::default())
    })
    .unwrap();
    assert!(modules.iter().all(|own| own.by_name("idle").is_none()));
    let draw = |[vertex, fragment]: &[Vec<u32>; 2]| {
        let corners = [[-1f32, -1.0, 0.0, 1.0], [3.0, -1.0, 0.0, 1.0], [-1.0, 3.0, 0.0, 1.0]];
        let draw = Draw::new(vertex, fragment).attribute(0, Format::RGBA32F, &corners);
        Job::new().draw(&draw).unwrap().pixels::<f32>(0)
    };
    let expected = draw(&before);
    assert!(expected.iter().all(|own| *own > 0.0));
    assert_eq!(draw(&modules.map(|own| own.to_words().unwrap())), expected);
}

#[test]
#[ignore = "needs the corpus and the reference tools"]
fn pairs_that_fit_still_fit_when_optimised() {
    use spvgen::reflect::Pipeline;
    let fitting = std::sync::atomic::AtomicUsize::new(0);
    testkit::for_each(corpus::stage_pairs(), |pair| {
        let mut modules = pair.0.map(|entry| Module::from_words(&entry.words).unwrap());
        let mismatches =
            |all: &[Module; 2]| Pipeline::of(&all.each_ref(), true).map(|own| own.mismatches);
        if mismatches(&modules)?.is_empty() {
            spvgen::opt::optimize_stages(&mut modules, |own| {
                spvgen::opt::optimize(own, &Default::default())
            })?;
            assert_eq!(mismatches(&modules)?, []);
            pair.0
                .iter()
                .zip(&modules)
                .try_for_each(|(entry, module)| entry.validate(&module.to_words().unwrap()))?;
            fitting.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
        }
        Ok(())
    });
    assert!(fitting.into_inner() > 0);
}

/// A stage whose one variable has this type and these decorations. It is used if it is an input.
fn bare_stage(model: &str, class: &str, ty: &str, decorations: &str) -> Vec<u8> {
    let load = if class == "Input" { "%value = OpLoad %ty %v" } else { "" };
    crate::binary(&format!(
        r#"OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint {model} %main "main" %v
        {decorations} %void = OpTypeVoid %fn = OpTypeFunction %void %f = OpTypeFloat 32
        %u = OpTypeInt 32 0 %one = OpConstant %u 1 %ty = {ty} %p = OpTypePointer {class} %ty
        %v = OpVariable %p {class} %main = OpFunction %void None %fn %entry = OpLabel {load}
        OpReturn OpFunctionEnd"#
    ))
}

#[test]
fn structs_built_ins_and_the_mesh_stage_must_be_whole() {
    let (sandbox, located) = (Sandbox::new(), "OpDecorate %v Location 0");
    let (size, primitive) =
        ("OpDecorate %v BuiltIn PointSize", "OpDecorate %v BuiltIn PrimitiveId");
    for (name, model, class, ty, decorations) in [
        ("three", "Vertex", "Output", "OpTypeStruct %f %f %f", located),
        ("two", "Fragment", "Input", "OpTypeStruct %f %f", located),
        ("sized", "Geometry", "Input", "OpTypeArray %f %one", size),
        ("mesh", "MeshEXT", "Output", "OpTypeArray %f %one", located),
        ("task", "TaskEXT", "TaskPayloadWorkgroupEXT", "OpTypeStruct %f", ""),
        ("numbered", "Fragment", "Input", "OpTypeInt 32 1", primitive),
    ] {
        sandbox.write(&format!("{name}.spv"), bare_stage(model, class, ty, decorations));
    }
    sandbox.run("pipeline three.spv two.spv").fails(1, "differ in the number of members");
    sandbox.run("pipeline three.spv sized.spv").fails(1, "PointSize) has no output");
    sandbox.run("pipeline mesh.spv numbered.spv").fails(1, "PrimitiveId) has no output");
    sandbox.run("pipeline task.spv numbered.spv").fails(1, "lack a mesh stage");
    sandbox.run("pipeline three.spv numbered.spv").ok();
}
