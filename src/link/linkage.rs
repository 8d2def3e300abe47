//! Reading and setting how a function or global is linked.

use crate::error::{ErrorKind, Result};
use crate::handle::Inst;
use crate::ir::{Module, View};
use crate::operands;
use crate::spv::{Capability, Decoration, LinkageType, Op};

/// The name under which a function or global variable is linked, and in which direction.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Linkage {
    /// The symbol's name.
    pub name: String,
    /// `Export`, `Import` or `LinkOnceODR`.
    pub kind: LinkageType,
}

impl View<'_> {
    /// Its `LinkageAttributes`.
    pub fn linkage(self) -> Option<Linkage> {
        let found = self.decoration(Decoration::LinkageAttributes)?;
        Some(Linkage {
            name: found.string()?,
            kind: LinkageType(found.operands().nth(1)?.literal()?),
        })
    }
}

impl Module {
    fn linkable(&self, inst: Inst, name: &str) -> Result<View<'_>> {
        let view = self.try_view(inst)?;
        let is_variable = view.op().is_variable() && view.is_global();
        let cause = match view.op() {
            op if op != Op::Function && !is_variable => "it is not a function or global variable",
            _ if name.contains('\0') => "a symbol's name cannot contain NUL",
            _ if self.entry_points().any(|entry| *entry.function() == view) => {
                "an entry point's function cannot have linkage"
            }
            _ => return Ok(view),
        };
        Err(view.error(ErrorKind::Edit, cause))
    }

    fn set_linkage(&mut self, inst: Inst, name: &str, kind: LinkageType) -> Result<()> {
        self.decorate(inst, Decoration::LinkageAttributes, operands![name, kind])?;
        self.add_capability(Capability::Linkage)
    }

    /// Exports a function or global variable as `name`, and declares `Linkage`.
    pub fn mark_export(&mut self, inst: impl Into<Inst>, name: &str) -> Result<()> {
        let view = self.linkable(inst.into(), name)?;
        if view.as_function().is_some_and(|function| function.entry_block().is_none()) {
            return Err(view.error(ErrorKind::Edit, "it has no body to export"));
        }
        self.set_linkage(view.inst(), name, LinkageType::Export)
    }

    /// Turns a function or global variable into an import of `name`, and declares `Linkage`.
    ///
    /// A function loses its body, and a variable its initialiser.
    pub fn mark_import(&mut self, inst: impl Into<Inst>, name: &str) -> Result<()> {
        let view = self.linkable(inst.into(), name)?;
        let (inst, count) = (view.inst(), view.operand_count());
        if let Some(function) = view.as_function() {
            let blocks: Vec<Inst> = function.blocks().map(|block| block.inst()).collect();
            self.erase_all(&blocks)?;
        } else {
            let initialiser = if view.op() == Op::Variable { 1 } else { 2 };
            self.splice_operands(inst, count.min(initialiser)..count, &[])?;
        }
        self.set_linkage(inst, name, LinkageType::Import)
    }
}
