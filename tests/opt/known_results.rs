//! The modules of `inputs/` give the results worked out for them, as written and optimised.
//! Line 1 of each names its environment, and line 2 the trap that it sets.

use crate::optimised;
use testkit::opencl::{Argument, Launch};
use testkit::vulkan::{Descriptor, Job};
use testkit::{Outcome, assemble, for_each, uniformity, validate};

/// Checks the module as written, after each pipeline, and after each pass alone.
fn check(text: &str, expected: &[u32], run: impl Fn(&[u32]) -> Outcome<Vec<u32>> + Sync) {
    let env = text.lines().next().and_then(|line| line.strip_prefix("; target-env: ")).unwrap();
    let written = assemble(text, env).unwrap();
    assert_eq!(run(&written).unwrap(), expected, "before optimising");
    let passes = crate::faithful_passes();
    for_each(["-O", "-Os"].into_iter().chain(passes), |steps| {
        let words = optimised(&written, steps)?;
        if words != written {
            validate(&words, env)?;
            assert_eq!(run(&words)?, expected);
        }
        Ok(())
    });
}

/// What each of 16 invocations wrote to its own 64 words at binding 1.
fn first_of_each_invocation(job: Job, words: &[u32]) -> Outcome<Vec<u32>> {
    let job = job.bind(0, 0, Descriptor::storage(&[0u32; 4096]));
    let output = job.bind(0, 1, Descriptor::storage(&[0u32; 4096])).dispatch(words, [1; 3])?;
    Ok(output.binding(0, 1).into_iter().step_by(64).take(16).collect())
}

/// Only the first subgroup takes turns, and lavapipe's have at least four invocations.
#[test]
#[ignore = "needs the reference tools"]
fn a_waterfall_loop_takes_turns() {
    check(include_str!("inputs/waterfall_turns.spvasm"), &[1, 2, 3, 4], |words| {
        Ok(first_of_each_invocation(Job::new(), words)?[..4].to_vec())
    });
}

#[test]
#[ignore = "needs the reference tools"]
fn each_invocation_indexes_its_copy_of_push_constants() {
    let table = [11, 22, 33, 44];
    check(include_str!("inputs/push_constant_copy.spvasm"), &table.repeat(4), |words| {
        uniformity::check_push_constant_indices(words)?;
        first_of_each_invocation(Job::new().push_constants(&table), words)
    });
}

#[test]
#[ignore = "needs the reference tools"]
fn each_invocation_indexes_its_copy_of_a_descriptor_array() {
    let values = [11, 22];
    let job = Job::new().bind(0, 1, Descriptor::storage(&[0u32; 8]));
    let job = job.bind_array(0, 2, values.map(|value| Descriptor::uniform(&[value; 4])));
    check(include_str!("inputs/array_from_descriptors.spvasm"), &values.repeat(4), |words| {
        Ok(job.dispatch(words, [1; 3])?.binding(0, 1))
    });
}

/// Work groups run in order, so the result is that of the last.
#[test]
#[ignore = "needs the reference tools"]
fn an_array_of_the_members_of_a_block_can_be_indexed() {
    let job = Job::new().bind(0, 0, Descriptor::uniform(&[11, 22, 0, 0]));
    let job = job.bind(0, 1, Descriptor::storage(&[0u32]));
    check(include_str!("inputs/struct_as_array_copy.spvasm"), &[11, 22], |words| {
        let last = |groups| Ok(job.dispatch(words, [groups, 1, 1])?.binding::<u32>(0, 1)[0]);
        [1, 2].into_iter().map(last).collect()
    });
}

#[test]
#[ignore = "needs the reference tools"]
fn a_loop_with_two_entries_counts_to_its_end() {
    let launch = Launch::new([Argument::Buffer(vec![0])]);
    check(include_str!("inputs/kernel_irreducible.spvasm"), &[5], |words| {
        Ok(launch.run(words)?.concat())
    });
}

#[test]
#[ignore = "needs the reference tools"]
fn a_pointer_steps_from_one_element_to_the_next() {
    check(include_str!("inputs/element_pointer_arithmetic.spvasm"), &[11, 22], |words| {
        let launch = |step| Launch::new([Argument::Buffer(vec![0]), Argument::Word(step)]);
        [0, 1].into_iter().map(|step| Ok(launch(step).run(words)?[0][0])).collect()
    });
}
