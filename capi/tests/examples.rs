//! Runs the examples in the folder `SPVGEN_EXAMPLES`, and judges what they write from outside.
//! `.ci/capi` builds them.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use testkit::tools::validate;
use testkit::vulkan::{Descriptor, Job};

type Outcome = Result<(), Box<dyn std::error::Error>>;

fn run(example: &str, input: Option<&Path>, output: &Path) -> Output {
    let folder = std::env::var_os("SPVGEN_EXAMPLES")
        .expect("set SPVGEN_EXAMPLES to the examples' build folder");
    let mut command = Command::new(PathBuf::from(folder).join(example));
    command.args(input).arg("-o").arg(output).output().expect(example)
}

/// What an example writes and prints.
fn result_of(example: &str, input: Option<&[u32]>) -> (Vec<u32>, String) {
    let folder = tempfile::tempdir().unwrap();
    let [from, to] = ["in.spv", "out.spv"].map(|name| folder.path().join(name));
    std::fs::write(&from, testkit::to_bytes(input.unwrap_or_default())).unwrap();
    let output = run(example, input.map(|_| from.as_path()), &to);
    assert!(output.status.success(), "{example}: {}", String::from_utf8_lossy(&output.stderr));
    (testkit::to_words(&std::fs::read(to).unwrap()), String::from_utf8(output.stdout).unwrap())
}

fn shader() -> Vec<u32> {
    testkit::to_words(&std::fs::read(testkit::path("examples/shader.spv")).unwrap())
}

fn collatz_steps(start: u32) -> u32 {
    let next = |n: &u32| Some(if n.is_multiple_of(2) { n / 2 } else { 3 * n + 1 });
    std::iter::successors(Some(start), next).take_while(|n| *n > 1).count() as u32
}

/// Runs a recompiled shader on 128 invocations, checks its results, and gives its counters.
fn run_collatz(words: &[u32]) -> Result<Vec<u32>, String> {
    validate(words, "vulkan1.1")?;
    let inputs: Vec<u32> = (0..100).collect();
    let job = Job::new().bind(0, 0, Descriptor::storage(&inputs)).bind(
        1,
        0,
        Descriptor::storage(&[0u32; 64]),
    );
    let output = job.dispatch(words, [2, 1, 1])?;
    assert_eq!(
        output.binding::<u32>(0, 0),
        inputs.into_iter().map(collatz_steps).collect::<Vec<_>>()
    );
    Ok(output.binding(1, 0))
}

#[test]
#[ignore = "needs the built examples and the reference tools"]
fn optimize_writes_what_rust_does_and_prints_the_bindings() -> Outcome {
    let (words, printed) = result_of("optimize", Some(&shader()));
    validate(&words, "vulkan1.0")?;
    let mut module = spvgen::Module::from_words(&shader())?;
    spvgen::opt::Recipe::parse(["-O"])?.run(&mut module)?;
    assert!(words == module.to_words()? && words != shader());
    let expected = [
        "set 0, binding 0: COMBINED_IMAGE_SAMPLER albedo",
        "set 0, binding 1: UNIFORM_BUFFER light",
    ];
    assert_eq!(printed.lines().collect::<Vec<_>>(), expected);
    Ok(())
}

#[test]
#[ignore = "needs the built examples and the reference tools"]
fn the_recompiled_shader_computes_the_guests_results() -> Outcome {
    Ok(run_collatz(&result_of("recompiler", None).0).map(drop)?)
}

#[test]
#[ignore = "needs the built examples and the reference tools"]
fn the_pass_counts_blocks_and_keeps_the_results() -> Outcome {
    validate(&result_of("pass", Some(&shader())).0, "vulkan1.0")?;
    let (words, printed) = result_of("pass", Some(&result_of("recompiler", None).0));
    assert!(printed.starts_with("set 1, binding 0: "), "{printed}");
    let counters = run_collatz(&words)?;
    assert_eq!(counters[..2], [128, 100], "all enter, and those with a number go on");
    Ok(())
}

#[test]
#[ignore = "needs the built examples"]
fn bad_files_are_reported() {
    let folder = tempfile::tempdir().unwrap();
    let (good, output) = (testkit::path("examples/shader.spv"), folder.path().join("out.spv"));
    let (absent, text) = (folder.path().join("absent/file"), testkit::path("README.md"));
    for example in ["optimize", "pass"] {
        for (input, output) in
            [(&*absent, &output), (&text, &output), (folder.path(), &output), (&good, &absent)]
        {
            let result = run(example, Some(input), output);
            assert_eq!(result.status.code(), Some(1), "{example} {input:?}");
            assert!(!result.stderr.is_empty() && !output.exists());
        }
    }
}
