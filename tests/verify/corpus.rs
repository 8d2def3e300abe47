//! Agreement with `spirv-val`.

use crate::corrupt::{self, corrupt};
use spvgen::{Module, Op, Section, Target};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use testkit::{corpus, for_each, glslang, opt, validate};

#[test]
#[ignore = "needs the corpus and the tools"]
fn every_valid_module_is_accepted() {
    for_each(corpus::valid(), |entry| {
        let mut module = Module::from_words(&entry.words)?;
        module.verify()?;
        // An edited module has the shapes of its instructions checked as well.
        module.set_target(entry.env().parse()?);
        Ok(module.verify()?)
    });
}

#[test]
#[ignore = "needs the corpus and the tools"]
fn a_missing_declaration_is_a_fault_exactly_where_the_validator_says_so() {
    for_each(corpus::valid().filter(|entry| entry.words.len() < 100_000), |entry| {
        let module = Module::from_words(&entry.words)?;
        let declarations =
            module.section(Section::Capabilities).chain(module.section(Section::Extensions));
        for declaration in
            declarations.filter(|view| view.op() == Op::Extension || view.literal(0) != Some(1))
        {
            let mut without = module.clone();
            without.erase(declaration)?;
            for env in [entry.env(), &module.target().to_string()] {
                let ours = without.verify_for(&env.parse::<Target>()?).into_result();
                let theirs = validate(&without.to_words()?, env);
                assert!(
                    ours.is_ok() == theirs.is_ok(),
                    "without {declaration} in {env}: {ours:?}, {theirs:?}"
                );
            }
        }
        Ok(())
    });
}

/// Rules that the validator checks and `verify` does not, by a part of the validator's message.
const UNCHECKED: &[&str] = &[
    // The uses of the operands of a cooperative matrix product.
    "Cooperative matrix type must be",
    // The operand of a conversion to an acceleration structure.
    "Expected 64-bit uint scalar or 2-component 32-bit uint vector as input",
    // The rules of descriptor heaps.
    "OpBufferPointerEXT's buffer must be an untyped pointer into a variable",
    "must be a Descriptor type",
    // The interface of a mesh shader.
    "all Output Variables must contain an Array",
    // The nesting of blocks.
    "cannot be nested within another Block",
    // The operands of a debug type, which may name a value inside a function.
    " DebugTypeBasic ",
];

/// Rules of the specification that the validator leaves unchecked, by a part of our message.
const STRICTER: &[&str] = &[
    // The Element of a pointer access chain is an integer.
    "the operand Element is",
    // A loop header dominates its continue target.
    "can be reached without passing it",
    // A logical pointer is stored only with variable pointers.
    "it needs the capability VariablePointersStorageBuffer",
];

#[test]
#[ignore = "needs the corpus and the tools"]
fn corruptions_are_caught_and_harmless_changes_are_not() {
    let seed = std::env::var("SPVGEN_SEED").map_or(0, |seed| seed.parse().unwrap());
    let caught = corrupt::ALL.map(|_| AtomicUsize::new(0));
    let is_among = |rules: &[&str], message: &str| rules.iter().any(|rule| message.contains(rule));
    for_each(corpus::valid().filter(|entry| entry.words.len() < 20_000), |entry| {
        let (module, mut rng) = (Module::from_words(&entry.words)?, entry.rng(seed));
        for (kind, damage) in corrupt::ALL.into_iter().enumerate().cycle().take(8) {
            let Some((words, what)) = corrupt(&module, &entry.words, damage, &mut rng) else {
                continue;
            };
            let ours = Module::from_words(&words).and_then(|module| module.verify());
            match (validate(&words, &module.target().to_string()), ours) {
                (Err(_), Err(_)) => _ = caught[kind].fetch_add(1, Relaxed),
                (Err(theirs), Ok(())) if !is_among(UNCHECKED, &theirs) => {
                    return Err(format!("{what}: missed: {theirs}").into());
                }
                (Ok(()), Err(ours)) if !is_among(STRICTER, &ours.to_string()) => {
                    return Err(format!("{what}: only we refuse it: {ours}").into());
                }
                _ => {}
            }
        }
        Ok(())
    });
    println!("caught {caught:?} of the kinds {:?}", corrupt::ALL);
    assert!(caught.iter().all(|count| count.load(Relaxed) > 0));
}

/// Another producer's shapes of control flow, and of debug information.
#[test]
#[ignore = "needs the corpus and the tools"]
fn optimised_and_debuggable_modules_are_accepted() {
    const SOURCE: &str = "#version 460
        layout(binding = 0) buffer Data { mat3 basis; float values[]; } data;
        layout(binding = 1) uniform sampler2D images[2];
        struct Pair { vec2 at; int count[2]; };
        shared uint total;
        float sum(inout Pair pair) {
            for (int i = 0; i < pair.count[0]; i++) {
                switch (i) { case 1: continue; case 2: pair.at.x += 1; default: if (i > 7) return 0; }
            }
            return textureLod(images[1], pair.at, 0).x;
        }
        void main() { Pair pair = Pair(data.basis[0].xy, int[](3, 4)); data.values[total] = sum(pair); }";
    let debuggable = glslang(SOURCE, "comp", &["-gVS"]).unwrap();
    for words in [opt(&debuggable, &["-O"]).unwrap(), debuggable] {
        Module::from_words(&words).unwrap().verify().unwrap();
    }
    for_each(corpus::valid().filter(|entry| entry.words.len() < 20_000).step_by(8), |entry| {
        match opt(&entry.words, &["-O"]) {
            Ok(words) if validate(&words, "spv1.6").is_ok() => {
                Ok(Module::from_words(&words)?.verify()?)
            }
            _ => Ok(()),
        }
    });
}
