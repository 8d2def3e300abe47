//! The graph: a [`Module`], views of its parts, their uses, and the primitive edits.
//!
//! Reading goes through views, which pair a handle with the module and are `Copy`, so queries
//! chain. Editing goes through the module and takes handles. An edit that fails changes nothing.

mod edit;
mod storage;
mod view;

pub use crate::handle::{Block, Function, Inst, Type};
pub use edit::{BlockPlace, Place};
pub use storage::{Module, Operand, SideTable};
pub use view::{
    Analysis, Annotation, BlockView, Constant, DebugScope, DecorationView, EntryPoint,
    ExecutionModeView, FunctionView, Handle, ImageType, Insts, Invalidation, Linkage,
    ModuleAnalysis, Position, Source, SourceLocation, TypeKind, TypeList, TypeView, Use, UseKind,
    View,
};

pub(crate) use crate::operands;
pub(crate) use edit::{Encoding, Gap};
pub(crate) use storage::{
    Conclusion, Flags, FunctionData, MOST_OPERANDS, Marks, NONE, Node, OpenConstruct, PENDING,
    SENTINELS, Signature, Slot, Store, TypingRule, VariableAccess, marker_effect,
};
pub(crate) use view::{excerpt, sign_extend};
