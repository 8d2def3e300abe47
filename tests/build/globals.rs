//! Types, layouts, variables and stages.

use crate::finish;
use spvgen::build::{Image, Mat3, Mat4, Vec2, Vec3, Vec4};
use spvgen::ir::Annotation;
use spvgen::semantics::LayoutRule;
use spvgen::spv::*;
use spvgen::{Binding, Module, operands};
use testkit::Outcome;
use testkit::vulkan::{Descriptor, Job};

#[test]
fn twins_are_shared_and_keep_their_names() -> Outcome {
    let mut module = Module::default();
    let (array, matrices) = (module.type_of::<[f32; 2]>(), module.type_of::<[Mat3; 2]>());
    let stride = |bytes: u32| [Annotation::new(Decoration::ArrayStride, operands![bytes])];
    let (tight, loose) =
        (module.with_decorations(array, &stride(4))?, module.with_decorations(array, &stride(16))?);
    assert!(tight != loose && tight != array);
    assert_eq!(module.with_layout(array, LayoutRule::Std140)?, loose);
    assert_eq!(module.with_layout(loose, LayoutRule::Std430)?, tight);

    let first = module.struct_type("First", &[("a", array), ("b", matrices)])?;
    let second = module.struct_type("Second", &[("c", array), ("d", matrices)])?;
    let [first_twin, again, second_twin] =
        [first, first, second].map(|ty| module.with_layout(ty, LayoutRule::Std140).unwrap());
    assert!(first_twin == again && first_twin != second_twin);
    let twin = module.view(second_twin);
    assert_eq!((twin.name(), twin.member_name(1)), (Some("Second".into()), Some("d".into())));
    assert_eq!(twin.member_decoration(1, Decoration::Offset).unwrap().value(), Some(32));
    assert_eq!(module.view(second).decorations().count(), 0);
    Ok(())
}

#[test]
#[ignore = "needs the reference tools"]
fn a_struct_is_copied_between_layouts_in_every_version() -> Outcome {
    for (target, env) in [(Target::VULKAN_1_0, "vulkan1.0"), (Target::VULKAN_1_2, "vulkan1.2")] {
        let mut module = Module::new(target);
        let (pair, vector) = (module.type_of::<[f32; 2]>(), module.type_of::<Vec3>());
        let item = module.struct_type("Item", &[("pair", pair), ("vector", vector)])?;
        let items = module.array_type(item, 2)?;
        let source = module.uniform_buffer("source", items, Binding::new(0, 0))?;
        let packed = Binding::new(0, 1).layout(LayoutRule::Scalar);
        let destination = module.storage_buffer("destination", items, packed)?;
        let packed_items = module.with_layout(items, LayoutRule::Scalar)?;
        module.compute("main", [1; 3], |b| {
            let plain = b.copy_logical(items, b.load_at(source, 0)?)?;
            b.store_at(destination, 0, b.copy_logical(packed_items, plain)?)
        })?;
        let words = finish(&mut module, env)?;
        let is_whole = module.insts().any(|view| view.op() == Op::CopyLogical);
        assert_eq!(is_whole, module.version() >= Version::V1_4);
        let numbers: Vec<f32> = (0..24).map(|n| n as f32).collect();
        let job = Job::new().bind(0, 0, Descriptor::uniform(&numbers));
        let output = job.bind(0, 1, Descriptor::storage(&[0f32; 10])).dispatch(&words, [1; 3])?;
        assert_eq!(
            output.binding::<f32>(0, 1),
            [0, 4, 8, 9, 10, 12, 16, 20, 21, 22].map(|n| n as f32)
        );
    }
    Ok(())
}

#[test]
#[ignore = "needs the reference tools"]
fn a_list_is_followed_by_device_address() -> Outcome {
    let mut module = Module::new(Target::VULKAN_1_2);
    let (node, uint) = (module.declare_type()?, module.type_of::<u32>());
    let link = module.device_pointer_type(node)?;
    module.define_struct(node, "Node", &[("value", uint), ("next", link)])?;
    module.set_layout(node, LayoutRule::Std430)?;
    let head = module.push_constants("head", link)?;
    module.compute("main", [1; 3], |b| {
        let first = b.load_at(head, 0)?;
        let address = b.convert_ptr_to_u(b.type_of::<u64>(), first)?;
        b.store_at(first, 1, b.convert_u_to_ptr(link, b.add(address, 16)?)?)?;
        b.store_at(b.load_at(first, 1)?, 0, b.add(b.load_at(first, 0)?, 1)?)
    })?;
    let words = finish(&mut module, "vulkan1.2")?;
    let job = Job::new().bind(0, 0, Descriptor::storage(&[41u32; 8])).push_address(0, 0, 0);
    assert_eq!(job.dispatch(&words, [1; 3])?.binding::<u32>(0, 0)[4], 42);
    Ok(())
}

