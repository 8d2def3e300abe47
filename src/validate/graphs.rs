//! The graphs of `SPV_ARM_graph`.

use super::{Rule, Verifier};
use crate::ir::{TypeView, View};
use crate::spv::{Op, Section, StorageClass};
use rustc_hash::{FxHashMap, FxHashSet};

rules! {
    Core TYPE "graph-type": "a graph must have a graph type, with tensors or arrays of them as its inputs and as at least one output";
    Core ORDER "graph-order": "a graph must be its inputs, then extended instructions and extractions, then at least one output, and then its end";
    Core CONSTANT "graph-constant": "a graph constant must be a tensor with a GraphConstantID of its own";
    Core ENTRY "graph-entry-point":
        "a graph entry point must have a name of its own, and list a variable in UniformConstant for each input and output of its graph";
    Core PORT "graph-port": "each input and output of a graph must be taken once, by 32-bit indices within its type, and as that type";
    Vulkan INPUT_INDEX (OpGraphInputARM-09931): "the indices of a graph's input must be constants";
    Vulkan OUTPUT_INDEX (OpGraphSetOutputARM-09932): "the indices of a graph's output must be constants";
}

/// The types of a graph type's inputs, and of its outputs.
fn ports(ty: TypeView<'_>) -> Option<(Vec<TypeView<'_>>, Vec<TypeView<'_>>)> {
    let mut inputs: Vec<TypeView> = ty.args().map(TypeView).collect();
    let count = ty
        .literal(0)
        .filter(|count| ty.op() == Op::TypeGraphARM && (*count as usize) < inputs.len())?;
    let outputs = inputs.split_off(count as usize);
    Some((inputs, outputs))
}

/// For each port that is taken, its elements; `None` for the whole.
type Taken = FxHashMap<(Op, u64), FxHashSet<Option<u64>>>;

impl<'m> Verifier<'m> {
    pub(super) fn check_graph_type(&mut self, ty: TypeView<'m>) {
        let is_tensors = |port: View| {
            TypeView(port).through_arrays().last().is_some_and(|own| own.op() == Op::TypeTensorARM)
        };
        self.require(ports(ty).is_some() && ty.args().all(is_tensors), *ty, TYPE);
    }

    pub(super) fn check_graphs(&mut self) {
        if !self.has(crate::spv::Capability::GraphARM) {
            return;
        }
        let mut numbers = FxHashSet::default();
        for view in
            self.module.section(Section::Globals).filter(|own| own.op() == Op::GraphConstantARM)
        {
            let is_tensor = view.ty().is_some_and(|ty| ty.op() == Op::TypeTensorARM);
            self.require(numbers.insert(view.literal(0)) && is_tensor, view, CONSTANT);
        }
        let (mut names, mut taken) = (FxHashSet::default(), Taken::default());
        let (mut graph, mut last) = (None, Op::GraphEndARM);
        for view in self.module.section(Section::Graphs).filter(|view| !view.is_non_semantic()) {
            let is_outside = matches!(last, Op::GraphEndARM | Op::GraphEntryPointARM);
            let fits = match view.op() {
                Op::GraphEntryPointARM | Op::GraphARM => is_outside,
                Op::GraphInputARM => matches!(last, Op::GraphARM | Op::GraphInputARM),
                Op::ExtInst | Op::CompositeExtract => !is_outside && last != Op::GraphSetOutputARM,
                Op::GraphSetOutputARM => !is_outside,
                Op::GraphEndARM => last == Op::GraphSetOutputARM,
                _ => false,
            };
            self.require(fits, view, ORDER);
            last = view.op();
            match (last, &graph) {
                (Op::GraphEntryPointARM, _) => {
                    self.require(
                        names.insert(view.string(1)) && lists_ports(view) == Some(true),
                        view,
                        ENTRY,
                    );
                }
                (Op::GraphARM, _) => {
                    graph = view.ty().and_then(ports);
                    self.require(graph.is_some(), view, TYPE);
                    taken = Taken::default();
                }
                (Op::GraphInputARM, Some((inputs, _))) => {
                    self.check_port(view, inputs, INPUT_INDEX, &mut taken)
                }
                (Op::GraphSetOutputARM, Some((_, outputs))) => {
                    self.check_port(view, outputs, OUTPUT_INDEX, &mut taken)
                }
                _ => {}
            }
        }
        if let Some(view) =
            self.module.section(Section::Graphs).rfind(|view| !view.is_non_semantic())
        {
            self.require(
                matches!(view.op(), Op::GraphEndARM | Op::GraphEntryPointARM),
                view,
                ORDER,
            );
        }
    }

    fn check_port(
        &mut self,
        view: View<'m>,
        ports: &[TypeView<'m>],
        constant: &'static Rule,
        taken: &mut Taken,
    ) {
        let indices: Vec<View> = view.args().skip(usize::from(view.ty().is_none())).collect();
        let are_words = indices
            .iter()
            .all(|own| own.ty().is_some_and(|ty| ty.is_int() && ty.width() == Some(32)));
        self.require(are_words, view, PORT);
        self.require(
            indices.iter().all(|own| own.op().is_constant() || own.op().is_spec_constant()),
            view,
            constant,
        );
        let Some(index) = indices.first().and_then(|own| own.constant_bits()) else { return };
        let mut ty = ports.get(index as usize).copied();
        let element = indices.get(1).map(|own| own.constant_bits());
        if let Some(element) = element {
            let is_within = |array: &TypeView| {
                element.zip(array.member_count()).is_none_or(|(at, count)| at < u64::from(count))
            };
            ty = ty
                .filter(|own| matches!(own.op(), Op::TypeArray | Op::TypeRuntimeArray))
                .filter(is_within)
                .and_then(|own| own.member(0));
        }
        let others = taken.entry((view.op(), index)).or_default();
        let is_new = match element {
            None => others.is_empty() && others.insert(None),
            Some(None) => true,
            Some(element) => !others.contains(&None) && others.insert(element),
        };
        let own = view.ty().or_else(|| view.arg(0)?.ty());
        self.require(is_new && ty.is_some() && ty == own, view, PORT);
    }
}

fn lists_ports(entry: View<'_>) -> Option<bool> {
    let graph = entry.arg(0).filter(|own| own.op() == Op::GraphARM)?;
    let listed = entry.args().skip(1).map(|own| {
        let is_bound =
            own.op() == Op::Variable && own.storage_class() == Some(StorageClass::UniformConstant);
        own.pointee().filter(|_| is_bound)
    });
    Some(listed.eq(graph.ty()?.args().map(View::as_type)))
}
