//! Runs the tasks on several threads and reports them in order.

use super::input::{self, Input};
use super::output::{Destination, Output};
use super::plan::Task;
use super::{Failure, Work, interrupt, terminal};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::iter::{ParallelBridge, ParallelIterator};
use spvgen::grammar::ExtInstSet;
use spvgen::{Error, ErrorSite};
use std::collections::BTreeMap;
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

/// More threads than this only cost memory.
const MAX_THREADS: usize = 256;

struct Finished {
    path: PathBuf,
    printed: Vec<u8>,
    outcome: spvgen::Result<()>,
}

struct Reporter {
    progress: ProgressBar,
    /// Those that finished before an earlier one did.
    waiting: BTreeMap<usize, Finished>,
    reported: usize,
    failed: usize,
}

pub(super) fn run(
    tasks: Vec<Task>,
    jobs: Option<NonZero<usize>>,
    grammars: &[&'static ExtInstSet],
    work: &dyn Work,
) -> Result<(), Failure> {
    if tasks.iter().any(|task| matches!(task.destination, Destination::File { .. })) {
        interrupt::watch().map_err(Error::from)?;
    }
    let count = tasks.len();
    let reporter = Mutex::new(Reporter::new(count));
    let run_one = |(index, task)| {
        let finished = perform(task, grammars, work);
        reporter.lock().unwrap_or_else(PoisonError::into_inner).add(index, finished);
    };
    let cores = || std::thread::available_parallelism().ok().filter(|_| count > 1);
    let tasks = tasks.into_iter().enumerate();
    match jobs.or_else(cores).map_or(1, usize::from).min(count).min(MAX_THREADS) {
        ..=1 => tasks.for_each(run_one),
        threads => {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
            pool.map_err(Error::other)?.install(|| tasks.par_bridge().for_each(run_one));
        }
    }
    let Reporter { progress, failed, .. } =
        reporter.into_inner().unwrap_or_else(PoisonError::into_inner);
    progress.finish_and_clear();
    if failed > 0 && count > 1 {
        terminal::message(format_args!("{failed} of {count} files failed"));
    }
    if failed > 0 { Err(Failure::Reported) } else { Ok(()) }
}

pub(super) fn combine(
    tasks: &[Task],
    grammars: &[&'static ExtInstSet],
    destination: &Destination,
    work: impl FnOnce(&[Input], &mut Output) -> spvgen::Result<()>,
) -> Result<(), Failure> {
    interrupt::watch().map_err(Error::from)?;
    let inputs: Vec<Input> = tasks.iter().map(|task| read(task, grammars)).collect();
    let mut output = Output::new(destination, grammars);
    let outcome = work(&inputs, &mut output);
    let (printed, outcome) = output.finish(outcome);
    let shown = terminal::print(&printed).map_err(Error::from);
    Ok(outcome.and(shown)?)
}

fn read<'a>(task: &'a Task, grammars: &'a [&'static ExtInstSet]) -> Input<'a> {
    match &task.fault {
        Some(fault) => Input::unreadable(&task.path, fault),
        None => Input::read(&task.path, grammars),
    }
}

fn perform(task: Task, grammars: &[&'static ExtInstSet], work: &dyn Work) -> Finished {
    let mut output = Output::new(&task.destination, grammars);
    super::warnings::set_subject(&input::name(&task.path));
    let outcome = work(&read(&task, grammars), &mut output);
    let (printed, outcome) = output.finish(outcome);
    Finished { path: task.path, printed, outcome }
}

impl Reporter {
    /// The bar draws itself only on a terminal.
    fn new(count: usize) -> Reporter {
        let style = || ProgressStyle::with_template("{wide_bar} {pos}/{len} files");
        let progress = match count {
            ..=1 => ProgressBar::hidden(),
            _ => ProgressBar::new(count as u64).with_style(style().expect("the template is fixed")),
        };
        Reporter { progress, waiting: BTreeMap::new(), reported: 0, failed: 0 }
    }

    fn add(&mut self, index: usize, finished: Finished) {
        self.progress.inc(1);
        self.waiting.insert(index, finished);
        while let Some(finished) = self.waiting.remove(&self.reported) {
            self.reported += 1;
            if !finished.printed.is_empty() || finished.outcome.is_err() {
                self.failed += usize::from(!self.progress.suspend(|| report(finished)));
            }
        }
    }
}

/// Prints what a task had to say. True if it succeeded.
fn report(Finished { path, printed, outcome }: Finished) -> bool {
    let shown = terminal::print(&printed).map_err(Error::from);
    let Err(error) = outcome.and(shown) else { return true };
    // Editors follow `file:line:column`.
    let gap = if matches!(error.site(), Some(ErrorSite::Text { .. })) { "" } else { " " };
    terminal::message(format_args!("error: {}:{gap}{error}", input::name(&path)));
    false
}
