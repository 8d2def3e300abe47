//! The example `semantic_library`.

#[path = "../../examples/semantic_library/guest.rs"]
mod guest;
#[path = "../../examples/semantic_library/recompile.rs"]
mod recompile;

use crate::count;
use spvgen::{Op, opt};
use testkit::vulkan::{Descriptor, Job};

#[test]
#[ignore = "needs SPIRV-Tools and lavapipe"]
fn the_guest_program_computes_its_function() {
    let mut module = recompile::Semantics::load().unwrap().translate(guest::PROGRAM).unwrap();
    assert!(module.by_name("scc").is_none() && module.by_name("guest_scc").unwrap().is_used());
    let inputs: Vec<f32> = (0..100u8).map(|i| f32::from(i) / 2.0 - 3.0).collect();
    for optimizes in [false, true] {
        if optimizes {
            opt::optimize(&mut module, &opt::Options::new()).unwrap();
        }
        assert_eq!(count(&module, Op::Function) == 1, optimizes);
        let words = module.to_words().unwrap();
        testkit::validate(&words, "vulkan1.1").unwrap();
        let job = Job::new().bind(0, 0, Descriptor::storage(&inputs));
        let outputs = job.dispatch(&words, [2, 1, 1]).unwrap().binding::<f32>(0, 0);
        assert_eq!(outputs.len(), inputs.len());
        for (x, y) in inputs.iter().zip(outputs) {
            let expected = if *x < 10.0 { x * x + x + 10.0 } else { x.sqrt() };
            assert!((y - expected).abs() < 1e-5, "{x} gives {y}, not {expected}");
        }
    }
}

#[test]
#[ignore = "needs glslang"]
fn the_library_is_compiled_from_its_source() {
    let source = include_str!("../../examples/semantic_library/semantics.comp");
    let words = testkit::glslang(source, "comp", &["--target-env", "vulkan1.1", "--keep-uncalled"]);
    let binary = include_bytes!("../../examples/semantic_library/semantics.spv");
    assert_eq!(words.unwrap(), testkit::to_words(binary));
}
