//! Every folding and rewriting rule, checked against a model of the specification.

mod algebra;
mod case;
mod composite;
mod flow;
mod fold;
mod lanes;
mod long_vectors;
mod model;
mod notation;
mod ranges;
mod samples;
mod specialize;
mod vector;
