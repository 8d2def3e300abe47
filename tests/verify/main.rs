//! The verifier: against `spirv-val` over the corpus, and fault by fault.

mod corpus;
mod corrupt;
mod faults;
mod flow;
mod scale;
