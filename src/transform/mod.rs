//! Edits with several steps.

mod finalize;
mod retarget;
mod retype;
