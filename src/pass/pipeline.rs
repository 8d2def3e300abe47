//! Running passes in order or to a fixed point. Checking, printing and timing belong here.

use super::budget::Budget;
use super::context::Context;
use super::report::{PassReport, Report};
use super::{Changed, Pass};
use crate::error::{Error, ErrorKind, Result};
use crate::ir::Module;
use crate::target::finalize;
use crate::validate::{Options, verify_as_library_or_program};
use bumpalo::Bump;
use smallvec::SmallVec;
use std::io::Write;
use std::time::Instant;

enum Step<'a> {
    Pass(Box<dyn Pass + 'a>),
    Repeat { steps: Vec<Step<'a>>, most_rounds: usize },
}

/// A sequence of passes. It can be run on any number of modules.
///
/// Passes need not be `Send`, so each thread builds a pipeline of its own.
#[derive(Default)]
#[must_use]
pub struct Pipeline<'a> {
    steps: Vec<Step<'a>>,
    driver: Driver<'a>,
}

#[derive(Default)]
struct Driver<'a> {
    scratch: Bump,
    budget: Budget,
    verifies: bool,
    rules: Option<Options>,
    measures: bool,
    print_before: Option<Box<dyn Write + 'a>>,
    print_after: Option<Box<dyn Write + 'a>>,
}

impl<'a> Pipeline<'a> {
    /// A pipeline with no passes.
    pub fn new() -> Pipeline<'a> {
        Pipeline::default()
    }

    /// Appends a pass.
    pub fn then(mut self, pass: impl Pass + 'a) -> Pipeline<'a> {
        self.steps.reserve(if self.steps.is_empty() { 16 } else { 0 });
        self.steps.push(Step::Pass(Box::new(pass)));
        self
    }

    /// Appends the passes of `other`. This pipeline's settings apply to them.
    pub fn append(mut self, other: Pipeline<'a>) -> Pipeline<'a> {
        self.steps.extend(other.steps);
        self
    }

    /// Appends the passes of `group`, to run until none changes anything, or `most_rounds` times.
    ///
    /// This pipeline's settings apply to them, not those of `group`.
    pub fn repeat(mut self, group: Pipeline<'a>, most_rounds: usize) -> Pipeline<'a> {
        self.steps.push(Step::Repeat { steps: group.steps, most_rounds });
        self
    }

    /// Puts a pass before the first one named `name`, in a repeated group too.
    pub fn insert_before(self, name: &str, pass: impl Pass + 'a) -> Result<Pipeline<'a>> {
        self.insert(name, 0, Box::new(pass))
    }

    /// Puts a pass after the first one named `name`, in a repeated group too.
    pub fn insert_after(self, name: &str, pass: impl Pass + 'a) -> Result<Pipeline<'a>> {
        self.insert(name, 1, Box::new(pass))
    }

    fn insert(
        mut self,
        name: &str,
        offset: usize,
        pass: Box<dyn Pass + 'a>,
    ) -> Result<Pipeline<'a>> {
        let Some((steps, at)) = find(&mut self.steps, name) else {
            let message =
                format!("the pipeline has no pass {name:?}; it has {}", self.names().join(", "));
            return Err(Error::new(ErrorKind::Unsupported, message));
        };
        steps.insert(at + offset, Step::Pass(pass));
        Ok(self)
    }

    /// The names of the passes, in order.
    pub fn names(&self) -> Vec<&str> {
        names(&self.steps)
    }

    /// Verifies the module first and after each pass, and names the pass that broke it.
    ///
    /// A pass whose code needs new capabilities or interface entries ends with `finalize`.
    pub fn verify_each(mut self, verifies: bool) -> Pipeline<'a> {
        self.driver.verifies = verifies;
        self
    }

    /// Has [`Pipeline::verify_each`] follow these options, and not [`Options::any_device`].
    pub fn verify_options(mut self, options: Options) -> Pipeline<'a> {
        self.driver.rules = Some(options);
        self
    }

    /// Records the time and size of each pass in the [`Report`].
    pub fn measure(mut self, measures: bool) -> Pipeline<'a> {
        self.driver.measures = measures;
        self
    }

    /// Writes the module as assembly before each pass.
    pub fn print_before(mut self, to: impl Write + 'a) -> Pipeline<'a> {
        self.driver.print_before = Some(Box::new(to));
        self
    }

    /// Writes the module as assembly after each pass that changes it.
    pub fn print_after(mut self, to: impl Write + 'a) -> Pipeline<'a> {
        self.driver.print_after = Some(Box::new(to));
        self
    }

    /// Runs the passes. After an error, the module is as the failing pass left it.
    pub fn run(&mut self, module: &mut Module) -> Result<Report> {
        self.driver.verify(module).map_err(|error| error.context("before the first pass"))?;
        self.driver.budget = Budget::for_module(module);
        if self.driver.scratch.allocated_bytes() == 0 {
            // Growing to this in steps would be a good part of the work on a small module.
            self.driver.scratch = Bump::with_capacity(1 << 14);
        }
        let mut passes = Vec::new();
        let changed = self.driver.run_steps(&mut self.steps, 1, module, &mut passes)?;
        Ok(Report { changed, passes })
    }
}

impl std::fmt::Debug for Pipeline<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.names()).finish()
    }
}

