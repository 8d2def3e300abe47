//! Remapping, renaming, splitting samplers and removing outputs.

use crate::{count, library};
use spvgen::opt::{self, Options};
use spvgen::pass::Pipeline;
use spvgen::reflect::{DescriptorType, InterfaceVariable};
use spvgen::spv::StorageClass;
use spvgen::{Module, Op, Result};
use testkit::vulkan::{Descriptor, Draw, Format, Image, Job, Sampler, View};
use testkit::{self, corpus};

fn run(module: &mut Module, pass: &str, options: Options) -> Result<()> {
    Pipeline::new().then(opt::pass(pass, &options)?).run(module).map(drop)
}

fn compile(source: &str, stage: &str) -> Module {
    Module::from_words(&testkit::glslang(source, stage, &[]).unwrap()).unwrap()
}

fn locations(variables: &[InterfaceVariable]) -> Vec<u32> {
    let all = variables.iter().flat_map(|whole| [whole].into_iter().chain(&whole.members));
    all.filter_map(|each| each.location).collect()
}

#[test]
#[ignore = "needs the corpus and SPIRV-Tools"]
fn the_corpus_is_remapped_renamed_and_split() {
    testkit::for_each(corpus::valid().chain(corpus::cases()), |entry| {
        let mut module = Module::from_words(&entry.words)?;
        let before = module.reflect()?;
        module.remap_bindings(|_, set, binding| (set + 1, 2 * binding))?;
        module.remap_locations(StorageClass::Input, |_, location| location + 1)?;
        for point in &before.entry_points {
            module.rename_entry_point(point.inst, &format!("new {}", point.name))?;
        }
        module.split_combined_samplers(|_, set, binding| (set, binding + 1))?;
        entry.validate(&module.to_words()?)?;

        let after = module.reflect()?;
        let expected = before.bindings.iter().flat_map(|old| {
            let kinds = match old.descriptor_type {
                DescriptorType::CombinedImageSampler => {
                    vec![DescriptorType::SampledImage, DescriptorType::Sampler]
                }
                other => vec![other],
            };
            kinds
                .into_iter()
                .zip(2 * old.binding..)
                .map(|(kind, at)| (old.set + 1, at, kind, old.count))
        });
        let mut expected: Vec<_> = expected.collect();
        expected.sort_by_key(|(set, binding, ..)| (*set, *binding));
        let found =
            after.bindings.iter().map(|new| (new.set, new.binding, new.descriptor_type, new.count));
        assert_eq!(Vec::from_iter(found), expected);
        for (old, new) in before.entry_points.iter().zip(&after.entry_points) {
            assert_eq!(new.name, format!("new {}", old.name));
            assert!(locations(&old.inputs).into_iter().map(|at| at + 1).eq(locations(&new.inputs)));
            assert_eq!(locations(&old.outputs), locations(&new.outputs));
        }
        Ok(())
    });
}

#[test]
#[ignore = "needs the corpus and SPIRV-Tools"]
fn corpus_stages_keep_exactly_what_is_read() {
    testkit::for_each(corpus::stage_pairs(), |pair| {
        let [mut vertex, mut fragment] =
            pair.0.map(|entry| Module::from_words(&entry.words).unwrap());
        let written = locations(&vertex.reflect()?.entry_points[0].outputs);
        run(&mut fragment, "remove-unused-inputs", Options::new())?;
        run(&mut vertex, "remove-unread-outputs", Options::new().next_stage(fragment.clone()))?;
        pair.0[0].validate(&vertex.to_words()?)?;
        pair.0[1].validate(&fragment.to_words()?)?;
        let (outputs, inputs) = (vertex.reflect()?, fragment.reflect()?);
        let (outputs, inputs) = (&outputs.entry_points[0].outputs, &inputs.entry_points[0].inputs);
        let (kept, read) = (locations(outputs), locations(inputs));
        assert!(read.iter().all(|at| kept.contains(at) == written.contains(at)));
        let plain = outputs.iter().filter(|own| own.members.is_empty() && own.location_count == 1);
        assert!(plain.filter_map(|own| own.location).all(|at| {
            let covers = |input: &InterfaceVariable| {
                input
                    .location
                    .is_some_and(|first| (first..first + input.location_count).contains(&at))
            };
            read.contains(&at) || inputs.iter().any(covers)
        }));
        Ok(())
    });
}

