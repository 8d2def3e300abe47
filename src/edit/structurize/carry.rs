//! Carrying values through the added blocks: those of the function's phis, and the selectors.

use super::graph::{Graph, Role};
use super::repair::{add_local, filler, fits_local};
use super::write::Blocks;
use crate::analysis::Lists;
use crate::edit::split::phi_operands;
use crate::edit::values::copy_value_decorations;
use crate::error::Result;
use crate::ir::{Block, Function, Inst, Module, Place, Type, View, operands};
use crate::spv::Op;
use rustc_hash::{FxHashMap, FxHashSet};

/// A phi whose values would pass more phi entries than this, besides a few for each of its own,
/// becomes a variable.
const LONGEST_ROUTE: usize = 64;

/// A value for some nodes, or for some edges.
type Values = FxHashMap<usize, Inst>;

/// The nodes that a value passes, in order, and the edges on which it leaves them.
#[derive(Default)]
struct Route {
    stops: Vec<usize>,
    onward: FxHashSet<usize>,
    /// How many edges lead to the stops before the last.
    entries: usize,
}

pub(super) struct Carrier<'a> {
    module: &'a mut Module,
    function: Function,
    graph: &'a Graph,
    order: &'a [usize],
    blocks: &'a Blocks,
    ranks: Vec<usize>,
    incoming: Lists<usize>,
    /// The edge by which each dispatch leads to each block.
    cases: FxHashMap<(usize, usize), usize>,
}

pub(super) fn number(module: &mut Module, value: u32) -> Result<Inst> {
    let ty = module.int_type(32, false)?;
    module.constant_from_bits(ty, value.into())
}

fn truth(module: &mut Module, value: bool) -> Result<Inst> {
    let ty = module.bool_type()?;
    module.constant_from_bits(ty, value.into())
}

