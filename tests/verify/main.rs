//! The verifier: against `spirv-val` over the corpus, and fault by fault.

mod corpus;

mod faults;
mod flow;
mod mutants;
mod results;
mod scale;