#[test]
#[ignore = "needs the reference tools"]
fn images_are_sampled_through_a_non_uniform_index() -> Outcome {
    let mut module = Module::new(Target::VULKAN_1_2);
    let [float, uint] = [module.type_of::<f32>(), module.type_of::<u32>()];
    let [vec2, vec4] = [module.type_of::<Vec2>(), module.type_of::<Vec4>()];
    let flat = Image::texture(float, Dim::Dim2D);
    let textures = module.image("textures", flat, Binding::new(0, 0).unbounded())?;
    let sampler = module.sampler("sampler", Binding::new(0, 1))?;
    let shadow = module.sampled_image("shadow", flat.depth(), Binding::new(0, 2))?;
    let counts = Image::storage(uint, Dim::Dim2D, ImageFormat::R32ui);
    let counts = module.image("counts", counts, Binding::new(0, 3))?;
    let tints = module.storage_buffer("tints", vec4, Binding::new(0, 4).array(4))?;
    let (uv, index) = (module.input("uv", vec2, 0)?, module.input("index", uint, 1)?);
    module.decorate(index, Decoration::Flat, &[])?;
    let (colour, gain) = (module.output("colour", vec4, 0)?, module.private("gain", float, 2.0)?);
    module.fragment("main", |b| {
        let (uv, index) = (b.load(uv)?, b.non_uniform(b.load(index)?)?);
        let image = b.load_at(textures, index)?;
        let texture = b.sampled_image(image, b.load(sampler)?)?;
        let sample = b.emit(Op::ImageSampleImplicitLod, (texture, uv, ImageOperands::Bias, 0.5))?;
        let lit =
            b.image_sample_dref_explicit_lod(b.load(shadow)?, uv, 0.5, ImageOperands::Lod, 0)?;
        let texel = b.sub(b.image_query_size_lod(image, 0)?, 1)?;
        b.atomic_i_increment(b.image_texel_pointer(counts, texel, 0)?, Scope::Device, 0)?;
        b.image_write(b.load(counts)?, texel, b.image_read(b.load(counts)?, 0)?)?;
        let tinted = b.add(b.image_fetch(image, texel)?, b.load_at(tints, (index, 0))?)?;
        b.store(colour, b.glsl().fma(b.mul(sample, b.mul(lit, b.load(gain)?)?)?, tinted, 0.25)?)
    })?;
    finish(&mut module, "vulkan1.2")?;
    let marked = module.insts().filter(|view| view.has(Decoration::NonUniform));
    let expected = [Op::CopyObject, Op::AccessChain, Op::Load, Op::SampledImage, Op::AccessChain];
    assert_eq!(marked.map(|view| view.op()).collect::<Vec<_>>(), expected);
    Ok(())
}

#[test]
#[ignore = "needs the reference tools"]
fn vertex_mesh_and_ray_stages_are_valid() -> Outcome {
    let mut module = Module::new(Target::VULKAN_1_3);
    let (matrix, vec4) = (module.type_of::<Mat4>(), module.type_of::<Vec4>());
    let (camera, point) =
        (module.push_constants("camera", matrix)?, module.input("point", vec4, 0)?);
    let position = module.builtin(BuiltIn::Position)?;
    assert_eq!(module.builtin(BuiltIn::Position)?, position);
    module
        .vertex("vertex", |b| b.store(position, b.mul(b.load_at(camera, 0)?, b.load(point)?)?))?;

    let size = (ExecutionMode::LocalSize, &[1, 1, 1][..]);
    module.shader(ExecutionModel::TaskEXT, "task", &[size], |b| b.emit_mesh_tasks_ext(1, 1, 1))?;
    let limits = [ExecutionMode::OutputVertices, ExecutionMode::OutputPrimitivesEXT]
        .map(|mode| (mode, &[3][..]));
    let modes = [size, limits[0], limits[1], (ExecutionMode::OutputPoints, &[])];
    module.shader(ExecutionModel::MeshEXT, "mesh", &modes, |b| b.set_mesh_outputs_ext(0, 0))?;

    let scene = module.intern_type(Op::TypeAccelerationStructureKHR, &[], &[])?;
    let scene = module.resource("scene", scene, Binding::new(0, 0))?;
    let payload = module.variable("payload", StorageClass::RayPayloadKHR, vec4, ())?;
    module.shader(ExecutionModel::RayGenerationKHR, "rays", &[], |b| {
        let (scene, up) = (b.load(scene)?, b.vector((0.0, 1.0, 0.0))?);
        b.trace_ray_khr(scene, RayFlags::OpaqueKHR, 0xff, 0, 0, 0, 0.0, 0.01, up, 100, payload)?;
        let query = b.local("query", b.type_ray_query_khr()?, ())?;
        b.ray_query_initialize_khr(query, scene, 0, 0xff, 0.0, 0.01, up, 100)?;
        b.while_loop(
            |b| b.ray_query_proceed_khr(query),
            |b, _| b.ray_query_confirm_intersection_khr(query),
        )?;
        b.store_at(payload, 0, b.ray_query_get_intersection_t_khr(query, 1)?)
    })?;
    finish(&mut module, "vulkan1.3").map(drop)
}

#[test]
#[ignore = "needs the reference tools"]
fn a_fragment_shader_gets_flat_inputs_and_its_depth_mode() -> Outcome {
    let mut module = Module::new(Target::VULKAN_1_2);
    let (uint, float, double) =
        (module.type_of::<Vec2<u32>>(), module.type_of::<f32>(), module.type_of::<[f64; 2]>());
    let inputs = [
        module.input("index", uint, 0)?,
        module.input("wide", double, 1)?,
        module.builtin(BuiltIn::SampleId)?,
    ];
    let (smooth, depth) = (module.input("z", float, 3)?, module.builtin(BuiltIn::FragDepth)?);
    module.fragment("main", |b| {
        inputs.iter().try_for_each(|input| b.load(*input).map(drop))?;
        b.store(depth, b.load(smooth)?)
    })?;
    let words = finish(&mut module, "vulkan1.2")?;
    assert!(!module.view(smooth).has(Decoration::Flat));
    assert_eq!(finish(&mut module, "vulkan1.2")?, words);
    Ok(())
}
