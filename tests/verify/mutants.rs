//! The verdict on mutants of the corpus, against `spirv-val`'s.

use spvgen::{Module, Target};
use std::collections::BTreeMap;
use std::sync::Mutex;
use testkit::mutants::Mutator;
use testkit::{corpus, for_each, tools};

/// So that rare rules weigh, an error counts this often at most.
const MOST_COUNTED: usize = 3;

/// A message without the ids, names and numbers of one module.
fn gist(message: &str) -> String {
    let words = message.lines().next().unwrap_or("").split([' ', '\'', '[', ']', '<', '>']);
    let is_general = |word: &&str| !word.contains(|c: char| c == '%' || c.is_ascii_digit());
    words.filter(is_general).collect::<Vec<_>>().join(" ")
}

/// For each distinct error of one side, the other's verdicts on its first mutants.
#[derive(Default)]
struct Tally(BTreeMap<String, Vec<(u64, Option<String>)>>);

impl Tally {
    /// The lowest keys are kept, so that the order of threads does not matter.
    fn add(&mut self, gist: String, key: u64, disagreement: Option<String>) {
        let kept = self.0.entry(gist).or_default();
        kept.push((key, disagreement));
        kept.sort();
        kept.truncate(MOST_COUNTED);
    }

    fn agreement(&self, title: &str) -> f64 {
        let all = self.0.values().flatten();
        let misses: Vec<&String> = all.clone().filter_map(|(_, miss)| miss.as_ref()).collect();
        let share = 1.0 - misses.len() as f64 / all.clone().count() as f64;
        println!("{title}: {:.2}% of {} agree", 100.0 * share, all.count());
        misses.iter().for_each(|miss| println!("  {miss}"));
        share
    }
}

fn compare(is_vulkan: bool) {
    let setting =
        |name: &str, default: u64| std::env::var(name).map_or(default, |own| own.parse().unwrap());
    let (seed, each) = (setting("SPVGEN_SEED", 0), setting("SPVGEN_MUTANTS", 8));
    let tallies = Mutex::new((Tally::default(), Tally::default(), [0u32; 3]));
    let small = corpus::valid().filter(|entry| entry.words.len() < 20_000);
    for_each(small.filter(|entry| !is_vulkan || entry.env().starts_with("vulkan")), |entry| {
        let (module, mut rng) =
            (Module::from_words(&entry.words)?, entry.rng(2 * seed + u64::from(is_vulkan)));
        let env = if is_vulkan { entry.env().to_owned() } else { module.target().to_string() };
        let is_scalar = tools::validate_with(&entry.words, &env, false).is_err();
        let options = spvgen::verify::Options::new().scalar_block_layout(is_scalar);
        let (target, mutator): (Target, _) = (env.parse()?, Mutator::new(&module, &entry.words));
        for _ in 0..each {
            let (words, what) = mutator.mutant(&mut rng);
            let theirs = tools::validate_with(&words, &env, is_scalar).err();
            if theirs.as_ref().is_some_and(|message| message.contains("spirv-val died")) {
                continue;
            }
            let ours = Module::from_words(&words)
                .and_then(|own| own.verify_with(&target, &options).into_result());
            let (key, ours) = (testkit::hash(&words), ours.err().map(|error| error.to_string()));
            let show =
                |message: &str| format!("{entry} {what}: {:.300}", message.replace('\n', " "));
            let (caught, accepted, counts) = &mut *tallies.lock().unwrap();
            counts[usize::from(theirs.is_some())] += 1;
            counts[2] += u32::from(theirs.is_some() != ours.is_some());
            if let Some(message) = &theirs {
                caught.add(
                    gist(message.split_once("): ").unwrap().1),
                    key,
                    ours.is_none().then(|| show(message)),
                );
            } else {
                // A mutant that both accept stands for itself.
                let gist = ours
                    .as_ref()
                    .map_or(key.to_string(), |own| gist(own.rsplit("`: ").next().unwrap()));
                accepted.add(gist, key, ours.as_deref().map(show));
            }
        }
        Ok(())
    });
    let (caught, accepted, [valid, invalid, different]) = tallies.into_inner().unwrap();
    println!("{valid} valid and {invalid} invalid mutants; the verdict differs for {different}");
    let shares =
        [caught.agreement("refused by spirv-val"), accepted.agreement("accepted by spirv-val")];
    assert!(shares.iter().all(|share| *share >= 0.995), "{shares:?}");
}

#[test]
#[ignore = "needs the corpus and the tools"]
fn mutants_get_the_verdict_of_spirv_val_under_vulkan() {
    compare(true);
}

#[test]
#[ignore = "needs the corpus and the tools"]
fn mutants_get_the_verdict_of_spirv_val_under_universal_rules() {
    compare(false);
}
