//! Reading the graph. Nothing here changes it.

mod analyses;
mod annotations;
mod blocks;
mod constant_limits;
mod constants;
mod display;
mod entry_points;
mod handles;
mod inst;
mod invariants;
mod positions;
mod preamble;
mod types;
mod uses;
mod walk;

pub use analyses::{Analysis, Invalidation, ModuleAnalysis};
pub use annotations::{Annotation, DecorationView, Linkage};
pub use constants::Constant;
pub use entry_points::{EntryPoint, ExecutionModeView};
pub use handles::{BlockView, FunctionView, Handle, TypeView, View};
pub use positions::{DebugScope, Position, SourceLocation};
pub use preamble::Source;
pub use types::{ImageType, TypeKind, TypeList};
pub use uses::{Use, UseKind};
pub use walk::Insts;

pub(crate) use constants::sign_extend;
pub(crate) use display::excerpt;

pub(super) use annotations::through_group;
