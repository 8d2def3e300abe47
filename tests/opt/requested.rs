//! What the passes that run only on request compute, on a driver.

use crate::with_flags;
use testkit::programs::{Program, seeds};
use testkit::vulkan::{Descriptor, Job};
use testkit::{Outcome, for_each};

/// Runs `body` in eight invocations after `flags`, and gives the words of `r`.
fn results(declarations: &str, body: &str, flags: &[&str], job: Job) -> Outcome<Vec<u32>> {
    let source = format!(
        "#version 450\n{declarations}\nlayout(local_size_x = 8) in; layout(binding = 0) buffer R {{ uint r[]; }};
        void main() {{ uint me = gl_LocalInvocationIndex; {body} }}"
    );
    let words =
        with_flags(&testkit::glslang(&source, "comp", &["--target-env", "vulkan1.1"])?, flags)?;
    testkit::validate(&words, "vulkan1.1")?;
    Ok(job.bind(0, 0, Descriptor::storage(&[0u32; 8])).dispatch(&words, [1, 1, 1])?.binding(0, 0))
}

#[test]
#[ignore = "needs the reference tools"]
fn random_programs_compute_the_same() {
    let lists: [&[&str]; 3] = [
        &[
            "--ssa-rewrite",
            "--graphics-robust-access",
            "--loop-invariant-code-motion",
            "--reduce-load-size=2",
        ],
        &[
            "-O",
            "--loop-invariant-code-motion",
            "--graphics-robust-access",
            "--workaround-1209",
            "--canonicalize-ids",
        ],
        &[
            "--replace-desc-array-access-using-var-index",
            "--upgrade-memory-model",
            "--legalize-hlsl",
        ],
    ];
    for_each(seeds(48), |seed| {
        let mut program = if seed % 2 == 0 { Program::new(seed) } else { Program::divergent(seed) };
        // The memory model needs it.
        if seed % 3 == 2 && program.env == "vulkan1.0" {
            program.env = "vulkan1.1";
        }
        program.check(|words| Ok(with_flags(words, lists[seed as usize % 3])?))
    });
}

#[test]
#[ignore = "needs the reference tools"]
fn an_index_out_of_range_reads_the_nearest_element() {
    let job = Job::new().bind(0, 1, Descriptor::storage(&[10u32, 20, 30]));
    let body = "int i = int(me) - 2; uint own[2] = uint[](1, 2); own[me / 8] += 0; r[me] = a[i] + own[i] + uvec2(100, 200)[i];";
    let found = results(
        "layout(binding = 1) buffer A { uint a[]; };",
        body,
        &["--graphics-robust-access"],
        job,
    );
    assert_eq!(found.unwrap(), [111, 111, 111, 222, 232, 232, 232, 232]);
}

#[test]
#[ignore = "needs the reference tools"]
fn split_and_flattened_descriptors_are_at_their_new_bindings() {
    let (buffers, body) = (
        "layout(binding = 1) buffer A { uint value; } a[2][3];",
        "for (uint i = 0; i < 6; i++) if (i == me) r[me] = a[i / 3][i % 3].value;",
    );
    let each = || (1..=6u32).map(|own| Descriptor::storage(&[own]));
    let flat =
        results(buffers, body, &["--legalize-multidim-array"], Job::new().bind_array(0, 1, each()));
    assert_eq!(flat.unwrap(), [1, 2, 3, 4, 5, 6, 0, 0]);
    let job = each().zip(1..).fold(Job::new(), |job, (own, binding)| job.bind(0, binding, own));
    let split = results(
        buffers,
        body,
        &["--replace-desc-array-access-using-var-index", "--descriptor-scalar-replacement"],
        job,
    );
    assert_eq!(split.unwrap(), [1, 2, 3, 4, 5, 6, 0, 0]);
}

#[test]
#[ignore = "needs the reference tools"]
fn relaxed_operations_round_to_sixteen_bits() {
    let body = "float sum = 2048.0; for (uint i = 0; i < me; i++) sum += 1.0; r[me] = uint(sum + (mat2(2.0) * vec2(me)).y);";
    let flags = ["--ssa-rewrite", "--relax-float-ops", "--convert-relaxed-to-half"];
    assert_eq!(
        results("", body, &flags, Job::new()).unwrap(),
        Vec::from_iter((0..8).map(|me| 2048 + 2 * me))
    );
    assert_eq!(
        results("", body, &flags[..1], Job::new()).unwrap(),
        Vec::from_iter((0..8).map(|me| 2048 + 3 * me))
    );
}

/// The expected values follow the pseudocode of the extensions, and Vulkan's table of cube faces.
#[test]
#[ignore = "needs the reference tools"]
fn amd_instructions_compute_what_their_specifications_say() {
    let extensions = [
        "AMD_shader_ballot",
        "AMD_gcn_shader",
        "AMD_shader_trinary_minmax",
        "ARB_gpu_shader_int64",
    ];
    let extensions: String =
        extensions.iter().map(|own| format!("#extension GL_{own} : require\n")).collect();
    let directions = "vec3 d = vec3[](vec3(4, 1, 2), vec3(-4, 1, 2), vec3(1, 4, 2), vec3(1, -4, 2), vec3(1, 2, 4), vec3(1, 2, -4), vec3(4), vec3(4, 4, 0))[me];";
    for (body, expected) in [
        (
            "if (me != 2) r[me] = swizzleInvocationsAMD(me + 1, uvec4(2, 0, 1, 1));",
            [0, 1, 0, 2, 7, 5, 6, 6],
        ),
        (
            "r[me] = swizzleInvocationsMaskedAMD(uvec2(me), uvec3(5, 2, 1)).y;",
            [3, 2, 3, 2, 7, 6, 7, 6],
        ),
        ("r[me] = writeInvocationAMD(me, 9u, 3u);", [0, 1, 2, 9, 4, 5, 6, 7]),
        ("r[me] = mbcntAMD(0x55ul);", [0, 1, 1, 2, 2, 3, 3, 4]),
        ("r[me] = addInvocationsInclusiveScanNonUniformAMD(me);", [0, 1, 3, 6, 10, 15, 21, 28]),
        (
            "r[me] = mid3(me, 5u, 2u) * 100 + min3(int(me) - 3, 2, 9) + uint(max3(float(me), 4.0, 1.0)) * 10;",
            [237, 238, 239, 340, 441, 552, 562, 572],
        ),
        ("r[me] = uint(cubeFaceIndexAMD(d));", [0, 1, 2, 3, 4, 5, 4, 2]),
        ("r[me] = uint(dot(cubeFaceCoordAMD(d), vec2(80, 8)));", [23, 63, 56, 52, 52, 32, 80, 84]),
    ] {
        assert_eq!(
            results(&extensions, &format!("{directions}{body}"), &["--amd-ext-to-khr"], Job::new())
                .unwrap(),
            expected,
            "{body}"
        );
    }
}
