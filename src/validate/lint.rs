//! What is undefined if invocations differ as they may. Only running the shader could prove it.

use super::{Rule, Verifier};
use crate::analysis::{Among, CallGraph, Cfg, Uniformity, Variation};
use crate::ir::{Inst, Module, View};
use crate::spv::{Capability, Decoration, Op, Scope, StorageClass};
use std::fmt::Write;

rules! {
    Lint DERIVATIVE "divergent-derivative": "a derivative or an implicit level of detail needs all four invocations of the quad; compute it before the branch";
    Lint BARRIER "divergent-barrier": "all invocations of a workgroup must reach a barrier together";
    Lint DESCRIPTOR "VUID-RuntimeSpirv-subgroupSize-10149": "an operand whose descriptor varies must be decorated NonUniform, as the pass mark-non-uniform does";
    Lint PUSH_CONSTANT "VUID-RuntimeSpirv-None-04745": "an index into an array of push constants must be the same for the whole workgroup or draw";
}

/// How many steps before the warning are shown, besides the source.
const MOST_STEPS: usize = 12;

impl Verifier<'_> {
    pub(super) fn lint(&mut self, calls: &CallGraph) {
        let module = self.module;
        let uniformity = module.module_analysis::<Uniformity>();
        let roots = module.entry_points().map(|entry| entry.function().handle());
        for function in calls.reachable_functions(roots) {
            for block in module.analysis::<Cfg>(function).reverse_postorder() {
                module
                    .view(block)
                    .insts()
                    .for_each(|inst| self.lint_instruction(inst, &uniformity));
            }
        }
    }

    fn lint_instruction(&mut self, inst: View<'_>, uniformity: &Uniformity) {
        let op = inst.op();
        if op.is_derivative()
            || ((op.has_implicit_lod() || op.is_gather())
                && inst.effects().depends_on_invocations())
        {
            self.warn_if_varying(inst, DERIVATIVE, &uniformity.of_flow(inst), Among::Quad);
        }
        let is_barrier = matches!(
            op,
            Op::ControlBarrier | Op::ControlBarrierArriveEXT | Op::ControlBarrierWaitEXT
        );
        if is_barrier
            && inst.arg(0).and_then(View::constant_bits) == Some(Scope::Workgroup.0.into())
        {
            self.warn_if_varying(inst, BARRIER, &uniformity.of_flow(inst), Among::Group);
        }
        if op.is_access_chain() && inst.storage_class() == Some(StorageClass::PushConstant) {
            for index in array_indices(inst) {
                self.warn_if_varying(
                    inst,
                    PUSH_CONSTANT,
                    &uniformity.of_operand(inst, index),
                    Among::Group,
                );
            }
        }
        if accesses_resources(inst) && !self.has(Capability::DescriptorHeapEXT) {
            for operand in inst.args().filter(|own| !own.has(Decoration::NonUniform)) {
                let descriptor = uniformity.of_descriptor(inst, operand);
                if let Some(descriptor) = descriptor.filter(|own| !own.is_uniform(Among::Subgroup))
                {
                    self.warn_if_varying(inst, DESCRIPTOR, &descriptor, Among::Group);
                }
            }
        }
    }

    fn warn_if_varying(
        &mut self,
        inst: View<'_>,
        rule: &'static Rule,
        variation: &Variation<'_>,
        among: Among,
    ) {
        if !variation.is_uniform(among) {
            let chain = chain(self.module, variation, among);
            self.record_at(inst, rule, &format_args!("{rule}. {chain}"));
        }
    }
}

/// The way from the source of a variation.
fn chain(module: &Module, variation: &Variation<'_>, among: Among) -> String {
    let mut steps: Vec<Inst> = variation.causes(among).take(MOST_STEPS + 1).collect();
    let is_cut = steps.len() > MOST_STEPS && steps.last().copied() != variation.source(among);
    steps.dedup();
    let show = |inst: Inst| {
        let view = module.view(inst);
        let line = view.source_location().map(|at| format!(" ({at})")).unwrap_or_default();
        format!("`{}`{line}", view.to_string().lines().next().unwrap_or("").trim())
    };
    steps.pop();
    let mut text = variation
        .source(among)
        .map_or_else(String::new, |source| format!("It varies from {}", show(source)));
    text.extend(is_cut.then_some(" -> ..."));
    steps.into_iter().rev().for_each(|step| _ = write!(text, " -> {}", show(step)));
    text
}

/// Whether it works on what a descriptor stands for, and does not just hand the descriptor on.
fn accesses_resources(inst: View<'_>) -> bool {
    match inst.op() {
        Op::Load => !inst.loads_uniform_constant(),
        Op::Store => inst.arg(1).and_then(View::ty).is_none_or(|ty| !ty.is_descriptor()),
        Op::ArrayLength | Op::UntypedArrayLengthKHR => true,
        Op::FunctionCall | Op::ReturnValue => false,
        op => op.is_image_query() || !(inst.effects().is_pure() || inst.is_non_semantic()),
    }
}

fn array_indices(chain: View<'_>) -> impl Iterator<Item = View<'_>> {
    chain.indexed_types().filter(|(ty, _)| ty.op() == Op::TypeArray).map(|(_, index)| index)
}
