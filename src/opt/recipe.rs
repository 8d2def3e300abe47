//! What a command line asks of the optimiser.

use super::flags::{Takes, flags};
use super::{Goal, Options, table};
use spvgen::pass::{Pipeline, Report};
use spvgen::{Error, ErrorKind, Module, Result, Target, verify};

/// A setting of the validator, as a flag gives it.
pub(super) type Leave = fn(verify::Options, bool) -> verify::Options;

#[derive(Clone, Debug)]
pub(super) enum Step {
    Standard(Goal),
    Legalize,
    /// A pass, with options of its own or else the common ones.
    Pass(&'static str, Option<Box<Options>>),
    /// A flag that asks for what is always done, or is never worth doing.
    Nothing,
    DenseIds,
}

/// Passes and settings, given as the flags of `spvgen opt` or `spirv-opt`.
///
/// ```
/// use spvgen::opt::Recipe;
///
/// let recipe = Recipe::parse(["-Os", "--strip-debug", "--target-env=vulkan1.2"])?;
/// let mut module = spvgen::Module::from_bytes(&std::fs::read("examples/shader.spv")?)?;
/// recipe.run(&mut module)?;
/// assert!(module.by_name("main").is_none());
/// # Ok::<(), spvgen::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Recipe {
    pub(super) steps: Vec<Step>,
    /// The settings that ask for no pass.
    pub(super) general: Options,
    /// Those that do.
    pub(super) rewrites: Options,
    pub(super) target: Option<Target>,
    pub(super) leaves: Vec<Leave>,
    pub(super) id_bound: Option<u32>,
    pub(super) verifies_each: bool,
    pub(super) measures: bool,
    pub(super) prints_all: bool,
    pub(super) notes: Vec<String>,
}

impl Recipe {
    /// Reads flags such as `-O`, `--strip-debug`, `--spec=0=64` and `--spec`, `0=64`.
    pub fn parse<S: AsRef<str>>(arguments: impl IntoIterator<Item = S>) -> Result<Recipe> {
        let (mut recipe, mut arguments) = (Recipe::default(), arguments.into_iter());
        while let Some(argument) = arguments.next() {
            let argument = argument.as_ref();
            let (name, value) =
                argument.split_once('=').map_or((argument, None), |(a, b)| (a, Some(b)));
            let Some(flag) = flags().iter().find(|flag| flag.name() == name) else {
                return Err(Error::new(
                    ErrorKind::Syntax,
                    format!("there is no flag {argument:?}"),
                ));
            };
            let is_apart = value.is_none() && matches!(flag.takes(), Takes::Value(_));
            let next = is_apart.then(|| arguments.next()).flatten();
            flag.apply(&mut recipe, value.or(next.as_ref().map(S::as_ref)))?;
        }
        Ok(recipe)
    }

    /// Gives `remove-unread-outputs` the next stage, as `--next-stage` does.
    pub fn next_stage(mut self, module: Module) -> Recipe {
        self.rewrites = self.rewrites.next_stage(module);
        self
    }

