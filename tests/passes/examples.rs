//! The examples that are passes, judged by `spirv-val` and on lavapipe.

// Their `main` functions are not called here.
#![allow(dead_code)]

#[path = "../../examples/bounds_check.rs"]
mod bounds_check;
#[path = "../../examples/coverage.rs"]
mod coverage;
#[path = "../../examples/lower/main.rs"]
mod lower;
#[path = "../../examples/peephole.rs"]
mod peephole;

use crate::sketch;
use serde_json::json;
use spvgen::pass::Pipeline;
use spvgen::{ErrorKind, Module, Op, Result};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use testkit::vulkan::{Descriptor, Job};
use testkit::{self, Outcome, corpus};

fn check_bounds(module: &mut Module) -> Result<()> {
    Pipeline::new().then(bounds_check::BoundsCheck).run(module).map(drop)
}

fn sweep(with_kernels: bool, pass: fn(&mut Module) -> Result<()>) {
    let changed = AtomicUsize::new(0);
    testkit::for_each(corpus::valid().filter(|entry| with_kernels || !entry.kernel), |entry| {
        let mut module = Module::from_words(&entry.words)?;
        pass(&mut module)?;
        let words = module.to_words()?;
        changed.fetch_add(usize::from(words != entry.words), Relaxed);
        Ok(entry.validate(&words)?)
    });
    println!("{:?}: changed {changed:?}", std::thread::current().name());
    assert!(changed.into_inner() > 0);
}

#[test]
#[ignore = "needs the corpus and the reference tools"]
fn peephole_keeps_the_corpus_valid() {
    sweep(true, peephole::use_reciprocals);
}

#[test]
#[ignore = "needs the corpus and the reference tools"]
fn bounds_check_keeps_the_corpus_valid() {
    sweep(true, check_bounds);
}

#[test]
#[ignore = "needs the corpus and the reference tools"]
fn coverage_keeps_the_corpus_valid() {
    sweep(false, |module| coverage::count_blocks(module).map(drop));
}

#[test]
fn peephole_respects_no_contraction() -> Result<()> {
    let mut module = sketch(
        "OpDecorate %exact NoContraction; %x = OpUndef %v2f32
        %exact = OpFDiv %v2f32 %x %uv; %loose = OpFDiv %v2f32 %x %uv; %sum = OpFAdd %v2f32 %exact %loose",
    );
    peephole::use_reciprocals(&mut module)?;
    let [exact, product] = module.by_name("sum").unwrap().views_of(Op::FAdd).unwrap();
    let [_, reciprocal] = product.views_of(Op::FMul).unwrap();
    assert!(exact.op() == Op::FDiv && reciprocal.arg(0).unwrap().equals_float(1.0));
    module.verify()
}

fn compile(body: &str, env: &str) -> Outcome<Module> {
    let source = format!("#version 460\n{body}");
    Ok(Module::from_words(&testkit::glslang(&source, "comp", &["--target-env", env])?)?)
}

/// Robust access only stops what leaves the buffer. Index -1 lands on the member before the array.
#[test]
#[ignore = "needs the reference tools"]
fn bounds_check_stops_what_robust_access_lets_through() -> Outcome {
    let source = "layout(binding = 0) buffer Data { uint secret; uint items[]; } data[2];
        layout(binding = 1) buffer Seen { uint seen; };
        layout(push_constant) uniform Push { int index; };
        void main() { seen = data[0].items[index]; data[0].items[index] = 99; }";
    for env in ["vulkan1.0", "vulkan1.2"] {
        let mut module = compile(source, env)?;
        let plain = module.to_words()?;
        check_bounds(&mut module)?;
        let checked = module.to_words()?;
        testkit::validate(&checked, env)?;
        let run = |words: &[u32], index: i32| -> Outcome<(Vec<u32>, u32)> {
            let buffers =
                [Descriptor::storage(&[7u32, 10, 11, 12]), Descriptor::storage(&[0u32; 9])];
            let job = Job::new().bind_array(0, 0, buffers).bind(0, 1, Descriptor::storage(&[5u32]));
            let output = job.push_constants(&[index]).dispatch(words, [1; 3])?;
            Ok((output.binding(0, 0), output.binding(0, 1)[0]))
        };
        assert_eq!(run(&checked, 0)?, (vec![7, 99, 11, 12], 10));
        assert_eq!(run(&checked, 2)?, (vec![7, 10, 11, 99], 12));
        assert_eq!(run(&plain, -1)?, (vec![99, 10, 11, 12], 7));
        for index in [-1, 3] {
            assert_eq!(run(&checked, index)?, (vec![7, 10, 11, 12], 0));
        }
    }
    Ok(())
}

