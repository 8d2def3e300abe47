//! How a branch that varies makes blocks, phis and the values that leave a loop vary.

use super::Wiring;
use super::joins::{Controller, controllers, exit_deciders, is_reducible, meetings};
use super::network::{Network, Node};
use super::sources::depends_on_company;
use crate::analysis::{ConstructKind, Constructs, DominanceFrontiers, Dominators, Loops};
use crate::ir::{Block, BlockView, FunctionView, View};
use crate::spv::Op;
use std::sync::Arc;

/// Steps for each function, and for each of its edges. They keep the time linear.
const STEPS: [usize; 2] = [1 << 16, 64];

/// The nodes of one block.
#[derive(Clone, Copy)]
struct Nodes {
    /// Which edge is taken out of it.
    choice: Node,
    /// Through which edge it is entered.
    entry: Node,
    /// In which round the loop that it heads is left.
    round: Node,
}

pub(super) struct Control {
    dominators: Arc<Dominators>,
    loops: Arc<Loops>,
    constructs: Arc<Constructs>,
    blocks: Vec<Nodes>,
    /// Varies if any branch does. It stands in where the graph is irreducible or the steps run out.
    any_choice: Node,
    is_exact: bool,
    pub(super) steps: usize,
}

impl Control {
    pub(super) fn new(function: FunctionView<'_>, wiring: &mut Wiring<'_>) -> Control {
        let (module, handle) = (function.module(), function.handle());
        let dominators = module.analysis::<Dominators>(handle);
        let any_choice = wiring.network.junction(None);
        let (mut blocks, mut ending) = (Vec::new(), Vec::new());
        for (block, number) in function.blocks().zip(0..) {
            let network = &mut wiring.network;
            let choice = network.junction(block.terminator().map(View::inst));
            blocks.push(Nodes {
                choice,
                entry: network.junction(None),
                round: network.junction(None),
            });
            let survival = wiring.survival(block).filter(|_| dominators.tree.contains(number));
            ending.extend(survival.map(|node| (number, node)));
        }
        let mut control = Control {
            loops: module.analysis(handle),
            constructs: module.analysis(handle),
            steps: STEPS[0] + STEPS[1] * dominators.cfg().successors.pairs().count(),
            dominators,
            blocks,
            any_choice,
            is_exact: true,
        };
        let Some(first) = function.entry_block() else { return control };
        let network = &mut wiring.network;
        let start = network.flow(first);
        for (block, nodes) in function.blocks().zip(&control.blocks) {
            let flow = network.flow(block);
            network.link(start, flow);
            network.link(nodes.choice, any_choice);
        }
        ending.iter().for_each(|(_, survival)| network.link(*survival, any_choice));
        control.is_exact = is_reducible(&control.dominators)
            && control.link_exactly(function, &ending, network).is_some();
        for (block, nodes) in function.blocks().zip(&control.blocks).skip(1) {
            if !control.is_exact {
                let flow = network.flow(block);
                [flow, nodes.entry, nodes.round]
                    .into_iter()
                    .for_each(|to| network.link(any_choice, to));
            }
        }
        control
    }

    fn link_exactly(
        &mut self,
        function: FunctionView<'_>,
        ending: &[(u32, Node)],
        network: &mut Network,
    ) -> Option<()> {
        let (dominators, steps, blocks) = (&*self.dominators, &mut self.steps, &self.blocks);
        let (cfg, nodes) = (dominators.cfg(), |block: u32| blocks[block as usize]);
        let controllers =
            controllers(cfg, &self.loops, &Vec::from_iter(ending.iter().map(|own| own.0)), steps)?;
        for (block, Controller { block: above, chooses }) in controllers.pairs() {
            let (flow, before) = (network.flow(cfg.block(block)), network.flow(cfg.block(above)));
            network.link(before, flow);
            if chooses {
                network.link(nodes(above).choice, flow);
                let survival = ending.binary_search_by_key(&above, |own| own.0);
                survival.into_iter().for_each(|at| network.link(ending[at].1, flow));
            }
        }

        let frontiers = function.module().analysis::<DominanceFrontiers>(function.handle());
        for &block in dominators.tree.preorder() {
            let targets = cfg.successors.of(block).iter().copied();
            for meeting in meetings(dominators, &frontiers, block, targets, steps)? {
                network.link(nodes(block).choice, nodes(meeting).entry);
            }
        }
        for own in self.loops.iter() {
            let header = cfg.number(own.header())?;
            for decider in exit_deciders(cfg, own, &controllers, steps)? {
                network.link(nodes(decider).choice, nodes(header).round);
            }
            let targets = own.exits().filter_map(|(_, to)| cfg.number(to));
            for meeting in meetings(dominators, &frontiers, header, targets, steps)? {
                network.link(nodes(header).round, nodes(meeting).entry);
            }
        }
        Some(())
    }

