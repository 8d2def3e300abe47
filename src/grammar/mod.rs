//! Khronos' grammar as static tables: names, operands, capabilities, extensions and versions.
//!
//! ```
//! use spvgen::spv::{Capability, Op};
//!
//! let info = Op::DPdx.info().unwrap();
//! assert_eq!(info.availability().capabilities(), [Capability::Shader]);
//! assert_eq!(info.operands()[2].kind().name(), "IdRef");
//! ```

mod expected;
mod info;
mod load;
mod schema;
mod sets;
mod shape;

mod tables {
    use super::info::*;
    use super::sets::ExtInstSet;
    use crate::spv::{Capability, Version};

    include!(concat!(env!("OUT_DIR"), "/tables.rs"));
}

pub(crate) use expected::Expected;
pub use info::{
    Availability, Category, EnumerantInfo, InstructionInfo, OperandInfo, OperandKind, Quantifier,
};
pub use sets::ExtInstSet;
pub(crate) use sets::SetFamily;
pub(crate) use shape::{Role, Shape, Tag, Tail};
pub(crate) use tables::kind;

use crate::spv::{Capability, Op};

/// The release of SPIRV-Headers that the tables come from.
pub const VERSION: &str = tables::VERSION;

/// Every core instruction, by ascending opcode.
#[inline]
pub fn instructions() -> &'static [InstructionInfo] {
    tables::INSTRUCTIONS
}

/// Every operand kind of the core grammar.
pub fn operand_kinds() -> &'static [&'static OperandKind] {
    tables::KINDS
}

/// The core operand kind of this name, such as `StorageClass`.
pub fn operand_kind(name: &str) -> Option<&'static OperandKind> {
    tables::KINDS.iter().copied().find(|kind| kind.name() == name)
}

/// Every built-in extended instruction set.
pub fn ext_inst_sets() -> &'static [ExtInstSet] {
    tables::SETS
}

/// One more than the opcode's place in [`instructions`], or zero.
#[inline]
pub(crate) fn row_of(op: Op) -> usize {
    tables::ROWS.get(usize::from(op.0)).map_or(0, |row| usize::from(*row))
}

pub(crate) fn opcode_named(name: &str) -> Option<Op> {
    let at = tables::BY_NAME.binary_search_by_key(&name, |(known, _)| known).ok()?;
    Some(Op(tables::BY_NAME[at].1))
}

impl Capability {
    /// The capability and all that declaring it implies, however indirectly.
    pub fn with_implied(self) -> Vec<Capability> {
        let mut all = vec![self];
        let mut next = 0;
        while let Some(capability) = all.get(next) {
            let direct = capability.info().map_or(&[][..], |info| info.availability.capabilities);
            for implied in direct {
                if !all.contains(implied) {
                    all.push(*implied);
                }
            }
            next += 1;
        }
        all
    }
}
