//! Agreement with `spirv-val`.

use spvgen::verify::Options;
use spvgen::{Module, Op, Section, Target};
use testkit::{corpus, for_each, glslang, opt, tools, validate};

#[test]
#[ignore = "needs the corpus and the tools"]
fn every_module_gets_the_verdict_of_spirv_val_in_every_environment() {
    const ENVIRONMENTS: &str = "spv1.3 spv1.6 vulkan1.0 vulkan1.1 vulkan1.2 vulkan1.3 vulkan1.4 opencl1.2 opencl2.2 opengl4.5";
    for_each(corpus::valid(), |entry| {
        let mut module = Module::from_words(&entry.words)?;
        module.verify()?;
        for env in ENVIRONMENTS
            .split(' ')
            .filter(|env| entry.words.len() < 100_000 || !env.starts_with("spv"))
        {
            let ours = module.verify_for(&env.parse()?).into_result();
            let theirs = tools::validate_with(&entry.words, env, false);
            assert!(ours.is_ok() == theirs.is_ok(), "in {env}: {ours:?}, {theirs:?}");
        }
        // An edited module has the shapes of its instructions checked as well.
        module.set_target(entry.env().parse()?);
        Ok(module.verify_result()?)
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
                let ours = without
                    .verify_with(&env.parse::<Target>()?, &Options::new().scalar_block_layout(true))
                    .into_result();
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
