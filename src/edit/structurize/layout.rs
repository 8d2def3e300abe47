//! An order of the nodes in which only back edges go back, and each subtree is a range.
//!
//! A node is followed by the children *inside* its construct, and then by its *joins*: the children
//! at which paths meet, one after the other.

use super::graph::{Graph, Role};
use super::survey::Survey;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// More edges than this to one join become breaks, rather than selections in selections.
const MOST_NESTED_EDGES: usize = 32;

#[derive(Clone, Default)]
pub(super) struct Place {
    pub(super) position: u32,
    /// The position after the children inside.
    pub(super) inside_end: u32,
    pub(super) is_join: bool,
    pub(super) joins: SmallVec<[usize; 2]>,
    /// A switch's cases that fall through, each with the next.
    pub(super) falls: Vec<(usize, usize)>,
    /// Whether a [`Role::Once`] goes round it and all its children but the last join.
    pub(super) is_wrapped: bool,
    /// The head of the innermost loop whose construct holds it.
    pub(super) head: Option<usize>,
    /// The innermost switch of the function's own around its edges, inside that loop.
    switch: Option<usize>,
    /// The join that control comes to next from inside it.
    follower: Option<usize>,
}

pub(super) struct Layout {
    pub(super) places: Vec<Place>,
    /// The nodes by position.
    pub(super) order: Vec<usize>,
}

impl Layout {
    pub(super) fn new(graph: &Graph, survey: &Survey) -> Layout {
        let places = vec![Place::default(); graph.nodes.len()];
        let mut layout = Layout { places, order: vec![graph.start; survey.preorder().count()] };
        survey.preorder().for_each(|node| layout.place_children(graph, survey, node));
        layout.choose_wrapped(graph, survey);
        layout
    }

    fn place_children(&mut self, graph: &Graph, survey: &Survey, own: usize) {
        let node = &graph.nodes[own];
        let children: SmallVec<[usize; 4]> =
            survey.tree.children(own as u32).map(|child| child as usize).collect();
        let (mut inside, mut joins) = (SmallVec::<[usize; 2]>::new(), SmallVec::<[_; 2]>::new());
        let mut falls = Vec::new();
        if node.role == Role::Head {
            inside.push(graph.next(own));
            inside.extend(node.continue_target.filter(|first| *first != graph.next(own)));
            joins.extend(children.iter().copied().filter(|child| !inside.contains(child)));
        } else {
            // For each case, whether it is still free to fall through.
            let mut cases = FxHashMap::default();
            for &child in &children {
                let fall = match node.is_switch {
                    true => falling_case(graph, survey, &children, child),
                    false => None,
                };
                let fall = fall.filter(|from| cases.get(from) == Some(&true));
                if fall.is_none() && !is_arm(graph, survey, child) {
                    joins.push(child);
                    continue;
                }
                inside.push(child);
                falls.extend(fall.map(|from| (from, child)));
                cases.extend(fall.map(|from| (from, false)));
                cases.extend(node.is_switch.then_some((child, true)));
            }
        }

        // Until now `follower` and `switch` were those of the node's surroundings.
        let Place { position, head, switch, follower, .. } = self.places[own];
        let inner = match node.role {
            Role::Head => (Some(own), None),
            _ => (head, if node.is_switch { Some(own) } else { switch }),
        };
        let next_join = |at: usize| joins.get(at).copied().or(follower);
        let inside_end = position + 1 + inside.iter().map(|own| survey.size(*own)).sum::<u32>();
        let mut next = position + 1;
        for (at, &child) in inside.iter().chain(&joins).enumerate() {
            let (is_join, place) = (at >= inside.len(), &mut self.places[child]);
            (place.head, place.switch) = if is_join { (head, switch) } else { inner };
            (place.position, place.is_join) = (next, is_join);
            place.follower = next_join((at + 1).saturating_sub(inside.len()));
            self.order[next as usize] = child;
            next += survey.size(child);
        }
        let place = &mut self.places[own];
        (place.follower, place.switch) = (next_join(0), inner.1);
        (place.inside_end, place.joins, place.falls) = (inside_end, joins, falls);
    }

    /// An edge that passes a join on its way to another needs a selector, unless it is a break. So a
    /// last join that such edges lead to, and that none passes, ends a construct to break out of.
    fn choose_wrapped(&mut self, graph: &Graph, survey: &Survey) {
        let mut is_jumped_to = vec![false; graph.nodes.len()];
        // The furthest position that a subtree leads to, but by leaving or continuing its loop.
        let mut reach = vec![0; graph.nodes.len()];
        for &own in self.order.iter().rev() {
            let (node, place) = (&graph.nodes[own], &self.places[own]);
            for edge in node.edges.iter().map(|edge| graph.edges[*edge]).filter(|e| !e.is_back) {
                let goal = self.places[edge.to].position;
                let is_left = |header: &usize| goal >= self.places[*header].inside_end;
                let left_loop = place.head.filter(is_left);
                let source = left_loop.or(place.switch.filter(is_left)).unwrap_or(own);
                is_jumped_to[edge.to] |= self.places[source].follower != Some(edge.to);
                let next_round = place.head.and_then(|head| graph.nodes[head].continue_target);
                if left_loop.is_none() && next_round != Some(edge.to) {
                    reach[own] = reach[own].max(goal);
                }
            }
            let last = place.joins.last().copied();
            let children = survey.tree.children(own as u32).map(|child| child as usize);
            let earlier = children.filter(|child| Some(*child) != last).map(|child| reach[child]);
            reach[own] = earlier.fold(reach[own], u32::max);
            let Some(last) = last else { continue };
            self.places[own].is_wrapped = node.edges.len() == 2
                && !node.is_switch
                && graph.declared_merge(own) != Some(last)
                && reach[own] == self.places[last].position
                && (is_jumped_to[last] || survey.incoming(last).len() > MOST_NESTED_EDGES);
            reach[own] = reach[own].max(reach[last]);
        }
    }
}

/// Whether the invocations that a switch sends to this case may be left in several groups.
fn may_stay_apart(graph: &Graph, survey: &Survey, switch: usize, case: usize) -> bool {
    !survey.subtrees[case].is_convergent || graph.declared_merge(switch).is_some()
}

/// Whether one edge from its parent is the only way to the node.
fn is_arm(graph: &Graph, survey: &Survey, node: usize) -> bool {
    let [only] = survey.incoming(node)[..] else { return false };
    let edge = graph.edges[only];
    !edge.is_phantom && (!edge.is_shared || may_stay_apart(graph, survey, edge.from, node))
}

/// The one sibling that leads to a case of a switch, if it may fall through to it.
fn falling_case(graph: &Graph, survey: &Survey, siblings: &[usize], case: usize) -> Option<usize> {
    let (switch, subtrees) = (survey.parent(case)?, &survey.subtrees);
    let start = |node: usize| survey.tree.span(node as u32).start;
    let (mut direct, mut source) = (0, None);
    for &edge in survey.incoming(case) {
        let from = graph.edges[edge].from;
        if from == switch {
            direct += if graph.edges[edge].is_phantom { 2 } else { 1 };
            continue;
        }
        let sibling = siblings[siblings.partition_point(|own| start(*own) <= start(from)) - 1];
        if *source.get_or_insert(sibling) != sibling {
            return None;
        }
    }
    // What everything leads to is better as the merge block.
    let is_end = siblings.last() == Some(&case)
        && subtrees[switch].leaving.count() == subtrees[case].leaving.count();
    source.filter(|_| direct == 1 && !is_end && may_stay_apart(graph, survey, switch, case))
}
