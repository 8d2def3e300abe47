//! The verifier: against `spirv-val` over the corpus, and fault by fault.

#[path = "../support/mod.rs"]
mod support;

mod corpus;
mod corrupt;
mod faults;
mod flow;
mod scale;
