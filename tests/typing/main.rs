//! Typing rules and memory layouts.

mod corpus;
mod layout;
