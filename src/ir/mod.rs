//! The graph: a [`Module`], views of its parts, their uses, and the primitive edits.
//!
//! Reading goes through views, which pair a handle with the module and are `Copy`, so queries
//! chain. Editing goes through the module and takes handles. An edit that fails changes nothing.

mod annotations;
mod block_bound;
mod cache;
mod column;
mod constant_limits;
mod constants;
mod conversions;
mod drafts;
mod edit;
mod edit_operands;
mod entry_points;
mod erase;
mod intern;
mod invariants;
mod lineage;
mod module;
mod node;
mod operand;
mod order;
mod place;
mod position;
mod preamble;
mod replace;
mod side_table;
mod split;
mod store;
mod structure;
mod structure_views;
mod types;
mod uses;
mod view;
mod walk;

pub use annotations::{Annotation, DecorationView};
pub use constants::Constant;
pub use conversions::Handle;
pub use entry_points::{EntryPoint, ExecutionModeView};
pub use module::Module;
pub use operand::Operand;
pub use place::{BlockPlace, Place};
pub use position::{DebugScope, Position, SourceLocation};
pub use preamble::Source;
pub use side_table::SideTable;
pub use structure_views::{BlockView, FunctionView};
pub use types::{ImageType, TypeKind, TypeList, TypeView};
pub use uses::{Use, UseKind};
pub use view::View;
pub use walk::Insts;

pub(crate) use block_bound::StandIns;
pub(crate) use constants::sign_extend;
pub(crate) use drafts::TypingRule;
pub(crate) use module::{FunctionData, PENDING, SENTINELS};
pub(crate) use node::{Flags, NONE, Node, Slot};
pub(crate) use operand::Encoding;
pub(crate) use position::{Marks, marker_effect};
pub(crate) use store::Store;
