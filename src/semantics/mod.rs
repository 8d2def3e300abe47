//! What an instruction means. Each fact stands once, and serves the builder, the verifier and the
//! optimiser alike.

mod defaults;
mod effects;
mod equivalence;
mod evaluate;
mod layout;
pub(crate) mod typing;
mod values;

pub(crate) use defaults::Defaults;
pub use effects::Effects;
pub use equivalence::Strictness;
pub(crate) use equivalence::{Classes, match_types, names_hash, plain_decorations};
pub use evaluate::Value;
pub(crate) use evaluate::{constant_splat_from_bits, evaluate};
pub(crate) use layout::scalar_size;
pub use layout::{Layout, LayoutRule, Layouts, MemberLayout};
pub(crate) use typing::infer_type;
pub(crate) use values::{MOST_COPIES, is_repeatable};
