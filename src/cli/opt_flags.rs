//! The optimiser's table of flags as arguments. They apply in the order in which they are given.

use clap::{Arg, ArgAction, ArgMatches, Command};
use spvgen::opt::{self, Flag, Recipe, Takes};

/// A flag without a value has this one, so that each of its places on the command line is kept.
const NO_VALUE: &str = "\0";

pub struct Flags(pub Recipe);

fn argument(flag: &Flag) -> Arg {
    let argument = Arg::new(flag.name()).action(ArgAction::Append).help(flag.summary());
    let argument =
        argument.help_heading(flag.group()).hide_short_help(flag.group().contains("spirv-opt"));
    let argument = match flag.name() {
        "-O" => argument
            .short('O')
            .help("Run the standard passes; -Os also removes unused struct members"),
        // Short flags combine, so this is the second half.
        "-Os" => argument.short('s').requires("-O").hide(true),
        name => argument.long(&name[2..]),
    };
    match flag.takes() {
        Takes::Value(form) => argument.value_name(form),
        Takes::Optional(form) => argument
            .value_name(form)
            .num_args(0..=1)
            .require_equals(true)
            .default_missing_value(NO_VALUE),
        _ => argument.num_args(0).default_missing_value(NO_VALUE),
    }
}

impl clap::Args for Flags {
    fn augment_args(command: Command) -> Command {
        command.args(opt::flags().iter().map(argument))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Flags::augment_args(command)
    }
}

impl clap::FromArgMatches for Flags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Flags, clap::Error> {
        let mut given: Vec<(usize, &Flag, &String)> = Vec::new();
        for flag in opt::flags() {
            let places = matches.indices_of(flag.name()).into_iter().flatten();
            let values = matches.get_many(flag.name()).into_iter().flatten();
            given.extend(places.zip(values).map(|(at, value)| (at, flag, value)));
        }
        given.sort_by_key(|(at, ..)| *at);
        let mut recipe = Recipe::default();
        for (at, (_, flag, value)) in given.iter().enumerate() {
            if flag.name() != "-O"
                || given.get(at + 1).is_none_or(|(_, next, _)| next.name() != "-Os")
            {
                let value = Some(value.as_str()).filter(|own| *own != NO_VALUE);
                let invalid = |error| {
                    clap::Error::raw(clap::error::ErrorKind::InvalidValue, format!("{error}\n"))
                };
                flag.apply(&mut recipe, value).map_err(invalid)?;
            }
        }
        Ok(Flags(recipe))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Flags::from_arg_matches(matches).map(|flags| *self = flags)
    }
}
