//! What an instruction means. Each fact stands once, and serves the builder, the verifier and the
//! optimiser alike.

mod equivalence;
mod layout;
pub(crate) mod typing;

pub use layout::{Layout, LayoutRule, Layouts, MemberLayout};
