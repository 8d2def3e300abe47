use spvgen::Module;
use testkit::programs::seeds;
use testkit::{Rng, flow, for_each, trace, validate};

/// Dead ends and endless loops in continue constructs, merge blocks that head loops, and the like.
const RARE_SHAPES: [u64; 7] = [2141, 2229, 2531, 3095, 4615, 6847, 7316];

/// Single passes also meet what the passes before them left.
#[test]
#[ignore = "needs the reference tools"]
fn any_valid_flow_graph_stays_valid_and_does_the_same() {
    for_each(seeds(600).chain(RARE_SHAPES), |seed| {
        let (original, mut rng) = (Module::from_words(&flow::module(seed))?, Rng::with_seed(seed));
        original.verify()?;
        let names: Vec<&str> = crate::faithful_passes().collect();
        let shuffled: Vec<&str> = (0..60).map(|_| names[rng.usize(..names.len())]).collect();
        for steps in [&["-O", "-O"][..], &["-Os"], &shuffled] {
            let mut module = original.clone();
            for step in steps {
                let outcome = crate::run(&mut module, step)
                    .and_then(|()| module.to_words())
                    .map_err(|error| error.to_string())
                    .and_then(|words| validate(&words, flow::ENV))
                    .and_then(|()| trace::compare(&original, &module));
                outcome.map_err(|fault| format!("after {step}: {fault}"))?;
            }
        }
        Ok(())
    });
}
