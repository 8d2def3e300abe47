//! One text test: reading its directives, running its commands, and checking what they give.

use filecheck::{Checker, CheckerBuilder, NO_VARIABLES};
use spvgen::Target;
use spvgen::text::Disassembler;
use std::path::{Path, PathBuf};
use std::process::Command;
use testkit::{named, sketch, to_bytes, to_words, tools};

/// Says what is wrong with a module in an environment.
pub type Judge = fn(&[u32], &str) -> Result<(), String>;

pub struct Case {
    pub name: String,
    folder: PathBuf,
    text: String,
}

fn without_comments(text: &str) -> String {
    let code = text.lines().filter(|line| !line.starts_with(';'));
    code.flat_map(|line| [line.split(" ; ").next().unwrap_or(line).trim(), "\n"]).collect()
}

/// The whole module that a test stands for, with one instruction on each line.
pub fn module_text(test: &str) -> String {
    let mut code = without_comments(test);
    if code.contains("%main = ") || test.lines().any(|line| line == "; whole") {
        return code;
    }
    if !code.contains("OpMemoryModel") {
        code.insert_str(0, "OpCapability Shader\nOpMemoryModel Logical GLSL450\n");
    }
    sketch::text_with(&without_comments(include_str!("preamble.txt")), &code)
}

impl Case {
    pub fn read(root: &Path, path: &Path) -> Case {
        Case {
            name: path.strip_prefix(root).unwrap().with_extension("").display().to_string(),
            folder: path.parent().unwrap().to_owned(),
            text: std::fs::read_to_string(path).unwrap(),
        }
    }

    pub fn directives<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        let rests =
            self.text.lines().filter_map(move |line| line.strip_prefix("; ")?.strip_prefix(name));
        rests.filter_map(|rest| if rest.is_empty() { Some(rest) } else { rest.strip_prefix(": ") })
    }

    fn directive<'a>(&'a self, name: &'a str) -> Option<&'a str> {
        self.directives(name).next()
    }

    pub fn env(&self) -> &str {
        self.directive("target-env").unwrap_or("vulkan1.1")
    }

    fn checker(&self) -> Checker {
        CheckerBuilder::new().text(&self.text).unwrap().finish()
    }

    /// The module, in which every `%name` has an `OpName`.
    pub fn input(&self) -> Vec<u32> {
        let mut module = named::module(&module_text(&self.text));
        module.set_version(self.env().parse::<Target>().unwrap().version());
        module.to_words().unwrap()
    }

    /// What the checks see. Names that the test does not state itself are left out.
    fn listing(&self, words: &[u32]) -> String {
        let text = Disassembler::new().header(false).indent(false).disassemble(words).unwrap();
        let is_shown = |line: &&str| !line.starts_with("OpName") || self.text.contains("OpName");
        text.lines().filter(is_shown).flat_map(|line| [line, "\n"]).collect()
    }

    /// Whether a command runs this pass and no other.
    pub fn runs_only(&self, pass: &str) -> bool {
        self.directives("run").any(|run| {
            let words: Vec<&str> = run.split(' ').collect();
            words.starts_with(&["opt", "--passes", pass])
                && !run.contains(" -O")
                && !run.contains('|')
        })
    }

    /// Whether the input itself fails the checks.
    pub fn demands_a_change(&self) -> bool {
        !self.checker().check(&self.listing(&self.input()), NO_VARIABLES).unwrap()
    }

    pub fn run(&self, judge: Judge) -> Result<(), String> {
        let (input, checker) = (self.input(), self.checker());
        let (stays, failure) = (self.directive("unchanged").is_some(), self.directive("fails"));
        if self.directive("run").is_none() || (checker.is_empty() && !stays && failure.is_none()) {
            return Err("a test needs a command and something to check".into());
        }
        match (judge(&input, self.env()), self.directive("invalid")) {
            (Err(cause), None) => return Err(format!("the input is invalid: {cause}")),
            (_, Some("")) => return Err("say why the input is invalid".into()),
            _ => {}
        }
        for run in self.directives("run") {
            let outcome =
                run.split(" | ").try_fold(input.clone(), |words, step| self.spvgen(step, &words));
            let output = match (outcome, failure) {
                (Err(said), Some(wanted)) if said.contains(wanted) => continue,
                (Err(said), _) => return Err(format!("{run}: {said}")),
                (Ok(_), Some(_)) => return Err(format!("{run}: it did not fail")),
                (Ok(output), None) => output,
            };
            let listing = self.listing(&output);
            judge(&output, self.env()).map_err(|cause| format!("{run}: {cause}\n{listing}"))?;
            if stays && output != self.spvgen("opt --compact-ids", &input)? {
                return Err(format!("{run}: it changed the module:\n{listing}"));
            }
            if let (false, explanation) = checker.explain(&listing, NO_VARIABLES).unwrap() {
                return Err(format!("{run}:\n{explanation}"));
            }
        }
        Ok(())
    }

    fn spvgen(&self, arguments: &str, input: &[u32]) -> Result<Vec<u32>, String> {
        let mut command = Command::new(env!("CARGO_BIN_EXE_spvgen"));
        command.current_dir(&self.folder).args(arguments.split(' ')).args(["-", "-o", "-"]);
        tools::run(&mut command, &to_bytes(input)).map(|bytes| to_words(&bytes))
    }
}
