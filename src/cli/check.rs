//! The check that `opt`, `link` and `finalize` make before they write.

use spvgen::verify::Options;
use spvgen::{Error, ErrorKind, Module, Result, Target};

#[derive(clap::Args)]
pub struct Check {
    /// Write the result without checking that it is valid
    #[arg(long)]
    skip_validation: bool,
}

/// An input, read again.
pub type Source = (String, Result<Module>);

impl Check {
    /// [`refuse_invalid`], unless the flag says not to.
    pub fn run<I: IntoIterator<Item = Source>>(
        &self,
        result: &Module,
        suspicion: Option<&str>,
        inputs: impl FnOnce() -> I,
    ) -> Result<()> {
        match self.skip_validation {
            true => Ok(()),
            false => refuse_invalid(result, &Options::any_device(), suspicion, inputs),
        }
    }
}

/// Refuses an invalid result, and says whether `inputs` were already so. If they were not,
/// `suspicion` is what other than spvgen may be the cause.
pub fn refuse_invalid<I: IntoIterator<Item = Source>>(
    result: &Module,
    options: &Options,
    suspicion: Option<&str>,
    inputs: impl FnOnce() -> I,
) -> Result<()> {
    let Err(faults) = result.verify_result_with(options) else { return Ok(()) };
    let environment = result.target().environment();
    let fault_of = |(name, module): Source| {
        let verdict = module.and_then(|mut module| {
            module.set_target(Target::new(environment, module.version()));
            module.verify_result_with(options)
        });
        verdict.err().map(|faults| format!("the input {name} was already invalid:\n{faults}"))
    };
    let message = inputs().into_iter().find_map(fault_of).unwrap_or_else(|| {
        let cause = suspicion.unwrap_or("the fault is spvgen's; please report it");
        format!("the input is valid, so {cause}:\n{faults}")
    });
    Err(Error::new(
        ErrorKind::Invalid,
        format!("the result is invalid, and is not written; {message}"),
    ))
}
