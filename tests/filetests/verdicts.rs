//! The text tests of the verifier's rules. Each `; run:` in a file starts a case, whose faults and
//! warnings are marked on their lines.

use crate::case::module_text;
use crate::report;
use libtest_mimic::{Failed, Trial};
use serde_json::Value;
use spvgen::{Target, Version};
use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use testkit::{to_bytes, tools};

struct Case {
    /// The file's name and the line.
    place: String,
    arguments: Vec<String>,
    text: String,
}

/// The name of a rule, and the instruction that breaks it. For the whole module that is empty.
type Marks = BTreeSet<(String, String)>;

impl Case {
    fn all_in(path: &Path) -> Vec<Case> {
        let mut cases: Vec<Case> = Vec::new();
        for (line, number) in std::fs::read_to_string(path).unwrap().lines().zip(1..) {
            if let Some(arguments) = line.strip_prefix("; run: verify ") {
                let place = format!("{}:{number}", path.file_name().unwrap().display());
                let arguments = arguments.split(' ').map(String::from).collect();
                cases.push(Case { place, arguments, text: String::new() });
            } else if let Some(case) = cases.last_mut() {
                case.text.extend([line, "\n"]);
            }
        }
        cases
    }

    fn marks(&self, kind: &str) -> Marks {
        let mut marks = Marks::new();
        for line in self.text.lines() {
            let mut parts = line.split("; ").map(str::trim);
            let code = parts.next().unwrap();
            let rules = parts.filter_map(|part| part.strip_prefix(kind)?.strip_prefix(": "));
            marks.extend(rules.map(|rule| (rule.to_owned(), code.to_owned())));
        }
        marks
    }

    /// The module, in the version of the environment unless the case gives another.
    fn words(&self, text: &str) -> Result<Vec<u32>, String> {
        let mut words = spvgen::text::assemble(text).map_err(|error| error.to_string())?;
        let own = self.text.lines().find_map(|line| line.strip_prefix("; version: 1."));
        let version = match own {
            Some(minor) => Version::new(1, minor.parse().unwrap()),
            None => self.arguments[1].parse::<Target>().unwrap().version(),
        };
        words[1] = 1 << 16 | u32::from(version.minor()) << 8;
        Ok(words)
    }

    fn run(&self) -> Result<(), String> {
        let text = module_text(&self.text);
        let words = self.words(&text)?;
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, to_bytes(&words)).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_spvgen"));
        let output = command
            .args(["verify", "--json"])
            .args(&self.arguments)
            .arg(file.path())
            .output()
            .unwrap();
        let said: Value =
            serde_json::from_slice(&output.stdout).map_err(|_| format!("{output:?}"))?;

        let starts =
            std::iter::successors(Some(5), |at| Some(at + (words.get(*at)? >> 16) as usize));
        let lines: Vec<(usize, &str)> =
            starts.zip(text.lines().filter(|line| !line.is_empty())).collect();
        let found = |kind: &str| -> Marks {
            let mark = |each: &Value| {
                let line = lines
                    .iter()
                    .find(|(start, _)| each["word"] == *start)
                    .map_or("", |(_, line)| line);
                (each["rule"].as_str().unwrap_or("").to_owned(), line.to_owned())
            };
            said[kind].as_array().unwrap().iter().map(mark).collect()
        };
        let faults = self.marks("error");
        let is_right = found("faults") == faults
            && found("warnings").is_superset(&self.marks("warning"))
            && output.status.success() == faults.is_empty();
        if is_right {
            Ok(())
        } else {
            Err(format!("expected {faults:?}\n{}\n{}", said["faults"], said["warnings"]))
        }
    }

    /// The verdict must be the same, and so must the VUID if both name one.
    fn ask_peer(&self) -> Result<(), String> {
        let words = self.words(&module_text(&self.text))?;
        let arguments = self.arguments.iter().filter(|own| *own != "--lint");
        let said =
            tools::run(tools::command("spirv-val").args(arguments).arg("-"), &to_bytes(&words))
                .err();
        let faults = self.marks("error");
        let other = self.text.lines().find_map(|line| line.strip_prefix("; spirv-val: "));
        let agrees = match (&said, other) {
            (said, Some(other)) if other.starts_with("accepts it") => said.is_none(),
            (said, Some(other)) => said.as_ref().is_some_and(|said| said.contains(other)),
            (None, _) => faults.is_empty(),
            (Some(said), _)
                if said.contains("[VUID-")
                    && faults.iter().any(|(rule, _)| rule.starts_with("VUID-")) =>
            {
                faults.iter().any(|(rule, _)| said.contains(rule))
            }
            _ => !faults.is_empty(),
        };
        if agrees {
            Ok(())
        } else {
            Err(format!("expected {faults:?}, and spirv-val says {said:?}"))
        }
    }
}

fn check_each(cases: &[Case], check: fn(&Case) -> Result<(), String>) -> Result<(), Failed> {
    report(
        cases
            .iter()
            .filter_map(|case| Some(format!("{}: {}", case.place, check(case).err()?)))
            .collect(),
    )
}

pub fn trials<'a>(files: impl Iterator<Item = &'a Path>) -> Vec<Trial> {
    let (mut trials, mut tested) = (Vec::new(), BTreeSet::new());
    for path in files {
        let name = format!("verify/{}", path.file_stem().unwrap().display());
        let cases: Arc<[Case]> = Case::all_in(path).into();
        let marks = cases.iter().flat_map(|case| ["error", "warning"].map(|kind| case.marks(kind)));
        tested.extend(marks.flatten().map(|(rule, _)| rule));
        let same = cases.clone();
        trials.push(Trial::test(&name, move || check_each(&cases, Case::run)));
        let with_peer =
            Trial::test(name + "/spirv_val_agrees", move || check_each(&same, Case::ask_peer));
        trials.push(with_peer.with_ignored_flag(true));
    }
    trials.push(Trial::test("verify/every_rule_is_seen_to_be_broken", move || {
        // Reading refuses what breaks these, so only edits can. See `tests/verify/faults.rs`.
        let is_for_edits =
            |name: &&str| matches!(*name, "defined" | "operand-shape" | "terminator");
        let names =
            spvgen::verify::rules().map(|rule| rule.name()).filter(|name| !is_for_edits(name));
        report(
            names
                .filter(|name| !tested.contains(*name))
                .map(|name| format!("{name}: no test"))
                .collect(),
        )
    }));
    trials
}
