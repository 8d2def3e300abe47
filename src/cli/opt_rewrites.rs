//! The flags of `spvgen opt` that change what a module binds and exchanges.

use super::driver::{Failure, Files};
use spvgen::opt::Options;
use std::path::PathBuf;

type Slot = (u32, u32);

#[derive(clap::Args)]
#[command(next_help_heading = "Rewrites, which run first unless --passes places them")]
pub struct Rewrites {
    /// Move the descriptors of a set; may be repeated
    #[arg(long, value_name = "OLD=NEW", value_parser = numbers)]
    remap_set: Vec<(u32, u32)>,
    /// Move one descriptor; may be repeated
    #[arg(long, value_name = "SET:BINDING=SET:BINDING", value_parser = slots)]
    remap_binding: Vec<(Slot, Slot)>,
    /// Move the input at a location; may be repeated
    #[arg(long, value_name = "OLD=NEW", value_parser = numbers)]
    remap_input: Vec<(u32, u32)>,
    /// Move the output at a location; may be repeated
    #[arg(long, value_name = "OLD=NEW", value_parser = numbers)]
    remap_output: Vec<(u32, u32)>,
    /// Rename an entry point; may be repeated
    #[arg(long, value_name = "OLD=NEW", value_parser = names)]
    rename_entry_point: Vec<(String, String)>,
    /// Split combined image samplers, and put each sampler N bindings after its image
    #[arg(long, value_name = "N")]
    sampler_binding_offset: Option<u32>,
    /// Remove the outputs that the stage in FILE does not read
    #[arg(long, value_name = "FILE")]
    next_stage: Option<PathBuf>,
}

fn two<T>(text: &str, mark: char, parse: impl Fn(&str) -> Option<T>) -> Option<(T, T)> {
    let (left, right) = text.split_once(mark)?;
    parse(left).zip(parse(right))
}

fn numbers(argument: &str) -> Result<(u32, u32), &'static str> {
    two(argument, '=', |part| part.parse().ok()).ok_or("expected two numbers, as in 0=2")
}

fn slots(argument: &str) -> Result<(Slot, Slot), &'static str> {
    two(argument, '=', |slot| two(slot, ':', |part| part.parse().ok()))
        .ok_or("expected two sets with their bindings, as in 0:1=2:0")
}

fn names(argument: &str) -> Result<(String, String), &'static str> {
    two(argument, '=', |name| (!name.is_empty()).then(|| name.to_owned()))
        .ok_or("expected two names, as in main=shade")
}

impl Rewrites {
    pub fn add_to(&self, mut options: Options, files: &Files) -> Result<Options, Failure> {
        options = self.remap_set.iter().fold(options, |all, (old, new)| all.remap_set(*old, *new));
        options = self
            .remap_binding
            .iter()
            .fold(options, |all, (old, new)| all.remap_binding(*old, *new));
        options =
            self.remap_input.iter().fold(options, |all, (old, new)| all.remap_input(*old, *new));
        options =
            self.remap_output.iter().fold(options, |all, (old, new)| all.remap_output(*old, *new));
        for (old, new) in &self.rename_entry_point {
            options = options.rename_entry_point(old, new);
        }
        if let Some(path) = &self.next_stage {
            options = options.next_stage(files.other_module(path)?);
        }
        Ok(self.sampler_binding_offset.into_iter().fold(options, Options::sampler_binding_offset))
    }
}
