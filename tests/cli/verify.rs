//! `spvgen verify`.

use crate::{Sandbox, TEXT};

#[test]
fn faults_fail_and_warnings_do_not() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run("verify a.spv").ok(), "");
    sandbox.run("verify a.spv --target-env vulkan1.0").fails(1, "too new");

    sandbox
        .write("cubes.spvasm", format!("{TEXT}%cubes = OpTypeImage %float Cube 0 1 0 1 Unknown"));
    assert!(sandbox.run("verify cubes.spvasm").ok().contains("SampledCubeArray"));

    sandbox.write("two.spvasm", format!("{TEXT}%again = OpTypeFloat 32\n%long = OpTypeInt 64 0"));
    let run = sandbox.run("verify two.spvasm");
    assert_eq!(run.fails(1, "Int64").stderr.matches("error: two.spvasm: word").count(), 2);

    sandbox.write("late.spvasm", format!("{TEXT}OpCapability Int64"));
    sandbox.run("verify late.spvasm").fails(1, "out of order");
}
