//! `spvgen pipeline`.

use super::driver::{Failure, Input, Inputs, Output, terminal};
use super::opt_flags::Flags;
use super::table::Table;
use spvgen::opt::{self, Recipe};
use spvgen::reflect::Pipeline;
use spvgen::{Error, ErrorKind, Module, Result};
use std::io::{self, Write};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(mut_arg("paths", |own| own.value_name("STAGE")))]
#[command(mut_args(|own| {
    let is_of_opt = own.get_id().as_str().starts_with("--");
    if is_of_opt { own.hide(true) } else { own }
}))]
#[command(after_help = "Any other flag of opt may stand with -O, or in its place.")]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// Print one line of JSON, in place of tables
    #[arg(long)]
    json: bool,
    /// Take only the entry points with this name; may be repeated
    #[arg(long, value_name = "NAME")]
    entry_point: Vec<String>,
    /// Let an output vector be longer than its input, as that feature does
    #[arg(long)]
    maintenance4: bool,
    /// Write the optimised stages, without the varyings that nothing reads, into DIR
    #[arg(long, value_name = "DIR")]
    out_dir: Option<PathBuf>,
    #[command(flatten)]
    flags: Flags,
}

#[derive(serde::Serialize)]
struct Line<'a> {
    files: Vec<String>,
    #[serde(flatten)]
    found: &'a Pipeline,
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        let Flags(recipe) = &self.flags;
        if recipe.is_empty() != self.out_dir.is_none() {
            return Err(Failure::Usage(
                "to optimise the stages, give both -O and --out-dir DIR".into(),
            ));
        }
        recipe.notes().iter().for_each(|note| terminal::message(format_args!("note: {note}")));
        self.inputs.run_together(self.out_dir.clone(), |inputs, output| {
            let mut modules = self.read(inputs)?;
            let describe =
                |modules: &[Module]| Pipeline::of(&Vec::from_iter(modules), self.maintenance4);
            let (mut found, mut binaries) = (describe(&modules)?, Vec::new());
            if self.out_dir.is_some() && verdict(&found).is_ok() {
                binaries = optimise(recipe, inputs, &mut modules)?;
                found = describe(&modules)?;
            }
            self.print(&found, inputs, output)?;
            verdict(&found).map(|()| binaries)
        })
    }

    fn read(&self, inputs: &[Input]) -> Result<Vec<Module>> {
        let read = |input: &Input| {
            let mut module = input.module()?;
            let is_left_out =
                |name: String| !self.entry_point.is_empty() && !self.entry_point.contains(&name);
            let others = module.entry_points().filter(|entry| is_left_out(entry.name()));
            Vec::from_iter(others.map(|entry| entry.inst()))
                .into_iter()
                .try_for_each(|own| module.remove_entry_point(own))?;
            match module.entry_points().count() {
                0 => Err(Error::new(ErrorKind::Undefined, "it has no entry point to take")),
                _ => Ok(module),
            }
        };
        let modules =
            inputs.iter().map(|input| read(input).map_err(|error| error.context(input.name())));
        let modules: Vec<Module> = modules.collect::<Result<_>>()?;
        match self
            .entry_point
            .iter()
            .find(|name| modules.iter().all(|own| own.entry_point(name).is_none()))
        {
            Some(name) => {
                Err(Error::new(ErrorKind::Undefined, format!("there is no entry point {name:?}")))
            }
            None => Ok(modules),
        }
    }

    fn print(&self, found: &Pipeline, inputs: &[Input], output: &mut Output) -> io::Result<()> {
        let files: Vec<String> = inputs.iter().map(Input::name).collect();
        if self.json {
            return writeln!(output, "{}", serde_json::to_string(&Line { files, found })?);
        }
        let mut text = Vec::new();
        let mut shown = tables(found, &files).into_iter().filter(|table| table.rows.len() > 1);
        shown.try_for_each(|table| table.write(&mut text))?;
        output.write_all(text.trim_ascii_start())
    }
}

fn verdict(found: &Pipeline) -> Result<()> {
    let lines = Vec::from_iter(
        found.mismatches.iter().chain(&found.conflicts).map(|own| own.message.as_str()),
    );
    // The driver starts the first line in this way.
    if lines.is_empty() {
        Ok(())
    } else {
        Err(Error::new(ErrorKind::Invalid, lines.join("\nerror: ")))
    }
}

fn optimise(recipe: &Recipe, inputs: &[Input], modules: &mut [Module]) -> Result<Vec<Vec<u8>>> {
    opt::optimize_stages(modules, |module| {
        recipe.run_unchecked(recipe.pipeline()?, module).map(drop)
    })?;
    let write = |input: &Input, module: &Module| {
        if !recipe.skips_validation() {
            super::check::refuse_invalid(module, &recipe.result_options(), None, || {
                [(input.name(), input.module())]
            })?;
        }
        module.to_bytes()
    };
    inputs
        .iter()
        .zip(modules)
        .map(|(input, module)| write(input, module).map_err(|error| error.context(input.name())))
        .collect()
}

fn tables(found: &Pipeline, files: &[String]) -> Vec<Table> {
    let text = |name: &str| name.escape_debug().to_string();
    let mut stages = Table::new("Stages", &["stage", "entry point", "file"]);
    stages.rows.extend(
        found
            .stages
            .iter()
            .map(|own| vec![own.stage.to_string(), text(&own.name), files[own.module].clone()]),
    );
    let sets = found.sets.iter().map(|set| {
        let mut table =
            Table::new(format!("Set {}", set.set), &["binding", "type", "count", "stages", "name"]);
        table.rows.extend(set.bindings.iter().map(|own| {
            let count = if own.count == 0 { "runtime".into() } else { own.count.to_string() };
            vec![
                own.binding.to_string(),
                own.descriptor_type.to_string(),
                count,
                own.stage_flags.to_string(),
                text(&own.name),
            ]
        }));
        table
    });
    let mut ranges = Table::new("Push constants", &["offset", "size", "stages"]);
    ranges.rows.extend(found.push_constant_ranges.iter().map(|own| {
        vec![own.offset.to_string(), own.size.to_string(), own.stage_flags.to_string()]
    }));
    let mut inputs = Table::new("Vertex inputs", &["location", "format", "name"]);
    inputs.rows.extend(
        found
            .vertex_inputs
            .iter()
            .map(|own| vec![own.location.to_string(), own.format.clone(), text(&own.name)]),
    );
    [stages].into_iter().chain(sets).chain([ranges, inputs]).collect()
}
