//! Analyses, edits, pipelines, and the examples that are passes.

mod caching;
mod claims;
mod dataflow;
mod edits;
mod examples;
mod graphs;
mod lanes;
mod memory;
mod pipelines;
mod random_edits;
mod ranges;
mod uniformity;

use spvgen::{Block, Function, Inst, Module};

/// A finished module from a [sketch](testkit::sketch), in which each `%name` is also a debug name.
fn sketch(lines: &str) -> Module {
    let text = testkit::sketch::text(lines);
    let mut module = testkit::sketch::module("vulkan1.2", lines);
    let names = text.lines().filter_map(|line| line.split_once(" = ")?.0.strip_prefix('%'));
    let results = module.insts().filter(|inst| inst.id().is_some());
    for (result, name) in Vec::from_iter(results.map(|inst| inst.inst()).zip(names)) {
        module.set_name(result, name).unwrap();
    }
    module.finalize().unwrap();
    module
}

#[track_caller]
fn inst(module: &Module, name: &str) -> Inst {
    module.by_name(name).unwrap_or_else(|| panic!("nothing is named {name}")).inst()
}

#[track_caller]
fn block(module: &Module, name: &str) -> Block {
    module.view(inst(module, name)).as_block().unwrap().handle()
}

#[track_caller]
fn function(module: &Module, name: &str) -> Function {
    module.view(inst(module, name)).as_function().unwrap().handle()
}
