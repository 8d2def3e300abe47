//! `spvgen link`.

use super::check::Check;
use super::driver::{Failure, Input, Inputs};
use super::peers::Manner;
use spvgen::link::Linker;
use spvgen::{Error, ErrorKind, Module, Result, Target};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// Write to OUT, or to standard output for -
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Keep the exports, so that the result can be linked again
    #[arg(long)]
    create_library: bool,
    /// Keep the imports that nothing exports
    #[arg(long)]
    allow_partial_linkage: bool,
    /// Let an imported function's parameters point at other types than the export's
    #[arg(long)]
    allow_pointer_mismatch: bool,
    /// Move every module to the newest version among them, which is the default but for spirv-link
    #[arg(long)]
    use_highest_version: bool,
    /// Always done: every id is defined once
    #[arg(long)]
    verify_ids: bool,
    /// Move every module to ENV, such as vulkan1.2 [default: the newest version among them]
    #[arg(long, value_name = "ENV")]
    target_env: Option<Target>,
    /// Keep only this entry point and what it needs
    #[arg(long, value_name = "NAME", conflicts_with = "create_library")]
    entry_point: Option<String>,
    #[arg(long, hide = true, aliases = ["fnvar-architectures", "fnvar-capabilities"], num_args = 0..=1, default_missing_value = "")]
    fnvar_targets: Vec<String>,
    #[command(flatten)]
    validation: Check,
}

impl Args {
    pub fn run(self, manner: Manner) -> Result<(), Failure> {
        if !self.fnvar_targets.is_empty() {
            let flags = "--fnvar-targets, --fnvar-architectures and --fnvar-capabilities";
            return Err(Failure::Usage(format!(
                "function variants cannot be linked, so {flags} are refused"
            )));
        }
        self.inputs.combine(&self.output, |inputs, output| {
            let read = |input: &Input| input.module().map_err(|error| error.context(input.name()));
            let modules: Vec<Module> = inputs.iter().map(read).collect::<Result<_>>()?;
            let mut linker = Linker::new()
                .create_library(self.create_library)
                .allow_partial_linkage(self.allow_partial_linkage)
                .allow_pointer_mismatch(self.allow_pointer_mismatch);
            if manner == Manner::Peer {
                self.check_versions(inputs, &modules)?;
            } else if let Some(target) = &self.target_env {
                linker = linker.target(target.clone());
            }
            for (input, module) in inputs.iter().zip(&modules) {
                linker = linker.module(input.name(), module);
            }
            let mut linked = linker.link()?;
            if let Some(name) = &self.entry_point {
                linked = extract(&linked, name)?;
            }
            let suspicion = (inputs.len() > 1)
                .then_some("its modules do not fit together, or the fault is spvgen's");
            let sources = || inputs.iter().map(|input| (input.name(), input.module()));
            // `spirv-link` joins invalid modules too, so only a fault of the joining counts there.
            let was_invalid = || modules.iter().any(|own| own.verify_result().is_err());
            match self.validation.run(&linked, suspicion, sources) {
                Err(_) if manner == Manner::Peer && was_invalid() => {}
                verdict => verdict?,
            }
            output.write_binary(&linked.to_bytes()?)
        })
    }

    /// For `spirv-link`, an environment moves no module, and versions differ only by leave.
    fn check_versions(&self, inputs: &[Input], modules: &[Module]) -> Result<()> {
        let (first, mut others) = (modules[0].version(), inputs.iter().zip(modules));
        match others.find(|(_, module)| module.version() != first && !self.use_highest_version) {
            Some((input, module)) => {
                let (name, version, other) = (input.name(), module.version(), inputs[0].name());
                let message = format!(
                    "{name} is SPIR-V {version}, and {other} is {first}; --use-highest-version allows that"
                );
                Err(Error::new(ErrorKind::Unsupported, message))
            }
            None => Ok(()),
        }
    }
}

fn extract(module: &Module, name: &str) -> Result<Module> {
    let named: Vec<_> = module.entry_points().filter(|entry| entry.name() == name).collect();
    if let [entry] = named[..] {
        return module.extract_entry_point(entry.inst());
    }
    let all = module.entry_points().map(|entry| format!("{} {:?}", entry.model(), entry.name()));
    let (count, all) = (named.len(), all.collect::<Vec<_>>().join(", "));
    let message = format!("{count} entry points are named {name:?}; the module has [{all}]");
    Err(Error::new(ErrorKind::Undefined, message))
}
