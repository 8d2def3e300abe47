//! What a rule is: a stable name, a sentence, and where it binds.

use super::built_in_rules::Clause;
use crate::spv::{BuiltIn, Environment};
use std::fmt;

/// What it means to break a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// The module is invalid.
    Fault,
    /// A specification forbids it, but `spirv-val` lets it pass and compilers emit it. Or it is a
    /// [lint](super::Options::lint).
    Warning,
}

/// Where a rule binds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Force {
    Core,
    Vulkan,
    OpenCl,
    VulkanAdvice,
    /// It is checked only on request.
    Lint,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Sentence {
    Plain(&'static str),
    BuiltIn(BuiltIn, Clause),
}

/// A rule of the verifier. It displays as the sentence that says what must hold.
#[derive(Debug)]
pub struct Rule {
    pub(super) name: &'static str,
    pub(super) force: Force,
    pub(super) sentence: Sentence,
}

impl Rule {
    /// Its VUID where Vulkan gives it one, or else a name such as `operand-types`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// What it means to break it in an environment; `None` where it does not apply. A case of a
    /// fault that `spirv-val` lets pass is reported as a warning.
    pub fn severity(&self, environment: Environment) -> Option<Severity> {
        let is_vulkan = matches!(environment, Environment::Vulkan(..));
        let is_opencl =
            matches!(environment, Environment::OpenCl(..) | Environment::OpenClEmbedded(..));
        match self.force {
            Force::Core => Some(Severity::Fault),
            Force::Vulkan => is_vulkan.then_some(Severity::Fault),
            Force::OpenCl => is_opencl.then_some(Severity::Fault),
            Force::VulkanAdvice => is_vulkan.then_some(Severity::Warning),
            Force::Lint => Some(Severity::Warning),
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.sentence {
            Sentence::Plain(text) => f.write_str(text),
            Sentence::BuiltIn(built_in, clause) => clause.describe(built_in, f),
        }
    }
}

/// Declares a file's rules, and `RULES`, which lists them. Each is `Force NAME "name": "sentence";`,
/// or `Force NAME (Word-01234): "sentence";` for one of Vulkan's standalone VUIDs.
macro_rules! rules {
    (@name ($word:ident - $number:literal)) => {
        concat!("VUID-StandaloneSpirv-", stringify!($word), "-", stringify!($number))
    };
    (@name $name:literal) => { $name };
    ($($force:ident $constant:ident $name:tt: $sentence:literal;)*) => {
        $(pub(super) static $constant: &super::Rule = &super::Rule {
            name: rules!(@name $name),
            force: super::rule::Force::$force,
            sentence: super::rule::Sentence::Plain($sentence),
        };)*
        pub(super) static RULES: &[&super::Rule] = &[$($constant),*];
    };
}
