//! Any flow graph becomes a valid one that does the same, and no module makes the pass panic.

#![no_main]

use spvgen::Module;
use spvgen::opt::{self, Options};
use spvgen::pass::Pipeline;
use testkit::{flow, trace};

fn run(module: &mut Module, pass: &str) -> spvgen::Result<()> {
    Pipeline::new().then(opt::pass(pass, &Options::new())?).run(module).map(drop)
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(mut module) = Module::from_bytes(bytes) {
        _ = run(&mut module, "structurize");
        return;
    }
    let original = Module::from_words(&flow::lawless(bytes)).expect("it reads");
    let mut module = original.clone();
    if bytes.len() % 2 == 0 {
        run(&mut module, "promote").expect("variables become phis");
    }
    run(&mut module, "structurize").expect("any graph can be structured");
    module.verify().expect("the result is valid");
    trace::compare(&original, &module).expect("it does the same");
});
