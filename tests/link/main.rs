//! Importing, libraries, linking and the rewrites of interfaces.

mod corpus;
mod damaged;
mod example;
mod import;
mod linker;
mod rewrites;

use spvgen::{Function, Module, Op};
use testkit::named::module;

fn count(module: &Module, op: Op) -> usize {
    module.insts().filter(|view| view.op() == op).count()
}

fn function(module: &Module, name: &str) -> Function {
    module.by_name(name).unwrap().as_function().unwrap().handle()
}

fn case(stem: &str) -> Module {
    let path = format!("{}/tests/cases/{stem}.spvasm", env!("CARGO_MANIFEST_DIR"));
    module(&std::fs::read_to_string(path).unwrap())
}

/// A library with these decorations and then these globals and functions.
fn library(decorations: &str, rest: &str) -> Module {
    module(&format!(
        "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450\n{decorations}\n{rest}"
    ))
}
