//! Each flag in `spirv-opt --help`, through a link, on a text test's input that it changes.

use crate::case::Case;
use crate::report;
use libtest_mimic::Failed;
use testkit::links::Links;
use testkit::{to_bytes, to_words, tools};

/// Those that change no module. `tests/cli/peers.rs` has them.
const ELSEWHERE: [&str; 10] = [
    "--help",
    "--version",
    "-h",
    "-Oconfig",
    "--relax-block-layout",
    "--relax-logical-pointer",
    "--relax-struct-store",
    "--scalar-block-layout",
    "--skip-block-layout",
    "--workgroup-scalar-block-layout",
];

pub fn check(cases: &[Case]) -> Result<(), Failed> {
    let links = Links::of(env!("CARGO_BIN_EXE_spvgen"));
    let mut runs = Vec::from_iter(
        cases.iter().flat_map(|case| case.directives("spirv-opt").map(move |own| (case, own))),
    );
    for flag in spvgen::opt::flags() {
        let summary = flag.summary();
        let Some(passes) = summary.strip_prefix("--passes ").filter(|own| !own.contains(' '))
        else {
            continue;
        };
        let shows_it = |case: &&Case| {
            passes.split(',').any(|own| case.runs_only(own))
                && case.demands_a_change()
                && case.directives("invalid").count() == 0
                && case
                    .directives("run")
                    .all(|run| !run.contains("--passes") || run.split(' ').count() == 3)
        };
        runs.extend(cases.iter().find(shows_it).map(|case| (case, flag.name())));
    }
    let is_run =
        |flag: &str| runs.iter().any(|(_, own)| own.split([' ', '=']).any(|word| word == flag));
    let missing = Links::flags_of("spirv-opt")
        .into_iter()
        .filter(|own| !ELSEWHERE.contains(&own.as_str()) && !is_run(own));
    let mut faults = Vec::from_iter(missing.map(|flag| format!("{flag}: no test")));
    for (case, flags) in &runs {
        faults.extend(
            compare(&links, case, flags)
                .err()
                .map(|why| format!("{} with {flags}: {why}", case.name)),
        );
    }
    report(faults)
}

fn compare(links: &Links, case: &Case, flags: &str) -> Result<(), String> {
    let input = case.input();
    let run = |mut command: std::process::Command, flags: &str| {
        tools::run(command.args(flags.split(' ')).args(["-o", "-"]), &to_bytes(&input))
            .map(|own| to_words(&own))
    };
    match (run(links.command("spirv-opt"), flags), run(tools::command("spirv-opt"), flags)) {
        (Err(_), Err(_)) => Ok(()),
        (Ok(ours), Ok(theirs)) => {
            let is_idle = Ok(&ours)
                == run(links.command("spirv-opt"), "--skip-validation --compact-ids").as_ref();
            if is_idle {
                return Err("it has no effect here".into());
            }
            tools::validate(&ours, case.env())
                .or_else(|why| tools::validate(&theirs, case.env()).err().map(drop).ok_or(why))
        }
        (ours, theirs) => Err(format!("we say {:?}, and the peer {:?}", ours.err(), theirs.err())),
    }
}
