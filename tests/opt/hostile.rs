//! Damaged modules: the optimiser never panics, and keeps valid what happens to be valid.

use crate::support::damage::damage;
use crate::support::{corpus, for_each};
use spvgen::Module;

#[test]
#[ignore = "needs the corpus and the reference tools"]
fn damaged_modules_give_an_error_or_stay_as_valid_as_they_were() {
    let modules = corpus::valid().filter(|entry| entry.words.len() < 3000).chain(corpus::cases());
    for_each(modules, |entry| {
        let mut rng = entry.rng(7);
        for round in 0..6 {
            let mut words = entry.words.clone();
            (0..=round % 3).for_each(|_| damage(&mut words, &mut rng));
            let Ok(module) = Module::from_words(&words) else { continue };
            let result = crate::optimised(&words, "-Os").map_err(|error| error.to_string());
            if module.verify().is_ok() && entry.validate(&words).is_ok() {
                result
                    .and_then(|words| entry.validate(&words))
                    .map_err(|error| format!("round {round}: {error}"))?;
            }
        }
        Ok(())
    });
}