#[test]
#[ignore = "needs glslang and lavapipe"]
fn a_pipeline_draws_the_same_without_unread_outputs() {
    let mut vertex = compile(
        "#version 450
        layout(location = 0) out vec4 unread;
        layout(location = 1) out float reread;
        layout(location = 2) out float pair[2];
        layout(location = 2, component = 1) out float beside;
        layout(location = 4) out float declared;
        void main() {
            gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1);
            unread.x = 1; reread = 2; pair[0] = 0; pair[1] = reread + 1; beside = 4; declared = 5;
        }",
        "vert",
    );
    let mut fragment = compile(
        "#version 450
        layout(location = 2) flat in float pair[2];
        layout(location = 4) in float declared;
        layout(location = 0) out vec4 colour;
        void main() { colour = vec4(pair[1]); }",
        "frag",
    );
    run(&mut fragment, "remove-unused-inputs", Options::new()).unwrap();
    run(&mut vertex, "remove-unread-outputs", Options::new().next_stage(fragment.clone())).unwrap();
    run(&mut vertex, "remap-locations", Options::new().remap_output(2, 0)).unwrap();
    run(&mut fragment, "remap-locations", Options::new().remap_input(2, 0)).unwrap();
    assert_eq!(locations(&vertex.reflect().unwrap().entry_points[0].outputs), [0]);
    assert_eq!(locations(&fragment.reflect().unwrap().entry_points[0].inputs), [0]);
    let [vertex, fragment] = [vertex, fragment].map(|module| module.to_words().unwrap());
    testkit::validate(&vertex, "vulkan1.0").unwrap();
    let pixels = Job::new().draw(&Draw::new(&vertex, &fragment)).unwrap().pixels::<[f32; 4]>(0);
    assert_eq!(pixels[0], [3.0; 4]);
}

#[test]
#[ignore = "needs glslang and lavapipe"]
fn split_samplers_follow_arrays_and_calls() {
    let mut module = compile(
        "#version 450
        layout(binding = 0) uniform sampler2D images[2];
        layout(binding = 5) buffer Out { vec4 result; };
        vec4 inner(sampler2D image) { return textureLod(image, vec2(1.25, 0), 0) + textureSize(image, 0).x; }
        vec4 outer(float scale, sampler2D all[2], int i) { return scale * inner(all[i]); }
        void main() { result = outer(2, images, 1) + inner(images[0]); }",
        "comp",
    );
    run(&mut module, "split-combined-samplers", Options::new().sampler_binding_offset(1)).unwrap();
    let words = module.to_words().unwrap();
    testkit::validate(&words, "vulkan1.0").unwrap();
    let image = |left: f32, right: f32| {
        let image = Image::new(View::D2, Format::RGBA32F, [2, 1, 1]);
        Descriptor::SampledImage(image.with_data(&[[left; 4], [right; 4]]))
    };
    let sampler = |clamp| Descriptor::Sampler(Sampler { linear: false, clamp, compare: false });
    let job = Job::new()
        .bind_array(0, 0, [image(1.0, 10.0), image(100.0, 1000.0)])
        .bind_array(0, 1, [sampler(false), sampler(true)])
        .bind(0, 5, Descriptor::storage(&[0f32; 4]));
    let result = job.dispatch(&words, [1, 1, 1]).unwrap().binding::<f32>(0, 5);
    assert_eq!(result, [2.0 * 1002.0 + 3.0; 4]);
}

#[test]
fn a_block_that_an_input_and_an_output_share_gets_a_twin() {
    let mut module = library(
        "OpDecorate %Data Block\nOpMemberDecorate %Data 0 Location 1",
        "%float = OpTypeFloat 32
        %Data = OpTypeStruct %float
        %input = OpTypePointer Input %Data
        %output = OpTypePointer Output %Data
        %from = OpVariable %input Input
        %to = OpVariable %output Output",
    );
    assert!(module.remap_locations(StorageClass::Output, |_, old| old + 6).unwrap());
    let location = |name| {
        let block = module.by_name(name).unwrap().ty().unwrap().pointee().unwrap();
        block.member_decoration(0, spvgen::spv::Decoration::Location).unwrap().value().unwrap()
    };
    assert_eq!((location("from"), location("to"), count(&module, Op::TypeStruct)), (1, 7, 2));
}

#[test]
fn a_refused_remapping_changes_nothing() {
    let mut module = library(
        "OpDecorate %a Location 0\nOpDecorate %b Location 1
        OpDecorate %sampler Binding 0\nOpDecorate %image Binding 1",
        "%float = OpTypeFloat 32
        %input = OpTypePointer Input %float
        %a = OpVariable %input Input
        %b = OpVariable %input Input
        %Sampler = OpTypeSampler
        %Image = OpTypeImage %float 2D 0 0 0 1 Unknown
        %to_sampler = OpTypePointer UniformConstant %Sampler
        %to_image = OpTypePointer UniformConstant %Image
        %sampler = OpVariable %to_sampler UniformConstant
        %image = OpVariable %to_image UniformConstant",
    );
    let before = module.to_words().unwrap();
    assert!(module.remap_locations(StorageClass::Input, |_, _| 5).is_err());
    assert!(module.remap_bindings(|_, _, _| (1, 5)).is_err());
    assert_eq!(module.to_words().unwrap(), before);
}
