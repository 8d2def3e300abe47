//! Making loops of the cycles: what comes after each, and where its iterations end.
//!
//! An *exit* is a node outside a cycle whose immediate dominator is inside. It stays in the loop's
//! construct, as the block before a `break` does, unless a phantom from the head lifts it out.

use super::cycles::Cycles;
use super::graph::{Declared, Graph, Role};
use super::survey::Survey;
use rustc_hash::FxHashSet;

pub(super) fn shape(graph: &mut Graph, cycles: &Cycles) {
    if cycles.all.is_empty() {
        return;
    }
    let survey = Survey::new(graph);
    let loops = Loops { graph, cycles, survey: &survey };
    let mut plans = Vec::new();
    for (cycle, exits) in loops.exits().into_iter().enumerate() {
        let after = loops.choose_after(cycle, &exits);
        plans.push((loops.choose_ending(cycle, &after), after));
    }
    for (cycle, (ending, after)) in cycles.all.iter().zip(plans) {
        after.into_iter().for_each(|exit| _ = graph.add_phantom(cycle.head, exit));
        let (first, back_edge) = match ending {
            Some(Ending { first, phantom, back_edge }) => {
                let last = graph.edges[back_edge].from;
                phantom.into_iter().for_each(|own| graph.move_phantom(own, cycle.head));
                // The back edge may be inside no other construct.
                _ = (first != last).then(|| graph.add_phantom(first, last));
                (first, back_edge)
            }
            None => {
                let latch = graph.add_node(Role::Passage);
                cycle.back_edges.iter().for_each(|edge| graph.edges[*edge].to = latch);
                (latch, graph.add_edge(latch, cycle.head))
            }
        };
        graph.edges[back_edge].is_back = true;
        graph.nodes[cycle.head].continue_target = Some(first);
        graph.add_phantom(cycle.head, first);
    }
}

/// A continue construct made of the function's own blocks.
struct Ending {
    first: usize,
    /// The one that declared it.
    phantom: Option<usize>,
    back_edge: usize,
}

struct Loops<'a> {
    graph: &'a Graph,
    cycles: &'a Cycles,
    survey: &'a Survey,
}

impl Loops<'_> {
    /// For each cycle, the exits that no merge instruction has placed.
    fn exits(&self) -> Vec<Vec<usize>> {
        let Cycles { all, innermost } = self.cycles;
        let mut exits = vec![Vec::new(); all.len()];
        for node in self.survey.preorder() {
            let parent = self.survey.parent(node);
            let Some(parent) = parent.filter(|own| self.graph.declared_merge(*own) != Some(node))
            else {
                continue;
            };
            let common = self.cycles.common(innermost[parent], innermost[node]);
            std::iter::successors(innermost[parent], |cycle| all[*cycle].parent)
                .take_while(|cycle| Some(*cycle) != common)
                .take_while(|cycle| self.graph.declared_merge(all[*cycle].head).is_none())
                .for_each(|cycle| exits[cycle].push(node));
        }
        exits
    }

    /// The exits that come after the loop.
    ///
    /// Those must whose invocations have to meet, or that would nest one loop in another. More than
    /// one way out needs a selector, so the others stay inside, but for one that all lead to.
    fn choose_after(&self, cycle: usize, exits: &[usize]) -> Vec<usize> {
        let (survey, subtrees) = (self.survey, &self.survey.subtrees);
        let must = |exit: &usize| subtrees[*exit].is_convergent || subtrees[*exit].has_loop;
        let mut after: Vec<usize> = exits.iter().copied().filter(must).collect();
        let leaving = subtrees[self.cycles.all[cycle].head].leaving;
        let choices = if after.is_empty() { exits } else { &after };
        let only_way = choices.iter().copied().filter(|exit| subtrees[*exit].leaving == leaving);
        let chosen =
            only_way.max_by_key(|exit| (survey.incoming(*exit).len() > 1, survey.size(*exit)));
        let is_free = after.is_empty() && leaving.has_one_target();
        let largest = exits.iter().copied().max_by_key(|exit| survey.size(*exit));
        after.extend(chosen.or(largest.filter(|_| !is_free)).filter(|exit| !must(exit)));
        after
    }

    /// Nothing if the loop needs a new block to end its iterations.
    fn choose_ending(&self, cycle: usize, after: &[usize]) -> Option<Ending> {
        let (graph, head) = (self.graph, self.cycles.all[cycle].head);
        let [back_edge] = self.cycles.all[cycle].back_edges[..] else { return None };
        let last = graph.edges[back_edge].from;
        let node = &graph.nodes[last];
        let is_way_out = |to: usize| {
            !self.cycles.contains(cycle, to)
                && (!self.survey.dominates(head, to)
                    || after.contains(&to)
                    || self.graph.declared_merge(head) == Some(to))
        };
        let mut others = node.edges.iter().filter(|edge| **edge != back_edge);
        if self.cycles.innermost[last] != Some(cycle)
            || node.is_switch
            || !node.phantoms.is_empty()
            || !others.all(|edge| is_way_out(graph.edges[*edge].to))
        {
            return None;
        }
        if let Declared::Loop { continue_target: Some(phantom), .. } = graph.nodes[head].declared
            && self.is_continue_construct(cycle, graph.edges[phantom].to, last)
        {
            let first = graph.edges[phantom].to;
            return Some(Ending { first, phantom: Some(phantom), back_edge });
        }
        // Only a merge block restores uniform control flow on every device.
        let is_fit = !node.is_convergent || last == graph.next(head);
        is_fit.then_some(Ending { first: last, phantom: None, back_edge })
    }

    /// Whether every path from `first` comes to `last`, and no other does.
    fn is_continue_construct(&self, cycle: usize, first: usize, last: usize) -> bool {
        let (mut seen, mut work) = (FxHashSet::from_iter([first, last]), vec![first]);
        let (mut has_dead, mut has_choice) = (self.graph.nodes[last].is_dead, false);
        while let Some(own) = work.pop().filter(|own| *own != last) {
            if !self.cycles.contains(cycle, own) {
                return false;
            }
            let node = &self.graph.nodes[own];
            has_dead |= node.is_dead;
            has_choice |= node.is_switch || node.edges_and_phantoms().count() > 1;
            let targets = node.edges_and_phantoms().map(|edge| self.graph.edges[edge].to);
            work.extend(targets.filter(|to| seen.insert(*to)));
        }
        self.cycles.innermost[first] == Some(cycle)
            && self.survey.dominates(first, last)
            && !(has_dead && has_choice)
    }
}
