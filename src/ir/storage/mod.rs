//! What a module is made of. Nothing here knows of views or edits.

mod cache;
mod column;
mod drafts;
mod interner;
mod module;
mod node;
mod operand;
mod positions;
mod side_table;
mod signatures;
mod stamps;
mod store;
mod use_lists;

pub use module::Module;
pub use operand::Operand;
pub use side_table::SideTable;

pub(crate) use drafts::{OpenConstruct, VariableAccess};
pub(crate) use module::{FunctionData, PENDING, SENTINELS, TypingRule};
pub(crate) use node::{Flags, NONE, Node, Slot};
pub(crate) use positions::{Marks, marker_effect};
pub(crate) use signatures::{Conclusion, MOST_OPERANDS, Signature};
pub(crate) use store::Store;

pub(super) use cache::Cache;
pub(super) use interner::{Interner, Map};
pub(super) use positions::{DEBUG_LINE, LINE, Record, SCOPE};
pub(super) use use_lists::{EMPTY, UseLists};
