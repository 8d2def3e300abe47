//! Random edits, valid SPIR-V or not, must keep the graph whole or change nothing.

use spvgen::Module;
use testkit::Rng;
use testkit::edits::edit;

fn snapshot(module: &Module) -> Vec<Vec<u32>> {
    module.insts().map(|view| view.to_words()).collect()
}

#[test]
fn the_graph_stays_consistent() {
    let names = [
        "line_odd_places",
        "decoration_groups",
        "nonsemantic_everywhere",
        "forward_pointer_cycle",
        "kernel_debug_scopes",
    ];
    let (mut done, mut refused) = (0, 0);
    for seed in 0..60 {
        let (mut module, mut rng) =
            (crate::case(names[seed % names.len()]), Rng::with_seed(seed as u64));
        let mut handles = Vec::new();
        for step in 0..60 {
            // The old snapshot stays for a while, so that some handles are stale.
            if step % 10 == 0 {
                handles = module.insts().handles();
            }
            let before = snapshot(&module);
            if edit(&mut module, &mut rng, &handles).is_ok() {
                done += 1;
            } else {
                refused += 1;
                assert_eq!(snapshot(&module), before, "seed {seed}, step {step}");
            }
            module.assert_consistent();
        }
        // Writing may refuse such a module, but must not panic.
        let _ = module.to_words();
    }
    assert!(done > 1000 && refused > 500, "{done} done, {refused} refused");
}
