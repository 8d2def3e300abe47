//! The runners and the comparison of their results, checked with code whose results are known.

use testkit::kernels::Kernel;
use testkit::opencl::{Argument, Launch};
use testkit::programs::{self, Program};
use testkit::stage::Stage;
use testkit::vulkan::{
    Descriptor, Draw, Format, Image, Job, Place, Sampler, Scalar, Shader, View, bytes,
};
use testkit::{Outcome, Rng};

const R32F: Format = Format::vector(Scalar::Float, 1);

fn compile(stage: &str, body: &str) -> Vec<u32> {
    let source = format!("#version 460\n{body}");
    testkit::glslang(&source, stage, &["--target-env", "vulkan1.2"]).unwrap()
}

/// An image whose texels count up from `first`.
fn counting(image: Image, first: f32) -> Image {
    let texels: Vec<f32> = (0..image.size() / 4).map(|at| first + at as f32).collect();
    image.with_data(&texels)
}

#[test]
#[ignore = "needs the reference tools"]
fn buffers_and_constants_reach_a_kernel() -> Outcome {
    let source = "#version 460
        #extension GL_EXT_buffer_reference : require
        layout(local_size_x = 2) in;
        layout(constant_id = 7) const uint scale = 1;
        layout(constant_id = 9) const double half_ = 0;
        layout(buffer_reference) buffer Far { uint value; };
        layout(push_constant) uniform Push { uint offset; Far far; };
        layout(set = 0, binding = 3) uniform In { uint value; } inputs[2];
        layout(set = 2, binding = 0) buffer Out { uint values[]; };
        layout(set = 2, binding = 1) buffer Same { uint same[]; };
        void main() {
            uint i = gl_GlobalInvocationID.x;
            values[i] = (inputs[0].value + i * inputs[1].value) * scale + offset + far.value;
            same[4 + i] = uint(half_ * 2);
        }";
    let kernel = testkit::glslang(source, "comp", &["-e", "run", "--sep", "main"])?;
    let output = Job::new()
        .bind_array(0, 3, [Descriptor::uniform(&[1u32]), Descriptor::uniform(&[2u32])])
        .bind(2, 0, Descriptor::storage(&[0u32; 8]))
        .bind(2, 1, Descriptor::Alias(2, 0))
        .bind(2, 2, Descriptor::storage(&[1000u32]))
        .specialise(7, 10u32)
        .specialise(9, 2.5f64)
        .push_constants(&[100u32])
        .push_address(8, 2, 2)
        .dispatch(Shader { words: &kernel, entry: "run" }, [2, 1, 1])?;
    assert_eq!(output.binding::<u32>(2, 0), [1110, 1130, 1150, 1170, 5, 5, 5, 5]);
    Ok(())
}

