//! Imports, and the instructions of extended sets other than debug information.

use super::Verifier;
use super::stages::STAGE;
use crate::grammar::SetFamily;
use crate::ir::{Module, SideTable, Slot, TypeView, View};
use crate::spv::{
    ExecutionModel, GlslOp, Op, OpenClOp as Cl, Section, Stages, StorageClass as Class,
};

rules! {
    Core IMPORT "import-version": "the name of an import must end in a version of its set that exists";
    Core PLACE "extended-place":
        "an extended instruction must be in a block, unless it is non-semantic and outside functions";
    Core FORWARD "forward-reference": "OpExtInstWithForwardRefsKHR must be non-semantic, and name something that comes later";
    Core INTERPOLATION "interpolation-width": "interpolation must be of 32-bit floats, at an offset of 32-bit floats";
    Core OPENCL_POINTER "opencl-pointer":
        "a pointer of OpenCL.std must be physical and into a storage class that the instruction takes, and a format must be of bytes";
    Core REFLECTION "clspv-reflection":
        "a reflection record must be of its import's version, and name kernels, arguments, strings and 32-bit unsigned constants where it takes them";
    Core GRAPH_INFO "graph-debug-info": "debug information of a graph must name a graph, its instructions, or a tensor with its index";
}

const CLSPV: &str = "NonSemantic.ClspvReflection.";

pub(super) fn is_interpolation(op: GlslOp) -> bool {
    (GlslOp::InterpolateAtCentroid..=GlslOp::InterpolateAtOffset).contains(&op)
}

/// The number that ends the name of an instruction's set.
pub(super) fn version_of(view: View<'_>) -> Option<u32> {
    view.arg(0)?.string(0)?.rsplit('.').next()?.parse().ok()
}

pub(super) fn is_unsigned_word(view: View<'_>) -> bool {
    view.ty().is_some_and(|ty| ty.is_int() && ty.raw_operands().0 == [32, 0])
}

