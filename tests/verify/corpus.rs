//! Agreement with `spirv-val`.

use crate::corrupt::{self, corrupt};
use crate::support::{corpus, for_each, glslang, opt, validate};
use spvgen::{Module, Op, Section, Target};
use std::sync::Mutex;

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

#[test]
#[ignore = "needs the corpus and the tools"]
fn corruptions_are_caught_and_harmless_changes_are_not() {
    let seed = std::env::var("SPVGEN_SEED").map_or(0, |seed| seed.parse().unwrap());
    // For each kind of damage: how many the validator rejects, and those of them that we miss.
    let tally = Mutex::new(corrupt::ALL.map(|_| (0, Vec::new())));
    let false_alarms = Mutex::new((0, Vec::new()));
    for_each(corpus::valid().filter(|entry| entry.words.len() < 20_000), |entry| {
        let (module, mut rng) = (Module::from_words(&entry.words)?, entry.rng(seed));
        for (kind, damage) in corrupt::ALL.into_iter().enumerate().cycle().take(8) {
            let Some((words, what)) = corrupt(&module, &entry.words, damage, &mut rng) else {
                continue;
            };
            let ours = Module::from_words(&words).and_then(|module| module.verify());
            match (validate(&words, &module.target().to_string()), ours) {
                (Err(theirs), ours) => {
                    let (rejected, missed) = &mut tally.lock().unwrap()[kind];
                    *rejected += 1;
                    missed.extend(
                        ours.ok()
                            .map(|()| format!("{entry}: {what}: {}", theirs.replace('\n', " "))),
                    );
                }
                (Ok(()), ours) => {
                    let (accepted, alarms) = &mut *false_alarms.lock().unwrap();
                    *accepted += 1;
                    alarms.extend(ours.err().map(|error| {
                        format!("{entry}: {what}: {}", error.to_string().replace('\n', " "))
                    }));
                }
            }
        }
        Ok(())
    });
    let (tally, (accepted, alarms)) =
        (tally.into_inner().unwrap(), false_alarms.into_inner().unwrap());
    for (damage, (rejected, missed)) in corrupt::ALL.iter().zip(&tally) {
        println!("{damage:?}: missed {} of {rejected}\n{}", missed.len(), missed.join("\n"));
    }
    println!(
        "Refused {} of {accepted} that the validator accepts\n{}",
        alarms.len(),
        alarms.join("\n")
    );
    assert!(tally.iter().all(|(rejected, missed)| missed.len() * 50 <= *rejected));
    // The validator leaves some rules of the specification unchecked.
    assert!(alarms.len() * 50 <= accepted);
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
