//! Closing the constructs, from the last position to the first.
//!
//! Whatever leaves a subtree, and is no break or continue, leaves by one edge: its [`Bundle`]. A
//! header gathers the bundles of its arms in its merge block, and then leads the result to each of
//! its joins in turn. So all who come to a join come together.

use super::graph::{Declared, Graph, Role};
use super::layout::Layout;
use super::survey::Survey;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// An edge that has no target yet, and the positions that those who take it are bound for.
struct Bundle {
    edge: usize,
    goals: BinaryHeap<Reverse<u32>>,
    furthest: u32,
}

impl Bundle {
    fn nearest(&self) -> Option<u32> {
        self.goals.peek().map(|goal| goal.0)
    }

    fn only_goal(&self) -> Option<u32> {
        self.nearest().filter(|goal| *goal == self.furthest)
    }
}

/// The nodes whose constructs can be broken out of.
#[derive(Clone, Copy, Default)]
struct Scope {
    head: Option<usize>,
    /// A switch or a wrapped node inside that loop, and the position at which it ends.
    switch: Option<(usize, u32)>,
    /// Whether that lies in another.
    is_nested: bool,
}

struct Nester<'a> {
    graph: Graph,
    survey: &'a Survey,
    layout: &'a Layout,
    is_maximal: bool,
    /// What each finished subtree is entered by, and left by.
    entries: Vec<usize>,
    pending: Vec<Option<Bundle>>,
    /// The breaks out of each construct that is still open.
    breaks: Vec<Vec<Bundle>>,
    connected: FxHashSet<(usize, usize)>,
}

pub(super) fn nest(mut graph: Graph, survey: &Survey, layout: &Layout, is_maximal: bool) -> Graph {
    let count = graph.nodes.len();
    graph.edges.iter_mut().for_each(|edge| edge.goal = Some(layout.places[edge.to].position));
    let mut nester = Nester {
        graph,
        survey,
        layout,
        is_maximal,
        entries: (0..count).collect(),
        pending: (0..count).map(|_| None).collect(),
        breaks: (0..count).map(|_| Vec::new()).collect(),
        connected: FxHashSet::default(),
    };
    let mut scopes = vec![Scope::default(); count];
    for &node in &layout.order {
        let Some(parent) = survey.parent(node) else { continue };
        let (inner, end) = nester.inner_scope(parent, scopes[parent]);
        scopes[node] = if layout.places[node].position < end { inner } else { scopes[parent] };
    }
    for &node in layout.order.iter().rev() {
        nester.pending[node] = nester.close(node, scopes[node]);
    }
    nester.graph.start = nester.entries[nester.graph.start];
    nester.graph
}