    fn nodes(&self, block: Block) -> Option<Nodes> {
        self.dominators.cfg().index(block).map(|index| self.blocks[index])
    }

    pub(super) fn is_reachable(&self, block: BlockView<'_>) -> bool {
        self.dominators.cfg().is_reachable(block.handle())
    }

    /// Varies if invocations that are together in a block may have come by different edges.
    pub(super) fn entry(&self, block: Block) -> Node {
        self.nodes(block).map_or(Node::UNKNOWN, |nodes| nodes.entry)
    }

    /// What decides whether invocations that are together in `to`, or else in the caller, were so
    /// in `from`.
    fn left_between(&mut self, from: Block, to: Option<Block>) -> Option<Vec<Node>> {
        let (constructs, mut left) = (&self.constructs, Vec::new());
        // The blocks on the way to a `break` are not in the cycle, but still belong to its round.
        let around = |block| constructs.enclosing_breakable(block);
        let own = constructs.headed_by(from).filter(|own| own.kind == ConstructKind::Loop);
        let nest = std::iter::successors(own.or(around(from)), |inner| around(inner.header));
        for construct in nest.take_while(|own| to.is_none_or(|to| !constructs.contains(*own, to))) {
            self.steps = self.steps.checked_sub(1)?;
            let nodes = self.nodes(construct.header)?;
            // Different selectors need not run a case together.
            left.push(if construct.kind == ConstructKind::Loop {
                nodes.round
            } else {
                nodes.choice
            });
        }
        let nest = std::iter::successors(self.loops.innermost(from), |inner| inner.parent());
        for header in
            nest.take_while(|own| to.is_none_or(|to| !own.contains(to))).map(|own| own.header())
        {
            self.steps = self.steps.checked_sub(1)?;
            if constructs.headed_by(header).is_none_or(|own| own.kind != ConstructKind::Loop) {
                left.push(self.nodes(header)?.round);
            }
        }
        Some(left)
    }
}

impl Wiring<'_> {
    /// Makes `node` vary if a value that goes from one block to another leaves a loop or switch in
    /// which invocations part.
    pub(super) fn cross(&mut self, control: &mut Control, from: Block, to: Block, node: Node) {
        if from == to {
            return;
        }
        let crossing = self.crossings.get(&(from, to)).copied().or_else(|| {
            let left =
                control.left_between(from, Some(to)).unwrap_or_else(|| vec![control.any_choice]);
            let crossing = left.first().map(|_| self.network.junction(None))?;
            left.into_iter().for_each(|each| self.network.link(each, crossing));
            self.crossings.insert((from, to), crossing);
            Some(crossing)
        });
        crossing.into_iter().for_each(|crossing| self.network.link(crossing, node));
    }

    /// [`Wiring::cross`] for a value that is returned, and so leaves all that is around its block.
    pub(super) fn cross_to_caller(&mut self, control: &mut Control, from: Block, node: Node) {
        let left = control.left_between(from, None).unwrap_or_else(|| vec![control.any_choice]);
        left.into_iter().for_each(|each| self.network.link(each, node));
    }

    /// Makes `node` vary as an operand does where its user stands.
    pub(super) fn link_operand(
        &mut self,
        control: &mut Control,
        user: View<'_>,
        operand: View<'_>,
        node: Node,
    ) {
        let from = self.network.node(operand);
        self.network.link(from, node);
        if let Some((from, to)) = operand.block().zip(user.block()) {
            self.cross(control, from.handle(), to.handle(), node);
        }
    }

    pub(super) fn link_operands(&mut self, function: FunctionView<'_>, control: &mut Control) {
        for (block, index) in function.blocks().zip(0..) {
            let Nodes { choice, entry, .. } = control.blocks[index];
            let is_reachable = control.is_reachable(block);
            for inst in block.insts().filter(|_| is_reachable) {
                let node = match inst.op() {
                    Op::BranchConditional | Op::Switch => {
                        inst.arg(0)
                            .into_iter()
                            .for_each(|own| self.link_operand(control, inst, own, choice));
                        continue;
                    }
                    op if op.is_merge() || op == Op::Branch => continue,
                    _ => self.network.node(inst),
                };
                if inst.op() == Op::Phi {
                    self.network.link(entry, node);
                } else if !control.is_exact && depends_on_company(inst) {
                    self.network.link(control.any_choice, node);
                }
                let follows = inst.ty().is_none() || self.sources.of_value(inst).follows_operands;
                let to = if follows { node } else { self.network.junction(None) };
                let values = inst.args().filter(|operand| operand.ty().is_some());
                for home in values.filter_map(View::block) {
                    self.cross(control, home.handle(), block.handle(), to);
                }
            }
        }
    }
}
