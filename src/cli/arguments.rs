//! The spellings that SPIRV-Tools allows and the parser does not: `-Oconfig` and `--flag=true`.

use super::driver::{Failure, read_text};
use clap::{ArgAction, Command};
use std::ffi::OsString;
use std::path::Path;

const CONFIG: &str = "-Oconfig=";

/// The arguments of one subcommand, as its parser takes them.
pub fn respell(command: &Command, arguments: Vec<OsString>) -> Result<Vec<OsString>, Failure> {
    let is_switch = |name: &str| {
        command.get_arguments().any(|own| {
            own.get_long() == name.strip_prefix("--")
                && own.get_long().is_some()
                && matches!(own.get_action(), ArgAction::SetTrue)
        })
    };
    let has_config = command.get_arguments().any(|own| own.get_id() == "-O");
    let (mut all, mut arguments) = (Vec::new(), arguments.into_iter());
    for argument in arguments.by_ref() {
        let text = argument.to_str().unwrap_or_default();
        match (text.strip_prefix(CONFIG), text.split_once('=')) {
            (Some(path), _) if has_config => all.extend(flags_in(Path::new(path))?),
            (_, Some((name, "true"))) if is_switch(name) => all.push(name.into()),
            (_, Some((name, "false"))) if is_switch(name) => {}
            _ if text == "--" => {
                all.push(argument);
                break;
            }
            _ => all.push(argument),
        }
    }
    Ok(all.into_iter().chain(arguments).collect())
}

fn flags_in(path: &Path) -> Result<Vec<OsString>, Failure> {
    let text = read_text(path)?;
    if text.contains('\0') {
        let cause = "has a NUL byte; UTF-16 needs a byte-order mark";
        return Err(Failure::Usage(format!("the file of {CONFIG} {cause}")));
    }
    let words = |line| str::split_whitespace(line).take_while(|word| !word.starts_with('#'));
    let flag = |word: &str| match word.starts_with(CONFIG) {
        true => Err(Failure::Usage(format!("{CONFIG} cannot stand in a configuration file"))),
        false => Ok(word.into()),
    };
    text.split(['\n', '\r']).flat_map(words).map(flag).collect()
}
