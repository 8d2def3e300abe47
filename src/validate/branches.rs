//! Branches and loops: their operands, their limits, and maximal reconvergence.

use super::Verifier;
use super::stages::Traits;
use crate::analysis::{Cfg, Constructs, is_idle_choice, stray_joins};
use crate::ir::{FunctionView, View};
use crate::spv::{LoopControl, Op};

rules! {
    Core WEIGHTS "branch-weights": "a conditional branch must have two weights or none";
    Core LOOP_CONTROL "loop-control":
        "DontUnroll must stand without Unroll, PeelCount and PartialCount, and IterationMultiple must not be zero";
    Core RECONVERGENCE "maximal-reconvergence":
        "with MaximallyReconvergesKHR, a conditional branch must have two targets, and only a loop header, merge block, continue target or case may have several predecessors";
    Core CASES "limit-switch-branches": "the cases of a switch must be within the limit";
    Core NESTING "limit-nesting-depth": "the nesting of control flow must be within the limit";
}

impl<'m> Verifier<'m> {
    pub(super) fn check_branch(&mut self, view: View<'m>) {
        match view.op() {
            Op::BranchConditional => {
                self.require(matches!(view.operand_count(), 3 | 5), view, WEIGHTS);
                let is_idle = self.reach.has(Traits::RECONVERGES) && is_idle_choice(view);
                self.require(!is_idle, view, RECONVERGENCE);
            }
            Op::Switch => {
                let count = view.operand_count().saturating_sub(2) / 2;
                self.limit(view, CASES, count, self.options.max_switch_branches);
            }
            _ => {
                use LoopControl as L;
                let control = view.enumerant(2).unwrap_or(L::None);
                let unrolls = control & (L::Unroll | L::PeelCount | L::PartialCount) != L::None;
                let before =
                    (control & (L::DependencyLength | L::MinIterations | L::MaxIterations)).0;
                let is_zero = control.contains(L::IterationMultiple)
                    && view.literal(3 + before.count_ones() as usize) == Some(0);
                self.require(
                    !(is_zero || unrolls && control.contains(L::DontUnroll)),
                    view,
                    LOOP_CONTROL,
                );
            }
        }
    }

    pub(super) fn check_flow_limits(&mut self, function: FunctionView<'m>, cfg: &Cfg) {
        let (module, most) = (self.module, self.options.max_control_flow_nesting_depth);
        if self.is_shader && cfg.blocks().len() > most as usize {
            let constructs = module.analysis::<Constructs>(function.handle());
            if let Some(block) =
                cfg.blocks().iter().find(|own| constructs.depth(**own) > most as usize)
            {
                self.limit(*module.view(*block), NESTING, constructs.depth(*block), most);
            }
        }
        if self.reach.has(Traits::RECONVERGES) {
            for block in stray_joins(function, cfg) {
                self.fault(*block, RECONVERGENCE);
            }
        }
    }
}
