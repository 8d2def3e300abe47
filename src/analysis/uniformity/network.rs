//! Nodes that vary, and the links along which that spreads. Each node remembers why.

use super::Among;
use crate::analysis::graph::ABSENT;
use crate::ir::{Inst, SideTable};

/// Among whom something varies: a bit for each [`Among`].
///
/// What a function's callers hand to it has three further bits. These do not go back to the callers,
/// so one call with a varying argument does not make the results of the others vary.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Level(u8);

impl Level {
    pub(super) const UNIFORM: Level = Level(0);
    pub(super) const PER_DRAW: Level = Level(1 << Among::Subgroup as u8);
    pub(super) const PER_SUBGROUP: Level = Level(1 << Among::Group as u8);
    pub(super) const PER_QUAD: Level = Level(Level::PER_DRAW.0 | Level::PER_SUBGROUP.0);
    pub(super) const VARYING: Level = Level(7);

    fn in_any_call(self) -> u8 {
        (self.0 | self.0 >> 3) & Level::VARYING.0
    }

    pub(super) fn varies(self, among: Among) -> bool {
        self.in_any_call() & 1 << among as u8 != 0
    }
}

/// Where a link leads.
#[derive(Clone, Copy, Debug)]
pub(super) enum Way {
    Within,
    ToCallee,
    ToCaller,
    /// To something that all calls share.
    ToAll,
}

impl Way {
    fn carry(self, level: Level) -> Level {
        Level(match self {
            Way::Within => level.0,
            Way::ToCallee => level.in_any_call() << 3,
            Way::ToCaller => level.0 & Level::VARYING.0,
            Way::ToAll => level.in_any_call(),
        })
    }
}

/// A value, the flow at a block, or a junction of links.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Node(u32);

impl Node {
    pub(super) const UNIFORM: Node = Node(0);
    pub(super) const UNKNOWN: Node = Node(1);
}

#[derive(Debug)]
struct Vertex {
    level: Level,
    /// What an explanation shows for it.
    inst: Option<Inst>,
    first_link: u32,
    /// For each [`Among`], the nearest and the farthest node with an instruction that made it vary.
    causes: [Option<(Node, Node)>; 3],
}

#[derive(Clone, Copy, Debug)]
struct Link {
    to: Node,
    way: Way,
    next: u32,
}

#[derive(Debug, Default)]
pub(super) struct Network {
    vertices: Vec<Vertex>,
    links: Vec<Link>,
    nodes: SideTable<Node>,
    work: Vec<Node>,
    risen: Vec<Inst>,
}

impl Network {
    pub(super) fn new() -> Network {
        let mut network = Network::default();
        let [_, unknown] = [network.junction(None), network.junction(None)];
        network.seed(unknown, Level::VARYING);
        network
    }

    fn vertex(&self, node: Node) -> &Vertex {
        &self.vertices[node.0 as usize]
    }

    pub(super) fn level(&self, node: Node) -> Level {
        self.vertex(node).level
    }

    /// A new node. An explanation that passes through it shows `inst`.
    pub(super) fn junction(&mut self, inst: Option<Inst>) -> Node {
        let level = Level::UNIFORM;
        self.vertices.push(Vertex { level, inst, first_link: ABSENT, causes: [None; 3] });
        Node(self.vertices.len() as u32 - 1)
    }

    pub(super) fn find(&self, inst: impl Into<Inst>) -> Option<Node> {
        self.nodes.get(inst).copied()
    }

    /// The node of a value.
    pub(super) fn node(&mut self, value: impl Into<Inst>) -> Node {
        let value = value.into();
        self.named(value, Some(value))
    }

    /// The node of the flow at a block.
    pub(super) fn flow(&mut self, block: impl Into<Inst>) -> Node {
        self.named(block.into(), None)
    }

    fn named(&mut self, key: Inst, shown: Option<Inst>) -> Node {
        self.find(key).unwrap_or_else(|| {
            let node = self.junction(shown);
            self.nodes.insert(key, node);
            node
        })
    }

    pub(super) fn link(&mut self, from: Node, to: Node) {
        self.link_by(from, to, Way::Within);
    }

    pub(super) fn link_by(&mut self, from: Node, to: Node, way: Way) {
        let first = &mut self.vertices[from.0 as usize].first_link;
        let next = std::mem::replace(first, self.links.len() as u32);
        self.links.push(Link { to, way, next });
        self.raise(from, to, way.carry(self.level(from)));
        self.spread();
    }

    /// Makes `to` vary as `from` does now.
    pub(super) fn pass(&mut self, from: Node, to: Node) {
        self.raise(from, to, self.level(from));
        self.spread();
    }

    /// Makes a node vary of itself.
    pub(super) fn seed(&mut self, node: Node, level: Level) {
        self.raise(Node::UNIFORM, node, level);
        self.spread();
    }

    fn raise(&mut self, from: Node, to: Node, level: Level) {
        let (old, cause) = (self.level(to), self.vertex(from));
        if level.0 & !old.0 == 0 {
            return;
        }
        let causes = cause.causes.map(|earlier| match cause.inst {
            Some(_) => Some((from, earlier.map_or(from, |(_, source)| source))),
            None => earlier,
        });
        let vertex = &mut self.vertices[to.0 as usize];
        vertex.level.0 |= level.0;
        let new = level.in_any_call() & !old.in_any_call();
        (0..3).filter(|at| new & 1 << at != 0).for_each(|at| vertex.causes[at] = causes[at]);
        self.risen.extend(vertex.inst);
        self.work.push(to);
    }

    fn spread(&mut self) {
        while let Some(from) = self.work.pop() {
            let mut next = self.vertex(from).first_link;
            while let Some(&link) = self.links.get(next as usize) {
                self.raise(from, link.to, link.way.carry(self.level(from)));
                next = link.next;
            }
        }
    }

    /// The instructions whose nodes have risen since the last call.
    pub(super) fn take_risen(&mut self) -> impl Iterator<Item = Inst> {
        self.risen.drain(..)
    }

    pub(super) fn source(&self, node: Node, among: Among) -> Option<Inst> {
        let cause = self.vertex(node).causes[among as usize];
        self.vertex(cause.map_or(node, |(_, source)| source)).inst
    }

    pub(super) fn causes(&self, node: Node, among: Among) -> impl Iterator<Item = Inst> {
        let earlier = move |node: &Node| Some(self.vertex(*node).causes[among as usize]?.0);
        std::iter::successors(Some(node), earlier).filter_map(|node| self.vertex(node).inst)
    }
}
