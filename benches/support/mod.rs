//! What the benchmarks share: the corpus, timing, and the table of results.
//! Peak heap is in `heap.rs`, which only the benchmarks that measure it include.

// Each benchmark uses a different part of this module.
#![allow(dead_code, unused_imports)]

pub mod peer;
mod report;
mod timing;

pub use report::{Report, Row};
pub use testkit::{Entry, Producer, corpus, tools};
pub use timing::{best_of, child_user_time, race, race_each, time, time_each};
