//! What a pipeline's passes did.

use super::Changed;
use std::fmt;
use std::time::Duration;

/// The outcome of running a pipeline. It prints as a table of times and sizes.
#[derive(Clone, Debug)]
pub struct Report {
    pub(super) changed: Changed,
    pub(super) passes: Vec<PassReport>,
}

/// One run of one pass.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PassReport {
    /// The pass's name.
    pub name: String,
    /// What it reported.
    pub changed: Changed,
    /// How long it took.
    pub time: Duration,
    /// The number of instructions in the module before it.
    pub size_before: usize,
    /// The number of instructions in the module after it.
    pub size_after: usize,
}

impl Report {
    /// Whether any pass changed the module.
    pub fn changed(&self) -> Changed {
        self.changed
    }

    /// Each run of each pass, in order. Empty unless the pipeline was told to `measure`.
    pub fn passes(&self) -> &[PassReport] {
        &self.passes
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.passes.iter().map(|pass| pass.name.len()).fold("total".len(), usize::max);
        let milliseconds = |time: Duration| time.as_secs_f64() * 1e3;
        writeln!(f, "{:width$} {:>10} {:>12} {:>8}", "pass", "ms", "instructions", "change")?;
        for PassReport { name, time, size_before, size_after, .. } in &self.passes {
            let change = *size_after as i64 - *size_before as i64;
            writeln!(
                f,
                "{name:width$} {:>10.3} {size_after:>12} {change:>+8}",
                milliseconds(*time)
            )?;
        }
        write!(
            f,
            "{:width$} {:>10.3}",
            "total",
            milliseconds(self.passes.iter().map(|pass| pass.time).sum())
        )
    }
}