#[test]
#[ignore = "needs the reference tools"]
fn images_of_every_shape_are_read_and_written() -> Outcome {
    let kernel = compile(
        "comp",
        "layout(binding = 0) buffer Out { float values[]; };
        layout(binding = 1) uniform sampler1D line;
        layout(binding = 2) uniform texture2D plane;
        layout(binding = 3) uniform sampler nearest;
        layout(binding = 4) uniform sampler3D volume;
        layout(binding = 5) uniform samplerCubeArray cubes;
        layout(binding = 6) uniform sampler2DArrayShadow shadow;
        layout(binding = 7) uniform samplerBuffer texels;
        layout(binding = 8) uniform sampler2DMS samples;
        layout(binding = 9, r32f) uniform imageBuffer row;
        layout(binding = 10, rgba8) uniform image2D picture;
        void main() {
            values[0] = textureLod(line, 0.5, 0).x;
            values[1] = textureLod(sampler2D(plane, nearest), vec2(0.75, 0.25), 1).x;
            values[2] = texelFetch(volume, ivec3(1, 0, 1), 0).x;
            values[3] = textureLod(cubes, vec4(0, 1, 0, 1), 0).x;
            values[4] = texture(shadow, vec4(0.5, 0.5, 0, 0.5));
            values[5] = texture(shadow, vec4(0.5, 0.5, 1, 0.5));
            values[6] = texelFetch(texels, 1).x;
            values[7] = texelFetch(samples, ivec2(1), 3).x;
            imageStore(row, 1, imageLoad(row, 0) * 2);
            imageStore(picture, ivec2(1, 0), imageLoad(picture, ivec2(0)).wzyx);
        }",
    );
    let image = |view, extent| Image::new(view, R32F, extent);
    let nearest = |image| Descriptor::CombinedImageSampler(image, Sampler::default());
    let linear = Sampler { linear: true, ..Sampler::default() };
    let compare = Sampler { compare: true, ..Sampler::default() };
    let plane = Image { levels: 2, ..image(View::D2, [4, 4, 1]) };
    let shadow = Image { layers: 2, format: Format::DEPTH32F, ..image(View::D2Array, [1; 3]) };
    let picture = Image::new(View::D2, Format::of_image_format(4).unwrap(), [2, 1, 1]);
    let descriptors = [
        Descriptor::storage(&[0f32; 8]),
        Descriptor::CombinedImageSampler(counting(image(View::D1, [2, 1, 1]), 10.0), linear),
        Descriptor::SampledImage(counting(plane, 0.0)),
        Descriptor::Sampler(Sampler::default()),
        nearest(counting(image(View::D3, [2; 3]), 0.0)),
        nearest(counting(Image { layers: 12, ..image(View::CubeArray, [1; 3]) }, 0.0)),
        Descriptor::CombinedImageSampler(shadow.with_data(&[0.25f32, 0.75]), compare),
        Descriptor::UniformTexelBuffer(R32F, bytes(&[3f32, 4.0])),
        nearest(counting(Image { samples: 4, ..image(View::D2, [2, 2, 1]) }, 9.0)),
        Descriptor::StorageTexelBuffer(R32F, bytes(&[3f32, 0.0])),
        Descriptor::StorageImage(picture.with_data(&[1u8, 2, 3, 4, 0, 0, 0, 0])),
    ];
    let job = (0..).zip(descriptors).fold(Job::new(), |job, (at, one)| job.bind(0, at, one));
    let output = job.dispatch(&kernel, [1; 3])?;
    assert_eq!(output.binding::<f32>(0, 0), [10.5, 17.0, 5.0, 8.0, 0.0, 1.0, 4.0, 9.0]);
    assert_eq!(output.binding::<f32>(0, 9), [3.0, 6.0]);
    assert_eq!(output.binding::<u8>(0, 10), [1, 2, 3, 4, 4, 3, 2, 1]);
    Ok(())
}

#[test]
#[ignore = "needs the reference tools"]
fn a_triangle_is_drawn_through_a_geometry_shader() -> Outcome {
    let vertex = compile(
        "vert",
        "layout(location = 0) in vec2 position;
        layout(location = 3) in int number;
        layout(location = 0) out int passed;
        void main() { gl_Position = vec4(position, 0.5, 1); passed = number; }",
    );
    let geometry = compile(
        "geom",
        "layout(triangles) in;
        layout(triangle_strip, max_vertices = 3) out;
        layout(location = 0) in int passed[];
        layout(location = 0) flat out ivec3 numbers;
        layout(location = 1) out vec3 weights;
        void main() {
            for (int i = 0; i < 3; i++) {
                gl_Position = gl_in[i].gl_Position;
                numbers = ivec3(passed[0], passed[1], passed[2]);
                weights = mat3(1)[i];
                EmitVertex();
            }
        }",
    );
    let fragment = compile(
        "frag",
        "layout(location = 0) flat in ivec3 numbers;
        layout(location = 1) in vec3 weights;
        layout(input_attachment_index = 1, binding = 0) uniform subpassInput below;
        layout(location = 0) out vec4 colour;
        layout(location = 1) out ivec4 integers;
        void main() { colour = vec4(weights, subpassLoad(below).x); integers = ivec4(numbers, 1); }",
    );
    let draw = Draw::new(&vertex, &fragment)
        .geometry(&geometry)
        .attribute(0, Format::vector(Scalar::Float, 2), &[[-1f32, -1.0], [1.0, -1.0], [-1.0, 1.0]])
        .attribute(3, Format::vector(Scalar::Int, 1), &[-5, 6, 7]);
    let draw = Draw { size: [4, 4], targets: vec![Format::RGBA32F, Format::RGBA32I], ..draw };
    let below = counting(Image::new(View::D2, R32F, [4, 4, 1]), 20.0);
    let output = Job::new().bind(0, 0, Descriptor::InputAttachment(1, below)).draw(&draw)?;

    let colours = output.pixels::<[f32; 4]>(0);
    assert_eq!(colours[1], [0.5, 0.375, 0.125, 21.0]);
    assert_eq!(colours[15], [0.0; 4]);
    assert_eq!(output.pixels::<[i32; 4]>(1)[1], [-5, 6, 7, 1]);
    assert_eq!(output.get::<f32>(Place::Depth)[1], 0.5);
    Ok(())
}

