//! The builder, its generated methods, and the examples that use it.

mod errors;
mod examples;
mod exits;
mod flow;
mod globals;
mod guarantees;
mod methods;
mod misuse;
mod repeats;
mod retype;
mod values;

use spvgen::spv::BuiltIn;
use spvgen::verify::Options;
use spvgen::{Binding, Builder, Inst, Module, Result, Target};
use testkit::Outcome;
use testkit::vulkan::{Descriptor, Job};

/// Finalizes a module, and gives its words if the verifier and `spirv-val` accept them.
fn finish(module: &mut Module, env: &str) -> Outcome<Vec<u32>> {
    module.finalize()?;
    module.assert_consistent();
    module.verify_with(module.target(), &Options::new().scalar_block_layout(true)).into_result()?;
    let words = module.to_words()?;
    testkit::validate(&words, env)?;
    Ok(words)
}

/// A shader that replaces each number at binding 0 with the result of `body`.
fn mapping(body: impl FnOnce(&Builder, Inst) -> Result<Inst>) -> Result<Module> {
    let mut module = Module::new(Target::VULKAN_1_1);
    let numbers = module.type_of::<[i32]>();
    let data = module.storage_buffer("data", numbers, Binding::new(0, 0))?;
    let id = module.builtin(BuiltIn::GlobalInvocationId)?;
    module.compute("main", [1, 1, 1], |b| {
        let slot = b.access(data, (0, b.load_at(id, 0)?))?;
        b.store(slot, body(b, b.load(slot)?)?)
    })?;
    Ok(module)
}

/// Runs a [`mapping`] on lavapipe.
fn run(module: &mut Module, inputs: &[i32]) -> Outcome<Vec<i32>> {
    let words = finish(module, "vulkan1.1")?;
    let job = Job::new().bind(0, 0, Descriptor::storage(inputs));
    Ok(job.dispatch(&words, [inputs.len() as u32, 1, 1])?.binding(0, 0))
}