#[test]
#[ignore = "needs the reference tools"]
fn bounds_check_leaves_out_the_checks_that_cannot_fail() -> Outcome {
    let guards = |statement: &str| -> Outcome<usize> {
        let source = format!(
            "layout(local_size_x = 8) in; shared uint tile[8];
            layout(binding = 0) buffer A {{ int n; uint table[16]; uint items[]; }};
            layout(binding = 1) buffer B {{ uint others[]; }};
            void main() {{ {statement} }}"
        );
        let mut module = compile(&source, "vulkan1.2")?;
        Pipeline::new()
            .then(spvgen::opt::pass("promote", &Default::default())?)
            .run(&mut module)?;
        let count = |module: &Module| module.insts().filter(|own| own.op().is_merge()).count();
        let before = count(&module);
        check_bounds(&mut module)?;
        testkit::validate(&module.to_words()?, "vulkan1.2")?;
        Ok(count(&module) - before)
    };
    for (statement, expected) in [
        ("table[n & 15] = 1;", 0),
        ("table[n & 16] = 1;", 1),
        ("tile[gl_LocalInvocationID.x] = 1;", 0),
        ("tile[gl_LocalInvocationID.x + 1] = 1;", 1),
        ("for (int i = 0; i < 8; i++) table[2 * i + 1] = 1;", 0),
        ("for (int i = 0; i <= 8; i++) table[2 * i] = 1;", 1),
        ("for (int i = 0; i < items.length(); i++) items[i] = 1;", 0),
        ("for (int i = n; i < items.length(); i++) items[i] = 1;", 1),
        ("for (int i = 0; i < items.length(); i++) others[i] = 1;", 1),
    ] {
        assert_eq!(guards(statement)?, expected, "{statement}");
    }
    Ok(())
}

#[test]
fn bounds_check_reads_a_narrow_index_as_signed() -> Result<()> {
    let mut module = sketch(
        "%length = OpConstant %u32 256; %Tile = OpTypeArray %u32 %length; %free = OpUndef %u8
        %shared = OpTypePointer Workgroup %Tile; %tile = OpVariable %shared Workgroup
        %word = OpTypePointer Workgroup %u32; %at = OpAccessChain %word %tile %free; OpStore %at %c1",
    );
    check_bounds(&mut module)?;
    let count = |op| module.insts().filter(|own| own.op() == op).count();
    assert_eq!([Op::SConvert, Op::BranchConditional].map(count), [1, 1]);
    Ok(())
}

#[test]
#[ignore = "needs the reference tools"]
fn bounds_check_gives_zero_for_types_without_a_null_constant() -> Outcome {
    let source = "#extension GL_EXT_shader_16bit_storage : require
        #extension GL_EXT_buffer_reference : require
        #extension GL_EXT_buffer_reference_uvec2 : require
        layout(buffer_reference) buffer Far { uint value; };
        struct Link { Far ends[2]; uint tag; };
        layout(binding = 0) buffer A { int16_t shorts[]; };
        layout(binding = 1) buffer B { f16vec2 halves[]; };
        layout(binding = 2) buffer C { Link links[]; };
        layout(binding = 3) buffer Seen { int index; int seen[4]; };
        void main() {
            Link link = links[index];
            seen = int[](int(shorts[index]), int(vec2(halves[index]).y), int(link.tag), int(uvec2(link.ends[1]).x));
        }";
    let mut module = compile(source, "vulkan1.2")?;
    check_bounds(&mut module)?;
    let words = module.to_words()?;
    testkit::validate(&words, "vulkan1.2")?;
    assert_eq!(module.insts().filter(|inst| inst.op() == Op::Phi).count(), 3);
    let job = Job::new()
        .bind(0, 0, Descriptor::storage(&[-5i16, 1]))
        .bind(0, 1, Descriptor::storage(&[0u16, 0x4000]))
        .bind(0, 2, Descriptor::storage(&[1u32, 0, 8, 0, 3, 0]));
    for (index, expected) in [(0, [-5, 2, 3, 8]), (2, [0; 4])] {
        let job = job.clone().bind(0, 3, Descriptor::storage(&[index, 9, 9, 9, 9]));
        assert_eq!(job.dispatch(&words, [1; 3])?.binding::<i32>(0, 3)[1..], expected);
    }
    Ok(())
}