#[test]
#[ignore = "needs the reference tools"]
fn a_failed_job_is_reported_and_the_next_one_runs() -> Outcome {
    let kernel = compile("comp", "layout(binding = 0) buffer B { uint n; }; void main() { n++; }");
    let job = Job::new().bind(0, 0, Descriptor::storage(&[1u32]));
    let error = job.dispatch(Shader { words: &kernel, entry: "absent" }, [1; 3]).unwrap_err();
    assert!(error.starts_with("lavapipe failed"), "{error}");
    assert_eq!(job.dispatch(&kernel, [1; 3])?.binding::<u32>(0, 0), [2]);
    Ok(())
}

#[test]
#[ignore = "needs the reference tools"]
fn a_store_is_seen_through_another_binding_of_its_buffer() -> Outcome {
    let kernel = compile(
        "comp",
        "layout(binding = 0) buffer A { uint a[2]; };
        layout(binding = 1) buffer B { uint b; };
        void main() { a[0] = 1; b = 2; a[1] = a[0]; }",
    );
    let job = Job::new().bind(0, 0, Descriptor::storage(&[0u32; 2]));
    let output = job.bind(0, 1, Descriptor::Alias(0, 0)).dispatch(&kernel, [1; 3])?;
    assert_eq!(output.binding::<u32>(0, 0), [2, 2]);
    Ok(())
}

/// Other seeds can fail through spirv-opt's own fault: after it unrolls `while (i++ < 1)`, `i` is 1.
#[test]
#[ignore = "needs the reference tools"]
fn random_programs_keep_their_results_through_spirv_opt() {
    testkit::for_each_except("programs_through_spirv_opt", programs::seeds(24), |seed| {
        let program = Program::new(seed);
        assert_eq!(program.source, Program::new(seed).source);
        testkit::validate(&program.compile(&[])?, program.env).unwrap();
        program.check(|words| Ok(testkit::opt(words, &["-O"])?))
    });
}

#[test]
#[ignore = "needs the reference tools"]
fn random_programs_notice_a_wrong_rewrite() {
    let notices = |seed| {
        let program = Program::new(seed);
        let verdict = program.check(|words| {
            let text = testkit::disassemble(words, &[])?.replace("OpBitwiseXor", "OpBitwiseOr");
            Ok(testkit::assemble(&text, program.env)?)
        });
        verdict.is_err_and(|error| error.to_string().starts_with("results differ"))
    };
    assert!((0..8).any(notices));
}

/// What the comparison says of two compute shaders that store to a block of mixed types.
fn verdict_on_stores(before: &str, after: &str) -> Result<(), String> {
    let [before, after] = [before, after].map(|stores| {
        let block = "struct Item { float x; uint n; };
            layout(binding = 0) buffer Data { uint n; float x; double d; mat3 m; Item items[]; };";
        compile("comp", &format!("{block} void main() {{ {stores}; }}"))
    });
    let stage = Stage::new(&before, &mut Rng::with_seed(0)).unwrap().unwrap();
    stage.compare(&stage.run(&before).unwrap(), &stage.run(&after).unwrap())
}

