//! Whatever reads can be analysed, and verified in any environment, without a panic, and each fault has a rule.

#![no_main]

use spvgen::verify::Options;
use spvgen::{Module, Target};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(module) = Module::from_bytes(bytes) else { return };
    let relaxed =
        Options::any_device().before_hlsl_legalization(true).relax_struct_store(true).lint(true);
    for target in [Target::default(), Target::VULKAN_1_0, Target::VULKAN_1_4, Target::OPENCL_2_2] {
        for options in [&Options::new(), &relaxed] {
            let report = module.verify_with(&target, options);
            assert!(
                report.faults().iter().chain(report.warnings()).all(|own| own.rule().is_some())
            );
        }
    }
    for function in module.functions() {
        module.analysis::<spvgen::analysis::Ranges>(function.handle());
    }
    module.module_analysis::<spvgen::analysis::Uniformity>();
});

libfuzzer_sys::fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| {
    testkit::damage::damage_bytes(bytes, size, most, seed)
});
