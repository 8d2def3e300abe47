//! The whole corpus, judged by `spirv-val`.

use crate::strip;
use spvgen::spv::Capability;
use spvgen::{Module, Target, Version};
use testkit::{Entry, Outcome, corpus, for_each, for_each_except, validate};

fn shaders() -> impl Iterator<Item = &'static Entry> + Clone {
    corpus::valid().filter(|entry| !entry.kernel)
}

#[test]
#[ignore = "needs the corpus and the tools"]
fn stripped_modules_become_valid_again() {
    for_each(corpus::valid(), |entry| {
        let mut module = Module::from_words(&entry.words)?;
        strip(&mut module);
        module.finalize()?;
        Ok(entry.validate(&module.to_words()?)?)
    });
}

#[test]
#[ignore = "needs the corpus"]
fn stripped_shaders_gain_no_kernel_or_vendor_capability() {
    for_each(shaders(), |entry| {
        let original = Module::from_words(&entry.words)?;
        let mut module = original.clone();
        strip(&mut module);
        module.finalize()?;
        let is_suspect = |capability: &Capability| {
            let extensions = capability.info().unwrap().availability().extensions();
            let is_portable =
                |name: &&str| name.starts_with("SPV_KHR") || name.starts_with("SPV_EXT");
            matches!(*capability, Capability::Kernel | Capability::Addresses)
                || matches!(*capability, Capability::Int8 | Capability::Int16 | Capability::Float16)
                || !(extensions.is_empty() || extensions.iter().any(is_portable))
        };
        match module.capabilities().filter(is_suspect).find(|each| !original.has_capability(*each))
        {
            Some(capability) => Err(format!("gained {capability}").into()),
            None => Ok(()),
        }
    });
}

#[test]
#[ignore = "needs the corpus and the tools"]
fn finalizing_and_trimming_keep_modules_valid_and_are_idempotent() {
    for_each(corpus::valid(), |entry| {
        let mut module = Module::from_words(&entry.words)?;
        let version = module.version();
        module.finalize()?;
        let finalized = module.to_words()?;
        entry.validate(&finalized)?;
        module.finalize()?;
        assert!(module.to_words()? == finalized && module.version() == version);

        module.trim_requirements()?;
        let trimmed = module.to_words()?;
        entry.validate(&trimmed)?;
        let found = module.requirements();
        assert!(found.unneeded_capabilities().is_empty() && found.unneeded_extensions().is_empty());
        assert!(!found.capabilities().iter().any(|each| each.is_missing()));
        assert!(!found.extensions().iter().any(|each| each.is_missing()));
        module.finalize()?;
        assert!(module.to_words()? == trimmed);
        Ok(())
    });
}

#[test]
#[ignore = "needs the corpus and the tools"]
fn the_header_may_name_either_end_of_the_range() {
    for_each(corpus::valid(), |entry| {
        let mut module = Module::from_words(&entry.words)?;
        module.declare_requirements()?;
        let found = module.requirements();
        let (lowest, highest) = (*found.lowest_version().item(), *found.highest_version().item());
        for version in [lowest, highest].into_iter().filter(|_| lowest <= highest) {
            module.set_version(version);
            validate(&module.to_words()?, &format!("spv{version}"))?;
        }
        Ok(())
    });
}

/// The retargeted module must be valid. Only a refusal can be excused.
fn retarget(entry: &Entry, env: &str) -> Outcome {
    let mut module = Module::from_words(&entry.words)?;
    if let Err(refusal) = module.retarget(env.parse::<Target>()?) {
        assert!(refusal.site().is_some(), "{refusal}");
        assert!(module.to_words()? == entry.words);
        return Err(refusal.into());
    }
    module.assert_consistent();
    validate(&module.to_words()?, env).unwrap_or_else(|error| panic!("{error}"));
    Ok(())
}

#[test]
#[ignore = "needs the corpus and the tools"]
fn shaders_move_up_to_1_6() {
    for_each(shaders(), |entry| retarget(entry, "spv1.6"));
}

#[test]
#[ignore = "needs the corpus and the tools"]
fn shaders_move_up_to_vulkan_1_3() {
    let shaders = shaders().filter(|entry| entry.env().starts_with("vulkan"));
    for_each(shaders, |entry| retarget(entry, "vulkan1.3"));
}

#[test]
#[ignore = "needs the corpus and the tools"]
fn modules_move_down_or_name_the_obstacle() {
    let newer = corpus::valid()
        .filter(|entry| Version::new(entry.version.0, entry.version.1) > Version::V1_0);
    for_each_except("move_down", newer, |entry| {
        retarget(entry, if entry.version.1 > 3 { "spv1.3" } else { "spv1.0" })
    });
}
