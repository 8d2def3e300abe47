//! Inferring, declaring and trimming requirements; finalizing, retargeting and retyping.

mod corpus;
mod finalize;
mod newest;
mod retype;
mod rules;
mod versions;

use spvgen::{Module, Section};

/// Removes every `OpCapability` and `OpExtension`.
fn strip(module: &mut Module) {
    let declarations =
        module.section(Section::Capabilities).chain(module.section(Section::Extensions));
    let declarations: Vec<_> = declarations.map(|view| view.inst()).collect();
    module.erase_all(&declarations).unwrap();
}
