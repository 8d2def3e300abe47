//! `spvgen opt`.

use super::check::Check;
use super::driver::{Failure, Files, Product, terminal};
use super::opt_rewrites::Rewrites;
use super::opt_steps::Steps;
use spvgen::opt::{self, Options};
use spvgen::pass::Pipeline;
use spvgen::spv::Decoration;
use spvgen::{Error, ErrorKind, Module, Section, Target};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    files: Files,
    #[command(flatten)]
    steps: Steps,
    /// List the passes, and stop
    #[arg(long, exclusive = true)]
    list_passes: bool,
    /// First give specialisation constant ID this default; may be repeated
    #[arg(long = "spec", value_name = "ID=VALUE", value_parser = id_and_value)]
    specs: Vec<(u32, String)>,
    /// Keep unused variables that have a binding
    #[arg(long)]
    preserve_bindings: bool,
    /// Keep unused variables that an entry point lists, and the members of buffers
    #[arg(long)]
    preserve_interface: bool,
    /// The most instructions that inlining may copy [default: 50000]
    #[arg(long, value_name = "N")]
    inline_budget: Option<usize>,
    /// Verify under the rules of ENV, and refuse a module that is too new for it
    #[arg(long, value_name = "ENV")]
    target_env: Option<Target>,
    /// Verify the module after each pass, and name the pass that broke it
    #[arg(long)]
    verify_each: bool,
    /// Print the time and size of each pass to standard error
    #[arg(long)]
    time_report: bool,
    #[command(flatten)]
    validation: Check,
    #[command(flatten)]
    rewrites: Rewrites,
}

fn id_and_value(argument: &str) -> Result<(u32, String), &'static str> {
    let parts =
        argument.split_once('=').and_then(|(id, value)| Some((id.parse().ok()?, value.into())));
    parts.ok_or("expected a SpecId, then =, then a value, as in 3=0.5")
}

impl Args {
    pub fn run(mut self) -> Result<(), Failure> {
        if self.list_passes {
            let lines =
                opt::passes().iter().map(|info| format!("{:24}{}\n", info.name(), info.summary()));
            return Ok(terminal::print(lines.collect::<String>().as_bytes()).map_err(Error::from)?);
        }
        let general = self.general_options();
        let with_specs = |all: Options, (id, value): &(u32, String)| all.spec_constant(*id, value);
        let options = self.specs.iter().fold(general.clone(), with_specs);
        let options = self.rewrites.add_to(options, &self.files)?;
        let requested = options.requested_passes();
        self.steps.begin_with(&requested);
        if self.steps.is_empty() {
            return Err(Failure::Usage("choose what to run: -O, -Os or --passes A,B,C".into()));
        }
        let pass = "remove-unread-outputs";
        if self.steps.names(pass) && !requested.contains(&pass) {
            terminal::message(format_args!("warning: {pass} does nothing without --next-stage"));
        }
        self.files.run(Product::binary(), |input, output| {
            let mut module = input.module()?;
            if !requested.is_empty() {
                module.refuse_opaque("rewrite")?;
            }
            if let Err(refusal) = module.refuse_opaque("optimise") {
                terminal::message(format_args!(
                    "warning: {}: {refusal}; it is written unchanged",
                    input.name()
                ));
                return output.write_binary(&module.to_bytes()?);
            }
            self.check(&mut module, &input.name())?;
            let pipeline = Pipeline::new().verify_each(self.verify_each).measure(self.time_report);
            let report = self.steps.append_to(pipeline, &general, &options)?.run(&mut module)?;
            if self.time_report {
                terminal::message(format_args!("{}\n{report}", input.name()));
            }
            module.assign_ids()?;
            let suspicion = (!self.specs.is_empty())
                .then_some("a value of --spec does not fit it, or the fault is spvgen's");
            self.validation.run(&module, suspicion, || [(input.name(), input.module())])?;
            output.write_binary(&module.to_bytes()?)
        })
    }

    fn general_options(&self) -> Options {
        let options = Options::new()
            .preserve_bindings(self.preserve_bindings)
            .preserve_interface(self.preserve_interface);
        self.inline_budget.into_iter().fold(options, Options::inline_budget)
    }

    /// Compares the module with what the arguments say of it.
    fn check(&self, module: &mut Module, name: &str) -> spvgen::Result<()> {
        for (id, _) in &self.specs {
            if !module
                .section(Section::Globals)
                .any(|inst| inst.decoration_value(Decoration::SpecId) == Some(*id))
            {
                terminal::message(format_args!(
                    "warning: {name}: there is no specialisation constant {id}"
                ));
            }
        }
        match &self.target_env {
            Some(target) if module.version() > target.version() => {
                let message = format!(
                    "SPIR-V {} is too new for {target}; finalize --retarget can change that",
                    module.version()
                );
                Err(Error::new(ErrorKind::Unsupported, message))
            }
            Some(target) => {
                module.set_target(target.clone());
                Ok(())
            }
            None => Ok(()),
        }
    }
}
