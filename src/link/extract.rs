//! One entry point as a module of its own.

use crate::error::Result;
use crate::handle::Inst;
use crate::ir::{Module, View};
use crate::spv::{DebugOp, Op, Section};
use crate::transform::Importer;

impl Module {
    /// A new module with one entry point, its execution modes, and only what they need.
    ///
    /// `entry_point` is an `OpEntryPoint`, as [`EntryPoint::inst`](crate::ir::EntryPoint::inst)
    /// gives. Sources, debug information and unused inputs and outputs stay with it.
    pub fn extract_entry_point(&self, entry_point: impl Into<Inst>) -> Result<Module> {
        let entry_point = entry_point.into();
        let entry = self.entry_point_at(entry_point)?;
        let mut roots: Vec<View> = self.section(Section::Sources).collect();
        roots.retain(|view| view.op() != Op::String);
        roots.extend(self.section(Section::MemoryModel).filter(|v| v.op() != Op::MemoryModel));
        roots.extend(self.section(Section::Processes).chain([entry.view()]));
        roots.extend(entry.modes().map(|mode| mode.view()));
        if entry.has_workgroups() {
            roots.extend(self.workgroup_constants());
        }
        let definition = entry.function().insts().find_map(|view| {
            (view.debug_op() == Some(DebugOp::DebugFunctionDefinition)).then(|| view.arg(2))?
        });
        roots.extend(self.section(Section::Globals).filter(|view| {
            view.debug_op() == Some(DebugOp::DebugEntryPoint) && view.arg(2) == definition
        }));

        let mut module = Module::new(self.target().clone());
        module.set_header_version(self.version());
        module.set_generator(self.generator());
        Importer::verbatim(self).import_all(&mut module, &roots)?;
        module.drop_exports()?;
        module.update_interfaces()?;
        module.trim_requirements()?;
        module.assign_ids()?;
        Ok(module)
    }
}
