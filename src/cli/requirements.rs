//! `spvgen requirements`.

use super::driver::{Failure, Inputs, terminal};
use serde_json::{Value, json};
use spvgen::requirements::{Requirement, Requirements};
use spvgen::{Inst, Module, Target};
use std::fmt::Display;
use std::io::Write;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// Follow the rules of ENV, such as vulkan1.2 [default: the module's own SPIR-V version]
    #[arg(long, value_name = "ENV")]
    target_env: Option<Target>,
    /// Print one line of JSON for each module
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        self.inputs.run(|input, output| {
            let module = input.module()?;
            let found =
                module.requirements_for(self.target_env.as_ref().unwrap_or(module.target()));
            if self.json {
                return Ok(writeln!(output, "{}", as_json(&input.name(), &module, &found))?);
            }
            let mut lines = vec![format!("{}: SPIR-V {}", input.name(), module.version())];
            lines.extend(as_lines(&module, &found).iter().map(|line| format!("  {line}")));
            Ok(writeln!(output, "{}", terminal::harmless(&lines.join("\n")))?)
        })
    }
}

fn assembly(module: &Module, inst: Inst) -> String {
    module.view(inst).to_string().trim().to_owned()
}

fn as_lines(module: &Module, found: &Requirements) -> Vec<String> {
    fn line<T: Display>(module: &Module, label: &str, each: &Requirement<T>) -> String {
        let state = if each.is_missing() { " (missing)" } else { "" };
        let cause = each.cause().map(|inst| format!(": {}", assembly(module, inst)));
        format!("{label} {}{state}{}", each.item(), cause.unwrap_or_default())
    }
    let mut lines = vec![
        line(module, "lowest version", found.lowest_version()),
        line(module, "highest version", found.highest_version()),
    ];
    lines.extend(found.capabilities().iter().map(|each| line(module, "capability", each)));
    lines.extend(found.extensions().iter().map(|each| line(module, "extension", each)));
    lines.extend(
        found.unneeded_capabilities().iter().map(|each| format!("unneeded capability {each}")),
    );
    lines.extend(
        found.unneeded_extensions().iter().map(|each| format!("unneeded extension {each}")),
    );
    lines.extend(found.conflicts().iter().map(|error| format!("conflict: {error}")));
    let unknown = found.first_unknown().map(|inst| assembly(module, inst));
    lines.extend(unknown.map(|inst| format!("incomplete, for this is not in the grammar: {inst}")));
    lines
}

fn as_json(file: &str, module: &Module, found: &Requirements) -> Value {
    fn entry<T: Display>(module: &Module, key: &str, each: &Requirement<T>) -> Value {
        let cause = each.cause().map(|inst| instruction(module, inst));
        json!({ key: each.item().to_string(), "missing": each.is_missing(), "cause": cause })
    }
    fn instruction(module: &Module, inst: Inst) -> Value {
        json!({ "instruction": assembly(module, inst), "word": module.view(inst).word_offset() })
    }
    json!({
        "file": file,
        "version": module.version(),
        "lowest_version": entry(module, "version", found.lowest_version()),
        "highest_version": entry(module, "version", found.highest_version()),
        "capabilities": Value::from_iter(found.capabilities().iter().map(|each| entry(module, "name", each))),
        "extensions": Value::from_iter(found.extensions().iter().map(|each| entry(module, "name", each))),
        "unneeded_capabilities": found.unneeded_capabilities(),
        "unneeded_extensions": found.unneeded_extensions(),
        "conflicts": Value::from_iter(found.conflicts().iter().map(ToString::to_string)),
        "first_unknown": found.first_unknown().map(|inst| instruction(module, inst)),
    })
}