fn name_of(view: View<'_>) -> Option<&'static str> {
    Some(view.ext_inst_set()?.instruction(view.literal(1)?)?.name)
}

impl<'m> Verifier<'m> {
    pub(super) fn check_import(&mut self, view: View<'m>) {
        if view
            .import()
            .is_some_and(|own| matches!(own.family, SetFamily::Glsl | SetFamily::OpenCl))
        {
            return;
        }
        let name = view.string(0).unwrap_or_default();
        for (stem, known) in [
            (CLSPV, 1..=7),
            ("Arm.ExperimentalMLOperations.", 1..=1),
            ("NonSemantic.Shader.DebugInfo.", 100..=u32::MAX),
        ] {
            let is_known =
                |version: &str| version.parse().is_ok_and(|number| known.contains(&number));
            if !name.strip_prefix(stem).is_none_or(is_known) {
                let is_idle = stem == CLSPV && view.users().next().is_none();
                self.advising(is_idle, |verifier| verifier.fault(view, IMPORT));
            }
        }
    }

    pub(super) fn check_extended(&mut self, view: View<'m>) {
        let Some(import) = view.import() else { return };
        if view.op() == Op::ExtInstWithForwardRefsKHR {
            let looks_ahead =
                view.args().any(|own| !self.is_passed(own)) || self.module.revision != 0;
            self.require(looks_ahead && view.is_non_semantic(), view, FORWARD);
        }
        if let Some(op) = view.debug_op() {
            return self.check_debug_info(view, import, op);
        }
        let is_outside = || {
            (view.is_non_semantic() && view.function().is_none())
                || view.section() == Some(Section::Graphs)
        };
        self.require(view.block().is_some() || is_outside(), view, PLACE);
        match (view.glsl_op(), view.opencl_op(), import.grammar.map(|set| set.import_name)) {
            (Some(op), ..) if is_interpolation(op) => {
                self.require_stage(Stages::FRAGMENT, view, STAGE);
                let is_single = |own: View| {
                    own.ty().is_none_or(|ty| ty.component().width().is_none_or(|width| width == 32))
                };
                let has_halves = self.module.declares_extension("SPV_AMD_gpu_shader_half_float");
                self.require(
                    has_halves || view.args().chain([view]).all(is_single),
                    view,
                    INTERPOLATION,
                );
            }
            (Some(_), ..) => {}
            (_, Some(op), _) => self.check_opencl_pointer(view, op),
            (.., Some(CLSPV)) => {
                self.require(self.is_reflection(view) != Some(false), view, REFLECTION)
            }
            (.., Some(name)) if name.starts_with("NonSemantic.Graph.DebugInfo.") => {
                let graphs = self.graphs.get_or_insert_with(|| graphs_of(self.module));
                let fits = describes_graph(view, graphs) == Some(true);
                self.require(fits, view, GRAPH_INFO);
            }
            _ => {}
        }
    }

    fn check_opencl_pointer(&mut self, view: View<'m>, op: Cl) {
        let Some(pointer) = view.args().skip(1).find(|own| own.storage_class().is_some()) else {
            return;
        };
        let is_load =
            matches!(op, Cl::vloadn | Cl::vload_half | Cl::vload_halfn | Cl::vloada_halfn);
        let is_in_class = match pointer.storage_class() {
            Some(Class::UniformConstant) => is_load || op == Cl::printf,
            class => matches!(
                class,
                Some(Class::Generic | Class::CrossWorkgroup | Class::Workgroup | Class::Function)
            ),
        };
        let is_byte = |ty: TypeView| {
            ty.through_arrays().last().is_some_and(|own| own.is_int() && own.width() == Some(8))
        };
        let fits = match op {
            Cl::printf => pointer.pointee().is_none_or(is_byte),
            _ if op == Cl::prefetch || (Cl::vloadn..=Cl::vstorea_halfn_r).contains(&op) => {
                !self.is_logical
            }
            _ => true,
        };
        self.require(is_in_class && fits, view, OPENCL_POINTER);
    }

    /// `None` if the grammar does not know the record.
    fn is_reflection(&self, view: View<'m>) -> Option<bool> {
        let (version, number) = (version_of(view)?, view.literal(1)?);
        let info = view.ext_inst_set()?.instruction(number)?;
        let since = match number {
            ..=24 => 1,
            25 => 2,
            26..=33 => 3,
            34..=35 => 4,
            36..=40 => 5,
            _ => number - 35,
        };
        let is_kernel = info.name == "Kernel";
        let is_record = |own: View, name: &str| {
            own.op() == Op::ExtInst && own.arg(0) == view.arg(0) && name_of(own) == Some(name)
        };
        let names = info.operands.iter().chain(info.operands.last().into_iter().cycle());
        let fits = view.args().skip(1).zip(names).all(|(own, operand)| match operand.name {
            "Kernel" if is_kernel => {
                let entries = own.uses().filter_map(|found| found.user().as_entry_point());
                let mut entries = entries.filter(|entry| *entry.function() == own);
                let name = view.arg(3).and_then(|name| name.string(0));
                entries.clone().all(|entry| entry.model() == ExecutionModel::GLCompute)
                    && entries.any(|entry| Some(entry.name()) == name)
            }
            "Kernel" | "Decl" => is_record(own, "Kernel"),
            "ArgInfo" => is_record(own, "ArgumentInfo"),
            "Name" | "Type Name" | "Attributes" | "Data" | "FormatString" => own.op() == Op::String,
            "Variable" => own.op().is_variable(),
            _ => own.op() == Op::Constant && is_unsigned_word(own),
        });
        Some(fits && version >= since && !(is_kernel && version < 5 && view.operand_count() > 4))
    }
}

/// The graph that each instruction is in.
fn graphs_of(module: &Module) -> SideTable<Slot> {
    let (mut graphs, mut open) = (SideTable::new(), None);
    for view in module.section(Section::Graphs) {
        match (view.op(), open) {
            (Op::GraphARM, _) => open = Some(view.slot()),
            (Op::GraphEndARM, _) => open = None,
            (_, Some(graph)) => _ = graphs.insert(view, graph),
            _ => {}
        }
    }
    graphs
}

fn describes_graph(view: View<'_>, graphs: &SideTable<Slot>) -> Option<bool> {
    let subject = view.arg(2)?;
    let has_name = view.arg(3)?.op() == Op::String;
    Some(
        has_name
            && match name_of(view)? {
                "DebugGraph" => subject.op() == Op::GraphARM,
                "DebugOperation" => {
                    let graph =
                        subject.arg(2).filter(|_| name_of(subject) == Some("DebugGraph"))?;
                    view.args().skip(3).all(|own| graphs.get(own) == Some(&graph.slot()))
                }
                _ => match view.arg(4) {
                    Some(index) => index.op() == Op::Constant && is_unsigned_word(index),
                    None => subject.ty()?.op() == Op::TypeTensorARM,
                },
            },
    )
}
