//! The specification's universal limits that edits must keep to, as well as the verifier.

/// The most cases of a switch.
pub(crate) const MOST_CASES: usize = 16_383;

/// The deepest that constructs may nest.
pub(crate) const MOST_NESTED: usize = 1023;
