//! What an instruction means. Each fact stands once, and serves the builder, the verifier and the
//! optimiser alike.

mod effects;
mod equivalence;
mod evaluate;
mod layout;
pub(crate) mod typing;

pub use effects::Effects;
pub use layout::{Layout, LayoutRule, Layouts, MemberLayout};
