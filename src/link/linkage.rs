//! Reading and setting how a function or global is linked.

use crate::error::{ErrorKind, Result};
use crate::ir::{Inst, Module, View, operands};
use crate::spv::{Capability, Decoration, LinkageType, Op};

fn linkable<'m>(module: &'m Module, inst: Inst, name: &str) -> Result<View<'m>> {
    let view = module.try_view(inst)?;
    let is_variable = view.op().is_variable() && view.is_global();
    let cause = match view.op() {
        op if op != Op::Function && !is_variable => "it is not a function or global variable",
        _ if name.contains('\0') => "a symbol's name cannot contain NUL",
        _ if module.entry_points().any(|entry| *entry.function() == view) => {
            "an entry point's function cannot have linkage"
        }
        _ => return Ok(view),
    };
    view.refuse(ErrorKind::Edit, cause)
}

fn set_linkage(module: &mut Module, inst: Inst, name: &str, kind: LinkageType) -> Result<()> {
    module.decorate(inst, Decoration::LinkageAttributes, operands![name, kind])?;
    module.add_capability(Capability::Linkage)
}

pub(crate) fn mark_export(module: &mut Module, inst: Inst, name: &str) -> Result<()> {
    let view = linkable(module, inst, name)?;
    if view.as_function().is_some_and(|function| function.entry_block().is_none()) {
        return view.refuse(ErrorKind::Edit, "it has no body to export");
    }
    set_linkage(module, view.inst(), name, LinkageType::Export)
}

pub(crate) fn mark_import(module: &mut Module, inst: Inst, name: &str) -> Result<()> {
    let view = linkable(module, inst, name)?;
    let (inst, count) = (view.inst(), view.operand_count());
    if let Some(function) = view.as_function() {
        let blocks: Vec<Inst> = function.blocks().map(|block| block.inst()).collect();
        module.erase_all(&blocks)?;
    } else {
        let initialiser = if view.op() == Op::Variable { 1 } else { 2 };
        module.splice_operands(inst, count.min(initialiser)..count, &[])?;
    }
    set_linkage(module, inst, name, LinkageType::Import)
}
