//! Text tests: each `.spvasm` file here is a command, a small module, and checks on the output.
//! `docs/testing.md` describes the directives.

mod case;
mod peer_flags;
mod verdicts;

use case::Case;
use libtest_mimic::{Arguments, Failed, Trial};
use spvgen::verify::Options;
use std::path::Path;
use std::sync::Arc;

type Check = Box<dyn FnOnce(&[Case]) -> Result<(), Failed> + Send>;

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/filetests");
    let files = walkdir::WalkDir::new(&root).sort_by_file_name().into_iter().map(Result::unwrap);
    let (of_rules, of_commands): (Vec<_>, Vec<_>) = files
        .filter(|file| file.path().extension().is_some_and(|own| own == "spvasm"))
        .partition(|file| file.path().starts_with(root.join("verify")));
    let cases: Arc<[Case]> =
        of_commands.iter().map(|file| Case::read(&root, file.path())).collect();
    let trial = |name: &str, run: Check| {
        let cases = cases.clone();
        Trial::test(name, move || run(&cases))
    };
    let mut trials: Vec<Trial> = (0..cases.len())
        .map(|at| trial(&cases[at].name, Box::new(move |all| Ok(all[at].run(verify)?))))
        .collect();
    trials.extend([
        trial("every_pass_is_seen_to_act_and_to_stop", Box::new(covers_every_pass)),
        trial("spirv_val_accepts_every_input_and_result", Box::new(validate_all))
            .with_ignored_flag(true),
        trial("every_flag_of_spirv_opt_acts_as_there", Box::new(peer_flags::check))
            .with_ignored_flag(true),
    ]);
    trials.extend(verdicts::trials(of_rules.iter().map(|file| file.path())));
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}

fn verify(words: &[u32], env: &str) -> Result<(), String> {
    let module = spvgen::Module::from_words(words).map_err(|error| error.to_string())?;
    module
        .verify_with(&env.parse().unwrap(), &Options::new().scalar_block_layout(true))
        .into_result()
        .map_err(|error| error.to_string())
}

fn report(faults: Vec<String>) -> Result<(), Failed> {
    if faults.is_empty() { Ok(()) } else { Err(faults.join("\n").into()) }
}

fn validate_all(cases: &[Case]) -> Result<(), Failed> {
    let fault = |case: &Case| {
        case.run(testkit::tools::validate).err().map(|cause| format!("{}: {cause}", case.name))
    };
    report(cases.iter().filter_map(fault).collect())
}

/// A pass that did nothing would fail a test of the first kind.
fn covers_every_pass(cases: &[Case]) -> Result<(), Failed> {
    let mut faults = Vec::new();
    for pass in spvgen::opt::passes().iter().map(|info| info.name()) {
        let own = cases.iter().filter(|case| case.runs_only(pass));
        let demands: Vec<bool> = own.map(Case::demands_a_change).collect();
        for (demand, kind) in [(true, "what it does"), (false, "where it stops")] {
            faults
                .extend((!demands.contains(&demand)).then(|| format!("{pass}: no test of {kind}")));
        }
    }
    report(faults)
}
