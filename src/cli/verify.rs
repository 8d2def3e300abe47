//! `spvgen verify`.

use super::driver::{Failure, Form, Inputs, terminal};
use super::peers::Manner;
use super::verify_options::Flags;
use serde_json::{Value, json};
use spvgen::spv::Environment;
use spvgen::verify::{self, Rule, Severity};
use spvgen::{Error, ErrorKind, ErrorSite, Module, Target};
use std::io::Write;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// Follow the rules of ENV, such as vulkan1.2 [default: those of SPIR-V alone]
    #[arg(long, value_name = "ENV")]
    target_env: Option<Target>,
    /// Print one line of JSON for each module
    #[arg(long)]
    json: bool,
    /// Warn of derivatives and barriers in divergent flow, and of indices that must not vary
    #[arg(long)]
    lint: bool,
    /// List the rules, and stop
    #[arg(long, exclusive = true)]
    list_rules: bool,
    #[command(flatten)]
    flags: Flags,
}

impl Args {
    pub fn run(self, manner: Manner) -> Result<(), Failure> {
        if self.list_rules {
            let lines: String = verify::rules().map(listing).collect();
            return Ok(terminal::print(lines.as_bytes()).map_err(Error::from)?);
        }
        let options = self.flags.options().lint(self.lint);
        // `spirv-val` takes only the binaries of a folder, and has no warnings.
        let (form, warns) = match manner {
            Manner::Own => (None, true),
            Manner::Peer => (Some(Form::Binary), self.lint),
        };
        self.inputs.run_on(form, |input, output| {
            let name = input.name();
            let module = match input.module() {
                Err(error) if self.json => {
                    writeln!(
                        output,
                        "{}",
                        as_json(&name, None, std::slice::from_ref(&error), &[])
                    )?;
                    return Err(error);
                }
                read => read?,
            };
            if manner == Manner::Peer {
                module.refuse_opaque("validate")?;
            }
            let report =
                module.verify_with(self.target_env.as_ref().unwrap_or(module.target()), &options);
            let (faults, warnings) = (report.faults(), report.warnings());
            let message = if self.json {
                writeln!(output, "{}", as_json(&name, Some(&module), faults, warnings))?;
                "the module is invalid".into()
            } else {
                warnings
                    .iter()
                    .filter(|_| warns)
                    .for_each(|each| output.say(format_args!("warning: {name}: {each}")));
                // The driver starts the first line in this way.
                let lines: Vec<String> = faults.iter().map(Error::to_string).collect();
                lines.join(&format!("\nerror: {name}: "))
            };
            if faults.is_empty() { Ok(()) } else { Err(Error::new(ErrorKind::Invalid, message)) }
        })
    }
}

/// The name, the severity, where it binds, and the sentence, parted by tabs.
fn listing(rule: &Rule) -> String {
    let places = [
        (Environment::Universal, "all"),
        (Environment::Vulkan(1, 4), "vulkan"),
        (Environment::OpenCl(2, 2), "opencl"),
    ];
    let first =
        places.iter().find_map(|(environment, place)| Some((rule.severity(*environment)?, *place)));
    let (severity, place) = first.unwrap_or((Severity::Warning, "none"));
    let severity = if severity == Severity::Fault { "fault" } else { "warning" };
    format!("{}\t{severity}\t{place}\t{rule}\n", rule.name())
}

fn as_json(file: &str, module: Option<&Module>, faults: &[Error], warnings: &[Error]) -> Value {
    let one = |error: &Error| {
        let (view, word) = match error.site() {
            Some(ErrorSite::Inst(inst)) => (module.and_then(|module| module.get(inst)), None),
            Some(ErrorSite::Word(word)) => (None, Some(word)),
            _ => (None, None),
        };
        let source = view.and_then(|view| view.source_location());
        json!({
            "rule": error.rule(),
            "message": error.to_string(),
            "instruction": view.map(|view| view.to_string().trim().to_owned()),
            "word": word.or_else(|| view?.word_offset()),
            "source": source.map(|at| json!({ "file": at.file, "line": at.line, "column": at.column })),
        })
    };
    let all = |errors: &[Error]| errors.iter().map(one).collect::<Value>();
    json!({ "file": file, "valid": faults.is_empty(), "faults": all(faults), "warnings": all(warnings) })
}
