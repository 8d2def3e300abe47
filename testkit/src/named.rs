//! Test modules whose instructions can be found by the names in their assembly.

use spvgen::Module;

/// Assembles `text` and gives each `%name` an `OpName`, unless it has one.
pub fn module(text: &str) -> Module {
    let mut module = Module::from_words(&spvgen::text::assemble(text).unwrap()).unwrap();
    let names = text.lines().filter_map(|line| line.trim().strip_prefix('%')?.split_once(" = "));
    let is_marker = |rest: &str| {
        ["DebugLine ", "DebugNoLine", "DebugScope ", "DebugNoScope"]
            .iter()
            .any(|op| rest.contains(op))
    };
    let names = names.filter(|(_, rest)| !is_marker(rest));
    let results: Vec<_> =
        module.insts().filter(|view| view.id().is_some()).map(|view| view.inst()).collect();
    for ((name, _), inst) in names.zip(results) {
        if module.view(inst).name().is_none() {
            module.set_name(inst, name.trim()).unwrap();
        }
    }
    module
}