    /// Whether no flag asks for a pass.
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty() && self.rewrites.requested_passes().is_empty()
    }

    /// A line for each flag that was accepted and has no effect.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Whether `--print-all` was given. The caller chooses [where to print](Pipeline::print_before).
    pub fn prints_all(&self) -> bool {
        self.prints_all
    }

    /// Whether `--time-report` was given, so that the report has times and sizes.
    pub fn measures(&self) -> bool {
        self.measures
    }

    /// Whether `--skip-validation` was given.
    pub fn skips_validation(&self) -> bool {
        self.general.skip_validation
    }

    /// Whether `--spec` or its like was given, whose values can make a valid module invalid.
    pub fn specializes(&self) -> bool {
        self.pass_names().any(|name| name == "set-spec-constants")
    }

    /// Whether `--legalize-hlsl` was given, so that the input may be invalid.
    pub fn legalizes(&self) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::Legalize))
    }

    fn placed_names(&self) -> impl Iterator<Item = &'static str> {
        self.steps.iter().filter_map(|step| match step {
            Step::Pass(name, _) => Some(*name),
            _ => None,
        })
    }

    fn pass_names(&self) -> impl Iterator<Item = &'static str> {
        self.placed_names().chain(self.rewrites.requested_passes())
    }

    fn with_leaves(&self, options: verify::Options) -> verify::Options {
        self.leaves.iter().fold(options, |options, leave| leave(options, true))
    }

    fn awaits_legalization(&self, options: verify::Options) -> verify::Options {
        if self.legalizes() { options.before_hlsl_legalization(true) } else { options }
    }

    /// What a result is held to: the rules of any device, less those that a flag lifts.
    pub fn result_options(&self) -> verify::Options {
        self.with_leaves(verify::Options::any_device())
    }

    /// The check that `spirv-opt` makes of its input.
    pub fn verify_input(&self, module: &Module) -> Result<()> {
        let options = self.awaits_legalization(self.with_leaves(verify::Options::new()));
        let options = self.id_bound.into_iter().fold(options, verify::Options::max_id_bound);
        module.verify_with(self.target.as_ref().unwrap_or(module.target()), &options).into_result()
    }

    /// The passes, to which passes of your own can be added for [`Recipe::run_unchecked`].
    ///
    /// Those that a setting asks for come first, unless a flag gives them a place.
    pub fn pipeline<'a>(&self) -> Result<Pipeline<'a>> {
        let (spec_constants, rewrites) =
            (self.rewrites.spec_constants.clone(), self.rewrites.rewrites.clone());
        let common = Options { spec_constants, rewrites, ..self.general.clone() };
        let is_placed = |name: &&str| {
            self.steps.iter().any(|step| matches!(step, Step::Pass(own, None) if own == name))
        };
        let first = common.requested_passes().into_iter().filter(|name| !is_placed(name));
        let first: Vec<Step> = first.map(|name| Step::Pass(name, None)).collect();
        let start = Pipeline::new().measure(self.measures).verify_each(self.verifies_each);
        let start = start.verify_options(self.awaits_legalization(self.result_options()));
        first.iter().chain(&self.steps).try_fold(start, |pipeline, step| {
            Ok(match step {
                Step::Standard(goal) => {
                    pipeline.append(table::pipeline(&self.general.clone().goal(*goal)))
                }
                Step::Legalize => {
                    pipeline.append(table::pipeline(&self.general.clone().legalize_hlsl(true)))
                }
                // Later passes would undo it.
                Step::Pass("canonicalize-ids", _) | Step::Nothing | Step::DenseIds => pipeline,
                Step::Pass(name, None) => pipeline.then(table::pass(name, &common)?),
                Step::Pass(name, Some(own)) => {
                    let inline_budget = common.inline_budget.or(own.inline_budget);
                    pipeline.then(table::pass(name, &Options { inline_budget, ..(**own).clone() })?)
                }
            })
        })
    }

    /// Runs the passes, renumbers the ids, and checks the result unless `--skip-validation` says not to.
    pub fn run(&self, module: &mut Module) -> Result<Report> {
        let report = self.run_unchecked(self.pipeline()?, module)?;
        if !self.skips_validation() && module.first_opaque().is_none() {
            let verdict = module.verify_result_with(&self.result_options());
            verdict.map_err(|error| error.context("the result is invalid"))?;
        }
        Ok(report)
    }

    /// Runs `pipeline` for the target that the flags name, and renumbers the ids.
    ///
    /// A module with words that the grammar cannot explain is left as it is, or refused unless
    /// every pass is [optional](super::PassInfo::is_optional).
    pub fn run_unchecked(&self, mut pipeline: Pipeline<'_>, module: &mut Module) -> Result<Report> {
        if let Err(refusal) = module.refuse_opaque("optimise") {
            let is_optional = |name: &str| {
                table::passes().iter().any(|own| own.name() == name && own.is_optional())
            };
            if !pipeline.names().into_iter().all(is_optional) {
                module.refuse_opaque("rewrite")?;
            }
            log::warn!("{refusal}; it is written unchanged");
            return Pipeline::new().run(module);
        }
        let is_excused =
            |own: &&Target| self.skips_validation() && module.version() > own.version();
        if let Some(target) = self.target.as_ref().filter(|own| !is_excused(own)) {
            if module.version() > target.version() {
                let version = module.version();
                let message = format!(
                    "SPIR-V {version} is too new for {target}; finalize --retarget can change that"
                );
                return Err(Error::new(ErrorKind::Unsupported, message));
            }
            module.set_target(target.clone());
        }
        // Passes need new ids, and the old ones do not survive anyway.
        if module.bound() > u32::MAX / 2 {
            module.assign_ids()?;
        }
        let report = pipeline.run(module)?;
        let numberings = self
            .steps
            .iter()
            .filter(|step| matches!(step, Step::Pass("canonicalize-ids", _) | Step::DenseIds));
        if numberings.clone().any(|step| matches!(step, Step::Pass(..))) {
            Pipeline::new().then(table::pass("canonicalize-ids", &self.general)?).run(module)?;
        }
        if !(self.is_empty() || matches!(numberings.into_iter().next_back(), Some(Step::Pass(..))))
        {
            module.assign_ids()?;
        }
        Ok(report)
    }
}