#[test]
#[ignore = "needs the reference tools"]
fn bounds_check_handles_a_store_in_a_loop_header() -> Outcome {
    let mut module = Module::from_words(&corpus::case("store_in_loop_header").words)?;
    check_bounds(&mut module)?;
    let output = Job::new()
        .bind(0, 0, Descriptor::storage(&[9u32; 4]))
        .dispatch(&module.to_words()?, [1; 3])?;
    assert_eq!(output.binding::<u32>(0, 0), [4, 1, 2, 3]);
    Ok(())
}

#[test]
#[ignore = "needs the reference tools"]
fn coverage_counts_each_block() -> Outcome {
    let source = "layout(local_size_x = 4) in; layout(binding = 0) buffer Data { uint total; };
        void add() { atomicAdd(total, 1); }
        void main() { for (uint i = 0; i < gl_LocalInvocationIndex; i++) if (i == 1) add(); }";
    for env in ["vulkan1.0", "vulkan1.2"] {
        let mut module = compile(source, env)?;
        let counters = coverage::count_blocks(&mut module)?;
        let zeros = vec![0u32; counters.blocks.len()];
        let job = Job::new().bind(0, 0, Descriptor::storage(&[0u32]));
        let output = job
            .bind(counters.set, 0, Descriptor::storage(&zeros))
            .dispatch(&module.to_words()?, [1; 3])?;
        // Entry, header, test, body, arm, merge, continue, exit, and the callee.
        assert_eq!(output.binding::<u32>(1, 0), [4, 10, 10, 6, 2, 6, 6, 4, 2]);
        assert_eq!(output.binding::<u32>(0, 0), [2]);
    }
    Ok(())
}

#[test]
fn lower_keeps_ids_and_offsets_aliases_structs_and_expands_nulls() -> Outcome {
    let words = sketch(
        "%pair = OpTypeArray %v2f32 %c2; %First = OpTypeStruct %u32 %pair; %Twin = OpTypeStruct %u32 %pair
        %Other = OpTypeStruct %i32 %pair; OpMemberDecorate %Twin 0 Offset 0; OpMemberDecorate %Twin 1 Offset 8
        %none = OpConstantNull %pair; %mixed = OpConstantComposite %First %c3 %none",
    )
    .to_words()?;
    let mut module = Module::from_words(&words)?;
    let program = serde_json::to_value(lower::lower(&mut module)?)?;
    let id = |name| module.by_name(name).unwrap().id().unwrap();
    let alias = |name| program["types"][id(name).to_string()]["alias_of"].clone();
    assert_eq!(
        ["First", "Twin", "Other"].map(alias),
        [json!(null), json!(id("First")), json!(null)]
    );
    let mixed = &program["constants"][id("mixed").to_string()];
    assert_eq!(mixed["scalars"], json!([3, 0, 0, 0, 0]));
    assert_eq!(words[mixed["word"].as_u64().unwrap() as usize + 2], id("mixed"));
    assert!(module.to_words()? == words);

    let mut huge = sketch(
        "%many = OpConstant %u32 4000000000; %huge = OpTypeArray %u32 %many; %z = OpConstantNull %huge",
    );
    let error = lower::lower(&mut huge).unwrap_err().to_string();
    assert!(
        error.starts_with("pass lower: ") && error.contains("cannot represent more than"),
        "{error}"
    );
    Ok(())
}

#[test]
#[ignore = "needs the corpus and the reference tools"]
fn lower_takes_the_corpus_or_says_what_it_cannot_represent() {
    testkit::for_each_except("lower", corpus::valid(), |entry| {
        let mut module = Module::from_words(&entry.words)?;
        let program = lower::lower(&mut module)
            .inspect_err(|error| assert_eq!(error.kind(), ErrorKind::Unsupported, "{error}"))?;
        assert_eq!(program.types.len(), module.types().count());
        Ok(())
    });
}
