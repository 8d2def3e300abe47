//! Opcodes, and the facts about their place in a module that the grammar lacks.

use super::Enumerant;
use crate::grammar::{self, InstructionInfo, Shape};
use std::fmt;

/// An opcode. The constants are the specification's names without `Op`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Op(pub u16);

shown_as_text!(Op);

enumeration_peer!(Op, Op);

/// A part of a module's logical layout. The order of the variants is the binary order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Section {
    /// `OpCapability`.
    Capabilities,
    /// `OpExtension`.
    Extensions,
    /// `OpExtInstImport`.
    Imports,
    /// `OpMemoryModel`, and `OpSamplerImageAddressingModeNV` after it.
    MemoryModel,
    /// `OpEntryPoint`.
    EntryPoints,
    /// `OpExecutionMode` and `OpExecutionModeId`.
    ExecutionModes,
    /// `OpString` and the `OpSource` family.
    Sources,
    /// `OpName` and `OpMemberName`.
    Names,
    /// `OpModuleProcessed`.
    Processes,
    /// Decorations and their groups.
    Annotations,
    /// Types, constants, global variables and global extended instructions.
    Globals,
    /// Functions, with everything in and between them.
    Functions,
    /// The graphs of `SPV_ARM_graph`, as a flat list of instructions.
    Graphs,
}

impl Section {
    pub(crate) const ALL: [Section; 13] = {
        use Section::*;
        [
            Capabilities,
            Extensions,
            Imports,
            MemoryModel,
            EntryPoints,
            ExecutionModes,
            Sources,
            Names,
            Processes,
            Annotations,
            Globals,
            Functions,
            Graphs,
        ]
    };
}

impl Op {
    /// The grammar's entry for the opcode, if it has one.
    #[inline]
    pub fn info(self) -> Option<&'static InstructionInfo> {
        grammar::instructions().get(grammar::row_of(self).checked_sub(1)?)
    }

    /// The opcode that has this name or alias, such as `OpFAdd`.
    pub fn from_name(name: &str) -> Option<Op> {
        grammar::opcode_named(name)
    }

    /// Whether the instruction has a result id. False for an unknown opcode.
    #[inline]
    pub fn has_result(self) -> bool {
        Shape::of(self).has_result
    }

    /// Whether the instruction has a result type. False for an unknown opcode.
    #[inline]
    pub fn has_result_type(self) -> bool {
        Shape::of(self).has_type
    }

    /// Whether the result is a type. `OpTypeForwardPointer` has no result, so it is not one.
    #[inline]
    pub fn is_type(self) -> bool {
        Shape::of(self).is_type
    }

    /// The one section that may hold the instruction, if it cannot be inside a function.
    #[inline]
    pub fn section(self) -> Option<Section> {
        Shape::of(self).section
    }

    /// [`Op::section`], for building the table that answers it.
    pub(crate) const fn home(self, is_named_type: bool) -> Option<Section> {
        Some(match self {
            Op::Capability | Op::ConditionalCapabilityINTEL => Section::Capabilities,
            Op::Extension | Op::ConditionalExtensionINTEL => Section::Extensions,
            Op::ExtInstImport => Section::Imports,
            Op::MemoryModel | Op::SamplerImageAddressingModeNV => Section::MemoryModel,
            Op::EntryPoint | Op::ConditionalEntryPointINTEL => Section::EntryPoints,
            Op::ExecutionMode | Op::ExecutionModeId => Section::ExecutionModes,
            Op::String | Op::Source | Op::SourceContinued | Op::SourceExtension => Section::Sources,
            Op::Name | Op::MemberName => Section::Names,
            Op::ModuleProcessed => Section::Processes,
            _ if self.is_annotation() => Section::Annotations,
            Op::DecorationGroup | Op::GroupDecorate | Op::GroupMemberDecorate => {
                Section::Annotations
            }
            Op::AliasDomainDeclINTEL | Op::AliasScopeDeclINTEL | Op::AliasScopeListDeclINTEL => {
                Section::Annotations
            }
            Op::AsmTargetINTEL | Op::AsmINTEL | Op::GraphConstantARM => Section::Globals,
            _ if is_named_type || self.is_constant() || self.is_spec_constant() => Section::Globals,
            _ if self.is_continuation() => Section::Globals,
            Op::GraphEntryPointARM
            | Op::GraphARM
            | Op::GraphInputARM
            | Op::GraphSetOutputARM
            | Op::GraphEndARM => Section::Graphs,
            _ => return None,
        })
    }
}

impl super::vocabulary::Sealed for Op {}

impl Enumerant for Op {
    fn from_word(word: u32) -> Self {
        Op(u16::try_from(word).unwrap_or(u16::MAX))
    }

    fn word(self) -> u32 {
        self.0.into()
    }
}

impl fmt::Display for Op {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.info() {
            Some(info) => f.pad(info.name()),
            None => write!(f, "opcode {}", self.0),
        }
    }
}
