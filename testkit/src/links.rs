//! The tool under the names of SPIRV-Tools' programs.

use super::tools;
use std::collections::BTreeSet;
use std::process::Command;

pub struct Links(tempfile::TempDir);

impl Links {
    /// Has the tool install its links in a folder of their own.
    pub fn of(program: &str) -> Links {
        let folder = tempfile::tempdir().unwrap();
        tools::run(Command::new(program).arg("install-links").arg(folder.path()), &[]).unwrap();
        Links(folder)
    }

    pub fn command(&self, name: &str) -> Command {
        Command::new(self.0.path().join(name))
    }

    /// The flags that the real program's help lists.
    pub fn flags_of(name: &str) -> BTreeSet<String> {
        let help = String::from_utf8(tools::run(tools::command(name).arg("--help"), &[]).unwrap())
            .unwrap();
        let entries = help.lines().filter(|line| line.starts_with("  -"));
        let words = entries
            .flat_map(|line| line.split_whitespace().take_while(|word| word.starts_with('-')));
        let flags: BTreeSet<String> =
            words.filter_map(|word| word.split(['=', '[', ',']).next()).map(String::from).collect();
        assert!(flags.len() > 2, "{help}");
        flags
    }
}
