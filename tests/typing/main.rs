//! Typing rules and memory layouts.

mod corpus;
mod layout;
#[path = "../support/mod.rs"]
mod support;
