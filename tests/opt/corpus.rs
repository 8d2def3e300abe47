use crate::optimised;
use spvgen::{Module, Op, opt};
use std::collections::BTreeMap;
use testkit::{self, Entry, corpus, for_each, tools};

fn everything() -> impl Iterator<Item = &'static Entry> {
    corpus::valid().chain(corpus::cases())
}

#[test]
#[ignore = "needs the corpus and the reference tools"]
fn the_standard_pipelines_leave_every_module_valid() {
    for_each(everything(), |entry| {
        for steps in ["-O", "-Os"] {
            let words =
                optimised(&entry.words, steps).map_err(|error| format!("{steps}: {error}"))?;
            entry.validate(&words).map_err(|error| format!("{steps}: {error}"))?;
        }
        Ok(())
    });
}

/// What a pass that runs on request may refuse a valid module for.
const REFUSALS: &[(&str, &str)] = &[
    ("robust-access", "a pointer has no bounds"),
    ("robust-access", "cannot bound it"),
    ("split-descriptor", "whose index is not a constant"),
    ("split-descriptor", "a specialisation constant gives the number"),
    ("switch-descriptors", "a specialisation constant gives the number"),
    ("combine-samplers", "no sampler can read this kind of image"),
    ("add-maximal-reconvergence", "cannot reconverge maximally"),
];

/// These put `Constant` on a parameter, which `spirv-val` sees only once no group hides it.
const MISUSES_A_GROUP: &str = "opencl-cts/decorate_constant";

/// Each pass meets the module as it came, and again once inlining and promotion have given the
/// later passes something to do.
#[test]
#[ignore = "needs the corpus and the reference tools"]
fn each_pass_alone_leaves_every_module_valid() {
    for_each(everything(), |entry| {
        let mut inputs = vec![("", entry.words.clone())];
        if !entry.name.starts_with("libclc") {
            inputs
                .push(("prepared, ", optimised(&entry.words, "inline,split-aggregates,promote")?));
        }
        for (stage, input) in inputs {
            let module = Module::from_words(&input)?;
            for name in opt::passes().iter().map(|info| info.name()) {
                let mut module = module.clone();
                let outcome = crate::run(&mut module, name)
                    .and_then(|()| module.to_words())
                    .map_err(|error| error.to_string());
                let checked = match outcome {
                    Err(why)
                        if REFUSALS
                            .iter()
                            .any(|(pass, own)| name.starts_with(pass) && why.contains(own)) =>
                    {
                        Ok(())
                    }
                    Ok(words) if words == input => Ok(()),
                    Ok(_)
                        if name == "flatten-decorations"
                            && entry.name.starts_with(MISUSES_A_GROUP) =>
                    {
                        Ok(())
                    }
                    // These may need a newer version than the module's environment takes.
                    Ok(words) if words[1] != input[1] => testkit::validate(
                        &words,
                        if entry.env().starts_with("vulkan") { "vulkan1.1" } else { "spv1.3" },
                    ),
                    outcome => outcome.and_then(|words| entry.validate(&words)),
                };
                checked.map_err(|error| format!("{stage}{name}: {error}"))?;
            }
        }
        Ok(())
    });
}

#[test]
#[ignore = "needs the corpus and the reference tools"]
fn invalid_modules_give_an_error_or_a_result() {
    for_each(corpus::all().filter(|entry| !entry.valid), |entry| {
        if let Ok(words) = optimised(&entry.words, "-Os") {
            Module::from_words(&words)?.assert_consistent();
        }
        Ok(())
    });
}

#[test]
#[ignore = "needs the corpus and the reference tools"]
fn the_result_does_not_depend_on_what_a_module_held_before() {
    for_each(corpus::shaders().filter(|entry| entry.valid).step_by(5), |entry| {
        let mut reused = Module::from_words(&entry.words)?;
        crate::run(&mut reused, "-Os")?;
        let first = reused.to_words()?;
        reused.reload(&entry.words)?;
        crate::run(&mut reused, "-Os")?;
        assert!(reused.to_words()? == first);
        Ok(())
    });
}

fn instructions_in_functions(words: &[u32]) -> usize {
    let mut at = 5;
    let ops = std::iter::from_fn(|| {
        let word = *words.get(at)?;
        at += (word >> 16) as usize;
        Some(Op(word as u16))
    });
    ops.skip_while(|op| *op != Op::Function).count()
}

#[test]
#[ignore = "needs the corpus and the reference tools"]
fn results_are_no_larger_than_those_of_spirv_opt() {
    // For each producer: our instructions, theirs, our words, theirs.
    let totals = std::sync::Mutex::new(BTreeMap::<String, [usize; 4]>::new());
    for_each(corpus::shaders().filter(|entry| entry.valid), |entry| {
        let peer = |flag: &str| {
            let run = || {
                testkit::opt(&entry.words, &[flag, "--skip-validation"])
                    .map(|words| testkit::to_bytes(&words))
            };
            tools::cached(("spirv-opt", flag, &entry.words), run)
                .map(|bytes| testkit::to_words(&bytes))
        };
        let (fast, small) = (peer("-O")?, peer("-Os")?);
        let ours = instructions_in_functions(&optimised(&entry.words, "-O")?);
        let sizes = [
            ours,
            instructions_in_functions(&fast),
            optimised(&entry.words, "-Os")?.len(),
            small.len(),
        ];
        if sizes[0] > sizes[1] || sizes[2] > sizes[3] {
            println!("{sizes:?} {entry}");
        }
        for key in [format!("{:?}", entry.producer), "all".into()] {
            let mut totals = totals.lock().unwrap();
            totals
                .entry(key)
                .or_default()
                .iter_mut()
                .zip(sizes)
                .for_each(|(total, size)| *total += size);
        }
        Ok(())
    });
    let totals = totals.into_inner().unwrap();
    println!("{totals:?}");
    let [ours, theirs, our_words, their_words] = totals["all"];
    assert!(ours * 100 <= theirs * 92);
    assert!(our_words <= their_words);
    for (producer, [ours, theirs, ..]) in totals {
        assert!(ours <= theirs, "{producer}");
    }
}
