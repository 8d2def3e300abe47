//! What an instruction means. Each fact stands once, and serves the builder, the verifier and the
//! optimiser alike.

mod defaults;
mod effects;
mod equivalence;
mod evaluate;
mod layout;
pub(crate) mod typing;

pub(crate) use defaults::Defaults;
pub use effects::Effects;
pub use layout::{Layout, LayoutRule, Layouts, MemberLayout};