impl<'a> Carrier<'a> {
    pub(super) fn new(
        module: &'a mut Module,
        function: Function,
        graph: &'a Graph,
        order: &'a [usize],
        blocks: &'a Blocks,
    ) -> Carrier<'a> {
        let mut ranks = vec![usize::MAX; graph.nodes.len()];
        order.iter().enumerate().for_each(|(rank, node)| ranks[*node] = rank);
        let edges = order.iter().flat_map(|node| &graph.nodes[*node].edges);
        let incoming = Lists::grouped(ranks.len(), edges.map(|e| (graph.edges[*e].to as u32, *e)));
        let cases = graph.dispatches.iter().flat_map(|(node, _)| &graph.nodes[*node].edges);
        let cases = cases.map(|e| ((graph.edges[*e].from, graph.edges[*e].destination), *e));
        Carrier { module, function, graph, order, blocks, ranks, incoming, cases: cases.collect() }
    }

    fn incoming(&self, node: usize) -> &[usize] {
        self.incoming.of(node as u32)
    }

    /// Follows the edges to `target`, unless phis on the way would have more than `most` entries.
    fn route(&self, edges: &[usize], target: usize, most: usize) -> Option<Route> {
        let (graph, mut route, mut seen) = (self.graph, Route::default(), FxHashSet::default());
        for mut edge in edges.iter().map(|edge| graph.edges[*edge]) {
            let (destination, mut goal) = (edge.destination, edge.goal);
            while edge.to != target && seen.insert((edge.to, goal)) {
                route.entries += self.incoming(edge.to).len();
                let node = Some(&graph.nodes[edge.to]).filter(|_| route.entries <= most)?;
                let next = match node.role {
                    Role::Guard(own) => node.edges[usize::from(goal != Some(own))],
                    Role::Dispatch => self.cases[&(edge.to, destination)],
                    _ => node.edges[0],
                };
                route.stops.push(edge.to);
                route.onward.insert(next);
                edge = graph.edges[next];
                goal = edge.goal.or(goal);
            }
        }
        route.stops.push(target);
        route.stops.sort_unstable_by_key(|node| self.ranks[*node]);
        route.stops.dedup();
        Some(route)
    }

    /// The value at each stop, if the edges of `sources` bring theirs. `own` is a phi that exists.
    fn spread(
        &mut self,
        route: &Route,
        ty: Type,
        sources: &Values,
        own: Option<(usize, Inst)>,
    ) -> Result<Values> {
        let graph = self.graph;
        let (mut values, mut phis) = (Values::from_iter(own), Vec::from_iter(own));
        // Nothing for an edge that brings no value, and an inner nothing for one not yet known.
        let brought = |values: &Values, edge: &usize| match sources.get(edge) {
            Some(value) => Some(Some(*value)),
            None => {
                route.onward.contains(edge).then(|| values.get(&graph.edges[*edge].from).copied())
            }
        };
        for &stop in route.stops.iter().filter(|stop| own.is_none_or(|own| own.0 != **stop)) {
            let mut all = self.incoming(stop).iter().map(|edge| brought(&values, edge));
            let first = all.clone().flatten().next();
            let is_global = first.flatten().is_some_and(|own| self.module.view(own).is_global());
            let is_only = all.all(|other| other == first || (other.is_none() && is_global));
            let value = match first {
                None => filler(self.module, ty)?,
                Some(Some(only)) if is_only => only,
                _ => {
                    let place = Place::StartOf(self.blocks.of(stop));
                    let phi = self.module.insert(place, Op::Phi, Some(ty), &[])?;
                    own.map_or(Ok(()), |own| copy_value_decorations(self.module, own.1, phi))?;
                    phis.push((stop, phi));
                    phi
                }
            };
            values.insert(stop, value);
        }
        for (stop, phi) in phis {
            let mut entries = Vec::new();
            for edge in self.incoming.of(stop as u32) {
                let value = brought(&values, edge).flatten();
                let value = value.map_or_else(|| filler(self.module, ty), Ok)?;
                entries.push((value, self.blocks.of(graph.edges[*edge].from)));
            }
            self.module.set_operands(phi, &phi_operands(entries))?;
        }
        Ok(values)
    }

    /// Gives the function's phis their new entries. Returns those that are left with one.
    pub(super) fn carry_phis(&mut self, steps: &mut usize) -> Result<Vec<Inst>> {
        let graph = self.graph;
        let original = self.order.iter().filter(|node| graph.nodes[**node].block().is_some());
        let edges = original.clone().flat_map(|node| &graph.nodes[*node].edges);
        let edges = edges.map(|edge| (graph.edges[*edge].destination as u32, *edge));
        let (bound_for, mut thinned) = (Lists::grouped(graph.nodes.len(), edges), Vec::new());
        for &node in original {
            let (block, edges) = (self.blocks.of(node), bound_for.of(node as u32));
            let phis = self.module.view(block).phis();
            let phis =
                Vec::from_iter(phis.filter_map(|phi| Some((phi.inst(), phi.type_handle()?))));
            if phis.is_empty() {
                continue;
            }
            let most = (LONGEST_ROUTE + 8 * edges.len()).min(*steps / phis.len());
            let route = self.route(edges, node, most);
            *steps -= route.as_ref().map_or(0, |route| route.entries * phis.len());
            let mut long_route = None;
            for (phi, ty) in phis {
                let sources = self.sources(phi, edges);
                if self.incoming(node).is_empty() {
                    let filler = filler(self.module, ty)?;
                    self.module.replace(phi, filler)?;
                    continue;
                } else if route.is_none() && fits_local(self.module.view(ty)) {
                    self.demote(phi, ty, block, edges, &sources)?;
                    continue;
                } else if route.is_none() && long_route.is_none() {
                    long_route = self.route(edges, node, usize::MAX);
                }
                if let Some(route) = route.as_ref().or(long_route.as_ref()) {
                    self.spread(route, ty, &sources, Some((node, phi)))?;
                }
                thinned.extend((self.incoming(node).len() == 1).then_some(phi));
            }
        }
        Ok(thinned)
    }

    /// What a phi says that each of these edges brings.
    fn sources(&self, phi: Inst, edges: &[usize]) -> Values {
        let entries = self.module.view(phi).incoming();
        let given: FxHashMap<Block, View> = entries.map(|(own, at)| (at.handle(), own)).collect();
        let source = |edge: &usize| given.get(&self.blocks.of(self.graph.edges[*edge].from));
        edges.iter().filter_map(|edge| Some((*edge, source(edge)?.inst()))).collect()
    }

    /// Replaces a phi with a variable.
    fn demote(
        &mut self,
        phi: Inst,
        ty: Type,
        block: Block,
        edges: &[usize],
        sources: &Values,
    ) -> Result<()> {
        let local = add_local(self.module, self.function, ty)?;
        for (edge, value) in edges.iter().filter_map(|edge| Some((edge, sources.get(edge)?))) {
            let place = Place::BeforeExit(self.blocks.of(self.graph.edges[*edge].from));
            self.module.insert(place, Op::Store, None, operands![local, *value])?;
        }
        let load =
            self.module.insert(Place::BodyOf(block), Op::Load, Some(ty), operands![local])?;
        copy_value_decorations(self.module, phi, load)?;
        self.module.replace(phi, load)
    }

    /// What each dispatch and each guard branches on.
    pub(super) fn make_selectors(&mut self) -> Result<Values> {
        let (graph, mut selectors) = (self.graph, Values::default());
        let stays = |node: usize| self.ranks[node] != usize::MAX;
        let mut dispatches = Vec::new();
        for (dispatch, edges) in graph.dispatches.iter().filter(|(node, _)| stays(*node)) {
            let is_taken =
                |edge: &usize| stays(graph.edges[*edge].from) && !graph.edges[*edge].is_phantom;
            dispatches.push((*dispatch, Vec::from_iter(edges.iter().copied().filter(is_taken))));
        }
        for (dispatch, edges) in dispatches {
            let node = &graph.nodes[dispatch];
            let first = graph.edges[node.edges[0]].destination as u32;
            let route = self.route(&edges, dispatch, usize::MAX).unwrap_or_default();
            let keys = edges.iter().map(|edge| (*edge, graph.edges[*edge].destination as u32));
            let values = self.select(&route, keys, Some(first).filter(|_| !node.is_switch))?;
            selectors.insert(dispatch, values[&dispatch]);
        }
        self.make_conditions(&mut selectors).map(|()| selectors)
    }

    /// Spreads the keys of some edges, or only whether each is `wanted`.
    fn select(
        &mut self,
        route: &Route,
        keys: impl Iterator<Item = (usize, u32)>,
        wanted: Option<u32>,
    ) -> Result<Values> {
        let module = &mut *self.module;
        let ty = if wanted.is_some() { module.bool_type()? } else { module.int_type(32, false)? };
        let constants = keys.map(|(edge, key)| match wanted {
            Some(wanted) => Ok((edge, truth(module, key == wanted)?)),
            None => Ok((edge, number(module, key)?)),
        });
        let sources = constants.collect::<Result<Values>>()?;
        self.spread(route, ty, &sources, None)
    }

    /// The edges with one goal that lead to these nodes, each with that goal.
    fn goals(&self, nodes: &[usize]) -> std::vec::IntoIter<(usize, u32)> {
        let edges = nodes.iter().flat_map(|node| self.incoming(*node));
        Vec::from_iter(edges.filter_map(|e| Some((*e, self.graph.edges[*e].goal?)))).into_iter()
    }

    /// A guard that needs nothing from further back, and passes nothing on, gets a flag. The others
    /// share one number, which is the position that control is bound for.
    fn make_conditions(&mut self, selectors: &mut Values) -> Result<()> {
        let (graph, mut route, mut comparing) = (self.graph, Route::default(), Vec::new());
        let is_mixed = |edge: &usize| graph.edges[*edge].goal.is_none();
        let mut is_needed = vec![false; graph.nodes.len()];
        for &node in self.order.iter().rev() {
            if let Role::Guard(position) = graph.nodes[node].role {
                is_needed[node] |= self.incoming(node).iter().any(is_mixed);
                if is_needed[node] {
                    comparing.push((node, position));
                } else {
                    let own = Route { stops: vec![node], ..Route::default() };
                    selectors.extend(self.select(&own, self.goals(&[node]), Some(position))?);
                }
            }
            if is_needed[node] {
                route.stops.push(node);
                for edge in self.incoming(node).iter().filter(|edge| is_mixed(edge)) {
                    is_needed[graph.edges[*edge].from] = true;
                    route.onward.insert(*edge);
                }
            }
        }
        if comparing.is_empty() {
            return Ok(());
        }
        route.stops.reverse();
        let goals = self.select(&route, self.goals(&route.stops), None)?;
        let ty = Some(self.module.bool_type()?);
        for (guard, position) in comparing {
            let (place, own) =
                (Place::EndOf(self.blocks.of(guard)), number(self.module, position)?);
            let test = self.module.insert(place, Op::IEqual, ty, operands![goals[&guard], own])?;
            selectors.insert(guard, test);
        }
        Ok(())
    }
}