#[test]
#[ignore = "needs the reference tools"]
fn only_floats_have_a_tolerance() {
    for float in ["x", "d", "m[2][2]", "items[7].x"] {
        let verdict = |new| verdict_on_stores(&format!("{float} = 3"), &format!("{float} = {new}"));
        assert_eq!(verdict("3.0001"), Ok(()), "{float}");
        assert!(verdict("3.1").is_err() && verdict("1.0 / 0.0").is_err(), "{float}");
    }
    // As floats, these would be neighbours, two NaNs and two zeros.
    let pairs = [(0x4000_0000u32, 0x4000_0001u32), (u32::MAX, u32::MAX - 1), (0, 1 << 31)];
    for integer in ["n", "items[7].n"] {
        for (old, new) in pairs {
            let [old, new] = [old, new].map(|value| format!("{integer} = {value}u"));
            assert!(verdict_on_stores(&old, &new).is_err(), "{old} passes for {new}");
        }
    }
}

#[test]
#[ignore = "needs the reference tools"]
fn integer_outputs_of_a_draw_are_compared_exactly() -> Outcome {
    let corner = "gl_Position = vec4(gl_VertexIndex & 1, gl_VertexIndex & 2, 0.5, 1);";
    for (kind, rest) in [("vert", corner), ("frag", "")] {
        let [before, after] = [0x4000_0000, 0x4000_0001].map(|value| {
            let output = "layout(location = 0) out uint n;";
            compile(kind, &format!("{output} void main() {{ n = {value}u; {rest} }}"))
        });
        let stage = Stage::new(&before, &mut Rng::with_seed(0))?.unwrap();
        let expected = stage.run(&before)?;
        stage.compare(&expected, &stage.run(&before)?)?;
        assert!(stage.compare(&expected, &stage.run(&after)?).is_err(), "{kind}");
    }
    Ok(())
}

#[test]
#[ignore = "needs the reference tools"]
fn a_kernel_that_hangs_is_an_error_and_the_next_one_runs() -> Outcome {
    let waits_for_one = "OpCapability Addresses
        OpCapability Kernel
        OpMemoryModel Physical64 OpenCL
        OpEntryPoint Kernel %main \"main\"
        %void = OpTypeVoid
        %bool = OpTypeBool
        %uint = OpTypeInt 32 0
        %one = OpConstant %uint 1
        %pointer = OpTypePointer CrossWorkgroup %uint
        %signature = OpTypeFunction %void %pointer %uint
        %main = OpFunction %void None %signature
        %word = OpFunctionParameter %pointer
        %result = OpFunctionParameter %uint
        %entry = OpLabel
        OpBranch %wait
        %wait = OpLabel
        %seen = OpLoad %uint %word Volatile
        %is_one = OpIEqual %bool %seen %one
        OpBranchConditional %is_one %done %wait
        %done = OpLabel
        OpStore %word %result
        OpReturn
        OpFunctionEnd";
    let kernel = testkit::assemble(waits_for_one, "opencl1.2")?;
    let launch = |first| Launch::new([Argument::Buffer(vec![first, 5]), Argument::Word(9)]);
    let error = Launch { seconds: 2, ..launch(0) }.run(&kernel).unwrap_err();
    assert!(error.contains("did not end in time"), "{error}");
    assert_eq!(launch(1).run(&kernel)?, [[9, 5]]);
    Ok(())
}

#[test]
#[ignore = "needs the reference tools"]
fn random_kernels_notice_a_wrong_rewrite() {
    testkit::for_each(0..4, |seed| {
        let kernel = Kernel::new(seed);
        assert_eq!(kernel.source, Kernel::new(seed).source);
        let words = kernel.assemble()?;
        let expected = kernel.run(&words)?;
        kernel.expect(&expected, &words)?;
        let wrong = kernel.source.replace("OpConstant %uint 31\n", "OpConstant %uint 33\n");
        let verdict = kernel.expect(&expected, &testkit::assemble(&wrong, "opencl2.0")?);
        assert!(verdict.unwrap_err().to_string().starts_with("results differ"));
        Ok(())
    });
}
