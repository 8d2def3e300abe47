//! How variation goes into a call and comes out of it.

use super::Wiring;
use super::control::Control;
use super::network::{Level, Node, Way};
use crate::ir::{BlockView, FunctionView, UseKind, View};
use crate::spv::{Op, Section};

/// What the callers of a function need to know.
#[derive(Clone, Copy)]
pub(super) struct Callee {
    /// What it returns, and what it writes through its parameters.
    pub(super) outcome: Node,
    /// Which invocations come back, if some may end in it.
    survival: Option<Node>,
}

impl Wiring<'_> {
    fn flow_at(&mut self, inst: View<'_>, block: BlockView<'_>) -> Node {
        self.after_calls.get(inst).copied().unwrap_or_else(|| self.network.flow(block))
    }

    /// The flow at the end of a block, if invocations may end in a call that it makes.
    pub(super) fn survival(&mut self, block: BlockView<'_>) -> Option<Node> {
        let mut last = None;
        for inst in block.insts() {
            last.into_iter().for_each(|last| _ = self.after_calls.insert(inst, last));
            if let Some(survival) = inst.callee().and_then(|own| self.callees.get(own)?.survival) {
                let (before, after) =
                    (self.flow_at(inst, block), self.network.junction(Some(inst.inst())));
                self.network.link(before, after);
                self.network.link_by(survival, after, Way::ToAll);
                last = Some(after);
            }
        }
        last
    }

    pub(super) fn link_calls(
        &mut self,
        function: FunctionView<'_>,
        control: &mut Control,
        is_recursive: bool,
    ) {
        let outcome = self.network.junction(Some(function.inst()));
        if is_recursive || function.entry_block().is_none() {
            self.network.seed(outcome, Level::VARYING);
        }
        if has_unknown_callers(function) {
            let first = function.entry_block().map(|first| self.network.flow(first));
            let unknown = self.network.junction(Some(function.inst()));
            self.network.seed(unknown, Level::VARYING);
            let parameters =
                Vec::from_iter(function.parameters().map(|own| self.network.node(own)));
            for node in parameters.into_iter().chain(first) {
                self.network.link_by(unknown, node, Way::ToCallee);
            }
        }
        function.parameters().for_each(|parameter| _ = self.network.node(parameter));

        let blocks = Vec::from_iter(function.blocks().filter(|own| control.is_reachable(*own)));
        let returns = blocks
            .iter()
            .filter(|own| own.terminator().is_some_and(|last| last.op() == Op::ReturnValue));
        let (has_several_returns, mut survival) = (returns.count() > 1, None);
        for (block, inst) in blocks.iter().flat_map(|own| own.insts().map(move |inst| (*own, inst)))
        {
            let op = inst.op();
            let ends = match inst.callee() {
                Some(callee) => self.link_call(inst, callee, block),
                None if op == Op::ReturnValue => {
                    inst.args().for_each(|value| self.link_operand(control, inst, value, outcome));
                    if let Some(home) = inst.arg(0).and_then(View::block) {
                        self.cross_to_caller(control, home.handle(), outcome);
                    }
                    if has_several_returns {
                        let flow = self.network.flow(block);
                        self.network.link(flow, outcome);
                    }
                    None
                }
                None if op.is_branch() || op.is_return() || op == Op::Unreachable => None,
                None => op.is_terminator().then(|| self.flow_at(inst, block)),
            };
            if let Some(ends) = ends {
                let (shown, all) = (self.network.junction(Some(inst.inst())), &mut survival);
                self.network.link(ends, shown);
                let all = *all.get_or_insert_with(|| self.network.junction(None));
                self.network.link(shown, all);
            }
        }
        self.callees.insert(function, Callee { outcome, survival });
    }

    /// Gives the callee's [`Callee::survival`].
    fn link_call(
        &mut self,
        call: View<'_>,
        callee: FunctionView<'_>,
        block: BlockView<'_>,
    ) -> Option<Node> {
        let (result, flow) = (self.network.node(call), self.flow_at(call, block));
        if let Some(first) = callee.entry_block() {
            let (shown, first) =
                (self.network.junction(Some(call.inst())), self.network.flow(first));
            self.network.link(flow, shown);
            self.network.link_by(shown, first, Way::ToCallee);
        }
        for (argument, parameter) in call.args().skip(1).zip(callee.parameters()) {
            let crossing = argument
                .block()
                .and_then(|home| self.crossings.get(&(home.handle(), block.handle())));
            let (crossing, to) = (crossing.copied(), self.network.node(parameter));
            for from in crossing.into_iter().chain([self.network.node(argument)]) {
                self.network.link_by(from, to, Way::ToCallee);
            }
        }
        let Some(known) = self.callees.get(callee).copied() else {
            self.network.seed(result, Level::VARYING);
            return None;
        };
        self.network.link_by(known.outcome, result, Way::ToCaller);
        known.survival
    }
}

fn has_unknown_callers(function: FunctionView<'_>) -> bool {
    let hands_on = |user: View| {
        user.op() != Op::FunctionCall
            && !user.is_non_semantic()
            && !matches!(user.section(), Some(Section::EntryPoints | Section::ExecutionModes))
    };
    let is_entry_point = || function.users().any(|user| user.op() == Op::EntryPoint);
    (function.linkage().is_some() && !is_entry_point())
        || function.uses().any(|found| found.kind() == UseKind::Real && hands_on(found.user()))
}
