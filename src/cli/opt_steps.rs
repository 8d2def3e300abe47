//! The flags of `spvgen opt` that choose passes. They apply in the order in which they are given.

use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, ArgMatches, Command};
use spvgen::opt::{self, Goal, Options};
use spvgen::pass::Pipeline;

/// `spirv-opt`'s flags, each with the passes that do the same.
const SPELLINGS: &[(&str, &[&str])] = &[
    ("ccp", &["fold-constants", "propagate-constants"]),
    ("cfg-cleanup", &["dead-branches"]),
    ("combine-access-chains", &["combine-composites"]),
    ("compact-ids", &[]),
    ("convert-local-access-chains", &["promote"]),
    ("copy-propagate-arrays", &["copy-arrays"]),
    ("eliminate-dead-branches", &["dead-branches"]),
    ("eliminate-dead-code-aggressive", &["dead-code", "dead-globals"]),
    ("eliminate-dead-const", &["dead-constants"]),
    ("eliminate-dead-functions", &["dead-functions"]),
    ("eliminate-dead-inserts", &["dead-components", "combine-composites"]),
    ("eliminate-dead-members", &["dead-members"]),
    ("eliminate-dead-variables", &["dead-globals"]),
    ("eliminate-insert-extract", &["combine-composites"]),
    ("eliminate-local-multi-store", &["promote"]),
    ("eliminate-local-single-block", &["forward-loads"]),
    ("eliminate-local-single-store", &["promote"]),
    ("freeze-spec-const", &["freeze-spec-constants"]),
    ("if-conversion", &["if-convert"]),
    ("inline-entry-points-exhaustive", &["inline"]),
    ("local-redundancy-elimination", &["number-values"]),
    ("loop-unroll", &["unroll"]),
    ("merge-blocks", &["merge-blocks"]),
    ("merge-return", &["merge-returns"]),
    ("private-to-local", &["private-to-local"]),
    ("redundancy-elimination", &["number-values"]),
    ("remove-duplicates", &["duplicates"]),
    ("scalar-replacement", &["split-aggregates"]),
    ("simplify-instructions", &["simplify"]),
    ("ssa-rewrite", &["promote"]),
    ("strip-debug", &["strip-debug"]),
    ("strip-nonsemantic", &["strip-nonsemantic"]),
    ("unify-const", &["duplicates"]),
    ("vector-dce", &["dead-components"]),
];

#[derive(Clone)]
enum Step {
    Standard(Goal),
    Named(String),
    /// A flag that asks for what is always done.
    Nothing,
}

pub struct Steps(Vec<Step>);

impl Steps {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether a pass was asked for by name.
    pub fn names(&self, pass: &str) -> bool {
        self.0.iter().any(|step| matches!(step, Step::Named(name) if name == pass))
    }

    /// Puts those of these passes first that have no place yet.
    pub fn begin_with(&mut self, passes: &[&str]) {
        let unplaced = passes.iter().filter(|pass| !self.names(pass));
        let first: Vec<Step> = unplaced.map(|pass| Step::Named(pass.to_string())).collect();
        self.0.splice(..0, first);
    }

    /// Appends the chosen passes. `general` requests none, so `-O` does not run those again.
    pub fn append_to<'a>(
        &self,
        pipeline: Pipeline<'a>,
        general: &Options,
        options: &Options,
    ) -> spvgen::Result<Pipeline<'a>> {
        self.0.iter().try_fold(pipeline, |pipeline, step| {
            Ok(match step {
                Step::Standard(goal) => {
                    pipeline.append(opt::pipeline(&general.clone().goal(*goal)))
                }
                Step::Named(name) => pipeline.then(opt::pass(name, options)?),
                Step::Nothing => pipeline,
            })
        })
    }
}

/// A flag that may be repeated, and whose every place on the command line is kept.
fn repeatable(name: &'static str) -> Arg {
    Arg::new(name).action(ArgAction::Append).num_args(0).default_missing_value("")
}

impl clap::Args for Steps {
    fn augment_args(command: Command) -> Command {
        let names = PossibleValuesParser::new(opt::passes().iter().map(|info| info.name()));
        let passes = Arg::new("passes")
            .long("passes")
            .value_name("A,B,C")
            .action(ArgAction::Append)
            .value_delimiter(',');
        let spellings = SPELLINGS.iter().map(|(flag, passes)| {
            let help = match passes {
                [] => "Always done".into(),
                passes => format!("--passes {}", passes.join(",")),
            };
            repeatable(flag)
                .long(flag)
                .help(help)
                .hide_short_help(true)
                .help_heading("Spellings from spirv-opt")
        });
        command
            .arg(
                repeatable("O")
                    .short('O')
                    .help("Run the standard passes; -Os also removes unused struct members"),
            )
            // Short flags combine, so this is the second half of `-Os`.
            .arg(repeatable("s").short('s').requires("O").hide(true))
            .arg(
                passes
                    .value_parser(names)
                    .hide_possible_values(true)
                    .help("Run these passes; see --list-passes"),
            )
            .args(spellings)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Steps::augment_args(command)
    }
}

impl clap::FromArgMatches for Steps {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Steps, clap::Error> {
        let places = |name: &str| matches.indices_of(name).into_iter().flatten();
        let goal = if places("s").next().is_some() { Goal::Size } else { Goal::Speed };
        let mut steps: Vec<(usize, Step)> =
            places("O").map(|at| (at, Step::Standard(goal))).collect();
        steps.extend(
            places("passes")
                .zip(matches.get_many("passes").into_iter().flatten().cloned().map(Step::Named)),
        );
        for (flag, passes) in SPELLINGS {
            for at in places(flag) {
                steps.push((at, Step::Nothing));
                steps.extend(passes.iter().map(|name| (at, Step::Named(name.to_string()))));
            }
        }
        steps.sort_by_key(|(at, _)| *at);
        Ok(Steps(steps.into_iter().map(|(_, step)| step).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Steps::from_arg_matches(matches).map(|steps| *self = steps)
    }
}
