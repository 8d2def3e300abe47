//! What the passes may and must do.

use std::collections::BTreeMap;

/// What the standard pipeline aims for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Goal {
    /// `-O`: the least work at run time.
    #[default]
    Speed,
    /// `-Os`: the fewest bytes. Unused struct members go too.
    Size,
}

/// Settings for the optimiser's passes. The default is `-O`.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    pub(super) goal: Goal,
    pub(super) preserve_bindings: bool,
    pub(super) preserve_interface: bool,
    pub(super) skip_validation: bool,
    pub(super) legalize_hlsl: bool,
    pub(super) load_share: Option<f64>,
    pub(super) inline_budget: Option<usize>,
    pub(super) spec_constants: BTreeMap<u32, String>,
    pub(super) rewrites: super::rewrites::Rewrites,
}

impl Options {
    /// The default settings.
    pub fn new() -> Options {
        Options::default()
    }

    /// Chooses between `-O` and `-Os`.
    pub fn goal(mut self, goal: Goal) -> Options {
        self.goal = goal;
        self
    }

    /// Keeps unused variables that have a binding.
    pub fn preserve_bindings(mut self, preserve: bool) -> Options {
        self.preserve_bindings = preserve;
        self
    }

    /// Keeps unused variables that an entry point lists, and the members of buffers. Outputs are
    /// always kept.
    pub fn preserve_interface(mut self, preserve: bool) -> Options {
        self.preserve_interface = preserve;
        self
    }

    /// Makes [`optimize`](super::optimize) leave its result unchecked.
    pub fn skip_validation(mut self, skip: bool) -> Options {
        self.skip_validation = skip;
        self
    }

    /// Has the standard pipeline make valid whatever an HLSL front end emits, or say what prevents it.
    pub fn legalize_hlsl(mut self, legalize: bool) -> Options {
        self.legalize_hlsl = legalize;
        self
    }

    /// Has `narrow-loads` split a load of which less than this share is used. The default is 0.9.
    pub fn load_share(mut self, share: f64) -> Options {
        self.load_share = Some(share);
        self
    }

    /// The most instructions that inlining may copy. The default is 50,000.
    ///
    /// Inlining a function's last call moves its body, which is free.
    pub fn inline_budget(mut self, instructions: usize) -> Options {
        self.inline_budget = Some(instructions);
        self
    }

    /// A new default for the specialisation constant with this `SpecId`, such as `64`, `0.5` or
    /// `true`. It stays specialisable unless the pass `freeze-spec-constants` runs.
    pub fn spec_constant(mut self, id: u32, value: impl ToString) -> Options {
        self.spec_constants.insert(id, value.to_string());
        self
    }
}
