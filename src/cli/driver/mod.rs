//! What every subcommand shares: finding inputs, running on each in parallel, writing outputs
//! whole or not at all, and reporting.
//!
//! A subcommand flattens [`Files`] into its arguments, or [`Inputs`] if it only prints, and passes
//! `run` a closure that turns one [`Input`] into one [`Output`]:
//!
//! ```ignore
//! self.files.run(Product::binary(), |input, output| {
//!     let mut module = input.module()?;
//!     module.assign_ids()?;
//!     output.write_binary(&module.to_bytes()?)
//! })
//! ```

mod batch;
mod hex;
mod input;
mod interrupt;
mod output;
mod plan;
pub mod terminal;
pub mod warnings;

pub use input::{Form, Input};
pub use output::{Output, to_bytes};
pub use plan::Product;

use output::Destination;
use spvgen::grammar::ExtInstSet;
use std::num::NonZero;
use std::path::{Path, PathBuf};

/// The modules to read.
#[derive(clap::Args)]
pub struct Inputs {
    /// Binary or assembly files, folders of them, or - for standard input
    #[arg(required = true, value_name = "IN")]
    paths: Vec<PathBuf>,
    /// Work on N files at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    /// Load the JSON grammar of an extended instruction set; may be repeated
    #[arg(long = "grammar", value_name = "IMPORT_NAME=FILE", value_parser = name_and_file)]
    grammars: Vec<(String, PathBuf)>,
}

/// The modules to read, and where the results go.
#[derive(clap::Args)]
pub struct Files {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    outputs: Outputs,
}

/// Where the results go.
#[derive(clap::Args, Default)]
pub struct Outputs {
    /// Write to OUT, or to standard output for -
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Write into DIR, keeping the paths inside each input folder
    #[arg(long, value_name = "DIR", conflicts_with = "output")]
    out_dir: Option<PathBuf>,
}

/// The work on one input. An error is reported under the input's name and leaves no output file.
pub trait Work: Fn(&Input, &mut Output) -> spvgen::Result<()> + Sync {}

impl<F: Fn(&Input, &mut Output) -> spvgen::Result<()> + Sync> Work for F {}

/// The content of a text file that a flag names.
pub fn read_text(path: &Path) -> spvgen::Result<String> {
    let text =
        Input::read(path, &[]).text().map(|text| String::from_utf8_lossy(&text).into_owned());
    text.map_err(|error| error.context(terminal::path(path)))
}

impl Files {
    /// Runs `work` on every input. One that fails does not stop the others.
    pub fn run(
        &self,
        product: Product,
        work: impl Fn(&Input, &mut Output) -> spvgen::Result<()> + Sync,
    ) -> Result<(), Failure> {
        self.inputs.run_to(&self.outputs, product, &work)
    }

    /// Reads a module that a flag names.
    pub fn other_module(&self, path: &Path) -> Result<spvgen::Module, Failure> {
        let grammars = self.inputs.load_grammars()?;
        let module = Input::read(path, &grammars).module();
        Ok(module.map_err(|error| error.context(input::name(path)))?)
    }
}

impl Inputs {
    /// Runs `work` on every input, and prints what it writes.
    pub fn run(
        &self,
        work: impl Fn(&Input, &mut Output) -> spvgen::Result<()> + Sync,
    ) -> Result<(), Failure> {
        self.run_on(None, work)
    }

    /// [`Inputs::run`], on the files of only one form in a folder.
    pub fn run_on(
        &self,
        form: Option<Form>,
        work: impl Fn(&Input, &mut Output) -> spvgen::Result<()> + Sync,
    ) -> Result<(), Failure> {
        let product = form.into_iter().fold(Product::text("txt"), Product::made_from);
        self.run_to(&Outputs::default(), product, &work)
    }

    /// Gives `work` all the inputs at once. It prints, and returns a binary for each if `out_dir`
    /// has a place for them.
    pub fn run_together(
        &self,
        out_dir: Option<PathBuf>,
        work: impl FnOnce(&[Input], &mut Output) -> spvgen::Result<Vec<Vec<u8>>>,
    ) -> Result<(), Failure> {
        let tasks = plan::tasks(
            &self.paths,
            &Outputs { output: None, out_dir },
            Product::binary().optional(),
        )?;
        let grammars = self.load_grammars()?;
        batch::combine(&tasks, &grammars, &Destination::Stdout, |inputs, printed| {
            tasks.iter().zip(work(inputs, printed)?).try_for_each(|(task, binary)| {
                let mut output = Output::new(&task.destination, &grammars);
                let outcome = output.write_binary(&binary);
                output.finish(outcome).1
            })
        })
    }

    /// Gives `work` all the inputs at once, to make one result in `path`.
    pub fn combine(
        &self,
        path: &Path,
        work: impl FnOnce(&[Input], &mut Output) -> spvgen::Result<()>,
    ) -> Result<(), Failure> {
        let tasks = plan::tasks(&self.paths, &Outputs::default(), Product::binary().optional())?;
        batch::combine(&tasks, &self.load_grammars()?, &Destination::named(path), work)
    }

    fn run_to(&self, outputs: &Outputs, product: Product, work: &dyn Work) -> Result<(), Failure> {
        let tasks = plan::tasks(&self.paths, outputs, product)?;
        batch::run(tasks, self.jobs, &self.load_grammars()?, work)
    }

    fn load_grammars(&self) -> Result<Vec<&'static ExtInstSet>, Failure> {
        let load = |(name, path): &(String, PathBuf)| {
            let set = ExtInstSet::load(name, &read_text(path)?);
            set.map_err(|error| error.context(terminal::path(path)).into())
        };
        self.grammars.iter().map(load).collect()
    }
}

fn name_and_file(argument: &str) -> Result<(String, PathBuf), &'static str> {
    match argument.split_once('=') {
        Some((name, file)) if !name.is_empty() && !file.is_empty() => {
            Ok((name.into(), file.into()))
        }
        _ => Err("expected the name in OpExtInstImport, then =, then a file"),
    }
}

/// Why a subcommand did not succeed.
pub enum Failure {
    /// The arguments cannot be parsed, or ask only for help or the version.
    Arguments(clap::Error),
    /// The arguments make no sense together.
    Usage(String),
    /// Something that the whole run needs is bad.
    Input(spvgen::Error),
    /// Some inputs failed, and each has had its message.
    Reported,
}

impl From<spvgen::Error> for Failure {
    fn from(error: spvgen::Error) -> Failure {
        Failure::Input(error)
    }
}

impl Failure {
    pub fn is_of_usage(&self) -> bool {
        match self {
            Failure::Arguments(error) => error.use_stderr(),
            other => matches!(other, Failure::Usage(_)),
        }
    }

    /// Prints the message. Returns false for help and the version, which are no failures.
    pub fn report(&self) -> bool {
        match self {
            Failure::Arguments(error) => {
                terminal::report_arguments(error);
                return error.use_stderr();
            }
            Failure::Usage(message) => terminal::message(format_args!("error: {message}")),
            Failure::Input(error) => terminal::message(format_args!("error: {error}")),
            Failure::Reported => {}
        }
        true
    }
}