fn names<'s>(steps: &'s [Step<'_>]) -> Vec<&'s str> {
    let of_step = |step: &'s Step| match step {
        Step::Pass(pass) => vec![pass.name()],
        Step::Repeat { steps, .. } => names(steps),
    };
    steps.iter().flat_map(of_step).collect()
}

/// The list that holds the first pass of this name, and its place there.
fn find<'s, 'a>(
    steps: &'s mut Vec<Step<'a>>,
    name: &str,
) -> Option<(&'s mut Vec<Step<'a>>, usize)> {
    let at = steps.iter().position(|step| names(std::slice::from_ref(step)).contains(&name))?;
    if matches!(steps[at], Step::Pass(_)) {
        return Some((steps, at));
    }
    let Step::Repeat { steps, .. } = &mut steps[at] else { return None };
    find(steps, name)
}

impl Driver<'_> {
    fn run_steps(
        &mut self,
        steps: &mut [Step<'_>],
        most_rounds: usize,
        module: &mut Module,
        reports: &mut Vec<PassReport>,
    ) -> Result<Changed> {
        let mut last_runs = SmallVec::<[_; 16]>::from_elem(None, steps.len());
        let last_runs = &mut last_runs[..];
        let (mut overall, mut quiet) = (Changed::No, 0);
        for at in (0..steps.len()).cycle().take(steps.len().saturating_mul(most_rounds)) {
            let (last_run, began) = (last_runs[at], module.revision);
            let changed = match &mut steps[at] {
                Step::Pass(pass) => self.run_pass(pass.as_mut(), last_run, module, reports)?,
                Step::Repeat { steps, most_rounds } => {
                    self.run_steps(steps, *most_rounds, module, reports)?
                }
            };
            last_runs[at] = Some([began, module.revision]);
            overall |= changed;
            quiet = if changed == Changed::Yes { 0 } else { quiet + 1 };
            if quiet == last_runs.len() {
                break;
            }
        }
        Ok(overall)
    }

    fn run_pass(
        &mut self,
        pass: &mut dyn Pass,
        last_run: Option<[u64; 2]>,
        module: &mut Module,
        reports: &mut Vec<PassReport>,
    ) -> Result<Changed> {
        if let Some(out) = &mut self.print_before {
            writeln!(out, "; before {:?}\n{module}", pass.name())?;
        }
        let start = self.measures.then(|| (module.insts().count(), Instant::now()));
        let mut cx = Context::resume(module, &self.scratch, last_run, self.budget.clone());
        let outcome = pass.run(&mut cx);
        self.scratch.reset();
        let changed =
            outcome.map_err(|error| error.context(format_args!("pass {}", pass.name())))?;
        log::debug!("pass {}: changed: {changed:?}", pass.name());
        if let Some((size_before, start)) = start {
            let time = start.elapsed();
            reports.push(PassReport {
                name: pass.name().into(),
                changed,
                time,
                size_before,
                size_after: module.insts().count(),
            });
        }
        if let (Some(out), Changed::Yes) = (&mut self.print_after, changed) {
            writeln!(out, "; after {:?}\n{module}", pass.name())?;
        }
        self.verify(module).map_err(|error| {
            error.context(format_args!("pass {} broke the module", pass.name()))
        })?;
        Ok(changed)
    }

    fn verify(&self, module: &Module) -> Result<()> {
        const ANY_DEVICE: Options = Options::any_device();
        let verify =
            |own| verify_as_library_or_program(own, self.rules.as_ref().unwrap_or(&ANY_DEVICE));
        let Some(Err(error)) = self.verifies.then(|| verify(module)) else { return Ok(()) };
        let mut mended = module.clone();
        let finalized = finalize(&mut mended);
        match finalized.and_then(|()| verify(&mended)) {
            Ok(()) => Err(error.context("it needs to be finalized")),
            Err(_) => Err(error),
        }
    }
}
