//! One entry point as a module of its own.

use super::import::Importer;
use super::symbols::drop_exports;
use crate::error::Result;
use crate::ir::{Inst, Module, View};
use crate::spv::{DebugOp, Op, Section};
use crate::target::{trim_requirements, update_interfaces};

pub(crate) fn extract_entry_point(module: &Module, entry_point: Inst) -> Result<Module> {
    let entry = module.entry_point_at(entry_point)?;
    let mut roots: Vec<View> = module.section(Section::Sources).collect();
    roots.retain(|view| view.op() != Op::String);
    roots.extend(module.section(Section::MemoryModel).filter(|v| v.op() != Op::MemoryModel));
    roots.extend(module.section(Section::Processes).chain([entry.view()]));
    roots.extend(entry.modes().map(|mode| mode.view()));
    if entry.has_workgroups() {
        roots.extend(module.workgroup_constants());
    }
    let definition = entry.function().insts().find_map(|view| {
        (view.debug_op() == Some(DebugOp::DebugFunctionDefinition)).then(|| view.arg(2))?
    });
    roots.extend(module.section(Section::Globals).filter(|view| {
        view.debug_op() == Some(DebugOp::DebugEntryPoint) && view.arg(2) == definition
    }));

    let mut part = Module::new(module.target().clone());
    part.set_header_version(module.version());
    part.set_generator(module.generator());
    Importer::verbatim(module).import_all(&mut part, &roots)?;
    drop_exports(&mut part)?;
    update_interfaces(&mut part)?;
    trim_requirements(&mut part)?;
    part.assign_ids()?;
    part.awaits_finalize = module.awaits_finalize;
    Ok(part)
}