impl Nester<'_> {
    /// The scope of a node's own edges, and the position up to which its children share it.
    fn inner_scope(&self, own: usize, outer: Scope) -> (Scope, u32) {
        let (node, place) = (&self.graph.nodes[own], &self.layout.places[own]);
        let is_nested = outer.switch.is_some();
        let switch = |end| (Scope { switch: Some((own, end)), is_nested, ..outer }, end);
        match place.joins.last() {
            _ if node.role == Role::Head => {
                (Scope { head: Some(own), ..Scope::default() }, place.inside_end)
            }
            _ if node.is_switch => switch(place.inside_end),
            Some(last) if place.is_wrapped => switch(self.layout.places[*last].position),
            _ => (outer, 0),
        }
    }

    /// Finishes the subtree of a node whose children are finished.
    fn close(&mut self, own: usize, outer: Scope) -> Option<Bundle> {
        let (place, (inner, _)) = (&self.layout.places[own], self.inner_scope(own, outer));
        let mut joins = &place.joins[..];
        let pending;
        if self.graph.nodes[own].role == Role::Head {
            self.close_body(own, inner);
            pending = self.gather_breaks(own, own, joins);
        } else if self.graph.nodes[own].is_switch {
            self.close_cases(own, inner);
            pending = self.gather_breaks(own, own, joins);
        } else if place.is_wrapped {
            let within;
            (within, joins) = joins.split_at(joins.len() - 1);
            self.close_selection(own, within, inner);
            let once = self.graph.add_node(Role::Once);
            self.graph.add_edge(once, own);
            self.entries[own] = once;
            pending = self.gather_breaks(own, once, joins);
        } else {
            return self.close_selection(own, joins, outer);
        }
        self.pass_joins(pending, joins, outer)
    }

    /// For a node with at most two edges.
    fn close_selection(&mut self, own: usize, joins: &[usize], scope: Scope) -> Option<Bundle> {
        let mut pending = self.close_arms(own, joins, scope);
        // A declared merge block stays, though paths meet before it, if nobody can tell the
        // difference.
        let merge =
            self.graph.declared_merge(own).filter(|_| self.graph.nodes[own].edges.len() > 1);
        let declared = joins.iter().position(|join| merge == Some(*join));
        let is_silent = |join: &usize| !self.survey.subtrees[*join].is_convergent;
        let held = declared.filter(|at| !self.is_maximal && joins[..*at].iter().all(is_silent));
        let (within, after) = joins.split_at(held.unwrap_or(0));
        if !within.is_empty() {
            pending = self.pass_joins(pending, within, scope);
            pending = self.gather(own, pending, after);
        }
        self.pass_joins(pending, after, scope)
    }

    fn close_body(&mut self, head: usize, scope: Scope) {
        let (edge, body) = (self.graph.nodes[head].edges[0], self.graph.next(head));
        self.connect(edge, self.entries[body]);
        let Some(first) = self.graph.nodes[head].continue_target else { return };
        if let Some(bundle) = self.pending[body].take() {
            self.arrive(bundle, first, scope);
        }
        self.graph.nodes[head].continue_target = Some(self.entries[first]);
    }

    fn close_cases(&mut self, switch: usize, scope: Scope) {
        let falls = &self.layout.places[switch].falls;
        if !falls.is_empty() {
            self.graph.nodes[switch].edges = self.order_cases(switch, falls);
        }
        for edge in self.graph.nodes[switch].edges.clone() {
            if self.enter_arm(edge).is_none() {
                self.settle(self.bundle(edge), scope);
            }
        }
        for &(from, to) in falls {
            if let Some(bundle) = self.pending[from].take() {
                self.pending[to] = self.arrive(bundle, to, scope);
            }
        }
    }

    /// A switch's edges, each case directly before the one that it falls through to.
    fn order_cases(&self, switch: usize, falls: &[(usize, usize)]) -> SmallVec<[usize; 2]> {
        let edges = self.graph.nodes[switch].edges.iter().copied();
        let target = |edge: usize| self.graph.edges[edge].to;
        let edge_to: FxHashMap<_, _> = edges.clone().map(|e| (target(e), e)).collect();
        let next: FxHashMap<_, _> = falls.iter().copied().collect();
        let entered: FxHashSet<usize> = next.values().copied().collect();
        let chain = |first| {
            std::iter::successors(Some(first), |edge| Some(edge_to[next.get(&target(*edge))?]))
        };
        edges.filter(|edge| !entered.contains(&target(*edge))).flat_map(chain).collect()
    }

    fn close_arms(&mut self, own: usize, joins: &[usize], scope: Scope) -> Option<Bundle> {
        let edges = self.graph.nodes[own].edges.clone();
        let (mut arms, mut open) = (SmallVec::<[_; 2]>::new(), SmallVec::<[Bundle; 2]>::new());
        let mut has_escape = false;
        for &edge in &edges {
            if self.graph.edges[edge].is_back {
                has_escape = true;
            } else if let Some(arm) = self.enter_arm(edge) {
                arms.push((self.pending[arm].is_some(), self.survey.size(arm), arm));
                open.extend(self.pending[arm].take());
            } else {
                let bundle = self.settle(self.bundle(edge), scope);
                has_escape |= bundle.is_none();
                open.extend(bundle);
            }
        }
        let is_declared = matches!(self.graph.nodes[own].declared, Declared::Selection { .. });
        let is_free = joins.is_empty() && (!is_declared || open.is_empty());
        if edges.len() < 2 || (is_free && has_escape) {
            return open.pop();
        }
        // After an arm that does not come back, the other is simply what follows.
        if let [a, b] = arms[..]
            && is_free
            && open.len() < 2
        {
            self.graph.nodes[own].merge = Some(self.entries[a.max(b).2]);
            return open.pop();
        }
        self.gather(own, open, joins)
    }

    /// Connects an edge that leads into its source's construct, and gives its target.
    fn enter_arm(&mut self, edge: usize) -> Option<usize> {
        let (from, to) = (self.graph.edges[edge].from, self.graph.edges[edge].to);
        let is_arm = !self.layout.places[to].is_join && self.survey.parent(to) == Some(from);
        is_arm.then(|| self.connect(edge, self.entries[to])).map(|()| to)
    }

    fn bundle(&self, edge: usize) -> Bundle {
        let goal = self.layout.places[self.graph.edges[edge].to].position;
        Bundle { edge, goals: BinaryHeap::from([Reverse(goal)]), furthest: goal }
    }

    /// Puts a node on an edge, and gives the edge that leaves it.
    fn lengthen(&mut self, edge: usize) -> usize {
        let passage = self.graph.add_node(Role::Passage);
        let onward = self.graph.add_edge(passage, passage);
        self.graph.edges[onward].goal = self.graph.edges[edge].goal;
        self.graph.edges[edge].to = passage;
        onward
    }

    /// Two edges between the same nodes could not be told apart by a phi.
    fn connect(&mut self, mut edge: usize, to: usize) {
        let from = self.graph.edges[edge].from;
        if self.graph.nodes[from].edges.len() > 1 && !self.connected.insert((from, to)) {
            edge = self.lengthen(edge);
        }
        self.graph.edges[edge].to = to;
    }

    /// Makes a bundle a break or a continue if it can be one, and otherwise gives it back.
    fn settle(&mut self, mut bundle: Bundle, scope: Scope) -> Option<Bundle> {
        let Some(nearest) = bundle.nearest() else { return Some(bundle) };
        let places = &self.layout.places;
        let left = scope.head.filter(|head| nearest >= places[*head].inside_end);
        let continued = scope.head.and_then(|head| self.graph.nodes[head].continue_target);
        let continued = continued.filter(|to| bundle.only_goal() == Some(places[*to].position));
        // Mesa takes a continue out of two switches for a break out of the inner one.
        let continued = continued.filter(|_| !scope.is_nested);
        if left.is_none() && continued.is_none() {
            match scope.switch.filter(|(_, end)| nearest >= *end) {
                Some((switch, _)) => self.breaks[switch].push(bundle),
                None => return Some(bundle),
            }
            return None;
        }
        // A switch may name only its own cases and its merge block.
        if self.graph.nodes[self.graph.edges[bundle.edge].from].is_switch {
            bundle.edge = self.lengthen(bundle.edge);
        }
        match continued {
            Some(first) => self.connect(bundle.edge, self.entries[first]),
            None => self.breaks[left?].push(bundle),
        }
        None
    }

    fn gather_breaks(&mut self, owner: usize, header: usize, joins: &[usize]) -> Option<Bundle> {
        let breaks = std::mem::take(&mut self.breaks[owner]);
        self.gather(header, breaks.into_iter().rev(), joins)
    }

    /// Gives a header a merge block, at which the bundles become one. If there are none, it still
    /// leads to the first of `joins`, which is then a declared merge block that nothing reaches.
    fn gather(
        &mut self,
        header: usize,
        bundles: impl IntoIterator<Item = Bundle>,
        joins: &[usize],
    ) -> Option<Bundle> {
        let merge = self.graph.add_node(Role::Gather);
        self.graph.nodes[header].merge = Some(merge);
        let (mut goals, mut furthest) = (BinaryHeap::new(), 0);
        for mut bundle in bundles {
            self.connect(bundle.edge, merge);
            goals.append(&mut bundle.goals);
            furthest = furthest.max(bundle.furthest);
        }
        (!goals.is_empty() || !joins.is_empty())
            .then(|| self.send_on(merge, Bundle { edge: 0, goals, furthest }))
    }

    /// Gives the bundle a new edge, from this node.
    fn send_on(&mut self, from: usize, bundle: Bundle) -> Bundle {
        let edge = self.graph.add_edge(from, from);
        self.graph.edges[edge].goal = bundle.only_goal();
        Bundle { edge, ..bundle }
    }

    fn pass_joins(
        &mut self,
        first: Option<Bundle>,
        joins: &[usize],
        scope: Scope,
    ) -> Option<Bundle> {
        let mut pending = first;
        for &join in joins {
            pending = match pending {
                Some(bundle) => self.arrive(bundle, join, scope),
                None => self.pending[join].take(),
            };
        }
        self.settle(pending?, scope)
    }

    /// Leads a bundle to a node, or past it. Gives what is under way after the node's subtree.
    fn arrive(&mut self, mut bundle: Bundle, node: usize, scope: Scope) -> Option<Bundle> {
        let (position, after) = (self.layout.places[node].position, self.pending[node].take());
        while bundle.nearest() == Some(position) {
            bundle.goals.pop();
        }
        if bundle.goals.is_empty() {
            self.connect(bundle.edge, self.entries[node]);
            return after;
        }
        let guard = self.graph.add_node(Role::Guard(position));
        self.connect(bundle.edge, guard);
        let taken = self.graph.add_edge(guard, self.entries[node]);
        self.graph.edges[taken].goal = Some(position);
        let passing = self.send_on(guard, bundle);
        match self.settle(passing, scope) {
            Some(passing) => self.gather(guard, [passing].into_iter().chain(after), &[]),
            None => after,
        }
    }
}
