//! How variation goes through local and private variables.

use super::Wiring;
use super::control::Control;
use super::network::{Level, Node, Way};
use crate::analysis::{Placement, PointerUse, PointerUseKind, Reaching};
use crate::ir::{Block, FunctionView, SideTable, View};
use crate::spv::{Op, StorageClass};

/// One access to a local variable.
struct Touch<'m> {
    inst: View<'m>,
    pointer: View<'m>,
    block: Block,
    /// The parameter that a call gives it to.
    parameter: Option<View<'m>>,
}

impl<'m> Wiring<'m> {
    /// A private variable varies as all that is stored in it, wherever that happens.
    pub(super) fn link_private(&mut self, variable: View<'_>) {
        if variable.storage_class() != Some(StorageClass::Private) {
            return;
        }
        let node = self.network.node(variable);
        for PointerUse { user, kind, .. } in variable.pointer_uses() {
            match (kind, self.network.find(user), user.block()) {
                (PointerUseKind::Store, Some(store), Some(block)) => {
                    let flow = self.network.flow(block);
                    self.network.link(flow, store);
                    for operand in user.args() {
                        let from = self.network.node(operand);
                        self.network.link(from, store);
                    }
                    self.network.link_by(store, node, Way::ToAll);
                }
                (PointerUseKind::Access | PointerUseKind::Escape, ..) => {
                    self.network.seed(node, Level::VARYING);
                }
                _ => {}
            }
        }
        if variable.linkage().is_some() {
            self.network.seed(node, Level::VARYING);
        }
    }

    /// Links each read of a local variable to the writes that it may see.
    pub(super) fn link_locals(&mut self, function: FunctionView<'m>, control: &mut Control) {
        let mut places = SideTable::new();
        function.insts().zip(0u32..).for_each(|(inst, place)| _ = places.insert(inst, place));
        let is_local = |own: &View| own.storage_class() == Some(StorageClass::Function);
        let variables = function.insts().filter(|inst| inst.op().is_variable());
        for root in function.parameters().chain(variables).filter(is_local) {
            let linked = self.touches(root, control).and_then(|mut touches| {
                touches.sort_by_key(|touch| places.get(touch.inst).copied());
                self.link_touches(function, root, &touches, control)
            });
            if linked.is_none() {
                let node = self.network.node(root);
                self.network.seed(node, Level::VARYING);
                self.escaping.insert(root, ());
            }
        }
    }

    /// `None` if it escapes.
    fn touches(&self, root: View<'m>, control: &Control) -> Option<Vec<Touch<'m>>> {
        let mut touches = Vec::new();
        for PointerUse { pointer, user, kind } in root.pointer_uses() {
            let parameter = match (kind, user.callee()) {
                (PointerUseKind::Derive | PointerUseKind::Mention, _) => continue,
                (PointerUseKind::Escape, callee) => {
                    let callee = callee
                        .filter(|own| self.callees.contains(*own) && own.entry_block().is_some())?;
                    let pairs = user.args().skip(1).zip(callee.parameters());
                    let mut same = pairs.filter(|(argument, _)| argument.pointer_root() == root);
                    // Two parameters that are the same memory would each miss the other's writes.
                    let (_, only) = same.next().filter(|_| same.next().is_none())?;
                    Some((!self.escaping.contains(only)).then_some(only)?)
                }
                _ => None,
            };
            let block = user.block().filter(|block| control.is_reachable(*block));
            touches.extend(block.map(|block| Touch {
                inst: user,
                pointer,
                block: block.handle(),
                parameter,
            }));
        }
        Some(touches)
    }

    fn link_touches(
        &mut self,
        function: FunctionView<'_>,
        root: View<'_>,
        touches: &[Touch<'_>],
        control: &mut Control,
    ) -> Option<()> {
        let (mut writers, mut writes, mut readers, mut reads) = (vec![], vec![], vec![], vec![]);
        for in_block in touches.chunk_by(|a, b| a.block == b.block) {
            let mut last = None;
            for touch in in_block {
                let (read, write) = self.ends_of(root, touch);
                match (read, last) {
                    (Some(read), Some(last)) => self.network.link(last, read),
                    (Some(read), None) => {
                        readers.push(touch.block);
                        reads.push(read);
                    }
                    (None, _) => {}
                }
                if let (Some(write), Op::FunctionParameter) = (write, root.op()) {
                    let (flow, outcome) =
                        (self.network.flow(touch.block), self.callees.get(function)?.outcome);
                    [flow, write].into_iter().for_each(|from| self.network.link(from, outcome));
                }
                last = write.or(last);
            }
            writers.extend(last.map(|_| in_block[0].block));
            writes.extend(last);
        }

        // Each variable may add a few steps of its own.
        control.steps += 16 * touches.len();
        let placed =
            Placement::of(self.module, function.handle(), &writers, &readers, &mut control.steps)?;
        let phis: Vec<Node> = placed.phis.iter().map(|_| self.network.junction(None)).collect();
        let incoming = placed.phis.iter().zip(&phis).flat_map(|(phi, node)| {
            phi.incoming.iter().map(|(reaching, _)| (*reaching, phi.block, *node))
        });
        let direct = placed
            .reads
            .iter()
            .zip(readers)
            .zip(reads)
            .map(|((reaching, at), node)| (*reaching, at, node));
        for (reaching, block, node) in incoming.chain(direct) {
            let (from, home) = match reaching {
                Reaching::Nothing => continue,
                Reaching::Write(at) => (writes[at], writers[at]),
                Reaching::Phi(at) => (phis[at], placed.phis[at].block),
            };
            self.network.link(from, node);
            self.cross(control, home, block, node);
        }
        for (phi, node) in placed.phis.iter().zip(phis) {
            self.network.link(control.entry(phi.block), node);
        }
        Some(())
    }

    /// The node that takes what the variable held, and the one for what it holds afterwards.
    fn ends_of(&mut self, root: View<'_>, touch: &Touch<'_>) -> (Option<Node>, Option<Node>) {
        let node = self.network.node(touch.inst);
        if let Some(parameter) = touch.parameter {
            let (before, inside) = (self.network.junction(None), self.network.node(parameter));
            self.network.link_by(before, inside, Way::ToCallee);
            self.network.link(before, node);
            return (Some(before), self.sources.writes_through(parameter).then_some(node));
        }
        match touch.inst.op() {
            Op::Load => (Some(node), None),
            Op::Store => {
                for operand in touch.inst.args() {
                    let from = self.network.node(operand);
                    self.network.link(from, node);
                }
                ((touch.pointer != root).then_some(node), Some(node))
            }
            _ => {
                self.network.seed(node, Level::VARYING);
                (Some(node), Some(node))
            }
        }
    }
}
