//! Entry points: their functions, interfaces and modes, and what their stages may run.

use super::Verifier;
use crate::analysis::CallGraph;
use crate::ir::{Function, View};
use crate::spv::{ExecutionMode, ExecutionModel, Op, Section, Version};
use crate::target::requirements::{Interface, may_list};
use rustc_hash::{FxHashMap, FxHashSet};

/// The stages that may run an instruction, if not all may.
fn stages_of(op: Op) -> Option<&'static [ExecutionModel]> {
    use ExecutionModel as Stage;
    const WITH_DERIVATIVES: &[Stage] = &[
        Stage::Fragment,
        Stage::GLCompute,
        Stage::MeshEXT,
        Stage::TaskEXT,
        Stage::MeshNV,
        Stage::TaskNV,
    ];
    Some(match op {
        Op::Kill
        | Op::TerminateInvocation
        | Op::DemoteToHelperInvocation
        | Op::IsHelperInvocationEXT
        | Op::BeginInvocationInterlockEXT
        | Op::EndInvocationInterlockEXT => &[Stage::Fragment],
        Op::EmitVertex | Op::EndPrimitive | Op::EmitStreamVertex | Op::EndStreamPrimitive => {
            &[Stage::Geometry]
        }
        _ if op.has_implicit_lod() => WITH_DERIVATIVES,
        _ if op.is_derivative() => WITH_DERIVATIVES,
        Op::IgnoreIntersectionKHR | Op::TerminateRayKHR => &[Stage::AnyHitKHR],
        Op::ReportIntersectionKHR => &[Stage::IntersectionKHR],
        Op::TraceRayKHR => &[Stage::RayGenerationKHR, Stage::ClosestHitKHR, Stage::MissKHR],
        Op::EmitMeshTasksEXT => &[Stage::TaskEXT],
        Op::SetMeshOutputsEXT => &[Stage::MeshEXT],
        _ => return None,
    })
}

impl<'m> Verifier<'m> {
    #[inline]
    pub(super) fn note_stage(&mut self, view: View<'m>) {
        self.staged.extend(stages_of(view.op()).map(|_| view));
    }

    pub(super) fn check_entry_points(&mut self, interfaces: &[Interface<'m>], calls: &CallGraph) {
        let module = self.module;
        for view in module.section(Section::EntryPoints) {
            let is_known = view.as_entry_point().is_some() || view.is_opaque();
            self.require(is_known, view, "it does not name a function");
        }
        let mut origins: FxHashMap<Function, u32> =
            module.entry_points().map(|entry| (entry.function().handle(), 0)).collect();
        for view in
            module.section(Section::ExecutionModes).filter(|view| view.op().info().is_some())
        {
            let function = view.arg(0).and_then(View::as_function);
            let Some(count) = function.and_then(|function| origins.get_mut(&function.handle()))
            else {
                self.fault(view, "it does not name the function of an entry point");
                continue;
            };
            let mode = view.enumerant(1);
            *count += u32::from(matches!(
                mode,
                Some(ExecutionMode::OriginUpperLeft | ExecutionMode::OriginLowerLeft)
            ));
            if mode == Some(ExecutionMode::LocalSizeId) {
                let is_size = |size: View| {
                    size.is_global() && size.ty().is_some_and(|ty| ty.op() == Op::TypeInt)
                };
                self.require(
                    view.args().skip(1).all(is_size),
                    view,
                    "its sizes must be integer constants",
                );
            }
        }
        let mut names = FxHashSet::default();
        for interface in interfaces {
            let (entry, view) = (interface.entry, interface.entry.view());
            let function = entry.function();
            let is_new = names.insert((entry.model(), entry.name())) || view.op() != Op::EntryPoint;
            self.require(is_new, view, "another entry point has the same stage and name");
            self.require(
                function.return_type().op() == Op::TypeVoid,
                view,
                "its function must return void",
            );
            let is_bare = function.parameters().next().is_none();
            self.require(
                is_bare || entry.model() == ExecutionModel::Kernel,
                view,
                "its function cannot have parameters",
            );
            if entry.model() == ExecutionModel::Fragment
                && origins.get(&function.handle()) != Some(&1)
            {
                self.fault(view, "it needs one of the modes OriginUpperLeft and OriginLowerLeft");
            }
            let mut callers = calls.callers(function.handle());
            if callers.next().is_some() && function.calls().next().is_some() {
                self.fault(view, "its function is also called");
            }
            self.check_interface(interface);
        }
        self.check_stages(calls);
    }

    fn check_interface(&mut self, interface: &Interface<'m>) {
        let (view, version) = (interface.entry.view(), self.module.version());
        let mut listed = FxHashSet::default();
        for variable in interface.entry.interface() {
            let cause = if !may_list(variable, Version::V1_4) {
                "is not a global variable"
            } else if !may_list(variable, version) {
                "is not an input or output, as it must be before SPIR-V 1.4"
            } else if !listed.insert(variable.index()) && version >= Version::V1_4 {
                "is listed twice"
            } else {
                continue;
            };
            self.fault(view, format_args!("{} {cause}", variable.mention()));
        }
        let used = interface.used.iter().filter(|variable| may_list(**variable, version));
        let missing: Vec<String> =
            used.filter(|v| !listed.contains(&v.index())).map(|v| v.mention()).collect();
        if !missing.is_empty() {
            self.fault(view, format_args!("it uses {} without listing it", missing.join(", ")));
        }
    }

    fn check_stages(&mut self, calls: &CallGraph) {
        let staged = std::mem::take(&mut self.staged);
        let mut models: Vec<ExecutionModel> =
            self.module.entry_points().map(|entry| entry.model()).collect();
        models.retain(|model| model.info().is_some());
        models.sort_unstable();
        models.dedup();
        for model in models {
            let is_barred =
                |view: &&View| stages_of(view.op()).is_some_and(|stages| !stages.contains(&model));
            if !self.is_vulkan && !staged.iter().any(|view| is_barred(&view)) {
                continue;
            }
            let entries = self.module.entry_points().filter(|entry| entry.model() == model);
            let reached = calls.reachable_functions(entries.map(|entry| entry.function().handle()));
            if let Some(function) =
                reached.iter().find(|function| self.is_vulkan && calls.is_recursive(**function))
            {
                self.fault(self.module.view(function.inst()), "Vulkan allows no recursion");
            }
            let reached = FxHashSet::from_iter(reached);
            for view in staged.iter().filter(is_barred) {
                if view.function().is_some_and(|function| reached.contains(&function.handle())) {
                    self.fault(
                        *view,
                        format_args!("a {model} entry point reaches it, and cannot run it"),
                    );
                }
            }
        }
    }
}
