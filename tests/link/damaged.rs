//! Modules whose operands name the wrong things get a result or an error, never a panic.

use crate::case;
use spvgen::Module;
use spvgen::link::{Library, Linker};
use spvgen::spv::StorageClass;
use testkit::Rng;

const ROUNDS: usize = 60;

const SAMPLING: &str = r#"OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint Vertex %main "main" %out %in
    OpDecorate %out Location 0
    OpDecorate %in Location 0
    OpDecorate %images Binding 0
    %void = OpTypeVoid
    %float = OpTypeFloat 32
    %uint = OpTypeInt 32 0
    %one = OpConstant %uint 1
    %float4 = OpTypeVector %float 4
    %image = OpTypeImage %float 2D 0 0 0 1 Unknown
    %combined = OpTypeSampledImage %image
    %array = OpTypeArray %combined %one
    %to_array = OpTypePointer UniformConstant %array
    %to_one = OpTypePointer UniformConstant %combined
    %output = OpTypePointer Output %float4
    %input = OpTypePointer Input %float4
    %images = OpVariable %to_array UniformConstant
    %out = OpVariable %output Output
    %in = OpVariable %input Input
    %plain = OpTypeFunction %void
    %taking = OpTypeFunction %void %to_one
    %sample = OpFunction %void None %taking
    %pointer = OpFunctionParameter %to_one
    %begin = OpLabel
    %both = OpLoad %combined %pointer
    %at = OpLoad %float4 %in
    %texel = OpImageSampleExplicitLod %float4 %both %at Lod %one
    OpStore %out %texel
    OpReturn
    OpFunctionEnd
    %main = OpFunction %void None %plain
    %start = OpLabel
    %first = OpAccessChain %to_one %images %one
    %call = OpFunctionCall %void %sample %first
    OpReturn
    OpFunctionEnd"#;

fn exercise(module: Module, sound: &Module) {
    let write = |module: Module| module.to_words();
    let _ = module.reflect();
    let linker = Linker::new().allow_partial_linkage(true).module("a", &module);
    let _ = linker.link().and_then(write);
    let _ = linker.module("b", sound).link().and_then(write);
    let mut edited = module.clone();
    for entry in module.entry_points() {
        let _ = module.extract_entry_point(entry.inst()).and_then(write);
        let _ = edited.remove_unread_outputs(entry.inst(), &[]);
        let _ = edited.remove_unused_inputs(entry.inst());
    }
    let _ = edited.remap_locations(StorageClass::Output, |_, old| !old);
    let _ = edited.split_combined_samplers(|_, set, binding| (set, binding));
    edited.assert_consistent();
    let (library, mut dest) = (Library::new(module), sound.clone());
    let mut importer = library.importer();
    for function in library.module().functions() {
        let _ = importer.import(&mut dest, function.handle());
    }
    dest.assert_consistent();
    dest.to_words().expect("a failed import leaves nothing unfinished");
}

#[test]
fn wrong_operands_never_panic() {
    let stems = [
        "decoration_groups",
        "extinst_forward_refs",
        "forward_pointer_cycle",
        "library_for_import",
        "line_odd_places",
        "nonsemantic_everywhere",
        "twin_types",
    ];
    let (mut rng, mut readable) = (Rng::with_seed(8), 0);
    for sound in stems.map(case).into_iter().chain([Module::from_text(SAMPLING).unwrap()]) {
        let words = sound.to_words().unwrap();
        for _ in 0..ROUNDS {
            let mut words = words.clone();
            for _ in 0..rng.usize(1..8) {
                let at = rng.usize(5..words.len());
                if words[at] < sound.bound() {
                    words[at] = rng.u32(1..sound.bound());
                }
            }
            if let Ok(module) = Module::from_words(&words) {
                readable += 1;
                exercise(module, &sound);
            }
        }
    }
    assert!(readable > ROUNDS);
}
